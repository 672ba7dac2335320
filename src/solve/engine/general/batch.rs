//! Entries whose children have been worked out ahead of their turns.

use std::ops::Range;
use std::rc::Rc;

use super::amounts::Currency;
use super::registry::Id;
use super::world::Packed;
use crate::solve::search::{Entry, Numbered, Outlook};

#[derive(Clone, Copy)]
pub struct Child<C> {
    pub state: Id,
    pub via: u32,
    pub cost: C,
    /// It may be `Currency::UNKNOWN`.
    pub h: C,
}

impl<C> Numbered for Child<C> {
    #[inline(always)]
    fn via(&self) -> u32 {
        self.via
    }
}

/// One entry's children. They share the batch's list, so that nothing is copied.
pub struct Children<C> {
    pub all: Rc<Vec<Child<C>>>,
    pub own: Range<usize>,
}

impl<C: Copy> Iterator for Children<C> {
    type Item = Child<C>;

    #[inline(always)]
    fn next(&mut self) -> Option<Child<C>> {
        self.own.next().map(|index| self.all[index])
    }
}

/// Running totals, from the beginning of a batch.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub generated: u32,
    /// Children that are not hopeless.
    pub kept: u32,
    pub troubles: u32,
}

/// Entries in the order in which they will be taken, with their children.
pub struct Batch<C: Currency> {
    pub parents: Vec<Entry<Packed<C>>>,
    /// Before each parent, and after the last.
    pub tallies: Vec<Tally>,
    /// How many parents have had their turn.
    pub served: usize,
    pub children: Rc<Vec<Child<C>>>,
}

impl<C: Currency> Default for Batch<C> {
    fn default() -> Self {
        Self { parents: Vec::new(), tallies: Vec::new(), served: 0, children: Rc::default() }
    }
}

impl<C: Currency> Batch<C> {
    /// Passes over those that will never get children, and says whether `entry` is next.
    #[inline(always)]
    pub fn goes_on_with(&mut self, entry: &Entry<Packed<C>>, outlook: &impl Outlook<Packed<C>>) -> bool {
        while let Some(next) = self.parents.get(self.served) {
            if next.link == entry.link {
                return true;
            } else if outlook.is_due(next) {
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
    pub fn serve(&mut self) -> Option<(Children<C>, u64)> {
        let (before, after) = (self.tallies[self.served], self.tallies[self.served + 1]);
        self.served += 1;
        let left_out = (after.generated - after.kept) - (before.generated - before.kept);
        let children = || Children { all: self.children.clone(), own: before.kept as usize..after.kept as usize };
        (after.troubles == before.troubles).then(|| (children(), left_out.into()))
    }
}
