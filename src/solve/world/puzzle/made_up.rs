//! Made-up starts for a puzzle.

use super::Puzzle;
use crate::solve::search::State;
use crate::solve::world::made_up::{PartRequest, RandomWalk, SharedPart};

/// The goal stays, as a handout that sends it may still promise what it is.
pub fn made_up_start(request: &PartRequest) -> SharedPart {
    RandomWalk::of_boards(request.examples, with_two_tiles_swapped)
}

/// The swap changes the board's parity, so a board that could reach the goal no longer can.
fn with_two_tiles_swapped(state: &State) -> State {
    let mut board = state.expect_board().to_vec();
    let first = if Puzzle::blank_of(&board) < 2 { 2 } else { 0 };
    board.swap(first, first + 1);
    State::Board(board.into())
}
