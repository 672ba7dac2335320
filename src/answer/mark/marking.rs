//! Holds one answer to one run's expectations.

use std::collections::BTreeSet;

use super::question::{Question, is_graded, lacking};
use crate::answer::printed::Answer;
use crate::base::source::Diagnostic;
use crate::check::evaluate::{AcceptedPaths, Evaluation, FailedClause};
use crate::check::model::{AnswerForm, Clause, Measure, ResultValue, Results};
use crate::lang::expr::Fault;

/// The verdict on one answer: what is wrong with it, and which points it earns.
#[derive(Clone)]
pub struct Marking {
    /// None, if the run passes.
    pub failures: Vec<Diagnostic>,
    /// Whether each of the run's rewards is earned. `None` if the run earns nothing at all.
    pub earned: Option<Vec<bool>>,
    /// Something that the answer gives is wrong, whatever else it lacks.
    pub is_wrong: bool,
}

impl Marking {
    /// Of an answer that earns nothing.
    pub fn void(failure: Diagnostic) -> Self {
        Self { failures: vec![failure], earned: None, is_wrong: true }
    }

    /// It goes under the last failure. An answer that passes needs none.
    pub fn add_note(&mut self, text: &str) {
        let last = self.failures.pop();
        self.failures.extend(last.map(|last| last.note(text)));
    }
}

impl Question<'_> {
    pub fn mark(&self, answer: &Answer) -> Marking {
        self.mark_if_legal(answer).unwrap_or_else(|failure| Marking::void(*failure))
    }

    fn mark_if_legal(&self, answer: &Answer) -> Result<Marking, Fault> {
        let gives = answer.gives(self.run);
        let is_graded = |clause: &Clause| is_graded(clause, &gives);
        if answer.says_no_path() && self.reference.contains_key(&Measure::Cost) {
            return Err(Diagnostic::mismatch("the answer is that there is no path, but there is one").into());
        }
        let mut results = answer.results(self.run, &self.reference)?;
        let order = answer.order(self.run, &self.reference)?;
        let expansions_differ = self.settle_expansions(answer, order.as_deref(), &mut results);
        let stray_trace = answer.trace.as_ref().filter(|_| expansions_differ.is_some());
        if self.protocol.accepts_any_ties {
            self.forgive_ties(&mut results);
        }

        // Of a trace that goes astray, the first wrong step says more than any count.
        let is_of_steps = |clause: &Clause| {
            clause.answer_measures().any(|measure| matches!(measure, Measure::Trace | Measure::Order))
        };
        let evaluation = Evaluation::of_answer(self.run, results, &self.facts, self.limits);
        let (verdict, clauses): (_, Vec<&Clause>) = (evaluation.verdict_on(is_graded), self.run.clauses().collect());
        let (of_steps, others): (Vec<_>, Vec<_>) =
            verdict.failures.into_iter().partition(|failure| is_of_steps(clauses[failure.clause]));
        let first = of_steps.into_iter().next().map(|failure| expansions_differ.unwrap_or(failure.diagnostic));
        let with_range = |failure: FailedClause| match self.accepted_range() {
            Some((least, most)) if clauses[failure.clause].measures() == [Measure::Expanded] => {
                failure.diagnostic.note(format!("any count from {least} to {most} is accepted"))
            }
            _ => failure.diagnostic,
        };
        let untrue_step = stray_trace.and_then(|steps| self.check_steps(steps).err());
        let is_true = untrue_step.is_none();
        let failures: Vec<Diagnostic> =
            first.or(untrue_step).into_iter().chain(others.into_iter().map(with_range)).collect();
        let marking = Marking { is_wrong: !failures.is_empty(), earned: None, failures };
        Ok(if is_true { self.with_points(marking, &evaluation, &gives) } else { marking })
    }

    /// A result that the answer leaves out counts as wrong, unless the form has no place for it.
    fn with_points(&self, mut marking: Marking, evaluation: &Evaluation, gives: &BTreeSet<Measure>) -> Marking {
        let (rewards, could_give) = (&self.protocol.part_points, self.form_gives());
        let graded = |line: usize| self.run.expectations[line].iter().filter(|clause| is_graded(clause, &could_give));
        let holds = |line: usize| {
            graded(line).all(|clause| is_graded(clause, gives) && evaluation.holds(clause).unwrap_or(false))
        };
        let lines = 0..self.run.expectations.len();
        let missing = lacking(lines.clone().flat_map(graded), gives);
        let lacks = |missing: String| {
            let failure = Diagnostic::mismatch(format!("the answer does not give {missing}"));
            match self.protocol.form() {
                AnswerForm { is_json: true, .. } => {
                    failure.help("the JSON object needs a key for each, as in `{\"cost\": 8}`")
                }
                AnswerForm { written: None, .. } => failure.help("print a line for each, such as `cost: 8`"),
                _ => failure,
            }
        };
        marking.failures.extend(missing.map(lacks));
        let mut required = lines.filter(|line| rewards.iter().all(|reward| reward.line != *line));
        let has_required = if rewards.is_empty() { marking.failures.is_empty() } else { required.all(holds) };
        marking.earned = has_required.then(|| rewards.iter().map(|reward| holds(reward.line)).collect());
        marking
    }

    pub(super) fn take_reference(&self, results: &mut Results, measure: Measure) {
        results.extend(self.reference.get(&measure).map(|result_value| (measure, result_value.clone())));
    }

    /// What another tie-break could have given counts as the reference's.
    fn forgive_ties(&self, results: &mut Results) {
        let number = |results: &Results, measure| results.get(&measure).and_then(ResultValue::number);
        let expanded = number(results, Measure::Expanded).and_then(|count| u64::try_from(count.as_whole()?).ok());
        if self.facts.range.zip(expanded).is_some_and(|((least, most), count)| (least..=most).contains(&count)) {
            self.take_reference(results, Measure::Expanded);
        }
        let best = self.facts.best.as_ref().and_then(|best| Some(best.as_ref()?.cost));
        let forgiven: &[Measure] = match self.accepted_paths {
            _ if !results.contains_key(&Measure::Path) => &[],
            Some(AcceptedPaths::Cheapest) if best == number(results, Measure::Cost) => {
                &[Measure::Path, Measure::Moves, Measure::Length]
            }
            Some(AcceptedPaths::FewestMoves)
                if results.get(&Measure::Length) == self.reference.get(&Measure::Length) =>
            {
                &[Measure::Path, Measure::Moves, Measure::Cost]
            }
            _ => &[],
        };
        forgiven.iter().for_each(|&measure| self.take_reference(results, measure));
    }
}
