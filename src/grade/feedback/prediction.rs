//! What a program would answer if it behaved as a rival. Each is worked out once for the whole class.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::answer::mark::GradedRun;
use crate::author::generate::RulesId;
use crate::check::compile::{Patch, RunSpec};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::explain::{Budget, Change, Convention, Rivals};
use crate::check::model::{Clause, Measure, ResultValue, Results, Run};
use crate::grade::exam::Exam;
use crate::lang::syntax::{Key, parse_setting};
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Halt, Limits, Observer, State, Visit};
use crate::solve::world::WorldConvention;

/// Beyond this, predictions are made anew each time.
const MOST_BYTES: usize = 128 << 20;

/// Which of the exams that a submission is run on this is. Each numbers its graded runs from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExamKind {
    Written,
    Probes,
    SpotChecks,
}

/// The answers that rivals give to an exam's graded runs, worked out on demand and kept for the whole class.
pub struct Predictions<'a> {
    pub kind: ExamKind,
    pub exam: &'a Exam<'a>,
    /// The rules of each graded run. A made-up one has those of its example.
    pub rules: Vec<RulesId>,
    cache: Mutex<PredictionCache>,
}

/// The predictions and the rivals that have been worked out so far.
#[derive(Default)]
struct PredictionCache {
    /// By the index of the graded run, and the lines of the change.
    by_change: FxHashMap<(usize, Vec<String>), Arc<RivalPredictions>>,
    bytes: usize,
    /// By the index of the graded run.
    singles: FxHashMap<usize, Vec<Change>>,
    rivals: Rivals,
}

/// The answers that one change may give to one graded run.
#[derive(Default)]
pub struct RivalPredictions {
    /// Whether the change goes with the run's other settings.
    pub applies: bool,
    /// One for each way to take the change whose search has ended.
    pub predictions: Vec<Prediction>,
    /// What working it out took. It is charged each time, so that no feedback depends on who came first.
    pub work: u64,
}

/// The results of searching one run under a rival.
pub struct Prediction {
    pub results: Results,
    /// The counted expansions, if the answer may have a trace.
    pub visits: Vec<Visit>,
    /// If the rival writes places in another way: its lists, as they would be read under the run's own.
    pub as_read: Option<BTreeMap<Measure, Vec<Option<State>>>>,
}

impl<'a> Predictions<'a> {
    pub fn new(kind: ExamKind, exam: &'a Exam<'a>, rules: Vec<RulesId>) -> Self {
        Self { kind, exam, rules, cache: Mutex::default() }
    }

    fn cache(&self) -> MutexGuard<'_, PredictionCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The changes of one setting that are worth trying on the graded run with this index.
    pub fn singles(&self, index: usize) -> Vec<Change> {
        let PredictionCache { singles, rivals, .. } = &mut *self.cache();
        let run = self.exam.graded_runs[index].run;
        let with_bugs = || {
            let mut changes = rivals.singles(run);
            let bugs = Convention::BUGS.into_iter().flat_map(|bug| rivals.of(run, bug));
            changes.extend(bugs.map(|rival| Change(vec![rival])));
            changes.retain(|change| change.0[0].convention.is_up_to_program(self.exam.graded_runs[index].protocol));
            changes
        };
        singles.entry(index).or_insert_with(with_bugs).clone()
    }

    /// The changes that join two of `singles`.
    pub fn pairs(&self, singles: &[Change]) -> Vec<Change> {
        self.cache().rivals.pairs(singles)
    }

    pub fn predict(&self, index: usize, change: &Change) -> Arc<RivalPredictions> {
        let key = (index, change.lines());
        if let Some(predicted) = self.cache().by_change.get(&key) {
            return predicted.clone();
        }
        let predicted = Arc::new(RivalPredictions::new(&self.exam.graded_runs[index], change));
        let mut cache = self.cache();
        if cache.bytes < MOST_BYTES {
            cache.bytes += 200 + predicted.predictions.iter().map(Prediction::bytes).sum::<usize>();
            cache.by_change.insert(key, predicted.clone());
        }
        predicted
    }
}

