//! The colours of reports.

use anstyle::{AnsiColor, Style};

use crate::base::source::Severity;
use crate::check::evaluate::Status;

/// A palette colours text, or leaves it as it is.
#[derive(Clone, Copy)]
pub struct Palette {
    pub has_colour: bool,
}

impl Palette {
    pub const PLAIN: Self = Self { has_colour: false };

    pub fn paint(self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub fn severity(self, severity: Severity) -> String {
        let colour = match severity {
            Severity::Error | Severity::Mismatch => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
        };
        self.paint(colour.on_default().bold(), severity.name())
    }

    /// The word for a run that is held for review, as wide as a status.
    pub fn held(self) -> String {
        self.paint(AnsiColor::Yellow.on_default().bold(), "HELD ")
    }

    /// A word for `status`, padded to one width.
    pub fn status(self, status: Status) -> String {
        match status {
            Status::Passed => self.paint(AnsiColor::Green.on_default(), "ok   "),
            Status::Failed => self.paint(AnsiColor::Red.on_default().bold(), "FAIL "),
            Status::Error => self.paint(AnsiColor::Red.on_default().bold(), "ERROR"),
        }
    }
}
