//! Starts programs that cannot be trusted: in a copy of their folder, confined, and under a time limit.
//!
//! A command and its input come in, as a [`Launch`]. An [`Execution`] goes out, with what the program printed and how
//! it ended, or else a [`ProgramFailure`]. Begin at `launch.rs`. `process.rs` watches the running program,
//! `dialogue.rs` talks with one, `workspace.rs` makes the copies, and `confinement` restricts what the program can reach.

mod confinement;
mod cpu_usage;
mod dialogue;
mod failure;
mod invocation;
mod launch;
mod process;
mod retry;
mod signals;
mod solution;
mod task;
mod workspace;

pub use confinement::{Confinement, Restrictions, Sandbox, paths_named, run_as_launcher};
pub use dialogue::{Channel, NoLine};
pub use failure::{ProgramFailure, STANDARD_ERROR, UNREAD, catch_panic, printed_note};
pub use invocation::Invocation;
pub use launch::Launch;
pub use process::{Ending, Execution, MOST_OUTPUT, TimeLimit};
pub use retry::Retries;
pub use signals::{is_interrupted, is_stopped, watch_for_interruption, watch_for_termination};
pub use solution::{SolutionCommand, is_within};
pub use task::Task;
pub use workspace::{Overlay, Workspace, copy_failure, read_written};
