//! Rectangles of cells, and their coordinates.

use super::direction::Direction;
use crate::base::source::Diagnostic;
use crate::lang::expr::{Fault, Value};
use crate::lang::syntax::{Key, SettingValue, Settings};

/// A rectangle of cells, with the way in which its coordinates are written. A cell is its index in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoordinateFrame {
    pub width: u32,
    pub height: u32,
    pub coordinates: Coordinates,
}

/// The value of the `coordinates` setting, such as `row_col from 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coordinates {
    pub system: CoordinateSystem,
    /// The number of the first row and column: 0 or 1.
    pub origin: u32,
}

/// The meaning of the two numbers in a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CoordinateSystem {
    /// (column, row from the top).
    #[default]
    Xy,
    /// (column, row from the bottom).
    XyUp,
    /// (row from the top, column).
    RowCol,
}

impl CoordinateSystem {
    pub const NAMED: [(&str, Self); 3] = [("xy", Self::Xy), ("row_col", Self::RowCol), ("xy_up", Self::XyUp)];
}

impl Coordinates {
    /// The value of a `coordinates` line.
    pub fn written(self) -> String {
        let name = CoordinateSystem::NAMED.iter().find(|(_, named)| *named == self.system).map_or("", |(name, _)| name);
        if self.origin == 0 { name.into() } else { format!("{name} from {}", self.origin) }
    }

    pub fn of(settings: &Settings) -> Result<Self, Diagnostic> {
        let Some(SettingValue::Coordinates { system, origin }) = settings.form(&Key::Coordinates) else {
            return Ok(Self::default());
        };
        Ok(Self { system: system.choose("`coordinates` value", &CoordinateSystem::NAMED)?, origin: *origin })
    }
}

impl CoordinateFrame {
    pub fn cells(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Column and row, from 0 at the top left.
    #[inline]
    pub fn col_row(&self, cell: u32) -> (u32, u32) {
        (cell % self.width, cell / self.width)
    }

    #[inline]
    pub fn cell_at(&self, col: i64, row: i64) -> Option<u32> {
        let is_inside = (0..i64::from(self.width)).contains(&col) && (0..i64::from(self.height)).contains(&row);
        is_inside.then(|| row as u32 * self.width + col as u32)
    }

    #[inline]
    pub fn beside(&self, cell: u32, step: Direction) -> Option<u32> {
        let (col, row) = self.col_row(cell);
        self.cell_at(i64::from(col) + step.right, i64::from(row) + step.down)
    }

    /// `.x` and `.y` of a cell.
    pub fn x_y(&self, cell: u32) -> (u32, u32) {
        let (col, row) = self.col_row(cell);
        let y = if self.coordinates.system == CoordinateSystem::XyUp { self.height - 1 - row } else { row };
        (col + self.coordinates.origin, y + self.coordinates.origin)
    }

    /// A cell's two numbers in the order in which they are written.
    pub fn pair(&self, cell: u32) -> (u32, u32) {
        let (x, y) = self.x_y(cell);
        if self.coordinates.system == CoordinateSystem::RowCol { (y, x) } else { (x, y) }
    }

    pub fn value_of(&self, cell: u32) -> Value {
        let (first, second) = self.pair(cell);
        Value::Cell(first.into(), second.into())
    }

    /// The offset from the top left cell to a pair, which may be off the map.
    pub fn offset_of_pair(&self, first: i64, second: i64) -> Direction {
        let [first, second] = [first, second].map(|number| number - i64::from(self.coordinates.origin));
        match self.coordinates.system {
            CoordinateSystem::Xy => Direction { right: first, down: second },
            CoordinateSystem::XyUp => Direction { right: first, down: i64::from(self.height) - 1 - second },
            CoordinateSystem::RowCol => Direction { right: second, down: first },
        }
    }

    pub fn offset_of(&self, cell: &Value) -> Result<Direction, Fault> {
        if let Value::Cell(first, second) = *cell {
            Ok(self.offset_of_pair(first, second))
        } else {
            Err(cell.is_not("a cell"))
        }
    }

    /// The pair that is so far from the top left cell.
    pub fn pair_at(&self, Direction { right, down }: Direction) -> (i64, i64) {
        let origin = i64::from(self.coordinates.origin);
        match self.coordinates.system {
            CoordinateSystem::Xy => (right + origin, down + origin),
            CoordinateSystem::XyUp => (right + origin, i64::from(self.height) - 1 - down + origin),
            CoordinateSystem::RowCol => (down + origin, right + origin),
        }
    }

    pub fn cell_of_pair(&self, first: i64, second: i64) -> Option<u32> {
        let Direction { right, down } = self.offset_of_pair(first, second);
        self.cell_at(right, down)
    }

    /// `None` off the map.
    pub fn cell_of(&self, value: &Value) -> Option<u32> {
        if let Value::Cell(first, second) = *value { self.cell_of_pair(first, second) } else { None }
    }

    pub fn show(&self, cell: u32) -> String {
        let (first, second) = self.pair(cell);
        format!("({first}, {second})")
    }

    /// Says which pairs are on the map.
    pub fn extent(&self) -> String {
        let order = match self.coordinates.system {
            CoordinateSystem::Xy => "(column, row)",
            CoordinateSystem::XyUp => "(column, row from the bottom)",
            CoordinateSystem::RowCol => "(row, column)",
        };
        let (first, last) = (self.show(0), self.show(self.cells() as u32 - 1));
        format!("pairs are {order}: the top left cell is {first}, and the bottom right is {last}")
    }
}
