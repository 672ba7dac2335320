//! Worlds in tables and whole numbers, for ordinary grids and sliding puzzles.
//!
//! [`FastGrid::new`] and [`FastPuzzle::new`] take a problem, and give a world or `None`. Each fills its tables by
//! evaluating the problem's own expressions. Where one fails, the table holds a mark, and a search that meets it is
//! run again on the plain world, which reports the error.
//!
//! Begin with `puzzle.rs`, which stands alone. `grid.rs` numbers its cells by `bands.rs`, finds their open moves in
//! `squares.rs`, and gets its heuristic from `octants.rs`.

mod bands;
mod grid;
mod octants;
mod price;
mod puzzle;
mod squares;

pub use bands::Bands;
pub use grid::FastGrid;
pub use puzzle::FastPuzzle;
