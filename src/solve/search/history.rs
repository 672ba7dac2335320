//! A record of everything that one search did, from which its frontier can be rebuilt at any step.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Halt;
use super::priority::{DecidingRule, Priority, Sortable};
use super::state::State;
use super::strategy::{StopRule, Strategy};
use super::traits::{Arrival, DropReason, Entry, NONE, Observer, Visit};
use crate::base::number::Number;

/// An entry that the search added, with where it came from and its priority.
pub struct RecordedEntry {
    pub visit: Visit,
    /// The index of its parent, or `NONE` for a start.
    pub parent: u32,
    /// The move from its parent.
    pub via: u32,
    /// Set if it is dropped, at any step.
    pub drop_reason: Option<DropReason>,
    priority: Priority,
}

/// A child that the `duplicates` rule did not add.
pub struct RejectedChild {
    /// The entry that was last added for its state.
    pub known: u32,
    pub g: Number,
    pub via: u32,
}

/// One thing that a search did. An entry is named by its index in `History::entries`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Added(u32),
    /// Replaced by the cheaper entry that is added next.
    Removed(u32),
    /// Taken, but not expanded.
    Dropped(u32),
    /// A child was not added. This is an index into `History::refusals`.
    Refused(u32),
    /// A round began. This is an index into `History::bounds`.
    Round(u32),
    Expanded {
        entry: u32,
        counted: bool,
    },
}

/// An observer that records every event of a plain search.
pub struct History<'a, W> {
    world: &'a W,
    pub strategy: &'a Strategy,
    pub entries: Vec<RecordedEntry>,
    pub refusals: Vec<RejectedChild>,
    /// The bound of each round, if the search has rounds.
    pub bounds: Vec<Number>,
    pub events: Vec<Event>,
    /// The search is stopped after this many counted expansions.
    remaining: u64,
    /// The entry that was last added for each state. It stays empty in a tree search.
    latest: FxHashMap<State, u32>,
}

impl<'a, W: Sortable<State = State>> History<'a, W> {
    pub fn new(world: &'a W, strategy: &'a Strategy, expansions: u64) -> Self {
        Self {
            world,
            strategy,
            entries: Vec::new(),
            refusals: Vec::new(),
            bounds: Vec::new(),
            events: Vec::new(),
            remaining: expansions,
            latest: FxHashMap::default(),
        }
    }

    pub fn visit(&self, entry: u32) -> &Visit {
        &self.entries[entry as usize].visit
    }

    /// Which of two entries is taken first, and by which rule.
    pub fn compare(&self, a: u32, b: u32) -> (Ordering, DecidingRule) {
        self.entries[a as usize].priority.compare(&self.entries[b as usize].priority)
    }

    /// The counted expansions: the index of each one's event, and its entry.
    pub fn expansions(&self) -> impl Iterator<Item = (usize, u32)> {
        self.events.iter().enumerate().filter_map(|(index, event)| match event {
            Event::Expanded { entry, counted: true } => Some((index, *entry)),
            _ => None,
        })
    }

    /// The entries that wait just before the event with index `moment`, in order.
    pub fn frontier_before(&self, moment: usize) -> Vec<u32> {
        let mut waiting = FxHashSet::default();
        for event in &self.events[..moment] {
            match *event {
                Event::Added(entry) => waiting.insert(entry),
                Event::Removed(entry) | Event::Dropped(entry) | Event::Expanded { entry, .. } => waiting.remove(&entry),
                Event::Refused(_) | Event::Round(_) => continue,
            };
        }
        self.in_order(waiting)
    }

    /// Whether a full beam has dropped an entry of `state` before the event with index `moment`.
    pub fn is_beyond_beam(&self, state: &State, moment: usize) -> bool {
        self.events[..moment].iter().any(|event| {
            let Event::Dropped(entry) = *event else { return false };
            let entry = &self.entries[entry as usize];
            entry.drop_reason == Some(DropReason::BeamFull) && entry.visit.state.matches(state)
        })
    }

    /// The bound of the round to which the event with index `moment` belongs.
    pub fn bound_at(&self, moment: usize) -> Option<Number> {
        let round = |event: &Event| if let Event::Round(round) = event { Some(*round as usize) } else { None };
        self.events[..=moment].iter().rev().find_map(round).map(|round| self.bounds[round])
    }

    /// Sorts `entries` into the order in which the search would take them.
    pub fn in_order(&self, entries: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut entries: Vec<u32> = entries.into_iter().collect();
        entries.sort_by(|&a, &b| self.compare(a, b).0.then(a.cmp(&b)));
        entries
    }

    /// The goal that is the answer, once the search has ended with one.
    pub fn answer(&self) -> Option<u32> {
        let stops_at_generation = self.strategy.stop == StopRule::AtGeneration;
        let mut tested = self.events.iter().filter_map(|event| match *event {
            Event::Added(entry) if stops_at_generation => Some(entry),
            Event::Expanded { entry, .. } if !stops_at_generation => Some(entry),
            _ => None,
        });
        tested.find(|&entry| self.world.is_goal(&self.visit(entry).state).unwrap_or(false))
    }

    /// The entries from a start down to `entry`.
    pub fn path_to(&self, entry: u32) -> Vec<u32> {
        let parent = |&entry: &u32| Some(self.entries[entry as usize].parent).filter(|&parent| parent != NONE);
        let mut path: Vec<u32> = std::iter::successors(Some(entry), parent).collect();
        path.reverse();
        path
    }
}

impl<W: Sortable<State = State, Cost = Number>> Observer for History<'_, W> {
    fn added(&mut self, visit: Visit, parent: u32, arrival: Arrival, replaces: bool) -> Result<(), Halt> {
        let (entry, via) = (visit.link, arrival.via);
        let parent_priority = self.entries.get(parent as usize).map(|parent| &parent.priority);
        let priority = Priority::new(
            self.world,
            self.strategy,
            &Entry { state: visit.state.clone(), g: visit.g, h: visit.h, depth: visit.depth, link: entry },
            via,
            arrival.age.unwrap_or(entry).into(),
            parent_priority,
        )?;
        if !self.strategy.duplicates.is_tree_search() {
            let earlier = self.latest.insert(visit.state.clone(), entry);
            self.events.extend(earlier.filter(|_| replaces).map(Event::Removed));
        }
        self.entries.push(RecordedEntry { visit, parent, via, drop_reason: None, priority });
        self.events.push(Event::Added(entry));
        Ok(())
    }

    fn wants_refusals(&self) -> bool {
        true
    }

    fn refused(&mut self, state: State, g: Number, via: u32) {
        if let Some(&known) = self.latest.get(&state) {
            self.events.push(Event::Refused(self.refusals.len() as u32));
            self.refusals.push(RejectedChild { known, g, via });
        }
    }

    fn began_round(&mut self, bound: Number) {
        self.events.push(Event::Round(self.bounds.len() as u32));
        self.bounds.push(bound);
    }

    fn dropped(&mut self, link: u32, reason: DropReason) {
        self.entries[link as usize].drop_reason = Some(reason);
        self.events.push(Event::Dropped(link));
    }

    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        self.remaining = self.remaining.checked_sub(counted.into()).ok_or(Halt::Stopped)?;
        self.events.push(Event::Expanded { entry: visit.link, counted });
        Ok(())
    }

    fn bytes(&self) -> usize {
        let outside = self.entries.last().map_or(0, |record| record.visit.state.heap_bytes());
        self.entries.len() * (2 * size_of::<RecordedEntry>() + outside)
            + self.refusals.len() * 2 * size_of::<RejectedChild>()
    }
}
