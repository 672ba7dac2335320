//! Groups a file's tokens by the braces that they stand in, for the formatter.

use std::iter::Peekable;

use super::grammar::Rule;
use super::tokens::SourceToken;

/// This is what stands between one `{` and its `}`, or in the whole file.
pub(super) struct Braces<'a> {
    /// Whether its entries are arms, which commas may separate.
    pub is_table: bool,
    pub is_on_one_line: bool,
    /// The comment on the line of the `{`.
    pub comment: Option<&'a str>,
    pub entries: Vec<OutlineEntry<'a>>,
}

/// An entry is a statement, an edge or an arm, with the comment after it; or a comment alone.
#[derive(Default)]
pub(super) struct OutlineEntry<'a> {
    pub follows_empty_line: bool,
    pub pieces: Vec<OutlinePiece<'a>>,
    pub comment: Option<&'a str>,
}

/// A piece of an entry is a token, or a nested pair of braces.
pub(super) enum OutlinePiece<'a> {
    /// Within an entry, a comment and a line end are tokens too.
    Token(SourceToken<'a>),
    Braces(Braces<'a>),
}

impl<'a> Braces<'a> {
    /// Reads up to the `}` or the end. `rule` is that of the braces themselves.
    pub fn read(tokens: &mut Peekable<impl Iterator<Item = SourceToken<'a>>>, rule: Rule) -> Self {
        let is_table = matches!(rule, Rule::table | Rule::values);
        let mut braces = Self { is_table, is_on_one_line: true, comment: None, entries: Vec::new() };
        // Since the last entry or the `{`.
        let mut line_ends = 0;
        while let Some(token) = tokens.peek().copied().filter(|token| token.text != "}") {
            if token.text == "\n" {
                (line_ends, braces.is_on_one_line) = (line_ends + 1, false);
                tokens.next();
            } else if token.rule == rule && [";", ","].contains(&token.text) {
                tokens.next();
            } else if token.is_comment() && line_ends == 0 && (rule != Rule::file || !braces.entries.is_empty()) {
                *braces.entries.last_mut().map_or(&mut braces.comment, |last| &mut last.comment) = Some(token.text);
                tokens.next();
            } else {
                let follows_empty_line = std::mem::take(&mut line_ends) > 1 && !braces.entries.is_empty();
                let entry = OutlineEntry { follows_empty_line, ..OutlineEntry::read(tokens, rule) };
                braces.is_on_one_line &= entry.pieces.iter().all(OutlinePiece::is_on_one_line);
                braces.entries.push(entry);
            }
        }
        tokens.next();
        braces
    }
}

impl<'a> OutlineEntry<'a> {
    fn read(tokens: &mut Peekable<impl Iterator<Item = SourceToken<'a>>>, braces: Rule) -> Self {
        let mut entry =
            Self { comment: tokens.next_if(SourceToken::is_comment).map(|token| token.text), ..Self::default() };
        // Whatever stands between two entries belongs to the rule of their braces.
        while let Some(token) = tokens.next_if(|token| token.rule != braces || token.text == "{") {
            if token.text != "{" {
                entry.pieces.push(OutlinePiece::Token(token));
                continue;
            }
            entry.pieces.push(OutlinePiece::Braces(Braces::read(tokens, token.rule)));
            // Nothing need separate a block from what follows it.
            if token.rule == Rule::block {
                break;
            }
        }
        entry
    }
}

impl OutlinePiece<'_> {
    pub fn is_on_one_line(&self) -> bool {
        match self {
            Self::Token(token) => !token.text.contains('\n'),
            Self::Braces(braces) => braces.is_on_one_line,
        }
    }
}
