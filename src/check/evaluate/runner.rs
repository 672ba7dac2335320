//! Spreads runs over the current thread pool, within one memory limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::check::model::Run;
use crate::solve::search::{Limit, Limits, release_recycled};

/// How much has been begun and finished, for whoever wants to show it.
#[derive(Default)]
pub struct Progress {
    total: AtomicU64,
    done: AtomicU64,
}

impl Progress {
    /// Adds `count` jobs to the total.
    pub fn expect(&self, count: usize) {
        self.total.fetch_add(count as u64, Ordering::Relaxed);
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn done_and_total(&self) -> (u64, u64) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }
}

/// A runner does one job for each of many runs, in parallel.
#[derive(Clone, Default)]
pub struct Runner {
    pub limits: Limits,
    pub progress: Arc<Progress>,
}

impl Runner {
    /// What `job` gives for each run. It is told the run's index and limits, and also says at which
    /// limit it gave up, if it did.
    ///
    /// Runs that go together get equal shares of the memory. One that outgrows its share goes again
    /// with fewer beside it, and at last alone, so that no result depends on the number of threads.
    pub fn each<T: Send>(&self, runs: &[&Run], job: impl Fn(usize, Limits) -> (T, Option<Limit>) + Sync) -> Vec<T> {
        self.progress.expect(runs.len());
        let attempt = |index: usize, together: usize| {
            let limits = runs[index].limits.over(self.limits);
            let share = if together > 1 { self.limits.megabytes / together as f64 } else { f64::INFINITY };
            let (result, gave_up) = job(index, Limits { megabytes: limits.megabytes.min(share), ..limits });
            let is_final = gave_up != Some(Limit::Megabytes) || share >= limits.megabytes;
            if is_final {
                self.progress.advance();
            }
            is_final.then_some(result)
        };
        let mut together = rayon::current_num_threads().min(runs.len());
        let mut results: Vec<Option<T>> =
            (0..runs.len()).into_par_iter().with_max_len(4).map(|index| attempt(index, together)).collect();
        loop {
            let pending: Vec<usize> = (0..runs.len()).filter(|&index| results[index].is_none()).collect();
            if pending.is_empty() {
                return results.into_iter().flatten().collect();
            }
            together = (together / 4).clamp(1, pending.len());
            for group in pending.chunks(together) {
                rayon::broadcast(|_| release_recycled());
                let retried: Vec<Option<T>> = group.par_iter().map(|&index| attempt(index, together)).collect();
                group.iter().zip(retried).for_each(|(&index, result)| results[index] = result);
            }
        }
    }
}
