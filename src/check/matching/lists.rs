//! Where a list goes on, and where it ends.

use std::ops::Range;

use super::items::{ItemReader, PrintedItem};
use super::printout::Unreadable;
use crate::base::words::{Token, TokenKind};
use crate::check::model::Measure;

/// Words that may stand before a list with its own sign between, as in `Path -> S -> G`.
const TITLES: [&str; 6] = ["path", "route", "solution", "moves", "order", "discovery"];
/// What a program prints for a value that it does not have.
pub const NOTHINGS: [&str; 7] = ["none", "null", "nil", "nullptr", "inf", "infinity", "nan"];
/// No label or remark has more tokens.
const MOST_IN_LABEL: usize = 16;
/// How many lines of words may stand between two boards.
const MOST_LINES_BETWEEN: usize = 4;
/// How many tokens beside a list are looked at for more items.
const MOST_BESIDE: usize = 200;

/// How a list is laid out. Its first two items settle that.
#[derive(Clone, Copy, PartialEq)]
pub enum ListLayout {
    /// It has one item so far.
    Unknown,
    /// On one line, or carried on by a comma or an arrow.
    Row,
    /// In brackets, on any lines.
    Brackets,
    /// An item on each line.
    Column,
    /// Each item after a heading, such as `Step 2:`.
    Headed,
    /// Each item on a line that begins with the same words, such as `Move`.
    Labelled,
}

impl ListLayout {
    pub const ALL: [Self; 6] = [Self::Unknown, Self::Row, Self::Brackets, Self::Column, Self::Headed, Self::Labelled];
}

/// The punctuation between two items, or beside one.
#[derive(Default)]
struct ItemGap {
    /// Without brackets and quotes.
    separator: String,
    openers: i32,
    closers: i32,
    has_line_end: bool,
}

pub fn is_among(token: Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.text.eq_ignore_ascii_case(word))
}

