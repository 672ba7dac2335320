//! What a command tells the guard about the files that it writes.

use std::path::Path;

use crate::base::source::{Loader, with_plain_line_ends};
use crate::host::Disk;

/// An output kind is a kind of file that a command writes, with the way to recognise an earlier one.
pub trait OutputKind {
    /// Whether the file at `path` is an output of this kind. One that people edit must also be unedited.
    fn is_in(&self, path: &Path) -> bool;

    /// Why a file that is not of this kind is not replaced.
    fn why_kept(&self) -> String;

    /// Whether its name may be like that of a scenario or a map.
    fn may_be_input(&self) -> bool {
        false
    }
}

/// The text at `path`, with plain line ends. It is empty if the file is unreadable, or not UTF-8.
pub fn existing_text(path: &Path) -> String {
    let bytes = Disk.read(path).unwrap_or_default();
    with_plain_line_ends(String::from_utf8(bytes).unwrap_or_default())
}

/// The usual [`OutputKind::why_kept`] for the files of `scn command`.
pub fn foreign_or_edited(command: &str) -> String {
    format!("it exists, and `scn {command}` did not make it, or it has been edited")
}

pub fn checksum(content: impl AsRef<[u8]>) -> u32 {
    crc32fast::hash(content.as_ref())
}
