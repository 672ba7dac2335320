//! Makes a run of an `alternative`, so that an answer can be marked by it.
//!
//! With `ties lifo`, `alternative "reversed" { ties fifo }` and `expect expanded == 5 and cost <= 9`, the run is
//! searched again under `ties fifo`. If that expands 7, the alternative is a run like any other, which expects
//! `expanded == 7 and cost <= 9`.

use std::sync::Arc;

use crate::base::source::Diagnostic;
use crate::check::compile::{Alternative, RunSpec};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::model::{Clause, ExpectedItem, ExpectedList, ListResult, Query, ResultValue, Run};
use crate::lang::expr::Term;
use crate::lang::syntax::Comparison;
use crate::solve::search::Limits;

/// The run of `spec` under `alternative`, in which each `==` expects the alternative's own value.
pub fn run_of<'a>(alternative: &'a Alternative, spec: &RunSpec, limits: Limits) -> Result<&'a Run, Vec<Diagnostic>> {
    if let Some(run) = alternative.run.get() {
        return Ok(run);
    }
    let mut run = spec.lower(&[spec.patch(&alternative.setting)])?;
    let evaluation = Evaluation::new(&run, Needs::whole(run.clauses().flat_map(Clause::measures)), limits);
    if !run.problem.is_unsolvable() {
        evaluation.results().map_err(|error| vec![run.with_run_name(*error)])?;
    }
    let mut terms: Vec<Term<Query>> = run.expected_clauses().map(|clause| clause.term.clone()).collect();
    terms.iter_mut().for_each(|term| expect_own_values(term, &evaluation));
    let expected = run.expectations.iter_mut().flatten().filter(|clause| !clause.is_for_programs);
    expected.zip(terms).for_each(|(clause, term)| clause.term = term);
    Ok(alternative.run.get_or_init(|| run))
}

/// Changes each `RESULT == VALUE` in `term` to the value that `evaluation` gives. One that has none stays as it is.
fn expect_own_values(term: &mut Term<Query>, evaluation: &Evaluation) {
    match term {
        Term::And(sides) | Term::Or(sides) => sides.iter_mut().for_each(|side| expect_own_values(side, evaluation)),
        Term::Compare(Comparison::Equal, sides) => expect_own_number(&mut sides[..], evaluation),
        Term::Within(parts) => expect_own_number(&mut parts[..2], evaluation),
        Term::Input(Query::Matches(result, expected)) => {
            if let Some(own) = own_list(result, expected, evaluation) {
                *expected = Arc::new(own);
            }
        }
        _ => {}
    }
}

/// `sides` are those of an equation. `optimal == true` has no number, and so stands as it is written.
fn expect_own_number(sides: &mut [Term<Query>], evaluation: &Evaluation) {
    let Some(written) = sides.iter().position(|side| matches!(side, Term::Number(_))) else { return };
    if let Ok(own) = evaluation.value(&sides[1 - written]) {
        sides[written] = own.into();
    }
}

/// Of a list that ends in `...`, as many items as `written` has.
fn own_list(result: &ListResult, written: &ExpectedList, evaluation: &Evaluation) -> Option<ExpectedList> {
    let mut items: Vec<ExpectedItem> = match &*evaluation.list(result).ok()? {
        _ if result.is_trace() => {
            evaluation.trace_lines().ok()?.into_iter().map(|(_, line)| ExpectedItem::Word(line)).collect()
        }
        ResultValue::States(states) => states.iter().cloned().map(ExpectedItem::State).collect(),
        list => list.words().iter().cloned().map(ExpectedItem::Word).collect(),
    };
    if written.open {
        items.truncate(written.items.len());
    }
    let items = items.into_iter().map(|item| (item, written.span.clone())).collect();
    Some(ExpectedList { items, span: written.span.clone(), ..*written })
}
