//! Lowers any expression: keeps to the limits, hands each kind to its own method, and folds constants.

use super::lowering::{Lowered, Lowering, MAX_DEPTH, MAX_SIZE, Scope, Typed};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::fault::{fault, located};
use crate::lang::expr::fuel;
use crate::lang::expr::operation::Operation;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::syntax::{Expr, ExprKind};

impl<S: Scope> Lowering<'_, S> {
    /// Compiles `expr`, whatever its type. Errors go to `self.errors`.
    pub fn lower(&mut self, expr: &Expr) -> (Term<S::Input>, Type) {
        let (term, kind) = self.lower_keeping_range(expr);
        if !matches!(term, Term::Apply(Operation::Range, ..)) {
            return (term, kind);
        }
        self.folded(term, kind, &expr.span)
    }

    /// As `lower`, with the expression's place.
    pub fn typed(&mut self, expr: &Expr) -> Typed<S::Input> {
        let (term, kind) = self.lower(expr);
        Typed { term, kind, span: expr.span.clone() }
    }

    /// As `lower`, but a range stays its two ends, for where it means "between".
    pub fn lower_keeping_range(&mut self, expr: &Expr) -> (Term<S::Input>, Type) {
        if self.size > 2 * MAX_SIZE {
            return self.poison();
        }
        self.size += 1;
        if self.size > 2 * MAX_SIZE || self.depth > MAX_DEPTH {
            self.size = usize::MAX;
            self.errors
                .push(Diagnostic::at(&expr.span, "this expression is too large when its `let` names are written out"));
            return self.poison();
        }
        self.depth += 1;
        let lowered = S::special(self, expr).unwrap_or_else(|| self.ordinary(expr));
        self.depth -= 1;
        match self.errors.keep(lowered) {
            Some(range @ (Term::Apply(Operation::Range, ..), _)) => range,
            // What a name stands for has been folded as far as it can be.
            Some(named) if matches!(expr.kind, ExprKind::Name(_)) => named,
            Some((term, kind)) => self.folded(term, kind, &expr.span),
            None => self.poison(),
        }
    }

    /// The term's value if it needs no input. One that fails stays, to fail if it is met.
    pub(super) fn folded(&mut self, term: Term<S::Input>, kind: Type, span: &Span) -> (Term<S::Input>, Type) {
        let can_fold = match term {
            Term::Number(_)
            | Term::Bool(_)
            | Term::Constant(_)
            | Term::Input(_)
            | Term::Local(_)
            | Term::Switch { .. } => false,
            Term::Loop(_) | Term::Invoke { .. } | Term::SpanningTree { .. } => term.is_closed(self.next_slot),
            _ => term.children().all(Term::is_constant),
        };
        if !can_fold || self.is_poisoned {
            return (term, kind);
        }
        let was_exceeded = fuel::is_exceeded();
        match term.evaluate(&|_| Err(fault("this is not constant"))) {
            Ok(value) => (value.into(), kind),
            Err(_) if was_exceeded => self.poison(),
            Err(error) if fuel::is_exceeded() => {
                self.errors.push(*located(error, span));
                self.poison()
            }
            Err(_) => (term, kind),
        }
    }

    /// Lowers an expression that is no special form of the scope's.
    fn ordinary(&mut self, expr: &Expr) -> Lowered<S::Input> {
        let span = &expr.span;
        let misplaced = |message: &str| Err(Diagnostic::at(span, message));
        Ok(match &expr.kind {
            ExprKind::Number(number) => (Term::Number(*number), Type::Number),
            ExprKind::Bool(truth) => (Term::Bool(*truth), Type::Bool),
            ExprKind::Text(text) => self.text(text)?,
            ExprKind::Name(name) => self.name(name)?,
            ExprKind::Member(owner, field) => {
                let owner = self.typed(owner);
                self.member(owner, field.text(), span)?
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, span)?,
            ExprKind::Not(operand) => (Term::Not(Box::new(self.expect(operand, &Type::Bool))), Type::Bool),
            ExprKind::Negate(operand) => (Term::Negate(Box::new(self.expect(operand, &Type::Number))), Type::Number),
            ExprKind::Binary(op, sides) => self.binary(*op, sides, span)?,
            ExprKind::Table(arms) => self.table(arms, None, span),
            ExprKind::Pair(numbers) => self.pair(numbers, span)?,
            ExprKind::List { items, open: false } => self.list(items, span),
            ExprKind::Comprehension { item, clauses } => self.comprehension(item, clauses, span),
            ExprKind::Index(parts) => self.index(parts, span)?,
            ExprKind::Slice { of, from, to } => self.slice(of, from.as_deref(), to.as_deref(), span)?,
            ExprKind::Invalid => self.poison(),
            ExprKind::Tuple(_) => {
                return Err(Diagnostic::at(span, "there are no tuples, but for writing a whole state")
                    .help("write a list: `[a, b, c]`"));
            }
            ExprKind::List { open: true, .. } => {
                return misplaced(
                    "a list that ends in `...` can only be compared with `path`, `moves`, `order` or `discovery`",
                );
            }
            ExprKind::MapCell { .. } => return misplaced("a benchmark's cell cannot be used here"),
            ExprKind::Tile(_) => return misplaced("`tile N` belongs in `h(start, tile N)`"),
            ExprKind::Hole => return misplaced("a hole belongs in `expect RESULT == ?`"),
        })
    }
}
