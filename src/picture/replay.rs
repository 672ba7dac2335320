//! A search's history cut into steps: one for each expansion, and step 0 for the starts.

use std::collections::BTreeSet;

use crate::check::model::{Run, SEARCH};
use crate::lang::expr::Fault;
use crate::solve::search::{Event, Halt, History, Limits, SearchOutcome};
use crate::solve::world::Problem;

const SHORT: u64 = 500;
const MEGABYTES_OF_SHORT: f64 = 48.0;

/// A recorded search, cut into steps. An entry is known by its index in the history.
pub struct Replay<'a> {
    pub history: History<'a, Problem>,
    pub steps: Vec<ReplayStep>,
    /// The entries in the order of `search` and `ties`.
    pub in_order: Vec<u32>,
    /// `None` if only the beginning was recorded.
    pub outcome: Option<SearchOutcome>,
}

/// One expansion, with the changes to the frontier that go with it.
#[derive(Default)]
pub struct ReplayStep {
    /// The entry that is expanded, and its number unless it is a goal that does not count.
    pub taken: Option<(u32, Option<u64>)>,
    /// Taken just before it, and dropped as copies. Under `ida_star`: generated, but over the bound.
    pub dropped: Vec<u32>,
    /// The entry that would have been taken otherwise.
    pub runner_up: Option<u32>,
    /// The index of the round that it belongs to, if the search has rounds.
    pub round: u32,
    pub added: Vec<u32>,
    pub removed: Vec<u32>,
}

impl<'a> Replay<'a> {
    /// Records up to `expansions`. A search that goes on, or gives up later, has no outcome.
    pub fn new(run: &'a Run, expansions: u64, limits: Limits) -> Result<Self, Fault> {
        // A short record is bounded by its memory alone, however much work its expansions take.
        let bounded = match expansions {
            ..=SHORT => Limits { megabytes: limits.megabytes.min(MEGABYTES_OF_SHORT), ..limits },
            _ => Limits { work: expansions.saturating_mul(12).max(100_000), ..limits },
        };
        let (history, result) = run.history(expansions, bounded);
        let outcome = match result {
            Ok(outcome) => Some(outcome),
            Err(Halt::Stopped | Halt::GaveUp(_)) => None,
            Err(halt) => return Err(run.halted(halt, SEARCH, limits)),
        };
        let in_order = history.in_order(0..history.entries.len() as u32);
        let mut replay = Self { history, steps: Vec::new(), in_order, outcome };
        replay.steps = replay.cut_into_steps();
        Ok(replay)
    }

    pub fn is_depth_first(&self) -> bool {
        !self.history.strategy.algorithm.keeps_frontier()
    }

    /// Each entry's index in `in_order`.
    pub fn places(&self) -> Vec<u32> {
        let mut places = vec![0; self.in_order.len()];
        (0..).zip(&self.in_order).for_each(|(place, &entry)| places[entry as usize] = place);
        places
    }

    /// The entries from a start to the goal, if the search found one.
    pub fn path(&self) -> Vec<u32> {
        let answer = self.history.answer().filter(|_| self.outcome.is_some());
        answer.map_or(Vec::new(), |answer| self.history.path_to(answer))
    }

    fn cut_into_steps(&self) -> Vec<ReplayStep> {
        let places = self.places();
        let (mut steps, mut step, mut waiting) = (Vec::new(), ReplayStep::default(), BTreeSet::new());
        let (mut dropped, mut count, mut round) = (Vec::new(), 0, 0);
        for &event in &self.history.events {
            match event {
                Event::Added(entry) => {
                    waiting.insert(places[entry as usize]);
                    step.added.push(entry);
                }
                Event::Removed(entry) => step.removed.push(entry),
                Event::Dropped(entry) => dropped.push(entry),
                Event::Refused(_) => {}
                Event::Round(index) => round = index,
                Event::Expanded { entry, counted } => {
                    for gone in step.removed.iter().chain(&dropped).chain([&entry]) {
                        waiting.remove(&places[*gone as usize]);
                    }
                    count += u64::from(counted);
                    let next = ReplayStep {
                        taken: Some((entry, counted.then_some(count))),
                        dropped: std::mem::take(&mut dropped),
                        runner_up: waiting.first().map(|&place| self.in_order[place as usize]),
                        round,
                        ..ReplayStep::default()
                    };
                    steps.push(std::mem::replace(&mut step, next));
                }
            }
        }
        steps.push(step);
        if !dropped.is_empty() && self.outcome.is_some() {
            steps.push(ReplayStep { dropped, round, ..ReplayStep::default() });
        }
        steps
    }
}
