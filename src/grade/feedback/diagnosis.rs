//! Finds the rivals under which all of a wrong program's answers would be the right ones.

use indexmap::IndexMap;

use super::evidence::{OF_LIST, ObservedAnswer, weights};
use super::prediction::Predictions;
use crate::answer::mark::{GradedRun, Response};
use crate::author::generate::RulesId;
use crate::check::explain::{Budget, Change, Convention};

/// Rivals are taken from so many failing runs.
const MOST_ASKED: usize = 20;

/// The weights of evidence that a guess, one change and two changes need.
pub const FOR_GUESS: usize = 4;
pub const FOR_ONE: usize = 6;
const FOR_TWO: usize = 15;
/// What one change needs if it has not been tried on other problems.
pub const FOR_UNTRIED: usize = 9;

/// A program's answers to the visible graded runs of one exam, each with the index of its graded run.
#[derive(Clone, Copy)]
pub struct Answers<'a> {
    pub predictions: &'a Predictions<'a>,
    pub responses: &'a [(usize, Response)],
}

/// The changes of convention under which all of a wrong program's answers would be right.
pub struct Diagnosis<'a> {
    /// The likeliest first.
    pub fits: Vec<Change>,
    /// How unlikely the wrong answers are to fit by chance. `evidence.rs` has the scale.
    pub weight: usize,
    /// A wrong order or trace is among the evidence, and not only numbers and paths.
    pub has_list: bool,
    /// A graded run that the program fails.
    pub failed: &'a GradedRun<'a>,
}

impl<'a> Answers<'a> {
    /// The answers to the graded runs with `rules`, or to all. Programs with one bug still differ on a start that is a
    /// goal, so that is no evidence. Nor is a run whose search is the scenario's own.
    pub fn evidence(self, rules: Option<RulesId>) -> impl Iterator<Item = &'a (usize, Response)> {
        self.responses.iter().filter(move |(index, _)| {
            let has_rules = rules.is_none_or(|rules| self.predictions.rules[*index] == rules);
            let graded_run = &self.predictions.exam.graded_runs[*index];
            has_rules && graded_run.protocol.grades_search() && !graded_run.run.problem.starts_at_goal()
        })
    }

    /// The rules of each wrong answer among the evidence.
    pub fn failed_rules(self) -> impl Iterator<Item = RulesId> {
        let wrong = self.evidence(None).filter(|(_, response)| !response.marking.failures.is_empty());
        wrong.map(move |(index, _)| self.predictions.rules[*index])
    }

    fn observed(self, rules: Option<RulesId>) -> impl Iterator<Item = ObservedAnswer<'a>> {
        self.evidence(rules).map(move |(index, response)| ObservedAnswer::new(self.predictions, *index, response))
    }

    pub fn are_given_by(self, change: &Change) -> bool {
        self.observed(None).all(|answer| answer.is_explained_by(change).0)
    }
}

/// Whether `change` is a bug that students are known to make. Those go first, and are worth a guess on less evidence.
pub fn is_known(change: &Change) -> bool {
    matches!(change.0[0].convention, Convention::Mistake | Convention::CountBlank)
}

impl<'a> Diagnosis<'a> {
    /// Diagnoses the answers to the graded runs with `rules`, or to all. `None` if none is wrong.
    pub fn new(answers: &[Answers<'a>], rules: Option<RulesId>, effort: u64) -> Option<Self> {
        let mut failed_rules = answers.iter().flat_map(|to_exam| to_exam.failed_rules());
        if !failed_rules.any(|failed| rules.is_none_or(|rules| failed == rules)) {
            return None;
        }
        let mut observed: Vec<ObservedAnswer> = answers.iter().flat_map(|to_exam| to_exam.observed(rules)).collect();
        // The failing ones go first, as they rule out the most.
        observed.sort_by_key(|answer| (answer.passes, answer.graded_run.work));
        let (weights, failed) = (weights(&observed), observed[0].graded_run);
        let (weight, has_list) = (weights.iter().sum(), weights.contains(&OF_LIST));
        let mut singles = IndexMap::new();
        for answer in observed.iter().filter(|answer| !answer.passes).take(MOST_ASKED) {
            for change in answer.predictions.singles(answer.index) {
                singles.entry(change.lines()).or_insert(change);
            }
        }
        let mut singles: Vec<Change> = singles.into_values().collect();
        singles.sort_by_key(|change| (!is_known(change), change.0[0].convention));

        let mut budget = Budget::new(effort, failed.limits);
        let mut fits = fitting(singles.clone(), &observed, &mut budget);
        if fits.is_empty() && weight >= FOR_TWO {
            singles.sort_by_key(|change| change.0[0].convention);
            fits = fitting(answers[0].predictions.pairs(&singles), &observed, &mut budget);
        }
        Some(Self { fits, weight, has_list, failed })
    }
}

/// Those of `changes` that give every answer, as far as the budget goes.
fn fitting(mut changes: Vec<Change>, observed: &[ObservedAnswer], budget: &mut Budget) -> Vec<Change> {
    changes.retain(|change| {
        // A change that has begun well is followed to the end, however many runs there are.
        budget.left() > 0
            && observed.iter().all(|answer| {
                let (is_explained, work) = answer.is_explained_by(change);
                budget.spend(work);
                is_explained
            })
    });
    changes
}
