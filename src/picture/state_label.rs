//! What a picture writes for a state.

use unicode_width::UnicodeWidthStr;

use super::boards::aligned_rows;
use super::text::padded;
use crate::base::source::wording::{safe_line, shorten};
use crate::check::model::Run;
use crate::lang::syntax::Key;
use crate::solve::search::State;

const MOST_LINES: usize = 30;
/// A long value is broken after a comma, into lines of about this width. No line is longer than the other.
const USUAL_WIDTH: usize = 40;
const MOST_WIDTH: usize = 200;

/// The text of the run's `show`, if it has one.
fn shown(run: &Run, state: &State) -> Option<String> {
    run.settings
        .get(&Key::Show)
        .filter(|_| !state.values().is_empty())
        .and_then(|_| run.problem.space.print(state).ok())
}

/// The state's place, and each of its values after its name.
fn named_parts(run: &Run, state: &State) -> Vec<String> {
    let space = &run.problem.space;
    if state.values().is_empty() {
        return vec![space.show(state)];
    }
    let place = state.place().map(|_| space.show(&state.bare()));
    let values =
        space.variable_names().into_iter().zip(state.values()).map(|(name, value)| format!("{name} = {value}"));
    place.into_iter().chain(values).collect()
}

/// The state within a sentence, such as `(1, 2), fuel = 3`.
pub fn state_name(run: &Run, state: &State) -> String {
    shown(run, state).filter(|text| !text.contains('\n')).unwrap_or_else(|| named_parts(run, state).join(", "))
}

/// Whether the run's `show` draws the state in several lines.
pub fn has_picture(run: &Run, state: &State) -> bool {
    shown(run, state).is_some_and(|text| text.contains('\n'))
}

/// What a node of a tree shows: a board's rows, the lines of a `show`, or the named parts of the state.
pub fn state_lines(run: &Run, state: &State) -> Vec<String> {
    if let Some(puzzle) = run.problem.space.geometry().board() {
        return aligned_rows(puzzle, state);
    }
    let lines: Vec<String> = match shown(run, state) {
        Some(text) if text.contains('\n') => text.lines().map(String::from).collect(),
        Some(line) => wrapped(&line),
        None => named_parts(run, state).iter().flat_map(|part| wrapped(part)).collect(),
    };
    let lines: Vec<String> = lines.iter().take(MOST_LINES).map(|line| safe_line(&shorten(line, MOST_WIDTH))).collect();
    if lines.len() <= 1 {
        return lines;
    }
    // Rows are centred, so they line up only if all are as long and no space is collapsed.
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    lines.iter().map(|line| padded(line, width).replace(' ', "\u{a0}")).collect()
}

/// Breaks `text` after commas, but not inside round brackets.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for piece in text.split_inclusive(", ") {
        let line = lines.last_mut().expect("there is a line");
        let is_in_pair = line.matches('(').count() > line.matches(')').count();
        if line.is_empty() || is_in_pair || line.width() + piece.width() <= USUAL_WIDTH {
            *line += piece;
        } else {
            lines.push(format!("  {piece}"));
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}
