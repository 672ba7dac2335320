//! What each kind of node can read at one place, and so where a match may go on from there.

use super::items::PrintedItem;
use super::lists::{ListLayout, NOTHINGS, is_among};
use super::maps::map_end;
use super::matcher::{MatchStop, Matcher, Tolerance, Transition, Transitions};
use super::numbers::{joined_to_next, joined_to_previous, whole_number, written};
use super::pattern::PatternOp;
use super::printout::Printout;
use crate::base::number::Number;
use crate::base::words::{Token, TokenKind, Tokens, is_infinity};
use crate::check::model::{FormText, Measure, StepField};
use smallvec::smallvec;
use std::ops::Range;

/// Under `Tolerance::AnyWords`, so many words may stand before a value.
const MOST_OTHER_WORDS: usize = 12;

impl<'a> Matcher<'a> {
    /// `last` is what the node before has read.
    pub(super) fn ways(&mut self, index: usize, last: &Range<usize>) -> Transitions {
        let (printout, node, at) = (self.printout, &self.nodes[index], last.end);
        let (pass, stay): (Transition, Transition) = ((index, at..at + 1), (index + 1, at..at));
        let is_line_end = printout.kind(at) == TokenKind::LineEnd;
        match node.op {
            PatternOp::NextItem(list, layout) => self.next_item(index, list, layout, last),
            PatternOp::BeginSkip => {
                let first = if node.crosses_lines { printout.skip(at, &[TokenKind::LineEnd]) } else { at };
                let skip = (first < printout.len()).then_some((index + 1, first..first));
                skip.into_iter().chain([(index + 2, at..at)]).collect()
            }
            PatternOp::Skip if !is_line_end => smallvec![pass, stay],
            PatternOp::Steps { exit, .. } => {
                let empty = self.places(index, at).find_map(|at| self.empty_list(at)).map(|read| (exit, read));
                [Some(stay), empty, self.allows_no_moves.then_some((exit, at..at))].into_iter().flatten().collect()
            }
            PatternOp::EndStep { exit } => {
                // Where an answer is nothing but steps, only an empty line can part it from the next case's.
                let is_whole_form = matches!(self.nodes[0].op, PatternOp::Steps { .. }) && exit + 1 == self.nodes.len();
                let ends_case =
                    printout.is_of_cases && is_whole_form && printout.skip(at, &[TokenKind::LineEnd]) > at + 1;
                (!ends_case).then_some(stay).into_iter().chain([(exit, at..at)]).collect()
            }
            PatternOp::Jump(target) => smallvec![(target, at..at)],
            PatternOp::Label | PatternOp::AnyValues if is_line_end && node.crosses_lines && at < printout.len() => {
                smallvec![pass]
            }
            PatternOp::Label if !is_line_end && printout.kind(at) != TokenKind::Number => smallvec![stay, pass],
            PatternOp::AnyValues if !is_line_end => smallvec![stay, pass],
            PatternOp::Skip | PatternOp::Label | PatternOp::AnyValues => smallvec![stay],
            PatternOp::LineEnd => is_line_end.then_some(stay).into_iter().collect(),
            PatternOp::TraceNumber => self.trace_numbers(index, at),
            PatternOp::TraceConstant => self.trace_numbers(index, at).into_iter().chain([stay]).collect(),
            PatternOp::TraceState => {
                self.item_reader.step_state(at).map(|item| (index + 1, item.tokens)).into_iter().collect()
            }
            _ => self.read_after_signs(index, last),
        }
    }

    /// The tokens from `at` on at which a node may begin to read: it passes any punctuation.
    fn places(&self, index: usize, at: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (printout, crosses_lines, mut end) = (self.printout, self.nodes[index].crosses_lines, at);
        if at > self.start {
            end = printout.signs_from(at).end;
            for _ in 0..MOST_OTHER_WORDS {
                if self.allows_other_words && matches!(printout.kind(end), TokenKind::Word | TokenKind::Suffix) {
                    end = printout.signs_from(end + 1).end;
                }
            }
        }
        (at..=end)
            .take_while(move |&place| crosses_lines || place == at || printout.kind(place - 1) != TokenKind::LineEnd)
    }

    fn read_after_signs(&mut self, index: usize, last: &Range<usize>) -> Transitions {
        let (op, at) = (self.nodes[index].op, last.end);
        let introduced = match op {
            PatternOp::List(list) if at > self.start => self.item_reader.introduced_item(list, at),
            _ => None,
        };
        let read_from =
            |at: usize| self.places(index, at).map(|place| self.read(index, place)).find(|ways| !ways.is_empty());
        let mut ways: Transitions = self.after_longer_label(index, at).and_then(read_from).unwrap_or_default();
        ways.extend(introduced.map(|item| (index + 1, item.tokens)));
        ways.extend(read_from(at).or_else(|| read_from(self.after_step_number(index, at)?)).into_iter().flatten());
        if ways.is_empty() {
            self.note_stop(index, last);
        }
        match op {
            PatternOp::Words(_) if self.tolerance == Tolerance::AnyWords => ways.push((index + 1, at..at)),
            PatternOp::List(Measure::Moves) if self.allows_no_moves => {
                ways.push((index + 1 + ListLayout::ALL.len(), at..at))
            }
            _ => {}
        }
        ways
    }

