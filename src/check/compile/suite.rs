//! Finds a file's runs, and compiles each.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batches::check_batches;
use super::benchmark::{self, BenchmarkCase, check_size};
use super::compiled_run::CompiledRun;
use super::protocol::grading_errors_of_rules;
use super::run_spec::RunSpec;
use super::strategy::strategy;
use super::visible_rules::{Importer, VisibleRules};
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Source, Span};
use crate::check::model::Run;
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, BlockKind, FilePart, Key, Setting, Settings, Word, parse_file};
use crate::solve::world::{Assets, FormulaCache};

/// A suite is one file, compiled: its runs, and its errors and warnings.
pub struct Suite {
    pub file: String,
    /// `None` if the file could not be read.
    pub source: Option<Arc<Source>>,
    pub entries: Vec<CompiledRun>,
    /// The errors that belong to no run.
    pub errors: Vec<Diagnostic>,
    /// Each once, however many runs it concerns. They change no verdict.
    pub warnings: Vec<Diagnostic>,
}

impl Suite {
    /// A file or folder that gave no runs.
    pub fn broken(path: &Path, error: Diagnostic) -> Self {
        Self {
            file: path.to_string_lossy().into(),
            source: None,
            entries: Vec::new(),
            errors: vec![error],
            warnings: Vec::new(),
        }
    }

    /// A suite of runs that were generated, and stand in no file.
    pub fn made_up(file: &str, specs: Vec<RunSpec>) -> Self {
        let mut entries: Vec<CompiledRun> = specs.into_iter().map(|spec| CompiledRun::new(spec, None)).collect();
        check_batches(&mut entries);
        Self { file: file.into(), source: None, entries, errors: Vec::new(), warnings: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.errors.is_empty()
    }

    /// Every compile error, each once.
    pub fn all_errors(&self) -> Vec<&Diagnostic> {
        let of_runs = self.entries.iter().filter_map(|entry| entry.run.as_ref().err()).flatten();
        let mut seen = FxHashSet::default();
        self.errors.iter().chain(of_runs).filter(|error| seen.insert(*error)).collect()
    }

    /// The runs that compiled.
    pub fn runs(&self) -> impl Iterator<Item = (&RunSpec, &Run)> {
        self.entries.iter().filter_map(|entry| Some((&entry.spec, entry.run.as_ref().ok()?)))
    }
}

/// A compiler turns files into suites, under the options of one command.
#[derive(Clone)]
pub struct Compiler {
    pub assets: Arc<Assets>,
    /// Settings above all others, from `--set`.
    pub overrides: Option<Arc<Block>>,
    /// If not, `expect` lines are left out, as for `scn run`.
    pub keeps_expectations: bool,
    /// Only runs whose names contain this are compiled.
    pub filter: Option<String>,
    /// Whether a case that the filter leaves out is still compiled, if it is sent to a program with one that is chosen.
    pub keeps_batches: bool,
}

/// A run that has been found, and what is known to be wrong with it before it is lowered.
struct FoundRun {
    spec: RunSpec,
    errors: Vec<Diagnostic>,
    /// Its `use`s could not be followed, so lowering would only report what they would have set.
    is_incomplete: bool,
    /// The width and height that its benchmark row gives the map.
    benchmark_size: Option<([u32; 2], Span)>,
}

impl Compiler {
    pub fn new(assets: Arc<Assets>) -> Self {
        Self { assets, overrides: None, keeps_expectations: true, filter: None, keeps_batches: false }
    }

    /// Puts `settings` above those of every run. Of two with one key, the later wins.
    pub fn set(&mut self, settings: Vec<Arc<Setting>>) {
        let name = settings.first().map(|first| Word { text: "--set".into(), span: first.span.clone() });
        self.overrides = name.map(|name| Block::implied(BlockKind::Overrides, name, settings, Vec::new()));
    }

    pub fn file(&self, path: &Path) -> Suite {
        match self.assets.sources.open(path) {
            Ok(source) => self.source(&source),
            Err(error) => Suite::broken(path, error),
        }
    }

    pub fn source(&self, source: &Arc<Source>) -> Suite {
        let (mut errors, mut grading_errors) = (Diagnostics::default(), Vec::new());
        let mut found_runs = if source.is_benchmark() {
            self.benchmark_runs(source, &mut errors)
        } else {
            self.find_runs(source, &mut errors, &mut grading_errors)
        };
        check_unique_names(&mut found_runs);
        let mut entries = self.lower_chosen(found_runs);
        check_batches(&mut entries);

        let mut seen: FxHashSet<&Diagnostic> =
            entries.iter().filter_map(|entry| entry.run.as_ref().err()).flatten().collect();
        let errors = errors.0.iter().filter(|error| seen.insert(error)).cloned().collect();
        let warnings = warnings(grading_errors, &entries);
        Suite { file: source.name(), source: Some(source.clone()), errors, entries, warnings }
    }

