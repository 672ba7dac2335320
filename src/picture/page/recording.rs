//! What the page's script is given for one run. `timeline.js` describes the same fields.

use indexmap::IndexSet;
use serde::Serialize;

use super::backdrop::Backdrop;
use super::children::RecordedChildren;
use super::encoding::{NEVER, NumberTexts, or_never};
use super::rules::{Rules, decider_index};
use super::student::{RecordedStudent, StudentSearch};
use crate::base::number::Number;
use crate::check::model::Run;
use crate::lang::expr::Fault;
use crate::picture::replay::Replay;
use crate::picture::state_label::{has_picture, state_lines, state_name};
use crate::solve::search::{Limits, State};

/// On a map, only so many states have the picture that `show` draws.
const MOST_PICTURES: usize = 20_000;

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
    /// By state: what a node of the tree shows. Without a tree, only pictures are here.
    lines: Vec<Vec<String>>,
    /// Whether those lines are pictures, which stand for the states everywhere.
    has_pictures: bool,
    /// If states are boards, how the blank is written.
    blank: Option<String>,
    student: Option<RecordedStudent>,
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
    /// 0 unless it is dropped, and then 1 more than its `DropReason`. `timeline.js` has the same list.
    drop_reason: Vec<u8>,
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
    pub fn new(run: &Run, expansions: u64, limits: Limits, student: Option<&StudentSearch>) -> Result<Self, Fault> {
        let replay = Replay::new(run, expansions, limits)?;
        let (history, space) = (&replay.history, &*run.problem.space);
        let mut states = IndexSet::<&State>::new();
        let (mut numbers, mut entries) = (NumberTexts::default(), Entries::default());
        for record in &history.entries {
            entries.drop_reason.push(record.drop_reason.map_or(0, |reason| 1 + reason as u8));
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
        let student = student.map(|student| RecordedStudent::new(student, run, &replay, &mut states));
        let (backdrop, has_pictures) = (Backdrop::new(run, &states), has_picture(run, &run.problem.starts[0]));
        let with_lines = if backdrop.is_tree() { usize::MAX } else { MOST_PICTURES * usize::from(has_pictures) };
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
            states: states.iter().map(|state| state_name(run, state)).collect(),
            lines: states.iter().take(with_lines).map(|state| state_lines(run, state)).collect(),
            has_pictures,
            blank: space.geometry().board().map(|puzzle| puzzle.blank.clone()),
            student,
            bounds: history.bounds.iter().map(Number::to_string).collect(),
            children: RecordedChildren::new(run, history, replay.steps.len(), &mut numbers),
            decided_by: replay.in_order.windows(2).map(decider).collect(),
            in_order: replay.in_order.clone(),
            backdrop,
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
