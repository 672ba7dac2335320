//! The disk and the clock, which the core is handed and never reaches for.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::base::source::Loader;

pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// The time since the first call.
pub fn clock() -> Duration {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_CALL.elapsed()
}

/// This is the loader that reads real files, up to [`MAX_FILE_BYTES`] each.
pub struct Disk;

impl Loader for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let describe = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_string(),
            _ => error.to_string(),
        };
        let too_large = || format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
        let metadata = path.metadata().map_err(describe)?;
        if metadata.is_dir() {
            return Err("it is a folder".into());
        } else if !metadata.is_file() {
            // A pipe or a device could block for ever.
            return Err("it is not a regular file".into());
        } else if metadata.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        let file = File::open(path).map_err(describe)?;
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(describe)?;
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}
