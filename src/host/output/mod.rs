//! The one way in which a command writes a file.
//!
//! [`OutputGuard`] decides whether it may, by asking the output's [`OutputKind`] what is there now. `atomic` then
//! writes so that a failure loses nothing. [`rewrite`] is for commands that edit a scenario in place.

mod atomic;
mod folder;
mod guard;
mod kind;
mod rewrite;

pub use atomic::create_unless_present;
pub use folder::{OutputFolder, file_stem, free_stem};
pub use guard::{OutputGuard, input_files, is_same_file, unwritable};
pub use kind::{OutputKind, checksum, existing_text, foreign_or_edited};
pub use rewrite::{edited, rewrite};
