//! Where an expected list parts from the actual one, and which rule of the search decided that.
//!
//! If `order == [S, B]` is expected and the search gives `[S, A]`, the search is run again with its history kept. That
//! shows both entries in the frontier at step 2, and so the note: "A comes first: they tie on f, and `fifo` takes the older".

use super::evaluation::Evaluation;
use crate::base::source::wording::count;
use crate::check::matching::StepReader;
use crate::check::model::{ExpectedItem, ExpectedList, ListResult, Measure, Run};
use crate::solve::search::{DecidingRule, Event, History, Limits, NONE, State, Visit};
use crate::solve::world::Problem;

/// What the notes call the entry that the search expanded, and the one that was expected.
const ROLES: [&str; 2] = ["taken", "left waiting"];

/// The history of a run's search: every entry, and what became of it.
type Recorded<'a> = History<'a, Problem>;

/// A divergence is the first place at which two lists of states differ, with notes on why the search chose as it did.
pub struct Divergence {
    /// The states that both lists have before they part.
    pub shared: Vec<State>,
    /// The search's own next state, unless its list ends here.
    pub actual: Option<State>,
    pub expected: Option<State>,
    pub notes: Vec<String>,
}

impl Divergence {
    /// `None` if the lists agree, or the search is too large to go through again within the limits.
    pub fn find(evaluation: &Evaluation, measure: Measure, list: &ExpectedList) -> Option<Self> {
        let (run, limits) = (evaluation.run, evaluation.limits);
        let at = evaluation.first_difference(&ListResult::Result(measure), list).ok()??;
        let listed = list
            .items
            .get(at)
            .and_then(|(item, _)| if let ExpectedItem::State(state) = item { Some(state.clone()) } else { None });
        match measure {
            Measure::Order => Self::of_expansions(run, at, listed, ROLES, limits),
            Measure::Trace => Self::of_trace(evaluation, list, at),
            Measure::Discovery => Self::of_discoveries(run, at, listed, limits),
            _ => {
                let path = evaluation.result_value(Measure::Path).ok()?.states();
                match list.items.get(at) {
                    Some((ExpectedItem::Word(word), _)) => Self::of_moves(run, path, at, word, limits),
                    _ => Self::of_paths(run, path, at + usize::from(measure == Measure::Moves), listed, limits),
                }
            }
        }
    }

    /// The trace differs at the line with index `at`. The expected state is read from that step's text.
    fn of_trace(evaluation: &Evaluation, expected: &ExpectedList, at: usize) -> Option<Self> {
        let lines = evaluation.trace_lines().ok()?;
        let step_after_last = lines.last().map_or(0, |(step, _)| step + 1);
        let step = lines.get(at).map_or(step_after_last, |(step, _)| *step);
        let first_line = lines.partition_point(|(earlier, _)| *earlier < step);
        let reader = StepReader::new(evaluation.run);
        let step_lines: Vec<_> = expected.words().into_iter().skip(first_line).take(reader.lines_per_step()).collect();
        let state = reader.read(&step_lines.join("\n")).get(0).and_then(|step| step.state.clone());
        Self::of_expansions(evaluation.run, step, state, ROLES, evaluation.limits)
    }

    /// The move from `path[at]` was to be the one called `word`.
    fn of_moves(run: &Run, path: &[State], at: usize, word: &str, limits: Limits) -> Option<Self> {
        let (here, space) = (path.get(at)?, &run.problem.space);
        let mut choices = space.moves(here).ok()?;
        let named =
            choices.find(|choice| space.move_name(here, choice).is_ok_and(|name| space.is_spelling_of(word, &name)));
        let expected = named.and_then(|choice| space.target(here, &choice).ok()?.state());
        Self::of_paths(run, path, at + 1, expected, limits)
    }

