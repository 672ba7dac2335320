//! The errors of evaluation.

use crate::base::source::{Diagnostic, Span};

pub const TOO_LARGE: &str = "a number is too large (beyond 2^53)";

/// A fault is the error of a failed evaluation. It is boxed, so that success is cheap to return.
pub type Fault = Box<Diagnostic>;

pub fn fault(message: impl Into<String>) -> Fault {
    Box::new(Diagnostic::error(message))
}

/// Points `error` at `span`, unless it points somewhere already.
#[cold]
pub fn located(error: Fault, span: &Span) -> Fault {
    if error.labels.is_empty() { Box::new(error.label(span, "")) } else { error }
}

/// Adds the `call` in which `error` arose. A deep chain of calls would bury the error, so only the first few are shown.
pub(super) fn with_call(error: Diagnostic, call: &Span) -> Diagnostic {
    if error.labels.len() < 5 { error.label(call, "in this call") } else { error }
}
