//! TODO

mod diagnosis;
mod evidence;
mod meaning;
mod message;
mod prediction;
mod probes;
mod probing;
mod spot_checks;

pub use diagnosis::Answers;
pub use message::{Feedback, Observations};
pub use prediction::{ExamKind, Predictions};
pub use probes::{ProbeSuite, Probes, probe_models, usable_generators};
pub use probing::{Counterexample, ProbeResults, Prober};
pub use spot_checks::{SpotChecker, SpotChecks};
