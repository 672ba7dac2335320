//! Reads a state that a program printed part by part, by the types of the variables.

use super::Variables;
use crate::base::number::Number;
use crate::base::words::{Lexicon, Token, TokenKind, Tokens};
use crate::lang::expr::{Type, Value};
use crate::solve::search::State;
use crate::solve::world::space::{PlaceNotation, PrintedState, StateReader};

/// What programs put before the items of a collection.
const WRAPPERS: [&str; 6] = ["set", "frozenset", "list", "tuple", "deque", "array"];

/// A reader for states such as `((0, 0), 5)`, which parses each part by its variable's type.
pub struct PartwiseReader<'a> {
    space: &'a Variables,
    /// Whether collections are in brackets. If not, one is just its items, as many as it has at the start.
    has_brackets: bool,
    nodes: Lexicon,
}

/// A position in the tokens of one line.
#[derive(Clone, Copy)]
struct TokenCursor<'a> {
    tokens: &'a Tokens<'a>,
    at: usize,
    /// No token from here on is read.
    limit: usize,
}

impl<'a> TokenCursor<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        Some(self.tokens.at(self.at)).filter(|token| token.kind != TokenKind::LineEnd && self.at < self.limit)
    }

    fn take(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<Token<'a>> {
        let token = self.peek().filter(|token| is_wanted(token))?;
        self.at += 1;
        Some(token)
    }

    fn take_sign(&mut self, signs: &[&str]) -> bool {
        self.take(|token| signs.contains(&token.text)).is_some()
    }

    fn opens(&mut self) -> bool {
        self.take_sign(&["(", "[", "{", "<"])
    }

    fn closes(&mut self) -> bool {
        self.take_sign(&[")", "]", "}", ">"])
    }

    fn skip_separator(&mut self) {
        self.take_sign(&[",", ";", "|"]);
    }

    /// `read` in brackets if it can be, and otherwise without.
    fn maybe_in_brackets<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut inside = *self;
        if let Some(found) = inside.opens().then(|| read(&mut inside)).flatten().filter(|_| inside.closes()) {
            *self = inside;
            return Some(found);
        }
        read(self)
    }

    fn whole_number(&mut self) -> Option<i64> {
        Number::parse(self.take(|token| token.is_number())?.text)?.as_whole()
    }

    /// What stands in quotes, or else up to a space or to punctuation.
    fn text(&mut self) -> Option<String> {
        let quote = self.take(|token| matches!(token.text, "\"" | "'")).map(|token| token.text);
        let (mut text, first) = (String::new(), self.at);
        while let Some(token) = self.peek() {
            let is_apart = self.at > first && !token.is_glued;
            match quote {
                Some(quote) if token.text == quote => return self.take_sign(&[quote]).then_some(text),
                None if is_apart || token.is_arrow() || "()[]{},;:|".contains(token.text) => break,
                _ => text += &format!("{}{}", if is_apart { " " } else { "" }, token.text),
            }
            self.at += 1;
        }
        (quote.is_none() && !text.is_empty()).then_some(text)
    }
}

impl<'a> PartwiseReader<'a> {
    pub fn new(space: &'a Variables, has_brackets: bool) -> Self {
        let nodes = match space.world.as_ref().and_then(|world| world.place_notation()) {
            Some(PlaceNotation::Name(names)) => Lexicon::new(names.into_iter()),
            _ => Lexicon::default(),
        };
        Self { space, has_brackets, nodes }
    }

    /// `at_start` is the value in the same place at the start, if there is one.
    fn value(&self, cursor: &mut TokenCursor, kind: &Type, at_start: Option<&Value>) -> Option<Value> {
        match kind {
            Type::Number => cursor.whole_number().map(Value::number),
            Type::Text => cursor.text().map(|text| Value::text(&text)),
            Type::Bool => match cursor.take(|_| true)?.text.to_lowercase().as_str() {
                "true" | "1" => Some(Value::Bool(true)),
                "false" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            Type::Cell => cursor.maybe_in_brackets(|cursor| {
                let first = cursor.whole_number()?;
                cursor.take_sign(&[","]);
                Some(Value::Cell(first, cursor.whole_number()?))
            }),
            Type::Node => {
                let is_quoted = cursor.take_sign(&["\"", "'"]);
                let (node, end) = self.nodes.longest(cursor.tokens, cursor.at)?;
                cursor.at = end;
                (!is_quoted || cursor.take_sign(&["\"", "'"])).then_some(self.space.world.as_ref()?.value_of(node))
            }
            Type::List(item) => Value::list(self.items(cursor, item, at_start)?).ok(),
            Type::Set(item) => Value::set(self.items(cursor, item, at_start)?).ok(),
            Type::Edge | Type::Open(_) | Type::Unknown => None,
        }
    }

    fn items(&self, cursor: &mut TokenCursor, item: &Type, at_start: Option<&Value>) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        if let Some(at_start) = at_start.filter(|_| !self.has_brackets) {
            for at_start in at_start.items().ok()?.iter() {
                if !items.is_empty() {
                    cursor.take_sign(&[","]);
                }
                // Inner collections may still have their brackets, and then any length.
                let is_bracketed = TokenCursor { ..*cursor }.opens();
                items.push(self.value(cursor, item, Some(at_start).filter(|_| !is_bracketed))?);
            }
            return Some(items);
        } else if cursor.take(|token| WRAPPERS.contains(&token.text)).is_some() {
            cursor.opens().then_some(())?;
            return if cursor.closes() {
                Some(items)
            } else {
                self.items(cursor, item, None).filter(|_| cursor.closes())
            };
        }
        cursor.opens().then_some(())?;
        while !cursor.closes() {
            items.push(self.value(cursor, item, None)?);
            cursor.skip_separator();
        }
        Some(items)
    }

    fn parts(&self, cursor: &mut TokenCursor) -> Option<Vec<Value>> {
        let mut parts = Vec::new();
        if let Some(places) = self.space.places() {
            parts.push(self.value(cursor, &places.place_type(), None)?);
        }
        for (variable, at_start) in self.space.variables.iter().zip(self.space.starts[0].values()) {
            if !parts.is_empty() {
                cursor.skip_separator();
            }
            parts.push(self.value(cursor, &variable.kind, Some(at_start))?);
        }
        Some(parts)
    }
}

impl StateReader for PartwiseReader<'_> {
    fn read(&mut self, tokens: &Tokens, at: usize) -> Option<PrintedState> {
        // No state is that long, and a flood of brackets would otherwise be gone through from each of them.
        const MOST_TOKENS: usize = 20_000;
        let mut cursor = TokenCursor { tokens, at, limit: at + MOST_TOKENS };
        let has_several_parts = usize::from(self.space.has_place) + self.space.variables.len() > 1;
        let mut parts = if has_several_parts {
            cursor.maybe_in_brackets(|cursor| self.parts(cursor))
        } else {
            self.parts(&mut cursor)
        }?;
        let state = match self.space.places() {
            None => Some(State::new(None, parts)),
            Some(places) => {
                let place = parts.remove(0);
                let on_map =
                    places.geometry().frame().map_or_else(|| places.open_place(&place), |frame| frame.cell_of(&place));
                on_map.map(|place| State::new(Some(place), parts))
            }
        };
        (cursor.at > at).then_some(PrintedState { state, end: cursor.at })
    }
}
