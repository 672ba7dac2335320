//! Finds a file's runs, and compiles each.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batches::check_batches;
use super::benchmark::{self, check_size};
use super::compiled_run::CompiledRun;
use super::protocol::faults_of_rules;
use super::run_spec::RunSpec;
use super::strategy::strategy;
use super::visible_rules::{Importer, VisibleRules};
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Source, Span};
use crate::check::model::Run;
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, BlockKind, FilePart, Key, Setting, Settings, Word, parse_file};
use crate::solve::world::{Assets, FormulaCache};

/// One file, compiled.
pub struct Suite {
    pub file: String,
    /// Unless the file could not be read.
    pub source: Option<Arc<Source>>,
    pub entries: Vec<CompiledRun>,
    /// Errors that are no run's.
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

    /// Of runs that were made up, and stand in no file.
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

#[derive(Clone)]
pub struct Compiler {
    pub assets: Arc<Assets>,
    /// Settings above all others, from `--set`.
    pub overrides: Option<Arc<Block>>,
    pub keeps_expectations: bool,
    /// Only runs whose names contain this are compiled.
    pub filter: Option<String>,
    /// Whether the cases that are sent together with those are compiled too.
    pub keeps_batches: bool,
}

/// A run that has been found, and what is known to be wrong with it before it is lowered.
struct FoundRun {
    spec: RunSpec,
    errors: Vec<Diagnostic>,
    /// Its `use`s could not be followed, so lowering would only report what they would have set.
    is_incomplete: bool,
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
        let (mut errors, mut grading_faults) = (Diagnostics::default(), Vec::new());
        let mut drafts = if source.is_benchmark() {
            self.benchmark_drafts(source, &mut errors)
        } else {
            self.drafts(source, &mut errors, &mut grading_faults)
        };
        let mut first_named: FxHashMap<String, Span> = FxHashMap::default();
        for FoundRun { spec, errors, .. } in &mut drafts {
            if let Some(first) = first_named.insert(spec.name.clone(), spec.span.clone()) {
                let error = Diagnostic::error(format!("there are two runs named {}", quote(&spec.name)));
                errors.push(error.label(&spec.span, "again here").label(&first, "first here"));
            }
        }
        let mut entries = self.lower_chosen(drafts);
        check_batches(&mut entries);

        let mut seen: FxHashSet<&Diagnostic> =
            entries.iter().filter_map(|entry| entry.run.as_ref().err()).flatten().collect();
        let errors = errors.0.iter().filter(|error| seen.insert(error)).cloned().collect();
        grading_faults.extend(entries.iter().filter_map(|entry| entry.protocol.as_ref().err()).flatten().cloned());
        let as_warning = |fault: Diagnostic| fault.warning().note("`scn grade` refuses a run that has this setting");
        let of_models = entries.iter().flat_map(|entry| entry.warnings.iter().cloned());
        let warnings: IndexSet<Diagnostic> = grading_faults.into_iter().map(as_warning).chain(of_models).collect();
        let mut warnings = Vec::from_iter(warnings);
        warnings.sort_by_cached_key(|warning| warning.span().map(|span| (span.source.name(), span.range().start)));
        Suite { file: source.name(), source: Some(source.clone()), errors, entries, warnings }
    }

    fn is_chosen(&self, spec: &RunSpec) -> bool {
        self.filter.as_ref().is_none_or(|filter| spec.name.contains(filter))
    }

