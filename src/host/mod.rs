//! Gives the pure core a disk, a clock and threads. Paths come in, and reports go out.
//!
//! Begin at [`Checker`]: it finds files, compiles them in batches, and judges their runs. `command` and `output` hold
//! what all commands share, and are no part of the library.

mod checker;
#[cfg(feature = "cli")]
pub mod command;
mod discovery;
mod keys;
#[cfg(feature = "cli")]
pub mod output;
pub mod paths;
mod system;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod value_edits;
mod verdicts;

pub use checker::Checker;
#[cfg(feature = "cli")]
pub use checker::STACK_BYTES;
pub use discovery::FoundFile;
pub use system::{Disk, MAX_FILE_BYTES, clock};
#[cfg(feature = "cli")]
pub use value_edits::{ValueEdit, value_edits};
