//! Fifteen-puzzles from R. Korf, "Depth-First Iterative-Deepening" (Artificial Intelligence, 1985).

use pathfinding::prelude::{astar, idastar};

use super::{Sides, through_text};

/// Korf's number, and the tiles in reading order as hexadecimal digits.
const INSTANCES: [(u32, &str); 10] = [
    (12, "e19648c57230abdf"),
    (79, "0197bd53ec4286af"),
    (55, "d8e39107f54ac26b"),
    (42, "45729ecd036b81fa"),
    (73, "6ea5f8713420c9bd"),
    (94, "57b80e9dac3f6142"),
    (85, "47da1296c8e530bf"),
    (48, "8b4673a92cfd015e"),
    (31, "c8fd1054632b97ea"),
    (19, "7b83e06f14d95c2a"),
];
/// A board has four bits for each place, the first place lowest.
const GOAL: u64 = 0xfedc_ba98_7654_3210;

fn scenario(rules: &str) -> String {
    let case = |(number, digits): &(u32, &str)| {
        let tiles: Vec<String> = digits.chars().map(|digit| digit.to_digit(16).unwrap().to_string()).collect();
        format!("case \"{number}\" {{ start \"{}\" }}\n", tiles.join(" "))
    };
    let cases: String = INSTANCES.iter().map(case).collect();
    let goal = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
    format!(
        "scenario \"Korf\" {{\npuzzle tiles\ngoal \"{goal}\"\nmoves blank up, left, right, down\n{rules}\nexpect solved\n{cases}}}"
    )
}

fn successors(&board: &u64) -> impl Iterator<Item = (u64, u32)> + use<> {
    const ONES: u64 = 0x1111_1111_1111_1111;
    let blank = (board.wrapping_sub(ONES) & !board & ONES << 3).trailing_zeros() / 4;
    let beside = [
        (blank > 3, blank.wrapping_sub(4)),
        (!blank.is_multiple_of(4), blank.wrapping_sub(1)),
        (blank % 4 < 3, blank + 1),
        (blank < 12, blank + 4),
    ];
    beside.into_iter().filter(|(is_inside, _)| *is_inside).map(move |(_, from)| {
        let tile = board >> (4 * from) & 15;
        (board ^ tile << (4 * from) ^ tile << (4 * blank), 1)
    })
}

/// A heuristic that is a sum over the four rows and the four columns, looked up by their tiles.
fn by_lines(conflict_weight: u32) -> impl Fn(&u64) -> u32 {
    let share = |line: usize, tiles: usize| {
        let (is_row, index) = (line < 4, line % 4);
        let tiles = (0..4).map(|along| tiles >> (4 * along) & 15).filter(|&tile| tile != 0);
        let homes = tiles.map(|tile| if is_row { (tile / 4, tile % 4) } else { (tile % 4, tile / 4) });
        let own: Vec<usize> = homes.clone().filter(|home| home.0 == index).map(|home| home.1).collect();
        let kept = |subset: &usize| (0..own.len()).filter(|at| subset >> at & 1 == 1).map(|at| own[at]).is_sorted();
        let in_order = (0..1usize << own.len()).filter(kept).map(usize::count_ones).max().unwrap_or(0);
        (homes.map(|home| home.0.abs_diff(index) as u32).sum::<u32>() + conflict_weight * (own.len() as u32 - in_order))
            as u8
    };
    let table: Vec<u8> = (0..8 << 16).map(|index| share(index >> 16, index & 0xffff)).collect();
    move |&board| {
        let column =
            |index: usize| (board >> (4 * index) & 0x000f_000f_000f_000f).wrapping_mul(0x0001_0010_0100_1000) >> 48;
        (0..4)
            .map(|index| {
                u32::from(
                    table[index << 16 | (board >> (16 * index) & 0xffff) as usize]
                        + table[(4 + index) << 16 | column(index) as usize],
                )
            })
            .sum()
    }
}

/// Manhattan distance, looked up for two tiles at a time.
fn manhattan() -> impl Fn(&u64) -> u32 {
    let distance = |tile: usize, place: usize| {
        if tile == 0 { 0 } else { (tile / 4).abs_diff(place / 4) + (tile % 4).abs_diff(place % 4) }
    };
    let table: [[u8; 256]; 8] = std::array::from_fn(|pair| {
        std::array::from_fn(|tiles| (distance(tiles & 15, 2 * pair) + distance(tiles >> 4, 2 * pair + 1)) as u8)
    });
    move |board| board.to_le_bytes().iter().zip(&table).map(|(&tiles, row)| u32::from(row[usize::from(tiles)])).sum()
}

fn sides(rules: &str, solve: impl Fn(u64) -> u32 + 'static) -> Sides {
    let board = |digits: &str| u64::from_str_radix(&digits.chars().rev().collect::<String>(), 16).unwrap();
    let driver = move || INSTANCES.iter().map(|(_, digits)| solve(board(digits)).into()).collect();
    Sides::new(through_text(scenario(rules)), driver)
}

pub fn a_star() -> Sides {
    let h = manhattan();
    sides("heuristic manhattan\nties low h", move |start| {
        astar(&start, successors, &h, |&board| board == GOAL).unwrap().1
    })
}

pub fn ida_star() -> Sides {
    let h = manhattan();
    sides("heuristic manhattan\nsearch ida_star", move |start| {
        idastar(&start, successors, &h, |&board| board == GOAL).unwrap().1
    })
}

pub fn linear_conflict() -> Sides {
    let h = by_lines(2);
    sides("heuristic manhattan + 2 * conflicts\nties low h", move |start| {
        astar(&start, successors, &h, |&board| board == GOAL).unwrap().1
    })
}
