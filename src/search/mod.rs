//! The search rules of the language, written once, over any [`World`].

mod arena;
mod best_first;
mod buckets;
mod by_state;
mod heap;
mod history;
mod ida_star;
mod limits;
mod outcome;
mod spare;
mod strategy;
mod ticket;
mod traits;

pub use arena::Arena;
pub use best_first::best_first;
pub use buckets::{BucketOrder, Buckets};
pub use by_state::{Dense, Reversible, Table};
pub use heap::Heap;
pub use history::{Event, History};
pub use ida_star::ida_star;
pub use limits::{GaveUp, Limit, Limits, Meter};
pub use outcome::{Counts, Halt, Outcome, Route};
pub use spare::{MOST_KEPT, Reusable, Spare, release_spares};
pub use strategy::{Algorithm, Duplicates, Stop, Strategy, Tie, TieKey};
pub use ticket::{Decider, Sortable};
pub use traits::{Arrival, Cost, Entry, Frontier, NONE, Observer, State, Visit, Watcher, World};
