//! Notices when a file that a document depends on changes on the disk. Not every editor reports that.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was last written, and its size. `None` if it does not exist.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// Some files and folders, each as it was when a document was compiled.
pub struct DiskStamps(Vec<(PathBuf, Stamp)>);

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.modified().ok(), file.len()))
}

impl DiskStamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamped = |path: PathBuf| {
            let stamp = stamp(&path);
            (path, stamp)
        };
        Self(paths.into_iter().map(stamped).collect())
    }

    pub fn are_stale(&self) -> bool {
        self.0.iter().any(|(path, known)| stamp(path) != *known)
    }
}
