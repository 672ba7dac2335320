//! Storage that a thread keeps from one search to the next, so that a short search is short.

use std::any::Any;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// More than this is freed, so that idle threads do not hold the memory of large searches.
const MOST_KEPT: usize = 160 << 20;

thread_local! {
    /// Idle storage with its size in bytes, the oldest first.
    static KEPT: RefCell<Vec<(Box<dyn Any>, usize)>> = const { RefCell::new(Vec::new()) };
}

/// Frees what this thread keeps.
pub fn release_recycled() {
    KEPT.take();
}

/// Storage that is worth keeping between searches, because it is slow to allocate.
pub trait Reusable: Default + 'static {
    fn held_bytes(&self) -> usize;
}

/// A `T` on loan from this thread's pool: the one used last, as it was left, or a new one. Dropping it gives it back.
pub struct Recycled<T: Reusable>(T);

impl<T: Reusable> Recycled<T> {
    pub fn take() -> Self {
        let kept = KEPT.with_borrow_mut(|kept| {
            let index = kept.iter().position(|(storage, _)| storage.is::<T>())?;
            kept.remove(index).0.downcast().ok()
        });
        Self(kept.map_or_else(T::default, |storage| *storage))
    }
}

impl<T: Reusable> Drop for Recycled<T> {
    fn drop(&mut self) {
        let bytes = self.0.held_bytes();
        KEPT.with_borrow_mut(|kept| {
            kept.push((Box::new(std::mem::take(&mut self.0)), bytes));
            while kept.iter().map(|(_, bytes)| bytes).sum::<usize>() > MOST_KEPT {
                kept.remove(0);
            }
        });
    }
}

impl<T: Reusable> Deref for Recycled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Reusable> DerefMut for Recycled<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
