//! The instructor's own program, and the files that it is made of.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::confinement::{is_for_tools, paths_named};
use super::workspace::Overlay;
use crate::base::source::Diagnostic;

/// What a command names in these folders is installed for everyone, and is no part of a solution.
const SYSTEM: [&str; 4] = ["/usr", "/lib", "/lib64", "/etc"];

/// The command that runs the instructor's program: `solution` under `[grade]`.
pub struct SolutionCommand {
    pub words: Vec<OsString>,
    /// That of `scn.toml`, in which it runs.
    pub folder: PathBuf,
}

impl SolutionCommand {
    /// The files and folders that its words name, but for installed tools.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let is_part = |path: &PathBuf| {
            let Ok(real) = path.canonicalize() else { return false };
            let is_installed = SYSTEM.iter().any(|system| real.starts_with(system)) && !is_within(path, &self.folder);
            let is_tool = path.parent().is_some_and(|parent| is_for_tools(parent) && parent != self.folder);
            (real.is_file() || real.is_dir()) && !is_installed && !is_tool && !is_within(&self.folder, path)
        };
        let names = self.words.iter().flat_map(|word| paths_named(word));
        IndexSet::<PathBuf>::from_iter(names.map(|name| self.folder.join(name)).filter(is_part)).into_iter().collect()
    }

    /// Whether it is no command, but only the folder with the functions that are called.
    pub fn is_folder(&self) -> bool {
        matches!(&self.words[..], [only] if self.folder.join(only).is_dir())
    }

    /// Where calls find its functions, from the folder of `scn.toml`: the first folder that it names, or that of its file.
    pub fn folder_of_functions(&self) -> PathBuf {
        let first = self.named_paths().into_iter().next().unwrap_or_default();
        let folder = if first.is_dir() { &first } else { first.parent().unwrap_or(&first) };
        folder.strip_prefix(&self.folder).unwrap_or(folder).into()
    }

    /// The same as `named_paths`, but a file in a folder of its own stands for that folder, which may have what the file imports.
    pub fn parts(&self) -> Vec<PathBuf> {
        let part = |path: PathBuf| match path.parent() {
            Some(parent) if path.is_file() && !is_within(&self.folder, parent) => parent.into(),
            _ => path,
        };
        self.named_paths().into_iter().map(part).collect()
    }

    /// Fails unless its files are known, and none of them is among the `files` that every submission gets.
    pub fn check_secrecy(&self, files: &Overlay) -> Result<(), Diagnostic> {
        let named = self.named_paths();
        if named.is_empty() {
            let error = Diagnostic::error("`solution` names no file or folder of its own");
            return Err(error.help(
                "name one that exists, from the folder of scn.toml and outside any `bin`: `python3 staff/solve.py`",
            ));
        }
        match files.originals().find(|file| named.iter().any(|part| is_within(file, part))) {
            Some(file) => {
                let message = format!("`files` gives every submission `{}`, which `solution` names", file.display());
                Err(Diagnostic::error(message).help("if students need that file too, give the solution a copy of it"))
            }
            None => Ok(()),
        }
    }
}

/// Whether both exist, and `path` is `folder` or lies below it.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let whole = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    whole(path).zip(whole(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}
