//! Decides when a problem is worth compiling, and compiles it.
//!
//! Each try may take about as long as the search has so far. So a short search is never kept waiting.

use std::rc::Rc;

use super::general::{CompileBudget, CompiledProblem, Unsupported, VariableRanges};
use crate::solve::search::State;
use crate::solve::world::Problem;

/// The steps that each try may take.
const BUDGETS: [u64; 5] = [10_000, 50_000, 250_000, 1_000_000, 5_000_000];
/// How often a search starts again with more room for its variables.
const MOST_WIDENINGS: usize = 24;

/// A compiler that tries larger and larger budgets, as the search's work earns them.
pub struct LazyCompiler<'a> {
    problem: &'a Problem,
    ranges: Option<VariableRanges<'a>>,
    /// The tail of `BUDGETS` that is not known to be too small.
    budgets: &'static [u64],
    widenings: usize,
    compiled: Option<Rc<CompiledProblem>>,
    /// Why the problem cannot be compiled, once that is certain.
    pub refusal: Option<Unsupported>,
}

impl<'a> LazyCompiler<'a> {
    /// Unless it `waits`, it compiles at once with the largest budget.
    pub fn new(problem: &'a Problem, waits: bool) -> Self {
        let mut compiler =
            Self { problem, ranges: None, budgets: &BUDGETS, widenings: 0, compiled: None, refusal: None };
        if !waits {
            compiler.compile_after(u64::MAX);
        }
        compiler
    }

    pub fn take_compiled(&mut self) -> Option<Rc<CompiledProblem>> {
        self.compiled.take()
    }

    /// Compiles if the plain search's `work` so far has earned another try, and says whether there is a result to take.
    pub fn is_compiled_after(&mut self, work: u64) -> bool {
        if self.refusal.is_none() && self.steps_earned_by(work) >= self.budgets[0] {
            self.compile_after(work);
        }
        self.compiled.is_some()
    }

    /// Compiles again, as the variables had no room for `state` after so much `work`.
    pub fn widen_for(&mut self, state: State, work: u64) {
        self.widenings += 1;
        self.ranges().widen(state);
        if self.widenings > MOST_WIDENINGS {
            self.refusal = Some(self.ranges().ever_growing());
        } else {
            self.compile_after(work);
        }
    }

    fn ranges(&mut self) -> &mut VariableRanges<'a> {
        self.ranges.get_or_insert_with(|| VariableRanges::of_starts(self.problem))
    }

    /// The steps of compiling that take as long as `work`.
    fn steps_earned_by(&self, work: u64) -> u64 {
        work.saturating_mul(if self.problem.has_variables() { 30 } else { 20 })
    }

    fn compile_after(&mut self, work: u64) {
        let earned = self.budgets.iter().rposition(|&steps| steps <= self.steps_earned_by(work));
        self.budgets = &self.budgets[earned.unwrap_or(0)..];
        let budget = CompileBudget { steps: self.budgets[0], is_final: self.budgets.len() == 1 };
        match CompiledProblem::compile(self.problem, self.ranges(), budget) {
            Ok(compiled) => self.compiled = Some(Rc::new(compiled)),
            Err(refusal) if budget.accepts(&refusal) => self.refusal = Some(refusal),
            Err(_) => self.budgets = &self.budgets[1..],
        }
    }
}
