//! What a right program would print.

use std::collections::BTreeSet;

use super::graded_run::GradedRun;
use super::review::{Response, Unmarked, mark_output};
use crate::answer::printed::{ListStyle, SolvedRun, write_answers};
use crate::base::source::Diagnostic;
use crate::base::source::wording::shorten;
use crate::check::model::{Clause, Measure, Protocol, ResultValue, Results, Run};
use crate::lang::syntax::Called;

/// The results that an answer states. Without an `output` or a called search, those that the run `expects`.
pub fn printed_measures(protocol: &Protocol, expects: impl IntoIterator<Item = Measure>) -> BTreeSet<Measure> {
    let form = protocol.form();
    match form.written.is_some() || protocol.calls(Called::Search) {
        true => [true, false].into_iter().flat_map(|has_path| form.measures(has_path)).collect(),
        false => expects.into_iter().map(Measure::judged_from).collect(),
    }
}

impl GradedRun<'_> {
    pub fn printed_measures(&self) -> BTreeSet<Measure> {
        printed_measures(self.protocol, self.run.clauses().flat_map(Clause::answer_measures))
    }

    /// Whether a program that behaves as `rival`, whose search gives `results`, would get full marks if it printed
    /// those that are `named` in one of `styles`. `None` unless that can be read at all.
    pub fn accepts_rival(
        &self,
        rival: &Run,
        results: &Results,
        named: &BTreeSet<Measure>,
        styles: &[ListStyle],
    ) -> Option<bool> {
        if self.alternatives.iter().any(|(_, way)| way.accepts_rival(rival, results, named, styles) == Some(true)) {
            return Some(true);
        }
        let results = &self.as_watched(results.clone()).ok()?;
        let solution = SolvedRun { run: rival, form: self.protocol.form(), results, named };
        styles
            .iter()
            .map(|&style| earns_full_marks(&[self.run], &[Some(self)], &write_answers(&[solution], style)))
            .max()?
    }
}

/// `runs` are sent together, and those that are marked are in `graded_runs`. `None` unless `text` can be read at all.
/// `grade` lines are left aside, as the scenario's own search need not meet them.
fn earns_full_marks(runs: &[&Run], graded_runs: &[Option<&GradedRun>], text: &str) -> Option<bool> {
    let passes = |outcome| match outcome {
        Ok(Response { marking, .. }) => Some(!marking.is_wrong && !marking.is_incomplete),
        Err(Unmarked::Held(_)) => Some(false),
        Err(Unmarked::Unreadable(_)) => None,
    };
    mark_output(runs, graded_runs, text).into_iter().flatten().map(passes).min().flatten()
}

/// The plainest text for `solutions` that gets full marks, and how it is laid out.
pub fn model_answer(solutions: &[SolvedRun], graded_runs: &[Option<&GradedRun>]) -> Option<(String, ListStyle)> {
    let runs: Vec<&Run> = solutions.iter().map(|solution| solution.run).collect();
    let mut texts = ListStyle::ALL.into_iter().map(|layout| (write_answers(solutions, layout), layout));
    texts.find(|(text, _)| earns_full_marks(&runs, graded_runs, text) == Some(true))
}

/// The instructor's error, where there is no [`model_answer`].
pub fn why_model_answer_fails(solutions: &[SolvedRun], graded_runs: &[Option<&GradedRun>]) -> Diagnostic {
    let runs: Vec<&Run> = solutions.iter().map(|solution| solution.run).collect();
    let text = write_answers(solutions, ListStyle::Plain);
    let why = |outcome| match outcome? {
        Ok(Response { marking, .. }) => Some(marking.failures.into_iter().next()?.message),
        Err(Unmarked::Held(held)) => Some(held.reason.into()),
        Err(Unmarked::Unreadable(unreadable)) => Some(unreadable.why),
    };
    let mut failures = solutions.iter().zip(mark_output(&runs, graded_runs, &text));
    let failure = failures.find_map(|(solution, outcome)| Some((solution, why(outcome)?)));
    let (solution, why) = failure.unwrap_or((&solutions[0], "it cannot be read".into()));
    let lines: Vec<_> = text.lines().take(12).map(|line| shorten(line, 160)).collect();
    let error = Diagnostic::error("the search's own answer would not get full marks in the form of `output`")
        .note(format!("that answer is\n{}", lines.join("\n")))
        .note(format!("when it is read back, {why}"));
    solution.run.with_run_name(error.help(match solution.results.get(&Measure::Solved) {
        Some(ResultValue::Bool(false)) => "there is no path here, so give the form an `else` that says so",
        _ => "give each result a label and a line of its own, or use `output json`",
    }))
}
