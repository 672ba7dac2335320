//! Goes through every state that the starts can reach: to count them, or to say why none is a goal.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, series_of_first};
use crate::solve::search::{Counts, Halt, Meter, State};
use crate::solve::world::{Action, Blocker, Choice, Problem, StateWalk, WalkVisitor, WalkedMove};

/// How many moves or places a message names.
const MOST_NAMED: usize = 6;
/// How many reasons a message gives for one move.
const MOST_BLOCKERS: usize = 3;
/// With room for the set of states to grow.
const BYTES_PER_STATE: usize = 4 * size_of::<State>();

/// A walk from the starts that counts the states, and can say which moves were never possible.
pub(super) struct Reachability<'a> {
    walk: StateWalk<'a>,
    log: AttemptLog<'a>,
}

/// The visitor that notes how each move fared.
struct AttemptLog<'a> {
    /// By the name of a step or of a declared move. `None` if the states are only counted.
    moves: Option<IndexMap<String, MoveAttempts<'a>>>,
    /// The memory of the starts, which does not count against the limit.
    start_bytes: usize,
}

/// How one move fared in all the states where it was tried.
#[derive(Default)]
struct MoveAttempts<'a> {
    was_possible: bool,
    /// Each with the index of the first state where it blocked the move.
    blockers: Vec<(Blocker<'a>, usize)>,
}

impl<'a> AttemptLog<'a> {
    fn attempts_of(&mut self, walk: &StateWalk, choice: &Choice, from: usize) -> Option<&mut MoveAttempts<'a>> {
        let moves = self.moves.as_mut()?;
        Some(match choice.action {
            Action::Declared(index, _) => &mut moves[index as usize],
            Action::BuiltIn(_) => {
                let name = walk.problem.space.move_name(&walk.states()[from], choice);
                moves.entry(name.unwrap_or_default()).or_default()
            }
        })
    }
}

impl<'a> WalkVisitor<'a> for AttemptLog<'a> {
    fn bytes(&self, walk: &StateWalk, _: &State) -> usize {
        walk.bytes(BYTES_PER_STATE) - self.start_bytes
    }

    fn moved(&mut self, walk: &StateWalk, choice: &Choice, step: WalkedMove) {
        if let Some(attempts) = self.attempts_of(walk, choice, step.from as usize) {
            attempts.was_possible = true;
        }
    }

    fn blocked(&mut self, walk: &StateWalk, choice: &Choice, from: usize, blocker: Blocker<'a>) {
        // It is no mistake that a corridor has no way to the side.
        if matches!(choice.action, Action::BuiltIn(_)) && blocker == Blocker::Wall {
            return;
        }
        let Some(MoveAttempts { blockers, .. }) = self.attempts_of(walk, choice, from) else { return };
        if blockers.len() < MOST_BLOCKERS && blockers.iter().all(|(known, _)| *known != blocker) {
            blockers.push((blocker, from));
        }
    }
}

impl<'a> Reachability<'a> {
    pub fn new(problem: &'a Problem, keeps_moves: bool) -> Self {
        let declared =
            || problem.space.declared_moves().into_iter().map(|name| (name.into(), MoveAttempts::default())).collect();
        let walk = StateWalk::from_starts(problem);
        let log = AttemptLog { moves: keeps_moves.then(declared), start_bytes: walk.bytes(BYTES_PER_STATE) };
        Self { walk, log }
    }

    /// Walks to the end, and returns the number of states.
    pub fn count(&mut self, meter: &mut Meter, counts: &mut Counts) -> Result<u64, Halt> {
        self.walk.finish(&mut self.log, meter, counts)?;
        Ok(counts.expanded)
    }

    /// Adds to `diagnostic` why a search within `depth_limit` found no path. `is_complete` if `count` came to its end.
    pub fn explain_no_path(&self, diagnostic: Diagnostic, depth_limit: Option<u32>, is_complete: bool) -> Diagnostic {
        let states = self.walk.states();
        let has_goal = states.iter().any(|state| self.walk.problem.checked_is_goal(state).unwrap_or(false));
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
        let impossible: Vec<_> =
            self.log.moves.iter().flatten().filter(|(_, attempts)| !attempts.was_possible).collect();
        for (name, MoveAttempts { blockers, .. }) in impossible.iter().take(MOST_NAMED) {
            let reason = |&(blocker, from): &(Blocker, usize)| {
                format!("from {} it {}", self.walk.problem.space.show(&self.walk.states()[from]), blocker.phrase())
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
        let goal = &self.walk.problem.goal;
        let condition = goal.condition.as_ref()?;
        let visited: FxHashSet<u32> = self.walk.states().iter().filter_map(State::place).collect();
        let missed: Vec<&State> =
            goal.states.iter().filter(|goal| goal.place().is_some_and(|place| !visited.contains(&place))).collect();

        if goal.is_at_states && missed.len() < goal.states.len() {
            return Some(format!(
                "the goal's place was reached, but never with {}",
                quote(condition.span.as_ref()?.text())
            ));
        }
        let names = missed.iter().map(|place| self.walk.problem.space.show(place));
        (!missed.is_empty()).then(|| format!("no state is at {}", series_of_first(names, MOST_NAMED, "or")))
    }
}
