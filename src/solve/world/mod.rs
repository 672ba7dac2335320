//! What a search runs on: grids, graphs and sliding-tile puzzles, with or without variables.
//!
//! A run's settings come in. A [`Problem`] goes out: a [`Space`] of states and moves, with starts, a goal, costs and a
//! heuristic. Begin with `space`, the traits that every world implements, then `problem`, and then `build`, which puts
//! one together.
//!
//! `grid`, `graph` and `puzzle` each read their own settings and file formats, and own their names and notation.
//! `variables` adds state variables and declared moves to a grid, a graph or nothing. `made_up` draws random problems
//! that are like given ones.

mod assets;
mod base_world;
mod build;
mod cells;
mod choice;
mod compass;
mod direction;
mod distances;
mod endpoints;
mod evaluate;
mod formula;
mod formula_cache;
mod frame;
mod graph;
mod grid;
mod input;
pub mod made_up;
mod made_up_world;
mod names;
mod no_world;
mod problem;
mod puzzle;
mod rows;
mod signs;
mod space;
mod variables;

pub use assets::Assets;
pub use build::{PartialProblem, has_nodes};
pub use choice::{Action, Blocker, Choice};
pub use compass::direction as direction_named;
pub use direction::{CompassMove, Direction};
pub use formula::{Formula, TABLE_EFFORT};
pub use formula_cache::FormulaCache;
pub use frame::{CoordinateFrame, CoordinateSystem};
pub use graph::{EdgeWeights, Graph};
pub use grid::{BenchmarkRow, CellKinds, Grid, Map, Obstacles, benchmark_rows};
pub use input::{CellField, CellRole, Distance, EvalContext, Input, SentText, SentValue};
pub use names::{NameScope, SettingKind};
pub use problem::{Child, NEGATIVE_COST, Problem};
pub use puzzle::{Puzzle, out_of_order};
pub use space::{
    Geometry, ParsedState, PlaceNotation, PlaceSpace, PrintedState, Rows, Space, WorldConvention, word_literal,
};
pub use variables::{DeclaredMove, Domain, Members, MoveEffect, Turn, Update, Variable, Variables};
