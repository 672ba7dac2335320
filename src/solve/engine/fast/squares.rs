//! All that a fast search reads of a cell, in two bytes side by side.

use std::rc::Rc;

use super::bands::{BAND, Bands};
use crate::solve::search::{Recycled, Reusable};
use crate::solve::world::{CellKinds, Direction, Grid, Obstacles};

/// One cell of a fast grid: its open moves and its kind.
#[derive(Clone, Copy, Default)]
pub struct Square {
    /// A bit for each move that neither an edge nor a wall stops.
    pub moves: u8,
    /// An index into the map's kinds of cell. It is not used on a map of too many kinds for a byte.
    pub kind: u8,
}

/// A cache of the squares that this thread has made, the newest first.
#[derive(Default)]
struct RecentSquares(Vec<(SquaresKey, Rc<[Square]>)>);

/// Everything that squares depend on: the map, its obstacles, and each move with whether it jumps.
type SquaresKey = (u64, Obstacles, Vec<(Direction, bool)>);

impl Reusable for RecentSquares {
    fn held_bytes(&self) -> usize {
        self.0.iter().map(|(_, squares)| size_of_val(&squares[..])).sum()
    }
}

/// The square of each cell, by its number in [`Bands`].
pub fn squares(grid: &Grid) -> Rc<[Square]> {
    let moves = grid.moves.iter().map(|step| (step.step, step.is_jump)).collect();
    let key = (grid.map.id, grid.obstacles.clone(), moves);
    let mut recent: Recycled<RecentSquares> = Recycled::take();
    if let Some((_, squares)) = recent.0.iter().find(|(known, _)| *known == key) {
        return squares.clone();
    }
    let masks = match &grid.map.cells {
        CellKinds::Narrow(kinds) if grid.obstacles.water.is_none() => by_rows(grid, kinds),
        _ => by_cells(grid),
    };
    let (width, count) = (grid.frame.width as usize, Bands::count(&grid.frame));
    let mut squares = vec![Square::default(); count];
    for (row, masks) in masks.chunks(width).enumerate() {
        let first = Bands::new(&grid.frame).number((0, row as u32)) as usize;
        for ((square, &moves), cell) in squares[first..].iter_mut().step_by(BAND).zip(masks).zip(row * width..) {
            *square = Square { moves, kind: grid.map.kind(cell as u32) as u8 };
        }
    }
    let squares: Rc<[Square]> = squares.into();
    recent.0.insert(0, (key, squares.clone()));
    while recent.0.len() > 8 || (recent.0.len() > 1 && recent.held_bytes() > 24 << 20) {
        recent.0.pop();
    }
    squares
}

/// Each cell's open moves, in reading order.
fn by_cells(grid: &Grid) -> Vec<u8> {
    let mask = |cell: u32| {
        (0..grid.moves.len() as u32).map(|via| u8::from(grid.neighbour(cell, via).is_some()) << via).sum::<u8>()
    };
    (0..grid.frame.cells() as u32).map(mask).collect()
}

/// The same, a row and a move at a time, in loops that the compiler vectorises.
fn by_rows(grid: &Grid, kinds: &[u8]) -> Vec<u8> {
    let mut open: Vec<u8> = kinds.iter().map(|&kind| u8::from(!grid.obstacles.is_wall[usize::from(kind)])).collect();
    grid.obstacles.wall_cells.iter().for_each(|&cell| open[cell as usize] = 0);
    let (width, height) = (i64::from(grid.frame.width), i64::from(grid.frame.height));
    let mut masks = vec![0; kinds.len()];
    for (via, step) in grid.moves.iter().enumerate() {
        let Direction { right, down } = step.step;
        let needed = if step.is_diagonal() { grid.obstacles.open_corners } else { 0 };
        let length = (width - right.abs()).max(0) as usize;
        for row in (-down).max(0)..height.min(height - down) {
            let first = row * width + (-right).max(0);
            let from = |right: i64, down: i64| open.iter().skip((first + down * width + right) as usize).take(length);
            let cells =
                masks.iter_mut().skip(first as usize).zip(from(right, down)).zip(from(right, 0)).zip(from(0, down));
            for (((mask, target), beside), other_side) in cells {
                *mask |= (target & u8::from(beside + other_side >= needed)) << via;
            }
        }
    }
    masks
}
