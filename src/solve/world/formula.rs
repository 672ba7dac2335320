//! A setting such as `cost` or `heuristic`, once it is compiled.

use std::sync::Arc;

use super::input::{CellRole, Input};
use crate::base::source::Span;
use crate::lang::expr::{Fault, Term};

/// Steps of evaluation that may be spent on filling a table ahead of a search.
pub const TABLE_EFFORT: usize = 4_000_000;

/// A setting's expression, compiled to a term.
#[derive(Clone)]
pub struct Formula {
    pub term: Arc<Term<Input>>,
    /// Where it is written. `None` for a default.
    pub span: Option<Span>,
    /// Whether it uses `goal`, or a distance to it.
    pub reads_goal: bool,
}

impl Formula {
    pub fn new(term: Term<Input>, span: Option<Span>) -> Self {
        let reads_goal =
            term.inputs().iter().any(|input| matches!(input, Input::Cell(CellRole::Goal, _) | Input::Distance(_)));
        Self { term: Arc::new(term), span, reads_goal }
    }

    /// About how many steps one evaluation takes.
    pub fn effort(&self, tiles: usize) -> usize {
        let of_sum = |input: &&Input| match input {
            Input::Sum(term) => term.size() * tiles,
            _ => 0,
        };
        self.term.size() + self.term.inputs().iter().map(of_sum).sum::<usize>()
    }

    /// Points `error` at this setting, unless it points into it already, and says where it was met.
    #[cold]
    pub fn blame(&self, error: Fault, met: String) -> Fault {
        let mut error = match &self.span {
            Some(span) => point_at_setting(error, span),
            None => error,
        };
        error.message = format!("{} {met}", error.message);
        error
    }
}

/// Points `error` at the setting at `span`, unless it points into one already.
#[cold]
pub fn point_at_setting(error: Fault, span: &Span) -> Fault {
    if error.labels.first().is_none_or(|first| !first.text.is_empty()) {
        Box::new(error.label(span, ""))
    } else {
        error
    }
}
