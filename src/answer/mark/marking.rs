//! Holds one answer to one run's expectations.

use std::collections::BTreeSet;

use super::graded_run::{GradedRun, lacking};
use crate::answer::printed::{Answer, OrderOrigin};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::words::agrees;
use crate::check::evaluate::{AcceptedPaths, Evaluation, FailedClause, HeuristicFindings};
use crate::check::model::{AnswerForm, Clause, Measure, ResultValue, Results};
use crate::lang::expr::Fault;
use crate::solve::search::State;

/// The verdict on one answer: what is wrong with it, and which points it earns.
#[derive(Clone)]
pub struct Marking {
    /// None, if the run passes.
    pub failures: Vec<Diagnostic>,
    /// Whether each of the run's rewards is earned. `None` if the run earns nothing at all.
    pub earned: Option<Vec<bool>>,
    /// Something that the answer gives is wrong, whatever else it lacks. A `grade` line has no say in this.
    pub is_wrong: bool,
    /// It lacks a result that is graded.
    pub is_incomplete: bool,
    /// What is worth saying even if the run passes.
    pub remark: Option<String>,
}

/// The results of one answer, ready to be held to the expectations.
struct Evaluations<'a> {
    /// With the reference's value for each result that differs from it only as the run accepts.
    forgiven: Evaluation<'a>,
    /// As the program gave them. The reference need not meet a `grade` line, so such a line may hold by either.
    own: Option<Evaluation<'a>>,
}

impl Evaluations<'_> {
    fn holds(&self, clause: &Clause) -> bool {
        let own = self.own.as_ref().filter(|_| clause.is_for_programs);
        own.into_iter().chain([&self.forgiven]).any(|evaluation| evaluation.holds(clause).unwrap_or(false))
    }

    /// Those of the `graded` clauses that fail.
    fn failures(&self, graded: impl Fn(&Clause) -> bool) -> Vec<FailedClause> {
        let Some(own) = &self.own else { return self.forgiven.verdict_on(graded).failures };
        let mut failures = self.forgiven.verdict_on(|clause| graded(clause) && !clause.is_for_programs).failures;
        failures
            .extend(own.verdict_on(|clause| graded(clause) && clause.is_for_programs && !self.holds(clause)).failures);
        failures.sort_by_key(|failure| failure.clause);
        failures
    }
}

impl Marking {
    /// Of an answer that earns nothing.
    pub fn void(failure: Diagnostic) -> Self {
        Self { failures: vec![failure], earned: None, is_wrong: true, is_incomplete: false, remark: None }
    }

    /// It takes the place of a failure that says the same with fewer notes.
    pub fn add_wrong_step(&mut self, step: &Diagnostic) {
        match self.failures.iter_mut().find(|failure| failure.message == step.message) {
            Some(known) if known.notes.len() < step.notes.len() => *known = step.clone(),
            Some(_) => {}
            None => self.failures.push(step.clone()),
        }
    }

    /// It goes under the last failure. An answer that passes needs none.
    pub fn add_note(&mut self, text: &str) {
        let last = self.failures.pop();
        self.failures.extend(last.map(|last| last.note(text)));
    }
}

