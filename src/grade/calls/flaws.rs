//! Judges a student's heuristic by the values that it gave.

use super::explorer::path_from;
use super::trial::{MetStates, exceeds};
use crate::answer::mark::GradedRun;
use crate::base::number::Number;
use crate::check::evaluate::{HeuristicFindings, HeuristicFlaw, costs_to_goal};
use crate::check::explain::Budget;
use crate::check::model::{Clause, Measure};
use crate::lang::expr::Fault;
use crate::solve::search::{Limits, State, WalkedMove};

/// In a space that is too large to walk, a path is searched for from so many states, with so much work for each.
const MOST_SUSPECTS: usize = 40;
const WORK_OF_ONE: u64 = Budget::SECOND / 4;

/// The states that have an h, and the moves between them. A state is its index among those that were met.
struct Estimates<'a> {
    met: &'a MetStates<'a>,
    moves: Vec<WalkedMove>,
    goals: Vec<u32>,
}

pub fn findings(graded_run: &GradedRun, met: &MetStates) -> Result<HeuristicFindings, Fault> {
    let (run, mut findings) = (graded_run.run, HeuristicFindings::default());
    let named = run.clauses().flat_map(Clause::estimated_states);
    findings.estimates = named.filter_map(|state| Some((state.clone(), met.states.get(state)?.h?))).collect();
    if !run.clauses().flat_map(Clause::measures).any(Measure::is_of_heuristic) {
        return Ok(findings);
    }
    let estimates = Estimates::new(met, run.clauses().any(Clause::wants_flaw))?;
    let overestimate = estimates.overestimate(graded_run);
    // A consistent heuristic is admissible, even if the move at fault is not among those that were tried.
    let inconsistency = estimates.inconsistency().or(overestimate.clone());
    for (property, flaw) in [(Measure::Admissible, overestimate), (Measure::Consistent, inconsistency)] {
        findings.properties.insert(property, flaw.is_none());
        findings.flaws.extend(flaw.map(|flaw| (property, flaw)));
    }
    Ok(findings)
}

impl<'a> Estimates<'a> {
    fn new(met: &'a MetStates<'a>, goes_beyond_goals: bool) -> Result<Self, Fault> {
        let (mut moves, mut goals) = (Vec::new(), Vec::new());
        for (from, (state, _)) in (0..).zip(&met.states).filter(|(_, (_, known))| known.h.is_some()) {
            let is_goal = met.problem.checked_is_goal(state)?;
            goals.extend(is_goal.then_some(from));
            if is_goal && !goes_beyond_goals {
                continue;
            }
            for child in met.problem.children(state)? {
                let to = met.states.get_full(&child.state).filter(|(.., known)| known.h.is_some());
                moves.extend(to.map(|(to, ..)| WalkedMove { from, to: to as u32, cost: child.cost }));
            }
        }
        Ok(Self { met, moves, goals })
    }

    fn at(&self, index: u32) -> (&'a State, Number) {
        let (state, known) = self.met.states.get_index(index as usize).expect("the index is that of a state");
        (state, known.h.unwrap_or_default())
    }

    fn with_way(&self, state: &State, HeuristicFlaw(flaw): HeuristicFlaw) -> HeuristicFlaw {
        HeuristicFlaw(format!("{flaw}\nthat is {}", self.met.way_to(state)))
    }

    /// The moves on which h falls by more than their cost.
    fn steep_moves(&self) -> impl Iterator<Item = &WalkedMove> {
        self.moves.iter().filter(|step| exceeds(self.at(step.from).1, step.cost + self.at(step.to).1))
    }

    /// An infinite h is left to `overestimate`, as it is right wherever no goal can be reached.
    fn inconsistency(&self) -> Option<HeuristicFlaw> {
        let problem = self.met.problem;
        let at_goal = self.goals.iter().map(|&goal| self.at(goal)).find(|(_, h)| exceeds(*h, Number::ZERO));
        if let Some((goal, h)) = at_goal {
            return Some(self.with_way(goal, HeuristicFlaw::of_goal(problem, goal, h)?));
        }
        let step = self.steep_moves().find(|step| !self.at(step.from).1.is_infinite())?;
        let (from, to) = (self.at(step.from), self.at(step.to));
        Some(self.with_way(from.0, HeuristicFlaw::of_move(problem, from, to, step.cost)?))
    }

    fn overestimate(&self, graded_run: &GradedRun) -> Option<HeuristicFlaw> {
        let (sample, count) = (self.met.sample, self.met.states.len());
        let among_met = costs_to_goal(&self.moves, &self.goals, count);
        let least_known = |(index, remaining): (u32, Option<Number>)| {
            Some((index, remaining.into_iter().chain(sample.remaining(self.at(index).0)).min()?))
        };
        let is_too_high = |&(index, remaining): &(u32, Number)| exceeds(self.at(index).1, remaining);
        let known = (0..).zip(among_met).filter_map(least_known).find(is_too_high);
        let (index, remaining) = match sample.total() {
            Some(_) => known?,
            None => self.search_from(known.map(|(index, _)| index), graded_run).or(known)?,
        };
        let (state, h) = self.at(index);
        Some(self.with_way(state, HeuristicFlaw::of_estimate(self.met.problem, state, h, remaining)?))
    }

    /// The first state with a path that is cheaper than its h, among `known` and those that h falls steeply from.
    ///
    /// Every path from an overestimated state has such a fall, and the last of them is at an overestimated state too.
    fn search_from(&self, known: Option<u32>, graded_run: &GradedRun) -> Option<(u32, Number)> {
        let mut steep: Vec<&WalkedMove> = self.steep_moves().filter(|_| known.is_none()).collect();
        // Those with a low h are likely to be near a goal, where a search is short.
        steep.sort_by_key(|step| self.at(step.to).1);
        let spread = steep.iter().step_by(steep.len().div_ceil(MOST_SUSPECTS).max(1)).map(|step| step.from);
        let mut budget = Budget::new(Budget::SECOND, Limits::default());
        known.into_iter().chain(spread).find_map(|index| {
            let (state, h) = self.at(index);
            let (_, cost) = path_from(graded_run, state, WORK_OF_ONE, &mut budget)?;
            exceeds(h, cost).then_some((index, cost))
        })
    }
}
