//! Gathers the faulty lines of a data file into one error.

use crate::base::source::wording::count;
use crate::base::source::{Diagnostic, Span, Text};

const MOST_SHOWN: usize = 3;

/// A collector of faulty lines, which counts them all and shows the first few.
#[derive(Default)]
pub struct BadLines {
    shown: Vec<(Span, String)>,
    count: usize,
}

impl BadLines {
    pub fn add(&mut self, text: &Text, line: &str, why: String) {
        self.count += 1;
        if self.shown.len() < MOST_SHOWN {
            self.shown.push((text.span_of(line.trim()), why));
        }
    }

    pub fn into_result(self) -> Result<(), Diagnostic> {
        let Some((span, why)) = self.shown.first() else { return Ok(()) };
        let mut error = Diagnostic::at(span, why);
        for ((_, before), (span, reason)) in self.shown.iter().zip(&self.shown[1..]) {
            error = error.label(span, if reason == before { "and here" } else { reason });
        }
        if self.count > 1 {
            error = error.note(format!("{} cannot be read", count(self.count, "line")));
        }
        Err(error)
    }
}