impl GradedRun<'_> {
    pub fn mark(&self, answer: &Answer) -> Marking {
        let mut marking = self.mark_if_legal(answer).unwrap_or_else(|failure| Marking::void(*failure));
        if answer.order_origin == OrderOrigin::Watched && !marking.failures.is_empty() {
            self.add_watched_evidence(answer, &mut marking);
        }
        marking
    }

    /// Marks what the scenario's own search gives with a student's heuristic or problem, or why that gave up.
    pub fn mark_own_search(&self, results: Result<Results, Fault>, heuristic: &HeuristicFindings) -> Marking {
        let forgiven = Evaluation::of_answer(self.run, results, heuristic, &self.facts, self.limits);
        let (evaluations, gives) = (Evaluations { forgiven, own: None }, self.form_gives());
        let failed = evaluations.failures(|clause| self.grades(clause, &gives));
        let is_wrong = self.fails_expect_line(&failed);
        let failures = failed.into_iter().map(|failure| failure.diagnostic).collect();
        let marking = Marking { failures, earned: None, is_wrong, is_incomplete: false, remark: None };
        self.with_points(marking, &evaluations, &gives, None)
    }

    fn mark_if_legal(&self, answer: &Answer) -> Result<Marking, Fault> {
        let gives = answer.gives(self.run);
        if answer.says_no_path() && self.reference.contains_key(&Measure::Cost) {
            return Err(Diagnostic::mismatch("the answer is that there is no path, but there is one").into());
        }
        let mut results = answer.results(self.run, &self.reference)?;
        let own_results = self.run.clauses().any(|clause| clause.is_for_programs).then(|| results.clone());
        let order = answer.order(self.run, &self.reference)?;
        let wrong_step = self.settle_expansions(answer.trace.as_ref(), order.as_deref(), &mut results);
        let stray_trace = answer.trace.as_ref().filter(|_| wrong_step.is_some());
        if self.protocol.accepts_any_ties {
            self.forgive_ties(&mut results);
        }
        let heuristic = self.stated_heuristic(answer)?;
        let evaluate = |results| Evaluation::of_answer(self.run, Ok(results), &heuristic, &self.facts, self.limits);
        let evaluations = Evaluations { forgiven: evaluate(results), own: own_results.map(evaluate) };
        let failed = evaluations.failures(|clause| self.grades(clause, &gives));

        let untrue_step = stray_trace.and_then(|steps| self.check_steps(steps).err());
        let is_true = untrue_step.is_none();
        let is_wrong = !is_true || self.fails_expect_line(&failed);
        let failures = self.described(failed, wrong_step.map(|step| step.diagnostic), untrue_step);
        let marking = Marking { failures, earned: None, is_wrong, is_incomplete: false, remark: None };
        Ok(if is_true {
            self.with_points(marking, &evaluations, &gives, answer.why_uncounted.as_deref())
        } else {
            marking
        })
    }

    fn fails_expect_line(&self, failed: &[FailedClause]) -> bool {
        let clauses: Vec<&Clause> = self.run.clauses().collect();
        failed.iter().any(|failure| !clauses[failure.clause].is_for_programs)
    }

    /// Of a trace that goes astray, the first wrong step says more than any count. So that comes first.
    fn described(
        &self,
        failed: Vec<FailedClause>,
        wrong_step: Option<Diagnostic>,
        untrue_step: Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let clauses: Vec<&Clause> = self.run.clauses().collect();
        let is_of_steps = |failure: &FailedClause| {
            clauses[failure.clause].answer_measures().any(|measure| matches!(measure, Measure::Trace | Measure::Order))
        };
        let (of_steps, others): (Vec<_>, Vec<_>) = failed.into_iter().partition(is_of_steps);
        let first = of_steps.into_iter().next().map(|failure| wrong_step.unwrap_or(failure.diagnostic));
        let with_range = |FailedClause { clause, diagnostic }| match self.accepted_range() {
            Some((least, most))
                if clauses[clause].measures() == [Measure::Expanded] && !clauses[clause].is_for_programs =>
            {
                diagnostic.note(format!("any count from {least} to {most} is accepted"))
            }
            _ => diagnostic,
        };
        first.or(untrue_step).into_iter().chain(others.into_iter().map(with_range)).collect()
    }

    /// What the answer says of the scenario's heuristic. A rounding of a state's h counts as that.
    fn stated_heuristic(&self, answer: &Answer) -> Result<HeuristicFindings, Fault> {
        let estimate = |(state, written): (&State, &String)| {
            let exact = self.run.problem.checked_estimate(state).ok().filter(|exact| agrees(written, *exact));
            let h = exact.or(Number::parse(written).filter(|h| h.in_range()));
            Ok((state.clone(), h.ok_or_else(|| Diagnostic::mismatch("an h is too large a number"))?))
        };
        Ok(HeuristicFindings {
            properties: answer.properties.clone(),
            estimates: answer.estimates.iter().map(estimate).collect::<Result<_, Fault>>()?,
            is_stated: true,
            ..HeuristicFindings::default()
        })
    }

    /// A result that the answer leaves out counts as wrong, unless the form has no place for it.
    fn with_points(
        &self,
        mut marking: Marking,
        evaluations: &Evaluations,
        gives: &BTreeSet<Measure>,
        why_uncounted: Option<&str>,
    ) -> Marking {
        let (rewards, could_give) = (&self.protocol.part_points, self.form_gives());
        let graded = |line: usize| self.run.expectations[line].iter().filter(|clause| self.grades(clause, &could_give));
        let holds = |line: usize| graded(line).all(|clause| self.grades(clause, gives) && evaluations.holds(clause));
        let lines = 0..self.run.expectations.len();
        if let Some(missing) = lacking(lines.clone().flat_map(graded), gives) {
            marking.failures.push(self.lacks(&missing, why_uncounted));
            marking.is_incomplete = true;
        }
        let mut required = lines.filter(|line| rewards.iter().all(|reward| reward.line != *line));
        let has_required = if rewards.is_empty() { marking.failures.is_empty() } else { required.all(holds) };
        marking.earned = has_required.then(|| rewards.iter().map(|reward| holds(reward.line)).collect());
        marking
    }

    fn lacks(&self, missing: &str, why_uncounted: Option<&str>) -> Diagnostic {
        let failure = Diagnostic::mismatch(format!("the answer does not give {missing}"));
        match (why_uncounted, self.protocol.form()) {
            (Some(why), _) => Diagnostic::mismatch(format!("{missing} cannot be counted: {why}")),
            _ if self.protocol.call.is_some() => failure,
            (_, AnswerForm { is_json: true, .. }) => {
                failure.help("the JSON object needs a key for each, as in `{\"cost\": 8}`")
            }
            (_, AnswerForm { written: None, .. }) => failure.help("print a line for each, such as `cost: 8`"),
            _ => failure,
        }
    }

    /// Says where a watched search left the right one, even if its order is not what has cost it marks.
    fn add_watched_evidence(&self, answer: &Answer, marking: &mut Marking) {
        let Ok(Some(order)) = answer.order(self.run, &self.reference) else { return };
        let has_right_cost = || {
            let results = answer.results(self.run, &self.reference);
            results.is_ok_and(|results| results.get(&Measure::Cost) == self.reference.get(&Measure::Cost))
        };
        let is_known = self.reference.contains_key(&Measure::Order);
        match is_known.then(|| self.wrong_step_in(&order, answer.says_no_path())).flatten() {
            Some(step) => marking.add_wrong_step(&step.diagnostic),
            None if is_known && answer.gives(self.run).contains(&Measure::Cost)
                && !has_right_cost() =>
            {
                marking.add_note("the expansions are the right ones, so look at which path is kept for a state, and how the answer is put together")
            }
            None => {}
        }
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
