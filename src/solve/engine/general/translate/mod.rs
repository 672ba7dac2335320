//! Turns expressions into a program, by evaluating them on symbols in place of values.
//!
//! Loops are unrolled, and both arms of a choice are worked out. So the translator keeps a *guard*:
//! whether the plain evaluator would have come this far. Where that would fail, the program only notes
//! *trouble*, under the guard. A state with trouble is handed to the plain evaluator, which has the last word.

mod alike;
mod inputs;
mod lists;
mod numbers;
mod operations;
mod places;
mod sets;
mod symbol;
mod tables;
mod terms;

pub use symbol::{
    BITS_IN_SET_WORD, Fraction, Length, Symbol, SymbolicCell, SymbolicItem, SymbolicList, SymbolicSet, TextPool,
    ValuePool,
};

use super::builder::{FALSE, ProgramBuilder, Register, TRUE, TableId, ZERO};
use super::unsupported::{Unsupported, UnsupportedReason};
use crate::lang::expr::fuel;
use crate::solve::world::{Geometry, Problem};

/// Why an expression has no symbol.
pub enum Untranslatable {
    /// It fails wherever the guard holds, if that is anywhere.
    Fails,
    Refused(Unsupported),
}

impl From<UnsupportedReason> for Untranslatable {
    fn from(obstacle: UnsupportedReason) -> Self {
        Self::Refused(obstacle.into())
    }
}

pub type Translated<T> = Result<T, Untranslatable>;

pub struct Translator<'a> {
    pub code: ProgramBuilder,
    pub problem: &'a Problem,
    /// What cells and nodes are of.
    pub ground: Geometry<'a>,
    pub scene: SymbolicContext,
    pub guard: Register,
    pub trouble: Register,
    /// The `for` names and parameters.
    slots: Vec<Option<Symbol>>,
    /// By cell: whether it is a wall that is given as a pair.
    wall_cells: Option<TableId>,
}

/// What a [`crate::solve::world::EvalContext`] is to the plain evaluator.
#[derive(Clone)]
pub struct SymbolicContext {
    /// A move's ends; for a state, `here` and `goal`.
    pub places: Option<[Symbol; 2]>,
    /// A grid's step.
    pub via: u32,
    /// A graph's edge, among all its exits.
    pub exit: Register,
    /// A board is one variable, which lists its tiles.
    pub variables: Vec<Symbol>,
    pub parameters: Vec<Symbol>,
}

impl<'a> Translator<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            code: ProgramBuilder::new(),
            problem,
            ground: problem.space.backdrop(),
            scene: SymbolicContext { places: None, via: 0, exit: ZERO, variables: Vec::new(), parameters: Vec::new() },
            guard: TRUE,
            trouble: FALSE,
            slots: Vec::new(),
            wall_cells: None,
        }
    }

    /// From now on expressions are about this state.
    pub fn look_at(&mut self, place: Option<Symbol>, variables: Vec<Symbol>) {
        (self.scene.places, self.scene.variables) = (place.map(|here| [here.clone(), here]), variables);
    }

    /// Pays for `steps`, and for the code that has been written since the last time.
    pub fn spend(&mut self, steps: usize) -> Translated<()> {
        if self.code.may_overflow {
            return Err(UnsupportedReason::LargeNumbers.into());
        }
        let steps = steps.saturating_add(std::mem::take(&mut self.code.effort));
        fuel::spend(steps).map_err(|_| UnsupportedReason::Effort.into())
    }

    pub fn fail_if(&mut self, condition: Register) {
        let fails = self.code.and(self.guard, condition);
        self.trouble = self.code.or(self.trouble, fails);
    }

    pub fn fail_unless(&mut self, condition: Register) {
        let is_false = self.code.not(condition);
        self.fail_if(is_false);
    }

    /// The rest of what is guarded is only reached if `condition` holds.
    pub fn provided(&mut self, condition: Register) -> Translated<()> {
        self.guard = self.code.and(self.guard, condition);
        if self.guard == FALSE { Err(Untranslatable::Fails) } else { Ok(()) }
    }

    /// What `translate` gives where `condition` holds. `None` if it never gives anything.
    pub fn guarded<T>(
        &mut self,
        condition: Register,
        translate: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<Option<T>> {
        let outer = self.guard;
        let result = match self.provided(condition).and_then(|()| translate(self)) {
            Ok(result) => Ok(Some(result)),
            Err(Untranslatable::Fails) => {
                self.fail_if(TRUE);
                Ok(None)
            }
            Err(refused) => Err(refused),
        };
        self.guard = outer;
        result
    }
}