    /// The colon that ends a label with more words than the form's, as in `Path from S to G:`.
    fn after_longer_label(&self, index: usize, at: usize) -> Option<usize> {
        let follows_label = index > 0 && self.nodes[index - 1].op.is_words() && self.nodes[index].sign == ":";
        if !self.allows_other_words || !follows_label || at == self.start {
            return None;
        }
        let ends_phrase = |at: &usize| matches!(self.printout.at(*at).text, ":" | "," | ";" | "|" | "\n");
        let end = (at..at + MOST_OTHER_WORDS).find(ends_phrase)?;
        (end > at && self.printout.at(end).text == ":").then_some(end)
    }

    /// The token after the `2.` or `2)` that begins the line of a step.
    fn after_step_number(&self, index: usize, at: usize) -> Option<usize> {
        let printout = self.printout;
        let begins_step = index > 0 && matches!(self.nodes[index - 1].op, PatternOp::Steps { .. });
        let number = printout.signs_from(at).end;
        let is_numbered = printout.kind(number) == TokenKind::Number
            && matches!(printout.at(number + 1).text, "." | ")" | ":")
            && printout.previous_on_line(number).is_none();
        (begins_step && is_numbered && at > self.start).then_some(number + 2)
    }

    /// Whether the number at `at` is what the `{_}` before this node stands for, as in `Case 3: none`.
    fn is_skipped_number(&self, index: usize, at: usize) -> bool {
        let (printout, sign) = (self.printout, self.nodes[index].sign);
        if sign.is_empty() || printout.has_sign(printout.signs_before(at), &[sign]) {
            return false;
        }
        let label = match index.checked_sub(3).map(|label| self.nodes[label].op) {
            Some(PatternOp::Words(label)) => &*label.letters,
            _ => "",
        };
        let ends_label = |word: usize| label.ends_with(&printout.at(word).text.to_lowercase());
        printout.previous_on_line(at).is_some_and(ends_label) || printout.has_sign(printout.signs_from(at + 1), &[sign])
    }

    fn note_stop(&mut self, index: usize, last: &Range<usize>) {
        let (printout, op, start) = (self.printout, self.nodes[index].op, self.start);
        let mut at = self.places(index, last.end).last().unwrap_or(last.end);
        if let PatternOp::Words(wording) = op {
            at = self.same_words(wording, at).unwrap_or_else(|stopped| stopped);
        }
        let stop = Some(MatchStop { node: index, at, start });
        if at > start {
            self.furthest = self.furthest.max(stop);
        }
        let is_labelled = match index.checked_sub(1).map(|before| self.nodes[before].op) {
            Some(PatternOp::Words(_)) if last.is_empty() => false,
            Some(PatternOp::Words(wording)) if wording.sign.is_empty() => printout.previous_on_line(start).is_none(),
            Some(PatternOp::Words(wording)) => has_sign_of(printout, wording, last.end),
            _ => at == start && is_among(printout.at(at), &NOTHINGS) && printout.has_own_lines(&(at..at + 1)),
        };
        // `Moves: 4` counts the list, and does not claim to be it.
        let is_number = |at: usize| printout.kind(at) == TokenKind::Number;
        let is_alone =
            || printout.at(at.max(1) - 1).nesting() <= 0 && !printout.next_on_line(at + 1).is_some_and(is_number);
        let is_count = matches!(op, PatternOp::List(_)) && is_number(at) && is_alone();
        if is_labelled
            && !is_count
            && matches!(op, PatternOp::Number(_) | PatternOp::Truth(_) | PatternOp::Item(_) | PatternOp::List(_))
        {
            self.missing_value = stop;
        }
    }

