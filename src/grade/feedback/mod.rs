//! Tells a student which bug their program seems to have. Nothing here changes a mark.
//!
//! A submission's answers to the visible runs come in, and [`Feedback`] and [`ProbeResults`] go out. Say that a
//! program prints `expanded` as 12, 30 and 7, where 13, 31 and 8 are right:
//!
//! 1. `prediction.rs` searches each run under each rival. `count_goal false` gives 12, 30 and 7.
//! 2. `diagnosis.rs` keeps the rivals that give every answer, and `evidence.rs` weighs the three wrong counts.
//! 3. `spot_checks.rs` runs the program on made-up problems, which may refute those rivals.
//! 4. `message.rs` says that the program behaves as `count_goal false`. Begin there.
//!
//! Probes (`probes.rs`, `probing.rs`) are made-up problems on which every submission is run, if the instructor asks.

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
pub use probes::{ProbeSuite, Probes, probe_generators, usable_generators};
pub use probing::{Counterexample, ProbeResults, Prober};
pub use spot_checks::{SpotChecker, SpotChecks};
