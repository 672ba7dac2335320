//! Makes up problems under a suite's rules, and looks for those that tell a right program from a wrong one.
//!
//! A made-up problem is written out as a scenario, and compiled, searched and marked like any other.

pub mod command;
mod counterexamples;
mod family;
mod generated_file;
mod generator;
mod kinds;
mod mutants;
mod parts;
mod plan;
mod problem;
pub mod report;
mod templates;
mod text;
mod variation;

pub use counterexamples::CounterexampleSearch;
pub use family::{RulesId, Visibility};
pub use generator::{ProblemGenerator, UnstatedPolicy, models};
pub use mutants::Mutant;
pub use plan::{SuitePlan, SuiteRequest, ordinary};
pub use problem::MadeUpProblem;
pub use text::{MadeUpCase, file_text, made_up_suite, pasted_scenario};
