//! Tests a heuristic on every state that the starts can reach, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::number::Number;
use crate::solve::search::{Counts, Halt, Meter, State, World};
use crate::solve::world::{Child, Problem};

/// A counterexample, in words and with its numbers.
#[derive(Clone)]
pub struct HeuristicFlaw(pub String);

impl HeuristicFlaw {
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

    pub fn of_goal(problem: &Problem, state: &State, h: Number) -> Option<Self> {
        (h != Number::ZERO).then(|| Self(format!("h is {h} at the goal {}, not 0", problem.space.show(state))))
    }

    pub fn of_estimate(problem: &Problem, state: &State, h: Number, remaining: Number) -> Option<Self> {
        (h > remaining).then(|| {
            Self(format!(
                "h is {h} at {}, but a goal can be reached from there for {remaining}",
                problem.space.show(state)
            ))
        })
    }
}

pub struct HeuristicCheck<'a> {
    problem: &'a Problem,
    /// In the order of discovery, each with its h. The first `counts.expanded` have their moves known.
    states: IndexMap<State, Number, FxBuildHasher>,
    /// To, from and cost. Kept only when they will be walked backwards.
    moves: Vec<(u32, u32, Number)>,
    inconsistency: Option<HeuristicFlaw>,
    /// The indices of the states that are goals.
    goals: Vec<u32>,
    /// What the states hold outside themselves.
    heap_bytes: usize,
    counts: &'a mut Counts,
    meter: &'a mut Meter<'static>,
}

impl<'a> HeuristicCheck<'a> {
    pub fn new(problem: &'a Problem, meter: &'a mut Meter<'static>, counts: &'a mut Counts) -> Self {
        Self {
            problem,
            states: IndexMap::default(),
            moves: Vec::new(),
            inconsistency: None,
            goals: Vec::new(),
            heap_bytes: 0,
            counts,
            meter,
        }
    }

    pub fn inconsistency(&mut self) -> Result<Option<HeuristicFlaw>, Halt> {
        self.seed()?;
        while self.inconsistency.is_none() && self.expand_next()? {
            self.moves.clear();
        }
        Ok(self.inconsistency.take())
    }

    /// Paths within a part of the space are real paths, so a part can already show an overestimate.
    pub fn overestimate(&mut self) -> Result<Option<HeuristicFlaw>, Halt> {
        self.seed()?;
        let mut next_look = 64;
        loop {
            let is_complete = !self.expand_next()?;
            if is_complete || self.counts.expanded == next_look {
                next_look *= 4;
                // Where h is consistent, it is admissible.
                let flaw = if self.inconsistency.is_some() { self.overestimate_so_far() } else { None };
                if is_complete || flaw.is_some() {
                    return Ok(flaw);
                }
            }
        }
    }

    /// A goal that is known to be reachable is explored from too, as flaws tend to show near it.
    fn seed(&mut self) -> Result<(), Halt> {
        let problem = self.problem;
        problem.starts.iter().chain(problem.sure_goal()).try_for_each(|state| {
            self.meter.admit_start()?;
            self.discover(state.clone()).map(drop)
        })
    }

    fn discover(&mut self, state: State) -> Result<(usize, Number), Halt> {
        if let Some((index, _, h)) = self.states.get_full(&state) {
            return Ok((index, *h));
        }
        let h = self.problem.estimate(&state)?;
        if self.problem.is_goal(&state)? {
            self.goals.push(self.states.len() as u32);
            self.inconsistency = self.inconsistency.take().or_else(|| HeuristicFlaw::of_goal(self.problem, &state, h));
        }
        self.heap_bytes += state.heap_bytes();
        Ok((self.states.insert_full(state, h).0, h))
    }

    fn admit(&mut self) -> Result<(), Halt> {
        // With room for the index to grow, and for the walk backwards.
        let per_state = size_of::<(State, Number)>() + 100;
        self.meter.admit(self.counts, || {
            self.states.len() * per_state + self.heap_bytes + self.moves.len() * size_of::<(u32, u32, Number)>()
        })
    }

    /// Returns whether there was a state left to expand.
    fn expand_next(&mut self) -> Result<bool, Halt> {
        let from = self.counts.expanded as usize;
        let Some((state, h)) = self.states.get_index(from).map(|(state, h)| (state.clone(), *h)) else {
            return Ok(false);
        };
        self.admit()?;
        self.counts.expanded += 1;
        for Child { state: child, cost, .. } in self.problem.children(&state)? {
            self.counts.generated += 1;
            let (to, child_h) = self.discover(child.clone())?;
            self.inconsistency = self
                .inconsistency
                .take()
                .or_else(|| HeuristicFlaw::of_move(self.problem, (&state, h), (&child, child_h), cost));
            self.moves.push((to as u32, from as u32, cost));
        }
        Ok(true)
    }

    fn overestimate_so_far(&mut self) -> Option<HeuristicFlaw> {
        self.moves.sort_unstable_by_key(|&(to, from, _)| (to, from));
        let mut remaining: Vec<Option<Number>> = vec![None; self.states.len()];
        let mut pending: BinaryHeap<_> = self.goals.iter().map(|&goal| Reverse((Number::ZERO, goal))).collect();
        while let Some(Reverse((cost, state))) = pending.pop() {
            if remaining[state as usize].is_none() {
                remaining[state as usize] = Some(cost);
                let first = self.moves.partition_point(|&(to, ..)| to < state);
                let arriving = self.moves[first..].iter().take_while(|&&(to, ..)| to == state);
                pending.extend(
                    arriving
                        .filter(|(_, from, _)| remaining[*from as usize].is_none())
                        .map(|&(_, from, step)| Reverse((cost + step, from))),
                );
            }
        }
        let mut states = self.states.iter().zip(remaining);
        states.find_map(|((state, &h), remaining)| HeuristicFlaw::of_estimate(self.problem, state, h, remaining?))
    }
}
