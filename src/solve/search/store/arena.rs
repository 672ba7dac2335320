//! The plain store.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::tree::SearchTree;
use crate::base::number::Number;
use crate::solve::search::state::State;
use crate::solve::search::traits::{Entry, ResettableStore, StateRecord, StateStatus, Store, World};

/// The plain store, for any world and any duplicate rule. A state's slot is its index in a hash map.
#[derive(Default)]
pub struct ArenaStore {
    states: IndexMap<State, StateRecord<Number>, FxBuildHasher>,
    tree: SearchTree,
    /// What the states hold outside themselves.
    heap_bytes: usize,
}

impl ResettableStore for ArenaStore {
    fn reset(&mut self, continues_links: bool) {
        *self = Self { tree: self.tree.emptied(continues_links), ..Self::default() };
    }
}

impl<W: World<State = State, Cost = Number>> Store<W> for ArenaStore {
    const REOPENS: bool = true;

    fn locate(&mut self, state: &State) -> (usize, StateRecord<Number>) {
        let known = self.states.len();
        let entry = self.states.entry(state.clone());
        self.heap_bytes += if entry.index() == known { state.heap_bytes() } else { 0 };
        (entry.index(), *entry.or_default())
    }

    fn locate_entry(&mut self, entry: &Entry<W>) -> (usize, StateRecord<Number>) {
        let slot = self.tree.slot(entry.link);
        (slot, self.states[slot])
    }

    fn add(&mut self, slot: usize, g: Number, parent: u32, via: u32) -> u32 {
        self.states[slot] = StateRecord { status: StateStatus::Waiting, g };
        self.tree.add(slot, parent, via)
    }

    fn expand(&mut self, _: &W, slot: usize, _: &Entry<W>) {
        self.states[slot].status = StateStatus::Expanded;
    }

    fn trace_back(&mut self, _: &W, entry: &Entry<W>) -> (State, Vec<u32>) {
        let (slot, moves) = self.tree.trace_back(entry.link);
        (self.states.get_index(slot).expect("a node's slot exists").0.clone(), moves)
    }

    /// States get their slots in the order in which they are first added.
    fn age(&mut self, slot: usize) -> Option<u32> {
        Some(slot as u32)
    }

    fn is_above(&self, entry: &Entry<W>, state: &State, nearest: usize, farthest: usize) -> bool {
        self.states.get_index_of(state).is_some_and(|slot| self.tree.is_above(entry.link, slot, nearest, farthest))
    }

    fn bytes(&self) -> usize {
        // A state's hash, and its share of an index that is growing.
        const INDEX: usize = 40;
        self.states.len() * (size_of::<(State, StateRecord<Number>)>() + INDEX) + self.heap_bytes + self.tree.bytes()
    }
}
