//! The states along a path in plain characters: a puzzle's boards, or whatever `show` draws.

use unicode_width::UnicodeWidthStr;

use super::text::padded;
use crate::base::source::wording::safe_line;
use crate::lang::expr::Fault;
use crate::solve::search::{Route, State};
use crate::solve::world::{Problem, Puzzle};

const LINE_WIDTH: usize = 96;
const MOST_BOARDS: usize = 120;
const GAP: &str = "    ";

pub fn aligned_rows(puzzle: &Puzzle, state: &State) -> Vec<String> {
    let width = puzzle.labels.last().map_or(1, |label| label.to_string().len());
    let row = |tiles: Vec<String>| tiles.iter().map(|tile| format!("{tile:>width$}")).collect::<Vec<_>>().join(" ");
    puzzle.rows(state.expect_board()).into_iter().map(row).collect()
}

/// The boards along `route`, each under the move that leads to it.
pub fn boards_side_by_side(problem: &Problem, puzzle: &Puzzle, route: &Route) -> Result<String, Fault> {
    let mover = if puzzle.names_blank { "blank" } else { "tile" };
    let legend = format!("each board is under the {mover}'s move that leads to it");
    side_by_side(problem, route, &legend, |state| Ok(aligned_rows(puzzle, state)))
}

/// The states along `route` as `show` draws them, each under the move that leads to it.
pub fn shown_states(problem: &Problem, route: &Route) -> Result<String, Fault> {
    let lines = |state: &State| Ok(problem.space.print(state)?.lines().map(safe_line).collect());
    side_by_side(problem, route, "each state is under the move that leads to it", lines)
}

fn side_by_side(
    problem: &Problem,
    route: &Route,
    legend: &str,
    lines: impl Fn(&State) -> Result<Vec<String>, Fault>,
) -> Result<String, Fault> {
    let headings = ["start".into()].into_iter().chain(problem.moves_along(route)?);
    let boards = problem.states_along(route)?.into_iter().zip(headings).take(MOST_BOARDS);
    let columns: Vec<Vec<String>> = boards
        .map(|(state, heading)| Ok([vec![safe_line(&heading)], lines(&state)?].concat()))
        .collect::<Result<_, Fault>>()?;
    let width = columns.iter().flatten().map(|line| line.width()).max().unwrap_or(0);
    let mut text = String::new();
    for band in columns.chunks(((LINE_WIDTH + GAP.len()) / (width + GAP.len())).max(1)) {
        for line in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = band.iter().map(|column| padded(column.get(line).map_or("", String::as_str), width));
            text += cells.collect::<Vec<_>>().join(GAP).trim_end();
            text.push('\n');
        }
        text.push('\n');
    }
    text += legend;
    if route.moves.len() >= MOST_BOARDS {
        text += &format!("; these are the first {MOST_BOARDS} of {}", route.moves.len() + 1);
    }
    Ok(text)
}
