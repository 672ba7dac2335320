//! Grids, puzzles and graphs, and the variables that multiply them. Each builds itself from its settings, and owns its names, notation and formats.

mod assets;
mod build;
mod cells;
mod choice;
mod compass;
mod direction;
mod distances;
mod endpoints;
mod formula_cache;
mod frame;
mod graph;
mod grid;
mod input;
pub mod made_up;
mod names;
mod no_world;
mod problem;
mod puzzle;
mod rows;
mod signs;
mod space;
mod variables;
mod walk;

pub use assets::Assets;
pub use build::{PartialProblem, has_nodes};
pub use choice::{Action, Blocker, Choice};
pub use compass::direction as direction_named;
pub use direction::Direction;
pub use formula_cache::FormulaCache;
pub use frame::{CoordinateFrame, CoordinateSystem};
pub use graph::{EdgeWeights, Graph};
pub use grid::{BenchmarkRow, CellKinds, Grid, Map, Obstacles, benchmark_rows};
pub use input::{CellField, CellRole, Distance, EvalContext, Input, SentText, SentValue};
pub use names::{NameScope, SettingKind};
pub use problem::{Child, Formula, Problem, TABLE_EFFORT};
pub use puzzle::{Puzzle, out_of_order};
pub use space::{
    Geometry, ParsedState, PlaceNotation, PlaceSpace, PrintedState, Rows, Space, WorldConvention, word_literal,
};
pub use variables::{DeclaredMove, Domain, Members, MoveEffect, Turn, Update, Variable, Variables};
pub use walk::{StateWalk, WalkVisitor, WalkedMove};
