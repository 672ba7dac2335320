//! The search rules of the language, written once, over any [`World`].

mod best_first;
mod frontier;
mod history;
mod ida_star;
mod limits;
mod outcome;
mod priority;
mod recycled;
mod rounds;
mod state;
mod store;
mod strategy;
mod traits;

pub use best_first::best_first;
pub use frontier::{BucketOrder, Buckets, Heap};
pub use history::{Event, History};
pub use ida_star::ida_star;
pub use limits::{GaveUp, Handover, Limit, Limits, MEGABYTE, Meter};
pub use outcome::{Counts, Halt, Outcome, Route};
pub use priority::{Decider, Sortable};
pub use recycled::{Recycled, Reusable, release_recycled};
pub use rounds::search_in_rounds;
pub use state::State;
pub use store::{Arena, Dense, Indexed, Paged, Reversible, Table};
pub use strategy::{Algorithm, Duplicates, Stop, Strategy, Tie, TieKey};
pub use traits::{Arrival, Cost, Entry, Frontier, NONE, Numbered, Observer, Outlook, Visit, Watcher, World};
