//! Turns expressions into a program, by evaluating them on symbols in place of values.
//!
//! A term comes in and a [`Symbol`] goes out, while the instructions that compute it gather in [`Translator::code`].
//! Loops are unrolled, and both arms of a choice are worked out. So the translator keeps a *guard*: a register that
//! says whether the plain evaluator would have come this far. Where that would fail, the program only sets
//! `needs_fallback`, under the guard, and such a state is handed to the plain evaluator.
//!
//! For example, `i < len(xs) and xs[i] > 0` becomes about this:
//!
//! ```text
//! left           = i < len(xs)
//! guard          = left                   the right side is only reached if the left holds
//! needs_fallback = guard and i is outside xs
//! item           = select(i == 0, xs[0], select(i == 1, xs[1], ...))
//! result         = left and item > 0
//! ```
//!
//! Begin at `terms.rs`, which has a case for each kind of term, and `symbol.rs`. The other files add methods for one
//! kind of value each. What has no instructions of its own becomes a lookup table, in `tables.rs`.

mod alike;
mod inputs;
mod letters;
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
    /// Evaluating it fails wherever the guard holds, if that is anywhere.
    Fails,
    /// It cannot be compiled.
    Refused(Unsupported),
}

impl From<UnsupportedReason> for Untranslatable {
    fn from(reason: UnsupportedReason) -> Self {
        Self::Refused(reason.into())
    }
}

/// The result of translating something.
pub type Translated<T> = Result<T, Untranslatable>;

/// A symbolic evaluator, which writes the instructions of one program as it goes.
pub struct Translator<'a> {
    pub code: ProgramBuilder,
    pub problem: &'a Problem,
    /// The map, board or graph that cells and nodes belong to.
    pub geometry: Geometry<'a>,
    pub context: SymbolicContext,
    /// Whether the plain evaluator would have come this far.
    pub guard: Register,
    /// Whether anything so far has failed under its guard.
    pub needs_fallback: Register,
    /// Whether a variable is kept letter by letter. Texts that are joined are then kept so too.
    pub has_letters: bool,
    /// It is set whenever a text is joined to another or reversed, which can make very many new ones.
    pub has_made_text: bool,
    /// The values of `for` names and of functions' parameters.
    slots: Vec<Option<Symbol>>,
    /// By cell: whether it is a wall that is given as a pair.
    wall_cells: Option<TableId>,
}

/// The state or move that expressions are about: a [`crate::solve::world::EvalContext`] in symbols.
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
    /// The parameters of a declared move.
    pub parameters: Vec<Symbol>,
}

impl<'a> Translator<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            code: ProgramBuilder::new(),
            problem,
            geometry: problem.space.backdrop(),
            context: SymbolicContext {
                places: None,
                via: 0,
                exit: ZERO,
                variables: Vec::new(),
                parameters: Vec::new(),
            },
            guard: TRUE,
            needs_fallback: FALSE,
            has_letters: false,
            has_made_text: false,
            slots: Vec::new(),
            wall_cells: None,
        }
    }

    /// From now on expressions are about this state.
    pub fn set_state(&mut self, place: Option<Symbol>, variables: Vec<Symbol>) {
        (self.context.places, self.context.variables) = (place.map(|here| [here.clone(), here]), variables);
    }

    /// Pays for `steps`, and for the code that has been written since the last time.
    pub fn spend(&mut self, steps: usize) -> Translated<()> {
        if self.code.may_overflow {
            return Err(UnsupportedReason::LargeNumbers.into());
        }
        let steps = steps.saturating_add(std::mem::take(&mut self.code.effort));
        fuel::spend(steps).map_err(|_| UnsupportedReason::Effort.into())
    }

    /// Asks for the fallback where the guard and `condition` both hold.
    pub fn fail_if(&mut self, condition: Register) {
        let fails = self.code.and(self.guard, condition);
        self.needs_fallback = self.code.or(self.needs_fallback, fails);
    }

    pub fn fail_unless(&mut self, condition: Register) {
        let is_false = self.code.not(condition);
        self.fail_if(is_false);
    }

    /// The rest of what is guarded is only reached if `condition` holds.
    pub fn narrow_guard(&mut self, condition: Register) -> Translated<()> {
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
        let result = match self.narrow_guard(condition).and_then(|()| translate(self)) {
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
