//! Arithmetic in which rounding decides no tie: `0.1 + 0.2 == 0.3`, and `sqrt(8) == 2 * sqrt(2)`.
//!
//! A number is the unevaluated sum of two floats, which carries about 31 digits, and is compared
//! as the nearest single float. Rounding errors stay some 15 digits below what is compared.
//! Begin with [`Number::key`], on which equality, order and hashing rest.

mod fractions;
mod trigonometry;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub use fractions::{Fractions, common_multiple};

/// A number is a double-double: the exact sum of two floats. All costs, heuristics and values are of this type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number {
    /// The float that is nearest to the number.
    hi: f64,
    /// The rest, which is too small for `hi` to hold.
    lo: f64,
}

/// 2⁵³, beyond which whole numbers would compare equal to their neighbours.
const LARGEST: f64 = 9_007_199_254_740_992.0;
/// A difference this far below its operands is rounding error.
const NOISE: f64 = 1e-24;

impl Number {
    pub const ZERO: Self = Self::exactly(0.0);
    pub const ONE: Self = Self::exactly(1.0);
    pub const ROOT_TWO: Self = Self { hi: std::f64::consts::SQRT_2, lo: -9.667293313452913e-17 };

    /// The h of a dead end. It is so large that no g changes it, so all such entries tie, and yet no sum overflows.
    pub const INFINITY: Self = Self::exactly(1e200);

    pub const fn exactly(value: f64) -> Self {
        Self { hi: value, lo: 0.0 }
    }

    /// Reads a decimal such as `-12`, `0.25`, `.5` or `1e-6`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_with_mark(text, b'.')
    }

    /// The same with another decimal `mark`.
    pub fn parse_with_mark(text: &str, mark: u8) -> Option<Self> {
        // Data files have millions of numbers, and a search by bytes is the quickest in so short a text.
        fn cut(text: &str, signs: [u8; 2]) -> Option<(&str, &str)> {
            text.bytes().position(|byte| signs.contains(&byte)).map(|at| (&text[..at], &text[at + 1..]))
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (digits, exponent) = cut(unsigned, *b"eE").unwrap_or((unsigned, "0"));
        let (whole, fraction) = cut(digits, [mark; 2]).unwrap_or((digits, ""));
        let all = || whole.bytes().chain(fraction.bytes());
        if all().next().is_none() || !all().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let mut mantissa = 0u128;
        for digit in all() {
            if mantissa < 10u128.pow(33) {
                mantissa = mantissa * 10 + u128::from(digit - b'0');
            } else {
                exponent += 1;
            }
        }
        let mantissa = u32::try_from(mantissa).map(Self::from).unwrap_or_else(|_| {
            let hi = mantissa as f64;
            Self { hi, lo: (mantissa as i128 - hi as i128) as f64 }
        });
        let scale = Self::exactly(10.0).whole_power(exponent.unsigned_abs().min(300));
        let value = match exponent {
            0 => mantissa,
            1.. => mantissa * scale,
            -300..0 => mantissa / scale,
            _ => Self::ZERO,
        };
        Some(if text.starts_with('-') { -value } else { value })
    }

    /// The float by which this number is compared. The nudge sends a value that lies half way
    /// between two floats the same way, whatever its rounding error.
    #[inline]
    pub fn key(self) -> f64 {
        self.hi + (self.lo + self.hi * 1e-20) + 0.0
    }

    /// Whether the number is within ±2⁵³.
    #[inline]
    pub fn in_range(self) -> bool {
        self.hi.abs() < LARGEST || (self.hi.abs() == LARGEST && self.lo * self.hi.signum() < 1e-6)
    }

    #[inline]
    pub fn is_infinite(self) -> bool {
        self.hi == Self::INFINITY.hi
    }

    /// The whole number that it compares equal to, if there is one.
    pub fn as_whole(self) -> Option<i64> {
        let key = self.key();
        (key == key as i64 as f64 && self.in_range()).then_some(key as i64)
    }

    /// Whether it is whole in all the digits that are carried.
    #[inline]
    pub fn is_exactly_whole(self) -> bool {
        self.lo == 0.0 && self.hi == self.hi as i64 as f64
    }

    pub fn abs(self) -> Self {
        if self.hi < 0.0 { -self } else { self }
    }

    pub fn floor(self) -> Self {
        Self::exactly(self.key().floor())
    }

    pub fn ceil(self) -> Self {
        Self::exactly(self.key().ceil())
    }

    pub fn round(self) -> Self {
        Self::exactly(self.key().round())
    }

    /// The root of a number that is not negative.
    pub fn sqrt(self) -> Self {
        if self.hi <= 0.0 {
            return Self::ZERO;
        }
        let root = self.hi.sqrt();
        let remainder = (-root).mul_add(root, self.hi) + self.lo;
        Self::normalised(root, remainder / (2.0 * root))
    }

    /// The remainder with the sign of `divisor`, which is not 0.
    pub fn modulo(self, divisor: Self) -> Self {
        match (self.as_whole(), divisor.as_whole()) {
            (Some(a), Some(b)) if b != 0 => Self::from((a % b + b) % b),
            _ => self - divisor * (self / divisor).floor(),
        }
    }

    /// `None` for a negative number to a fractional power.
    pub fn power(self, exponent: Self) -> Option<Self> {
        if exponent.hi < 0.0 {
            return (Self::ONE / self).power(-exponent);
        } else if let Some(whole) = exponent.as_whole() {
            return Some(self.whole_power(whole as u64));
        } else if self.hi <= 0.0 {
            return (self.hi == 0.0).then_some(Self::ZERO);
        }
        let as_fraction = (2..=1000).find_map(|root| Some(((exponent * root.into()).as_whole()?, root)));
        Some(match as_fraction {
            Some((numerator, root)) => self.root(root).whole_power(numerator as u64),
            None => Self::exactly(self.hi.powf(exponent.hi)),
        })
    }

    fn root(self, degree: u32) -> Self {
        let mut root = Self::exactly(self.hi.powf(1.0 / f64::from(degree)));
        for _newton_step in 0..2 {
            let quotient = self / root.whole_power(u64::from(degree) - 1);
            root = (root * (degree - 1).into() + quotient) / degree.into();
        }
        root
    }

    /// By repeated squaring.
    fn whole_power(self, mut exponent: u64) -> Self {
        let (mut result, mut square) = (Self::ONE, self);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = result * square;
            }
            square = square * square;
            exponent >>= 1;
        }
        result
    }

    /// Whether the two agree in all the digits that are carried, not only in those compared.
    pub fn is_identical_to(self, other: Self) -> bool {
        (self - other).hi == 0.0
    }

    /// The number written with every digit that a comparison looks at.
    pub fn in_full(self) -> String {
        if self.is_infinite() { "inf".into() } else { self.key().to_string() }
    }

    /// The sum of two floats, of which `large` is the greater in size.
    #[inline]
    fn normalised(large: f64, small: f64) -> Self {
        let hi = large + small;
        Self { hi, lo: small - (hi - large) }
    }
}

