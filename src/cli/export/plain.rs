//! `scn export tests`: what each run sends, and a right answer to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use walkdir::WalkDir;

use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, safe_line};
use crate::check::evaluate::Status;
use crate::cli::CommandResult;
use crate::cli::console::Console;
use crate::cli::output::{OutputGuard, OutputKind, checksum, unwritable};
use crate::grade::{Exam, Task};

const FOLDERS: [&str; 2] = ["visible", "hidden"];
/// A line for each file that was written, with its checksum. By these, the next export knows what has been edited.
const CHECKSUMS: &str = ".scn-checksums";
const LONGEST_NAME: usize = 40;

pub fn export(exam: &Exam, output: &Path, guard: &OutputGuard, console: &Console) -> CommandResult {
    let (mut files, mut counts) = (IndexMap::<PathBuf, String>::new(), [0; 2]);
    let width = exam.tasks.len().to_string().len().max(2);
    for task in &exam.tasks {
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
    // A run that has been hidden since the last export would stay among the visible ones.
    let old = FOLDERS.iter().flat_map(|folder| WalkDir::new(output.join(folder)).sort_by_file_name()).flatten();
    if let Some(stale) = old.filter(|entry| !entry.file_type().is_dir()).find(|entry| !files.contains_key(entry.path()))
    {
        let error = unwritable(output, format!("it has `{}`, which is no part of this export", stale.path().display()));
        return Err(error.help("remove its folders `visible` and `hidden`, or choose another").into());
    }
    write_all(&files, output, guard)?;
    let written = FOLDERS.iter().zip(counts).filter(|(_, tests)| *tests > 0);
    let line = |(folder, tests): (&&str, usize)| {
        safe_line(&format!("wrote {} to {}", count(tests, "test"), output.join(folder).display())) + "\n"
    };
    console.print(&written.map(line).collect::<String>()).map(|()| Status::Passed)
}

/// Writes nothing, unless every file may be written.
fn write_all(files: &IndexMap<PathBuf, String>, output: &Path, guard: &OutputGuard) -> Result<(), Diagnostic> {
    let old_list = std::fs::read_to_string(output.join(CHECKSUMS)).unwrap_or_default();
    let lines = old_list.lines().filter_map(|line| line.split_once(' '));
    let old: HashMap<PathBuf, u32> =
        lines.filter_map(|(sum, name)| Some((output.join(name), u32::from_str_radix(sum, 16).ok()?))).collect();
    let kind = |path: &PathBuf, text: &String| OutputKind::Test { new: checksum(text), old: old.get(path).copied() };
    files.iter().try_for_each(|(path, text)| guard.check(path, kind(path, text)))?;
    let mut list = String::new();
    for (path, text) in files {
        guard.write(path, kind(path, text), text)?;
        list += &format!("{:08x} {}\n", checksum(text), path.strip_prefix(output).unwrap_or(path).display());
    }
    guard.write(&output.join(CHECKSUMS), OutputKind::Checksums, list)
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
