//! The one scan that tells code from comments, strings and text blocks, and finds the brackets in it.
//!
//! It never fails, so it serves both the check before parsing and the editor, whose text is often half written.
//! `f("a # b` is `Other`, `Open`, and a `String` that runs to the end of its line with the flaw `UnclosedString`.

use std::ops::Range;

use super::keywords::{Keyword, first_word};

/// What opens and closes a text block.
pub(super) const FENCE: &str = "\"\"\"";

/// A lexeme is a whole comment, string or text block, or else a single character.
pub struct Lexeme {
    pub kind: LexemeKind,
    /// The offset just after it.
    pub end: usize,
    /// Whether text typed at `end` would be part of it, as it is of a comment or of a string that is not closed.
    pub is_open_ended: bool,
    pub(super) flaw: Option<Flaw>,
}

/// This says what a lexeme is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LexemeKind {
    /// A space or a tab.
    Space,
    LineEnd,
    Comment,
    String,
    TextBlock,
    /// `(`, `[` or `{`.
    Open(char),
    /// `)`, `]` or `}`.
    Close(char),
    Other(char),
}

/// A flaw is the first thing that is wrong with a string or a text block.
pub(super) enum Flaw {
    /// The place of the backslash and the character after it.
    UnknownEscape(Range<usize>),
    /// The string is not closed, and the curly quote at this offset was probably meant to close it.
    CurlyQuote(usize, char),
    UnclosedString,
    /// The opening `"""` does not end its line.
    TextAfterFence,
    UnclosedTextBlock,
}

/// The lexeme that begins at `start`, or `None` at the end of the text.
#[inline]
pub fn lexeme_at(text: &str, start: usize) -> Option<Lexeme> {
    let c = text[start..].chars().next()?;
    let kind = match c {
        '#' => {
            let end = line_end(text, start);
            return Some(Lexeme { kind: LexemeKind::Comment, end, is_open_ended: true, flaw: None });
        }
        '"' if text[start..].starts_with(FENCE) => return Some(text_block(text, start)),
        '"' => return Some(string(text, start)),
        ' ' | '\t' => LexemeKind::Space,
        '\n' => LexemeKind::LineEnd,
        '(' | '[' | '{' => LexemeKind::Open(c),
        ')' | ']' | '}' => LexemeKind::Close(c),
        _ => LexemeKind::Other(c),
    };
    Some(Lexeme { kind, end: start + c.len_utf8(), is_open_ended: false, flaw: None })
}

/// The offset of the first `\n` at `from` or later, or the end of the text.
pub fn line_end(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |length| from + length)
}

/// Whether `text` begins as only an import, a scenario, or a `rules` or `question` block does.
///
/// After an unclosed bracket, such a heading is where reading starts afresh.
pub fn is_heading(text: &str) -> bool {
    let word = first_word(text);
    let rest = text[word.len()..].trim_start_matches([' ', '\t']);
    match word {
        "scenario" | "import" => rest.starts_with(['"', '“', '„']),
        "question" => {
            let after_name = lexeme_at(rest, 0).filter(|name| name.kind == LexemeKind::String);
            after_name.is_some_and(|name| rest[name.end..].trim_start_matches([' ', '\t']).starts_with('{'))
        }
        "rules" => {
            let name = first_word(rest);
            !name.is_empty() && rest[name.len()..].trim_start_matches([' ', '\t']).starts_with('{')
        }
        _ => false,
    }
}

/// A string that is not closed runs to the end of its line.
fn string(text: &str, opening: usize) -> Lexeme {
    let kind = LexemeKind::String;
    let mut unknown_escape = None;
    let mut curly_quote = None;
    let mut is_escaped = false;
    for (index, c) in text[opening..].char_indices().skip(1) {
        let at = opening + index;
        match c {
            '\n' => break,
            '"' | '\\' | 'n' | 't' if is_escaped => {}
            _ if is_escaped => _ = unknown_escape.get_or_insert(Flaw::UnknownEscape(at - 1..at + c.len_utf8())),
            '"' => return Lexeme { kind, end: at + 1, is_open_ended: false, flaw: unknown_escape },
            '”' | '“' => curly_quote = Some(Flaw::CurlyQuote(at, c)),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    let flaw = unknown_escape.or(curly_quote).unwrap_or(Flaw::UnclosedString);
    Lexeme { kind, end: line_end(text, opening), is_open_ended: true, flaw: Some(flaw) }
}

/// A text block with a flaw runs to the next `"""`, wherever that stands, or to the end of the text.
fn text_block(text: &str, opening: usize) -> Lexeme {
    let kind = LexemeKind::TextBlock;
    let inside = opening + FENCE.len();
    let flaw = match text_block_end(text, inside) {
        Ok(end) => return Lexeme { kind, end, is_open_ended: false, flaw: None },
        Err(flaw) => Some(flaw),
    };
    match text[inside..].find(FENCE) {
        Some(length) => Lexeme { kind, end: inside + length + FENCE.len(), is_open_ended: false, flaw },
        None => Lexeme { kind, end: text.len(), is_open_ended: true, flaw },
    }
}

/// The offset after the closing `"""`, which must begin a line. `inside` is the offset after the opening one.
fn text_block_end(text: &str, inside: usize) -> Result<usize, Flaw> {
    let mut end = line_end(text, inside);
    if !text[inside..end].trim_matches([' ', '\t']).is_empty() {
        return Err(Flaw::TextAfterFence);
    }
    while end < text.len() {
        let start = end + 1;
        end = line_end(text, start);
        let line = text[start..end].trim_start_matches([' ', '\t']);
        if line.starts_with(FENCE) {
            return Ok(end - line.len() + FENCE.len());
        } else if line.trim_end().ends_with(FENCE) && Keyword::named(first_word(line)).is_some() {
            // The next block opens here, so the fence after it is not ours.
            break;
        }
    }
    Err(Flaw::UnclosedTextBlock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_written_text_has_an_end_too() {
        let cases = [
            ("# a \"b\nc", "# a \"b", true),
            ("\"a\\\"#\" b", "\"a\\\"#\"", false),
            ("\"a\\q\" b", "\"a\\q\"", false),
            ("\"a\\\nb\"", "\"a\\", true),
            ("\"\"\"\n a\"\"\"\n \"\"\" b", "\"\"\"\n a\"\"\"\n \"\"\"", false),
            ("\"\"\"a\"\"\" b", "\"\"\"a\"\"\"", false),
            ("\"\"\"\n a }", "\"\"\"\n a }", true),
        ];
        for (text, expected, is_open_ended) in cases {
            let lexeme = lexeme_at(text, 0).unwrap();
            assert_eq!((&text[..lexeme.end], lexeme.is_open_ended), (expected, is_open_ended));
        }
    }
}
