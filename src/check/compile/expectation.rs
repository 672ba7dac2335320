//! Compiles `expect` and `grade` lines.

use std::cell::RefCell;

use super::benchmark::is_row_expectation;
use super::result_scope::{ResultScope, as_list_result};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics};
use crate::check::model::{Clause, ListResult, Measure, Query, Subject};
use crate::lang::expr::{Environment, Lowering, Term, Type};
use crate::lang::syntax::{BinaryOp, Comparison, Expectation, Expr, ExprKind, Settings};
use crate::solve::search::Strategy;
use crate::solve::world::Problem;

/// `problem` and `strategy` are `None` if they have errors; what does not need them is still checked.
pub fn lower_expectations<'e>(
    lines: impl Iterator<Item = &'e Expectation>,
    problem: Option<&Problem>,
    strategy: Option<&Strategy>,
    environment: Environment,
    errors: &mut Diagnostics,
) -> Vec<Vec<Clause>> {
    let (no_settings, hidden_results) = (&Settings::default(), &RefCell::default());
    let lower_line = |&Expectation { condition: ref line, is_for_programs, .. }| {
        // The run's own `let`s do not reach into what a benchmark's row expects.
        let environment =
            if is_row_expectation(line) { Environment { settings: no_settings, ..environment } } else { environment };
        let scope = ResultScope { problem, strategy, environment, hidden_results };
        let mut lowering = Lowering::new(scope, environment, errors);
        let (mut clauses, mut pending) = (Vec::new(), vec![line]);
        while let Some(expr) = pending.pop() {
            match expr.sides(BinaryOp::And) {
                Some([left, right]) => pending.extend([right, left]),
                None => clauses.push(clause(&mut lowering, expr, is_for_programs)),
            }
        }
        clauses
    };
    lines.map(lower_line).collect()
}

fn clause(lowering: &mut Lowering<ResultScope>, expr: &Expr, is_for_programs: bool) -> Clause {
    let within = expr.sides(BinaryOp::Within);
    let equation = within.map_or(expr, |[equation, _]| equation);
    let sides = match &equation.kind {
        ExprKind::Binary(BinaryOp::Compare(_) | BinaryOp::In, sides) => {
            Some([sides[0].span.clone(), sides[1].span.clone()])
        }
        _ => None,
    };
    let (term, hole) = match equation.sides(BinaryOp::Compare(Comparison::Equal)) {
        Some([asked, Expr { kind: ExprKind::Hole, span, .. }]) => {
            if is_for_programs {
                let error = Diagnostic::at(span, "a `grade` line has no value to fill in");
                lowering.errors.push(error.help("`expect RESULT == ?` shows that of the scenario's own search"));
            }
            let (term, subject) = hole(lowering, asked, within.map(|[_, tolerance]| tolerance));
            (term, Some(subject))
        }
        _ => (lowering.expect(expr, &Type::Bool), None),
    };
    let hidden_results = lowering.scope.hidden_results.take().into_iter().collect();
    Clause { span: expr.span.clone(), term, sides, hole, hidden_results, is_for_programs }
}

/// For `asked == ?`: a term that reads the same results, and what the hole stands for.
fn hole(lowering: &mut Lowering<ResultScope>, asked: &Expr, tolerance: Option<&Expr>) -> (Term<Query>, Subject) {
    if let Some(list_result) = as_list_result(lowering, asked) {
        let list_result = lowering.errors.keep(list_result).unwrap_or(ListResult::Result(Measure::Path));
        let query =
            list_result.measure().map_or_else(|| Query::Same(list_result.clone(), list_result.clone()), Query::Result);
        return (Term::Input(query), Subject::List(list_result));
    }
    let (value, zero) = (lowering.lower(asked).0, Term::Number(Number::ZERO));
    let term = match tolerance {
        Some(tolerance) => Term::Within(Box::new([value.clone(), zero, lowering.expect(tolerance, &Type::Number)])),
        None => Term::Compare(Comparison::Equal, Box::new([value.clone(), zero])),
    };
    (term, Subject::Value(value))
}
