//! Lists, loops, indices and slices.

use super::lowering::{Lowered, Lowering, Scope, Typed};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::fuel;
use crate::lang::expr::operation::Operation;
use crate::lang::expr::term::{Loop, LoopStage, Term};
use crate::lang::expr::types::Type;
use crate::lang::syntax::{Expr, LoopClause, MemberOf};

impl<S: Scope> Lowering<'_, S> {
    pub(super) fn list(&mut self, items: &[Expr], span: &Span) -> (Term<S::Input>, Type) {
        let items = items.iter().map(|item| self.typed(item)).collect();
        let (terms, item) = self.unify_all(items);
        (Term::Apply(Operation::List, terms, span.clone()), Type::list(item))
    }

    pub(super) fn comprehension(&mut self, item: &Expr, clauses: &[LoopClause], span: &Span) -> (Term<S::Input>, Type) {
        let mut stages = Vec::new();
        let (item, kind) = self.within_clauses(item, clauses, &mut stages);
        let steps = fuel::PER_ITEM + item.size() + stages[1..].iter().map(|stage| stage.term.size()).sum::<usize>();
        (Term::Loop(Box::new(Loop { stages, item, decided_by: None, steps, span: span.clone() })), Type::list(kind))
    }

    /// Lowers `item` with the names that `clauses` bind, and adds a stage for each clause.
    fn within_clauses(
        &mut self,
        item: &Expr,
        clauses: &[LoopClause],
        stages: &mut Vec<LoopStage<S::Input>>,
    ) -> (Term<S::Input>, Type) {
        let Some((clause, inner)) = clauses.split_first() else { return self.lower(item) };
        self.depth += 1;
        let lowered = match clause {
            LoopClause::If(condition) => {
                stages.push(LoopStage { slot: None, term: self.expect(condition, &Type::Bool) });
                self.within_clauses(item, inner, stages)
            }
            LoopClause::For(MemberOf { name, collection }) => {
                let collection = self.typed(collection);
                let kind = self.item_of(&collection);
                self.with_local(&name.text, kind, |lowering, slot| {
                    stages.push(LoopStage { slot: Some(slot), term: collection.term });
                    lowering.within_clauses(item, inner, stages)
                })
            }
        };
        self.depth -= 1;
        lowered
    }

    /// The type of an item of a list or a text. Anything else cannot be indexed, and is an error.
    pub fn item_at(&mut self, ordered: &Typed<S::Input>) -> Result<Type, Diagnostic> {
        match self.outermost(&ordered.kind) {
            Type::List(_) | Type::Text | Type::Open(_) | Type::Unknown => Ok(self.item_of(ordered)),
            Type::Set(_) => Err(self.wrong_type(ordered, "a list or text").help("`sorted( )` makes a list of a set")),
            Type::Cell => Err(self
                .wrong_type(ordered, "a list or text")
                .help("a cell's numbers are `.x` and `.y`, or `.row` and `.col`")),
            _ => Err(self.wrong_type(ordered, "a list or text")),
        }
    }

    pub(super) fn index(&mut self, [collection, index]: &[Expr; 2], span: &Span) -> Lowered<S::Input> {
        let (collection, index) = (self.typed(collection), self.expect(index, &Type::Number));
        let item = self.item_at(&collection)?;
        Ok((Term::Apply(Operation::Index, vec![collection.term, index], span.clone()), item))
    }

    pub(super) fn slice(
        &mut self,
        collection: &Expr,
        from: Option<&Expr>,
        to: Option<&Expr>,
        span: &Span,
    ) -> Lowered<S::Input> {
        let collection = self.typed(collection);
        self.item_at(&collection)?;
        let from = from.map_or(Term::Number(Number::ZERO), |from| self.expect(from, &Type::Number));
        let to = to.map(|to| self.expect(to, &Type::Number));
        Ok((
            Term::Apply(Operation::Slice, [collection.term, from].into_iter().chain(to).collect(), span.clone()),
            collection.kind,
        ))
    }

    pub(super) fn pair(&mut self, numbers: &[Expr; 2], span: &Span) -> Lowered<S::Input> {
        let Some(resolution) = self.environment.builtins.pair() else {
            return Err(Diagnostic::at(span, "a cell cannot be used here")
                .note("a decimal is written with a point: `1.5`")
                .help("without a grid, two values make a list: `[a, b]`"));
        };
        let numbers = numbers.iter().map(|number| self.typed(number)).collect();
        self.native("a cell", resolution, numbers, span)
    }
}
