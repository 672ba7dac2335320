//! Executable specifications for A* search assignments.
//!
//! A `.scn` file declares a grid, puzzle or graph, its costs, its heuristic, its conventions and the
//! results to expect. A [`Checker`] runs such files, and its [`Report`] holds the verdicts.
//!
//! The default feature `cli` adds the `scn` command. Without it, only what this library needs is built.

// The library's rooms also hold code that only the command calls, such as the formatter and the figures.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each room uses only those above it. docs/architecture.md is the map.

mod base;

mod lang;

mod solve;

mod check;

mod picture;

mod answer;

mod host;

#[cfg(feature = "cli")]
mod author;

#[cfg(feature = "cli")]
mod grade;

#[cfg(feature = "cli")]
mod editor;

#[cfg(feature = "cli")]
mod cli;

pub use check::evaluate::Status;
pub use check::report::{Report, RunReport};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use host::Checker;
