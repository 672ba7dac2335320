//! Tries the engines in turn, within one set of limits, until one fits.

use std::rc::Rc;

use super::account::Plan;
use super::general::{Budget, Currency, Forecast, Machine, Obstacle, Packed, Refusal, Setback};
use super::plan::Search;
use crate::number::Number;
use crate::search::{Halt, Limit, Limits, Meter, Observer, Outcome, Strategy, Watcher};
use crate::world::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// Every entry is numbered, and the search never starts again.
    Plain,
    /// The same expansions and counts, as fast as possible.
    Exact,
    /// As `Exact`, but without `discovered`, `popped`, `max_frontier` and `max_depth`, and what is added may differ.
    Quick,
}

pub struct Solved {
    pub result: Result<Outcome, Halt>,
    pub plan: Plan,
    /// In the units of `Limits::work`, which are steps of the plain search.
    pub work: u64,
}

/// The steps that each try at compiling may take. Before each, the plain engine gets about as much
/// time, so a short search is never kept waiting.
const BUDGETS: [u64; 5] = [10_000, 50_000, 250_000, 1_000_000, LAST_BUDGET];
const LAST_BUDGET: u64 = 5_000_000;
/// How often a search starts again with more room for its variables.
const MOST_WIDENINGS: usize = 24;

pub fn solve(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(Search { problem, strategy, engine, megabytes: limits.megabytes }, limits, observer).solve(true)
}

/// By the engine that the search would get if it were long.
pub fn solve_without_warm_up(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(Search { problem, strategy, engine, megabytes: limits.megabytes }, limits, observer).solve(false)
}

/// So many `steps` of an engine take as long as so much `work`.
#[derive(Clone, Copy)]
struct Pace {
    steps: u64,
    work: u64,
}

struct Solver<'a, 'o> {
    search: Search<'a>,
    limits: Limits,
    /// All attempts share its time.
    clock: Meter,
    observer: Option<&'o mut dyn Observer>,
    work: u64,
}

type Ending = (Result<Outcome, Halt>, Plan);

impl<'a, 'o> Solver<'a, 'o> {
    fn new(search: Search<'a>, limits: Limits, observer: Option<&'o mut dyn Observer>) -> Self {
        Self { search, limits, clock: Meter::new(limits), observer, work: 0 }
    }

    fn solve(mut self, warms_up: bool) -> Solved {
        let faster = match self.search.engine {
            Engine::Plain => Err(None),
            Engine::Exact | Engine::Quick => self.special().map_or_else(|| self.general(warms_up).map_err(Some), Ok),
        };
        let (result, plan) = faster.unwrap_or_else(|refusal| (self.plain(u64::MAX), Plan::Plain(refusal)));
        Solved { result, plan, work: self.work }
    }

