//! Tree to runs: imports, `use`, precedence, and lowering.

mod batches;
mod benchmark;
mod compiled_run;
mod cursor_scope;
mod expectation;
mod form;
mod input_templates;
mod protocol;
mod result_scope;
mod run_spec;
mod strategy;
mod suite;
mod visible_rules;

pub use batches::batches;
pub use compiled_run::CompiledRun;
pub use cursor_scope::{CursorScope, OfferedNames};
pub use run_spec::{Patch, RunSpec};
pub use suite::{Compiler, Suite};
