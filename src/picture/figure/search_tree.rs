//! A figure of a search tree.

use super::canvas::Canvas;
use super::drawing::*;
use super::summary::summary;
use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::picture::replay::Replay;
use crate::picture::state_label::state_lines;
use crate::picture::tree::places_across;
use crate::solve::search::{Event, NONE};

const MOST_NODES: usize = 600;
const LINE: f64 = 15.0;
const GAPS: Point = (16.0, 34.0);
/// Room for the numbers that stand on the nodes' corners.
const INSET: f64 = 11.0;

/// The state of a frontier entry at the end of the search.
#[derive(Clone, Copy, PartialEq)]
enum EntryStatus {
    Waiting,
    /// With its number, unless it is a goal that does not count.
    Expanded(Option<usize>),
    Discarded,
}

fn style(status: EntryStatus, is_on_path: bool) -> Style {
    match status {
        EntryStatus::Expanded(_) if is_on_path => outlined(PALE_BLUE, VERMILION, 2.6),
        _ if is_on_path => outlined(PAPER, VERMILION, 2.6),
        EntryStatus::Expanded(_) => outlined(PALE_BLUE, BLUE, 1.3),
        EntryStatus::Waiting => outlined(PAPER, ORANGE, 1.6).dashed(),
        EntryStatus::Discarded => outlined(PALE_GREY, RULE, 1.0),
    }
}

fn statuses(replay: &Replay) -> Vec<EntryStatus> {
    let (mut statuses, mut count) = (vec![EntryStatus::Waiting; replay.history.entries.len()], 0);
    for &event in &replay.history.events {
        match event {
            Event::Added(_) | Event::Refused(_) | Event::Round(_) => {}
            Event::Removed(entry) | Event::Dropped(entry) => statuses[entry as usize] = EntryStatus::Discarded,
            Event::Expanded { entry, counted } => {
                count += usize::from(counted);
                statuses[entry as usize] = EntryStatus::Expanded(counted.then_some(count));
            }
        }
    }
    statuses
}

pub fn draw(run: &Run, replay: &Replay) -> Drawing {
    let entries = &replay.history.entries[..replay.history.entries.len().min(MOST_NODES)];
    let (across, statuses, path) = (places_across(replay, entries.len()), statuses(replay), replay.path());
    let states: Vec<Vec<String>> = entries.iter().map(|entry| state_lines(run, &entry.visit.state)).collect();
    let numbers: Vec<[String; 2]> = entries
        .iter()
        .map(|entry| &entry.visit)
        .map(|visit| [format!("g={} h={}", visit.g, visit.h), format!("f={}", visit.f())])
        .collect();
    let state_widths = states.iter().flatten().map(|line| text_width(line, 13.5));
    let number_widths = numbers.iter().flatten().map(|line| text_width(line, 10.5));
    let most_lines = states.iter().map(Vec::len).max().unwrap_or(1);
    let node_size = (state_widths.chain(number_widths).fold(30.0, f64::max) + 16.0, LINE * most_lines as f64 + 40.0);
    let top_middle = |entry: usize| {
        (
            INSET + across[entry] * (node_size.0 + GAPS.0) + node_size.0 / 2.0,
            INSET + f64::from(entries[entry].visit.depth) * (node_size.1 + GAPS.1),
        )
    };
    let is_on_path = |entry: usize| path.contains(&(entry as u32));

    let mut canvas = Canvas::default();
    let children = || entries.iter().enumerate().filter(|(_, entry)| entry.parent != NONE);
    let ends = |index: usize| {
        let (x, y) = top_middle(entries[index].parent as usize);
        [(x, y + node_size.1), top_middle(index)]
    };
    for (index, _) in children() {
        let (colour, width) = if is_on_path(index) { (VERMILION, 2.6) } else { (Colour(0x999999), 1.1) };
        canvas.line(&ends(index), colour, width);
    }
    let is_board = states.iter().any(|lines| lines.len() > 1);
    for (index, entry) in children() {
        let (parent, [from, to]) = (&entries[entry.parent as usize].visit, ends(index));
        let cost = entry.visit.g - parent.g;
        let near_middle = (from.0 + (to.0 - from.0) * 0.55, from.1 + (to.1 - from.1) * 0.55);
        canvas.label(near_middle, 10.5, GREY, &shorten(&cost.to_string(), 9));
    }
    for (index, lines) in states.iter().enumerate() {
        let ((x, y), status) = (top_middle(index), statuses[index]);
        let ink = if status == EntryStatus::Discarded { GREY } else { INK };
        canvas.rectangle((x - node_size.0 / 2.0, y), node_size, 6.0, style(status, is_on_path(index)));
        for (row, line) in lines.iter().enumerate() {
            canvas.text(
                (x, y + 14.0 + LINE * row as f64),
                13.0,
                ink,
                if is_board { Font::Monospace } else { Font::Bold },
                line,
            );
        }
        canvas.text((x, y + node_size.1 - 23.0), 11.0, ink, Font::Plain, &numbers[index][0]);
        canvas.text((x, y + node_size.1 - 10.0), 11.0, ink, Font::Bold, &numbers[index][1]);
        if let EntryStatus::Expanded(Some(number)) = status {
            canvas.badge((x - node_size.0 / 2.0, y), &number.to_string());
        }
    }

    canvas.key("order of expansion", |canvas| canvas.badge((0.0, 0.0), "n"));
    let discarded = if replay.is_depth_first() { "over the bound" } else { "replaced or dropped" };
    let keys = [
        (!path.is_empty(), style(EntryStatus::Expanded(None), true), "path"),
        (statuses.contains(&EntryStatus::Waiting), style(EntryStatus::Waiting, false), "frontier"),
        (statuses.contains(&EntryStatus::Discarded), style(EntryStatus::Discarded, false), discarded),
    ];
    for (_, style, meaning) in keys.iter().filter(|(is_used, ..)| *is_used) {
        canvas.key(meaning, |canvas| canvas.rectangle((-9.0, -7.0), (18.0, 14.0), 3.0, *style));
    }
    canvas.remark((entries.len() < statuses.len()).then(|| format!("only the first {MOST_NODES} entries are drawn")));
    let beginning = || format!("only the beginning: the first {} expansions", replay.history.expansions().count());
    let far = extent((0..entries.len()).map(top_middle));
    canvas.size = (far.0 + node_size.0 / 2.0 + 2.0, far.1 + node_size.1 + 4.0);
    canvas.framed(&run.name, &replay.outcome.as_ref().map_or_else(beginning, summary))
}
