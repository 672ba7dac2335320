//! `least_expanded` and `most_expanded`: the count over every possible tie-break.
//!
//! With a consistent heuristic, A* expands every state whose f is below the best cost, and none above it. Ties only
//! decide among those at it. On an open map of 3 by 3 all nine cells have f = 4, so the range is from 5, which is one
//! path, to 9.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::heuristic_check::HeuristicFlaw;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::check::model::{Run, range_obstacle};
use crate::lang::expr::fault;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Duplicates, Halt, Limits, Observer, State, StopRule, Strategy, Visit, World};
use crate::solve::world::{Child, Problem};

/// The contour is every state with f up to the best cost, with its g and h.
#[derive(Default)]
struct Contour(IndexMap<State, (Number, Number), FxBuildHasher>);

impl Observer for Contour {
    fn expanded(&mut self, visit: Visit, _: bool) -> Result<(), Halt> {
        self.0.insert(visit.state, (visit.g, visit.h));
        Ok(())
    }

    fn restart(&mut self) {
        self.0.clear();
    }

    fn bytes(&self) -> usize {
        self.0.len() * (120 + self.0.last().map_or(0, |(state, _)| state.heap_bytes()))
    }
}

/// The range, and the work that it took.
pub fn expanded_range(run: &Run, limits: Limits) -> (Result<(u64, u64), Halt>, u64) {
    if let Some(need) = range_obstacle(&run.strategy) {
        return (Err(fault(format!("the range of `expanded` needs {need}")).into()), 0);
    }
    let mut contour = Contour::default();
    let strategy = Strategy { duplicates: Duplicates::Replace, stop: StopRule::AfterTies, ..Strategy::default() };
    // Going over the contour again costs as much as a plain search, however it was found.
    let engine = if limits.work == u64::MAX { Engine::Quick } else { Engine::Plain };
    let solved = solve(&run.problem, &strategy, limits, engine, Some(&mut contour));
    let range = solved.result.and_then(|outcome| {
        if let Some(HeuristicFlaw(flaw)) = contour.inconsistency(&run.problem)? {
            let error =
                Diagnostic::error("`least_expanded` and `most_expanded` need a consistent heuristic").note(flaw);
            return Err(Box::new(error).into());
        }
        let (all, goal) = (contour.0.len() as u64, u64::from(run.strategy.count_goal));
        match outcome.route {
            None => Ok((all, all)),
            Some(_) if run.strategy.stop == StopRule::AfterTies => Ok((all - 1 + goal, all - 1 + goal)),
            Some(route) => contour.non_goals(&run.problem, route.cost).map(|(least, most)| (least + goal, most + goal)),
        }
    });
    (range, 2 * solved.work)
}

impl Contour {
    /// The first state or move of the contour on which the heuristic is not consistent.
    fn inconsistency(&self, problem: &Problem) -> Result<Option<HeuristicFlaw>, Halt> {
        for (state, &(_, h)) in &self.0 {
            let mut flaw = if problem.is_goal(state)? { HeuristicFlaw::of_goal(problem, state, h) } else { None };
            for Child { state: child, cost, .. } in problem.children(state)? {
                let child_h = problem.estimate(&child)?;
                flaw = flaw.or_else(|| HeuristicFlaw::of_move(problem, (state, h), (&child, child_h), cost));
            }
            if flaw.is_some() {
                return Ok(flaw);
            }
        }
        Ok(None)
    }

    /// The fewest and the most states that are expanded before a goal.
    ///
    /// All below the best cost are. Of those at it, the fewest are the ones on one cheapest path
    /// and the most are the ones on any, which a walk in order of that count finds together.
    fn non_goals(&self, problem: &Problem, best: Number) -> Result<(u64, u64), Halt> {
        let are_goals: Vec<bool> = self.0.keys().map(|state| problem.is_goal(state)).collect::<Result<_, _>>()?;
        let is_tied = |index: usize| self.0[index].0 + self.0[index].1 == best && !are_goals[index];
        let below = self.0.values().filter(|&&(g, h)| g + h < best).count() as u64;
        let (mut seen, mut pending) = (vec![false; self.0.len()], VecDeque::new());
        // A queue for costs of 0 and 1, where a tied state costs 1.
        let mut reach = |pending: &mut VecDeque<(usize, u64)>, index: usize, tied_before: u64| {
            if std::mem::replace(&mut seen[index], true) {
                return;
            }
            if is_tied(index) {
                pending.push_back((index, tied_before + 1))
            } else {
                pending.push_front((index, tied_before))
            }
        };
        for start in problem.starts.iter().filter_map(|start| self.0.get_index_of(start)) {
            reach(&mut pending, start, 0);
        }
        let (mut fewest, mut most) = (None, 0);
        while let Some((index, tied)) = pending.pop_front() {
            let Some((state, &(g, _))) = self.0.get_index(index) else { continue };
            most += u64::from(is_tied(index));
            if are_goals[index] {
                fewest.get_or_insert(tied);
                continue;
            }
            for Child { state: child, cost, .. } in problem.children(state)? {
                if let Some((child, ..)) = self.0.get_full(&child).filter(|(_, _, (child_g, _))| *child_g == g + cost) {
                    reach(&mut pending, child, tied);
                }
            }
        }
        Ok((below + fewest.unwrap_or(0), below + most))
    }
}
