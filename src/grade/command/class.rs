//! Sets up the grader, and has it grade all submissions in parallel.

use std::path::PathBuf;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::next_step::next_step;
use super::options::GradeOptions;
use super::page::page;
use super::submissions::{self, author};
use super::trust;
use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::grade::class::{Class, ExpectedWork, Gradebook, HandedIn};
use crate::grade::course::calls::has_calls;
use crate::grade::course::languages::{Languages, check_installed};
use crate::grade::course::made_up::MadeUpRuns;
use crate::grade::course::{Course, GradeSettings, solution};
use crate::grade::exam::Exam;
use crate::grade::feedback::{ProbeSuite, Probes, SpotChecks};
use crate::grade::marks::Grade;
use crate::grade::programs::{Confinement, Overlay};
use crate::grade::report::Grades;
use crate::grade::submission::{ClassSettings, Grader, ProgramCommands, Submission};
use crate::host::command::Abort;

/// `staff_files` are the instructor's, and are no one's submission.
pub fn grade_all(
    course: &Course,
    options: &GradeOptions,
    suites: &[Suite],
    staff_files: &[PathBuf],
    gradebook: Option<&Gradebook>,
) -> Result<Grades, Abort> {
    let (settings, is_class) = (&course.settings, options.is_class());
    let overlay = Overlay::new(&settings.files)?;
    let (programs, mut handed_in) = match find_programs(settings, options, suites, staff_files, &overlay) {
        Ok(found) => found,
        Err(error) => {
            return Ok(Grades { errors: vec![error], is_fault_of_command: true, is_class, ..Grades::default() });
        }
    };
    if let Some(gradebook) = gradebook {
        gradebook.check_has_any(handed_in.submissions.iter().flat_map(|submission| &submission.authors))?;
    }
    let confinement = trust::confinement(course, options, suites, &handed_in)?;
    let exam = course.exam(suites, options.shows_hidden)?;
    let MadeUpRuns { fresh, probe_generators } = MadeUpRuns::new(suites, settings, options.shows_hidden)?;
    solution::watch_for_ctrl_c()?;
    let class = ClassSettings {
        overlay,
        python: settings.interpreter(),
        timeout: settings.time_for_run(),
        deadline: settings.time_for_submission(),
        explains: settings.explain != Some(false),
        is_class,
        confinement,
        fresh,
        veto: solution::veto(settings, &Vec::from_iter(options.others_folder().cloned()), &exam)?,
    };

    let probe_suite = match &probe_generators {
        Some(generators) => Some(ProbeSuite::new(generators, settings.probe, &settings.seed, &class.veto)?),
        None => None,
    };
    let probe_exam = probe_suite.as_ref().map(|probes| Exam::made_up(&probes.suite, true)).transpose()?;
    let probes =
        probe_suite.as_ref().zip(probe_exam.as_ref()).map(|(suite, exam)| Probes::new(suite, exam, &class.veto));

    let progress = &course.job.checker.runner.progress;
    progress.expect(handed_in.submissions.len() * (exam.graded_runs.len() + settings.fresh));
    let spot_checks = SpotChecks::new(suites, options.shows_hidden, &class.veto);
    let grader = Grader::new(&exam, &class, probes.as_ref(), &spot_checks, progress);
    let grades = handed_in.submissions.par_iter().zip(&programs).with_max_len(1).map(
        |(HandedIn { name, folder, .. }, program)| {
            let program = program.as_ref().map_err(String::as_str);
            grader.grade(Submission { name, author: &author(name, folder, options), folder, program })
        },
    );
    let submissions: Vec<Grade> = grades.collect::<Result<_, _>>().map_err(|error| *error)?;
    let only = submissions.first().filter(|_| !is_class);
    Ok(Grades {
        page: only.filter(|_| options.html.is_some()).map(|grade| page(&exam, grade)),
        next_step: only.and_then(|grade| next_step(grade, options)),
        warnings: exam.warnings.into_iter().chain(class.confinement.iter().flat_map(Confinement::warnings)).collect(),
        ungraded: exam.ungraded,
        submissions,
        skipped: std::mem::take(&mut handed_in.skipped),
        handed_in: std::mem::take(&mut handed_in.submissions),
        is_class,
        ..Grades::default()
    })
}

/// The submissions, each with its program or with why it has none.
fn find_programs(
    settings: &GradeSettings,
    options: &GradeOptions,
    suites: &[Suite],
    staff_files: &[PathBuf],
    overlay: &Overlay,
) -> Result<(Vec<Result<ProgramCommands, String>>, Class), Diagnostic> {
    let languages = Languages::new(settings, suites)?;
    let class = submissions::find(options, || ExpectedWork::new(settings, suites, overlay), staff_files)?;
    let program_in = |folder| languages.of(folder).cloned().map_err(String::from);
    let programs: Vec<_> = class.submissions.iter().map(|submission| program_in(&submission.folder)).collect();
    let commands = programs.iter().flatten().flat_map(|program| program.build.iter().chain([&program.command]));
    let tools: IndexSet<_> = commands.filter_map(|words| words.first()).collect();
    tools.into_iter().try_for_each(check_installed)?;
    if has_calls(suites) {
        let advice = "calls need Python 3.8 or later; `python` under `[grade]` in scn.toml names another";
        check_installed(&settings.interpreter()[0]).map_err(|error| error.note(advice))?;
    }
    Ok((programs, class))
}
