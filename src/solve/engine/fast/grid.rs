//! A grid in tables and whole numbers.

use std::ops::Range;
use std::rc::Rc;

use super::bands::{BAND, Bands};
use super::octants::{linear_forms, octant};
use super::price::Price;
use super::squares::{Square, squares};
use crate::base::number::Number;
use crate::solve::engine::bits::SetBits;
use crate::solve::engine::scale::Scale;
use crate::solve::search::{ArrayIndex, Entry, Halt, Lookahead, Reversible, State, Walkable, World};
use crate::solve::world::{
    CellField, CellKinds, CellRole, CoordinateFrame, Direction, EvalContext, Grid, Input, Problem, TABLE_EFFORT,
};

const MOVES: usize = 8;
const MOST_GOALS: usize = 16;
/// The cost of a move that `allow` forbids.
const FORBIDDEN: u32 = u32::MAX - 1;
/// The cost of a move whose expressions fail. Adding it overflows, so the search is unfit.
const FAILS: u32 = u32::MAX;

/// A grid of up to eight moves, whose costs depend only on the move and the two cells' texts.
pub struct FastGrid {
    squares: Rc<[Square]>,
    frame: CoordinateFrame,
    /// A state is a cell's number in these.
    bands: Bands,
    steps: Vec<Direction>,
    /// What each move adds to a state, wrapping, from each row of a band.
    offsets: [[u32; MOVES]; BAND],
    /// Whether there are more than four.
    has_many_moves: bool,
    /// The cells from which every offset stays within the array.
    interior: Range<u32>,
    /// A row for each pair of kinds that matters: at `from * strides[0] + to * strides[1]`.
    costs: Vec<[u32; MOVES]>,
    strides: [usize; 2],
    starts: Vec<u32>,
    /// The first goal is kept apart, as it is mostly the only one.
    goal: FastGoal,
    other_goals: Vec<FastGoal>,
    scale: Scale,
}

/// A goal cell, with the heuristic towards it.
struct FastGoal {
    cell: u32,
    col: i32,
    row: i32,
    /// By octant: an `OctileFormula` in whole units.
    forms: [[u32; 3]; 8],
}

impl FastGrid {
    /// `None` if the costs or the heuristic do not fit tables, or the tables would be slow to fill.
    pub fn new(problem: &Problem, grid: &Grid) -> Option<Self> {
        let effort = problem.effort();
        if grid.moves.len() > MOVES || problem.goal.states.len() > MOST_GOALS || effort > 10_000 {
            return None;
        }
        let goal_cells = problem.goal.states.iter().map(State::expect_place);
        let forms: Vec<_> = goal_cells
            .clone()
            .map(|goal| linear_forms(&problem.heuristic.term, &grid.frame, goal))
            .collect::<Option<_>>()?;
        let [from_kinds, to_kinds] = kinds_that_matter(problem, grid)?;
        let pairs = from_kinds * to_kinds;
        if pairs > grid.frame.cells().max(16) || pairs * grid.moves.len() * effort > TABLE_EFFORT {
            return None;
        }
        // Any cell of a kind stands for all of them.
        let sample = |kind: usize| grid.map.kinds[kind].first;
        let mut prices = Vec::with_capacity(pairs * grid.moves.len());
        for pair in 0..pairs {
            let places = [sample(pair / to_kinds), sample(pair % to_kinds)];
            for via in 0..grid.moves.len() as u32 {
                prices.push(Price::at(problem, &EvalContext { places, via, ..EvalContext::default() }));
            }
        }
        let coefficients = forms.as_flattened().as_flattened().iter().copied();
        let scale = Scale::WHOLE.refined(prices.iter().filter_map(|price| price.cost()).chain(coefficients))?;
        let units = |value: Number| scale.units(value).filter(|&units| units < FORBIDDEN).unwrap_or(FAILS);

        let mut costs = vec![[FORBIDDEN; MOVES]; pairs];
        for (row, prices) in costs.iter_mut().zip(prices.chunks(grid.moves.len())) {
            for (entry, price) in row.iter_mut().zip(prices) {
                *entry = match *price {
                    Price::Cost(cost) => units(cost),
                    Price::Forbidden => FORBIDDEN,
                    Price::Fails => FAILS,
                };
            }
        }

        let bands = Bands::new(&grid.frame);
        let mut goals = Vec::new();
        for (cell, forms) in goal_cells.zip(forms) {
            let (col, row) = grid.frame.col_row(cell);
            let forms = forms.map(|form| form.map(units));
            goals.push(FastGoal { cell: bands.number((col, row)), col: col as i32, row: row as i32, forms });
        }
        let (mut offsets, mut margin) = ([[0; MOVES]; BAND], 0);
        for (within, offsets) in offsets.iter_mut().enumerate() {
            for (offset, step) in offsets.iter_mut().zip(&grid.moves) {
                let distance = bands.offset(within, step.step);
                *offset = distance as u32;
                margin = margin.max(u32::try_from(distance.unsigned_abs()).ok()?);
            }
        }
        Some(Self {
            squares: squares(grid),
            frame: grid.frame,
            bands,
            steps: grid.moves.iter().map(|step| step.step).collect(),
            offsets,
            has_many_moves: grid.moves.len() > 4,
            interior: margin..(Bands::count(&grid.frame) as u32).saturating_sub(margin),
            costs,
            strides: [if from_kinds > 1 { to_kinds } else { 0 }, usize::from(to_kinds > 1)],
            starts: problem.starts.iter().map(|start| bands.number(grid.frame.col_row(start.expect_place()))).collect(),
            goal: goals.swap_remove(0),
            other_goals: goals,
            scale,
        })
    }

