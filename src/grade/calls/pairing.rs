//! Compares a student's problem with the scenario's, by taking the same moves in both.
//!
//! The student's states are their own, and are never looked into. Each of the scenario's is paired with the first of
//! theirs that the same moves lead to. At a pair, the moves, their costs and the goal test of each child must agree.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::message::Message;
use super::session::Stop;
use super::trial::{Pair, Trial, TrialStop, after, exceeds};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series_of_first, shorten};
use crate::lang::expr::{Fault, Value};
use crate::solve::search::State;
use crate::solve::world::{Child, Problem};

/// A cycle is looked for through so many of the first states, and among so many states around each.
const CYCLE_ORIGINS: usize = 20;
const CYCLE_STATES: usize = 2000;

/// A child in the student's problem.
struct OwnChild {
    /// Its index in Python.
    own: usize,
    name: String,
    cost: String,
    is_goal: bool,
}

impl OwnChild {
    fn costs(&self, cost: Number) -> bool {
        Number::parse(&self.cost).is_some_and(|own| !exceeds(own, cost) && !exceeds(cost, own))
    }
}

/// How the two problems differ, at a state or after one more move from it.
struct Difference {
    last_move: Option<String>,
    what: String,
}

impl Trial<'_, '_, '_> {
    pub fn pair_start(&mut self) -> Result<(), TrialStop> {
        let (problem, start) = (self.met.problem, &self.met.problem.starts[0]);
        let is_goal = self.ask_truth("start", &[])?;
        let index = self.met.meet(start, None);
        self.met.states[index].pair = Some(Pair { own: 0, last_move: String::new() });
        self.own_states = 1;
        match goal_difference(problem, start, is_goal)? {
            Some(what) => Err(self.differs(Vec::new(), Difference { last_move: None, what })),
            None => Ok(()),
        }
    }

    /// Compares the children of a state that has its pair, and pairs those that have none.
    pub fn compare_children(&mut self, state: &State) -> Result<(), TrialStop> {
        let Some((index, _, met)) = self.met.states.get_full_mut(state) else { return Ok(()) };
        let Some(own) = met.pair.as_ref().map(|pair| pair.own) else { return Ok(()) };
        if std::mem::replace(&mut met.is_compared, true) || self.met.problem.checked_is_goal(state)? {
            return Ok(());
        }
        let pairs = match self.paired_children(state, own)? {
            Ok(pairs) => pairs,
            Err(difference) => return Err(self.differs(self.met.moves_to(state).unwrap_or_default(), difference)),
        };
        for (child, pair) in pairs {
            let met = self.met.states.entry(child).or_default();
            if met.pair.is_none() {
                (met.parent, met.pair) = (Some(index), Some(pair));
            }
        }
        Ok(())
    }

    /// Walks a cycle twice. The states after each lap must be equal, which they are not if a state holds its path.
    pub fn check_cycle(&mut self) -> Result<(), TrialStop> {
        let (problem, sample) = (self.met.problem, self.met.sample);
        let cycles = sample.tried().take(CYCLE_ORIGINS).map(|origin| shortest_cycle(problem, origin));
        let Some(cycle) = cycles.filter_map(Result::transpose).next().transpose()? else { return Ok(()) };
        let origin = &cycle[0];
        let Some(mut own) = self.met.states.get(origin).and_then(|met| Some(met.pair.as_ref()?.own)) else {
            return Ok(());
        };
        let (mut moves, mut laps) = (self.met.moves_to(origin).unwrap_or_default(), Vec::new());
        for _lap in 0..2 {
            for step in cycle.windows(2) {
                let pairs = self
                    .paired_children(&step[0], own)?
                    .map_err(|difference| self.differs(moves.clone(), difference))?;
                let Some((_, pair)) = pairs.into_iter().find(|(child, _)| *child == step[1]) else { return Ok(()) };
                own = pair.own;
                moves.push(pair.last_move);
            }
            laps.push(own);
        }
        if self.ask_truth("are_equal", &laps)? {
            return Ok(());
        }
        let (first_lap, second_lap) = moves.split_at(moves.len() + 1 - cycle.len());
        let message = format!(
            "{}, the moves {} lead back to the same state, but your two states are not `==`",
            after(first_lap),
            second_lap.join(", ")
        );
        let [first, second] = [self.ask_text("show", &laps[..1])?, self.ask_text("show", &laps[1..])?];
        let mismatch = Diagnostic::mismatch(message).note(format!(
            "they are\n{}\n{}",
            shorten(&first, 200),
            shorten(&second, 200)
        ));
        Err(TrialStop::Wrong(mismatch.help(match first == second {
            true => "a class of states needs `__eq__` and `__hash__`, which look at what decides the moves to come",
            false => "a state holds what decides the moves to come, and not the way to it",
        })))
    }

    /// Fails if two of the student's states are `==`, although their pairs are not equally far from a goal.
    /// A search would drop the second, and may then find no path.
    pub fn check_distinct(&mut self) -> Result<(), TrialStop> {
        let firsts = self.ask_text("first_equals", &[])?;
        let firsts: Vec<&str> = firsts.split(' ').collect();
        let (met, mut first_with) = (&self.met, FxHashMap::default());
        for (state, pair) in met.states.iter().filter_map(|(state, known)| Some((state, known.pair.as_ref()?))) {
            // Only a space that has been walked whole has true costs.
            let remaining = met.sample.total().and(met.sample.is_known(state).then(|| met.sample.remaining(state)));
            let is_goal = met.problem.checked_is_goal(state)?;
            let first = firsts.get(pair.own).ok_or_else(Stop::broken)?;
            let (other, other_is_goal, other_remaining) =
                *first_with.entry(first).or_insert((state, is_goal, remaining));
            if is_goal != other_is_goal || remaining.zip(other_remaining).is_some_and(|(one, other)| one != other) {
                let [other, state] =
                    [other, state].map(|state| format!("{}: {}", met.way_to(state), met.problem.space.show(state)));
                let mismatch =
                    Diagnostic::mismatch("two of your states are `==`, but they are not equally far from a goal");
                let mismatch = mismatch.note(format!("they stand for these:\n{other}\n{state}"));
                return Err(TrialStop::Wrong(mismatch.help("`==` must compare all that decides the moves to come")));
            }
        }
        Ok(())
    }

    /// Each child of `state`, with the child of the student's state `own` that the same move leads to.
    fn paired_children(&mut self, state: &State, own: usize) -> Result<Result<Vec<(State, Pair)>, Difference>, Stop> {
        self.current = Some(state.clone());
        let Message::Children(children) = self.ask("children", &[own])? else { return Err(Stop::broken()) };
        self.current = None;
        let indices = self.own_states..;
        self.own_states += children.len();
        let own_child = |(own, (name, cost, is_goal)): (usize, (String, String, bool))| OwnChild {
            own,
            name: shorten(&name, 200).into(),
            cost,
            is_goal,
        };
        Ok(pair_up(self.met.problem, state, indices.zip(children).map(own_child).collect())?)
    }

    /// `moves` lead to the state at which `difference` was found.
    fn differs(&mut self, mut moves: Vec<String>, Difference { last_move, what }: Difference) -> TrialStop {
        moves.extend(last_move);
        let mismatch = Diagnostic::mismatch(format!("{} your problem {what}", after(&moves)));
        let former = self.ask_text("former_start", &[]).unwrap_or_default();
        if former.is_empty() {
            return TrialStop::Wrong(mismatch);
        }
        let now = self.ask_text("show", &[0]).unwrap_or_default();
        let note = format!("your start was {}, and is now {}", shorten(&former, 200), shorten(&now, 200));
        TrialStop::Wrong(mismatch.note(note).help("a child needs its own copy of any list that it changes"))
    }
}

