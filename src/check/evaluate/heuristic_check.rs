//! Tests a heuristic on every state that the starts can reach, nearest first.

use super::heuristic_flaw::HeuristicFlaw;
use super::remaining_costs::{Claims, costs_to_goal};
use crate::check::model::Measure;
use crate::solve::engine::{WalkEngine, WalkTask, walk};
use crate::solve::search::{Halt, Limits, Walk, Walkable, WalkedMove};
use crate::solve::world::Problem;

/// How many states are looked at, at least, for a counterexample that lies before any goal.
const FEWEST_BEFORE_GOALS: u32 = 1 << 18;

/// What a walk has shown of a heuristic.
pub struct HeuristicVerdict {
    /// Why it lacks the property that was asked for.
    pub flaw: Option<HeuristicFlaw>,
    /// Whether it has turned out to be consistent, whatever was asked for.
    pub is_consistent: bool,
}

/// Looks for a counterexample to the heuristic's being `Admissible` or `Consistent`, and gives the work that it took too.
///
/// No search goes on from a goal, so a counterexample that can be reached without passing one is preferred.
pub fn check_heuristic(
    problem: &Problem,
    property: Measure,
    limits: Limits,
    engine: WalkEngine,
) -> (Result<HeuristicVerdict, Halt>, u64) {
    // A goal that is known to be reachable is explored from too, as flaws tend to show near it.
    let mut seeded = problem.clone();
    seeded.starts.extend(problem.sure_goal().cloned());
    let task = HeuristicTask { problem, property, before_goals: None };
    let everywhere = walk(&seeded, &task, limits, engine);
    match everywhere.result {
        Ok(Finding { verdict, may_be_beyond_goal: true, states }) => {
            let task = HeuristicTask { before_goals: Some(states.saturating_mul(4).max(FEWEST_BEFORE_GOALS)), ..task };
            let before = walk(&seeded, &task, limits, engine);
            let flaw = before.result.ok().and_then(|finding| finding.verdict.flaw).or(verdict.flaw);
            (Ok(HeuristicVerdict { flaw, ..verdict }), everywhere.work + before.work)
        }
        result => (result.map(|finding| finding.verdict), everywhere.work),
    }
}

/// One walk in search of a counterexample.
struct HeuristicTask<'a> {
    problem: &'a Problem,
    property: Measure,
    /// If it is given, the walk does not go on from goals, and ends after so many states.
    before_goals: Option<u32>,
}

/// The result of one walk.
struct Finding {
    verdict: HeuristicVerdict,
    may_be_beyond_goal: bool,
    /// How many states the walk has met.
    states: u32,
}

impl WalkTask for HeuristicTask<'_> {
    type Output = Finding;

    fn run<W: Walkable>(&self, walk: &mut Walk<W>) -> Result<Finding, Halt> {
        let starts = walk.add_starts()?;
        let mut check = HeuristicCheck {
            task: self,
            sure_goal: self.problem.sure_goal().and(starts.last().copied()),
            goals: Vec::new(),
            tested: 0,
            next: 0,
            first_beyond_goal: None,
            inconsistency: None,
        };
        check.test_new_states(walk, walk.len())?;
        let flaw = match self.property {
            Measure::Admissible => check.overestimate(walk)?,
            _ => check.inconsistency(walk)?,
        };
        let is_beyond_goal = |(state, _): &StateFlaw| check.first_beyond_goal.is_some_and(|first| *state >= first);
        let may_be_beyond_goal = flaw.as_ref().is_some_and(is_beyond_goal);
        let verdict =
            HeuristicVerdict { flaw: flaw.map(|(_, flaw)| flaw), is_consistent: check.inconsistency.is_none() };
        Ok(Finding { verdict, may_be_beyond_goal, states: walk.len() })
    }
}

/// A flaw, with the index of the state whose h is too high.
type StateFlaw = (u32, HeuristicFlaw);

/// A breadth-first walk that tests each goal and each move. It knows states by their indices.
struct HeuristicCheck<'a> {
    task: &'a HeuristicTask<'a>,
    /// The goal that the walk has begun from. What is next to it lies before it too.
    sure_goal: Option<u32>,
    /// In order.
    goals: Vec<u32>,
    /// How many states have had the goal test.
    tested: u32,
    /// The state to expand next.
    next: u32,
    /// The states below this one were met without passing a goal.
    first_beyond_goal: Option<u32>,
    /// The first that was found.
    inconsistency: Option<StateFlaw>,
}

