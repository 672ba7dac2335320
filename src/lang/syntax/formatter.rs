//! The formatter. It keeps a file's tokens and where its lines break, and decides all the spacing.
//!
//! `rules r {let a=1;cost a}` becomes `rules r { let a = 1; cost a }`.

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::grammar::Rule;
use super::outline::{Braces, OutlineEntry, OutlinePiece};
use super::parser::parse_file;
use super::tokens::{SourceToken, tokens};
use crate::base::source::{Diagnostic, Source, Span, common_indentation};

/// Braces stay on one line if they close by this column.
const WIDTH: usize = 100;
const INDENT: usize = 2;
/// A longer condition does not push the other arms to the right.
const WIDEST_ALIGNED: usize = 60;
const BEFORE_COMMENT: usize = 3;

/// The file in the one style, or its syntax errors.
pub fn formatted(source: &Arc<Source>) -> Result<String, Vec<Diagnostic>> {
    let file = Span::whole(source);
    let before = tokens(&file).ok_or_else(|| parse_file(source).all_errors())?;
    let mut output = FormattedText { lines: Vec::new() };
    output.entries(&Braces::read(&mut before.iter().copied().peekable(), Rule::file), 0);

    // The text takes the place of a user's file, so it is read again first.
    let result = Span::whole(&Source::new(&source.path, output.text()));
    let means_the_same =
        tokens(&result).is_some_and(|after| significant_tokens(&after).eq(significant_tokens(&before)));
    if !means_the_same {
        let message = format!("`{}` would not mean the same if it were formatted", source.name());
        return Err(vec![Diagnostic::error(message)]);
    }
    Ok(result.text().into())
}

/// All that formatting has to keep. A text block counts by its trimmed lines, as its indentation may change.
fn significant_tokens<'a>(tokens: &[SourceToken<'a>]) -> impl Iterator<Item = (Rule, &'a str)> {
    let kept = tokens.iter().filter(|token| !token.is_separator());

    kept.flat_map(move |token| token.text.lines().map(move |line| (token.rule, line.trim_matches([' ', '\t']))))
}

/// Formats text that `scn` has made up itself. Text that does not parse stays as it is.
pub fn in_style(text: String) -> String {
    let source = Source::new("", text);
    formatted(&source).unwrap_or_else(|_| source.text.clone())
}

/// This is the formatter's output so far. It is kept as lines, so that comments can be lined up at the end.
struct FormattedText<'a> {
    lines: Vec<FormattedLine<'a>>,
}

/// This is one line of output, with its comment kept apart from its code.
#[derive(Default)]
struct FormattedLine<'a> {
    indent: usize,
    code: String,
    /// The columns that the indent and the code take.
    width: usize,
    comment: Option<&'a str>,
}

impl<'a> FormattedLine<'a> {
    fn push(&mut self, text: &str) {
        self.code += text;
        self.width += text.width();
    }

    fn has_trailing_comment(&self) -> bool {
        self.comment.is_some() && !self.code.is_empty()
    }
}

impl<'a> FormattedText<'a> {
    fn begin_line(&mut self, indent: usize) {
        self.lines.push(FormattedLine { indent, width: indent, ..FormattedLine::default() });
    }

