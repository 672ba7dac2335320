//! `scn grade`: grades the submissions, and writes the report.

mod submissions;
mod trust;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rayon::prelude::*;
use submissions::{Submissions, author, others_folder};

use super::arguments::{Common, GradeArguments, GradeFormat};
use super::config::GradeConfig;
use super::console::Console;
use super::languages::{Languages, check_installed};
use super::output::{OutputGuard, OutputKind};
use super::{Abort, CommandResult, Job, solution};
use crate::author::generate::ProblemGenerator;
use crate::base::source::Diagnostic;
use crate::check::compile::{CompiledRun, Suite};
use crate::check::report::Palette;
use crate::grade::report::{self, Grades};
use crate::grade::{
    ClassSettings, Confinement, Exam, Fresh, Grader, Overlay, ProbeSuite, Probes, ProgramCommands, SpotChecks,
    Submission, Veto, is_interrupted, paths_named, probe_models, watch_for_interruption, watch_for_termination,
};
use crate::host::Checker;

pub fn grade(common: &Common, arguments: &GradeArguments, console: &Console) -> CommandResult {
    let unwatched = |error| Diagnostic::error(format!("cannot watch for signals: {error}"));
    watch_for_termination().map_err(unwatched)?;
    // Whatever goes wrong goes into the report, as Gradescope needs one in any case.
    let of_errors = |abort| match abort {
        Abort::Errors(errors) => Ok(Grades { errors, is_class: arguments.submissions.is_some(), ..Grades::default() }),
        abort => Err(abort),
    };
    let (mut job, suites, distrust) = match load(common, arguments, console) {
        Ok(loaded) => loaded,
        // What the scenarios read is not known, so not even `--force` replaces a file.
        Err(abort) => return publish(&of_errors(abort)?, "hidden", &OutputGuard::default(), arguments, console),
    };
    let guard = guard(&job, &suites, arguments);
    if let Some(path) = &arguments.output {
        guard.check(path, OutputKind::Report(arguments.format))?;
    }
    let is_seed_drawn = job.config.grade.draw_missing_seed();
    let graded = job.perform(console, || grade_all(&job, arguments, &suites, &guard.inputs));
    if is_interrupted() {
        return Err(Diagnostic::error("grading was interrupted, so there is no report").into());
    }
    let mut grades = graded.or_else(of_errors)?;
    // No report has the seed. VPL may show a student standard error too.
    if is_seed_drawn && !grades.submissions.is_empty() && arguments.format != GradeFormat::Vpl {
        let seed = &job.config.grade.seed;
        console.print_aside(&format!("note: a seed was drawn; `--seed {seed}` gives the same fresh runs again\n"));
    }
    grades.warnings.extend(distrust);
    grades.config = job.config.file.take();
    grades.names_config = common.config.is_none() && job.config.is_not_the_nearest;
    publish(&grades, job.config.grade.hidden_visibility.unwrap_or("hidden"), &guard, arguments, console)
}

/// Reads `scn.toml` and the scenarios. The warnings are about keys of that file which are ignored.
fn load(
    common: &Common,
    arguments: &GradeArguments,
    console: &Console,
) -> Result<(Job, Vec<Suite>, Vec<Diagnostic>), Abort> {
    let mut job = Job::of_course(common, &arguments.paths, &arguments.selection)?;
    job.config.grade.take_in(&arguments.marking)?;
    let suites: Vec<Suite> = job.perform(console, || Ok(job.checker.batches(&job.paths).flatten().collect()))?;
    let mut distrust = Vec::from_iter(trust::distrust_config(&mut job, arguments, &suites));
    if common.config.is_none() {
        distrust.extend(trust::distrust_solution(&mut job, arguments, &suites));
    }
    Ok((job, suites, distrust))
}

fn guard(job: &Job, suites: &[Suite], arguments: &GradeArguments) -> OutputGuard {
    let mut guard = job.guard(suites, arguments.force);
    let submission = arguments.submission.as_deref().unwrap_or(Path::new("."));
    let words = job.config.grade.commands().flatten();
    guard.inputs.extend(words.flat_map(|word| paths_named(word)).map(|name| submission.join(name)));
    guard.submissions = match &arguments.submissions {
        Some(class) => class.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
        None => others_folder(arguments).into_iter().cloned().collect(),
    };
    guard
}

