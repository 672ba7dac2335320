//! Entries whose children have been worked out ahead of their turns.

use std::ops::Range;
use std::rc::Rc;

use super::state_table::StateId;
use crate::solve::search::{Entry, Lookahead, NumberedMove, World};

/// A world whose states are [`StateId`]s and whose costs are `C`. Batches need to know no more of it.
pub trait BatchWorld<C>: World<State = StateId, Cost = C> {}

impl<W: World<State = StateId>> BatchWorld<W::Cost> for W {}

/// A child that a batch has worked out, which serves the search as a move.
#[derive(Clone, Copy)]
pub struct BatchChild<C> {
    pub state: StateId,
    pub via: u32,
    pub cost: C,
    /// It may be `CostType::UNKNOWN`. Until the batch is pruned, it holds the parent's g.
    pub h: C,
}

impl<C> NumberedMove for BatchChild<C> {
    #[inline(always)]
    fn via(&self) -> u32 {
        self.via
    }
}

/// An iterator over one entry's children. It shares the batch's list, so that nothing is copied.
pub struct BatchChildren<C> {
    pub all: Rc<Vec<BatchChild<C>>>,
    pub indices: Range<usize>,
}

impl<C: Copy> Iterator for BatchChildren<C> {
    type Item = BatchChild<C>;

    #[inline(always)]
    fn next(&mut self) -> Option<BatchChild<C>> {
        self.indices.next().map(|index| self.all[index])
    }
}

/// Running totals from the beginning of a batch. A parent's share is the difference of two.
#[derive(Clone, Copy, Default)]
pub struct BatchTotals {
    pub generated: u32,
    /// Children that were not pruned.
    pub kept: u32,
    /// Lanes that need the plain evaluator.
    pub fallbacks: u32,
}

/// A run of entries in the order in which they will be taken, with their children.
pub struct ExpandedBatch<W: World> {
    pub parents: Vec<Entry<W>>,
    /// The totals before each parent, and after the last.
    pub totals: Vec<BatchTotals>,
    /// How many parents have had their turn.
    pub served: usize,
    pub children: Rc<Vec<BatchChild<W::Cost>>>,
}

impl<W: World> Default for ExpandedBatch<W> {
    fn default() -> Self {
        Self { parents: Vec::new(), totals: Vec::new(), served: 0, children: Rc::default() }
    }
}

impl<W: World> ExpandedBatch<W> {
    /// Skips parents that will never be expanded, and says whether `entry` is next.
    #[inline(always)]
    pub fn advance_to(&mut self, entry: &Entry<W>, lookahead: &impl Lookahead<W>) -> bool {
        while let Some(next) = self.parents.get(self.served) {
            if next.link == entry.link {
                return true;
            } else if lookahead.will_expand(next) {
                break;
            }
            self.served += 1;
        }
        false
    }

    pub fn is_exhausted(&self) -> bool {
        self.served == self.parents.len()
    }

    /// The next parent's children, and how many more were pruned. `None` if it needs the plain evaluator.
    #[inline(always)]
    pub fn next_children(&mut self) -> Option<(BatchChildren<W::Cost>, u64)> {
        let (before, after) = (self.totals[self.served], self.totals[self.served + 1]);
        self.served += 1;
        let left_out = (after.generated - after.kept) - (before.generated - before.kept);
        let children =
            || BatchChildren { all: self.children.clone(), indices: before.kept as usize..after.kept as usize };
        (after.fallbacks == before.fallbacks).then(|| (children(), left_out.into()))
    }
}
