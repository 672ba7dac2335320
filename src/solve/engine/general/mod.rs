//! The general engine: any problem, with states packed into words and expressions compiled into programs.
//!
//! A [`Forecast`] guesses what the variables will hold. A [`Machine`] is the problem compiled for that
//! guess, and [`Packed`] is the machine as a world. What a program cannot tell, the plain evaluator is asked.

mod amounts;
mod appraisal;
mod batch;
mod bounds;
mod budget;
mod builder;
mod children;
mod edges;
mod forecast;
mod machine;
mod moves;
mod packing;
mod program;
mod registry;
mod shape;
mod stowing;
#[cfg(test)]
mod tests;
mod translate;
mod workshop;
mod world;

pub use amounts::Currency;
pub use budget::Budget;
pub use forecast::Forecast;
pub use machine::{Machine, Part};
pub use world::{Packed, Setback};

use crate::base::source::Span;

/// Why something is left to the plain engine, and where in the scenario.
#[derive(Clone)]
pub struct Refusal {
    pub obstacle: Obstacle,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Compiling has used up its steps.
    Effort,
    /// The program would be too long to run.
    Size,
    /// Of an expression's arguments, for a table.
    ManyValues,
    /// Of a variable, for packing.
    Unpackable,
    LargeNumbers,
    NoFractions,
    EverGrowing,
    /// The program would do more than the plain evaluator does.
    NoGain,
    WholeBoard,
    Failure,
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, span: None }
    }
}

impl Obstacle {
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
