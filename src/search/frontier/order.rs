//! The orders that buckets can keep.

use crate::search::{Algorithm, Cost, Entry, Strategy, Tie, TieKey, World};

/// A rank, then maybe a low h, then age.
#[derive(Clone, Copy)]
pub struct BucketOrder {
    algorithm: Algorithm,
    pub(super) low_h: bool,
    pub(super) lifo: bool,
}

impl BucketOrder {
    pub fn of(strategy: &Strategy) -> Option<Self> {
        let is_low_h = |tie: &Tie| match tie.key {
            TieKey::H => !tie.high,
            TieKey::G => tie.high && strategy.algorithm == Algorithm::AStar,
            _ => false,
        };
        let order = Self { algorithm: strategy.algorithm, low_h: !strategy.ties.is_empty(), lifo: strategy.lifo };
        strategy.ties.iter().all(is_low_h).then_some(order)
    }

    pub(super) fn takes_deepest(self) -> bool {
        self.algorithm.takes_deepest()
    }

    #[inline(always)]
    pub(super) fn rank<W: World>(self, entry: &Entry<W>) -> u64 {
        if self.algorithm == Algorithm::AStar {
            return entry.g.ordinal_of_sum(entry.h);
        }
        match self.algorithm {
            Algorithm::UniformCost => entry.g.ordinal(),
            Algorithm::Greedy => entry.h.ordinal(),
            Algorithm::BreadthFirst => entry.depth.into(),
            _ => (u32::MAX - entry.depth).into(),
        }
    }

    /// All that comes before age.
    #[inline(always)]
    pub(super) fn key<W: World>(self, entry: &Entry<W>) -> u128 {
        let (rank, h) = (self.rank(entry), if self.low_h { entry.h.ordinal() } else { 0 });
        if W::Cost::IS_WHOLE { (rank << 32 | h).into() } else { u128::from(rank) << 64 | u128::from(h) }
    }
}