/// The order of the moves need not be the same.
fn pair_up(
    problem: &Problem,
    state: &State,
    mut theirs: Vec<OwnChild>,
) -> Result<Result<Vec<(State, Pair)>, Difference>, Fault> {
    let (space, mut pairs, mut lacking) = (&problem.space, Vec::new(), None);
    let here = |what: String| Ok(Err(Difference { last_move: None, what }));
    let their_moves = series_of_first(theirs.iter().map(|child| quote(&child.name)), 8, "and");
    for Child { choice, state: child, cost } in problem.children(state)? {
        let (name, is_goal) = (space.move_name(state, &choice)?, problem.checked_is_goal(&child)?);
        // Several moves may have one name, as two edges between the same nodes do.
        let named = (0..theirs.len()).filter(|&index| space.is_spelling_of(&theirs[index].name, &name));
        let Some(index) = named.min_by_key(|&index| (!theirs[index].costs(cost), theirs[index].is_goal != is_goal))
        else {
            lacking.get_or_insert((name, child));
            continue;
        };
        let own = theirs.remove(index);
        if !own.costs(cost) {
            return here(format!(
                "says that {} costs {}, but it costs {cost}",
                quote(&own.name),
                shorten(&own.cost, 30)
            ));
        } else if let Some(what) = goal_difference(problem, &child, own.is_goal)? {
            return Ok(Err(Difference { last_move: Some(own.name), what }));
        }
        pairs.push((child, Pair { own: own.own, last_move: own.name }));
    }
    let (from, is_twice) =
        (space.show(state), |extra: &OwnChild| pairs.iter().any(|(_, pair)| pair.last_move == extra.name));
    match (lacking, theirs.first()) {
        (Some((name, child)), _) => {
            let has = if their_moves.is_empty() { "it has none".into() } else { format!("it has {their_moves}") };
            here(format!("lacks the move {}, from {from} to {}: {has}", quote(&name), space.show(&child)))
        }
        (None, Some(extra)) if is_twice(extra) => here(format!("has the move {} twice", quote(&extra.name))),
        (None, Some(extra)) => here(format!("has the move {}, which is not possible from {from}", quote(&extra.name))),
        (None, None) => Ok(Ok(pairs)),
    }
}

