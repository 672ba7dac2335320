//! `scn export sheet`: the runs of a scenario come in, and a question sheet and its key go out.
//!
//! Each run is put into words three times: its problem (`problem`), the rules of its search (`conventions`), and what
//! it expects (`questions`). `compose` makes one `document` of those, and says once what the runs share. `latex` and
//! `markdown` write it out. Begin at `compose`.

mod command;
mod compose;
mod conventions;
mod document;
mod latex;
mod map;
mod markdown;
mod problem;
mod questions;
mod words;

pub use command::{SheetFormat, SheetOptions, export_sheets};
