//! What a course needs for its runs that call.

use std::path::Path;

use crate::base::source::Diagnostic;
use crate::base::source::wording::{closest, one_of, quote};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::model::INTERFACES;
use crate::grade::exam::Exam;
use crate::grade::programs::Overlay;

fn chosen(suites: &[Suite]) -> impl Iterator<Item = &CompiledRun> {
    suites.iter().flat_map(|suite| &suite.entries).filter(|entry| entry.is_chosen)
}

/// Whether Python is needed.
pub fn has_calls(suites: &[Suite]) -> bool {
    chosen(suites).any(|entry| entry.gradable().is_some_and(|(_, protocol)| protocol.call.is_some()))
}

/// Whether no command is needed. A file that cannot be read whole may have lost its `call`, and its errors come first.
pub fn only_calls(suites: &[Suite]) -> bool {
    let is_broken =
        |suite: &Suite| !suite.errors.is_empty() || suite.entries.iter().any(|entry| !entry.has_all_settings);
    let may_call =
        |suite: &Suite| is_broken(suite) && suite.source.as_ref().is_some_and(|file| file.text.contains("call "));
    let calls = |entry: &CompiledRun| entry.spec.settings(&[]).has_call();
    suites.iter().any(may_call) || (chosen(suites).next().is_some() && chosen(suites).all(calls))
}

/// Fails if an interface is neither built in nor among the instructor's `files`. A student's file is none.
pub fn check_interfaces(exam: &Exam, files: &Overlay) -> Result<(), Diagnostic> {
    let calls = exam.graded_runs.iter().filter_map(|graded_run| graded_run.protocol.call.as_ref());
    let is_laid_in = |name: &str| files.files().iter().any(|(_, place)| place == Path::new(&format!("{name}.py")));
    let mut own = calls.filter(|call| call.has_own_interface()).map(|call| call.interface.as_str());
    let Some(name) = own.find(|name| !is_laid_in(name)) else { return Ok(()) };
    let error = Diagnostic::error(format!("unknown interface {}", quote(name)));
    Err(error.help(match closest(name, &INTERFACES) {
        Some(near) => format!("did you mean {}?", quote(near)),
        None => format!("use {}; or list a `{name}.py` of your own under `files` in scn.toml", one_of(&INTERFACES)),
    }))
}
