//! Runs a search on a problem by the fastest plan that gives the plain one's results.

mod bits;
mod fast;
mod general;
mod lazy_compiler;
mod plan;
#[cfg(test)]
mod plan_tests;
mod plan_used;
mod scale;
mod solver;

pub use plan::Engine;
pub use plan_used::EnginePlan;
pub use solver::{solve, solve_without_warm_up};
