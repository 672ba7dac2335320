//! Where a handout has its files.

use std::path::PathBuf;

use indexmap::IndexMap;

pub const SCENARIOS: &str = "scenarios";
/// No other file can have this name, as theirs have no `_` before a letter.
pub const QUESTIONS: &str = "_questions.scn";

/// The content of each file, by its path within the handout.
pub type Files = IndexMap<PathBuf, Vec<u8>>;
