//! The orders that buckets can keep.

use crate::solve::search::algorithm::Ranking;
use crate::solve::search::strategy::{Strategy, TieBreak, TieKey};
use crate::solve::search::traits::{Cost, Entry, World};

/// An order that buckets can keep: by rank, then maybe by low h, then by age.
#[derive(Clone, Copy)]
pub struct BucketOrder {
    /// The rank is the sum of g, h and depth, each under its mask. So it takes no branch.
    masks: [u32; 3],
    /// All bits if the deepest entry comes first, which turns the order of depths round.
    deepest: u32,
    pub(super) low_h: bool,
    pub(super) lifo: bool,
}

impl BucketOrder {
    /// `None` if `strategy` has any other tie key. Among equal f, a high g is a low h.
    pub fn of(strategy: &Strategy) -> Option<Self> {
        let is_low_h = |tie: &TieBreak| match tie.key {
            TieKey::H => !tie.high,
            TieKey::G => tie.high && strategy.algorithm.ranking() == Ranking::LeastF,
            _ => false,
        };
        const ALL: u32 = u32::MAX;
        let masks = match strategy.algorithm.ranking() {
            Ranking::LeastF => [ALL, ALL, 0],
            Ranking::LeastG => [ALL, 0, 0],
            Ranking::LeastH => [0, ALL, 0],
            Ranking::Shallowest | Ranking::Deepest | Ranking::ShallowestThenLeastH => [0, 0, ALL],
        };
        let deepest = if strategy.algorithm.takes_deepest() { ALL } else { 0 };
        let low_h = !strategy.ties.is_empty() || strategy.algorithm.has_beam();
        let order = Self { masks, deepest, low_h, lifo: strategy.lifo };
        strategy.ties.iter().all(is_low_h).then_some(order)
    }

    pub(super) fn takes_deepest(self) -> bool {
        self.deepest != 0
    }

    #[inline(always)]
    pub(super) fn rank<W: World>(self, entry: &Entry<W>) -> u64 {
        let [of_g, of_h, of_depth] = self.masks;
        entry.g.masked(of_g).ordinal_of_sum(entry.h.masked(of_h)) + u64::from((entry.depth ^ self.deepest) & of_depth)
    }

    /// The rank and any h as one number: all that orders entries before age does.
    #[inline(always)]
    pub(super) fn key<W: World>(self, entry: &Entry<W>) -> u128 {
        let (rank, h) = (self.rank(entry), if self.low_h { entry.h.ordinal() } else { 0 });
        if W::Cost::IS_WHOLE { (rank << 32 | h).into() } else { u128::from(rank) << 64 | u128::from(h) }
    }
}
