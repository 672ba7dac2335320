//! The moves of a state with variables, and the state that each leads to, in the order that docs/language/variables.md gives.

use std::sync::Arc;

use smallvec::SmallVec;

use super::variable::Variable;
use super::{DeclaredMove, Turn, Update, Variables};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, shorten};
use crate::lang::expr::{Fault, Items, Value, fuel, joined, located, position};
use crate::solve::search::State;
use crate::solve::world::choice::{Action, Blocker, Choice, Choices, Target};
use crate::solve::world::formula::{Formula, point_at_setting};
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::space::{Notation, Successors};

const MOST_CHOICES: usize = 100_000;

impl Variables {
    pub(super) fn choices(&self, state: &State) -> Result<Arc<[Choice]>, Fault> {
        let mut actions = Vec::new();
        for &turn in &self.order {
            match (turn, self.places()) {
                (Turn::Step(index), _) => actions.push(Action::BuiltIn(index)),
                (Turn::Edges, Some(graph)) => actions.extend(graph.moves(state)?.map(|choice| choice.action)),
                (Turn::Edges, None) => {}
                (Turn::Declared(index), _) => self.choose(state, index, &mut Vec::new(), &mut actions)?,
            }
        }
        Ok((0..).zip(actions).map(|(via, action)| Choice { via, action }).collect())
    }

    /// Adds an action for each way to go on from the parameters that are `chosen`.
    fn choose(
        &self,
        state: &State,
        index: u32,
        chosen: &mut Vec<Value>,
        actions: &mut Vec<Action>,
    ) -> Result<(), Fault> {
        let declared = &self.declared[index as usize];
        let Some((name, collection)) = declared.parameters.get(chosen.len()) else {
            if actions.len() >= MOST_CHOICES && !chosen.is_empty() {
                let error = Diagnostic::at(
                    &declared.span,
                    format!("a state has more than the limit of {MOST_CHOICES} choices of moves"),
                );
                return Err(error
                    .help("narrow the collections of the parameters, or split the move into smaller ones")
                    .into());
            }
            actions.push(Action::Declared(index, Items::new(chosen.clone())?));
            return Ok(());
        };
        let context = EvalContext { parameters: chosen, ..self.context_of_state(state) };
        let items = collection.term.evaluate(&|input| context.read(self, input)).and_then(|value| value.items());
        let met = || format!("for the parameter `{name}` of `{}` from {}", declared.call(chosen), self.show(state));
        for item in items.map_err(|error| collection.blame(error, met()))?.iter() {
            fuel::spend(fuel::PER_ITEM).map_err(|error| located(error, &declared.span))?;
            chosen.push(item.clone());
            self.choose(state, index, chosen, actions)?;
            chosen.pop();
        }
        Ok(())
    }

    /// Makes a move. Without `checks_rules`, only walls and the edge of the map block it, and not `allow`, `require` or
    /// a domain.
    fn reach(&self, state: &State, choice: &Choice, checks_rules: bool) -> Result<Target<'_>, Fault> {
        let mut context = self.context_of_move(state, choice, state);
        let (effect, mut place) = match (&choice.action, self.places()) {
            (Action::Declared(index, _), _) => (&self.declared[*index as usize].effect, state.place()),
            (Action::BuiltIn(_), places) => {
                let target = places.expect("only a state with a place has steps").target(state, choice)?;
                let Some(place) = target.state().and_then(|target| target.place()) else {
                    return Ok(Target::Blocked(Blocker::Wall));
                };
                context.places[1] = place;
                (&self.step, Some(place))
            }
        };
        fuel::spend(effect.steps)?;
        if checks_rules
            && let Some(allow @ Formula { span: Some(span), .. }) = &effect.allow
            && !allow.is_true(&context, self).map_err(|error| point_at_setting(error, span))?
        {
            return Ok(Target::Blocked(Blocker::Allow(span)));
        }

        let (mut values, mut moved_to) = (state.values().to_vec(), None);
        for update in &effect.updates {
            self.apply(update, &context, &mut values, &mut moved_to)
                .map_err(|error| point_at_setting(error, &update.span))?;
        }
        if let Some((cell, places)) = moved_to.zip(self.places()) {
            let Some(open) = places.open_place(&cell) else { return Ok(Target::Blocked(Blocker::Wall)) };
            place = Some(open);
        }
        if self.tracks_remaining
            && let (Some(remaining), Some(places), Some(place)) = (values.last_mut(), self.places(), place)
        {
            let (here, unvisited) = (places.value_of(place), remaining.items()?);
            if unvisited.binary_search(&here).is_ok() {
                *remaining = Value::set(unvisited.iter().filter(|place| **place != here).cloned())?;
            }
        }
        for index in effect.updates.iter().filter_map(|update| update.variable).filter(|_| checks_rules) {
            let Variable { name, kind, domain, .. } = &self.variables[index];
            if let Some(domain) = domain.as_ref().filter(|domain| domain.outsider(&values[index], kind).is_some()) {
                return Ok(Target::Blocked(Blocker::Domain { variable: name, domain: &domain.span }));
            }
        }
        let child = State::new(place, values);
        fuel::keep(child.heap_bytes())?;
        fuel::spend(child.heap_bytes() / size_of::<Value>())?;
        if checks_rules
            && let Some(require @ Formula { span: Some(span), .. }) = &self.require
            && !require.is_true(&self.context_of_state(&child), self).map_err(|error| {
                point_at_setting(error, span).note(format!("the new state is {}", self.show(&child)))
            })?
        {
            return Ok(Target::Blocked(Blocker::Require(span)));
        }
        Ok(Target::State(child))
    }

    /// Runs one `next` line. It reads the old state from `context`, and writes to `values` or `moved_to`.
    fn apply(
        &self,
        update: &Update,
        context: &EvalContext,
        values: &mut [Value],
        moved_to: &mut Option<Value>,
    ) -> Result<(), Fault> {
        let read = |input: &Input| context.read(self, input);
        if !update.condition.as_ref().map_or(Ok(true), |condition| condition.truth(&read))? {
            return Ok(());
        }
        let indices: SmallVec<[Value; 2]> =
            update.indices.iter().map(|index| index.evaluate(&read)).collect::<Result<_, _>>()?;
        let value = update.value.evaluate(&read)?;
        match update.variable {
            Some(index) => values[index] = replaced(&values[index], &indices, self.variables[index].stored(value)?)?,
            None => *moved_to = Some(value),
        }
        Ok(())
    }
}

