//! What `packing.rs` does to states, a program does here: it takes its input words apart, and puts a child's together.

use std::rc::Rc;

use super::bounds::IntRange;
use super::builder::{Register, ZERO};
use super::packing::{BitField, Packing};
use super::program::Opcode;
use super::translate::{
    Symbol, SymbolicCell, SymbolicItem, SymbolicList, SymbolicSet, Translated, Translator, Untranslatable,
};
use super::unsupported::UnsupportedReason;
use super::value_range::ValueRange;
use crate::lang::expr::Value;

/// The state that a program is run on: its packed words, and the symbols that are unpacked from them.
pub struct StateRegisters<'a> {
    packing: &'a Packing,
    words: Vec<Register>,
    pub place: Option<Symbol>,
    pub variables: Vec<Symbol>,
}

impl<'a> StateRegisters<'a> {
    /// Makes the words the program's first inputs, and this state the one that expressions are about.
    pub fn of_inputs(packing: &'a Packing, translator: &mut Translator) -> Translated<Self> {
        let words = packing.words.iter().map(|bits| translator.code.input(IntRange::below(1 << bits))).collect();
        let mut state = Self { packing, words, place: None, variables: Vec::new() };
        state.place = match state.numbers(&packing.place, translator)[..] {
            [right, down] => Some(Symbol::Cell(SymbolicCell { is_open: true, ..translator.cell(right, down)? })),
            [node] => Some(Symbol::Node(node)),
            _ => None,
        };
        for (range, fields) in &packing.variables {
            let mut numbers = state.numbers(fields, translator).into_iter();
            state.variables.push(translator.symbol_of(range, &mut numbers)?);
        }
        translator.set_state(state.place.clone(), state.variables.clone());
        Ok(state)
    }

    fn numbers(&self, fields: &[BitField], translator: &mut Translator) -> Vec<Register> {
        fields.iter().map(|field| translator.code.extract(self.words[field.word], field.bits, field.bounds)).collect()
    }

    /// The words of this state with another `place`, and with the variables that have `changed`.
    pub fn words_of_child(
        &self,
        place: Option<&Symbol>,
        changed: &[(usize, Symbol)],
        translator: &mut Translator,
    ) -> Translated<Vec<Register>> {
        let place = match place.map(|place| translator.in_registers(place)).transpose()? {
            Some(Symbol::Cell(cell)) => vec![cell.right, cell.down],
            Some(Symbol::Node(node)) => vec![node],
            _ => Vec::new(),
        };
        let mut words = self.words.clone();
        self.put(&mut words, &self.packing.place, place, translator);
        for (index, value) in changed {
            let (range, fields) = &self.packing.variables[*index];
            let numbers = translator.numbers_of(range, value)?;
            self.put(&mut words, fields, numbers, translator);
        }
        Ok(words)
    }

    /// Writes `numbers` into their `fields` of `words`, but for those that have not changed.
    fn put(&self, words: &mut [Register], fields: &[BitField], numbers: Vec<Register>, translator: &mut Translator) {
        for ((field, old), new) in fields.iter().zip(self.numbers(fields, translator)).zip(numbers) {
            if new != old && field.bits.mask != 0 {
                words[field.word] = translator.code.binary(Opcode::Insert(field.bits), words[field.word], new);
            }
        }
    }
}

