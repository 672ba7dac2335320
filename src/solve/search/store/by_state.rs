//! Stores for searches that expand a state at most once. The way back is then one move for each
//! state, and an entry's link is the move that led to it.

use std::hint::select_unpredictable;

use crate::solve::search::recycled::{Recycled, Reusable};
use crate::solve::search::traits::{Cost, Entry, NONE, StateRecord, StateStatus, Store, World};

/// A world whose states are numbers, and in which a move can be undone. It has under 255 moves.
pub trait Reversible: World {
    fn number(state: &Self::State) -> u64;
    /// The state from which `via` leads to `state`.
    fn origin(&self, state: &Self::State, via: u32) -> Self::State;
}

/// `via` stands in a byte, and this is `NONE` there.
const START: u8 = u8::MAX;

fn way_back<W: Reversible>(
    world: &W,
    entry: &Entry<W>,
    mut via_of: impl FnMut(&W::State) -> u8,
) -> (W::State, Vec<u32>) {
    let (mut state, mut via, mut moves) =
        (entry.state.clone(), entry.link as u8, Vec::with_capacity(entry.depth as usize));
    while via != START {
        moves.push(via.into());
        state = world.origin(&state, via.into());
        via = via_of(&state);
    }
    (state, moves)
}

/// An array with a slot for every state.
pub struct DenseStore<C: Cost> {
    cells: Recycled<DenseSlots<C>>,
    count: usize,
}

#[derive(Default)]
struct DenseSlots<C> {
    slots: Vec<DenseSlot<C>>,
    /// Slots of another search count as unseen, so nothing is cleared between searches.
    search: u16,
}

#[derive(Clone, Copy, Default)]
struct DenseSlot<C> {
    g: C,
    search: u16,
    stage: StateStatus,
    via: u8,
}

impl<C: Cost> Reusable for DenseSlots<C> {
    fn held_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<DenseSlot<C>>()
    }
}

impl<C: Cost> DenseStore<C> {
    pub fn new(count: usize) -> Self {
        let mut cells: Recycled<DenseSlots<C>> = Recycled::take();
        if cells.search == u16::MAX || cells.slots.len() < count {
            *cells = DenseSlots::default();
            cells.slots = vec![DenseSlot::default(); count];
        }
        cells.search += 1;
        Self { cells, count }
    }

    pub fn bytes_for(count: usize) -> usize {
        count * size_of::<DenseSlot<C>>()
    }
}

impl<W: Reversible> Store<W> for DenseStore<W::Cost> {
    #[inline(always)]
    fn meet(&mut self, state: &W::State) -> (usize, StateRecord<W::Cost>) {
        (W::number(state) as usize, Store::<W>::peek(self, state))
    }

    #[inline(always)]
    fn peek(&self, state: &W::State) -> StateRecord<W::Cost> {
        let cell = &self.cells.slots[W::number(state) as usize];
        StateRecord {
            stage: select_unpredictable(cell.search == self.cells.search, cell.stage, StateStatus::Unseen),
            g: cell.g,
        }
    }

    #[inline(always)]
    fn has_as_cheap(&self, state: &W::State, g: W::Cost) -> bool {
        let cell = &self.cells.slots[W::number(state) as usize];
        (cell.search == self.cells.search) & (cell.g <= g)
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: W::Cost, _: u32, via: u32) -> u32 {
        self.cells.slots[slot] = DenseSlot { g, search: self.cells.search, stage: StateStatus::Waiting, via: START };
        via
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, entry: &Entry<W>) {
        let cell = &mut self.cells.slots[slot];
        (cell.stage, cell.via) = (StateStatus::Expanded, entry.link as u8);
    }

    fn way_back(&mut self, world: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        way_back(world, entry, |state| self.cells.slots[W::number(state) as usize].via)
    }

    fn bytes(&self) -> usize {
        Self::bytes_for(self.count)
    }
}

/// An open-addressed hash table, for states whose numbers are never 0.
pub struct HashStore {
    slots: Vec<HashSlot>,
    filled: usize,
    /// Only expanded states are kept, and children are not looked up: a copy is dropped when it is
    /// taken instead. That serves `skip_expanded` when nothing looks at the frontier.
    lazy: bool,
    /// The parent of the entry expanded last: the one copy that is known without a look.
    came_from: u64,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct HashSlot {
    number: u64,
    g: u16,
    stage: StateStatus,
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

    #[inline(always)]
    fn claim(&mut self, number: u64) -> (usize, StateRecord<u16>) {
        if self.is_full_at(self.filled) {
            self.grow();
        }
        let index = self.probe(number);
        let slot = &mut self.slots[index];
        self.filled += usize::from(slot.number == 0);
        slot.number = number;
        (index, StateRecord { stage: slot.stage, g: slot.g })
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
    fn meet(&mut self, state: &W::State) -> (usize, StateRecord<u16>) {
        let number = W::number(state);
        if self.lazy {
            return (
                0,
                StateRecord {
                    stage: if number == self.came_from { StateStatus::Expanded } else { StateStatus::Unseen },
                    g: 0,
                },
            );
        }
        self.claim(number)
    }

    #[inline(always)]
    fn recall(&mut self, entry: &Entry<W>) -> (usize, StateRecord<u16>) {
        self.claim(W::number(&entry.state))
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: u16, _: u32, via: u32) -> u32 {
        if !self.lazy {
            (self.slots[slot].stage, self.slots[slot].g) = (StateStatus::Waiting, g);
        }
        via
    }

    #[inline(always)]
    fn expand(&mut self, world: &W, slot: usize, entry: &Entry<W>) {
        (self.slots[slot].stage, self.slots[slot].via) = (StateStatus::Expanded, entry.link as u8);
        self.came_from = if entry.link == NONE { 0 } else { W::number(&world.origin(&entry.state, entry.link)) };
    }

    fn way_back(&mut self, world: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        way_back(world, entry, |state| self.slots[self.probe(W::number(state))].via)
    }

    /// While it grows, the table stands beside one of twice its size.
    fn bytes(&self) -> usize {
        self.slots.len() * size_of::<HashSlot>() * if self.is_full_at(self.filled + 4096) { 3 } else { 1 }
    }
}
