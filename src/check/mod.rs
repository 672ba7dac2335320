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
mod steps;
mod verdict;

pub use clause::{Clause, Item, Probe, Sequence, lower_expectations};
pub use evaluation::{Evaluation, Needs};
pub use exploration::{Exploration, Flaw};
pub use hole::{Rewrite, Subject};
pub use measure::{Datum, Measure, Results};
pub use parting::{Parting, describe_visit, reason, why_first};
pub use replay::{Illegal, replay_moves, replay_states};
pub use run::{OwnLimits, Print, Run};
pub use steps::{Step, StepReader};
pub use verdict::{Failure, Status, Verdict};