impl Translator<'_> {
    /// Builds a variable's symbol from the `numbers` of its fields.
    fn symbol_of(&mut self, range: &ValueRange, numbers: &mut impl Iterator<Item = Register>) -> Translated<Symbol> {
        let mut next = || numbers.next().unwrap_or(ZERO);
        Ok(match range {
            ValueRange::Nothing => return Err(Untranslatable::Fails),
            ValueRange::Number(_) => Symbol::whole(next()),
            ValueRange::Bool => Symbol::Bool(next()),
            ValueRange::Cell { .. } => Symbol::Cell(self.cell(next(), next())?),
            ValueRange::Node(_) => Symbol::Node(next()),
            ValueRange::Text(universe) => Symbol::OneOf(next(), universe.iter().cloned().collect()),
            ValueRange::Letters(letters) => {
                self.has_letters = true;
                let letters = self.symbol_of(letters, numbers)?;
                Symbol::Letters(self.as_list(&letters)?)
            }
            ValueRange::Set(universe) => Symbol::Set(Rc::new(SymbolicSet {
                universe: universe.clone(),
                words: range.fields().iter().map(|_| next()).collect(),
            })),
            ValueRange::List { length: lengths, items: ranges } => {
                let (length, mut items) = (next(), Vec::new());
                for position in 0..lengths.high as usize {
                    let range = ValueRange::item(ranges, position);
                    if *range != ValueRange::Nothing {
                        let at = self.code.constant(position as i64);
                        let value = self.symbol_of(range, numbers)?;
                        items.push(self.item_within(length, at, value));
                    }
                }
                Symbol::List(Rc::new(SymbolicList { items, length }))
            }
        })
    }

    /// The number for each field of `range`. A value outside the range needs the fallback.
    fn numbers_of(&mut self, range: &ValueRange, value: &Symbol) -> Translated<Vec<Register>> {
        self.spend(1)?;
        Ok(match (range, self.in_registers(value)?) {
            (ValueRange::Number(bounds), Symbol::Number(number)) => vec![self.checked_within(number.top, *bounds)],
            (ValueRange::Bool, Symbol::Bool(number)) | (ValueRange::Node(_), Symbol::Node(number)) => vec![number],
            (ValueRange::Cell { right, down }, Symbol::Cell(cell)) => {
                vec![self.checked_within(cell.right, *right), self.checked_within(cell.down, *down)]
            }
            (ValueRange::Text(universe), Symbol::OneOf(index, pool)) => {
                let place = self.index_in(universe, index, &pool)?;
                vec![self.checked_within(place, IntRange::below(universe.len()))]
            }
            (ValueRange::Text(_), letters @ Symbol::Letters(_)) => {
                let text = self.tabulate(&[letters], |text| Ok(text[0].clone()))?;
                self.numbers_of(range, &text)?
            }
            (ValueRange::Letters(range), _) => {
                let letters = self.as_list(value)?;
                self.numbers_of(range, &Symbol::List(letters))?
            }
            (ValueRange::Set(universe), Symbol::Set(set)) if Rc::ptr_eq(universe, &set.universe) => set.words.clone(),
            (ValueRange::Set(universe), Symbol::Set(set)) => {
                for (place, _) in set.universe.iter().enumerate().filter(|(_, item)| !universe.contains(*item)) {
                    let is_there = self.has_bit(&set, place);
                    self.fail_if(is_there);
                }
                self.words_in(&set, universe)?
            }
            (ValueRange::List { length, items }, Symbol::List(list)) => {
                let mut numbers = vec![self.checked_within(list.length, *length)];
                for place in 0..length.high as usize {
                    numbers.extend(self.numbers_of_item(ValueRange::item(items, place), &list, place)?);
                }
                numbers
            }
            _ => return Err(Untranslatable::Fails),
        })
    }

    /// Beyond the end of the list, each number is the least that it can be.
    fn numbers_of_item(&mut self, range: &ValueRange, list: &SymbolicList, place: usize) -> Translated<Vec<Register>> {
        let at = self.code.constant(place as i64);
        let is_there = self.code.binary(Opcode::Less, at, list.length);
        let numbers = self.guarded(is_there, |this| {
            let item = this.item_at(list, at)?.ok_or(Untranslatable::Fails)?;
            this.numbers_of(range, &item)
        })?;
        let or_least = |(field, bounds): (usize, IntRange)| {
            let least = self.code.constant(bounds.low);
            numbers.as_ref().map_or(least, |numbers| self.code.select(is_there, numbers[field], least))
        };
        Ok(range.fields().into_iter().enumerate().map(or_least).collect())
    }

    /// Returns `number`, and asks for the fallback where it is outside `bounds`.
    fn checked_within(&mut self, number: Register, bounds: IntRange) -> Register {
        let fits = self.code.is_within(number, bounds);
        self.fail_unless(fits);
        number
    }

    /// `value` as a variable holds it: a number that is not whole fails. It mirrors `Variable::stored`.
    pub fn stored(&mut self, value: &Symbol) -> Translated<Symbol> {
        let is_inexact = |value: &Value| matches!(value, Value::Number(number) if !number.is_exactly_whole());
        Ok(match value {
            Symbol::Known(known) if known.find_innermost(&is_inexact).is_none() => value.clone(),
            Symbol::Known(Value::Number(_)) | Symbol::Number(_) => Symbol::whole(self.whole(value)?),
            Symbol::List(list) => {
                let mut items = Vec::new();
                for item in &list.items {
                    let stored = self.guarded(item.is_there, |this| this.stored(&item.value))?;
                    items.extend(stored.map(|value| SymbolicItem { value, ..item.clone() }));
                }
                Symbol::List(Rc::new(SymbolicList { items, length: list.length }))
            }
            Symbol::Set(set) if set.universe.iter().all(|item| item.find_innermost(&is_inexact).is_none()) => {
                value.clone()
            }
            Symbol::OneOf(..) if value.is_text() => value.clone(),
            Symbol::Bool(_) | Symbol::Cell(_) | Symbol::Node(_) | Symbol::Letters(_) => value.clone(),
            Symbol::Known(_) | Symbol::Set(_) | Symbol::OneOf(..) | Symbol::Length(_) => {
                return Err(UnsupportedReason::NoFractions.into());
            }
        })
    }
}
