//! Sets, as a bit for each value that they may have.

use std::rc::Rc;

use super::symbol::{BITS_IN_SET_WORD, Symbol, SymbolicList, SymbolicSet, ValuePool};
use super::{Translated, Translator};
use crate::lang::expr::{Items, Value};
use crate::solve::engine::general::builder::{FALSE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::{Opcode, WordBits};
use crate::solve::engine::general::unsupported::UnsupportedReason;
use crate::solve::world::{Geometry, PlaceSpace};

const MOST_IN_UNIVERSE: usize = 4096;

impl Translator<'_> {
    pub(super) fn as_set(&mut self, collection: &Symbol) -> Translated<Rc<SymbolicSet>> {
        if let Symbol::Set(set) = collection {
            return Ok(set.clone());
        }
        let (list, mut possible) = (self.as_list(collection)?, Vec::new());
        for item in &list.items {
            possible.extend(self.likely_members(&item.value)?);
        }
        let universe = self.extended(&ValuePool::default(), possible.iter())?;
        let mut words = words_for(&universe);
        for item in &list.items {
            self.include(&mut words, &universe, &item.value, item.is_there)?;
        }
        Ok(Rc::new(SymbolicSet { universe, words }))
    }

    /// The values of `item` that a set should have a bit for. Walls and what is off the map seldom get into one.
    fn likely_members(&mut self, item: &Symbol) -> Translated<Vec<Value>> {
        let mut values: Vec<Value> = self.enumeration(item)?.values.into_iter().flatten().collect();
        if let (Symbol::Cell(_), Geometry::Map(grid), 2..) = (item, self.geometry, values.len()) {
            values.retain(|cell| grid.open_place(cell).is_some());
        }
        Ok(values)
    }

    /// `universe` with any of `values` that it lacks added at its end.
    fn extended<'v>(&mut self, universe: &ValuePool, values: impl Iterator<Item = &'v Value>) -> Translated<ValuePool> {
        let (mut universe, mut steps) = (universe.clone(), 0);
        for value in values {
            steps += value.steps();
            if !universe.contains(value) {
                Rc::make_mut(&mut universe).insert(value.clone());
            }
        }
        self.spend(steps)?;
        if universe.len() > MOST_IN_UNIVERSE { Err(UnsupportedReason::ManyValues.into()) } else { Ok(universe) }
    }

    /// Sets the bit of `item`, if it `is_there`. One that has no bit needs the fallback.
    fn include(
        &mut self,
        words: &mut [Register],
        universe: &ValuePool,
        item: &Symbol,
        is_there: Register,
    ) -> Translated<()> {
        let bits = self.bit_of(item, universe)?;
        let has_bit = self.has_any(bits.iter().copied());
        let is_lost = self.code.binary(Opcode::AndNot, is_there, has_bit);
        self.fail_if(is_lost);
        for (word, bit) in words.iter_mut().zip(bits) {
            let bit = self.code.select(is_there, bit, ZERO);
            *word = self.code.or(*word, bit);
        }
        Ok(())
    }

    /// The words of a set of `item` alone, which is empty if `universe` lacks it.
    fn bit_of(&mut self, item: &Symbol, universe: &ValuePool) -> Translated<Vec<Register>> {
        let mut words = words_for(universe);
        if let Symbol::Known(value) = item {
            universe.get_index_of(value).into_iter().for_each(|position| self.put_bit(&mut words, position, TRUE));
        } else if self.has_few_values(item, universe.len()) {
            let enumeration = self.enumeration(item)?;
            self.spend(enumeration.values.len() * words.len() / 4)?;
            let mut tables = vec![vec![0; enumeration.values.len()]; words.len()];
            for (index, value) in enumeration.values.iter().enumerate() {
                if let Some(position) = value.as_ref().and_then(|value| universe.get_index_of(value)) {
                    tables[position / BITS_IN_SET_WORD][index] = 1 << (position % BITS_IN_SET_WORD);
                }
            }
            words = tables.into_iter().map(|table| self.code.entry(table, enumeration.index)).collect();
        } else {
            for (position, value) in universe.iter().enumerate() {
                let is_it = self.equal(item, &Symbol::Known(value.clone()))?;
                self.put_bit(&mut words, position, is_it);
            }
        }
        Ok(words)
    }

    /// Writes `bit` at `position`, where `words` have 0 so far.
    fn put_bit(&mut self, words: &mut [Register], position: usize, bit: Register) {
        let word = &mut words[position / BITS_IN_SET_WORD];
        if bit != FALSE {
            *word = self.code.binary(Opcode::Insert(WordBits::bit(position % BITS_IN_SET_WORD)), *word, bit);
        }
    }

    pub fn has_bit(&mut self, set: &SymbolicSet, position: usize) -> Register {
        self.code
            .unary(Opcode::Extract(WordBits::bit(position % BITS_IN_SET_WORD)), set.words[position / BITS_IN_SET_WORD])
    }

    fn has_any(&mut self, words: impl IntoIterator<Item = Register>) -> Register {
        let all = self.any(words);
        self.code.binary(Opcode::Less, ZERO, all)
    }

    /// Whether `set` has one of the values of its universe for which `are_wanted` has true.
    pub(super) fn has_member(&mut self, set: &SymbolicSet, are_wanted: impl Iterator<Item = bool>) -> Register {
        let mut masks = vec![0; set.words.len()];
        for (position, is_wanted) in are_wanted.enumerate() {
            masks[position / BITS_IN_SET_WORD] |= i64::from(is_wanted) << (position % BITS_IN_SET_WORD);
        }
        let wanted = |(&word, mask): (&Register, i64)| self.code.with_constant(Opcode::And, word, mask);
        let words: Vec<Register> = set.words.iter().zip(masks).map(wanted).collect();
        self.has_any(words)
    }

    /// The words of `set` in another universe. What that lacks is left out.
    pub fn words_in(&mut self, set: &SymbolicSet, universe: &ValuePool) -> Translated<Vec<Register>> {
        let mut words = words_for(universe);
        let is_same = Rc::ptr_eq(universe, &set.universe);
        self.spend(if is_same { 0 } else { set.universe.len() })?;
        if is_same || set.universe.iter().eq(universe.iter().take(set.universe.len())) {
            words[..set.words.len()].copy_from_slice(&set.words);
            return Ok(words);
        }
        for (old_position, value) in set.universe.iter().enumerate() {
            let bit = self.has_bit(set, old_position);
            universe.get_index_of(value).into_iter().for_each(|position| self.put_bit(&mut words, position, bit));
        }
        Ok(words)
    }

    /// The words of two sets in one universe.
    pub(super) fn aligned(&mut self, a: &SymbolicSet, b: &SymbolicSet) -> Translated<(ValuePool, [Vec<Register>; 2])> {
        let (larger, smaller) = if a.universe.len() < b.universe.len() { (b, a) } else { (a, b) };
        let universe = self.extended(&larger.universe, smaller.universe.iter())?;
        Ok((universe.clone(), [self.words_in(a, &universe)?, self.words_in(b, &universe)?]))
    }

    pub(super) fn items_of_set(&mut self, set: &SymbolicSet) -> Translated<Rc<SymbolicList>> {
        self.spend(set.universe.len())?;
        let mut ascending: Vec<(&Value, usize)> = set.universe.iter().zip(0..).collect();
        ascending.sort();
        let items: Vec<(Register, Symbol)> = ascending
            .into_iter()
            .map(|(value, position)| (self.has_bit(set, position), Symbol::Known(value.clone())))
            .collect();
        Ok(self.list_of(items))
    }

    pub(super) fn size_of_set(&mut self, set: &SymbolicSet) -> Register {
        let counts: Vec<Register> = set.words.iter().map(|&word| self.code.unary(Opcode::CountOnes, word)).collect();
        self.total(counts)
    }

    pub(super) fn set_contains(&mut self, set: &SymbolicSet, item: &Symbol) -> Translated<Register> {
        if let Symbol::Known(value) = item {
            return Ok(set.universe.get_index_of(value).map_or(FALSE, |position| self.has_bit(set, position)));
        }
        let bits = self.bit_of(item, &set.universe)?;
        let shared: Vec<Register> = set.words.iter().zip(bits).map(|(&word, bit)| self.code.and(word, bit)).collect();
        Ok(self.has_any(shared))
    }

    /// `set + other`, where `other` is a set or an item.
    pub(super) fn set_with(&mut self, set: &Symbol, other: &Symbol) -> Translated<Rc<SymbolicSet>> {
        let set = self.as_set(set)?;
        if other.is_set() {
            let other = self.as_set(other)?;
            let (universe, [a, b]) = self.aligned(&set, &other)?;
            return Ok(Rc::new(SymbolicSet {
                universe,
                words: a.into_iter().zip(b).map(|(a, b)| self.code.or(a, b)).collect(),
            }));
        }
        let possible = self.likely_members(other)?;
        let universe = self.extended(&set.universe, possible.iter())?;
        let mut words = self.words_in(&set, &universe)?;
        self.include(&mut words, &universe, other, TRUE)?;
        Ok(Rc::new(SymbolicSet { universe, words }))
    }

    /// `set - other`, where `other` is a set or an item.
    pub fn set_without(&mut self, set: &Symbol, other: &Symbol) -> Translated<Rc<SymbolicSet>> {
        let set = self.as_set(set)?;
        let removed = match other.is_set() {
            true => self.as_set(other).and_then(|other| self.words_in(&other, &set.universe))?,
            false => self.bit_of(other, &set.universe)?,
        };
        let words = set
            .words
            .iter()
            .zip(removed)
            .map(|(&word, removed)| self.code.binary(Opcode::AndNot, word, removed))
            .collect();
        Ok(Rc::new(SymbolicSet { universe: set.universe.clone(), words }))
    }

    /// Entry `index` of a table of `sets`.
    pub(super) fn entry_of_sets(&mut self, index: Register, sets: &[Items]) -> Translated<Symbol> {
        let universe = self.extended(&ValuePool::default(), sets.iter().flat_map(|set| set.iter()))?;
        self.spend(sets.len() * words_for(&universe).len())?;
        let mut tables = vec![vec![0; sets.len()]; words_for(&universe).len()];
        for (entry, set) in sets.iter().enumerate() {
            for position in set.iter().filter_map(|value| universe.get_index_of(value)) {
                tables[position / BITS_IN_SET_WORD][entry] |= 1 << (position % BITS_IN_SET_WORD);
            }
        }
        let words = tables.into_iter().map(|table| self.code.entry(table, index)).collect();
        Ok(Symbol::Set(Rc::new(SymbolicSet { universe, words })))
    }
}

/// The words of the empty set.
fn words_for(universe: &ValuePool) -> Vec<Register> {
    vec![ZERO; universe.len().div_ceil(BITS_IN_SET_WORD)]
}
