//! What a suite leaves open: settings that it does not state, and rules that it does not test.

pub mod command;
mod difference;
mod group;
mod properties;

pub mod report;
mod witness;

pub use group::GroupAudit;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::base::source::{Diagnostic, Severity};
use crate::check::compile::{CompiledRun, RunSpec, Suite};
use crate::check::evaluate::{Evaluation, Needs, Runner};
use crate::check::explain::Budget;
use crate::check::model::{Results, Run};

pub struct Audit {
    /// What kept files or runs from being audited.
    pub errors: Vec<Diagnostic>,
    pub reviews: Vec<GroupAudit>,
}

/// A run, and how it comes out as it is written.
struct AuditedRun<'a> {
    entry: &'a CompiledRun,
    spec: &'a RunSpec,
    run: &'a Run,
    results: Results,
    /// By clause.
    holds: Vec<bool>,
    work: u64,
}

impl AuditedRun<'_> {
    fn accepts_any_ties(&self) -> bool {
        self.entry.protocol.as_ref().is_ok_and(|protocol| protocol.accepts_any_ties)
    }

    fn passes(&self) -> bool {
        self.holds.iter().all(|&holds| holds)
    }
}

pub fn audit(suites: &[Suite], runner: &Runner) -> Audit {
    let mut errors: Vec<Diagnostic> = suites.iter().flat_map(Suite::all_errors).cloned().collect();
    let entries = suites.iter().flat_map(|suite| &suite.entries);
    let (entries, runs): (Vec<_>, Vec<&Run>) =
        entries.filter_map(|entry| Some((entry, entry.run.as_ref().ok()?))).unzip();
    let members = runner.each(&runs, |index, limits| {
        let (entry, run) = (entries[index], runs[index]);
        let evaluation = Evaluation::new(run, Needs::of(run), limits);
        // The heuristic is looked at later, with an effort that is bounded.
        let holds =
            run.clauses().map(|clause| match difference::can_change(clause).then(|| evaluation.holds(clause)) {
                Some(Err(error)) if error.severity == Severity::Error => Err(run.own(*error)),
                holds => Ok(holds.is_none_or(|holds| holds.unwrap_or(false))),
            });
        let member = holds.collect::<Result<_, _>>().map(|holds| AuditedRun {
            entry,
            spec: &entry.spec,
            run,
            results: evaluation.known_results().cloned().unwrap_or_default(),
            holds,
            work: evaluation.work(),
        });
        (member, evaluation.gave_up())
    });

    // Each file parses its imports anew, so the same rules are known by where they are written.
    let mut groups: IndexMap<_, Vec<AuditedRun>> = IndexMap::new();
    for member in members.into_iter().filter_map(|member| member.map_err(|error| errors.push(error)).ok()) {
        let home = &member.spec.home.name.span;
        let file = member.spec.assets.sources.identity(&home.source.path);
        groups.entry((file, home.range(), member.run.problem.space.name())).or_default().push(member);
    }
    let groups: Vec<Vec<AuditedRun>> = groups.into_values().collect();
    runner.progress.expect(groups.len());
    let review = |members: &Vec<AuditedRun>| {
        let review = GroupAudit::of(members, runner.limits);
        runner.progress.advance();
        review
    };
    let at_once = Budget::how_many_fit(runner.limits);
    Audit {
        errors,
        reviews: groups.chunks(at_once).flat_map(|groups| groups.par_iter().map(review).collect::<Vec<_>>()).collect(),
    }
}
