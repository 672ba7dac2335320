//! Tries a run again, alone, if it timed out without having had the processor.
//!
//! Under a timeout of 10 s, a program that needs 4 s gets only 3 s of a busy machine, and is ended. It then waits until
//! the other programs of the class have ended, and starts again. Only the shorter try counts against its deadline.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::signals::is_stopped;

/// Every running program shares this, but one that is tried again has it alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// The state of one submission's retries, with the time that does not count against its deadline.
#[derive(Default)]
pub struct Retries {
    is_retrying: Cell<bool>,
    /// `None` unless the last program timed out.
    last_timeout: Cell<Option<Timeout>>,
    /// A retry has timed out too. There are no more, so that a program which sleeps does not take twice the time.
    is_given_up: Cell<bool>,
    excused: Cell<Duration>,
}

/// The kind of a timeout, by how much of the processor the program had.
#[derive(Clone, Copy, PartialEq)]
pub enum Timeout {
    /// It had less than a fair share, so the machine may be at fault.
    Starved,
    Served,
}

impl Retries {
    /// `attempt` starts one program, from a new copy if it needs one. It is called once or twice.
    pub fn run<T>(&self, attempt: impl Fn() -> T) -> T {
        let (first, first_time) = self.timed(&attempt);
        if self.last_timeout.get() != Some(Timeout::Starved) || self.is_given_up.get() || is_stopped() {
            return first;
        }
        drop(first);
        self.is_retrying.set(true);
        let (second, second_time) = self.timed(&attempt);
        self.is_retrying.set(false);
        self.is_given_up.set(self.last_timeout.get().is_some());
        self.excuse(first_time.max(second_time));
        second
    }

    /// Also returns how long it took, without its waiting.
    fn timed<T>(&self, attempt: impl Fn() -> T) -> (T, Duration) {
        self.last_timeout.set(None);
        let (begun, excused) = (Instant::now(), self.excused());
        let outcome = attempt();
        (outcome, begun.elapsed().saturating_sub(self.excused() - excused))
    }

    /// Waits until `program` may run, and runs it.
    pub fn in_turn<T>(&self, program: impl FnOnce() -> T) -> T {
        let asked = Instant::now();
        let _alone = self.is_retrying().then(|| MACHINE.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!self.is_retrying()).then(|| MACHINE.read().unwrap_or_else(PoisonError::into_inner));
        self.excuse(asked.elapsed());
        program()
    }

    pub fn note(&self, timeout: Option<Timeout>) {
        self.last_timeout.set(timeout);
    }

    pub fn is_retrying(&self) -> bool {
        self.is_retrying.get()
    }

    /// The time by which the submission's deadline has moved.
    pub fn excused(&self) -> Duration {
        self.excused.get()
    }

    /// Moves the submission's deadline by `time`.
    pub fn excuse(&self, time: Duration) {
        self.excused.set(self.excused() + time);
    }
}
