//! When a search gives up.

use std::time::Duration;

use super::outcome::{Counts, GaveUp, Halt, Limit};
use crate::lang::expr::{Exhausted, Fuel, fuel};

pub const MEGABYTE: f64 = 1024.0 * 1024.0;

/// Steps of evaluation that take about as long as one expansion or child.
const STEPS_PER_WORK: u64 = 40;

/// A function that gives the time since some fixed moment.
pub type Clock = fn() -> Duration;

/// The most that one search may use before it gives up.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub expanded: u64,
    pub seconds: f64,
    pub megabytes: f64,
    /// Expansions plus children. Unlike time, it ends a search at the same place on every machine.
    pub work: u64,
    /// What `seconds` is measured by. It stands still unless the driver hands one in.
    pub clock: Clock,
}

impl Default for Limits {
    fn default() -> Self {
        Self { expanded: u64::MAX, seconds: 60.0, megabytes: 2048.0, work: u64::MAX, clock: || Duration::ZERO }
    }
}

impl Limits {
    /// How many ordinary steps one step is worth, where a child takes `effort` steps of evaluation.
    pub fn weight_of(effort: usize) -> u64 {
        1 + effort as u64 / STEPS_PER_WORK
    }

    /// These limits with less work allowed, for a problem whose children take `effort` steps of evaluation each.
    pub fn for_effort(self, effort: usize) -> Self {
        Self { work: self.work / Self::weight_of(effort), ..self }
    }
}

/// Work between two checks of memory. It is fixed, so that a search gives up at a repeatable place.
const STRIDE: u64 = 2048;

/// A callback that says whether another engine takes over. It is told a search's work now and then, expressions
/// included.
pub type EngineSwitch<'a> = &'a mut dyn FnMut(u64) -> bool;

/// A meter holds one search to its [`Limits`]. Most steps cost it one comparison, as it checks them only now and then.
pub struct Meter<'a> {
    engine_switch: Option<EngineSwitch<'a>>,
    /// The work at which `engine_switch` is next asked.
    next_offer: u64,
    limits: Limits,
    started: Duration,
    last_check: Duration,
    /// Work between two readings of the clock. It grows while steps are quick.
    clock_stride: u64,
    next_memory_check: u64,
    /// The work at which anything is next checked.
    next_check: u64,
    /// What expressions over collections have taken, as work.
    work_in_expressions: u64,
}

impl Meter<'_> {
    pub fn new(limits: Limits) -> Self {
        Self {
            engine_switch: None,
            next_offer: u64::MAX,
            limits,
            started: (limits.clock)(),
            last_check: Duration::ZERO,
            clock_stride: 1,
            next_memory_check: 0,
            next_check: 0,
            work_in_expressions: 0,
        }
    }

    /// A meter for another search that shares this one's time.
    pub fn restarted<'a>(&self, work: u64, engine_switch: Option<EngineSwitch<'a>>) -> Meter<'a> {
        let next_offer = if engine_switch.is_some() { 0 } else { u64::MAX };
        Meter { started: self.started, engine_switch, next_offer, ..Meter::new(Limits { work, ..self.limits }) }
    }

    fn elapsed(&self) -> Duration {
        (self.limits.clock)().saturating_sub(self.started)
    }

    /// Does `search`, and holds the expressions that it evaluates to the same limits.
    pub fn run_within_limits<T>(&mut self, search: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let Limits { seconds, megabytes, work, clock, .. } = self.limits;
        let deadline = self.started.saturating_add(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let fuel = Fuel {
            steps: work.saturating_mul(STEPS_PER_WORK),
            bytes: (megabytes * MEGABYTE) as usize,
            clock,
            deadline,
        };
        let (result, spent) = fuel.grant(|| search(self));
        self.work_in_expressions += spent.steps / STEPS_PER_WORK;
        let limit = match spent.exhausted {
            None => return result,
            Some(Exhausted::Steps) => Limit::Work,
            Some(Exhausted::Bytes) => Limit::Megabytes,
            Some(Exhausted::Time) => Limit::Seconds,
        };

        Err(Halt::GaveUp(Box::new(GaveUp { limit, expanded: 0, generated: 0, is_inside_step: true })))
    }

    pub fn work_in_expressions(&self) -> u64 {
        self.work_in_expressions
    }

    /// The work done, to within a stride.
    pub fn work_seen(&self) -> u64 {
        self.next_check
    }

    /// Called before each expansion that will be counted, with `counts` as they stand.
    #[inline(always)]
    pub fn admit(&mut self, counts: &Counts, bytes: impl FnOnce() -> usize) -> Result<(), Halt> {
        if counts.work() < self.next_check { Ok(()) } else { self.check(counts.expanded, counts.generated, bytes()) }
    }

    /// Called before each start. With very many starts and goals, their h alone can take too long.
    pub fn admit_start(&self) -> Result<(), Halt> {
        if self.elapsed().as_secs_f64() > self.limits.seconds {
            let gave_up = GaveUp { limit: Limit::Seconds, expanded: 0, generated: 0, is_inside_step: false };
            return Err(Halt::GaveUp(Box::new(gave_up)));
        }
        Ok(())
    }

    /// Checks every limit, and sets `next_check`. It takes plain numbers, so that the caller's counts can stay in
    /// registers.
    #[cold]
    fn check(&mut self, expanded: u64, generated: u64, bytes: usize) -> Result<(), Halt> {
        let (work, now) = (expanded + generated, self.elapsed());
        let give_up = |limit| Err(Halt::GaveUp(Box::new(GaveUp { limit, expanded, generated, is_inside_step: false })));

        if expanded >= self.limits.expanded {
            return give_up(Limit::Expanded);
        } else if work >= self.limits.work {
            return give_up(Limit::Work);
        } else if work >= self.next_memory_check {
            self.next_memory_check = work + STRIDE;
            fuel::hold(bytes);
            if bytes as f64 > self.limits.megabytes * MEGABYTE {
                return give_up(Limit::Megabytes);
            }
        }
        if now.as_secs_f64() > self.limits.seconds {
            return give_up(Limit::Seconds);
        }
        if let Some(engine_switch) = self.engine_switch.as_mut().filter(|_| work >= self.next_offer) {
            // The offers come at the same places on every machine.
            self.next_offer = work + 8 + work / 8;
            if engine_switch(work + fuel::steps_spent() / STEPS_PER_WORK) {
                self.next_check = work;
                return Err(Halt::Unfit);
            }
        }
        let quick = now - self.last_check < Duration::from_millis(10);
        self.clock_stride = if quick { (self.clock_stride * 4).min(STRIDE) } else { self.clock_stride.div_ceil(4) };
        self.last_check = now;
        let stride = self.clock_stride.min(self.limits.expanded - expanded);
        self.next_check = (work + stride).min(self.next_memory_check).min(self.next_offer).min(self.limits.work);
        Ok(())
    }
}
