//! The store for states that have an index.

use rustc_hash::FxHashMap;

use super::tree::SearchTree;
use crate::solve::search::traits::{Cost, Entry, ResettableStore, StateRecord, StateStatus, Store, World};

/// A world in which every state has a number of its own.
pub trait Indexed: World {
    fn index(state: &Self::State) -> usize;
    fn state_at(index: usize) -> Self::State;
}

const PAGE: usize = 128;

/// A store that is an array with a slot for every state, whose pages are made as they are needed. It serves any
/// duplicate rule.
pub struct PagedStore<C: Cost> {
    pages: Vec<Option<Box<SlotPage<C>>>>,
    /// A page of unseen states, which is read in place of those that are not made yet.
    unseen: Box<SlotPage<C>>,
    /// How many pages there are.
    made: usize,
    tree: SearchTree,
    /// The age of each slot's first entry. It is only filled under `replace_in_place`.
    ages: FxHashMap<u32, u32>,
}

/// The slots of `PAGE` consecutive states.
#[derive(Clone)]
struct SlotPage<C: Copy>([PageSlot<C>; PAGE]);

/// A [`StateRecord`] without padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct PageSlot<C: Copy> {
    g: C,
    status: StateStatus,
}

impl<C: Cost> Default for PagedStore<C> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            unseen: Box::new(SlotPage([PageSlot::default(); PAGE])),
            made: 0,
            tree: SearchTree::default(),
            ages: FxHashMap::default(),
        }
    }
}

impl<C: Cost> PagedStore<C> {
    /// The most that the slots of `count` states can take.
    pub fn bytes_for(count: usize) -> usize {
        count * size_of::<PageSlot<C>>()
    }

    #[inline(always)]
    fn known(&self, index: usize) -> StateRecord<C> {
        let page = self.pages.get(index / PAGE).and_then(Option::as_deref);
        let PageSlot { g, status } = page.unwrap_or(&self.unseen).0[index % PAGE];
        StateRecord { status, g }
    }

    #[inline(always)]
    fn slot(&mut self, index: usize) -> &mut PageSlot<C> {
        if self.pages.len() <= index / PAGE {
            self.pages.resize(index / PAGE + 1, None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| {
            self.made += 1;
            self.unseen.clone()
        });
        &mut page.0[index % PAGE]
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
        *self.slot(slot) = PageSlot { g, status: StateStatus::Waiting };
        self.tree.add(slot, parent, via)
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, _: &Entry<W>) {
        self.slot(slot).status = StateStatus::Expanded;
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
        size_of_val(&self.pages[..]) + self.made * size_of::<SlotPage<W::Cost>>() + self.tree.bytes() + ages
    }
}
