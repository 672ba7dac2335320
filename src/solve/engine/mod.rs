//! Runs a search on a problem by the fastest engine that gives the plain one's results.
//!
//! [`solve`] takes a problem, a strategy and limits. It returns the outcome, and the [`EnginePlan`] that produced it.
//! All engines run the same search loop, and differ only in its world, frontier and store:
//!
//! 1. `fast/` has worlds for ordinary grids and sliding puzzles. They are tried first.
//! 2. Otherwise the plain engine begins, so that a short search pays for no compiling.
//! 3. Once it has run long enough (`lazy_compiler.rs`), `general/` compiles the problem, and the search restarts.
//!
//! An engine that meets something it cannot represent halts with `Halt::Unfit`, and the next starts afresh.
//! Begin at `solver.rs`, which makes these attempts. `plan.rs` puts each engine together.
//! [`walk`] makes the same attempts for a question about all states, which `walk_job.rs` runs on each engine's world.

mod bits;
mod fast;
mod general;
mod job;
mod lazy_compiler;
mod plan;
#[cfg(test)]
pub mod plan_tests;
mod plan_used;
mod scale;
mod solver;
mod walk_job;

#[cfg(test)]
pub use general::random_scenario;
pub use plan::{Engine, search_plainly};
pub use plan_used::EnginePlan;
pub use solver::{Solved, WalkEngine, solve, solve_without_warm_up, walk};
pub use walk_job::WalkTask;
