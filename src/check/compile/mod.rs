//! Turns a file into its runs: a source comes in, and a [`Suite`] goes out.
//!
//! ```text
//! rules course { heuristic manhattan }
//! scenario "a" { use course; grid "S.G"; case "b" { expect cost == 2 } }
//! ```
//!
//! This has one run, `a / b`. Its [`RunSpec`] is three layers of settings, `course`, `a` and `b`, of which a later
//! one wins. Lowering that gives a `Run`, and a `Protocol` for grading.
//!
//! Begin with [`Compiler::source`], which finds the runs, and then read [`RunSpec::lower`].

mod alternative;
mod batches;
mod benchmark;
mod call;
mod compiled_run;
mod cursor_scope;
mod expectation;
mod form;
mod found_runs;
mod input_templates;
mod loops;
mod protocol;
mod questions;
mod result_scope;
mod run_spec;
mod strategy;
mod suite;
mod visible_rules;

pub use alternative::Alternative;
pub use batches::batches;
pub use compiled_run::CompiledRun;
pub use cursor_scope::{CursorScope, OfferedNames};
pub use run_spec::{Patch, RunSpec};
pub use suite::{Compiler, Suite};
