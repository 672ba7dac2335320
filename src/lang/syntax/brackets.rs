//! A first pass over brackets, strings and text blocks.
//!
//! It finds what a parser cannot say well (an opening that is never closed), bounds what the
//! parser will be given, and cuts the file into parts that parse, or fail, apart from each other.

use std::ops::Range;

use super::keywords::{Keyword, first_word};
use crate::base::source::wording::{lookalike, quote};
use crate::base::source::{Diagnostic, Span};

const MAX_NESTING: usize = 100;
/// Bytes outside text blocks, strings, comments and spacing: in a file, and in one of its blocks.
const MAX_FILE_CODE: usize = 32 << 20;
const MAX_BLOCK_CODE: usize = 4 << 20;
const MAX_ERRORS: usize = 20;
const FENCE: &str = "\"\"\"";

pub struct SplitFile {
    pub parts: Vec<Chunk>,
    pub comments: Vec<Span>,
}

/// A top-level block with the lines before it or, if it has errors, alone.
pub struct Chunk {
    pub span: Span,
    pub errors: Vec<Diagnostic>,
}

pub fn divide(span: &Span) -> SplitFile {
    let mut divider =
        Splitter { span, division: SplitFile { parts: Vec::new(), comments: Vec::new() }, code: 0, is_wary: false };
    let mut at = 0;
    while at < span.text().len() {
        at = divider.part_at(at);
    }
    divider.division
}

pub fn comments_in(span: &Span) -> Vec<Span> {
    divide(span).comments
}

struct Splitter<'a> {
    span: &'a Span,
    division: SplitFile,
    code: usize,
    /// A block has swallowed the next one. From then on a heading ends any block, which keeps the pass linear.
    is_wary: bool,
}

impl Splitter<'_> {
    /// Adds the part that begins at `start`, and returns where the next begins.
    fn part_at(&mut self, start: usize) -> usize {
        let text = self.span.text();
        let mut scan = ChunkScan::new(self.span, start, self.is_wary);
        let mut result = scan.part();
        if result.is_err() && scan.has_swallowed_heading {
            self.is_wary = true;
            scan = ChunkScan::new(self.span, start, true);
            result = scan.part();
        }
        self.code += scan.code;
        let end = match &result {
            _ if self.code > MAX_FILE_CODE => {
                scan.errors.push(scan.too_much_code("file", MAX_FILE_CODE));
                text.len()
            }
            Ok(()) => scan.at,
            Err(_) => next_heading(text, scan.at, scan.heading),
        };
        let parts = &mut self.division.parts;
        // The `}` that is too many may be any of those of the block before.
        let is_overclosed = result.is_err() && scan.heading.is_none() && text[scan.at..].starts_with('}');
        scan.errors.extend(result.err());
        let own_start =
            scan.heading.filter(|_| !scan.errors.is_empty() && scan.is_clean_before_heading).unwrap_or(start);
        if own_start > start {
            parts.push(Chunk { span: scan.at(start..own_start), errors: Vec::new() });
        }
        let mut part = Chunk { span: scan.at(own_start..end), errors: scan.errors };
        if let Some(before) = parts.pop_if(|_| is_overclosed) {
            part = Chunk { span: before.span.to(&part.span), errors: [before.errors, part.errors].concat() };
        }
        parts.push(part);
        self.division.comments.extend(scan.comments);
        end
    }
}

/// Whether `text` begins as only an import, a scenario or a `rules` block does.
fn is_heading(text: &str) -> bool {
    let word = first_word(text);
    let rest = text[word.len()..].trim_start_matches([' ', '\t']);
    match word {
        "scenario" | "import" => rest.starts_with(['"', '“', '„']),
        "rules" => {
            let name = first_word(rest);
            !name.is_empty() && rest[name.len()..].trim_start_matches([' ', '\t']).starts_with('{')
        }
        _ => false,
    }
}

/// The first heading that begins a line at `from` or later, other than the part's `own`.
fn next_heading(text: &str, from: usize, own: Option<usize>) -> usize {
    let later_lines = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    let unindented = later_lines.map(|start| text.len() - text[start..].trim_start_matches([' ', '\t']).len());
    [from].into_iter().chain(unindented).find(|&at| Some(at) != own && is_heading(&text[at..])).unwrap_or(text.len())
}

