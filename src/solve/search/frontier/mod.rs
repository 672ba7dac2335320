//! Where entries wait for their turn.

mod buckets;
mod current;
mod heap;
mod order;

pub use buckets::BucketFrontier;
pub use heap::HeapFrontier;
pub use order::BucketOrder;