impl ItemReader<'_> {
    fn gap(&self, signs: Range<usize>) -> ItemGap {
        let mut gap = ItemGap::default();
        for token in self.printout.range(signs) {
            match token.nesting() {
                1 => gap.openers += 1,
                -1 => gap.closers += 1,
                _ if token.kind == TokenKind::LineEnd => gap.has_line_end = true,
                _ if matches!(token.text, "'" | "\"" | "array" | "deque") => {}
                _ => gap.separator += token.text,
            }
        }
        gap
    }

    /// The first item from `at` on that has only punctuation before it.
    fn item_from(&self, list: Measure, at: usize) -> Option<PrintedItem> {
        (at..=self.printout.signs_from(at).end).find_map(|at| self.item(list, at))
    }

    /// The first item of a list, if a heading or a label stands before it, from the token `at` on.
    pub fn introduced_item(&self, list: Measure, at: usize) -> Option<PrintedItem> {
        let first = self.printout.signs_from(at).end;
        let after_label = || {
            let label = (first..first + MOST_IN_LABEL).take_while(|&at| self.printout.kind(at) != TokenKind::LineEnd);
            let item = label.into_iter().find_map(|at| self.item(list, at)).filter(|item| item.tokens.start > first)?;
            let is_only_move = list == Measure::Moves && is_among(self.printout.at(first), &["move", "go"]);
            (is_only_move || self.next_item(list, &item.tokens, ListLayout::Labelled).is_some()).then_some(item)
        };
        self.after_heading(list, first).or_else(after_label)
    }

    /// The item that follows `last` in a list of this `layout`, and the layout from then on.
    pub fn next_item(
        &self,
        list: Measure,
        last: &Range<usize>,
        layout: ListLayout,
    ) -> Option<(PrintedItem, ListLayout)> {
        let (printout, signs) = (self.printout, self.printout.signs_from(last.end));
        if printout.has_line_end(signs.clone()) && !printout.is_of_cases {
            let may_be = |own: ListLayout| layout == own || layout == ListLayout::Unknown;
            let headed = may_be(ListLayout::Headed).then(|| self.after_heading(list, signs.end)).flatten();
            let labelled =
                || may_be(ListLayout::Labelled).then(|| self.after_same_label(list, last, signs.end)).flatten();
            let next =
                headed.map(|item| (item, ListLayout::Headed)).or_else(|| Some((labelled()?, ListLayout::Labelled)));
            // A start after the first heading begins a list of its own.
            let is_new_list = |item: &PrintedItem| layout == ListLayout::Unknown && self.is_start(item);
            if let Some(next) = next.filter(|(item, _)| self.is_last_on_line(list, item) && !is_new_list(item)) {
                return Some(next);
            }
        }
        let item =
            self.item_from(list, last.end).filter(|_| !matches!(layout, ListLayout::Headed | ListLayout::Labelled))?;
        let gap = self.gap_in_list(last, &item)?;
        let is_carried = gap.separator.contains([',', ';', '>', '→']);
        let is_tall = self.are_boards || printout.has_line_end(last.clone());
        let is_in_brackets =
            || self.gap(printout.signs_before(last.start)).openers > gap.closers.max(self.nesting(last));
        let layout = match layout {
            _ if gap.has_line_end && printout.is_of_cases => return None,
            ListLayout::Brackets => layout,
            ListLayout::Unknown if is_in_brackets() => ListLayout::Brackets,
            _ if !gap.has_line_end || is_carried || is_tall => ListLayout::Row,
            ListLayout::Row => return None,
            _ if !self.is_last_on_line(list, &item) || self.item(list, last.start).as_ref().is_some_and(is_run) => {
                return None;
            }
            _ => ListLayout::Column,
        };
        Some((item, layout))
    }

    /// The next state from `at` on, if only such words stand before it as cannot be a false item:
    /// the `to` of `S to A`, the `Node` of `Node(1, 0)`, or lines such as `Move: Up` between two boards.
    pub fn item_after_words(&self, list: Measure, at: usize) -> Option<PrintedItem> {
        let printout = self.printout;
        let mut word = printout.signs_from(at).end;
        if list == Measure::Moves || printout.is_of_cases || printout.kind(word) != TokenKind::Word {
            return None;
        } else if is_among(printout.at(word), &["to", "then"]) && printout.previous_on_line(word).is_some() {
            return self.item_from(list, word + 1);
        } else if printout.at(word + 1).text == "(" && printout.at(word + 1).is_glued {
            return self.item(list, word + 2).or_else(|| self.item(list, word + 3));
        }
        for _ in 0..if self.are_boards { MOST_LINES_BETWEEN } else { 0 } {
            let line_end = (word..word + 4 * MOST_IN_LABEL).find(|&at| printout.kind(at) == TokenKind::LineEnd)?;
            word = printout.signs_from(line_end).end;
            if printout.kind(word) != TokenKind::Word {
                return self.item_from(list, line_end);
            }
        }
        None
    }

    fn nesting(&self, item: &Range<usize>) -> i32 {
        self.printout.range(item.clone()).map(|token| token.nesting()).sum()
    }

    /// What stands between two items, unless that ends a list: a colon, a number's full stop, or a bracket that is not their own.
    fn gap_in_list(&self, last: &Range<usize>, item: &PrintedItem) -> Option<ItemGap> {
        let (printout, gap, inside) = (self.printout, self.gap(last.end..item.tokens.start), self.nesting(last));
        let are_own = || {
            gap.closers <= self.gap(printout.signs_before(last.start)).openers
                && gap.openers <= self.gap(printout.signs_from(item.tokens.end)).closers
        };
        let is_balanced = gap.openers + inside == gap.closers && (gap.closers == 0 || inside != 0 || are_own());
        let is_full_stop =
            gap.separator == "." && printout.kind(last.end - 1) == TokenKind::Number && !gap.has_line_end;
        // In `E E, seen: 4` and `S A G, g=2`, the last word is a label.
        let is_upper = |at: usize| printout.at(at).text.starts_with(char::is_uppercase);
        let is_label = is_upper(last.start) != is_upper(item.tokens.start)
            && printout.kind(item.tokens.start) == TokenKind::Word
            && (is_run(item) || matches!(printout.at(item.tokens.end).text, ":" | "="));
        (is_balanced && !gap.separator.contains(':') && !is_full_stop && !is_label).then_some(gap)
    }

    fn is_last_on_line(&self, list: Measure, item: &PrintedItem) -> bool {
        let (printout, end) = (self.printout, item.tokens.end);
        let goes_on = |next: usize| {
            let are_numbers = printout.kind(next) == TokenKind::Number && printout.kind(end - 1) == TokenKind::Number;
            let has_gap = |next: PrintedItem| self.gap_in_list(&item.tokens, &next).is_some();
            (are_numbers && next == end) || self.item_from(list, end).is_some_and(has_gap)
        };
        !is_run(item) && !printout.next_on_line(end).is_some_and(goes_on)
    }

    /// The `s` of `time 0.25 s` begins no list, though it is a move or a node.
    pub fn is_unit(&self, at: usize) -> bool {
        let is_number =
            |at: usize| self.printout.kind(at) == TokenKind::Number && self.printout.previous_on_line(at).is_some();
        at > 0 && is_number(at - 1) && self.printout.at(at).text == "s"
    }

    /// The item after a heading that begins with the token `first`: `Step 2:`, `--- Move 2 ---`, `#2` or `2.`
    fn after_heading(&self, list: Measure, first: usize) -> Option<PrintedItem> {
        let printout = self.printout;
        let words = (first..first + 3).take_while(|&at| printout.kind(at) == TokenKind::Word).count();
        let number = first + words + usize::from(printout.at(first + words).text == "#");
        printout.at(number).text.parse::<u64>().ok().filter(|_| printout.kind(number) == TokenKind::Number)?;
        let (before, after) = (printout.at(number.saturating_sub(1)), printout.at(number + 1));
        let is_named = words > 0 || before.text == "#";
        let is_closed = matches!(after.text, ":" | "." | ")") && before.text != "(";
        let is_set_apart = printout.next_on_line(number + 1).is_none() || (after.nesting() > 0 && !after.is_glued);
        // `Pour 1` may be a move, and `City 2` a node.
        let is_item = words > 0 && self.item(list, first).is_some_and(|item| item.tokens.end > number);
        if is_item || !(is_closed || (is_named && is_set_apart)) {
            return None;
        }
        // In `Step 1: slide 5 up`, above a board, the whole line is the heading.
        let line_end =
            (number..number + MOST_IN_LABEL).find(|&at| printout.kind(at) == TokenKind::LineEnd).filter(|_| is_named);
        self.item_from(list, number + 1 + usize::from(is_closed)).or_else(|| self.item_from(list, line_end?))
    }

    /// The item after the words from `first` on, if they are those before `last` on its line, but for their numbers.
    fn after_same_label(&self, list: Measure, last: &Range<usize>, first: usize) -> Option<PrintedItem> {
        let printout = self.printout;
        let before =
            (0..last.start).rev().take_while(|&at| printout.kind(at) != TokenKind::LineEnd).take(MOST_IN_LABEL).count();
        let label: Vec<Token> =
            printout.range(last.start - before..last.start).filter(|token| !token.is_punctuation()).collect();
        let repeats = |label: &[Token]| {
            let mut end = first;
            for word in label {
                let at = printout.next_on_line(end)?;
                let token = printout.at(at);
                (token.kind == word.kind && (word.kind != TokenKind::Word || is_among(token, &[word.text])))
                    .then_some(())?;
                end = at + 1;
            }
            label.iter().any(|word| word.kind == TokenKind::Word).then(|| self.item_from(list, end))?
        };
        // A prompt may stand before the first label.
        (0..label.len()).find_map(|skipped| repeats(&label[skipped..]))
    }

    /// A word that is no item, but that the list's own punctuation joins to it. `room` is what no other field has read.
    pub fn stray_word(
        &self,
        first: &Range<usize>,
        second: Option<usize>,
        end: usize,
        room: &Range<usize>,
    ) -> Option<Unreadable> {
        let (printout, before, after) =
            (self.printout, self.printout.signs_before(first.start), self.printout.signs_from(end));
        let own = second.map(|second| self.gap(first.end..second));
        let brackets = own.as_ref().map_or(i32::from(first.len() > 1), |own| own.openers);
        // `opened` says whether a bracket holds the list and the word.
        let joins = |gap: ItemGap, word: usize, opened: bool| {
            let is_own_sign = match (&own, &*gap.separator) {
                (Some(own), sign) => sign == own.separator && (opened || !sign.is_empty()),
                (None, ",") => opened && printout.kind(word) != TokenKind::Number,
                (None, sign) => matches!(sign, "->" | "=>" | "→"),
            };
            is_own_sign && gap.openers.max(gap.closers) <= brackets && (opened || !gap.has_line_end)
        };
        let earlier = before.start.checked_sub(1).filter(|word| room.contains(word)).map(|word| self.word_start(word));
        let earlier = earlier.filter(|&word| {
            let is_in_sentence =
                word > 0 && printout.kind(word) == TokenKind::Word && printout.kind(word - 1) == TokenKind::Word;
            let is_title =
                is_among(printout.at(word), &TITLES) || (is_in_sentence && !is_among(printout.at(word), &NOTHINGS));
            !is_title && joins(self.gap(before.clone()), word, self.gap(printout.signs_before(word)).openers > 0)
        });
        let later = Some(after.end).filter(|&word| {
            let opened = self.gap(before.clone()).openers > brackets;
            room.contains(&word) && !self.is_remark(word) && joins(self.gap(after.clone()), word, opened)
        });
        Some(printout.stop(earlier.or(later)?, ", which is in the list, but is no state or move of this problem"))
    }

    fn word_start(&self, at: usize) -> usize {
        let is_inside = |&at: &usize| self.printout.at(at).is_glued && !self.printout.is_punctuation(at - 1);
        at - (1..=at).rev().take(MOST_IN_LABEL).take_while(is_inside).count()
    }

    /// Whether something like `cost 2` or `cost: high` begins at `at`.
    fn is_remark(&self, at: usize) -> bool {
        let goes_on = |token: &Token| !token.is_punctuation() || matches!(token.text, ":" | "=" | "_");
        let phrase = self.printout.range(at..at + MOST_IN_LABEL).take_while(goes_on);
        let has = |kind: TokenKind| phrase.clone().any(|token| token.kind == kind);
        phrase.clone().any(|token| matches!(token.text, ":" | "=")) || (has(TokenKind::Word) && has(TokenKind::Number))
    }

    /// Where items that were not read stand before and after a list. A list on one line can only go on there.
    pub fn unread_items(
        &self,
        list: Measure,
        read: &Range<usize>,
        room: &Range<usize>,
        is_row: bool,
    ) -> [Option<Unreadable>; 2] {
        let printout = self.printout;
        let is_near = |at: &usize| room.contains(at) && !(is_row && printout.kind(*at) == TokenKind::LineEnd);
        let is_item = |at: usize, limit: usize| self.item(list, at).is_some_and(|item| item.tokens.end <= limit);
        let has_earlier = (0..read.start).rev().take(MOST_BESIDE).take_while(is_near).any(|at| is_item(at, read.start));
        let has_later = (read.end..).take(MOST_BESIDE).take_while(is_near).any(|at| is_item(at, room.end));
        // A lone item may be a word in a sentence.
        let is_lone = self.item(list, read.start).is_some_and(|item| item.tokens.end == read.end);
        let is_in_sentence = |word: Option<usize>| is_lone && word.is_some_and(|word| room.contains(&word));
        let before = (has_earlier || is_in_sentence(printout.previous_on_line(read.start))).then(|| {
            let word = self.word_start(printout.signs_before(read.start).start.saturating_sub(1));
            printout.stop(word, ": what follows has the form, but is only the end of an answer")
        });
        let after = (has_later || is_in_sentence(printout.next_on_line(read.end))).then(|| {
            let word = printout.signs_from(read.end).end;
            printout.stop(word, ": what comes before has the form, but is only the beginning of an answer")
        });
        [before, after]
    }
}

fn is_run(item: &PrintedItem) -> bool {
    item.moves.as_ref().is_some_and(|moves| moves.is_run)
}
