//! A program's output in tokens and lines.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::source::with_plain_line_ends;
use crate::source::wording::{quote, safe_line, shorten};
use crate::words::{Kind, Token, split};

/// `output` without what is no part of any answer: colour codes, and the wrappers that NumPy prints.
pub fn cleaned(output: &str) -> String {
    let text = with_plain_line_ends(anstream::adapter::strip_str(output.trim_start_matches('\u{feff}')).to_string());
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

/// The names in `deque([…])` and `array([…])` belong to their brackets. They stay, as a form may have them too.
fn with_containers_as_signs(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in 0..tokens.len() {
        if let [name, round, square, ..] = &mut tokens[at..]
            && matches!((name.text, round.text, square.text), ("deque" | "array", "(", "["))
        {
            name.kind = Kind::Sign;
        }
    }
    tokens
}

/// All of an output, or the lines of it that answer one case.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    /// How many lines of the output stand before it.
    pub lines_before: usize,
}

/// Why an answer cannot be read whole.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub why: String,
    /// The line on which reading stopped, with a mark under the place.
    pub place: Option<String>,
}

/// What else stands on a line, from the least to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Company {
    #[default]
    Signs,
    Numbers,
    Words,
}

pub struct Page<'a> {
    excerpt: Excerpt<'a>,
    pub tokens: Vec<Token<'a>>,
    /// Whether the cases were sent together, so that a list ends with its line.
    pub is_of_cases: bool,
    /// These three are by token, and have one more for the end of the page.
    before: Vec<Company>,
    after: Vec<Company>,
    visible: Vec<u32>,
}

impl<'a> Excerpt<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, lines_before: 0 }
    }
}

impl Unreadable {
    pub fn new(why: impl Into<String>) -> Self {
        Self { why: why.into(), place: None }
    }
}

