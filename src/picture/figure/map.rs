//! A figure of a map, with its search or without.

use super::canvas::Canvas;
use super::drawing::*;
use crate::check::model::Run;
use crate::picture::coverage::{CellStatus, Coverage};
use crate::picture::terrain::{DARKEST, Terrain, TerrainBlock, caption};
use crate::picture::window::Window;
use crate::solve::search::State;
use crate::solve::world::{CoordinateSystem, Grid};

const MOST_BLOCKS: [u32; 2] = [300, 300];
/// Cells of this size have room for text and symbols.
const ROOMY: f64 = 20.0;
const WALL: Colour = Colour(0x444444);
const NOTE_SIZE: f64 = 12.0;

/// A figure of a map that is being drawn.
struct MapFigure<'a> {
    canvas: Canvas,
    grid: &'a Grid,
    window: Window,
    terrain: Terrain,
    /// The side of a block.
    side: f64,
    /// The room for the coordinates.
    inset: f64,
}

/// A finished search on a map, as a figure shows it.
pub struct MapSearch<'a> {
    pub coverage: &'a Coverage,
    pub path: &'a [State],
}

/// What a question writes into one cell of a map.
#[derive(Clone, Default)]
pub struct CellNotes {
    pub top_left: Option<String>,
    pub bottom_right: Option<String>,
    /// At the middles of its sides, clockwise from north.
    pub sides: [Option<String>; 4],
}

pub fn draw(run: &Run, grid: &Grid, search: Option<MapSearch>) -> Canvas {
    let window = match &search {
        Some(search) => search.coverage.window(grid, MOST_BLOCKS),
        None => Window::holding(&grid.frame, [0, grid.frame.cells() as u32 - 1], MOST_BLOCKS),
    };
    let side = (880.0 / window.width().max(window.height()) as f64).floor().clamp(3.0, 56.0);
    let mut map = MapFigure::new(grid, window, side);
    map.ground(colour);
    if let Some(MapSearch { coverage, path }) = search {
        map.search(coverage);
        map.path(path);
        map.crowding(coverage);
    }
    map.both_ends(run);
    if side >= ROOMY {
        map.texts(run);
        map.axes();
    }
    map.canvas.remark(window.remark("square"));
    map.canvas
}

/// The whole map in black and white, with `notes` for each cell. The cells are as large as those need.
pub fn draw_question(run: &Run, grid: &Grid, notes: &[CellNotes]) -> Canvas {
    let widest =
        |texts: &[Option<String>]| texts.iter().flatten().map(|text| text_width(text, NOTE_SIZE)).fold(0.0, f64::max);
    let room = |CellNotes { top_left, bottom_right, sides }: &CellNotes| {
        let corner = widest(&[top_left.clone(), bottom_right.clone()]);
        match widest(sides) {
            0.0 => (corner + 10.0).max(if corner > 0.0 { 60.0 } else { 36.0 }),
            side => (2.0 * corner + side + 36.0).max(4.0 * side + 20.0).max(64.0),
        }
    };
    let window = Window::holding(&grid.frame, [0, grid.frame.cells() as u32 - 1], MOST_BLOCKS);
    let mut map = MapFigure::new(grid, window, notes.iter().map(room).fold(0.0, f64::max).ceil());
    map.ground(|ground| if ground == TerrainBlock::Wall { WALL } else { PAPER });
    map.both_ends(run);
    notes.iter().enumerate().for_each(|(cell, notes)| map.notes(cell, notes));
    map.axes();
    map.canvas
}

fn colour(ground: TerrainBlock) -> Colour {
    let TerrainBlock::Open { shade } = ground else { return WALL };
    let part = f64::from(shade) / f64::from(DARKEST);
    let [red, green, blue] =
        [(253.0, 172.0), (252.0, 160.0), (247.0, 132.0)].map(|(low, high)| (low + (high - low) * part) as u8);
    Colour(u32::from_be_bytes([0, red, green, blue]))
}

impl<'a> MapFigure<'a> {
    fn new(grid: &'a Grid, window: Window, side: f64) -> Self {
        let (mut canvas, inset) = (Canvas::default(), if side >= ROOMY { 22.0 } else { 0.0 });
        canvas.size = (inset + side * window.width() as f64, inset + side * window.height() as f64);
        Self { canvas, grid, window, terrain: Terrain::new(grid, &window), side, inset }
    }

