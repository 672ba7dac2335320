//! The store, or closed list: given a state, it says what is known of it, and given an entry, the path to it.
//!
//! | Store | Finds a state by | Finds a path by | Engine |
//! |---|---|---|---|
//! | [`ArenaStore`] | a hash map | a tree of entries | plain; begin here |
//! | [`PagedStore`] | an array, made page by page | a tree of entries | general |
//! | [`DenseStore`] | an array | undoing moves | grid |
//! | [`HashStore`] | open addressing | undoing moves | puzzle |

mod arena;
mod by_state;
mod paged;
mod tree;

pub use arena::ArenaStore;
pub use by_state::{DenseStore, HashStore, Reversible};
pub use paged::{Indexed, PagedStore};
