//! Grids: a map of cells, with walls, values and moves.
//!
//! A `grid` setting comes in, and a [`Grid`] goes out. Begin at `settings`, which has `read` turn the text into a
//! [`Map`] and then adds the walls, values and moves. `space` makes the grid searchable, `names` and `builtins` serve
//! expressions, and `profile` and `made_up` draw similar maps.

mod builtins;
mod collection;
mod corner_markers;
mod esri;
mod legend;
mod made_up;
mod map;
mod margins;
mod moving_ai;
mod names;
mod profile;
mod read;
mod settings;
mod size_rule;
mod space;

use std::sync::Arc;

pub use made_up::made_up_map;
pub use map::{CellKinds, Map, MapFormat};
pub use moving_ai::{BenchmarkRow, benchmark_rows};
pub use names::GridNames;
pub use settings::{MapCache, build};

use super::direction::{CompassMove, Direction};
use super::frame::CoordinateFrame;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Span, Text};
use crate::lang::expr::{Environment, Fault, Value};
use crate::lang::syntax::{Expr, ExprKind};

/// The most cells that one text may name as starts or goals.
const MAX_CELLS_NAMED: usize = 1_000_000;

/// A map with the walls, values and moves that one run gives it.
#[derive(Clone)]
pub struct Grid {
    pub map: Arc<Map>,
    pub frame: CoordinateFrame,
    pub moves: Vec<CompassMove>,
    pub obstacles: Obstacles,
    /// The value of each kind of cell.
    values: Arc<[Option<Number>]>,
}

/// All that stops a move on a grid, apart from the edge of the map.
#[derive(Clone, PartialEq, Eq)]
pub struct Obstacles {
    /// Whether each kind of cell is a wall.
    pub is_wall: Vec<bool>,
    /// Walls given as pairs, sorted.
    pub wall_cells: Vec<u32>,
    /// The kind of cell that no move enters or leaves, though moves within it are allowed.
    pub water: Option<usize>,
    /// How many of the two cells beside a diagonal must be open.
    pub open_corners: u8,
}

/// A reference to cells in a scenario: a pair, which may be off the map, or a text such as `"S"`.
pub enum CellPattern {
    At(u32),
    OffMap,
    WithText(String),
}

impl Grid {
    #[inline]
    pub fn is_wall(&self, cell: u32) -> bool {
        self.obstacles.is_wall[self.map.kind(cell)] || self.obstacles.wall_cells.binary_search(&cell).is_ok()
    }

    pub fn value(&self, cell: u32) -> Option<Number> {
        self.values[self.map.kind(cell)]
    }

    #[inline]
    fn required_value(&self, cell: u32) -> Result<Number, Fault> {
        self.value(cell).ok_or_else(|| {
            let text = self.map.text(cell);
            let error = Diagnostic::error(format!("{} at {} has no value", quote(text), self.frame.show(cell)));
            let is_endless =
                ["inf", "infinity", "∞", "nan"].contains(&text.trim_start_matches(['+', '-']).to_lowercase().as_str());
            let help = match is_endless {
                true => format!("if it cannot be entered, write `walls {}`", Text::literal(text)),
                false => format!("give it one: `values {{ {} => 1 }}`", Text::literal(text)),
            };
            self.point_at(error, cell, "no value").help(help).into()
        })
    }

    fn only_cell_with(&self, text: &str, span: &Span) -> Result<u32, Diagnostic> {
        match self.map.kinds.get(text) {
            Some(kind) if kind.count == 1 => Ok(kind.first),
            kind => {
                let cells = count(kind.map_or(0, |kind| kind.count), "cell");
                Err(Diagnostic::at(span, format!("{} names {cells}, but one is needed here", quote(text))))
            }
        }
    }

    /// What a wall looks like on this map.
    pub fn wall_text(&self) -> &str {
        let mut kinds = self.map.kinds.keys().zip(&self.obstacles.is_wall);
        kinds.find(|(_, is_wall)| **is_wall).map_or("#", |(text, _)| text)
    }

    /// A cell's text, with the walls that are given as pairs drawn in.
    pub fn drawn(&self, cell: u32) -> &str {
        let is_undrawn = self.is_wall(cell) && !self.obstacles.is_wall[self.map.kind(cell)];
        if is_undrawn { self.wall_text() } else { self.map.text(cell) }
    }

    /// On a map without walls, the text that nearly all of its border has, unless that is plain floor.
    fn ring(&self) -> Option<&str> {
        let CoordinateFrame { width, height, .. } = self.frame;
        if width <= 2 || height <= 2 || self.obstacles.is_wall.contains(&true) {
            return None;
        }
        let across = (0..width).flat_map(|col| [col, (height - 1) * width + col]);
        let border = across.chain((1..height - 1).flat_map(|row| [row * width, row * width + width - 1]));
        let is_ring = |text: &&str| {
            5 * border.clone().filter(|&cell| self.map.text(cell) == *text).count() >= 4 * border.clone().count()
        };
        let corners = [self.map.text(0), self.map.text(width * height - 1)];
        corners.into_iter().filter(|text| !matches!(*text, "." | " " | "0") && self.map.kinds.len() > 1).find(is_ring)
    }

