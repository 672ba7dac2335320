//! Whether some tie-break gives a program's expansions.
//!
//! The run's own search is repeated with a frontier that settles each tie as the program did.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;

use crate::check::matching::{Interned, PrintedStep, StepReader};
use crate::check::model::Run;
use crate::solve::search::{
    ArenaStore, Arrival, Entry, Frontier, Halt, Limits, Meter, Observer, Rank, SearchHooks, SearchOutcome, State,
    Visit, World, search_in_rounds,
};
use crate::solve::world::Problem;

/// A program's expansions, and how many of them have been followed.
struct GivenExpansions<'a> {
    run: &'a Run,
    reader: StepReader<'a>,
    order: &'a [State],
    steps: Option<&'a Interned<PrintedStep>>,
    followed: Cell<usize>,
    /// Of the expansion at which the script could not be followed.
    instead: Cell<Option<Visit>>,
}

impl GivenExpansions<'_> {
    fn is_next(&self, visit: &Visit) -> bool {
        let at = self.followed.get();
        self.order.get(at).is_some_and(|printed| self.run.problem.space.resembles(printed, &visit.state))
            && self
                .steps
                .is_none_or(|steps| steps.get(at).is_some_and(|step| self.reader.shows(step, visit, at as u64 + 1)))
    }
}

impl Observer for &GivenExpansions<'_> {
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        if counted && !self.is_next(&visit) {
            self.instead.set(Some(visit));
            return Err(Halt::Stopped);
        }
        self.followed.set(self.followed.get() + usize::from(counted));
        Ok(())
    }
}

/// A frontier that, among entries that tie, takes the one that the program expanded next.
struct GuidedFrontier<'a> {
    script: &'a GivenExpansions<'a>,
    by_rank: BTreeMap<Rank, IndexMap<State, VecDeque<Visit>>>,
    pushed: usize,
}

impl Frontier<Problem> for GuidedFrontier<'_> {
    fn push(
        &mut self,
        _: &Problem,
        Entry { state, g, h, depth, link }: Entry<Problem>,
        _: Arrival,
    ) -> Result<(), Halt> {
        let tied = self.by_rank.entry(self.script.run.strategy.algorithm.rank(g, h, depth)).or_default();
        tied.entry(state.clone()).or_default().push_back(Visit { state, g, h, depth, link });
        self.pushed += 1;
        Ok(())
    }

    /// Failing the script's state, a goal is next best, as it may not count. Anything else is
    /// either stale, and dropped by the search, or shows that the script cannot be followed.
    fn pop(&mut self) -> Option<Entry<Problem>> {
        let (script, mut first) = (self.script, self.by_rank.first_entry()?);
        let tied = first.get_mut();
        // A place alone, or a `show` that leaves something out, may stand for several states.
        let look_alike = || tied.values().position(|copies| copies.iter().any(|copy| script.is_next(copy)));
        let wanted =
            script.order.get(script.followed.get()).and_then(|state| tied.get_index_of(state).or_else(look_alike));
        let index = wanted
            .or_else(|| tied.keys().position(|state| script.run.problem.is_goal(state).unwrap_or(false)))
            .unwrap_or(0);
        let copies = &mut tied[index];
        let Visit { state, g, h, depth, link } =
            copies.remove(copies.iter().position(|copy| script.is_next(copy)).unwrap_or(0))?;
        if copies.is_empty() {
            tied.swap_remove_index(index);
        }
        if tied.is_empty() {
            first.remove();
        }
        Some(Entry { state, g, h, depth, link })
    }

    fn bytes(&self) -> usize {
        self.pushed * 4 * size_of::<Visit>()
    }
}

/// The first expansion of a program that no tie-break gives, with an entry that could come there.
pub struct Departure {
    pub step: usize,
    /// An entry that comes first there, unless the search has ended.
    pub instead: Option<Visit>,
}

/// The outcome of the search that expands `order`, as `steps` show it if there are any.
pub fn follow(
    run: &Run,
    order: &[State],
    steps: Option<&Interned<PrintedStep>>,
    limits: Limits,
) -> Result<SearchOutcome, Departure> {
    let script = GivenExpansions {
        run,
        reader: StepReader::new(run),
        order,
        steps,
        followed: Cell::new(0),
        instead: Cell::new(None),
    };
    let new_frontier = || GuidedFrontier { script: &script, by_rank: BTreeMap::new(), pushed: 0 };
    let mut observer = &script;
    let hooks = SearchHooks { observer: Some(&mut observer), counts_frontier: true };
    let result = Meter::new(limits).run_within_limits(|meter| {
        search_in_rounds(&run.problem, &run.strategy, new_frontier, ArenaStore::default(), hooks, meter)
    });
    let step = script.followed.get();
    result.ok().filter(|_| step == order.len()).ok_or_else(|| Departure { step, instead: script.instead.take() })
}
