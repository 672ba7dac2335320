//! Caches the shortest distances that `distance(a, b)` has found, from one place to all or from all to one.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::lang::expr::{Fault, Value, fault};

/// The cache is emptied when it grows beyond this.
const MOST_BYTES: usize = 128 << 20;

/// The distance between one place and each other, by place. `None` where there is no path.
pub type Lengths<T> = Arc<[Option<T>]>;

/// The fixed end of a single-source search, which runs forwards from a place or backwards to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DistanceSource {
    From(u32),
    To(u32),
}

/// A cache of single-source searches, which threads can share.
#[derive(Default)]
pub struct Distances<T>(Mutex<DistanceCache<T>>);

/// The searches that have been run.
#[derive(Default)]
struct DistanceCache<T> {
    by_source: FxHashMap<DistanceSource, Lengths<T>>,
    /// The `from` of the last query that missed the cache.
    last_origin: Option<u32>,
}

impl<T: Copy> Distances<T> {
    /// The distance, or `None` if there is no path. `search` is run only if no cached search has the answer.
    pub fn between(
        &self,
        from: u32,
        to: u32,
        search: impl FnOnce(DistanceSource) -> Result<Lengths<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lengths) = cache.by_source.get(&DistanceSource::To(to)) {
            return Ok(lengths[from as usize]);
        } else if let Some(lengths) = cache.by_source.get(&DistanceSource::From(from)) {
            return Ok(lengths[to as usize]);
        }
        // Mostly it is the far end that stays, as in `distance(here, goal)`. If the near end repeats, it is that.
        let origin_repeats = cache.last_origin.replace(from) == Some(from);
        let (source, other) =
            if origin_repeats { (DistanceSource::From(from), to) } else { (DistanceSource::To(to), from) };
        let lengths = search(source)?;
        if cache.by_source.len() * size_of_val(&*lengths) > MOST_BYTES {
            cache.by_source.clear();
        }
        Ok(cache.by_source.entry(source).or_insert(lengths)[other as usize])
    }
}

pub fn no_way(ends: &[Value]) -> Fault {
    fault(format!("there is no way from {} to {}, so they have no `distance`", ends[0], ends[1]))
}
