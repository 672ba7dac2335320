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

#[derive(Clone)]
pub struct VariableRanges<'a> {
    problem: &'a Problem,
    /// None for a board.
    variables: &'a [Variable],
    pub shapes: Vec<ValueRange>,
    /// How often the shapes have been widened to what the moves seem able to make.
    pub rounds: usize,
    /// The state that was taken in last.
    pub sample: State,
    /// The variable that was widened last.
    widened: usize,
}

impl<'a> VariableRanges<'a> {
    pub fn of_starts(problem: &'a Problem) -> Self {
        let rules: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        let sample = problem.starts[0].clone();
        let shapes = vec![ValueRange::Nothing; with_values(&sample, <[Value]>::len)];
        let variables = rules.map_or(&[][..], |rules| &rules.variables);
        let mut forecast = Self { problem, variables, shapes, rounds: 0, sample, widened: 0 };
        let shapes = problem.starts.iter().flat_map(|start| shapes_of(problem, start));
        forecast.take_in(shapes, Growth::Exact);
        forecast
    }

    /// Makes room for a state that had none, and for more like it.
    pub fn widen(&mut self, state: State) {
        self.take_in(shapes_of(self.problem, &state), Growth::Generous);
        self.sample = state;
    }

    /// Each shape comes with the index of its variable.
    pub fn take_in(&mut self, shapes: impl IntoIterator<Item = (usize, ValueRange)>, growth: Growth) {
        let before = self.shapes.clone();
        shapes.into_iter().for_each(|(index, shape)| self.shapes[index].take_in(&shape, growth));
        for (index, variable) in self.variables.iter().enumerate() {
            if self.shapes[index] != before[index] {
                self.hold_to_domain(index, variable);
                self.widened = index;
            }
        }
    }

    fn hold_to_domain(&mut self, index: usize, variable: &Variable) {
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
            member.take_in(&ValueRange::of_value(value, self.problem.space.backdrop()), Growth::Exact);
        }
        self.shapes[index].hold_to(&members, &member, variable.kind.depth().saturating_sub(domain.kind.depth()));
    }

    pub fn packing(&self) -> Result<Packing, Unsupported> {
        match self.shapes.iter().position(|shape| shape.size() > MOST_FIELDS) {
            Some(index) => Err(self.blaming(index, UnsupportedReason::Unpackable)),
            None => Packing::new(self.problem, &self.shapes).map_err(|obstacle| self.blaming(self.widened, obstacle)),
        }
    }

    /// For a search that has had to start again too often.
    pub fn ever_growing(&self) -> Unsupported {
        self.blaming(self.widened, UnsupportedReason::EverGrowing)
    }

    fn blaming(&self, index: usize, obstacle: UnsupportedReason) -> Unsupported {
        Unsupported { obstacle, span: self.variables.get(index).map(|variable| variable.span.clone()) }
    }
}

fn shapes_of(problem: &Problem, state: &State) -> Vec<(usize, ValueRange)> {
    let shape = |value: &Value| ValueRange::of_value(value, problem.space.backdrop());
    with_values(state, |values| values.iter().map(shape).enumerate().collect())
}
