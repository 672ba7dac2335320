//! The fast frontier: a ring of buckets.

use std::collections::BTreeMap;

use super::current::CurrentBucket;
use super::order::BucketOrder;
use crate::solve::search::outcome::Halt;
use crate::solve::search::recycled::{Recycled, Reusable};
use crate::solve::search::traits::{Arrival, Entry, Frontier, World};

/// A frontier that is a bucket queue, for the orders that a [`BucketOrder`] can express.
///
/// Entries wait unsorted, in order of age, in buckets that each span some ranks. A bucket is sorted
/// stably when its turn comes. What belongs in it or before it from then on is inserted in its place.
///
/// Any ranks are kept in order. How fast that is depends on the [`Spacing`], which follows the search.
pub struct BucketFrontier<W: World + 'static> {
    order: BucketOrder,
    spacing: Spacing,
    current: CurrentBucket<W>,
    /// The number of the current bucket: its ranks shifted.
    turn: u64,
    /// Whether an entry of the current bucket is inserted at once. If not, age alone orders a bucket, so it can wait
    /// for that bucket's second turn.
    joins_in_order: bool,
    /// The next buckets after the current one, by the low bits of their numbers.
    ring: Recycled<Ring<W>>,
    in_ring: usize,
    /// The buckets that the ring does not reach yet, by number.
    far: BTreeMap<u64, Vec<Entry<W>>>,
    in_far: usize,
    /// How many entries have had their turn.
    served: usize,
    /// The value of `served` at which the spacing is next reconsidered.
    next_respacing: usize,
}

/// How ranks are mapped to the buckets of the ring.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Spacing {
    /// A bucket spans 2^`shift` ranks.
    shift: u32,
    /// How many of the ring's buckets are used, less one. Few buckets stay in the cache.
    mask: u8,
}

const RING: usize = 256;
const FEWEST_BUCKETS: usize = 8;
/// How far ahead to look for a small bucket to take with the current one.
const MOST_PASSED_OVER: u64 = FEWEST_BUCKETS as u64 - 1;
/// The room that empty buckets keep in all. The rest is freed, so that memory follows the frontier.
const KEPT_ENTRIES: usize = 1 << 18;

impl Spacing {
    /// A spacing with which the ring reaches most of `ranks`. A few that are far off do not count.
    fn for_ranks(mut ranks: Vec<u64>) -> Self {
        let (count, least) = (ranks.len(), ranks.iter().copied().min().unwrap_or(0));
        let mut rise_at = |place: usize| *ranks.select_nth_unstable(place).1 - least;
        let (of_half, of_most, of_all) = (rise_at(count / 2), rise_at(count * 9 / 10), rise_at(count - 1));
        let likely = of_half.saturating_mul(4).max(of_most.saturating_mul(2).min(RING as u64 - 1));
        let spread = likely.min(of_all.saturating_add(of_all / 8));
        let wanted = if spread < RING as u64 { 2 * spread as usize } else { 4 * count };
        let buckets = wanted.clamp(FEWEST_BUCKETS, RING).next_power_of_two();
        Self { shift: (spread / buckets as u64).checked_ilog2().map_or(0, |log| log + 1), mask: (buckets - 1) as u8 }
    }
}

/// The array of near buckets, whose allocations are reused from one search to the next.
struct Ring<W: World>(Box<[Vec<Entry<W>>; RING]>);

impl<W: World> Default for Ring<W> {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| Vec::new())))
    }
}

impl<W: World + 'static> Reusable for Ring<W> {
    fn held_bytes(&self) -> usize {
        self.0.iter().map(Vec::capacity).sum::<usize>() * size_of::<Entry<W>>()
    }
}

impl<W: World> BucketFrontier<W> {
    pub fn new(order: BucketOrder) -> Self {
        Self {
            order,
            spacing: Spacing { shift: 0, mask: FEWEST_BUCKETS as u8 - 1 },
            current: CurrentBucket::new(order),
            turn: 0,
            joins_in_order: order.low_h || order.lifo,
            ring: Recycled::take(),
            in_ring: 0,
            far: BTreeMap::new(),
            in_far: 0,
            served: 0,
            next_respacing: 1,
        }
    }

    #[inline(always)]
    fn bucket(&mut self, number: u64) -> &mut Vec<Entry<W>> {
        &mut self.ring.0[usize::from(number as u8 & self.spacing.mask)]
    }

    #[inline(always)]
    fn number_of(&self, entry: &Entry<W>) -> u64 {
        self.order.rank(entry) >> self.spacing.shift
    }

    /// Appends `entry` to the bucket with this `number`.
    #[inline(always)]
    fn wait(&mut self, entry: Entry<W>, number: u64) {
        let is_near = number - self.turn <= self.spacing.mask.into();
        self.in_ring += usize::from(is_near);
        if is_near { self.bucket(number) } else { self.far_bucket(number) }.push(entry);
    }