    fn is_chosen(&self, spec: &RunSpec) -> bool {
        self.filter.as_ref().is_none_or(|filter| spec.name.contains(filter))
    }

    /// Lowers the runs that the filter chooses, in parallel, and keeps them in the order of the file.
    fn lower_chosen(&self, found_runs: Vec<FoundRun>) -> Vec<CompiledRun> {
        // The blocks are held, so that no address in the cache comes to mean something else.
        let (_blocks, formula_cache): (Vec<_>, _) =
            (found_runs.iter().map(|found| found.spec.layers.clone()).collect(), FormulaCache::default());
        let formula_cache = (found_runs.len() > 1).then_some(&formula_cache);
        let lower_all = |found_runs: Vec<(usize, FoundRun)>| -> Vec<(usize, CompiledRun)> {
            found_runs
                .into_par_iter()
                .with_min_len(16)
                .map(|(position, found)| (position, self.lower(found, formula_cache)))
                .collect()
        };
        let (chosen, mut others): (Vec<_>, Vec<_>) =
            found_runs.into_iter().enumerate().partition(|(_, found)| self.is_chosen(&found.spec));
        let mut entries = lower_all(chosen);
        if self.keeps_batches {
            let in_batches = entries.iter().filter(|(_, entry)| entry.is_of_batch());
            let scenarios: FxHashSet<_> = in_batches.map(|(_, entry)| Arc::as_ptr(entry.spec.scenario())).collect();
            others.retain(|(_, found)| scenarios.contains(&Arc::as_ptr(found.spec.scenario())));
            // A case with an error stays, as the batch cannot be sent without it.
            let is_needed = |(_, entry): &(usize, CompiledRun)| entry.is_of_batch() || entry.protocol.is_err();
            entries.extend(lower_all(others).into_iter().filter(is_needed));
            entries.sort_by_key(|(position, _)| *position);
        }
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    fn lower(
        &self,
        FoundRun { mut spec, mut errors, is_incomplete, benchmark_size }: FoundRun,
        formula_cache: Option<&FormulaCache>,
    ) -> CompiledRun {
        spec.layers.extend(self.overrides.clone());
        let CompiledRun { spec, mut run, protocol, warnings, .. } = CompiledRun::new(spec, formula_cache);
        if let (Some(size), Ok(run)) = (&benchmark_size, &run) {
            errors.extend(
                check_size(size, run.problem.space.geometry().frame().map(|frame| [frame.width, frame.height])).err(),
            );
        }
        if let Err(more) = &mut run {
            let is_syntax_error = |error: &Diagnostic| spec.layers.iter().any(|layer| layer.errors.contains(error));
            errors.extend(more.drain(..).filter(|error| !is_incomplete || is_syntax_error(error)));
        }
        let is_chosen = self.is_chosen(&spec);
        let has_all_settings = !is_incomplete && spec.layers.iter().all(|layer| layer.errors.is_empty());
        CompiledRun {
            is_chosen,
            has_all_settings,
            run: if errors.is_empty() { run } else { Err(errors) },
            spec,
            protocol,
            warnings,
        }
    }

    fn find_runs(
        &self,
        source: &Arc<Source>,
        errors: &mut Diagnostics,
        grading_errors: &mut Vec<Diagnostic>,
    ) -> Vec<FoundRun> {
        let (file, sources) = (parse_file(source), &self.assets.sources);
        let mut visible =
            Importer::new(sources, sources.identity(&source.path).filter(|_| file.imports().next().is_some()))
                .visible_rules(&file, errors);
        for rules in file.blocks(BlockKind::Rules) {
            // What can be checked without a world is checked even if no run uses these rules.
            let (settings, types) = (Settings::from_iter(&rules.settings), Inference::default());
            let environment = Environment::without_world(&settings, sources, &types);
            strategy(environment, None, errors);
            grading_errors.extend(grading_errors_of_rules(environment));
            errors.0.extend(rules.errors.iter().cloned());
        }
        let mut found_runs = Vec::new();
        for scenario in file.blocks(BlockKind::Scenario) {
            found_runs.extend(scenario.cases.iter().map(|case| self.found_run(&mut visible, scenario, Some(case))));
            for part in &scenario.case_files {
                found_runs.extend(self.case_file_runs(&mut visible, scenario, part, errors));
            }
            if scenario.cases.is_empty() && scenario.case_files.is_empty() {
                found_runs.push(self.found_run(&mut visible, scenario, None));
            }
        }
        found_runs
    }

    /// A run for each row that one `cases file` line of `scenario` selects.
    fn case_file_runs(
        &self,
        visible: &mut VisibleRules,
        scenario: &Arc<Block>,
        part: &FilePart,
        errors: &mut Diagnostics,
    ) -> Vec<FoundRun> {
        let sources = &self.assets.sources;
        let Some(rows) = errors.keep(part.load(sources)) else { return Vec::new() };
        let prefix = if scenario.case_files.len() > 1 { format!("{} ", part.path.text) } else { String::new() };
        let layers = visible.layers(scenario).unwrap_or_default();
        let has_world = layers.iter().flat_map(|layer| &layer.settings).any(|setting| setting.key == Key::World);
        let mut cases = benchmark::cases(&rows.source, &prefix, !has_world, sources, errors);
        cases.retain(|case| rows.range().contains(&case.block.name.span.range().start));
        if cases.is_empty() {
            errors.push(Diagnostic::at(&part.path.span, "this file has no rows"));
        }
        cases.into_iter().map(|case| self.row_run(visible, scenario, case)).collect()
    }

    fn row_run(&self, visible: &mut VisibleRules, scenario: &Arc<Block>, case: BenchmarkCase) -> FoundRun {
        FoundRun { benchmark_size: Some(case.size), ..self.found_run(visible, scenario, Some(&case.block)) }
    }

    /// The run of `scenario`, or of one `case` of it.
    fn found_run(&self, visible: &mut VisibleRules, scenario: &Arc<Block>, case: Option<&Arc<Block>>) -> FoundRun {
        let (mut layers, mut errors) = (Vec::new(), Vec::new());
        for block in [scenario].into_iter().chain(case) {
            layers.extend(visible.layers(block).unwrap_or_else(|more| {
                errors.extend(more);
                vec![block.clone()]
            }));
        }
        let used = scenario.uses.last().or_else(|| case?.uses.last());
        let home = used.and_then(|name| visible.block(name)).unwrap_or(scenario).clone();
        let name = case
            .map_or_else(|| scenario.name.text.clone(), |case| format!("{} / {}", scenario.name.text, case.name.text));
        let span = case.unwrap_or(scenario).name.span.clone();
        FoundRun {
            spec: RunSpec {
                name,
                span,
                layers,
                home,
                assets: self.assets.clone(),
                has_expectations: self.keeps_expectations,
            },
            is_incomplete: !errors.is_empty(),
            errors,
            benchmark_size: None,
        }
    }

    /// The runs of a `.scen` file that is checked directly.
    fn benchmark_runs(&self, source: &Arc<Source>, errors: &mut Diagnostics) -> Vec<FoundRun> {
        let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let settings = benchmark::rules().settings.clone();
        let name = Word { text: name, span: Span::new(source, 0..0) };
        let scenario = Block::implied(BlockKind::Scenario, name, settings, Vec::new());
        let cases = benchmark::cases(source, "", true, &self.assets.sources, errors);
        cases.into_iter().map(|case| self.row_run(&mut VisibleRules::default(), &scenario, case)).collect()
    }
}

fn check_unique_names(found_runs: &mut [FoundRun]) {
    let mut first_named: FxHashMap<String, Span> = FxHashMap::default();
    for FoundRun { spec, errors, .. } in found_runs {
        if let Some(first) = first_named.insert(spec.name.clone(), spec.span.clone()) {
            let error = Diagnostic::error(format!("there are two runs named {}", quote(&spec.name)));
            errors.push(error.label(&spec.span, "again here").label(&first, "first here"));
        }
    }
}

/// A file's warnings, each once and in the order of their places. What only stops grading is a warning too.
fn warnings(mut grading_errors: Vec<Diagnostic>, entries: &[CompiledRun]) -> Vec<Diagnostic> {
    grading_errors.extend(entries.iter().filter_map(|entry| entry.protocol.as_ref().err()).flatten().cloned());
    let as_warning = |error: Diagnostic| error.warning().note("`scn grade` refuses a run that has this setting");
    let of_runs = entries.iter().flat_map(|entry| entry.warnings.iter().cloned());
    let distinct: IndexSet<Diagnostic> = grading_errors.into_iter().map(as_warning).chain(of_runs).collect();
    let mut warnings = Vec::from_iter(distinct);
    warnings.sort_by_cached_key(|warning| warning.span().map(|span| (span.source.name(), span.range().start)));
    warnings
}
