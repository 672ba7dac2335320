//! Whether a rival changes a result that a run expects, and from what to what.

use super::audited_run::{AuditedRun, can_change};
use crate::answer::mark::GradedRun;
use crate::answer::printed::ListStyle;
use crate::base::source::Span;
use crate::base::source::wording::{quote, shorten};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::explain::{Budget, Rival, expected_expansions};
use crate::check::model::{Clause, ExpectedList, Measure, ResultValue, Run};
use crate::solve::search::{Limit, Limits};
use crate::solve::world::Space;

/// An expected result that a rival changes.
pub struct Difference {
    /// The name of the run.
    pub run: String,
    /// The expectation.
    pub span: Span,
    /// "`expanded`", or "item 3 of `order`".
    pub what: String,
    /// Its value as the run is written, and under the rival.
    pub original: String,
    pub rival: String,
}

/// The outcome of searching a run again under a rival.
pub enum RivalComparison {
    Same,
    Differs(Difference),
    /// The rival does not go with the run's other settings.
    Impossible,
    /// The search took more work than was allowed.
    Undecided,
}

/// Searches `member` under `rival`, and finds the first expectation whose result changes.
pub fn compare(member: &AuditedRun, rival: &Rival, budget: &mut Budget) -> RivalComparison {
    if budget.left() == 0 {
        return RivalComparison::Undecided;
    }
    let Some(run) = budget.lower(member.spec, &[member.spec.patch(&rival.setting)]) else {
        return RivalComparison::Impossible;
    };
    // Well past the expected count, so that the rival's own count can usually be given.
    let most =
        expected_expansions(&run).filter(|_| member.passes()).map(|count| count.saturating_mul(4).saturating_add(100));
    let limits = budget.limits(&run, Budget::ample(&run, member.work).saturating_mul(5));
    let evaluation = Evaluation::new(&run, Needs::of(&run), limits).expanding_at_most(most);
    let mut comparison = RivalComparison::Same;
    for (clause, &held) in run.clauses().zip(&member.holds).filter(|(clause, _)| can_change(clause)) {
        let holds = evaluation.holds(clause).unwrap_or(false);
        let difference = |what, original, rival| Difference {
            run: run.name.clone(),
            span: clause.span.clone(),
            what,
            original,
            rival,
        };
        comparison = match (evaluation.gave_up(), member.results.get(&Measure::Expanded).zip(most)) {
            (Some(Limit::Expanded), Some((expanded, most))) if most < limits.expanded => {
                let expanded = expanded.show(&*run.problem.space, 0);
                RivalComparison::Differs(difference("`expanded`".into(), expanded, format!("more than {most}")))
            }
            (Some(_), _) => RivalComparison::Undecided,
            _ if held && holds => continue,
            _ => match changed_result(member, &evaluation, clause) {
                Some(changed) => RivalComparison::Differs(changed),
                None if held == holds => continue,
                None => {
                    RivalComparison::Differs(difference(quote(clause.span.text()), held.to_string(), holds.to_string()))
                }
            },
        };
        break;
    }
    budget.spend(evaluation.work());
    let differs = matches!(comparison, RivalComparison::Differs(_));
    let accepts_others = member.accepts_any_ties() || !member.entry.alternatives.is_empty();
    if differs && accepts_others && gets_full_marks(member, &run, limits) == Some(true) {
        return RivalComparison::Same;
    }
    comparison
}

/// Whether a program that behaves as `rival` would get full marks.
fn gets_full_marks(member: &AuditedRun, rival: &Run, limits: Limits) -> Option<bool> {
    let graded_run = GradedRun::new("", member.entry, member.run, [limits; 2]).0.ok()?;
    let named = &graded_run.printed_measures();
    let evaluation = Evaluation::new(rival, Needs::whole(named.iter().copied().chain([Measure::Path])), limits);
    graded_run.accepts_rival(rival, &evaluation.results_with(named.iter().copied()).ok()?, named, &ListStyle::ALL)
}

/// The first number or list item that `clause` reads and that differs in the rival's `evaluation`.
fn changed_result(member: &AuditedRun, evaluation: &Evaluation, clause: &Clause) -> Option<Difference> {
    let space = &*member.run.problem.space;
    clause.answer_measures().find_map(|measure| {
        let (original, rival) = (member.results.get(&measure), evaluation.known_results()?.get(&measure));
        let [original, rival] = [original, rival]
            .map(|value| value.map_or(vec!["missing, for want of a path".into()], |value| items(value, space)));
        let at = (0..original.len().max(rival.len())).find(|&at| original.get(at) != rival.get(at))?;
        let what = match measure {
            Measure::Trace => format!("step {} of `trace`", at + 1),
            _ if measure.scalar_type().is_none() => format!("item {} of `{}`", at + 1, measure.name()),
            _ => format!("`{}`", measure.name()),
        };
        let [original, rival] =
            [original, rival].map(|items| items.get(at).map_or("nothing".into(), |item| shorten(item, 80).into()));
        Some(Difference { run: member.run.name.clone(), span: clause.span.clone(), what, original, rival })
    })
}

/// A result as text: a string for each item of a list, or one for a single value.
fn items(value: &ResultValue, space: &dyn Space) -> Vec<String> {
    let one_line = |text: &String| text.trim().lines().map(ExpectedList::tidy).collect::<Vec<_>>().join(" / ");
    match value {
        ResultValue::States(states) => states.iter().map(|state| space.show(state)).collect(),
        ResultValue::Words(words) => words.iter().map(one_line).collect(),
        _ => vec![value.show(space, 0)],
    }
}
