//! Runs a search on a problem by the fastest plan that gives the plain one's results.

mod account;
mod bits;
mod fast;
mod general;
mod plan;
#[cfg(test)]
mod plan_tests;
mod scale;
mod scout;
mod solver;

pub use account::Plan;
pub use solver::{Engine, solve, solve_without_warm_up};