    /// `expected` was to be the counted expansion with index `step`. The notes call the run's own
    /// entry and that one by `roles`.
    pub fn of_expansions(
        run: &Run,
        step: usize,
        expected: Option<State>,
        roles: [&str; 2],
        limits: Limits,
    ) -> Option<Self> {
        let (history, result) = run.history(step as u64 + 1, limits);
        let expansions: Vec<(usize, u32)> = history.expansions().collect();
        if expansions.len() <= step && result.is_err() {
            return None;
        }
        let state = |&(_, entry): &(usize, u32)| history.visit(entry).state.clone();
        let mut divergence = Self {
            shared: expansions.iter().take(step).map(state).collect(),
            actual: expansions.get(step).map(state),
            expected,
            notes: Vec::new(),
        };
        let Some(&(event_index, taken)) = expansions.get(step) else {
            divergence.notes.push(format!("the search ends after {}", count(expansions.len(), "expansion")));
            return Some(divergence);
        };
        divergence.notes.push(format!("{}: {}", roles[0], describe_visit(run, history.visit(taken))));
        let Some(expected) = divergence
            .expected
            .as_ref()
            .filter(|expected| divergence.actual.as_ref().is_none_or(|actual| !actual.matches(expected)))
        else {
            return Some(divergence);
        };
        let name = run.problem.space.show(expected);
        let is_expected = |&entry: &u32| history.visit(entry).state.matches(expected);
        let earlier = expansions[..step].iter().rposition(|(_, entry)| is_expected(entry));
        let waiting = history.frontier_before(event_index).into_iter().find(is_expected);
        match (waiting, earlier) {
            _ if !run.strategy.algorithm.keeps_frontier() => {
                divergence.notes.push(depth_first_reason(run, &history, (event_index, taken), expected))
            }
            (None, None) if history.is_beyond_beam(expected, event_index) => {
                divergence.notes.push(format!("{name} was dropped, as the beam was full at its depth"))
            }
            (Some(expected_entry), _)
                if earlier.is_none()
                    || !run.strategy.duplicates.drops_copies()
                    || history.visit(expected_entry).state != *expected =>
            {
                divergence.notes.push(format!("{}: {}", roles[1], describe_visit(run, history.visit(expected_entry))));
                divergence.notes.push(why_first(run, &history, taken, expected_entry));
            }
            (_, Some(earlier)) if !run.strategy.algorithm.deepens_by_depth() => divergence.notes.push(format!(
                "{} was expanded already, at step {}, and is not waiting under `duplicates {}`",
                describe_visit(run, history.visit(expansions[earlier].1)),
                earlier + 1,
                run.strategy.duplicates.name()
            )),
            _ => divergence.notes.push(format!("{name} is not in the frontier at this step")),
        }
        Some(divergence)
    }

    /// `expected` was to be `discovery[at]`.
    fn of_discoveries(run: &Run, at: usize, expected: Option<State>, limits: Limits) -> Option<Self> {
        let (history, _) = run.history(u64::MAX, limits);
        let mut first_entries = indexmap::IndexMap::new();
        for entry in 0..history.entries.len() as u32 {
            first_entries.entry(&history.visit(entry).state).or_insert(entry);
        }
        let (actual, &entry) = first_entries.get_index(at)?;
        let mut notes = vec![format!("added: {}", describe_visit(run, history.visit(entry)))];
        let is_expected = |(_, (state, _)): &(usize, (&&State, &u32))| {
            expected.as_ref().is_some_and(|expected| state.matches(expected))
        };
        if let Some((index, (_, &expected_entry))) = first_entries.iter().enumerate().find(is_expected) {
            notes.push(format!("added as item {}: {}", index + 1, describe_visit(run, history.visit(expected_entry))));
            let parents = [entry, expected_entry].map(|entry| history.entries[entry as usize].parent);
            if index > at && parents[0] == parents[1] {
                notes.push("they have one parent, so the order of the moves decides".into());
            } else if index > at && parents.iter().all(|&parent| (parent as usize) < history.entries.len()) {
                notes.push(format!("of their parents, {}", precedence(run, &history, parents[0], parents[1])));
            }
        }
        Some(Self {
            shared: first_entries.keys().take(at).map(|&state| state.clone()).collect(),
            actual: Some((*actual).clone()),
            expected,
            notes,
        })
    }

