//! The loop of every search that keeps a frontier: "The steps of a search" in docs/language/search.md.

use super::beam::Beam;
use super::limits::Meter;
use super::outcome::{Counts, Halt, Route, SearchOutcome};
use super::strategy::{Duplicates, StopRule, Strategy};
use super::traits::{
    Arrival, Cost, DropReason, Entry, Frontier, Lookahead, NONE, NumberedMove, SearchHooks, StateStatus, Store, World,
};

/// Runs a search of one round.
pub fn best_first<W: World, F: Frontier<W>>(
    world: &W,
    strategy: &Strategy,
    frontier: &mut F,
    store: &mut impl Store<W>,
    hooks: SearchHooks,
    meter: &mut Meter,
) -> Result<SearchOutcome, Halt> {
    let has_limit = strategy.depth_limit.is_some() || strategy.beam_width.is_some();
    // The commonest searches are compiled once more with their rules as constants.
    match (strategy.duplicates, F::IS_QUICK && hooks.is_idle() && !has_limit) {
        (Duplicates::Replace, true) => {
            Round::new(Duplicates::Replace).search(world, strategy, frontier, store, SearchHooks::IDLE, meter)
        }
        (Duplicates::SkipExpanded, true) => {
            Round::new(Duplicates::SkipExpanded).search(world, strategy, frontier, store, SearchHooks::IDLE, meter)
        }
        (Duplicates::KeepFirst, true) => {
            Round::new(Duplicates::KeepFirst).search(world, strategy, frontier, store, SearchHooks::IDLE, meter)
        }
        (duplicates, _) => {
            let Strategy { depth_limit, beam_width, .. } = *strategy;
            let mut round = Round { depth_limit, beam_width, ..Round::new(duplicates) };
            round.search(world, strategy, frontier, store, hooks, meter)
        }
    }
}

/// One pass through the five steps. Only `iterative_deepening` makes several.
pub(super) struct Round {
    pub duplicates: Duplicates,
    pub depth_limit: Option<u32>,
    pub beam_width: Option<u32>,
    /// The counts of the earlier rounds, which this one adds to.
    pub counts: Counts,
    /// Whether an entry was expanded at the limit.
    pub is_cut_off: bool,
}

impl Round {
    /// A first round, with no limit on its depth or its width.
    #[inline(always)]
    pub fn new(duplicates: Duplicates) -> Self {
        Self { duplicates, depth_limit: None, beam_width: None, counts: Counts::default(), is_cut_off: false }
    }

    #[inline(always)]
    pub fn search<W: World>(
        &mut self,
        world: &W,
        strategy: &Strategy,
        frontier: &mut impl Frontier<W>,
        store: &mut impl Store<W>,
        hooks: SearchHooks,
        meter: &mut Meter,
    ) -> Result<SearchOutcome, Halt> {
        let Self { duplicates, depth_limit, counts, .. } = *self;
        let mut beam = self.beam_width.map(Beam::new);
        let mut search = BestFirst {
            world,
            duplicates,
            depth_limit,
            beam: beam.as_mut(),
            stop: strategy.stop,
            frontier,
            store,
            hooks,
            counts,
            waiting: 0,
            is_cut_off: false,
        };
        let route = search.run(strategy, meter)?.map(|answer| {
            let (start, mut moves) = search.store.trace_back(world, &answer);
            moves.reverse();
            Route { start: world.exact_state(&start), moves, cost: world.exact_cost(answer.g) }
        });
        self.is_cut_off = search.is_cut_off;
        Ok(SearchOutcome { route, counts: search.counts })
    }
}

/// The working state of one round.
struct BestFirst<'a, 'w, W: World, F, S> {
    world: &'a W,
    duplicates: Duplicates,
    depth_limit: Option<u32>,
    is_cut_off: bool,
    beam: Option<&'a mut Beam>,
    stop: StopRule,
    frontier: &'a mut F,
    store: &'a mut S,
    hooks: SearchHooks<'w>,
    counts: Counts,
    /// A removed entry stays in the frontier until it surfaces, and is not counted here.
    waiting: u64,
}

