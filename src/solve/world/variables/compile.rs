//! Compiles `next`, `move`, `require` and `show`, and makes the first states.

use std::sync::Arc;

use super::declare::{check_domain, check_no_let};
use super::variable::Variable;
use super::{DeclaredMove, MoveEffect, Turn, Update, Variables};
use crate::base::number::Number;
use crate::base::source::wording::{closest, quote};
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::{Environment, Fault, Items, Lowering, Term, Type, Typed, Value, fault, fuel, located};
use crate::lang::syntax::{Expr, Key, ListedMove, MemberOf, MoveDeclaration, Next, Setting, SettingValue, Settings};
use crate::solve::search::State;
use crate::solve::world::choice::Choice;
use crate::solve::world::direction::Direction;
use crate::solve::world::endpoints::Endpoints;
use crate::solve::world::formula::Formula;
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::names::{NameScope, RunFeatures, SettingKind, is_equal};
use crate::solve::world::space::{Notation, PlaceSpace, Space, Successors};

/// The state space with variables and its start states, as far as they could be made.
pub struct CompiledVariables {
    /// `None` after an error.
    pub space: Option<Arc<dyn Space>>,
    pub starts: Option<Vec<State>>,
    pub warnings: Vec<Diagnostic>,
}

/// The scope in which the moves of a run with variables are lowered.
struct VariableCompiler<'a> {
    names: NameScope<'a>,
    environment: Environment<'a>,
}

/// `names` are those of a state, with the variables that have been declared.
pub fn build(
    world: Option<Arc<dyn PlaceSpace>>,
    endpoints: &Endpoints,
    names: NameScope,
    environment: Environment,
    errors: &mut Diagnostics,
) -> CompiledVariables {
    let Environment { settings, types, .. } = environment;
    let compiler = VariableCompiler { names, environment };
    compiler.infer_types();
    errors.0.extend(names.features.variables.iter().filter_map(|variable| check_domain(variable, types).err()));
    if !endpoints.has_place {
        for setting in settings.iter().filter(|setting| matches!(setting.key, Key::Cost | Key::Allow | Key::Next(..))) {
            let error = Diagnostic::at(
                &setting.span,
                format!("there are no steps here for this `{}` to apply to", setting.keyword()),
            );
            errors.push(error.help("put it into a move: `move NAME { … }`"));
        }
    }
    let (step, declared) = compiler.moves(errors);
    let require = settings
        .expr(&Key::Require)
        .map(|expr| formula(&mut Lowering::new(names, environment, errors), expr, &Type::Bool));
    let show = settings.texts(&Key::Show).first().and_then(|text| errors.keep(environment.text(text)));
    let show = show.map(|text| Lowering::new(names, environment, errors).printed_template(&text));
    let resolved = |variable: &Variable| Variable { kind: types.resolved(&variable.kind), ..variable.clone() };
    let mut space = Variables {
        world,
        has_place: endpoints.has_place,
        variables: names.features.variables.iter().map(resolved).collect(),
        tracks_remaining: endpoints.visits_all.is_some(),
        step,
        declared,
        order: Vec::new(),
        fixed_choices: None,
        require,
        show,
        starts: Vec::new(),
    };
    let is_broken = space.world.is_none() && settings.get(&Key::World).is_some();
    if !is_broken {
        space.order = errors.keep(space.order_of_moves(settings)).unwrap_or_default();
    }
    let starts = if errors.is_empty() { errors.keep(space.first_states(endpoints)).flatten() } else { None };
    if let Some(starts) = &starts {
        space.starts.clone_from(starts);
        space.fixed_choices = errors.keep(space.same_choices().map_err(|error| *error)).flatten();
    }
    CompiledVariables {
        warnings: space.unchanged_variables(),
        space: (!is_broken).then(|| Arc::new(space) as _),
        starts,
    }
}

/// The goal test of `goal all`, whose variable has the index `remaining`.
pub fn and_none_remains(condition: Option<Formula>, remaining: usize) -> Formula {
    let none_remains = is_equal(Input::Variable(remaining), Value::Set(Items::default()).into());
    match condition {
        Some(Formula { term, span, .. }) => {
            Formula::new(Term::And(Box::new([none_remains, Arc::unwrap_or_clone(term)])), span)
        }
        None => Formula::new(none_remains, None),
    }
}

fn formula(lowering: &mut Lowering<NameScope>, expr: &Expr, wanted: &Type) -> Formula {
    Formula::new(lowering.expect(expr, wanted), Some(expr.span.clone()))
}