    fn line(&mut self) -> &mut FormattedLine<'a> {
        self.lines.last_mut().expect("every entry begins a line")
    }

    /// Writes each entry on a line of its own, with the `=>` of arms lined up.
    fn entries(&mut self, braces: &Braces<'a>, indent: usize) {
        let arrow_column = braces.entries.iter().filter_map(condition_width).max().unwrap_or(0);
        for entry in &braces.entries {
            if entry.follows_empty_line {
                self.begin_line(0);
            }
            self.begin_line(indent);
            self.pieces(&entry.pieces, condition_width(entry).map_or(0, |width| arrow_column - width));
            self.line().comment = entry.comment;
        }
    }

    /// Writes one entry. `padding` is the extra space before its `=>`.
    fn pieces(&mut self, pieces: &[OutlinePiece<'a>], padding: usize) {
        let first_indent = self.line().indent;
        // For each open bracket, the indent of its line.
        let mut open: Vec<usize> = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let (text, rule) =
                if let OutlinePiece::Token(token) = piece { (token.text, token.rule) } else { ("{", Rule::block) };
            let is_line_begun = !self.line().code.is_empty();
            if text == "\n" {
                if is_line_begun || self.line().comment.is_some() {
                    self.begin_line(open.last().unwrap_or(&first_indent) + INDENT);
                }
                continue;
            } else if text.starts_with('#') {
                self.line().comment = Some(text);
                continue;
            }
            let closed = [")", "]"].contains(&text).then(|| open.pop()).flatten();
            if let Some(indent) = closed.filter(|_| !is_line_begun) {
                self.lines.pop();
                self.begin_line(indent);
            } else if is_line_begun && is_spaced(&pieces[index - 1], piece) {
                self.line().push(&" ".repeat(if rule == Rule::arrow { 1 + padding } else { 1 }));
            }
            if ["(", "["].contains(&text) {
                open.push(self.line().indent);
            }
            match piece {
                OutlinePiece::Braces(braces) => self.braces(braces),
                OutlinePiece::Token(_) if rule == Rule::text_block => self.text_block(text),
                OutlinePiece::Token(_) => self.line().push(text),
            }
        }
    }

    fn braces(&mut self, braces: &Braces<'a>) {
        let is_empty = braces.entries.is_empty() && braces.comment.is_none();
        let short = (braces.is_on_one_line || is_empty).then(|| braces_on_one_line(braces));
        if let Some(text) = short.filter(|text| is_empty || self.line().width + text.width() <= WIDTH) {
            return self.line().push(&text);
        }
        let indent = self.line().indent;
        self.line().push("{");
        self.line().comment = braces.comment;
        self.entries(braces, indent + INDENT);
        self.begin_line(indent);
        self.line().push("}");
    }

    /// Only the indentation that all its lines share is changed, which is no part of the text.
    fn text_block(&mut self, block: &str) {
        let (indent, lines) = (self.line().indent, block.split('\n').collect::<Vec<_>>());
        let content = &lines[1..lines.len() - 1];
        let trimmed: Vec<&str> = content.iter().map(|line| line.trim_end_matches([' ', '\t'])).collect();
        let shared = common_indentation(&trimmed);
        self.line().push("\"\"\"");
        for (line, trimmed) in content.iter().zip(trimmed) {
            self.begin_line(indent + INDENT);
            self.line().push(if trimmed.is_empty() { "" } else { &line[shared..] });
        }
        // A text block that follows on this line goes no deeper.
        self.begin_line(indent);
        self.line().push(&format!("{}\"\"\"", " ".repeat(INDENT)));
    }

    /// The comments of neighbouring lines are lined up.
    fn text(&self) -> String {
        let mut text = String::new();
        for group in self.lines.chunk_by(|a, b| a.has_trailing_comment() && b.has_trailing_comment()) {
            let column = group.iter().map(|line| line.width).max().unwrap_or(0) + BEFORE_COMMENT;
            for line in group {
                if line.comment.is_some() || !line.code.is_empty() {
                    text += &" ".repeat(line.indent);
                }
                text += &line.code;
                if line.has_trailing_comment() {
                    text += &" ".repeat(column - line.width);
                }
                text += line.comment.unwrap_or("").trim_end_matches([' ', '\t']);
                text.push('\n');
            }
        }
        text
    }
}

/// The width of what stands before an arm's `=>`, if that is short and plain.
fn condition_width(entry: &OutlineEntry) -> Option<usize> {
    let is_plain = |piece: &OutlinePiece| matches!(piece, OutlinePiece::Token(_)) && piece.is_on_one_line();
    let is_arrow = |piece: &OutlinePiece| matches!(piece, OutlinePiece::Token(SourceToken { rule: Rule::arrow, .. }));
    let condition = &entry.pieces[..entry.pieces.iter().position(is_arrow)?];
    condition.iter().all(is_plain).then(|| on_one_line(condition).width()).filter(|width| *width <= WIDEST_ALIGNED)
}

fn on_one_line(pieces: &[OutlinePiece]) -> String {
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 && is_spaced(&pieces[index - 1], piece) {
            text.push(' ');
        }
        match piece {
            OutlinePiece::Token(token) => text += token.text,
            OutlinePiece::Braces(braces) => text += &braces_on_one_line(braces),
        }
    }
    text
}

fn braces_on_one_line(braces: &Braces) -> String {
    let entries: Vec<String> = braces.entries.iter().map(|entry| on_one_line(&entry.pieces)).collect();
    if entries.is_empty() {
        "{}".into()
    } else {
        format!("{{ {} }}", entries.join(if braces.is_table { ", " } else { "; " }))
    }
}

/// Whether a space goes between two neighbours on a line.
fn is_spaced(before: &OutlinePiece, after: &OutlinePiece) -> bool {
    use Rule::*;
    let binds_right = match before {
        OutlinePiece::Token(SourceToken { text: "(" | "[", .. } | SourceToken { rule: negate | slice, .. }) => true,
        // The range of `lines 2..` may have no end.
        OutlinePiece::Token(SourceToken { rule: range, .. }) => !matches!(
            after,
            OutlinePiece::Token(SourceToken {
                text: "columns" | "else" | "when" | "points" | "as" | "for" | "if" | "=>",
                ..
            }) | OutlinePiece::Braces(_)
        ),
        _ => false,
    };
    let binds_left = match after {
        OutlinePiece::Token(
            SourceToken { text: ")" | "]" | ",", .. } | SourceToken { rule: colon | slice | member | range, .. },
        ) => true,
        OutlinePiece::Token(SourceToken { text: "(" | "[", rule }) => {
            matches!(rule, named | step | parameters | names | subscript)
        }
        _ => false,
    };
    !binds_right && !binds_left
}
