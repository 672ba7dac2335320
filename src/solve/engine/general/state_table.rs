//! Gives each packed state a number.

use std::slice::ChunksExact;

use super::program::ColumnView;
use crate::solve::search::{NONE, Recycled, Reusable};

/// A state's number, and a bit for whether it may be a goal.
#[derive(Clone, Copy)]
pub struct StateId(u32);

const MAY_BE_GOAL: u32 = 1 << 31;

impl StateId {
    #[inline(always)]
    pub fn new(number: usize, may_be_goal: bool) -> Self {
        Self(number as u32 | if may_be_goal { MAY_BE_GOAL } else { 0 })
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 & !MAY_BE_GOAL) as usize
    }

    #[inline(always)]
    pub fn may_be_goal(self) -> bool {
        self.0 & MAY_BE_GOAL != 0
    }
}

impl From<StateId> for u32 {
    #[inline(always)]
    fn from(state: StateId) -> Self {
        state.0 & !MAY_BE_GOAL
    }
}

impl PartialEq for StateId {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for StateId {}

/// The packed states of a search, numbered in the order in which they are met.
pub struct StateTable {
    /// Whether a state's one word is its number, so that nothing is stored.
    pub is_direct: bool,
    words_in_state: usize,
    count: usize,
    /// The words of all states, one state after another.
    words: Recycled<Vec<i32>>,
    /// A hash table with linear probing. A state's own slot is given by the high bits of its hash, so the table grows
    /// in one pass, without a look at any state.
    slots: Vec<Slot>,
    /// The hashes of the states that `number_all` is working on.
    hashes: Vec<u32>,
}

impl Reusable for Vec<i32> {
    fn held_bytes(&self) -> usize {
        self.capacity() * size_of::<i32>()
    }
}

/// The number of a state that has this hash. It is empty if that is `NONE`.
#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    number: u32,
}

const EMPTY: Slot = Slot { hash: 0, number: NONE };

/// No two states of one word have the same hash.
#[inline(always)]
fn hash_of(words: &[i32]) -> u32 {
    if let &[word] = words {
        return (word as u32 ^ word as u32 >> 15).wrapping_mul(0x9e37_79b9);
    }
    let mixed = |hash: u64, &word: &i32| (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed(words.iter().fold(0, mixed), &0) >> 32) as u32
}

impl StateTable {
    pub fn new(words_in_state: usize, is_direct: bool) -> Self {
        let mut words: Recycled<Vec<i32>> = Recycled::take();
        words.clear();
        Self { is_direct, words_in_state, count: 0, words, slots: vec![EMPTY; 64], hashes: Vec::new() }
    }

    /// The number of the state that has these words.
    pub fn number(&mut self, words: &[i32]) -> usize {
        if self.is_direct {
            return words[0] as usize;
        }
        self.reserve(1);
        self.find_or_add(words, hash_of(words))
    }

    /// Gives each of `states` its number, where `words` has theirs one after another.
    pub fn number_all<'s>(&mut self, words: &[i32], states: impl Iterator<Item = &'s mut StateId>) {
        // The commonest size gets a copy of its own, without loops over words.
        match self.words_in_state {
            1 => self.number_each(words.chunks_exact(1), states),
            size => self.number_each(words.chunks_exact(size), states),
        }
    }

    /// The slots are first read without a branch, so that all that memory is fetched at once.
    #[inline(always)]
    fn number_each<'s>(&mut self, words: ChunksExact<i32>, states: impl Iterator<Item = &'s mut StateId>) {
        let mut hashes = std::mem::take(&mut self.hashes);
        self.reserve(words.len());
        hashes.clear();
        hashes.extend(words.clone().map(hash_of));
        let first_word = |hash: &u32| {
            let slot = self.slots[self.own_slot(*hash)];
            let number = std::hint::select_unpredictable(slot.hash == *hash, slot.number, 0);
            self.words.get(number as usize * self.words_in_state).copied().unwrap_or(0)
        };
        std::hint::black_box(hashes.iter().map(first_word).fold(0, |all, word| all ^ word));
        for ((state, words), &hash) in states.zip(words).zip(&hashes) {
            *state = StateId::new(self.find_or_add(words, hash), false);
        }
        self.hashes = hashes;
    }

    #[inline(always)]
    fn own_slot(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// The first slot from that of `hash` on that is empty or `is_wanted`.
    #[inline(always)]
    fn probe(&self, hash: u32, is_wanted: impl Fn(Slot) -> bool) -> usize {
        let mut index = self.own_slot(hash);
        while self.slots[index].number != NONE && !is_wanted(self.slots[index]) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[inline(always)]
    fn find_or_add(&mut self, words: &[i32], hash: u32) -> usize {
        let has_words = |slot: Slot| words.len() == 1 || self.words_of(slot.number as usize).iter().eq(words);
        let index = self.probe(hash, |slot| slot.hash == hash && has_words(slot));
        if self.slots[index].number == NONE {
            self.slots[index] = Slot { hash, number: self.count as u32 };
            self.words.extend(words.iter().copied());
            self.count += 1;
        }
        self.slots[index].number as usize
    }

    /// Puts back a slot that has been taken out.
    fn insert(&mut self, slot: Slot) {
        let index = self.probe(slot.hash, |_| false);
        self.slots[index] = slot;
    }

    /// Makes room for so many `more` states.
    fn reserve(&mut self, more: usize) {
        while self.is_full_at(self.count + more) {
            let larger = vec![EMPTY; 2 * self.slots.len()];
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.number != NONE) {
                self.insert(slot);
            }
        }
    }

    fn is_full_at(&self, count: usize) -> bool {
        count * 8 > self.slots.len() * 5
    }

    #[inline(always)]
    fn words_of(&self, number: usize) -> &[i32] {
        &self.words[number * self.words_in_state..][..self.words_in_state]
    }

    #[inline(always)]
    pub fn with_words<T>(&self, state: StateId, read: impl FnOnce(&[i32]) -> T) -> T {
        let direct = [state.number() as i32];
        read(if self.is_direct { &direct } else { self.words_of(state.number()) })
    }

    /// Fills the first inputs of `view`, with a lane for each of `states`.
    #[inline(always)]
    pub fn load(&self, states: impl Iterator<Item = StateId> + Clone, view: &mut ColumnView) {
        if self.is_direct {
            return view.set_input(0, states.map(|state| state.number() as i32));
        }
        for word in 0..self.words_in_state {
            view.set_input(word, states.clone().map(|state| self.words[state.number() * self.words_in_state + word]));
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Forgets all but the first `count` states.
    pub fn truncate(&mut self, count: usize) {
        for number in count..self.count {
            let mut index = self.probe(hash_of(self.words_of(number)), |slot| slot.number as usize == number);
            self.slots[index] = EMPTY;
            // The slots after the gap may have had to pass it.
            loop {
                index = (index + 1) & (self.slots.len() - 1);
                match std::mem::replace(&mut self.slots[index], EMPTY) {
                    Slot { number: NONE, .. } => break,
                    later => self.insert(later),
                }
            }
        }
        self.count = self.count.min(count);
        self.words.truncate(count * self.words_in_state);
    }

    /// While it grows, the table stands beside one of twice its size.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
            + size_of_val(&self.slots[..]) * if self.is_full_at(self.count + 4096) { 3 } else { 1 }
    }
}
