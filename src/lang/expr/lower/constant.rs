//! Lowers and evaluates, in one go, an expression that no state changes.

use super::lowering::{Lowering, Scope};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::environment::Environment;
use crate::lang::expr::fault::fault;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::expr::value::{Items, Value};
use crate::lang::syntax::{Expr, ExprKind, LoopClause, Settings, Word};

/// This is the scope of a constant, which has no inputs.
pub struct NoInputs<'a>(&'a Settings);

impl Scope for NoInputs<'_> {
    type Input = ();

    fn lookup(&self, _: &str) -> Option<((), Type)> {
        None
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn misplaced(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let head = name.split('.').next().unwrap_or(name);
        (self.0.declares_variable(head) || head == "here").then(|| {
            Diagnostic::at(span, format!("`{head}` changes from state to state, but a constant is needed here"))
        })
    }
}

impl<'a> Environment<'a> {
    pub(super) fn lowering_of_constants(self, errors: &'a mut Diagnostics) -> Lowering<'a, NoInputs<'a>> {
        Lowering::new(NoInputs(self.settings), self, errors)
    }

    /// The values that `name` takes in a loop with `clauses`, one for each item.
    pub fn loop_values(self, name: &Word, clauses: &[LoopClause]) -> Result<Option<Items>, Diagnostic> {
        let item = Expr::new(ExprKind::Name(name.span.clone()), name.span.clone());
        let list = self.constant_by(|lowering| lowering.comprehension(&item, clauses, &name.span))?;
        list.map(|(list, _)| list.items().map_err(|error| *error)).transpose()
    }

    /// The value of an expression that no state changes, as `lower` lowers it. `None` if it rests on
    /// something that has had its error.
    pub fn constant_by(
        self,
        lower: impl FnOnce(&mut Lowering<NoInputs>) -> (Term<()>, Type),
    ) -> Result<Option<(Value, Type)>, Diagnostic> {
        let mut errors = Diagnostics::default();
        let mut lowering = self.lowering_of_constants(&mut errors);
        let (term, kind) = lower(&mut lowering);
        let is_poisoned = lowering.is_poisoned();
        if let Some(error) = errors.0.into_iter().next() {
            return Err(error);
        } else if is_poisoned {
            return Ok(None);
        }
        let value = term.evaluate(&|()| Err(fault("this is not constant"))).map_err(|error| *error)?;
        Ok(Some((value, kind)))
    }

    pub fn constant(self, expr: &Expr, wanted: &Type) -> Result<Option<Value>, Diagnostic> {
        let constant = self.constant_by(|lowering| (lowering.expect_written(expr, wanted), wanted.clone()))?;
        Ok(constant.map(|(value, _)| value))
    }

    /// The value of a constant number. After an error that has been reported, it is 1.
    pub fn number(self, expr: &Expr) -> Result<Number, Diagnostic> {
        if let ExprKind::Number(number) = expr.kind {
            return Ok(number);
        }
        Ok(self.constant(expr, &Type::Number)?.and_then(|value| value.as_number().ok()).unwrap_or(Number::ONE))
    }
}
