//! Marks the `answer` of a course's key, as `scn grade` would mark a program that printed it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::answer::mark::{GradedRun, MarkOutcome, Unmarked, mark_output};
use crate::answer::printed::assignments;
use crate::base::source::{Diagnostic, Span, Text};
use crate::check::compile::{CompiledRun, Suite, batches};
use crate::check::matching::{OutputText, cleaned};
use crate::check::model::Run;

/// This is a run with a key that has passed its own check, ready for marking; or why its key cannot be marked.
pub type KeyedRun<'a> = Result<GradedRun<'a>, Vec<Diagnostic>>;

/// What is wrong with the key of each entry of `suite`. `keyed_runs` has an item for each.
pub fn key_failures(suite: &Suite, keyed_runs: Vec<Option<KeyedRun>>) -> Vec<Vec<Diagnostic>> {
    let entries = &suite.entries;
    let (graded_runs, mut failures): (Vec<Option<GradedRun>>, Vec<Vec<Diagnostic>>) = keyed_runs
        .into_iter()
        .map(|keyed| keyed.transpose().map_or_else(|errors| (None, errors), |graded_run| (graded_run, Vec::new())))
        .unzip();
    if graded_runs.iter().all(Option::is_none) {
        return failures;
    }
    // Without one of its cases, the answers of a batch would go to the wrong ones.
    let scenario = |entry: &CompiledRun| Arc::as_ptr(entry.spec.scenario()).addr();
    let broken: FxHashSet<usize> = entries.iter().filter(|entry| entry.gradable().is_none()).map(scenario).collect();
    let is_whole = |members: &&Vec<usize>| {
        let first = &entries[members[0]];
        !first.is_of_batch() || !broken.contains(&scenario(first))
    };
    let batches = batches(entries);
    let mismatches =
        batches.par_iter().filter(is_whole).flat_map_iter(|members| mark_key(members, entries, &graded_runs));
    for (index, mismatch) in mismatches.collect::<Vec<_>>() {
        failures[index].push(mismatch);
    }
    failures
}

/// A mismatch for each of the entries `members` whose answer is wrong. They share one key.
fn mark_key(members: &[usize], entries: &[CompiledRun], graded_runs: &[Option<GradedRun>]) -> Vec<(usize, Diagnostic)> {
    let graded_runs: Vec<Option<&GradedRun>> = members.iter().map(|&index| graded_runs[index].as_ref()).collect();
    let Some(protocol) = graded_runs.iter().flatten().next().map(|first| first.protocol) else { return Vec::new() };
    let Some(key) = &protocol.key else { return Vec::new() };
    let runs: Vec<&Run> = members.iter().filter_map(|&index| entries[index].run.as_ref().ok()).collect();
    let text = cleaned(&key.value());
    let outcomes = mark_output(&runs, &graded_runs, &text).into_iter().enumerate();
    let wrong: Vec<(usize, Diagnostic)> =
        outcomes.filter_map(|(case, outcome)| Some((case, why_wrong(outcome?)?))).collect();
    if wrong.is_empty() {
        return Vec::new();
    }
    let answers = assignments(&runs, protocol.form(), &text).into_iter().next().unwrap_or_default().answers;
    let lines = key.pieces();
    let mismatch = |(case, why): (usize, Diagnostic)| {
        let place = answers.get(case).copied().flatten().and_then(|answer| place_of(answer, key, &lines));
        let place = place.unwrap_or_else(|| lines.last().map_or(key.span.clone(), |last| key.span_of(last)));
        let mut mismatch =
            Diagnostic::mismatch(format!("the key is wrong: {}", why.message)).label(&place, "this answer");
        mismatch.labels.extend(why.labels);
        mismatch.notes = why.notes;
        (members[case], runs[case].with_run_name(mismatch))
    };
    wrong.into_iter().map(mismatch).collect()
}

/// The first reason for which a program with this outcome would lose marks.
fn why_wrong(outcome: MarkOutcome) -> Option<Diagnostic> {
    match outcome {
        Ok(response) => response.marking.failures.into_iter().next(),
        Err(Unmarked::Held(held)) => Some(Diagnostic { message: held.reason.into(), ..*held.details }),
        Err(Unmarked::Unreadable(unreadable)) => {
            Some(Diagnostic::mismatch(format!("it is not in the form of `output`: {}", unreadable.why)))
        }
    }
}

/// Where `answer` stands among the `lines` of `key`.
fn place_of(answer: OutputText, key: &Text, lines: &[&str]) -> Option<Span> {
    let first = lines.get(answer.lines_before)?;
    let more_lines = answer.text.trim_end().matches('\n').count();
    let last = lines.get(answer.lines_before + more_lines).unwrap_or(first);
    Some(key.span_of(first).to(&key.span_of(last)))
}
