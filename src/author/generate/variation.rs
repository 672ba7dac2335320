//! A whole made-up problem: a sketch for each part of it that varies.

use crate::solve::world::sketch::{Dice, Extreme, Line, Sizes, Sketched};

/// The world comes first, if it varies.
#[derive(Clone)]
pub struct Variation(pub Vec<Sketched>);

impl Variation {
    pub fn lines(&self) -> Vec<Line> {
        self.0.iter().flat_map(|part| part.lines()).collect()
    }

    pub fn sizes(&self) -> Option<Sizes> {
        self.0.iter().find_map(|part| part.sizes())
    }

    pub fn drawn(&self, size: usize, dice: &mut Dice) -> Self {
        Self(self.0.iter().map(|part| part.drawn(size, dice)).collect())
    }

    fn with(&self, index: usize, part: Sketched) -> Self {
        let mut parts = self.0.clone();
        parts[index] = part;
        Self(parts)
    }

    pub fn after_example(&self) -> Option<Self> {
        Some(self.with(0, self.0[0].after_example()?))
    }

    pub fn changed(&self, dice: &mut Dice) -> Self {
        let index = if dice.one_in(2) { 0 } else { dice.below(self.0.len()) };
        self.with(index, self.0[index].changed(dice))
    }

    pub fn smaller(&self) -> Vec<Self> {
        let of_part = |index: usize| self.0[index].smaller().into_iter().map(move |part| self.with(index, part));
        (0..self.0.len()).flat_map(of_part).collect()
    }

    /// Chance alone may well give a problem without a path, but hardly one of the other two.
    pub fn extreme(&self, extreme: Extreme, size: usize, dice: &mut Dice) -> Option<Self> {
        let drawn = self.drawn(size, dice);
        let made =
            (0..self.0.len()).find_map(|index| Some(drawn.with(index, self.0[index].extreme(extreme, size, dice)?)));
        made.or((extreme == Extreme::NoPath).then_some(drawn))
    }
}
