//! Arithmetic on fractions whose denominators are constant.

use super::symbol::{Fraction, Length, Symbol};
use super::{Translated, Translator};
use crate::base::number::{Number, common_multiple};
use crate::base::source::Span;
use crate::lang::expr::{Function, Term, Value};
use crate::lang::syntax::{Comparison, Operator};
use crate::solve::engine::general::builder::{ONE, Register, ZERO};
use crate::solve::engine::general::program::Opcode;
use crate::solve::engine::general::unsupported::UnsupportedReason;
use crate::solve::world::Distance;

/// Higher powers are looked up.
const MOST_FACTORS: i64 = 4;
/// No length that is scaled by less than this is too large for the plain evaluator.
const MOST_SCALING: f64 = 1e6;

impl Translator<'_> {
    /// `None` for what is no number, or no simple fraction.
    pub fn fraction(&mut self, symbol: &Symbol) -> Option<Fraction> {
        match symbol {
            Symbol::Number(fraction) => Some(*fraction),
            Symbol::Known(Value::Number(number)) => {
                let (top, bottom) = number.as_fraction()?;
                Some(Fraction { top: self.code.constant(top.into()), bottom: bottom.into() })
            }
            _ => None,
        }
    }

    /// The numerators of all `symbols` over a common denominator, and that denominator.
    pub(super) fn over_one_bottom<'s>(
        &mut self,
        symbols: impl IntoIterator<Item = &'s Symbol>,
    ) -> Option<(Vec<Register>, i64)> {
        let fractions: Vec<Fraction> =
            symbols.into_iter().map(|symbol| self.fraction(symbol)).collect::<Option<_>>()?;
        let bottom = fractions.iter().try_fold(1, |bottom, fraction| common_multiple(bottom, fraction.bottom))?;
        let top =
            |fraction: &Fraction| self.code.with_constant(Opcode::Multiply, fraction.top, bottom / fraction.bottom);
        Some((fractions.iter().map(top).collect(), bottom))
    }

    /// Whether a number is whole, and what it is then.
    pub fn rounded(&mut self, symbol: &Symbol) -> Translated<(Register, Register)> {
        let Fraction { top, bottom } = self.fraction(symbol).ok_or(UnsupportedReason::LargeNumbers)?;
        let rest = self.code.with_constant(Opcode::Modulo, top, bottom);
        Ok((self.code.binary(Opcode::Equal, rest, ZERO), self.code.with_constant(Opcode::Divide, top, bottom)))
    }

    /// A number as a whole one. Where it is not, that fails.
    pub fn whole(&mut self, symbol: &Symbol) -> Translated<Register> {
        let (is_whole, whole) = self.rounded(symbol)?;
        self.fail_unless(is_whole);
        Ok(whole)
    }

    pub(super) fn negated(&mut self, number: &Symbol) -> Translated<Symbol> {
        match number {
            &Symbol::Number(Fraction { top, bottom }) => {
                Ok(Symbol::Number(Fraction { top: self.code.binary(Opcode::Subtract, ZERO, top), bottom }))
            }
            _ => self.tabulate_term(std::slice::from_ref(number), &Term::Negate(Box::new(Term::Input(0)))),
        }
    }

    pub(super) fn arithmetic(&mut self, op: Operator, sides: &[Symbol; 2], span: &Span) -> Translated<Symbol> {
        let factor = |symbol: &Symbol| {
            let factor = symbol.as_known()?.as_number().ok()?;
            (MOST_SCALING.recip()..MOST_SCALING).contains(&factor.key()).then_some(factor)
        };
        match (op, &sides[0], &sides[1], factor(&sides[0]), factor(&sides[1])) {
            (Operator::Multiply, &Symbol::Length(length), _, _, Some(by))
            | (Operator::Multiply, _, &Symbol::Length(length), Some(by), _) => {
                return self.scaled(length, length.factor * by);
            }
            (Operator::Divide, &Symbol::Length(length), _, _, Some(by)) => {
                return self.scaled(length, length.factor / by);
            }
            _ => {}
        }
        let are_known = sides.iter().all(|side| side.as_known().is_some());
        if !are_known && let Some(fraction) = self.of_fractions(op, sides) {
            return Ok(Symbol::Number(fraction));
        }
        self.tabulate_term(sides, &Term::Arithmetic(op, Box::new([0, 1].map(Term::Input)), span.clone()))
    }

    fn scaled(&self, length: Length, factor: Number) -> Translated<Symbol> {
        if factor.key() > MOST_SCALING {
            Err(UnsupportedReason::LargeNumbers.into())
        } else {
            Ok(Symbol::Length(Length { factor, ..length }))
        }
    }

    /// `None` if `op` has to be looked up for these `sides`.
    pub(super) fn of_fractions(&mut self, op: Operator, sides: &[Symbol]) -> Option<Fraction> {
        let (left, right) = (self.fraction(&sides[0])?, self.fraction(&sides[1])?);
        let same_bottom = match op {
            Operator::Add => Opcode::Add,
            Operator::Subtract => Opcode::Subtract,
            Operator::Modulo => Opcode::Modulo,
            Operator::Multiply => return self.product(left, right),
            Operator::Divide => {
                let divisor = self.code.as_constant(right.top).filter(|&divisor| divisor != 0)?;
                let top = self.code.constant(right.bottom * divisor.signum());
                return self.product(left, Fraction { top, bottom: divisor.abs() });
            }
            Operator::Power => {
                let factors = self.code.as_constant(right.top).filter(|_| right.bottom == 1);
                let factors = factors.filter(|factors| (0..=MOST_FACTORS).contains(factors))?;
                return (0..factors).try_fold(Fraction { top: ONE, bottom: 1 }, |power, _| self.product(power, left));
            }
        };
        let (tops, bottom) = self.over_one_bottom(sides)?;
        if op == Operator::Modulo {
            let is_by_zero = self.code.binary(Opcode::Equal, tops[1], ZERO);
            self.fail_if(is_by_zero);
        }
        Some(Fraction { top: self.code.binary(same_bottom, tops[0], tops[1]), bottom })
    }

    fn product(&mut self, a: Fraction, b: Fraction) -> Option<Fraction> {
        let bottom = common_multiple(1, a.bottom * b.bottom)?;
        Some(Fraction { top: self.code.binary(Opcode::Multiply, a.top, b.top), bottom })
    }

    pub(super) fn call(&mut self, function: Function, arguments: &[Symbol], span: &Span) -> Translated<Symbol> {
        match self.call_on_fractions(function, arguments) {
            Some(fraction) => Ok(Symbol::Number(fraction)),
            None => {
                let inputs = (0..arguments.len()).map(Term::Input).collect();
                self.tabulate_term(arguments, &Term::Call(function, inputs, span.clone()))
            }
        }
    }

    fn call_on_fractions(&mut self, function: Function, arguments: &[Symbol]) -> Option<Fraction> {
        if let (Function::Floor, [Symbol::Length(Length { distance: Distance::Euclidean, sides: [dx, dy], factor })]) =
            (function, arguments)
        {
            let (_, bottom) = factor.as_fraction().filter(|&(top, _)| top == 1)?;
            let length = self.code.binary(Opcode::Hypotenuse, *dx, *dy);
            return Some(Fraction { top: self.code.with_constant(Opcode::Divide, length, bottom.into()), bottom: 1 });
        }
        let (tops, bottom) = self.over_one_bottom(arguments)?;
        let code = &mut self.code;
        let (top, bottom) = match function {
            Function::Abs => (code.binary(Opcode::AbsDiff, tops[0], ZERO), bottom),
            Function::Min => (tops.into_iter().reduce(|a, b| code.binary(Opcode::Min, a, b))?, bottom),
            Function::Max => (tops.into_iter().reduce(|a, b| code.binary(Opcode::Max, a, b))?, bottom),
            Function::Floor => (code.with_constant(Opcode::Divide, tops[0], bottom), 1),
            Function::Ceil => {
                let raised = code.with_constant(Opcode::Add, tops[0], bottom - 1);
                (code.with_constant(Opcode::Divide, raised, bottom), 1)
            }
            Function::Round if bottom == 1 => (tops[0], 1),
            Function::Round | Function::Sqrt => return None,
        };
        Some(Fraction { top, bottom })
    }

    /// The lesser of two numbers.
    pub fn least(&mut self, both: &[Symbol; 2]) -> Translated<Symbol> {
        match self.call_on_fractions(Function::Min, both) {
            Some(fraction) => Ok(Symbol::Number(fraction)),
            None => self.tabulate(both, |both| Ok(both[0].clone().min(both[1].clone()))),
        }
    }

    pub fn compared(&mut self, comparison: Comparison, left: &Symbol, right: &Symbol) -> Translated<Register> {
        let (holds, is_negated) = match comparison {
            Comparison::Equal => (self.equal(left, right)?, false),
            Comparison::NotEqual => (self.equal(left, right)?, true),
            Comparison::Less => (self.less(left, right)?, false),
            Comparison::AtLeast => (self.less(left, right)?, true),
            Comparison::Greater => (self.less(right, left)?, false),
            Comparison::AtMost => (self.less(right, left)?, true),
        };
        Ok(if is_negated { self.code.not(holds) } else { holds })
    }

    fn less(&mut self, left: &Symbol, right: &Symbol) -> Translated<Register> {
        Ok(match self.over_one_bottom([left, right]) {
            Some((tops, _)) => self.code.binary(Opcode::Less, tops[0], tops[1]),
            None => self
                .tabulate(&[left.clone(), right.clone()], |sides| Ok(Value::Bool(sides[0] < sides[1])))?
                .as_condition(),
        })
    }
}
