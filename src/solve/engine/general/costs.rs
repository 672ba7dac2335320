//! Costs and estimates: as a program gives them, and as a search adds them up.

use super::builder::{Register, ZERO};
use super::program::Opcode;
use super::translate::{Fraction, Length, Symbol, TextPool, Translated, Translator};
use super::unsupported::UnsupportedReason;
use crate::base::number::{Number, common_multiple};
use crate::solve::engine::scale::Scale;
use crate::solve::search::Cost;
use crate::solve::world::Distance;

/// A larger pool of costs is not worth trying to write in whole units.
const MOST_SCALED: usize = 1 << 18;

/// How to read the two outputs that a program gives for a cost. Only a length needs the second.
#[derive(Clone)]
pub enum CostUnit {
    /// The first is a count of these units.
    Scale(Scale),
    /// The first is an index into these numbers.
    Entry(TextPool),
    /// The two are dx and dy of this distance, which is multiplied by the number.
    Length(Distance, Number),
}

/// A cost or an h as a program outputs it: two registers, and how to read them.
pub struct CostOutput {
    pub registers: [Register; 2],
    pub unit: CostUnit,
}

impl CostOutput {
    /// A count of the units of `scale`.
    pub fn scaled(units: Register, scale: Scale) -> Self {
        Self { registers: [units, ZERO], unit: CostUnit::Scale(scale) }
    }
}

/// A type that the general engine can count in: whole units if there is a scale, or else exact numbers.
pub trait CostType: Cost {
    /// The mark for an h that the plain evaluator has to be asked for.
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
            CostUnit::Entry(pool) => pool[first as usize].as_number().unwrap_or_default(),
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

/// A cost or an h during translation, before its unit is chosen. It is never negative.
pub enum CostRegisters {
    Fraction(Fraction),
    Entry(Register, TextPool),
    Length(Length),
}

impl CostRegisters {
    /// A negative `number` needs the fallback.
    pub fn of(number: &Symbol, translator: &mut Translator) -> Translated<Self> {
        match translator.in_registers(number)? {
            Symbol::Number(fraction) => {
                let is_negative = translator.code.binary(Opcode::Less, fraction.top, ZERO);
                translator.fail_if(is_negative);
                Ok(Self::Fraction(fraction))
            }
            Symbol::OneOf(index, pool) => {
                let are_negative =
                    || pool.iter().map(|entry| entry.as_number().is_ok_and(|entry| entry < Number::ZERO));
                if are_negative().any(|is_negative| is_negative) {
                    let is_negative = translator.code.entry(are_negative().map(i32::from).collect(), index);
                    translator.fail_if(is_negative);
                }
                Ok(Self::Entry(index, pool))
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

    /// The output in its own unit, for when there is no scale for all.
    pub fn unscaled(&self) -> CostOutput {
        match self {
            Self::Fraction(Fraction { top, bottom }) => CostOutput::scaled(*top, Scale::of_fractions(*bottom as u32)),
            Self::Entry(index, pool) => CostOutput { registers: [*index, ZERO], unit: CostUnit::Entry(pool.clone()) },
            Self::Length(length) => {
                CostOutput { registers: length.sides, unit: CostUnit::Length(length.distance, length.factor) }
            }
        }
    }

    /// `None` if `scale` has no units for it, or they may not fit.
    pub fn in_units(&self, scale: Scale, translator: &mut Translator) -> Option<CostOutput> {
        let code = &mut translator.code;
        let units = |number: Number| i32::try_from(scale.units(number)?).ok();
        let total = match self {
            Self::Fraction(fraction) => {
                code.with_constant(Opcode::Multiply, fraction.top, scale.units_in_one() / fraction.bottom)
            }
            Self::Entry(index, pool) => {
                let table = pool.iter().map(|entry| units(entry.as_number().ok()?.max(Number::ZERO)));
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
        let may_overflow = std::mem::take(&mut code.may_overflow);
        if may_overflow { None } else { Some(CostOutput::scaled(total, scale)) }
    }
}

/// A scale with whole units for all of `costs`, and for `samples` of what the plain evaluator gives.
pub fn one_scale<'a>(costs: impl Iterator<Item = &'a CostRegisters>, mut samples: Vec<Number>) -> Option<Scale> {
    let mut denominator = 1;
    for cost in costs {
        match cost {
            CostRegisters::Fraction(fraction) => denominator = common_multiple(denominator, fraction.bottom)?,
            CostRegisters::Entry(_, pool) if samples.len() + pool.len() <= MOST_SCALED => {
                samples.extend(pool.iter().filter_map(|entry| entry.as_number().ok()));
            }
            CostRegisters::Length(Length { distance: Distance::Octile, factor, .. }) => {
                samples.extend([*factor, *factor * Number::ROOT_TWO]);
            }
            CostRegisters::Entry(..) | CostRegisters::Length(_) => return None,
        }
    }
    Scale::of_fractions(denominator as u32).refined(samples.iter().copied().filter(|sample| *sample >= Number::ZERO))
}
