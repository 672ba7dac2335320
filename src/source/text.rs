//! Strings, text blocks and files as texts.

use std::sync::Arc;

use super::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextForm {
    String,
    Block,
    File,
}

/// The content of a string, a text block or a file. Slices of it can be traced to their place.
#[derive(Clone, Debug)]
pub struct Text {
    pub form: TextForm,
    /// The literal with its quotes, or the whole file.
    pub span: Span,
    content: Span,
    /// A string with escapes has a value that is not in the source.
    unescaped: Option<Arc<str>>,
}

impl Text {
    /// `span` is a well-formed string literal.
    pub fn string(span: Span) -> Self {
        let literal = span.text();
        let inner = &literal[1..literal.len() - 1];
        let unescaped = inner.contains('\\').then(|| unescape(inner).into());
        Self { form: TextForm::String, content: span.narrow(inner), span, unescaped }
    }

    /// `span` is a well-formed text block.
    pub fn block(span: Span) -> Self {
        let literal = span.text();
        let inner = &literal[3..literal.len() - 3];
        Self { form: TextForm::Block, content: span.narrow(inner), span, unescaped: None }
    }

    /// `span` is a file, or some of its lines.
    pub fn file(span: Span) -> Self {
        Self { form: TextForm::File, content: span.clone(), span, unescaped: None }
    }

    /// A text of the program's own, taken as it is. `origin` names it in messages.
    pub fn fixed(origin: &str, text: &str) -> Self {
        Self { form: TextForm::String, ..Self::file(Span::whole(&Source::new(origin, text.into()))) }
    }

    /// The text as written: for a string, its value.
    pub fn raw(&self) -> &str {
        self.unescaped.as_deref().unwrap_or(self.content.text())
    }

    /// The lines, without trailing spaces, empty lines at either end, or a block's indentation.
    pub fn lines(&self) -> Vec<&str> {
        let mut lines: Vec<&str> = self.raw().split('\n').map(trim_end).collect();
        lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
        if self.form == TextForm::Block {
            let indentation = common_indentation(&lines);
            lines.iter_mut().for_each(|line| *line = line.get(indentation..).unwrap_or(line));
        }
        lines
    }

    /// The pieces of `value`, between which there are line ends.
    pub fn pieces(&self) -> Vec<&str> {
        if self.form == TextForm::String { self.raw().split('\n').collect() } else { self.lines() }
    }

    pub fn value(&self) -> String {
        self.pieces().join("\n")
    }

    /// The place of `part`, a slice of this text.
    pub fn span_of(&self, part: &str) -> Span {
        self.span.narrow(part)
    }

    /// `value` as a string literal.
    pub fn literal(value: &str) -> String {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"");
        format!("\"{}\"", value.replace('\n', "\\n").replace('\t', "\\t"))
    }
}

fn trim_end(line: &str) -> &str {
    line.trim_end_matches([' ', '\t'])
}

/// In bytes. The lines have no trailing spaces.
pub fn common_indentation(lines: &[&str]) -> usize {
    let mut filled = lines.iter().filter(|line| !line.is_empty());
    let Some(first) = filled.next() else { return 0 };
    let own = first.len() - first.trim_start_matches([' ', '\t']).len();
    filled.fold(own, |most, line| first.bytes().zip(line.bytes()).take(most).take_while(|(a, b)| a == b).count())
}

fn unescape(inner: &str) -> String {
    let mut value = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        value.push(match (c == '\\').then(|| chars.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(c),
        });
    }
    value
}