    fn lower_chosen(&self, drafts: Vec<FoundRun>) -> Vec<CompiledRun> {
        // The blocks are held, so that no address in the heritage comes to mean something else.
        let (_blocks, formula_cache): (Vec<_>, _) =
            (drafts.iter().map(|draft| draft.spec.layers.clone()).collect(), FormulaCache::default());
        let formula_cache = (drafts.len() > 1).then_some(&formula_cache);
        let lower_all = |drafts: Vec<(usize, FoundRun)>| -> Vec<(usize, CompiledRun)> {
            drafts
                .into_par_iter()
                .with_min_len(16)
                .map(|(place, draft)| (place, self.lower(draft, formula_cache)))
                .collect()
        };
        let (chosen, mut others): (Vec<_>, Vec<_>) =
            drafts.into_iter().enumerate().partition(|(_, draft)| self.is_chosen(&draft.spec));
        let mut entries = lower_all(chosen);
        if self.keeps_batches {
            let in_batches = entries.iter().filter(|(_, entry)| entry.is_of_batch());
            let scenarios: FxHashSet<_> = in_batches.map(|(_, entry)| Arc::as_ptr(entry.spec.scenario())).collect();
            others.retain(|(_, draft)| scenarios.contains(&Arc::as_ptr(draft.spec.scenario())));
            // A case with an error stays, as the batch cannot be sent without it.
            let is_needed = |(_, entry): &(usize, CompiledRun)| entry.is_of_batch() || entry.protocol.is_err();
            entries.extend(lower_all(others).into_iter().filter(is_needed));
            entries.sort_by_key(|(place, _)| *place);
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
            let is_own = |error: &Diagnostic| spec.layers.iter().any(|layer| layer.errors.contains(error));
            errors.extend(more.drain(..).filter(|error| !is_incomplete || is_own(error)));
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

    fn drafts(
        &self,
        source: &Arc<Source>,
        errors: &mut Diagnostics,
        grading_faults: &mut Vec<Diagnostic>,
    ) -> Vec<FoundRun> {
        let (file, sources) = (parse_file(source), &self.assets.sources);
        let mut book =
            Importer::new(sources, sources.identity(&source.path).filter(|_| file.imports().next().is_some()))
                .visible_rules(&file, errors);
        for rules in file.blocks(BlockKind::Rules) {
            // What can be checked without a world is checked even if no run uses these rules.
            let (settings, types) = (Settings::from_iter(&rules.settings), Inference::default());
            let environment = Environment::without_world(&settings, sources, &types);
            strategy(environment, None, errors);
            grading_faults.extend(faults_of_rules(environment));
            errors.0.extend(rules.errors.iter().cloned());
        }
        let mut drafts = Vec::new();
        for scenario in file.blocks(BlockKind::Scenario) {
            drafts.extend(scenario.cases.iter().map(|case| self.draft(&mut book, scenario, Some(case))));
            let has_grid = |layers: Vec<Arc<Block>>| {
                layers.iter().flat_map(|layer| &layer.settings).any(|setting| setting.key == Key::World)
            };
            for part @ FilePart { path, .. } in &scenario.case_files {
                let Some(rows) = errors.keep(part.load(sources)) else { continue };
                let prefix = if scenario.case_files.len() > 1 { format!("{} ", path.text) } else { String::new() };
                let mut cases = benchmark::cases(
                    &rows.source,
                    &prefix,
                    !book.layers(scenario).is_ok_and(has_grid),
                    sources,
                    errors,
                );
                cases.retain(|case| rows.range().contains(&case.block.name.span.range().start));
                if cases.is_empty() {
                    errors.push(Diagnostic::at(&path.span, "this file has no rows"));
                }
                drafts.extend(cases.into_iter().map(|case| FoundRun {
                    benchmark_size: Some(case.size),
                    ..self.draft(&mut book, scenario, Some(&case.block))
                }));
            }
            if scenario.cases.is_empty() && scenario.case_files.is_empty() {
                drafts.push(self.draft(&mut book, scenario, None));
            }
        }
        drafts
    }

    fn draft(&self, book: &mut VisibleRules, scenario: &Arc<Block>, case: Option<&Arc<Block>>) -> FoundRun {
        let (mut layers, mut errors) = (Vec::new(), Vec::new());
        for block in [scenario].into_iter().chain(case) {
            layers.extend(book.layers(block).unwrap_or_else(|more| {
                errors.extend(more);
                vec![block.clone()]
            }));
        }
        let used = scenario.uses.last().or_else(|| case?.uses.last());
        let home = used.and_then(|name| book.block(name)).unwrap_or(scenario).clone();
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

    fn benchmark_drafts(&self, source: &Arc<Source>, errors: &mut Diagnostics) -> Vec<FoundRun> {
        let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let settings = benchmark::rules().settings.clone();
        let name = Word { text: name, span: Span::new(source, 0..0) };
        let scenario = Block::implied(BlockKind::Scenario, name, settings, Vec::new());
        let cases = benchmark::cases(source, "", true, &self.assets.sources, errors);
        let draft = |case: benchmark::BenchmarkCase| FoundRun {
            benchmark_size: Some(case.size),
            ..self.draft(&mut VisibleRules::default(), &scenario, Some(&case.block))
        };
        cases.into_iter().map(draft).collect()
    }
}
