//! Holds a program's answer to a run's own expectations.
//!
//! In go a [`GradedRun`], which is a run with its own results, and an output. Out comes a [`Marking`], or why there is
//! none. Begin at `review`, which compares the readings of an output; `marking` judges one of them.

mod alternatives;
mod any_ties;
mod expansions;
mod graded_run;
mod marking;
mod model_answer;
mod program_search;
mod results;
mod review;
mod route;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tie_dependence;
mod watched;

pub use graded_run::{GradedRun, evaluation_for_marking, lacking};
pub use marking::Marking;
pub use model_answer::{model_answer, printed_measures, why_model_answer_fails};
pub use program_search::ProgramSearch;
pub use results::{are_alike, are_spellings};
pub use review::{Held, MarkOutcome, Response, Unmarked, mark_output};
pub use watched::WatchedSearch;
