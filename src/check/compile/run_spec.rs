//! Lowers a run from the blocks that it takes its settings from.

use std::sync::{Arc, LazyLock};

use super::expectation::lower_expectations;
use super::strategy::{check_conflicts, limits, strategy};
use crate::base::source::{Diagnostic, Diagnostics, Memo, Span, Text};
use crate::check::model::{Print, Run};
use crate::lang::expr::{Environment, Fuel, Inference, Lowering, check_bindings, load_text};
use crate::lang::syntax::{Block, BlockKind, Called, Expectation, Key, Setting, SettingValue, Settings};
use crate::solve::search::{Limits, Strategy};
use crate::solve::world::{Assets, FormulaCache, PartialProblem, SettingKind, has_nodes};

/// A run before it is lowered: the blocks that it takes its settings from.
#[derive(Clone)]
pub struct RunSpec {
    pub name: String,
    pub span: Span,
    /// Lowest precedence first.
    pub layers: Vec<Arc<Block>>,
    /// Where a setting that the run leaves at its default would be added: the last `rules` that
    /// the scenario uses, or else the scenario. Runs with one home share their rules.
    pub home: Arc<Block>,
    pub assets: Arc<Assets>,
    /// If not, its `expect` lines are left out.
    pub has_expectations: bool,
}

/// A setting as if it were written in `block`, in place of any that it has with that key.
/// A `mistake` or an `alternative` instead puts the settings of the run's own block of that name above all others.
#[derive(Clone)]
pub struct Patch {
    pub block: Arc<Block>,
    pub setting: Arc<Setting>,
}

impl RunSpec {
    /// The block whose setting for `key` is in force.
    pub fn owner(&self, key: &Key) -> Option<&Arc<Block>> {
        self.layers.iter().rev().find(|layer| layer.settings.iter().any(|setting| setting.key == *key))
    }

    /// Whether `patch` would be in force for this run.
    pub fn is_reached_by(&self, patch: &Patch) -> bool {
        let sets_it = |layer: &&Arc<Block>| {
            Arc::ptr_eq(layer, &patch.block) || layer.settings.iter().any(|setting| setting.key == patch.setting.key)
        };
        self.layers.iter().rev().find(sets_it).is_some_and(|layer| Arc::ptr_eq(layer, &patch.block))
    }

    /// The settings that are in force when the layers, with `patches`, are put on top of each other.
    pub fn settings(&self, patches: &[Patch]) -> Settings {
        let mut settings = Settings::default();
        let (variations, replacements): (Vec<&Patch>, Vec<&Patch>) =
            patches.iter().partition(|patch| patch.setting.key.is_variation());
        for layer in &self.layers {
            let patched = replacements.iter().filter(|patch| Arc::ptr_eq(layer, &patch.block));
            layer
                .settings
                .iter()
                .filter(|setting| !setting.key.is_definition())
                .for_each(|setting| settings.set(setting));
            settings.define(layer.definitions());
            patched.for_each(|patch| settings.set(&patch.setting));
        }
        for patch in variations {
            if let Some(SettingValue::Variation { settings: varied, .. }) = settings.form(&patch.setting.key) {
                varied.clone().iter().for_each(|setting| settings.set(setting));
            }
        }
        settings
    }

    /// `setting` in the place of the one in force, or where it would be added.
    pub fn patch(&self, setting: &Arc<Setting>) -> Patch {
        Patch { block: self.owner(&setting.key).unwrap_or(&self.home).clone(), setting: setting.clone() }
    }

    /// The `expect` lines, in the order of [`Run::expectations`].
    pub fn expectations(&self) -> impl Iterator<Item = &Expectation> {
        self.layers.iter().filter(|_| self.has_expectations).flat_map(|layer| &layer.expects).map(Arc::as_ref)
    }

    /// The scenario that the run is, or is a case of. Where that has a `for`, it is the block of the run's item.
    pub fn scenario(&self) -> &Arc<Block> {
        let Some(at) = self.layers.iter().position(|layer| layer.kind == BlockKind::Scenario) else {
            return &self.home;
        };
        self.layers.get(at + 1).filter(|next| next.kind == BlockKind::LoopItem).unwrap_or(&self.layers[at])
    }

    /// The name of its case alone, or that of its scenario if it is no case.
    fn own_name(&self) -> &str {
        let is_named =
            |layer: &&Arc<Block>| matches!(layer.kind, BlockKind::Scenario | BlockKind::Case | BlockKind::LoopItem);
        self.layers.iter().rfind(is_named).map_or(&self.name, |block| &block.name.text)
    }

    /// A `call problem` expects the student's problem to be the scenario's.
    pub fn expects_nothing(&self) -> bool {
        self.layers.iter().all(|layer| layer.expects.is_empty() && layer.errors.is_empty())
            && self.settings(&[]).get(&Key::Call(Called::Problem)).is_none()
    }

    /// Compiles the run under `patches`. Its grading settings are not looked at.
    pub fn lower(&self, patches: &[Patch]) -> Result<Run, Vec<Diagnostic>> {
        self.lower_with_world(patches, None).map(|(run, _)| run)
    }

