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
pub use probes::{ProbeStock, Probes, probe_models, usable_models};
pub use probing::{Counterexample, Prober, Probing};
pub use spot_checks::{SpotChecker, SpotChecks};
