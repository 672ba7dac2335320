//! A map's walls and heights, block by block.

use super::window::Window;
use crate::base::number::Number;
use crate::base::source::wording::shorten;
use crate::solve::search::State;
use crate::solve::world::{Grid, Problem};

/// Shades run from 0, for the lowest cells, to this.
pub const DARKEST: u8 = 9;

/// The ground in one block of a window: a wall, or open cells with a shade for their mean value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TerrainBlock {
    Wall,
    Open { shade: u8 },
}

/// The ground in each block of a window.
pub struct Terrain {
    pub blocks: Vec<TerrainBlock>,
    /// The least and the greatest value of an open cell, if they differ.
    pub heights: Option<(Number, Number)>,
}

/// A block is a wall if most of it is.
pub fn is_wall(grid: &Grid, window: &Window, block: usize) -> bool {
    window.cells_of(block).map(|cell| if grid.is_wall(cell) { 1 } else { -1 }).sum::<i64>() > 0
}

/// A cell's own text, unless it only says "floor", "wall", "start" or "goal".
pub fn caption(problem: &Problem, grid: &Grid, cell: u32) -> Option<String> {
    let (text, state) = (grid.map.text(cell), State::Place(cell));
    let is_end = problem.starts.iter().any(|start| start.matches(&state)) || problem.goal.states.contains(&state);
    match grid.value(cell) {
        _ if grid.is_wall(cell) => None,
        Some(value) if is_end => Some(value.to_string()),
        // Where the floor is a space, a dot stands for something.
        None if is_end || text == " " || (text == "." && !grid.map.kinds.contains_key(" ")) => None,
        _ => Some(shorten(text, 6).into()),
    }
}

impl Terrain {
    pub fn new(grid: &Grid, window: &Window) -> Self {
        let open_kinds = grid.map.kinds.values().zip(&grid.obstacles.is_wall).filter(|(_, is_wall)| !**is_wall);
        let values = open_kinds.filter_map(|(kind, _)| grid.value(kind.first));
        let heights = values.clone().min().zip(values.max()).filter(|(least, most)| least < most);
        let shade = |block: usize| {
            let (least, most) = heights.map(|(least, most)| (least.key(), most.key()))?;
            let values = window.cells_of(block).filter(|&cell| !grid.is_wall(cell)).filter_map(|cell| grid.value(cell));
            let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.key(), count + 1.0));
            (count > 0.0).then(|| ((sum / count - least) / (most - least) * f64::from(DARKEST)).round() as u8)
        };
        let ground = |block: usize| match is_wall(grid, window, block) {
            true => TerrainBlock::Wall,
            false => TerrainBlock::Open { shade: shade(block).unwrap_or(0) },
        };
        Self { blocks: window.blocks().map(ground).collect(), heights }
    }
}
