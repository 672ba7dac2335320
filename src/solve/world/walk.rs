//! A breadth-first walk over all the states that can be reached, whatever their costs and goals.
//!
//! With the edges `A -> B`, `A -> C` and `B -> C`, a walk from `A` numbers the states A = 0, B = 1 and C = 2.
//! It expands them in that order, and shows its visitor the moves 0 to 1, 0 to 2, and 1 to 2.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::choice::{Blocker, Choice};
use super::problem::{Child, Problem};
use crate::base::number::Number;
use crate::lang::expr::Fault;
use crate::solve::search::{Counts, Halt, Meter, State};

/// A walk that is under way: the states that it has found so far.
pub struct StateWalk<'a> {
    pub problem: &'a Problem,
    /// In the order of discovery. This is also the queue: all but the first `Counts::expanded` are waiting.
    states: IndexSet<State, FxBuildHasher>,
    /// What the states hold outside themselves.
    heap_bytes: usize,
}

/// A legal move between two states of a walk, which are given by their indices.
#[derive(Clone, Copy)]
pub struct WalkedMove {
    pub from: u32,
    pub to: u32,
    pub cost: Number,
}

/// A visitor is told of each move that a walk tries, and keeps what it needs of them.
pub trait WalkVisitor<'a> {
    /// Whether a move counts as generated even if it is blocked or fails.
    const COUNTS_EVERY_ATTEMPT: bool = false;

    /// The memory that the walk and the visitor take when `next` is about to be expanded.
    fn bytes(&self, walk: &StateWalk, next: &State) -> usize;

    fn moved(&mut self, _walk: &StateWalk, _choice: &Choice, _step: WalkedMove) {}

    fn blocked(&mut self, _walk: &StateWalk, _choice: &Choice, _from: usize, _blocker: Blocker<'a>) {}

    /// An expression failed on a state or a move. The walk goes on without that, unless this gives an error.
    fn failed(&mut self, fault: Fault) -> Result<(), Fault> {
        Err(fault)
    }
}

impl<'a> StateWalk<'a> {
    /// A walk that has no state to begin from until one is added.
    pub fn empty(problem: &'a Problem) -> Self {
        Self { problem, states: IndexSet::default(), heap_bytes: 0 }
    }

    pub fn from_starts(problem: &'a Problem) -> Self {
        let mut walk = Self::empty(problem);
        for start in &problem.starts {
            walk.add(start.clone());
        }
        walk
    }

    pub fn states(&self) -> &IndexSet<State, FxBuildHasher> {
        &self.states
    }

    /// The memory of the states, if each takes `per_state` bytes beside what it holds outside itself.
    pub fn bytes(&self, per_state: usize) -> usize {
        self.states.len() * per_state + self.heap_bytes
    }

    /// Puts `state` in the queue unless it is known, and returns its index.
    pub fn add(&mut self, state: State) -> usize {
        let heap_bytes = state.heap_bytes();
        let (index, is_new) = self.states.insert_full(state);
        if is_new {
            self.heap_bytes += heap_bytes;
        }
        index
    }

    /// Expands states until none is left.
    pub fn finish(
        &mut self,
        visitor: &mut impl WalkVisitor<'a>,
        meter: &mut Meter,
        counts: &mut Counts,
    ) -> Result<(), Halt> {
        while self.expand_next(visitor, meter, counts)? {}
        Ok(())
    }

    /// Tries every move of the next state in the queue. Returns whether there was such a state.
    pub fn expand_next<V: WalkVisitor<'a>>(
        &mut self,
        visitor: &mut V,
        meter: &mut Meter,
        counts: &mut Counts,
    ) -> Result<bool, Halt> {
        let (problem, from) = (self.problem, counts.expanded as usize);
        let Some(state) = self.states.get_index(from).cloned() else { return Ok(false) };
        meter.admit(counts, || visitor.bytes(self, &state))?;
        match problem.space.moves(&state) {
            Err(fault) => visitor.failed(fault)?,
            Ok(choices) => {
                for choice in choices {
                    let attempt = problem.attempt(&state, choice.clone());
                    counts.generated += u64::from(V::COUNTS_EVERY_ATTEMPT || matches!(attempt, Ok(Ok(_))));
                    match attempt {
                        Ok(Ok(Child { state: child, cost, .. })) => {
                            let to = self.add(child);
                            visitor.moved(self, &choice, WalkedMove { from: from as u32, to: to as u32, cost });
                        }
                        Ok(Err(blocker)) => visitor.blocked(self, &choice, from, blocker),
                        Err(fault) => visitor.failed(fault)?,
                    }
                }
            }
        }
        counts.expanded += 1;
        Ok(true)
    }
}
