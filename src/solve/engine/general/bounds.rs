//! Interval arithmetic: the least and the most that a number can be.

use super::program::Opcode;

/// The whole numbers from `low` to `high`, both included.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IntRange {
    pub low: i64,
    pub high: i64,
}

impl IntRange {
    pub const CONDITION: Self = Self { low: 0, high: 1 };

    pub fn exactly(number: i64) -> Self {
        Self { low: number, high: number }
    }

    /// The indices of `count` things.
    pub fn below(count: usize) -> Self {
        Self { low: 0, high: count as i64 - 1 }
    }

    /// The smallest range that has all of `numbers`. For none, it is just 0.
    pub fn around(numbers: impl IntoIterator<Item = i64>) -> Self {
        numbers.into_iter().map(Self::exactly).reduce(Self::with).unwrap_or(Self::exactly(0))
    }

    /// The smallest range that covers both.
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The intersection, which may be empty.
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

    /// A mask of every bit that its numbers may have, if none is negative.
    pub fn all_bits(self) -> i64 {
        (self.high as u64 + 1).next_power_of_two() as i64 - 1
    }

    fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    /// The range of what `op` gives for operands in these ranges, if nothing overflows. Bits are only taken of numbers
    /// that are not negative.
    pub fn of(op: Opcode, [a, b, c]: [Self; 3]) -> Self {
        let between = |low, high| Self { low, high };
        let condition = |is_sure: bool, is_possible: bool| between(is_sure.into(), is_possible.into());
        match op {
            Opcode::Add => between(a.low + b.low, a.high + b.high),
            Opcode::Subtract => between(a.low - b.high, a.high - b.low),
            Opcode::Multiply => Self::around([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high]),
            Opcode::Divide if b.count() == 1 && b.low > 0 => between(a.low.div_euclid(b.low), a.high.div_euclid(b.low)),
            Opcode::Divide => between(-a.magnitude(), a.magnitude()),
            Opcode::Modulo if b.has(0) => between(b.low, b.high).with(a),
            Opcode::Modulo => between((b.low + 1).min(0), (b.high - 1).max(0)),
            Opcode::Min => between(a.low.min(b.low), a.high.min(b.high)),
            Opcode::Max => between(a.low.max(b.low), a.high.max(b.high)),
            Opcode::AbsDiff => {
                between((a.low - b.high).max(b.low - a.high).max(0), (a.high - b.low).max(b.high - a.low))
            }
            Opcode::Hypotenuse => between(0, a.magnitude() + b.magnitude()),
            Opcode::Equal => condition(false, a.within(b).count() > 0),
            Opcode::Less => condition(a.high < b.low, a.low < b.high),
            Opcode::And => between(0, a.high.min(b.high)),
            Opcode::Or => between(a.low.max(b.low), a.all_bits() | b.all_bits()),
            Opcode::AndNot => between(0, a.high),
            Opcode::CountOnes => between(0, a.all_bits().count_ones().into()),
            Opcode::Select => b.with(c),
            Opcode::Extract(field) => {
                between(field.low.into(), i64::from(field.low) + (a.high >> field.shift).min(field.mask.into()))
            }
            Opcode::Insert(field) => between(0, a.all_bits() | i64::from(field.mask) << field.shift),
            Opcode::Lookup(_) => between(i32::MIN.into(), i32::MAX.into()),
        }
    }
}
