//! Works out the value of a compiled expression.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::fault::{Fault, TOO_LARGE, fault, located, with_call};
use super::fuel;
use super::operation::Operation;
use super::term::{Function, Loop, LoopStage, Term};
use super::value::{ItemsBuilder, Value};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Severity, Span};
use crate::lang::syntax::Operator;

/// This is short for a function that gives the value of an input.
pub trait ReadInput<I>: Fn(&I) -> Result<Value, Fault> {}

impl<I, R: Fn(&I) -> Result<Value, Fault>> ReadInput<I> for R {}

impl<I> Term<I> {
    #[inline]
    pub fn number(&self, read: &impl Fn(&I) -> Result<Value, Fault>) -> Result<Number, Fault> {
        Evaluator::new(read).number(self)
    }

    #[inline]
    pub fn truth(&self, read: &impl Fn(&I) -> Result<Value, Fault>) -> Result<bool, Fault> {
        Evaluator::new(read).truth(self)
    }

    #[inline]
    pub fn evaluate(&self, read: &impl Fn(&I) -> Result<Value, Fault>) -> Result<Value, Fault> {
        Evaluator::new(read).value(self)
    }
}

/// An evaluator is the state of one evaluation: how it reads inputs, and the values of its `for` names and parameters.
pub struct Evaluator<'a, R> {
    read: &'a R,
    slots: Vec<Value>,
}

impl<'a, R> Evaluator<'a, R> {
    #[inline]
    pub fn new(read: &'a R) -> Self {
        Self { read, slots: Vec::new() }
    }

