//! Makes up problems under a suite's rules, and looks for those that tell a right program from a wrong one.
//!
//! Compiled runs come in as examples, and scenarios go out: for `scn generate`, the audit and grading. A made-up
//! problem is written out as a scenario, and compiled, searched and marked like any other.
//!
//! Say that the examples are maps under `ties fifo`, and expect `expanded`:
//!
//! 1. `learning.rs` makes a [`ProblemGenerator`] of them: the map may vary, and `expanded` is to be expected.
//! 2. `mutants.rs` lists wrong programs, such as the one with `ties lifo`.
//! 3. `counterexamples.rs` draws and changes maps until that mutant prints another count, and shrinks the map.
//! 4. `plan.rs` chooses the scenarios of the suite, and `output.rs` writes them.
//!
//! `versions` draws the same parts for another end: a written question, again and again and as hard.

pub mod command;
mod counterexamples;
mod family;
mod fingerprint;
mod generated_file;
mod generator;
mod kinds;
mod learning;
mod mutants;
mod output;
mod plan;
mod problem;
mod problem_parts;
pub mod report;
mod templates;
mod text;
mod varying_parts;
mod versions;

pub use counterexamples::CounterexampleSearch;
pub use family::{RulesId, Visibility};
pub use generator::ProblemGenerator;
pub use learning::{UnstatedPolicy, learn_generators};
pub use mutants::Mutant;
pub use output::{file_text, made_up_suite, pasted_scenario};
pub use plan::{SuitePlan, SuiteRequest, ordinary_problem};
pub use problem::MadeUpProblem;
pub use text::MadeUpCase;
pub use versions::MOST_VERSIONS;
