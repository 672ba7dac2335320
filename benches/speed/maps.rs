//! Many octile queries on one map, in the Moving AI formats.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use pathfinding::prelude::astar;

use super::{Sides, checker, costs_of};

/// Their ratio is √2 to twelve digits.
const STRAIGHT: u64 = 470_832;
const DIAGONAL: u64 = 665_857;

#[derive(Clone, Copy)]
pub enum Style {
    Caves,
    Scattered,
}

/// With a border of walls, so that no move needs a bounds check.
struct Map {
    is_open: Vec<bool>,
    stride: i32,
}

impl Map {
    fn parse(text: &str) -> Self {
        let rows: Vec<&str> = text.lines().skip(4).collect();
        let stride = rows[0].len() + 2;
        let mut is_open = vec![false; stride * (rows.len() + 2)];
        for (y, row) in rows.iter().enumerate() {
            row.bytes().enumerate().for_each(|(x, cell)| is_open[(y + 1) * stride + x + 1] = b".GS".contains(&cell));
        }
        Self { is_open, stride: stride as i32 }
    }

    fn cost(&self, [start_x, start_y, goal_x, goal_y]: [i32; 4]) -> Option<f64> {
        let stride = self.stride;
        let (start, goal) = ((start_y + 1) * stride + start_x + 1, (goal_y + 1) * stride + goal_x + 1);
        let open = |cell: i32| self.is_open[cell as usize];
        let successors = |&cell: &i32| {
            let steps =
                [(0, -stride), (1, 0), (0, stride), (-1, 0), (1, -stride), (1, stride), (-1, stride), (-1, -stride)];
            let steps = steps.into_iter().filter(move |(x, y)| open(cell + x + y) && open(cell + x) && open(cell + y));
            steps.map(move |(x, y)| (cell + x + y, if x == 0 || y == 0 { STRAIGHT } else { DIAGONAL }))
        };
        let octile = |&cell: &i32| {
            let (dx, dy) = ((cell % stride).abs_diff(goal_x + 1), (cell / stride).abs_diff(goal_y + 1));
            STRAIGHT * u64::from(dx.abs_diff(dy)) + DIAGONAL * u64::from(dx.min(dy))
        };
        astar(&start, successors, octile, |&cell| cell == goal).map(|(_, cost)| cost as f64 / STRAIGHT as f64)
    }
}

pub fn from_files(folder: &Path, name: &str) -> Sides {
    let rows = folder.join(format!("{name}.map.scen"));
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let map = Map::parse(&read(&folder.join(format!("{name}.map"))));
    let ends = |line: &str| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        (fields.len() == 9).then(|| [4, 5, 6, 7].map(|field| fields[field].parse().unwrap()))
    };
    let queries: Vec<[i32; 4]> = read(&rows).lines().filter_map(ends).collect();
    let driver = move || queries.iter().filter_map(|&query| map.cost(query)).collect();
    Sides::new(move || costs_of(&checker().check_paths([&rows])), driver)
}

pub fn made_up(style: Style) -> Sides {
    let (mut random, folder) = (Rng::with_seed(2), tempfile::tempdir().unwrap());
    let (side, walls) = match style {
        Style::Scattered => (512, (0..512 * 512).map(|_| random.f32() < 0.1).collect()),
        Style::Caves => (256, caves(256, &mut random)),
    };
    let row =
        |row: &[bool]| row.iter().map(|&is_wall| if is_wall { '@' } else { '.' }).chain(['\n']).collect::<String>();
    let text =
        format!("type octile\nheight {side}\nwidth {side}\nmap\n{}", walls.chunks(side).map(row).collect::<String>());
    let map = Map::parse(&text);
    let queries = std::iter::repeat_with(|| [(); 4].map(|()| random.i32(0..side as i32)));
    let open = queries.filter(|ends| ends.chunks(2).all(|end| !walls[end[1] as usize * side + end[0] as usize]));
    let rows = open.filter_map(|ends| {
        let ends_text = ends.map(|number| number.to_string()).join("\t");
        Some(format!("0\tmade.map\t{side}\t{side}\t{ends_text}\t{:.8}\n", map.cost(ends)?))
    });
    fs::write(folder.path().join("made.map.scen"), format!("version 1\n{}", rows.take(800).collect::<String>()))
        .unwrap();
    fs::write(folder.path().join("made.map"), text).unwrap();
    let Sides { scn: own, driver, .. } = from_files(folder.path(), "made");
    let keeping_folder = move || {
        let _folder = &folder;
        own()
    };
    Sides::new(keeping_folder, driver)
}

/// Noise, smoothed by letting each cell follow most of its neighbours.
fn caves(side: usize, random: &mut Rng) -> Vec<bool> {
    let mut walls: Vec<bool> = (0..side * side).map(|_| random.f32() < 0.47).collect();
    for _ in 0..5 {
        let around = |at: usize| at.saturating_sub(1)..(at + 2).min(side);
        let is_mostly_wall = |cell: usize| {
            let near = around(cell / side).flat_map(|y| around(cell % side).map(move |x| y * side + x));
            near.filter(|&other| !walls[other]).count() < 5
        };
        walls = (0..side * side).map(is_mostly_wall).collect();
    }
    walls
}
