//! Stores for searches that expand a state at most once. They keep only the move that led to each state, and find a
//! path by undoing those moves. An entry's link is its own last move.

use std::hint::select_unpredictable;

use crate::solve::search::recycled::{Recycled, Reusable};
use crate::solve::search::traits::{Cost, Entry, NONE, StateRecord, StateStatus, Store, World};

/// A world whose states are numbers, and in which a move can be undone. It has under 255 moves.
pub trait Reversible: World {
    fn number(state: &Self::State) -> u64;
    /// The state from which `via` leads to `state`.
    fn origin(&self, state: &Self::State, via: u32) -> Self::State;
}

/// `NONE` as a byte: the `via` of a start.
const START: u8 = u8::MAX;

fn trace_back<W: Reversible>(
    world: &W,
    entry: &Entry<W>,
    mut via_of: impl FnMut(&W::State) -> u8,
) -> (W::State, Vec<u32>) {
    let mut state = entry.state.clone();
    let mut via = entry.link as u8;
    let mut moves = Vec::with_capacity(entry.depth as usize);
    while via != START {
        moves.push(via.into());
        state = world.origin(&state, via.into());
        via = via_of(&state);
    }
    (state, moves)
}

/// A store that is one array, with a slot for every state.
pub struct DenseStore<C: Cost> {
    storage: Recycled<DenseSlots<C>>,
    count: usize,
}

/// The array of a [`DenseStore`], which is reused from one search to the next.
#[derive(Default)]
struct DenseSlots<C> {
    slots: Vec<DenseSlot<C>>,
    /// The number of the current search. Slots of another count as unseen, so nothing is cleared between searches.
    search: u16,
}

/// What the search numbered `search` knows of one state.
#[derive(Clone, Copy, Default)]
struct DenseSlot<C> {
    g: C,
    search: u16,
    status: StateStatus,
    via: u8,
}

impl<C: Cost> Reusable for DenseSlots<C> {
    fn held_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<DenseSlot<C>>()
    }
}

impl<C: Cost> DenseStore<C> {
    pub fn new(count: usize) -> Self {
        let mut storage: Recycled<DenseSlots<C>> = Recycled::take();
        if storage.search == u16::MAX || storage.slots.len() < count {
            *storage = DenseSlots::default();
            storage.slots = vec![DenseSlot::default(); count];
        }
        storage.search += 1;
        Self { storage, count }
    }

    pub fn bytes_for(count: usize) -> usize {
        count * size_of::<DenseSlot<C>>()
    }
}

impl<W: Reversible> Store<W> for DenseStore<W::Cost> {
    #[inline(always)]
    fn locate(&mut self, state: &W::State) -> (usize, StateRecord<W::Cost>) {
        (W::number(state) as usize, Store::<W>::peek(self, state))
    }

    #[inline(always)]
    fn peek(&self, state: &W::State) -> StateRecord<W::Cost> {
        let record = &self.storage.slots[W::number(state) as usize];
        StateRecord {
            status: select_unpredictable(record.search == self.storage.search, record.status, StateStatus::Unseen),
            g: record.g,
        }
    }

    #[inline(always)]
    fn has_as_cheap(&self, state: &W::State, g: W::Cost) -> bool {
        let record = &self.storage.slots[W::number(state) as usize];
        (record.search == self.storage.search) & (record.g <= g)
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: W::Cost, _: u32, via: u32) -> u32 {
        self.storage.slots[slot] =
            DenseSlot { g, search: self.storage.search, status: StateStatus::Waiting, via: START };
        via
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, entry: &Entry<W>) {
        let record = &mut self.storage.slots[slot];
        (record.status, record.via) = (StateStatus::Expanded, entry.link as u8);
    }

    fn trace_back(&mut self, world: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        trace_back(world, entry, |state| self.storage.slots[W::number(state) as usize].via)
    }

    fn bytes(&self) -> usize {
        Self::bytes_for(self.count)
    }
}

/// A store that is an open-addressed hash table, for states whose numbers are never 0.
pub struct HashStore {
    slots: Vec<HashSlot>,
    filled: usize,
    /// Only expanded states are kept, and children are not looked up: a copy is dropped when it is
    /// taken instead. That serves `skip_expanded` when nothing looks at the frontier.
    lazy: bool,
    /// The parent of the entry expanded last: the one copy that is known without a lookup.
    came_from: u64,
}

/// What is known of the state `number`. A slot is empty if that is 0.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct HashSlot {
    number: u64,
    g: u16,
    status: StateStatus,
    via: u8,
}

impl HashStore {
    pub fn new(lazy: bool) -> Self {
        Self { slots: vec![HashSlot::default(); 256], filled: 0, lazy, came_from: 0 }
    }

    /// Where `number` is, or the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, number: u64) -> usize {
        let hash = (number ^ number >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut slot = ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[slot].number != number && self.slots[slot].number != 0 {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// The slot and record of `number`, which gets a slot if it has none.
    #[inline(always)]
    fn claim(&mut self, number: u64) -> (usize, StateRecord<u16>) {
        if self.is_full_at(self.filled) {
            self.grow();
        }
        let index = self.probe(number);
        let slot = &mut self.slots[index];
        self.filled += usize::from(slot.number == 0);
        slot.number = number;
        (index, StateRecord { status: slot.status, g: slot.g })
    }

    fn is_full_at(&self, filled: usize) -> bool {
        filled * 4 > self.slots.len() * 3
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![HashSlot::default(); self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.number != 0) {
            let index = self.probe(slot.number);
            self.slots[index] = slot;
        }
    }
}

impl<W: Reversible<Cost = u16>> Store<W> for HashStore {
    #[inline(always)]
    fn locate(&mut self, state: &W::State) -> (usize, StateRecord<u16>) {
        let number = W::number(state);
        if self.lazy {
            let status = if number == self.came_from { StateStatus::Expanded } else { StateStatus::Unseen };
            return (0, StateRecord { status, g: 0 });
        }
        self.claim(number)
    }

    #[inline(always)]
    fn locate_entry(&mut self, entry: &Entry<W>) -> (usize, StateRecord<u16>) {
        self.claim(W::number(&entry.state))
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: u16, _: u32, via: u32) -> u32 {
        if !self.lazy {
            (self.slots[slot].status, self.slots[slot].g) = (StateStatus::Waiting, g);
        }
        via
    }

    #[inline(always)]
    fn expand(&mut self, world: &W, slot: usize, entry: &Entry<W>) {
        (self.slots[slot].status, self.slots[slot].via) = (StateStatus::Expanded, entry.link as u8);
        self.came_from = if entry.link == NONE { 0 } else { W::number(&world.origin(&entry.state, entry.link)) };
    }

    fn trace_back(&mut self, world: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        trace_back(world, entry, |state| self.slots[self.probe(W::number(state))].via)
    }

    /// While it grows, the table stands beside one of twice its size.
    fn bytes(&self) -> usize {
        self.slots.len() * size_of::<HashSlot>() * if self.is_full_at(self.filled + 4096) { 3 } else { 1 }
    }
}
