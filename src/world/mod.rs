//! Grids, puzzles and graphs, and the variables that multiply them. Each builds itself from its settings, and owns its names, notation and formats.

mod assets;
mod build;
mod cells;
mod choice;
mod compass;
mod direction;
mod distances;
mod ends;
mod frame;
mod graph;
mod grid;
mod heritage;
mod input;
mod names;
mod nothing;
mod problem;
mod puzzle;
mod rows;
mod signs;
mod space;
mod variables;

pub use assets::Assets;
pub use build::{Built, has_nodes};
pub use choice::{Action, Bar, Choice};
pub use compass::direction as direction_named;
pub use direction::Direction;
pub use frame::{Frame, System};
pub use graph::{Graph, Weights};
pub use grid::{BenchmarkRow, Cells, Grid, Map, Obstacles, benchmark_rows};
pub use heritage::Heritage;
pub use input::{Distance, Field, Input, Layout, Moment, Role, Sent};
pub use names::{Context, Names};
pub use problem::{Child, Formula, Problem, TABLE_EFFORT};
pub use puzzle::{Puzzle, out_of_order};
pub use space::{Aspect, Dice, Geometry, Places, Reading, Rows, Sighting, Space, Spelling, StateReader, word_literal};
pub use variables::{DeclaredMove, Domain, Effect, Members, Turn, Update, Variable, Variables};
