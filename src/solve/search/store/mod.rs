//! What a search remembers of the states that it has met, and of the ways back from them.

mod arena;
mod by_state;
mod paged;
mod tree;

pub use arena::Arena;
pub use by_state::{Dense, Reversible, Table};
pub use paged::{Indexed, Paged};
