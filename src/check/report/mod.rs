//! What a check found, and one module for each format that it is written in.
//!
//! A [`Report`] comes in, and text goes out. Begin with `model.rs`, and then read `terminal.rs`. The other commands
//! also use [`render`] for their diagnostics, and the helpers of `json` and `junit` for their own reports.

mod diagnostic;
mod excerpt;
pub mod github;
pub mod json;
pub mod junit;
mod model;
mod palette;
pub mod terminal;

pub use diagnostic::{plain_text, render};
pub use model::{FileReport, Report, RunReport, Tally};
pub use palette::Palette;
