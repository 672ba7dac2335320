//! The few lines around some labels, made safe and short enough for miette to draw.
//!
//! Given a whole file, miette would pass escape bytes on, count columns in bytes, panic on a long
//! line, and read the file from its start for every diagnostic.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::base::source::wording::{safe_line, safe_text, shorten};
use crate::base::source::{Label, Span};

/// A longer line is cut to about this many bytes around its label.
const WIDTH: usize = 160;
/// Labels this many lines apart share an excerpt.
const NEAR: usize = 3;

/// An excerpt is a few lines of one file with their labels, in the form that miette draws.
#[derive(Debug)]
pub struct SourceExcerpt {
    name: String,
    text: String,
    /// The indices that those lines have in the file.
    lines: Range<usize>,
    /// The line and column of the first label, from 1.
    position: (usize, usize),
    labels: Vec<LabeledSpan>,
}

fn is_on_long_line(span: &Span) -> bool {
    span.source.line_range(span.line_index()).is_some_and(|line| line.len() > WIDTH)
}

/// The lines that have `labels`, and one more on each side unless it is empty.
fn shown_lines(labels: &[&Label]) -> Range<usize> {
    let source = &labels[0].span.source;
    let has_text = |line: &usize| source.line_range(*line).is_some_and(|range| !range.is_empty());
    let labelled = || labels.iter().map(|label| label.span.line_index());
    let (top, bottom) = (labelled().min().unwrap_or(0), labelled().max().unwrap_or(0));
    let top = top.checked_sub(1).filter(has_text).unwrap_or(top);
    let bottom = Some(bottom + 1).filter(has_text).unwrap_or(bottom);
    top..bottom + 1
}

impl SourceExcerpt {
    /// An excerpt for each group of labels that stand together, that of the first label first.
    pub fn all(labels: &[Label]) -> Vec<Self> {
        let are_near = |a: &Span, b: &Span| {
            std::sync::Arc::ptr_eq(&a.source, &b.source)
                && a.line_index().abs_diff(b.line_index()) <= NEAR
                && !is_on_long_line(a)
                && !is_on_long_line(b)
        };
        let mut groups: Vec<Vec<&Label>> = Vec::new();
        for label in labels {
            match groups.iter_mut().find(|group| are_near(&group[0].span, &label.span)) {
                Some(group) => group.push(label),
                None => groups.push(vec![label]),
            }
        }
        groups.iter().map(|group| Self::new(group)).collect()
    }

    fn new(labels: &[&Label]) -> Self {
        let (first, source) = (&labels[0].span, &labels[0].span.source);
        let lines = shown_lines(labels);
        // All lines are cut alike, so that the rows of a wide map stay lined up.
        let column = first.range().start - source.line_range(first.line_index()).unwrap_or_default().start;
        let skipped = if is_on_long_line(first) && column > WIDTH * 3 / 4 { column - WIDTH / 2 } else { 0 };

        let (mut text, mut spans) = (String::new(), Vec::new());
        for line in lines.clone() {
            let whole = source.line_range(line).unwrap_or_default();
            let boundary = |at: usize| (at.min(whole.end)..whole.end).find(|&at| source.text.is_char_boundary(at));
            let [start, end] = [skipped, skipped + WIDTH].map(|at| boundary(whole.start + at).unwrap_or(whole.end));
            text += if skipped > 0 { "…" } else { "" };
            let offset = |at: usize| text.len() + safe_text(&source.text[start..at.clamp(start, end)]).len();
            for (index, label) in labels.iter().enumerate().filter(|(_, label)| label.span.line_index() == line) {
                let range = offset(label.span.range().start)..offset(label.span.range().end);
                let words = (!label.text.is_empty()).then(|| safe_line(&shorten(&label.text, 200)));
                let new = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
                spans.push(new(words, range));
            }
            text += &safe_text(&source.text[start..end]);
            // The space gives a label at the end of a line something to stand under.
            text += if end < whole.end { "…\n" } else { " \n" };
        }
        Self { name: safe_line(&source.name()), text, lines, position: first.position(), labels: spans }
    }
}

impl SourceCode for SourceExcerpt {
    /// Asked for no context, miette wants the position for its heading. Otherwise it gets it all.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (line, column) =
            if lines_before == 0 { (self.position.0 - 1, self.position.1 - 1) } else { (self.lines.start, 0) };
        let (name, span) = (self.name.clone(), (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(name, self.text.as_bytes(), span, line, column, self.lines.len())))
    }
}

impl std::fmt::Display for SourceExcerpt {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

impl std::error::Error for SourceExcerpt {}

impl miette::Diagnostic for SourceExcerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