/// The rounded sum and its error.
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part_of_b = sum - a;
    (sum, (a - (sum - part_of_b)) + (b - part_of_b))
}

impl Add for Number {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (hi, hi_error) = two_sum(self.hi, other.hi);
        if (self.lo == 0.0) & (other.lo == 0.0) {
            return Self { hi, lo: hi_error };
        }
        let (lo, lo_error) = two_sum(self.lo, other.lo);
        let partial = Self::normalised(hi, hi_error + lo);
        let sum = Self::normalised(partial.hi, partial.lo + lo_error);
        if sum.hi.abs() < NOISE * self.hi.abs() { Self::ZERO } else { sum }
    }
}

impl Sub for Number {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo }
    }
}

impl Mul for Number {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.hi * other.hi;
        let error = self.hi.mul_add(other.hi, -product);
        Self::normalised(product, error + (self.hi * other.lo + self.lo * other.hi))
    }
}

impl Div for Number {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        let first = self.hi / divisor.hi;
        let remainder = (-first).mul_add(divisor.hi, self.hi) + (self.lo - first * divisor.lo);
        Self::normalised(first, remainder / divisor.hi)
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // A small whole number has all its bits at the top, where a quick hash makes little of them.
        self.key().to_bits().swap_bytes().hash(hasher);
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().total_cmp(&other.key())
    }
}

macro_rules! from_whole {
    ($($whole:ty),*) => {$(
        impl From<$whole> for Number {
            fn from(whole: $whole) -> Self {
                Self::exactly(whole as f64)
            }
        }
    )*};
}
from_whole!(u32, u64, i64, usize);

/// Whole numbers have no point; others have six places, or six digits where that shows more.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(whole) = self.as_whole() {
            return whole.fmt(f);
        } else if self.is_infinite() {
            return f.pad("inf");
        }
        let value = self.key();
        let places = (5.0 - value.abs().log10().floor()).clamp(6.0, 330.0) as usize;
        f.pad(format!("{value:.places$}").trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn what_is_equal_on_paper_is_equal() {
        let third = number("1") / number("3");
        assert_eq!(number("0.1") + number("0.2"), number("0.3"));
        assert_eq!(number("0.1") + number("0.2") - number("0.3"), Number::ZERO);
        assert_eq!(third + third + third, Number::ONE);
        assert_eq!(number("8").sqrt(), number("2") * Number::ROOT_TWO);
        assert!(number("2").sqrt().is_identical_to(Number::ROOT_TWO));
        assert_eq!(number("27").power(third), Some(number("3")));
        assert_eq!(number("0.3").modulo(number("0.1")), Number::ZERO);
    }

    #[test]
    fn a_million_steps_add_up_the_same_in_any_order() {
        let costs = [number("0.1"), Number::ROOT_TWO, number("1") / number("7")];
        let mut steps: Vec<Number> = costs.into_iter().cycle().take(999_999).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut steps);
        let total = steps.into_iter().fold(Number::ZERO, Add::add);
        assert_eq!(total, (costs[0] + costs[1] + costs[2]) * number("333333"));
    }

    #[test]
    fn whole_numbers_end_at_two_to_the_53() {
        assert!(number("9007199254740992").in_range());
        assert!(!number("9007199254740993").in_range());
        assert!(!number("-9007199254740993").in_range());
        assert!(!number("1e999").in_range());
        assert_ne!(number("9007199254740992"), number("9007199254740991"));
    }

    #[test]
    fn prints_six_places_or_six_digits() {
        let printed = ["21.0", "-0", "0.25", "23.14213562", "0.000123456789"].map(|text| number(text).to_string());
        assert_eq!(printed, ["21", "0", "0.25", "23.142136", "0.000123457"]);
    }
}
