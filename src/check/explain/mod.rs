//! Rival conventions, and why a run fails.
//!
//! A rival is the run's own settings with one replaced, lowered again over the same map. If a run expects
//! `expanded == 5` and gets 6, it is tried under `count_goal false`, `ties lifo` and every other rival, and then
//! under pairs of them. Those under which it passes are its [`Explanation`]. Nothing here searches or checks in a way
//! of its own.
//!
//! Begin with [`explain`]. `rivals.rs` lists what is tried, and [`diagnose`] adds the notes that need no rival.

mod budget;
mod change_search;
mod explanation;
mod hints;
mod rivals;

pub use budget::{Budget, TrialResult, expected_expansions};
pub use change_search::{CheckedRun, explain};
pub use explanation::{Explanation, FittingChange};
pub use hints::add_hints;
pub use rivals::{Change, Convention, Rival, Rivals};
