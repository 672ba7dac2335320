//! A first pass over brackets, strings and text blocks.
//!
//! It finds what a parser cannot say well (an opening that is never closed), bounds what the
//! parser will be given, and cuts the file into pieces that parse independently.

use std::ops::Range;

use super::stray::{KEYWORDS, first_word};
use crate::source::wording::{lookalike, quote};
use crate::source::{Diagnostic, Span};

const MAX_NESTING: usize = 100;
/// Bytes outside text blocks, strings, comments and spacing: in a file, and in one of its blocks.
const MAX_FILE_CODE: usize = 32 << 20;
const MAX_BLOCK_CODE: usize = 4 << 20;
const MAX_ERRORS: usize = 20;
const FENCE: &str = "\"\"\"";

/// The top-level pieces of `span`.
pub fn outline(span: &Span) -> Result<Vec<Span>, Vec<Diagnostic>> {
    let mut scan = Scan { span, text: span.text(), open: Vec::new(), suspect: None, errors: Vec::new() };
    match scan.pieces() {
        Ok(pieces) if scan.errors.is_empty() => return Ok(pieces),
        Ok(_) => {}
        Err(error) => scan.errors.push(error),
    }
    Err(scan.errors)
}

struct Scan<'a> {
    span: &'a Span,
    text: &'a str,
    /// Offsets of the brackets that are open.
    open: Vec<usize>,
    /// The first `{` in this piece whose `}` is indented less, and so may be another's.
    suspect: Option<usize>,
    /// Errors after which the scan could go on.
    errors: Vec<Diagnostic>,
}

