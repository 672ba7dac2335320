//! Holds expressions to the types that are wanted of them, and says so when they do not fit.

use super::lowering::{Lowering, Scope, Typed};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::syntax::{Expr, ExprKind};

/// This is why a type is wanted: another place, and words for it that the type completes, such as "this is".
pub type TypeReason<'a> = Option<(&'a Span, &'a str)>;

impl<S: Scope> Lowering<'_, S> {
    /// Lowers `expr`, and reports an error unless it has the `wanted` type.
    pub fn expect(&mut self, expr: &Expr, wanted: &Type) -> Term<S::Input> {
        self.expect_because(expr, wanted, None)
    }

    /// As `expect`, with a `reason` for the error to show.
    pub fn expect_because(&mut self, expr: &Expr, wanted: &Type, reason: TypeReason) -> Term<S::Input> {
        if let (ExprKind::Table(arms), true) = (&expr.kind, self.resolved(wanted).innermost().is_place()) {
            return self.table(arms, Some(wanted), &expr.span).0;
        }
        let found = self.typed(expr);
        self.fit(found, wanted, reason)
    }

    /// As `expect`, for a part of a state as it is written out, in which a name is first of all a node.
    pub fn expect_written(&mut self, expr: &Expr, wanted: &Type) -> Term<S::Input> {
        if *self.resolved(wanted).innermost() != Type::Node {
            return self.expect(expr, wanted);
        }
        self.preferring_nodes(|lowering| lowering.expect(expr, wanted))
    }

    /// Does `lower` with a node's name hiding a `let` or a built-in of that name.
    pub fn preferring_nodes<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.prefers_nodes, true);
        let lowered = lower(self);
        self.prefers_nodes = before;
        lowered
    }

    pub fn resolved(&self, kind: &Type) -> Type {
        self.environment.types.resolved(kind)
    }

    pub(super) fn outermost(&self, kind: &Type) -> Type {
        self.environment.types.outermost(kind)
    }

    pub fn describe(&self, kind: &Type) -> String {
        self.environment.types.describe(kind)
    }

    /// The term of `found` as the `wanted` type. If it cannot be that, the error is reported.
    pub fn fit(&mut self, found: Typed<S::Input>, wanted: &Type, reason: TypeReason) -> Term<S::Input> {
        if self.environment.types.unify(&found.kind, wanted, &found.span) {
            return found.term;
        }
        let fitted = self.as_places(&found, wanted).unwrap_or_else(|| Err(self.type_mismatch(&found, wanted, reason)));
        self.errors.keep(fitted).unwrap_or_else(|| self.poison().0)
    }

    /// A written text is a cell or a node where one is wanted, and so is a number a node.
    fn as_places(&self, found: &Typed<S::Input>, wanted: &Type) -> Option<Result<Term<S::Input>, Diagnostic>> {
        let (kind, wanted) = (self.resolved(&found.kind), self.resolved(wanted));
        let place = wanted.innermost();
        let can_name =
            matches!((kind.innermost(), place), (Type::Text, Type::Cell | Type::Node) | (Type::Number, Type::Node));
        let written = found.term.as_constant().filter(|_| can_name && kind.with_innermost(place.clone()) == wanted)?;
        let places = written.map_innermost(&|name| Ok(self.environment.builtins.place_written(name, &found.span)?));
        Some(places.map(Term::from).map_err(|error| *error))
    }

    fn type_mismatch(&self, found: &Typed<S::Input>, wanted: &Type, reason: TypeReason) -> Diagnostic {
        let mut error = self.wrong_type(found, &self.describe(wanted));
        if let Some((span, words)) = reason {
            error = error.label(span, format!("{words} {}", self.describe(wanted)));
        }
        let origins = [wanted, &found.kind].into_iter().filter_map(|kind| self.environment.types.origin(kind));
        for origin in origins.filter(|origin| *origin != found.span && reason.is_none_or(|(span, _)| span != origin)) {
            error = error.label(&origin, "an empty collection took the type of its items from here");
        }
        let help = match (self.resolved(wanted), self.resolved(&found.kind)) {
            (Type::Number, Type::Bool) => "a table turns a condition into a number: `{ CONDITION => 1, else => 0 }`",
            (Type::Bool, Type::Number) => "compare it with something, as in `== 3`",
            (Type::Bool, Type::List(item)) if *item == Type::Bool => "`any( )` or `all( )` makes one condition of them",
            (Type::Bool, Type::List(_) | Type::Set(_)) => "to ask whether it has items, write `len(…) > 0`",
            (Type::Number, Type::Cell) => {
                "take one of its fields, such as `.value` or `.x`; a decimal is written with a point"
            }
            (Type::Text, Type::Cell | Type::Node) => "its text is `.text`",
            (Type::Set(_), Type::List(_)) => "`set( )` makes a set of a list",
            (Type::List(_), Type::Set(_)) => "`sorted( )` makes a list of a set",
            (Type::List(item), found) if *item == found || (item.is_undetermined() && found.item().is_none()) => {
                "a list of one item is written in brackets: `[x]`"
            }
            _ => return error,
        };
        error.help(help)
    }

    /// The error "expected …, found …". `wanted` is in words: "a list or text".
    pub fn wrong_type(&self, found: &Typed<S::Input>, wanted: &str) -> Diagnostic {
        let kind = self.describe(&found.kind);
        Diagnostic::error(format!("expected {wanted}, found {kind}")).label(&found.span, format!("this is {kind}"))
    }

    /// Gives all of `values` one type: that of a place among them, or else of the first.
    pub(super) fn unify_all(&mut self, values: Vec<Typed<S::Input>>) -> (Vec<Term<S::Input>>, Type) {
        let model = values.iter().find(|value| self.resolved(&value.kind).innermost().is_place());
        let Some(model) = model.or(values.iter().find(|value| value.kind != Type::Unknown)) else {
            let kind = if values.is_empty() { self.environment.types.open() } else { Type::Unknown };
            return (values.into_iter().map(|value| value.term).collect(), kind);
        };
        let (kind, span) = (model.kind.clone(), model.span.clone());
        (values.into_iter().map(|value| self.fit(value, &kind, Some((&span, "this is")))).collect(), kind)
    }

    /// The type of the items of a list, a set or a text.
    pub fn item_of(&mut self, collection: &Typed<S::Input>) -> Type {
        match self.outermost(&collection.kind) {
            Type::List(item) | Type::Set(item) => (*item).clone(),
            Type::Text => Type::Text,
            Type::Open(_) | Type::Unknown => Type::Unknown,
            _ => {
                let error = self.wrong_type(collection, "a list, a set or text");
                let is_count = self.outermost(&collection.kind) == Type::Number;
                self.errors.push(if is_count {
                    error.help("the numbers from 0 up to `n - 1` are `0..n - 1`")
                } else {
                    error
                });
                self.poison().1
            }
        }
    }
}
