//! Evaluates compiled expressions on a state or a move, by asking the world for the names that they read.

use super::formula::Formula;
use super::input::{CellRole, EvalContext, Input};
use super::space::Space;
use crate::base::number::Number;
use crate::lang::expr::{Fault, Value};
use crate::solve::search::{State, Visit};

impl<'a> EvalContext<'a> {
    /// The context of a state that the search has reached, with its g, h and depth.
    pub fn of_visit(space: &dyn Space, visit: &'a Visit) -> Self {
        Self { visit: Some(visit), ..space.context_of_state(&visit.state) }
    }

    /// The value of a name. Those of the search and of variables are read here, and the rest by the world.
    #[inline]
    pub fn read(&self, space: &dyn Space, input: &Input) -> Result<Value, Fault> {
        let of_visit = |part: fn(&Visit) -> Number| {
            self.visit.map(|visit| Value::Number(part(visit))).ok_or_else(|| input.foreign())
        };
        match input {
            Input::G => of_visit(|visit| visit.g),
            Input::H => of_visit(|visit| visit.h),
            Input::F => of_visit(Visit::f),
            Input::Depth => of_visit(|visit| visit.depth.into()),
            Input::Count => Ok(Value::number(self.count)),
            Input::StateText => Ok(Value::text(self.state_text)),
            Input::Variable(index) => self.variables.get(*index).cloned().ok_or_else(|| input.foreign()),
            Input::Parameter(index) => self.parameters.get(*index).cloned().ok_or_else(|| input.foreign()),
            _ => space.read(input, self),
        }
    }
}

impl Formula {
    /// Its value for a state. If it reads the goal, that is the least over those `goals` that are places.
    pub fn least_over<'g>(
        &self,
        goals: impl IntoIterator<Item = &'g State>,
        context: &EvalContext,
        space: &dyn Space,
    ) -> Result<Number, Fault> {
        let at = |context: &EvalContext| self.term.number(&|input| context.read(space, input));
        let mut least: Option<Number> = None;
        for goal in goals.into_iter().filter_map(State::place).take_while(|_| self.reads_goal) {
            let value = at(&EvalContext { places: [context.place(CellRole::Here), goal], ..*context })?;
            least = Some(least.map_or(value, |least| least.min(value)));
        }
        least.map_or_else(|| at(context), Ok)
    }

    pub fn is_true(&self, context: &EvalContext, space: &dyn Space) -> Result<bool, Fault> {
        self.term.truth(&|input| context.read(space, input))
    }
}