    fn corner(&self, block: usize) -> Point {
        let width = self.window.width();
        (self.inset + self.side * (block % width) as f64, self.inset + self.side * (block / width) as f64)
    }

    /// A point in a block, by fractions of its side.
    fn within(&self, block: usize, across: f64, down: f64) -> Point {
        let (x, y) = self.corner(block);
        (x + across * self.side, y + down * self.side)
    }

    /// Fills `blocks` with one element, a row's neighbours together.
    fn cover(&mut self, blocks: &[usize], style: Style) {
        let width = self.window.width();
        let stretch = |run: &[usize]| [self.corner(run[0]), (self.side * run.len() as f64, self.side)];
        let blocks: Vec<[Point; 2]> = blocks.chunk_by(|a, b| a + 1 == *b && b % width > 0).map(stretch).collect();
        if !blocks.is_empty() {
            self.canvas.add(Shape::Blocks { blocks, style });
        }
    }

    fn ground(&mut self, colour: fn(TerrainBlock) -> Colour) {
        for ground in (0..=DARKEST).map(|shade| TerrainBlock::Open { shade }).chain([TerrainBlock::Wall]) {
            let blocks: Vec<usize> =
                self.window.blocks().filter(|&block| self.terrain.blocks[block] == ground).collect();
            self.cover(&blocks, fill(colour(ground)));
        }
        let (inset, side) = (self.inset, self.side);
        let size = (side * self.window.width() as f64, side * self.window.height() as f64);
        if side >= 8.0 {
            let at = |index: usize| inset + side * index as f64;
            let down = (1..self.window.width()).map(|col| [(at(col), inset), (at(col), inset + size.1)]);
            let across = (1..self.window.height()).map(|row| [(inset, at(row)), (inset + size.0, at(row))]);
            let style = Style { opacity: if side >= ROOMY { 0.4 } else { 0.16 }, ..stroke(INK, 1.0) };
            self.canvas.add(Shape::Segments { ends: down.chain(across).collect(), style });
        }
        self.canvas.rectangle((inset, inset), size, 0.0, stroke(INK, 1.2));
        let swatch = |ground| {
            move |canvas: &mut Canvas| {
                canvas.rectangle((-7.0, -7.0), (14.0, 14.0), 0.0, outlined(colour(ground), GREY, 0.6))
            }
        };
        if let Some((least, most)) = self.terrain.heights {
            self.canvas.key(&format!("lowest, {least}"), swatch(TerrainBlock::Open { shade: 0 }));
            self.canvas.key(&format!("highest, {most}"), swatch(TerrainBlock::Open { shade: DARKEST }));
        }
        if self.terrain.blocks.contains(&TerrainBlock::Wall) {
            self.canvas.key("wall", swatch(TerrainBlock::Wall));
        }
    }

    fn search(&mut self, coverage: &Coverage) {
        for (mark, colour, meaning) in
            [(CellStatus::Expanded, BLUE, "expanded"), (CellStatus::Frontier, ORANGE, "frontier")]
        {
            let is_marked = |&block: &usize| {
                coverage.mark_of(&self.window, block) == mark && self.terrain.blocks[block] != TerrainBlock::Wall
            };
            let blocks: Vec<usize> = self.window.blocks().filter(is_marked).collect();
            if blocks.is_empty() {
                continue;
            } else if self.side < ROOMY {
                let style = Style { opacity: if mark == CellStatus::Expanded { 0.3 } else { 0.9 }, ..fill(colour) };
                self.cover(&blocks, style);
                self.canvas.key(meaning, |canvas| canvas.rectangle((-7.0, -7.0), (14.0, 14.0), 0.0, style));
                continue;
            }
            let style =
                if mark == CellStatus::Expanded { outlined(colour, PAPER, 1.0) } else { outlined(PAPER, colour, 2.5) };
            for block in blocks {
                self.canvas.circle(self.within(block, 0.5, 0.5), (self.side * 0.12).max(3.5), style);
            }
            self.canvas.key(meaning, |canvas| canvas.circle((0.0, 0.0), 5.5, style));
        }
    }