    #[inline(always)]
    fn cost(&self, cell: u32, via: usize, child: u32) -> u32 {
        let kind = |cell: u32| usize::from(self.squares[cell as usize].kind);
        match &self.costs[..] {
            [only] => only[via % MOVES],
            rows => rows[kind(cell) * self.strides[0] + kind(child) * self.strides[1]][via % MOVES],
        }
    }

    /// A bit for each of the first `N` moves, open or not, that has a real cost and a child that will be rejected.
    #[inline(always)]
    fn rejected_moves<const N: usize>(
        &self,
        entry: &Entry<Self>,
        cost: impl Fn(usize, u32) -> u32,
        lookahead: &impl Lookahead<Self>,
    ) -> u32 {
        let mut bits = 0;
        for via in 0..N {
            let child = entry.state.wrapping_add(self.offsets[entry.state as usize % BAND][via]);
            let cost = cost(via, child);
            // A sum that wraps is too low, which only keeps its move in.
            bits |= u32::from((cost < FORBIDDEN) & lookahead.will_reject(&child, entry.g.wrapping_add(cost))) << via;
        }
        bits
    }
}

/// For each end of a move, how many kinds of cell its price tells apart; `None` if it needs more than kinds.
fn kinds_that_matter(problem: &Problem, grid: &Grid) -> Option<[usize; 2]> {
    let mut kinds = [1, 1];
    for input in problem.cost.term.inputs().into_iter().chain(problem.allow.term.inputs()) {
        match input {
            Input::Heading(_) | Input::Jump(_) | Input::Diagonal | Input::Direction => {}
            Input::Cell(role, CellField::Text | CellField::Value) if matches!(grid.map.cells, CellKinds::Narrow(_)) => {
                kinds[usize::from(*role == CellRole::To)] = grid.map.kinds.len();
            }
            _ => return None,
        }
    }
    Some(kinds)
}

impl FastGoal {
    #[inline(always)]
    fn estimate(&self, col: i32, row: i32) -> u64 {
        let (right, down) = (self.col - col, self.row - row);
        let (dx, dy) = (right.unsigned_abs(), down.unsigned_abs());
        let [constant, straight, diagonal] = self.forms[octant(right, down)].map(u64::from);
        constant + straight * u64::from(dx.abs_diff(dy)) + diagonal * u64::from(dx.min(dy))
    }
}

impl World for FastGrid {
    type State = u32;
    type Cost = u32;
    type Move = u32;
    type Moves = SetBits;

    fn starts(&self) -> &[u32] {
        &self.starts
    }

    #[inline(always)]
    fn is_goal(&self, cell: &u32) -> Result<bool, Halt> {
        Ok(*cell == self.goal.cell || self.other_goals.iter().any(|goal| goal.cell == *cell))
    }

    #[inline(always)]
    fn moves(&self, entry: &Entry<Self>, lookahead: &impl Lookahead<Self>) -> Result<(SetBits, u64), Halt> {
        let square = self.squares[entry.state as usize];
        let open = u32::from(square.moves);
        if !lookahead.allows_pruning() || !self.interior.contains(&entry.state) {
            return Ok((SetBits(open), 0));
        }
        let rows = &self.costs[usize::from(square.kind) * self.strides[0]..];
        let by_kind = |via: usize, child: u32| rows[usize::from(self.squares[child as usize].kind)][via];
        let rejected = open
            & match (self.has_many_moves, self.strides[1], &rows[0]) {
                (true, 0, row) => self.rejected_moves::<MOVES>(entry, |via, _| row[via], lookahead),
                (false, 0, row) => self.rejected_moves::<4>(entry, |via, _| row[via], lookahead),
                (true, ..) => self.rejected_moves::<MOVES>(entry, by_kind, lookahead),
                (false, ..) => self.rejected_moves::<4>(entry, by_kind, lookahead),
            };
        Ok((SetBits(open & !rejected), rejected.count_ones().into()))
    }

    #[inline(always)]
    fn target(&self, cell: &u32, &via: &u32) -> Result<Option<u32>, Halt> {
        Ok(Some(cell.wrapping_add(self.offsets[*cell as usize % BAND][via as usize % MOVES])))
    }

    #[inline(always)]
    fn price(&self, cell: &u32, &via: &u32, child: &u32) -> Result<Option<u32>, Halt> {
        Ok(Some(self.cost(*cell, via as usize, *child)).filter(|&cost| cost != FORBIDDEN))
    }

    #[inline(always)]
    fn estimate(&self, cell: &u32) -> Result<u32, Halt> {
        let (col, row) = self.bands.col_row(*cell);
        let (col, row) = (col as i32, row as i32);
        let mut least = self.goal.estimate(col, row);
        for goal in &self.other_goals {
            least = least.min(goal.estimate(col, row));
        }
        Ok(least.min(FAILS.into()) as u32)
    }

    fn exact_state(&self, cell: &u32) -> State {
        let (col, row) = self.bands.col_row(*cell);
        State::Place(row * self.frame.width + col)
    }

    fn exact_cost(&self, cost: u32) -> Number {
        self.scale.number(cost)
    }
}

impl Walkable for FastGrid {
    type Index = ArrayIndex;
}

impl Reversible for FastGrid {
    #[inline(always)]
    fn number(cell: &u32) -> u64 {
        (*cell).into()
    }

    fn origin(&self, cell: &u32, via: u32) -> u32 {
        cell.wrapping_add(self.bands.offset(*cell as usize % BAND, -self.steps[via as usize]) as u32)
    }
}
