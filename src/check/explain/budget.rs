//! Effort is counted in steps of search, not in time, so that output is the same on every machine.

use crate::check::compile::{Patch, RunSpec};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::model::{Measure, Run};
use crate::lang::syntax::Key;
use crate::solve::search::{Limit, Limits};

/// Searches under rivals use no more memory than this.
const MEGABYTES: f64 = 128.0;

/// How a run comes out under a rival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialResult {
    Passes,
    Fails,
    /// It would take more effort than it was given.
    Undecided,
}

/// A budget is an amount of work that several searches share, in the units of `Limits::work`.
pub struct Budget {
    granted: u64,
    spent: u64,
    limits: Limits,
}

impl Budget {
    /// The work that takes about a second.
    pub const SECOND: u64 = 4_000_000;

    pub fn new(work: u64, limits: Limits) -> Self {
        Self { granted: work, spent: 0, limits: Limits { megabytes: limits.megabytes.min(MEGABYTES), ..limits } }
    }

    /// How many budgets may be in use at once within the memory limit.
    pub fn how_many_fit(limits: Limits) -> usize {
        ((limits.megabytes / MEGABYTES) as usize).max(1)
    }

    pub fn left(&self) -> u64 {
        self.granted.saturating_sub(self.spent)
    }

    /// What has been spent beyond the grant.
    pub fn overdraft(&self) -> u64 {
        self.spent.saturating_sub(self.granted)
    }

    pub fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    /// The limits of `run`, with at most `most` work.
    pub fn limits(&self, run: &Run, most: u64) -> Limits {
        let limits = run.limits.over(self.limits);
        Limits { work: most.min(self.left()), megabytes: limits.megabytes.min(self.limits.megabytes), ..limits }
    }

    /// The work that lowering `run` again and setting up its search is worth.
    pub fn overhead(run: &Run) -> u64 {
        let is_parsed_once = |key: &Key| *key == Key::World;
        let settings = run.settings.iter().filter(|setting| !is_parsed_once(&setting.key)).map(|setting| &setting.span);
        let written: usize =
            settings.chain(run.clauses().map(|clause| &clause.span)).map(|span| span.range().len()).sum();
        let listed: usize = run.clauses().filter_map(|clause| Some(clause.measure_comparison()?.1.items.len())).sum();
        let cells = run.problem.space.geometry().frame().map_or(0, |frame| frame.cells());
        (120 + written / 8 + 2 * listed + cells / 100 + run.problem.starts.len() + run.problem.goal.states.len()) as u64
            + run.lowering_work
    }

    /// `spec` under `patches`, unless they do not go with its other settings.
    pub fn lower(&mut self, spec: &RunSpec, patches: &[Patch]) -> Option<Run> {
        let run = spec.lower(patches).ok();
        self.spend(run.as_ref().map_or(200, Self::overhead));
        run
    }

    /// Whether `spec` passes under `patches`, by at most `most` work.
    pub fn trial(&mut self, spec: &RunSpec, patches: &[Patch], most: u64) -> TrialResult {
        if self.left() == 0 {
            return TrialResult::Undecided;
        }
        let Some(run) = self.lower(spec, patches) else { return TrialResult::Fails };
        // A search that goes past the expected count has failed, however it would end.
        let evaluation = Evaluation::new(&run, Needs::of(&run), self.limits(&run, most))
            .expanding_at_most(expected_expansions(&run));
        let passes = evaluation.passes();
        self.spend(evaluation.work());
        match evaluation.gave_up() {
            _ if passes => TrialResult::Passes,
            None | Some(Limit::Expanded) => TrialResult::Fails,
            Some(_) => TrialResult::Undecided,
        }
    }

    /// Enough for a search on the plain engine like one that took `work`, or like the one that `run` expects.
    pub fn ample(run: &Run, work: u64) -> u64 {
        let expected = expected_expansions(run).unwrap_or(0).min(Self::SECOND);
        5000 + (25 * work).max(expected * (2 + run.problem.space.branching().max(4) as u64))
    }
}

/// The most expansions with which `run` could pass, if its expectations plainly say.
pub fn expected_expansions(run: &Run) -> Option<u64> {
    let bounds =
        run.expected_clauses().filter_map(|clause| match (clause.exact_number(), clause.measure_comparison()) {
            (Some((Measure::Expanded, count)), _) => Some(count.key().max(0.0) as u64),
            (_, Some((Measure::Order, list))) if !list.open => Some(list.items.len() as u64),
            (_, Some((Measure::Trace, lines))) if !lines.items.is_empty() => Some(lines.items.len() as u64),
            _ => None,
        });
    bounds.min()
}
