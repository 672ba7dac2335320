//! The table that exams ask for: each step, the entry taken, and the frontier after it in order.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::replay::Replay;
use super::text::padded;
use crate::base::number::Number;
use crate::base::source::wording::safe_line;
use crate::check::model::Run;
use crate::check::report::json::number;
use crate::lang::expr::Fault;
use crate::solve::search::{DropReason, Event, Limits, NONE, Ranking};

const MOST_STEPS: u64 = 500;
const MOST_ENTRIES: usize = 40;

/// A search as a table, which can be written as text, as JSON, or cell by cell into a key.
pub struct FrontierTable<'a> {
    run: &'a Run,
    replay: Replay<'a>,
    rows: Vec<Row>,
}

/// One thing that the search does, and the entries that wait after it. IDA* keeps no frontier, so its rows have the
/// children that are over the bound.
struct Row {
    action: Action,
    entries: Vec<u32>,
    /// How many further entries are left out.
    more: usize,
}

/// What happens in one row. An entry is known by its index in the history.
#[derive(Clone, Copy)]
enum Action {
    /// The search begins, or its round with this bound.
    Start(Option<Number>),
    /// The step has no number if the entry is a goal that does not count.
    Expand {
        entry: u32,
        step: Option<u64>,
    },
    Drop(u32),
}

impl<'a> FrontierTable<'a> {
    pub fn new(run: &'a Run, limits: Limits) -> Result<Self, Fault> {
        let replay = Replay::new(run, MOST_STEPS, limits)?;
        Ok(Self { run, rows: rows(&replay), replay })
    }

    pub fn headings(&self) -> [&'static str; 3] {
        ["step", "taken", if self.replay.is_depth_first() { "then over the bound" } else { "frontier after it" }]
    }

    pub fn cells(&self) -> Vec<[String; 3]> {
        let bound_name = if self.replay.is_depth_first() { "bound" } else { "depth limit" };
        let cells = |row: &Row| {
            let (step, taken) = match row.action {
                Action::Start(None) => ("0".into(), String::new()),
                Action::Start(Some(bound)) => ("round".into(), format!("{bound_name} {bound}")),
                Action::Expand { entry, step: Some(step) } => (step.to_string(), self.describe(entry)),
                Action::Expand { entry, step: None } => ("goal".into(), self.describe(entry)),
                Action::Drop(entry) => ("drop".into(), self.describe(entry)),
            };
            let mut entries: Vec<String> = row.entries.iter().map(|&entry| self.describe(entry)).collect();
            entries.extend((row.more > 0).then(|| format!("and {} more", row.more)));
            let is_empty = entries.is_empty() && !self.replay.is_depth_first();
            [step, taken, if is_empty { "(empty)".into() } else { entries.join(", ") }]
        };
        self.rows.iter().map(cells).collect()
    }

    /// An entry's state, with the numbers that the search goes by.
    fn describe(&self, entry: u32) -> String {
        let visit = self.replay.history.visit(entry);
        let rank = match self.run.strategy.algorithm.ranking() {
            Ranking::LeastF => format!("{}+{}={}", visit.g, visit.h, visit.f()),
            Ranking::LeastG => visit.g.to_string(),
            Ranking::LeastH => visit.h.to_string(),
            Ranking::Shallowest | Ranking::Deepest => visit.depth.to_string(),
            Ranking::ShallowestThenLeastH => format!("{}; {}", visit.depth, visit.h),
        };
        format!("{} [{rank}]", safe_line(&self.run.problem.space.show(&visit.state)))
    }

    /// How the table is to be read.
    pub fn caption(&self) -> String {
        let (algorithm, history) = (self.run.strategy.algorithm, &self.replay.history);
        let numbers = if algorithm.ranking() == Ranking::LeastF { "g+h=f".into() } else { algorithm.rank_name() };
        let has_drop = |reason: DropReason| history.entries.iter().any(|entry| entry.drop_reason == Some(reason));
        let mut text = format!("in brackets: {numbers}");
        text += match (has_drop(DropReason::Copy), has_drop(DropReason::BeamFull)) {
            (true, true) => "; an entry is dropped if its state was expanded already, or the beam is full",
            (true, false) => "; a dropped entry's state was expanded already",
            (false, true) => "; an entry is dropped if the beam is full",
            (false, false) => "",
        };
        if !self.is_whole() {
            text += &format!("; only the first {} steps are shown", history.expansions().count());
        }
        text
    }

