//! Chooses how to build and run a submission.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::calls::only_calls;
use super::settings::{GradeSettings, Language};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{closest, one_of, quote};
use crate::check::compile::Suite;
use crate::grade::submission::ProgramCommands;

const MOST_DEPTH: usize = 8;
const MOST_FILES: usize = 50_000;

/// These are the ways to build and run a submission, of which its files choose one.
pub struct Languages {
    /// Each with its `when`, in written order.
    listed: Vec<(Vec<Pattern>, ProgramCommands)>,
    default: Option<ProgramCommands>,
    /// What a submission is told that is in none of them.
    why_none: String,
}

impl Languages {
    pub fn new(settings: &GradeSettings, suites: &[Suite]) -> Result<Self, Diagnostic> {
        if only_calls(suites) {
            let default = ProgramCommands { command: Vec::new(), build: settings.default_language.build.clone() };
            return Ok(Self { listed: Vec::new(), default: Some(default), why_none: String::new() });
        }
        let program = |language: &Language| {
            Some(ProgramCommands { command: language.command.clone()?, build: language.build.clone() })
        };
        let listed: Vec<_> = settings
            .languages
            .iter()
            .filter_map(|language| Some((language.when.clone(), program(language)?)))
            .collect();
        let default = program(&settings.default_language);
        if listed.is_empty() && default.is_none() {
            return Err(Diagnostic::error("there is no program to grade").help(
                "name it after `--`, as in `scn grade -- python3 search.py`, or as `command` under `[grade]` in scn.toml",
            ));
        }
        let patterns: Vec<&str> = listed.iter().flat_map(|(when, _)| when).map(Pattern::as_str).collect();
        let why_none = format!("the submission has no file like {}, so it cannot be run", one_of(&patterns));
        Ok(Self { listed, default, why_none })
    }

    /// The first language with a pattern that one of the files in `folder` has.
    pub fn of(&self, folder: &Path) -> Result<&ProgramCommands, &str> {
        let walk = WalkDir::new(folder).min_depth(1).max_depth(if self.listed.is_empty() { 1 } else { MOST_DEPTH });
        let entries = walk.into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten().take(MOST_FILES);
        let files = entries.filter(|entry| entry.path().is_file());
        let names: Vec<PathBuf> =
            files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.into())).collect();
        // `*.py` is not for a script in a subfolder, nor for the `._search.py` that macOS puts in an archive.
        let options =
            MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };
        let has_match = |pattern: &Pattern| names.iter().any(|name| pattern.matches_path_with(name, options));
        let listed = self.listed.iter().find(|(when, _)| when.iter().any(has_match));
        listed.map(|(_, program)| program).or(self.default.as_ref()).ok_or(&self.why_none)
    }
}

/// Fails if `program` cannot be found, as a missing compiler or interpreter is not the student's fault.
pub fn check_installed(program: &OsString) -> Result<(), Diagnostic> {
    let (path, name) = (Path::new(program), program.to_string_lossy());
    let not_found = Diagnostic::error(format!("cannot run {}: the command was not found", quote(&name)));
    if path.is_absolute() && !path.is_file() {
        return Err(not_found);
    }
    let Some(search_path) = std::env::var_os("PATH").filter(|_| cfg!(unix) && path.components().count() <= 1) else {
        return Ok(());
    };
    let folders: Vec<PathBuf> = std::env::split_paths(&search_path).collect();
    if folders.iter().any(|folder| folder.join(program).is_file()) {
        return Ok(());
    } else if name.contains(' ') {
        return Err(not_found.help("give each word as an argument of its own"));
    }
    let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    let files = entries.take(MOST_FILES).filter(|entry| entry.path().is_file());
    let installed: BTreeSet<String> = files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let installed: Vec<&str> = installed.iter().map(String::as_str).collect();
    Err(not_found.help(match closest(&name, &installed).filter(|_| !path.is_file()) {
        Some(near) => format!("did you mean {}?", quote(near)),
        None => "it is not on the PATH; a program in the submission is written `./name`".into(),
    }))
}