    /// A bucket beyond the ring. It counts the entry that the caller is about to add.
    #[cold]
    fn far_bucket(&mut self, number: u64) -> &mut Vec<Entry<W>> {
        self.in_far += 1;
        self.far.entry(number).or_default()
    }

    /// Makes the next bucket that has entries the current one. `None` if the frontier is empty.
    #[inline(never)]
    fn next_turn(&mut self) -> Option<()> {
        if self.served >= self.next_respacing && (self.in_far > 0 || (self.spacing.shift > 0 && self.in_ring > 0)) {
            // Respacing grows rarer as the frontier can grow larger, so it costs each entry a constant.
            self.next_respacing = self.served * 4;
            self.respace();
        }
        let last_turn = self.turn;
        if self.in_ring == 0 {
            self.turn = *self.far.first_key_value()?.0;
        }
        while self.in_ring > 0 && self.bucket(self.turn).is_empty() {
            self.turn += 1;
        }
        self.take_bucket();
        // Small buckets are taken together, unless children come back to their parents' bucket.
        while self.turn != last_turn
            && self.current.len() < W::BATCH
            && let Some(ahead) = (1..=MOST_PASSED_OVER).find(|ahead| !self.bucket(self.turn + ahead).is_empty())
            && self.bucket(self.turn + ahead).len() < W::BATCH
        {
            self.turn += ahead;
            self.take_bucket();
        }
        Some(())
    }

    /// Takes the bucket whose turn it is. The ring then reaches further.
    fn take_bucket(&mut self) {
        let reach = self.turn + u64::from(self.spacing.mask);
        while let Some(first) = self.far.first_entry().filter(|first| *first.key() <= reach) {
            let (number, bucket) = first.remove_entry();
            (self.in_far, self.in_ring) = (self.in_far - bucket.len(), self.in_ring + bucket.len());
            *self.bucket(number) = bucket;
        }
        let bucket = std::mem::take(self.bucket(self.turn));
        (self.in_ring, self.served) = (self.in_ring - bucket.len(), self.served + bucket.len());
        let emptied = self.current.load(bucket, self.spacing.shift == 0);
        if emptied.capacity() <= KEPT_ENTRIES >> self.spacing.mask.count_ones() {
            *self.bucket(self.turn) = emptied;
        }
    }

    /// Deals the entries out anew, if another spacing suits them better. Those of one rank stay in order of age.
    fn respace(&mut self) {
        let waiting = self.ring.0.iter().chain(self.far.values()).flatten();
        let ranks: Vec<u64> = waiting.map(|entry| self.order.rank(entry)).collect();
        let least = ranks.iter().copied().min().unwrap_or(0);
        let spacing = Spacing::for_ranks(ranks);
        if spacing == self.spacing {
            return;
        }
        let mut entries = Vec::with_capacity(self.in_ring + self.in_far);
        self.ring.0.iter_mut().for_each(|bucket| entries.append(bucket));
        entries.extend(std::mem::take(&mut self.far).into_values().flatten());
        (self.spacing, self.turn, self.in_ring, self.in_far) = (spacing, least >> spacing.shift, 0, 0);
        self.joins_in_order = spacing.shift > 0 || self.order.low_h || self.order.lifo;
        for entry in entries {
            let number = self.number_of(&entry);
            self.wait(entry, number);
        }
    }
}

impl<W: World> Frontier<W> for BucketFrontier<W> {
    const IS_QUICK: bool = true;
    #[inline(always)]
    fn push(&mut self, _: &W, entry: Entry<W>, _: Arrival) -> Result<(), Halt> {
        let number = self.number_of(&entry);
        if number < self.turn + u64::from(self.joins_in_order) {
            // With a copy made here, the entry stays in registers on the other way.
            self.current.join(entry.clone());
        } else {
            self.wait(entry, number);
        }
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry<W>> {
        if self.current.is_empty() {
            self.next_turn()?;
        }
        self.current.pop()
    }

    /// A depth-first search has none, as what waits there is far from its turn.
    fn upcoming(&self) -> &[Entry<W>] {
        if self.order.takes_deepest() { &[] } else { self.current.upcoming() }
    }

    /// Twice what the entries take: a bucket is copied as it grows, and as it is sorted.
    fn bytes(&self) -> usize {
        const FAR_BUCKET: usize = 128;
        2 * (self.in_ring + self.in_far + self.current.len()) * size_of::<Entry<W>>() + self.far.len() * FAR_BUCKET
    }
}

impl<W: World> Drop for BucketFrontier<W> {
    fn drop(&mut self) {
        for bucket in self.ring.0.iter_mut() {
            bucket.clear();
            bucket.shrink_to(KEPT_ENTRIES / RING);
        }
    }
}
