//! The values that would make a file's holes, or its failing lines, pass.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Severity, Span};
use crate::check::compile::Suite;
use crate::check::evaluate::{Evaluation, Needs, Runner};
use crate::check::model::{Clause, ExpectedList, Run};

/// A value edit is a place in an `expect` line that should have another value.
pub struct ValueEdit {
    pub span: Span,
    /// The text to write there, or why the place is left alone.
    pub literal: Result<String, Diagnostic>,
    /// What the runs that share the place would have there, each once.
    pub values: IndexSet<String>,
}

/// A proposal is the value that one run would have in one place.
struct Proposal<'a> {
    run: &'a Run,
    /// `None` if the run has no such value, as when it has no path.
    literal: Option<String>,
    /// Whether the line fails for this run as it stands.
    fails_now: bool,
}

/// In the order of the file. With `all`, failing lines count as holes do.
pub fn value_edits(suite: &Suite, all: bool, runner: &Runner) -> Vec<ValueEdit> {
    let is_candidate = |clause: &Clause| (all && !clause.is_for_programs) || clause.hole.is_some();
    let runs: Vec<&Run> = suite.runs().map(|(_, run)| run).filter(|run| run.clauses().any(is_candidate)).collect();
    let proposals = runner.each(&runs, |index, limits| {
        let run = runs[index];
        let candidates = || run.clauses().filter(|clause| is_candidate(clause));
        let evaluation = Evaluation::new(run, Needs::whole(candidates().flat_map(Clause::measures)), limits);
        let proposals = candidates().filter_map(|clause| {
            let rewrite = clause.rewrite()?;
            let fails_now = !evaluation.holds(clause).unwrap_or(false);
            Some((rewrite.span.clone(), Proposal { run, literal: rewrite.literal(&evaluation).ok(), fails_now }))
        });
        (proposals.collect::<Vec<_>>(), evaluation.gave_up())
    });
    let mut by_place: IndexMap<Span, Vec<Proposal>> = IndexMap::new();
    // A benchmark's rows are somebody else's results.
    let is_in_this_file = |span: &Span| span.source.name() == suite.file && !span.source.is_benchmark();
    for (span, proposal) in proposals.into_iter().flatten().filter(|(span, _)| is_in_this_file(span)) {
        by_place.entry(span).or_default().push(proposal);
    }
    by_place.retain(|_, proposals| proposals.iter().any(|proposal| proposal.fails_now));
    by_place.sort_by_cached_key(|span, _| span.range().start);
    let broken = suite.entries.iter().filter(|entry| entry.run.is_err()).flat_map(|entry| &entry.spec.layers);
    let lines_of_broken_runs: IndexSet<&Span> =
        broken.flat_map(|layer| &layer.expects).map(|line| &line.condition.span).collect();

    let value_edit = |(span, proposals): (Span, Vec<Proposal>)| {
        let has_place =
            |line: &&Span| Arc::ptr_eq(&line.source, &span.source) && line.range().contains(&span.range().start);
        let literal = agreed_literal(&span, &proposals, lines_of_broken_runs.iter().any(has_place));
        ValueEdit { literal, values: proposals.into_iter().filter_map(|proposal| proposal.literal).collect(), span }
    };
    by_place.into_iter().map(value_edit).collect()
}

/// The one value that all runs which share the place would have there.
fn agreed_literal(span: &Span, proposals: &[Proposal], has_broken_case: bool) -> Result<String, Diagnostic> {
    let left_alone =
        |why: &str| Diagnostic::new(Severity::Warning, format!("this value is left alone: {why}")).label(span, "");
    let gives = |Proposal { run, literal, .. }: &Proposal| {
        let value = literal.as_deref().map_or("none".into(), |literal| quote(&ExpectedList::tidy(literal)));
        format!("{} gives {value}", quote(&run.name))
    };
    let first = &proposals[0];
    if let Some(other) = proposals.iter().find(|other| other.literal != first.literal) {
        let refusal = left_alone("the cases that share it disagree").note(gives(first)).note(gives(other));
        return Err(refusal.help("move the `expect` line into each case"));
    } else if has_broken_case {
        return Err(left_alone("a case that shares it has errors"));
    }
    first.literal.clone().ok_or_else(|| left_alone("the run gives none that can be written"))
}
