//! Decides whether programs are confined, and what is kept from them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::options::GradeOptions;
use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::grade::class::Class;
use crate::grade::course::Course;
use crate::grade::programs::{Confinement, Restrictions, SolutionCommand, is_within};
use crate::grade::secrecy::may_hide;
use crate::host::command::ConfigOrigin;
use crate::host::output::input_files;

/// In megabytes.
const DEFAULT_MEMORY: u64 = 1024;

/// `None` if programs run with the user's own rights.
pub fn confinement(
    course: &Course,
    options: &GradeOptions,
    suites: &[Suite],
    class: &Class,
) -> Result<Option<Confinement>, Diagnostic> {
    if !is_confined(course, options, suites) {
        return Ok(None);
    }
    let named = course.settings.solution.iter().flat_map(SolutionCommand::named_paths);
    let is_handed_in = |path: &PathBuf| options.others_folder().is_some_and(|folder| is_within(path, folder));
    if let Some(path) = named.into_iter().find(is_handed_in) {
        let error = Diagnostic::error(format!("`solution` names `{}`, which is among the submissions", path.display()));
        return Err(
            error.help("keep the solution outside them; to grade the solution itself, grade a copy of its folder")
        );
    }
    let mut restrictions = restrictions(course, options, suites);
    restrictions.secrets.extend(class.temporary_folders().map(PathBuf::from));
    Confinement::new(restrictions).map(Some)
}

fn is_confined(course: &Course, options: &GradeOptions, suites: &[Suite]) -> bool {
    let by_default = || options.others_folder().is_some() || has_secrets_outside(course, suites);
    options.confine.or(course.settings.confine).unwrap_or_else(by_default)
}

/// Drops the keys of `scn.toml` that a student may have written and could misuse. Returns a warning for each kind.
pub fn drop_untrusted_keys(course: &mut Course, options: &GradeOptions, suites: &[Suite]) -> Vec<Diagnostic> {
    let of_confinement = distrust_confinement_keys(course, options, suites);
    let of_solution = distrust_solution(course, options, suites);
    of_confinement.into_iter().chain(of_solution).collect()
}

/// A solution is never confined, so one that a student may have written is dropped wherever programs are.
fn distrust_solution(course: &mut Course, options: &GradeOptions, suites: &[Suite]) -> Option<Diagnostic> {
    if course.job.config_file.as_ref()?.origin == ConfigOrigin::Flag {
        return None;
    }
    let handed_in = options.others_folder().map_or(Path::new("."), PathBuf::as_path);
    let is_students = is_within(&course.settings.solution.as_ref()?.folder, handed_in);
    if !is_students || !is_confined(course, options, suites) {
        return None;
    }
    course.settings.solution = None;
    let warning = Diagnostic::error(format!("`solution` in `{}` is ignored", course.job.config_path()?.display()));
    let warning = warning.note("that file is part of the submission, and a solution would not be confined");
    Some(warning.help("if it is your own, name it with `--config`").warning())
}

/// A student's own `scn.toml` may not open the way to hidden runs. This drops the keys that would, and says so.
fn distrust_confinement_keys(course: &mut Course, options: &GradeOptions, suites: &[Suite]) -> Option<Diagnostic> {
    let file = course.job.config_file.as_ref()?;
    let is_students =
        file.origin == ConfigOrigin::WorkingFolder && is_within(file.path.parent()?, options.submission_folder());
    if !is_students || options.is_class() || !has_secrets_outside(course, suites) {
        return None;
    }
    let settings = &mut course.settings;
    if settings.confine != Some(false) && settings.readable.is_empty() && settings.files.is_empty() {
        return None;
    }
    (settings.confine, settings.readable, settings.files) = (None, Vec::new(), Vec::new());
    let message = format!("`confine`, `readable` and `files` in `{}` are ignored", file.path.display());
    let warning = Diagnostic::error(message).note("that file is part of the submission, and there are hidden runs");
    Some(warning.help("if it is your own, name it with `--config`").warning())
}

/// Whether a file outside the working folder has a hidden run, or is what fresh runs are made from.
fn has_secrets_outside(course: &Course, suites: &[Suite]) -> bool {
    let has_secrets = |suite: &&Suite| {
        // A run that the filter leaves out is not compiled, but its file can still be read.
        let may_be_filtered_out = course.job.checker.compiler.filter.is_some() && may_hide(suite);
        course.settings.fresh > 0 || may_be_filtered_out || suite.entries.iter().any(|entry| entry.is_hidden())
    };
    let mut sources = suites.iter().filter(has_secrets).filter_map(|suite| suite.source.as_ref());
    sources.any(|source| !is_within(&source.path, Path::new(".")))
}

/// What a confined program may not read, and how much memory it gets.
fn restrictions(course: &Course, options: &GradeOptions, suites: &[Suite]) -> Restrictions {
    let mut files = input_files(course.job.sources());
    let scenarios = suites.iter().filter_map(|suite| suite.source.as_ref()).map(|source| &source.path);
    let mut never_open: Vec<PathBuf> =
        scenarios.chain(course.job.config_path()).chain(&options.output).cloned().collect();
    never_open.extend(options.gradebook.iter().map(|gradebook| &gradebook.path).chain(&options.feedback).cloned());
    let solution = course.settings.solution.as_ref();
    never_open.extend(solution.into_iter().flat_map(SolutionCommand::named_paths));
    files.extend(never_open.clone());
    // What lies beside a scenario may be a solution, or the same text in a repository.
    let folders: IndexSet<PathBuf> =
        files.iter().filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.into())).collect();
    let others = course.job.paths.iter().chain(&options.class).chain(&options.submission).cloned();
    let others = others.chain(solution.into_iter().flat_map(SolutionCommand::parts));
    Restrictions {
        secrets: files.into_iter().chain(others).collect::<IndexSet<_>>().into_iter().collect(),
        never_open,
        secret_folders: folders.into_iter().collect(),
        readable: course.settings.readable.clone(),
        megabytes: course.settings.memory.unwrap_or(DEFAULT_MEMORY),
        fallback_user: options.fallback_user,
    }
}
