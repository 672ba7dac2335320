//! Exact costs as whole units, which are quicker to add and compare. Costs of 1/2 and 1/3 become 3 and 2 sixths.

use crate::base::number::Number;

/// A convergent of √2: P² = 2Q² + 1, so P is its own inverse modulo Q. For b below Q, aQ + bP
/// is ordered exactly as a + b√2 is, and a sum that fits 32 bits has b below 37,600.
const P: u64 = 114_243;
const Q: u64 = 80_782;

/// A unit in which numbers of the form (a + b√2) / `denominator` are whole, with a and b not negative.
#[derive(Clone, Copy)]
pub struct Scale {
    denominator: u32,
    /// If so, 1 and √2 are `Q` and `P` units before the division. If not, b is 0.
    root_two: bool,
}

impl Scale {
    pub const WHOLE: Self = Self::of_fractions(1);

    pub const fn of_fractions(denominator: u32) -> Self {
        Self { denominator, root_two: false }
    }

    pub fn units_in_one(self) -> i64 {
        i64::from(self.denominator) * if self.root_two { Q as i64 } else { 1 }
    }

    /// The smallest scale that this finds for all of `values`, and for all that it had.
    pub fn refined(self, values: impl Iterator<Item = Number> + Clone) -> Option<Self> {
        let mut scale = self;
        for value in values.clone() {
            if scale.units(value).is_none() {
                scale = scale.finer_scales().find(|finer| finer.units(value).is_some())?;
            }
        }
        values.clone().all(|value| scale.units(value).is_some()).then_some(scale)
    }

    /// The scales to try when this one has no units for a value, the simplest first.
    fn finer_scales(self) -> impl Iterator<Item = Self> {
        let times =
            move |factor: u32, root_two| Some(Self { denominator: self.denominator.checked_mul(factor)?, root_two });
        let rational = (2..=1000).chain([10_000]).map(move |factor| times(factor, self.root_two));
        let with_root = (2..=100).map(move |factor| times(factor, true));
        [times(1, true)].into_iter().chain(rational).chain(with_root).flatten()
    }

    /// `None` unless `value` is exactly some number of units.
    pub fn units(self, value: Number) -> Option<u32> {
        if self.units_in_one() == 1 && value.is_exactly_whole() {
            return u32::try_from(value.key() as i64).ok();
        }
        let units = u32::try_from((value.key() * self.units_in_one() as f64 + 0.5) as i64).ok()?;
        self.exact(units).filter(|exact| exact.is_identical_to(value)).map(|_| units)
    }

    /// The inverse of `units`.
    #[inline]
    pub fn number(self, units: u32) -> Number {
        if self.units_in_one() == 1 {
            return units.into();
        }
        self.exact(units).expect("a sum of units is units")
    }

    fn exact(self, units: u32) -> Option<Number> {
        let numerator = if self.root_two {
            let roots = u64::from(units) * P % Q;
            Number::from(u64::from(units).checked_sub(roots * P)? / Q) + Number::ROOT_TWO * roots.into()
        } else {
            units.into()
        };
        Some(if self.denominator == 1 { numerator } else { numerator / self.denominator.into() })
    }
}
