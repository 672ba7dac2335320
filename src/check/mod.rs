//! A run, and its expectations against what a search or a student's program gives.

mod clause;
mod evaluation;
mod exploration;
mod hole;
mod measure;
mod mismatch;
mod parting;
mod range;
mod recorder;
mod replay;
mod run;
mod runner;
mod steps;
mod verdict;

pub use clause::{Clause, Item, Probe, Sequence, lower_expectations, range_obstacle};
pub use evaluation::{Evaluation, Facts, Needs, SEARCH, results_of};
pub use exploration::{Exploration, Flaw};
pub use hole::Subject;
pub use measure::{Datum, Measure, Results};
pub use parting::{Parting, describe_visit, reason};
pub use replay::{replay_moves, replay_states};
pub use run::{OwnLimits, Print, Run};
pub use runner::{Progress, Runner};
pub use steps::{Step, StepReader};
pub use verdict::{Failure, Status, Verdict};
