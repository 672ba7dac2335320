//! `scn grade --html`: the page that sets a program's search beside the right one, for each run that it has failed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::answer::mark::{GradedRun, ProgramSearch};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::check::model::Run;
use crate::check::report::plain_text;
use crate::grade::exam::Exam;
use crate::grade::marks::{FailedSearch, Grade};
use crate::picture::{HtmlPage, StudentSearch};
use crate::solve::search::{State, TieBreak, TieKey, Visit};

/// It has no run if no search has failed that may be shown.
pub fn page(exam: &Exam, grade: &Grade) -> Result<HtmlPage, Diagnostic> {
    let failed = Vec::from_iter(grade.marks.iter().filter_map(|mark| Some((mark, mark.failed_search.as_ref()?))));
    let (mut page, unknown) = (HtmlPage::new("Your search", failed.len()), ProgramSearch::default());
    for (mark, FailedSearch { run, program }) in failed {
        let (graded_run, search) = (&exam.graded_runs[*run], program.as_ref().unwrap_or(&unknown));
        let student = StudentSearch {
            failures: mark.failures.iter().map(plain_text).collect(),
            order: &search.order,
            wrong_step: search.wrong_step.as_ref().map(|step| step.index),
            path: &search.path,
        };
        let guided = with_ties_of(&search.order, graded_run);
        let run = guided.as_ref().unwrap_or(graded_run.run);
        page.add(run, graded_run.limits, Some(&student)).map_err(|error| run.with_run_name(*error))?;
    }
    Ok(page)
}

/// If any ties are accepted: the run with a tie-break that prefers what the program expanded first.
fn with_ties_of(order: &[State], graded_run: &GradedRun) -> Option<Run> {
    let is_free = graded_run.protocol.accepts_any_ties && graded_run.run.strategy.algorithm.keeps_frontier();
    let mut run = (is_free && !order.is_empty()).then(|| graded_run.spec.lower(&[]).ok()).flatten()?;
    let (steps, never): (FxHashMap<State, usize>, _) =
        (order.iter().cloned().zip(0..order.len()).rev().collect(), order.len());
    let step = move |visit: &Visit| {
        let known = steps.get(&visit.state).or_else(|| steps.get(&State::Place(visit.state.place()?)));
        Ok(Number::from(known.copied().unwrap_or(never)))
    };
    let text = "as your program broke them".into();
    run.strategy.ties = vec![TieBreak { key: TieKey::Formula(Arc::new(step)), high: false, text }];
    Some(run)
}