/// A view of the frontier and the store, which a world gets while it makes an entry's moves.
struct BestFirstLookahead<'a, F, S> {
    duplicates: Duplicates,
    depth_limit: Option<u32>,
    /// False if the search may end between two children, as pruned ones are counted in advance.
    allows_pruning: bool,
    frontier: &'a F,
    store: &'a S,
}

impl<W: World, F: Frontier<W>, S: Store<W>> Lookahead<W> for BestFirstLookahead<'_, F, S> {
    #[inline(always)]
    fn will_reject(&self, child: &W::State, g: W::Cost) -> bool {
        // The first test is quicker, and misses only what an inconsistent heuristic brings.
        match self.duplicates.removes() {
            true => self.store.has_as_cheap(child, g),
            false => !self.duplicates.admits(self.store.peek(child), g),
        }
    }

    #[inline(always)]
    fn allows_pruning(&self) -> bool {
        self.allows_pruning
    }

    #[inline(always)]
    fn upcoming(&self) -> &[Entry<W>] {
        self.frontier.upcoming()
    }

    #[inline(always)]
    fn will_expand(&self, entry: &Entry<W>) -> bool {
        let known = self.store.peek(&entry.state);
        !(self.duplicates.has_removed(known, entry.g)
            | self.duplicates.drops(known)
            | (self.depth_limit == Some(entry.depth)))
    }
}

/// A start or a child that `duplicates` lets in, with its slot in the store and its state's status so far.
struct Admitted<W: World> {
    state: W::State,
    g: W::Cost,
    slot: usize,
    status: StateStatus,
}

impl<W: World, F: Frontier<W>, S: Store<W>> BestFirst<'_, '_, W, F, S> {
    /// Returns the goal that is the answer.
    #[inline(always)]
    fn run(&mut self, strategy: &Strategy, meter: &mut Meter) -> Result<Option<Entry<W>>, Halt> {
        let (world, mut answer) = (self.world, None::<Entry<W>>);
        for start in world.starts() {
            meter.admit_start()?;
            let Ok(start) = self.admit(start.clone(), W::Cost::default()) else { continue };
            self.counts.generated += u64::from(strategy.count_start);
            if let Some(goal) = self.add(start, None)? {
                return Ok(Some(goal));
            }
        }
        while let Some(entry) = self.frontier.pop() {
            let (slot, known) = self.store.locate_entry(&entry);
            if self.duplicates.has_removed(known, entry.g) {
                continue;
            } else if let Some(answer) = &answer
                && strategy.algorithm.comes_later(world, &entry, answer)
            {
                break;
            }
            self.waiting -= u64::from(self.hooks.counts_frontier);
            self.counts.popped += u64::from(self.hooks.counts_frontier);
            if self.duplicates.drops(known) {
                self.hooks.dropped(entry.link, DropReason::Copy);
                continue;
            } else if let Some(beam) = &mut self.beam
                && !beam.admits(entry.depth, slot)
            {
                self.hooks.dropped(entry.link, DropReason::BeamFull);
                continue;
            }

            let is_answer = answer.is_none() && world.is_goal(&entry.state)?;
            let counted = !is_answer || strategy.count_goal;
            if counted {
                // A call of this closure would force all of `self` out of the registers.
                meter.admit(
                    &self.counts,
                    #[inline(always)]
                    || world.bytes() + self.frontier.bytes() + self.store.bytes() + self.hooks.bytes(),
                )?;
                self.counts.expanded += 1;
            }
            self.store.expand(world, slot, &entry);
            self.hooks.notify(world, &entry, |observer, visit| observer.expanded(visit, counted))?;
            if is_answer {
                answer = Some(entry.clone());
                if self.stop != StopRule::AfterTies {
                    break;
                }
            }

            if self.depth_limit == Some(entry.depth) {
                self.is_cut_off = true;
                continue;
            }
            for step in self.moves(&entry)? {
                let Some(child) = world.target(&entry.state, &step)?.filter(|child| self.is_tried(&entry, child))
                else {
                    continue;
                };
                let Some(cost) = world.price(&entry.state, &step, &child)? else { continue };
                self.counts.generated += 1;
                let g = entry.g.plus(cost).ok_or_else(|| world.overflow(&child))?;
                let child = match self.admit(child, g) {
                    Ok(admitted) => admitted,
                    Err(refused) => {
                        self.hooks.refused(world, refused, g, step.via());
                        continue;
                    }
                };
                if let Some(goal) = self.add(child, Some((&entry, &step)))? {
                    return Ok(Some(goal));
                }
            }
        }
        Ok(answer)
    }

