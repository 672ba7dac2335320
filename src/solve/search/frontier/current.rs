//! The entries of the bucket whose turn it is, in order.

use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};

use super::heap::HeapEntry;
use super::order::BucketOrder;
use crate::solve::search::traits::{Cost, Entry, World};

/// An insertion may move this many entries. Beyond that, a heap is quicker.
const MOST_MOVED: usize = 128;

/// The front of a bucket frontier: a sorted queue, and a heap for entries that would be slow to insert into it.
pub struct CurrentBucket<W: World> {
    order: BucketOrder,
    sorted: VecDeque<Entry<W>>,
    /// Entries that have joined since one could not be inserted. All are newer than those in `sorted`.
    late: BinaryHeap<HeapEntry<(u128, i64), W>>,
    /// How many entries have gone into `late`, which gives each its age.
    late_count: i64,
}

impl<W: World> CurrentBucket<W> {
    pub fn new(order: BucketOrder) -> Self {
        Self { order, sorted: VecDeque::new(), late: BinaryHeap::new(), late_count: 0 }
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.late.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty() && self.late.is_empty()
    }

    /// Takes in the next bucket, which is in order of age, and gives back an empty one.
    pub fn load(&mut self, mut bucket: Vec<Entry<W>>, has_one_rank: bool) -> Vec<Entry<W>> {
        let order = self.order;
        if order.lifo {
            bucket.reverse();
        }

        match (has_one_rank, order.low_h) {
            (true, false) => {}
            (false, false) if !W::Cost::IS_WHOLE => bucket.sort_by_cached_key(|entry| order.rank(entry)),
            _ if !W::Cost::IS_WHOLE => bucket.sort_by_cached_key(|entry| order.key(entry)),
            (true, true) if bucket.len() > 256 => radsort::sort_by_key(&mut bucket, |entry| entry.h.ordinal() as u32),
            (false, false) => bucket.sort_by_key(|entry| order.rank(entry)),
            (_, true) => bucket.sort_by_key(|entry| order.key(entry)),
        }
        if self.sorted.is_empty() {
            return std::mem::replace(&mut self.sorted, bucket.into()).into();
        }
        self.sorted.extend(bucket.drain(..));
        bucket
    }

    /// Inserts a new entry in its place.
    #[inline(always)]
    pub fn join(&mut self, entry: Entry<W>) {
        let order = self.order;
        match order.low_h {
            true => self.join_by(
                entry,
                #[inline(always)]
                |entry| order.key(entry),
            ),
            false => self.join_by(
                entry,
                #[inline(always)]
                |entry| order.rank(entry).into(),
            ),
        }
    }

    #[inline(always)]
    fn join_by(&mut self, entry: Entry<W>, key: impl Fn(&Entry<W>) -> u128) {
        // Under `lifo` an entry goes before those that it ties with.
        let end = key(&entry) + u128::from(!self.order.lifo);
        let goes_before = |other: &Entry<W>| key(other) < end;
        if !self.late.is_empty() {
            self.join_late(entry);
        } else if !self.sorted.front().is_some_and(goes_before) {
            self.sorted.push_front(entry);
        } else if self.sorted.back().is_some_and(goes_before) {
            self.sorted.push_back(entry);
        } else if !goes_before(&self.sorted[1]) {
            // Under `low h` a child's place is mostly just behind its sibling.
            self.sorted.push_front(entry);
            self.sorted.swap(0, 1);
        } else {
            match self.sorted.partition_point(goes_before) {
                place if place.min(self.sorted.len() - place) <= MOST_MOVED => self.sorted.insert(place, entry),
                _ => self.join_late(entry),
            }
        }
    }

    #[inline(always)]
    fn join_late(&mut self, entry: Entry<W>) {
        self.late_count += 1;
        let age = if self.order.lifo { -self.late_count } else { self.late_count };
        self.late.push(HeapEntry { priority: (self.order.key(&entry), age), entry });
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<W>> {
        if !self.late.is_empty() {
            self.promote_late();
        }
        self.sorted.pop_front()
    }

    /// Puts the first late entry at the front of the sorted ones, if it is the next to be taken.
    #[inline(never)]
    fn promote_late(&mut self) {
        let (order, Some(late)) = (self.order, self.late.peek_mut()) else { return };
        if self.sorted.front().is_none_or(|first| order.key(first) + u128::from(order.lifo) > late.priority.0) {
            self.sorted.push_front(PeekMut::pop(late).entry);
        }
    }

    /// Some entries that will be taken in this order, though others may come between.
    pub fn upcoming(&self) -> &[Entry<W>] {
        self.sorted.as_slices().0
    }
}
