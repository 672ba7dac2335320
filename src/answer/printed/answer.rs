//! What a program said, as it was read.

use std::collections::BTreeMap;

use crate::base::number::Number;
use crate::check::matching::{Interned, Omitted, PrintedStep, StatedCosts, Unreadable};
use crate::check::model::{Measure, ResultValue, Results};
use crate::solve::search::State;

/// The results that a program stated, as they were read. Nothing in it has been checked yet.
#[derive(Clone, Default)]
pub struct Answer {
    pub solved: Option<bool>,
    /// As they were printed, which shows their precision.
    pub numbers: BTreeMap<Measure, String>,
    /// `None` for what is no state of this world.
    pub states: BTreeMap<Measure, Interned<Option<State>>>,
    pub moves: Option<Interned<String>>,
    pub trace: Option<Interned<PrintedStep>>,
    /// Whether it judges the heuristic to be `Admissible`, and `Consistent`.
    pub properties: BTreeMap<Measure, bool>,
    /// The h of some states, as it was printed.
    pub estimates: BTreeMap<State, String>,
    pub order_origin: OrderOrigin,
    /// Why a watched search has no order and no counts.
    pub why_uncounted: Option<String>,
    pub omitted: Omitted,
    pub costs: StatedCosts,
    /// How the answer goes against itself, whatever the problem is.
    pub contradiction: Option<String>,
    /// For each list, items that were left unread just before it and just after it. If the list lacks that end,
    /// the answer is unreadable there, and not wrong.
    pub unread: BTreeMap<Measure, [Option<Unreadable>; 2]>,
}

/// Where the order of an answer comes from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OrderOrigin {
    /// It is the program's own word.
    #[default]
    Stated,
    /// `scn` saw the program ask for the children of these states.
    Watched,
    /// The same, but the program also searched from the goal, so its steps are not those of any search here.
    WatchedBothWays,
}

impl Answer {
    /// What a program says that has found `results`, and states those that are `wanted`. A trace is left out.
    pub fn of_results(results: &Results, wanted: impl Fn(Measure) -> bool) -> Self {
        let mut answer = Self::default();
        for (&measure, result_value) in results {
            match result_value {
                ResultValue::Bool(truth) if measure.is_of_heuristic() => {
                    answer.properties.extend(wanted(measure).then_some((measure, *truth)))
                }
                ResultValue::Bool(solved) if wanted(measure) || !solved => answer.solved = Some(*solved),
                _ if !wanted(measure) => {}
                ResultValue::Number(number) => drop(answer.numbers.insert(measure, number.in_full())),
                ResultValue::States(states) => {
                    drop(answer.states.insert(measure, states.iter().cloned().map(Some).collect()))
                }
                ResultValue::Words(moves) if measure == Measure::Moves => {
                    answer.moves = Some(moves.iter().cloned().collect())
                }
                ResultValue::Words(_) | ResultValue::Bool(_) => {}
            }
        }
        answer
    }

    /// The results that it states outright.
    pub fn stated(&self) -> Vec<Measure> {
        let others = [
            self.solved.map(|_| Measure::Solved),
            self.moves.as_ref().map(|_| Measure::Moves),
            self.trace.as_ref().map(|_| Measure::Trace),
        ];
        let keyed = self.numbers.keys().chain(self.states.keys()).chain(self.properties.keys());
        keyed.copied().chain(others.into_iter().flatten()).collect()
    }

    /// How many items its lists have in all.
    pub fn size(&self) -> usize {
        let others = [self.moves.as_ref().map(Interned::len), self.trace.as_ref().map(Interned::len)];
        self.states.values().map(Interned::len).chain(others.into_iter().flatten()).sum()
    }

    pub fn says_no_path(&self) -> bool {
        self.solved == Some(false)
    }

    /// Whether any problem like this one could have these values.
    pub(super) fn is_possible(&self) -> bool {
        self.numbers.values().all(|number| !number.starts_with('-'))
            && self.states.values().flat_map(Interned::distinct).all(Option::is_some)
    }

    /// Takes in what another part of the form has read. A result that both have must be the same.
    pub fn absorb(&mut self, other: Self) {
        let mut agree = |measure: Measure, is_same: bool| {
            if !is_same {
                self.contradiction = Some(format!("the answer gives two different values for `{}`", measure.name()));
            }
        };
        if let Some(solved) = other.solved {
            agree(Measure::Solved, self.solved.replace(solved).is_none_or(|earlier| earlier == solved));
        }
        for (measure, number) in other.numbers {
            let value = Number::parse(&number);
            agree(measure, self.numbers.insert(measure, number).is_none_or(|earlier| Number::parse(&earlier) == value));
        }
        for (measure, states) in other.states {
            agree(measure, self.states.get(&measure).is_none_or(|earlier| earlier.iter().eq(states.iter())));
            self.states.insert(measure, states);
        }
        if let Some(moves) = other.moves {
            agree(Measure::Moves, self.moves.as_ref().is_none_or(|earlier| earlier.iter().eq(moves.iter())));
            self.moves = Some(moves);
        }
        for (property, truth) in other.properties {
            agree(property, self.properties.insert(property, truth).is_none_or(|earlier| earlier == truth));
        }
        for (state, h) in other.estimates {
            let value = Number::parse(&h);
            if self.estimates.insert(state, h).is_some_and(|earlier| Number::parse(&earlier) != value) {
                self.contradiction = Some("the answer gives two different values for one state's h".into());
            }
        }
        self.trace = other.trace.or(self.trace.take());
        if other.omitted != Omitted::Neither {
            self.omitted = other.omitted;
        }
        self.costs.append(other.costs);
        self.contradiction = other.contradiction.or(self.contradiction.take());
        self.unread.extend(other.unread);
    }

    /// The answer that a path is an empty list: there is none, unless no move is needed.
    pub fn of_empty_list(list: Measure, starts_at_goal: bool) -> Self {
        match list {
            Measure::Moves if starts_at_goal => Self { moves: Some(Interned::default()), ..Self::default() },
            Measure::Moves | Measure::Path => Self { solved: Some(false), ..Self::default() },
            _ => Self { states: [(list, Interned::default())].into(), ..Self::default() },
        }
    }
}
