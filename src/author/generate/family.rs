//! Groups a suite's runs into families that have the same rules. Problems are made up for each family apart.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::fingerprint::hash;
use crate::check::compile::{CompiledRun, RunSpec};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::explain::Budget;
use crate::check::model::{Measure, Protocol, Results, Run};
use crate::lang::syntax::{Key, Setting};
use crate::solve::search::Limits;
use crate::solve::world::made_up::Example;

/// So many runs of a family are learnt from.
const MOST_EXAMPLES: usize = 50;

/// A written run that made-up problems take after.
#[derive(Clone)]
pub struct ExampleRun<'a> {
    pub spec: &'a RunSpec,
    pub run: &'a Run,
    pub protocol: &'a Protocol,
    /// Its answer and its plain counts. Empty if its search takes too long.
    pub results: Results,
}

impl<'a> ExampleRun<'a> {
    fn new(entry: &'a CompiledRun, budget: &mut Budget) -> Option<Self> {
        let (run, protocol) = entry.gradable()?;
        let evaluation = Evaluation::new(run, Needs::summary(run), budget.limits(run, Budget::SECOND));
        let results = if run.problem.is_unsolvable() { None } else { evaluation.results().ok().cloned() };
        budget.spend(evaluation.work());
        Some(Self { spec: &entry.spec, run, protocol, results: results.unwrap_or_default() })
    }

    pub fn count(&self, measure: Measure) -> Option<usize> {
        Some(self.results.get(&measure)?.number()?.key() as usize)
    }

    pub fn lacks_path(&self) -> bool {
        self.run.problem.is_unsolvable() || !(self.results.is_empty() || self.results.contains_key(&Measure::Cost))
    }

    /// Whether a program is sent anything for it.
    pub fn is_sent(&self) -> bool {
        self.protocol.sends_problem()
    }

    /// The part of it that a world needs to make up a problem.
    pub fn as_example(&self) -> Example<'a> {
        Example {
            problem: &self.run.problem,
            settings: &self.run.settings,
            length: self.count(Measure::Length).unwrap_or(0),
        }
    }
}

/// The visibility of made-up problems to students, which decides the examples that they may take after.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    /// They are as visible as their examples. So where some of those are visible, nothing is learnt from the others.
    AsExamples,
    /// They are all hidden, and may take after any example.
    Hidden,
}

/// A hash that is equal for runs with the same rules of search, whatever their problems are and however those are sent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RulesId(u64);

impl RulesId {
    pub fn of(run: &Run) -> Self {
        let of_search = rules_of(run).filter(|setting| !setting.key.is_of_grading());
        let lines: BTreeSet<&str> = of_search.map(|setting| setting.span.text()).collect();
        Self(hash((run.problem.space.name(), lines)))
    }
}

/// The settings that hold for all problems of the run's family.
fn rules_of(run: &Run) -> impl Iterator<Item = &Setting> {
    let example = Example { problem: &run.problem, settings: &run.settings, length: 0 };
    let is_rule = |setting: &&Setting| {
        !setting.is_loop_item()
            && !matches!(setting.key, Key::Hidden | Key::Hint | Key::Answer | Key::Points | Key::Limit(_))
    };
    run.settings.iter().filter(is_rule).filter(move |setting| !example.is_instance(setting))
}

/// In each family, a visible run that has a path comes first if there is one. Runs with errors are left out.
pub fn families<'a>(
    entries: &[&'a CompiledRun],
    visibility: Visibility,
) -> impl Iterator<Item = Vec<ExampleRun<'a>>> + use<'a> {
    let mut by_rules: IndexMap<_, Vec<&CompiledRun>> = IndexMap::new();
    for &entry in entries {
        let Some((run, _)) = entry.gradable() else { continue };
        let is_table = run.problem.space.backdrop().map().map(|grid| grid.is_table());
        let rules: Vec<&str> = rules_of(run).map(|setting| setting.span.text()).collect();
        by_rules.entry((run.problem.space.name(), is_table, rules)).or_default().push(entry);
    }
    let mut budget = Budget::new(2 * Budget::SECOND, Limits::default());
    let family = move |mut entries: Vec<&'a CompiledRun>| {
        if visibility == Visibility::AsExamples && !entries.iter().all(|entry| entry.is_hidden()) {
            entries.retain(|entry| !entry.is_hidden());
        }
        let spread = entries.iter().step_by(entries.len().div_ceil(MOST_EXAMPLES));
        let mut family: Vec<ExampleRun> = spread.filter_map(|entry| ExampleRun::new(entry, &mut budget)).collect();
        family.sort_by_key(|example| (example.lacks_path(), example.protocol.is_hidden));
        family
    };
    by_rules.into_values().map(family)
}