    /// The moves to try from `entry`. Children that the world has pruned are counted as generated here.
    #[inline(always)]
    fn moves(&mut self, entry: &Entry<W>) -> Result<W::Moves, Halt> {
        let lookahead = BestFirstLookahead {
            duplicates: self.duplicates,
            depth_limit: self.depth_limit,
            allows_pruning: self.stop != StopRule::AtGeneration,
            frontier: &*self.frontier,
            store: &*self.store,
        };
        let (moves, left_out) = self.world.moves(entry, &lookahead)?;
        self.counts.generated += left_out;
        Ok(moves)
    }

    /// False for a child that a tree search skips, because it repeats a state of its own path.
    #[inline(always)]
    fn is_tried(&self, entry: &Entry<W>, child: &W::State) -> bool {
        match self.duplicates {
            Duplicates::AllowExceptParent => !self.store.is_above(entry, child, 1, 1),
            Duplicates::AllowExceptPath => !self.store.is_above(entry, child, 0, usize::MAX),
            _ => true,
        }
    }

    /// Applies the `duplicates` rule. A state that it refuses comes back as the error.
    #[inline(always)]
    fn admit(&mut self, state: W::State, g: W::Cost) -> Result<Admitted<W>, W::State> {
        let (slot, known) = self.store.locate(&state);
        if self.duplicates.admits(known, g) {
            Ok(Admitted { state, g, slot, status: known.status })
        } else {
            Err(state)
        }
    }

    /// Adds an entry to the store and the frontier, and returns it instead if it ends the search. `origin` is a child's
    /// parent and move.
    #[inline(always)]
    fn add(&mut self, admitted: Admitted<W>, origin: Option<(&Entry<W>, &W::Move)>) -> Result<Option<Entry<W>>, Halt> {
        let (world, Admitted { state, g, slot, status }) = (self.world, admitted);
        if self.duplicates == Duplicates::Reopen && status == StateStatus::Expanded && !S::REOPENS {
            return Err(Halt::Unfit);
        }
        let (h, depth, parent_link, via) = match origin {
            Some((parent, step)) => {
                (world.estimate_after(parent, step, &state)?, parent.depth + 1, parent.link, step.via())
            }
            None => (world.estimate(&state)?, 0, NONE, NONE),
        };
        g.plus(h).ok_or_else(|| world.overflow(&state))?;
        let entry = Entry { state, g, h, depth, link: self.store.add(slot, g, parent_link, via) };

        if self.duplicates == Duplicates::SkipWhenTaken && status == StateStatus::Expanded {
            // Its state stays expanded, so that step 3 drops it.
            self.store.expand(world, slot, &entry);
        }
        let was_dropped = self.beam.as_mut().is_some_and(|beam| beam.takes_back(slot));
        let replaces = self.duplicates.removes() && status == StateStatus::Waiting && !was_dropped;
        if self.hooks.counts_frontier {
            self.waiting += u64::from(!replaces);
            self.counts.discovered += u64::from(status == StateStatus::Unseen);
            self.counts.max_frontier = self.counts.max_frontier.max(self.waiting);
            self.counts.max_depth = self.counts.max_depth.max(depth);
        }
        let age = match self.duplicates {
            Duplicates::ReplaceInPlace => Some(self.store.age(slot).ok_or(Halt::Unfit)?),
            _ => None,
        };
        let arrival = Arrival { via, age };
        self.hooks.notify(world, &entry, |observer, visit| observer.added(visit, parent_link, arrival, replaces))?;

        if self.stop == StopRule::AtGeneration && world.is_goal(&entry.state)? {
            return Ok(Some(entry));
        }
        self.frontier.push(world, entry, arrival)?;
        Ok(None)
    }
}
