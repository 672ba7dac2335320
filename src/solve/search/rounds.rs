//! The searches that keep a frontier, in one round or in many.

use super::best_first::{Round, best_first};
use super::limits::Meter;
use super::outcome::{Counts, Halt, SearchOutcome};
use super::strategy::Strategy;
use super::traits::{Frontier, ResettableStore, SearchHooks, Store, World};

/// Runs any search that keeps a frontier. `iterative_deepening` asks for a `new_frontier` in each round, and any other
/// search once.
pub fn search_in_rounds<W: World, F: Frontier<W>>(
    world: &W,
    strategy: &Strategy,
    mut new_frontier: impl FnMut() -> F,
    mut store: impl Store<W> + ResettableStore,
    mut hooks: SearchHooks,
    meter: &mut Meter,
) -> Result<SearchOutcome, Halt> {
    if !strategy.algorithm.deepens_by_depth() {
        return best_first(world, strategy, &mut new_frontier(), &mut store, hooks, meter);
    }
    let (mut depth, mut counts) = (0, Counts::default());
    loop {
        hooks.began_round(|| depth.into());
        let mut round = Round { depth_limit: Some(depth), counts, ..Round::new(strategy.duplicates) };
        let outcome = round.search(world, strategy, &mut new_frontier(), &mut store, hooks.reborrow(), meter)?;
        if outcome.route.is_some() || !round.is_cut_off || strategy.depth_limit == Some(depth) {
            return Ok(outcome);
        }
        (depth, counts) = (depth + 1, outcome.counts);
        // An observer knows entries by their links, which must not repeat from round to round.
        store.reset(hooks.observer.is_some());
    }
}
