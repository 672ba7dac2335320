//! How numbers and entries are written in the page's data.

use indexmap::IndexSet;
use serde::Serialize;

use crate::base::number::Number;
use crate::solve::search::NONE;

/// For an entry that is missing, or a step that never comes.
pub const NEVER: i64 = -1;

/// A table of numbers as the engine prints them. Each g, h and f is an index into it.
#[derive(Default, Serialize)]
pub struct NumberTexts(IndexSet<String>);

impl NumberTexts {
    pub fn index_of(&mut self, number: Number) -> usize {
        self.0.insert_full(number.to_string()).0
    }
}

pub fn or_never(entry: Option<u32>) -> i64 {
    entry.filter(|&entry| entry != NONE).map_or(NEVER, i64::from)
}
