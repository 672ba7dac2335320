//! Lists, whose items may or may not be there.

use std::rc::Rc;

use super::symbol::{Symbol, SymbolicItem, SymbolicList};
use super::{Translated, Translator, Untranslatable};
use crate::lang::expr::Value;
use crate::solve::engine::general::bounds::IntRange;
use crate::solve::engine::general::builder::{FALSE, ONE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::Opcode;

impl Translator<'_> {
    /// A list of `items`, each of which comes with the condition for its being there.
    pub fn list_of(&mut self, items: impl IntoIterator<Item = (Register, Symbol)>) -> Rc<SymbolicList> {
        let mut list = SymbolicList { items: Vec::new(), length: ZERO };
        for (is_there, value) in items.into_iter().filter(|(is_there, _)| *is_there != FALSE) {
            list.items.push(SymbolicItem { is_there, at: list.length, value });
            list.length = self.code.binary(Opcode::Add, list.length, is_there);
        }
        Rc::new(list)
    }

    pub fn full_list(&mut self, values: impl IntoIterator<Item = Symbol>) -> Rc<SymbolicList> {
        self.list_of(values.into_iter().map(|value| (TRUE, value)))
    }

    /// The item at index `at` of a list without gaps. It is there if the list's `length` reaches that far.
    pub fn item_within(&mut self, length: Register, at: Register, value: Symbol) -> SymbolicItem {
        SymbolicItem { is_there: self.code.binary(Opcode::Less, at, length), at, value }
    }

    /// Whether `first <= number < end`.
    fn is_between(&mut self, number: Register, first: Register, end: Register) -> Register {
        let is_before = self.code.binary(Opcode::Less, number, first);
        let is_before_end = self.code.binary(Opcode::Less, number, end);
        self.code.binary(Opcode::AndNot, is_before_end, is_before)
    }

    /// Whether all its items are always there.
    pub(super) fn is_full(&self, list: &SymbolicList) -> bool {
        list.items.iter().all(|item| item.is_there == TRUE)
    }

    /// The items of a list or a set, or the characters of a text.
    pub fn as_list(&mut self, collection: &Symbol) -> Translated<Rc<SymbolicList>> {
        match collection {
            Symbol::List(list) | Symbol::Letters(list) => self.spend(list.items.len()).map(|()| list.clone()),
            Symbol::Set(set) => self.items_of_set(set),
            Symbol::Known(value) => {
                let items = value.items().map_err(|_| Untranslatable::Fails)?;
                self.spend(items.len())?;
                Ok(self.full_list(items.iter().cloned().map(Symbol::Known)))
            }
            text => {
                let characters = self.tabulate(std::slice::from_ref(text), |text| text[0].items().map(Value::List))?;
                self.as_list(&characters)
            }
        }
    }

    fn is_at(&mut self, item: &SymbolicItem, at: Register) -> Register {
        let is_equal = self.code.binary(Opcode::Equal, item.at, at);
        self.code.and(item.is_there, is_equal)
    }

    /// The item with index `at`, which is arbitrary in a lane that has none. `None` if no lane can have one.
    pub fn item_at(&mut self, list: &SymbolicList, at: Register) -> Translated<Option<Symbol>> {
        let likeliest = self.code.as_constant(at).and_then(|position| list.items.get(usize::try_from(position).ok()?));
        if let Some(item) = likeliest.filter(|item| (item.is_there, item.at) == (TRUE, at)) {
            return Ok(Some(item.value.clone()));
        }
        let mut arms = Vec::new();
        for item in &list.items {
            let is_it = self.is_at(item, at);
            arms.extend((is_it != FALSE).then(|| (is_it, item.value.clone())));
        }
        self.spend(0)?;
        (!arms.is_empty()).then(|| self.first_that_holds(arms)).transpose()
    }

    /// An index that counts from the end if it is negative.
    fn counted_from_start(&mut self, index: &Symbol, list: &SymbolicList) -> Translated<Register> {
        let index = self.whole(index)?;
        let is_negative = self.code.binary(Opcode::Less, index, ZERO);
        let from_end = self.code.binary(Opcode::Add, index, list.length);
        Ok(self.code.select(is_negative, from_end, index))
    }

    /// Where `index` is in `list`. It fails if that is outside.
    fn position(&mut self, index: &Symbol, list: &SymbolicList) -> Translated<Register> {
        let at = self.counted_from_start(index, list)?;
        let is_before = self.code.binary(Opcode::Less, at, ZERO);
        let is_before_end = self.code.binary(Opcode::Less, at, list.length);
        self.fail_if(is_before);
        self.fail_unless(is_before_end);
        Ok(at)
    }

    pub(super) fn indexed(&mut self, list: &SymbolicList, index: &Symbol) -> Translated<Symbol> {
        let at = self.position(index, list)?;
        self.item_at(list, at)?.ok_or(Untranslatable::Fails)
    }

    /// `whole` with `item` at the place that `indices` lead to.
    pub fn replaced(&mut self, whole: &Symbol, indices: &[Symbol], item: &Symbol) -> Translated<Symbol> {
        let Some((index, inner)) = indices.split_first() else { return Ok(item.clone()) };
        let list = self.as_list(whole)?;
        let (at, mut items) = (self.position(index, &list)?, list.items.clone());
        for old in &mut items {
            let is_it = self.is_at(old, at);
            if let Some(new) = self.guarded(is_it, |this| this.replaced(&old.value, inner, item))? {
                old.value = self.select(is_it, &new, &old.value)?;
            }
        }
        Ok(Symbol::List(Rc::new(SymbolicList { items, length: list.length })))
    }

    pub(super) fn slice(
        &mut self,
        list: &SymbolicList,
        from: &Symbol,
        to: Option<&Symbol>,
    ) -> Translated<Rc<SymbolicList>> {
        let mut fitted = |end: &Symbol| {
            let end = self.counted_from_start(end, list)?;
            let end = self.code.binary(Opcode::Max, end, ZERO);
            Translated::Ok(self.code.binary(Opcode::Min, end, list.length))
        };
        let (from, to) = (fitted(from)?, to.map_or(Ok(list.length), fitted)?);
        let (to, mut items) = (self.code.binary(Opcode::Max, to, from), Vec::new());
        for item in &list.items {
            let is_within = self.is_between(item.at, from, to);
            let is_there = self.code.and(item.is_there, is_within);
            let at = self.code.binary(Opcode::Subtract, item.at, from);
            if is_there != FALSE {
                items.push(SymbolicItem { is_there, at, value: item.value.clone() });
            }
        }
        Ok(Rc::new(SymbolicList { items, length: self.code.binary(Opcode::Subtract, to, from) }))
    }

    pub(super) fn joined(&mut self, first: &SymbolicList, second: &SymbolicList) -> Rc<SymbolicList> {
        let moved = |item: &SymbolicItem| SymbolicItem {
            at: self.code.binary(Opcode::Add, item.at, first.length),
            ..item.clone()
        };
        let items = first.items.iter().cloned().chain(second.items.iter().map(moved)).collect();
        Rc::new(SymbolicList { items, length: self.code.binary(Opcode::Add, first.length, second.length) })
    }

    pub(super) fn reversed(&mut self, list: &SymbolicList) -> Rc<SymbolicList> {
        let last = self.code.binary(Opcode::Subtract, list.length, ONE);
        let mirrored = |item: &SymbolicItem| SymbolicItem {
            at: self.code.binary(Opcode::Subtract, last, item.at),
            ..item.clone()
        };
        Rc::new(SymbolicList { items: list.items.iter().rev().map(mirrored).collect(), length: list.length })
    }

    /// The numbers from `first` up to `end`, which is left out.
    pub(super) fn range(&mut self, first: Register, end: Register) -> Translated<Rc<SymbolicList>> {
        let possible = IntRange { low: self.code.bounds(first).low, high: self.code.bounds(end).high - 1 };
        self.spend(possible.count() * 4)?;
        let mut items = Vec::new();
        for number in possible.low..=possible.high {
            let register = self.code.constant(number);
            let is_there = self.is_between(register, first, end);
            let at = self.code.binary(Opcode::Subtract, register, first);
            items.push(SymbolicItem { is_there, at, value: Symbol::Known(Value::number(number)) });
        }
        let length = self.code.binary(Opcode::Subtract, end, first);
        Ok(Rc::new(SymbolicList { items, length: self.code.binary(Opcode::Max, length, ZERO) }))
    }

    /// For each item, whether it is there and equals `wanted`.
    pub(super) fn matches(&mut self, list: &SymbolicList, wanted: &Symbol) -> Translated<Vec<Register>> {
        let is_match = |item: &SymbolicItem| {
            self.equal(wanted, &item.value).map(|is_equal| self.code.and(item.is_there, is_equal))
        };
        list.items.iter().map(is_match).collect()
    }

    pub(super) fn index_of(&mut self, list: &SymbolicList, wanted: &Symbol) -> Translated<Symbol> {
        let matches = self.matches(list, wanted)?;
        let is_found = self.any(matches.iter().copied());
        self.fail_unless(is_found);
        self.first_that_holds(
            matches.into_iter().zip(&list.items).map(|(is_it, item)| (is_it, Symbol::whole(item.at))).collect(),
        )
    }

    pub(super) fn any(&mut self, conditions: impl IntoIterator<Item = Register>) -> Register {
        conditions.into_iter().fold(FALSE, |any, condition| self.code.or(any, condition))
    }
}
