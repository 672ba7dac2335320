//! Makes up problems under a suite's rules, and looks for those that tell a right program from a wrong one.
//!
//! A made-up problem is written out as a scenario, and compiled, searched and marked like any other.

mod counterexamples;
mod family;
mod fingerprint;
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

pub use counterexamples::CounterexampleSearch;
pub use family::{RulesId, Visibility};
pub use generator::ProblemGenerator;
pub use learning::{UnstatedPolicy, models};
pub use mutants::Mutant;
pub use output::{file_text, made_up_suite, pasted_scenario};
pub use plan::{SuitePlan, SuiteRequest, ordinary};
pub use problem::MadeUpProblem;
pub use text::MadeUpCase;
