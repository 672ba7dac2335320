//! Every combination of a world, a frontier and a store that is instantiated, and when each applies.

use std::rc::Rc;

use super::fast::{Bands, FastGrid, FastPuzzle};
use super::general::{CompiledProblem, CostType, PackedWorld};
use super::job::{Job, Room};
use crate::base::number::Number;
use crate::solve::search::{
    ArenaStore, BucketFrontier, BucketOrder, DenseStore, Duplicates, Halt, HashStore, HeapFrontier, Meter, Objective,
    PagedStore, Ranking, SearchHooks, SearchOutcome, Sortable, State, Strategy, best_first, ida_star, search_in_rounds,
};
use crate::solve::world::Problem;

/// How much of the plain search's behaviour a caller needs, which limits the engines that may run it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// Only the plain engine: every entry is numbered, and the search never starts again.
    Plain,
    /// The same expansions and counts, as fast as possible.
    Exact,
    /// As `Exact`, but without `discovered`, `popped`, `max_frontier` and `max_depth`, and what is added may differ.
    Quick,
}

/// One search to be run.
pub struct SearchJob<'a, 'o> {
    pub problem: &'a Problem,
    pub strategy: &'a Strategy,
    pub engine: Engine,
    pub room: Room,
    pub hooks: SearchHooks<'o>,
}

/// The plain engine, which fits every strategy.
pub fn search_plainly<W: Sortable<State = State, Cost = Number>>(
    world: &W,
    strategy: &Strategy,
    hooks: SearchHooks,
    meter: &mut Meter,
) -> Result<SearchOutcome, Halt> {
    if !strategy.algorithm.keeps_frontier() {
        return ida_star(world, strategy, hooks, meter);
    }
    search_in_rounds(world, strategy, || HeapFrontier::new(strategy), ArenaStore::default(), hooks, meter)
}

impl Job for SearchJob<'_, '_> {
    type Output = SearchOutcome;

    fn plain(&mut self, meter: &mut Meter) -> Result<SearchOutcome, Halt> {
        search_plainly(self.problem, self.strategy, self.hooks.reborrow(), meter)
    }

    fn fast_puzzle(&mut self, meter: &mut Meter) -> Result<SearchOutcome, Halt> {
        let Self { problem, strategy, .. } = *self;
        let world = || FastPuzzle::new(problem, problem.space.geometry().board()?);
        if self.is_ida() {
            return ida_star(&world().ok_or(Halt::Unfit)?, strategy, self.hooks.reborrow(), meter);
        }
        let mut frontier = BucketFrontier::new(self.order_for_single_parent()?);
        let mut store = HashStore::new(self.engine == Engine::Quick && strategy.duplicates == Duplicates::SkipExpanded);
        best_first(&world().ok_or(Halt::Unfit)?, strategy, &mut frontier, &mut store, self.hooks.reborrow(), meter)
    }

    fn fast_grid(&mut self, meter: &mut Meter) -> Result<SearchOutcome, Halt> {
        let grid = self.room.dense_grid(self.problem).ok_or(Halt::Unfit)?;
        let order = self.order_for_single_parent()?;
        let world = FastGrid::new(self.problem, grid).ok_or(Halt::Unfit)?;
        let (strategy, mut store) = (self.without_copies(), DenseStore::new(Bands::count(&grid.frame)));
        best_first(&world, &strategy, &mut BucketFrontier::new(order), &mut store, self.hooks.reborrow(), meter)
    }

    fn general<C: CostType>(&mut self, world: &PackedWorld<C>, meter: &mut Meter) -> Result<SearchOutcome, Halt> {
        let (strategy, is_ida) = (&self.without_copies(), self.is_ida());
        let order = BucketOrder::of(strategy).filter(|_| self.need_of_heap().is_none());
        let hooks = self.hooks.reborrow();
        match order {
            _ if is_ida => ida_star(world, strategy, hooks, meter),
            Some(order) => {
                search_in_rounds(world, strategy, || BucketFrontier::new(order), PagedStore::default(), hooks, meter)
            }
            None if C::IS_WHOLE => Err(Halt::Unfit),
            None => {
                search_in_rounds(world, strategy, || HeapFrontier::new(strategy), PagedStore::default(), hooks, meter)
            }
        }
    }

    fn packed_world<C: CostType>(&self, compiled: &Rc<CompiledProblem>) -> Option<PackedWorld<C>> {
        // IDA* keeps no array, so a word of any size can be its own number.
        let is_direct = (self.is_ida() && compiled.packing.words.len() == 1) || self.room.is_direct::<C>(compiled);
        PackedWorld::new(compiled.clone(), is_direct, self.is_ida())
    }

    fn work(outcome: &SearchOutcome) -> u64 {
        outcome.counts.work()
    }

    fn need_of_heap(&self) -> Option<&'static str> {
        let keeps_age = self.strategy.duplicates == Duplicates::ReplaceInPlace;
        if BucketOrder::of(self.strategy).is_none() { Some("ties") } else { keeps_age.then_some("duplicates") }
    }

    fn restart(&mut self) {
        if let Some(observer) = &mut self.hooks.observer {
            observer.restart();
        }
    }
}

impl SearchJob<'_, '_> {
    fn is_ida(&self) -> bool {
        !self.strategy.algorithm.keeps_frontier()
    }

    fn is_ranked_by_cost(&self) -> bool {
        self.strategy.algorithm.objective() == Objective::Cheapest && !self.is_ida()
    }

    /// The bucket order, if a store that keeps one parent for each state will do, as it does if none is expanded twice.
    /// `reopen` is tried too, as it seldom reopens anything. If it does, the store says so.
    fn order_for_single_parent(&self) -> Result<BucketOrder, Halt> {
        let expands_once = match self.strategy.duplicates {
            _ if self.is_ida() || self.strategy.algorithm.deepens_by_depth() => false,
            // A beam knows states by their slots, which these stores may move.
            _ if self.strategy.algorithm.has_beam() => false,
            Duplicates::SkipExpanded | Duplicates::KeepFirst | Duplicates::Replace => true,
            Duplicates::Reopen => self.is_ranked_by_cost(),
            _ => false,
        };
        BucketOrder::of(self.strategy).filter(|_| expands_once).ok_or(Halt::Unfit)
    }

    /// Where it is known which copy of a state is taken first, the others need not be added. That
    /// expands the same entries as `skip_expanded`, with a smaller frontier.
    fn without_copies(&self) -> Strategy {
        let strategy = self.strategy;
        let takes_oldest = self.engine == Engine::Quick && !strategy.lifo && BucketOrder::of(strategy).is_some();
        let duplicates = match (strategy.duplicates, strategy.algorithm.ranking()) {
            (Duplicates::SkipExpanded, _) if takes_oldest && self.is_ranked_by_cost() => Duplicates::Replace,
            (Duplicates::SkipExpanded, Ranking::Shallowest | Ranking::LeastH) if takes_oldest => Duplicates::KeepFirst,
            (duplicates, _) => duplicates,
        };
        Strategy { duplicates, ..strategy.clone() }
    }
}
