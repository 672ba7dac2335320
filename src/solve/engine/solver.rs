//! Tries the engines in turn, within one set of limits, until one fits.

use std::rc::Rc;

use super::general::{CompiledProblem, CostType, PackedWorld, RestartReason, UnsupportedReason};
use super::job::{Job, Room};
use super::lazy_compiler::LazyCompiler;
use super::plan::{Engine, SearchJob};
use super::plan_used::EnginePlan;
use super::walk_job::{WalkJob, WalkTask};
use crate::base::number::Number;
use crate::solve::search::{EngineSwitch, Halt, Limits, Meter, Observer, SearchHooks, SearchOutcome, Strategy};
use crate::solve::world::Problem;

/// The result of a search or a walk, with the engine that ran it and the work of all attempts.
pub struct Solved<T = SearchOutcome> {
    pub result: Result<T, Halt>,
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
    Solver::of_search(problem, strategy, limits, engine, observer).solve(engine, true)
}

/// As [`solve`], but it compiles at once. So even a short search gets the engine that a long one would.
pub fn solve_without_warm_up(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::of_search(problem, strategy, limits, engine, observer).solve(engine, false)
}

/// How a walk chooses its engine. Only tests need to say.
#[derive(Clone, Copy, Default)]
pub enum WalkEngine {
    /// As a search does.
    #[default]
    Fastest,
    #[cfg(test)]
    WithoutWarmUp,
    #[cfg(test)]
    Plain,
}

/// Runs `task` on a walk of `problem`, to its end or to one of its `limits`.
pub fn walk<T: WalkTask>(problem: &Problem, task: &T, limits: Limits, engine: WalkEngine) -> Solved<T::Output> {
    let solver = Solver::new(problem, WalkJob { problem, task, room: Room(limits.megabytes) }, limits);
    let Solved { result, plan, work } = match engine {
        WalkEngine::Fastest => solver.solve(Engine::Quick, true),
        #[cfg(test)]
        WalkEngine::WithoutWarmUp => solver.solve(Engine::Quick, false),
        #[cfg(test)]
        WalkEngine::Plain => solver.solve(Engine::Plain, true),
    };
    Solved { result: result.map(|(output, _)| output), plan, work }
}

/// The speed of an engine: so many of its `steps` take as long as so much `work`.
#[derive(Clone, Copy)]
struct WorkRate {
    steps: u64,
    work: u64,
}

/// The attempts at one job, and what they have used so far.
struct Solver<'a, J> {
    problem: &'a Problem,
    job: J,
    limits: Limits,
    /// All attempts share its time.
    clock: Meter<'static>,
    work: u64,
}

/// How a job ended, and on which engine.
type SolverResult<T> = (Result<T, Halt>, EnginePlan);

impl<'a, 'o> Solver<'a, SearchJob<'a, 'o>> {
    fn of_search(
        problem: &'a Problem,
        strategy: &'a Strategy,
        limits: Limits,
        engine: Engine,
        observer: Option<&'o mut dyn Observer>,
    ) -> Self {
        let hooks = SearchHooks { observer, counts_frontier: engine != Engine::Quick };
        Self::new(problem, SearchJob { problem, strategy, engine, room: Room(limits.megabytes), hooks }, limits)
    }
}

impl<'a, J: Job> Solver<'a, J> {
    fn new(problem: &'a Problem, job: J, limits: Limits) -> Self {
        Self { problem, job, limits, clock: Meter::new(limits), work: 0 }
    }

    fn solve(mut self, engine: Engine, warms_up: bool) -> Solved<J::Output> {
        let (result, plan) = match engine {
            Engine::Plain => (self.plain(None), EnginePlan::Plain(None)),
            Engine::Exact | Engine::Quick => self.fast().unwrap_or_else(|| self.general(warms_up)),
        };
        Solved { result, plan, work: self.work }
    }

    /// Runs the job on one `engine` within the limits, and adds up its work.
    fn attempt(
        &mut self,
        rate: WorkRate,
        engine_switch: Option<EngineSwitch>,
        engine: impl FnOnce(&mut J, &mut Meter) -> Result<J::Output, Halt>,
    ) -> Result<J::Output, Halt> {
        let allowed = self.limits.work.saturating_mul(rate.steps) / rate.work;
        let mut meter = self.clock.restarted(allowed, engine_switch);
        let result = meter.run_within_limits(|meter| engine(&mut self.job, meter));
        let steps = result.as_ref().map_or(meter.work_seen(), J::work);
        self.work += meter.work_in_expressions() + steps * rate.work / rate.steps;
        if let Err(Halt::Unfit) = result {
            self.job.restart();
        }
        result
    }

    /// The rate of an engine that is `steps` times as fast as the plain one. A step on a board takes about as long as
    /// three on a grid.
    fn world_rate(&self, steps: u64) -> WorkRate {
        WorkRate { steps, work: if self.problem.space.geometry().board().is_some() { 3 } else { 1 } }
    }

    fn plain_rate(&self) -> WorkRate {
        let weight = if self.limits.work == u64::MAX { 1 } else { Limits::weight_of(self.problem.effort()) };
        WorkRate { steps: 1, work: self.world_rate(1).work * weight }
    }

    fn plain(&mut self, engine_switch: Option<EngineSwitch>) -> Result<J::Output, Halt> {
        self.attempt(self.plain_rate(), engine_switch, J::plain)
    }

    /// Tries the fast puzzle or the fast grid. `None` if it is unfit.
    fn fast(&mut self) -> Option<SolverResult<J::Output>> {
        let rate = self.world_rate(12);
        let (result, plan) = match self.problem.space.geometry().board() {
            Some(_) => (self.attempt(rate, None, J::fast_puzzle), EnginePlan::FastPuzzle),
            None => (self.attempt(rate, None, J::fast_grid), EnginePlan::FastGrid),
        };
        unless_unfit(result, plan)
    }

    /// The plain engine runs until the problem is compiled, and to the end if it cannot be.
    fn general(&mut self, warms_up: bool) -> SolverResult<J::Output> {
        let mut compiler = LazyCompiler::new(self.problem, warms_up);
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
    ) -> Result<Result<J::Output, Halt>, RestartReason> {
        let rate = match compiled.left_plain.is_empty() {
            true => WorkRate { steps: 4, work: 1 + compiled.steps_for_child() as u64 / 100 },
            false => self.plain_rate(),
        };
        let world: PackedWorld<C> = self.job.packed_world(compiled).ok_or(RestartReason::CostOverflow)?;
        match self.attempt(rate, None, |job, meter| job.general(&world, meter)) {
            Err(Halt::Unfit) => Err(world.restart_reason.take()),
            result => Ok(result),
        }
    }
}

fn unless_unfit<T>(result: Result<T, Halt>, plan: EnginePlan) -> Option<SolverResult<T>> {
    (!matches!(result, Err(Halt::Unfit))).then_some((result, plan))
}
