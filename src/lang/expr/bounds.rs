//! The least and the most that an expression can give, as far as its form shows.
//!
//! With `fuel` in 0..5, `6 - fuel` is in 1..6, and so is never negative.

use super::operation::Operation;
use super::term::{Function, Term};
use super::value::Value;
use crate::lang::syntax::Operator;

/// Bounds are an interval that holds a number, or every number in a collection. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    /// Whether the value is surely a set, to which `+` and `-` do no arithmetic.
    is_set: bool,
}

/// A world implements this to give the bounds of its inputs and functions.
pub trait KnownBounds<I> {
    fn of_input(&self, input: &I) -> Bounds;
    fn of_function(&self, name: &str) -> Bounds;
}

impl Bounds {
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const NOT_NEGATIVE: Self = Self::new(0.0, f64::INFINITY);
    /// The bounds of a value that has no number in it.
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);

    pub const fn new(least: f64, most: f64) -> Self {
        Self { least, most, is_set: false }
    }

    pub fn of_numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::around(numbers.into_iter().map(|number| Self::new(number, number)))
    }

    pub fn of_value(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::of_numbers([number.key()]),
            Value::List(items) => Self::around(items.iter().map(Self::of_value)).item(),
            Value::Set(items) => Self { is_set: true, ..Self::around(items.iter().map(Self::of_value)) },
            _ => Self::EMPTY,
        }
    }

    /// The narrowest bounds that hold each of `all`.
    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| Self {
            least: a.least.min(b.least),
            most: a.most.max(b.most),
            is_set: a.is_set && b.is_set,
        };
        all.into_iter().reduce(join).unwrap_or(Self::EMPTY)
    }

    /// The bounds of one item of this collection.
    pub fn item(self) -> Self {
        Self::new(self.least, self.most)
    }

    /// Opens each end that `next` goes beyond, as a variable that grows once may grow for ever.
    pub fn widened(self, next: Self) -> Self {
        let least = match next.least {
            least if least >= self.least => self.least,
            least if least >= 0.0 => 0.0,
            _ => f64::NEG_INFINITY,
        };
        let most = if next.most > self.most { f64::INFINITY } else { self.most };
        Self { least, most, ..self }
    }

    /// The intersection of the two.
    pub fn within(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most), ..self }
    }

    fn is_empty(self) -> bool {
        self.least > self.most
    }

    fn negated(self) -> Self {
        Self::new(-self.most, -self.least)
    }

    fn arithmetic(self, operator: Operator, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let is_even = other.least == other.most && other.least % 2.0 == 0.0;
        match operator {
            Operator::Add => Self::new(self.least + other.least, self.most + other.most),
            Operator::Subtract => self.arithmetic(Operator::Add, other.negated()),
            Operator::Multiply => {
                let corners = [self.least, self.most].map(|a| [times(a, other.least), times(a, other.most)]);
                Self::of_numbers(corners.concat())
            }
            Operator::Divide if other.least > 0.0 => {
                self.arithmetic(Operator::Multiply, Self::new(1.0 / other.most, 1.0 / other.least))
            }
            Operator::Divide if self.least >= 0.0 && other.least >= 0.0 => Self::NOT_NEGATIVE,
            Operator::Modulo => Self::of_numbers([0.0, other.least, other.most]),
            Operator::Power if self.least >= 0.0 || is_even => Self::NOT_NEGATIVE,
            Operator::Divide | Operator::Power => Self::ANY,
        }
    }

    fn of_call(function: Function, arguments: &[Self]) -> Self {
        let first = arguments[0];
        let pairwise = |pick: fn(f64, f64) -> f64| {
            arguments.iter().fold(first, |a, b| Self::new(pick(a.least, b.least), pick(a.most, b.most)))
        };
        match function {
            _ if arguments.iter().any(|argument| argument.is_empty()) => Self::EMPTY,
            Function::Min => pairwise(f64::min),
            Function::Max => pairwise(f64::max),
            Function::Abs => Self::new(first.least.max(-first.most).max(0.0), first.most.max(-first.least)),
            Function::Sqrt => Self::new(first.least.max(0.0).sqrt(), first.most.max(0.0).sqrt()),
            Function::Floor | Function::Ceil | Function::Round => Self::new(first.least.floor(), first.most.ceil()),
        }
    }

    fn of_operation(operation: Operation, arguments: &[Self]) -> Self {
        use Operation::*;
        let all = Self::around(arguments.iter().copied());
        match operation {
            List | Range | Min | Max => all.item(),
            Set => Self { is_set: true, ..all },
            Index | Slice | Reverse | Sorted | Permutations => arguments[0].item(),
            Plus if arguments[0].is_set => Self { is_set: true, ..all },
            Minus if arguments[0].is_set => arguments[0],
            // These may be of numbers or of collections.
            Plus => Self::around([all, arguments[0].arithmetic(Operator::Add, arguments[1])]),
            Minus => Self::around([arguments[0], arguments[0].arithmetic(Operator::Subtract, arguments[1])]),
            Sum => all.sum(),
            Len | Count | IndexOf | Indices => Self::NOT_NEGATIVE,
            In | Any | All | Lower | Lines | Words => Self::EMPTY,
            Numbers => Self::ANY,
        }
    }

    /// The bounds of a sum of any count of such numbers.
    fn sum(self) -> Self {
        if self.least >= 0.0 { Self::NOT_NEGATIVE } else { Self::ANY }
    }
}

