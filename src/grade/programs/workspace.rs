//! Scratch copies of a submission, so that the original is never changed.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::failure::ProgramFailure;
use super::process::MOST_OUTPUT;
use crate::base::source::Diagnostic;

const PREFIX: &str = "scn-grade-";
const MOST_BYTES: u64 = 1 << 30;
const MOST_FILES: usize = 50_000;

/// A temporary folder, mostly with a copy of a submission. It is removed when this is dropped.
pub struct Workspace {
    root: PathBuf,
    scratch: TempDir,
}

/// The instructor's files that are laid over every submission, each with its place there.
#[derive(Default)]
pub struct Overlay(Vec<(PathBuf, PathBuf)>);

impl Overlay {
    /// A file goes to the top of the submission, and so does all that is in a folder.
    pub fn new(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::named_by("files", paths)
    }

    /// `key` is the one in `scn.toml` that names `paths`.
    pub fn named_by(key: &str, paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut files = Vec::new();
        for path in paths {
            let unreadable = |why: String| {
                Diagnostic::error(format!("cannot read `{}`, which `{key}` names: {why}", path.display()))
            };
            for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
                let entry = entry
                    .map_err(|error| unreadable(error.io_error().map_or(error.to_string(), io::Error::to_string)))?;
                let inside = entry.path().strip_prefix(path).ok().filter(|_| entry.depth() > 0);
                if files.len() == MOST_FILES {
                    return Err(unreadable(format!("there are more than {MOST_FILES} files")));
                } else if entry.file_type().is_file() {
                    files.push((entry.path().into(), inside.unwrap_or(entry.file_name().as_ref()).into()));
                }
            }
        }
        Ok(Self(files))
    }

    /// The same files, each with the place that it has below `folder`. The error is one that is not there.
    pub fn placed_as_in(self, folder: &Path) -> Result<Self, PathBuf> {
        let placed = |(original, _): (PathBuf, PathBuf)| match original.strip_prefix(folder) {
            Ok(place) if place.components().all(|part| matches!(part, Component::Normal(_))) => {
                Ok((original.clone(), place.into()))
            }
            _ => Err(original),
        };
        self.0.into_iter().map(placed).collect::<Result<_, _>>().map(Self)
    }

    /// Each file, with its place in a submission.
    pub fn files(&self) -> &[(PathBuf, PathBuf)] {
        &self.0
    }

    pub fn originals(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(original, _)| &**original)
    }
}

/// A copy can fail through what the student handed in, or through the machine.
pub fn copy_failure(error: io::Error) -> ProgramFailure {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem | OutOfMemory => no_room(&error),
        _ => ProgramFailure::new(
            "the submission could not be copied",
            format!("the submission could not be copied: {error}"),
        ),
    }
}

fn no_room(error: &io::Error) -> ProgramFailure {
    let mut failure = ProgramFailure::of_setup(format!(
        "cannot copy a submission into `{}`: {}",
        std::env::temp_dir().display(),
        error.kind()
    ));
    *failure.full = failure.full.clone().help("make room there, or set `TMPDIR` to another folder");
    failure
}

impl Drop for Workspace {
    /// A program may have made folders that cannot be entered or emptied.
    fn drop(&mut self) {
        let mut folders = vec![self.scratch.path().to_path_buf()];
        while let Some(folder) = folders.pop() {
            // If this fails, the folder is left behind, and that is all.
            #[cfg(unix)]
            let _ = fs::set_permissions(&folder, only_for_owner());
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            folders.extend(
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
            );
        }
    }
}

#[cfg(unix)]
fn only_for_owner() -> fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}

impl Workspace {
    pub fn empty() -> Result<Self, ProgramFailure> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(only_for_owner());
        let scratch = builder.prefix(PREFIX).tempdir().map_err(|error| no_room(&error))?;
        Ok(Self { root: scratch.path().canonicalize().map_err(|error| no_room(&error))?, scratch })
    }

    /// `secrets` are canonical paths, and are left out.
    pub fn copy_of(original: &Path, secrets: &[PathBuf]) -> Result<Self, ProgramFailure> {
        let workspace = Self::empty()?;
        copy_all(original, &workspace.root, secrets).map_err(copy_failure)?;
        Ok(workspace)
    }

    /// Makes `folder`, as a copy of this.
    pub fn copy_to(&self, folder: &Path) -> Result<(), ProgramFailure> {
        fs::create_dir(folder).and_then(|()| copy_all(&self.root, folder, &[])).map_err(copy_failure)
    }

    /// Copies in the files of `overlay`, in the place of any that have their names.
    pub fn cover_with(&self, overlay: &Overlay) -> Result<(), ProgramFailure> {
        for (original, name) in &overlay.0 {
            let failed = |error| {
                ProgramFailure::of_setup(format!("cannot lay `{}` over a submission: {error}", original.display()))
            };
            fs::copy(original, self.cleared(name).map_err(copy_failure)?).map_err(failed)?;
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path of `name`, with its folder made and whatever was there removed.
    pub fn cleared(&self, name: &Path) -> io::Result<PathBuf> {
        let mut path = self.root.clone();
        for part in name.components() {
            path.push(part);
            if path.is_symlink() || path.is_file() {
                fs::remove_file(&path)?;
            }
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        if path.is_dir() {
            fs::remove_dir_all(&path)?;
        }
        Ok(path)
    }
}

fn copy_all(original: &Path, root: &Path, secrets: &[PathBuf]) -> io::Result<()> {
    let original = original.canonicalize()?;
    // The submission may hold the folder for temporary files, and so these copies.
    let is_left_out = |name: &str| name == ".git" || name.starts_with(PREFIX);
    let walk = WalkDir::new(&original).min_depth(1).into_iter();
    let mut bytes = 0;
    let is_secret = |path: &Path| secrets.iter().any(|secret| secret == path);
    let walk =
        walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy()) && !is_secret(entry.path()));
    for (count, entry) in walk.enumerate() {
        let entry = entry?;
        let (kind, copy) =
            (entry.file_type(), root.join(entry.path().strip_prefix(&original).map_err(io::Error::other)?));
        bytes += entry.metadata()?.len();
        if bytes > MOST_BYTES || count > MOST_FILES {
            return Err(io::Error::other(format!("it is larger than {} MB or {MOST_FILES} files", MOST_BYTES >> 20)));
        } else if kind.is_dir() {
            fs::create_dir(&copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), &copy)?;
        } else if let Some(target) = entry.path().canonicalize().ok().filter(|_| kind.is_symlink()) {
            // A link into the submission must lead into the copy.
            link(&target.strip_prefix(&original).map_or(target.clone(), |inside| root.join(inside)), &copy)?;
        }
    }
    Ok(())
}

/// `None` unless it is a regular file: a pipe could block, and a link could lead anywhere.
pub fn read_written(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    fs::File::open(path).ok()?.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

#[cfg(unix)]
pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// Links need a privilege here, so a file is copied and a folder is left out.
#[cfg(not(unix))]
pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    if target.is_file() { fs::copy(target, at).map(drop) } else { Ok(()) }
}
