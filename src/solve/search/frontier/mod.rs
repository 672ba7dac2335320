//! The frontier, or open list: entries go in as they are generated, and come out in the strategy's order.
//!
//! `heap.rs` serves any order, and is the place to begin. `buckets.rs` is much quicker, for the orders that
//! `order.rs` can express. It sorts only the bucket whose turn it is, in `current.rs`.

mod buckets;
mod current;
mod heap;
mod order;

pub use buckets::BucketFrontier;
pub use heap::HeapFrontier;
pub use order::BucketOrder;
