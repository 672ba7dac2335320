//! Looks at what stands beside a list that has been read, to tell whether it was read whole.

use std::ops::Range;

use super::Unreadable;
use super::answer::Doubts;
use super::items::Items;
use super::matching::Capture;
use super::page::{Company, Page};
use crate::run::{Part, StepField};
use crate::search::State;
use crate::words::{Kind, Token};

const OPENERS: &str = "([{";
const CLOSERS: &str = ")]}";
const QUOTES: &str = "\"'";
/// Words that may stand before a list with its own sign between, as in `Path -> S -> G`.
const TITLES: [&str; 6] = ["path", "route", "solution", "moves", "order", "discovery"];
/// What a program prints for the parent of the start.
const NOTHINGS: [&str; 4] = ["none", "null", "nil", "nullptr"];
/// No joint has more signs, and no item more words.
const MOST_TOKENS: usize = 32;

pub struct Edges<'a> {
    page: &'a Page<'a>,
    items: &'a Items<'a>,
    atoms: Range<usize>,
    tokens: Range<usize>,
    /// The tokens around it, and its own, that no other part of the form has read.
    room: Range<usize>,
    /// The tokens that the whole form has read.
    span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// The punctuation between two items, or between a list and the word beside it.
#[derive(Default)]
struct Joint {
    separator: String,
    openers: usize,
    closers: usize,
    quotes: usize,
    has_line_end: bool,
}

impl Joint {
    fn of(tokens: &[Token]) -> Self {
        let mut joint = Self::default();
        for token in tokens {
            match token.text {
                "\n" => joint.has_line_end = true,
                sign if OPENERS.contains(sign) => joint.openers += 1,
                sign if CLOSERS.contains(sign) => joint.closers += 1,
                sign if QUOTES.contains(sign) => joint.quotes += 1,
                // The `array` of `array([0, 1])` belongs to its brackets, and separates nothing.
                name if name.starts_with(char::is_alphabetic) && token.is_punctuation() => {}
                sign => joint.separator += sign,
            }
        }
        joint
    }
}

impl<'a> Edges<'a> {
    /// `own` are the indices of the list's captures.
    pub fn new(
        page: &'a Page<'a>,
        items: &'a Items<'a>,
        atoms: Range<usize>,
        captures: &[Capture],
        own: Range<usize>,
    ) -> Self {
        let room_start = captures[..own.start].last().map_or(0, |before| before.tokens.end);
        let room_end = captures.get(own.end).map_or(page.tokens.len(), |after| after.tokens.start);
        Self {
            page,
            items,
            atoms,
            tokens: captures[own.start].tokens.start..captures[own.end - 1].tokens.end,
            room: room_start..room_end,
            span: captures[0].tokens.start..captures[captures.len() - 1].tokens.end,
        }
    }

    /// The nearest word or number on that side that the form has not read.
    fn neighbour(&self, side: Side) -> Option<usize> {
        let is_solid = |at: &usize| !self.page.tokens[*at].is_punctuation();
        match side {
            Side::Before => (self.room.start..self.tokens.start).rev().find(is_solid),
            Side::After => (self.tokens.end..self.room.end).find(is_solid),
        }
    }

    fn is_single(&self) -> bool {
        self.atoms.len() == self.items.per_item || self.tokens.len() == 1
    }

    /// An item that is none of this problem's, but that the list's own punctuation joins to it.
    pub fn stray(&self) -> Option<Unreadable> {
        let list = &self.items.list_of(self.atoms.start).atoms;
        let left_over = self.items.atom_from(self.span.end);
        if let Some(item) = self.items.listed_item(left_over).filter(|_| list.contains(&left_over))
            && self.page.line_ends_in(self.tokens.end..item.start) == 0
        {
            return Some(self.page.stop(item.start, ", where the list goes on past the end of the form"));
        }
        let stray = [Side::Before, Side::After]
            .into_iter()
            .find_map(|side| self.neighbour(side).filter(|&at| self.is_stray(side, at)))?;
        Some(self.page.stop(self.word_start(stray), ", which is in the list, but is no state or move of this problem"))
    }

    fn word_start(&self, at: usize) -> usize {
        let tokens = &self.page.tokens;
        let is_inside = |&at: &usize| tokens[at].is_glued && !tokens[at - 1].is_punctuation();
        at - (1..=at).rev().take(MOST_TOKENS).take_while(is_inside).count()
    }

    fn is_stray(&self, side: Side, at: usize) -> bool {
        let (tokens, per_item) = (&self.page.tokens, self.items.per_item);
        let (joint, nearest) = match side {
            Side::Before => (Joint::of(&tokens[at + 1..self.tokens.start]), self.atoms.start + per_item - 1),
            Side::After => (Joint::of(&tokens[self.tokens.end..at]), self.atoms.end.saturating_sub(per_item + 1)),
        };
        let own = match self.is_single() {
            true => Joint {
                openers: usize::from(per_item > 1),
                closers: usize::from(per_item > 1),
                quotes: 2,
                ..Joint::default()
            },
            false => Joint::of(self.items.after(self.page, nearest)),
        };
        // The 5 of `(1, 0) (2, 0, 5)` stands inside the brackets of the item beside it.
        let is_in_brackets = match side {
            Side::Before => own.closers > 0 && joint.openers == 0,
            Side::After => own.openers > 0 && joint.closers == 0,
        };
        if is_in_brackets && tokens[at].is_value() && !joint.has_line_end && !self.is_single() {
            return true;
        }
        let first = if side == Side::Before { self.word_start(at) } else { self.tokens.start };
        let signs = tokens[..first].iter().rev().take_while(|token| token.is_punctuation()).count();
        let own_openers = if side == Side::Before { 0 } else { own.openers };
        let is_enclosed = Joint::of(&tokens[first - signs..first]).openers > own_openers;
        let is_joined = match &*joint.separator {
            _ if joint.openers > own.openers || joint.closers > own.closers || joint.quotes > own.quotes => false,
            _ if joint.has_line_end && !is_enclosed => false,
            "" => own.separator.is_empty() && is_enclosed && !self.is_single(),
            "->" | "=>" | "→" if self.is_single() => true,
            "," if self.is_single() => is_enclosed && !tokens[at].is_value(),
            separator => separator == own.separator,
        };
        is_joined && !self.is_remark(side, at)
    }

