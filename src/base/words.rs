//! Cuts what a person or a program printed into numbers, words and signs.
//!
//! `h1=-2.5` is the word `h`, the suffix `1`, the sign `=` and the number `-2.5`.
//! The tokens of a `.scn` file are another matter: see `lang::syntax`.

use std::ops::Range;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::base::number::Number;

/// This says what a token of printed text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Number,
    /// Digits that end a word, as in `h1`.
    Suffix,
    Word,
    /// One character of punctuation, an arrow, or the name in `deque([` or `array([`.
    Sign,
    LineEnd,
}

/// A token is one number, word, sign or line end of printed text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    /// Whether no space stands between it and the token before.
    pub is_glued: bool,
}

/// This is a text cut into tokens, which are named by index. Each takes five bytes, as a program may print millions.
pub struct Tokens<'a> {
    pub text: &'a str,
    starts: Vec<u32>,
    kinds: Vec<TokenKind>,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        self.kind == TokenKind::Number
    }

    pub fn is_punctuation(&self) -> bool {
        matches!(self.kind, TokenKind::Sign | TokenKind::LineEnd)
    }

    pub fn is_arrow(&self) -> bool {
        matches!(self.text, "->" | "=>" | "→")
    }

    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> i32 {
        i32::from(matches!(self.text, "(" | "[" | "{")) - i32::from(matches!(self.text, ")" | "]" | "}"))
    }

    /// Whether it only sets things apart, so that a program may choose another sign or none.
    pub fn is_separator(&self) -> bool {
        self.kind == TokenKind::LineEnd || self.is_arrow() || "()[]{}<>,;:|/=\"'".contains(self.text)
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut at) = (Self { text, starts: Vec::new(), kinds: Vec::new() }, 0);
        while let Some(c) = text[at..].chars().next() {
            if c.is_whitespace() && c != '\n' {
                at += c.len_utf8();
                continue;
            }
            let (kind, length) = first_token(&text[..at], &text[at..], c);
            tokens.starts.push(at as u32);
            tokens.kinds.push(kind);
            at += length;
        }
        tokens
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    /// Past the last token, it is `LineEnd`.
    pub fn kind(&self, at: usize) -> TokenKind {
        self.kinds.get(at).copied().unwrap_or(TokenKind::LineEnd)
    }

    pub fn at(&self, at: usize) -> Token<'a> {
        let (start, kind) = (self.offset(at), self.kind(at));
        let text = if kind == TokenKind::LineEnd { "\n" } else { self.text[start..self.offset(at + 1)].trim_end() };
        Token { text, kind, is_glued: self.text[..start].ends_with(|c: char| !c.is_whitespace()) }
    }

    pub fn range(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        range.map(|at| self.at(at))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.range(0..self.len())
    }

    /// Where the token `at` begins in the text.
    pub fn offset(&self, at: usize) -> usize {
        self.starts.get(at).map_or(self.text.len(), |&start| start as usize)
    }

    pub fn text_of(&self, range: Range<usize>) -> &'a str {
        self.text[self.offset(range.start)..self.offset(range.end)].trim()
    }

    /// The first token from `at` on that is of none of the `skipped` kinds, or the end of the text.
    pub fn skip(&self, at: usize, skipped: &[TokenKind]) -> usize {
        (at..self.len()).find(|&at| !skipped.contains(&self.kinds[at])).unwrap_or(self.len())
    }

    /// Where the tokens of the `skipped` kinds begin that stand just before `at`.
    pub fn skip_back(&self, at: usize, skipped: &[TokenKind]) -> usize {
        (0..at).rfind(|&at| !skipped.contains(&self.kind(at))).map_or(0, |at| at + 1)
    }
}

/// The kind and the length of the token that `rest` begins with. `c` is its first character.
fn first_token(before: &str, rest: &str, c: char) -> (TokenKind, usize) {
    let last = before.chars().next_back().unwrap_or(' ');
    let may_be_negative = || before.ends_with("->") || !(last.is_alphanumeric() || "->)]".contains(last));
    match c {
        '\n' => (TokenKind::LineEnd, 1),
        '0'..='9' if last.is_alphabetic() => (TokenKind::Suffix, digits(rest)),
        '0'..='9' => (TokenKind::Number, number_length(rest)),
        '.' if begins_with_digits(rest) && (last.is_whitespace() || ":=([".contains(last)) => {
            (TokenKind::Number, number_length(rest))
        }
        '-' if begins_with_digits(&rest[1..]) && may_be_negative() => {
            (TokenKind::Number, 1 + number_length(&rest[1..]))
        }
        '-' | '=' if rest[1..].starts_with('>') => (TokenKind::Sign, 2),
        _ if rest.starts_with("deque([") || rest.starts_with("array([") => (TokenKind::Sign, 5),
        _ if c.is_alphabetic() => (TokenKind::Word, rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())),
        _ => (TokenKind::Sign, c.len_utf8()),
    }
}

