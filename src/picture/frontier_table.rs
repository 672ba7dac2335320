//! The table that exams ask for: each step, the entry taken, and the frontier after it in order.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use super::replay::Replay;
use super::text::padded;
use crate::base::source::wording::safe_line;
use crate::check::model::Run;
use crate::lang::expr::Fault;
use crate::solve::search::{Limits, Ranking};

const MOST_STEPS: u64 = 500;
const MOST_ENTRIES: usize = 40;

pub fn frontier_table(run: &Run, limits: Limits) -> Result<String, Fault> {
    let replay = Replay::new(run, MOST_STEPS, limits)?;
    let algorithm = run.strategy.algorithm;
    let describe = |entry: u32| {
        let visit = replay.history.visit(entry);
        let rank = match algorithm.ranking() {
            Ranking::LeastF => format!("{}+{}={}", visit.g, visit.h, visit.f()),
            _ => algorithm.rank(visit.g, visit.h, visit.depth).abs().to_string(),
        };
        format!("{} [{rank}]", safe_line(&run.problem.space.show(&visit.state)))
    };
    let list = |entries: &mut dyn ExactSizeIterator<Item = u32>| {
        let more = (entries.len() > MOST_ENTRIES).then(|| format!("and {} more", entries.len() - MOST_ENTRIES));
        entries.take(MOST_ENTRIES).map(describe).chain(more).collect::<Vec<_>>().join(", ")
    };
    let last_heading = if replay.is_depth_first() { "then over the bound" } else { "frontier after it" };
    let mut rows = vec![["step", "taken", last_heading].map(String::from)];
    let (places, mut waiting) = (replay.places(), BTreeSet::<u32>::new());
    let frontier = |waiting: &BTreeSet<u32>| match waiting.len() {
        0 => "(empty)".into(),
        _ => list(&mut waiting.iter().map(|&place| replay.in_order[place as usize])),
    };
    for (index, step) in replay.steps.iter().enumerate() {
        let (number, taken) = match step.taken {
            Some((entry, Some(number))) => (number.to_string(), describe(entry)),
            Some((entry, None)) => ("goal".into(), describe(entry)),
            None => ("0".into(), String::new()),
        };
        if replay.is_depth_first() {
            let cut = replay.steps.get(index + 1).map_or(&[][..], |next| &next.dropped);
            rows.extend(step.taken.map(|_| [number, taken, list(&mut cut.iter().copied())]));
            continue;
        }
        for &entry in &step.dropped {
            waiting.remove(&places[entry as usize]);
            rows.push(["drop".into(), describe(entry), frontier(&waiting)]);
        }
        waiting.extend(step.added.iter().map(|&entry| places[entry as usize]));
        for entry in step.removed.iter().copied().chain(step.taken.map(|(entry, _)| entry)) {
            waiting.remove(&places[entry as usize]);
        }
        if index == 0 || step.taken.is_some() {
            rows.push([number, taken, frontier(&waiting)]);
        }
    }

    let widths = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |[number, taken, rest]: &[String; 3]| {
        format!("{number:>0$}  {1}  {rest}", widths[0], padded(taken, widths[1])).trim_end().to_string() + "\n"
    };
    let mut text: String = rows.iter().map(line).collect();
    text += &format!("\nin brackets: {}", if algorithm.rank_name() == "f" { "g+h=f" } else { algorithm.rank_name() });
    if rows.iter().any(|row| row[0] == "drop") {
        text += "; a dropped entry's state was expanded already";
    }
    if replay.outcome.is_none() {
        text += &format!("; only the first {} steps are shown", replay.history.expansions().count());
    }
    Ok(text)
}
