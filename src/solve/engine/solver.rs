//! Tries the engines in turn, within one set of limits, until one fits.

use std::rc::Rc;

use super::account::Plan;
use super::general::{Currency, Machine, Obstacle, Packed, Setback};
use super::plan::Search;
use super::scout::Scout;
use crate::base::number::Number;
use crate::solve::search::{Halt, Handover, Limits, Meter, Observer, Outcome, Strategy, Watcher};
use crate::solve::world::Problem;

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

pub fn solve(
    problem: &Problem,
    strategy: &Strategy,
    limits: Limits,
    engine: Engine,
    observer: Option<&mut dyn Observer>,
) -> Solved {
    Solver::new(Search { problem, strategy, engine, megabytes: limits.megabytes }, limits, observer).solve(true)
}

/// Compiles before the plain engine has begun. So it is by the engine that the search would get if it were long.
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
    clock: Meter<'static>,
    observer: Option<&'o mut dyn Observer>,
    work: u64,
}

type Ending = (Result<Outcome, Halt>, Plan);

impl<'a, 'o> Solver<'a, 'o> {
    fn new(search: Search<'a>, limits: Limits, observer: Option<&'o mut dyn Observer>) -> Self {
        Self { search, limits, clock: Meter::new(limits), observer, work: 0 }
    }

    fn solve(mut self, warms_up: bool) -> Solved {
        let (result, plan) = match self.search.engine {
            Engine::Plain => (self.plain(None), Plan::Plain(None)),
            Engine::Exact | Engine::Quick => self.special().unwrap_or_else(|| self.general(warms_up)),
        };
        Solved { result, plan, work: self.work }
    }

    fn attempt(
        &mut self,
        pace: Pace,
        handover: Option<Handover>,
        search: impl FnOnce(Search<'a>, Watcher, &mut Meter) -> Result<Outcome, Halt>,
    ) -> Result<Outcome, Halt> {
        let allowed = self.limits.work.saturating_mul(pace.steps) / pace.work;
        let mut meter = self.clock.restarted(allowed, handover);
        let watcher = Watcher {
            observer: self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
            counts_frontier: self.search.engine != Engine::Quick,
        };
        let result = meter.over(|meter| search(self.search, watcher, meter));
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

    fn plain(&mut self, handover: Option<Handover>) -> Result<Outcome, Halt> {
        self.attempt(self.plain_pace(), handover, Search::plain)
    }

    fn special(&mut self) -> Option<Ending> {
        let pace = self.pace_of_world(12);
        let (result, plan) = match self.search.problem.space.geometry().board() {
            Some(_) => (self.attempt(pace, None, Search::fast_puzzle), Plan::FastPuzzle),
            None => (self.attempt(pace, None, Search::fast_grid), Plan::FastGrid),
        };
        fitting(result, plan)
    }

    /// The plain engine begins, and goes on for as long as the scout has no machine.
    fn general(&mut self, warms_up: bool) -> Ending {
        let (mut scout, mut tries_whole_costs) = (Scout::new(self.search.problem, warms_up), true);
        loop {
            let Some(machine) = scout.take_machine() else {
                let result = self.plain(Some(&mut |work| scout.has_machine_after(work)));
                match fitting(result, Plan::Plain(scout.refusal.clone())) {
                    Some(ending) => return ending,
                    None => continue,
                }
            };
            let need_of_heap = self.search.need_of_heap();
            tries_whole_costs &= machine.scale.is_some() && need_of_heap.is_none();
            let mut ending = if tries_whole_costs { self.packed::<u32>(&machine) } else { Err(Setback::Amount) };
            if let Err(Setback::Amount) = ending {
                (ending, tries_whole_costs) = (self.packed::<Number>(&machine), false);
            }
            match ending {
                Ok(result) => {
                    let has_whole_costs = tries_whole_costs || (need_of_heap.is_some() && machine.scale.is_some());
                    return (
                        result,
                        Plan::General { has_whole_costs, need_of_heap, left_plain: machine.left_plain.clone() },
                    );
                }
                Err(Setback::Outgrown(state)) => scout.make_room(state, self.work),
                Err(Setback::Failure) => scout.refusal = Some(Obstacle::Failure.into()),
                Err(Setback::Amount) => scout.refusal = Some(Obstacle::LargeNumbers.into()),
            }
        }
    }

    /// The outer error is why it was unfit.
    fn packed<C: Currency>(&mut self, machine: &Rc<Machine>) -> Result<Result<Outcome, Halt>, Setback> {
        let pace = match machine.left_plain.is_empty() {
            true => Pace { steps: 4, work: 1 + machine.steps_for_child() as u64 / 100 },
            false => self.plain_pace(),
        };
        let world: Packed<C> = self.search.packed_world(machine).ok_or(Setback::Amount)?;
        match self.attempt(pace, None, |search, watcher, meter| search.general(&world, watcher, meter)) {
            Err(Halt::Unfit) => Err(world.setback.take()),
            result => Ok(result),
        }
    }
}

fn fitting(result: Result<Outcome, Halt>, plan: Plan) -> Option<Ending> {
    (!matches!(result, Err(Halt::Unfit))).then_some((result, plan))
}