impl Company {
    fn and(self, token: &Token) -> Self {
        match token.kind {
            Kind::LineEnd => Self::Signs,
            Kind::Sign | Kind::Blank => self,
            Kind::Number | Kind::Suffix => self.max(Self::Numbers),
            Kind::Word => Self::Words,
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(excerpt: Excerpt<'a>, is_of_cases: bool) -> Self {
        let tokens = with_containers_as_signs(split(excerpt.text));
        let count = tokens.len();
        let (mut before, mut after) = (vec![Company::Signs; count + 1], vec![Company::Signs; count + 1]);
        let mut visible = vec![count as u32; count + 1];
        for (at, token) in tokens.iter().enumerate() {
            before[at + 1] = before[at].and(token);
        }
        for (at, token) in tokens.iter().enumerate().rev() {
            after[at] = after[at + 1].and(token);
            visible[at] = if token.kind == Kind::LineEnd { visible[at + 1] } else { at as u32 };
        }
        Self { excerpt, tokens, is_of_cases, before, after, visible }
    }

    pub fn text(&self) -> &'a str {
        self.excerpt.text
    }

    /// What stands before the token `at` on its line.
    pub fn before(&self, at: usize) -> Company {
        self.before[at]
    }

    /// What stands from the token `at` to the end of its line.
    pub fn onward(&self, at: usize) -> Company {
        self.after[at]
    }

    /// What shares the first and the last line of `span`.
    pub fn around(&self, span: &Range<usize>) -> Company {
        self.before(span.start).max(self.onward(span.end))
    }

    /// The first token from `at` on that is no line end.
    pub fn visible_from(&self, at: usize) -> usize {
        self.visible[at] as usize
    }

    /// Whether `at` is a line end, or the end of the page.
    pub fn ends_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.kind == Kind::LineEnd)
    }

    pub fn line_ends_in(&self, tokens: Range<usize>) -> usize {
        self.tokens.get(tokens).unwrap_or_default().iter().filter(|token| token.kind == Kind::LineEnd).count()
    }

    /// The tokens of each line, without its end.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.tokens.split_inclusive(|token| token.kind == Kind::LineEnd).map(move |line| {
            start += line.len();
            start - line.len()..start - usize::from(self.ends_line(start - 1))
        })
    }

    /// Where the token `at` begins in the text.
    pub fn offset(&self, at: usize) -> usize {
        let text = self.text();
        self.tokens.get(at).map_or(text.len(), |token| token.text.as_ptr().addr() - text.as_ptr().addr())
    }

    pub fn text_of(&self, tokens: Range<usize>) -> &'a str {
        self.text()[self.offset(tokens.start)..self.offset(tokens.end)].trim()
    }

    /// The index of the token after `wanted`, if that stands at `at`. Spacing and letter case do not matter.
    pub fn text_end(&self, wanted: &str, mut at: usize) -> Option<usize> {
        let mut wanted = wanted.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).peekable();
        loop {
            let mut printed = self.tokens.get(at)?.text.chars().flat_map(char::to_lowercase);
            if !printed.all(|c| wanted.next() == Some(c)) {
                return None;
            } else if wanted.peek().is_none() {
                return Some(at + 1);
            }
            at = self.visible_from(at + 1);
        }
    }

    /// The number that begins with the token `at`, and the index of the token after it.
    /// Commas may set its thousands apart, as in `1,200.5`, or one may be its decimal point.
    pub fn number_at(&self, at: usize) -> (String, usize) {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let after_comma = |comma: usize| match self.tokens.get(comma..comma + 2)? {
            [comma, next] if comma.text == "," && comma.is_glued && next.is_glued && next.is_value() => Some(next.text),
            _ => None,
        };
        let first = self.tokens[at].text;
        let unsigned = first.trim_start_matches('-');
        let (mut number, mut end) = (first.to_string(), at + 1);
        if !is_digits(unsigned) {
            return (number, end);
        }
        let is_group = |text: &&str| text.split('.').next().is_some_and(|whole| whole.len() == 3 && is_digits(whole));
        let can_group = unsigned.len() <= 3 && !unsigned.starts_with('0');
        // Six groups are more than any result can have.
        while let Some(group) = after_comma(end).filter(is_group).filter(|_| can_group && end < at + 12) {
            number += group;
            end += 2;
            if !is_digits(group) {
                break;
            }
        }
        let is_in_list = at >= 2 && self.tokens[at - 2].is_value() && after_comma(at - 1).is_some();
        match after_comma(end).filter(|places| is_digits(places)) {
            Some(places) if end == at + 1 && !is_in_list && after_comma(end + 2).is_none() => {
                (format!("{number}.{places}"), end + 2)
            }
            _ => (number, end),
        }
    }

    /// The word that begins with the token `at`, in quotes.
    pub fn word_at(&self, at: usize) -> String {
        let goes_on = |token: &&Token| token.is_glued && (!token.is_punctuation() || matches!(token.text, "_" | "."));
        let length = 1 + self.tokens[at + 1..].iter().take(20).take_while(goes_on).count();
        quote(self.text_of(at..at + length))
    }

    /// The number of the line of the output that has the token `at`.
    pub fn line_number(&self, at: usize) -> usize {
        self.excerpt.lines_before + self.text()[..self.offset(at)].matches('\n').count() + 1
    }

    /// The line that has the token `at`, with a mark under it.
    pub fn marked_line(&self, at: usize) -> String {
        const MOST_AROUND: usize = 60;
        let (before, after) = self.text().split_at(self.offset(at));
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
        if self.visible_from(at) == self.tokens.len() {
            return Unreadable::new(format!("reading stopped at the end of the answer{reason}"));
        }
        let line = self.line_number(at);
        let place = match self.ends_line(at) {
            true => format!("at the end of line {line}"),
            false => format!("on line {line}, at {}", self.word_at(at)),
        };
        Unreadable { why: format!("reading stopped {place}{reason}"), place: Some(self.marked_line(at)) }
    }
}
