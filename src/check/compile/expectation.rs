//! Compiles `expect` lines.

use super::result_scope::{ResultScope, listing};
use crate::base::source::Diagnostics;
use crate::check::model::{Clause, ListResult, Measure, Query, Subject};
use crate::lang::expr::{Environment, Lowering, Term, Type};
use crate::lang::syntax::{BinaryOp, Comparison, Expr, ExprKind};
use crate::solve::search::Strategy;
use crate::solve::world::Problem;

/// `problem` and `strategy` are `None` if they have errors; what does not need them is still checked.
pub fn lower_expectations<'e>(
    lines: impl Iterator<Item = &'e Expr>,
    problem: Option<&Problem>,
    strategy: Option<&Strategy>,
    environment: Environment,
    errors: &mut Diagnostics,
) -> Vec<Vec<Clause>> {
    let lower_line = |line: &Expr| {
        let mut lowering = Lowering::new(ResultScope { problem, strategy, environment }, environment, errors);
        let (mut clauses, mut pending) = (Vec::new(), vec![line]);
        while let Some(expr) = pending.pop() {
            match expr.sides(BinaryOp::And) {
                Some([left, right]) => pending.extend([right, left]),
                None => clauses.push(clause(&mut lowering, expr)),
            }
        }
        clauses
    };
    lines.map(lower_line).collect()
}

fn clause(lowering: &mut Lowering<ResultScope>, expr: &Expr) -> Clause {
    let within = expr.sides(BinaryOp::Within);
    let equation = within.map_or(expr, |[equation, _]| equation);
    let sides = match &equation.kind {
        ExprKind::Binary(BinaryOp::Compare(_) | BinaryOp::In, sides) => {
            Some([sides[0].span.clone(), sides[1].span.clone()])
        }
        _ => None,
    };
    let span = expr.span.clone();
    let Some([asked, Expr { kind: ExprKind::Hole, .. }]) = equation.sides(BinaryOp::Compare(Comparison::Equal)) else {
        return Clause { span, term: lowering.expect(expr, &Type::Bool), sides, hole: None };
    };
    if let Some(listing) = listing(lowering, asked) {
        let listing = lowering.errors.keep(listing).unwrap_or(ListResult::Result(Measure::Path));
        let probe = listing.measure().map_or_else(|| Query::Same(listing.clone(), listing.clone()), Query::Result);
        return Clause { span, term: Term::Input(probe), sides, hole: Some(Subject::List(listing)) };
    }
    let (value, zero) = (lowering.lower(asked).0, Term::Number(crate::base::number::Number::ZERO));
    let term = match within {
        Some([_, tolerance]) => {
            Term::Within(Box::new([value.clone(), zero, lowering.expect(tolerance, &Type::Number)]))
        }
        None => Term::Compare(Comparison::Equal, Box::new([value.clone(), zero])),
    };
    Clause { span, term, sides, hole: Some(Subject::Value(value)) }
}
