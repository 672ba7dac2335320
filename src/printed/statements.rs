//! What a match says.

use std::ops::Range;

use super::edges::Edges;
use super::labels::LabelledMap;
use super::matching::{Capture, Matcher, truth};
use super::page::{Company, Page};
use super::{Answer, Omitted, Toll, Unreadable};
use crate::run::{Measure, Part, StepField};
use crate::search::State;
use crate::world::Problem;

/// A match, read.
pub struct Found {
    pub span: Range<usize>,
    pub answer: Answer,
    /// Why the answer is not whole, if it surely is not.
    pub flaw: Option<Unreadable>,
}

impl Found {
    pub fn new(matcher: &Matcher, span: Range<usize>) -> Self {
        let captures = matcher.captures(&span);
        let mut found = Self { span, answer: Answer::default(), flaw: None };
        let is_of_steps = |capture: &Capture| matches!(capture.part, Part::Steps { .. } | Part::OfStep(_));
        let steps = captures.iter().position(is_of_steps).zip(captures.iter().rposition(is_of_steps));
        for (index, Capture { part, tokens }) in captures.iter().enumerate() {
            match **part {
                Part::Result(measure) if part.list().is_some() => found.list(matcher, measure, &captures, index),
                Part::Result(Measure::Solved) => found.answer.solved = truth(&matcher.page.tokens[tokens.start]),
                Part::Result(measure) => drop(found.answer.numbers.insert(measure, number(matcher.page, tokens))),
                Part::Grid(measure) => {
                    let cells = matcher.maps().at(tokens.start).map_or(Ok(Vec::new()), LabelledMap::cells);
                    found.answer.contradiction = cells.as_ref().err().cloned().or(found.answer.contradiction);
                    found.answer.states.insert(measure, cells.unwrap_or_default());
                }
                _ => {}
            }
        }
        if let Some((first, last)) = steps {
            found.steps(matcher, &captures, first..last + 1);
        }
        found
    }

    /// The lists of states, each from its start, by which the styles are told apart.
    pub fn lists(&self, problem: &Problem) -> Vec<Vec<Option<State>>> {
        let whole = |(measure, states): (&Measure, &Vec<Option<State>>)| {
            let lacks_start = *measure == Measure::Path && self.answer.omitted == Omitted::First;
            lacks_start.then(|| Some(problem.starts[0].clone())).into_iter().chain(states.iter().cloned()).collect()
        };
        let is_empty_path = self.answer.says_no_path().then(Vec::new);
        self.answer.states.iter().map(whole).chain(is_empty_path).collect()
    }

    fn list(&mut self, matcher: &Matcher, measure: Measure, captures: &[Capture], index: usize) {
        let (items, tokens) = (matcher.items(measure), &captures[index].tokens);
        let mut atoms = items.atoms_in(tokens);
        // `[]` is an item only where some state is printed so, and then not on its own.
        let is_brackets = matches!(matcher.page.text_of(tokens.clone()), "[]" | "()" | "{}");
        if atoms.len() < items.per_item || is_brackets {
            atoms.end = atoms.start;
        }
        match measure {
            Measure::Moves if atoms.is_empty() && !matcher.vocabulary.problem.starts_at_goal() => {
                self.answer.solved = Some(false);
            }
            Measure::Path if atoms.is_empty() => self.answer.solved = Some(false),
            Measure::Moves => self.answer.moves = Some(items.words(atoms.clone())),
            _ => {
                let states: Vec<_> = atoms.clone().step_by(items.per_item).map(|atom| items.state(atom)).collect();
                let broken = states.iter().position(Option::is_none).filter(|_| items.are_boards());
                let first_atom = broken.map(|item| atoms.start + item * items.per_item);
                self.stop_at_board(matcher.page, first_atom.map(|atom| items.tokens_of(atom..atom + 1).start));
                self.answer.states.insert(measure, states);
            }
        }
        if !atoms.is_empty() {
            let edges = Edges::new(matcher.page, items, atoms, captures, index..index + 1);
            self.flaw = self.flaw.take().or_else(|| edges.stray());
            self.answer.doubts.insert(measure, edges.doubts_of_list());
        }
    }

    /// If a number is missing, such as a blank that is drawn as a space, the boards from there on are
    /// read out of step. They are then not what the program printed.
    fn stop_at_board(&mut self, page: &Page, broken: Option<usize>) {
        let reason = ", where a board must have each tile once, and `0`, `-`, `_` or `.` for the blank";
        self.flaw = self.flaw.take().or_else(|| Some(page.stop(broken?, reason)));
    }

