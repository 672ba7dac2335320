//! Puts bytes into a file so that a failure leaves the old content whole.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::host::paths::folder_of;

const MOST_LINKS: usize = 40;

/// Whoever reads the file sees all of the old or all of the new. A link stays a link, and the permissions stay too.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe has no content to lose, and must stay what it is.
        return File::options().write(true).open(path)?.write_all(bytes);
    } else if is_standard_output(path) {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    }
    let path = target(path)?;
    let Some(old) = old else {
        return temporary_beside(&path, bytes)?.persist(&path).map(drop).map_err(|error| error.error);
    };
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    } else if has_other_names(&old) {
        return overwrite(&path, bytes);
    }
    match replace(&path, &old, bytes) {
        // The folder is closed to us, or the file is mounted into a container.
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) => {
            overwrite(&path, bytes)
        }
        result => result,
    }
}

/// Whether it wrote the file.
pub fn create_unless_present(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    temporary_beside(path, bytes)?.persist_noclobber(path).map(|_| true).map_err(|error| error.error)
}

/// Where `path` leads if it is a link, even to a file that is not there yet.
pub(super) fn target(path: &Path) -> io::Result<PathBuf> {
    let mut path = PathBuf::from(path);
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("it is a symbolic link that loops"))
}

/// Whether `path` is the standard output, as `/dev/stdout` is when the shell sends that to a file.
pub(super) fn is_standard_output(path: &Path) -> bool {
    Handle::stdout().is_ok_and(|output| Handle::from_path(path).is_ok_and(|named| named == output))
}

/// A temporary file in the folder of `path`, with the permissions of any new file.
fn temporary_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut new = tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    new.as_file_mut().write_all(bytes)?;
    Ok(new)
}

/// Writes a new file with the owner and permissions of the `old`, and renames it to `path`.
fn replace(path: &Path, old: &Metadata, bytes: &[u8]) -> io::Result<()> {
    // The permissions come before the content, which may be for the owner's eyes alone.
    let mut new = temporary_beside(path, &[])?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged user can give a file away, and the text matters more than its owner.
        let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|error| error.error)
}

/// For a file that a new one cannot stand in for. The old content is kept aside until the new is written.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut backup = NamedTempFile::new()?;
    io::copy(&mut File::open(path)?, backup.as_file_mut())?;
    let written = file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)).and_then(|()| file.sync_all());
    written.map_err(|error| match backup.keep() {
        Ok((_, kept)) => io::Error::other(format!("{error}; its old content is in `{}`", kept.display())),
        Err(_) => error,
    })
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// Rust cannot count hard links here, so any file may have some.
#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    true
}
