//! What a search did to each cell of a grid.

use rustc_hash::{FxHashMap, FxHashSet};

use super::window::Window;
use crate::base::number::Number;
use crate::base::source::wording::count;
use crate::solve::search::{Arrival, Halt, Observer, State, Visit};
use crate::solve::world::{Grid, Problem};

/// The most cells that are numbered.
const NUMBERED: [u32; 2] = [40, 60];

/// The part that a cell or a node has in a search. The greater is shown where cells share a block.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellStatus {
    #[default]
    Untouched,
    Expanded,
    Frontier,
    Path,
    Goal,
    Start,
}

/// The number that a numbered grid shows in each cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    Order,
    Discovery,
    G,
    H,
    F,
}

/// The numbers of a cell's first expansion, or else of its cheapest entry.
pub struct CellNumbers {
    pub order: Option<u64>,
    pub discovery: u64,
    pub g: Number,
    pub h: Number,
}

/// An observer that records what a search does to each cell of a map.
pub struct Coverage {
    marks: Vec<CellStatus>,
    /// The cells near the start, whose numbers are kept.
    pub(super) numbered: Window,
    pub(super) numbers: FxHashMap<u32, CellNumbers>,
    /// Where states have variables: those that were added, and how many of them each cell holds.
    states: Option<FxHashSet<State>>,
    state_bytes: usize,
    held: FxHashMap<u32, u64>,
    expanded: u64,
    discovered: u64,
}

impl Coverage {
    pub fn new(problem: &Problem, grid: &Grid) -> Self {
        Self {
            marks: vec![CellStatus::Untouched; grid.frame.cells()],
            numbered: Window::around(&grid.frame, problem.starts[0].expect_place(), NUMBERED),
            numbers: FxHashMap::default(),
            states: problem.has_variables().then(FxHashSet::default),
            state_bytes: 0,
            held: FxHashMap::default(),
            expanded: 0,
            discovered: 0,
        }
    }

    /// Marks the ends and the path, once the search is over.
    pub fn finish(&mut self, problem: &Problem, path: &[State]) {
        let mut mark = |state: &State, mark| self.marks[state.expect_place() as usize] = mark;
        path.iter().for_each(|state| mark(state, CellStatus::Path));
        problem.goal.states.iter().for_each(|state| mark(state, CellStatus::Goal));
        problem.starts.iter().for_each(|state| mark(state, CellStatus::Start));
    }

    /// How many states the fullest cell of a block holds, if that is more than one.
    pub(super) fn several_in(&self, window: &Window, block: usize) -> Option<u64> {
        let held = window.cells_of(block).take_while(|_| !self.held.is_empty()).filter_map(|cell| self.held.get(&cell));
        held.max().copied().filter(|&most| most > 1)
    }

    /// What there is to say of cells that hold several states.
    pub(super) fn crowding(&self) -> Option<String> {
        let (crowded, most) = (self.held.values().filter(|&&held| held > 1).count(), self.held.values().max()?);
        let verb = if crowded == 1 { "holds" } else { "hold" };
        (crowded > 0).then(|| format!("{} {verb} several states, at most {most}", count(crowded, "cell")))
    }

    /// The window of at `most` so many blocks that holds all the cells that the search touched.
    pub(super) fn window(&self, grid: &Grid, most: [u32; 2]) -> Window {
        let touched = (0..).zip(&self.marks).filter(|(_, mark)| **mark != CellStatus::Untouched);
        Window::holding(&grid.frame, touched.map(|(cell, _)| cell), most)
    }

    pub(super) fn mark_of(&self, window: &Window, block: usize) -> CellStatus {
        window.cells_of(block).map(|cell| self.marks[cell as usize]).max().unwrap_or_default()
    }
}

impl Observer for Coverage {
    fn added(&mut self, visit: Visit, _: u32, _: Arrival, _: bool) -> Result<(), Halt> {
        let (cell, Visit { g, h, state, .. }) = (visit.state.expect_place(), visit);
        let bytes = 2 * size_of::<State>() + state.heap_bytes();
        if self.states.as_mut().is_some_and(|states| states.insert(state)) {
            *self.held.entry(cell).or_default() += 1;
            self.state_bytes += bytes;
        }
        if self.numbered.block_of(cell).is_some() {
            let numbers =
                self.numbers.entry(cell).or_insert(CellNumbers { order: None, discovery: self.discovered, g, h });
            if numbers.order.is_none() && g < numbers.g {
                (numbers.g, numbers.h) = (g, h);
            }
        }
        if self.marks[cell as usize] == CellStatus::Untouched {
            self.marks[cell as usize] = CellStatus::Frontier;
            self.discovered += 1;
        }
        Ok(())
    }

    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        let cell = visit.state.expect_place();
        self.marks[cell as usize] = CellStatus::Expanded;
        self.expanded += u64::from(counted);
        if let Some(numbers) = self.numbers.get_mut(&cell).filter(|numbers| numbers.order.is_none()) {
            (numbers.order, numbers.g, numbers.h) = (counted.then_some(self.expanded), visit.g, visit.h);
        }
        Ok(())
    }

    fn restart(&mut self) {
        self.marks.fill(CellStatus::Untouched);
        self.numbers.clear();
        self.states.iter_mut().for_each(FxHashSet::clear);
        self.held.clear();
        (self.expanded, self.discovered, self.state_bytes) = (0, 0, 0);
    }

    fn bytes(&self) -> usize {
        self.marks.len() + self.state_bytes
    }
}
