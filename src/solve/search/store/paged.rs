//! The store for states that have an index.

use rustc_hash::FxHashMap;

use super::tree::SearchTree;
use crate::solve::search::paged_array::PagedArray;
use crate::solve::search::traits::{Cost, Entry, ResettableStore, StateRecord, StateStatus, Store, World};

/// A world in which every state has a number of its own.
pub trait Indexed: World {
    fn index(state: &Self::State) -> usize;
    fn state_at(index: usize) -> Self::State;
}

/// A store that is an array with a slot for every state, whose pages are made as they are needed. It serves any
/// duplicate rule.
pub struct PagedStore<C: Cost> {
    slots: PagedArray<PageSlot<C>>,
    tree: SearchTree,
    /// The age of each slot's first entry. It is only filled under `replace_in_place`.
    ages: FxHashMap<u32, u32>,
}

/// A [`StateRecord`] without padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct PageSlot<C: Copy> {
    g: C,
    status: StateStatus,
}

impl<C: Cost> Default for PagedStore<C> {
    fn default() -> Self {
        Self { slots: PagedArray::new(PageSlot::default()), tree: SearchTree::default(), ages: FxHashMap::default() }
    }
}

impl<C: Cost> PagedStore<C> {
    /// The most that the slots of `count` states can take.
    pub fn bytes_for(count: usize) -> usize {
        count * size_of::<PageSlot<C>>()
    }

    #[inline(always)]
    fn known(&self, index: usize) -> StateRecord<C> {
        let PageSlot { g, status } = self.slots.get(index);
        StateRecord { status, g }
    }
}

impl<C: Cost> ResettableStore for PagedStore<C> {
    fn reset(&mut self, continues_links: bool) {
        *self = Self { tree: self.tree.emptied(continues_links), ..Self::default() };
    }
}

impl<W: Indexed> Store<W> for PagedStore<W::Cost> {
    const REOPENS: bool = true;

    #[inline(always)]
    fn locate(&mut self, state: &W::State) -> (usize, StateRecord<W::Cost>) {
        (W::index(state), self.known(W::index(state)))
    }

    #[inline(always)]
    fn peek(&self, state: &W::State) -> StateRecord<W::Cost> {
        self.known(W::index(state))
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: W::Cost, parent: u32, via: u32) -> u32 {
        *self.slots.get_mut(slot) = PageSlot { g, status: StateStatus::Waiting };
        self.tree.add(slot, parent, via)
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, _: &Entry<W>) {
        self.slots.get_mut(slot).status = StateStatus::Expanded;
    }

    fn trace_back(&mut self, _: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        let (slot, moves) = self.tree.trace_back(entry.link);
        (W::state_at(slot), moves)
    }

    fn age(&mut self, slot: usize) -> Option<u32> {
        let newest = self.ages.len() as u32;
        Some(*self.ages.entry(slot as u32).or_insert(newest))
    }

    fn is_above(&self, entry: &Entry<W>, state: &W::State, nearest: usize, farthest: usize) -> bool {
        self.tree.is_above(entry.link, W::index(state), nearest, farthest)
    }

    fn bytes(&self) -> usize {
        let ages = self.ages.capacity() * size_of::<(u32, u32)>();
        self.slots.bytes() + self.tree.bytes() + ages
    }
}
