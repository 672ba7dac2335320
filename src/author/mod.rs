//! The commands for whoever writes scenarios. Each is one function, from a job and its options to text or files.
//!
//! `init` starts a suite, `run` shows what a search does, `bless` writes its values into the file, and `fmt` lays the
//! file out. `audit` finds what a suite leaves open, and `generate` makes up scenarios that close those gaps, or
//! versions of a written question. `sheet` writes such a question out for paper.

pub mod audit;
mod bless;
mod fmt;
pub mod generate;
mod init;
mod run;
pub mod scenario_text;
pub mod scenarios;
pub mod sheet;

pub use bless::bless;
pub use fmt::fmt;
pub use init::init;
pub use run::{PictureFile, RunFormat, RunOptions, Show, run};
