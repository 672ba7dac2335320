//! The zip file of an autograder.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use indexmap::IndexMap;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::base::source::{Diagnostic, Loader};
use crate::host::Disk;
use crate::host::output::{OutputKind, foreign_or_edited, unwritable};

const MOST_BYTES: usize = 1 << 30;

/// An archive is the files of a zip, in memory and by name.
pub struct Archive<'a> {
    /// Where it will be written.
    output: &'a Path,
    entries: IndexMap<String, Entry>,
}

/// An entry is one file of an archive.
struct Entry {
    content: Vec<u8>,
    is_program: bool,
}

impl<'a> Archive<'a> {
    pub fn new(output: &'a Path) -> Self {
        Self { output, entries: IndexMap::new() }
    }

    pub fn add_program(&mut self, name: &str, content: Vec<u8>) {
        self.entries.insert(name.into(), Entry { content, is_program: true });
    }

    pub fn add_text(&mut self, name: &str, text: String) {
        self.entries.insert(name.into(), Entry { content: text.into(), is_program: false });
    }

    /// Adds a copy of the file at `path`. It is an error if the archive gets too large.
    pub fn add_file(&mut self, name: String, path: &Path) -> Result<(), Diagnostic> {
        self.entries.insert(name, Entry { content: read(path)?, is_program: is_executable(path) });
        if self.entries.values().map(|entry| entry.content.len()).sum::<usize>() > MOST_BYTES {
            return Err(unwritable(self.output, format!("it would hold more than {} MB", MOST_BYTES >> 20)));
        }
        Ok(())
    }

    pub fn content(&self, name: &str) -> Option<&[u8]> {
        self.entries.get(name).map(|entry| entry.content.as_slice())
    }

    pub fn zipped(&self) -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, entry) in &self.entries {
            let options =
                SimpleFileOptions::default().compression_level(Some(1)).last_modified_time(DateTime::default());
            zip.start_file(name, options.unix_permissions(if entry.is_program { 0o755 } else { 0o644 }))?;
            zip.write_all(&entry.content)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// This is the kind of output that `scn export gradescope` writes.
pub struct Autograder;

impl OutputKind for Autograder {
    fn is_in(&self, path: &Path) -> bool {
        is_autograder(path).unwrap_or(false)
    }

    fn why_kept(&self) -> String {
        foreign_or_edited("export gradescope")
    }
}

/// An export gives every entry the earliest date, so one that was edited or added shows by its own.
fn is_autograder(path: &Path) -> Option<bool> {
    let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    let has_parts = ["setup.sh", "run_autograder", "scn"].iter().all(|name| archive.index_for_name(name).is_some());
    let is_unedited = (0..archive.len())
        .all(|index| archive.by_index_raw(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::default())));
    Some(has_parts && is_unedited)
}

pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Disk.read(path).map_err(|why| Diagnostic::error(format!("cannot read `{}`: {why}", path.display())))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}
