//! `scn export tests`: what each run sends, and a right answer to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use walkdir::WalkDir;

use super::exam::checked_exam;
use crate::base::source::wording::{count, safe_line};
use crate::base::source::{Diagnostic, Loader};
use crate::check::evaluate::Status;
use crate::grade::course::Course;
use crate::grade::exam::{Exam, Task};
use crate::host::Disk;
use crate::host::command::{CommandResult, Console};
use crate::host::output::{OutputGuard, OutputKind, checksum, foreign_or_edited, unwritable};

const FOLDERS: [&str; 2] = ["visible", "hidden"];
/// A line for each file that was written, with its checksum. By these, the next export knows what has been edited.
const CHECKSUMS: &str = ".scn-checksums";
const LONGEST_NAME: usize = 40;

/// This is the kind of output of one test's file. It is known by its checksum.
struct TestFile {
    /// That of its new content.
    new: u32,
    /// That of what the last export wrote.
    old: Option<u32>,
}

impl OutputKind for TestFile {
    fn is_in(&self, path: &Path) -> bool {
        let found = checksum(Disk.read(path).unwrap_or_default());
        found == self.new || Some(found) == self.old
    }

    fn why_kept(&self) -> String {
        foreign_or_edited("export tests")
    }

    fn may_be_input(&self) -> bool {
        true
    }
}

/// This is the kind of output of [`CHECKSUMS`], which is always replaced.
struct ChecksumList;

impl OutputKind for ChecksumList {
    fn is_in(&self, _: &Path) -> bool {
        true
    }

    fn why_kept(&self) -> String {
        foreign_or_edited("export tests")
    }
}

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
    check_none_stale(&files, output)?;
    write_all(&files, output, guard)?;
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

/// Fails if `output` has other tests than `files`. A run that has been hidden since would stay among the visible ones.
fn check_none_stale(files: &IndexMap<PathBuf, String>, output: &Path) -> Result<(), Diagnostic> {
    let entries = FOLDERS.iter().flat_map(|folder| WalkDir::new(output.join(folder)).sort_by_file_name()).flatten();
    let mut old_files = entries.filter(|entry| !entry.file_type().is_dir());
    let Some(stale) = old_files.find(|entry| !files.contains_key(entry.path())) else { return Ok(()) };
    let error = unwritable(output, format!("it has `{}`, which is no part of this export", stale.path().display()));
    Err(error.help("remove its folders `visible` and `hidden`, or choose another"))
}

/// Writes nothing, unless every file may be written.
fn write_all(files: &IndexMap<PathBuf, String>, output: &Path, guard: &OutputGuard) -> Result<(), Diagnostic> {
    let old_list = std::fs::read_to_string(output.join(CHECKSUMS)).unwrap_or_default();
    let lines = old_list.lines().filter_map(|line| line.split_once(' '));
    let old: HashMap<PathBuf, u32> =
        lines.filter_map(|(sum, name)| Some((output.join(name), u32::from_str_radix(sum, 16).ok()?))).collect();
    let kind = |path: &PathBuf, text: &String| TestFile { new: checksum(text), old: old.get(path).copied() };
    files.iter().try_for_each(|(path, text)| guard.check(path, &kind(path, text)))?;
    let mut list = String::new();
    for (path, text) in files {
        guard.write(path, &kind(path, text), text)?;
        list += &format!("{:08x} {}\n", checksum(text), path.strip_prefix(output).unwrap_or(path).display());
    }
    guard.write(&output.join(CHECKSUMS), &ChecksumList, list)
}

/// The run's name, or that of the scenario whose cases are sent together, as every system can spell it.
fn file_name(task: &Task) -> String {
    let name = &task.batch.0[0].0.name;
    let name =
        name.rsplit_once(" / ").filter(|_| task.batch.0.len() > 1).map_or(name.as_str(), |(scenario, _)| scenario);
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "test".into() } else { name }
}
