//! A student's search, as the page sets it beside the right one.

use indexmap::IndexSet;
use serde::Serialize;

use super::encoding::{NEVER, or_never};
use crate::check::model::Run;
use crate::picture::replay::Replay;
use crate::solve::search::State;

/// Of a longer path, the page has only the beginning.
const MOST_ON_PATH: usize = 20_000;

/// What is known of the search that a student's program made on a run which it has failed.
pub struct StudentSearch<'a> {
    /// What the student is told in the report.
    pub failures: Vec<String>,
    /// The program's expansions, up to and with the first that is wrong. That one is missing if the program stops early.
    pub order: &'a [State],
    /// The index of the first wrong expansion.
    pub wrong_step: Option<usize>,
    pub path: &'a [State],
}

/// The same for the page's script. A state is an index into the recording's.
#[derive(Serialize)]
pub struct RecordedStudent {
    failures: Vec<String>,
    /// The step at which the two searches part.
    step: i64,
    /// How many expansions they have in common.
    expansions: usize,
    /// What the program expands there, and the entry for that if one is waiting.
    state: i64,
    entry: i64,
    path: Vec<usize>,
}

impl RecordedStudent {
    /// Adds to `states` those of the program's that the right search has not met.
    pub fn new<'a>(student: &StudentSearch<'a>, run: &Run, replay: &Replay, states: &mut IndexSet<&'a State>) -> Self {
        let (history, space) = (&replay.history, &run.problem.space);
        let path = student.path.iter().take(MOST_ON_PATH).map(|state| states.insert_full(state).0).collect();
        let mut recorded =
            Self { failures: student.failures.clone(), step: NEVER, expansions: 0, state: NEVER, entry: NEVER, path };
        let expansions: Vec<(usize, u32)> = history.expansions().collect();
        let agrees = |at: usize| {
            let both = student.order.get(at).zip(expansions.get(at));
            both.is_some_and(|(own, &(_, entry))| space.resembles(own, &history.visit(entry).state))
        };
        // No step is marked unless the replay has reached it in the program's own way.
        let is_reached =
            |index: &usize| (0..*index).all(agrees) && (*index < expansions.len() || replay.outcome.is_some());
        let Some(index) = student.wrong_step.filter(is_reached) else { return recorded };
        let has_number =
            |number: u64| replay.steps.iter().position(|step| step.taken.is_some_and(|(_, own)| own == Some(number)));
        recorded.step = has_number(index as u64 + 1).unwrap_or(replay.steps.len() - 1) as i64;
        recorded.expansions = index;
        if let Some(state) = student.order.get(index) {
            let moment = expansions.get(index).map_or(history.events.len(), |(moment, _)| *moment);
            let mut waiting = history.frontier_before(moment).into_iter();
            let entry = waiting.find(|&entry| space.resembles(state, &history.visit(entry).state));
            let known = entry.and_then(|entry| states.get_index_of(&history.visit(entry).state));
            recorded.state = known.unwrap_or_else(|| states.insert_full(state).0) as i64;
            recorded.entry = or_never(entry);
        }
        recorded
    }
}
