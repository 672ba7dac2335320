//! Whether a run's expectations hold.

use super::evaluation::Evaluation;
use crate::base::source::{Diagnostic, Severity};
use crate::check::model::Clause;

/// How a run came out. The worse status is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// Every expectation holds.
    Passed,
    /// An expectation does not hold.
    Failed,
    /// The run could not be checked.
    Error,
}

/// A clause that does not hold or could not be checked, with the reason.
pub struct FailedClause {
    /// The index of the clause among the run's clauses.
    pub clause: usize,
    pub diagnostic: Diagnostic,
}

/// A verdict lists the clauses of one run that failed. The run passes if there are none.
pub struct Verdict {
    pub failures: Vec<FailedClause>,
}

impl Verdict {
    pub fn status(&self) -> Status {
        let of = |failure: &FailedClause| {
            if failure.diagnostic.severity == Severity::Error { Status::Error } else { Status::Failed }
        };
        self.failures.iter().map(of).max().unwrap_or(Status::Passed)
    }
}

impl Evaluation<'_> {
    /// On the `expect` lines.
    pub fn verdict(&self) -> Verdict {
        self.verdict_on(|clause| !clause.is_for_programs)
    }

    /// Checks the clauses that are `wanted`. As with `and`, a line ends at the first that fails.
    pub fn verdict_on(&self, wanted: impl Fn(&Clause) -> bool) -> Verdict {
        let (mut failures, mut first) = (Vec::<FailedClause>::new(), 0);
        for line in &self.run.expectations {
            for (index, clause) in (first..).zip(line).filter(|(_, clause)| wanted(clause)) {
                let diagnostic = match self.holds(clause) {
                    Ok(true) => continue,
                    Ok(false) => self.mismatch(clause).unwrap_or_else(|error| *error),
                    Err(error) => *error,
                };
                let diagnostic =
                    if diagnostic.labels.is_empty() { diagnostic.label(&clause.span, "") } else { diagnostic };
                // One search that gives up is one error, however many lines need it.
                if failures.iter().rev().take(20).all(|known| known.diagnostic != diagnostic) {
                    failures.push(FailedClause { clause: index, diagnostic });
                }
                if clause.hole.is_none() {
                    break;
                }
            }
            first += line.len();
        }
        Verdict { failures }
    }
}
