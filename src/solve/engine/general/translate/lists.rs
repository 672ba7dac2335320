//! Lists, whose items may or may not be there.

use std::rc::Rc;

use super::symbol::{Item, List, Symbol};
use super::{Stop, Translated, Translator};
use crate::lang::expr::Value;
use crate::solve::engine::general::bounds::Bounds;
use crate::solve::engine::general::builder::{FALSE, ONE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::Op;

impl Translator<'_> {
    /// Of items that each have whether they are there.
    pub fn list_of(&mut self, items: impl IntoIterator<Item = (Register, Symbol)>) -> Rc<List> {
        let mut list = List { items: Vec::new(), length: ZERO };
        for (is_there, value) in items.into_iter().filter(|(is_there, _)| *is_there != FALSE) {
            list.items.push(Item { is_there, at: list.length, value });
            list.length = self.code.binary(Op::Add, list.length, is_there);
        }
        Rc::new(list)
    }

    pub fn full_list(&mut self, values: impl IntoIterator<Item = Symbol>) -> Rc<List> {
        self.list_of(values.into_iter().map(|value| (TRUE, value)))
    }

    /// Whether all its items are always there.
    pub(super) fn is_full(&self, list: &List) -> bool {
        list.items.iter().all(|item| item.is_there == TRUE)
    }

    /// The items of a list or a set, or the characters of a text.
    pub fn as_list(&mut self, collection: &Symbol) -> Translated<Rc<List>> {
        match collection {
            Symbol::List(list) => self.spend(list.items.len()).map(|()| list.clone()),
            Symbol::Set(set) => self.items_of_set(set),
            Symbol::Known(value) => {
                let items = value.items().map_err(|_| Stop::Fails)?;
                self.spend(items.len())?;
                Ok(self.full_list(items.iter().cloned().map(Symbol::Known)))
            }
            text => {
                let characters = self.tabulate(std::slice::from_ref(text), |text| text[0].items().map(Value::List))?;
                self.as_list(&characters)
            }
        }
    }

    fn is_at(&mut self, item: &Item, at: Register) -> Register {
        let is_equal = self.code.binary(Op::Equal, item.at, at);
        self.code.and(item.is_there, is_equal)
    }

    /// Anything, if there is no item `at`. `None` if there never is.
    pub fn item_at(&mut self, list: &List, at: Register) -> Translated<Option<Symbol>> {
        let likeliest = self.code.as_constant(at).and_then(|place| list.items.get(usize::try_from(place).ok()?));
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
    fn counted_from_start(&mut self, index: &Symbol, list: &List) -> Translated<Register> {
        let index = self.whole(index)?;
        let (is_negative, from_end) =
            (self.code.binary(Op::Less, index, ZERO), self.code.binary(Op::Add, index, list.length));
        Ok(self.code.select(is_negative, from_end, index))
    }

    /// Where `index` is in `list`. It fails if that is outside.
    fn position(&mut self, index: &Symbol, list: &List) -> Translated<Register> {
        let at = self.counted_from_start(index, list)?;
        let (is_before, is_before_end) =
            (self.code.binary(Op::Less, at, ZERO), self.code.binary(Op::Less, at, list.length));
        self.fail_if(is_before);
        self.fail_unless(is_before_end);
        Ok(at)
    }

    pub(super) fn indexed(&mut self, list: &List, index: &Symbol) -> Translated<Symbol> {
        let at = self.position(index, list)?;
        self.item_at(list, at)?.ok_or(Stop::Fails)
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
        Ok(Symbol::List(Rc::new(List { items, length: list.length })))
    }

    pub(super) fn slice(&mut self, list: &List, from: &Symbol, to: Option<&Symbol>) -> Translated<Rc<List>> {
        let mut fitted = |end: &Symbol| {
            let end = self.counted_from_start(end, list)?;
            let end = self.code.binary(Op::Max, end, ZERO);
            Translated::Ok(self.code.binary(Op::Min, end, list.length))
        };
        let (from, to) = (fitted(from)?, to.map_or(Ok(list.length), fitted)?);
        let (to, mut items) = (self.code.binary(Op::Max, to, from), Vec::new());
        for item in &list.items {
            let (is_before, is_before_end) =
                (self.code.binary(Op::Less, item.at, from), self.code.binary(Op::Less, item.at, to));
            let is_within = self.code.binary(Op::Without, is_before_end, is_before);
            let (is_there, at) =
                (self.code.and(item.is_there, is_within), self.code.binary(Op::Subtract, item.at, from));
            items.extend((is_there != FALSE).then(|| Item { is_there, at, value: item.value.clone() }));
        }
        Ok(Rc::new(List { items, length: self.code.binary(Op::Subtract, to, from) }))
    }

    pub(super) fn joined(&mut self, first: &List, second: &List) -> Rc<List> {
        let moved = |item: &Item| Item { at: self.code.binary(Op::Add, item.at, first.length), ..item.clone() };
        let items = first.items.iter().cloned().chain(second.items.iter().map(moved)).collect();
        Rc::new(List { items, length: self.code.binary(Op::Add, first.length, second.length) })
    }

    pub(super) fn reversed(&mut self, list: &List) -> Rc<List> {
        let last = self.code.binary(Op::Subtract, list.length, ONE);
        let mirrored = |item: &Item| Item { at: self.code.binary(Op::Subtract, last, item.at), ..item.clone() };
        Rc::new(List { items: list.items.iter().rev().map(mirrored).collect(), length: list.length })
    }

    /// The numbers from `first` up to `end`, which is left out.
    pub(super) fn range(&mut self, first: Register, end: Register) -> Translated<Rc<List>> {
        let possible = Bounds { low: self.code.bounds(first).low, high: self.code.bounds(end).high - 1 };
        self.spend(possible.count() * 4)?;
        let mut items = Vec::new();
        for number in possible.low..=possible.high {
            let own = self.code.constant(number);
            let (is_before, is_before_end) =
                (self.code.binary(Op::Less, own, first), self.code.binary(Op::Less, own, end));
            let is_there = self.code.binary(Op::Without, is_before_end, is_before);
            items.push(Item {
                is_there,
                at: self.code.binary(Op::Subtract, own, first),
                value: Symbol::Known(Value::number(number)),
            });
        }
        let length = self.code.binary(Op::Subtract, end, first);
        Ok(Rc::new(List { items, length: self.code.binary(Op::Max, length, ZERO) }))
    }

    /// For each item, whether it is there and equals `wanted`.
    pub(super) fn matches(&mut self, list: &List, wanted: &Symbol) -> Translated<Vec<Register>> {
        let is_match =
            |item: &Item| self.equal(wanted, &item.value).map(|is_equal| self.code.and(item.is_there, is_equal));
        list.items.iter().map(is_match).collect()
    }

    pub(super) fn index_of(&mut self, list: &List, wanted: &Symbol) -> Translated<Symbol> {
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
