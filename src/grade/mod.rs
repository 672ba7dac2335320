//! Another program's answer, checked by a run's own expectations.

mod any_ties;
mod attempt;
mod conflicts;
mod evidence;
mod exam;
mod expansions;
mod feedback;
mod marking;
mod marks;
mod meaning;
mod mishap;
mod prediction;
mod process;
mod question;
mod results;
mod route;
mod secrecy;
mod sheet;
mod signals;
mod submission;
mod workspace;

pub use exam::{Exam, Ungraded};
pub use marks::{Grade, Mark, Recital};
pub use signals::{is_interrupted, is_stopped, watch_for_interruption, watch_for_termination};
pub use submission::{Grader, Program, Terms};
pub use workspace::Overlay;
