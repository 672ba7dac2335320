//! Builds a problem from a run's settings: first the world, then its starts and goals, its variables, and at last the
//! formulas.

use std::sync::{Arc, OnceLock};

use super::assets::Assets;
use super::base_world::{BaseWorld, WorldKind};
use super::endpoints::Endpoints;
use super::formula::Formula;
use super::formula_cache::{CachedFormula, FormulaCache, FormulaKey};
use super::graph::GraphNames;
use super::grid::GridNames;
use super::names::{NameScope, RunFeatures, SettingKind, WorldNames};
use super::no_world::NoWorldNames;
use super::problem::{Goal, Problem};
use super::puzzle::PuzzleNames;
use super::space::Space;
use super::{graph, grid, puzzle, variables};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Sources, Span};
use crate::lang::expr::{Environment, Fuel, Inference, Lowering, Resolution, Term, Type, Value};
use crate::lang::syntax::{Expr, Key, Setting, SettingValue, Settings};

/// The names of each kind of world, so that a message can tell a name of another world from an unknown one.
const ALL_WORLDS: &[&dyn WorldNames] =
    &[&GridNames { moves: Vec::new() }, &PuzzleNames, &GraphNames { has_positions: false }];

/// `None` if there is neither a world nor a variable.
fn base_world(environment: Environment, assets: &Assets, errors: &mut Diagnostics) -> Option<BaseWorld> {
    let settings = environment.settings;
    let base = match settings.get(&Key::World) {
        Some(Setting { value: SettingValue::Grid(form), span, .. }) => {
            grid::build(form, span, environment, &assets.maps, errors)
        }
        Some(Setting { value: SettingValue::Graph(lines), span, .. }) => {
            graph::build(lines, span, environment, &assets.graphs, errors)
        }
        Some(Setting { value: SettingValue::Puzzle, span, .. }) => {
            puzzle::build(span, settings, &assets.sources, errors)
        }
        Some(other) => unreachable!("{:?} sets no world", other.value),
        None if settings.declarations().any(|setting| matches!(setting.key, Key::State(_))) => {
            BaseWorld::new(Box::new(NoWorldNames), Box::new(NoWorldNames), WorldKind::Nothing)
        }
        None => return None,
    };
    refuse_foreign_settings(base.world_names.world(), settings, errors);
    Some(base)
}

/// Reports the settings that only another kind of world has. `name` is this one's, such as "grid".
fn refuse_foreign_settings(name: &str, settings: &Settings, errors: &mut Diagnostics) {
    let form = settings.form(&Key::World);
    let is_foreign = |key: &Key| match key {
        Key::Walls | Key::Values | Key::Coordinates | Key::Corners => !matches!(form, Some(SettingValue::Grid(_))),
        Key::Positions => !has_nodes(settings),
        Key::CountBlank => !matches!(form, Some(SettingValue::Puzzle)),
        _ => matches!(form, Some(SettingValue::Puzzle)) && variables::needs_variables(key),
    };
    for setting in settings.all_but_definitions().filter(|setting| is_foreign(&setting.key)) {
        let mut error = Diagnostic::at(&setting.span, format!("a {name} takes no `{}`", setting.keyword()));
        if let Some(world) = settings.get(&Key::World) {
            error = error.label(&world.span, format!("this makes it a {name}"));
        }
        errors.push(error);
    }
}

/// A problem as far as it could be built. Even after errors, there is enough to check the names in other settings.
pub struct PartialProblem {
    base: BaseWorld,
    features: RunFeatures,
    /// What `start` is in an expression.
    start: Resolution<(Value, Type)>,
    types: Inference,
    space: Option<Arc<dyn Space>>,
    /// `None` if an error left it without a space, starts or goals.
    pub problem: Option<Problem>,
    /// The steps of evaluation that went into the formulas that it took from the [`FormulaCache`].
    pub cached_steps: u64,
    pub warnings: Vec<Diagnostic>,
}

/// Lowers a formula for the cache. `None` if it has errors, reads the start, or calls `distance`, which keeps results
/// for its own run.
fn shareable_formula<'a>(
    environment: Environment<'a>,
    lower: impl FnOnce(Environment<'a>, &mut Diagnostics) -> Formula,
) -> Option<CachedFormula> {
    let environment = Environment { start: &Resolution::Refused("it is shared"), ..environment };
    let mut errors = Diagnostics::default();
    let (formula, spent) = Fuel::FIXED.grant(|| lower(environment, &mut errors));
    (errors.is_empty() && !formula.term.calls("distance")).then_some(CachedFormula { formula, steps: spent.steps })
}

/// Whether the world is a graph, so that a bare name may be a node.
pub fn has_nodes(settings: &Settings) -> bool {
    matches!(settings.form(&Key::World), Some(SettingValue::Graph(_)))
}

