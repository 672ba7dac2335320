//! Runs students' programs, and gathers their marks and feedback.

mod attempt;
mod confinement;
mod conflicts;
mod cpu_usage;
mod evidence;
mod exam;
mod feedback;
mod fresh;
mod launch;
mod marks;
mod meaning;
mod mishap;
mod prediction;
mod probes;
mod probing;
mod process;
mod retry;
mod secrecy;
mod sheet;
mod signals;
mod solution;
mod submission;
mod veto;
mod workspace;

pub use confinement::{Confinement, Restrictions, paths_named, run_as_launcher};
pub use exam::{Exam, Task, Ungraded};
pub use fresh::Fresh;
pub use marks::{Grade, Mark, Recital};
pub use probes::{ProbeStock, Probes, probe_models};
pub use probing::Counterexample;
pub use secrecy::may_hide;
pub use signals::{is_interrupted, is_stopped, watch_for_interruption, watch_for_termination};
pub use solution::{SolutionCommand, is_within};
pub use submission::{Grader, Program, Submission, Terms};
pub use veto::{Veto, all_vetoed};
pub use workspace::Overlay;
