//! Gives each packed state a number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::program::ColumnView;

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
    /// The words of all states, one state after another.
    words: Vec<i32>,
    /// The numbers of all states, hashed by their words.
    numbers: HashTable<u32>,
}

impl StateTable {
    pub fn new(words_in_state: usize, is_direct: bool) -> Self {
        Self { is_direct, words_in_state, words: Vec::new(), numbers: HashTable::new() }
    }

    /// The number of the state that has these words.
    #[inline(always)]
    pub fn number(&mut self, word: impl Fn(usize) -> i32) -> usize {
        if self.is_direct {
            return word(0) as usize;
        }
        self.words.extend((0..self.words_in_state).map(word));
        self.number_of_last()
    }

    /// The number of the state whose words were just appended. They stay only if it is new.
    fn number_of_last(&mut self) -> usize {
        let (next, size) = (self.numbers.len(), self.words_in_state);
        let state = |number: usize| &self.words[number * size..][..size];
        let hash = |number: &u32| FxBuildHasher.hash_one(state(*number as usize));
        match self.numbers.entry(hash(&(next as u32)), |&known| state(known as usize).iter().eq(state(next)), hash) {
            Entry::Vacant(place) => *place.insert(next as u32).get() as usize,
            Entry::Occupied(known) => {
                self.words.truncate(next * size);
                *known.get() as usize
            }
        }
    }

    #[inline(always)]
    pub fn with_words<T>(&self, state: StateId, read: impl FnOnce(&[i32]) -> T) -> T {
        let (direct, size) = ([state.number() as i32], self.words_in_state);
        read(if self.is_direct { &direct } else { &self.words[state.number() * size..][..size] })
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
        self.numbers.len()
    }

    /// Forgets all but the first `count` states.
    pub fn truncate(&mut self, count: usize) {
        for number in count..self.len() {
            let hash = FxBuildHasher.hash_one(&self.words[number * self.words_in_state..][..self.words_in_state]);
            if let Ok(entry) = self.numbers.find_entry(hash, |&known| known as usize == number) {
                entry.remove();
            }
        }
        self.words.truncate(count * self.words_in_state);
    }

    /// While it grows, the table stands beside one of twice its size.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + 3 * self.numbers.allocation_size()
    }
}
