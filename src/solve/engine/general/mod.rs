//! The general engine: any problem, with states packed into words and expressions compiled into programs.
//!
//! A [`Forecast`] guesses what the variables will hold. A [`Machine`] is the problem compiled for that
//! guess, and [`PackedWorld`] is the machine as a world. What a program cannot tell, the plain evaluator is asked.

mod batch;
mod batch_runner;
mod bounds;
mod budget;
mod builder;
mod children;
mod compiled;
mod costs;
mod edges;
mod heuristic;
mod moves;
mod packing;
mod program;
mod ranges;
mod state_registers;
mod state_table;
#[cfg(test)]
mod tests;
mod translate;
mod unsupported;
mod value_range;
mod world;

pub use budget::CompileBudget;
pub use compiled::{CompiledProblem, ProblemFunction};
pub use costs::CostType;
pub use ranges::VariableRanges;
pub use unsupported::{Unsupported, UnsupportedReason};
pub use world::{PackedWorld, RestartReason};
