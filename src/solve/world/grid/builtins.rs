//! What a grid offers to every expression: its cells, and the functions of them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Grid;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Fault, Parameters, Resolution, Type, Value, WorldBuiltins, WorldFunction, fault, fuel};
use crate::solve::world::cells;
use crate::solve::world::direction::{CompassMove, Direction};
use crate::solve::world::distances::{DistanceSource, Distances, Lengths, no_way};
use crate::solve::world::space::PlaceSpace;

/// The constants and the functions that a grid adds to every expression.
pub struct GridBuiltins {
    grid: Arc<Grid>,
    /// False while the `walls` setting itself is evaluated.
    knows_walls: bool,
    distances: Arc<Distances<u32>>,
}

const NEEDS_WALLS: &str = "it depends on the walls";

impl GridBuiltins {
    pub fn new(grid: &Arc<Grid>, knows_walls: bool) -> Self {
        Self { grid: grid.clone(), knows_walls, distances: Arc::default() }
    }

    fn of_cell(&self, result: Type, read: fn(&Grid, u32) -> Result<Value, Fault>) -> WorldFunction {
        let grid = self.grid.clone();
        WorldFunction::new(&[Type::Cell], result, move |cell| {
            let off_map = || {
                Diagnostic::error(format!("{} is off the map", cell[0]))
                    .help("`open(c)` says whether a cell is on the map, and no wall")
            };
            read(&grid, grid.frame.cell_of(&cell[0]).ok_or_else(off_map)?)
        })
    }
}

impl WorldBuiltins for GridBuiltins {
    fn constant(&self, name: &str) -> Option<Resolution<(Value, Type)>> {
        cells::constant(&self.grid.frame, name).map(Resolution::Given)
    }

    fn function(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        let (grid, knows_walls, distances) = (self.grid.clone(), self.knows_walls, self.distances.clone());
        Some(Resolution::Given(match name {
            "open" | "distance" if !knows_walls => return Some(Resolution::Refused(NEEDS_WALLS)),
            "open" => WorldFunction::new(&[Type::Cell], Type::Bool, move |cell| {
                Ok(Value::Bool(grid.open_place(&cell[0]).is_some()))
            }),
            "distance" => WorldFunction::new(&[Type::Cell, Type::Cell], Type::Number, move |ends| {
                let (from, to) =
                    grid.open_place(&ends[0]).zip(grid.open_place(&ends[1])).ok_or_else(|| no_way(ends))?;
                distances.between(from, to, |source| grid.steps(source))?.map(Value::number).ok_or_else(|| no_way(ends))
            }),
            "cells" => {
                let function = Arc::new(move |texts: &[Value]| grid.cells_of_texts(texts, knows_walls));
                WorldFunction { parameters: Parameters::Texts, result: Type::list(Type::Cell), function }
            }
            _ => cells::function(grid.frame, name)?,
        }))
    }

    fn pair(&self) -> Option<Resolution<WorldFunction>> {
        Some(Resolution::Given(cells::pair()))
    }

    fn member(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        Some(Resolution::Given(match name {
            "text" => self.of_cell(Type::Text, |grid, cell| Ok(grid.map.text_value(cell))),
            "value" => self.of_cell(Type::Number, |grid, cell| grid.required_value(cell).map(Value::Number)),
            _ => cells::member(self.grid.frame, name)?,
        }))
    }

    fn place_written(&self, written: &Value, span: &Span) -> Result<Value, Diagnostic> {
        self.grid.only_cell_with(&written.to_string(), span).map(|cell| self.grid.frame.value_of(cell))
    }

    fn names(&self) -> Vec<String> {
        cells::NAMES
            .iter()
            .chain(&[".value", ".text", "cells(", "open(", "distance("])
            .map(|name| name.to_string())
            .collect()
    }
}

impl Grid {
    /// With no texts, all the cells that are not walls.
    fn cells_of_texts(&self, texts: &[Value], knows_walls: bool) -> Result<Value, Fault> {
        if texts.is_empty() && !knows_walls {
            return Err(fault(format!("`cells()` cannot be used here: {NEEDS_WALLS}")));
        }
        let mut is_wanted = vec![texts.is_empty(); self.map.kinds.len()];
        for argument in texts {
            let listed = if let Value::List(items) | Value::Set(items) = argument {
                &items[..]
            } else {
                std::slice::from_ref(argument)
            };
            for text in listed {
                if let Some(kind) = self.map.kinds.get_index_of(text.as_text()?) {
                    is_wanted[kind] = true;
                }
            }
        }
        let wanted_kinds = self.map.kinds.values().zip(&is_wanted).filter(|(_, is_wanted)| **is_wanted);
        let most: usize = wanted_kinds.map(|(kind, _)| kind.count as usize).sum();
        fuel::make_room(most * size_of::<Value>())?;
        fuel::spend(self.frame.cells() / 4)?;
        let is_listed = |&cell: &u32| is_wanted[self.map.kind(cell)] && !(texts.is_empty() && self.is_wall(cell));
        Value::list((0..self.frame.cells() as u32).filter(is_listed).map(|cell| self.frame.value_of(cell)))
    }

    /// The fewest moves from or to one cell, by a breadth-first search that minds only walls and `corners`.
    fn steps(&self, source: DistanceSource) -> Result<Lengths<u32>, Fault> {
        let sides = CompassMove::defaults();
        let moves = if self.moves.is_empty() { &sides } else { &self.moves };
        fuel::spend(self.frame.cells() * moves.len())?;
        let (DistanceSource::From(origin) | DistanceSource::To(origin)) = source;
        let open = |cell: u32, right: i64, down: i64| {
            self.frame.beside(cell, Direction { right, down }).filter(|&cell| !self.is_wall(cell))
        };
        let mut lengths = vec![None; self.frame.cells()];
        lengths[origin as usize] = Some(0);
        let mut pending = VecDeque::from([(origin, 0)]);
        while let Some((cell, length)) = pending.pop_front() {
            for step in moves {
                // A diagonal passes the same two cells in both directions.
                let Direction { right, down } =
                    if source == DistanceSource::From(origin) { step.step } else { -step.step };
                let Some(next) = open(cell, right, down).filter(|&next| lengths[next as usize].is_none()) else {
                    continue;
                };
                let corners = u8::from(open(cell, right, 0).is_some()) + u8::from(open(cell, 0, down).is_some());
                if !step.is_diagonal() || corners >= self.obstacles.open_corners {
                    lengths[next as usize] = Some(length + 1);
                    pending.push_back((next, length + 1));
                }
            }
        }
        Ok(lengths.into())
    }
}
