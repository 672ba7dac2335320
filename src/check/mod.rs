//! Checks a file: its syntax tree comes in, and a report on each of its runs goes out.
//!
//! A *run* is one scenario, or one case of a scenario. In the order of the work:
//!
//! - `compile` finds the runs, and lowers each to the types of `model`;
//! - `evaluate` searches, and tests each `expect` line;
//! - `explain` looks for the convention under which a failing run would pass;
//! - `report` writes the verdicts.
//!
//! `matching` finds values in text that a program printed. Begin with `model::Run`.

pub mod compile;
pub mod evaluate;
pub mod explain;
pub mod matching;
pub mod model;
pub mod report;
