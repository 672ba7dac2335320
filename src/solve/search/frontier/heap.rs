//! The plain frontier: a binary heap.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::solve::search::outcome::Halt;
use crate::solve::search::priority::{Priority, Sortable};
use crate::solve::search::strategy::{Strategy, TieKey};
use crate::solve::search::traits::{Arrival, Entry, Frontier, World};

/// The plain frontier, which is a binary heap and serves any search with any ties.
pub struct HeapFrontier<'a, W: World> {
    strategy: &'a Strategy,
    waiting: BinaryHeap<HeapEntry<Priority, W>>,
    /// The priority of the entry taken last, which is the parent of those that come now.
    parent: Option<Priority>,
    pushed: u64,
    most_waiting: usize,
    /// The heap bytes of the latest state, as an estimate for all.
    state_bytes: usize,
}

/// An entry in a heap, on top of which is the least priority.
pub(super) struct HeapEntry<P, W: World> {
    pub priority: P,
    pub entry: Entry<W>,
}

impl<'a, W: World> HeapFrontier<'a, W> {
    pub fn new(strategy: &'a Strategy) -> Self {
        Self { strategy, waiting: BinaryHeap::new(), parent: None, pushed: 0, most_waiting: 0, state_bytes: 0 }
    }
}

impl<W: Sortable> Frontier<W> for HeapFrontier<'_, W> {
    fn push(&mut self, world: &W, entry: Entry<W>, arrival: Arrival) -> Result<(), Halt> {
        let age = arrival.age.map_or(self.pushed, u64::from);
        let priority = Priority::new(world, self.strategy, &entry, arrival.via, age, self.parent.as_ref())?;
        self.state_bytes = W::heap_bytes(&entry.state).max(priority.state_bytes());
        self.waiting.push(HeapEntry { priority, entry });
        self.pushed += 1;
        self.most_waiting = self.most_waiting.max(self.waiting.len());
        Ok(())
    }

    fn pop(&mut self) -> Option<Entry<W>> {
        let HeapEntry { priority, entry } = self.waiting.pop()?;
        self.parent = Some(priority);
        Some(entry)
    }

    fn bytes(&self) -> usize {
        const KEY: usize = 80;
        let ties = &self.strategy.ties;
        // A path outlives its entry.
        let paths = ties.iter().filter(|tie| matches!(tie.key, TieKey::Path)).count() * self.pushed as usize;
        self.most_waiting * (size_of::<HeapEntry<Priority, W>>() + self.state_bytes + ties.len() * KEY)
            + paths * (KEY + self.state_bytes)
    }
}

impl<P: PartialOrd, W: World> Ord for HeapEntry<P, W> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.priority.partial_cmp(&self.priority).unwrap_or(Ordering::Equal)
    }
}

impl<P: PartialOrd, W: World> PartialOrd for HeapEntry<P, W> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<P: PartialOrd, W: World> PartialEq for HeapEntry<P, W> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<P: PartialOrd, W: World> Eq for HeapEntry<P, W> {}
