//! What every command is made of, and the simplest of them.
//!
//! A command is a function from a [`Job`], its options and the [`Console`] to a [`CommandResult`]. Begin at [`check`].

mod abort;
mod check;
mod console;
mod job;

pub use abort::{Abort, CommandResult};
pub use check::{CheckFormat, CheckOptions, check};
pub use console::Console;
pub use job::{ConfigFile, ConfigOrigin, Job};
