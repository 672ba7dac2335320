//! A map's moves, costs and heuristic: in a sentence where one will do, and otherwise as numbers in its cells.

use super::document::Statement;
use super::words::{compass_note, gap, heuristic_name, one_for_each};
use crate::base::number::Number;
use crate::base::source::wording::series;
use crate::check::model::Run;
use crate::lang::syntax::Key;
use crate::picture::{CellNotes, Drawing, caption};
use crate::solve::search::State;
use crate::solve::world::{Blocker, CoordinateSystem, Grid};

/// A figure that is wider or higher than this, in pixels, has to be shrunk until its numbers cannot be read.
const LARGEST_FIGURE: (f64, f64) = (1000.0, 850.0);

/// A move that no wall blocks.
struct OpenMove {
    from: usize,
    to: usize,
    via: u32,
    /// `None` if `allow` forbids it.
    cost: Option<Number>,
}

/// A map that is being described.
struct MapStatement<'a> {
    run: &'a Run,
    grid: &'a Grid,
    notes: Vec<CellNotes>,
}

/// The figure, and what has to be said beside it. h is given if it `has_heuristic`, and `may_show_values` in the cells.
pub fn map_statement(run: &Run, grid: &Grid, has_heuristic: bool, may_show_values: bool) -> (Drawing, Vec<Statement>) {
    let mut map = MapStatement { run, grid, notes: vec![CellNotes::default(); grid.frame.cells()] };
    let mut statements = map.moves();
    let what = "say which moves are allowed, and what they cost";
    statements.push(map.costs().unwrap_or_else(|| gap(run, what, &[Key::Allow, Key::Cost, Key::Values])));
    if has_heuristic {
        let (formula, values) = (map.heuristic_formula(), may_show_values.then(|| map.estimates()).flatten());
        let said: Vec<Statement> = formula.into_iter().chain(values).collect();
        let is_missing = said.is_empty();
        statements
            .extend(said.into_iter().chain(is_missing.then(|| gap(run, "say how h is worked out", &[Key::Heuristic]))));
    }
    // The instructor's words may need the cells' own texts, which would otherwise be taken for costs.
    let has_gap = statements.iter().any(|statement| matches!(statement, Statement::Gap(_)));
    if has_gap && map.notes.iter().all(|notes| notes.top_left.is_none()) {
        (0..).zip(&mut map.notes).for_each(|(cell, notes)| notes.top_left = caption(&run.problem, grid, cell));
    }
    (Drawing::of_map(run, grid, &map.notes), statements)
}

