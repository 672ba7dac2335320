//! Finds the files that some paths stand for.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::paths::has_extension;
use crate::base::source::Diagnostic;

const LOOP: &str = "it is a symbolic link that loops back to a folder above it";

/// A found file is one result of looking for scenarios: a file to read, or a path that gives none.
pub enum FoundFile {
    File(PathBuf),
    /// A path that is missing, unreadable or without scenarios, and the error that says so.
    Unusable(PathBuf, Diagnostic),
}

impl FoundFile {
    /// The files that `paths` name, and the `.scn` files below the folders, sorted. Each comes once.
    pub fn all(paths: &[PathBuf]) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Self> = paths.iter().flat_map(|path| Self::at(path)).collect();
        found.retain(|found| match found {
            Self::File(path) => seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())),
            Self::Unusable(..) => true,
        });
        found
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |file| file.len()),
            Self::Unusable(..) => 0,
        }
    }

    fn at(path: &Path) -> Vec<Self> {
        let unusable = |path: &Path, error| vec![Self::Unusable(path.into(), error)];
        if path.symlink_metadata().is_err() {
            let error = Diagnostic::error(format!("cannot read `{}`: there is no such file or folder", path.display()));
            let is_default = path == Path::new("scenarios");
            return unusable(
                path,
                if is_default { error.help("name a file or folder, or begin with `scn init`") } else { error },
            );
        } else if !path.is_dir() {
            return vec![Self::File(path.into())];
        }
        let found = Self::below(path);
        if found.is_empty() {
            return unusable(
                path,
                Diagnostic::error(format!("no run found: there is no `.scn` file in `{}`", path.display())),
            );
        }
        found
    }

    fn below(folder: &Path) -> Vec<Self> {
        let is_scenario = |path: &Path| has_extension(path, "scn");
        // Editors and archivers leave hidden files, such as `._hill.scn`, that are not scenarios.
        let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        let unreadable = |path: &Path, why: &str| {
            Self::Unusable(path.into(), Diagnostic::error(format!("cannot read `{}`: {why}", path.display())))
        };
        let (mut found, mut entered) = (Vec::new(), FxHashSet::default());
        let mut walk = WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry));
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    let is_loop = entry.depth() > 0 && leads_upward(entry.path());
                    found.extend(is_loop.then(|| unreadable(entry.path(), LOOP)));
                    // Many links to one folder would multiply the walk.
                    if is_loop || !entered.insert(entry.path().canonicalize().ok()) {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) => found.extend(is_scenario(entry.path()).then(|| Self::File(entry.into_path()))),
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    match error.io_error() {
                        None => found.push(unreadable(path, LOOP)),
                        Some(error) if error.kind() == std::io::ErrorKind::NotFound && !is_scenario(path) => {}
                        Some(error) => found.push(unreadable(path, &error.to_string())),
                    }
                }
            }
        }
        found
    }
}

/// Whether `link` leads to the folder that it is in, or to one above that.
fn leads_upward(link: &Path) -> bool {
    let parent = link.parent().and_then(|parent| parent.canonicalize().ok());
    parent.zip(link.canonicalize().ok()).is_some_and(|(parent, target)| parent.starts_with(target))
}