    /// `own` are the captures from the first step's beginning to the last step's last field.
    fn steps(&mut self, matcher: &Matcher, captures: &[Capture], mut own: Range<usize>) {
        let (page, problem) = (matcher.page, matcher.vocabulary.problem);
        let Part::Steps { body, .. } = captures[own.start].part else { return };
        let is_in_body = |capture: &&Capture| body.iter().any(|part| std::ptr::eq(part, capture.part));
        own.end += captures[own.end..].iter().take_while(is_in_body).count();
        if own.len() == 1 && problem.starts_at_goal() {
            self.answer.moves = Some(Vec::new());
            return;
        } else if own.len() == 1 {
            self.answer.solved = Some(false);
            return;
        }
        let of_each = captures[own.clone()].split(|capture| matches!(capture.part, Part::Steps { .. })).skip(1);
        let mut legs: Vec<Leg> = of_each.map(|captures| Leg::new(matcher, captures)).collect();
        if let [first, second, ..] = &legs[..]
            && own.start == 0
            && page.before(captures[1].tokens.start) == Company::Words
            && second.is_at_start
            && first.moves.is_empty()
        {
            // It is the end of a debugging line.
            legs.remove(0);
        }
        self.stop_at_board(page, legs.iter().find_map(|leg| leg.broken_board));
        self.add_legs(problem, &legs, body.contains(&Part::OfStep(StepField::State)));

        let measure = if self.answer.states.contains_key(&Measure::Path) { Measure::Path } else { Measure::Moves };
        let (items, tokens) =
            (matcher.items(measure), captures[own.start].tokens.start..captures[own.end - 1].tokens.end);
        let edges = Edges::new(page, items, items.atoms_in(&tokens), captures, own);
        self.answer.doubts.insert(measure, edges.doubts_of_steps());
        if let Some(Leg { to: Some(last), .. }) = legs.last() {
            self.flaw = self.flaw.take().or_else(|| edges.broken_step(body, last.as_ref()?));
        }
    }

    fn add_legs(&mut self, problem: &Problem, legs: &[Leg], has_leg_for_start: bool) {
        let (answer, space) = (&mut self.answer, &problem.space);
        let (from, to): (Vec<_>, Vec<_>) = (
            legs.iter().filter_map(|leg| leg.from.clone()).collect(),
            legs.iter().filter_map(|leg| leg.to.clone()).collect(),
        );
        let name = |state: &Option<State>| {
            state.as_ref().map_or(space.nowhere().into(), |state| format!("at {}", space.show(state)))
        };
        if let Some(gap) = to.iter().zip(from.iter().skip(1)).position(|(end, next)| end != next) {
            let (ends, begins) = (name(&to[gap]), name(&from[gap + 1]));
            answer.contradiction = Some(format!("step {} ends {ends}, but step {} begins {begins}", gap + 1, gap + 2));
        }
        let (path, omitted) = match (from.first(), to.is_empty()) {
            (Some(first), false) => ([vec![first.clone()], to].concat(), Omitted::Neither),
            (Some(_), true) => (from, if has_leg_for_start { Omitted::Neither } else { Omitted::Last }),
            (None, false) => (to, Omitted::First),
            (None, true) => (Vec::new(), Omitted::Neither),
        };
        answer.omitted = omitted;
        if !path.is_empty() {
            answer.states.insert(Measure::Path, path);
        }
        let moves: Vec<String> = legs.iter().flat_map(|leg| leg.moves.clone()).collect();
        let mut step = 0;
        for (index, leg) in legs.iter().enumerate() {
            step = if has_leg_for_start { index } else { step + leg.moves.len().max(1) };
            answer.tolls.extend(leg.tolls.iter().map(|(is_total, written)| Toll {
                step,
                is_total: *is_total,
                written: written.clone(),
            }));
        }
        if !moves.is_empty() {
            answer.moves = Some(moves);
        }
    }
}

/// What the body of `{each step}` or `{each state}` has read once. A `{state}` counts as a `from`.
#[derive(Default)]
struct Leg {
    from: Option<Option<State>>,
    to: Option<Option<State>>,
    is_at_start: bool,
    /// The token at which one begins.
    broken_board: Option<usize>,
    /// Initials may be run together.
    moves: Vec<String>,
    /// Each with whether it is a `{g}`.
    tolls: Vec<(bool, String)>,
}

impl Leg {
    fn new(matcher: &Matcher, captures: &[Capture]) -> Self {
        let mut leg = Self::default();
        for Capture { part, tokens } in captures {
            let Part::OfStep(field) = **part else { continue };
            let Some(items) = field.listed_in().map(|measure| matcher.items(measure)) else {
                leg.tolls.push((field == StepField::G, number(matcher.page, tokens)));
                continue;
            };
            let atoms = items.atoms_in(tokens);
            if field == StepField::Move {
                leg.moves = items.words(atoms);
                continue;
            }
            let state = items.state(atoms.start);
            if state.is_none() && items.are_boards() {
                leg.broken_board.get_or_insert(tokens.start);
            }
            match field {
                StepField::To => leg.to = Some(state),
                _ => (leg.from, leg.is_at_start) = (Some(state), items.is_start(atoms.start)),
            }
        }
        leg
    }
}

fn number(page: &Page, tokens: &Range<usize>) -> String {
    if tokens.len() == 1 { page.tokens[tokens.start].text.into() } else { page.number_at(tokens.start).0 }
}
