//! A run under audit, with the results that its rivals' are compared with.

use crate::base::source::{Diagnostic, Severity};
use crate::check::compile::{CompiledRun, RunSpec};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::model::{Clause, Results, Run};
use crate::solve::search::{Limit, Limits};

/// A run, with its results under the settings as they are written.
pub struct AuditedRun<'a> {
    pub entry: &'a CompiledRun,
    pub spec: &'a RunSpec,
    pub run: &'a Run,
    pub results: Results,
    /// Whether each clause holds. One that no convention can change counts as holding.
    pub holds: Vec<bool>,
    /// The steps that its search took.
    pub work: u64,
}

impl<'a> AuditedRun<'a> {
    /// Searches `run`, which is that of `entry`. Also returns the limit at which the search gave up, if it did.
    pub fn evaluate(entry: &'a CompiledRun, run: &'a Run, limits: Limits) -> (Result<Self, Diagnostic>, Option<Limit>) {
        let evaluation = Evaluation::new(run, Needs::of(run), limits);
        let mut holds = Vec::new();
        for clause in run.clauses() {
            // The heuristic is looked at later, with an effort that is bounded.
            let verdict = if can_change(clause) { evaluation.holds(clause) } else { Ok(true) };
            match verdict {
                Err(error) if error.severity == Severity::Error => {
                    return (Err(run.with_run_name(*error)), evaluation.gave_up());
                }
                verdict => holds.push(verdict.unwrap_or(false)),
            }
        }
        let results = evaluation.known_results().cloned().unwrap_or_default();
        (Ok(Self { entry, spec: &entry.spec, run, results, holds, work: evaluation.work() }), evaluation.gave_up())
    }

    pub fn accepts_any_ties(&self) -> bool {
        self.entry.protocol.as_ref().is_ok_and(|protocol| protocol.accepts_any_ties)
    }

    pub fn passes(&self) -> bool {
        self.holds.iter().all(|&holds| holds)
    }
}

/// Whether a search convention could matter to `clause`.
pub fn can_change(clause: &Clause) -> bool {
    !clause.is_for_programs && clause.is_of_search()
}
