//! The things on a map that move or vanish, such as boxes and dots. They are the cells in a state's variables.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::lang::expr::Value;
use crate::picture::window::Window;
use crate::solve::search::State;
use crate::solve::world::{Grid, Problem};

/// No further arrangements are recorded once they have so many pieces in all.
const MOST_PIECES: usize = 1_000_000;

/// Where the pieces are in each state.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pieces {
    /// For each variable, what its pieces look like.
    symbols: Vec<String>,
    /// Each has, for each variable, the blocks of its cells. The first is empty.
    arrangements: IndexSet<Vec<Vec<usize>>>,
    /// By state: an index into `arrangements`.
    of_state: Vec<usize>,
    /// The blocks whose own texts only say where a piece begins.
    #[serde(skip)]
    pub homes: Vec<usize>,
}

fn cells_in(value: &Value, grid: &Grid) -> Vec<u32> {
    match value {
        Value::Cell(first, second) => grid.frame.cell_of_pair(*first, *second).into_iter().collect(),
        Value::List(items) | Value::Set(items) => items.iter().flat_map(|item| cells_in(item, grid)).collect(),
        _ => Vec::new(),
    }
}

impl Pieces {
    pub fn new(problem: &Problem, grid: &Grid, window: &Window, states: &IndexSet<&State>) -> Self {
        let mut pieces = Self { arrangements: [Vec::new()].into(), ..Self::default() };
        for (name, value) in problem.space.variable_names().into_iter().zip(problem.starts[0].values()) {
            let cells = cells_in(value, grid);
            let mut counts: IndexMap<&str, usize> = IndexMap::new();
            cells.iter().for_each(|&cell| *counts.entry(grid.map.text(cell)).or_default() += 1);
            // A piece looks as the map has it, if the map has that text nowhere else.
            let is_own = |(text, count): &(&str, usize)| grid.map.kinds[*text].count as usize == *count;
            let text = counts.into_iter().filter(is_own).max_by_key(|(_, count)| *count).map(|(text, _)| text);
            let homes = cells.iter().filter(|&&cell| Some(grid.map.text(cell)) == text);
            pieces.homes.extend(homes.filter_map(|&cell| window.block_of(cell)));
            pieces.symbols.push(text.map_or_else(|| name.chars().take(1).collect(), |text| text.replace('.', "•")));
        }
        let mut count = 0;
        for state in states.iter().take(if problem.has_variables() { usize::MAX } else { 0 }) {
            let blocks =
                |value| Vec::from_iter(cells_in(value, grid).into_iter().filter_map(|cell| window.block_of(cell)));
            let arrangement: Vec<Vec<usize>> = state.values().iter().map(blocks).collect();
            let size: usize = arrangement.iter().map(Vec::len).sum();
            let (index, is_new) =
                if count < MOST_PIECES { pieces.arrangements.insert_full(arrangement) } else { (0, false) };
            count += size * usize::from(is_new);
            pieces.of_state.push(index);
        }
        pieces
    }
}
