//! Decides whether an output may replace the file that has its name.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::atomic;
use super::kind::OutputKind;
use crate::base::source::{Diagnostic, Sources};
use crate::host::paths::has_extension;
use crate::lang::syntax::files_named;

/// A file with one of these endings would be read by a later command.
const INPUT_EXTENSIONS: [&str; 4] = ["scn", "scen", "map", "toml"];

/// A guard is what a command writes files through. It replaces only an empty file, or an earlier output of its submission kind.
#[derive(Default)]
pub struct OutputGuard {
    /// The files that the command reads. Nothing replaces them.
    pub inputs: Vec<PathBuf>,
    /// Whether part of a scenario file could not be read. That part may name any file.
    pub may_lack_inputs: bool,
    /// The folders and files that students handed in. Only an earlier output is replaced in them.
    pub submissions: Vec<PathBuf>,
    /// Whether any other file may be replaced, by `--force`.
    pub is_forced: bool,
}

impl OutputGuard {
    /// Writes the file if [`Self::check`] allows it, and makes its folder too.
    pub fn write(&self, path: &Path, kind: &dyn OutputKind, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        self.check(path, kind)?;
        atomic::write(path, content.as_ref()).map_err(|error| unwritable(path, error))
    }

    /// Whether `write` would be allowed. A command asks this before long work.
    pub fn check(&self, path: &Path, kind: &dyn OutputKind) -> Result<(), Diagnostic> {
        let target = atomic::target(path).map_err(|error| unwritable(path, error))?;
        let has_input_name = |name: &Path| INPUT_EXTENSIONS.iter().any(|extension| has_extension(name, extension));
        if !kind.may_be_input() && (has_input_name(path) || has_input_name(&target)) {
            return Err(unwritable(path, "that is the name of an input file"));
        } else if path.is_dir() {
            return Err(unwritable(path, "it is a folder"));
        }
        let Some(old) = path.metadata().ok().filter(|old| old.is_file()) else { return Ok(()) };
        if self.inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(unwritable(path, "this command reads that file").help("choose another name"));
        } else if atomic::is_standard_output(path) {
            return Ok(());
        } else if old.permissions().readonly() {
            return Err(unwritable(path, "it is read-only"));
        } else if kind.is_in(path) {
            return Ok(());
        } else if self.is_in_submission(path)
            || (old.len() > 0 && self.submissions.iter().any(|submission| is_same_file(submission, path)))
        {
            return Err(unwritable(path, "that file is part of a submission").help("choose another name"));
        } else if old.len() > 0 && self.may_lack_inputs {
            let error = unwritable(path, "a scenario file has errors, so it is not known whether it reads that file");
            return Err(error.help("choose another name, or first mend what `scn check` reports"));
        } else if old.len() == 0 || self.is_forced {
            return Ok(());
        }
        Err(unwritable(path, kind.why_kept()).help("choose another name, or add `--force` to replace it"))
    }

    fn is_in_submission(&self, path: &Path) -> bool {
        // A link in a submission belongs to it, and so does a file there that a link leads to.
        let names = [std::path::absolute(path), path.canonicalize()];
        let mut above = names.iter().flatten().flat_map(|name| name.ancestors().skip(1).take_while(is_below_dots));
        above.any(|folder| self.submissions.iter().any(|input| is_same_file(input, folder)))
    }
}

/// Above a `..`, a path no longer names the folders that its file is in.
fn is_below_dots(folder: &&Path) -> bool {
    !folder.ends_with("..")
}

/// Opening a pipe could block, so only files and folders are compared.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let is_ordinary = |path: &Path| path.is_file() || path.is_dir();
    is_ordinary(a) && is_ordinary(b) && same_file::is_same_file(a, b).unwrap_or(false)
}

/// The error that `path` cannot be written.
pub fn unwritable(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {why}", path.display()))
}

/// The files that have been read, and those that scenarios name.
/// A file counts even if only a run that is filtered out, or an `expect` line, would read it.
pub fn input_files(sources: &Sources) -> Vec<PathBuf> {
    let mut inputs = sources.paths_read();
    let scenarios: Vec<_> = inputs
        .iter()
        .filter(|input| has_extension(input, "scn"))
        .filter_map(|input| sources.open(input).ok())
        .collect();
    for scenario in scenarios {
        inputs.extend(files_named(&scenario).iter().map(|name| scenario.folder().join(&name.text)));
    }
    inputs
}
