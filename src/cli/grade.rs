//! `scn grade`: finds the submissions, and writes the report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::arguments::{Common, GradeArguments, GradeFormat};
use super::config::GradeConfig;
use super::languages::{Languages, check_installed};
use super::output::{inputs, write_output};
use super::{Abort, Console, Job, Outcome};
use crate::compile::{CompiledRun, Suite};
use crate::driver::Checker;
use crate::generate::Model;
use crate::grade::{
    Confinement, Exam, Fresh, Grader, Overlay, ProbeStock, Probes, Program, Submission, Terms, Walls, is_interrupted,
    probe_models, watch_for_interruption, watch_for_termination,
};
use crate::report::Palette;
use crate::report::grades::{self, Grades};
use crate::source::Diagnostic;

const DEFAULT_TIMEOUT: f64 = 10.0;
const DEFAULT_MEMORY: u64 = 1024;

pub fn grade(common: &Common, arguments: &GradeArguments, console: &Console) -> Outcome {
    let unwatched = |error| Diagnostic::error(format!("cannot watch for signals: {error}"));
    watch_for_termination().map_err(unwatched)?;
    let (graded, job) = match Job::new(common, &arguments.paths, &arguments.selection) {
        Ok(mut job) => {
            job.checker.compiler.keeps_batches = true;
            let flags = job.config.grade.take_in(&arguments.marking);
            (job.perform(console, || grade_all(&job, arguments, flags)), Some(job))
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

fn grade_all(job: &Job, arguments: &GradeArguments, flags: Result<(), Diagnostic>) -> Result<Grades, Abort> {
    // The files are read first, so that not even a report of an error can replace one.
    let suites: Vec<_> = job.checker.batches(&job.paths).flatten().collect();
    let config = flags.map(|()| &job.config.grade)?;
    let (languages, folders) = (Languages::new(config)?, submissions(arguments)?);
    let programs: Vec<Result<&Program, &str>> = folders.iter().map(|(_, folder)| languages.of(folder)).collect();
    let used = programs.iter().flatten().flat_map(|program| program.build.iter().chain([&program.command]));
    used.map(|words| &words[0]).collect::<IndexSet<_>>().into_iter().try_for_each(check_installed)?;

    let (mut terms, Checker { compiler, runner, .. }) = (terms(job, arguments)?, &job.checker);
    let exam = Exam::new(&suites, compiler, runner, arguments.show_hidden).map_err(Abort::Errors)?;
    let Extras { fresh, probe_models } = Extras::new(&suites, config, arguments.show_hidden)?;
    terms.fresh = fresh;
    let stock = probe_models.as_ref().map(|models| ProbeStock::new(models, config.probe, &config.seed));
    let probe_exam = stock.as_ref().map(|stock| Exam::made_up(&stock.suite, true)).transpose()?;
    let probes = stock.as_ref().zip(probe_exam.as_ref()).map(|(stock, exam)| Probes::new(stock, exam));

    watch_for_interruption().map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))?;
    runner.progress.expect(folders.len() * (exam.questions.len() + config.fresh));
    let grader = Grader::new(&exam, &terms, probes.as_ref(), &runner.progress);
    let grades = folders.par_iter().zip(programs).with_max_len(1).map(|((name, folder), program)| {
        grader.grade(Submission { name, author: &author(name, folder, arguments), folder, program })
    });
    let submissions = grades.collect::<Result<_, _>>().map_err(|error| *error)?;
    Ok(Grades {
        errors: Vec::new(),
        warnings: exam.warnings.into_iter().collect(),
        ungraded: exam.ungraded,
        submissions,
        is_class: arguments.submissions.is_some(),
    })
}

/// What made-up problems add to the written runs.
pub struct Extras {
    fresh: Option<Fresh>,
    probe_models: Option<Vec<Model>>,
}

impl Extras {
    pub fn new(suites: &[Suite], config: &GradeConfig, shows_hidden: bool) -> Result<Self, Abort> {
        let entries: Vec<&CompiledRun> = suites.iter().flat_map(|suite| &suite.entries).collect();
        let chosen: Vec<&CompiledRun> = entries.iter().copied().filter(|entry| entry.is_chosen).collect();
        let fresh = (config.fresh > 0).then(|| Fresh::new(&chosen, config.fresh, &config.seed, shows_hidden));
        let probes = (config.probe > 0).then(|| probe_models(&entries, shows_hidden));
        Ok(Self {
            fresh: fresh.transpose().map_err(Abort::Errors)?,
            probe_models: probes.transpose().map_err(Abort::Errors)?,
        })
    }
}

fn terms(job: &Job, arguments: &GradeArguments) -> Result<Terms, Diagnostic> {
    let (config, duration) =
        (&job.config.grade, |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    let is_confined = arguments.confine || config.confine || arguments.fallback_user.is_some();
    Ok(Terms {
        overlay: Overlay::new(&config.files)?,
        timeout: duration(config.timeout.unwrap_or(DEFAULT_TIMEOUT)),
        deadline: config.deadline.map(duration),
        explains: config.explain != Some(false),
        always_copies: arguments.submissions.is_some(),
        confinement: is_confined.then(|| Confinement::new(walls(job, arguments))).transpose()?,
        fresh: None,
    })
}

fn walls(job: &Job, arguments: &GradeArguments) -> Walls {
    let mut files = inputs(job.sources());
    files.extend(job.config.file.iter().chain(&arguments.output).cloned());
    // What lies beside a scenario may be a solution, or the same text in a repository.
    let folders: Vec<PathBuf> =
        files.iter().filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.into())).collect();
    let others = job.paths.iter().chain(&arguments.submissions).chain(&arguments.submission).cloned();
    Walls {
        secrets: files.into_iter().chain(others).collect::<IndexSet<_>>().into_iter().collect(),
        secret_folders: folders.into_iter().collect::<IndexSet<_>>().into_iter().collect(),
        readable: job.config.grade.readable.clone(),
        megabytes: job.config.grade.memory.unwrap_or(DEFAULT_MEMORY),
        fallback_user: arguments.fallback_user,
    }
}

/// The folder's own name, however it is reached. On Gradescope all have the same, so there it is the students' ids.
fn author(name: &str, folder: &Path, arguments: &GradeArguments) -> String {
    let of_gradescope = || {
        let text = std::fs::read_to_string(folder.join("../submission_metadata.json")).ok()?;
        let metadata: serde_json::Value = serde_json::from_str(&text).ok()?;
        let ids: BTreeSet<String> = metadata["users"].as_array()?.iter().map(|user| user["id"].to_string()).collect();
        Some(Vec::from_iter(ids).join(" "))
    };
    let own = || Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    match arguments.format {
        _ if arguments.submissions.is_some() => None,
        GradeFormat::Gradescope => of_gradescope().or_else(own),
        _ => own(),
    }
    .unwrap_or(name.into())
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
