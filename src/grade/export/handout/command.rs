//! Puts a handout's files together, holds them to the course, and writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::runs::{FileWriter, borrowed_solution, question_of, solution_of};
use super::staff_files;
use super::statement::{DATA, DataFiles};
use crate::author::scenario_text::block;
use crate::base::source::wording::{count, quote, safe_line, series};
use crate::base::source::{Diagnostic, Span, Text};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::evaluate::Status;
use crate::check::model::QuestionRule;
use crate::grade::course::{Course, solution};
use crate::grade::exam::{Exam, Task};
use crate::grade::export::archive::read;
use crate::grade::export::config_text;
use crate::grade::export::exam::checked_exam;
use crate::grade::programs::Overlay;
use crate::host::command::{Abort, CommandResult, ConfigFile, Console};
use crate::host::output::{OutputFolder, file_stem};
use crate::lang::syntax::{Called, Key, in_style};

const SCENARIOS: &str = "scenarios";
/// No other file can have this name, as theirs have no `_` before a letter.
const QUESTIONS: &str = "_questions.scn";

/// The content of each file, by its path within the handout.
type Files = IndexMap<PathBuf, Vec<u8>>;

/// Writes the handout into the folder `output`. Only if `is_forced` does it replace files that have been edited.
pub fn handout(course: &Course, output: &Path, is_forced: bool, console: &Console) -> CommandResult {
    course.job.perform(console, || {
        let suites = course.job.compile();
        let exam = checked_exam(course, &suites, console)?;
        solution::checked(&course.settings)?;
        let entries = || suites.iter().flat_map(|suite| &suite.entries);
        let (hidden, visible): (Vec<&CompiledRun>, Vec<&CompiledRun>) = entries().partition(|entry| entry.is_hidden());
        if visible.is_empty() {
            return Err(Diagnostic::error("there is nothing to hand out: every run is hidden").into());
        }
        let solutions: Vec<&Span> = entries().filter_map(|entry| solution_of(entry.run.as_ref().ok()?)).collect();
        check_solutions_unneeded(&visible, &solutions)?;
        let mut files = scenario_files(&suites, &visible, &solutions)?;
        check_same_tasks(&files, &exam, course)?;

        let overlay = Overlay::new(&course.settings.files)?;
        let staff_files = staff_files::handed_out(&overlay, &suites, &exam);
        for (path, place) in &staff_files {
            files.insert(Path::new("files").join(place), read(path)?);
        }
        files.insert(ConfigFile::NAME.into(), config_text::for_students(course, !staff_files.is_empty()).into());
        let files = files.into_iter().map(|(path, content)| (output.join(path), content)).collect();
        let folder = OutputFolder { path: output, command: "export handout", files };
        folder.check_has_no_others(&[SCENARIOS, "files"])?;
        folder.write(&course.guard(&suites, is_forced))?;

        let left_out = [
            (!hidden.is_empty()).then(|| count(hidden.len(), "hidden run")),
            (!solutions.is_empty()).then(|| "the heuristics that students are to write".into()),
            Some(overlay.files().len() - staff_files.len())
                .filter(|files| *files > 0)
                .map(|files| format!("{files} of your `files`")),
        ];
        let left_out: Vec<String> = left_out.into_iter().flatten().collect();
        let mut lines = vec![format!("wrote {}: {}", output.display(), count(visible.len(), "visible run"))];
        lines.extend((!left_out.is_empty()).then(|| format!("left out {}", series(&left_out, "and"))));
        let has_command = course.settings.default_language.command.is_some() || !course.settings.languages.is_empty();
        let only_calls = exam.tasks.iter().all(|task| task.message.call.is_some());
        let command = if has_command || only_calls { "scn grade" } else { "scn grade -- COMMAND" };
        lines.push(format!("students put their code into that folder, and run `{command}` there"));
        console.print(&lines.iter().map(|line| safe_line(line) + "\n").collect::<String>()).map(|()| Status::Passed)
    })
}