impl PartialProblem {
    /// `None` if there is neither a world nor a variable. `name` is where the run is named.
    pub fn new(
        settings: &Settings,
        name: &Span,
        assets: &Assets,
        formula_cache: Option<&FormulaCache>,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let types = Inference::default();
        let bare = Environment::without_world(settings, &assets.sources, &types);
        let mut base = base_world(bare, assets, errors)?;
        let warnings = std::mem::take(&mut base.warnings);
        let endpoints =
            Endpoints::new(&base.kind, settings, name, Environment { builtins: &*base.builtins, ..bare }, errors);
        let features = RunFeatures {
            variables: Vec::new(),
            has_place: endpoints.has_place,
            has_goal_places: endpoints.is_at_goals,
        };
        let space: Option<Arc<dyn Space>> = match &base.kind {
            WorldKind::Places(places) => Some(places.clone()),
            WorldKind::Board(puzzle) => Some(puzzle.clone()),
            WorldKind::Nothing | WorldKind::Broken => None,
        };
        let mut built = Self {
            base,
            features,
            start: endpoints.start.clone(),
            types,
            space,
            problem: None,
            cached_steps: 0,
            warnings,
        };
        built.problem = built.problem(endpoints, settings, &assets.sources, formula_cache, errors);
        Some(built)
    }

    fn problem(
        &mut self,
        endpoints: Endpoints,
        settings: &Settings,
        sources: &Sources,
        formula_cache: Option<&FormulaCache>,
        errors: &mut Diagnostics,
    ) -> Option<Problem> {
        let places = if let WorldKind::Places(places) = &self.base.kind { Some(places.clone()) } else { None };
        let is_board = matches!(self.base.kind, WorldKind::Board(_));
        let is_place_to_place = endpoints.has_place && endpoints.is_at_goals && endpoints.condition.is_none();
        let needs_variables = || settings.all_but_definitions().any(|setting| variables::needs_variables(&setting.key));
        let has_variables = !is_board && (!is_place_to_place || needs_variables());
        let mut starts = endpoints.starts.clone();
        if has_variables {
            self.features.variables = variables::declare(
                &endpoints,
                self.names(SettingKind::FirstValue),
                self.environment(settings, sources),
                errors,
            );
            let compiled = variables::build(
                places.clone(),
                &endpoints,
                self.names(SettingKind::State),
                self.environment(settings, sources),
                errors,
            );
            self.warnings.extend(compiled.warnings);
            starts = compiled.starts;
            self.space = compiled.space;
        }
        // A board, and maybe a domain, depend on the start.
        let formula_cache = formula_cache
            .filter(|_| places.is_some() && self.features.variables.iter().all(|variable| variable.domain.is_none()));
        let environment = self.environment(settings, sources);
        let mut inherited_steps = 0;
        let mut formula = |expr: Option<&Expr>, setting_kind, wanted: Type| {
            let expr = expr?;
            let lower = |environment, errors: &mut Diagnostics| {
                let term = Lowering::new(self.names(setting_kind), environment, errors).expect(expr, &wanted);
                Formula::new(term, Some(expr.span.clone()))
            };
            if let Some(cache) = formula_cache
                && errors.is_empty()
            {
                let key = FormulaKey::of(
                    expr,
                    settings,
                    [endpoints.has_place, endpoints.is_at_goals, endpoints.visits_all.is_some()],
                );
                if let Some(cached) = cache.get(key, || shareable_formula(environment, lower)) {
                    inherited_steps += cached.steps;
                    return Some(cached.formula);
                }
            }
            Some(lower(environment, errors))
        };
        let default = |term| Formula::new(term, None);
        let cost = formula(settings.expr(&Key::Cost).filter(|_| endpoints.has_place), SettingKind::Move, Type::Number);
        // With variables, `allow` comes before `next`, and so belongs to the space.
        let allow = formula(settings.expr(&Key::Allow).filter(|_| !has_variables), SettingKind::Move, Type::Bool);
        let heuristic = settings.expr(&Key::Heuristic);
        let heuristic = match &self.base.estimates {
            Some(estimates) => Some(Formula::new(estimates.clone(), heuristic.map(|table| table.span.clone()))),
            None if matches!(self.base.kind, WorldKind::Broken) && graph::estimates_text(settings).is_some() => None,
            None => formula(heuristic, SettingKind::Heuristic, Type::Number),
        };
        let mut condition = formula(endpoints.condition, SettingKind::State, Type::Bool);
        self.cached_steps = inherited_steps;
        if endpoints.visits_all.is_some() {
            condition = Some(variables::and_none_remains(condition, self.features.variables.len() - 1));
        }
        Some(Problem {
            space: self.space.clone()?,
            starts: starts?,
            goal: Goal { states: endpoints.goals?, is_at_states: endpoints.is_at_goals, condition },
            places: places.filter(|_| endpoints.has_place),
            cost: cost.unwrap_or_else(|| default(self.base.world_names.default_cost())),
            allow: allow.unwrap_or_else(|| default(Term::Bool(true))),
            heuristic: heuristic.unwrap_or_else(|| default(Term::Number(Number::ZERO))),
            shares: OnceLock::new(),
        })
    }

    pub fn space(&self) -> Option<&Arc<dyn Space>> {
        self.space.as_ref()
    }

    /// The names that an expression in such a setting may use.
    pub fn names(&self, setting_kind: SettingKind) -> NameScope<'_> {
        let problem = self.problem.as_ref().filter(|_| setting_kind == SettingKind::Sending);
        NameScope {
            world_names: &*self.base.world_names,
            all_worlds: ALL_WORLDS,
            setting_kind,
            features: &self.features,
            space: self.space.as_deref(),
            problem,
        }
    }

    pub fn environment<'a>(&'a self, settings: &'a Settings, sources: &'a Sources) -> Environment<'a> {
        Environment { settings, sources, builtins: &*self.base.builtins, start: &self.start, types: &self.types }
    }
}
