//! The instructor's side of grading, which `scn grade` and `scn export` share.
//!
//! The `settings` come in, and are checked and turned into what a grader needs: the commands of the `languages`, the
//! veto of the `solution`, and the `made_up` runs.

pub(super) mod calls;
pub(super) mod languages;
pub(super) mod made_up;
mod settings;
pub(super) mod solution;

pub use settings::{GradeSettings, Language};

use super::exam::Exam;
use super::programs::Overlay;
use crate::check::compile::Suite;
use crate::host::command::{Abort, Job};
use crate::host::output::OutputGuard;

/// A course is the scenarios of an assignment, with the settings by which programs are graded on them.
pub struct Course {
    pub(super) job: Job,
    pub(super) settings: GradeSettings,
}

impl Course {
    pub fn new(mut job: Job, settings: GradeSettings) -> Self {
        job.checker.compiler.keeps_batches = true;
        Self { job, settings }
    }

    /// A guard that protects all of the course's files.
    pub(super) fn guard(&self, suites: &[Suite], is_forced: bool) -> OutputGuard {
        self.job.guard(suites, self.settings.staff_files(), is_forced)
    }

    pub(super) fn exam<'a>(&self, suites: &'a [Suite], shows_hidden: bool) -> Result<Exam<'a>, Abort> {
        let checker = &self.job.checker;
        let exam = Exam::new(suites, &checker.compiler, &checker.runner, shows_hidden).map_err(Abort::Errors)?;
        if calls::has_calls(suites) {
            calls::check_interfaces(&exam, &Overlay::new(&self.settings.files)?)?;
        }
        Ok(exam)
    }
}
