//! Costs and estimates: as a program gives them, and as a search adds them up.

use super::builder::{Register, ZERO};
use super::program::Opcode;
use super::translate::{Fraction, Length, Symbol, TextPool, Translated, Translator};
use super::unsupported::UnsupportedReason;
use crate::base::number::{Number, common_multiple};
use crate::solve::engine::scale::Scale;
use crate::solve::search::Cost;
use crate::solve::world::Distance;

/// A longer book is not worth trying to write in whole units.
const MOST_SCALED: usize = 1 << 18;

/// What two outputs of a program stand for. Only a length needs the second.
#[derive(Clone)]
pub enum CostUnit {
    Scale(Scale),
    Entry(TextPool),
    Length(Distance, Number),
}

pub type CostOutput = ([Register; 2], CostUnit);

/// A type that a general search can count in.
pub trait CostType: Cost {
    /// For an h that the plain evaluator has to be asked for.
    const UNKNOWN: Self;

    fn of_outputs(outputs: [i32; 2], unit: &CostUnit) -> Self;
    fn of_number(number: Number, scale: Scale) -> Option<Self>;
    fn exact(self, scale: Scale) -> Number;
}

/// For programs all of whose outputs have one scale.
impl CostType for u32 {
    const UNKNOWN: Self = Self::MAX;

    #[inline(always)]
    fn of_outputs([units, _]: [i32; 2], _: &CostUnit) -> Self {
        units as Self
    }

    fn of_number(number: Number, scale: Scale) -> Option<Self> {
        scale.units(number)
    }

    fn exact(self, scale: Scale) -> Number {
        scale.number(self)
    }
}

impl CostType for Number {
    const UNKNOWN: Self = Self::exactly(-1.0);

    #[inline(always)]
    fn of_outputs([first, second]: [i32; 2], unit: &CostUnit) -> Self {
        match unit {
            CostUnit::Scale(scale) => scale.number(first as u32),
            CostUnit::Entry(book) => book[first as usize].as_number().unwrap_or_default(),
            CostUnit::Length(distance, factor) => Length::measure(*distance, [first.into(), second.into()], *factor),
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

/// A number that is not negative, in registers.
pub enum CostRegisters {
    Fraction(Fraction),
    Entry(Register, TextPool),
    Length(Length),
}

impl CostRegisters {
    /// One that is negative is trouble.
    pub fn of(number: &Symbol, translator: &mut Translator) -> Translated<Self> {
        match translator.in_registers(number)? {
            Symbol::Number(fraction) => {
                let is_negative = translator.code.binary(Opcode::Less, fraction.top, ZERO);
                translator.fail_if(is_negative);
                Ok(Self::Fraction(fraction))
            }
            Symbol::OneOf(index, book) => {
                let are_negative =
                    || book.iter().map(|entry| entry.as_number().is_ok_and(|entry| entry < Number::ZERO));
                if are_negative().any(|is_negative| is_negative) {
                    let is_negative = translator.code.entry(are_negative().map(i32::from).collect(), index);
                    translator.fail_if(is_negative);
                }
                Ok(Self::Entry(index, book))
            }
            Symbol::Length(length) => Ok(Self::Length(length)),
            _ => Err(UnsupportedReason::NoFractions.into()),
        }
    }

    /// A move has one output for its cost, so a length has to be looked up.
    pub fn of_cost(cost: &Symbol, translator: &mut Translator) -> Translated<Self> {
        match cost {
            Symbol::Length(_) => {
                let cost = translator.tabulate(std::slice::from_ref(cost), |cost| Ok(cost[0].clone()))?;
                Self::of(&cost, translator)
            }
            _ => Self::of(cost, translator),
        }
    }

    pub fn as_it_is(&self) -> CostOutput {
        match self {
            Self::Fraction(Fraction { top, bottom }) => {
                ([*top, ZERO], CostUnit::Scale(Scale::of_fractions(*bottom as u32)))
            }
            Self::Entry(index, book) => ([*index, ZERO], CostUnit::Entry(book.clone())),
            Self::Length(length) => (length.sides, CostUnit::Length(length.distance, length.factor)),
        }
    }

    /// `None` if `scale` has no units for it, or they may not fit.
    pub fn in_units(&self, scale: Scale, translator: &mut Translator) -> Option<CostOutput> {
        let (code, units) = (&mut translator.code, |number: Number| i32::try_from(scale.units(number)?).ok());
        let total = match self {
            Self::Fraction(fraction) => {
                code.with_constant(Opcode::Multiply, fraction.top, scale.units_in_one() / fraction.bottom)
            }
            Self::Entry(index, book) => {
                let table = book.iter().map(|entry| units(entry.as_number().ok()?.max(Number::ZERO)));
                code.entry(table.collect::<Option<_>>()?, *index)
            }
            &Self::Length(Length { distance: Distance::Octile, sides: [dx, dy], factor }) => {
                let (diagonals, steps) = (code.binary(Opcode::Min, dx, dy), code.binary(Opcode::Max, dx, dy));
                let extra = units(factor * Number::ROOT_TWO)? - units(factor)?;
                let of_steps = code.with_constant(Opcode::Multiply, steps, units(factor)?.into());
                let of_diagonals = code.with_constant(Opcode::Multiply, diagonals, extra.into());
                code.binary(Opcode::Add, of_steps, of_diagonals)
            }
            Self::Length(_) => return None,
        };
        (!std::mem::take(&mut code.may_overflow)).then_some(([total, ZERO], CostUnit::Scale(scale)))
    }
}

/// Whole units for all of `amounts`, and for `samples` of what the plain evaluator gives.
pub fn one_scale<'a>(amounts: impl Iterator<Item = &'a CostRegisters>, mut samples: Vec<Number>) -> Option<Scale> {
    let mut denominator = 1;
    for amount in amounts {
        match amount {
            CostRegisters::Fraction(fraction) => denominator = common_multiple(denominator, fraction.bottom)?,
            CostRegisters::Entry(_, book) if samples.len() + book.len() <= MOST_SCALED => {
                samples.extend(book.iter().filter_map(|entry| entry.as_number().ok()));
            }
            CostRegisters::Length(Length { distance: Distance::Octile, factor, .. }) => {
                samples.extend([*factor, *factor * Number::ROOT_TWO]);
            }
            CostRegisters::Entry(..) | CostRegisters::Length(_) => return None,
        }
    }
    Scale::of_fractions(denominator as u32).refined(samples.iter().copied().filter(|sample| *sample >= Number::ZERO))
}
