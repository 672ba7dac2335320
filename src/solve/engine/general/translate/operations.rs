//! What `expr/operation.rs` does, on symbols.

use std::rc::Rc;

use super::symbol::{Fraction, Symbol, SymbolicItem, SymbolicList};
use super::{Translated, Translator, Untranslatable};
use crate::lang::expr::{Operation, Term, Value};
use crate::lang::syntax::Operator;
use crate::solve::engine::general::bounds::IntRange;
use crate::solve::engine::general::builder::{ONE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::Opcode;
use crate::solve::engine::general::unsupported::UnsupportedReason;
use crate::solve::world::Input;

/// A longer list that is known is searched by a table.
const MOST_COMPARED: usize = 3;

impl Translator<'_> {
    pub(super) fn apply(&mut self, operation: Operation, arguments: &[Symbol]) -> Translated<Symbol> {
        self.has_made_text |= matches!(operation, Operation::Plus | Operation::Reverse) && arguments[0].is_text();
        let are_known = arguments.iter().all(|argument| argument.as_known().is_some());
        if !are_known && let Some(symbol) = self.as_instructions(operation, arguments)? {
            return Ok(symbol);
        }
        self.tabulate(arguments, |values| operation.apply(values))
    }

    /// `None` if `operation` has no instructions for these `arguments`, and has to be looked up.
    fn as_instructions(&mut self, operation: Operation, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        use Operation::*;
        Ok(Some(match (operation, arguments) {
            (List, _) => Symbol::List(self.full_list(arguments.iter().cloned())),
            (In, [item, collection]) if !collection.is_text() => Symbol::Bool(self.contains(collection, item)?),
            (Set, [collection]) => Symbol::Set(self.as_set(collection)?),
            (_, [first, ..]) if first.is_text() => return self.of_texts(operation, arguments),
            (Index | IndexOf, [Symbol::Known(_), key]) if self.has_few_values(key, usize::MAX) => return Ok(None),
            (Range, [first, last]) => {
                let (first, last) = (self.whole(first)?, self.whole(last)?);
                let end = self.code.binary(Opcode::Add, last, ONE);
                Symbol::List(self.range(first, end)?)
            }
            (Len, [Symbol::Set(set)]) => Symbol::whole(self.size_of_set(set)),
            (Plus, [set, other]) if set.is_set() => Symbol::Set(self.set_with(set, other)?),
            (Minus, [set, other]) if set.is_set() => Symbol::Set(self.set_without(set, other)?),
            (Plus, [first, second]) if first.is_list() => {
                let (first, second) = (self.as_list(first)?, self.as_list(second)?);
                Symbol::List(self.joined(&first, &second))
            }
            (Plus, _) => return Ok(self.of_fractions(Operator::Add, arguments).map(Symbol::Number)),
            (Minus, _) => return Ok(self.of_fractions(Operator::Subtract, arguments).map(Symbol::Number)),
            (Min, _) => return self.extreme(Opcode::Min, arguments),
            (Max, _) => return self.extreme(Opcode::Max, arguments),
            (Sorted, [Symbol::Set(set)]) => Symbol::List(self.items_of_set(set)?),
            (_, [collection, rest @ ..]) => {
                let list = self.as_list(collection)?;
                return self.of_list(operation, &list, rest);
            }
            (_, []) => return Ok(None),
        }))
    }

    pub(super) fn of_list(
        &mut self,
        operation: Operation,
        list: &SymbolicList,
        rest: &[Symbol],
    ) -> Translated<Option<Symbol>> {
        let mut conditions = |op: Opcode| -> Vec<Register> {
            list.items.iter().map(|item| self.code.binary(op, item.is_there, item.value.as_condition())).collect()
        };
        Ok(Some(match operation {
            Operation::Index => self.indexed(list, &rest[0])?,
            Operation::Slice => Symbol::List(self.slice(list, &rest[0], rest.get(1))?),
            Operation::Len => Symbol::whole(list.length),
            Operation::Reverse => Symbol::List(self.reversed(list)),
            Operation::IndexOf => self.index_of(list, &rest[0])?,
            Operation::Indices => Symbol::List(self.range(ZERO, list.length)?),
            Operation::Count => {
                let holding = conditions(Opcode::And);
                Symbol::whole(self.total(holding))
            }
            Operation::Any => {
                let holding = conditions(Opcode::And);
                Symbol::Bool(self.any(holding))
            }
            Operation::All => {
                let failing = conditions(Opcode::AndNot);
                let any_fails = self.any(failing);
                Symbol::Bool(self.code.not(any_fails))
            }
            Operation::Sum => {
                let Some((tops, bottom)) = self.tops_or(&list.items, |_| 0) else { return Ok(None) };
                Symbol::Number(Fraction { top: self.total(tops), bottom })
            }
            Operation::Sorted => return self.sorted(list),
            _ => return Ok(None),
        }))
    }

    pub(super) fn total(&mut self, numbers: impl IntoIterator<Item = Register>) -> Register {
        numbers.into_iter().fold(ZERO, |total, number| self.code.binary(Opcode::Add, total, number))
    }

    /// The numerators of `items` over a common denominator. One that is not there gets what `absent` gives for the
    /// range of all.
    fn tops_or(&mut self, items: &[SymbolicItem], absent: impl Fn(IntRange) -> i64) -> Option<(Vec<Register>, i64)> {
        let (tops, bottom) = self.over_one_bottom(items.iter().map(|item| &item.value))?;
        let all = tops.iter().map(|&top| self.code.bounds(top)).reduce(IntRange::with);
        let absent = self.code.constant(all.map_or(0, absent));
        Some((items.iter().zip(tops).map(|(item, top)| self.code.select(item.is_there, top, absent)).collect(), bottom))
    }

    pub fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Translated<Register> {
        match collection {
            Symbol::Set(set) => self.set_contains(set, item),
            Symbol::Known(Value::List(items) | Value::Set(items))
                if items.len() > MOST_COMPARED && self.has_few_values(item, items.len()) =>
            {
                let set = Symbol::Known(Value::set(items.iter().cloned()).map_err(|_| UnsupportedReason::Effort)?);
                Ok(self.tabulate(&[item.clone(), set], |values| Operation::In.apply(values))?.as_condition())
            }
            _ => {
                let list = self.as_list(collection)?;
                self.matches(&list, item).map(|matches| self.any(matches))
            }
        }
    }

    /// `min` or `max` of numbers and collections of them.
    fn extreme(&mut self, op: Opcode, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        let mut items = Vec::new();
        for argument in arguments {
            match argument.is_list() || argument.is_set() {
                true => items.extend(self.as_list(argument)?.items.iter().cloned()),
                false => items.push(SymbolicItem { is_there: TRUE, at: ZERO, value: argument.clone() }),
            }
        }
        let worst = |all: IntRange| if op == Opcode::Min { all.high } else { all.low };
        let Some((tops, bottom)) = self.tops_or(&items, worst) else { return Ok(None) };
        let has_items = self.any(items.iter().map(|item| item.is_there));
        self.fail_unless(has_items);
        let top = tops.into_iter().reduce(|a, b| self.code.binary(op, a, b)).ok_or(Untranslatable::Fails)?;
        Ok(Some(Symbol::Number(Fraction { top, bottom })))
    }

    /// Sorts by a network of exchanges that do not depend on the numbers. Items that are not there sink to the end.
    fn sorted(&mut self, list: &SymbolicList) -> Translated<Option<Symbol>> {
        let Some((mut tops, bottom)) = self.tops_or(&list.items, |all| all.high) else { return Ok(None) };
        for unsorted in 1..tops.len() {
            self.spend(0)?;
            for at in (0..unsorted).rev() {
                let (a, b) = (tops[at], tops[at + 1]);
                (tops[at], tops[at + 1]) = (self.code.binary(Opcode::Min, a, b), self.code.binary(Opcode::Max, a, b));
            }
        }
        let item = |(top, position): (Register, i64)| {
            let at = self.code.constant(position);
            self.item_within(list.length, at, Symbol::Number(Fraction { top, bottom }))
        };
        let items = tops.into_iter().zip(0..).map(item).collect();
        Ok(Some(Symbol::List(Rc::new(SymbolicList { items, length: list.length }))))
    }

    /// Whether `list` is sorted. `None` unless its items are numbers that are all there.
    pub(super) fn is_ascending(&mut self, list: &SymbolicList) -> Option<Register> {
        if !self.is_full(list) {
            return None;
        }
        let (tops, _) = self.over_one_bottom(list.items.iter().map(|item| &item.value))?;
        let falls: Vec<Register> =
            tops.windows(2).map(|pair| self.code.binary(Opcode::Less, pair[1], pair[0])).collect();
        let ever_falls = self.any(falls);
        Some(self.code.not(ever_falls))
    }

    /// The weight of a minimum spanning tree, by Prim's method. An edge is the one number `weight * count + item`, so
    /// the least edge also says which item it reaches.
    pub(super) fn spanning_tree(
        &mut self,
        first_slot: usize,
        [items, weight]: &[Term<Input>; 2],
    ) -> Translated<Symbol> {
        let collection = self.term(items)?;
        let items = self.as_list(&collection)?.items.clone();
        let count = items.len();
        self.spend(count * count)?;
        let mut weights = vec![Symbol::whole(ZERO); count * count];
        for (first, second) in (0..count).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let are_there = self.code.and(items[first].is_there, items[second].is_there);
            self.fill(first_slot, items[first].value.clone());
            self.fill(first_slot + 1, items[second].value.clone());
            if let Some(weight) = self.guarded(are_there, |this| this.term(weight))? {
                (weights[first * count + second], weights[second * count + first]) = (weight.clone(), weight);
            }
        }
        let (mut edges, bottom) = self.over_one_bottom(&weights).ok_or(UnsupportedReason::NoFractions)?;
        for (index, edge) in edges.iter_mut().enumerate() {
            let weight = self.code.with_constant(Opcode::Multiply, *edge, count as i64);
            *edge = self.code.with_constant(Opcode::Add, weight, (index / count) as i64);
        }
        let no_edge = self.code.constant(edges.iter().map(|&edge| self.code.bounds(edge).high).max().unwrap_or(0) + 1);

        // The tree begins at the first item that is there. Each round adds the lightest edge that leaves it.
        let mut is_outside: Vec<Register> = items.iter().map(|item| item.is_there).collect();
        let (mut lightest, mut newest, mut total) = (vec![no_edge; count], ZERO, ZERO);
        for (index, item) in items.iter().enumerate().rev() {
            let candidate = self.code.constant(index as i64);
            newest = self.code.select(item.is_there, candidate, newest);
        }
        for _ in 1..count {
            self.spend(count * count / 8)?;
            let mut next = no_edge;
            for (index, edges_to_it) in edges.chunks(count).enumerate() {
                let is_newest = self.code.with_constant(Opcode::Equal, newest, index as i64);
                is_outside[index] = self.code.binary(Opcode::AndNot, is_outside[index], is_newest);
                let edge = self.picked(newest, edges_to_it);
                lightest[index] = self.code.binary(Opcode::Min, lightest[index], edge);
                let offer = self.code.select(is_outside[index], lightest[index], no_edge);
                next = self.code.binary(Opcode::Min, next, offer);
            }
            let is_edge = self.code.binary(Opcode::Less, next, no_edge);
            let weight = self.code.with_constant(Opcode::Divide, next, count as i64);
            let weight = self.code.select(is_edge, weight, ZERO);
            total = self.code.binary(Opcode::Add, total, weight);
            newest = self.code.with_constant(Opcode::Modulo, next, count as i64);
        }
        Ok(Symbol::Number(Fraction { top: total, bottom }))
    }

    /// The one of `numbers` that has this `index`.
    fn picked(&mut self, index: Register, numbers: &[Register]) -> Register {
        if let Some(constants) =
            numbers.iter().map(|&number| self.code.as_constant(number).map(|number| number as i32)).collect()
        {
            return self.code.entry(constants, index);
        }
        numbers.iter().zip(0..).fold(ZERO, |otherwise, (&number, position)| {
            let is_it = self.code.with_constant(Opcode::Equal, index, position);
            self.code.select(is_it, number, otherwise)
        })
    }
}
