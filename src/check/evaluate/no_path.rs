//! Says why no goal can be reached, from a plain walk that notes how each move fares.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, series_of_first};
use crate::solve::search::{Halt, Meter, State, Walk};
use crate::solve::world::{Action, Blocker, Problem};

/// How many moves or places a message names.
const MOST_NAMED: usize = 6;
/// How many reasons a message gives for one move.
const MOST_BLOCKERS: usize = 3;

/// The states that the starts can reach, and the moves that were never possible in them.
pub(super) struct NoPath<'a> {
    problem: &'a Problem,
    states: Vec<State>,
    /// By the name of a step or of a declared move.
    moves: IndexMap<String, MoveAttempts<'a>>,
}

/// How one move fared in all the states where it was tried.
#[derive(Default)]
struct MoveAttempts<'a> {
    was_possible: bool,
    /// Each with the index of the first state where it blocked the move.
    blockers: Vec<(Blocker<'a>, usize)>,
}

impl<'a> NoPath<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let declared = problem.space.declared_moves().into_iter().map(|name| (name.into(), MoveAttempts::default()));
        Self { problem, states: Vec::new(), moves: declared.collect() }
    }

    /// Goes through the states, and keeps what it has found even if it does not come to their end.
    pub fn explore(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let moves_only = self.problem.moves_only();
        let mut walk = Walk::new(&moves_only, meter);
        let walked = self.note_every_state(&mut walk);
        self.states = (0..walk.len()).map(|index| walk.state(index)).collect();
        walked
    }

    fn note_every_state(&mut self, walk: &mut Walk<Problem>) -> Result<(), Halt> {
        walk.add_starts()?;
        let mut index = 0;
        while index < walk.len() {
            walk.expand(index, std::iter::empty())?;
            self.note_moves(&walk.state(index), index as usize)?;
            index += 1;
        }
        Ok(())
    }

    /// Tries those moves of the state at `index` that have not been possible so far.
    fn note_moves(&mut self, state: &State, index: usize) -> Result<(), Halt> {
        let problem = self.problem;
        for choice in problem.space.moves(state)? {
            let (name, is_built_in) = match choice.action {
                Action::Declared(declared, _) => (self.moves.keys()[declared as usize].clone(), false),
                Action::BuiltIn(_) => (problem.space.move_name(state, &choice).unwrap_or_default(), true),
            };
            if self.moves.get(&name).is_some_and(|attempts| attempts.was_possible) {
                continue;
            }
            match problem.attempt(state, choice)? {
                Ok(_) => self.moves.entry(name).or_default().was_possible = true,
                // It is no mistake that a corridor has no way to the side.
                Err(Blocker::Wall) if is_built_in => {}
                Err(blocker) => {
                    let blockers = &mut self.moves.entry(name).or_default().blockers;
                    if blockers.len() < MOST_BLOCKERS && blockers.iter().all(|(known, _)| *known != blocker) {
                        blockers.push((blocker, index));
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds to `diagnostic` why a search within `depth_limit` found no path. `is_complete` if `explore` came to its end.
    pub fn explain(&self, diagnostic: Diagnostic, depth_limit: Option<u32>, is_complete: bool) -> Diagnostic {
        let states = &self.states;
        let has_goal = states.iter().any(|state| self.problem.checked_is_goal(state).unwrap_or(false));
        let reached = count(states.len(), "state");
        match (depth_limit, is_complete) {
            (Some(depth), _) if has_goal => diagnostic
                .note(format!("a goal can be reached, but this search finds none within `depth_limit {depth}`")),
            (Some(depth), false) => diagnostic.note(format!("the search looks no deeper than `depth_limit {depth}`")),
            (None, false) => diagnostic.note(format!("at least {reached} can be reached, and none is a goal")),
            (_, true) => {
                let diagnostic = diagnostic.note(format!("{reached} can be reached, and none is a goal"));
                self.note_impossible_moves(self.goal_places().into_iter().fold(diagnostic, Diagnostic::note))
            }
        }
    }

    fn note_impossible_moves(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let impossible: Vec<_> = self.moves.iter().filter(|(_, attempts)| !attempts.was_possible).collect();
        for (name, MoveAttempts { blockers, .. }) in impossible.iter().take(MOST_NAMED) {
            let reason = |&(blocker, from): &(Blocker, usize)| {
                format!("from {} it {}", self.problem.space.show(&self.states[from]), blocker.phrase())
            };
            let reasons = if blockers.is_empty() {
                "its parameters never have a value".into()
            } else {
                blockers.iter().map(reason).collect::<Vec<_>>().join("; ")
            };
            diagnostic = diagnostic.note(format!("the move {} was never possible: {reasons}", quote(name)));
        }
        let more = impossible.len().saturating_sub(MOST_NAMED);
        if more > 0 { diagnostic.note(format!("nor were {}", count(more, "other move"))) } else { diagnostic }
    }

    /// Where a goal is more than a place, which part of it failed.
    fn goal_places(&self) -> Option<String> {
        let goal = &self.problem.goal;
        let condition = goal.condition.as_ref()?;
        let visited: FxHashSet<u32> = self.states.iter().filter_map(State::place).collect();
        let missed: Vec<&State> =
            goal.states.iter().filter(|goal| goal.place().is_some_and(|place| !visited.contains(&place))).collect();

        if goal.is_at_states && missed.len() < goal.states.len() {
            return Some(format!(
                "the goal's place was reached, but never with {}",
                quote(condition.span.as_ref()?.text())
            ));
        }
        let names = missed.iter().map(|place| self.problem.space.show(place));
        (!missed.is_empty()).then(|| format!("no state is at {}", series_of_first(names, MOST_NAMED, "or")))
    }
}
