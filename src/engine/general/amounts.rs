//! Costs and estimates: as a program gives them, and as a search adds them up.

use super::Obstacle;
use super::builder::Register;
use super::program::Op;
use super::translate::{Book, Fraction, Symbol, Translated, Translator};
use crate::engine::scale::Scale;
use crate::number::{Number, common_multiple};
use crate::search::Cost;

/// A longer book is not worth trying to write in whole units.
const MOST_SCALED: usize = 1 << 18;

/// What a program's number stands for. One that is negative stands for nothing: the plain evaluator has to be asked.
#[derive(Clone)]
pub enum Unit {
    Scale(Scale),
    Entry(Book),
}

/// A type that a general search can count in.
pub trait Currency: Cost {
    /// `None` where it would be negative.
    fn of_output(output: i32, unit: &Unit) -> Option<Self>;
    fn of_number(number: Number, scale: Scale) -> Option<Self>;
    fn exact(self, scale: Scale) -> Number;
}

/// For programs all of whose outputs have one scale.
impl Currency for u32 {
    #[inline(always)]
    fn of_output(output: i32, _: &Unit) -> Option<Self> {
        output.try_into().ok()
    }

    fn of_number(number: Number, scale: Scale) -> Option<Self> {
        scale.units(number)
    }

    fn exact(self, scale: Scale) -> Number {
        scale.number(self)
    }
}

impl Currency for Number {
    #[inline]
    fn of_output(output: i32, unit: &Unit) -> Option<Self> {
        let output = u32::try_from(output).ok()?;
        match unit {
            Unit::Scale(scale) => Some(scale.number(output)),
            Unit::Entry(book) => book.get(output as usize)?.as_number().ok().filter(|number| *number >= Self::ZERO),
        }
    }

    fn of_number(number: Number, _: Scale) -> Option<Self> {
        Some(number)
    }

    #[inline]
    fn exact(self, _: Scale) -> Number {
        self
    }
}

/// A number in registers, with the most that its top can be.
pub enum Amount {
    Fraction(Fraction, i64),
    Entry(Register, Book),
}

impl Amount {
    pub fn of(number: &Symbol, translator: &mut Translator) -> Translated<Self> {
        match translator.in_registers(number)? {
            Symbol::Number(fraction) => Ok(Self::Fraction(fraction, translator.code.bounds(fraction.top).high)),
            Symbol::OneOf(index, book) => Ok(Self::Entry(index, book)),
            _ => Err(Obstacle::NoFractions.into()),
        }
    }

    /// In the units of `scale`, which is one that `one_scale` gave for it, or else as it is.
    pub fn output(&self, scale: Option<Scale>, translator: &mut Translator) -> (Register, Unit) {
        match (self, scale) {
            (Self::Fraction(Fraction { top, bottom }, _), None) => {
                (*top, Unit::Scale(Scale::of_fractions(*bottom as u32)))
            }
            (Self::Entry(index, book), None) => (*index, Unit::Entry(book.clone())),
            (Self::Fraction(Fraction { top, bottom }, _), Some(scale)) => {
                let lowest = translator.code.with_constant(Op::Max, *top, -1);
                let top = if scale.units_in_one() == *bottom { *top } else { lowest };
                (translator.code.with_constant(Op::Multiply, top, scale.units_in_one() / bottom), Unit::Scale(scale))
            }
            (Self::Entry(index, book), Some(scale)) => {
                let units = |number: Number| scale.units(number).and_then(|units| i32::try_from(units).ok());
                let table = book.iter().map(|entry| entry.as_number().ok().and_then(units).unwrap_or(-1)).collect();
                (translator.code.entry(table, *index), Unit::Scale(scale))
            }
        }
    }
}

/// Whole units for all of `amounts`, and for `samples` of what the plain evaluator gives.
pub fn one_scale<'a>(amounts: impl Iterator<Item = &'a Amount> + Clone, mut samples: Vec<Number>) -> Option<Scale> {
    let mut denominator = 1;
    for amount in amounts.clone() {
        match amount {
            Amount::Fraction(fraction, _) => denominator = common_multiple(denominator, fraction.bottom)?,
            Amount::Entry(_, book) if samples.len() + book.len() > MOST_SCALED => return None,
            Amount::Entry(_, book) => samples.extend(book.iter().filter_map(|entry| entry.as_number().ok())),
        }
    }
    let scale = Scale::of_fractions(denominator as u32)
        .refined(samples.iter().copied().filter(|sample| *sample >= Number::ZERO))?;
    let fits = |amount: &Amount| match amount {
        Amount::Fraction(fraction, most) => {
            (scale.units_in_one() / fraction.bottom).saturating_mul((*most).max(1)) <= i32::MAX.into()
        }
        Amount::Entry(..) => true,
    };
    amounts.into_iter().all(fits).then_some(scale)
}
