//! Sliding-tile puzzles.
//!
//! The start and the goal come in as text, such as `"1 2 / 3 -"`, and a [`Puzzle`] goes out. Begin at `settings`, which
//! has `read` parse the boards. `space` makes the puzzle searchable, `names` serves expressions, and `tile_sums` turns
//! heuristics such as `manhattan` into tables.

mod made_up;
mod names;
mod read;
mod settings;
mod space;
mod tile_sums;

pub use made_up::made_up_start;
pub use names::PuzzleNames;
use read::WrittenBoard;
pub use settings::build;
pub use tile_sums::{TileSum, cheapest_ways_home, sum_of_shares};

use super::direction::{CompassMove, Direction};
use super::frame::CoordinateFrame;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Fault, Value};
use crate::solve::search::State;

/// A sliding-tile puzzle. Inside, a tile is its rank among the tiles, and the blank is 0.
pub struct Puzzle {
    pub frame: CoordinateFrame,
    pub moves: Vec<CompassMove>,
    /// Whether `moves` names the blank's direction, not the tile's.
    pub names_blank: bool,
    /// Whether a sum over the tiles takes the blank as one.
    pub counts_blank: bool,
    /// The number on each tile.
    pub labels: Vec<u64>,
    /// How the blank is written.
    pub blank: String,
    /// Each tile's place in the goal.
    pub homes: Vec<u32>,
    pub start: State,
    pub goal: State,
}

impl Puzzle {
    fn state_of(&self, board: &WrittenBoard, span: &Span) -> Result<State, Diagnostic> {
        let CoordinateFrame { width, height, .. } = self.frame;
        if (board.width, board.height) != (width as usize, height as usize) {
            let message =
                format!("this board is {} by {}, but the start is {width} by {height}", board.width, board.height);
            return Err(Diagnostic::at(span, message));
        }
        let rank = |(tile, span): &(u64, Span)| {
            self.tile(*tile).ok_or_else(|| {
                let missing = self.labels.iter().find(|label| board.tiles.iter().all(|(tile, _)| tile != *label));
                Diagnostic::at(span, format!("the start has no tile {tile}"))
                    .note(format!("this board is missing tile {}", missing.unwrap_or(&0)))
            })
        };
        Ok(State::Board(board.tiles.iter().map(rank).collect::<Result<_, _>>()?))
    }

    /// The tile that has this number on it.
    pub fn tile(&self, label: u64) -> Option<u8> {
        self.labels.binary_search(&label).ok().map(|tile| tile as u8)
    }

    /// The direction in which the move `via` takes the blank.
    pub fn blank_step(&self, via: u32) -> Direction {
        let step = self.moves[via as usize].step;
        if self.names_blank { step } else { -step }
    }

    /// The place of the blank.
    pub fn blank_of(board: &[u8]) -> u32 {
        board.iter().position(|&tile| tile == 0).unwrap_or(0) as u32
    }

    /// A move swaps two places and takes the blank one step, so these two parities stay equal.
    pub fn is_solvable(&self) -> bool {
        let homes: Vec<u32> = self.start.expect_board().iter().map(|&tile| self.homes[usize::from(tile)]).collect();
        let inversions: usize =
            homes.iter().enumerate().map(|(at, home)| homes[at..].iter().filter(|later| *later < home).count()).sum();
        let ((col, row), (home_col, home_row)) =
            (self.frame.col_row(Self::blank_of(self.start.expect_board())), self.frame.col_row(self.homes[0]));
        (inversions as u32 + col + row + home_col + home_row).is_multiple_of(2)
    }

    /// Over all rows and columns, the fewest tiles to take out so that those that belong there are in order.
    pub fn conflicts(&self, board: &[u8]) -> u32 {
        let CoordinateFrame { width, height, .. } = self.frame;
        let home = |col: u32, row: u32| {
            let tile = usize::from(board[(row * width + col) as usize]);
            (tile != 0).then(|| self.frame.col_row(self.homes[tile]))
        };
        let rows = (0..height)
            .map(|row| out_of_order((0..width).filter_map(|col| Some(home(col, row).filter(|home| home.1 == row)?.0))));
        let cols = (0..width).map(|col| {
            out_of_order((0..height).filter_map(|row| Some(home(col, row).filter(|home| home.0 == col)?.1)))
        });
        rows.chain(cols).sum()
    }

    /// The numbers on the tiles, with 0 for the blank.
    fn numbers(&self, board: &[u8]) -> Result<Value, Fault> {
        Value::list(board.iter().map(|&tile| Value::number(self.labels[usize::from(tile)])))
    }

    pub fn label(&self, tile: u8) -> String {
        if tile == 0 { self.blank.clone() } else { self.labels[usize::from(tile)].to_string() }
    }

    pub fn rows(&self, board: &[u8]) -> Vec<Vec<String>> {
        board.chunks(self.frame.width as usize).map(|row| row.iter().map(|&tile| self.label(tile)).collect()).collect()
    }

    fn joined(&self, board: &[u8], between_rows: &str) -> String {
        self.rows(board).iter().map(|row| row.join(" ")).collect::<Vec<_>>().join(between_rows)
    }
}

/// How many of up to ten places are not in their longest rising subsequence.
pub fn out_of_order(places: impl Iterator<Item = u32>) -> u32 {
    // Patience sorting, with the top of each pile as a bit.
    let (mut tops, mut count) = (0u32, 0);
    for place in places {
        let higher = tops >> place << place;
        tops = tops & !(higher & higher.wrapping_neg()) | 1 << place;
        count += 1;
    }
    count - tops.count_ones()
}
