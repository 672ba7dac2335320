//! The state of a lowering, and the [`Scope`] that it asks about names. The other files add its methods.

use rustc_hash::FxHashMap;

use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::environment::Environment;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::expr::value::Value;
use crate::lang::syntax::{Expr, Settings};

/// Limits on one expression with its `let` names written out.
pub const MAX_SIZE: usize = 1_000_000;
pub const MAX_DEPTH: usize = 2000;

/// This is a compiled expression with its type, or its error.
pub type Lowered<I> = Result<(Term<I>, Type), Diagnostic>;

/// A scope gives the names and special forms of one kind of expression: a `cost` has `to`, and an `expect` has `path`.
pub trait Scope: Sized {
    /// This identifies a value that is read when the expression is evaluated.
    type Input: PartialEq + Clone;

    fn lookup(&self, name: &str) -> Option<(Self::Input, Type)>;

    /// Names to suggest for a misspelt one. A function's ends in `(`.
    fn names(&self) -> Vec<String>;

    /// A field of `input` that is an input too.
    fn member(&self, _input: &Self::Input, _field: &str) -> Option<(Self::Input, Type)> {
        None
    }

    /// Refuses a constant that `input` can never equal.
    fn check_comparable(&self, _input: &Self::Input, _constant: &Value, _span: &Span) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// A better message than "unknown name", if there is one.
    fn misplaced(&self, _name: &str, _span: &Span) -> Option<Diagnostic> {
        None
    }

    /// What to say of an unknown name that is like no known one, in the place of listing those.
    fn advice(&self) -> Option<&'static str> {
        None
    }

    /// Lowers an expression that only this scope understands.
    fn special(_lowering: &mut Lowering<Self>, _expr: &Expr) -> Option<Lowered<Self::Input>> {
        None
    }

    /// Lowers a table's condition, in a scope where a state may be one.
    fn state_arm(_lowering: &mut Lowering<Self>, _condition: &Expr) -> Option<Result<Term<Self::Input>, Diagnostic>> {
        None
    }
}

/// This is a lowered expression, with the type and the place that messages about it need.
pub struct Typed<I> {
    pub term: Term<I>,
    pub kind: Type,
    pub span: Span,
}

/// A local is a parameter or a `for` name, with the term that it stands for.
#[derive(Clone)]
pub(super) struct Local<I> {
    pub name: String,
    pub term: Term<I>,
    pub kind: Type,
}

/// A lowering checks and compiles the expressions of one scope, and goes on after an error to find the others.
pub struct Lowering<'a, S: Scope> {
    pub scope: S,
    pub environment: Environment<'a>,
    pub errors: &'a mut Diagnostics,
    /// Those that the expression at hand can see, the innermost last.
    pub(super) locals: Vec<Local<S::Input>>,
    /// The block of the move that the expression at hand is written in, whose `let`s it sees.
    pub(super) move_block: Option<&'a Settings>,
    /// How many of `locals` are that move's parameters.
    pub(super) move_parameters: usize,
    /// The slots below it are filled when the expression at hand is evaluated.
    pub(super) next_slot: usize,
    /// Whether a name is a node before it is a `let` or a built-in.
    pub(super) prefers_nodes: bool,
    /// The bodies of the `let`s that are being written out.
    pub(super) active: Vec<*const Expr>,
    /// The `let`s that came to a constant, so that each is worked out once.
    pub constants: FxHashMap<*const Expr, (Value, Type)>,
    pub(super) is_poisoned: bool,
    /// How many expressions have been lowered, to be held to `MAX_SIZE`. `usize::MAX` stops all further lowering.
    pub(super) size: usize,
    /// How deep the expression at hand lies, to be held to `MAX_DEPTH`.
    pub(super) depth: usize,
}

impl<'a, S: Scope> Lowering<'a, S> {
    pub fn new(scope: S, environment: Environment<'a>, errors: &'a mut Diagnostics) -> Self {
        Self {
            scope,
            environment,
            errors,
            locals: Vec::new(),
            move_block: None,
            move_parameters: 0,
            next_slot: 0,
            prefers_nodes: false,
            active: Vec::new(),
            constants: FxHashMap::default(),
            is_poisoned: false,
            size: 0,
            depth: 0,
        }
    }

    /// From now on expressions are those of a move's block.
    pub fn enter_move(&mut self, block: &'a Settings) {
        self.move_block = Some(block);
    }

    pub fn add_move_parameter(&mut self, name: &str, input: S::Input, kind: Type) {
        self.locals.push(Local { name: name.into(), term: Term::Input(input), kind });
        self.move_parameters += 1;
    }

    /// Does `lower` with `name` standing for the value in a new slot, which it is told.
    pub(in crate::lang::expr) fn with_local<T>(
        &mut self,
        name: &str,
        kind: Type,
        lower: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        let slot = self.next_slot;
        self.locals.push(Local { name: name.into(), term: Term::Local(slot), kind });
        self.next_slot += 1;
        let lowered = lower(self, slot);
        self.next_slot = slot;
        self.locals.pop();
        lowered
    }

    /// Whether `term` reads a `for` name or a parameter from around the expression at hand.
    pub fn reads_outer_local(&self, term: &Term<S::Input>) -> bool {
        term.reads_slot(&|slot| slot < self.next_slot)
    }

    /// Whether something that was lowered rests on an error, so that its value means nothing.
    pub fn is_poisoned(&self) -> bool {
        self.is_poisoned
    }

    /// A stand-in for an expression whose error has been reported.
    pub(super) fn poison(&mut self) -> (Term<S::Input>, Type) {
        self.is_poisoned = true;
        (Term::Bool(false), Type::Unknown)
    }
}
