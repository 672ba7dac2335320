//! Queries on a graph that is like a road map: junctions near a lattice, and roads a little longer than the straight line.

use std::fmt::Write;

use pathfinding::prelude::{astar, dijkstra};

use super::{Sides, checker, costs_of};

const SIDE: u32 = 500;

struct Roads {
    positions: Vec<[f64; 2]>,
    /// Junction by junction: where each road leads, and its length.
    exits: Vec<(u32, u32)>,
    first_exits: Vec<usize>,
}

impl Roads {
    fn new(random: &mut fastrand::Rng) -> Self {
        let mut near = |line: u32| f64::from(100 * line + random.u32(..70));
        let positions = (0..SIDE * SIDE).map(|junction| [near(junction % SIDE), near(junction / SIDE)]).collect();
        let mut roads = Self { positions, exits: Vec::new(), first_exits: vec![0] };
        let mut by_junction = vec![Vec::new(); roads.positions.len()];
        for from in 0..SIDE * SIDE {
            let east = (from % SIDE + 1 < SIDE).then_some(from + 1);
            let south = (from + SIDE < SIDE * SIDE && random.bool()).then_some(from + SIDE);
            for to in east.into_iter().chain(south) {
                let length = (roads.straight_line(from, to) * (1.0 + random.f64() / 2.0)).ceil() as u32;
                by_junction[from as usize].push((to, length));
                by_junction[to as usize].push((from, length));
            }
        }
        for exits in by_junction {
            roads.exits.extend(exits);
            roads.first_exits.push(roads.exits.len());
        }
        roads
    }

    fn straight_line(&self, from: u32, to: u32) -> f64 {
        let ([x, y], [to_x, to_y]) = (self.positions[from as usize], self.positions[to as usize]);
        ((x - to_x).powi(2) + (y - to_y).powi(2)).sqrt()
    }

    fn exits(&self, junction: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        self.exits[self.first_exits[junction as usize]..self.first_exits[junction as usize + 1]].iter().copied()
    }

    /// The file of edges, and that of positions.
    fn files(&self) -> [String; 2] {
        let [mut edges, mut positions] = [String::new(), String::new()];
        for (from, [x, y]) in (0..).zip(&self.positions) {
            writeln!(positions, "j{from} {x} {y}").unwrap();
            for (to, length) in self.exits(from).filter(|(to, _)| *to > from) {
                writeln!(edges, "j{from} j{to} {length}").unwrap();
            }
        }
        [edges, positions]
    }
}

fn sides(rules: &str, solve: impl Fn(&Roads, u32, u32) -> u32 + 'static) -> Sides {
    let mut random = fastrand::Rng::with_seed(1);
    let roads = Roads::new(&mut random);
    let queries: Vec<(u32, u32)> = (0..200).map(|_| (random.u32(..SIDE * SIDE), random.u32(..SIDE * SIDE))).collect();

    let folder = std::rc::Rc::new(tempfile::tempdir().unwrap());
    for (name, text) in ["edges.txt", "positions.txt"].into_iter().zip(roads.files()) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let checking = |name: &'static str, queries: &[(u32, u32)]| {
        let case = |(number, (start, goal))| format!("case \"{number}\" {{ start j{start}; goal j{goal} }}\n");
        let cases: String = queries.iter().copied().enumerate().map(case).collect();
        let world = "graph undirected file \"edges.txt\"\npositions file \"positions.txt\"";
        std::fs::write(
            folder.path().join(name),
            format!("scenario \"roads\" {{\n{world}\n{rules}\nexpect solved\n{cases}}}"),
        )
        .unwrap();
        let folder = folder.clone();
        move || costs_of(&checker().check_paths([folder.path().join(name)]))
    };
    let (own, loading) = (checking("queries.scn", &queries), checking("loading.scn", &[(0, 0)]));
    let driver = move || queries.iter().map(|&(start, goal)| solve(&roads, start, goal).into()).collect();
    Sides { loading: Some(Box::new(loading)), ..Sides::new(own, driver) }
}

pub fn uniform_cost() -> Sides {
    sides("search uniform_cost", |roads, start, goal| {
        dijkstra(&start, |&from| roads.exits(from), |&at| at == goal).unwrap().1
    })
}

/// The driver rounds h down, so that it can count in whole numbers.
fn by_straight_line(roads: &Roads, start: u32, goal: u32) -> u32 {
    astar(&start, |&from| roads.exits(from), |&at| roads.straight_line(at, goal) as u32, |&at| at == goal).unwrap().1
}

pub fn straight_line() -> Sides {
    sides("heuristic euclidean", by_straight_line)
}

pub fn rounded_line() -> Sides {
    sides("heuristic floor(euclidean)", by_straight_line)
}
