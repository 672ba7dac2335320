//! Rival conventions, and why a run fails.
//!
//! A rival is the run's own settings with one replaced, lowered again over the same map. Nothing
//! here searches or checks in a way of its own.

mod budget;
mod change_search;
mod explanation;
mod hints;
mod rivals;

pub use budget::{Budget, TrialResult, expected_expansions};
pub use change_search::{CheckedRun, explain};
pub use explanation::{Explanation, FittingChange};
pub use hints::diagnose;
pub use rivals::{Change, Convention, Rival, Rivals};
