//! Variables and declared moves. They multiply a grid, a graph or nothing, and are no world of their own.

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

pub struct Variables {
    /// The grid or the graph, which under `start none` is only there to look at.
    world: Option<Arc<dyn PlaceSpace>>,
    has_place: bool,
    pub variables: Vec<Variable>,
    /// Whether the last variable is the `remaining` of `goal all`.
    pub tracks_remaining: bool,
    /// Of the world's own moves.
    pub step: MoveEffect,
    pub declared: Vec<DeclaredMove>,
    pub order: Vec<Turn>,
    /// The choices, if every state has the same.
    fixed_choices: Option<Arc<[Choice]>>,
    pub require: Option<Formula>,
    show: Option<Template<Input>>,
    starts: Vec<State>,
}

/// Whether a move can be made, and what it changes.
#[derive(Default)]
pub struct MoveEffect {
    pub allow: Option<Formula>,
    pub updates: Vec<Update>,
    /// About how many steps trying it takes.
    steps: usize,
}

/// A `next` line.
pub struct Update {
    /// `None` for `here`.
    pub variable: Option<usize>,
    pub indices: Vec<Term<Input>>,
    pub value: Term<Input>,
    pub condition: Option<Term<Input>>,
    pub span: Span,
}

pub struct DeclaredMove {
    name: String,
    /// Each with the collection that it goes through.
    pub parameters: Vec<(String, Formula)>,
    /// The template after `as`.
    label: Option<Template<Input>>,
    pub effect: MoveEffect,
    pub cost: Formula,
    pub span: Span,
}

/// Whose children come next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// One of a grid's steps.
    Step(u32),
    /// All the edges from a node.
    Edges,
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
