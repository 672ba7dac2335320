//! Judges a batch of files in two passes: every verdict first, and then the reasons for the failures.

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::keys::{KeyedRun, key_failures};
use crate::answer::mark::{GradedRun, evaluation_for_marking};
use crate::base::source::{Diagnostic, Severity};
use crate::check::compile::{CompiledRun, RunSpec, Suite};
use crate::check::evaluate::{AcceptedPaths, Divergence, Evaluation, Needs, Runner, Status, Verdict};
use crate::check::explain::{Budget, CheckedRun, Convention, Explanation, add_hints, explain};
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::check::report::{FileReport, RunReport};
use crate::lang::syntax::Key;
use crate::picture::divergence_picture;
use crate::solve::search::{Limit, Limits};

/// The work for looking into one file's failures, shared among them, and the least that each gets.
const REASON_WORK: u64 = Budget::SECOND / 4;
const LEAST_REASON_WORK: u64 = 2000;

/// A judged run is a run with its verdict, before that is written as a report.
struct JudgedRun<'a> {
    spec: &'a RunSpec,
    run: &'a Run,
    verdict: Verdict,
    /// The results that the report shows.
    findings: Results,
    /// What the search gave, if the run failed.
    results: Option<Results>,
    /// The steps that the verdict took.
    work: u64,
    /// The limit that stopped the search, if one did.
    gave_up: Option<Limit>,
    explanation: Option<Explanation>,
    /// It is boxed, as few runs have a key.
    keyed_run: Option<Box<KeyedRun<'a>>>,
}

/// A judge turns compiled files into their reports.
pub struct Judge<'a> {
    pub runner: &'a Runner,
    /// Whether rival conventions are tried on runs that fail.
    pub explains: bool,
}

impl Judge<'_> {
    /// One report for each suite, in order.
    pub fn reports(&self, suites: &[Suite]) -> Vec<FileReport> {
        let entries = suites.iter().flat_map(|suite| suite.entries.iter().map(move |entry| (&*suite.file, entry)));
        let chosen = entries.filter(|(_, entry)| entry.is_chosen);
        let (entries, runs): (Vec<(&str, &CompiledRun)>, Vec<&Run>) =
            chosen.filter_map(|(file, entry)| Some(((file, entry), entry.run.as_ref().ok()?))).unzip();
        let judged = self.runner.each(&runs, |index, limits| {
            let (file, entry) = entries[index];
            let judged = self.judge(file, entry, runs[index], limits);
            let gave_up = judged.gave_up;
            (judged, gave_up)
        });
        let mut judged = judged.into_iter();
        let mut files: Vec<Vec<JudgedRun>> =
            suites.iter().map(|suite| judged.by_ref().take(suite.runs().count()).collect()).collect();

        for files in files.chunks_mut(Budget::how_many_fit(self.runner.limits)) {
            files.par_iter_mut().for_each(|file| self.explain_failures(file));
        }
        suites.iter().zip(files).map(|(suite, judged)| file_report(suite, judged, self.runner.limits)).collect()
    }

    fn judge<'a>(&self, file: &'a str, entry: &'a CompiledRun, run: &'a Run, limits: Limits) -> JudgedRun<'a> {
        let has_key = run.settings.get(&Key::Answer).is_some();
        let evaluation = match has_key {
            true => evaluation_for_marking(run, entry.protocol.as_ref().ok(), limits),
            false => Evaluation::new(run, Needs::of(run), limits),
        };
        let verdict = evaluation.verdict();
        let results = evaluation.known_results().filter(|_| !verdict.failures.is_empty()).cloned();
        let (findings, work) = (evaluation.complete_results(), evaluation.work());
        let keyed_run = (has_key && verdict.failures.is_empty())
            .then(|| Box::new(GradedRun::of_evaluation(file, entry, &evaluation, self.runner.limits, None)));
        let (spec, gave_up) = (&entry.spec, evaluation.gave_up());
        JudgedRun { spec, run, verdict, findings, results, work, gave_up, explanation: None, keyed_run }
    }

    fn explain_failures(&self, file: &mut [JudgedRun]) {
        let failures: usize = file.iter().map(|judged| judged.verdict.failures.len()).sum();
        if failures == 0 {
            return;
        }
        let (budget, share) = (Budget::new(u64::MAX, self.runner.limits), REASON_WORK / failures as u64);
        for judged in file.iter_mut().filter(|judged| judged.verdict.status() == Status::Failed) {
            judged.add_reasons(budget.limits(judged.run, share.max(LEAST_REASON_WORK)), self.explains);
        }
        if !self.explains {
            return;
        }
        let mut checked: Vec<&mut JudgedRun> =
            file.iter_mut().filter(|judged| judged.verdict.status() != Status::Error).collect();
        let checked_runs: Vec<CheckedRun> = checked.iter().map(|judged| judged.as_checked()).collect();
        let explanations = explain(&checked_runs, self.runner.limits);
        checked.iter_mut().zip(explanations).for_each(|(judged, explanation)| judged.explanation = explanation);
    }
}

