//! The costs that an answer states along its path, with `{step_cost}` and `{g}`.

use std::sync::Arc;

use crate::base::number::Number;

/// The costs of one path, in the order of its steps. Copies share their memory.
#[derive(Clone, Default)]
pub struct StatedCosts {
    entries: Arc<Vec<CostEntry>>,
    /// All the numbers as they were printed, one after another.
    digits: Arc<String>,
}

/// A [`StatedCost`] as it is stored.
#[derive(Clone, Copy)]
struct CostEntry {
    step: u32,
    is_total: bool,
    /// Where its number ends in `digits`.
    end: u32,
}

/// One `{step_cost}` or `{g}`.
pub struct StatedCost<'a> {
    /// How many moves have been made by then.
    pub step: usize,
    /// It is a `{g}`.
    pub is_total: bool,
    pub written: &'a str,
}

impl StatedCost<'_> {
    /// The value that it stands for, where the move costs `cost` and brings the path's to `total`.
    pub fn meant(&self, cost: Number, total: Number) -> Number {
        if self.is_total { total } else { cost }
    }
}

impl StatedCosts {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn push(&mut self, StatedCost { step, is_total, written }: StatedCost) {
        Arc::make_mut(&mut self.digits).push_str(written);
        Arc::make_mut(&mut self.entries).push(CostEntry { step: step as u32, is_total, end: self.digits.len() as u32 });
    }

    /// Takes in those of another list of the same path's steps.
    pub fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else if !other.is_empty() {
            let own = std::mem::take(self);
            let mut all: Vec<StatedCost> = own.iter().chain(other.iter()).collect();
            all.sort_by_key(|cost| cost.step);
            all.into_iter().for_each(|cost| self.push(cost));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = StatedCost<'_>> {
        (0..self.entries.len()).map(|index| self.get(index))
    }

    pub fn of_step(&self, step: usize) -> impl Iterator<Item = StatedCost<'_>> {
        let first = self.entries.partition_point(|entry| (entry.step as usize) < step);
        (first..self.entries.len()).map(|index| self.get(index)).take_while(move |cost| cost.step == step)
    }

    fn get(&self, index: usize) -> StatedCost<'_> {
        let CostEntry { step, is_total, end } = self.entries[index];
        let start = index.checked_sub(1).map_or(0, |before| self.entries[before].end);
        StatedCost { step: step as usize, is_total, written: &self.digits[start as usize..end as usize] }
    }
}
