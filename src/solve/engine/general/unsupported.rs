//! Why a problem, or a part of one, cannot be compiled.

use crate::base::source::Span;

/// Why something is left to the plain engine, and where in the scenario.
#[derive(Clone)]
pub struct Unsupported {
    pub reason: UnsupportedReason,
    pub span: Option<Span>,
}

/// What has kept an expression, a variable or a problem from being compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsupportedReason {
    /// Compiling has used up its steps.
    Effort,
    /// The program would be too long to run.
    Size,
    /// An expression's arguments have too many values for a lookup table.
    ManyValues,
    /// A variable would need too many bit fields.
    Unpackable,
    LargeNumbers,
    NoFractions,
    /// A variable's range has been widened too often.
    EverGrowing,
    /// The program would do more than the plain evaluator does.
    NoGain,
    WholeBoard,
    /// A move fails, and only the plain search can tell whether it is ever tried.
    Failure,
}

impl From<UnsupportedReason> for Unsupported {
    fn from(reason: UnsupportedReason) -> Self {
        Self { reason, span: None }
    }
}

impl UnsupportedReason {
    /// What is said of the expression or the variable that meets it.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Effort | Self::Size => "comes to too much code when each of its choices and items is written out",
            Self::ManyValues => "depends on too many possible values to list them",
            Self::Unpackable => "has too many possible values to pack",
            Self::LargeNumbers => "may need numbers beyond 2^30",
            Self::NoFractions => "needs numbers that are no simple fractions",
            Self::EverGrowing => "keeps taking values that could not be foreseen, which a domain would settle",
            Self::NoGain => "would be slower compiled: a collection in it could hold many items, and holds few",
            Self::WholeBoard => "looks at the whole board in a way that only the plain engine can",
            Self::Failure => "has a move that fails",
        }
    }
}
