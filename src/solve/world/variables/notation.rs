//! How states with variables are written, printed and read.

use super::partwise::PartwiseReader;
use super::recognised::{ShownStates, declared_move_reader};
use super::{DeclaredMove, Variables};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, series};
use crate::base::words::{MoveReader, Tokens};
use crate::lang::expr::{Environment, Fault, Type, Value, located};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::search::State;
use crate::solve::world::names::{RunFeatures, parts_written};
use crate::solve::world::space::{Notation, ParsedState, PlaceNotation, PlaceSpace, StateReader, Successors};

impl Variables {
    /// Its parts in brackets, unless it has just one.
    fn written(
        &self,
        state: &State,
        place: impl Fn(&dyn PlaceSpace, &State) -> String,
        value: impl Fn(&Value) -> String,
    ) -> String {
        let place = self.places().map(|places| place(places, &state.bare()));
        match &place.into_iter().chain(state.values().iter().map(value)).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            parts => format!("({})", parts.join(", ")),
        }
    }

    pub(super) fn without_show(&self, state: &State) -> String {
        self.written(state, |places, place| places.show(place), Value::to_string)
    }

    fn whole_state_from_json(&self, json: &serde_json::Value) -> Option<State> {
        let count = usize::from(self.has_place) + self.variables.len();
        let parts = if count == 1 { std::slice::from_ref(json) } else { json.as_array()? };
        let mut parts = (parts.len() == count).then(|| parts.iter())?;
        let place = match self.places() {
            Some(places) => places.state_from_json(parts.next()?).state()?.place(),
            None => None,
        };
        let values = parts.zip(&self.variables).map(|(part, variable)| self.value_from_json(part, &variable.kind));
        Some(State::new(place, values.collect::<Option<_>>()?))
    }

    fn value_from_json(&self, json: &serde_json::Value, kind: &Type) -> Option<Value> {
        let whole = |json: &serde_json::Value| Number::parse(&json.to_string())?.as_whole();
        let items = |item: &Type| -> Option<Vec<Value>> {
            json.as_array()?.iter().map(|json| self.value_from_json(json, item)).collect()
        };
        match kind {
            Type::Number => whole(json).map(Value::number),
            Type::Bool => json.as_bool().map(Value::Bool),
            Type::Text => json.as_str().map(Value::text),
            Type::Cell => match &json.as_array()?[..] {
                [first, second] => Some(Value::Cell(whole(first)?, whole(second)?)),
                _ => None,
            },
            Type::Node => {
                let graph = self.world.as_ref()?;
                Some(graph.value_of(graph.state_from_json(json).state()?.place()?))
            }
            Type::List(item) => Value::list(items(item)?).ok(),
            Type::Set(item) => Value::set(items(item)?).ok(),
            Type::Edge | Type::Open(_) | Type::Unknown => None,
        }
    }

    fn is_place_alone(&self, state: &State) -> bool {
        state.values().len() < self.variables.len()
    }

    fn wrong_parts(&self, expr: &Expr) -> Diagnostic {
        let place = self.has_place.then(|| "its place".into());
        let variables = self.variables.iter().map(|variable| quote(&variable.name));
        let parts: Vec<String> = place.into_iter().chain(variables).collect();
        let message = format!("a state has {}: {}", count(parts.len(), "part"), series(&parts, "and"));
        let error = Diagnostic::at(&expr.span, message);
        match self.starts.first() {
            Some(start) => error.help(format!("the start is written {}", quote(&self.literal(start)))),
            None => error,
        }
    }
}

fn json_of(value: &Value) -> serde_json::Value {
    match value {
        Value::Number(number) => number.as_whole().into(),
        Value::Bool(truth) => (*truth).into(),
        Value::Text(_) | Value::Node(_) => value.to_string().into(),
        Value::Cell(first, second) => serde_json::json!([first, second]),
        Value::List(items) | Value::Set(items) => items.iter().map(json_of).collect(),
    }
}

impl Notation for Variables {
    fn state(&self, expr: &Expr, environment: Environment) -> Result<Option<State>, Diagnostic> {
        let features =
            RunFeatures { variables: self.variables.clone(), has_place: self.has_place, has_goal_places: false };
        let resolved = environment.settings.resolve(expr);
        let is_of_several = match &resolved.kind {
            ExprKind::Tuple(_) => true,
            // On a grid, a pair may be just a cell.
            ExprKind::Pair(parts) => {
                environment.builtins.pair().is_none() || matches!(parts[0].kind, ExprKind::Pair(_))
            }
            _ => false,
        };
        let parts = match (parts_written(resolved, &features, environment), self.places()) {
            (Some(parts), _) => parts,
            (None, _) if is_of_several => return Err(self.wrong_parts(expr)),
            (None, Some(places)) => return places.state(expr, environment),
            (None, None) if self.variables.len() == 1 => std::slice::from_ref(expr),
            (None, None) => return Err(self.wrong_parts(expr)),
        };
        let (place, parts) = match self.places() {
            Some(places) => (places.state(&parts[0], environment)?.and_then(|state| state.place()), &parts[1..]),
            None => (None, parts),
        };
        let mut values = Vec::new();
        for (part, variable) in parts.iter().zip(&self.variables) {
            let value = environment
                .constant(part, &variable.kind)
                .map_err(|error| error.note(format!("this part of the state is `{}`", variable.name)))?;
            let value = value.ok_or_else(|| self.wrong_parts(expr).omission())?;
            values.push(variable.stored(value).map_err(|error| *located(error, &part.span))?);
        }
        Ok((place.is_some() || !self.has_place).then(|| State::new(place, values)))
    }

