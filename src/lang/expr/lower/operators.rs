//! The operators between two expressions, whose meaning may depend on their types.

use super::lowering::{Lowered, Lowering, Scope, Typed};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::operation::Operation;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::syntax::{BinaryOp, Comparison, Expr, ExprKind, Operator};

impl<S: Scope> Lowering<'_, S> {
    pub(super) fn binary(&mut self, op: BinaryOp, [left, right]: &[Expr; 2], span: &Span) -> Lowered<S::Input> {
        let condition = match op {
            BinaryOp::Arithmetic(op) => return self.arithmetic(op, left, right, span),
            BinaryOp::Range => return self.range(left, right, span),
            BinaryOp::And => Term::And(Box::new([left, right].map(|side| self.expect(side, &Type::Bool)))),
            BinaryOp::Or => Term::Or(Box::new([left, right].map(|side| self.expect(side, &Type::Bool)))),
            BinaryOp::Compare(comparison) if comparison.is_equality() => self.equality(comparison, left, right)?,
            BinaryOp::Compare(comparison) => Term::Compare(comparison, self.numbers([left, right])),
            BinaryOp::In => self.membership(left, right, span),
            BinaryOp::NotIn => {
                let is_in = self.membership(left, right, span);
                Term::Not(Box::new(self.folded(is_in, Type::Bool, span).0))
            }
            BinaryOp::Within => {
                let sides = left.sides(BinaryOp::Compare(Comparison::Equal));
                let [a, b] =
                    sides.ok_or_else(|| Diagnostic::at(span, "`within` follows an equation: `x == y within 0.001`"))?;
                let parts = self.numbers([a, b, right]);
                if matches!(parts[2], Term::Number(tolerance) if tolerance < Number::ZERO) {
                    return Err(Diagnostic::at(&right.span, "a tolerance cannot be negative"));
                }
                Term::Within(parts)
            }
        };
        Ok((condition, Type::Bool))
    }

    fn numbers<const N: usize>(&mut self, exprs: [&Expr; N]) -> Box<[Term<S::Input>; N]> {
        Box::new(exprs.map(|expr| self.expect(expr, &Type::Number)))
    }

    fn equality(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Result<Term<S::Input>, Diagnostic> {
        let sides = vec![self.typed(left), self.typed(right)];
        let (mut terms, _) = self.unify_all(sides);
        match &terms[..] {
            _ if self.is_poisoned => {}
            [Term::Input(input), Term::Constant(value)] => self.scope.check_comparable(input, value, &right.span)?,
            [Term::Constant(value), Term::Input(input)] => self.scope.check_comparable(input, value, &left.span)?,
            _ => {}
        }
        Ok(Term::Compare(comparison, Box::new([terms.remove(0), terms.remove(0)])))
    }

    fn arithmetic(&mut self, op: Operator, left: &Expr, right: &Expr, span: &Span) -> Lowered<S::Input> {
        let (left, right) = (self.typed(left), self.typed(right));
        let (left_kind, right_kind) = (self.outermost(&left.kind), self.outermost(&right.kind));
        let is_list = |kind: &Type| matches!(kind, Type::List(_));
        let operation = match op {
            Operator::Add => Some(Operation::Plus),
            Operator::Subtract => Some(Operation::Minus),
            Operator::Multiply if is_list(&left_kind) || is_list(&right_kind) => {
                let repeated = if is_list(&left_kind) { &left } else { &right };
                return Err(self.wrong_type(repeated, "a number").help("to repeat an item, write `[0 for i in 1..n]`"));
            }
            Operator::Multiply | Operator::Divide | Operator::Modulo | Operator::Power => None,
        };
        let applied =
            |operation, terms: Vec<Term<S::Input>>, kind| Ok((Term::Apply(operation, terms, span.clone()), kind));
        match (operation, &left_kind) {
            (Some(operation), Type::Set(item)) => {
                let (wanted, words) = if let Type::Set(_) = right_kind {
                    (&left.kind, "this is")
                } else {
                    (&**item, "each item of this set is")
                };
                // What is not known yet may be a set or an item, and so says nothing of the items.
                let right = if right_kind.is_undetermined() {
                    right.term
                } else {
                    self.fit(right, wanted, Some((&left.span, words)))
                };
                applied(operation, vec![left.term, right], left.kind)
            }
            (Some(Operation::Plus), Type::List(_) | Type::Text)
                if right_kind.item().is_some() == left_kind.item().is_some() =>
            {
                let (terms, kind) = self.unify_all(vec![left, right]);
                applied(Operation::Plus, terms, kind)
            }
            (Some(Operation::Plus), Type::List(_) | Type::Text) => {
                let right = self.fit(right, &left.kind, Some((&left.span, "this is")));
                applied(Operation::Plus, vec![left.term, right], left.kind)
            }
            (Some(Operation::Minus), Type::List(_)) => Err(self
                .wrong_type(&left, "a number or a set")
                .help("to leave an item out of a list, write `[y for y in xs if y != x]`")),
            (Some(operation), Type::Open(_) | Type::Unknown) => {
                applied(operation, vec![left.term, right.term], left.kind)
            }
            (Some(_), Type::Cell) => Err(self
                .wrong_type(&left, "a number")
                .help("to move a cell, write `step(c, \"north\")` or `(c.x + 1, c.y)`")),
            _ => {
                let left_span = left.span.clone();
                let reason = (left_kind == Type::Number && right_kind != Type::Bool).then_some((&left_span, "this is"));
                let sides = [self.fit(left, &Type::Number, None), self.fit(right, &Type::Number, reason)];
                Ok((Term::Arithmetic(op, Box::new(sides), span.clone()), Type::Number))
            }
        }
    }

    fn range(&mut self, first: &Expr, last: &Expr, span: &Span) -> Lowered<S::Input> {
        let is_list = |expr: &Expr| matches!(expr.kind, ExprKind::List { .. } | ExprKind::Comprehension { .. });
        let is_joined =
            |end: &Expr| end.sides(BinaryOp::Arithmetic(Operator::Add)).is_some_and(|sides| sides.iter().any(is_list));
        if is_joined(first) || is_joined(last) {
            return Err(Diagnostic::at(
                span,
                "`+` is worked out before `..`, so this joins a list to one end of the range",
            )
            .help("put the range in brackets: `[\"S\"] + (\"0\"..\"9\")`"));
        }
        let first = self.typed(first);
        let kind = if self.outermost(&first.kind) == Type::Text { Type::Text } else { Type::Number };
        let first_span = first.span.clone();
        let ends = vec![
            self.fit(first, &kind, None),
            self.expect_because(last, &kind, Some((&first_span, "the other end is"))),
        ];
        Ok((Term::Apply(Operation::Range, ends, span.clone()), Type::list(kind)))
    }

    /// Lowers `item in collection`. A range is not made into a list, but compared with its ends.
    fn membership(&mut self, item: &Expr, collection: &Expr, span: &Span) -> Term<S::Input> {
        let item = self.typed(item);
        let (term, kind) = self.lower_keeping_range(collection);
        let mut collection = Typed { term, kind, span: collection.span.clone() };
        let item_kind = self.resolved(&item.kind);
        if item_kind.is_place()
            && self.resolved(&collection.kind).item().is_some_and(|item| !item.is_place() && !item.is_undetermined())
        {
            // `to in ["A", "B"]`, whose texts stand for places.
            let wanted = self.resolved(&collection.kind).with_innermost(item_kind);
            let (term, kind) = self.folded(collection.term, collection.kind, span);
            let term = self.fit(
                Typed { term, kind, span: collection.span },
                &wanted,
                Some((&item.span, "this can only be in")),
            );
            collection = Typed { term, kind: wanted, span: span.clone() };
        }
        let wanted = self.item_of(&collection);
        let item = self.fit(item, &wanted, Some((&collection.span, "each item of this is")));
        match collection.term {
            Term::Apply(Operation::Range, mut ends, _) => {
                Term::Between(Box::new([item, ends.remove(0), ends.remove(0)]))
            }
            other => Term::Apply(Operation::In, vec![item, other], span.clone()),
        }
    }
}
