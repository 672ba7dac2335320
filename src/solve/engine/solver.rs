//! Tries the engines in turn, within one set of limits, until one fits.

use std::rc::Rc;

use super::general::{CompiledProblem, CostType, PackedWorld, RestartReason, UnsupportedReason};
use super::lazy_compiler::LazyCompiler;
use super::plan::{Engine, SearchJob};
use super::plan_used::EnginePlan;
use crate::base::number::Number;
use crate::solve::search::{EngineSwitch, Halt, Limits, Meter, Observer, SearchHooks, SearchOutcome, Strategy};
use crate::solve::world::Problem;

/// The result of a search, with the engine that ran it and the work of all attempts.
pub struct Solved {
    pub result: Result<SearchOutcome, Halt>,
    pub plan: EnginePlan,
    /// In the units of `Limits::work`, which are steps of the plain search.
    pub work: u64,
}

/// Runs a search to its end or to one of its `limits`. The `observer` is told to restart whenever the engine changes.
pub fn solve(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(problem, strategy, limits, engine, observer).solve(true)
}

/// As [`solve`], but it compiles at once. So even a short search gets the engine that a long one would.
pub fn solve_without_warm_up(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(problem, strategy, limits, engine, observer).solve(false)
}

/// The speed of an engine: so many of its `steps` take as long as so much `work`.
#[derive(Clone, Copy)]
struct WorkRate {
    steps: u64,
    work: u64,
}

/// The attempts at one search, and what they have used so far.
struct Solver<'a, 'o> {
    job: SearchJob<'a>,
    limits: Limits,
    /// All attempts share its time.
    clock: Meter<'static>,
    observer: Option<&'o mut dyn Observer>,
    work: u64,
}

/// How a search ended, and on which engine.
type SolverResult = (Result<SearchOutcome, Halt>, EnginePlan);

impl<'a, 'o> Solver<'a, 'o> {
    fn new(
        problem: &'a Problem,
        strategy: &'a Strategy,
        limits: Limits,
        engine: Engine,
        observer: Option<&'o mut dyn Observer>,
    ) -> Self {
        let job = SearchJob { problem, strategy, engine, megabytes: limits.megabytes };
        Self { job, limits, clock: Meter::new(limits), observer, work: 0 }
    }

    fn solve(mut self, warms_up: bool) -> Solved {
        let (result, plan) = match self.job.engine {
            Engine::Plain => (self.plain(None), EnginePlan::Plain(None)),
            Engine::Exact | Engine::Quick => self.fast().unwrap_or_else(|| self.general(warms_up)),
        };
        Solved { result, plan, work: self.work }
    }

    /// Runs `search` within the limits, and adds up its work.
    fn attempt(
        &mut self,
        rate: WorkRate,
        engine_switch: Option<EngineSwitch>,
        search: impl FnOnce(SearchJob<'a>, SearchHooks, &mut Meter) -> Result<SearchOutcome, Halt>,
    ) -> Result<SearchOutcome, Halt> {
        let allowed = self.limits.work.saturating_mul(rate.steps) / rate.work;
        let mut meter = self.clock.restarted(allowed, engine_switch);
        let hooks = SearchHooks {
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            counts_frontier: self.job.engine != Engine::Quick,
        };
        let result = meter.run_within_limits(|meter| search(self.job, hooks, meter));
        let steps = result.as_ref().map_or(meter.work_seen(), |outcome| outcome.counts.work());
        self.work += meter.work_in_expressions() + steps * rate.work / rate.steps;
        if let (Err(Halt::Unfit), Some(observer)) = (&result, &mut self.observer) {
            observer.restart();
        }
        result
    }

    /// The rate of an engine that is `steps` times as fast as the plain one. A step on a board takes about as long as
    /// three on a grid.
    fn world_rate(&self, steps: u64) -> WorkRate {
        WorkRate { steps, work: if self.job.problem.space.geometry().board().is_some() { 3 } else { 1 } }
    }

    fn plain_rate(&self) -> WorkRate {
        let weight = if self.limits.work == u64::MAX { 1 } else { Limits::weight_of(self.job.problem.effort()) };
        WorkRate { steps: 1, work: self.world_rate(1).work * weight }
    }

    fn plain(&mut self, engine_switch: Option<EngineSwitch>) -> Result<SearchOutcome, Halt> {
        self.attempt(self.plain_rate(), engine_switch, SearchJob::plain)
    }

    /// Tries the fast puzzle or the fast grid. `None` if it is unfit.
    fn fast(&mut self) -> Option<SolverResult> {
        let rate = self.world_rate(12);
        let (result, plan) = match self.job.problem.space.geometry().board() {
            Some(_) => (self.attempt(rate, None, SearchJob::fast_puzzle), EnginePlan::FastPuzzle),
            None => (self.attempt(rate, None, SearchJob::fast_grid), EnginePlan::FastGrid),
        };
        unless_unfit(result, plan)
    }

    /// The plain engine runs until the problem is compiled, and to the end if it cannot be.
    fn general(&mut self, warms_up: bool) -> SolverResult {
        let mut compiler = LazyCompiler::new(self.job.problem, warms_up);
        let need_of_heap = self.job.need_of_heap();
        let mut tries_whole_costs = need_of_heap.is_none();
        loop {
            let Some(compiled) = compiler.take_compiled() else {
                let result = self.plain(Some(&mut |work| compiler.is_compiled_after(work)));
                match unless_unfit(result, EnginePlan::Plain(compiler.refusal.clone())) {
                    Some(finished) => return finished,
                    None => continue,
                }
            };
            tries_whole_costs &= compiled.scale.is_some();
            let mut attempt =
                if tries_whole_costs { self.packed::<u32>(&compiled) } else { Err(RestartReason::CostOverflow) };
            if let Err(RestartReason::CostOverflow) = attempt {
                tries_whole_costs = false;
                attempt = self.packed::<Number>(&compiled);
            }
            match attempt {
                Ok(result) => {
                    // A heap always counts in `Number`, so then the costs are not to blame.
                    let has_whole_costs = tries_whole_costs || (need_of_heap.is_some() && compiled.scale.is_some());
                    let left_plain = compiled.left_plain.clone();
                    return (result, EnginePlan::General { has_whole_costs, need_of_heap, left_plain });
                }
                Err(RestartReason::OutOfRange(state)) => compiler.widen_for(state, self.work),
                Err(RestartReason::Failure) => compiler.refusal = Some(UnsupportedReason::Failure.into()),
                Err(RestartReason::CostOverflow) => compiler.refusal = Some(UnsupportedReason::LargeNumbers.into()),
            }
        }
    }

    /// Runs the general engine with costs of type `C`. The outer error is why it was unfit.
    fn packed<C: CostType>(
        &mut self,
        compiled: &Rc<CompiledProblem>,
    ) -> Result<Result<SearchOutcome, Halt>, RestartReason> {
        let rate = match compiled.left_plain.is_empty() {
            true => WorkRate { steps: 4, work: 1 + compiled.steps_for_child() as u64 / 100 },
            false => self.plain_rate(),
        };
        let world: PackedWorld<C> = self.job.packed_world(compiled).ok_or(RestartReason::CostOverflow)?;
        match self.attempt(rate, None, |job, hooks, meter| job.general(&world, hooks, meter)) {
            Err(Halt::Unfit) => Err(world.restart_reason.take()),
            result => Ok(result),
        }
    }
}

fn unless_unfit(result: Result<SearchOutcome, Halt>, plan: EnginePlan) -> Option<SolverResult> {
    (!matches!(result, Err(Halt::Unfit))).then_some((result, plan))
}
