//! Numbers as whole numbers over a denominator, where they are simple fractions.

use std::sync::Arc;

use super::Number;

const MAX_DENOMINATOR: i64 = 1 << 24;

/// This is a list of numbers as whole numerators over one denominator: 0.5 and 0.75 are 2 and 3 over 4.
pub struct Fractions {
    pub numerators: Arc<[i32]>,
    pub denominator: i32,
    /// The least and the greatest of the numerators.
    pub least: i32,
    pub most: i32,
}

impl Fractions {
    /// `None` if there are no numbers, or no small enough denominator suits them all.
    pub fn of(numbers: impl Iterator<Item = Number> + Clone) -> Option<Self> {
        let mut bottom = 1;
        for number in numbers.clone() {
            if number.numerator_over(bottom).is_none() {
                bottom = common_multiple(bottom, number.as_fraction()?.1.into())?;
            }
        }
        let tops: Arc<[i32]> = numbers.map(|number| number.numerator_over(bottom)).collect::<Option<_>>()?;
        let (least, most) = (*tops.iter().min()?, *tops.iter().max()?);
        Some(Self { numerators: tops, denominator: bottom as i32, least, most })
    }
}

/// The least common multiple of two numbers above 0, unless it is too large for a denominator.
pub fn common_multiple(a: i64, b: i64) -> Option<i64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b).filter(|&multiple| multiple <= MAX_DENOMINATOR)
}

impl Number {
    /// The number times the denominator, if that is whole and fits.
    fn numerator_over(self, denominator: i64) -> Option<i32> {
        let scaled = if denominator == 1 { self } else { self * denominator.into() };
        let whole = scaled.round();
        let is_whole = scaled.is_exactly_whole() || scaled.is_identical_to(whole);
        i32::try_from(whole.as_whole()?).ok().filter(|&numerator| is_whole && numerator != i32::MIN)
    }

    /// The numerator and the denominator, in lowest terms. It goes through the convergents of a continued fraction.
    pub fn as_fraction(self) -> Option<(i32, i32)> {
        let (mut rest, mut denominator, mut previous) = (self, 1, 0);
        while denominator <= MAX_DENOMINATOR {
            if let Some(numerator) = self.numerator_over(denominator) {
                return Some((numerator, denominator as i32));
            }
            let fraction =
                Some(rest - rest.floor()).filter(|fraction| fraction.key() > 0.5 / MAX_DENOMINATOR as f64)?;
            rest = Self::ONE / fraction;
            (denominator, previous) = (rest.floor().as_whole()? * denominator + previous, denominator);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_a_fraction_in_every_digit_is_taken_for_one() {
        let number = |text| Number::parse(text).unwrap();
        assert_eq!(number("-12.375").as_fraction(), Some((-99, 8)));
        assert_eq!(number("0.999999").as_fraction(), Some((999_999, 1_000_000)));
        assert_eq!((number("22") / number("7")).as_fraction(), Some((22, 7)));
        assert_eq!(number("0.3333333333333333").as_fraction(), None);
        assert_eq!(Number::ROOT_TWO.as_fraction(), None);
        assert_eq!(number("3000000000").as_fraction(), None);
    }
}