/// `whole` with `item` at the place that `indices` lead to.
fn replaced(whole: &Value, indices: &[Value], item: Value) -> Result<Value, Fault> {
    let Some((index, inner)) = indices.split_first() else { return Ok(item) };
    let mut items = whole.items()?.to_vec();
    let at = position(index, items.len())?;
    items[at] = replaced(&items[at], inner, item)?;
    Value::list(items)
}

impl DeclaredMove {
    /// The move with its arguments, such as `pour(0, 1)`.
    fn call(&self, parameters: &[Value]) -> String {
        if parameters.is_empty() { self.name.clone() } else { format!("{}({})", self.name, joined(parameters, ", ")) }
    }
}

impl Successors for Variables {
    fn moves(&self, state: &State) -> Result<Choices, Fault> {
        self.fixed_choices.clone().map_or_else(|| self.choices(state), Ok).map(Choices::listed)
    }

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault> {
        self.reach(state, choice, true).map_err(|mut error| {
            error.message = format!("{} {}", error.message, self.on_move(state, choice, state));
            error
        })
    }

    fn unblocked_target(&self, state: &State, choice: &Choice) -> Option<State> {
        self.reach(state, choice, false).ok()?.state()
    }

    fn move_name(&self, from: &State, choice: &Choice) -> Result<String, Fault> {
        let Action::Declared(index, parameters) = &choice.action else {
            return self.places().expect("only a state with a place has steps").move_name(from, choice);
        };
        let declared = &self.declared[*index as usize];
        let Some(label) = &declared.label else { return Ok(declared.call(parameters)) };
        let context = self.context_of_move(from, choice, from);
        label.print(&|input| context.read(self, input)).map_err(|mut error| {
            error.message =
                format!("{} in the name of `{}` from {}", error.message, declared.call(parameters), self.show(from));
            located(error, &declared.span)
        })
    }

    fn declared_cost(&self, choice: &Choice) -> Option<&Formula> {
        if let Action::Declared(index, _) = choice.action { Some(&self.declared[index as usize].cost) } else { None }
    }

    fn declared_moves(&self) -> Vec<&str> {
        self.declared.iter().map(|declared| declared.name.as_str()).collect()
    }

    fn on_move(&self, from: &State, choice: &Choice, _: &State) -> String {
        let name = match &choice.action {
            Action::BuiltIn(_) => self.move_name(from, choice).unwrap_or_default(),
            Action::Declared(index, values) => {
                let declared = &self.declared[*index as usize];
                let named = declared
                    .parameters
                    .iter()
                    .zip(values.iter())
                    .map(|((name, _), value)| Value::text(&format!("{name} = {value}")));
                declared.call(&named.collect::<Vec<_>>())
            }
        };
        format!("on the move {} from {}", quote(&name), shorten(&self.show(from), 300))
    }

    fn first_state_at(&self, place: u32) -> State {
        State::new(Some(place), self.starts[0].values().to_vec())
    }

    fn sort_key(&self, state: &State) -> State {
        let place = self.places().and_then(|places| places.sort_key(state).place());
        State::new(place, state.values().to_vec())
    }

    fn context_of_move<'a>(&self, from: &'a State, choice: &'a Choice, to: &'a State) -> EvalContext<'a> {
        let mut context = self.context_of_state(from);
        context.places[1] = to.place().unwrap_or_default();
        match &choice.action {
            Action::BuiltIn(index) => context.via = *index,
            Action::Declared(_, parameters) => context.parameters = parameters,
        }
        context
    }

    /// Where a state has no place, no name reads one.
    fn context_of_state<'a>(&self, state: &'a State) -> EvalContext<'a> {
        EvalContext {
            places: [state.place().unwrap_or_default(); 2],
            variables: state.values(),
            ..EvalContext::default()
        }
    }

    fn branching(&self) -> usize {
        self.fixed_choices.as_ref().map_or(8 + self.order.len(), |choices| choices.len())
    }

    fn is_wall_at(&self, state: &State) -> bool {
        self.places().is_some_and(|places| places.is_wall_at(state))
    }
}