    pub fn set_slot(&mut self, slot: usize, value: Value) {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 4, Value::Bool(false));
        }
        self.slots[slot] = value;
    }

    /// Arithmetic stays in numbers, as most costs and heuristics are nothing else.
    #[inline]
    fn number<I>(&mut self, term: &Term<I>) -> Result<Number, Fault>
    where
        R: ReadInput<I>,
    {
        match term {
            Term::Number(number) => Ok(*number),
            Term::Input(input) => (self.read)(input)?.as_number(),
            Term::Arithmetic(op, sides, span) => self.arithmetic(*op, sides, span),
            _ => match self.at_hand(term) {
                Some(value) => value.as_number(),
                None => self.value(term)?.as_number(),
            },
        }
    }

    /// The value of a local name, or of an item of one such as `block[0]`. Reading those is common, and copies nothing.
    #[inline]
    fn at_hand<I>(&self, term: &Term<I>) -> Option<&Value> {
        match term {
            Term::Local(slot) => self.slots.get(*slot),
            Term::Apply(Operation::Index, arguments, _) => {
                let [Term::Local(slot), Term::Number(index)] = &arguments[..] else { return None };
                let Value::List(items) = self.slots.get(*slot)? else { return None };
                items.get(usize::try_from(index.as_whole()?).ok()?)
            }
            _ => None,
        }
    }

    fn arithmetic<I>(&mut self, op: Operator, sides: &[Term<I>; 2], span: &Span) -> Result<Number, Fault>
    where
        R: ReadInput<I>,
    {
        in_range(apply(op, self.number(&sides[0])?, self.number(&sides[1])?), span)
    }

    #[inline]
    fn truth<I>(&mut self, term: &Term<I>) -> Result<bool, Fault>
    where
        R: ReadInput<I>,
    {
        match term {
            Term::Bool(truth) => Ok(*truth),
            Term::Compare(comparison, sides)
                if sides.iter().any(|side| matches!(side, Term::Number(_) | Term::Arithmetic(..))) =>
            {
                Ok(comparison.holds(self.number(&sides[0])?.cmp(&self.number(&sides[1])?)))
            }
            _ => Ok(matches!(self.value(term)?, Value::Bool(true))),
        }
    }

    /// `or` if `deciding` is true, and `and` if it is false.
    ///
    /// A side that needs a path has no value where there is none, which is a mismatch. The other side may still decide.
    #[inline]
    fn connective<I>(&mut self, [left, right]: &[Term<I>; 2], deciding: bool) -> Result<bool, Fault>
    where
        R: ReadInput<I>,
    {
        match self.truth(left) {
            Ok(truth) if truth == deciding => Ok(deciding),
            Ok(_) => self.truth(right),
            Err(error) if error.severity == Severity::Mismatch && self.truth(right)? == deciding => Ok(deciding),
            Err(error) => Err(error),
        }
    }

    pub fn value<I>(&mut self, term: &Term<I>) -> Result<Value, Fault>
    where
        R: ReadInput<I>,
    {
        Ok(match term {
            Term::Number(number) => Value::Number(*number),
            Term::Bool(truth) => Value::Bool(*truth),
            Term::Constant(value) => value.clone(),
            Term::Input(input) => (self.read)(input)?,
            Term::Local(slot) => self.slots.get(*slot).cloned().ok_or_else(|| fault("this name has no value here"))?,
            Term::Not(operand) => Value::Bool(!self.truth(operand)?),
            Term::Negate(operand) => Value::Number(-self.number(operand)?),
            Term::And(sides) => Value::Bool(self.connective(sides, false)?),
            Term::Or(sides) => Value::Bool(self.connective(sides, true)?),
            Term::Compare(comparison, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                if let Value::List(_) | Value::Set(_) = left {
                    fuel::spend(left.steps())?;
                }
                Value::Bool(comparison.holds(left.cmp(&right)))
            }
            Term::Arithmetic(op, sides, span) => Value::Number(self.arithmetic(*op, sides, span)?),
            Term::Between(parts) => {
                let value = self.value(&parts[0])?;
                Value::Bool(self.value(&parts[1])? <= value && value <= self.value(&parts[2])?)
            }
            Term::Within(parts) => {
                let (a, b, tolerance) = (self.number(&parts[0])?, self.number(&parts[1])?, self.number(&parts[2])?);
                // Adding, not subtracting, keeps rounding error below what is compared.
                Value::Bool(a.max(b) <= a.min(b) + tolerance)
            }
            Term::Call(function, arguments, span) => Value::Number(self.call(*function, arguments, span)?),
            Term::Apply(operation, arguments, span) => match self.at_hand(term) {
                Some(item) => item.clone(),
                None => operation.apply(&self.values(arguments)?).map_err(|error| located(error, span))?,
            },
            Term::Native { function, arguments, span, .. } => {
                function(&self.values(arguments)?).map_err(|error| located(error, span))?
            }
            Term::Invoke { first_slot, arguments, body, span } => {
                for (slot, argument) in (*first_slot..).zip(arguments) {
                    let value = self.value(argument)?;
                    self.set_slot(slot, value);
                }
                self.value(body).map_err(|error| with_call(*error, span))?
            }
            Term::Loop(looped) => fuel::bounded(|| self.run_loop(looped))?,
            Term::SpanningTree { first_slot, parts } => {
                Value::Number(fuel::bounded(|| self.spanning_tree(*first_slot, parts))?)
            }
            Term::Table(arms, span) => {
                for [condition, value] in arms {
                    if self.truth(condition)? {
                        return self.value(value);
                    }
                }
                return Err(Diagnostic::at(span, "no arm of this table applies")
                    .help("add an arm for it, or `else => …`")
                    .into());
            }
            Term::Switch { input, arm_of, arms, otherwise } => {
                let arm = arm_of.get(&(self.read)(input)?);
                self.value(arm.map_or(&**otherwise, |&arm| &arms[arm]))?
            }
        })
    }

    fn values<I>(&mut self, terms: &[Term<I>]) -> Result<SmallVec<[Value; 3]>, Fault>
    where
        R: ReadInput<I>,
    {
        let mut values = SmallVec::new();
        for term in terms {
            values.push(self.value(term)?);
        }
        Ok(values)
    }

    fn call<I>(&mut self, function: Function, arguments: &[Term<I>], span: &Span) -> Result<Number, Fault>
    where
        R: ReadInput<I>,
    {
        let better = if function == Function::Min { Ordering::Less } else { Ordering::Greater };
        let mut value = self.number(&arguments[0])?;
        for argument in &arguments[1..] {
            let other = self.number(argument)?;
            value = if other.cmp(&value) == better { other } else { value };
        }
        let result = match function {
            Function::Min | Function::Max => Ok(value),
            Function::Abs => Ok(value.abs()),
            Function::Sqrt if value < Number::ZERO => Err("a negative number has no square root"),
            Function::Sqrt => Ok(value.sqrt()),
            Function::Floor => Ok(value.floor()),
            Function::Ceil => Ok(value.ceil()),
            Function::Round => Ok(value.round()),
        };
        in_range(result, span)
    }

    fn run_loop<I>(&mut self, looped: &Loop<I>) -> Result<Value, Fault>
    where
        R: ReadInput<I>,
    {
        let mut items = ItemsBuilder::default();
        let is_decided =
            self.stages(looped, &looped.stages, &mut items).map_err(|error| located(error, &looped.span))?;
        Ok(match looped.decided_by {
            Some(deciding) => Value::Bool(is_decided == deciding),
            None => Value::List(items.finish()),
        })
    }

    /// Runs the clauses in `stages`, each within the one before. Returns whether an item has decided an `any` or an
    /// `all`.
    fn stages<I>(&mut self, looped: &Loop<I>, stages: &[LoopStage<I>], items: &mut ItemsBuilder) -> Result<bool, Fault>
    where
        R: ReadInput<I>,
    {
        let Some((LoopStage { slot, term }, inner)) = stages.split_first() else {
            return match looped.decided_by {
                Some(deciding) => Ok(self.truth(&looped.item)? == deciding),
                None => items.push(self.value(&looped.item)?).map(|()| false),
            };
        };
        let Some(slot) = *slot else { return Ok(self.truth(term)? && self.stages(looped, inner, items)?) };
        for item in self.value(term)?.items()?.iter() {
            fuel::spend(looped.steps)?;
            self.set_slot(slot, item.clone());
            if self.stages(looped, inner, items)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The weight of a minimum spanning tree, by Prim's method, which asks for each pair's weight once.
    fn spanning_tree<I>(&mut self, first_slot: usize, [items, weight]: &[Term<I>; 2]) -> Result<Number, Fault>
    where
        R: ReadInput<I>,
    {
        let (items, steps) = (self.value(items)?.items()?, fuel::PER_ITEM + weight.size());
        // Each item outside the tree, with its lightest edge into it.
        let mut outside: Vec<(Option<Number>, usize)> = (1..items.len()).map(|index| (None, index)).collect();
        let (mut total, mut newest) = (Number::ZERO, 0);
        loop {
            for (lightest, index) in &mut outside {
                fuel::spend(steps)?;
                self.set_slot(first_slot, items[newest.min(*index)].clone());
                self.set_slot(first_slot + 1, items[newest.max(*index)].clone());
                let weight = self.number(weight)?;
                *lightest = Some(lightest.map_or(weight, |lightest| lightest.min(weight)));
            }
            let Some(nearest) = (0..outside.len()).min_by_key(|&at| outside[at]) else {
                return if total.in_range() { Ok(total) } else { Err(fault(TOO_LARGE)) };
            };
            let (weight, index) = outside.swap_remove(nearest);
            (total, newest) = (total + weight.unwrap_or_default(), index);
        }
    }
}

#[inline]
fn in_range(result: Result<Number, &str>, span: &Span) -> Result<Number, Fault> {
    match result {
        Ok(number) if number.in_range() => Ok(number),
        other => Err(Diagnostic::at(span, other.err().unwrap_or(TOO_LARGE)).into()),
    }
}

fn apply(op: Operator, a: Number, b: Number) -> Result<Number, &'static str> {
    const BY_ZERO: &str = "division by zero";
    match op {
        Operator::Add => Ok(a + b),
        Operator::Subtract => Ok(a - b),
        Operator::Multiply => Ok(a * b),
        Operator::Divide | Operator::Modulo if b == Number::ZERO => Err(BY_ZERO),
        Operator::Divide => Ok(a / b),
        Operator::Modulo => Ok(a.modulo(b)),
        Operator::Power if a == Number::ZERO && b < Number::ZERO => Err(BY_ZERO),
        Operator::Power => a.power(b).ok_or("a negative number has no fractional power"),
    }
}
