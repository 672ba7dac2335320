//! Runs students' programs, and gathers their marks and feedback.

mod attempt;
mod conflicts;
mod exam;
mod feedback;
mod fresh;
mod mark_sheet;
mod marks;
mod programs;
pub mod report;
mod secrecy;
mod submission;
mod veto;

pub use exam::{Exam, Task};
pub use feedback::{ProbeSuite, Probes, SpotChecks, probe_models};
pub use fresh::Fresh;
pub use programs::{
    Confinement, Overlay, Restrictions, SolutionCommand, is_interrupted, is_stopped, is_within, paths_named,
    run_as_launcher, watch_for_interruption, watch_for_termination,
};
pub use secrecy::may_hide;
pub use submission::{ClassSettings, Grader, ProgramCommands, Submission};
pub use veto::{Veto, all_vetoed};
