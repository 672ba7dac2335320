//! Tries the engines in turn, within one set of limits, until one fits.

use std::rc::Rc;

use super::general::{CompiledProblem, CostType, PackedWorld, RestartReason, UnsupportedReason};
use super::lazy_compiler::LazyCompiler;
use super::plan::{Engine, SearchJob};
use super::plan_used::EnginePlan;
use crate::base::number::Number;
use crate::solve::search::{EngineSwitch, Halt, Limits, Meter, Observer, SearchHooks, SearchOutcome, Strategy};
use crate::solve::world::Problem;

pub struct Solved {
    pub result: Result<SearchOutcome, Halt>,
    pub plan: EnginePlan,
    /// In the units of `Limits::work`, which are steps of the plain search.
    pub work: u64,
}

pub fn solve(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(SearchJob { problem, strategy, engine, megabytes: limits.megabytes }, limits, observer).solve(true)
}

/// Compiles before the plain engine has begun. So it is by the engine that the search would get if it were long.
pub fn solve_without_warm_up(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(SearchJob { problem, strategy, engine, megabytes: limits.megabytes }, limits, observer).solve(false)
}

/// So many `steps` of an engine take as long as so much `work`.
#[derive(Clone, Copy)]
struct WorkRate {
    steps: u64,
    work: u64,
}

struct Solver<'a, 'o> {
    search: SearchJob<'a>,
    limits: Limits,
    /// All attempts share its time.
    clock: Meter<'static>,
    observer: Option<&'o mut dyn Observer>,
    work: u64,
}

type SolverResult = (Result<SearchOutcome, Halt>, EnginePlan);

impl<'a, 'o> Solver<'a, 'o> {
    fn new(search: SearchJob<'a>, limits: Limits, observer: Option<&'o mut dyn Observer>) -> Self {
        Self { search, limits, clock: Meter::new(limits), observer, work: 0 }
    }

    fn solve(mut self, warms_up: bool) -> Solved {
        let (result, plan) = match self.search.engine {
            Engine::Plain => (self.plain(None), EnginePlan::Plain(None)),
            Engine::Exact | Engine::Quick => self.special().unwrap_or_else(|| self.general(warms_up)),
        };
        Solved { result, plan, work: self.work }
    }

    fn attempt(
        &mut self,
        pace: WorkRate,
        handover: Option<EngineSwitch>,
        search: impl FnOnce(SearchJob<'a>, SearchHooks, &mut Meter) -> Result<SearchOutcome, Halt>,
    ) -> Result<SearchOutcome, Halt> {
        let allowed = self.limits.work.saturating_mul(pace.steps) / pace.work;
        let mut meter = self.clock.restarted(allowed, handover);
        let hooks = SearchHooks {
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            counts_frontier: self.search.engine != Engine::Quick,
        };
        let result = meter.over(|meter| search(self.search, hooks, meter));
        let steps = result.as_ref().map_or(meter.work_seen(), |outcome| outcome.counts.work());
        self.work += meter.work_in_expressions() + steps * pace.work / pace.steps;
        if let (Err(Halt::Unfit), Some(observer)) = (&result, &mut self.observer) {
            observer.restart();
        }
        result
    }

    /// A step on a board takes about as long as three on a grid.
    fn pace_of_world(&self, steps: u64) -> WorkRate {
        WorkRate { steps, work: if self.search.problem.space.geometry().board().is_some() { 3 } else { 1 } }
    }

    fn plain_pace(&self) -> WorkRate {
        let heaviness = if self.limits.work == u64::MAX { 1 } else { Limits::weight_of(self.search.problem.effort()) };
        WorkRate { steps: 1, work: self.pace_of_world(1).work * heaviness }
    }

    fn plain(&mut self, handover: Option<EngineSwitch>) -> Result<SearchOutcome, Halt> {
        self.attempt(self.plain_pace(), handover, SearchJob::plain)
    }

    fn special(&mut self) -> Option<SolverResult> {
        let pace = self.pace_of_world(12);
        let (result, plan) = match self.search.problem.space.geometry().board() {
            Some(_) => (self.attempt(pace, None, SearchJob::fast_puzzle), EnginePlan::FastPuzzle),
            None => (self.attempt(pace, None, SearchJob::fast_grid), EnginePlan::FastGrid),
        };
        fitting(result, plan)
    }

    /// The plain engine begins, and goes on for as long as the scout has no machine.
    fn general(&mut self, warms_up: bool) -> SolverResult {
        let (mut scout, mut tries_whole_costs) = (LazyCompiler::new(self.search.problem, warms_up), true);
        loop {
            let Some(machine) = scout.take_machine() else {
                let result = self.plain(Some(&mut |work| scout.has_machine_after(work)));
                match fitting(result, EnginePlan::Plain(scout.refusal.clone())) {
                    Some(ending) => return ending,
                    None => continue,
                }
            };
            let need_of_heap = self.search.need_of_heap();
            tries_whole_costs &= machine.scale.is_some() && need_of_heap.is_none();
            let mut ending = if tries_whole_costs { self.packed::<u32>(&machine) } else { Err(RestartReason::Amount) };
            if let Err(RestartReason::Amount) = ending {
                (ending, tries_whole_costs) = (self.packed::<Number>(&machine), false);
            }
            match ending {
                Ok(result) => {
                    let has_whole_costs = tries_whole_costs || (need_of_heap.is_some() && machine.scale.is_some());
                    return (
                        result,
                        EnginePlan::General { has_whole_costs, need_of_heap, left_plain: machine.left_plain.clone() },
                    );
                }
                Err(RestartReason::Outgrown(state)) => scout.make_room(state, self.work),
                Err(RestartReason::Failure) => scout.refusal = Some(UnsupportedReason::Failure.into()),
                Err(RestartReason::Amount) => scout.refusal = Some(UnsupportedReason::LargeNumbers.into()),
            }
        }
    }

    /// The outer error is why it was unfit.
    fn packed<C: CostType>(
        &mut self,
        machine: &Rc<CompiledProblem>,
    ) -> Result<Result<SearchOutcome, Halt>, RestartReason> {
        let pace = match machine.left_plain.is_empty() {
            true => WorkRate { steps: 4, work: 1 + machine.steps_for_child() as u64 / 100 },
            false => self.plain_pace(),
        };
        let world: PackedWorld<C> = self.search.packed_world(machine).ok_or(RestartReason::Amount)?;
        match self.attempt(pace, None, |search, hooks, meter| search.general(&world, hooks, meter)) {
            Err(Halt::Unfit) => Err(world.setback.take()),
            result => Ok(result),
        }
    }
}

fn fitting(result: Result<SearchOutcome, Halt>, plan: EnginePlan) -> Option<SolverResult> {
    (!matches!(result, Err(Halt::Unfit))).then_some((result, plan))
}
