//! The limit that `search beam K` puts on each depth.

use rustc_hash::FxHashSet;

/// A beam counts the expansions at the current depth. Entries come to it in order of depth.
pub(super) struct Beam {
    width: u32,
    depth: u32,
    expanded: u32,
    /// The slots of the states whose entries it has dropped. The store takes those to be waiting still.
    dropped: FxHashSet<usize>,
}

impl Beam {
    pub fn new(width: u32) -> Self {
        Self { width, depth: 0, expanded: 0, dropped: FxHashSet::default() }
    }

    /// Whether an entry of this `depth` may be expanded. Its state has `slot` in the store.
    pub fn admits(&mut self, depth: u32, slot: usize) -> bool {
        if depth != self.depth {
            (self.depth, self.expanded) = (depth, 0);
        }
        if self.expanded == self.width {
            self.dropped.insert(slot);
            return false;
        }
        self.expanded += 1;
        true
    }

    /// Notes that the state with `slot` gets a new entry, and says whether its last one was dropped.
    pub fn takes_back(&mut self, slot: usize) -> bool {
        self.dropped.remove(&slot)
    }
}
