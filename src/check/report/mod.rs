//! What was found, and one module for each format that it is written in.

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
