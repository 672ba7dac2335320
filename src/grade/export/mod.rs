//! `scn export`: a course comes in, and goes out in a form that can be graded elsewhere.
//!
//! [`tests`] writes each run's input and answer as plain files. [`gradescope`] writes a zip file with `scn` itself, the
//! scenarios, a `setup_script`, a new `scn.toml` (`config_text`) and the `solution`. [`handout`] writes what students
//! may have.

mod archive;
mod binary;
mod config_text;
mod exam;
mod gradescope;
mod handout;
mod plain;
mod setup_script;
mod solution;

pub use gradescope::{GradescopeOptions, gradescope};
pub use handout::handout;
pub use plain::tests;