    /// Runs `search` for up to `most_steps`, if the limit on work allows so many.
    fn attempt(
        &mut self,
        pace: Pace,
        most_steps: u64,
        search: impl FnOnce(Search<'a>, Watcher, &mut Meter) -> Result<Outcome, Halt>,
    ) -> Result<Outcome, Halt> {
        let allowed = self.limits.work.saturating_mul(pace.steps) / pace.work;
        let mut meter = self.clock.restarted(allowed.min(most_steps));
        let watcher = Watcher {
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            counts_frontier: self.search.engine != Engine::Quick,
        };
        let result = match meter.over(|meter| search(self.search, watcher, meter)) {
            Err(Halt::GaveUp(gave_up)) if gave_up.limit == Limit::Work && most_steps < allowed => Err(Halt::Unfit),
            result => result,
        };
        let steps = result.as_ref().map_or(meter.work_seen(), |outcome| outcome.counts.work());
        self.work += meter.work_in_expressions() + steps * pace.work / pace.steps;
        if let (Err(Halt::Unfit), Some(observer)) = (&result, &mut self.observer) {
            observer.restart();
        }
        result
    }

    /// A step on a board takes about as long as three on a grid.
    fn pace_of_world(&self, steps: u64) -> Pace {
        Pace { steps, work: if self.search.problem.space.geometry().board().is_some() { 3 } else { 1 } }
    }

    fn plain_pace(&self) -> Pace {
        let heaviness = if self.limits.work == u64::MAX { 1 } else { Limits::weight_of(self.search.problem.effort()) };
        Pace { steps: 1, work: self.pace_of_world(1).work * heaviness }
    }

    fn plain(&mut self, most_steps: u64) -> Result<Outcome, Halt> {
        self.attempt(self.plain_pace(), most_steps, Search::plain)
    }

    fn special(&mut self) -> Option<Ending> {
        let pace = self.pace_of_world(12);
        let (result, plan) = match self.search.problem.space.geometry().board() {
            Some(_) => (self.attempt(pace, u64::MAX, Search::fast_puzzle), Plan::FastPuzzle),
            None => (self.attempt(pace, u64::MAX, Search::fast_grid), Plan::FastGrid),
        };
        fitting(result, plan)
    }

    fn general(&mut self, warms_up: bool) -> Result<Ending, Refusal> {
        let problem = self.search.problem;
        let mut forecast = None;
        for steps in BUDGETS.into_iter().filter(|&steps| warms_up || steps == LAST_BUDGET) {
            let warm_up = steps / self.compiling_per_plain_step();
            if let Some(ending) = warms_up.then(|| fitting(self.plain(warm_up), Plan::Plain(None))).flatten() {
                return Ok(ending);
            }
            let budget = Budget { steps, is_final: steps == LAST_BUDGET };
            match self.compiled(forecast.get_or_insert_with(|| Forecast::of_starts(problem)), budget) {
                Err(refusal) if !budget.accepts(&refusal) => {}
                ending => return ending,
            }
        }
        unreachable!("the last budget accepts any refusal")
    }

    /// How many steps of compiling take as long as a step of the plain search.
    fn compiling_per_plain_step(&self) -> u64 {
        if self.search.problem.has_variables() { 80 } else { 20 }
    }

    /// Compiles and searches, with more room for the variables each time that they outgrow it.
    fn compiled(&mut self, forecast: &mut Forecast, mut budget: Budget) -> Result<Ending, Refusal> {
        let (work_before, mut tries_whole_costs) = (self.work, true);
        for _ in 0..=MOST_WIDENINGS {
            let machine = Rc::new(Machine::compile(self.search.problem, forecast, budget)?);
            tries_whole_costs &= machine.scale.is_some() && !self.search.needs_heap();
            let mut ending = if tries_whole_costs { self.packed::<u32>(&machine) } else { Err(None) };
            if let Err(None) = ending {
                (ending, tries_whole_costs) = (self.packed::<Number>(&machine), false);
            }
            match ending {
                Ok(result) => {
                    let has_buckets = !self.search.needs_heap();
                    let has_whole_costs = tries_whole_costs || (!has_buckets && machine.scale.is_some());
                    return Ok((
                        result,
                        Plan::General { has_whole_costs, has_buckets, left_plain: machine.left_plain.clone() },
                    ));
                }
                Err(Some(Setback::Outgrown(state))) => forecast.widen(state),
                Err(Some(Setback::Failure)) => return Err(Obstacle::Failure.into()),
                Err(None) => return Err(Obstacle::LargeNumbers.into()),
            }
            // A search that has come this far is worth more compiling.
            let earned = (self.work - work_before).saturating_mul(self.compiling_per_plain_step());
            budget.steps = earned.clamp(budget.steps, LAST_BUDGET);
        }
        Err(forecast.ever_growing())
    }

    /// The outer error is why it was unfit.
    fn packed<C: Currency>(&mut self, machine: &Rc<Machine>) -> Result<Result<Outcome, Halt>, Option<Setback>> {
        let pace = match machine.left_plain.is_empty() {
            true => Pace { steps: 4, work: 1 + machine.steps_for_child() as u64 / 100 },
            false => self.plain_pace(),
        };
        let world: Packed<C> = self.search.packed_world(machine).ok_or(None)?;
        match self.attempt(pace, u64::MAX, |search, watcher, meter| search.general(&world, watcher, meter)) {
            Err(Halt::Unfit) => Err(world.setback.take()),
            result => Ok(result),
        }
    }
}

fn fitting(result: Result<Outcome, Halt>, plan: Plan) -> Option<Ending> {
    (!matches!(result, Err(Halt::Unfit))).then_some((result, plan))
}
