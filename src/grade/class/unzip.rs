//! Unpacks a zip that other people have made: within limits, and with nothing outside its folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::base::source::wording::quote;

/// The most folders that an entry may lie below.
const MOST_DEPTH: usize = 32;

/// This is how much may still be unpacked.
#[derive(Clone, Copy)]
pub struct UnzipLimits {
    bytes: u64,
    entries: usize,
}

impl UnzipLimits {
    pub const DOWNLOAD: Self = Self { bytes: 4 << 30, entries: 200_000 };
    /// For all the zips of one submission together.
    pub const SUBMISSION: Self = Self { bytes: 256 << 20, entries: 20_000 };
}

/// Why a zip was not unpacked.
pub enum UnzipError {
    /// It is the zip's fault, and this says how.
    Refused(String),
    /// The disk is full, or the like.
    OfMachine(io::Error),
}

impl From<io::Error> for UnzipError {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem | OutOfMemory => Self::OfMachine(error),
            _ => Self::Refused(format!("it cannot be unpacked: {error}")),
        }
    }
}

impl From<zip::result::ZipError> for UnzipError {
    fn from(error: zip::result::ZipError) -> Self {
        Self::Refused(format!("it cannot be read as a zip: {error}"))
    }
}

/// Unpacks `zip` into the empty `folder`, and takes that from `room`. Links and clutter are left out.
/// All that the zip says of itself is checked before anything is written.
pub fn unzip(zip: &Path, folder: &Path, room: &mut UnzipLimits) -> Result<(), UnzipError> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let UnzipLimits { bytes: most_bytes, entries: most_entries } = *room;
    let refusal = |why: String| UnzipError::Refused(why);
    room.entries = most_entries
        .checked_sub(archive.len())
        .ok_or_else(|| refusal(format!("it has more than the limit of {most_entries} files")))?;
    let mut places = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        room.bytes = (room.bytes.checked_sub(entry.size()))
            .ok_or_else(|| refusal(format!("it unpacks to more than the limit of {} MB", most_bytes >> 20)))?;
        // Many archivers write UTF-8 without saying so.
        let name = String::from_utf8(entry.name_raw().into()).or_else(|_| entry.name().map(String::from))?;
        let place = place_of(&name).map_err(|why| refusal(format!("its entry {} {why}", quote(&name))))?;
        let is_wanted = !entry.is_symlink() && !place.iter().any(|part| is_clutter(&part.to_string_lossy()));
        places.push(is_wanted.then(|| (folder.join(place), name.ends_with(['/', '\\']))));
    }
    for (index, place) in places.into_iter().enumerate() {
        match place {
            Some((path, true)) => fs::create_dir_all(path)?,
            Some((path, false)) => write_entry(archive.by_index(index)?, &path)?,
            None => {}
        }
    }
    Ok(())
}

/// Whether `name` is that of something that file managers and archivers leave behind.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with("._") || ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Where the entry `name` goes, below the folder. Some archivers write `\` for `/`.
fn place_of(name: &str) -> Result<PathBuf, String> {
    let mut place = PathBuf::new();
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::Normal(part) => place.push(part),
            Component::CurDir => {}
            // Some services list the top folder itself.
            Component::RootDir if name.len() == 1 => {}
            _ => return Err("would land outside its folder".into()),
        }
    }
    if place.iter().count() > MOST_DEPTH + 1 {
        return Err(format!("is more than the limit of {MOST_DEPTH} folders deep"));
    }
    Ok(place)
}

fn write_entry(mut entry: zip::read::ZipFile<'_, BufReader<File>>, path: &Path) -> Result<(), UnzipError> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o644 | (entry.unix_mode().unwrap_or(0) & 0o111));
    let (mut file, size) = (options.write(true).create_new(true).open(path)?, entry.size());
    if io::copy(&mut entry.by_ref().take(size + 1), &mut file)? > size {
        return Err(UnzipError::Refused("one of its files is larger than it says".into()));
    }
    Ok(())
}
