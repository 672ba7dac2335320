//! Grids, puzzles and graphs: each builds itself from its settings and reads its own formats.

mod assets;
mod build;
mod direction;
mod fast;
mod frame;
mod graph;
mod grid;
mod input;
mod names;
mod problem;
mod puzzle;
mod rows;
mod solve;
mod space;

pub use assets::Assets;
pub use build::Built;
pub use direction::{Direction, Move};
pub use frame::{Coordinates, Frame, System};
pub use graph::Graph;
pub use grid::{BenchmarkRow, Grid, Style, benchmark_rows};
pub use input::{Input, Moment};
pub use names::{Context, Names};
pub use problem::Problem;
pub use puzzle::Puzzle;
#[cfg(test)]
pub use solve::Plan;
pub use solve::{Engine, solve};
pub use space::{Space, WorldKind};
