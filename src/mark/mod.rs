//! Another program's answer, held to a run's own expectations.

mod any_ties;
mod expansions;
mod marking;
mod model_answer;
mod question;
mod results;
mod route;

pub use marking::{Marking, Response};
pub use model_answer::{earns_full_marks, model_answer, printed_measures};
pub use question::{Question, is_graded, lacking};
pub use results::{are_alike, are_spellings};
