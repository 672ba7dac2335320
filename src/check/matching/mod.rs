//! TODO

mod interned;
mod lists;
mod maps;
mod matcher;
mod numbers;
mod page;
mod pattern;
mod stated_costs;
mod styles;
mod trace;
mod vocabulary;

pub use interned::Interned;
pub use lists::{Layout, is_among};
pub use maps::numbered_cells;
pub use matcher::{Capture, Match, Matcher, Tolerance, has_sign_of, truth};
pub use numbers::{other_meanings, written};
pub use page::{Excerpt, Page, Unreadable, cleaned, overlap};
pub use pattern::{Node, Op, Setup, pattern};
pub use stated_costs::{StatedCost, StatedCosts};
pub use styles::likeliest;
pub use trace::{PrintedStep, StepReader, Trace};
pub use vocabulary::{Item, Vocabulary};
