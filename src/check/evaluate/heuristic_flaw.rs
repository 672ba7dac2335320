//! What can be wrong with a heuristic, and how that is put.

use std::collections::BTreeMap;

use crate::base::number::Number;
use crate::check::model::Measure;
use crate::solve::search::{Cost, State, Walk, Walkable, WalkedMove};
use crate::solve::world::Problem;

/// A counterexample to a heuristic's being consistent or admissible, in words and with its numbers.
#[derive(Clone)]
pub struct HeuristicFlaw(pub String);

impl HeuristicFlaw {
    /// A flaw, if h falls by more than the move costs.
    pub fn of_move(
        problem: &Problem,
        (from, from_h): (&State, Number),
        (to, to_h): (&State, Number),
        cost: Number,
    ) -> Option<Self> {
        (from_h > cost + to_h).then(|| {
            let (from, to) = (problem.space.show(from), problem.space.show(to));
            Self(format!("h falls from {from_h} at {from} to {to_h} at {to}, but that move costs only {cost}"))
        })
    }

    /// A flaw, if a goal's h is not 0.
    pub fn of_goal(problem: &Problem, state: &State, h: Number) -> Option<Self> {
        (h != Number::ZERO).then(|| Self(format!("h is {h} at the goal {}, not 0", problem.space.show(state))))
    }

    /// A flaw, if h is above the `remaining` cost of some path to a goal.
    pub fn of_estimate(problem: &Problem, state: &State, h: Number, remaining: Number) -> Option<Self> {
        (h > remaining).then(|| {
            Self(format!(
                "h is {h} at {}, but a goal can be reached from there for {remaining}",
                problem.space.show(state)
            ))
        })
    }

    /// As `of_move`, for a move of a walk.
    #[inline(always)]
    pub(super) fn of_walked_move<W: Walkable>(
        problem: &Problem,
        walk: &Walk<W>,
        WalkedMove { from, to, cost }: WalkedMove<W::Cost>,
    ) -> Option<Self> {
        let h = |index: u32| walk.estimates()[index as usize];
        if !falls_too_far(h(from), cost, h(to)) {
            return None;
        }
        let [from_h, to_h, cost] = [h(from), h(to), cost].map(|number| walk.exact_cost(number));
        Self::of_move(problem, (&walk.state(from), from_h), (&walk.state(to), to_h), cost)
    }

    /// As `of_goal`, for the goal with this `index` in a walk.
    pub(super) fn of_walked_goal<W: Walkable>(problem: &Problem, walk: &Walk<W>, index: u32) -> Option<Self> {
        Self::of_goal(problem, &walk.state(index), walk.exact_cost(walk.estimates()[index as usize]))
    }
}

/// Whether h falls from `before` to `after` by more than a move's `cost`.
#[inline(always)]
pub(super) fn falls_too_far<C: Cost>(before: C, cost: C, after: C) -> bool {
    before.ordinal() > cost.ordinal_of_sum(after)
}

/// What a program has shown or said of a heuristic. It takes the place of what is true of the scenario's own.
#[derive(Default)]
pub struct HeuristicFindings {
    /// Whether it is `Admissible`, and `Consistent`.
    pub properties: BTreeMap<Measure, bool>,
    /// Why a student's own heuristic lacks one of those.
    pub flaws: BTreeMap<Measure, HeuristicFlaw>,
    pub estimates: BTreeMap<State, Number>,
    /// They are a program's word about the scenario's heuristic.
    pub is_stated: bool,
}
