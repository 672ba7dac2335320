//! A few small made-up problems, on which a diagnosis is tried before a student is told it. They change no mark.
//!
//! Those for one set of rules are made when a diagnosis first needs them, and then serve the whole class.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::evidence::ObservedAnswer;
use super::prediction::{ExamKind, Predictions};
use crate::author::generate::{
    MadeUpCase, ProblemGenerator, RulesId, UnstatedPolicy, Visibility, learn_generators, made_up_suite,
    ordinary_problem,
};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::explain::Change;
use crate::check::model::{Protocol, Run};
use crate::grade::attempt::Runnable;
use crate::grade::exam::{Exam, Task};
use crate::grade::programs::{Retries, TimeLimit, Workspace, is_stopped};
use crate::grade::veto::Veto;
use crate::solve::world::made_up::SeededRng;

/// For one set of rules: how many problems are drawn, and on how many of those a program is run.
const DRAWN: usize = 24;
const TRIED: usize = 8;
/// Runs with the same rules may be sent in several ways. Problems are made for so many of those.
const MOST_GENERATORS: usize = 3;

/// The spot checks of a class, for each set of rules.
pub struct SpotChecks<'a> {
    groups: FxHashMap<RulesId, SpotCheckGroup<'a>>,
    veto: &'a Veto,
}

/// The runs with one set of rules, and their spot checks. Each later field is made from the one before it.
#[derive(Default)]
struct SpotCheckGroup<'a> {
    examples: Vec<&'a CompiledRun>,
    suite: OnceLock<Suite>,
    exam: OnceLock<Exam<'a>>,
    predictions: OnceLock<Predictions<'a>>,
}

impl<'a> SpotChecks<'a> {
    /// Nothing is learnt from a run that students may not see.
    pub fn new(suites: &'a [Suite], shows_hidden: bool, veto: &'a Veto) -> Self {
        let mut groups: FxHashMap<RulesId, SpotCheckGroup> = FxHashMap::default();
        let entries = suites.iter().flat_map(|suite| &suite.entries);
        for entry in entries.filter(|entry| entry.is_chosen && (shows_hidden || !entry.is_hidden())) {
            let is_example = |(_, protocol): &(&Run, &Protocol)| protocol.sends_problem() && protocol.grades_search();
            let Some((run, _)) = entry.gradable().filter(is_example) else { continue };
            groups.entry(RulesId::of(run)).or_default().examples.push(entry);
        }
        Self { groups, veto }
    }

    /// `None` if such runs send nothing. Its exam is empty if no problem can be made up.
    fn of(&'a self, rules: RulesId) -> Option<&'a Predictions<'a>> {
        let group = self.groups.get(&rules)?;
        let suite = group.suite.get_or_init(|| make_up(&group.examples, self.veto));
        let exam = group.exam.get_or_init(|| Exam::made_up(suite, true).unwrap_or_default());
        Some(
            group
                .predictions
                .get_or_init(|| Predictions::new(ExamKind::SpotChecks, exam, vec![rules; exam.graded_runs.len()])),
        )
    }
}

fn make_up(examples: &[&CompiledRun], veto: &Veto) -> Suite {
    let generators: Vec<ProblemGenerator> =
        learn_generators(examples, &[], UnstatedPolicy::Forgiven, Visibility::Hidden)
            .take(MOST_GENERATORS)
            .flatten()
            .collect();
    let (mut rng, mut taken) = (SeededRng::new("spot checks"), Vec::new());
    let mut scenarios: Vec<(&ProblemGenerator, [MadeUpCase; 1])> = Vec::new();
    for generator in &generators {
        for _ in 0..DRAWN / generators.len() {
            let drawn = ordinary_problem(generator, generator.sizes(None).small, &taken, &mut rng);
            let Some((_, fair)) = drawn.filter(|(_, fair)| !taken.contains(&fair.fingerprint)) else { break };
            taken.push(fair.fingerprint);
            scenarios.push((generator, [fair.case]));
        }
    }
    scenarios.retain(|(generator, cases)| !veto.rejects(generator, cases));
    made_up_suite(
        scenarios
            .iter()
            .zip(1..)
            .map(|((generator, cases), number)| (*generator, format!("check {number}"), &cases[..])),
    )
}

/// The state of running one submission on spot checks.
pub struct SpotChecker<'s, 'a> {
    pub checks: &'a SpotChecks<'a>,
    pub runnable: Runnable<'s>,
    /// Whether marked runs follow, which must find the submission as it was.
    pub needs_copy: bool,
    pub time_left: Duration,
}

impl SpotChecker<'_, '_> {
    /// Drops those of `fits` that a problem with these `rules` refutes. Returns how many wrong answers the rest
    /// foretold.
    pub fn try_out(&mut self, fits: &mut Vec<Change>, rules: RulesId) -> usize {
        let Some(likeliest) = fits.first() else { return 0 };
        let Some(predictions) = self.checks.of(rules) else { return 0 };
        let mut tasks: Vec<&Task> = predictions.exam.tasks.iter().collect();
        tasks.sort_by_cached_key(|task| !is_wrong_on(task, likeliest, predictions));
        let needs_copy = self.needs_copy && !tasks.is_empty();
        let Ok(copy) = needs_copy.then(|| Workspace::copy_of(self.runnable.built, &[])).transpose() else { return 0 };
        let retries = Retries::default();
        let runnable = Runnable {
            built: copy.as_ref().map_or(self.runnable.built, Workspace::root),
            limit: TimeLimit { deadline: None, retries: &retries, ..self.runnable.limit },
            ..self.runnable
        };
        let mut confirmations = 0;
        for task in tasks.into_iter().take(TRIED) {
            if fits.is_empty() || self.time_left.is_zero() || is_stopped() {
                break;
            }
            let (begun, excused) = (Instant::now(), retries.excused());
            let Ok(outcome) = retries.run(|| runnable.attempt(predictions.exam, task)) else { break };
            self.time_left = (self.time_left + (retries.excused() - excused)).saturating_sub(begun.elapsed());
            for (index, response) in &outcome.attempts {
                let answer = response.as_ref().ok().map(|response| ObservedAnswer::new(predictions, *index, response));
                // Where a change gives no answer, as when it puts the start off the map, the program may do anything.
                let has_answer = |change: &Change| !predictions.predict(*index, change).predictions.is_empty();
                let is_given = |change: &Change| answer.as_ref().is_some_and(|answer| answer.is_explained_by(change).0);
                fits.retain(|change| !has_answer(change) || is_given(change));
                let is_wrong = answer.as_ref().is_some_and(|answer| !answer.passes);
                confirmations += usize::from(is_wrong && fits.first().is_some_and(has_answer));
            }
        }
        confirmations
    }
}

/// Whether a program that behaves as `change` would print something else than a right one. Such tasks tell the most.
fn is_wrong_on(task: &Task, change: &Change, predictions: &Predictions) -> bool {
    task.graded_runs.iter().flatten().any(|&index| {
        let (graded_run, predicted) = (&predictions.exam.graded_runs[index], predictions.predict(index, change));
        let printed = graded_run.printed_measures();
        let mut results = predicted.predictions.iter().flat_map(|prediction| prediction.printed(&printed));
        results.any(|(measure, value)| graded_run.reference.get(measure).is_some_and(|right| right != value))
    })
}
