//! Begins a walk with the states that A* expands under some way of breaking ties.

use super::{StateIndex, Walk, Walkable};
use crate::solve::search::best_first::Round;
use crate::solve::search::frontier::{BucketFrontier, BucketOrder};
use crate::solve::search::outcome::Halt;
use crate::solve::search::strategy::{Duplicates, StopRule, Strategy};
use crate::solve::search::traits::{Entry, NONE, SearchHooks, StateRecord, StateStatus, Store};

/// The contour is every state with f up to the best cost. They are a walk's first states, in order of expansion.
pub struct Contour<C> {
    /// The g of each.
    pub costs: Vec<C>,
    pub has_goal: bool,
}

impl<W: Walkable> Walk<'_, '_, W> {
    /// Runs A* until the ties with the goal are expanded too, and adds what it expands. The walk has to be empty.
    pub fn add_contour(&mut self) -> Result<Contour<W::Cost>, Halt> {
        let strategy = Strategy { stop: StopRule::AfterTies, ..Strategy::default() };
        let mut frontier = BucketFrontier::new(BucketOrder::of(&strategy).expect("it has no tie keys"));
        let mut store = ContourStore::<W>::default();
        let mut round = Round::new(Duplicates::Replace);
        let outcome = round.search(self.world, &strategy, &mut frontier, &mut store, SearchHooks::IDLE, self.meter)?;

        drop((store.slots, store.records));
        for (index, state) in (0..).zip(&store.states) {
            *self.index.index_mut(state) = index;
        }
        (self.states, self.estimates) = (store.states, store.estimates);
        (self.counts, self.heap_bytes) = (outcome.counts, store.heap_bytes);
        Ok(Contour { costs: store.costs, has_goal: outcome.route.is_some() })
    }
}

/// A store that lists what is expanded, and keeps no paths.
struct ContourStore<W: Walkable> {
    slots: W::Index,
    records: Vec<StateRecord<W::Cost>>,
    /// The expanded states. `costs` has their g, and `estimates` their h.
    states: Vec<W::State>,
    costs: Vec<W::Cost>,
    estimates: Vec<W::Cost>,
    /// The link of the last entry. No link is a state's index, so a world cannot take one for the other.
    last_link: u32,
    heap_bytes: usize,
}

impl<W: Walkable> Default for ContourStore<W> {
    fn default() -> Self {
        Self {
            slots: W::Index::default(),
            records: Vec::new(),
            states: Vec::new(),
            costs: Vec::new(),
            estimates: Vec::new(),
            last_link: 1 << 31,
            heap_bytes: 0,
        }
    }
}

impl<W: Walkable> Store<W> for ContourStore<W> {
    #[inline(always)]
    fn locate(&mut self, state: &W::State) -> (usize, StateRecord<W::Cost>) {
        let slot = self.slots.index_mut(state);
        if *slot == NONE {
            *slot = self.records.len() as u32;
            self.records.push(StateRecord::default());
            self.heap_bytes += W::heap_bytes(state);
        }
        (*slot as usize, self.records[*slot as usize])
    }

    #[inline(always)]
    fn peek(&self, state: &W::State) -> StateRecord<W::Cost> {
        self.records.get(self.slots.quick_index(state) as usize).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: W::Cost, _: u32, _: u32) -> u32 {
        self.records[slot] = StateRecord { status: StateStatus::Waiting, g };
        self.last_link += 1;
        self.last_link
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, entry: &Entry<W>) {
        self.records[slot].status = StateStatus::Expanded;
        self.states.push(entry.state.clone());
        self.costs.push(entry.g);
        self.estimates.push(entry.h);
    }

    fn trace_back(&mut self, _: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        (entry.state.clone(), Vec::new())
    }

    /// The lists may have as much room again.
    fn bytes(&self) -> usize {
        let lists = size_of_val(&self.records[..]) + size_of_val(&self.states[..]) + 2 * size_of_val(&self.costs[..]);
        self.slots.bytes() + 2 * lists + self.heap_bytes
    }
}
