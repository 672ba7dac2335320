//! A first pass, which pairs the brackets and reports the flaws that the scanner finds.
//!
//! It finds what a parser cannot say well (an opening that is never closed), bounds what the
//! parser will be given, and cuts the file into chunks that parse, or fail, apart from each other.
//!
//! ```text
//! scenario "a" { cost max(1 }     a chunk with the error "this `(` is never closed"
//! scenario "b" { cost 2 }         a sound chunk, which is still checked
//! ```

use std::ops::Range;

use super::scanner::{FENCE, Flaw, LexemeKind, is_heading, lexeme_at};
use crate::base::source::wording::{lookalike, quote};
use crate::base::source::{Diagnostic, Span};

const MAX_NESTING: usize = 100;
/// Bytes outside text blocks, strings, comments and spacing: in a file, and in one of its blocks.
const MAX_FILE_CODE: usize = 32 << 20;
const MAX_BLOCK_CODE: usize = 4 << 20;
const MAX_ERRORS: usize = 20;

/// This is a file cut into chunks, with all its comments.
pub struct SplitFile {
    pub chunks: Vec<Chunk>,
    pub comments: Vec<Span>,
}

/// A chunk is a top-level block with the lines before it or, if it has errors, the block alone.
pub struct Chunk {
    pub span: Span,
    /// If there are any, the chunk is not parsed.
    pub errors: Vec<Diagnostic>,
}

pub fn split_into_chunks(span: &Span) -> SplitFile {
    let file = SplitFile { chunks: Vec::new(), comments: Vec::new() };
    let mut splitter = Splitter { span, file, code_size: 0, headings_end_blocks: false };
    let mut at = 0;
    while at < span.text().len() {
        at = splitter.add_chunk(at);
    }
    splitter.file
}

pub fn comments_in(span: &Span) -> Vec<Span> {
    split_into_chunks(span).comments
}

/// The first error in the brackets, strings and text blocks of `span`, if it has any.
pub(super) fn check_brackets(span: &Span) -> Result<(), Diagnostic> {
    let mut errors = split_into_chunks(span).chunks.into_iter().flat_map(|chunk| chunk.errors);
    errors.next().map_or(Ok(()), Err)
}

/// The splitter cuts a file into chunks, one after another.
struct Splitter<'a> {
    span: &'a Span,
    file: SplitFile,
    /// The size of all chunks so far, as `MAX_FILE_CODE` counts it.
    code_size: usize,
    /// Set once an unclosed block has run over the next one's heading. It keeps the pass linear.
    headings_end_blocks: bool,
}

impl Splitter<'_> {
    /// Adds the chunk that begins at `start`, and returns where the next begins.
    fn add_chunk(&mut self, start: usize) -> usize {
        let text = self.span.text();
        let mut scan = ChunkScan::new(self.span, start, self.headings_end_blocks);
        let mut result = scan.run();
        if result.is_err() && scan.has_passed_heading {
            self.headings_end_blocks = true;
            scan = ChunkScan::new(self.span, start, true);
            result = scan.run();
        }
        self.code_size += scan.code_size;
        let end = if self.code_size > MAX_FILE_CODE {
            scan.errors.push(scan.too_much_code("file", MAX_FILE_CODE));
            text.len()
        } else if result.is_ok() {
            scan.at
        } else {
            next_heading(text, scan.at, scan.heading)
        };
        let has_extra_brace = result.is_err() && scan.heading.is_none() && text[scan.at..].starts_with('}');
        scan.errors.extend(result.err());

        // The sound lines before a broken block, such as imports, make a chunk of their own.
        let chunks = &mut self.file.chunks;
        let chunk_start = match scan.heading {
            Some(heading) if !scan.errors.is_empty() && scan.is_clean_before_heading => heading,
            _ => start,
        };
        if chunk_start > start {
            chunks.push(Chunk { span: scan.span_of(start..chunk_start), errors: Vec::new() });
        }
        let mut chunk = Chunk { span: scan.span_of(chunk_start..end), errors: scan.errors };
        // The `}` that is too many may be any of those of the block before.
        if has_extra_brace && let Some(before) = chunks.pop() {
            chunk = Chunk { span: before.span.to(&chunk.span), errors: [before.errors, chunk.errors].concat() };
        }
        chunks.push(chunk);
        self.file.comments.extend(scan.comments);
        end
    }
}

/// The first heading that begins a line at `from` or later, other than the chunk's own, at `current`.
fn next_heading(text: &str, from: usize, current: Option<usize>) -> usize {
    let later_lines = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    let unindented = later_lines.map(|start| text.len() - text[start..].trim_start_matches([' ', '\t']).len());
    [from]
        .into_iter()
        .chain(unindented)
        .find(|&at| Some(at) != current && is_heading(&text[at..]))
        .unwrap_or(text.len())
}

