//! Goes through every state that the starts can reach: to count them, or to prove that no move has a negative cost.

use crate::lang::expr::Fault;
use crate::solve::engine::{Solved, WalkEngine, WalkTask, walk};
use crate::solve::search::{Halt, Limits, Walk, Walkable};
use crate::solve::world::{NEGATIVE_COST, Problem};

/// A walk that counts the states.
struct StateCount {
    /// Whether it goes on without a move that fails in this way.
    ignores: fn(&Fault) -> bool,
}

impl WalkTask for StateCount {
    type Output = u64;

    fn run<W: Walkable>(&self, walk: &mut Walk<W>) -> Result<u64, Halt> {
        (walk.wants_new_states_only, walk.ignores) = (true, self.ignores);
        walk.add_starts()?;
        let mut index = 0;
        while index < walk.len() {
            walk.expand(index, index + 1..walk.len())?;
            index += 1;
        }
        Ok(index.into())
    }
}

pub fn count_reachable(problem: &Problem, limits: Limits, engine: WalkEngine) -> Solved<u64> {
    walk(&problem.moves_only(), &StateCount { ignores: |_| false }, limits, engine)
}

/// Fails on the nearest move that has a negative cost, beyond which no cheapest path can be trusted. Other failures
/// count only where a search meets them. It gives the work that it took too.
pub fn check_signs(problem: &Problem, limits: Limits, engine: WalkEngine) -> (Result<(), Halt>, u64) {
    if problem.least_cost_by_form() >= 0.0 {
        return (Ok(()), 0);
    }
    let task = StateCount { ignores: |fault| !fault.message.starts_with(NEGATIVE_COST) };
    let Solved { result, work, .. } = walk(&problem.moves_only(), &task, limits, engine);
    let with_note = |halt| match halt {
        Halt::Failed(fault) => Box::new(fault.note("this move can be reached, so `optimal` cannot be decided")).into(),
        other => other,
    };
    (result.map(drop).map_err(with_note), work)
}
