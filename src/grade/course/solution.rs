//! Sets up `solution`, for each command that runs it.

use std::path::PathBuf;

use super::languages::check_installed;
use super::settings::GradeSettings;
use crate::author::generate::command::{GradingSetup, SolutionVeto};
use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::grade::exam::Exam;
use crate::grade::programs::{Overlay, SolutionCommand, is_interrupted, watch_for_interruption};
use crate::grade::veto::{SolutionSetup, Veto, all_vetoed};
use crate::host::Checker;
use crate::host::command::Abort;

/// `None` if there is none. It is an error if it cannot be started, or if students would get its files.
pub fn checked(settings: &GradeSettings) -> Result<Option<&SolutionCommand>, Diagnostic> {
    let Some(solution) = &settings.solution else { return Ok(None) };
    if !solution.is_folder() {
        check_installed(&solution.words[0]).map_err(|error| error.note("that is the command of `solution`"))?;
    }
    solution.check_secrecy(&Overlay::new(&settings.files)?)?;
    Ok(Some(solution))
}

/// It is an error if the solution fails a run of `exam`.
pub fn veto(settings: &GradeSettings, submissions: &[PathBuf], exam: &Exam) -> Result<Veto, Diagnostic> {
    match checked(settings)? {
        Some(solution) => Veto::new(setup(settings, solution)?, submissions, exam),
        None => Ok(Veto::default()),
    }
}

pub fn setup<'a>(settings: &GradeSettings, command: &'a SolutionCommand) -> Result<SolutionSetup<'a>, Diagnostic> {
    let (python, timeout) = (settings.interpreter(), settings.time_for_run());
    Ok(SolutionSetup { command, python, files: Overlay::new(&settings.files)?, timeout })
}

/// This must come before any program is started.
pub fn watch_for_ctrl_c() -> Result<(), Diagnostic> {
    watch_for_interruption().map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))
}

impl GradingSetup for GradeSettings {
    fn staff_files(&self) -> Vec<PathBuf> {
        GradeSettings::staff_files(self)
    }

    fn solution_veto(&self, checker: &Checker, suites: &[Suite]) -> Result<Option<SolutionVeto>, Abort> {
        if self.solution.is_none() {
            return Ok(None);
        }
        let exam = Exam::new(suites, &checker.compiler, &checker.runner, true).map_err(Abort::Errors)?;
        watch_for_ctrl_c()?;
        let veto = veto(self, &[], &exam)?;
        Ok(Some(Box::new(move |generator, cases| veto.rejects(generator, cases))))
    }

    fn is_interrupted(&self) -> bool {
        is_interrupted()
    }

    fn all_vetoed(&self) -> Diagnostic {
        all_vetoed("scenario")
    }
}
