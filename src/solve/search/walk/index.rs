//! How a walk finds the index of a state.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::solve::search::paged_array::PagedArray;
use crate::solve::search::traits::{NONE, World};

/// A world that says how its states are best looked up.
pub trait Walkable: World + 'static {
    type Index: StateIndex<Self::State>;
}

/// A map from states to their indices. It gives `NONE` for a state that has none yet.
pub trait StateIndex<S>: Default {
    /// The index of `state`, if that is quick to find. It may always be `NONE`.
    fn quick_index(&self, state: &S) -> u32;
    fn index_mut(&mut self, state: &S) -> &mut u32;
    fn bytes(&self) -> usize;
}

impl<S: Clone + Eq + Hash> StateIndex<S> for FxHashMap<S, u32> {
    fn quick_index(&self, _: &S) -> u32 {
        NONE
    }

    #[inline(always)]
    fn index_mut(&mut self, state: &S) -> &mut u32 {
        self.entry(state.clone()).or_insert(NONE)
    }

    /// While it grows, the table stands beside one of twice its size.
    fn bytes(&self) -> usize {
        3 * self.capacity() * size_of::<(S, u32)>()
    }
}

/// The index for states that are small numbers.
pub struct ArrayIndex(PagedArray<u32>);

impl Default for ArrayIndex {
    fn default() -> Self {
        Self(PagedArray::new(NONE))
    }
}

impl<S: Copy + Into<u32>> StateIndex<S> for ArrayIndex {
    #[inline(always)]
    fn quick_index(&self, state: &S) -> u32 {
        self.0.get((*state).into() as usize)
    }

    #[inline(always)]
    fn index_mut(&mut self, state: &S) -> &mut u32 {
        self.0.get_mut((*state).into() as usize)
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
