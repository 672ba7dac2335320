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
pub struct Allowance {
    pub steps: u64,
    pub bytes: usize,
    pub clock: fn() -> Duration,
    pub deadline: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Steps,
    Bytes,
    Time,
}

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub steps: u64,
    /// The limit that made an evaluation fail, if one did.
    pub excess: Option<Excess>,
}

struct Ledger {
    allowance: Allowance,
    spent: Spent,
    next_look: u64,
    /// Bytes that are in use outside the expression at hand.
    held: usize,
}

thread_local! {
    static LEDGER: RefCell<Option<Ledger>> = const { RefCell::new(None) };
}

impl Allowance {
    /// For what is worked out outside a search. It is the same on every machine.
    pub const FIXED: Self =
        Self { steps: 200_000_000, bytes: COPIES * (128 << 20), clock: || Duration::ZERO, deadline: Duration::MAX };

    /// Does `work` under this allowance.
    pub fn grant<T>(self, work: impl FnOnce() -> T) -> (T, Spent) {
        let outer = LEDGER.replace(Some(Ledger { allowance: self, spent: Spent::default(), next_look: 0, held: 0 }));
        let result = work();
        (result, LEDGER.replace(outer).map(|ledger| ledger.spent).unwrap_or_default())
    }
}

/// Does `work` under the allowance that is granted, or else under the fixed one.
pub(super) fn bounded<T>(work: impl FnOnce() -> T) -> T {
    if LEDGER.with_borrow(Option::is_some) { work() } else { Allowance::FIXED.grant(work).0 }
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
        Some(ledger) if needed.saturating_add(ledger.held) > ledger.allowance.bytes => ledger.exceed(Excess::Bytes),
        None if needed > Allowance::FIXED.bytes => Err(Excess::Bytes.fault()),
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

impl Ledger {
    #[cold]
    fn look(&mut self) -> Result<(), Fault> {
        if self.spent.steps > self.allowance.steps {
            return self.exceed(Excess::Steps);
        } else if (self.allowance.clock)() > self.allowance.deadline {
            return self.exceed(Excess::Time);
        }
        self.next_look = (self.spent.steps + STEPS_BETWEEN_LOOKS).min(self.allowance.steps);
        Ok(())
    }

    fn exceed(&mut self, excess: Excess) -> Result<(), Fault> {
        self.spent.excess = Some(excess);
        Err(excess.fault())
    }
}

impl Excess {
    /// A search puts this in its own words, with its own limits.
    fn fault(self) -> Fault {
        fault(match self {
            Self::Bytes => "this makes a value larger than the limit of 128 MB",
            Self::Steps | Self::Time => "working this out takes more than the limit of 200,000,000 steps",
        })
    }
}
