//! Runs students' programs, and gathers their marks and feedback.

mod attempt;
mod conflicts;
mod exam;
mod feedback;
mod fresh;
mod marks;
mod programs;
pub mod report;
mod secrecy;
mod sheet;
mod submission;
mod veto;

pub use exam::{Exam, Task};
pub use feedback::{ProbeStock, Probes, SpotChecks, probe_models};
pub use fresh::Fresh;
pub use programs::{
    Confinement, Overlay, Restrictions, SolutionCommand, is_interrupted, is_stopped, is_within, paths_named,
    run_as_launcher, watch_for_interruption, watch_for_termination,
};
pub use secrecy::may_hide;
pub use submission::{Grader, Program, Submission, Terms};
pub use veto::{Veto, all_vetoed};
