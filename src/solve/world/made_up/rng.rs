//! Chance that depends on a seed alone, and not on the machine.

use fastrand::Rng;

/// A random number generator that gives the same numbers for a seed on every machine.
pub struct SeededRng(Rng);

impl SeededRng {
    /// The hash is FNV-1a, as the standard library's may change between releases.
    pub fn new(seed: &str) -> Self {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(Rng::with_seed(seed.bytes().fold(0xcbf2_9ce4_8422_2325, mix)))
    }

    /// A number less than `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.u64(..bound.max(1) as u64) as usize
    }

    /// A number from `least` to `most`, both included. `most` wins if it is the lesser.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        most - self.below(most.saturating_sub(least) + 1)
    }

    pub fn whole(&mut self, least: i64, most: i64) -> i64 {
        self.0.i64(least..=most.max(least))
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
