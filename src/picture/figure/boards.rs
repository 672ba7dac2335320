//! A figure of the boards that a question gives.

use super::canvas::Canvas;
use super::drawing::*;
use crate::check::model::Run;
use crate::picture::state_label::state_lines;
use crate::solve::world::Puzzle;

const BETWEEN: f64 = 70.0;
const HEADING: f64 = 24.0;

/// The start and the goal, side by side.
pub fn draw(puzzle: &Puzzle) -> Canvas {
    let longest = puzzle.labels.last().map_or(String::new(), u64::to_string);
    let (mut canvas, side) = (Canvas::default(), (text_width(&longest, 22.0) + 16.0).max(52.0));
    let size = (side * f64::from(puzzle.frame.width) + 6.0, side * f64::from(puzzle.frame.height) + 6.0);
    for (state, heading, left) in [(&puzzle.start, "start", 0.0), (&puzzle.goal, "goal", size.0 + BETWEEN)] {
        canvas.text((left + size.0 / 2.0, 9.0), 14.0, INK, Font::Plain, heading);
        canvas.rectangle((left, HEADING), size, 7.0, outlined(PALE_GREY, GREY, 1.2));
        for (place, &tile) in (0..).zip(state.expect_board()).filter(|(_, tile)| **tile != 0) {
            let (col, row) = puzzle.frame.col_row(place);
            let (x, y) = (left + 3.0 + side * f64::from(col), HEADING + 3.0 + side * f64::from(row));
            canvas.rectangle((x + 2.5, y + 2.5), (side - 5.0, side - 5.0), 5.0, outlined(PAPER, INK, 1.2));
            canvas.text((x + side / 2.0, y + side / 2.0), 22.0, INK, Font::Bold, &puzzle.label(tile));
        }
    }
    let (tip, y) = (size.0 + BETWEEN - 16.0, HEADING + size.1 / 2.0);
    canvas.line(&[(size.0 + 16.0, y), (tip, y), (tip - 9.0, y - 7.0), (tip, y), (tip - 9.0, y + 7.0)], GREY, 2.0);
    canvas.size = (2.0 * size.0 + BETWEEN, HEADING + size.1);
    canvas
}

/// The first state of a problem that has no world to draw.
pub fn draw_start(run: &Run) -> Canvas {
    const LINE: f64 = 20.0;
    let (mut canvas, lines) = (Canvas::default(), state_lines(run, &run.problem.starts[0]));
    let width = lines.iter().map(|line| text_width(line, 17.0)).fold(40.0, f64::max) + 24.0;
    let height = LINE * lines.len() as f64 + 16.0;
    canvas.text((width / 2.0, 9.0), 14.0, INK, Font::Plain, "start");
    canvas.rectangle((0.0, HEADING), (width, height), 7.0, outlined(PAPER, INK, 1.2));
    for (row, line) in lines.iter().enumerate() {
        canvas.text((width / 2.0, HEADING + 18.0 + LINE * row as f64), 16.0, INK, Font::Monospace, line);
    }
    canvas.size = (width, HEADING + height);
    canvas
}
