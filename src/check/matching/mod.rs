//! Finds numbers, states, moves and the steps of a trace in free text.
//!
//! In go a text and a form, such as `cost: {cost}`. Out come the places where the form matches, with the tokens of each
//! field. `evaluate` reads an expected trace this way, and `answer` a student's output.
//!
//! Begin at `printout`, which has the tokens; then `pattern`, which compiles the form; then `matcher`.

mod interned;
mod items;
mod lists;
mod maps;
mod matcher;
mod numbers;
mod omitted;
mod pattern;
mod printout;
mod stated_costs;
mod styles;
mod trace;
mod transitions;

pub use interned::Interned;
pub use items::{ItemReader, PrintedItem};
pub use lists::{ListLayout, is_among};
pub use maps::numbered_cells;
pub use matcher::{Capture, Match, Matcher, Tolerance};
pub use numbers::{other_meanings, written};
pub use omitted::Omitted;
pub use pattern::{PatternNode, PatternOp, PatternOptions, pattern};
pub use printout::{OutputText, Printout, Unreadable, cleaned, overlap};
pub use stated_costs::{StatedCost, StatedCosts};
pub use styles::likeliest;
pub use trace::{PrintedStep, StepReader, Trace};
pub use transitions::{has_sign_of, truth};
