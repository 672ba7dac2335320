//! Sets up `solution`, for each command that runs it.

use std::path::PathBuf;

use super::config::GradeConfig;
use super::languages::check_installed;
use crate::base::source::Diagnostic;
use crate::grade::{Exam, Overlay, SolutionCommand, Veto};

/// `None` if there is none. It is an error if it cannot be started, or if students would get its files.
pub fn checked(config: &GradeConfig) -> Result<Option<&SolutionCommand>, Diagnostic> {
    let Some(solution) = &config.solution else { return Ok(None) };
    check_installed(&solution.words[0]).map_err(|error| error.note("that is the command of `solution`"))?;
    solution.check_secrecy(&Overlay::new(&config.files)?)?;
    Ok(Some(solution))
}

/// It is an error if the solution fails a run of `exam`.
pub fn veto(config: &GradeConfig, submissions: &[PathBuf], exam: &Exam) -> Result<Veto, Diagnostic> {
    match checked(config)? {
        Some(solution) => Veto::new(solution, submissions, config.time_for_run(), exam),
        None => Ok(Veto::default()),
    }
}
