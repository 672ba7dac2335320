//! Keeps the shortest ways that `distance(a, b)` has found, from one place to all or from all to one.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::lang::expr::{Fault, Value, fault};

/// Beyond this, all that is kept is forgotten.
const MOST_BYTES: usize = 128 << 20;

/// By place. `None` where there is no way.
pub type Lengths<T> = Arc<[Option<T>]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DistanceSource {
    From(u32),
    To(u32),
}

#[derive(Default)]
pub struct Distances<T>(Mutex<DistanceCache<T>>);

#[derive(Default)]
struct DistanceCache<T> {
    sweeps: FxHashMap<DistanceSource, Lengths<T>>,
    /// Where the last way began that was not known.
    last_origin: Option<u32>,
}

impl<T: Copy> Distances<T> {
    pub fn between(
        &self,
        from: u32,
        to: u32,
        sweep: impl FnOnce(DistanceSource) -> Result<Lengths<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let ways = [(DistanceSource::To(to), from), (DistanceSource::From(from), to)];
        if let Some(known) = ways.iter().find_map(|(sweep, other)| Some(kept.sweeps.get(sweep)?[*other as usize])) {
            return Ok(known);
        }
        // Mostly it is the far end that stays, as in `distance(here, goal)`. If the near end repeats, it is that.
        let (way, other) = ways[usize::from(kept.last_origin.replace(from) == Some(from))];
        let lengths = sweep(way)?;
        if kept.sweeps.len() * size_of_val(&*lengths) > MOST_BYTES {
            kept.sweeps.clear();
        }
        Ok(kept.sweeps.entry(way).or_insert(lengths)[other as usize])
    }
}

pub fn no_way(ends: &[Value]) -> Fault {
    fault(format!("there is no way from {} to {}, so they have no `distance`", ends[0], ends[1]))
}