    pub fn is_table(&self) -> bool {
        self.map.format == MapFormat::Table
    }

    /// The cell that a move leads to, unless an edge or a wall is in the way.
    #[inline]
    pub fn neighbour(&self, cell: u32, via: u32) -> Option<u32> {
        let (col, row) = self.frame.col_row(cell);
        let can_enter = |other: u32| {
            let is_water = |cell: u32| self.obstacles.water.is_some_and(|water| self.map.kind(cell) == water);
            !self.is_wall(other) && is_water(other) == is_water(cell)
        };
        let open = |right: i64, down: i64| {
            self.frame.cell_at(i64::from(col) + right, i64::from(row) + down).filter(|&other| can_enter(other))
        };
        let step = &self.moves[via as usize];
        let Direction { right, down } = step.step;
        let corners = || u8::from(open(right, 0).is_some()) + u8::from(open(0, down).is_some());
        open(right, down).filter(|_| !step.is_diagonal() || corners() >= self.obstacles.open_corners)
    }

    /// The cells and the texts that `expr` comes to: one, or a list or a set of them.
    fn cells_written(&self, expr: &Expr, environment: Environment) -> Result<Vec<CellPattern>, Diagnostic> {
        let not_a_cell =
            |help: &str| Diagnostic::at(&expr.span, format!("{} is not a cell", quote(expr.span.text()))).help(help);
        const FORMS: &str = "write a pair in round brackets, such as `(3, 0)`, or a cell's text, such as `\"S\"`";
        if let ExprKind::MapCell { col, row } = expr.kind {
            return Ok(vec![self.frame.cell_at(col.into(), row.into()).map_or(CellPattern::OffMap, CellPattern::At)]);
        }
        let is_unknown = |name: &&str| {
            *name != "start"
                && !name.contains('.')
                && environment.settings.binding(name).is_none()
                && !environment.settings.declares_variable(name)
        };
        if let Some(name) = expr.name().filter(is_unknown) {
            return Err(not_a_cell(&format!("a cell's text goes in quotes: `\"{name}\"`")));
        }
        let (value, _) =
            environment.constant_by(|lowering| lowering.lower(expr))?.ok_or_else(|| not_a_cell(FORMS).omission())?;
        let cell = |value: &Value| match value {
            Value::Cell(..) => Ok(self.frame.cell_of(value).map_or(CellPattern::OffMap, CellPattern::At)),
            Value::Text(text) => Ok(CellPattern::WithText(text.to_string())),
            _ => Err(not_a_cell(FORMS)),
        };
        match &value {
            Value::List(items) | Value::Set(items) => items.iter().map(cell).collect(),
            one => Ok(vec![cell(one)?]),
        }
    }

    pub fn off_map(frame: &CoordinateFrame, span: &Span) -> Diagnostic {
        Diagnostic::at(span, format!("{} is off the map", quote(span.text()))).note(frame.extent())
    }

    /// The open cells that `cell`, written at `span`, names as the run's `role`: "start" or "goal".
    fn open_cells(&self, cell: CellPattern, span: &Span, role: &str) -> Result<Vec<u32>, Diagnostic> {
        let cells: Vec<u32> = match cell {
            CellPattern::At(cell) => vec![cell],
            CellPattern::OffMap => return Err(Self::off_map(&self.frame, span)),
            CellPattern::WithText(text) => {
                let cells: Vec<u32> = self.map.cells_with(&text).take(MAX_CELLS_NAMED + 1).collect();
                if let Some(margins) = &self.map.margins
                    && let Some(&cell) = cells.iter().find(|&&cell| !margins.body.contains(&(cell / self.frame.width)))
                {
                    let error = Diagnostic::error(format!(
                        "a {role} comes from a line that does not look like a row of the map"
                    ));
                    return Err(self.point_at(error, cell, &format!("this would be a {role}")).help(&margins.help));
                } else if cells.is_empty() {
                    return Err(Diagnostic::at(
                        span,
                        format!("the {role} is {}, but no cell has that text", quote(&text)),
                    )
                    .help(format!("name another text, or a cell: `{role} {}`", self.frame.show(0))));
                }
                cells
            }
        };
        if cells.len() > MAX_CELLS_NAMED {
            return Err(Diagnostic::at(span, format!("this names more than the limit of {MAX_CELLS_NAMED} cells")));
        }
        match cells.iter().find(|&&cell| self.is_wall(cell)) {
            None => Ok(cells),
            Some(&wall) => {
                let error = Diagnostic::at(span, format!("the {role} {} is on a wall", self.frame.show(wall)));
                Err(self.point_at(error, wall, "this wall").note(self.frame.extent()))
            }
        }
    }

    /// Adds a label on a cell of the map, if the map is written anywhere.
    pub fn point_at(&self, error: Diagnostic, cell: u32, label: &str) -> Diagnostic {
        match self.map.span_of(cell) {
            Some(span) => error.label(&span, label),
            None => error,
        }
    }
}