    /// `expected` was to be `path[at]`.
    fn of_paths(run: &Run, path: &[State], at: usize, expected: Option<State>, limits: Limits) -> Option<Self> {
        let mut divergence =
            Self { shared: path.get(..at)?.to_vec(), actual: path.get(at).cloned(), expected, notes: Vec::new() };
        let (history, result) = run.history(u64::MAX, limits);
        let answer = history.answer().filter(|_| result.is_ok());
        let entries_on_path = answer.map(|answer| history.path_to(answer)).unwrap_or_default();
        let Some(&actual_entry) = entries_on_path.get(at) else { return Some(divergence) };
        divergence.notes.push(format!("on the path: {}", describe_visit(run, history.visit(actual_entry))));
        let Some(expected) = &divergence.expected else { return Some(divergence) };
        let parent = history.entries[actual_entry as usize].parent;
        let is_sibling = |&entry: &u32| {
            entry != actual_entry
                && history.entries[entry as usize].parent == parent
                && history.visit(entry).state.matches(expected)
        };
        match (0..history.entries.len() as u32).find(is_sibling) {
            Some(expected_entry) => {
                divergence.notes.push(format!("expected: {}", describe_visit(run, history.visit(expected_entry))));
                divergence.notes.push(precedence(run, &history, actual_entry, expected_entry));
            }
            None if at > 0
                && run.problem.children(&path[at - 1]).ok()?.iter().any(|child| child.state.matches(expected)) =>
            {
                let (name, from) = (run.problem.space.show(expected), run.problem.space.show(&path[at - 1]));
                divergence.notes.push(format!(
                    "the search added no entry for {name} from {from}, under `duplicates {}`",
                    run.strategy.duplicates.name()
                ));
            }
            None => {}
        }
        Some(divergence)
    }
}

pub fn describe_visit(run: &Run, visit: &Visit) -> String {
    format!("{}, with g = {}, h = {}, f = {}", run.problem.space.show(&visit.state), visit.g, visit.h, visit.f())
}

/// Why one of two entries comes before the other, whichever it is.
fn precedence(run: &Run, history: &Recorded, a: u32, b: u32) -> String {
    if !run.strategy.algorithm.keeps_frontier() {
        return "`ida_star` tries the moves in their order, and keeps the first path within its bound".into();
    } else if history.compare(a, b).0.is_le() {
        return why_first(run, history, a, b);
    }
    format!("{}, but the goal was not reached first that way", why_first(run, history, b, a))
}

fn why_first(run: &Run, history: &Recorded, first: u32, second: u32) -> String {
    format!(
        "{} comes first: {}",
        run.problem.space.show(&history.visit(first).state),
        describe_deciding_rule(run, history.compare(first, second).1)
    )
}

/// What it means that `decider` put an entry before another.
pub fn describe_deciding_rule(run: &Run, decider: DecidingRule) -> String {
    let strategy = &run.strategy;
    let (rank, names) = (strategy.algorithm.rank_name(), strategy.algorithm.rank_names());
    let better = if strategy.algorithm.takes_deepest() { "greater" } else { "lower" };
    let tied = if strategy.ties.is_empty() { rank.clone() } else { format!("{rank} and on every tie key") };
    match decider {
        DecidingRule::Search(0) => format!("it has the {better} {}", names[0]),
        DecidingRule::Search(_) => format!("they tie on {}, and it has the lower {}", names[0], names[1]),
        DecidingRule::Tie(key) => {
            format!("they tie on {rank}, and the tie key `{}` prefers it", strategy.ties[key].text)
        }
        DecidingRule::Age if strategy.lifo => format!("they tie on {tied}, and `lifo` takes the newer"),
        DecidingRule::Age => format!("they tie on {tied}, and `fifo` takes the older"),
    }
}

/// Why `ida_star` expanded the entry `taken`, at the event with this index, and not `expected`.
fn depth_first_reason(run: &Run, history: &Recorded, (event_index, taken): (usize, u32), expected: &State) -> String {
    let bound = history.bound_at(event_index).unwrap_or(history.visit(taken).f());
    if history.entries[taken as usize].parent == NONE {
        return format!("`ida_star` begins a round here, at the start, with a bound of {bound}");
    }
    let recent =
        history.events[..event_index].iter().rev().take_while(|event| !matches!(event, Event::Expanded { .. }));
    let cut =
        recent.filter_map(|event| if let Event::Dropped(entry) = event { Some(history.visit(*entry)) } else { None });
    match cut.into_iter().find(|visit| visit.state.matches(expected)) {
        Some(visit) => format!("{} is over this round's bound of {bound}", describe_visit(run, visit)),
        None => format!("`ida_star` takes the first move, in order, whose f is within the bound of {bound}"),
    }
}
