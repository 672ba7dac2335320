//! Holds work on collections to limits, which one expression could otherwise pass by any amount.
//!
//! The allowance belongs to the thread, as an expression can be evaluated from almost anywhere: a
//! search, a tie key, a message that shows a state. Arithmetic alone never touches it.

use std::cell::RefCell;
use std::time::Duration;

use super::term::{Fault, fault};

/// What copying or making one item counts as, in steps.
pub const PER_ITEM: usize = 4;
const STEPS_BETWEEN_LOOKS: u64 = 1 << 16;
/// A value is made beside its operands, in a buffer that doubles.
const COPIES: usize = 4;

#[derive(Clone, Copy)]
pub struct Fuel {
    pub steps: u64,
    pub bytes: usize,
    pub clock: fn() -> Duration,
    pub deadline: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Steps,
    Bytes,
    Time,
}

#[derive(Clone, Copy, Default)]
pub struct FuelSpent {
    pub steps: u64,
    /// The limit that made an evaluation fail, if one did.
    pub excess: Option<Exhausted>,
}

struct FuelAccount {
    fuel: Fuel,
    spent: FuelSpent,
    next_look: u64,
    /// Bytes that are in use outside the expression at hand.
    held: usize,
}

thread_local! {
    static LEDGER: RefCell<Option<FuelAccount>> = const { RefCell::new(None) };
}

impl Fuel {
    /// For what is worked out outside a search. It is the same on every machine.
    pub const FIXED: Self =
        Self { steps: 200_000_000, bytes: COPIES * (128 << 20), clock: || Duration::ZERO, deadline: Duration::MAX };

    /// Does `work` under this allowance.
    pub fn grant<T>(self, work: impl FnOnce() -> T) -> (T, FuelSpent) {
        let outer =
            LEDGER.replace(Some(FuelAccount { fuel: self, spent: FuelSpent::default(), next_look: 0, held: 0 }));
        let result = work();
        (result, LEDGER.replace(outer).map(|ledger| ledger.spent).unwrap_or_default())
    }
}

/// Does `work` under the allowance that is granted, or else under the fixed one.
pub(super) fn bounded<T>(work: impl FnOnce() -> T) -> T {
    if LEDGER.with_borrow(Option::is_some) { work() } else { Fuel::FIXED.grant(work).0 }
}

pub fn spend(steps: usize) -> Result<(), Fault> {
    LEDGER.with_borrow_mut(|ledger| {
        let Some(ledger) = ledger else { return Ok(()) };
        ledger.spent.steps = ledger.spent.steps.saturating_add(steps as u64);
        if ledger.spent.steps < ledger.next_look { Ok(()) } else { ledger.look() }
    })
}

pub fn steps_spent() -> u64 {
    LEDGER.with_borrow(|ledger| ledger.as_ref().map_or(0, |ledger| ledger.spent.steps))
}

/// Fails unless a value of `bytes` can be made.
pub fn make_room(bytes: usize) -> Result<(), Fault> {
    let needed = bytes.saturating_mul(COPIES);
    LEDGER.with_borrow_mut(|ledger| match ledger {
        Some(ledger) if needed.saturating_add(ledger.held) > ledger.fuel.bytes => ledger.exceed(Exhausted::Bytes),
        None if needed > Fuel::FIXED.bytes => Err(Exhausted::Bytes.fault()),
        _ => Ok(()),
    })
}

/// A search has just measured itself at `bytes`.
pub fn hold(bytes: usize) {
    LEDGER.with_borrow_mut(|ledger| ledger.iter_mut().for_each(|ledger| ledger.held = bytes));
}

/// A state of `bytes` has been made, and may be kept until the search next measures itself.
pub fn keep(bytes: usize) -> Result<(), Fault> {
    LEDGER.with_borrow_mut(|ledger| ledger.iter_mut().for_each(|ledger| ledger.held += bytes));
    make_room(0)
}

pub(super) fn is_exceeded() -> bool {
    LEDGER.with_borrow(|ledger| ledger.as_ref().is_some_and(|ledger| ledger.spent.excess.is_some()))
}

impl FuelAccount {
    #[cold]
    fn look(&mut self) -> Result<(), Fault> {
        if self.spent.steps > self.fuel.steps {
            return self.exceed(Exhausted::Steps);
        } else if (self.fuel.clock)() > self.fuel.deadline {
            return self.exceed(Exhausted::Time);
        }
        self.next_look = (self.spent.steps + STEPS_BETWEEN_LOOKS).min(self.fuel.steps);
        Ok(())
    }

    fn exceed(&mut self, excess: Exhausted) -> Result<(), Fault> {
        self.spent.excess = Some(excess);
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
