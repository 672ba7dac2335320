//! Rival conventions, and why a run fails.
//!
//! A rival is the run's own settings with one replaced, lowered again over the same map. Nothing
//! here searches or checks in a way of its own.

mod budget;
mod diagnosis;
mod explanation;
mod inquiry;
mod rivals;

pub use budget::{Budget, Trial, expected_expansions};
pub use diagnosis::diagnose;
pub use explanation::{Explanation, Fit};
pub use inquiry::{Standing, explain};
pub use rivals::{Change, Convention, Rival, Rivals};
