//! Where entries wait for their turn.

mod buckets;
mod current;
mod heap;
mod order;

pub use buckets::Buckets;
pub use heap::Heap;
pub use order::BucketOrder;
