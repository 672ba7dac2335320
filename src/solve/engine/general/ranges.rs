//! What a problem's variables are expected to hold.

use std::any::Any;

use super::packing::{Packing, with_values};
use super::translate::ValuePool;
use super::unsupported::{Unsupported, UnsupportedReason};
use super::value_range::{Growth, ValueRange};
use crate::lang::expr::Value;
use crate::solve::search::State;
use crate::solve::world::{Members, Problem, Variable, Variables};

/// A larger domain is only a limit, and says little about what the variable will hold.
const MOST_MEMBERS: usize = 4096;
const MOST_FIELDS: usize = 4096;
/// A text that the moves make is packed letter by letter once it has more values than this.
const MOST_MADE_TEXTS: usize = 4;

/// The current guess at the values of each variable, from which a [`Packing`] is made. It lasts from one compilation to
/// the next.
#[derive(Clone)]
pub struct VariableRanges<'a> {
    problem: &'a Problem,
    /// It is empty for a board, whose tiles are packed as one undeclared variable.
    variables: &'a [Variable],
    pub by_variable: Vec<ValueRange>,
    /// By variable: whether a move makes its texts by joining or reversing others.
    pub makes_text: Vec<bool>,
    /// How often the ranges have been widened to what the moves seem able to make.
    pub rounds: usize,
    /// A real state on which to measure the plain evaluator: the first start, or the last that was out of range.
    pub sample: State,
    /// The index of the variable that was widened last, which is blamed if packing fails.
    widened: usize,
}

impl<'a> VariableRanges<'a> {
    pub fn of_starts(problem: &'a Problem) -> Self {
        let rules: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        let sample = problem.starts[0].clone();
        let by_variable = vec![ValueRange::Nothing; with_values(&sample, <[Value]>::len)];
        let variables = rules.map_or(&[][..], |rules| &rules.variables);
        let makes_text = vec![false; by_variable.len()];
        let mut ranges = Self { problem, variables, by_variable, makes_text, rounds: 0, sample, widened: 0 };
        ranges.include(problem.starts.iter().flat_map(|start| ranges_of(problem, start)), Growth::Exact);
        ranges
    }

    /// Makes room for a state that had none, and for more like it.
    pub fn widen(&mut self, state: State) {
        self.include(ranges_of(self.problem, &state), Growth::Generous);
        self.sample = state;
    }

    /// Widens the variables to include `ranges`, each of which comes with its variable's index.
    pub fn include(&mut self, ranges: impl IntoIterator<Item = (usize, ValueRange)>, growth: Growth) {
        let before = self.by_variable.clone();
        for (index, range) in ranges {
            self.by_variable[index].include(&range, growth);
        }
        for (index, variable) in self.variables.iter().enumerate() {
            if self.by_variable[index] != before[index] {
                if self.makes_text[index] {
                    self.by_variable[index].spell_out(if growth == Growth::Generous { 0 } else { MOST_MADE_TEXTS });
                }
                self.fit_to_domain(index, variable);
                self.widened = index;
            }
        }
    }

    /// A variable with a small domain gets just that as its range.
    fn fit_to_domain(&mut self, index: usize, variable: &Variable) {
        let Some(domain) = &variable.domain else { return };
        let members = ValuePool::new(match &domain.members {
            &Members::Between(low, high) if high - low < MOST_MEMBERS as i64 => {
                (low..=high).map(Value::number).collect()
            }
            Members::Listed(members) if members.len() <= MOST_MEMBERS => members.iter().cloned().collect(),
            _ => return,
        });
        let mut member = ValueRange::Nothing;
        for value in members.iter() {
            member.include(&ValueRange::of_value(value, self.problem.space.backdrop()), Growth::Exact);
        }
        self.by_variable[index].fit_to(&members, &member, variable.kind.depth().saturating_sub(domain.kind.depth()));
    }

    pub fn packing(&self) -> Result<Packing, Unsupported> {
        match self.by_variable.iter().position(|range| range.size() > MOST_FIELDS) {
            Some(index) => Err(self.unsupported_at(index, UnsupportedReason::Unpackable)),
            None => Packing::new(self.problem, &self.by_variable)
                .map_err(|reason| self.unsupported_at(self.widened, reason)),
        }
    }

    /// The refusal for a search that has had to start again too often.
    pub fn ever_growing(&self) -> Unsupported {
        self.unsupported_at(self.widened, UnsupportedReason::EverGrowing)
    }

    fn unsupported_at(&self, index: usize, reason: UnsupportedReason) -> Unsupported {
        Unsupported { reason, span: self.variables.get(index).map(|variable| variable.span.clone()) }
    }
}

fn ranges_of(problem: &Problem, state: &State) -> Vec<(usize, ValueRange)> {
    let range = |value: &Value| ValueRange::of_value(value, problem.space.backdrop());
    with_values(state, |values| values.iter().map(range).enumerate().collect())
}
