//! The steps of a trace, as a program printed them.

use super::free::FreeSteps;
use super::slotted::SlottedSteps;
use crate::expr::{Piece, Slot, Term};
use crate::run::Run;
use crate::search::{State, Visit};
use crate::world::Input;

/// The values of one expansion.
#[derive(Clone, Debug)]
pub struct PrintedStep {
    /// `None` if the template has no state, or the text names none.
    pub state: Option<State>,
    /// Those outside the state, as they were written.
    pub numbers: Vec<String>,
    /// The other words and signs outside the state, if the template needs them.
    pub words: Vec<String>,
    /// Those of them that stand in the brackets of a collection, and so are no labels.
    pub items: Vec<String>,
    pub text: String,
}

/// Reads steps from text that is laid out loosely like `print`.
pub trait StepReader {
    fn read(&self, text: &str) -> Vec<PrintedStep>;

    /// Whether `step` has the values that `print` gives for expansion number `count`.
    fn shows(&self, step: &PrintedStep, visit: &Visit, count: u64) -> bool;

    /// The number that `step` has for a field that is just `input`, if `print` has one in a fixed place.
    fn number<'s>(&self, step: &'s PrintedStep, is_input: fn(&Input) -> bool) -> Option<&'s str>;

    fn has_states(&self) -> bool;

    /// Enough lines of an expected trace to hold one step.
    fn lines_per_step(&self) -> usize;
}

pub fn step_reader(run: &Run) -> Box<dyn StepReader + '_> {
    match SlottedSteps::new(run) {
        Some(slotted) => Box::new(slotted),
        None => Box::new(FreeSteps::new(run)),
    }
}

/// The index of the piece of `print` that is a field with just such an input.
pub(super) fn piece_with(run: &Run, is_input: fn(&Input) -> bool) -> Option<usize> {
    let is_it =
        |piece: &Piece<Input>| matches!(piece, Piece::Field(Slot { term: Term::Input(input), .. }) if is_input(input));
    run.print.pieces.iter().position(is_it)
}

/// Whether a field is `{state}`.
pub(super) fn is_state(field: &Slot<Input>) -> bool {
    matches!(field.term, Term::Input(Input::StateText))
}
