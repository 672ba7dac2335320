//! Finds the runs of a file: one for each scenario, case, item of a loop and row of a benchmark.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::benchmark;
use super::loops::{MOST_ITEMS, loop_items};
use super::run_spec::RunSpec;
use super::visible_rules::VisibleRules;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Source, Span};
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, BlockKind, FilePart, Key, TextSource, Word};
use crate::solve::world::Assets;

/// A run that has been found, and what is known to be wrong with it before it is lowered.
#[derive(Clone)]
pub struct FoundRun {
    pub spec: RunSpec,
    pub errors: Vec<Diagnostic>,
    /// Its `use`s or its loop could not be followed, so lowering would only report what they would have set.
    pub is_incomplete: bool,
    /// The width and height that its benchmark row gives the map.
    pub benchmark_size: Option<([u32; 2], Span)>,
}

/// A finder gathers the runs of one file.
pub struct RunFinder<'a> {
    visible: VisibleRules,
    assets: &'a Arc<Assets>,
    /// Settings above all others, which may change a loop's items.
    overrides: Option<&'a Arc<Block>>,
    /// For the errors that belong to no run.
    errors: &'a mut Diagnostics,
    /// How many more items the file's loops may give.
    room: usize,
    runs: Vec<FoundRun>,
}

impl<'a> RunFinder<'a> {
    pub fn new(
        visible: VisibleRules,
        assets: &'a Arc<Assets>,
        overrides: Option<&'a Arc<Block>>,
        errors: &'a mut Diagnostics,
    ) -> Self {
        Self { visible, assets, overrides, errors, room: MOST_ITEMS, runs: Vec::new() }
    }

    /// The runs, in the order in which they were added.
    pub fn finish(mut self) -> Vec<FoundRun> {
        check_unique_names(&mut self.runs);
        self.runs
    }

    pub fn add_scenario(&mut self, written: &Arc<Block>) {
        let (runs_before, errors_before) = (self.runs.len(), self.errors.0.len());
        for scenario in self.each_of(written, None) {
            let lacks_items = scenario.is_incomplete && written.is_in_loop;
            if lacks_items || (written.cases.is_empty() && written.case_files.is_empty()) {
                self.errors.0.extend(written.cases.iter().flat_map(|case| case.errors.iter().cloned()));
                self.runs.push(scenario);
                continue;
            }
            for case in &written.cases {
                let cases = self.each_of(case, Some(&scenario));
                self.runs.extend(cases);
            }
            for part in &written.case_files {
                self.add_case_file(&scenario, part, written.case_files.len() > 1);
            }
        }
        if self.runs.len() == runs_before && self.errors.0.len() == errors_before {
            self.errors.push(Diagnostic::at(&written.name.span, "this scenario has no run, as a loop has no item"));
        }
    }

    /// Adds the runs of a `.scen` file that is checked directly.
    pub fn add_benchmark(&mut self, source: &Arc<Source>) {
        let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = Word { text: name, span: Span::new(source, 0..0) };
        let scenario = Block::implied(BlockKind::Scenario, name, benchmark::rules().settings.clone(), Vec::new());
        let scenario = self.found_run(&scenario, None);
        for case in benchmark::cases(source, "", true, &self.assets.sources, self.errors) {
            self.add_row(&scenario, case);
        }
    }

    /// Adds a run for each row that one `cases file` line selects. Beside others, its path begins their names.
    fn add_case_file(&mut self, scenario: &FoundRun, part: &FilePart, has_others: bool) {
        let (settings, types, sources) = (scenario.spec.settings(&[]), Inference::default(), &self.assets.sources);
        let environment = Environment::without_world(&settings, sources, &types);
        let Some(rows) = self.errors.keep(environment.text(&TextSource::File(part.clone()))) else { return };
        let path = environment.filled_in(&part.path).unwrap_or_default();
        let prefix = if has_others { format!("{path} ") } else { String::new() };
        let lacks_world = settings.get(&Key::World).is_none();
        let mut cases = benchmark::cases(&rows.span.source, &prefix, lacks_world, sources, self.errors);
        cases.retain(|case| rows.span.range().contains(&case.block.name.span.range().start));
        if cases.is_empty() {
            self.errors.push(Diagnostic::at(&part.path.word.span, "this file has no rows"));
        }
        cases.into_iter().for_each(|case| self.add_row(scenario, case));
    }

    fn add_row(&mut self, scenario: &FoundRun, case: benchmark::BenchmarkCase) {
        let run = self.found_run(&case.block, Some(scenario));
        self.runs.push(FoundRun { benchmark_size: Some(case.size), ..run });
    }

    /// The run of `block` or, in a loop, one for each item.
    fn each_of(&mut self, block: &Arc<Block>, scenario: Option<&FoundRun>) -> Vec<FoundRun> {
        let mut run = self.found_run(block, scenario);
        if !block.is_in_loop || run.is_incomplete {
            return vec![run];
        }
        let of_item = |item: Arc<Block>| {
            let mut run = run.clone();
            run.spec.name = full_name(scenario, &item.name);
            run.spec.layers.push(item);
            run
        };
        let mut in_force = run.spec.clone();
        in_force.layers.extend(self.overrides.cloned());
        match loop_items(block, &in_force, &mut self.room) {
            Ok(items) => items.into_iter().map(of_item).collect(),
            Err(error) => {
                run.errors.extend((!block.errors.contains(&error)).then_some(error));
                vec![FoundRun { is_incomplete: true, ..run }]
            }
        }
    }

    /// The run of `block`, which is a scenario, or a case of `scenario`.
    fn found_run(&mut self, block: &Arc<Block>, scenario: Option<&FoundRun>) -> FoundRun {
        let mut layers = scenario.map_or(Vec::new(), |scenario| scenario.spec.layers.clone());
        let mut errors = scenario.map_or(Vec::new(), |scenario| scenario.errors.clone());
        layers.extend(self.visible.layers(block).unwrap_or_else(|more| {
            errors.extend(more);
            vec![block.clone()]
        }));
        let written_scenario = layers.iter().find(|layer| layer.kind == BlockKind::Scenario).unwrap_or(block);
        let used = written_scenario.uses.last().or(block.uses.last());
        let home = used.and_then(|name| self.visible.block(name)).unwrap_or(written_scenario).clone();
        let (name, span) = (full_name(scenario, &block.name), block.name.span.clone());
        let spec = RunSpec { name, span, layers, home, assets: self.assets.clone(), has_expectations: true };
        FoundRun { spec, is_incomplete: !errors.is_empty(), errors, benchmark_size: None }
    }
}

fn full_name(scenario: Option<&FoundRun>, own: &Word) -> String {
    scenario.map_or_else(|| own.text.clone(), |scenario| format!("{} / {}", scenario.spec.name, own.text))
}

fn check_unique_names(found_runs: &mut [FoundRun]) {
    let mut first_named: FxHashMap<String, Span> = FxHashMap::default();
    for FoundRun { spec, errors, .. } in found_runs {
        let Some(first) = first_named.insert(spec.name.clone(), spec.span.clone()) else { continue };
        let error = Diagnostic::error(format!("there are two runs named {}", quote(&spec.name)));
        errors.push(if first == spec.span {
            error.label(&first, "").help("put the item into the name, as in `\"test {n}\" for n in 1..5`")
        } else {
            error.label(&spec.span, "again here").label(&first, "first here")
        });
    }
}