fn begins_with_digits(text: &str) -> bool {
    digits(text.strip_prefix('.').unwrap_or(text)) > 0
}

/// How many digits `text` begins with.
fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the unsigned number that `text` begins with.
pub fn number_length(text: &str) -> usize {
    let mut length = digits(text);
    // The fraction, and then the exponent. Each counts only if digits follow its mark.
    for marks in [&["."][..], &["e", "E", "e-", "E-", "e+", "E+"]] {
        for mark in marks {
            let count = text[length..].strip_prefix(mark).map_or(0, digits);
            if count > 0 {
                length += mark.len() + count;
                break;
            }
        }
    }
    length
}

pub fn is_infinity(word: &str) -> bool {
    ["inf", "+inf", "infinity", "∞"].iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether a program that computed `value` in floats could have printed it as `written`.
///
/// It may be rounded to six digits, as C++ does, or to four places or more.
pub fn agrees(written: &str, value: Number) -> bool {
    let Some(read) = Number::parse(written) else { return value.is_infinite() && is_infinity(written) };
    let (error, size) = ((read - value).key().abs(), value.key().abs());
    if value.as_whole().is_some() {
        return error <= (size * 1e-11).clamp(1e-12, 0.01);
    }
    let places = written.split_once('.').map_or(0, |(_, places)| digits(places)) as i32;
    let sixth_digit = 10f64.powi(size.log10().floor() as i32 - 5);
    let last_place = if places >= 4 && !written.contains(['e', 'E']) { 10f64.powi(-places) } else { 0.0 };
    let units = read.key() / sixth_digit;
    let has_six_digits = (units - units.round()).abs() < 1e-6;
    let spacing = if has_six_digits { sixth_digit } else { sixth_digit.min(0.1) };
    error <= (size * 1e-11).max(0.501 * spacing.max(last_place))
}

/// As `agrees`, but `written` may be rounded to any number of places from one up. That is enough for the stated cost of
/// a path, whose true cost is known from the path.
pub fn is_rounding(written: &str, value: Number) -> bool {
    let places = written.split_once('.').map_or(0, |(_, places)| places.len() as i32);
    let is_near = |read: Number| (read - value).key().abs() <= 0.501 * 10f64.powi(-places);
    agrees(written, value) || (places > 0 && Number::parse(written).is_some_and(is_near))
}

/// A lexicon recognises names that may span several tokens, such as `n10` and `Rimnicu Vilcea`.
#[derive(Default)]
pub struct Lexicon {
    /// Each name's index, by its spelling. Also without its spaces and in lower case, where that is no other name.
    names: FxHashMap<String, u32>,
    /// The length of the longest name, in tokens.
    most_tokens: usize,
}

impl Lexicon {
    pub fn new<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let spaced = |name: &str| name.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut lexicon = Self { names: names.clone().map(spaced).zip(0..).collect(), most_tokens: 0 };
        for (name, index) in names.zip(0..) {
            let lower = spaced(name).to_lowercase();
            let underscored = lower.replace(' ', "_");
            lexicon.most_tokens = lexicon.most_tokens.max(Tokens::new(&underscored).len().min(32));
            lexicon.names.entry(underscored).or_insert(index);
            lexicon.names.entry(lower.replace(' ', "")).or_insert(index);
            lexicon.names.entry(lower).or_insert(index);
        }
        lexicon
    }

    /// The index of the longest name that begins with the token `at`, and of the token after it.
    pub fn longest(&self, tokens: &Tokens, at: usize) -> Option<(u32, usize)> {
        let (mut spelling, mut found) = (String::new(), None);
        for index in (at..at + self.most_tokens).take_while(|&index| tokens.kind(index) != TokenKind::LineEnd) {
            let (token, next) = (tokens.at(index), tokens.at(index + 1));
            spelling += if index == at || token.is_glued { "" } else { " " };
            spelling += token.text;
            let goes_on = next.is_glued
                && token.kind != TokenKind::Sign
                && matches!(next.kind, TokenKind::Suffix | TokenKind::Word);
            let name = self.names.get(&spelling).or_else(|| self.names.get(&spelling.to_lowercase()));
            if !goes_on && let Some(&name) = name {
                found = Some((name, index + 1));
            }
        }
        found.filter(|_| tokens.kind(at) != TokenKind::Suffix)
    }
}

/// This is a move, or a run of one-letter moves, that a program has printed.
pub struct PrintedMove {
    pub name: CompactString,
    /// Each letter of `name` is a move, as in `UULD`.
    pub is_run: bool,
    /// The index of the token after it.
    pub end: usize,
}

/// A move reader gives the move that begins at the token with this index, if one does.
pub type MoveReader<'a> = Box<dyn Fn(usize) -> Option<PrintedMove> + 'a>;

impl PrintedMove {
    pub fn new(name: &str, end: usize) -> Self {
        Self { name: name.into(), is_run: false, end }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.name.split_inclusive(|_| self.is_run)
    }
}