impl HeuristicCheck<'_> {
    /// The nearest move on which h falls by more than its cost, or goal at which h is not 0.
    fn inconsistency<W: Walkable>(&mut self, walk: &mut Walk<W>) -> Result<Option<StateFlaw>, Halt> {
        while self.inconsistency.is_none() && self.expand_next(walk, u32::MAX)? {}
        Ok(self.inconsistency.clone())
    }

    /// The nearest state whose h is above the cost of a path from it to a goal.
    ///
    /// Paths within a part of the space are real paths, so it looks now and then whether the part so far has one.
    fn overestimate<W: Walkable>(&mut self, walk: &mut Walk<W>) -> Result<Option<StateFlaw>, Halt> {
        let (mut claims, mut next_look) = (Claims::default(), 64u32);
        loop {
            let is_complete = !self.expand_next(walk, next_look)?;
            // Where h is consistent, it is admissible.
            let is_in_doubt = self.inconsistency.is_some();
            if is_in_doubt {
                claims.pass_on(walk, self.next);
                walk.caller_bytes = claims.bytes();
            }
            if is_complete || self.next >= next_look {
                next_look = next_look.saturating_mul(4);
                let flaw = if is_in_doubt { self.nearest_overestimate(walk, &mut claims)? } else { None };
                if is_complete || flaw.is_some() {
                    return Ok(flaw);
                }
            }
        }
    }

    /// If the `claims` show that h is too high somewhere, this works out the moves so far again, and follows them
    /// backwards from the goals.
    fn nearest_overestimate<W: Walkable>(
        &self,
        walk: &mut Walk<W>,
        claims: &mut Claims<W::Cost>,
    ) -> Result<Option<StateFlaw>, Halt> {
        let excess = claims.highest_at_goal(walk, &self.goals, self.next)?;
        if excess == W::Cost::default() {
            return Ok(None);
        }
        let mut moves: Vec<WalkedMove<W::Cost>> = Vec::new();
        let mut states = (0..self.next).filter(|&state| !self.is_left_out(state));
        while let Some(state) = states.next() {
            walk.expand_again(state, states.clone())?;
            moves.extend(walk.moves().iter().filter(|&&step| claims.may_show_excess(step, excess)));
            walk.caller_bytes = claims.bytes() + 2 * size_of_val(&moves[..]);
        }
        let remaining = costs_to_goal(&moves, &self.goals, walk.len() as usize);
        let flaw_at = |(state, (&h, remaining)): (u32, (&W::Cost, Option<W::Cost>))| {
            let [h, remaining] = [h, remaining.filter(|&remaining| h > remaining)?].map(|cost| walk.exact_cost(cost));
            Some((state, HeuristicFlaw::of_estimate(self.task.problem, &walk.state(state), h, remaining)?))
        };
        Ok((0..).zip(walk.estimates().iter().zip(remaining)).find_map(flaw_at))
    }

    #[inline]
    fn is_goal_on_the_way(&self, state: u32) -> bool {
        self.goals.binary_search(&state).is_ok() && Some(state) != self.sure_goal
    }

    #[inline]
    fn is_left_out(&self, state: u32) -> bool {
        self.task.before_goals.is_some() && self.is_goal_on_the_way(state)
    }

    /// Expands one state, and tests its moves. Returns whether there was a state left. The caller will go on without
    /// a break up to the state `pause`.
    #[inline]
    fn expand_next<W: Walkable>(&mut self, walk: &mut Walk<W>, pause: u32) -> Result<bool, Halt> {
        let end = walk.len().min(self.task.before_goals.unwrap_or(u32::MAX));
        let Some(state) = (self.next..end).find(|&state| !self.is_left_out(state)) else { return Ok(false) };
        if self.first_beyond_goal.is_none() && self.is_goal_on_the_way(state) {
            self.first_beyond_goal = Some(walk.len());
        }
        self.next = state + 1;
        walk.expand(state, (self.next..end.min(pause)).filter(|&later| !self.is_left_out(later)))?;
        for &step in walk.moves() {
            self.test_new_states(walk, step.to + 1)?;
            if self.inconsistency.is_none() {
                let flaw = HeuristicFlaw::of_walked_move(self.task.problem, walk, step);
                self.inconsistency = flaw.map(|flaw| (state, flaw));
            }
        }
        Ok(true)
    }

    /// Gives the states below `end` the goal test, unless they have had it, and tests the h of each goal.
    #[inline(always)]
    fn test_new_states<W: Walkable>(&mut self, walk: &Walk<W>, end: u32) -> Result<(), Halt> {
        while self.tested < end {
            let state = self.tested;
            self.tested += 1;
            if walk.is_goal(state)? {
                self.goals.push(state);
                if self.inconsistency.is_none() {
                    let flaw = HeuristicFlaw::of_walked_goal(self.task.problem, walk, state);
                    self.inconsistency = flaw.map(|flaw| (state, flaw));
                }
            }
        }
        Ok(())
    }
}
