//! Finds known texts in a program's output, which may space and punctuate them in its own way.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::number::Number;
use crate::base::words::{Token, TokenKind, Tokens};

/// A set of texts to look for in a program's output.
#[derive(Default)]
pub struct TextIndex {
    /// By their words, without separators.
    by_words: FxHashMap<String, TextVariants>,
    /// The words of each text, with every number as `0`.
    shapes: FxHashSet<String>,
    /// By all their tokens, without spaces.
    by_tokens: FxHashMap<String, TextVariants>,
    /// By the first token of a text, how many it may have.
    lengths: FxHashMap<String, BTreeSet<usize>>,
    most_words: usize,
    most_line_ends: usize,
    has_arrows: bool,
}

/// A stretch of output that is one of the texts, or is shaped like one.
pub struct TextMatch {
    /// The known text. `None` for what has the shape of a known text, but is none.
    pub meaning: Option<Rc<str>>,
    /// The index of the token after it.
    pub end: usize,
}

/// Texts that differ only in their spaces or separators, each with how it is laid out.
#[derive(Default)]
struct TextVariants(Vec<(String, Rc<str>)>);

/// What some tokens say, without their separators and in lower case.
#[derive(Default)]
struct NormalText {
    words: String,
    /// The same, with each number as `0`.
    shape: String,
}

impl NormalText {
    fn push(&mut self, token: Token) {
        let number = Number::parse(token.text).filter(|_| matches!(token.kind, TokenKind::Number | TokenKind::Suffix));
        // `3.0` is 3, but `012` may be three cells of a board.
        let plain = number.filter(|_| token.text.contains('.')).map(|number| number.to_string());
        let word = plain.unwrap_or_else(|| token.text.to_lowercase());
        self.words.extend([&word, " "]);
        self.shape.extend([if number.is_some() { "0" } else { &word }, " "]);
    }
}

/// The text of some tokens, without the spaces at the ends of its lines.
fn layout(tokens: &Tokens, range: Range<usize>) -> String {
    tokens.text_of(range).lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

fn joined_tokens(tokens: &Tokens, range: Range<usize>) -> String {
    tokens.range(range).flat_map(|token| [token.text, " "]).collect()
}

impl TextVariants {
    fn add(&mut self, layout: String, text: &Rc<str>) {
        if self.0.iter().all(|(known, _)| *known != layout) {
            self.0.push((layout, text.clone()));
        }
    }

    /// Spacing and separators are free, but the same characters in other places are another text:
    /// another board, or `1 | 2 3` for `1 2 | 3`.
    fn closest(&self, printed: &str) -> Option<Rc<str>> {
        let views: [fn(&str) -> Vec<char>; 3] = [
            |text| text.chars().collect(),
            |text| text.chars().filter(|c| !c.is_whitespace()).collect(),
            |text| text.to_lowercase().chars().filter(|c| !c.is_whitespace()).collect(),
        ];
        let sorted = |mut characters: Vec<char>| {
            characters.sort_unstable();
            characters
        };
        for view in views {
            if let Some((_, text)) = self.0.iter().find(|(known, _)| view(known) == view(printed)) {
                return Some(text.clone());
            } else if self.0.iter().any(|(known, _)| sorted(view(known)) == sorted(view(printed))) {
                return None;
            }
        }
        self.0.first().map(|(_, text)| text.clone())
    }
}

impl TextIndex {
    pub fn learn(&mut self, text: &Rc<str>) {
        // Nothing can show an empty text but the quotes around it.
        for whole in if text.trim().is_empty() { vec!["''", "\"\""] } else { vec![text.trim()] } {
            let tokens = Tokens::new(whole);
            self.lengths.entry(tokens.at(0).text.into()).or_default().insert(tokens.len());
            let alike = self.by_tokens.entry(joined_tokens(&tokens, 0..tokens.len())).or_default();
            alike.add(layout(&tokens, 0..tokens.len()), text);
        }
        let (tokens, mut normal) = (Tokens::new(text), NormalText::default());
        let kept: Vec<usize> = (0..tokens.len()).filter(|&at| !tokens.at(at).is_separator()).collect();
        let Some((&first, &last)) = kept.first().zip(kept.last()) else { return };
        kept.iter().for_each(|&at| normal.push(tokens.at(at)));
        self.most_words = self.most_words.max(kept.len());
        self.most_line_ends = self.most_line_ends.max(text.trim().matches('\n').count());
        self.has_arrows |= tokens.range(first..last).any(|token| token.is_arrow());
        self.shapes.insert(normal.shape);
        self.by_words.entry(normal.words).or_default().add(layout(&tokens, first..last + 1), text);
    }

    /// What begins with the token `at`, with the brackets that close those that it opens.
    /// A text as it was printed comes before one that is only worded alike.
    pub fn find(&self, tokens: &Tokens, at: usize) -> Option<TextMatch> {
        let loose = (!tokens.at(at).is_separator()).then(|| self.find_by_words(tokens, at)).flatten();
        let is_outdone =
            |exact: &TextMatch| loose.as_ref().is_some_and(|loose| loose.meaning.is_some() && loose.end > exact.end);
        let TextMatch { meaning, end } =
            self.find_by_tokens(tokens, at).filter(|exact| !is_outdone(exact)).or(loose)?;
        let unclosed = tokens.range(at..end).map(|token| token.nesting()).sum::<i32>().max(0) as usize;
        let closers = tokens.range(end..end + unclosed).take_while(|token| token.nesting() < 0).count();
        Some(TextMatch { meaning, end: end + closers })
    }

    fn find_by_tokens(&self, tokens: &Tokens, at: usize) -> Option<TextMatch> {
        let ends = self.lengths.get(tokens.at(at).text)?.iter().rev().map(|length| at + length);
        ends.filter(|&end| end <= tokens.len() && tokens.kind(end) != TokenKind::Suffix).find_map(|end| {
            let alike = self.by_tokens.get(&joined_tokens(tokens, at..end))?;
            Some(TextMatch { meaning: alike.closest(&layout(tokens, at..end)), end })
        })
    }

    /// The longest known text, or failing that the longest shape.
    fn find_by_words(&self, tokens: &Tokens, first: usize) -> Option<TextMatch> {
        let (mut normal, mut words, mut line_ends) = (NormalText::default(), 0, 0);
        let (mut known, mut shape) = (None, None);
        for at in (first..tokens.len()).take(8 * self.most_words + 8) {
            let (token, end) = (tokens.at(at), at + 1);
            line_ends += usize::from(token.kind == TokenKind::LineEnd);
            if words == self.most_words || line_ends > self.most_line_ends || (token.is_arrow() && !self.has_arrows) {
                break;
            } else if token.is_separator() {
                continue;
            }
            normal.push(token);
            words += 1;
            if tokens.kind(end) == TokenKind::Suffix {
                continue;
            } else if let Some(alike) = self.by_words.get(&normal.words) {
                known = Some(TextMatch { meaning: alike.closest(&layout(tokens, first..end)), end });
            } else if self.shapes.contains(&normal.shape) {
                shape = Some(TextMatch { meaning: None, end });
            }
        }
        known.or(shape)
    }
}
