//! The numbering of cells that a fast search uses.

use std::num::NonZeroU32;

use crate::solve::world::{CoordinateFrame, Direction};

/// The rows in a band.
pub const BAND: usize = 4;
const ROWS: u32 = BAND as u32;

/// A numbering of a grid's cells: band by band, and within a band of four rows column by column.
///
/// Cells that are near on the map are then near in memory. In reading order each row of a wide map
/// is on a page of its own, and a frontier touches more pages than the processor can track.
#[derive(Clone, Copy)]
pub struct Bands {
    cells_in_band: NonZeroU32,
}

impl Bands {
    pub fn new(frame: &CoordinateFrame) -> Self {
        Self { cells_in_band: NonZeroU32::new(frame.width * ROWS).expect("a map has cells") }
    }

    /// How many numbers there are. The last band is filled up.
    pub fn count(frame: &CoordinateFrame) -> usize {
        frame.width as usize * frame.height.next_multiple_of(ROWS) as usize
    }

    pub fn number(self, (col, row): (u32, u32)) -> u32 {
        row / ROWS * self.cells_in_band.get() + col * ROWS + row % ROWS
    }

    #[inline(always)]
    pub fn col_row(self, number: u32) -> (u32, u32) {
        (number % self.cells_in_band / ROWS, number / self.cells_in_band * ROWS + number % ROWS)
    }

    /// What `step` adds to a number, from the row with index `within` in its band.
    pub fn offset(self, within: usize, step: Direction) -> i64 {
        let (row, rows) = (within as i64 + step.down, i64::from(ROWS));
        let bands = row.div_euclid(rows).saturating_mul(self.cells_in_band.get().into());
        bands.saturating_add(step.right * rows + row.rem_euclid(rows) - within as i64)
    }
}