impl Scan<'_> {
    fn at(&self, range: Range<usize>) -> Span {
        self.span.narrow(&self.text[range])
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find('\n').map_or(self.text.len(), |length| from + length)
    }

    fn pieces(&mut self) -> Result<Vec<Span>, Diagnostic> {
        let (mut pieces, mut piece_start, mut at) = (Vec::new(), 0, 0);
        let (mut file_code, mut block_code) = (0, 0);
        while let Some(c) = self.text[at..].chars().next() {
            let mut next = at + c.len_utf8();
            match c {
                ' ' | '\t' | '\n' => {
                    at = next;
                    continue;
                }
                '#' => next = self.line_end(at),
                '"' if self.text[at..].starts_with(FENCE) => next = self.text_block(at)?,
                '"' => next = self.string(at)?,
                '(' | '[' | '{' if self.open.len() == MAX_NESTING => {
                    return Err(Diagnostic::at(
                        &self.at(at..next),
                        format!("brackets are nested more than {MAX_NESTING} deep"),
                    ));
                }
                '(' | '[' | '{' => self.open.push(at),
                ')' | ']' | '}' => {
                    self.close(at)?;
                    if c == '}' && self.open.is_empty() {
                        pieces.push(self.at(piece_start..next));
                        (piece_start, block_code, self.suspect) = (next, 0, None);
                    }
                }
                _ if c.is_ascii() => {}
                _ => next = self.foreign(at, c),
            }
            (file_code, block_code) = (file_code + 1, block_code + 1);
            if file_code > MAX_FILE_CODE || block_code > MAX_BLOCK_CODE {
                let (what, limit) =
                    if block_code > MAX_BLOCK_CODE { ("block", MAX_BLOCK_CODE) } else { ("file", MAX_FILE_CODE) };
                let message = format!("this {what} has more than {} MB of code", limit >> 20);
                return Err(Diagnostic::at(&self.at(at..next), message).note("maps and other texts do not count"));
            } else if self.errors.len() == MAX_ERRORS {
                return Ok(pieces);
            }
            at = next;
        }
        if let Some(&innermost) = self.open.last() {
            return Err(self.unclosed(self.suspect.unwrap_or(innermost)));
        }
        pieces.push(self.at(piece_start..at));
        Ok(pieces)
    }

    fn unclosed(&self, opening: usize) -> Diagnostic {
        let bracket = &self.text[opening..=opening];
        let error = Diagnostic::error(format!("this `{bracket}` is never closed"));
        error.label(&self.at(opening..opening + 1), format!("needs a `{}`", closer(bracket)))
    }

    fn close(&mut self, at: usize) -> Result<(), Diagnostic> {
        let bracket = &self.text[at..=at];
        let Some(opening) = self.open.pop() else {
            return Err(Diagnostic::at(&self.at(at..at + 1), format!("this `{bracket}` closes nothing")));
        };
        if closer(&self.text[opening..=opening]) != bracket {
            return Err(self.unclosed(opening).label(&self.at(at..at + 1), "reached first"));
        }
        let begins_line = || self.text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        if bracket == "}" && self.suspect.is_none() && !self.open.is_empty() && begins_line() {
            let depth = |offset: usize| self.at(offset..offset).indentation().len();
            self.suspect = (depth(at) < depth(opening)).then_some(opening);
        }
        Ok(())
    }

    fn string(&mut self, opening: usize) -> Result<usize, Diagnostic> {
        let mut chars = self.text[opening + 1..].char_indices().map(|(index, c)| (opening + 1 + index, c));
        let mut curly = None;
        while let Some((at, c)) = chars.next() {
            match c {
                '"' => return Ok(at + 1),
                '\n' => break,
                '”' | '“' => curly = Some((at, c)),
                '\\' => match chars.next() {
                    Some((_, '"' | '\\' | 'n' | 't')) => {}
                    Some((_, '\n')) | None => break,
                    Some((_, other)) => {
                        let escape = self.at(at..at + 1 + other.len_utf8());
                        return Err(Diagnostic::at(&escape, format!("unknown escape {}", quote(escape.text())))
                            .help("a string knows `\\\"`, `\\\\`, `\\n` and `\\t`; in a path, use `/`"));
                    }
                },
                _ => {}
            }
        }
        if let Some((at, c)) = curly {
            return Ok(self.foreign(at, c));
        }
        Err(Diagnostic::error("this string is never closed")
            .label(&self.at(opening..opening + 1), "needs a `\"` on this line")
            .help("text of several lines goes between `\"\"\"` and `\"\"\"`"))
    }

    fn text_block(&self, opening: usize) -> Result<usize, Diagnostic> {
        let fence = self.at(opening..opening + FENCE.len());
        let mut end = self.line_end(opening);
        if !self.text[opening + FENCE.len()..end].trim_matches([' ', '\t']).is_empty() {
            return Err(
                Diagnostic::at(&fence, "an opening `\"\"\"` must end its line").help("begin the text on the next line")
            );
        }
        while end < self.text.len() {
            let start = end + 1;
            end = self.line_end(start);
            let line = self.text[start..end].trim_start_matches([' ', '\t']);
            if line.starts_with(FENCE) {
                return Ok(end - line.len() + FENCE.len());
            } else if line.trim_end().ends_with(FENCE) && KEYWORDS.iter().any(|(word, _)| *word == first_word(line)) {
                // The next block opens here, so the fence after it is not ours.
                break;
            }
        }
        Err(Diagnostic::error("this `\"\"\"` is never closed")
            .label(&fence, "needs a `\"\"\"` at the start of a later line"))
    }

    /// Reports a typographic character. The rest of a curly-quoted string is skipped.
    fn foreign(&mut self, at: usize, c: char) -> usize {
        let next = at + c.len_utf8();
        let Some((name, cure)) = lookalike(c) else { return next };
        let error = Diagnostic::at(&self.at(at..next), format!("this is {name} (U+{:04X})", u32::from(c)));
        self.errors.push(error.note("word processors and PDFs put these in").help(cure));
        let rest = &self.text[next..self.line_end(next)];
        let closing = rest.char_indices().find(|(_, c)| matches!(c, '”' | '“' | '’' | '"'));
        match closing {
            Some((length, closing)) if matches!(c, '“' | '„' | '‘') => next + length + closing.len_utf8(),
            _ => next,
        }
    }
}

fn closer(opening: &str) -> &'static str {
    match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
