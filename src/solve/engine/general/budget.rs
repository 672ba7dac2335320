//! What compiling may cost, and how long a program may be and still be a gain.

use super::translate::{Translated, Untranslatable};
use super::unsupported::{Unsupported, UnsupportedReason};
use crate::base::number::Number;
use crate::lang::expr::{Fault, Fuel};
use crate::solve::search::State;
use crate::solve::world::Problem;

/// A move counts as a step, so its index fits 16 bits.
const MOST_STEPS: usize = u16::MAX as usize;
/// What the plain engine spends on a state, whatever its expressions.
const STEPS_OF_ANY_STATE: usize = 32;
/// A step of the plain evaluator takes as long as this many of a program, even on one lane.
const STEPS_PER_PLAIN_STEP: usize = 8;

/// The steps that compiling may take: for the moves, and as many again for the heuristic and for the goal.
#[derive(Clone, Copy)]
pub struct CompileBudget {
    pub steps: u64,
    /// If not, a part that takes more is tried again later, and not left to the plain evaluator.
    pub is_final: bool,
}

impl CompileBudget {
    /// Whether there is no use in trying again with more steps.
    pub fn accepts(self, refusal: &Unsupported) -> bool {
        self.is_final || refusal.reason != UnsupportedReason::Effort
    }

    /// Runs `translate`, and refuses it if it takes more than the budget.
    pub fn over<T>(self, translate: impl FnOnce() -> Translated<T>) -> Translated<T> {
        match (Fuel { steps: self.steps, ..Fuel::FIXED }).grant(translate) {
            (Err(Untranslatable::Refused(refusal)), _) => Err(Untranslatable::Refused(refusal)),
            (_, spent) if spent.exhausted.is_some() => Err(UnsupportedReason::Effort.into()),
            (result, _) => result,
        }
    }
}

/// Refuses a program of so many `steps`, for what takes the plain evaluator `plain_steps`.
pub fn check_gain(steps: usize, plain_steps: usize) -> Result<(), UnsupportedReason> {
    match steps {
        _ if steps > MOST_STEPS => Err(UnsupportedReason::Size),
        _ if steps / STEPS_PER_PLAIN_STEP > plain_steps + STEPS_OF_ANY_STATE => Err(UnsupportedReason::NoGain),
        _ => Ok(()),
    }
}

/// What the plain evaluator makes of one state, and how many steps each part takes it.
pub struct PlainSteps {
    /// The steps for all its children. `of_heuristic` and `of_goal` are those for its h and its goal test.
    pub of_children: usize,
    pub of_heuristic: usize,
    pub of_goal: usize,
    pub h: Option<Number>,
    pub costs: Vec<Number>,
}

impl PlainSteps {
    pub fn at(problem: &Problem, state: &State, budget: u64) -> Self {
        fn counted<T>(budget: u64, work: impl FnOnce() -> Result<T, Fault>) -> (Option<T>, usize) {
            let (result, spent) = Fuel { steps: budget, ..Fuel::FIXED }.grant(work);
            (result.ok(), spent.steps as usize)
        }
        let (children, of_children) = counted(budget, || problem.children(state));
        let (h, of_heuristic) = counted(budget, || problem.checked_estimate(state));
        let (_, of_goal) = counted(budget, || problem.checked_is_goal(state));
        // Only work on collections is counted as it is done.
        let (effort, size) = (problem.effort(), state.heap_bytes() / 4);
        Self {
            of_children: of_children + (effort + size) * problem.space.branching(),
            of_heuristic: of_heuristic + effort + size,
            of_goal: of_goal + problem.goal.condition.as_ref().map_or(0, |condition| condition.effort(1)) + size,
            h,
            costs: children.into_iter().flatten().map(|child| child.cost).collect(),
        }
    }
}
