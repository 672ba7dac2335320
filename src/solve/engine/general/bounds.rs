//! The least and the most that a number can be.

use super::program::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const CONDITION: Self = Self { low: 0, high: 1 };

    pub fn exactly(number: i64) -> Self {
        Self { low: number, high: number }
    }

    /// Of the indices of `count` things.
    pub fn below(count: usize) -> Self {
        Self { low: 0, high: count as i64 - 1 }
    }

    /// Of some numbers, which are not none.
    pub fn around(numbers: impl IntoIterator<Item = i64>) -> Self {
        numbers.into_iter().map(Self::exactly).reduce(Self::with).unwrap_or(Self::exactly(0))
    }

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// It has no numbers if the two are apart.
    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn count(self) -> usize {
        (self.high - self.low + 1).max(0) as usize
    }

    pub fn has(self, number: i64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub fn covers(self, other: Self) -> bool {
        self.with(other) == self
    }

    /// Every bit that a number may have which is not negative.
    pub fn all_bits(self) -> i64 {
        (self.high as u64 + 1).next_power_of_two() as i64 - 1
    }

    fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    /// Of what `op` gives, if nothing overflows. Bits are only taken of numbers that are not negative.
    pub fn of(op: Op, [a, b, c]: [Self; 3]) -> Self {
        let between = |low, high| Self { low, high };
        let condition = |is_sure: bool, is_possible: bool| between(is_sure.into(), is_possible.into());
        match op {
            Op::Add => between(a.low + b.low, a.high + b.high),
            Op::Subtract => between(a.low - b.high, a.high - b.low),
            Op::Multiply => Self::around([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high]),
            Op::Divide if b.count() == 1 && b.low > 0 => between(a.low.div_euclid(b.low), a.high.div_euclid(b.low)),
            Op::Divide => between(-a.magnitude(), a.magnitude()),
            Op::Modulo if b.has(0) => between(b.low, b.high).with(a),
            Op::Modulo => between((b.low + 1).min(0), (b.high - 1).max(0)),
            Op::Min => between(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => between(a.low.max(b.low), a.high.max(b.high)),
            Op::Apart => between((a.low - b.high).max(b.low - a.high).max(0), (a.high - b.low).max(b.high - a.low)),
            Op::Hypotenuse => between(0, a.magnitude() + b.magnitude()),
            Op::Equal => condition(false, a.within(b).count() > 0),
            Op::Less => condition(a.high < b.low, a.low < b.high),
            Op::And => between(0, a.high.min(b.high)),
            Op::Or => between(a.low.max(b.low), a.all_bits() | b.all_bits()),
            Op::Without => between(0, a.high),
            Op::CountOnes => between(0, a.all_bits().count_ones().into()),
            Op::Select => b.with(c),
            Op::Extract(field) => {
                between(field.low.into(), i64::from(field.low) + (a.high >> field.shift).min(field.mask.into()))
            }
            Op::Insert(field) => between(0, a.all_bits() | i64::from(field.mask) << field.shift),
            Op::Lookup(_) => between(i32::MIN.into(), i32::MAX.into()),
        }
    }
}
