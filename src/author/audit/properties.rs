//! What is true of a group whatever its conventions: of its heuristic, and of its counts.

use super::audited_run::AuditedRun;
use crate::base::source::Span;
use crate::check::evaluate::{Evaluation, HeuristicFlaw, Needs};
use crate::check::explain::Budget;
use crate::check::model::{Measure, range_obstacle};
use crate::lang::syntax::Key;
use crate::solve::search::Limits;

/// Enough for all the states of an 8-puzzle.
const WORK_PER_RUN: u64 = 800_000;
const WORK_PER_GROUP: u64 = 3 * Budget::SECOND;

/// The evidence on whether a group's heuristic has one property: being admissible, or being consistent.
#[derive(Default)]
pub struct Property {
    /// On how many runs it is shown to hold, and on how many it is not decided.
    pub holds: usize,
    pub undecided: usize,
    /// The first run on which it fails.
    pub counterexample: Option<PropertyViolation>,
}

/// A run whose heuristic is not admissible, or not consistent.
pub struct PropertyViolation {
    pub run: String,
    /// Where the heuristic is written.
    pub heuristic: Span,
    /// The states that show it, in words.
    pub flaw: String,
}

/// The range of a run's `expanded` over every way to break ties.
pub struct CountRange {
    pub run: String,
    /// The count under the run's own `ties`.
    pub expanded: String,
    /// The least and the most, or why they are not known.
    pub range: Result<(u64, u64), String>,
}

impl Property {
    /// Whether it holds on every run. `None` if that is not decided.
    pub fn verdict(&self) -> Option<bool> {
        if self.counterexample.is_some() { Some(false) } else { (self.undecided == 0).then_some(true) }
    }
}

/// Whether the heuristic is admissible, and whether it is consistent. `None` if no run has one.
pub fn of_heuristic(members: &[AuditedRun], limits: Limits) -> Option<[Property; 2]> {
    let (mut budget, mut properties) = (Budget::new(WORK_PER_GROUP, limits), None::<[Property; 2]>);
    for run in members.iter().map(|member| member.run) {
        let Some(heuristic) = run.settings.get(&Key::Heuristic) else { continue };
        let [admissible, consistent] = properties.get_or_insert_default();
        let mut is_consistent = false;
        for (measure, property) in [(Measure::Consistent, consistent), (Measure::Admissible, admissible)] {
            if is_consistent {
                property.holds += 1;
            } else if property.counterexample.is_none() {
                let evaluation = Evaluation::new(run, Needs::default(), budget.limits(run, WORK_PER_RUN));
                match evaluation.heuristic_flaw(measure) {
                    Ok(Some(HeuristicFlaw(flaw))) => {
                        let (run, heuristic) = (run.name.clone(), heuristic.span.clone());
                        property.counterexample = Some(PropertyViolation { run, heuristic, flaw: flaw.clone() });
                    }
                    Ok(None) => (property.holds, is_consistent) = (property.holds + 1, true),
                    Err(_) => property.undecided += 1,
                }
                budget.spend(evaluation.work());
            }
        }
    }
    properties
}

/// The range for each run that expects `expanded`.
pub fn ranges(members: &[AuditedRun], limits: Limits) -> Vec<CountRange> {
    let mut budget = Budget::new(WORK_PER_GROUP, limits);
    let range = |member: &AuditedRun| {
        let evaluation = Evaluation::new(member.run, Needs::default(), budget.limits(member.run, 2 * WORK_PER_RUN));
        let range =
            evaluation.range().map_err(|_| match (range_obstacle(&member.run.strategy), evaluation.gave_up()) {
                (Some(need), _) => format!("not defined without {need}"),
                (None, Some(_)) => "not decided: the search is too large".into(),
                (None, None) => "not defined without a consistent heuristic".into(),
            });
        budget.spend(evaluation.work());
        let expanded = member.results.get(&Measure::Expanded)?.number()?.to_string();
        Some(CountRange { run: member.run.name.clone(), expanded, range })
    };
    members.iter().filter(|member| member.run.expects(Measure::Expanded)).filter_map(range).collect()
}