    fn variable_names(&self) -> Vec<&str> {
        self.variables.iter().map(|variable| variable.name.as_str()).collect()
    }

    /// A `show` of several lines is a picture, which a sentence has no room for.
    fn show(&self, state: &State) -> String {
        self.print(state).ok().filter(|text| !text.contains('\n')).unwrap_or_else(|| self.without_show(state))
    }

    fn print(&self, state: &State) -> Result<String, Fault> {
        let Some(show) = self.show.as_ref().filter(|_| !self.is_place_alone(state)) else {
            return Ok(self.without_show(state));
        };
        let context = self.context_of_state(state);
        show.print(&|input| context.read(self, input)).map_err(|mut error| {
            error.message = format!("{} in `show` of {}", error.message, self.without_show(state));
            error
        })
    }

    fn literal(&self, state: &State) -> String {
        self.written(state, |places, place| places.literal(place), Value::literal)
    }

    fn json(&self, state: &State) -> serde_json::Value {
        let mut parts: Vec<_> = self
            .places()
            .map(|places| places.json(&state.bare()))
            .into_iter()
            .chain(state.values().iter().map(json_of))
            .collect();
        if parts.len() == 1 { parts.remove(0) } else { parts.into() }
    }

    /// The place alone, if there is one.
    fn state_words(&self, state: &State) -> Vec<Vec<String>> {
        self.places().map_or_else(
            || vec![state.values().iter().flat_map(Value::words).collect()],
            |places| places.state_words(state),
        )
    }

    fn place_notation(&self) -> Option<PlaceNotation<'_>> {
        self.places()?.place_notation()
    }

    fn state_from_json(&self, json: &serde_json::Value) -> ParsedState {
        let place_alone = self.places().map_or(ParsedState::Nonsense, |places| places.state_from_json(json));
        self.whole_state_from_json(json).map_or(place_alone, ParsedState::State)
    }

    fn state_from_words(&self, words: &[&str]) -> ParsedState {
        self.places().map_or(ParsedState::Nonsense, |places| places.state_from_words(words))
    }

    fn state_readers(&self) -> Vec<Box<dyn StateReader + '_>> {
        // Any word could be a text, so a state of texts alone is known only by being one that can be reached.
        let is_all_text = !self.has_place && self.variables.iter().all(|variable| variable.kind == Type::Text);
        let mut readers: Vec<Box<dyn StateReader>> = Vec::new();
        if self.show.is_some() || is_all_text {
            readers.push(Box::new(ShownStates::new(self)));
        }
        if !self.variables.is_empty() && !is_all_text {
            readers.extend([true, false].map(|has_brackets| Box::new(PartwiseReader::new(self, has_brackets)) as _));
        }
        readers
    }

    fn resembles(&self, printed: &State, state: &State) -> bool {
        let look_alike =
            || self.print(printed).is_ok_and(|text| self.print(state).is_ok_and(|expected| expected == text));
        state.matches(printed) || (self.show.is_some() && !self.is_place_alone(printed) && look_alike())
    }

    fn move_reader<'a>(&'a self, tokens: &'a Tokens) -> MoveReader<'a> {
        let steps = self.places().map_or(Box::new(|_| None) as MoveReader, |places| places.move_reader(tokens));
        if self.declared.is_empty() { steps } else { declared_move_reader(self, tokens, steps) }
    }

    /// A declared move hides an initial such as `R`.
    fn is_spelling_of(&self, word: &str, name: &str) -> bool {
        let is_declared = |name: &str| self.declared.iter().any(|declared| declared.name == name);
        word == name
            || (!is_declared(word)
                && !is_declared(name)
                && self.places().is_some_and(|places| places.is_spelling_of(word, name)))
    }

    fn move_suggestions(&self, word: &str) -> Option<Vec<String>> {
        let may_be_called_so =
            |declared: &DeclaredMove| match (&declared.label, word.strip_prefix(&declared.name)) {
                (Some(_), _) => true,
                (None, rest) => rest.is_some_and(|rest| {
                    if declared.parameters.is_empty() { rest.is_empty() } else { rest.starts_with('(') }
                }),
            };
        let steps = self.places().map_or(Some(Vec::new()), |places| places.move_suggestions(word))?;
        let example = |declared: &DeclaredMove| {
            format!("{}{}", declared.name, if declared.parameters.is_empty() { "" } else { "(…)" })
        };
        (!self.declared.iter().any(may_be_called_so)).then(|| self.declared.iter().map(example).chain(steps).collect())
    }
}
