//! Goes through every state that the starts can reach: to count them, or to say why none is a goal.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::evaluation::Evaluation;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, series_of_first};
use crate::solve::search::{Counts, Halt, Meter, State};
use crate::solve::world::{Action, Blocker, Child, Choice, Problem};

const MOST_NAMED: usize = 6;
const MOST_BARS: usize = 3;

pub(super) struct Reachability<'a> {
    problem: &'a Problem,
    states: IndexSet<State, FxBuildHasher>,
    /// By the name of a step or of a declared move, if they are kept.
    moves: Option<IndexMap<String, MoveAttempts<'a>>>,
}

#[derive(Default)]
struct MoveAttempts<'a> {
    was_possible: bool,
    /// Each with the index of the first state where it barred the move.
    bars: Vec<(Blocker<'a>, usize)>,
}

impl<'a> Reachability<'a> {
    pub fn new(problem: &'a Problem, keeps_moves: bool) -> Self {
        let declared =
            || problem.space.declared_moves().into_iter().map(|name| (name.into(), MoveAttempts::default())).collect();
        Self { problem, states: problem.starts.iter().cloned().collect(), moves: keeps_moves.then(declared) }
    }

    /// Returns the number of states.
    pub fn walk(&mut self, meter: &mut Meter, counts: &mut Counts) -> Result<u64, Halt> {
        let (problem, mut bytes) = (self.problem, 0);
        while let Some(state) = self.states.get_index(counts.expanded as usize).cloned() {
            meter.admit(counts, || bytes)?;
            for choice in problem.space.moves(&state)? {
                let attempt = problem.attempt(&state, choice.clone())?;
                self.note(counts.expanded as usize, &choice, attempt.as_ref().err().copied());
                if let Ok(Child { state: child, .. }) = attempt {
                    // With room for the set to grow.
                    let size = 4 * size_of::<State>() + child.heap_bytes();
                    bytes += if self.states.insert(child) { size } else { 0 };
                    counts.generated += 1;
                }
            }
            counts.expanded += 1;
        }
        Ok(counts.expanded)
    }

    fn note(&mut self, from: usize, choice: &Choice, bar: Option<Blocker<'a>>) {
        let Some(moves) = &mut self.moves else { return };
        let attempts = match choice.action {
            Action::Declared(index, _) => &mut moves[index as usize],
            // It is no mistake that a corridor has no way to the side.
            Action::Own(_) if bar == Some(Blocker::Ground) => return,
            Action::Own(_) => {
                moves.entry(self.problem.space.move_name(&self.states[from], choice).unwrap_or_default()).or_default()
            }
        };
        attempts.was_possible |= bar.is_none();
        let is_new =
            |bar: &Blocker| attempts.bars.len() < MOST_BARS && attempts.bars.iter().all(|(known, _)| known != bar);
        attempts.bars.extend(bar.filter(is_new).map(|bar| (bar, from)));
    }

    fn impossible_moves(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let impossible: Vec<_> = self.moves.iter().flatten().filter(|(_, attempts)| !attempts.was_possible).collect();
        for (name, MoveAttempts { bars, .. }) in impossible.iter().take(MOST_NAMED) {
            let reason = |&(bar, from): &(Blocker, usize)| {
                format!("from {} it {}", self.problem.space.show(&self.states[from]), bar.phrase())
            };
            let reasons = if bars.is_empty() {
                "its parameters never have a value".into()
            } else {
                bars.iter().map(reason).collect::<Vec<_>>().join("; ")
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

impl Evaluation<'_> {
    /// Adds why the search found no path, as far as that shows within the limits.
    pub fn explain_no_path(&self, diagnostic: Diagnostic) -> Diagnostic {
        let problem = &self.run.problem;
        let mut survey = Reachability::new(problem, true);
        let (walked, _) = self.metered(|meter, counts| survey.walk(meter, counts));
        let has_goal = survey.states.iter().any(|state| problem.checked_is_goal(state).unwrap_or(false));
        let reached = count(survey.states.len(), "state");
        match (self.run.strategy.depth_limit, walked) {
            (Some(depth), _) if has_goal => diagnostic
                .note(format!("a goal can be reached, but this search finds none within `depth_limit {depth}`")),
            (Some(depth), Err(_)) => diagnostic.note(format!("the search looks no deeper than `depth_limit {depth}`")),
            (None, Err(_)) => diagnostic.note(format!("at least {reached} can be reached, and none is a goal")),
            (_, Ok(_)) => {
                let diagnostic = diagnostic.note(format!("{reached} can be reached, and none is a goal"));
                survey.impossible_moves(survey.goal_places().into_iter().fold(diagnostic, Diagnostic::note))
            }
        }
    }
}
