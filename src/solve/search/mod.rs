//! The search rules of the language, written once, over any [`World`].
//!
//! A [`World`], a [`Strategy`] and a [`Meter`] come in. A [`SearchOutcome`] goes out, or a [`Halt`] that says why the
//! search did not finish. An [`Observer`], such as [`History`], can watch each step.
//!
//! Begin with `traits.rs`, and then read the loop in `best_first.rs`. `frontier/` and `store/` have its open and
//! closed lists, and `ida_star.rs` is the one search that needs neither. `walk/` goes through all states of a world.
//!
//! An *entry* is a node of the search tree: a state with its g, h and depth. Its *link* is what the store needs to
//! find its path. `via` is always a move's index among the moves of its state.

mod algorithm;
mod beam;
mod best_first;
mod frontier;
mod history;
mod ida_star;
mod limits;
mod outcome;
mod paged_array;
mod priority;
mod recycled;
mod rounds;
mod state;
mod store;
mod strategy;
mod traits;
mod walk;

pub use algorithm::{Algorithm, Deepening, Objective, Rank, Ranking};
pub use best_first::best_first;
pub use frontier::{BucketFrontier, BucketOrder, HeapFrontier};
pub use history::{Event, History};
pub use ida_star::ida_star;
pub use limits::{EngineSwitch, Limits, MEGABYTE, Meter};
pub use outcome::{Counts, GaveUp, Halt, Limit, Route, SearchOutcome};
pub use priority::{DecidingRule, Sortable};
pub use recycled::{Recycled, Reusable, release_recycled};
pub use rounds::search_in_rounds;
pub use state::State;
pub use store::{ArenaStore, DenseStore, HashStore, Indexed, PagedStore, Reversible};
pub use strategy::{Duplicates, StopRule, Strategy, TieBreak, TieKey};
pub use traits::{
    Arrival, Cost, DropReason, Entry, Frontier, Lookahead, NONE, NumberedMove, Observer, SearchHooks, Visit, World,
};
pub use walk::{ArrayIndex, Contour, MOST_PLANNED, Walk, Walkable, WalkedMove};