impl VariableCompiler<'_> {
    /// Only a `next` can put something into an empty collection. So the moves are gone through, and
    /// their errors ignored, until they tell nothing new: what one tells may be what another needs.
    fn infer_types(&self) {
        let kinds =
            || self.names.features.variables.iter().map(|variable| self.environment.types.resolved(&variable.kind));
        let known = || kinds().map(|kind| (kind.depth(), kind.innermost().is_undetermined())).collect::<Vec<_>>();
        for _ in 0..=kinds().filter(|kind| matches!(kind.innermost(), Type::Open(_))).count() * 2 {
            let before = known();
            if before.iter().all(|(_, is_vague)| !is_vague) {
                return;
            }
            self.each_block(&mut Diagnostics::default(), |lowering, block, _| {
                drop(self.updates(lowering, block, true))
            });
            if known() == before {
                return;
            }
        }
    }

    /// Calls `lower` on the scenario's own block if there are steps, and then on each declared move's.
    fn each_block(
        &self,
        errors: &mut Diagnostics,
        mut lower: impl FnMut(&mut Lowering<NameScope>, &Settings, Option<(&MoveDeclaration, Vec<(String, Formula)>)>),
    ) {
        let Self { names, environment } = *self;
        if names.features.has_place {
            lower(&mut Lowering::new(names.within(SettingKind::Move), environment, errors), environment.settings, None);
        }
        for setting in environment.settings.declarations() {
            let SettingValue::Move(declaration) = &setting.value else { continue };
            let block: Settings = declaration.settings.iter().collect();
            let mut lowering = Lowering::new(names, environment, errors);
            lowering.enter_move(&block);
            let mut parameters: Vec<(String, Formula)> = Vec::new();
            for MemberOf { name, collection } in &declaration.parameters {
                let collection = lowering.typed(collection);
                let kind = lowering.item_of(&collection);
                if parameters.iter().any(|(earlier, _)| *earlier == name.text) || block.binding(&name.text).is_some() {
                    lowering
                        .errors
                        .push(Diagnostic::at(&name.span, format!("`{}` is named twice in this move", name.text)));
                }
                lowering.add_move_parameter(&name.text, Input::Parameter(parameters.len()), kind);
                parameters.push((name.text.clone(), Formula::new(collection.term, Some(collection.span))));
            }
            lower(&mut lowering, &block, Some((declaration, parameters)));
        }
    }

    /// The effect of a step, and the declared moves.
    fn moves(&self, errors: &mut Diagnostics) -> (MoveEffect, Vec<DeclaredMove>) {
        let (mut step, mut declared) = (MoveEffect::default(), Vec::new());
        self.each_block(errors, |lowering, block, declaration| {
            let allow = block.expr(&Key::Allow).map(|allow| formula(lowering, allow, &Type::Bool));
            let updates = self.updates(lowering, block, declaration.is_some());
            let terms =
                updates.iter().flat_map(|update| update.indices.iter().chain(&update.condition).chain([&update.value]));
            let steps = 10 + terms.chain(allow.iter().map(|allow| &*allow.term)).map(Term::size).sum::<usize>();
            let effect = MoveEffect { allow, updates, steps };
            let Some((MoveDeclaration { name, label, .. }, parameters)) = declaration else { return step = effect };
            if !self.names.world_names.directions().is_empty() && Direction::named(&name.text).is_some() {
                lowering.errors.push(
                    Diagnostic::at(
                        &name.span,
                        format!("`{}` is a direction on a grid, so a move needs another name", name.text),
                    )
                    .help(format!("it can still be called so: `move go_{0} as \"{0}\" {{ … }}`", name.text)),
                );
            }
            for variable in &self.names.features.variables {
                lowering.errors.0.extend(check_no_let(&variable.name, &variable.span, block).err());
            }
            let cost = block.expr(&Key::Cost).map_or_else(
                || Formula::new(Term::Number(Number::ONE), None),
                |cost| formula(lowering, cost, &Type::Number),
            );
            let label = label.as_ref().and_then(|label| lowering.errors.keep(self.environment.text(label)));
            let label = label.map(|text| lowering.printed_template(&text));
            declared.push(DeclaredMove {
                name: name.text.clone(),
                parameters,
                label,
                effect,
                cost,
                span: name.span.clone(),
            });
        });
        (step, declared)
    }

    fn updates(&self, lowering: &mut Lowering<NameScope>, block: &Settings, is_declared: bool) -> Vec<Update> {
        let mut lines: Vec<(&Next, &Span)> =
            block
                .iter()
                .filter_map(|setting| {
                    if let SettingValue::Next(next) = &setting.value { Some((next, &setting.span)) } else { None }
                })
                .collect();
        // Lines for one name are in order already. This puts the errors of all in written order.
        lines.sort_by_key(|(_, span)| span.range().start);
        let mut updates = Vec::new();
        for (next, span) in lines {
            let update = self.update(lowering, next, span, is_declared);
            updates.extend(lowering.errors.keep(update));
        }
        updates
    }

    fn update(
        &self,
        lowering: &mut Lowering<NameScope>,
        Next { name, indices, value, condition }: &Next,
        span: &Span,
        is_declared: bool,
    ) -> Result<Update, Diagnostic> {
        let RunFeatures { variables, has_place, .. } = self.names.features;
        let refuse = |message: &str, help: &str| Err(Diagnostic::at(&name.span, message).help(help));
        let variable = variables.iter().position(|variable| variable.name == name.text);
        let mut kind = match (variable, name.text.as_str()) {
            (Some(_), "remaining") if !self.environment.settings.declares_variable("remaining") => {
                return refuse(
                    "`remaining` takes no `next`",
                    "`goal all` takes each place out of it when that is reached",
                );
            }
            (Some(index), _) => variables[index].kind.clone(),
            (None, "here") if !has_place => {
                return refuse(
                    "a state has no place here, so there is no `here` to move",
                    "keep the place in a variable",
                );
            }
            (None, "here") if !is_declared => {
                return refuse(
                    "a step's own place is `to`",
                    "to go somewhere else, declare a move: `move NAME { next here = … }`",
                );
            }
            (None, "here") => self.names.world_names.place_type().unwrap_or(Type::Unknown),
            (None, unknown) => {
                let known: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
                let error = Diagnostic::unknown(&name.span, "variable", unknown, &known);
                return Err(if closest(unknown, &known).is_some() {
                    error
                } else {
                    error.help(format!("declare it with `state {unknown} = …`"))
                });
            }
        };
        for _ in indices {
            let whole = Typed { term: Term::Bool(false), kind: kind.clone(), span: name.span.clone() };
            if lowering.resolved(&kind) == Type::Text {
                return Err(lowering
                    .wrong_type(&whole, "a list")
                    .help("a text is changed whole: `t[:i] + \"x\" + t[i + 1:]`"));
            }
            kind = lowering.item_at(&whole)?;
        }
        let reason = (&name.span, if indices.is_empty() { "this is" } else { "this item is" });
        Ok(Update {
            variable,
            indices: indices.iter().map(|index| lowering.expect(index, &Type::Number)).collect(),
            value: lowering.expect_because(value, &kind, Some(reason)),
            condition: condition.as_ref().map(|condition| lowering.expect(condition, &Type::Bool)),
            span: span.clone(),
        })
    }
}

