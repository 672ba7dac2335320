//! Reads a program's answer out of all that it printed. `docs/reference/reading.md` has the rules.
//!
//! Take the form `cost: {cost}` and the output `Cost = 3` / `cost: inf`.
//!
//! 1. A `Printout` cuts the output into tokens, once. An `ItemReader` says which of them are states and moves.
//! 2. `pattern` compiles the form to two nodes: the word `cost`, and a number.
//! 3. The `matcher` finds that they match line 1, and that line 2 has the label but no number.
//! 4. `candidates` ranks the two, and `values` makes an [`Answer`] of the match.
//! 5. The [`AnswerReader`] returns a [`Reading`] for each. The one that counts comes first: here the unreadable line 2.
//!
//! The first three are in `check::matching`. Begin at `reader`. Nothing here knows what is right:
//! `mark` marks the readings, and holds the run for review if they disagree.

mod answer;
mod candidates;
mod cases;
mod denials;
mod json;
mod reader;
#[cfg(test)]
mod tests;
mod values;
mod writing;

pub use answer::{Answer, OrderOrigin};
pub use cases::{CaseAssignment, assignments};
pub use json::read_json;
pub use reader::{AnswerReader, Reading};
pub use writing::{ListStyle, SolvedRun, write_answers};