fn publish(
    grades: &Grades,
    hidden_visibility: &'static str,
    guard: &OutputGuard,
    arguments: &GradeArguments,
    console: &Console,
) -> CommandResult {
    let usual = |palette| report::terminal::report(grades, arguments.verbose, palette);
    let report = match arguments.format {
        GradeFormat::Terminal => usual(if arguments.output.is_some() { Palette::PLAIN } else { console.palette }),
        GradeFormat::Json => report::json::report(grades),
        GradeFormat::Junit => report::junit(grades),
        GradeFormat::Gradescope => report::gradescope::report(grades, hidden_visibility),
        GradeFormat::Prairielearn => report::prairielearn::report(grades),
        GradeFormat::Vpl => report::vpl::report(grades),
        GradeFormat::Csv => report::csv::report(grades),
    };
    // A CSV has no place for errors, and one without rows would wipe the marks that were there.
    let is_csv = arguments.format == GradeFormat::Csv;
    let is_withheld = is_csv && grades.submissions.is_empty();
    match &arguments.output {
        Some(path) => {
            let written =
                if is_withheld { Ok(()) } else { guard.write(path, OutputKind::Report(arguments.format), report) };
            let printed = console.print(&usual(console.palette));
            written?;
            printed?;
        }
        None if is_csv => {
            console.print(if is_withheld { "" } else { &report })?;
            grades.errors.iter().for_each(|error| console.complain(error));
        }
        None => console.print(&report)?,
    }
    Ok(grades.tally().status())
}

fn grade_all(job: &Job, arguments: &GradeArguments, suites: &[Suite], own_files: &[PathBuf]) -> Result<Grades, Abort> {
    let (config, Checker { compiler, runner, .. }) = (&job.config.grade, &job.checker);
    let is_class = arguments.submissions.is_some();
    let (programs, Submissions { folders, skipped }) = match find_programs(config, arguments, own_files) {
        Ok(found) => found,
        Err(error) => {
            return Ok(Grades { errors: vec![error], is_fault_of_command: true, is_class, ..Grades::default() });
        }
    };
    let mut terms = terms(config, arguments, trust::confinement(job, arguments, suites)?)?;
    let exam = Exam::new(suites, compiler, runner, arguments.show_hidden).map_err(Abort::Errors)?;
    let MadeUpRuns { fresh, probe_models } = MadeUpRuns::new(suites, config, arguments.show_hidden)?;
    terms.fresh = fresh;
    watch_for_ctrl_c()?;
    terms.veto = solution::veto(config, &Vec::from_iter(others_folder(arguments).cloned()), &exam)?;
    let stock = probe_models.as_ref().map(|models| ProbeSuite::new(models, config.probe, &config.seed, &terms.veto));
    let stock = stock.transpose()?;
    let probe_exam = stock.as_ref().map(|stock| Exam::made_up(&stock.suite, true)).transpose()?;
    let probes = stock.as_ref().zip(probe_exam.as_ref()).map(|(stock, exam)| Probes::new(stock, exam, &terms.veto));

    runner.progress.expect(folders.len() * (exam.questions.len() + config.fresh));
    let checks = SpotChecks::new(suites, arguments.show_hidden, &terms.veto);
    let grader = Grader::new(&exam, &terms, probes.as_ref(), &checks, &runner.progress);
    let grades = folders.par_iter().zip(&programs).with_max_len(1).map(|((name, folder), program)| {
        let program = program.as_ref().map_err(String::as_str);
        grader.grade(Submission { name, author: &author(name, folder, arguments), folder, program })
    });
    let submissions = grades.collect::<Result<_, _>>().map_err(|error| *error)?;
    Ok(Grades {
        warnings: exam.warnings.into_iter().chain(terms.confinement.iter().flat_map(Confinement::warnings)).collect(),
        ungraded: exam.ungraded,
        submissions,
        skipped,
        is_class,
        ..Grades::default()
    })
}

/// This must come before any program is started.
pub fn watch_for_ctrl_c() -> Result<(), Diagnostic> {
    watch_for_interruption().map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))
}

/// The submissions, each with its program or with why it has none.
fn find_programs(
    config: &GradeConfig,
    arguments: &GradeArguments,
    own_files: &[PathBuf],
) -> Result<(Vec<Result<ProgramCommands, String>>, Submissions), Diagnostic> {
    let (languages, submissions) = (Languages::new(config)?, Submissions::find(arguments, own_files)?);
    let program_in = |folder| languages.of(folder).cloned().map_err(String::from);
    let programs: Vec<_> = submissions.folders.iter().map(|(_, folder)| program_in(folder)).collect();
    let used = programs.iter().flatten().flat_map(|program| program.build.iter().chain([&program.command]));
    used.map(|words| &words[0]).collect::<IndexSet<_>>().into_iter().try_for_each(check_installed)?;
    Ok((programs, submissions))
}

/// What made-up problems add to the written runs.
pub struct MadeUpRuns {
    fresh: Option<Fresh>,
    probe_models: Option<Vec<ProblemGenerator>>,
}

impl MadeUpRuns {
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

fn terms(
    config: &GradeConfig,
    arguments: &GradeArguments,
    confinement: Option<Confinement>,
) -> Result<ClassSettings, Diagnostic> {
    Ok(ClassSettings {
        overlay: Overlay::new(&config.files)?,
        timeout: config.time_for_run(),
        deadline: config.time_for_submission(),
        explains: config.explain != Some(false),
        always_copies: arguments.submissions.is_some(),
        confinement,
        fresh: None,
        veto: Veto::default(),
    })
}