    pub fn is_whole(&self) -> bool {
        self.replay.outcome.is_some()
    }

    pub fn text(&self) -> String {
        let mut rows = self.cells();
        rows.insert(0, self.headings().map(String::from));
        let widths = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
        let line = |[number, taken, rest]: &[String; 3]| {
            format!("{number:>0$}  {1}  {rest}", widths[0], padded(taken, widths[1])).trim_end().to_string() + "\n"
        };
        rows.iter().map(line).collect::<String>() + "\n" + &self.caption()
    }

    pub fn json(&self) -> Value {
        let row = |row: &Row| {
            let mut object = match row.action {
                Action::Start(bound) => json!({ "action": "start", "bound": bound.map(number) }),
                Action::Expand { entry, step } => {
                    json!({ "action": "expand", "step": step, "taken": self.entry_json(entry) })
                }
                Action::Drop(entry) => json!({ "action": "drop", "taken": self.entry_json(entry) }),
            };
            let list = if self.replay.is_depth_first() { "over_bound" } else { "frontier" };
            object[list] = row.entries.iter().map(|&entry| self.entry_json(entry)).collect();
            object["left_out"] = row.more.into();
            object
        };
        json!({ "complete": self.is_whole(), "rows": self.rows.iter().map(row).collect::<Value>() })
    }

    fn entry_json(&self, entry: u32) -> Value {
        let (history, space) = (&self.replay.history, &self.run.problem.space);
        let (visit, parent) = (history.visit(entry), history.entries[entry as usize].parent);
        json!({
            "state": space.json(&visit.state),
            "parent": (parent != NONE).then(|| space.json(&history.visit(parent).state)),
            "g": number(visit.g),
            "h": number(visit.h),
            "f": number(visit.f()),
            "depth": visit.depth,
        })
    }
}

fn rows(replay: &Replay) -> Vec<Row> {
    let (history, places) = (&replay.history, replay.places());
    // The frontier has places in `in_order`, and the other list has entries.
    let (mut frontier, mut over_bound) = (BTreeSet::<u32>::new(), Vec::new());
    let row = |action: Action, frontier: &BTreeSet<u32>, over_bound: &[u32]| {
        let (entries, count): (Vec<u32>, usize) = if replay.is_depth_first() {
            (over_bound.iter().take(MOST_ENTRIES).copied().collect(), over_bound.len())
        } else {
            (frontier.iter().take(MOST_ENTRIES).map(|&place| replay.in_order[place as usize]).collect(), frontier.len())
        };
        Row { action, more: count - entries.len(), entries }
    };
    let (mut rows, mut steps) = (Vec::new(), 0);
    let mut action = history.bounds.is_empty().then_some(Action::Start(None));
    for &event in &history.events {
        let (next, taken) = match event {
            Event::Added(entry) => {
                frontier.insert(places[entry as usize]);
                continue;
            }
            Event::Removed(entry) => {
                frontier.remove(&places[entry as usize]);
                continue;
            }
            Event::Dropped(entry) if replay.is_depth_first() => {
                over_bound.push(entry);
                continue;
            }
            Event::Refused(_) => continue,
            Event::Round(round) => (Action::Start(Some(history.bounds[round as usize])), None),
            Event::Dropped(entry) => (Action::Drop(entry), Some(entry)),
            Event::Expanded { entry, counted } => {
                steps += u64::from(counted);
                (Action::Expand { entry, step: counted.then_some(steps) }, Some(entry))
            }
        };
        rows.extend(action.replace(next).map(|action| row(action, &frontier, &over_bound)));
        over_bound.clear();
        if let Some(entry) = taken {
            frontier.remove(&places[entry as usize]);
        }
    }
    rows.extend(action.map(|action| row(action, &frontier, &over_bound)));
    rows
}
