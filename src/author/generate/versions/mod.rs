//! Versions of a written question: a whole scenario with its cases, again and again with another problem.
//!
//! 1. `question` takes a scenario, and asks its world for the parts that are drawn again.
//! 2. `outcome` works out what one run gives, and `demands` says where a version's runs fall short of the example's.
//! 3. `search` draws a version, and changes it little by little until it meets every demand.
//! 4. `text` writes it as a scenario.

mod demands;
mod outcome;
mod question;
mod search;
mod text;

pub use search::{MOST_VERSIONS, Versions};
pub use text::file_text;
