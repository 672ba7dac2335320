//! Executable specifications for A* search assignments.
//!
//! A `.scn` file declares a grid, puzzle or graph, its costs, its heuristic, its conventions and the
//! results to expect. A [`Checker`] runs such files, and its [`Report`] holds the verdicts.

// Each module uses only those in the groups above it. docs/architecture.md is the map.
mod source;

mod number;

mod words;

mod syntax;

mod expr;

mod search;

mod world;

mod engine;

mod run;

mod compile;

mod printed;

mod check;

mod explain;

mod mark;

mod generate;

mod audit;

mod picture;

mod grade;

mod report;

mod driver;

mod assist;

mod lsp;

mod cli;

#[cfg(test)]
mod plan_tests;

pub use check::Status;
#[doc(hidden)]
pub use cli::main;
pub use driver::Checker;
pub use report::{Report, RunReport};
