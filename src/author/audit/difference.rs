//! Whether a rival changes a result that a run expects, and from what to what.

use super::AuditedRun;
use crate::answer::mark::{Question, earns_full_marks};
use crate::answer::printed::{ListStyle, SolvedRun, write_answers};
use crate::base::source::Span;
use crate::base::source::wording::{quote, shorten};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::explain::{Budget, Rival, expected_expansions};
use crate::check::model::{Clause, ExpectedList, Measure, ResultValue, Run};
use crate::solve::search::{Limit, Limits};
use crate::solve::world::Space;

pub struct Difference {
    pub run: String,
    /// The expectation.
    pub span: Span,
    /// "`expanded`", or "item 3 of `order`".
    pub what: String,
    pub own: String,
    pub rival: String,
}

pub enum RivalComparison {
    Same,
    Differs(Difference),
    /// The rival does not go with the run's other settings.
    Impossible,
    Undecided,
}

/// Whether a search convention could matter to `clause`.
pub fn can_change(clause: &Clause) -> bool {
    clause.measures().iter().any(|measure| *measure <= Measure::MostExpanded)
}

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
    let mut clauses = run.clauses().zip(&member.holds).filter(|(clause, _)| can_change(clause));
    let comparison = clauses.find_map(|(clause, &held)| {
        let holds = evaluation.holds(clause).unwrap_or(false);
        let (what, own, rival) = match (evaluation.gave_up(), member.results.get(&Measure::Expanded).zip(most)) {
            (Some(Limit::Expanded), Some((own, most))) if most < limits.expanded => {
                ("`expanded`".into(), own.show(&*run.problem.space, 0), format!("more than {most}"))
            }
            (Some(_), _) => return Some(RivalComparison::Undecided),
            _ if held && holds => return None,
            _ => changed_result(member, &evaluation, clause).or_else(|| {
                (held != holds).then(|| (quote(clause.span.text()), held.to_string(), holds.to_string()))
            })?,
        };
        Some(RivalComparison::Differs(Difference {
            run: run.name.clone(),
            span: clause.span.clone(),
            what,
            own,
            rival,
        }))
    });
    budget.spend(evaluation.work());
    match comparison {
        Some(RivalComparison::Differs(_))
            if member.accepts_any_ties() && is_forgiven(member, &run, limits) == Some(true) =>
        {
            RivalComparison::Same
        }
        comparison => comparison.unwrap_or(RivalComparison::Same),
    }
}

/// Whether a program that behaves as `rival` would get full marks.
fn is_forgiven(member: &AuditedRun, rival: &Run, limits: Limits) -> Option<bool> {
    let question = Question::new("", member.entry, member.run, [limits; 2]).0.ok()?;
    let named = &question.printed_measures();
    let evaluation = Evaluation::new(rival, Needs::whole(named.iter().copied().chain([Measure::Path])), limits);
    let solution = SolvedRun { run: rival, results: evaluation.results().ok()?, named };
    let texts = ListStyle::ALL.map(|layout| write_answers(&[solution], layout));
    texts.iter().map(|text| earns_full_marks(&[member.run], &[Some(&question)], text)).max()?
}

fn changed_result(member: &AuditedRun, evaluation: &Evaluation, clause: &Clause) -> Option<(String, String, String)> {
    let space = &*member.run.problem.space;
    clause.answer_measures().find_map(|measure| {
        let (own, other) = (member.results.get(&measure), evaluation.known_results()?.get(&measure));
        let [own, other] = [own, other].map(|result_value| {
            result_value.map_or(vec!["missing, for want of a path".into()], |result_value| items(result_value, space))
        });
        let at = (0..own.len().max(other.len())).find(|&at| own.get(at) != other.get(at))?;
        let what = match measure {
            Measure::Trace => format!("step {} of `trace`", at + 1),
            _ if measure.scalar_type().is_none() => format!("item {} of `{}`", at + 1, measure.name()),
            _ => format!("`{}`", measure.name()),
        };
        let [own, other] =
            [own, other].map(|items| items.get(at).map_or("nothing".into(), |item| shorten(item, 80).into()));
        Some((what, own, other))
    })
}

fn items(result_value: &ResultValue, space: &dyn Space) -> Vec<String> {
    let one_line = |text: &String| text.trim().lines().map(ExpectedList::tidy).collect::<Vec<_>>().join(" / ");
    match result_value {
        ResultValue::States(states) => states.iter().map(|state| space.show(state)).collect(),
        ResultValue::Words(words) => words.iter().map(one_line).collect(),
        _ => vec![result_value.show(space, 0)],
    }
}