/// This is the state of the pass over one chunk.
struct ChunkScan<'a> {
    span: &'a Span,
    text: &'a str,
    /// The offset of the next lexeme.
    at: usize,
    /// Offsets of the brackets that are open.
    open: Vec<usize>,
    /// The first `{` whose `}` is indented less, and so may be another's.
    misindented: Option<usize>,
    /// The offset of the last heading outside any bracket.
    heading: Option<usize>,
    /// Whether no error came before `heading`.
    is_clean_before_heading: bool,
    /// Whether a heading inside brackets ends the chunk.
    ends_at_heading: bool,
    /// Whether the scan has gone past a heading inside brackets.
    has_passed_heading: bool,
    code_size: usize,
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
            misindented: None,
            heading: None,
            is_clean_before_heading: true,
            ends_at_heading,
            has_passed_heading: false,
            code_size: 0,
            comments: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn span_of(&self, range: Range<usize>) -> Span {
        self.span.narrow(&self.text[range])
    }

    /// Goes to the end of the first block, or of the text. After an error, `at` is where it was met.
    fn run(&mut self) -> Result<(), Diagnostic> {
        let mut begins_line = true;
        while let Some(lexeme) = lexeme_at(self.text, self.at) {
            let at = self.at;
            let mut next = lexeme.end;
            if matches!(lexeme.kind, LexemeKind::Space | LexemeKind::LineEnd) {
                begins_line |= lexeme.kind == LexemeKind::LineEnd;
                self.at = next;
                continue;
            }
            if std::mem::take(&mut begins_line) && is_heading(&self.text[at..]) {
                if self.open.is_empty() {
                    self.heading = Some(at);
                    self.is_clean_before_heading = self.errors.is_empty();
                } else if self.ends_at_heading {
                    break;
                } else {
                    self.has_passed_heading = true;
                }
            }
            if let Some(flaw) = lexeme.flaw {
                next = self.report_flaw(at, flaw)?;
            }
            match lexeme.kind {
                LexemeKind::Comment => self.comments.push(self.span_of(at..next)),
                LexemeKind::Open(_) if self.open.len() == MAX_NESTING => {
                    let message = format!("brackets are nested more than {MAX_NESTING} deep");
                    return Err(Diagnostic::at(&self.span_of(at..next), message));
                }
                LexemeKind::Open(_) => self.open.push(at),
                LexemeKind::Close(_) => self.close(at)?,
                LexemeKind::Other(c) if !c.is_ascii() => next = self.report_lookalike(at, c),
                _ => {}
            }
            self.code_size += 1;
            if self.code_size > MAX_BLOCK_CODE {
                return Err(self.too_much_code("block", MAX_BLOCK_CODE));
            }
            self.at = next;
            if lexeme.kind == LexemeKind::Close('}') && self.open.is_empty() {
                break;
            }
        }
        match self.open.last() {
            Some(&innermost) => Err(self.unclosed(self.misindented.unwrap_or(innermost))),
            None => Ok(()),
        }
    }

    fn too_much_code(&self, what: &str, limit: usize) -> Diagnostic {
        let message = format!("this {what} has more than {} MB of code", limit >> 20);
        Diagnostic::at(&self.span_of(self.at..self.at), message).note("maps and other texts do not count")
    }

    fn unclosed(&self, opening: usize) -> Diagnostic {
        let bracket = &self.text[opening..=opening];
        let error = Diagnostic::error(format!("this `{bracket}` is never closed"));
        error.label(&self.span_of(opening..opening + 1), format!("needs a `{}`", closer(bracket)))
    }

    /// Pairs the closing bracket at `at` with the innermost open one.
    fn close(&mut self, at: usize) -> Result<(), Diagnostic> {
        let bracket = &self.text[at..=at];
        let Some(opening) = self.open.pop() else {
            return Err(Diagnostic::at(&self.span_of(at..at + 1), format!("this `{bracket}` closes nothing")));
        };
        if closer(&self.text[opening..=opening]) != bracket {
            return Err(self.unclosed(opening).label(&self.span_of(at..at + 1), "reached first"));
        }
        let begins_line = || self.text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        if bracket == "}" && self.misindented.is_none() && !self.open.is_empty() && begins_line() {
            let depth = |offset: usize| self.span_of(offset..offset).indentation().len();
            self.misindented = (depth(at) < depth(opening)).then_some(opening);
        }
        Ok(())
    }

    /// The error for the string or text block at `opening` or, if the scan can go on, the offset to go on from.
    fn report_flaw(&mut self, opening: usize, flaw: Flaw) -> Result<usize, Diagnostic> {
        let fence = opening..opening + FENCE.len();
        Err(match flaw {
            Flaw::CurlyQuote(at, c) => return Ok(self.report_lookalike(at, c)),
            Flaw::UnknownEscape(place) => {
                let escape = self.span_of(place);
                Diagnostic::at(&escape, format!("unknown escape {}", quote(escape.text())))
                    .help("a string knows `\\\"`, `\\\\`, `\\n` and `\\t`; in a path, use `/`")
            }
            Flaw::UnclosedString => Diagnostic::error("this string is never closed")
                .label(&self.span_of(opening..opening + 1), "needs a `\"` on this line")
                .help("text of several lines goes between `\"\"\"` and `\"\"\"`"),
            Flaw::TextAfterFence => Diagnostic::at(&self.span_of(fence), "an opening `\"\"\"` must end its line")
                .help("begin the text on the next line"),
            Flaw::UnclosedTextBlock => Diagnostic::error("this `\"\"\"` is never closed")
                .label(&self.span_of(fence), "needs a `\"\"\"` at the start of a later line"),
        })
    }

    /// Reports `c` if it is a typographic character, and returns where to go on: after it, or after the string that it
    /// opens.
    fn report_lookalike(&mut self, at: usize, c: char) -> usize {
        let next = at + c.len_utf8();
        let Some((name, help)) = lookalike(c) else { return next };
        let error = Diagnostic::at(&self.span_of(at..next), format!("this is {name} (U+{:04X})", u32::from(c)));
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error.note("word processors and PDFs put these in").help(help));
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
