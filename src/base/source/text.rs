//! Strings, text blocks and files as texts.

use std::sync::Arc;

use super::span::{Source, Span};

/// This says how a text was given: in quotes, between `"""`, or as a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextForm {
    String,
    Block,
    File,
}

/// A text is the content of a string, a text block or a file. Slices of it can be traced to their place.
#[derive(Clone, Debug)]
pub struct Text {
    pub form: TextForm,
    /// The literal with its quotes, or the whole file.
    pub span: Span,
    /// What stands between the quotes, or the lines that `lines` has chosen.
    content: Span,
    /// A string with escapes has a value that is not in the source.
    unescaped: Option<Arc<str>>,
    /// The number of its first line in the whole text, if `lines` has chosen it.
    first_line: Option<usize>,
}

/// The identity of a part of a text, for a cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChosenLines {
    first: usize,
    bytes: usize,
}

impl Text {
    /// `span` is a well-formed string literal.
    pub fn string(span: Span) -> Self {
        let literal = span.text();
        let inner = &literal[1..literal.len() - 1];
        let unescaped = inner.contains('\\').then(|| unescape(inner).into());
        Self { form: TextForm::String, content: span.narrow(inner), span, unescaped, first_line: None }
    }

    /// `span` is a well-formed text block.
    pub fn block(span: Span) -> Self {
        let literal = span.text();
        let inner = &literal[3..literal.len() - 3];
        Self { form: TextForm::Block, content: span.narrow(inner), span, unescaped: None, first_line: None }
    }

    /// `span` is a file, or some of its lines.
    pub fn file(span: Span) -> Self {
        Self { form: TextForm::File, content: span.clone(), span, unescaped: None, first_line: None }
    }

    /// A text of the program's own, taken as it is. `origin` names it in messages.
    pub fn fixed(origin: &str, text: &str) -> Self {
        Self { form: TextForm::String, ..Self::file(Span::whole(&Source::new(origin, text.into()))) }
    }

    /// Whether it is a range of lines, chosen by `lines`, of a longer text.
    pub fn is_part(&self) -> bool {
        self.first_line.is_some()
    }

    /// Which lines `lines` has chosen. All the parts of a string or a block have one `span`, so only this tells them apart.
    pub fn chosen_lines(&self) -> Option<ChosenLines> {
        self.first_line.map(|first| ChosenLines { first, bytes: self.raw().len() })
    }

    /// The text from its line 1 on. That of a block is the one after its opening quotes.
    pub fn numbered(&self) -> &str {
        let is_whole_block = self.form == TextForm::Block && !self.is_part();
        if is_whole_block { self.raw().split_once('\n').map_or("", |(_, rest)| rest) } else { self.raw() }
    }

    /// The text that has only `lines`, a slice of this one that begins at line `first_line`.
    pub fn part(&self, lines: &str, first_line: usize) -> Self {
        let content = self.content.narrow(lines);
        let span = if self.form == TextForm::File { content.clone() } else { self.span.clone() };
        let unescaped = self.unescaped.as_ref().map(|_| lines.into());
        Self { form: self.form, span, content, unescaped, first_line: Some(first_line) }
    }

    /// The number by which `lines` names the line that has `part`, a slice of this text.
    pub fn line_number(&self, part: &str) -> usize {
        let whole = self.numbered();
        let before = whole.get(..part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())).unwrap_or("");
        self.first_line.unwrap_or(1) + before.matches('\n').count()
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

    /// The lines of `value`. A string keeps all its spaces, and other texts are trimmed as by `lines`.
    pub fn pieces(&self) -> Vec<&str> {
        if self.form == TextForm::String { self.raw().split('\n').collect() } else { self.lines() }
    }

    /// What the text means in an expression or a template.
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

/// The bytes of indentation that all non-empty `lines` share. The lines must have no trailing spaces.
pub fn common_indentation(lines: &[&str]) -> usize {
    let mut non_empty = lines.iter().filter(|line| !line.is_empty());
    let Some(first) = non_empty.next() else { return 0 };
    let of_first = first.len() - first.trim_start_matches([' ', '\t']).len();
    non_empty
        .fold(of_first, |most, line| first.bytes().zip(line.bytes()).take(most).take_while(|(a, b)| a == b).count())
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
