//! A folder of exported files, which is written whole or not at all.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use walkdir::WalkDir;

use super::guard::{OutputGuard, unwritable};
use super::kind::{OutputKind, checksum, foreign_or_edited};
use crate::base::source::wording::{quote, series};
use crate::base::source::{Diagnostic, Loader};
use crate::host::Disk;

/// A line for each file that was written, with its checksum. By these, the next export knows what has been edited.
const CHECKSUMS: &str = ".scn-checksums";
const LONGEST_NAME: usize = 40;

/// The files that one `scn` command writes into a folder.
pub struct OutputFolder<'a> {
    pub path: &'a Path,
    /// Such as "export tests".
    pub command: &'static str,
    /// The content of each file, by a path that begins with the folder's.
    pub files: IndexMap<PathBuf, Vec<u8>>,
}

/// This is the kind of output of one file in such a folder.
struct ExportedFile {
    command: &'static str,
    /// The checksums of its new content, and of what the last export wrote. The list itself has none, and is always
    /// replaced.
    known: Option<[Option<u32>; 2]>,
}

impl OutputKind for ExportedFile {
    fn is_in(&self, path: &Path) -> bool {
        self.known.is_none_or(|known| known.contains(&Some(checksum(Disk.read(path).unwrap_or_default()))))
    }

    fn why_kept(&self) -> String {
        foreign_or_edited(self.command)
    }

    fn may_be_input(&self) -> bool {
        true
    }
}

impl OutputFolder<'_> {
    /// Fails if these `subfolders` have files that are no part of the export. A run that has been hidden since would
    /// stay among them.
    pub fn check_has_no_others(&self, subfolders: &[&str]) -> Result<(), Diagnostic> {
        let entries =
            subfolders.iter().flat_map(|name| WalkDir::new(self.path.join(name)).sort_by_file_name()).flatten();
        let mut old_files = entries.filter(|entry| !entry.file_type().is_dir());
        let Some(stale) = old_files.find(|entry| !self.files.contains_key(entry.path())) else { return Ok(()) };
        let error =
            unwritable(self.path, format!("it has `{}`, which is no part of this export", stale.path().display()));
        let names: Vec<String> = subfolders.iter().map(|name| quote(name)).collect();
        Err(error.help(format!(
            "choose another folder or, if they are from an earlier export, remove its folders {}",
            series(&names, "and")
        )))
    }

    /// Writes nothing, unless every file may be written. Returns the other files that earlier exports have left there.
    pub fn write(&self, guard: &OutputGuard) -> Result<Vec<PathBuf>, Diagnostic> {
        let (list_path, command) = (self.path.join(CHECKSUMS), self.command);
        let old_list = std::fs::read_to_string(&list_path).unwrap_or_default();
        let lines = old_list.lines().filter_map(|line| line.split_once(' '));
        let mut sums: IndexMap<PathBuf, u32> =
            lines.filter_map(|(sum, name)| Some((self.path.join(name), u32::from_str_radix(sum, 16).ok()?))).collect();
        let kind = |path: &PathBuf, text: &Vec<u8>| ExportedFile {
            command,
            known: Some([Some(checksum(text)), sums.get(path).copied()]),
        };
        self.files.iter().try_for_each(|(path, text)| guard.check(path, &kind(path, text)))?;
        self.files.iter().try_for_each(|(path, text)| guard.write(path, &kind(path, text), text))?;

        sums.retain(|path, _| !self.files.contains_key(path) && path.exists());
        let left_over = sums.keys().cloned().collect();
        sums.extend(self.files.iter().map(|(path, text)| (path.clone(), checksum(text))));
        let line = |(path, sum): (&PathBuf, &u32)| {
            format!("{sum:08x} {}\n", path.strip_prefix(self.path).unwrap_or(path).display())
        };
        guard.write(&list_path, &ExportedFile { command, known: None }, sums.iter().map(line).collect::<String>())?;
        Ok(left_over)
    }
}

/// The words of `name` as every system can spell them in a file's name. `None` if it has none.
pub fn file_stem(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    (!stem.is_empty()).then_some(stem)
}

/// The first of `stem`, `stem_2`, `stem_3` and so on that `is_free`.
pub fn free_stem(stem: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let mut stems = (1..).map(|number| if number == 1 { stem.into() } else { format!("{stem}_{number}") });
    stems.find(is_free).expect("numbers do not run out")
}
