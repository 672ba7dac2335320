//! Angles, in all the digits that a [`Number`] carries. So `sin(pi / 6)` is 0.5, on every machine.

use super::Number;

/// Enough for a power series on a quarter turn to reach the last digit.
const TERMS: u32 = 17;
/// The Earth's mean radius, in kilometres.
const EARTH_RADIUS: u32 = 6371;

impl Number {
    pub const PI: Self = Self { hi: std::f64::consts::PI, lo: 1.2246467991473532e-16 };

    pub fn sin(self) -> Self {
        let half_turns = (self / Self::PI).round();
        let angle = self - half_turns * Self::PI;
        let (square, mut sum) = (angle * angle, Self::ONE);
        for term in (1..=TERMS).rev() {
            sum = Self::ONE - sum * square / (2 * term * (2 * term + 1)).into();
        }
        if half_turns.hi % 2.0 == 0.0 { angle * sum } else { -(angle * sum) }
    }

    pub fn cos(self) -> Self {
        (Self::PI / 2u32.into() - self).sin()
    }

    /// The angle of the point (`x`, `self`), from -π to π.
    pub fn atan2(self, x: Self) -> Self {
        let rough = Self::exactly(self.key().atan2(x.key()));
        let (sine, cosine) = (rough.sin(), rough.cos());
        // The point, turned back by the rough angle, is left with an angle that is its own tangent.
        let (along, across) = (x * cosine + self * sine, self * cosine - x * sine);
        if along == Self::ZERO { Self::ZERO } else { rough + across / along }
    }

    /// The kilometres over the globe between two places, each a longitude and a latitude in degrees.
    pub fn haversine(from: [Self; 2], to: [Self; 2]) -> Self {
        let radians = |degrees: Self| degrees * Self::PI / 180u32.into();
        let [across, up] = [0, 1].map(|axis| (radians((to[axis] - from[axis]).abs()) / 2u32.into()).sin());
        let share = up * up + radians(from[1]).cos() * radians(to[1]).cos() * across * across;
        share.sqrt().atan2((Self::ONE - share).sqrt()) * (2 * EARTH_RADIUS).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_equal_on_paper_is_equal() {
        let part = |parts: u32| Number::PI / parts.into();
        let half = Number::exactly(0.5);
        assert_eq!(
            [part(6).sin(), part(3).cos(), part(1).sin(), part(2).cos()],
            [half, half, Number::ZERO, Number::ZERO]
        );
        assert!(part(4).sin().is_identical_to(Number::ROOT_TWO * half));
        assert!(Number::ONE.atan2(Number::ONE).is_identical_to(part(4)));
        assert_eq!([Number::ZERO.atan2(-half), (-half).atan2(Number::ZERO)], [Number::PI, -part(2)]);
        assert_eq!([Number::ZERO.atan2(half), Number::ZERO.atan2(Number::ZERO)], [Number::ZERO; 2]);
    }

    #[test]
    fn they_agree_with_the_machines_own() {
        for step in -400..400 {
            let (angle, number) = (f64::from(step) * 0.37, Number::exactly(f64::from(step) * 0.37));
            let pairs = [
                (number.sin(), angle.sin()),
                (number.cos(), angle.cos()),
                (number.atan2(number.cos()), angle.atan2(angle.cos())),
            ];
            assert!(pairs.iter().all(|(ours, theirs)| (ours.key() - theirs).abs() < 1e-15), "{angle}");
        }
    }
}
