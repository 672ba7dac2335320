//! The five steps of "The search" in docs/language.md.

use super::traits::{Status, Store};
use super::{
    Arrival, Cost, Counts, Duplicates, Entry, Frontier, Halt, Meter, NONE, Outcome, Route, Stop, Strategy, Watcher,
    World,
};

pub fn best_first<W: World>(
    world: &W,
    strategy: &Strategy,
    frontier: &mut impl Frontier<W>,
    store: &mut impl Store<W>,
    watcher: Watcher,
    meter: &mut Meter,
) -> Result<Outcome, Halt> {
    let (duplicates, stop, counts) = (strategy.duplicates, strategy.stop, Counts::default());
    let mut search = Search { world, duplicates, stop, frontier, store, watcher, counts, waiting: 0, answer: None };
    search.run(strategy, meter)?;
    let route = search.answer.map(|answer| {
        let (start, mut moves) = search.store.way_back(world, &answer);
        moves.reverse();
        Route { start: world.exact_state(&start), moves, cost: world.exact_cost(answer.g) }
    });
    Ok(Outcome { route, counts: search.counts })
}

struct Search<'a, 'w, W: World, F, S> {
    world: &'a W,
    duplicates: Duplicates,
    stop: Stop,
    frontier: &'a mut F,
    store: &'a mut S,
    watcher: Watcher<'w>,
    counts: Counts,
    /// A removed entry stays in the frontier until it surfaces, and is not counted here.
    waiting: u64,
    answer: Option<Entry<W>>,
}

impl<W: World, F: Frontier<W>, S: Store<W>> Search<'_, '_, W, F, S> {
    #[inline(always)]
    fn run(&mut self, strategy: &Strategy, meter: &mut Meter) -> Result<(), Halt> {
        let world = self.world;
        for start in world.starts() {
            if self.offer(start.clone(), W::Cost::default(), None, NONE)? {
                return Ok(());
            }
        }
        while let Some(entry) = self.frontier.pop() {
            let (slot, mark) = self.store.recall(&entry);
            if self.duplicates.removes() && entry.g != mark.g {
                continue;
            } else if self.answer.as_ref().is_some_and(|answer| strategy.algorithm.comes_later(world, &entry, answer)) {
                break;
            }
            self.waiting -= 1;
            if self.duplicates == Duplicates::SkipExpanded && mark.status == Status::Expanded {
                self.watcher.dropped(entry.link);
                continue;
            }

            let is_answer = world.is_goal(&entry.state) && self.answer.is_none();
            let counted = !is_answer || strategy.count_goal;
            if counted {
                meter.admit(&self.counts, || self.frontier.bytes() + self.store.bytes() + self.watcher.bytes())?;
                self.counts.expanded += 1;
            }
            self.store.expand(world, slot, &entry);
            self.watcher.tell(world, &entry, |observer, visit| observer.expanded(visit, counted))?;
            if is_answer {
                self.answer = Some(Entry { state: entry.state.clone(), ..entry });
                if self.stop != Stop::AfterTies {
                    break;
                }
            }

            for via in world.moves(&entry.state) {
                let Some(child) = world.target(&entry.state, via).filter(|child| self.is_tried(&entry, child)) else {
                    continue;
                };
                let Some(cost) = world.price(&entry.state, via, &child)? else { continue };
                self.counts.generated += 1;
                let g = entry.g.plus(cost).ok_or_else(|| world.overflow(&child))?;
                if self.offer(child, g, Some(&entry), via)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_tried(&self, entry: &Entry<W>, child: &W::State) -> bool {
        match self.duplicates {
            Duplicates::AllowExceptParent => !self.store.is_above(entry, child, 1, 1),
            Duplicates::AllowExceptPath => !self.store.is_above(entry, child, 0, usize::MAX),
            _ => true,
        }
    }

    /// Adds a start or a child if `duplicates` lets it in. Returns whether that ends the search.
    #[inline(always)]
    fn offer(&mut self, state: W::State, g: W::Cost, parent: Option<&Entry<W>>, via: u32) -> Result<bool, Halt> {
        let world = self.world;
        let (slot, mark) = self.store.meet(&state);
        if !self.duplicates.admits(mark, g) {
            return Ok(false);
        }
        let (h, depth, parent_link) = match parent {
            Some(parent) => (world.estimate_after(parent, via, &state)?, parent.depth + 1, parent.link),
            None => (world.estimate(&state)?, 0, NONE),
        };
        g.plus(h).ok_or_else(|| world.overflow(&state))?;
        let entry = Entry { state, g, h, depth, link: self.store.add(slot, g, parent_link, via) };

        let replaces = self.duplicates.removes() && mark.status == Status::Waiting;
        self.waiting += u64::from(!replaces);
        self.counts.discovered += u64::from(mark.status == Status::Unseen);
        self.counts.max_frontier = self.counts.max_frontier.max(self.waiting);
        self.counts.max_depth = self.counts.max_depth.max(depth);
        // The arena numbers states as they are first added, which is the age that an entry inherits.
        let arrival = Arrival { via, age: (self.duplicates == Duplicates::ReplaceInPlace).then_some(slot as u32) };
        self.watcher.tell(world, &entry, |observer, visit| observer.added(visit, parent_link, arrival, replaces))?;

        if self.stop == Stop::AtGeneration && world.is_goal(&entry.state) {
            self.answer = Some(entry);
            return Ok(true);
        }
        self.frontier.push(world, entry, arrival)?;
        Ok(false)
    }
}
