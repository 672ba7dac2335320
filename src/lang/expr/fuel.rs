//! Holds work on collections to limits, which one expression could otherwise pass by any amount.
//!
//! The fuel belongs to the thread, as an expression can be evaluated from almost anywhere: a
//! search, a tie key, a message that shows a state. Arithmetic alone never touches it.
//! Within `fuel.grant(|| …)`, each [`spend`] and [`make_room`] counts against `fuel`, and fails once it is used up.

use std::cell::RefCell;
use std::time::Duration;

use super::fault::{Fault, fault};

/// What copying or making one item counts as, in steps.
pub const PER_ITEM: usize = 4;
/// The clock is read only this often.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;
/// The memory that making a value takes, in multiples of its size: it is made beside its operands, in a buffer that
/// doubles.
const COPIES: usize = 4;

/// Fuel is the steps, the memory and the time that evaluations may use.
#[derive(Clone, Copy)]
pub struct Fuel {
    pub steps: u64,
    pub bytes: usize,
    pub clock: fn() -> Duration,
    /// The reading of `clock` at which time is up.
    pub deadline: Duration,
}

/// This says which kind of fuel ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Steps,
    Bytes,
    Time,
}

/// This is what the work under one grant of fuel has used.
#[derive(Clone, Copy, Default)]
pub struct FuelSpent {
    pub steps: u64,
    /// The limit that made an evaluation fail, if one did.
    pub exhausted: Option<Exhausted>,
}

/// An account is a thread's current grant of fuel, with what has been spent of it.
struct FuelAccount {
    fuel: Fuel,
    spent: FuelSpent,
    /// The count of steps at which the limits are next checked.
    next_check: u64,
    /// Bytes that are in use outside the expression at hand.
    held: usize,
}

thread_local! {
    static ACCOUNT: RefCell<Option<FuelAccount>> = const { RefCell::new(None) };
}

impl Fuel {
    /// For what is worked out outside a search. It is the same on every machine.
    pub const FIXED: Self =
        Self { steps: 200_000_000, bytes: COPIES * (128 << 20), clock: || Duration::ZERO, deadline: Duration::MAX };

    /// Does `work` with this fuel in the place of the thread's own.
    pub fn grant<T>(self, work: impl FnOnce() -> T) -> (T, FuelSpent) {
        let outer =
            ACCOUNT.replace(Some(FuelAccount { fuel: self, spent: FuelSpent::default(), next_check: 0, held: 0 }));
        let result = work();
        (result, ACCOUNT.replace(outer).map(|account| account.spent).unwrap_or_default())
    }
}

/// Does `work` with the fuel that is granted, or else with `Fuel::FIXED`.
pub(super) fn bounded<T>(work: impl FnOnce() -> T) -> T {
    if ACCOUNT.with_borrow(Option::is_some) { work() } else { Fuel::FIXED.grant(work).0 }
}

/// Counts `steps`, and fails if the steps or the time have run out. Outside a grant it does nothing.
pub fn spend(steps: usize) -> Result<(), Fault> {
    ACCOUNT.with_borrow_mut(|account| {
        let Some(account) = account else { return Ok(()) };
        account.spent.steps = account.spent.steps.saturating_add(steps as u64);
        if account.spent.steps < account.next_check { Ok(()) } else { account.check_limits() }
    })
}

pub fn steps_spent() -> u64 {
    ACCOUNT.with_borrow(|account| account.as_ref().map_or(0, |account| account.spent.steps))
}

/// Fails unless a value of `bytes` can be made.
pub fn make_room(bytes: usize) -> Result<(), Fault> {
    let needed = bytes.saturating_mul(COPIES);
    ACCOUNT.with_borrow_mut(|account| match account {
        Some(account) if needed.saturating_add(account.held) > account.fuel.bytes => account.exceed(Exhausted::Bytes),
        None if needed > Fuel::FIXED.bytes => Err(Exhausted::Bytes.fault()),
        _ => Ok(()),
    })
}

/// Records that the search now uses `bytes`, which leaves so much less for values.
pub fn hold(bytes: usize) {
    ACCOUNT.with_borrow_mut(|account| account.iter_mut().for_each(|account| account.held = bytes));
}

/// Adds a new state of `bytes` to what the search uses, until it next calls `hold`.
pub fn keep(bytes: usize) -> Result<(), Fault> {
    ACCOUNT.with_borrow_mut(|account| account.iter_mut().for_each(|account| account.held += bytes));
    make_room(0)
}

pub(super) fn is_exceeded() -> bool {
    ACCOUNT.with_borrow(|account| account.as_ref().is_some_and(|account| account.spent.exhausted.is_some()))
}

impl FuelAccount {
    #[cold]
    fn check_limits(&mut self) -> Result<(), Fault> {
        if self.spent.steps > self.fuel.steps {
            return self.exceed(Exhausted::Steps);
        } else if (self.fuel.clock)() > self.fuel.deadline {
            return self.exceed(Exhausted::Time);
        }
        self.next_check = (self.spent.steps + STEPS_BETWEEN_CHECKS).min(self.fuel.steps);
        Ok(())
    }

    fn exceed(&mut self, excess: Exhausted) -> Result<(), Fault> {
        self.spent.exhausted = Some(excess);
        Err(excess.fault())
    }
}

impl Exhausted {
    /// A search puts this in its own words, with its own limits.
    fn fault(self) -> Fault {
        fault(match self {
            Self::Bytes => "this makes a value larger than the limit of 128 MB",
            Self::Steps | Self::Time => "working this out takes more than the limit of 200,000,000 steps",
        })
    }
}