impl<I> Term<I> {
    pub fn bounds(&self, known: &impl KnownBounds<I>) -> Bounds {
        BoundsAnalysis { known, slots: Vec::new() }.bounds(self)
    }
}

/// This is an evaluator that has bounds in the place of values.
struct BoundsAnalysis<'a, K> {
    known: &'a K,
    /// The bounds of the `for` names and parameters.
    slots: Vec<Bounds>,
}

impl<K> BoundsAnalysis<'_, K> {
    fn set_slot(&mut self, slot: usize, bounds: Bounds) {
        self.slots.resize(self.slots.len().max(slot + 1), Bounds::ANY);
        self.slots[slot] = bounds;
    }

    fn each<'t, I: 't>(&mut self, terms: impl IntoIterator<Item = &'t Term<I>>) -> Vec<Bounds>
    where
        K: KnownBounds<I>,
    {
        terms.into_iter().map(|term| self.bounds(term)).collect()
    }

    fn bounds<I>(&mut self, term: &Term<I>) -> Bounds
    where
        K: KnownBounds<I>,
    {
        match term {
            Term::Number(number) => Bounds::of_numbers([number.key()]),
            Term::Constant(value) => Bounds::of_value(value),
            Term::Input(input) => self.known.of_input(input),
            Term::Native { name, .. } => self.known.of_function(name),
            Term::Local(slot) => self.slots.get(*slot).copied().unwrap_or(Bounds::ANY),
            Term::Bool(_) | Term::Not(_) | Term::And(_) | Term::Or(_) => Bounds::EMPTY,
            Term::Compare(..) | Term::Between(_) | Term::Within(_) => Bounds::EMPTY,
            Term::Negate(operand) => self.bounds(operand).negated(),
            Term::Arithmetic(operator, sides, _) => {
                self.bounds(&sides[0]).arithmetic(*operator, self.bounds(&sides[1]))
            }
            Term::Call(function, arguments, _) => Bounds::of_call(*function, &self.each(arguments)),
            // `max(0, xs)` is at least 0, even if `xs` is empty.
            Term::Apply(Operation::Max, arguments, _) if matches!(arguments[0], Term::Number(_)) => {
                let each = self.each(arguments);
                Bounds::new(each[0].least, Bounds::around(each).most)
            }
            Term::Apply(operation, arguments, _) => Bounds::of_operation(*operation, &self.each(arguments)),
            Term::Table(arms, _) => Bounds::around(self.each(arms.iter().map(|[_, value]| value))),
            Term::Switch { .. } => Bounds::around(self.each(term.children())),
            Term::Invoke { first_slot, arguments, body, .. } => {
                for (slot, bounds) in (*first_slot..).zip(self.each(arguments)) {
                    self.set_slot(slot, bounds);
                }
                self.bounds(body)
            }
            Term::Loop(looped) => {
                for stage in &looped.stages {
                    let Some(slot) = stage.slot else { continue };
                    let item = self.bounds(&stage.term).item();
                    self.set_slot(slot, item);
                }
                self.bounds(&looped.item).item()
            }
            Term::SpanningTree { first_slot, parts } => {
                let item = self.bounds(&parts[0]).item();
                self.set_slot(*first_slot, item);
                self.set_slot(first_slot + 1, item);
                self.bounds(&parts[1]).sum()
            }
        }
    }
}
