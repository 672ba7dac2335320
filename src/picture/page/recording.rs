//! What the page's script is given for one run. `timeline.js` describes the same fields.

use indexmap::IndexSet;
use serde::Serialize;

use super::backdrop::Backdrop;
use super::children::RecordedChildren;
use super::encoding::{NEVER, NumberTexts, or_never};
use super::rules::{Rules, decider_index};
use crate::base::number::Number;
use crate::check::model::Run;
use crate::lang::expr::Fault;
use crate::picture::replay::Replay;
use crate::solve::search::{DropReason, Limits, State};

/// One run's search, in the form that the page's script replays.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    name: String,
    rules: Rules,
    /// `None` if only the beginning is recorded.
    result: Option<Summary>,
    /// The goal that is the answer, if it is among the entries.
    answer: i64,
    /// Why there is no path, if that is known without a search.
    hopeless: Option<&'static str>,
    states: Vec<String>,
    numbers: NumberTexts,
    /// Of each round, if the search has rounds.
    bounds: Vec<String>,
    entries: Entries,
    steps: Steps,
    children: RecordedChildren,
    in_order: Vec<u32>,
    /// For each of `in_order` but the last: which of the rules' deciders puts it before the next.
    decided_by: Vec<usize>,
    #[serde(flatten)]
    backdrop: Backdrop,
}

/// The results of a search that was recorded to its end.
#[derive(Serialize)]
struct Summary {
    cost: Option<String>,
    expanded: u64,
    generated: u64,
}

/// The frontier entries of a search, as columns with an item for each entry.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Entries {
    state: Vec<usize>,
    parent: Vec<i64>,
    g: Vec<usize>,
    h: Vec<usize>,
    f: Vec<usize>,
    depth: Vec<u32>,
    added: Vec<usize>,
    /// The step at which it leaves the frontier.
    gone: Vec<i64>,
    /// This is no column: it lists the entries that a full beam drops.
    beyond_beam: Vec<usize>,
}

/// The steps of a search, as columns with an item for each step.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Steps {
    taken: Vec<i64>,
    /// Expansions that count, up to and with this step.
    expanded: Vec<u64>,
    /// The entries that are dropped just before it.
    dropped: Vec<Vec<u32>>,
    runner_up: Vec<i64>,
    round: Vec<u32>,
}

impl Recording {
    pub fn new(run: &Run, expansions: u64, limits: Limits) -> Result<Self, Fault> {
        let replay = Replay::new(run, expansions, limits)?;
        let (history, space) = (&replay.history, &*run.problem.space);
        let mut states = IndexSet::<&State>::new();
        let (mut numbers, mut entries) = (NumberTexts::default(), Entries::default());
        for record in &history.entries {
            if record.drop_reason == Some(DropReason::BeamFull) {
                entries.beyond_beam.push(entries.state.len());
            }
            entries.state.push(states.insert_full(&record.visit.state).0);
            entries.parent.push(or_never(Some(record.parent)));
            entries.g.push(numbers.index_of(record.visit.g));
            entries.h.push(numbers.index_of(record.visit.h));
            entries.f.push(numbers.index_of(record.visit.f()));
            entries.depth.push(record.visit.depth);
        }
        let count = entries.state.len();
        (entries.added, entries.gone) = (vec![0; count], vec![NEVER; count]);
        let (mut steps, mut expanded) = (Steps::default(), 0);
        for (index, step) in replay.steps.iter().enumerate() {
            let (taken, number) = step.taken.unzip();
            step.added.iter().for_each(|&entry| entries.added[entry as usize] = index);
            for &entry in step.dropped.iter().chain(&step.removed).chain(&taken) {
                entries.gone[entry as usize] = index as i64;
            }
            expanded = number.flatten().unwrap_or(expanded);
            steps.taken.push(or_never(taken));
            steps.expanded.push(expanded);
            steps.dropped.push(step.dropped.clone());
            steps.runner_up.push(or_never(step.runner_up.filter(|_| !replay.is_depth_first())));
            steps.round.push(step.round);
        }
        let decider = |pair: &[u32]| decider_index(run, history.compare(pair[0], pair[1]).1);
        Ok(Self {
            name: run.name.clone(),
            rules: Rules::new(run),
            result: replay.outcome.as_ref().map(|outcome| Summary {
                cost: outcome.route.as_ref().map(|route| route.cost.to_string()),
                expanded: outcome.counts.expanded,
                generated: outcome.counts.generated,
            }),
            answer: or_never(history.answer()),
            hopeless: space.why_unsolvable(),
            states: states.iter().map(|state| space.show(state)).collect(),
            bounds: history.bounds.iter().map(Number::to_string).collect(),
            children: RecordedChildren::new(run, history, replay.steps.len(), &mut numbers),
            decided_by: replay.in_order.windows(2).map(decider).collect(),
            in_order: replay.in_order.clone(),
            backdrop: Backdrop::new(run, &states),
            numbers,
            entries,
            steps,
        })
    }

    pub fn steps(&self) -> u64 {
        self.steps.taken.len() as u64
    }

    pub fn blocks(&self) -> usize {
        self.backdrop.blocks()
    }

    pub fn is_whole(&self) -> bool {
        self.result.is_some()
    }
}
