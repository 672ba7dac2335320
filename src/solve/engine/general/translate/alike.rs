//! What is done with two symbols of one type, whatever that is: comparing them, and choosing between them.

use std::rc::Rc;

use super::symbol::{Fraction, Symbol, SymbolicCell, SymbolicList, SymbolicSet, TextPool, ValuePool};
use super::{Translated, Translator, Untranslatable};
use crate::lang::expr::Value;
use crate::solve::engine::general::builder::{FALSE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::Opcode;

impl Translator<'_> {
    /// The same, in registers even if it is known.
    pub fn in_registers(&mut self, symbol: &Symbol) -> Translated<Symbol> {
        let Symbol::Known(value) = symbol else { return Ok(symbol.clone()) };
        let alone = || Symbol::OneOf(ZERO, [value.clone()].into());
        Ok(match value {
            Value::Number(_) => self.fraction(symbol).map_or_else(alone, Symbol::Number),
            Value::Bool(_) => Symbol::Bool(symbol.as_condition()),
            Value::Text(_) => alone(),
            Value::Cell(..) => Symbol::Cell(self.as_cell(symbol)?),
            Value::Node(node) => Symbol::Node(self.code.constant(node.index.into())),
            Value::List(_) => Symbol::List(self.as_list(symbol)?),
            Value::Set(_) => Symbol::Set(self.as_set(symbol)?),
        })
    }

    /// The index in `universe` of entry `index` of `pool`, or -1.
    pub fn index_in(&mut self, universe: &ValuePool, index: Register, pool: &TextPool) -> Translated<Register> {
        self.spend(pool.len())?;
        let position = |value: &Value| universe.get_index_of(value).map_or(-1, |position| position as i32);
        Ok(self.code.entry(pool.iter().map(position).collect(), index))
    }

    pub fn equal(&mut self, left: &Symbol, right: &Symbol) -> Translated<Register> {
        if let (Symbol::Known(left), Symbol::Known(right)) = (left, right) {
            return Ok(if left == right { TRUE } else { FALSE });
        } else if let Some((tops, _)) = self.over_one_bottom([left, right]) {
            return Ok(self.code.binary(Opcode::Equal, tops[0], tops[1]));
        } else if left.is_letters() || right.is_letters() {
            let (left, right) = (self.as_list(left)?, self.as_list(right)?);
            return self.equal_lists(&left, &right);
        }
        let pairs: Vec<(Register, Register)> = match (self.in_registers(left)?, self.in_registers(right)?) {
            (Symbol::Bool(a), Symbol::Bool(b)) | (Symbol::Node(a), Symbol::Node(b)) => vec![(a, b)],
            (Symbol::Cell(a), Symbol::Cell(b)) if self.is_on_map(a)? == TRUE && self.is_on_map(b)? == TRUE => {
                vec![(a.index, b.index)]
            }
            (Symbol::Cell(a), Symbol::Cell(b)) => vec![(a.right, b.right), (a.down, b.down)],
            (Symbol::OneOf(a, of_a), Symbol::OneOf(b, of_b)) if left.is_text() => {
                let ((a, of_a), (b, of_b)) =
                    if of_a.len() < of_b.len() { ((b, of_b), (a, of_a)) } else { ((a, of_a), (b, of_b)) };
                self.spend(of_a.len())?;
                vec![(a, self.index_in(&ValuePool::new(of_a.iter().cloned().collect()), b, &of_b)?)]
            }
            (Symbol::Set(a), Symbol::Set(b)) => {
                let (_, [a, b]) = self.aligned(&a, &b)?;
                a.into_iter().zip(b).collect()
            }
            (Symbol::List(a), Symbol::List(b)) => return self.equal_lists(&a, &b),
            _ => {
                let are_equal =
                    self.tabulate(&[left.clone(), right.clone()], |sides| Ok(Value::Bool(sides[0] == sides[1])))?;
                return Ok(are_equal.as_condition());
            }
        };
        Ok(pairs.into_iter().fold(TRUE, |all, (a, b)| {
            let is_equal = self.code.binary(Opcode::Equal, a, b);
            self.code.and(all, is_equal)
        }))
    }

    fn equal_lists(&mut self, a: &SymbolicList, b: &SymbolicList) -> Translated<Register> {
        let mut all = self.code.binary(Opcode::Equal, a.length, b.length);
        for position in 0..a.items.len().min(b.items.len()) {
            if all == FALSE {
                break;
            }
            let at = self.code.constant(position as i64);
            let (Some(item), Some(other)) = (self.item_at(a, at)?, self.item_at(b, at)?) else { continue };
            let (is_there, is_equal) = (self.code.binary(Opcode::Less, at, a.length), self.equal(&item, &other)?);
            let differs = self.code.binary(Opcode::AndNot, is_there, is_equal);
            all = self.code.binary(Opcode::AndNot, all, differs);
        }
        Ok(all)
    }

    /// The first symbol whose condition holds. One of them does.
    pub(super) fn first_that_holds(&mut self, mut arms: Vec<(Register, Symbol)>) -> Translated<Symbol> {
        let (_, last) = arms.pop().ok_or(Untranslatable::Fails)?;
        arms.iter().rev().try_fold(last, |otherwise, (condition, then)| self.select(*condition, then, &otherwise))
    }

    pub fn select(&mut self, condition: Register, then: &Symbol, otherwise: &Symbol) -> Translated<Symbol> {
        if condition == TRUE || (then.as_known().is_some() && then.as_known() == otherwise.as_known()) {
            return Ok(then.clone());
        } else if condition == FALSE {
            return Ok(otherwise.clone());
        } else if let Some((tops, bottom)) = self.over_one_bottom([then, otherwise]) {
            return Ok(Symbol::Number(Fraction { top: self.code.select(condition, tops[0], tops[1]), bottom }));
        } else if then.is_letters() || otherwise.is_letters() {
            let (then, otherwise) = (self.as_list(then)?, self.as_list(otherwise)?);
            return self.select_list(condition, &then, &otherwise).map(Symbol::Letters);
        }
        self.spend(1)?;
        Ok(match (self.in_registers(then)?, self.in_registers(otherwise)?) {
            (Symbol::Bool(a), Symbol::Bool(b)) => Symbol::Bool(self.code.select(condition, a, b)),
            (Symbol::Node(a), Symbol::Node(b)) => Symbol::Node(self.code.select(condition, a, b)),
            (Symbol::Cell(a), Symbol::Cell(b)) => Symbol::Cell(SymbolicCell {
                right: self.code.select(condition, a.right, b.right),
                down: self.code.select(condition, a.down, b.down),
                index: self.code.select(condition, a.index, b.index),
                is_open: a.is_open && b.is_open,
            }),
            (Symbol::OneOf(a, of_a), Symbol::OneOf(b, of_b)) if of_a == of_b && then.is_text() => {
                Symbol::OneOf(self.code.select(condition, a, b), of_a)
            }
            (Symbol::OneOf(a, of_a), Symbol::OneOf(b, of_b)) if then.is_text() => {
                let texts = ValuePool::new(of_b.iter().chain(&*of_a).cloned().collect());
                self.spend(texts.len())?;
                let a = self.index_in(&texts, a, &of_a)?;
                Symbol::OneOf(self.code.select(condition, a, b), texts.iter().cloned().collect())
            }
            (Symbol::Set(a), Symbol::Set(b)) => {
                let (universe, [a, b]) = self.aligned(&a, &b)?;
                let words = a.into_iter().zip(b).map(|(a, b)| self.code.select(condition, a, b)).collect();
                Symbol::Set(Rc::new(SymbolicSet { universe, words }))
            }
            (Symbol::List(a), Symbol::List(b)) => Symbol::List(self.select_list(condition, &a, &b)?),
            // Numbers of which some are no fractions go into one pool.
            (a, b) => {
                let (a, b) = (self.enumeration(&a)?, self.enumeration(&b)?);
                let second = self.code.with_constant(Opcode::Add, b.index, a.values.len() as i64);
                let pool = a.values.into_iter().chain(b.values).map(|value| value.unwrap_or(Value::number(0u32)));
                Symbol::OneOf(self.code.select(condition, a.index, second), pool.collect())
            }
        })
    }

    fn select_list(&mut self, condition: Register, a: &SymbolicList, b: &SymbolicList) -> Translated<Rc<SymbolicList>> {
        let (length, mut items) = (self.code.select(condition, a.length, b.length), Vec::new());
        for position in 0..a.items.len().max(b.items.len()) {
            let at = self.code.constant(position as i64);
            let value = match (self.item_at(a, at)?, self.item_at(b, at)?) {
                (Some(a), Some(b)) => self.select(condition, &a, &b)?,
                (Some(only), None) | (None, Some(only)) => only,
                (None, None) => continue,
            };
            items.push(self.item_within(length, at, value));
        }
        Ok(Rc::new(SymbolicList { items, length }))
    }
}