impl Variables {
    fn order_of_moves(&self, settings: &Settings) -> Result<Vec<Turn>, Diagnostic> {
        let declared = (0..self.declared.len() as u32).map(Turn::Declared);
        let steps = match self.world.as_ref().map(|world| world.listed_moves()) {
            Some(None) => return Ok(self.has_place.then_some(Turn::Edges).into_iter().chain(declared).collect()),
            Some(Some(steps)) => steps,
            None => &[],
        };
        let Some(Setting { value: SettingValue::Moves { steps: listed, .. }, span, .. }) = settings.get(&Key::Moves)
        else {
            return Ok((0..steps.len() as u32).filter(|_| self.has_place).map(Turn::Step).chain(declared).collect());
        };
        let mut order = Vec::new();
        for ListedMove { name, legs } in listed {
            let declared_index =
                self.declared.iter().position(|declared| declared.name == name.text).filter(|_| legs.is_empty());
            let step = steps.iter().position(|step| step.name == name.text);
            match (declared_index.map(|index| Turn::Declared(index as u32)), step) {
                (Some(turn), _) if order.contains(&turn) => {
                    return Err(Diagnostic::at(&name.span, format!("the move `{}` is listed twice", name.text)));
                }
                (Some(turn), _) => order.push(turn),
                (None, Some(step)) => order.extend(self.has_place.then_some(Turn::Step(step as u32))),
                (None, None) if self.world.is_none() => {
                    return Err(Diagnostic::unknown(&name.span, "move", &name.text, &self.declared_moves()));
                }
                // The grid has reported it.
                (None, None) => {}
            }
        }
        match self.declared.iter().zip(declared).find(|(_, turn)| !order.contains(turn)) {
            None => Ok(order),
            Some((missing, _)) => Err(Diagnostic::at(
                span,
                format!("`moves` must list every declared move, but `{}` is missing", missing.name),
            )
            .label(&missing.span, "declared here")),
        }
    }

