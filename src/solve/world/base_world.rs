//! What each world's folder hands to `build`.

use std::sync::Arc;

use super::input::Input;
use super::names::WorldNames;
use super::no_world::BrokenBuiltins;
use super::puzzle::Puzzle;
use super::space::PlaceSpace;
use crate::base::source::Diagnostic;
use crate::lang::expr::{Term, WorldBuiltins};

/// What a world's folder makes of the settings.
pub struct BaseWorld {
    pub vocabulary: Box<dyn WorldNames>,
    pub builtins: Box<dyn WorldBuiltins>,
    pub ground: WorldKind,
    /// The heuristic, if the world has read it from a table.
    pub estimates: Option<Term<Input>>,
    pub warnings: Vec<Diagnostic>,
}

pub enum WorldKind {
    Places(Arc<dyn PlaceSpace>),
    Board(Arc<Puzzle>),
    /// A scenario with variables needs no world.
    Nothing,
    /// The world has errors.
    Broken,
}

impl BaseWorld {
    pub fn new(vocabulary: Box<dyn WorldNames>, builtins: Box<dyn WorldBuiltins>, ground: WorldKind) -> Self {
        Self { vocabulary, builtins, ground, estimates: None, warnings: Vec::new() }
    }

    pub fn broken(vocabulary: Box<dyn WorldNames>) -> Self {
        Self::new(vocabulary, Box::new(BrokenBuiltins), WorldKind::Broken)
    }
}
