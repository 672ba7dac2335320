//! `scn grade`: finds the submissions, and writes the report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::arguments::{Common, GradeArguments, GradeFormat};
use super::config::GradeConfig;
use super::languages::{Languages, check_installed};
use super::output::write_output;
use super::{Abort, Console, Job, Outcome};
use crate::driver::Checker;
use crate::grade::{
    Exam, Grader, Overlay, Program, Terms, is_interrupted, watch_for_interruption, watch_for_termination,
};
use crate::report::Palette;
use crate::report::grades::{self, Grades};
use crate::source::Diagnostic;

const DEFAULT_TIMEOUT: f64 = 10.0;

pub fn grade(common: &Common, arguments: &GradeArguments, console: &Console) -> Outcome {
    let unwatched = |error| Diagnostic::error(format!("cannot watch for signals: {error}"));
    watch_for_termination().map_err(unwatched)?;
    let (graded, job) = match Job::new(common, &arguments.paths, &arguments.selection) {
        Ok(mut job) => {
            job.checker.compiler.keeps_batches = true;
            (job.perform(console, || grade_all(&job, arguments)), Some(job))
        }
        Err(abort) => (Err(abort), None),
    };
    // Whatever went wrong goes into the report, as Gradescope needs one in any case.
    let grades = match graded {
        _ if is_interrupted() => return Err(Diagnostic::error("grading was interrupted, so there is no report").into()),
        Ok(grades) => grades,
        Err(Abort::Errors(errors)) => Grades { errors, is_class: arguments.submissions.is_some(), ..Grades::default() },
        Err(abort) => return Err(abort),
    };
    let config = job.as_ref().map(|job| &job.config.grade);
    let usual = |palette| grades::terminal::report(&grades, arguments.verbose, palette);
    let report = match arguments.format {
        GradeFormat::Terminal => usual(if arguments.output.is_some() { Palette::PLAIN } else { console.palette }),
        GradeFormat::Json => grades::json::report(&grades),
        GradeFormat::Junit => grades::junit(&grades),
        GradeFormat::Gradescope => {
            grades::gradescope::report(&grades, config.and_then(|config| config.hidden_visibility).unwrap_or("hidden"))
        }
        GradeFormat::Prairielearn => grades::prairielearn::report(&grades),
        GradeFormat::Vpl => grades::vpl::report(&grades),
        GradeFormat::Csv => grades::csv::report(&grades),
    };
    if let Some(path) = &arguments.output {
        let overlay = config.and_then(|config| Overlay::new(&config.files).ok()).unwrap_or_default();
        if overlay.originals().any(|original| same_file::is_same_file(original, path).unwrap_or(false)) {
            return Err(Diagnostic::error(format!("cannot write `{}`: `files` names that file", path.display())).into());
        }
        write_output(path, &report, job.as_ref().map(Job::sources))?;
        console.print(&usual(console.palette))?;
    } else {
        console.print(&report)?;
        grades.errors.iter().filter(|_| arguments.format == GradeFormat::Csv).for_each(|error| console.complain(error));
    }
    Ok(grades.tally().status())
}

fn grade_all(job: &Job, arguments: &GradeArguments) -> Result<Grades, Abort> {
    // The files are read first, so that not even a report of an error can replace one.
    let suites: Vec<_> = job.checker.batches(&job.paths).flatten().collect();
    let (languages, folders) = (Languages::new(&job.config.grade, arguments)?, submissions(arguments)?);
    let programs: Vec<Result<&Program, &str>> = folders.iter().map(|(_, folder)| languages.of(folder)).collect();
    let used = programs.iter().flatten().flat_map(|program| program.build.iter().chain([&program.command]));
    used.map(|words| &words[0]).collect::<IndexSet<_>>().into_iter().try_for_each(check_installed)?;

    let (terms, Checker { compiler, runner, .. }) = (terms(&job.config.grade, arguments)?, &job.checker);
    let exam = Exam::new(&suites, compiler, runner, arguments.show_hidden).map_err(Abort::Errors)?;
    watch_for_interruption().map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))?;
    runner.progress.expect(folders.len() * exam.questions.len());
    let grader = Grader::new(&exam, &terms, &runner.progress);
    let grades = folders
        .par_iter()
        .zip(programs)
        .with_max_len(1)
        .map(|((name, folder), program)| grader.grade(name, folder, program));
    let submissions = grades.collect::<Result<_, _>>().map_err(|error| *error)?;
    Ok(Grades {
        errors: Vec::new(),
        warnings: exam.warnings.into_iter().collect(),
        ungraded: exam.ungraded,
        submissions,
        is_class: arguments.submissions.is_some(),
    })
}

fn terms(config: &GradeConfig, arguments: &GradeArguments) -> Result<Terms, Diagnostic> {
    let duration = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    Ok(Terms {
        overlay: Overlay::new(&config.files)?,
        timeout: duration(arguments.timeout.or(config.timeout).unwrap_or(DEFAULT_TIMEOUT)),
        deadline: arguments.deadline.or(config.deadline).map(duration),
        explains: !arguments.no_explain && config.explain != Some(false),
        always_copies: arguments.submissions.is_some(),
    })
}

/// Each submission's name and folder.
fn submissions(arguments: &GradeArguments) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let folder = arguments.submissions.as_deref().or(arguments.submission.as_deref()).unwrap_or(Path::new("."));
    let entries = folder
        .read_dir()
        .map_err(|error| Diagnostic::error(format!("cannot read the folder `{}`: {error}", folder.display())))?;
    if arguments.submissions.is_none() {
        return Ok(vec![(folder.to_string_lossy().into(), folder.into())]);
    }
    let platform = match arguments.format {
        GradeFormat::Gradescope => Some("Gradescope"),
        GradeFormat::Prairielearn => Some("PrairieLearn"),
        GradeFormat::Vpl => Some("VPL"),
        GradeFormat::Terminal | GradeFormat::Json | GradeFormat::Junit | GradeFormat::Csv => None,
    };
    if let Some(platform) = platform {
        let error = Diagnostic::error(format!("a {platform} report is for one submission"));
        return Err(error.help("for a class, use `--format csv`"));
    }
    let named = entries.flatten().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut found: Vec<_> =
        named.filter(|(name, path)| path.is_dir() && !name.starts_with('.') && name != "__MACOSX").collect();
    found.sort();
    if found.is_empty() {
        return Err(Diagnostic::error(format!("there is no submission: `{}` has no subfolders", folder.display())));
    }
    Ok(found)
}
