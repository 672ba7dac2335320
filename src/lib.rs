//! Executable specifications for A* search assignments.
//!
//! A `.scn` file declares a grid, puzzle or graph, its costs, its heuristic, its conventions and the
//! results to expect. A [`Checker`] runs such files, and its [`Report`] holds the verdicts.

// Each module uses only those in the groups above it. docs/architecture.md is the map.
mod source;

mod number;

mod syntax;
mod tokens;

mod expr;

mod search;

mod world;

mod check;

mod compile;

mod explain;

mod audit;
mod grade;
mod picture;

mod report;

mod checker;

mod cli;

#[cfg(test)]
mod fast_path_tests;

pub use check::Status;
pub use checker::Checker;
#[doc(hidden)]
pub use cli::main;
pub use report::{Report, RunReport};
