//! What a program said, as it was read.

use std::collections::BTreeMap;

use super::{PrintedStep, Unreadable};
use crate::number::Number;
use crate::run::Measure;
use crate::search::State;

#[derive(Default)]
pub struct Answer {
    pub solved: Option<bool>,
    /// As they were printed, which shows their precision.
    pub numbers: BTreeMap<Measure, String>,
    /// `None` for what is no state of this world.
    pub states: BTreeMap<Measure, Vec<Option<State>>>,
    pub moves: Option<Vec<String>>,
    pub trace: Option<Vec<PrintedStep>>,
    pub omitted: Omitted,
    pub tolls: Vec<Toll>,
    /// How the answer goes against itself, whatever the problem is.
    pub contradiction: Option<String>,
    /// By list.
    pub doubts: BTreeMap<Measure, Doubts>,
    /// Says where it was read, if other parts of the output have the form too.
    pub choice: Option<String>,
}

/// The end of a path that its steps do not print, if they have only `{from}` or only `{to}`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Omitted {
    #[default]
    Neither,
    First,
    Last,
}

/// A `{step_cost}` or a `{g}`.
pub struct Toll {
    /// How many moves have been made by then.
    pub step: usize,
    pub is_total: bool,
    pub written: String,
}

/// Where a list may have more items than were read. They count only if it is not whole as it stands.
#[derive(Default)]
pub struct Doubts {
    pub before: Option<Unreadable>,
    pub after: Option<Unreadable>,
}

impl Toll {
    /// The value that it stands for, where the move costs `cost` and brings the path's to `total`.
    pub fn meant(&self, cost: Number, total: Number) -> Number {
        if self.is_total { total } else { cost }
    }
}

impl Omitted {
    /// The states of `path` that are printed.
    pub fn printed_of<T>(self, path: &[T]) -> &[T] {
        match (self, path) {
            (Self::First, [_, rest @ ..]) | (Self::Last, [rest @ .., _]) => rest,
            _ => path,
        }
    }
}

impl Answer {
    /// The results that it states outright.
    pub fn stated(&self) -> Vec<Measure> {
        let others = [
            self.solved.map(|_| Measure::Solved),
            self.moves.as_ref().map(|_| Measure::Moves),
            self.trace.as_ref().map(|_| Measure::Trace),
        ];
        self.numbers.keys().chain(self.states.keys()).copied().chain(others.into_iter().flatten()).collect()
    }

    /// How many items its lists have in all.
    pub fn size(&self) -> usize {
        let others = [self.moves.as_ref().map(Vec::len), self.trace.as_ref().map(Vec::len)];
        self.states.values().map(Vec::len).chain(others.into_iter().flatten()).sum()
    }

    pub fn says_no_path(&self) -> bool {
        self.solved == Some(false)
    }

    /// Whether any problem like this one could have these values.
    pub(super) fn is_possible(&self) -> bool {
        self.numbers.values().all(|number| !number.starts_with('-'))
            && self.states.values().flatten().all(Option::is_some)
    }

    /// Takes in what another pattern of the form has read.
    pub(super) fn absorb(&mut self, other: Self) {
        self.solved = other.solved.or(self.solved);
        self.numbers.extend(other.numbers);
        self.states.extend(other.states);
        self.moves = other.moves.or(self.moves.take());
        self.trace = other.trace.or(self.trace.take());
        if other.omitted != Omitted::Neither {
            self.omitted = other.omitted;
        }
        self.tolls.extend(other.tolls);
        self.contradiction = other.contradiction.or(self.contradiction.take());
        self.doubts.extend(other.doubts);
        self.choice = other.choice.or(self.choice.take());
    }
}
