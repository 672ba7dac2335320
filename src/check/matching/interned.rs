//! Lists for what a program printed, which may have millions of items.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A list that keeps each different item once, so that a program in an endless loop costs four bytes an item.
/// Copies share their memory.
#[derive(Clone)]
pub struct Interned<T> {
    distinct: Arc<IndexSet<T, FxBuildHasher>>,
    indices: Arc<Vec<u32>>,
}

impl<T> Default for Interned<T> {
    fn default() -> Self {
        Self { distinct: Arc::default(), indices: Arc::default() }
    }
}

impl<T: Clone + Hash + Eq> FromIterator<T> for Interned<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl<T: Clone + Hash + Eq> Interned<T> {
    pub fn push(&mut self, item: T) {
        let (index, _) = Arc::make_mut(&mut self.distinct).insert_full(item);
        Arc::make_mut(&mut self.indices).push(index as u32);
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Each different item that was pushed, once.
    pub fn distinct(&self) -> impl ExactSizeIterator<Item = &T> {
        self.distinct.iter()
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.distinct.get_index(*self.indices.get(index)? as usize)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.indices.iter().map(|&index| &self.distinct[index as usize])
    }

    /// The list of the items at these positions.
    pub fn select(&self, positions: impl Iterator<Item = usize>) -> Self {
        let indices = positions.map(|position| self.indices[position]).collect();
        Self { distinct: self.distinct.clone(), indices: Arc::new(indices) }
    }
}
