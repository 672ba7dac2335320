//! Tree to runs: imports, `use`, precedence, and lowering.

mod batches;
mod benchmark;
mod expectation;
mod form;
mod outcomes;
mod protocol;
mod recipe;
mod rulebook;
mod sending;
mod strategy;
mod suite;
mod surroundings;

pub use batches::batches;

pub use recipe::{Patch, Recipe};
pub use suite::{CompiledRun, Compiler, Suite};
pub use surroundings::{Offered, Surroundings};
