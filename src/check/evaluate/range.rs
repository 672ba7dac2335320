//! `least_expanded` and `most_expanded`: the count over every possible tie-break.
//!
//! With a consistent heuristic, A* expands every state whose f is below the best cost, and none above it. Ties only
//! decide among those at it. On an open map of 3 by 3 all nine cells have f = 4, so the range is from 5, which is one
//! path, to 9.

use super::heuristic_flaw::HeuristicFlaw;
use crate::base::source::Diagnostic;
use crate::check::model::{Run, range_obstacle};
use crate::lang::expr::fault;
use crate::solve::engine::{WalkEngine, WalkTask, walk};
use crate::solve::search::{Contour, Cost, Halt, Limits, StopRule, Walk, Walkable, WalkedMove};
use crate::solve::world::Problem;

/// The range, and the work that it took.
pub fn expanded_range(run: &Run, limits: Limits, engine: WalkEngine) -> (Result<(u64, u64), Halt>, u64) {
    if let Some(need) = range_obstacle(&run.strategy) {
        return (Err(fault(format!("the range of `expanded` needs {need}")).into()), 0);
    }
    let solved = walk(&run.problem, &ContourTask(&run.problem), limits, engine);
    let goal = u64::from(run.strategy.count_goal);
    let range = solved.result.map(|ContourCounts { all, before_goal }| match before_goal {
        None => (all, all),
        Some(_) if run.strategy.stop == StopRule::AfterTies => (all - 1 + goal, all - 1 + goal),
        Some((least, most)) => (least + goal, most + goal),
    });
    (range, solved.work)
}

/// The sizes of the contour and its parts.
struct ContourCounts {
    all: u64,
    /// The fewest and the most states that are expanded before a goal, if there is one.
    before_goal: Option<(u64, u64)>,
}

/// A walk over the contour, which also tests that the heuristic is consistent there.
struct ContourTask<'a>(&'a Problem);

impl WalkTask for ContourTask<'_> {
    type Output = ContourCounts;

    /// All states below the best cost are expanded. Of those at it, the fewest are the ones on one cheapest path and the
    /// most are the ones on any. A breadth-first walk along cheapest paths finds both.
    fn run<W: Walkable>(&self, walk: &mut Walk<W>) -> Result<ContourCounts, Halt> {
        let Contour { costs, has_goal } = walk.add_contour()?;
        let all = walk.len();
        let f = |state: u32| costs[state as usize].ordinal_of_sum(walk.estimates()[state as usize]);
        let below = (0..all).take_while(|&state| !has_goal || f(state) < f(all - 1)).count() as u32;

        let mut tied =
            TiedStates { first: below, costs, is_reached: vec![false; (all - below) as usize], queue: Vec::new() };
        for start in walk.add_starts()? {
            tied.reach(start);
        }
        for state in 0..below {
            self.expand(walk, state, state + 1..below)?;
            tied.reach_children(walk.moves());
        }

        // Each layer has the states whose cheapest paths have one more tied state, at the least.
        let (mut layers, mut fewest, mut most) = (0, None, 0);
        let mut goals = Vec::new();
        while !tied.queue.is_empty() {
            let mut layer = Vec::new();
            for state in std::mem::take(&mut tied.queue) {
                if walk.is_goal(state)? {
                    fewest.get_or_insert(layers);
                    goals.push(state);
                } else {
                    layer.push(state);
                }
            }
            for (position, &state) in layer.iter().enumerate() {
                self.expand(walk, state, layer[position + 1..].iter().copied())?;
                tied.reach_children(walk.moves());
            }
            (layers, most) = (layers + 1, most + layer.len() as u64);
        }

        // The goals and what lies beyond them are only tested.
        let beyond = (below..all).filter(|&state| !tied.is_reached[(state - below) as usize]);
        let mut others = goals.into_iter().chain(beyond);
        while let Some(state) = others.next() {
            self.expand(walk, state, others.clone())?;
        }
        let before_goal = has_goal.then(|| (u64::from(below) + fewest.unwrap_or(0), u64::from(below) + most));
        Ok(ContourCounts { all: all.into(), before_goal })
    }
}

impl ContourTask<'_> {
    /// Works out the moves of `state`, and fails if the heuristic is not consistent there.
    #[inline]
    fn expand<W: Walkable>(
        &self,
        walk: &mut Walk<W>,
        state: u32,
        upcoming: impl Iterator<Item = u32>,
    ) -> Result<(), Halt> {
        walk.expand_again(state, upcoming)?;
        let at_goal = if walk.is_goal(state)? { HeuristicFlaw::of_walked_goal(self.0, walk, state) } else { None };
        let on_move = || walk.moves().iter().find_map(|&step| HeuristicFlaw::of_walked_move(self.0, walk, step));
        let Some(HeuristicFlaw(flaw)) = at_goal.or_else(on_move) else { return Ok(()) };
        let error = Diagnostic::error("`least_expanded` and `most_expanded` need a consistent heuristic").note(flaw);
        Err(Box::new(error).into())
    }
}

/// The states whose f is the best cost. They are the last of the contour, from the index `first` on.
struct TiedStates<C> {
    first: u32,
    /// The g of every state of the contour.
    costs: Vec<C>,
    is_reached: Vec<bool>,
    /// Those that have been reached, and not yet expanded.
    queue: Vec<u32>,
}

impl<C: Cost> TiedStates<C> {
    /// Puts `state` in the queue, if it is tied and has not been reached before.
    #[inline]
    fn reach(&mut self, state: u32) {
        if let Some(is_reached @ false) = self.is_reached.get_mut(state.wrapping_sub(self.first) as usize) {
            *is_reached = true;
            self.queue.push(state);
        }
    }

    /// Follows those `moves` that are on a cheapest path to their state.
    #[inline]
    fn reach_children(&mut self, moves: &[WalkedMove<C>]) {
        for step in moves {
            if step.to >= self.first
                && let Some(&g) = self.costs.get(step.to as usize)
                && self.costs[step.from as usize].plus(step.cost) == Some(g)
            {
                self.reach(step.to);
            }
        }
    }
}
