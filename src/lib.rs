//! Executable specifications for A* search assignments.
//!
//! A `.scn` file declares a grid, puzzle or graph, its costs, its heuristic, its conventions and the
//! results to expect. A [`Checker`] runs such files, and its [`Report`] holds the verdicts.

// Each module uses only those in the groups above it. docs/architecture.md is the map.

mod picture;

mod grade;

mod host;

mod answer;
mod author;
mod base;
mod check;
mod cli;
mod editor;
mod lang;
mod solve;

pub use check::evaluate::Status;
pub use check::report::{Report, RunReport};
#[doc(hidden)]
pub use cli::main;
pub use host::Checker;
