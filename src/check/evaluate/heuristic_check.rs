//! Tests a heuristic on every state that the starts can reach, nearest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::base::number::Number;
use crate::check::model::Measure;
use crate::solve::search::{Counts, Halt, Meter, State, World};
use crate::solve::world::{Choice, Problem, StateWalk, WalkVisitor, WalkedMove};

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

/// A search for a counterexample to the heuristic's being consistent or admissible.
pub struct HeuristicCheck<'a> {
    walk: StateWalk<'a>,
    /// The h of each state of the walk, by its index.
    estimates: Vec<Number>,
    moves: MoveLog,
    /// The first that was found.
    inconsistency: Option<HeuristicFlaw>,
    /// The indices of the states that are goals.
    goals: Vec<u32>,
    counts: &'a mut Counts,
    meter: &'a mut Meter<'static>,
}

/// The visitor that keeps the moves of a walk, so that they can be tested and followed backwards.
struct MoveLog(Vec<WalkedMove>);

impl WalkVisitor<'_> for MoveLog {
    fn bytes(&self, walk: &StateWalk, _: &State) -> usize {
        // With room for the index to grow, and for the search backwards.
        walk.bytes(size_of::<(State, Number)>() + 100) + self.0.len() * size_of::<WalkedMove>()
    }

    fn moved(&mut self, _: &StateWalk, _: &Choice, step: WalkedMove) {
        self.0.push(step);
    }
}

impl<'a> HeuristicCheck<'a> {
    pub fn new(problem: &'a Problem, meter: &'a mut Meter<'static>, counts: &'a mut Counts) -> Self {
        Self {
            walk: StateWalk::empty(problem),
            estimates: Vec::new(),
            moves: MoveLog(Vec::new()),
            inconsistency: None,
            goals: Vec::new(),
            counts,
            meter,
        }
    }

    /// The nearest move on which h falls by more than its cost, or goal at which h is not 0.
    pub fn inconsistency(&mut self) -> Result<Option<HeuristicFlaw>, Halt> {
        self.seed()?;
        while self.inconsistency.is_none() && self.expand_next()? {
            self.moves.0.clear();
        }
        Ok(self.inconsistency.take())
    }

    /// A state whose h is above the cost of a path from it to a goal.
    ///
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

    /// Adds the starts. A goal that is known to be reachable is explored from too, as flaws tend to show near it.
    fn seed(&mut self) -> Result<(), Halt> {
        let problem = self.walk.problem;
        for state in problem.starts.iter().chain(problem.sure_goal()) {
            self.meter.admit_start()?;
            let index = self.walk.add(state.clone());
            self.estimate(index)?;
        }
        Ok(())
    }

    /// The h of the state at `index`. The first time, which comes in the order of the indices, it tests a goal's h too.
    fn estimate(&mut self, index: usize) -> Result<Number, Halt> {
        if let Some(&h) = self.estimates.get(index) {
            return Ok(h);
        }
        let (problem, state) = (self.walk.problem, &self.walk.states()[index]);
        let h = problem.estimate(state)?;
        if problem.is_goal(state)? {
            self.goals.push(index as u32);
            if self.inconsistency.is_none() {
                self.inconsistency = HeuristicFlaw::of_goal(problem, state, h);
            }
        }
        self.estimates.push(h);
        Ok(h)
    }

    /// Expands one state, and tests its moves. Returns whether there was a state left.
    fn expand_next(&mut self) -> Result<bool, Halt> {
        let first_new = self.moves.0.len();
        let has_expanded = self.walk.expand_next(&mut self.moves, self.meter, self.counts)?;
        for index in first_new..self.moves.0.len() {
            let WalkedMove { from, to, cost } = self.moves.0[index];
            let (from_h, to_h) = (self.estimates[from as usize], self.estimate(to as usize)?);
            if self.inconsistency.is_none() {
                let [from, to] = [from, to].map(|index| &self.walk.states()[index as usize]);
                self.inconsistency = HeuristicFlaw::of_move(self.walk.problem, (from, from_h), (to, to_h), cost);
            }
        }
        Ok(has_expanded)
    }

    fn overestimate_so_far(&mut self) -> Option<HeuristicFlaw> {
        let remaining = costs_to_goal(&mut self.moves.0, &self.goals, self.estimates.len());
        self.walk.states().iter().enumerate().find_map(|(index, state)| {
            HeuristicFlaw::of_estimate(self.walk.problem, state, self.estimates[index], remaining[index]?)
        })
    }
}

/// For each of so many `states`, the least cost to one of the `goals` by `moves`: Dijkstra's algorithm, backwards.
pub fn costs_to_goal(moves: &mut [WalkedMove], goals: &[u32], states: usize) -> Vec<Option<Number>> {
    moves.sort_unstable_by_key(|step| (step.to, step.from));
    let mut remaining: Vec<Option<Number>> = vec![None; states];
    let mut pending: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((Number::ZERO, goal))).collect();
    while let Some(Reverse((cost, state))) = pending.pop() {
        if remaining[state as usize].is_some() {
            continue;
        }
        remaining[state as usize] = Some(cost);
        let first = moves.partition_point(|step| step.to < state);
        for step in moves[first..].iter().take_while(|step| step.to == state) {
            if remaining[step.from as usize].is_none() {
                pending.push(Reverse((cost + step.cost, step.from)));
            }
        }
    }
    remaining
}
