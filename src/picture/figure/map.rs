//! A figure of a map, with its search or without.

use super::canvas::*;
use crate::check::model::Run;
use crate::picture::coverage::{CellStatus, Coverage};
use crate::picture::terrain::{DARKEST, Terrain, TerrainBlock, caption};
use crate::picture::window::Window;
use crate::solve::search::State;
use crate::solve::world::{CoordinateSystem, Grid};

const MOST_BLOCKS: [u32; 2] = [300, 300];
/// Cells of this size have room for text and symbols.
const ROOMY: f64 = 20.0;
const WALL: &str = "#39434e";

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
    pub summary: String,
}

pub fn draw(run: &Run, grid: &Grid, search: Option<MapSearch>) -> String {
    let window = match &search {
        Some(search) => search.coverage.window(grid, MOST_BLOCKS),
        None => Window::holding(&grid.frame, [0, grid.frame.cells() as u32 - 1], MOST_BLOCKS),
    };
    let side = (880.0 / window.width().max(window.height()) as f64).floor().clamp(3.0, 56.0);
    let (terrain, inset) = (Terrain::new(grid, &window), if side >= ROOMY { 22.0 } else { 0.0 });
    let mut map = MapFigure { canvas: Canvas::default(), grid, window, terrain, side, inset };
    map.ground();
    if let Some(MapSearch { coverage, path, .. }) = search {
        map.search(coverage);
        map.path(path);
        map.crowding(coverage);
    }
    map.ends(run.problem.starts.iter(), "S", "start");
    map.ends(run.problem.goal.states.iter(), "G", "goal");
    if side >= ROOMY {
        map.texts(run);
        map.axes();
    }
    map.canvas.remark(window.remark("square"));
    let size = (inset + side * window.width() as f64, inset + side * window.height() as f64);
    map.canvas.finish(&run.name, &search.map_or(String::new(), |search| search.summary), size)
}

fn colour(ground: TerrainBlock) -> String {
    let TerrainBlock::Open { shade } = ground else { return WALL.into() };
    let part = f64::from(shade) / f64::from(DARKEST);
    let [red, green, blue] =
        [(253.0, 172.0), (252.0, 160.0), (247.0, 132.0)].map(|(low, high)| (low + (high - low) * part) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl MapFigure<'_> {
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
    fn cover(&mut self, blocks: &[usize], style: &str) {
        let width = self.window.width();
        let stretch = |run: &[usize]| {
            let ((x, y), length) = (self.corner(run[0]), self.side * run.len() as f64);
            format!("M{x} {y}h{length}v{}h-{length}z", self.side)
        };
        let outline: String = blocks.chunk_by(|a, b| a + 1 == *b && b % width > 0).map(stretch).collect();
        if !outline.is_empty() {
            self.canvas.element(format!(r#"<path d="{outline}" {style} shape-rendering="crispEdges"/>"#));
        }
    }

    fn ground(&mut self) {
        for ground in (0..=DARKEST).map(|shade| TerrainBlock::Open { shade }).chain([TerrainBlock::Wall]) {
            let blocks: Vec<usize> =
                self.window.blocks().filter(|&block| self.terrain.blocks[block] == ground).collect();
            self.cover(&blocks, &fill(&colour(ground)));
        }
        let (inset, side) = (self.inset, self.side);
        let size = (side * self.window.width() as f64, side * self.window.height() as f64);
        if side >= 8.0 {
            let down = (1..self.window.width()).map(|col| format!("M{} {inset}v{}", inset + side * col as f64, size.1));
            let across =
                (1..self.window.height()).map(|row| format!("M{inset} {}h{}", inset + side * row as f64, size.0));
            let lines: String = down.chain(across).collect();
            self.canvas.element(format!(r#"<path d="{lines}" stroke="{INK}" stroke-opacity="0.16" fill="none"/>"#));
        }
        self.canvas.rectangle((inset, inset), size, 0.0, &outlined("none", INK, 1.2));
        let swatch = |ground| {
            move |canvas: &mut Canvas| {
                canvas.rectangle((-7.0, -7.0), (14.0, 14.0), 0.0, &outlined(&colour(ground), GREY, 0.6))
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
                let style = format!(
                    r#"fill="{colour}" fill-opacity="{}""#,
                    if mark == CellStatus::Expanded { 0.3 } else { 0.9 }
                );
                self.cover(&blocks, &style);
                self.canvas.key(meaning, |canvas| canvas.rectangle((-7.0, -7.0), (14.0, 14.0), 0.0, &style));
                continue;
            }
            let style =
                if mark == CellStatus::Expanded { outlined(colour, PAPER, 1.0) } else { outlined(PAPER, colour, 2.5) };
            for block in blocks {
                self.canvas.circle(self.within(block, 0.5, 0.5), (self.side * 0.12).max(3.5), &style);
            }
            self.canvas.key(meaning, |canvas| canvas.circle((0.0, 0.0), 5.5, &style));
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
                    BOLD,
                    &format!("×{held}"),
                );
            }
        }
        if self.side >= ROOMY {
            self.canvas.key("states in the cell", |canvas| canvas.text((0.0, 0.0), 11.0, BLUE, BOLD, "×n"));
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

    fn ends<'s>(&mut self, states: impl Iterator<Item = &'s State>, letter: &str, meaning: &str) {
        let (inside, ink) = if letter == "S" { (PAPER, INK) } else { (INK, PAPER) };
        let symbol = |canvas: &mut Canvas, at: Point, radius: f64| {
            canvas.circle(at, radius, &outlined(inside, ink, 1.5));
            canvas.text(at, radius * 1.25, ink, BOLD, letter);
        };
        let blocks: std::collections::BTreeSet<usize> =
            states.filter_map(|state| self.window.block_of(state.place()?)).collect();
        if blocks.is_empty() {
            return;
        }
        for block in blocks {
            let at = self.within(block, 0.5, 0.5);
            symbol(&mut self.canvas, at, (self.side * 0.25).max(8.0));
        }
        self.canvas.key(meaning, |canvas| symbol(canvas, (0.0, 0.0), 8.0));
    }

    fn texts(&mut self, run: &Run) {
        for block in self.window.blocks() {
            let (cell, size) = (self.window.first_cell_of(block), (self.side * 0.25).max(8.0));
            if let Some(text) = caption(&run.problem, self.grid, cell) {
                let (x, y) = self.corner(block);
                self.canvas.text_from((x + size * 0.25, y + size * 0.75), size, INK, "", &text);
            }
        }
    }

    fn axes(&mut self) {
        let (frame, width) = (self.grid.frame, self.window.width());
        for block in 0..width {
            let (x, _) = self.within(block, 0.5, 0.0);
            self.canvas.text((x, 11.0), 11.0, GREY, "", &frame.x_y(self.window.first_cell_of(block)).0.to_string());
        }
        for block in self.window.blocks().step_by(width) {
            let (_, y) = self.within(block, 0.0, 0.5);
            self.canvas.text((10.0, y), 11.0, GREY, "", &frame.x_y(self.window.first_cell_of(block)).1.to_string());
        }
        let order = if frame.coordinates.system == CoordinateSystem::RowCol { "row, column" } else { "column, row" };
        self.canvas.remark(Some(format!("cells are written ({order})")));
    }
}
