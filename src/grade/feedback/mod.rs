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
pub use prediction::Predictions;
pub use probes::{ProbeSuite, Probes, probe_models, usable_models};
pub use probing::{Counterexample, ProbeResults, Prober};
pub use spot_checks::{SpotChecker, SpotChecks};
