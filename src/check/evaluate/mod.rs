//! A run's expectations against what a search, or a student's program, gives.

mod divergence;
mod evaluation;
mod exploration;
mod hole;
mod leeway;
mod mismatch;
mod needs;
mod range;
mod recorder;
mod replay;
mod runner;
mod survey;
mod verdict;

pub use divergence::{Divergence, describe_visit, reason};
pub use evaluation::{Evaluation, Facts};
pub use exploration::Flaw;
pub use hole::{number_literal, number_within, written_list};
pub use leeway::Leeway;
pub use needs::{Needs, results_of};
pub use recorder::Recorder;
pub use replay::Itinerary;
pub use runner::{Progress, Runner};
pub use verdict::{Failure, Status, Verdict};
