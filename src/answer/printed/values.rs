//! Makes an answer of what a match has read.

use std::ops::Range;

use super::answer::Answer;
use crate::check::matching::{
    Capture, Interned, ItemReader, Match, Omitted, PatternNode, PatternOp, PrintedItem, StatedCost, Unreadable,
    numbered_cells, truth, written,
};
use crate::check::model::{FormPart, Measure, ResultValue, Results, StepField};
use crate::solve::search::State;

/// So many lines before a list are looked at for its start.
const MOST_BEFORE_START: usize = 100;

/// Turns the tokens of one match into the numbers, states and moves of an [`Answer`].
pub struct AnswerBuilder<'a> {
    pub item_reader: &'a ItemReader<'a>,
    pub nodes: &'a [PatternNode<'a>],
    /// What the run's own search gives.
    pub reference: &'a Results,
    pub found: &'a Match,
}

impl AnswerBuilder<'_> {
    /// The error says how the answer is not whole.
    pub fn answer(&self) -> Result<Answer, Unreadable> {
        let (printout, captures) = (self.item_reader.printout, &self.found.captures);
        let mut answer = Answer::default();
        for (index, capture) in captures.iter().enumerate() {
            let (tokens, mut part) = (capture.tokens(), Answer::default());
            match self.op(capture) {
                PatternOp::Number(&FormPart::Result(measure)) => {
                    part.numbers = [(measure, written(printout, &tokens))].into()
                }
                PatternOp::Number(FormPart::Estimate(state, _)) => {
                    part.estimates = [(state.clone(), written(printout, &tokens))].into()
                }
                PatternOp::Truth(Measure::Solved) => part.solved = truth(printout.at(tokens.start)),
                PatternOp::Truth(property) => {
                    part.properties.extend(truth(printout.at(tokens.start)).map(|truth| (property, truth)))
                }
                PatternOp::Map(list) => {
                    let own = self.reference.get(&list).map_or(&[][..], ResultValue::states);
                    let cells = numbered_cells(self.item_reader, tokens.start, own);
                    part.states.insert(list, cells.iter().flatten().map(|&cell| Some(State::Place(cell))).collect());
                    part.contradiction = cells.err();
                }
                PatternOp::List(list) => part = self.list(list, index)?,
                PatternOp::Steps { exit, has_start } => {
                    let steps = captures[index + 1..].iter().take_while(|capture| capture.node() < exit).count();
                    part = self.steps(index + 1..index + 1 + steps, has_start)?;
                }
                _ => continue,
            }
            answer.absorb(part);
        }
        Ok(answer)
    }

    fn op(&self, capture: &Capture) -> PatternOp<'_> {
        self.nodes[capture.node()].op
    }

    /// A board that lacks a tile puts those after it out of step, so they are not what the program printed.
    fn item(&self, list: Measure, capture: &Capture) -> Result<PrintedItem, Unreadable> {
        let tokens = capture.tokens();
        let item =
            self.item_reader.item(list, tokens.start).unwrap_or(PrintedItem { tokens, state: None, moves: None });
        if self.item_reader.are_boards && list != Measure::Moves && item.state.is_none() {
            let reason = ", where a board must have each tile once, and one mark such as `0` or `_` for the blank";
            return Err(self.item_reader.printout.stop(item.tokens.start, reason));
        }
        Ok(item)
    }

    fn is_start(&self, list: Measure, capture: &Capture) -> bool {
        self.item(list, capture).is_ok_and(|item| self.item_reader.is_start(&item))
    }

    /// The tokens around the captures in `own` that no other part of the form has read.
    fn room(&self, own: &Range<usize>) -> Range<usize> {
        let (captures, has_read) = (&self.found.captures, |capture: &&Capture| !capture.tokens().is_empty());
        let start = captures[..own.start].iter().rfind(has_read).map_or(0, |before| before.tokens().end);
        start
            ..captures[own.end..]
                .iter()
                .find(has_read)
                .map_or(self.item_reader.printout.len(), |after| after.tokens().start)
    }

    /// The list whose first item is the capture with this index.
    fn list(&self, list: Measure, index: usize) -> Result<Answer, Unreadable> {
        let (item_reader, printout, captures) = (self.item_reader, self.item_reader.printout, &self.found.captures);
        let later =
            captures[index + 1..].iter().take_while(|capture| matches!(self.op(capture), PatternOp::NextItem(..)));
        // The last of those reads nothing, and leaves the list.
        let own = index..index + later.count().max(1);
        let mut items = &captures[own.clone()];
        if items.len() == 1 && matches!(&*printout.text_of(items[0].tokens()).replace(' ', ""), "" | "[]" | "()" | "{}")
        {
            return Ok(Answer::of_empty_list(list, item_reader.problem.starts_at_goal()));
        } else if items[0].tokens().start == self.found.span.start {
            items = &items[self.before_start(list, items)..];
        }
        let mut answer = Answer::default();
        for capture in items {
            match self.item(list, capture)? {
                PrintedItem { moves: Some(moves), .. } => moves.names().for_each(|name| answer.push_move(name)),
                PrintedItem { state, .. } => answer.states.entry(list).or_default().push(state),
            }
        }

        let (first, last, room) = (items[0].tokens(), items[items.len() - 1].tokens(), self.room(&own));
        if let Some(PatternOp::NextItem(_, layout)) = captures.get(own.end).map(|exit| self.op(exit))
            && let Some((next, _)) = item_reader.next_item(list, &last, layout)
            && next.tokens.end > self.found.span.end
            && !printout.has_line_end(last.end..next.tokens.start)
        {
            return Err(printout.stop(next.tokens.start, ", where the list goes on past the end of the form"));
        }
        let second = items.get(1).map(|second| second.tokens().start);
        item_reader.stray_word(&first, second, last.end, &room).map_or(Ok(()), Err)?;
        let is_row = items.len() > 1 && !printout.has_line_end(first.start..last.end);
        answer.unread.insert(list, item_reader.unread_items(list, &(first.start..last.end), &room, is_row));
        Ok(answer)
    }

    /// How many of a list's items are no part of it, as they stand on lines before the one that begins with the start.
    fn before_start(&self, list: Measure, items: &[Capture]) -> usize {
        let printout = self.item_reader.printout;
        let begins_path = |&index: &usize| {
            let joint = items[index - 1].tokens().end..items[index].tokens().start;
            let is_carried = printout.has_sign(joint.clone(), &[",", ";", "->", "=>", "→"]);
            printout.has_line_end(joint) && !is_carried && self.is_start(list, &items[index])
        };
        let most = match printout.previous_on_line(items[0].tokens().start) {
            _ if !self.is_start(list, &items[0]) => MOST_BEFORE_START,
            // A sentence such as "starting at S" may stand above the path.
            Some(_) => 1,
            None => 0,
        };
        (1..items.len()).take(most).find(begins_path).unwrap_or(0)
    }

    /// The path that the captures in `own` have read, step by step. If it `has_start`, the first step is no move.
    fn steps(&self, mut own: Range<usize>, has_start: bool) -> Result<Answer, Unreadable> {
        let (item_reader, captures) = (self.item_reader, &self.found.captures);
        if own.is_empty() {
            return Ok(Answer::of_empty_list(Measure::Moves, item_reader.problem.starts_at_goal()));
        }
        own.start += self.before_first_step(&captures[own.clone()]);
        let (mut answer, mut from, mut to) = (Answer::default(), Interned::default(), Interned::default());
        let ends_step = |capture: &Capture| matches!(self.op(capture), PatternOp::EndStep { .. });
        let mut moves_made = 0;
        for (index, step) in captures[own.clone()].split_inclusive(ends_step).enumerate() {
            for capture in step {
                match self.op(capture) {
                    PatternOp::Item(StepField::Move) => {
                        let moves = self.item(Measure::Moves, capture)?.moves;
                        moves.iter().flat_map(|moves| moves.names()).for_each(|name| answer.push_move(name));
                    }
                    PatternOp::Item(StepField::To) => to.push(self.item(Measure::Path, capture)?.state),
                    PatternOp::Item(_) => from.push(self.item(Measure::Path, capture)?.state),
                    _ => {}
                }
            }
            moves_made = if has_start { index } else { answer.moves.as_ref().map_or(moves_made + 1, Interned::len) };
            for capture in step {
                if let PatternOp::Number(field) = self.op(capture) {
                    let is_total = *field == FormPart::OfStep(StepField::G);
                    let written = &written(item_reader.printout, &capture.tokens());
                    answer.costs.push(StatedCost { step: moves_made, is_total, written });
                }
            }
        }
        self.add_path(&mut answer, from, to, has_start);
        let list = if answer.states.is_empty() { Measure::Moves } else { Measure::Path };
        let read = captures[own.start].tokens().start..captures[own.end - 1].tokens().end;
        answer.unread.insert(list, item_reader.unread_items(list, &read, &self.room(&own), false));
        Ok(answer)
    }

    /// How many captures are of a step that only ends a sentence above the path, which then begins with the start.
    fn before_first_step(&self, captures: &[Capture]) -> usize {
        let Some(end) = captures.iter().position(|capture| matches!(self.op(capture), PatternOp::Jump(_))) else {
            return 0;
        };
        let is_origin =
            |capture: &&Capture| matches!(self.op(capture), PatternOp::Item(StepField::From | StepField::State));
        let is_in_sentence = captures[0].tokens().start == self.found.span.start
            && self.item_reader.printout.previous_on_line(self.found.span.start).is_some();
        let is_before_start =
            captures[end..].iter().find(is_origin).is_some_and(|next| self.is_start(Measure::Path, next));
        if is_in_sentence && is_before_start { end + 1 } else { 0 }
    }

    /// `from` and `to` have the state at either end of each step, unless the form leaves that out.
    fn add_path(
        &self,
        answer: &mut Answer,
        from: Interned<Option<State>>,
        to: Interned<Option<State>>,
        has_start: bool,
    ) {
        let space = &self.item_reader.problem.space;
        let name = |state: &Option<State>| {
            state.as_ref().map_or(space.nowhere().into(), |state| format!("at {}", space.show(state)))
        };
        if let Some((step, (end, next))) =
            (1..).zip(to.iter().zip(from.iter().skip(1))).find(|(_, (end, next))| end != next)
        {
            answer.contradiction =
                Some(format!("step {step} ends {}, but step {} begins {}", name(end), step + 1, name(next)));
        }
        let (path, omitted) = match (from.get(0), to.get(0)) {
            (Some(first), Some(_)) => ([first].into_iter().chain(to.iter()).cloned().collect(), Omitted::Neither),
            (Some(_), None) => (from, if has_start { Omitted::Neither } else { Omitted::Last }),
            (None, Some(_)) => (to, Omitted::First),
            (None, None) => return,
        };
        answer.states.insert(Measure::Path, path);
        answer.omitted = omitted;
    }
}

impl Answer {
    fn push_move(&mut self, name: &str) {
        self.moves.get_or_insert_default().push(name.into());
    }
}
