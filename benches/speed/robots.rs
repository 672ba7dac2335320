//! Maps on which a state is more than its cell.

use std::fmt::Write;

use pathfinding::prelude::astar;

use super::{Sides, hill, through_text};

/// North, east, south and west.
const WAYS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// No way back, and at most three steps in a line. It is day 17 of the Advent of Code 2023.
pub fn crucible() -> Sides {
    const SIDE: u32 = 400;
    let digits = hill::heights(SIDE as usize);
    let rules = "state heading = \"east\"
        state run in 0..3 = 0
        allow run == 0 or direction != turn(heading, 180)
        next heading = direction
        next run = { direction == heading => run + 1, else => 1 }
        cost to.value
        heuristic manhattan
        expect solved";
    let text = hill::scenario(&digits, rules);
    // From the top, a state has 9 bits each for y and x, and 2 each for the heading and the run.
    let place = |state: u32| (state >> 4 & 511, state >> 13);
    let driver = move || {
        let digits = &digits;
        let successors = |&state: &u32| {
            let ((x, y), heading, run) = (place(state), state >> 2 & 3, state & 3);
            (0..4).zip(WAYS).filter_map(move |(way, (right, down))| {
                let (x, y) = (x.wrapping_add_signed(right), y.wrapping_add_signed(down));
                let next_run = if way == heading { run + 1 } else { 1 };
                let is_allowed = x < SIDE && y < SIDE && next_run <= 3 && (run == 0 || way != heading ^ 2);
                is_allowed.then(|| {
                    (y << 13 | x << 4 | way << 2 | next_run, u32::from(digits[(y * SIDE + x) as usize] - b'0'))
                })
            })
        };
        let manhattan = |&state: &u32| 2 * (SIDE - 1) - place(state).0 - place(state).1;
        vec![astar(&(1 << 2), successors, manhattan, |state| manhattan(state) == 0).unwrap().1.into()]
    };
    Sides::new(through_text(text), driver)
}

/// Corridors between the cells whose numbers are both odd, with some loops. `true` is open.
fn maze(side: usize, random: &mut fastrand::Rng) -> Vec<bool> {
    let (mut is_open, mut path) = (vec![false; side * side], vec![(1, 1)]);
    is_open[side + 1] = true;
    while let Some(&(x, y)) = path.last() {
        let onwards =
            WAYS.iter().map(|(right, down)| ((x as i32 + 2 * right) as usize, (y as i32 + 2 * down) as usize));
        let unseen: Vec<_> = onwards.filter(|&(x, y)| x < side - 1 && y < side - 1 && !is_open[y * side + x]).collect();
        let Some((next_x, next_y)) = random.choice(unseen) else {
            path.pop();
            continue;
        };
        is_open[next_y * side + next_x] = true;
        is_open[(y + next_y) / 2 * side + (x + next_x) / 2] = true;
        path.push((next_x, next_y));
    }
    for _ in 0..side * side / 8 {
        is_open[random.usize(1..side - 1) * side + random.usize(1..side - 1)] = true;
    }
    is_open
}

/// Five mazes, as they differ much in how many states they take.
pub fn dots() -> Sides {
    let (texts, drivers): (String, Vec<_>) = (1..=5).map(dots_in_maze).unzip();
    Sides::new(through_text(texts), move || drivers.iter().map(|driver| driver()).collect())
}

fn dots_in_maze(seed: u64) -> (String, impl Fn() -> f64) {
    const SIDE: usize = 40;
    const START: usize = 19 * SIDE + 19;
    let mut random = fastrand::Rng::with_seed(seed);
    let is_open = maze(SIDE, &mut random);
    let junctions =
        (0..SIDE * SIDE).filter(|&cell| cell != START && is_open[cell] && cell % 2 == 1 && cell / SIDE % 2 == 1);
    let dots = random.choose_multiple(junctions, 12);
    let mut text = format!("scenario \"{seed}\" {{\ngrid \"\"\"");
    for (cell, &is_open) in is_open.iter().enumerate() {
        let signs = [(cell == START, 'S'), (dots.contains(&cell), 'o'), (is_open, '.')];
        let sign = signs.iter().find(|(applies, _)| *applies).map_or('#', |(_, sign)| *sign);
        write!(text, "{}{sign}", if cell % SIDE == 0 { "\n" } else { "" }).unwrap();
    }
    text +=
        "\n\"\"\"\ngoal all \"o\"\nheuristic max(0, [manhattan(here, dot) for dot in remaining])\nexpect solved\n}\n";

    // A state has its cell above a bit for each dot that remains.
    let driver = move || {
        let mut dot_at = vec![0; SIDE * SIDE];
        dots.iter().enumerate().for_each(|(dot, &cell)| dot_at[cell] = 1 << dot);
        let (is_open, dot_at) = (&is_open, &dot_at);
        let successors = |&state: &u32| {
            let cell = state as usize >> 12;
            let beside = [cell - SIDE, cell + 1, cell + SIDE, cell - 1].into_iter().filter(|&cell| is_open[cell]);
            beside.map(move |cell| ((cell as u32) << 12 | state & 0xfff & !dot_at[cell], 1))
        };
        let away =
            |cell: usize, dot: usize| ((cell % SIDE).abs_diff(dot % SIDE) + (cell / SIDE).abs_diff(dot / SIDE)) as u8;
        let distances: Vec<[u8; 12]> =
            (0..SIDE * SIDE).map(|cell| std::array::from_fn(|dot| away(cell, dots[dot]))).collect();
        let farthest = |&state: &u32| {
            let remaining = distances[state as usize >> 12]
                .iter()
                .zip(0..)
                .map(|(&away, dot)| u32::from(away) * (state >> dot & 1));
            remaining.max().unwrap_or(0)
        };
        astar(&((START as u32) << 12 | 0xfff), successors, farthest, |state| state & 0xfff == 0).unwrap().1.into()
    };
    (text, driver)
}
