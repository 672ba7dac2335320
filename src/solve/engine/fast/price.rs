//! The price of a move, as it is worked out for a table.

use crate::base::number::Number;
use crate::solve::world::{EvalContext, Problem};

/// The result of evaluating `allow` and `cost` for one move.
#[derive(Clone, Copy)]
pub enum Price {
    Cost(Number),
    Forbidden,
    /// An expression fails, which is an error only if a search tries the move.
    Fails,
}

impl Price {
    pub fn at(problem: &Problem, context: &EvalContext) -> Self {
        match problem.price_at(context) {
            Ok(Some(cost)) => Self::Cost(cost),
            Ok(None) => Self::Forbidden,
            Err(_) => Self::Fails,
        }
    }

    pub fn cost(self) -> Option<Number> {
        if let Self::Cost(cost) = self { Some(cost) } else { None }
    }
}
