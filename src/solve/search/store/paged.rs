//! The store for states that have an index.

use rustc_hash::FxHashMap;

use super::tree::Tree;
use crate::solve::search::traits::{Cost, Entry, Known, Renewable, Stage, Store, World};

/// A world in which every state has a number of its own.
pub trait Indexed: World {
    fn index(state: &Self::State) -> usize;
    fn state_at(index: usize) -> Self::State;
}

const PAGE: usize = 128;

/// An array with a slot for every state, whose pages are made as they are needed. It serves any duplicate rule.
pub struct Paged<C: Cost> {
    pages: Vec<Option<Box<Page<C>>>>,
    /// It stands in for those that are not made yet.
    unseen: Box<Page<C>>,
    made: usize,
    tree: Tree,
    /// By slot. It is empty but under `replace_in_place`.
    ages: FxHashMap<u32, u32>,
}

#[derive(Clone)]
struct Page<C: Copy>([Slot<C>; PAGE]);

#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Slot<C: Copy> {
    g: C,
    stage: Stage,
}

impl<C: Cost> Default for Paged<C> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            unseen: Box::new(Page([Slot::default(); PAGE])),
            made: 0,
            tree: Tree::default(),
            ages: FxHashMap::default(),
        }
    }
}

impl<C: Cost> Paged<C> {
    /// The most that the slots of `count` states can take.
    pub fn bytes_for(count: usize) -> usize {
        count * size_of::<Slot<C>>()
    }

    #[inline(always)]
    fn known(&self, index: usize) -> Known<C> {
        let page = self.pages.get(index / PAGE).and_then(Option::as_deref);
        let Slot { g, stage } = page.unwrap_or(&self.unseen).0[index % PAGE];
        Known { stage, g }
    }

    #[inline(always)]
    fn slot(&mut self, index: usize) -> &mut Slot<C> {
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

impl<C: Cost> Renewable for Paged<C> {
    fn renew(&mut self, continues_links: bool) {
        *self = Self { tree: self.tree.renewed(continues_links), ..Self::default() };
    }
}

impl<W: Indexed> Store<W> for Paged<W::Cost> {
    const REOPENS: bool = true;

    #[inline(always)]
    fn meet(&mut self, state: &W::State) -> (usize, Known<W::Cost>) {
        (W::index(state), self.known(W::index(state)))
    }

    #[inline(always)]
    fn peek(&self, state: &W::State) -> Known<W::Cost> {
        self.known(W::index(state))
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, g: W::Cost, parent: u32, via: u32) -> u32 {
        *self.slot(slot) = Slot { g, stage: Stage::Waiting };
        self.tree.add(slot, parent, via)
    }

    #[inline(always)]
    fn expand(&mut self, _: &W, slot: usize, _: &Entry<W>) {
        self.slot(slot).stage = Stage::Expanded;
    }

    fn way_back(&mut self, _: &W, entry: &Entry<W>) -> (W::State, Vec<u32>) {
        let (slot, moves) = self.tree.way_back(entry.link);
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
        size_of_val(&self.pages[..]) + self.made * size_of::<Page<W::Cost>>() + self.tree.bytes() + ages
    }
}
