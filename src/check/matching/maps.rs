//! Reads a map that a program printed with a number on some of its cells.

use super::items::ItemReader;
use crate::base::number::Number;
use crate::base::words::TokenKind;
use crate::solve::search::State;

/// The cells of the map that begins with the line of the token `at`, and the index of the token after it.
/// Lines without a letter or a digit, such as rules, may stand between its rows.
fn cells<'a>(item_reader: &ItemReader<'a>, at: usize) -> Option<(Vec<&'a str>, usize)> {
    let (printout, frame) = (item_reader.printout, item_reader.problem.space.geometry().frame()?);
    let (width, mut cells) = (frame.width as usize, Vec::new());
    (at == 0 || printout.kind(at - 1) == TokenKind::LineEnd).then_some(())?;
    for line in printout.lines(at..printout.len()).take(3 * frame.height as usize) {
        let text = printout.text_of(line.clone());
        // A list of lists may have the whole map on one line.
        let whole_map = || cells_in(text, frame.cells()).filter(|_| cells.is_empty() && text.contains("[["));
        match cells_in(text, width).or_else(whole_map) {
            Some(row) => cells.extend(row),
            None if cells.is_empty() || text.contains(char::is_alphanumeric) => return None,
            None => {}
        }
        if cells.len() == frame.cells() {
            return cells.iter().any(|cell| label(cell).is_some()).then_some((cells, line.end));
        }
    }
    None
}

pub fn map_end(item_reader: &ItemReader, at: usize) -> Option<usize> {
    cells(item_reader, at).map(|(_, end)| end)
}

/// The cells of a map in the order of their numbers. The error says how those fail to count up from 0 or 1.
///
/// A start or a goal that is in the search's `own` list may show its mark in place of its number.
pub fn numbered_cells(item_reader: &ItemReader, at: usize, own: &[State]) -> Result<Vec<u32>, String> {
    let (problem, cells) = (item_reader.problem, cells(item_reader, at).map_or(Vec::new(), |(cells, _)| cells));
    let mut numbered: Vec<(u64, u32)> =
        (0..).zip(&cells).filter_map(|(cell, text)| Some((label(text)?, cell))).collect();
    numbered.sort_unstable();
    let shows_mark = |cell: &u32| {
        let (text, mark) = (cells[*cell as usize], problem.space.geometry().map().map_or("", |map| map.drawn(*cell)));
        let is_end = || problem.starts.iter().chain(&problem.goal.states).any(|end| end.place() == Some(*cell));
        let is_mark = text.contains(char::is_alphabetic) || (text == mark && mark != ".");
        label(text).is_none() && is_mark && !text.contains("None") && is_end()
    };
    let own: Vec<u32> = own.iter().filter_map(State::place).collect();
    let marked: Vec<u32> = own.iter().copied().filter(shows_mark).collect();
    let counted_from = |first: u64| {
        let (mut list, mut marked) = (Vec::new(), marked.iter().copied());
        for &(label, cell) in &numbered {
            while first + (list.len() as u64) < label {
                let wanted = first + list.len() as u64;
                list.push(
                    marked.next().ok_or(format!("no cell of the map has the number {wanted}, but one has {label}"))?,
                );
            }
            if first + list.len() as u64 > label {
                return Err(format!("the number {label} is on more than one cell of the map"));
            }
            list.push(cell);
        }
        Ok(list.into_iter().chain(marked).collect::<Vec<u32>>())
    };
    match (counted_from(0), counted_from(1)) {
        (from_zero, _) if numbered.first().is_some_and(|(label, _)| *label == 0) => from_zero,
        (Ok(from_zero), Ok(from_one)) if from_one != own && from_zero.first() == own.first() => Ok(from_zero),
        (from_zero, from_one) => from_one.or_else(|error| from_zero.map_err(|_| error)),
    }
}

fn label(cell: &str) -> Option<u64> {
    let number = Number::parse(cell.trim_matches(|c: char| c.is_whitespace() || "()[]{}'\"".contains(c)))?;
    u64::try_from(number.as_whole()?).ok()
}

/// The cells of a line that has `count` of them, set apart by bars, commas or spaces.
fn cells_in(line: &str, count: usize) -> Option<Vec<&str>> {
    let is_rule = line.contains(['|', '+']) && line.chars().all(|c| "|+-=:".contains(c));
    if line.is_empty() || is_rule {
        return None;
    }
    let parted = |sign: char| {
        let inner = line.strip_suffix(sign).unwrap_or(line);
        inner.strip_prefix(sign).unwrap_or(inner).split(sign).take(count + 1).collect::<Vec<_>>()
    };
    let cells = match ['|', ','].into_iter().find(|&sign| line.contains(sign)) {
        Some(sign) => parted(sign),
        None => spaced(line).take(count + 1).collect(),
    };
    (cells.len() == count).then_some(cells)
}

/// A bracket may stand apart from what it holds, as in `[ 3]` and `[ ]`.
fn spaced(line: &str) -> impl Iterator<Item = &str> {
    let mut is_open = false;
    line.split_whitespace().filter(move |word| {
        let (opens, closes) = (word.chars().all(|c| c == '['), word.chars().all(|c| c == ']'));
        let was_open = std::mem::replace(&mut is_open, opens);
        !opens && (was_open || !closes)
    })
}
