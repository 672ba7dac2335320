//! `scn bless`: decides which values to write. `rewrite` writes them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::rewrite::rewrite;
use super::{Console, Job, Outcome};
use crate::check::{Evaluation, Needs, Runner, Status};
use crate::compile::Suite;
use crate::driver::Checker;
use crate::report::terminal;
use crate::run::{Clause, Run, Sequence};
use crate::source::wording::{count, quote, safe_line, shorten};
use crate::source::{Diagnostic, Severity, Span};

/// What one run would have in one place.
struct Proposal<'a> {
    run: &'a Run,
    /// `None` if the run has no such value, as when it has no path.
    literal: Option<String>,
    is_wanted: bool,
}

pub fn bless(job: &Job, all: bool, console: &Console) -> Outcome {
    let (mut status, mut changed) = (Status::Passed, 0);
    // The files matter more than the account of them, so a closed pipe does not stop the work.
    let mut printed = Ok(());
    for suite in job.checker.batches(&job.paths).flatten() {
        let (edits, refusals) = edits(&suite, all, &job.checker.runner);
        printed = printed.and_then(|()| refusals.iter().try_for_each(|refusal| console.show(refusal)));
        if let Err(error) = rewrite(&edits) {
            status = Status::Error;
            printed = printed.and_then(|()| console.show(&error));
            continue;
        }
        for (span, literal) in &edits {
            let [old, new] = [span.text(), literal].map(|text| shorten(&Sequence::tidy(text), 70).into_owned());
            let line = &span.source.text
                [span.source.line_range(span.position().0 - 1).unwrap_or_default().start..span.range().start];
            let subject = shorten(line.rsplit("expect").next().unwrap_or("").trim_start(), 60);
            printed = printed
                .and_then(|()| console.print(&(safe_line(&format!("{span:?}: {subject}{new} (was {old})")) + "\n")));
        }
        changed += edits.len();
    }
    printed?;
    console.print(&format!("{} changed\n", count(changed, "value")))?;

    let checker = Checker { explains: false, ..job.checker.clone() };
    let files: Vec<_> = checker.reports(&job.paths).collect();
    for file in files.iter().filter(|file| file.tally().status() != Status::Passed) {
        console.print(&terminal::file(file, false, console.palette))?;
    }
    let tally = crate::report::Report { files }.tally();
    console.print(&format!("{tally}\n")).map(|()| status.max(tally.status()))
}

/// The places to change, in order, with their new texts; and why others are left alone.
fn edits(suite: &Suite, all: bool, runner: &Runner) -> (Vec<(Span, String)>, Vec<Diagnostic>) {
    let is_candidate = |clause: &Clause| all || clause.hole.is_some();
    let runs: Vec<&Run> = suite.runs().map(|(_, run)| run).filter(|run| run.clauses().any(is_candidate)).collect();
    let proposals = runner.each(&runs, |index, limits| {
        let run = runs[index];
        let candidates = || run.clauses().filter(|clause| is_candidate(clause));
        let evaluation = Evaluation::new(run, Needs::whole(candidates().flat_map(Clause::measures)), limits);
        let proposals = candidates().filter_map(|clause| {
            let rewrite = clause.rewrite()?;
            let is_wanted = !evaluation.holds(clause).unwrap_or(false);
            Some((rewrite.span.clone(), Proposal { run, literal: rewrite.literal(&evaluation).ok(), is_wanted }))
        });
        (proposals.collect::<Vec<_>>(), evaluation.gave_up())
    });
    let mut by_place: IndexMap<Span, Vec<Proposal>> = IndexMap::new();
    // A benchmark's rows are somebody else's results.
    let is_own = |span: &Span| span.source.name() == suite.file && !span.source.is_benchmark();
    for (span, proposal) in proposals.into_iter().flatten().filter(|(span, _)| is_own(span)) {
        by_place.entry(span).or_default().push(proposal);
    }
    let broken = suite.entries.iter().filter(|entry| entry.run.is_err()).flat_map(|entry| &entry.recipe.layers);
    let unknown: indexmap::IndexSet<&Span> =
        broken.flat_map(|layer| &layer.expects).map(|line| &line.condition.span).collect();

    let (mut edits, mut refusals) = (Vec::new(), Vec::new());
    for (span, proposals) in
        by_place.into_iter().filter(|(_, proposals)| proposals.iter().any(|proposal| proposal.is_wanted))
    {
        let left_alone =
            |why: &str| Diagnostic::new(Severity::Warning, format!("this value is left alone: {why}")).label(&span, "");
        let holds_it =
            |line: &&Span| Arc::ptr_eq(&line.source, &span.source) && line.range().contains(&span.range().start);
        match (&proposals[0].literal, proposals.iter().find(|other| other.literal != proposals[0].literal)) {
            (_, Some(other)) => {
                let gives = |Proposal { run, literal, .. }: &Proposal| {
                    format!(
                        "{} gives {}",
                        quote(&run.name),
                        literal.as_deref().map_or("none".into(), |literal| quote(&Sequence::tidy(literal)))
                    )
                };
                let refusal =
                    left_alone("the cases that share it disagree").note(gives(&proposals[0])).note(gives(other));
                refusals.push(refusal.help("move the `expect` line into each case"));
            }
            _ if unknown.iter().any(holds_it) => refusals.push(left_alone("a case that shares it has errors")),
            (Some(literal), None) => edits.push((span.clone(), literal.clone())),
            (None, None) => refusals.push(left_alone("the run gives none")),
        }
    }
    edits.sort_by_key(|(span, _)| span.range().start);
    (edits, refusals)
}
