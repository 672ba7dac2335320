//! The cost that remains from each state to a goal: what a heuristic claims of it, and what it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::heuristic_flaw::falls_too_far;
use crate::solve::search::{Cost, Halt, MOST_PLANNED, NONE, Walk, Walkable, WalkedMove};

/// The least cost that a heuristic claims to remain at each state of a walk, there or at a state before it. This is
/// known as pathmax.
///
/// If h is 7 at A, and a move from A to B costs 2, then at least 5 remain at B, whatever h is there. A heuristic is
/// admissible unless such a claim above 0 arrives at a goal. So no move has to be kept or followed backwards.
#[derive(Default)]
pub struct Claims<C: Cost> {
    by_state: Vec<C>,
    /// The states whose claims have risen since they were expanded, the highest first.
    risen: BinaryHeap<(C, u32)>,
}

impl<C: Cost> Claims<C> {
    /// Passes a state's claim on along the walk's last moves. The states below `expanded` have been expanded.
    #[inline]
    pub fn pass_on<W: Walkable<Cost = C>>(&mut self, walk: &Walk<W>, expanded: u32) {
        self.by_state.extend(&walk.estimates()[self.by_state.len()..]);
        for &WalkedMove { from, to, cost } in walk.moves() {
            let (claim, later_claim) = (self.by_state[from as usize], &mut self.by_state[to as usize]);
            if falls_too_far(claim, cost, *later_claim) {
                *later_claim = claim.minus(cost);
                if to < expanded {
                    self.risen.push((*later_claim, to));
                }
            }
        }
    }

    /// Passes all claims on as far as the moves of expanded states lead, and returns the highest at one of the `goals`,
    /// which are in order. It is the most by which h is too high anywhere.
    pub fn highest_at_goal<W: Walkable<Cost = C>>(
        &mut self,
        walk: &mut Walk<W>,
        goals: &[u32],
        expanded: u32,
    ) -> Result<C, Halt> {
        while !self.risen.is_empty() {
            let is_due = |&(claim, state): &(C, u32)| {
                claim == self.by_state[state as usize] && goals.binary_search(&state).is_err()
            };
            let due = std::iter::from_fn(|| self.risen.pop()).filter(is_due);
            let states: Vec<u32> = due.map(|(_, state)| state).take(MOST_PLANNED).collect();
            for (position, &state) in states.iter().enumerate() {
                walk.expand_again(state, states[position + 1..].iter().copied())?;
                self.pass_on(walk, expanded);
            }
        }
        Ok(goals.iter().map(|&goal| self.by_state[goal as usize]).max().unwrap_or_default())
    }

    /// False if no cheapest path from a state whose h is too high can have this move. Along such a path, the moves
    /// together cost less than `excess` more than the claims fall. Only whole costs are exact enough to rule one out.
    #[inline]
    pub fn may_show_excess(&self, WalkedMove { from, to, cost }: WalkedMove<C>, excess: C) -> bool {
        let claim = |state: u32| self.by_state[state as usize];
        !C::IS_WHOLE || cost.ordinal_of_sum(claim(to)) < claim(from).ordinal_of_sum(excess)
    }

    pub fn bytes(&self) -> usize {
        self.by_state.capacity() * size_of::<C>() + self.risen.capacity() * size_of::<(C, u32)>()
    }
}

/// For each of so many `states`, the least cost to one of the `goals` by `moves`: Dijkstra's algorithm, backwards.
pub fn costs_to_goal<C: Cost>(moves: &[WalkedMove<C>], goals: &[u32], states: usize) -> Vec<Option<C>> {
    // The moves into each state are a linked list: the last of them, and for each move the one before it.
    let mut last_into = vec![NONE; states];
    let link = |(step, index): (&WalkedMove<C>, u32)| std::mem::replace(&mut last_into[step.to as usize], index);
    let earlier: Vec<u32> = moves.iter().zip(0..).map(link).collect();

    let mut remaining: Vec<Option<C>> = vec![None; states];
    let mut pending = BinaryHeap::new();
    for &goal in goals {
        remaining[goal as usize] = Some(C::default());
        pending.push(Reverse((C::default(), goal)));
    }
    while let Some(Reverse((cost, state))) = pending.pop() {
        let mut index = if remaining[state as usize] == Some(cost) { last_into[state as usize] } else { NONE };
        while let Some(step) = moves.get(index as usize) {
            let known = &mut remaining[step.from as usize];
            if let Some(cost) = cost.plus(step.cost).filter(|&cost| known.is_none_or(|known| cost < known)) {
                *known = Some(cost);
                pending.push(Reverse((cost, step.from)));
            }
            index = earlier[index as usize];
        }
    }
    remaining
}
