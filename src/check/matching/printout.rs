//! A program's output in tokens and lines.

use std::ops::{Deref, Range};

use unicode_width::UnicodeWidthStr;

use crate::base::source::with_plain_line_ends;
use crate::base::source::wording::{quote, safe_line, shorten};
use crate::base::words::{Token, TokenKind, Tokens};

/// No more signs and line ends than this stand between two parts of an answer.
const MOST_SIGNS: usize = 1000;

/// `output` without what is no part of any answer: colour codes, and the wrappers that NumPy prints.
pub fn cleaned(output: &str) -> String {
    let text = with_plain_line_ends(anstream::adapter::strip_str(output.trim_start_matches('\u{feff}')).to_string());
    let text = if text.contains('−') { text.replace('−', "-") } else { text };
    let mut pieces = text.split("np.");
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
        let wrapped = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        match (name, wrapped) {
            _ if plain.ends_with(char::is_alphanumeric) => plain.extend(["np.", piece]),
            ("True_" | "False_", _) => plain.extend([name.trim_end_matches('_'), rest]),
            (_, Some((value, rest))) if !value.contains(['(', '\n']) => plain.extend([value, rest]),
            _ => plain.extend(["np.", piece]),
        }
    }
    plain
}

/// A piece of text to be read: a whole output, or the lines of it that answer one case.
#[derive(Clone, Copy)]
pub struct OutputText<'a> {
    pub text: &'a str,
    /// How many lines of the output stand before it.
    pub lines_before: usize,
}

/// The reason why an answer cannot be read whole, and where reading stopped.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub why: String,
    /// The line on which reading stopped, with a mark under the place.
    pub place: Option<String>,
    /// How many tokens were passed before that.
    pub progress: usize,
}

/// A text that a program printed, cut into tokens, with questions about its lines and punctuation.
pub struct Printout<'a> {
    tokens: Tokens<'a>,
    lines_before: usize,
    /// Whether the cases were sent together, so that a list ends with its line.
    pub is_of_cases: bool,
}

impl<'a> OutputText<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, lines_before: 0 }
    }
}

impl Unreadable {
    pub fn new(why: impl Into<String>) -> Self {
        Self { why: why.into(), place: None, progress: 0 }
    }
}

impl<'a> Deref for Printout<'a> {
    type Target = Tokens<'a>;

    fn deref(&self) -> &Tokens<'a> {
        &self.tokens
    }
}

/// Whether two ranges of tokens share one.
pub fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

impl<'a> Printout<'a> {
    pub fn new(OutputText { text, lines_before }: OutputText<'a>, is_of_cases: bool) -> Self {
        Self { tokens: Tokens::new(text), lines_before, is_of_cases }
    }

    /// The signs and line ends from `at` on.
    pub fn signs_from(&self, at: usize) -> Range<usize> {
        let signs = (at..self.len()).take(MOST_SIGNS).take_while(|&at| self.is_punctuation(at));
        at..at + signs.count()
    }

    /// The signs and line ends just before `at`.
    pub fn signs_before(&self, at: usize) -> Range<usize> {
        at - (0..at).rev().take(MOST_SIGNS).take_while(|&at| self.is_punctuation(at)).count()..at
    }

    pub fn is_punctuation(&self, at: usize) -> bool {
        matches!(self.kind(at), TokenKind::Sign | TokenKind::LineEnd)
    }

    pub fn has_line_end(&self, mut range: Range<usize>) -> bool {
        range.any(|at| self.kind(at) == TokenKind::LineEnd)
    }

    pub fn has_sign(&self, range: Range<usize>, signs: &[&str]) -> bool {
        self.range(range).any(|token| signs.contains(&token.text))
    }

    /// The nearest word or number before `at` on its line.
    pub fn previous_on_line(&self, at: usize) -> Option<usize> {
        let signs = self.signs_before(at);
        signs.start.checked_sub(1).filter(|_| !self.has_line_end(signs))
    }

    /// The nearest word or number from `at` on, on its line.
    pub fn next_on_line(&self, at: usize) -> Option<usize> {
        let signs = self.signs_from(at);
        Some(signs.end).filter(|&next| next < self.len() && !self.has_line_end(signs))
    }

    pub fn has_own_lines(&self, span: &Range<usize>) -> bool {
        self.previous_on_line(span.start).is_none() && self.next_on_line(span.end).is_none()
    }

    /// The tokens of the line that has the token `at`, without its end.
    pub fn line(&self, at: usize) -> Range<usize> {
        const IN_LINE: [TokenKind; 4] = [TokenKind::Number, TokenKind::Suffix, TokenKind::Word, TokenKind::Sign];
        self.skip_back(at, &IN_LINE)..self.skip(at, &IN_LINE)
    }

    /// The lines that begin in `range`.
    pub fn lines(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        range.filter(|&at| at == 0 || self.kind(at - 1) == TokenKind::LineEnd).map(|at| self.line(at))
    }

    pub fn excerpt(&self, range: Range<usize>, lines_before: usize) -> OutputText<'a> {
        OutputText { text: &self.text[self.offset(range.start)..self.offset(range.end)], lines_before }
    }

    /// The word that begins with the token `at`, in quotes.
    pub fn word_at(&self, at: usize) -> String {
        let goes_on =
            |token: &Token| token.is_glued && (!token.is_punctuation() || matches!(token.text, "_" | "." | "-" | "/"));
        let length = 1 + self.range(at + 1..at + 20).take_while(goes_on).count();
        quote(self.text_of(at..at + length))
    }

    /// The number of the line of the output that has the token `at`.
    pub fn line_number(&self, at: usize) -> usize {
        self.lines_before + self.text[..self.offset(at)].matches('\n').count() + 1
    }

    /// The line that has the token `at`, with a mark under it.
    pub fn marked_line(&self, at: usize) -> String {
        const MOST_AROUND: usize = 60;
        let (before, after) = self.text.split_at(self.offset(at));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before = match before.char_indices().nth_back(MOST_AROUND) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before.into(),
        };
        let (before, after) = (safe_line(&before), shorten(after.split('\n').next().unwrap_or_default(), MOST_AROUND));
        format!("{before}{after}\n{}^", " ".repeat(before.width()))
    }

    /// `reason` goes on from "reading stopped on line 2, at `to`".
    pub fn stop(&self, at: usize, reason: &str) -> Unreadable {
        let place = match self.kind(at) {
            _ if self.skip(at, &[TokenKind::LineEnd]) == self.len() => {
                let why = format!("reading stopped at the end of the answer{reason}");
                return Unreadable { why, place: None, progress: at };
            }
            TokenKind::LineEnd => format!("at the end of line {}", self.line_number(at)),
            _ => format!("on line {}, at {}", self.line_number(at), self.word_at(at)),
        };
        Unreadable { why: format!("reading stopped {place}{reason}"), place: Some(self.marked_line(at)), progress: at }
    }
}
