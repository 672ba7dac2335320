//! What each world's folder hands to `build`.

use std::sync::Arc;

use super::input::Input;
use super::names::WorldNames;
use super::no_world::BrokenBuiltins;
use super::puzzle::Puzzle;
use super::space::PlaceSpace;
use crate::base::source::Diagnostic;
use crate::lang::expr::{Term, WorldBuiltins};

/// A grid, a graph or a puzzle as its own settings give it, before variables, endpoints and formulas are added.
pub struct BaseWorld {
    /// The names whose values depend on the state or the move, such as `here`.
    pub world_names: Box<dyn WorldNames>,
    /// The constants and functions, such as `width` and `distance`.
    pub builtins: Box<dyn WorldBuiltins>,
    pub kind: WorldKind,
    /// The heuristic, if the world has read it from a table.
    pub estimates: Option<Term<Input>>,
    pub warnings: Vec<Diagnostic>,
}

/// The world itself, by what its states are.
pub enum WorldKind {
    /// A grid or a graph.
    Places(Arc<dyn PlaceSpace>),
    Board(Arc<Puzzle>),
    /// A scenario with variables needs no world.
    Nothing,
    /// The world has errors.
    Broken,
}

impl BaseWorld {
    pub fn new(world_names: Box<dyn WorldNames>, builtins: Box<dyn WorldBuiltins>, kind: WorldKind) -> Self {
        Self { world_names, builtins, kind, estimates: None, warnings: Vec::new() }
    }

    pub fn broken(world_names: Box<dyn WorldNames>) -> Self {
        Self::new(world_names, Box::new(BrokenBuiltins), WorldKind::Broken)
    }
}
