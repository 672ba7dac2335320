//! Messages that point at places in files.

use super::span::Span;
use super::wording::{closest, one_of, quote};

/// A severity says what kind of news a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Something could not be checked.
    Error,
    /// An expectation does not hold.
    Mismatch,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Mismatch => "mismatch",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A line under a diagnostic is either a fact (a note) or advice (a help).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteKind {
    Note,
    Help,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        if self == Self::Note { "note" } else { "help" }
    }
}

/// A label is a place that a diagnostic underlines, with the words beside it, which may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A diagnostic is a message for the user. Its first label is the place that it is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub labels: Vec<Label>,
    pub notes: Vec<(NoteKind, String)>,
    /// Whether it says that something is missing, which a syntax error nearby may explain.
    pub is_omission: bool,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity, message, labels: Vec::new(), notes: Vec::new(), is_omission: false }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn mismatch(message: impl Into<String>) -> Self {
        Self::new(Severity::Mismatch, message)
    }

    /// An error that underlines `span` without further words.
    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self::error(message).label(span, "")
    }

    /// An error for a name that is not among `known`, with the likeliest one.
    pub fn unknown(span: &Span, what: &str, name: &str, known: &[&str]) -> Self {
        let error = Self::at(span, format!("unknown {what} {}", quote(name)));
        match closest(name, known) {
            Some(best) => error.help(format!("did you mean {}?", quote(best))),
            None if (1..=40).contains(&known.len()) => error.help(format!("use {}", one_of(known))),
            None => error,
        }
    }

    pub fn label(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span: span.clone(), text: text.into() });
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push((NoteKind::Note, text.into()));
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.notes.push((NoteKind::Help, text.into()));
        self
    }

    /// The same message as a warning.
    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Marks it as saying that something is missing.
    pub fn omission(mut self) -> Self {
        self.is_omission = true;
        self
    }

    pub fn span(&self) -> Option<&Span> {
        self.labels.first().map(|label| &label.span)
    }
}

/// This is a list of errors, gathered so that they can be reported together.
#[derive(Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, error: Diagnostic) {
        self.0.push(error);
    }

    /// The value of `result`, or `None` once its error has been added to the list.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
