//! Decides whether programs are confined, and what is kept from them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::submissions::others_folder;
use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::cli::Job;
use crate::cli::arguments::GradeArguments;
use crate::cli::config::Config;
use crate::cli::output::inputs;
use crate::grade::{Confinement, Restrictions, SolutionCommand, is_within, may_hide};

const DEFAULT_MEMORY: u64 = 1024;

/// `None` if programs run with the user's own rights.
pub fn confinement(job: &Job, arguments: &GradeArguments, suites: &[Suite]) -> Result<Option<Confinement>, Diagnostic> {
    if !is_confined(job, arguments, suites) {
        return Ok(None);
    }
    let named = job.config.grade.solution.iter().flat_map(SolutionCommand::named_paths);
    let is_handed_in = |path: &PathBuf| others_folder(arguments).is_some_and(|folder| is_within(path, folder));
    if let Some(path) = named.into_iter().find(is_handed_in) {
        let error = Diagnostic::error(format!("`solution` names `{}`, which is among the submissions", path.display()));
        return Err(error.help("keep the solution in a folder of its own"));
    }
    Confinement::new(restrictions(job, arguments, suites)).map(Some)
}

fn is_confined(job: &Job, arguments: &GradeArguments, suites: &[Suite]) -> bool {
    let by_default = || others_folder(arguments).is_some() || has_secrets_outside(job, suites);
    let is_asked_for = arguments.confine || arguments.fallback_user.is_some();
    is_asked_for || (!arguments.no_confine && job.config.grade.confine.unwrap_or_else(by_default))
}

/// A solution is never confined, so one that a student may have written is dropped wherever programs are.
pub fn distrust_solution(job: &mut Job, arguments: &GradeArguments, suites: &[Suite]) -> Option<Diagnostic> {
    let handed_in = others_folder(arguments).map_or(Path::new("."), PathBuf::as_path);
    let is_students = is_within(&job.config.grade.solution.as_ref()?.folder, handed_in);
    if !is_students || !is_confined(job, arguments, suites) {
        return None;
    }
    job.config.grade.solution = None;
    let warning = Diagnostic::error(format!("`solution` in `{}` is ignored", job.config.file.as_ref()?.display()));
    let warning = warning.note("that file is part of the submission, and a solution would not be confined");
    Some(warning.help("if it is your own, name it with `--config`").warning())
}

/// A student's own `scn.toml` may not open the way to hidden runs. This drops the keys that would, and says so.
pub fn distrust_config(job: &mut Job, arguments: &GradeArguments, suites: &[Suite]) -> Option<Diagnostic> {
    let submission = arguments.submission.as_deref().unwrap_or(Path::new("."));
    let is_students = !job.config.is_chosen_by_course && is_within(job.config.file.as_ref()?.parent()?, submission);
    if !is_students || arguments.submissions.is_some() || !has_secrets_outside(job, suites) {
        return None;
    }
    let Config { file, grade, .. } = &mut job.config;
    if grade.confine != Some(false) && grade.readable.is_empty() && grade.files.is_empty() {
        return None;
    }
    (grade.confine, grade.readable, grade.files) = (None, Vec::new(), Vec::new());
    let message = format!("`confine`, `readable` and `files` in `{}` are ignored", file.as_ref()?.display());
    let warning = Diagnostic::error(message).note("that file is part of the submission, and there are hidden runs");
    Some(warning.help("if it is your own, name it with `--config`").warning())
}

/// Whether a file outside the working folder has a hidden run, or is what fresh runs are made from.
fn has_secrets_outside(job: &Job, suites: &[Suite]) -> bool {
    let has_secrets = |suite: &&Suite| {
        // A run that the filter leaves out is not compiled, but its file can still be read.
        let may_be_filtered_out = job.checker.compiler.filter.is_some() && may_hide(suite);
        job.config.grade.fresh > 0 || may_be_filtered_out || suite.entries.iter().any(|entry| entry.is_hidden())
    };
    let mut sources = suites.iter().filter(has_secrets).filter_map(|suite| suite.source.as_ref());
    sources.any(|source| !is_within(&source.path, Path::new(".")))
}

fn restrictions(job: &Job, arguments: &GradeArguments, suites: &[Suite]) -> Restrictions {
    let mut files = inputs(job.sources());
    let scenarios = suites.iter().filter_map(|suite| suite.source.as_ref()).map(|source| &source.path);
    let mut never_open: Vec<PathBuf> = scenarios.chain(&job.config.file).chain(&arguments.output).cloned().collect();
    let solution = job.config.grade.solution.as_ref();
    never_open.extend(solution.into_iter().flat_map(SolutionCommand::named_paths));
    files.extend(never_open.clone());
    // What lies beside a scenario may be a solution, or the same text in a repository.
    let folders: IndexSet<PathBuf> =
        files.iter().filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.into())).collect();
    let others = job.paths.iter().chain(&arguments.submissions).chain(&arguments.submission).cloned();
    let others = others.chain(solution.into_iter().flat_map(SolutionCommand::parts));
    Restrictions {
        secrets: files.into_iter().chain(others).collect::<IndexSet<_>>().into_iter().collect(),
        never_open,
        secret_folders: folders.into_iter().collect(),
        readable: job.config.grade.readable.clone(),
        megabytes: job.config.grade.memory.unwrap_or(DEFAULT_MEMORY),
        fallback_user: arguments.fallback_user,
    }
}