/// Fails if a visible run cannot do without a heuristic that another run asks students to write. One that only tries a
/// student's problem can.
fn check_solutions_unneeded(visible: &[&CompiledRun], solutions: &[&Span]) -> Result<(), Diagnostic> {
    for run in visible.iter().filter_map(|entry| entry.run.as_ref().ok()) {
        let calls = |called| run.settings.get(&Key::Call(called)).is_some();
        let is_about_problem = calls(Called::Problem) && !calls(Called::Search);
        if let Some(heuristic) = borrowed_solution(run, solutions).filter(|_| !is_about_problem) {
            let message =
                format!("this heuristic is the solution of a `call heuristic`, but {} needs it too", quote(&run.name));
            return Err(
                Diagnostic::at(heuristic, message).help("give that run another heuristic, or make it `hidden true`")
            );
        }
    }
    Ok(())
}

fn scenario_files(suites: &[Suite], visible: &[&CompiledRun], solutions: &[&Span]) -> Result<Files, Diagnostic> {
    let (mut files, mut data, folder) = (Files::new(), DataFiles::default(), Path::new(SCENARIOS));
    let questions = question_blocks(suites, visible);
    let import = (!questions.is_empty()).then(|| format!("import {}", Text::literal(QUESTIONS)));
    let text_of = |blocks: Vec<String>| in_style(blocks.join("\n\n") + "\n").into_bytes();
    for suite in suites {
        let blocks = FileWriter::new(suite, solutions, &mut data).blocks()?;
        let stem = file_stem(&Path::new(&suite.file).file_stem().unwrap_or_default().to_string_lossy())
            .unwrap_or("runs".into());
        let mut names =
            (1..).map(|number| if number == 1 { format!("{stem}.scn") } else { format!("{stem}_{number}.scn") });
        let name = names.find(|name| !files.contains_key(&folder.join(name))).expect("numbers do not run out");
        if !blocks.is_empty() {
            files.insert(folder.join(name), text_of(import.iter().cloned().chain(blocks).collect()));
        }
    }
    files.extend(import.map(|_| (folder.join(QUESTIONS), text_of(questions))));
    files.extend(data.0.into_iter().map(|(text, name)| (folder.join(DATA).join(name), text.into())));
    Ok(files)
}

/// The `question` blocks of the visible runs. One that needs a question which is all hidden does so no longer.
fn question_blocks(suites: &[Suite], visible: &[&CompiledRun]) -> Vec<String> {
    let asked: BTreeSet<&str> = visible.iter().filter_map(|entry| question_of(entry)).collect();
    let rules = suites.iter().flat_map(|suite| &suite.questions).filter(|rule| asked.contains(&*rule.name.text));
    let rules: IndexMap<&str, &QuestionRule> = rules.map(|rule| (&*rule.name.text, rule)).collect();
    let written = |(name, rule): (&str, &QuestionRule)| {
        let needs =
            rule.needs.iter().filter(|needed| asked.contains(&*needed.text)).map(|needed| Text::literal(&needed.text));
        let needs = Some(Vec::from_iter(needs).join(", ")).filter(|names| !names.is_empty());
        let lines = [
            rule.points.map(|points| format!("points {}", points.in_full())),
            Some(format!("partial {}", rule.is_partial)),
            needs.map(|names| format!("needs {names}")),
        ];
        block(&format!("question {}", Text::literal(name)), lines.into_iter().flatten())
    };
    rules.into_iter().map(written).collect()
}

/// Fails unless the scenarios among `files` pass their own check, and send what the course's visible runs do, for the
/// same points.
fn check_same_tasks(files: &Files, exam: &Exam, course: &Course) -> Result<(), Abort> {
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
    let mut written = own.tasks.iter().map(essence);
    let mut visible = exam.tasks.iter().filter(|task| !task.batch.protocol().is_hidden);
    match visible.find(|task| written.next() != Some(essence(task))) {
        Some(task) => Err(refusal()
            .note(format!("{} would send a program something else", quote(&task.batch.0[0].0.name)))
            .into()),
        None => Ok(()),
    }
}
