//! Entries whose children have been worked out ahead of their turns.

use std::ops::Range;
use std::rc::Rc;

use super::state_table::StateId;
use crate::solve::search::{Entry, Lookahead, NumberedMove, World};

/// A world whose states are [`StateId`]s and whose costs are `C`. Batches need to know no more of it.
pub trait BatchWorld<C>: World<State = StateId, Cost = C> {}

impl<W: World<State = StateId>> BatchWorld<W::Cost> for W {}

#[derive(Clone, Copy)]
pub struct BatchChild<C> {
    pub state: StateId,
    pub via: u32,
    pub cost: C,
    /// It may be `Currency::UNKNOWN`.
    pub h: C,
}

impl<C> NumberedMove for BatchChild<C> {
    #[inline(always)]
    fn via(&self) -> u32 {
        self.via
    }
}

/// One entry's children. They share the batch's list, so that nothing is copied.
pub struct BatchChildren<C> {
    pub all: Rc<Vec<BatchChild<C>>>,
    pub own: Range<usize>,
}

impl<C: Copy> Iterator for BatchChildren<C> {
    type Item = BatchChild<C>;

    #[inline(always)]
    fn next(&mut self) -> Option<BatchChild<C>> {
        self.own.next().map(|index| self.all[index])
    }
}

/// Running totals, from the beginning of a batch.
#[derive(Clone, Copy, Default)]
pub struct BatchTotals {
    pub generated: u32,
    /// Children that are not hopeless.
    pub kept: u32,
    pub troubles: u32,
}

/// Entries in the order in which they will be taken, with their children.
pub struct ExpandedBatch<W: World> {
    pub parents: Vec<Entry<W>>,
    /// Before each parent, and after the last.
    pub tallies: Vec<BatchTotals>,
    /// How many parents have had their turn.
    pub served: usize,
    pub children: Rc<Vec<BatchChild<W::Cost>>>,
}

impl<W: World> Default for ExpandedBatch<W> {
    fn default() -> Self {
        Self { parents: Vec::new(), tallies: Vec::new(), served: 0, children: Rc::default() }
    }
}

impl<W: World> ExpandedBatch<W> {
    /// Passes over those that will never get children, and says whether `entry` is next.
    #[inline(always)]
    pub fn goes_on_with(&mut self, entry: &Entry<W>, lookahead: &impl Lookahead<W>) -> bool {
        while let Some(next) = self.parents.get(self.served) {
            if next.link == entry.link {
                return true;
            } else if lookahead.is_due(next) {
                break;
            }
            self.served += 1;
        }
        false
    }

    pub fn is_spent(&self) -> bool {
        self.served == self.parents.len()
    }

    /// The next parent's children, and how many more were hopeless. `None` if it has trouble.
    #[inline(always)]
    pub fn serve(&mut self) -> Option<(BatchChildren<W::Cost>, u64)> {
        let (before, after) = (self.tallies[self.served], self.tallies[self.served + 1]);
        self.served += 1;
        let left_out = (after.generated - after.kept) - (before.generated - before.kept);
        let children = || BatchChildren { all: self.children.clone(), own: before.kept as usize..after.kept as usize };
        (after.troubles == before.troubles).then(|| (children(), left_out.into()))
    }
}
