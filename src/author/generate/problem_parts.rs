//! The parts of a made-up problem, drawn, changed and shrunk together.

use crate::solve::world::made_up::{EdgeCase, SeededRng, SettingText, SharedPart, Sizes};

/// A made-up problem, as a value for each part of it that varies. The world comes first, if it varies.
#[derive(Clone)]
pub struct ProblemParts(pub Vec<SharedPart>);

impl ProblemParts {
    pub fn lines(&self) -> Vec<SettingText> {
        self.0.iter().flat_map(|part| part.lines()).collect()
    }

    pub fn sizes(&self) -> Option<Sizes> {
        self.0.iter().find_map(|part| part.sizes())
    }

    /// A new problem, with every part drawn afresh.
    pub fn drawn(&self, size: usize, rng: &mut SeededRng) -> Self {
        Self(self.0.iter().map(|part| part.drawn(size, rng)).collect())
    }

    fn with(&self, index: usize, part: SharedPart) -> Self {
        let mut parts = self.0.clone();
        parts[index] = part;
        Self(parts)
    }

    /// The same parts, but with a world that is drawn by changing the example's.
    pub fn after_example(&self) -> Option<Self> {
        Some(self.with(0, self.0[0].after_example()?))
    }

    /// The problem with a small random change in one part.
    pub fn changed(&self, rng: &mut SeededRng) -> Self {
        let index = if rng.one_in(2) { 0 } else { rng.below(self.0.len()) };
        self.with(index, self.0[index].changed(rng))
    }

    /// The problems that are one step simpler.
    pub fn smaller(&self) -> Vec<Self> {
        let of_part = |index: usize| self.0[index].smaller().into_iter().map(move |part| self.with(index, part));
        (0..self.0.len()).flat_map(of_part).collect()
    }

    /// Chance alone may well give a problem without a path, but hardly one of the other two.
    pub fn edge_case(&self, edge_case: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<Self> {
        let drawn = self.drawn(size, rng);
        let made =
            (0..self.0.len()).find_map(|index| Some(drawn.with(index, self.0[index].edge_case(edge_case, size, rng)?)));
        made.or((edge_case == EdgeCase::NoPath).then_some(drawn))
    }
}