    /// Also gives the world, which has the names that the grading settings may use.
    pub(super) fn lower_with_world(
        &self,
        patches: &[Patch],
        formula_cache: Option<&FormulaCache>,
    ) -> Result<(Run, PartialProblem), Vec<Diagnostic>> {
        let mut errors = Diagnostics::default();
        let (mut run, spent) =
            Fuel::FIXED.grant(|| self.lower_into(self.settings(patches), formula_cache, &mut errors));
        if let Some((run, world)) = &mut run {
            run.lowering_work = Limits::weight_of((spent.steps + world.cached_steps) as usize) - 1;
        }
        let syntax_errors: Vec<Diagnostic> =
            self.layers.iter().flat_map(|layer| layer.errors.iter().cloned()).collect();
        if !syntax_errors.is_empty() {
            errors.0.retain(|error| !error.is_omission);
            errors.0.extend(syntax_errors);
        }
        run.filter(|_| errors.is_empty()).ok_or(errors.0)
    }

    /// Does `work` with the names that the layers give, although they may not be a whole run yet.
    /// It also gets the errors of the world, which matter only if something that it needs rests on them.
    pub fn with_environment<T>(&self, work: impl FnOnce(Environment, &[Diagnostic]) -> T) -> T {
        let (mut settings, mut errors, types) = (self.settings(&[]), Diagnostics::default(), Inference::default());
        let names_are_nodes = has_nodes(&settings);
        check_bindings(&mut settings, names_are_nodes, &mut errors);
        let (world, _) =
            Fuel::FIXED.grant(|| PartialProblem::new(&settings, &self.span, &self.assets, None, &mut errors));
        let environment = match &world {
            Some(world) => world.environment(&settings, &self.assets.sources),
            None => Environment::without_world(&settings, &self.assets.sources, &types),
        };
        errors.0.retain(|error| !error.is_omission);
        errors.0.splice(0..0, self.layers.iter().flat_map(|layer| layer.errors.iter().cloned()));
        work(environment, &errors.0)
    }

    /// Goes on after an error, to find the others. The run that it gives is sound only if it adds none.
    fn lower_into(
        &self,
        mut settings: Settings,
        formula_cache: Option<&FormulaCache>,
        errors: &mut Diagnostics,
    ) -> Option<(Run, PartialProblem)> {
        let assets = &self.assets;
        let names_are_nodes = has_nodes(&settings);
        check_bindings(&mut settings, names_are_nodes, errors);
        let world = PartialProblem::new(&settings, &self.span, assets, formula_cache, errors);
        if world.is_none() {
            let error = Diagnostic::at(&self.span, "this run has no world");
            errors.push(
                error.help("add a `grid`, `puzzle tiles`, a `graph`, or variables: `state NAME = VALUE`").omission(),
            );
        }
        let types = Inference::default();
        let environment = match &world {
            Some(world) => world.environment(&settings, &assets.sources),
            None => Environment::without_world(&settings, &assets.sources, &types),
        };
        let strategy = strategy(environment, world.as_ref(), errors);
        let limits = limits(environment, errors);
        let print = world.as_ref().and_then(|world| print(world, environment, errors));
        let problem = world.as_ref().and_then(|world| world.problem.clone());
        if let Some(strategy) = &strategy {
            check_conflicts(strategy, problem.as_ref().map_or(1, |problem| problem.starts.len()), &settings, errors);
            if world.is_some() {
                errors.keep(self.check_has_heuristic(strategy, &settings));
            }
        }
        let expectations =
            lower_expectations(self.expectations(), problem.as_ref(), strategy.as_ref(), environment, errors);
        let (name, span) = (self.name.clone(), self.span.clone());
        let run = Run {
            name,
            own_name: self.own_name().into(),
            span,
            assets: assets.clone(),
            problem: problem?,
            strategy: strategy?,
            limits,
            print: print?,
            expectations,
            lowering_work: 0,
            settings,
        };
        Some((run, world?))
    }

    fn check_has_heuristic(&self, strategy: &Strategy, settings: &Settings) -> Result<(), Diagnostic> {
        let has_heuristic =
            [Key::Heuristic, Key::Call(Called::Heuristic)].iter().any(|key| settings.get(key).is_some());
        if has_heuristic || !strategy.algorithm.needs_heuristic() {
            return Ok(());
        }
        let search = settings.get(&Key::Search).map_or("search astar", |search| search.span.text());
        let error = Diagnostic::at(&self.span, format!("`{search}` needs a heuristic"));
        Err(error.help("add a `heuristic`, or `search uniform_cost`").omission())
    }
}

/// The run's `print` template, or its world's default.
fn print(world: &PartialProblem, environment: Environment, errors: &mut Diagnostics) -> Option<Arc<Print>> {
    static DEFAULTS: LazyLock<Memo<&str, Arc<Print>>> = LazyLock::new(Memo::default);
    let names = world.names(SettingKind::Print);
    if let Some(written) = environment.settings.texts(&Key::Print).first() {
        let text = errors.keep(load_text(written, environment.settings, environment.sources))?;
        return Some(Arc::new(Lowering::new(names, environment, errors).printed_template(&text)));
    }
    // The run's own `let`s and variables do not reach into a default.
    let (default, settings) = (world.space()?.default_print(), &Settings::default());
    let mut lowering = Lowering::new(names.without_variables(), Environment { settings, ..environment }, errors);
    Some(DEFAULTS.get(default, || Arc::new(lowering.printed_template(&Text::fixed("the default `print`", default)))))
}