    /// Marks the cells that hold several states.
    fn crowding(&mut self, coverage: &Coverage) {
        let Some(crowding) = coverage.crowding() else { return };
        for block in self.window.blocks().filter(|_| self.side >= ROOMY) {
            if let Some(held) = coverage.several_in(&self.window, block) {
                self.canvas.text(
                    self.within(block, 0.72, 0.85),
                    (self.side * 0.2).max(7.0),
                    BLUE,
                    Font::Bold,
                    &format!("×{held}"),
                );
            }
        }
        if self.side >= ROOMY {
            self.canvas.key("states in the cell", |canvas| canvas.text((0.0, 0.0), 11.0, BLUE, Font::Bold, "×n"));
        }
        self.canvas.remark(Some(crowding));
    }

    fn path(&mut self, states: &[State]) {
        let mut blocks: Vec<usize> = states.iter().filter_map(|state| self.window.block_of(state.place()?)).collect();
        blocks.dedup();
        let points: Vec<Point> = blocks.into_iter().map(|block| self.within(block, 0.5, 0.5)).collect();
        if points.len() > 1 {
            let width = (self.side * 0.12).max(2.5);
            self.canvas.line(&points, PAPER, width + 2.5);
            self.canvas.line(&points, VERMILION, width);
            self.canvas.key("path", |canvas| canvas.line(&[(-8.0, 0.0), (8.0, 0.0)], VERMILION, 4.0));
        }
    }

    fn both_ends(&mut self, run: &Run) {
        self.ends(run.problem.starts.iter(), "S", "start");
        self.ends(run.problem.goal.states.iter(), "G", "goal");
    }

    fn ends<'s>(&mut self, states: impl Iterator<Item = &'s State>, letter: &str, meaning: &str) {
        let (inside, ink) = if letter == "S" { (PAPER, INK) } else { (INK, PAPER) };
        let symbol = |canvas: &mut Canvas, at: Point, radius: f64| {
            canvas.circle(at, radius, outlined(inside, ink, 1.5));
            canvas.text(at, radius * 1.25, ink, Font::Bold, letter);
        };
        let blocks: std::collections::BTreeSet<usize> =
            states.filter_map(|state| self.window.block_of(state.place()?)).collect();
        if blocks.is_empty() {
            return;
        }
        for block in blocks {
            let at = self.within(block, 0.5, 0.5);
            symbol(&mut self.canvas, at, (self.side * 0.22).clamp(8.0, 13.0));
        }
        self.canvas.key(meaning, |canvas| symbol(canvas, (0.0, 0.0), 8.0));
    }

    fn texts(&mut self, run: &Run) {
        for block in self.window.blocks() {
            let (cell, size) = (self.window.first_cell_of(block), (self.side * 0.25).max(8.0));
            if let Some(text) = caption(&run.problem, self.grid, cell) {
                let (x, y) = self.corner(block);
                self.canvas.text_from((x + size * 0.25, y + size * 0.75), size, INK, Font::Plain, &text);
            }
        }
    }

    fn notes(&mut self, block: usize, notes: &CellNotes) {
        let ((left, top), side) = (self.corner(block), self.side);
        // Each place is given in halves of a side.
        let sides = notes.sides.iter().zip([(1, 0), (2, 1), (1, 2), (0, 1)]);
        for (text, (across, down)) in sides.chain([(&notes.top_left, (0, 0)), (&notes.bottom_right, (2, 2))]) {
            let Some(text) = text else { continue };
            let inward = |halves: u8, extent: f64| extent / 2.0 + (side - extent) * f64::from(halves) / 2.0;
            let at = (left + inward(across, text_width(text, NOTE_SIZE) + 10.0), top + inward(down, NOTE_SIZE + 8.0));
            self.canvas.text(at, NOTE_SIZE, INK, Font::Plain, text);
        }
    }

    fn axes(&mut self) {
        let (frame, width) = (self.grid.frame, self.window.width());
        for block in 0..width {
            let (x, _) = self.within(block, 0.5, 0.0);
            self.canvas.text(
                (x, 11.0),
                12.0,
                INK,
                Font::Plain,
                &frame.x_y(self.window.first_cell_of(block)).0.to_string(),
            );
        }
        for block in self.window.blocks().step_by(width) {
            let (_, y) = self.within(block, 0.0, 0.5);
            self.canvas.text(
                (10.0, y),
                12.0,
                INK,
                Font::Plain,
                &frame.x_y(self.window.first_cell_of(block)).1.to_string(),
            );
        }
        let order = if frame.coordinates.system == CoordinateSystem::RowCol { "row, column" } else { "column, row" };
        self.canvas.remark(Some(format!("cells are written ({order})")));
    }
}
