//! `scn export tests`: what each run sends, and a right answer to it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::exam::checked_exam;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, safe_line};
use crate::check::evaluate::Status;
use crate::grade::course::Course;
use crate::grade::exam::{Exam, Task};
use crate::host::command::{CommandResult, Console};
use crate::host::output::{OutputFolder, OutputGuard, file_stem};

const FOLDERS: [&str; 2] = ["visible", "hidden"];

/// Writes the tests into the folder `output`. Only if `is_forced` does it replace those that have been edited.
pub fn tests(course: &Course, output: &Path, is_forced: bool, console: &Console) -> CommandResult {
    course.job.perform(console, || {
        let suites = course.job.compile();
        let exam = checked_exam(course, &suites, console)?;
        write_tests(&exam, output, &course.guard(&suites, is_forced), console)
    })
}

fn write_tests(exam: &Exam, output: &Path, guard: &OutputGuard, console: &Console) -> CommandResult {
    let (mut files, mut counts) = (IndexMap::<PathBuf, String>::new(), [0; 2]);
    let (called, printed): (Vec<&Task>, Vec<&Task>) = exam.tasks.iter().partition(|task| task.message.call.is_some());
    if printed.is_empty() {
        let error = Diagnostic::error("every run has a `call`, so none has an input and an output to export");
        return Err(error.help("such runs need `scn grade`; `scn export gradescope` packs that").into());
    }
    let width = printed.len().to_string().len().max(2);
    for task in printed {
        let folder = usize::from(task.batch.protocol().is_hidden);
        counts[folder] += 1;
        let stem = format!("{:0width$}-{}", counts[folder], file_name(task));
        let path = |extension: &str| output.join(FOLDERS[folder]).join(format!("{stem}.{extension}"));
        for (file, text) in &task.message.inputs {
            files.insert(file.as_ref().map_or(path("in"), |file| path("files").join(file)), text.clone());
        }
        if !task.message.arguments.is_empty() {
            let words =
                task.message.arguments.iter().map(|word| shlex::try_quote(word).map_or(word.clone(), String::from));
            files.insert(path("args"), words.collect::<Vec<_>>().join(" ") + "\n");
        }
        files.insert(path("out"), exam.model_answer(task).map_err(|error| *error)?);
    }
    let files = files.into_iter().map(|(path, text)| (path, text.into_bytes())).collect();
    let folder = OutputFolder { path: output, command: "export tests", files };
    folder.check_has_no_others(&FOLDERS)?;
    folder.write(guard)?;
    let mut summary = String::new();
    for (folder, tests) in FOLDERS.iter().zip(counts).filter(|(_, tests)| *tests > 0) {
        summary += &safe_line(&format!("wrote {} to {}", count(tests, "test"), output.join(folder).display()));
        summary.push('\n');
    }
    if !called.is_empty() {
        summary += &format!("left out {} with a `call`\n", count(called.len(), "run"));
    }
    console.print(&summary).map(|()| Status::Passed)
}

/// The run's name, or that of the scenario whose cases are sent together, as every system can spell it.
fn file_name(task: &Task) -> String {
    let name = &task.batch.0[0].0.name;
    let name =
        name.rsplit_once(" / ").filter(|_| task.batch.0.len() > 1).map_or(name.as_str(), |(scenario, _)| scenario);
    file_stem(name).unwrap_or("test".into())
}
