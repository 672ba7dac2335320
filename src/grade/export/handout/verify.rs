//! Compiles a handout in a scratch folder, and holds it to the course.

use std::path::{Path, PathBuf};

use super::layout::{Files, QUESTIONS, SCENARIOS};
use super::solutions::asks_for_heuristic;
use super::statement::DATA;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::check::compile::Suite;
use crate::check::model::{Clause, Measure, Run};
use crate::grade::course::Course;
use crate::grade::exam::{Exam, Task};
use crate::host::command::Abort;

/// Fails unless the scenarios among `files` pass their own check, and send what the course's visible runs do, for the
/// same points.
pub fn check_same_tasks(files: &Files, exam: &Exam, course: &Course) -> Result<(), Abort> {
    let failed = |error: std::io::Error| Diagnostic::error(format!("cannot try the handout out: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    std::fs::create_dir_all(folder.path().join(SCENARIOS).join(DATA)).map_err(failed)?;
    files.iter().try_for_each(|(path, content)| std::fs::write(folder.path().join(path), content)).map_err(failed)?;
    let is_scenario = |path: &&PathBuf| path.parent() == Some(Path::new(SCENARIOS)) && !path.ends_with(QUESTIONS);
    let paths: Vec<PathBuf> = files.keys().filter(is_scenario).map(|path| folder.path().join(path)).collect();
    let checker = &course.job.checker;
    let suites: Vec<Suite> = checker.batches(&paths).flatten().collect();
    let refusal = || Diagnostic::error("no handout is written, as its visible runs would not work on their own");
    let own = Exam::new(&suites, &checker.compiler, &checker.runner, true)
        .map_err(|errors| Abort::Errors(errors.into_iter().take(5).chain([refusal()]).collect()))?;

    let has_range = |run: &&Run| run.clauses().flat_map(Clause::measures).any(Measure::is_of_range);
    if let Some(run) =
        own.graded_runs.iter().map(|graded| graded.run).filter(|run| asks_for_heuristic(run)).find(has_range)
    {
        let note = format!("a bound of {} depends on the heuristic that is left out", quote(&run.name));
        return Err(refusal().note(note).help("write that bound as a number").into());
    }

    // A call is told of every constant and of a graph's h, some of which are left out on purpose.
    let essence = |task: &Task| {
        let call = task.message.call.iter().map(|call| {
            let given = call.given.iter().filter(|(name, _)| !name.starts_with("let.") && name != "h");
            (call.codes.clone(), Vec::from_iter(given.cloned()))
        });
        let runs = task.batch.0.iter().map(|(run, protocol)| {
            let question = protocol.question.as_ref().map(|name| name.text.to_string());
            (run.name.clone(), protocol.full_points(), question)
        });
        (task.message.arguments.clone(), task.message.inputs.clone(), Vec::from_iter(call), Vec::from_iter(runs))
    };
    let given = |task: &Task| Vec::from_iter(task.message.call.iter().flat_map(|call| call.given.iter().cloned()));
    let agree = |written: &Task, task: &Task| {
        let known = given(task);
        essence(written) == essence(task) && given(written).iter().all(|own| own.0 == "h" || known.contains(own))
    };
    let mut written = own.tasks.iter();
    let mut visible = exam.tasks.iter().filter(|task| !task.batch.protocol().is_hidden);
    match visible.find(|task| !written.next().is_some_and(|written| agree(written, task))) {
        Some(task) => Err(refusal()
            .note(format!("{} would send a program something else", quote(&task.batch.0[0].0.name)))
            .into()),
        None => Ok(()),
    }
}
