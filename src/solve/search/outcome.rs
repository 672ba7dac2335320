//! How a search ends.

use super::state::State;
use crate::base::number::Number;
use crate::lang::expr::Fault;

/// The result of a search that ran to its end, with a path or without.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchOutcome {
    pub route: Option<Route>,
    pub counts: Counts,
}

/// A path from a start to a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub start: State,
    /// Each by its index among the moves of the state that it leaves.
    pub moves: Vec<u32>,
    pub cost: Number,
}

/// The counters of one search, which a scenario can `expect`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub expanded: u64,
    pub generated: u64,
    /// States that were added for the first time.
    pub discovered: u64,
    /// Entries taken from the frontier, whether expanded or dropped.
    pub popped: u64,
    pub max_frontier: u64,
    pub max_depth: u32,
}

impl Counts {
    /// The measure of effort that limits and budgets use.
    #[inline]
    pub fn work(&self) -> u64 {
        self.expanded + self.generated
    }
}

/// Why a search did not run to its end. None of these means "no path".
#[derive(Clone, Debug)]
pub enum Halt {
    GaveUp(Box<GaveUp>),
    /// An expression failed on a move or a state.
    Failed(Fault),
    /// An engine met something that it cannot represent, or gave way to a faster one. Another starts afresh.
    Unfit,
    /// The observer has seen enough.
    Stopped,
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

/// Which of the [`Limits`](super::Limits) a search has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Expanded,
    Seconds,
    Megabytes,
    Work,
}

/// The limit that ended a search, and how far the search had come.
#[derive(Clone, Debug)]
pub struct GaveUp {
    pub limit: Limit,
    pub expanded: u64,
    pub generated: u64,
    /// An expression met the limit, so the counts are not known.
    pub is_inside_step: bool,
}