    /// What a node can read that begins with the token `at`.
    fn read(&self, index: usize, at: usize) -> Transitions {
        let (printout, item_reader) = (self.printout, self.item_reader);
        let follows_skip = index > 0 && self.nodes[index - 1].op == PatternOp::Skip;
        // Nothing of the form says where it begins, so that must not be inside a name, a number or a list.
        let is_free = at == self.start || follows_skip;
        let is_inside_name = || printout.at(at).is_glued && printout.at(at - 1).text == "_";
        let is_whole = |list: Measure, item: &PrintedItem| !is_free || self.may_begin(list, item, follows_skip);
        let end = match self.nodes[index].op {
            _ if printout.kind(at) == TokenKind::LineEnd => None,
            PatternOp::Words(_) if printout.kind(at) == TokenKind::Suffix || (at == self.start && is_inside_name()) => {
                None
            }
            PatternOp::Words(wording) => self.same_words(wording, at).ok().or_else(|| self.similar_words(wording, at)),
            PatternOp::Signs(signs) => {
                let wanted = Tokens::new(signs);
                let printed = printout.range(at..at + wanted.len()).map(|token| token.text);
                printed.eq(wanted.iter().map(|token| token.text)).then_some(at + wanted.len())
            }
            PatternOp::Constant(number) => {
                let mut ways = self.numbers(index, at, is_free);
                ways.retain(|(_, read)| Number::parse(&written(printout, read)) == Some(number));
                return ways;
            }
            PatternOp::Number(_) if follows_skip && self.is_skipped_number(index, at) => None,
            PatternOp::Number(_) => return self.numbers(index, at, is_free),
            PatternOp::Truth(_) => truth(printout.at(at)).map(|_| at + 1),
            PatternOp::Map(_) => map_end(item_reader, at),
            PatternOp::Item(field) => {
                let list = field.listed_in().unwrap_or(Measure::Path);
                item_reader.item(list, at).filter(|item| is_whole(list, item)).map(|item| item.tokens.end)
            }
            PatternOp::List(list) => {
                let item = item_reader.item(list, at).filter(|item| is_whole(list, item));
                let empty = self.empty_list(at).map(|read| (index + 1 + ListLayout::ALL.len(), read));
                return item.map(|item| (index + 1, item.tokens)).into_iter().chain(empty).collect();
            }
            _ => None,
        };
        end.map(|end| (index + 1, at..end)).into_iter().collect()
    }

    fn may_begin(&self, list: Measure, item: &PrintedItem, follows_skip: bool) -> bool {
        let (printout, at) = (self.printout, item.tokens.start);
        if self.item_reader.are_boards && list != Measure::Moves {
            // After a `{_}`, only the lines tell where a board begins.
            let has_empty_line = || item.tokens.clone().any(|at| printout.skip(at, &[TokenKind::LineEnd]) > at + 1);
            return item.state.is_some() && !(follows_skip && has_empty_line());
        }
        let follows_item = |before: usize| {
            let are_numbers = printout.kind(before) == TokenKind::Number && printout.kind(at) == TokenKind::Number;
            !printout.has_sign(before..at, &[":", "."])
                && (are_numbers || self.item_reader.item(list, before).is_some())
        };
        let is_in_list =
            follows_skip && !self.item_reader.is_start(item) && printout.previous_on_line(at).is_some_and(follows_item);
        let is_in_number = at == self.start && item.tokens.len() > 1 && joined_to_previous(printout, at) == Some(",");
        !is_in_list && !is_in_number && !self.item_reader.is_unit(at)
    }

    /// The token after the form's words, if they begin at `at`, or else the first token that differs.
    fn same_words(&self, wording: &FormText, mut at: usize) -> Result<usize, usize> {
        let (first, mut rest) = (at, wording.letters.as_str());
        while !rest.is_empty() {
            let mut wanted = rest.chars();
            if self.printout.at(at).text.chars().flat_map(char::to_lowercase).all(|c| wanted.next() == Some(c)) {
                rest = wanted.as_str();
            } else if at == first || at >= self.printout.len() || !self.printout.is_punctuation(at) {
                return Err(at);
            }
            at += 1;
        }
        Ok(at)
    }

    /// The token after words that begin like the form's, and differ from them in at most one letter of four.
    fn similar_words(&self, wording: &FormText, at: usize) -> Option<usize> {
        let (printout, wanted) = (self.printout, &wording.letters);
        let initial = |word: &str| word.chars().flat_map(char::to_lowercase).next();
        (self.tolerance == Tolerance::Misspellings && wanted.len() > 1).then_some(())?;
        (initial(printout.at(at).text) == initial(wanted)).then_some(())?;
        let (most, mut printed) = ((wanted.chars().count() / 4).max(1), String::new());
        let words = (at..at + wanted.len())
            .take_while(|&at| !matches!(printout.kind(at), TokenKind::Number | TokenKind::LineEnd));
        let distances = words.filter(|&at| !printout.is_punctuation(at)).map_while(|at| {
            printed += &printout.at(at).text.to_lowercase();
            (printed.len() <= 2 * wanted.len() + 4).then(|| (strsim::damerau_levenshtein(&printed, wanted), at + 1))
        });
        distances.min().filter(|(distance, _)| *distance <= most).map(|(_, end)| end)
    }