    /// `None` if they rest on an error that has been reported.
    fn first_states(&self, endpoints: &Endpoints) -> Result<Option<Vec<State>>, Diagnostic> {
        let (Some(starts), Some(goals)) = (&endpoints.starts, &endpoints.goals) else { return Ok(None) };
        let declared = &self.variables[..self.variables.len() - usize::from(self.tracks_remaining)];
        let Some(firsts) = declared.iter().map(|variable| variable.first.as_ref()).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let first_state = |place: Option<u32>| {
            let context = EvalContext { places: [place.unwrap_or_default(); 2], ..EvalContext::default() };
            let at = || {
                place.map_or("at the start".into(), |place| {
                    format!("at the start state {}", self.show(&State::Place(place)))
                })
            };
            let mut values = Vec::new();
            for (variable, first) in declared.iter().zip(&firsts) {
                let value =
                    first.term.evaluate(&|input| context.read(self, input)).and_then(|value| variable.stored(value));
                values.push(value.map_err(|error| first.blame(error, at()))?);
            }
            if let Some(places) = self.places().filter(|_| self.tracks_remaining) {
                let unvisited = goals.iter().filter_map(State::place).filter(|goal| Some(*goal) != place);
                values.push(Value::set(unvisited.map(|goal| places.value_of(goal)))?);
            }
            let state = State::new(place, values);
            fuel::keep(state.heap_bytes()).map_err(|error| located(error, &self.variables[0].span))?;
            self.check_start(&state).map(|()| state)
        };
        let places: Vec<Option<u32>> =
            if self.has_place { starts.iter().map(State::place).collect() } else { vec![None] };
        places.into_iter().map(first_state).collect::<Result<_, Fault>>().map(Some).map_err(|error| *error)
    }

    fn check_start(&self, start: &State) -> Result<(), Fault> {
        for (Variable { name, kind, domain, first, span }, value) in self.variables.iter().zip(start.values()) {
            if let Some(domain) = domain
                && let Some(outsider) = domain.outsider(value, kind)
            {
                let span = first.as_ref().and_then(|first| first.span.as_ref()).unwrap_or(span);
                let error = Diagnostic::at(
                    span,
                    format!("`{name}` starts with {}, which is outside its domain", quote(&outsider.literal())),
                );
                return Err(error.label(&domain.span, "its domain").into());
            }
        }
        let Some(require) = &self.require else { return Ok(()) };
        match require.is_true(&self.context_of_state(start), self) {
            Ok(true) => Ok(()),
            Ok(false) => {
                Err(require.blame(fault("`require` is false"), format!("at the start state {}", self.show(start))))
            }
            Err(error) => Err(require.blame(error, format!("at the start state {}", self.show(start)))),
        }
    }

    /// The choices of every state, if no state has its own. Too many of them are then refused before any search.
    fn same_choices(&self) -> Result<Option<Arc<[Choice]>>, Fault> {
        let collections = self.declared.iter().flat_map(|declared| &declared.parameters);
        let mut inputs = collections.flat_map(|(_, collection)| collection.term.inputs());
        let are_same = !self.order.contains(&Turn::Edges) && inputs.all(|input| matches!(input, Input::Parameter(_)));
        are_same.then(|| self.choices(&self.starts[0])).transpose()
    }

    fn unchanged_variables(&self) -> Vec<Diagnostic> {
        let has_steps = self.order.iter().any(|turn| !matches!(turn, Turn::Declared(_)));
        let effects = || self.declared.iter().map(|declared| &declared.effect).chain(has_steps.then_some(&self.step));
        let is_changed =
            |index: usize| effects().flat_map(|effect| &effect.updates).any(|update| update.variable == Some(index));
        let mut warnings = Vec::new();
        for (index, Variable { name, first, span, .. }) in self.variables.iter().enumerate() {
            if first.is_some() && !is_changed(index) {
                let warning = Diagnostic::at(span, format!("nothing changes the variable `{name}`")).warning();
                warnings.push(warning.help(format!("give it a `next {name} = …`, or make it a `let`")));
            }
        }
        warnings
    }
}
