//! A run's starts and goals.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::base_world::WorldKind;
use super::space::{Endpoint, PlaceSpace};
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::{Environment, Resolution, Type, Value};
use crate::lang::syntax::{Expr, Key, Quantifier, Setting, SettingValue, Settings};
use crate::solve::search::State;

/// A set of states, in the order in which they are written.
type States = IndexSet<State, FxBuildHasher>;

/// The starts and the goals of a run as places or boards, before any variables are added to them.
pub struct Endpoints<'a> {
    /// Whether a state has a cell, a node or a board. False without a world, and under `start none`.
    pub has_place: bool,
    /// `None` after an error, and empty if states have no place.
    pub starts: Option<Vec<State>>,
    /// What `start` is in an expression.
    pub start: Resolution<(Value, Type)>,
    /// `None` after an error, and empty under `goal when`.
    pub goals: Option<States>,
    /// Whether a goal state must be at one of `goals`. False under `goal when` and `goal all`.
    pub is_at_goals: bool,
    /// Where `goal all` is written, if it is.
    pub visits_all: Option<&'a Span>,
    /// The goal's `when`.
    pub condition: Option<&'a Expr>,
}

impl<'a> Endpoints<'a> {
    /// `name` is where the run is named.
    pub fn new(
        kind: &WorldKind,
        settings: &'a Settings,
        name: &Span,
        environment: Environment,
        errors: &mut Diagnostics,
    ) -> Self {
        let goal = settings.get(&Key::Goal);
        let (quantifier, has_states, condition) = match goal.map(|goal| &goal.value) {
            Some(SettingValue::States { quantifier, states, condition }) => {
                (*quantifier, !states.is_empty(), condition.as_ref())
            }
            _ => (Quantifier::Unstated, true, None),
        };
        let mut endpoints = Self {
            has_place: !matches!(kind, WorldKind::Nothing) && !is_start_none(environment),
            starts: None,
            start: Resolution::Broken,
            goals: None,
            is_at_goals: has_states && quantifier != Quantifier::All,
            visits_all: goal.map(|goal| &goal.span).filter(|_| quantifier == Quantifier::All),
            condition,
        };
        match (kind, settings.get(&Key::World)) {
            (WorldKind::Broken, _) => {}
            (WorldKind::Board(puzzle), _) => {
                (endpoints.starts, endpoints.goals) =
                    (Some(vec![puzzle.start.clone()]), Some(States::from_iter([puzzle.goal.clone()])));
                endpoints.start = Resolution::Refused("a puzzle's start is a board, which is no value");
            }
            (WorldKind::Places(places), Some(world)) if endpoints.has_place => {
                endpoints.find_places(&**places, &world.span, has_states, environment, errors)
            }
            (WorldKind::Places(_) | WorldKind::Nothing, world) => {
                if let Some(start) = settings.get(&Key::Start).filter(|_| world.is_none()) {
                    let error = Diagnostic::at(&start.span, "a scenario without a world takes no `start`");
                    errors
                        .push(error.help("its first state is the first value of each variable: `state NAME = VALUE`"));
                }
                (endpoints.starts, endpoints.start) = (Some(Vec::new()), Resolution::Refused("a state has no place"));
                let help = "write `goal when CONDITION`";
                endpoints.goals = errors.keep(match goal {
                    None => Err(Diagnostic::at(name, "this run has no goal").help(help).omission()),
                    Some(goal) if has_states => {
                        Err(Diagnostic::at(&goal.span, "a state has no place here, so the goal is a condition")
                            .help(help))
                    }
                    Some(_) => Ok(States::default()),
                });
                (endpoints.is_at_goals, endpoints.visits_all) = (false, None);
            }
        }
        endpoints
    }

    fn find_places(
        &mut self,
        places: &dyn PlaceSpace,
        world: &Span,
        has_goals: bool,
        environment: Environment,
        errors: &mut Diagnostics,
    ) {
        let settings = environment.settings;
        let find = |key: Key, start: &Resolution<(Value, Type)>, may_be_none: bool| {
            let end = Endpoint::of(key.clone(), settings, world);
            let found = places.endpoint_places(&end, Environment { start, ..environment })?;
            if found.is_empty() && !may_be_none {
                return Err(Diagnostic::at(
                    settings.get(&key).map_or(world, |setting| &setting.span),
                    format!("this gives no {}: the collection is empty", end.role),
                ));
            }
            Ok(found.into_iter().map(State::Place).collect::<States>())
        };
        self.starts =
            errors.keep(find(Key::Start, &Resolution::Refused("it depends on the start"), false)).map(Vec::from_iter);
        if let Some(starts) = &self.starts {
            self.start = Resolution::Given((places.value_of(starts[0].expect_place()), places.place_type()));
        }
        let goals =
            if has_goals { find(Key::Goal, &self.start, self.visits_all.is_some()) } else { Ok(States::default()) };
        self.goals = errors.keep(goals.and_then(|goals| one_unless_quantified(goals, world, settings)));
    }
}

/// Whether the run has `start none`, and no node or `let` is called `none`.
fn is_start_none(Environment { settings, builtins, .. }: Environment) -> bool {
    let Some(SettingValue::States { states, .. }) = settings.form(&Key::Start) else { return false };
    let is_written = states.len() == 1 && states[0].name() == Some("none");
    is_written && builtins.node("none").is_none() && settings.binding("none").is_none()
}

/// Refuses several goals, unless `any` or `all` says what to do with them.
fn one_unless_quantified(goals: States, world: &Span, settings: &Settings) -> Result<States, Diagnostic> {
    let (span, named) = match settings.get(&Key::Goal) {
        _ if goals.len() <= 1 => return Ok(goals),
        Some(Setting {
            value: SettingValue::States { quantifier: Quantifier::Unstated, states, .. }, span, ..
        }) => (span, Some(states[0].span.to(&states[states.len() - 1].span))),
        Some(_) => return Ok(goals),
        None => (world, None),
    };
    let named = named.as_ref().map_or("\"G\"", Span::text);
    Err(Diagnostic::at(span, format!("there are {} goals", goals.len()))
        .help(format!("to stop at the first one that is reached, write `goal any {named}`"))
        .help(format!("to visit every one, write `goal all {named}`")))
}
