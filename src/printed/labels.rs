//! Finds the maps that a program printed with a number on some of their cells.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::page::{Company, Page};
use crate::number::Number;
use crate::search::State;
use crate::world::Frame;

/// By the first token of each.
pub struct LabelledMaps(FxHashMap<usize, LabelledMap>);

pub struct LabelledMap {
    /// The index of the token after it.
    pub end: usize,
    /// In reading order.
    labels: Vec<Option<u64>>,
}

struct Row {
    tokens: Range<usize>,
    labels: Vec<Option<u64>>,
}

impl LabelledMaps {
    pub fn new(page: &Page, frame: Option<&Frame>) -> Self {
        let mut maps = Self(FxHashMap::default());
        let Some(frame) = frame else { return maps };
        let (width, height) = (frame.width as usize, frame.height as usize);
        let mut block = Vec::new();
        for tokens in page.lines() {
            let text = page.text_of(tokens.clone());
            if let Some(labels) = labels_in(text, width) {
                block.push(Row { tokens, labels });
            } else if text.contains(char::is_alphanumeric) {
                maps.add(page, &std::mem::take(&mut block), height);
                // A list of lists may have the whole map on one line.
                let all = labels_in(text, width * height).filter(|_| text.contains("[["));
                maps.add(page, Option::as_slice(&all.map(|labels| Row { tokens, labels })), 1);
            }
        }
        maps.add(page, &block, height);
        maps
    }

    /// `rows` stand one below the other. A sentence above or below may have as many words as a row has cells.
    fn add(&mut self, page: &Page, mut rows: &[Row], height: usize) {
        let has_words = |row: &Row| page.onward(row.tokens.start) == Company::Words;
        while !rows.len().is_multiple_of(height) {
            rows = match rows {
                [rest @ .., last] if has_words(last) => rest,
                [first, rest @ ..] if has_words(first) => rest,
                _ => return,
            };
        }
        for map in rows.chunks(height) {
            let labels: Vec<Option<u64>> = map.iter().flat_map(|row| row.labels.iter().copied()).collect();
            if labels.iter().any(Option::is_some) {
                self.0.insert(map[0].tokens.start, LabelledMap { end: map[height - 1].tokens.end, labels });
            }
        }
    }

    pub fn at(&self, token: usize) -> Option<&LabelledMap> {
        self.0.get(&token)
    }
}

impl LabelledMap {
    /// The cells in the order of their numbers. The error says how those fail to count up from 0 or 1.
    pub fn cells(&self) -> Result<Vec<Option<State>>, String> {
        let mut cells: Vec<(u64, u32)> =
            self.labels.iter().zip(0..).filter_map(|(label, cell)| Some(((*label)?, cell))).collect();
        cells.sort_unstable();
        for (wanted, &(label, _)) in (cells[0].0.min(1)..).zip(&cells) {
            match label.cmp(&wanted) {
                Ordering::Less => return Err(format!("the number {label} is on more than one cell of the map")),
                Ordering::Greater => {
                    return Err(format!("no cell of the map has the number {wanted}, but one has {label}"));
                }
                Ordering::Equal => {}
            }
        }
        Ok(cells.into_iter().map(|(_, cell)| Some(State::Place(cell))).collect())
    }
}

/// The labels of a line that has `count` cells, set apart by bars, commas or spaces.
fn labels_in(line: &str, count: usize) -> Option<Vec<Option<u64>>> {
    let is_rule = line.contains(['|', '+']) && line.chars().all(|c| "|+-=:".contains(c));
    if line.is_empty() || is_rule {
        return None;
    }
    let parted = |sign: char| {
        let inner = line.strip_suffix(sign).unwrap_or(line);
        inner.strip_prefix(sign).unwrap_or(inner).split(sign).collect::<Vec<_>>()
    };
    let cells = match ['|', ','].into_iter().find(|&sign| line.contains(sign)) {
        Some(sign) => parted(sign),
        None => spaced(line),
    };
    let label = |cell: &&str| {
        let number = Number::parse(cell.trim_matches(|c: char| c.is_whitespace() || "()[]{}'\"".contains(c)))?;
        u64::try_from(number.as_whole()?).ok()
    };
    (cells.len() == count).then(|| cells.iter().map(label).collect())
}

/// A bracket may stand apart from what it holds, as in `[ 3]` and `[ ]`.
fn spaced(line: &str) -> Vec<&str> {
    let (mut cells, mut is_open) = (Vec::new(), false);
    for word in line.split_whitespace() {
        let (opens, closes) = (word.chars().all(|c| c == '['), word.chars().all(|c| c == ']'));
        if !opens && (is_open || !closes) {
            cells.push(word);
        }
        is_open = opens;
    }
    cells
}
