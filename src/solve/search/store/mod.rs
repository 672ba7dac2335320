//! What a search remembers of the states that it has met, and of the ways back from them.

mod arena;
mod by_state;
mod paged;
mod tree;

pub use arena::ArenaStore;
pub use by_state::{DenseStore, HashStore, Reversible};
pub use paged::{Indexed, PagedStore};
