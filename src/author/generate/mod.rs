//! Makes up problems under a suite's rules, and looks for those that tell a right program from a wrong one.
//!
//! A made-up problem is written out as a scenario, and compiled, searched and marked like any other.

mod candidate;
mod family;
mod hunt;
mod kinds;
mod model;
mod parts;
mod plan;
pub mod report;
mod suspects;
mod templates;
mod text;
mod variation;

pub use candidate::Candidate;
pub use family::{RulesId, Visibility};
pub use hunt::Hunt;
pub use model::{Model, Unstated, models};
pub use plan::{Order, Plan, ordinary};
pub use suspects::Suspect;
pub use text::{Case, file_text, made_up_suite, pasted_scenario};
