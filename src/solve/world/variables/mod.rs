//! State variables and declared moves, added to a grid, a graph or nothing.
//!
//! With `state fuel = 5` and `next fuel = fuel - 1` on a grid, a state is a cell and a number, such as `((0, 0), 5)`,
//! and a step east leads to `((1, 0), 4)`.
//!
//! The settings and the underlying world come in, and a [`Variables`] goes out. `declare` finds the variables, and
//! `compile` lowers the moves. Begin at `successors`, which runs them. `notation` writes states, and reads them from a
//! program's output through `partwise` and `recognised`.

mod compile;
mod declare;
mod notation;
mod partwise;
mod recognised;
mod space;
mod successors;
mod text_index;
mod variable;

use std::sync::Arc;

pub use compile::{and_none_remains, build};
pub use declare::declare;
pub use variable::{Domain, Members, Variable};

use super::choice::Choice;
use super::formula::Formula;
use super::input::Input;
use super::space::PlaceSpace;
use crate::base::source::Span;
use crate::lang::expr::{Template, Term};
use crate::lang::syntax::Key;
use crate::solve::search::State;

/// A state space whose states are the values of variables, with a place in a grid or a graph if there is one.
pub struct Variables {
    /// The grid or the graph, which under `start none` is only there to look at.
    world: Option<Arc<dyn PlaceSpace>>,
    has_place: bool,
    pub variables: Vec<Variable>,
    /// Whether the last variable is the `remaining` of `goal all`.
    pub tracks_remaining: bool,
    /// What each built-in move of the grid or the graph does to the variables.
    pub step: MoveEffect,
    pub declared: Vec<DeclaredMove>,
    /// The order in which a state's moves are tried.
    pub order: Vec<Turn>,
    /// The choices, if every state has the same.
    fixed_choices: Option<Arc<[Choice]>>,
    pub require: Option<Formula>,
    show: Option<Template<Input>>,
    starts: Vec<State>,
}

/// The `allow` and the `next` lines of a move: whether it can be made, and what it changes.
#[derive(Default)]
pub struct MoveEffect {
    pub allow: Option<Formula>,
    pub updates: Vec<Update>,
    /// About how many steps trying it takes.
    steps: usize,
}

/// A compiled `next` line: an assignment to a variable, to an item of one, or to `here`.
pub struct Update {
    /// The index of the variable. `None` for `here`.
    pub variable: Option<usize>,
    pub indices: Vec<Term<Input>>,
    pub value: Term<Input>,
    pub condition: Option<Term<Input>>,
    pub span: Span,
}

/// A compiled `move NAME(…) { … }`.
pub struct DeclaredMove {
    name: String,
    /// The name of each parameter, with the collection that it goes through.
    pub parameters: Vec<(String, Formula)>,
    /// The template after `as`.
    label: Option<Template<Input>>,
    pub effect: MoveEffect,
    pub cost: Formula,
    pub span: Span,
}

/// An entry in the order of moves, which stands for one move or for a group of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// One of a grid's steps.
    Step(u32),
    /// All the edges from a node.
    Edges,
    /// A declared move, by its index, with every choice of its parameters.
    Declared(u32),
}

/// Whether a setting makes a world one with variables, even if it declares none.
pub fn needs_variables(key: &Key) -> bool {
    matches!(key, Key::State(_) | Key::Next(..) | Key::Move(_) | Key::Require | Key::Show)
}

impl Variables {
    /// The world, if states have a place in it.
    fn places(&self) -> Option<&dyn PlaceSpace> {
        self.world.as_deref().filter(|_| self.has_place)
    }
}