/// What is wrong, if the student's goal test gives `says_goal` at `state`.
fn goal_difference(problem: &Problem, state: &State, says_goal: bool) -> Result<Option<String>, Fault> {
    if problem.checked_is_goal(state)? == says_goal {
        return Ok(None);
    }
    let (name, visits_all) = (problem.space.show(state), !problem.goal.is_at_states && !problem.goal.states.is_empty());
    Ok(Some(match state.values().last() {
        _ if !says_goal => format!("says that this is no goal, but {name} is one"),
        Some(Value::Set(remaining)) if visits_all && !remaining.is_empty() => {
            let places = series_of_first(remaining.iter().map(Value::to_string), 4, "and");
            format!(
                "says that this is a goal, but {places} {} still to visit",
                if remaining.len() == 1 { "is" } else { "are" }
            )
        }
        _ => format!("says that this is a goal, but {name} is none"),
    }))
}

/// The states along a shortest cycle from `origin` that meets no goal. The last is `origin` again.
fn shortest_cycle(problem: &Problem, origin: &State) -> Result<Option<Vec<State>>, Fault> {
    let (mut paths, mut seen) = (VecDeque::from([vec![origin.clone()]]), FxHashSet::default());
    while let Some(path) = paths.pop_front().filter(|_| seen.len() < CYCLE_STATES) {
        let last = &path[path.len() - 1];
        if path.len() > 1 && last == origin {
            return Ok(Some(path));
        } else if !problem.checked_is_goal(last)? {
            let children = problem.children(last)?.into_iter().filter(|child| seen.insert(child.state.clone()));
            paths.extend(children.map(|child| [&path[..], &[child.state]].concat()));
        }
    }
    Ok(None)
}
