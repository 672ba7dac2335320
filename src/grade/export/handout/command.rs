//! Puts a handout's files together, and writes them.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;

use super::layout::{Files, QUESTIONS, SCENARIOS};
use super::runs::{FileWriter, Ranges, question_of};
use super::solutions::Solutions;
use super::staff_files;
use super::statement::{DATA, DataFiles};
use super::verify::check_same_tasks;
use crate::author::scenario_text::block;
use crate::base::source::wording::{count, safe_line, series};
use crate::base::source::{Diagnostic, Text};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::evaluate::Status;
use crate::check::model::QuestionRule;
use crate::grade::course::{Course, solution};
use crate::grade::exam::Exam;
use crate::grade::export::archive::read;
use crate::grade::export::config_text;
use crate::grade::export::exam::checked_exam;
use crate::grade::programs::Overlay;
use crate::host::command::{CommandResult, ConfigFile, Console};
use crate::host::output::{OutputFolder, file_stem, free_stem};
use crate::lang::syntax::in_style;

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
        let solutions = Solutions::new(entries().filter_map(|entry| entry.run.as_ref().ok()));
        visible
            .iter()
            .filter_map(|entry| entry.run.as_ref().ok())
            .try_for_each(|run| solutions.check_unborrowed(run))?;
        let mut files = scenario_files(&suites, &visible, &hidden, &solutions, &exam)?;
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

fn scenario_files(
    suites: &[Suite],
    visible: &[&CompiledRun],
    hidden: &[&CompiledRun],
    solutions: &Solutions,
    exam: &Exam,
) -> Result<Files, Diagnostic> {
    let ranges =
        exam.graded_runs.iter().filter_map(|graded| Some(((graded.file, &*graded.run.name), graded.facts.range?)));
    let ranges: Ranges = ranges.collect();
    let (mut files, mut data, folder) = (Files::new(), DataFiles::default(), Path::new(SCENARIOS));
    let questions = question_blocks(suites, visible);
    let import = (!questions.is_empty()).then(|| format!("import {}", Text::literal(QUESTIONS)));
    let text_of = |blocks: Vec<String>| in_style(blocks.join("\n\n") + "\n").into_bytes();
    for suite in suites {
        let blocks = FileWriter::new(suite, hidden, solutions, &ranges, &mut data).blocks()?;
        let stem = file_stem(&Path::new(&suite.file).file_stem().unwrap_or_default().to_string_lossy())
            .unwrap_or("runs".into());
        let path = |stem: &String| folder.join(format!("{stem}.scn"));
        let stem = free_stem(&stem, |stem| !files.contains_key(&path(stem)));
        if !blocks.is_empty() {
            files.insert(path(&stem), text_of(import.iter().cloned().chain(blocks).collect()));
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