    /// A number is read whole. It is split, as in `3,4`, only where the form goes on with another value.
    fn numbers(&self, index: usize, at: usize, is_free: bool) -> Transitions {
        let (printout, next) = (self.printout, &self.nodes[index + 1]);
        let is_number = printout.kind(at) == TokenKind::Number || (printout.kind(at) == TokenKind::Suffix && !is_free);
        let has_value_next =
            matches!(next.op, PatternOp::Number(_) | PatternOp::Constant(_) | PatternOp::Item(_) | PatternOp::List(_));
        let is_cut = |joint: &str| is_free && joint != self.nodes[index].sign && !(joint == " " && has_value_next);
        if !is_number || joined_to_previous(printout, at).is_some_and(is_cut) {
            return Transitions::new();
        }
        let (piece, whole) = (Some(at + 1), whole_number(printout, at).map(|(_, end)| end));
        let has_more = whole
            .and_then(|end| printout.next_on_line(end))
            .is_some_and(|more| printout.kind(more) == TokenKind::Number);
        let ends = match joined_to_next(printout, at).map(|(joint, _)| (joint, joint.trim() == next.sign)) {
            Some((_, true)) if next.op == PatternOp::BeginSkip => [piece, None],
            Some((_, true)) if has_value_next && !next.begins_line && !has_more => [piece, whole],
            Some((joint, _)) if has_value_next && (joint == " " || !next.begins_line) => [whole, piece],
            _ => [whole, None],
        };
        ends.into_iter().flatten().map(|end| (index + 1, at..end)).collect()
    }

    /// In a trace a sign parts two numbers, unless the step then has one too many, as with `g=1,200`.
    fn trace_numbers(&self, index: usize, at: usize) -> Transitions {
        let printout = self.printout;
        let is_number = match printout.kind(at) {
            TokenKind::Number => true,
            TokenKind::Suffix => self.item_reader.item(Measure::Path, at - 1).is_none(),
            _ => self.allows_infinity && is_infinity(printout.at(at).text),
        };
        let has_sign = joined_to_next(printout, at).is_some_and(|(joint, _)| joint != " ");
        let whole = has_sign.then(|| whole_number(printout, at)).flatten().map(|(_, end)| end);
        let ends = [at + 1].into_iter().chain(whole).filter(|_| is_number);
        ends.map(|end| (index + 1, at..end)).collect()
    }

    /// `[]`, `()` or `{}`, unless it ends a call such as `run()`.
    fn empty_list(&self, at: usize) -> Option<Range<usize>> {
        let is_call = at == self.start && self.printout.at(at).is_glued && !self.printout.is_punctuation(at - 1);
        let is_empty =
            matches!((self.printout.at(at).text, self.printout.at(at + 1).text), ("[", "]") | ("(", ")") | ("{", "}"));
        (is_empty && !is_call).then_some(at..at + 2)
    }

    /// A list goes on as far as it can. It leaves items to a list after it only from a start, or from the form's sign.
    fn next_item(&self, index: usize, list: Measure, layout: ListLayout, last: &Range<usize>) -> Transitions {
        let first = index - layout as usize;
        let exit: Transition = (first + ListLayout::ALL.len(), last.end..last.end);
        let after_words = || {
            let item = self.allows_other_words.then(|| self.item_reader.item_after_words(list, last.end))??;
            Some((item, layout))
        };
        let Some((item, layout)) = self.item_reader.next_item(list, last, layout).or_else(after_words) else {
            return smallvec![exit];
        };
        let is_start = |list: Measure| {
            self.item_reader.item(list, item.tokens.start).is_some_and(|item| self.item_reader.is_start(&item))
        };
        let next = &self.nodes[exit.0];
        let has_sign = || self.printout.has_sign(last.end..item.tokens.start, &[next.sign]);
        let may_end = match next.op {
            PatternOp::List(Measure::Moves) => next.sign.is_empty() || has_sign(),
            PatternOp::List(_) if self.printout.is_of_cases && has_sign() => true,
            PatternOp::List(next) => is_start(next),
            PatternOp::Steps { .. }
                if matches!(self.nodes[exit.0 + 1].op, PatternOp::Item(StepField::From | StepField::State)) =>
            {
                is_start(Measure::Path)
            }
            _ => true,
        };
        [(first + layout as usize, item.tokens)].into_iter().chain(may_end.then_some(exit)).collect()
    }
}

/// Whether the sign after a label's words stands from `at` on. A `=` is as good as a `:`.
pub fn has_sign_of(printout: &Printout, wording: &FormText, at: usize) -> bool {
    let signs = if matches!(&*wording.sign, ":" | "=") { [":", "="] } else { [&*wording.sign; 2] };
    wording.sign.is_empty() || printout.has_sign(printout.signs_from(at), &signs)
}

pub fn truth(token: Token) -> Option<bool> {
    is_among(token, &["true", "yes", "1"]).then_some(true).or(is_among(token, &["false", "no", "0"]).then_some(false))
}