impl<'a> JudgedRun<'a> {
    fn as_checked(&self) -> CheckedRun<'a> {
        let clauses: Vec<_> = self.run.clauses().collect();
        let passes = self.verdict.failures.iter().all(|failure| clauses[failure.clause].hole.is_some());
        CheckedRun { spec: self.spec, run: self.run, passes, work: self.work }
    }

    /// Adds notes to each mismatch: where a list first differs, why there is no path, and what may be the cause.
    fn add_reasons(&mut self, limits: Limits, explains: bool) {
        let mut lacks_path = self.results.as_ref().is_some_and(|results| !results.contains_key(&Measure::Cost))
            && !self.run.problem.is_unsolvable();
        let evaluation = Evaluation::resumed(self.run, self.results.take(), limits);
        let clauses: Vec<_> = self.run.clauses().collect();
        for failure in
            self.verdict.failures.iter_mut().filter(|failure| failure.diagnostic.severity == Severity::Mismatch)
        {
            let (clause, mut diagnostic) = (clauses[failure.clause], failure.diagnostic.clone());
            if let Some(divergence) =
                clause.measure_comparison().and_then(|(measure, list)| Divergence::find(&evaluation, measure, list))
            {
                let picture = divergence_picture(self.run, &divergence);
                diagnostic = divergence.notes.into_iter().chain(picture).fold(diagnostic, Diagnostic::note);
            }
            if lacks_path && clause.measures().iter().any(|measure| *measure == Measure::Solved || measure.needs_path())
            {
                // The search itself went through all these states, so there is time to do so again.
                let work = limits.work.saturating_add(self.work.saturating_mul(4));
                diagnostic = Evaluation::resumed(self.run, None, Limits { work, ..limits }).explain_no_path(diagnostic);
                lacks_path = false;
            }
            failure.diagnostic = if explains { add_hints(&evaluation, clause, diagnostic) } else { diagnostic };
        }
    }

    fn report(self, file: &Arc<str>) -> RunReport {
        let (run, status) = (self.run, self.verdict.status());
        // What explains the run goes with its last mismatch that is no hole.
        let clauses: Vec<_> = run.clauses().collect();
        let explained = self.verdict.failures.iter().rposition(|failure| clauses[failure.clause].hole.is_none());
        let mut failures: Vec<Diagnostic> =
            self.verdict.failures.into_iter().map(|failure| run.with_run_name(failure.diagnostic)).collect();
        if let Some(ring) = (status == Status::Failed).then(|| Convention::Walls.values(run).pop()).flatten() {
            let note = format!("this map has no `#`, and so no walls; if its border is one, write `walls {ring}`");
            if let Some(last) = failures.pop() {
                failures.push(last.note(note));
            }
        }
        let mut fits = Vec::new();
        if let Some(explanation) = self.explanation {
            if let Some(at) = explained {
                failures[at] = explanation.add_to(failures[at].clone());
            }
            fits = explanation.into_named();
        }
        let has_states = self.findings.values().any(|result_value| matches!(result_value, ResultValue::States(_)));
        RunReport {
            file: file.clone(),
            name: run.name.clone(),
            span: Some(run.span.clone()),
            status,
            results: self.findings,
            space: has_states.then(|| run.problem.space.clone()),
            failures,
            fits,
            gave_up: self.gave_up,
        }
    }
}

/// Warns of runs whose accepted paths depend on ties. Each takes a search, so only a file's first runs are looked at.
fn warnings_of_ties(suite: &Suite, limits: Limits) -> IndexSet<Diagnostic> {
    const MOST_RUNS: usize = 20;
    let runs = suite.entries.iter().filter_map(CompiledRun::gradable);
    let warnings =
        runs.filter_map(|(run, protocol)| Some(AcceptedPaths::of(run, protocol, limits)?.warning(run, protocol)));
    warnings.take(MOST_RUNS).flatten().collect()
}

fn file_report(suite: &Suite, judged: Vec<JudgedRun>, limits: Limits) -> FileReport {
    let file: Arc<str> = suite.file.as_str().into();
    let of_file = (!suite.errors.is_empty()).then(|| RunReport::unchecked(&file, &file, None, suite.errors.clone()));
    let mut judged = judged.into_iter();
    let mut report = |entry: &CompiledRun| {
        let spec = &entry.spec;
        let mut errors = entry.run.as_ref().err().cloned().unwrap_or_default();
        if spec.expects_nothing() {
            let error = Diagnostic::at(&spec.span, "this run expects nothing");
            errors.push(error.help("add an `expect` line; `expect cost == ?` shows the value"));
        }
        match entry.run.is_ok().then(|| judged.next()).flatten() {
            Some(mut judged) if errors.is_empty() => {
                let keyed_run = judged.keyed_run.take();
                (Some(judged.report(&file)), keyed_run.map(|keyed_run| *keyed_run))
            }
            _ => (Some(RunReport::unchecked(&file, &spec.name, Some(spec.span.clone()), errors)), None),
        }
    };
    let (mut runs, keyed_runs): (Vec<Option<RunReport>>, _) =
        suite.entries.iter().map(|entry| if entry.is_chosen { report(entry) } else { (None, None) }).unzip();
    for (run, failures) in runs.iter_mut().zip(key_failures(suite, keyed_runs)) {
        if let Some(run) = run.as_mut().filter(|_| !failures.is_empty()) {
            let is_error = failures.iter().any(|failure| failure.severity == Severity::Error);
            (run.status, run.failures) = (if is_error { Status::Error } else { Status::Failed }, failures);
        }
    }
    let warnings = suite.warnings.iter().cloned().chain(warnings_of_ties(suite, limits)).collect();
    FileReport { runs: of_file.into_iter().chain(runs.into_iter().flatten()).collect(), file, warnings }
}
