//! Text to board.

use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Sources, Span, Text};
use crate::lang::expr::load_text;
use crate::lang::syntax::{Expr, ExprKind, Settings};
use crate::solve::world::rows::{RowFormat, TITLE_HELP, common_width, rows, split_row};

const SIDES: std::ops::RangeInclusive<usize> = 2..=10;

/// A board as it is written. The blank is 0.
pub struct WrittenBoard {
    pub width: usize,
    pub height: usize,
    /// The number on each tile in reading order, with where it is written.
    pub tiles: Vec<(u64, Span)>,
    pub blank: String,
}

pub fn written_board(expr: &Expr, settings: &Settings, sources: &Sources) -> Result<WrittenBoard, Diagnostic> {
    match &settings.resolve(expr).kind {
        ExprKind::Text(text) => board(&load_text(text, settings, sources)?),
        _ => Err(Diagnostic::at(&expr.span, "a board is written as text")
            .help("put it in quotes: `\"1 2 3 / 4 5 6 / 7 8 -\"`")),
    }
}

fn board(text: &Text) -> Result<WrittenBoard, Diagnostic> {
    if text.raw().len() > 1 << 20 {
        return Err(Diagnostic::at(&text.span, "this text is far too long for a board"));
    }
    let rows = rows(text, RowFormat::Board);
    let (mut words, mut cells, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    for row in &rows {
        split_row(text, row, RowFormat::Board, &mut cells)?;
        widths.push(cells.len());
        words.extend(&cells);
    }
    let (width, height) = match (common_width(text, &rows, &widths, "tile")?, rows.len()) {
        (all, 1) if all.isqrt().pow(2) == all => (all.isqrt(), all.isqrt()),
        size => size,
    };
    if !SIDES.contains(&width) || !SIDES.contains(&height) {
        return Err(Diagnostic::at(
            &text.span,
            format!("this board is {width} by {height}, but a side must have 2 to 10 tiles"),
        )
        .help("put a space between tiles, and `/` or a line end between rows"));
    }
    let mut board = WrittenBoard { width, height, tiles: Vec::new(), blank: String::new() };
    for (index, word) in words.into_iter().enumerate() {
        let span = text.span_of(word);
        let is_size_line = || widths[0] <= 2 && board.tiles.first().is_some_and(|first| first.0 as usize == height - 1);
        let with_title_help = |error: Diagnostic, applies: bool| if applies { error.help(TITLE_HELP) } else { error };
        let Some(tile) = tile(word) else {
            let error = Diagnostic::at(&span, format!("{} is not a tile", quote(word)));
            let error = error.note("tiles are positive whole numbers, and the blank is `-`, `_`, `.` or `0`");
            return Err(with_title_help(error, index == 0 && rows.len() > 1));
        };
        if let Some((_, first)) = board.tiles.iter().find(|(other, _)| *other == tile) {
            let message = if tile == 0 {
                "this board has two blanks".into()
            } else {
                format!("tile {tile} is on the board twice")
            };
            return Err(with_title_help(
                Diagnostic::error(message).label(&span, "again here").label(first, "first here"),
                is_size_line(),
            ));
        } else if tile == 0 {
            board.blank = if word.len() == 1 { word.into() } else { "0".into() };
        }
        board.tiles.push((tile, span));
    }
    if board.blank.is_empty() {
        return Err(Diagnostic::at(&text.span, "this board has no blank").help("write it as `-`, `_`, `.` or `0`"));
    }
    Ok(board)
}

/// The number of a tile, or 0 for the blank.
pub fn tile(word: &str) -> Option<u64> {
    if matches!(word, "-" | "_" | ".") { Some(0) } else { Number::parse(word)?.as_whole()?.try_into().ok() }
}