impl MapStatement<'_> {
    fn open_cells(&self) -> impl Iterator<Item = u32> {
        (0..self.grid.frame.cells() as u32).filter(|&cell| !self.grid.is_wall(cell))
    }

    fn moves(&self) -> Vec<Statement> {
        let grid = self.grid;
        let pair =
            if grid.frame.coordinates.system == CoordinateSystem::RowCol { "row, column" } else { "column, row" };
        let moves = series(&Vec::from_iter(grid.moves.iter().map(|step| step.written())), "or");
        let has_walls = self.open_cells().count() < grid.frame.cells();
        let has_diagonals = grid.moves.iter().any(|step| step.is_diagonal());
        let corners = match grid.obstacles.open_corners {
            0 => "A diagonal move may pass walls on both sides.",
            1 => "A diagonal move needs one of the two cells beside it to be free.",
            _ => "A diagonal move needs both of the cells beside it to be free.",
        };
        let sentences = [
            Some(format!("A cell is written ({pair}), by the numbers at the edges of the map.")),
            Some(format!("A move goes {moves}.{}", compass_note(&grid.moves))),
            has_walls.then(|| "Dark cells are walls, which cannot be entered.".into()),
            (has_walls && has_diagonals).then(|| corners.into()),
            (has_walls && grid.moves.iter().any(|step| step.is_jump)).then(|| "A jump may pass over walls.".into()),
        ];
        sentences.into_iter().flatten().map(Statement::from).collect()
    }

    /// `None` if a cost fails, or the map has water, which blocks moves as no wall does.
    fn open_moves(&self) -> Option<Vec<OpenMove>> {
        let (problem, mut moves) = (&self.run.problem, Vec::new());
        for from in self.open_cells() {
            let state = State::Place(from);
            for choice in problem.space.moves(&state).ok()? {
                let via = choice.via;
                let cost = match problem.attempt(&state, choice).ok()? {
                    Ok(child) => Some(child.cost),
                    Err(Blocker::Wall) => continue,
                    Err(_) => None,
                };
                let to = self.grid.frame.beside(from, self.grid.moves[via as usize].step)?;
                moves.push(OpenMove { from: from as usize, to: to as usize, via, cost });
            }
        }
        self.grid.obstacles.water.is_none().then_some(moves)
    }

    fn costs(&mut self) -> Option<Statement> {
        let (moves, listed) = (self.open_moves()?, &self.grid.moves);
        let by = |key: &dyn Fn(&OpenMove) -> usize| {
            one_for_each(moves.iter().map(|step| Some((key(step), step.cost?))).collect::<Option<Vec<_>>>()?)
        };
        if let Some(costs) = by(&|_| 0) {
            return Some(format!("Every move costs {}.", costs.first().map_or(Number::ONE, |(_, cost)| *cost)).into());
        } else if let Some([(_, straight), (_, diagonal)]) =
            by(&|step| usize::from(listed[step.via as usize].is_diagonal())).as_deref()
        {
            return Some(format!("A diagonal move costs {diagonal}, and any other {straight}.").into());
        }
        let mut notes = vec![CellNotes::default(); self.notes.len()];
        let sentence = if let Some(costs) = by(&|step| step.via as usize) {
            let costs = costs.iter().map(|(via, cost)| format!("{} costs {cost}", listed[*via].name));
            return Some(format!("The move {}.", series(&Vec::from_iter(costs), "and")).into());
        } else if let Some(costs) = by(&|step| step.to) {
            costs.iter().for_each(|(cell, cost)| notes[*cell].top_left = Some(cost.to_string()));
            "The number at the top left of a cell is the cost of a move into it."
        } else if listed.iter().all(|step| !step.is_jump && !step.is_diagonal()) {
            for step in &moves {
                let side = listed[step.via as usize].step.eighths() / 2;
                notes[step.from].sides[side] = step.cost.map(|cost| cost.to_string());
            }
            "The number at a side of a cell is the cost of leaving the cell by that side. Where there is none, the move is not allowed."
        } else {
            return None;
        };
        self.show(notes).then(|| sentence.into())
    }

    fn heuristic_formula(&self) -> Option<Statement> {
        let meaning = match heuristic_name(self.run)? {
            "manhattan" => "the Manhattan distance, dx + dy",
            "euclidean" => "the straight-line distance, the square root of dx * dx + dy * dy",
            "chebyshev" => "the greater of dx and dy",
            "octile" => "the greater of dx and dy, plus the lesser times (the square root of 2, less 1)",
            _ => return None,
        };
        let several =
            if self.run.problem.goal.states.len() > 1 { " It is the least such value over the goals." } else { "" };
        let distances = "where dx and dy are the differences in column and in row between a cell and the goal";
        Some(format!("The heuristic h is {meaning}, {distances}.{several}").into())
    }

    fn estimates(&mut self) -> Option<Statement> {
        let mut notes = self.notes.clone();
        for cell in self.open_cells() {
            let h = self.run.problem.checked_estimate(&State::Place(cell)).ok()?;
            notes[cell as usize].bottom_right = Some(format!("h={h}"));
        }
        self.show(notes).then(|| "Each cell shows its value of h.".into())
    }

    /// Puts `notes` in the place of those so far, if they leave the figure small enough.
    fn show(&mut self, notes: Vec<CellNotes>) -> bool {
        let (width, height) = Drawing::of_map(self.run, self.grid, &notes).size;
        let fits = width <= LARGEST_FIGURE.0 && height <= LARGEST_FIGURE.1;
        if fits {
            self.notes = notes;
        }
        fits
    }
}
