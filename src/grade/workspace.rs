//! Scratch copies of a submission, so that the original is never changed.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::process::MOST_OUTPUT;

const PREFIX: &str = "scn-grade-";
const MOST_BYTES: u64 = 1 << 30;
const MOST_FILES: usize = 50_000;

pub struct Workspace {
    root: PathBuf,
    _removed_on_drop: TempDir,
}

impl Workspace {
    pub fn copy_of(original: &Path) -> io::Result<Self> {
        let (scratch, original) = (tempfile::Builder::new().prefix(PREFIX).tempdir()?, original.canonicalize()?);
        let root = scratch.path().canonicalize()?;
        // The submission may hold the folder for temporary files, and so these copies.
        let is_left_out = |name: &str| name == ".git" || name.starts_with(PREFIX);
        let walk = WalkDir::new(&original).min_depth(1).into_iter();
        let mut bytes = 0;
        for (count, entry) in walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())).enumerate()
        {
            let entry = entry?;
            let (kind, copy) =
                (entry.file_type(), root.join(entry.path().strip_prefix(&original).map_err(io::Error::other)?));
            bytes += entry.metadata()?.len();
            if bytes > MOST_BYTES || count > MOST_FILES {
                return Err(io::Error::other(format!(
                    "it is larger than {} MB or {MOST_FILES} files",
                    MOST_BYTES >> 20
                )));
            } else if kind.is_dir() {
                fs::create_dir(&copy)?;
            } else if kind.is_file() {
                fs::copy(entry.path(), &copy)?;
            } else if let Some(target) = entry.path().canonicalize().ok().filter(|_| kind.is_symlink()) {
                // A link into the submission must lead into the copy.
                link(&target.strip_prefix(&original).map_or(target.clone(), |inside| root.join(inside)), &copy)?;
            }
        }
        Ok(Self { root, _removed_on_drop: scratch })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path of `name`, with its folder made and whatever was there removed.
    pub fn cleared(&self, name: &Path) -> io::Result<PathBuf> {
        let mut path = self.root.clone();
        for part in name.components() {
            path.push(part);
            if path.is_symlink() {
                fs::remove_file(&path)?;
            }
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        match path.symlink_metadata() {
            Ok(stale) if stale.is_dir() => fs::remove_dir_all(&path)?,
            Ok(_) => fs::remove_file(&path)?,
            Err(_) => {}
        }
        Ok(path)
    }
}

/// `None` unless it is a regular file: a pipe could block, and a link could lead anywhere.
pub fn read_answer(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    fs::File::open(path).ok()?.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

#[cfg(unix)]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// Links need a privilege here, so a file is copied and a folder is left out.
#[cfg(not(unix))]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    if target.is_file() { fs::copy(target, at).map(drop) } else { Ok(()) }
}
