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

/// The state that a program is run on.
pub struct StateRegisters<'a> {
    packing: &'a Packing,
    words: Vec<Register>,
    pub place: Option<Symbol>,
    pub variables: Vec<Symbol>,
}

impl<'a> StateRegisters<'a> {
    /// Its words become the program's first inputs.
    pub fn of_inputs(packing: &'a Packing, translator: &mut Translator) -> Translated<Self> {
        let words = packing.words.iter().map(|bits| translator.code.input(IntRange::below(1 << bits))).collect();
        let mut cargo = Self { packing, words, place: None, variables: Vec::new() };
        cargo.place = match cargo.numbers(&packing.place, translator)[..] {
            [right, down] => Some(Symbol::Cell(SymbolicCell { is_open: true, ..translator.cell(right, down)? })),
            [node] => Some(Symbol::Node(node)),
            _ => None,
        };
        for (shape, berths) in &packing.variables {
            let mut numbers = cargo.numbers(berths, translator).into_iter();
            cargo.variables.push(translator.symbol_of(shape, &mut numbers)?);
        }
        translator.look_at(cargo.place.clone(), cargo.variables.clone());
        Ok(cargo)
    }

    fn numbers(&self, berths: &[BitField], translator: &mut Translator) -> Vec<Register> {
        berths.iter().map(|berth| translator.code.extract(self.words[berth.word], berth.field, berth.bounds)).collect()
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
            let (shape, berths) = &self.packing.variables[*index];
            let numbers = translator.numbers_of(shape, value)?;
            self.put(&mut words, berths, numbers, translator);
        }
        Ok(words)
    }

    fn put(&self, words: &mut [Register], berths: &[BitField], numbers: Vec<Register>, translator: &mut Translator) {
        for ((berth, old), new) in berths.iter().zip(self.numbers(berths, translator)).zip(numbers) {
            if new != old && berth.field.mask != 0 {
                words[berth.word] = translator.code.binary(Opcode::Insert(berth.field), words[berth.word], new);
            }
        }
    }
}

impl Translator<'_> {
    fn symbol_of(&mut self, shape: &ValueRange, numbers: &mut impl Iterator<Item = Register>) -> Translated<Symbol> {
        let mut next = || numbers.next().unwrap_or(ZERO);
        Ok(match shape {
            ValueRange::Nothing => return Err(Untranslatable::Fails),
            ValueRange::Number(_) => Symbol::whole(next()),
            ValueRange::Bool => Symbol::Bool(next()),
            ValueRange::Cell { .. } => Symbol::Cell(self.cell(next(), next())?),
            ValueRange::Node(_) => Symbol::Node(next()),
            ValueRange::Text(universe) => Symbol::OneOf(next(), universe.iter().cloned().collect()),
            ValueRange::Set(universe) => Symbol::Set(Rc::new(SymbolicSet {
                universe: universe.clone(),
                words: shape.fields().iter().map(|_| next()).collect(),
            })),
            ValueRange::List { length: room, items: shapes } => {
                let (length, mut items) = (next(), Vec::new());
                for place in
                    (0..room.high as usize).filter(|&place| *ValueRange::item(shapes, place) != ValueRange::Nothing)
                {
                    let (at, value) =
                        (self.code.constant(place as i64), self.symbol_of(ValueRange::item(shapes, place), numbers)?);
                    items.push(SymbolicItem { is_there: self.code.binary(Opcode::Less, at, length), at, value });
                }
                Symbol::List(Rc::new(SymbolicList { items, length }))
            }
        })
    }

    /// The number for each field of `shape`. A value that it has no room for is trouble.
    fn numbers_of(&mut self, shape: &ValueRange, value: &Symbol) -> Translated<Vec<Register>> {
        self.spend(1)?;
        Ok(match (shape, self.in_registers(value)?) {
            (ValueRange::Number(bounds), Symbol::Number(number)) => vec![self.confined(number.top, *bounds)],
            (ValueRange::Bool, Symbol::Bool(number)) | (ValueRange::Node(_), Symbol::Node(number)) => vec![number],
            (ValueRange::Cell { right, down }, Symbol::Cell(cell)) => {
                vec![self.confined(cell.right, *right), self.confined(cell.down, *down)]
            }
            (ValueRange::Text(universe), Symbol::OneOf(index, book)) => {
                let place = self.place_in(universe, index, &book)?;
                vec![self.confined(place, IntRange::below(universe.len()))]
            }
            (ValueRange::Set(universe), Symbol::Set(set)) => {
                for (place, _) in set.universe.iter().enumerate().filter(|(_, item)| !universe.contains(*item)) {
                    let is_there = self.has_bit(&set, place);
                    self.fail_if(is_there);
                }
                self.words_in(&set, universe)?
            }
            (ValueRange::List { length, items }, Symbol::List(list)) => {
                let mut numbers = vec![self.confined(list.length, *length)];
                for place in 0..length.high as usize {
                    numbers.extend(self.numbers_of_item(ValueRange::item(items, place), &list, place)?);
                }
                numbers
            }
            _ => return Err(Untranslatable::Fails),
        })
    }

    /// Beyond the end of the list, each number is the least that it can be.
    fn numbers_of_item(&mut self, shape: &ValueRange, list: &SymbolicList, place: usize) -> Translated<Vec<Register>> {
        let at = self.code.constant(place as i64);
        let is_there = self.code.binary(Opcode::Less, at, list.length);
        let numbers = self.guarded(is_there, |this| {
            let item = this.item_at(list, at)?.ok_or(Untranslatable::Fails)?;
            this.numbers_of(shape, &item)
        })?;
        let or_least = |(field, bounds): (usize, IntRange)| {
            let least = self.code.constant(bounds.low);
            numbers.as_ref().map_or(least, |numbers| self.code.select(is_there, numbers[field], least))
        };
        Ok(shape.fields().into_iter().enumerate().map(or_least).collect())
    }

    fn confined(&mut self, number: Register, bounds: IntRange) -> Register {
        let fits = self.code.is_within(number, bounds);
        self.fail_unless(fits);
        number
    }

    /// As `Variable::stored`: a number that is not whole fails.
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
            Symbol::Bool(_) | Symbol::Cell(_) | Symbol::Node(_) => value.clone(),
            Symbol::Known(_) | Symbol::Set(_) | Symbol::OneOf(..) | Symbol::Length(_) => {
                return Err(UnsupportedReason::NoFractions.into());
            }
        })
    }
}
