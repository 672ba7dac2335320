//! Worlds in tables and whole numbers, for problems that compile to them.
//!
//! Each is built by evaluating the problem's own expressions. Where one fails, the table holds a
//! mark, and a search that meets it is run again on the plain world, which reports the error.

mod bands;
mod grid;
mod octants;
mod puzzle;
mod squares;

pub use bands::Bands;
pub use grid::FastGrid;
pub use puzzle::FastPuzzle;