    /// Whether the word at `at` belongs to a title before the list, or to something like `cost 2` after it.
    fn is_remark(&self, side: Side, at: usize) -> bool {
        let tokens = &self.page.tokens;
        let is_among = |words: &[&str]| words.iter().any(|word| tokens[at].text.eq_ignore_ascii_case(word));
        if side == Side::Before {
            let is_in_sentence = at > 0 && tokens[at].kind == Kind::Word && tokens[at - 1].kind == Kind::Word;
            return is_among(&TITLES) || (is_in_sentence && !is_among(&NOTHINGS));
        }
        let goes_on = |token: &&Token| !token.is_punctuation() || matches!(token.text, ":" | "=" | "_");
        let phrase = || tokens[at..].iter().take(MOST_TOKENS).take_while(goes_on);
        let has = |kind: Kind| phrase().any(|token| token.kind == kind);
        phrase().any(|token| matches!(token.text, ":" | "=")) || (has(Kind::Word) && has(Kind::Number))
    }

    /// A list may have been cut where its line has more items, and a lone item may be a word in a sentence.
    pub fn doubts_of_list(&self) -> Doubts {
        let list = self.items.list_of(self.atoms.start);
        let doubt = |side: Side| {
            let is_cut = match side {
                Side::Before => {
                    self.atoms.start > list.atoms.start && self.page.before(self.tokens.start) > Company::Signs
                }
                Side::After => self.atoms.end < list.atoms.end && self.page.onward(self.tokens.end) > Company::Signs,
            };
            let is_in_sentence = || {
                self.neighbour(side)
                    .is_some_and(|at| self.page.line_ends_in(at.min(self.tokens.end)..at.max(self.tokens.start)) == 0)
            };
            let is_doubtful = match self.is_single() {
                true => is_in_sentence() || self.has_item_within(side, usize::MAX),
                false => self.has_item_within(side, 0),
            };
            (is_cut || is_doubtful).then(|| self.stop(side))
        };
        Doubts { before: doubt(Side::Before), after: doubt(Side::After) }
    }

    pub fn doubts_of_steps(&self) -> Doubts {
        let doubt = |side: Side| self.has_item_within(side, 3).then(|| self.stop(side));
        Doubts { before: doubt(Side::Before), after: doubt(Side::After) }
    }

    /// Whether an item that the form has not read stands on that side, beyond so many line ends at most.
    fn has_item_within(&self, side: Side, line_ends: usize) -> bool {
        let (page, items) = (self.page, self.items);
        let is_in_room = |item: &Range<usize>| self.room.start <= item.start && item.end <= self.room.end;
        let item = |atom: usize| items.single_item(page, atom).filter(is_in_room);
        let gap = match side {
            Side::Before => {
                let mut earlier = items.atoms_in(&(self.room.start..self.tokens.start)).rev().filter_map(item);
                earlier.find(|item| item.end <= self.tokens.start).map(|item| item.end..self.tokens.start)
            }
            Side::After => {
                items.atoms_in(&(self.tokens.end..self.room.end)).find_map(item).map(|item| self.tokens.end..item.start)
            }
        };
        gap.is_some_and(|gap| page.line_ends_in(gap) <= line_ends)
    }

    fn stop(&self, side: Side) -> Unreadable {
        let is_solid = |at: &usize| !self.page.tokens[*at].is_punctuation();
        match side {
            Side::Before => {
                let at =
                    (0..self.tokens.start).rev().find(is_solid).map_or(self.tokens.start, |at| self.word_start(at));
                self.page.stop(at, ": what follows has the form, but is only the end of an answer")
            }
            Side::After => {
                let at = (self.tokens.end..self.page.tokens.len()).find(is_solid).unwrap_or(self.tokens.end);
                self.page.stop(at, ": what comes before has the form, but is only the beginning of an answer")
            }
        }
    }

    /// A step that goes on from `last`, the end of the steps that were read, but lacks the rest of `body`.
    pub fn broken_step(&self, body: &[Part], last: &State) -> Option<Unreadable> {
        let (page, items) = (self.page, self.items);
        let [Part::OfStep(StepField::From), Part::Text(text), ..] = body else { return None };
        let at = self.neighbour(Side::After)?;
        let atom = items.atom_at(at).filter(|&atom| items.state(atom).as_ref() == Some(last))?;
        let end = items.single_item(page, atom)?.end;
        let signs = page.tokens[end..].iter().take(MOST_TOKENS).take_while(|token| token.is_punctuation()).count();
        let after_text = (end..=end + signs).find_map(|at| page.text_end(text, at))?;
        Some(page.stop(after_text, ", in a step that does not have the form"))
    }
}
