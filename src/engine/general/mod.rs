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

use crate::source::Span;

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
    /// Of an expression's arguments, for a table.
    ManyValues,
    /// Of a variable, for packing.
    Unpackable,
    LargeNumbers,
    NoFractions,
    EverGrowing,
    /// The program would do more than the plain evaluator does.
    NoGain,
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
            Self::Effort => "is too long when its loops and tables are written out",
            Self::ManyValues => "depends on too many possible values to list them",
            Self::Unpackable => "has too many possible values to pack",
            Self::LargeNumbers => "may need numbers beyond 2^30",
            Self::NoFractions => "needs numbers that are no simple fractions",
            Self::EverGrowing => "keeps outgrowing the room that it is given",
            Self::NoGain => "would take longer compiled, as most of what it could meet is absent",
            Self::Failure => "has a move that fails",
        }
    }
}
