//! Compiles a file: each of its runs, and its questions.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::batches::check_batches;
use super::benchmark::check_size;
use super::compiled_run::CompiledRun;
use super::found_runs::{FoundRun, RunFinder};
use super::loops::name_items_in_errors;
use super::protocol::grading_errors_of_rules;
use super::questions::question_rules;
use super::run_spec::RunSpec;
use super::strategy::strategy;
use super::visible_rules::{Importer, VisibleRules};
use crate::base::source::{Diagnostic, Diagnostics, Source};
use crate::check::model::{QuestionRule, Run};
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, BlockKind, Key, Setting, Settings, Word, parse_file};
use crate::solve::world::{Assets, FormulaCache};

/// A suite is one file, compiled: its runs, and its errors and warnings.
pub struct Suite {
    pub file: String,
    /// `None` if the file could not be read.
    pub source: Option<Arc<Source>>,
    pub entries: Vec<CompiledRun>,
    /// The `question` blocks that the file can see.
    pub questions: Vec<QuestionRule>,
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
            questions: Vec::new(),
            errors: vec![error],
            warnings: Vec::new(),
        }
    }

    /// A suite of runs that were generated, and stand in no file.
    pub fn made_up(file: &str, specs: Vec<RunSpec>) -> Self {
        let mut entries: Vec<CompiledRun> = specs.into_iter().map(|spec| CompiledRun::new(spec, None)).collect();
        check_batches(&mut entries);
        Self {
            file: file.into(),
            source: None,
            entries,
            questions: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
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

    /// The runs that the filter chose, and that compiled.
    pub fn runs(&self) -> impl Iterator<Item = (&RunSpec, &Run)> {
        self.entries
            .iter()
            .filter(|entry| entry.is_chosen)
            .filter_map(|entry| Some((&entry.spec, entry.run.as_ref().ok()?)))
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
        let (found_runs, questions) = if source.is_benchmark() {
            let mut finder = RunFinder::new(VisibleRules::default(), &self.assets, None, &mut errors);
            finder.add_benchmark(source);
            (finder.finish(), Vec::new())
        } else {
            self.read_file(source, &mut errors, &mut grading_errors)
        };
        let mut entries = self.lower_chosen(found_runs);
        check_batches(&mut entries);
        name_items_in_errors(&mut entries);

        let mut seen: FxHashSet<&Diagnostic> =
            entries.iter().filter_map(|entry| entry.run.as_ref().err()).flatten().collect();
        let errors = errors.0.iter().filter(|error| seen.insert(error)).cloned().collect();
        let warnings = warnings(grading_errors, &entries);
        Suite { file: source.name(), source: Some(source.clone()), errors, entries, questions, warnings }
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
        spec.has_expectations = self.keeps_expectations;
        let CompiledRun { spec, mut run, protocol, alternatives, warnings, .. } = CompiledRun::new(spec, formula_cache);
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
            alternatives,
            warnings,
        }
    }

    /// The runs of a `.scn` file, and the questions that it can see.
    fn read_file(
        &self,
        source: &Arc<Source>,
        errors: &mut Diagnostics,
        grading_errors: &mut Vec<Diagnostic>,
    ) -> (Vec<FoundRun>, Vec<QuestionRule>) {
        let (file, sources) = (parse_file(source), &self.assets.sources);
        let visible =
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
        let questions = question_rules(visible.questions(), sources, errors);
        let mut finder = RunFinder::new(visible, &self.assets, self.overrides.as_ref(), errors);
        file.blocks(BlockKind::Scenario).for_each(|scenario| finder.add_scenario(scenario));
        (finder.finish(), questions)
    }
}

/// A file's warnings, each once and in the order of their places. What only stops grading is a warning too.
fn warnings(mut grading_errors: Vec<Diagnostic>, entries: &[CompiledRun]) -> Vec<Diagnostic> {
    // Where there is a key to mark, they are errors of the run.
    let without_key =
        entries.iter().filter(|entry| entry.run.as_ref().is_ok_and(|run| run.settings.get(&Key::Answer).is_none()));
    grading_errors.extend(without_key.filter_map(|entry| entry.protocol.as_ref().err()).flatten().cloned());
    let as_warning = |error: Diagnostic| error.warning().note("`scn grade` refuses a run that has this setting");
    let of_runs = entries.iter().flat_map(|entry| entry.warnings.iter().cloned());
    let distinct: IndexSet<Diagnostic> = grading_errors.into_iter().map(as_warning).chain(of_runs).collect();
    let mut warnings = Vec::from_iter(distinct);
    warnings.sort_by_cached_key(|warning| warning.span().map(|span| (span.source.name(), span.range().start)));
    warnings
}
