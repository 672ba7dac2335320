//! A square of random digits, corner to corner.

use std::cmp::Ordering;

use pathfinding::prelude::astar;

use super::{Sides, through_text};

pub fn heights(side: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..side * side).map(|_| random.u8(b'1'..=b'9')).collect()
}

/// The settings for the map, its start and its goal.
pub fn map(heights: &[u8]) -> String {
    let side = heights.len().isqrt();
    let rows: Vec<&str> = heights.chunks(side).map(|row| str::from_utf8(row).unwrap()).collect();
    let (rows, last) = (rows.join("\n"), side - 1);
    format!("grid \"\"\"\n{rows}\n\"\"\"\nstart (0, 0)\ngoal ({last}, {last})")
}

pub fn scenario(heights: &[u8], rules: &str) -> String {
    format!("scenario \"hill\" {{\n{}\n{rules}\n}}", map(heights))
}

pub const CLASSIC: &str = "cost { to.value < from.value => 1, to.value == from.value => 2, else => 3 }
    heuristic manhattan
    expect solved";

fn slope(from: u8, to: u8) -> u32 {
    match to.cmp(&from) {
        Ordering::Less => 1,
        Ordering::Equal => 2,
        Ordering::Greater => 3,
    }
}

/// `price` is given both heights, and the column that is entered.
fn sides<const SIDE: u32>(rules: &str, price: impl Fn(u8, u8, u32) -> u32 + Copy + 'static) -> Sides {
    let heights = heights(SIDE as usize);
    let text = scenario(&heights, rules);
    let driver = move || {
        let heights = &heights;
        let successors = |&cell: &u32| {
            let (x, y) = (cell % SIDE, cell / SIDE);
            let beside = [
                (y > 0, x, y.wrapping_sub(1)),
                (x + 1 < SIDE, x + 1, y),
                (y + 1 < SIDE, x, y + 1),
                (x > 0, x.wrapping_sub(1), y),
            ];
            beside.into_iter().filter(|(is_inside, ..)| *is_inside).map(move |(_, x, y)| {
                (y * SIDE + x, price(heights[cell as usize], heights[(y * SIDE + x) as usize], x))
            })
        };
        let manhattan = |&cell: &u32| 2 * (SIDE - 1) - cell % SIDE - cell / SIDE;
        let (_, cost) = astar(&0, successors, manhattan, |&cell| cell == SIDE * SIDE - 1).unwrap();
        vec![cost.into()]
    };
    Sides::new(through_text(text), driver)
}

pub fn classic() -> Sides {
    sides::<2000>(CLASSIC, |from, to, _| slope(from, to))
}

/// Nothing here has the name or the numbers of the classic hill.
pub fn respelled() -> Sides {
    let rules = "cost 1 + abs(to.value - from.value)
        heuristic abs(here.x - goal.x) + steps.south + steps.north
        moves west, south, east, north
        expect solved";
    sides::<2000>(rules, |from, to, _| 1 + u32::from(from.abs_diff(to)))
}

pub fn by_position() -> Sides {
    let rules = "cost to.value + to.x % 3\nheuristic manhattan\nexpect solved";
    sides::<1000>(rules, |_, to, x| u32::from(to - b'0') + x % 3)
}