impl RivalPredictions {
    fn new(graded_run: &GradedRun, change: &Change) -> Self {
        let (run, spec) = (graded_run.run, RunSpec { has_expectations: false, ..graded_run.spec.clone() });
        let mut variants = vec![change.patches(&spec)];
        let has_plain_ends = run.problem.goal.is_at_states && run.problem.goal.condition.is_none();
        let reads_otherwise = change.0.iter().any(|rival| rival.convention == Convention::Coordinates);
        if reads_otherwise && has_plain_ends && run.problem.space.stated(WorldConvention::Coordinates).is_some() {
            // The program may have been sent as numbers what the file marks on the map.
            variants.push([variants[0].clone(), ends_as_pairs(run, &spec)].concat());
        }
        let (mut predicted, mut budget) = (Self::default(), Budget::new(u64::MAX, graded_run.limits));
        for patches in variants {
            let Some(rival) = budget.lower(&spec, &patches) else { continue };
            predicted.applies = true;
            let most = Budget::ample(run, graded_run.work).saturating_mul(4).min(Budget::SECOND);
            predicted.predictions.extend(Prediction::new(graded_run, &rival, budget.limits(&rival, most), &mut budget));
        }
        Self { work: u64::MAX - budget.left(), ..predicted }
    }
}

impl Prediction {
    fn new(graded_run: &GradedRun, rival: &Run, limits: Limits, budget: &mut Budget) -> Option<Self> {
        let (run, form) = (graded_run.run, graded_run.protocol.form());
        let expected: Vec<Measure> = run.clauses().flat_map(Clause::answer_measures).collect();
        let has_trace = form.measures(true).contains(&Measure::Trace)
            && (form.written.is_some()
                || expected.iter().any(|measure| matches!(measure, Measure::Trace | Measure::Order)));
        let recorded = expected.into_iter().filter(|measure| *measure != Measure::Trace).chain([Measure::Path]);
        let recorded = recorded.chain(graded_run.watched_measures().first().map(|_| Measure::Order));
        let evaluation = Evaluation::new(rival, Needs::whole(recorded), limits);
        let results = evaluation.results().cloned();
        budget.spend(evaluation.work());
        let (results, mut visits) = (graded_run.as_watched(results.ok()?).ok()?, VisitLog(Vec::new()));
        if has_trace {
            budget.spend(solve(&rival.problem, &rival.strategy, limits, Engine::Quick, Some(&mut visits)).work);
        }

        let setting = |run: &Run, key: &Key| run.settings.get(key).map(std::ptr::from_ref);
        if [Key::World, Key::Coordinates].iter().all(|key| setting(run, key) == setting(rival, key)) {
            return Some(Self { results, visits: visits.0, as_read: None });
        }
        let lists = results.iter().filter(|(measure, _)| measure.is_states());
        let as_read = lists
            .map(|(measure, list)| (*measure, list.states().iter().map(|state| as_read(state, rival, run)).collect()));
        let visit = |visit: Visit| Some(Visit { state: self::as_read(&visit.state, rival, run)?, ..visit });
        let visits = visits.0.into_iter().filter(|_| !run.problem.has_variables()).map_while(visit).collect();
        Some(Self { as_read: Some(as_read.collect()), results, visits })
    }

    /// Those of its results that are among `printed`.
    pub fn printed(&self, printed: &BTreeSet<Measure>) -> impl Iterator<Item = (&Measure, &ResultValue)> {
        self.results.iter().filter(|(measure, _)| printed.contains(measure))
    }

    fn bytes(&self) -> usize {
        let states =
            self.results.values().flat_map(ResultValue::states).chain(self.visits.iter().map(|visit| &visit.state));
        let words: usize = self.results.values().map(|value| value.words().len()).sum();
        500 + 50 * words + states.map(|state| size_of::<Visit>() + state.heap_bytes()).sum::<usize>()
    }
}

/// The place that a reader of `run` makes of what `rival` prints for `state`.
fn as_read(state: &State, rival: &Run, run: &Run) -> Option<State> {
    let (space, words) = (&run.problem.space, rival.problem.space.state_words(state).concat());
    space.place_notation().filter(|spelling| spelling.words() == words.len())?;
    space.state_from_words(&words.iter().map(String::as_str).collect::<Vec<_>>()).state()
}

/// An observer that keeps the expansions that count.
struct VisitLog(Vec<Visit>);

impl Observer for VisitLog {
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        self.0.extend(counted.then_some(visit));
        Ok(())
    }

    fn restart(&mut self) {
        self.0.clear();
    }
}

/// Patches that state the starts and the goals of `run` as coordinates.
fn ends_as_pairs(run: &Run, spec: &RunSpec) -> Vec<Patch> {
    let line = |keyword: &str, states: Vec<&State>| {
        let pairs: Vec<String> =
            states.into_iter().take(100).map(|state| run.problem.space.literal(&state.bare())).collect();
        let setting = parse_setting("a rival convention", &format!("{keyword} {}", pairs.join(", ")));
        setting.ok().map(|setting| spec.patch(&setting))
    };
    let (starts, goals) = (run.problem.starts.iter().collect(), run.problem.goal.states.iter().collect());
    [line("start", starts), line("goal any", goals)].into_iter().flatten().collect()
}