/// The pass over one part.
struct ChunkScan<'a> {
    span: &'a Span,
    text: &'a str,
    at: usize,
    /// Offsets of the brackets that are open.
    open: Vec<usize>,
    /// The first `{` whose `}` is indented less, and so may be another's.
    mutant: Option<usize>,
    /// The offset of the last heading outside any bracket.
    heading: Option<usize>,
    is_clean_before_heading: bool,
    ends_at_heading: bool,
    has_swallowed_heading: bool,
    code: usize,
    comments: Vec<Span>,
    /// Errors after which the scan could go on.
    errors: Vec<Diagnostic>,
}

impl<'a> ChunkScan<'a> {
    fn new(span: &'a Span, at: usize, ends_at_heading: bool) -> Self {
        Self {
            span,
            text: span.text(),
            at,
            open: Vec::new(),
            mutant: None,
            heading: None,
            is_clean_before_heading: true,
            ends_at_heading,
            has_swallowed_heading: false,
            code: 0,
            comments: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn at(&self, range: Range<usize>) -> Span {
        self.span.narrow(&self.text[range])
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find('\n').map_or(self.text.len(), |length| from + length)
    }

    /// Goes to the end of the first block, or of the text. After an error, `at` is where it was met.
    fn part(&mut self) -> Result<(), Diagnostic> {
        let mut begins_line = true;
        while let Some(c) = self.text[self.at..].chars().next() {
            let (at, mut next) = (self.at, self.at + c.len_utf8());
            if matches!(c, ' ' | '\t' | '\n') {
                begins_line |= c == '\n';
                self.at = next;
                continue;
            }
            if std::mem::take(&mut begins_line) && is_heading(&self.text[at..]) {
                if self.open.is_empty() {
                    (self.heading, self.is_clean_before_heading) = (Some(at), self.errors.is_empty());
                } else if self.ends_at_heading {
                    break;
                } else {
                    self.has_swallowed_heading = true;
                }
            }
            match c {
                '#' => {
                    next = self.line_end(at);
                    self.comments.push(self.at(at..next));
                }
                '"' if self.text[at..].starts_with(FENCE) => next = self.text_block(at)?,
                '"' => next = self.string(at)?,
                '(' | '[' | '{' if self.open.len() == MAX_NESTING => {
                    return Err(Diagnostic::at(
                        &self.at(at..next),
                        format!("brackets are nested more than {MAX_NESTING} deep"),
                    ));
                }
                '(' | '[' | '{' => self.open.push(at),
                ')' | ']' | '}' => self.close(at)?,
                _ if c.is_ascii() => {}
                _ => next = self.foreign(at, c),
            }
            self.code += 1;
            if self.code > MAX_BLOCK_CODE {
                return Err(self.too_much_code("block", MAX_BLOCK_CODE));
            }
            self.at = next;
            if c == '}' && self.open.is_empty() {
                break;
            }
        }
        self.open.last().map_or(Ok(()), |&innermost| Err(self.unclosed(self.mutant.unwrap_or(innermost))))
    }

    fn too_much_code(&self, what: &str, limit: usize) -> Diagnostic {
        let message = format!("this {what} has more than {} MB of code", limit >> 20);
        Diagnostic::at(&self.at(self.at..self.at), message).note("maps and other texts do not count")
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
        if bracket == "}" && self.mutant.is_none() && !self.open.is_empty() && begins_line() {
            let depth = |offset: usize| self.at(offset..offset).indentation().len();
            self.mutant = (depth(at) < depth(opening)).then_some(opening);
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
            } else if line.trim_end().ends_with(FENCE) && Keyword::named(first_word(line)).is_some() {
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
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error.note("word processors and PDFs put these in").help(cure));
        }
        if !matches!(c, '“' | '„' | '‘') {
            return next;
        }
        let on_line = self.text[next..].char_indices().take_while(|(_, c)| *c != '\n');
        let closing = on_line.take(1000).find(|(_, c)| matches!(c, '”' | '“' | '’' | '"'));
        closing.map_or(next, |(length, closing)| next + length + closing.len_utf8())
    }
}

fn closer(opening: &str) -> &'static str {
    match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
