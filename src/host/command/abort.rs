//! How a command ends.

use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;

/// An abort is the reason why a command could not do its work.
pub enum Abort {
    Errors(Vec<Diagnostic>),
    /// Standard output cannot be written.
    Output(std::io::Error),
}

impl From<Diagnostic> for Abort {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

/// A command either does its work and has a status, or aborts.
pub type CommandResult = Result<Status, Abort>;
