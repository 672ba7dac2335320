//! Crops and scales a map to fit a picture.

use crate::solve::world::CoordinateFrame;

/// The part of a map that a picture shows, in blocks of `scale` by `scale` cells. Blocks are numbered in reading order.
#[derive(Clone, Copy)]
pub struct Window {
    frame: CoordinateFrame,
    /// The first column and row.
    pub corner: [u32; 2],
    /// In cells.
    size: [u32; 2],
    pub scale: u32,
}

impl Window {
    /// All of the map if it fits in `most` blocks. Otherwise the part that holds `cells`, scaled to fit.
    pub fn holding(frame: &CoordinateFrame, cells: impl IntoIterator<Item = u32>, most: [u32; 2]) -> Self {
        let whole = [frame.width, frame.height];
        if whole[0] <= most[0] && whole[1] <= most[1] {
            return Self { frame: *frame, corner: [0, 0], size: whole, scale: 1 };
        }
        const MARGIN: u32 = 2;
        let (mut low, mut high) = (whole.map(|side| side - 1), [0, 0]);
        for cell in cells {
            let at: [u32; 2] = frame.col_row(cell).into();
            (low, high) = ([0, 1].map(|axis| low[axis].min(at[axis])), [0, 1].map(|axis| high[axis].max(at[axis])));
        }
        let corner = [0, 1].map(|axis| low[axis].min(high[axis]).saturating_sub(MARGIN));
        let size = [0, 1].map(|axis| (high[axis] + MARGIN + 1).min(whole[axis]) - corner[axis]);
        Self { frame: *frame, corner, size, scale: size[0].div_ceil(most[0]).max(size[1].div_ceil(most[1])) }
    }

    /// At most `most` cells with `cell` near their middle, not scaled.
    pub fn around(frame: &CoordinateFrame, cell: u32, most: [u32; 2]) -> Self {
        let (whole, at): (_, [u32; 2]) = ([frame.width, frame.height], frame.col_row(cell).into());
        let size = [0, 1].map(|axis| most[axis].min(whole[axis]));
        let corner = [0, 1].map(|axis| at[axis].saturating_sub(size[axis] / 2).min(whole[axis] - size[axis]));
        Self { frame: *frame, corner, size, scale: 1 }
    }

    /// In blocks.
    pub fn width(&self) -> usize {
        self.size[0].div_ceil(self.scale) as usize
    }

    pub fn height(&self) -> usize {
        self.size[1].div_ceil(self.scale) as usize
    }

    pub fn blocks(&self) -> std::ops::Range<usize> {
        0..self.width() * self.height()
    }

    pub fn block_of(&self, cell: u32) -> Option<usize> {
        let at: [u32; 2] = self.frame.col_row(cell).into();
        let along = |axis: usize| at[axis].checked_sub(self.corner[axis]).filter(|&offset| offset < self.size[axis]);
        Some((along(1)? / self.scale) as usize * self.width() + (along(0)? / self.scale) as usize)
    }

    pub fn cells_of(&self, block: usize) -> impl Iterator<Item = u32> + Clone + use<> {
        let at = [block % self.width(), block / self.width()].map(|index| index as u32 * self.scale);
        let [cols, rows] = [0, 1]
            .map(|axis| self.corner[axis] + at[axis]..self.corner[axis] + (at[axis] + self.scale).min(self.size[axis]));
        let width = self.frame.width;
        rows.flat_map(move |row| cols.clone().map(move |col| row * width + col))
    }

    pub fn first_cell_of(&self, block: usize) -> u32 {
        self.cells_of(block).next().unwrap_or(0)
    }

    /// Says how the picture differs from the map, if it does. `block` is what shows a block.
    pub fn remark(&self, block: &str) -> Option<String> {
        let CoordinateFrame { width, height, .. } = self.frame;
        let first = self.corner[1] * width + self.corner[0];
        let last = first + (self.size[1] - 1) * width + self.size[0] - 1;
        let cropped = (self.size != [width, height])
            .then(|| format!("cropped to {} to {}", self.frame.show(first), self.frame.show(last)));
        let scaled = (self.scale > 1).then(|| format!("scaled so that one {block} is {0} by {0} cells", self.scale));
        let parts: Vec<String> = cropped.into_iter().chain(scaled).collect();
        (!parts.is_empty()).then(|| format!("the map is {width} by {height}, {}", parts.join(", and ")))
    }
}
