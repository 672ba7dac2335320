//! Tests a run's expectations against what a search, or a student's program, gives.
//!
//! A `Run` comes in, and a [`Verdict`] goes out, with a diagnostic for each clause that fails. Results are lazy:
//! `expect cost == 8` starts one search, `expect optimal` a second, and `expect consistent` a walk over every state.
//!
//! Begin with [`Evaluation`], and then read `verdict.rs`. [`Runner`] spreads many runs over threads.

mod accepted_paths;
mod divergence;
mod evaluation;
mod heuristic_check;
mod heuristic_flaw;
mod hole;
mod mismatch;
mod needs;
mod no_path;
mod range;
mod reachability;
mod recorder;
mod remaining_costs;
mod replay;
mod runner;
mod verdict;
#[cfg(test)]
mod walk_tests;

pub use accepted_paths::AcceptedPaths;
pub use divergence::{Divergence, describe_deciding_rule, describe_visit};
pub use evaluation::{Evaluation, ProblemFacts};
pub use heuristic_flaw::{HeuristicFindings, HeuristicFlaw};
pub use hole::{number_literal, number_within, written_list};
pub use needs::{Needs, results_of};
pub use recorder::Recorder;
pub use remaining_costs::costs_to_goal;
pub use replay::GivenRoute;
pub use runner::{Progress, Runner};
pub use verdict::{FailedClause, Status, Verdict};
