//! What became of each child that a search generated.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::encoding::{NumberTexts, or_never};
use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::solve::search::{Duplicates, Event, History, NONE, State};
use crate::solve::world::{Choice, Problem};

/// The way in which a search dealt with a generated child. `timeline.js` has the same list.
#[derive(Clone, Copy)]
enum ChildStatus {
    Added,
    Refused,
    /// The waiting entry of its state is removed for it.
    Replaces,
    Reopens,
    /// Another entry of its state waits too.
    Joins,
    /// Its state is expanded, but `duplicates` takes no notice of that here.
    Repeats,
}

/// The children that a search generated, as columns. `first` is by step, `moves` is a table of names, and the others
/// are by child.
#[derive(Default, Serialize)]
pub struct RecordedChildren {
    /// By step, and once more for the end: the index of its first child.
    first: Vec<usize>,
    /// An index into `moves`.
    via: Vec<usize>,
    /// A `ChildStatus`.
    fate: Vec<u8>,
    /// Its own entry, unless it is refused.
    entry: Vec<i64>,
    /// The entry of the same state that its fate is about.
    other: Vec<i64>,
    g: Vec<usize>,
    moves: IndexSet<String>,
}

/// The entries that one round of a search has added, expanded and removed so far.
#[derive(Default)]
struct RoundRecord<'a> {
    latest: FxHashMap<&'a State, u32>,
    expanded: FxHashMap<&'a State, u32>,
    gone: FxHashSet<u32>,
}

impl RoundRecord<'_> {
    /// The status of a child that enters the frontier, and the other entry of its state that this is about.
    fn status_of_added(&self, state: &State, replaced: Option<u32>, run: &Run) -> (ChildStatus, Option<u32>) {
        let duplicates = run.strategy.duplicates;
        let waiting = self.latest.get(state).copied().filter(|entry| !self.gone.contains(entry));
        match (replaced, waiting, self.expanded.get(state).copied()) {
            _ if !run.strategy.algorithm.keeps_frontier() => (ChildStatus::Added, None),
            (Some(_), ..) => (ChildStatus::Replaces, replaced),
            (_, _, expanded @ Some(_)) if duplicates.drops_copies() => (ChildStatus::Repeats, expanded),
            (_, Some(_), _) => (ChildStatus::Joins, waiting),
            (_, _, expanded @ Some(_)) if duplicates.is_tree_search() => (ChildStatus::Repeats, expanded),
            // Under `reached`, an older and dearer entry may have been expanded since.
            (_, _, Some(_)) => (ChildStatus::Reopens, self.latest.get(state).copied()),
            (None, None, None) => (ChildStatus::Added, None),
        }
    }
}

impl RecordedChildren {
    pub fn new(run: &Run, history: &History<Problem>, steps: usize, numbers: &mut NumberTexts) -> Self {
        let mut all = Self { first: vec![0], ..Self::default() };
        let mut round = RoundRecord::default();
        let mut namer = MoveNamer { run, parent: NONE, choices: Vec::new() };
        let (mut taken, mut replaced) = (NONE, None);
        for &event in &history.events {
            let (parent, via, g, entry, (fate, other)) = match event {
                Event::Added(entry) => {
                    let record = &history.entries[entry as usize];
                    let fate = round.status_of_added(&record.visit.state, replaced.take(), run);
                    round.latest.insert(&record.visit.state, entry);
                    (record.parent, record.via, record.visit.g, Some(entry), fate)
                }
                Event::Refused(index) => {
                    let refusal = &history.refusals[index as usize];
                    let expanded = round.expanded.get(&history.visit(refusal.known).state).copied();
                    let cause = expanded.filter(|_| run.strategy.duplicates == Duplicates::SkipExpanded);
                    (taken, refusal.via, refusal.g, None, (ChildStatus::Refused, cause.or(Some(refusal.known))))
                }
                Event::Removed(entry) | Event::Dropped(entry) => {
                    round.gone.insert(entry);
                    replaced = (event == Event::Removed(entry)).then_some(entry);
                    continue;
                }
                Event::Expanded { entry, .. } => {
                    round.gone.insert(entry);
                    round.expanded.insert(&history.visit(entry).state, entry);
                    all.first.push(all.fate.len());
                    taken = entry;
                    continue;
                }
                Event::Round(_) => {
                    round = RoundRecord::default();
                    continue;
                }
            };
            if parent != NONE {
                all.via.push(all.moves.insert_full(namer.name(history, parent, via)).0);
                all.fate.push(fate as u8);
                all.entry.push(or_never(entry));
                all.other.push(or_never(other));
                all.g.push(numbers.index_of(g));
            }
        }
        all.first.resize(steps + 1, all.fate.len());
        all
    }
}

/// A source of the names of moves. It keeps one parent's choices, as listing those can take as long as expanding it.
struct MoveNamer<'a> {
    run: &'a Run,
    parent: u32,
    choices: Vec<Choice>,
}

impl MoveNamer<'_> {
    fn name(&mut self, history: &History<Problem>, parent: u32, via: u32) -> String {
        let (space, state) = (&self.run.problem.space, &history.visit(parent).state);
        if self.parent != parent {
            (self.parent, self.choices) = (parent, space.moves(state).map_or(Vec::new(), Iterator::collect));
        }
        let place = self.choices.binary_search_by_key(&via, |choice| choice.via).ok();
        let name = place.and_then(|place| space.move_name(state, &self.choices[place]).ok());
        shorten(&name.unwrap_or_default(), 60).into()
    }
}
