//! Lays out a search tree: parents above their children, and subtrees as close as they can stand.

use std::collections::VecDeque;

use super::replay::Replay;
use crate::solve::search::NONE;

/// The outline of a subtree: the leftmost and rightmost place on each of its levels, from its root down.
type SubtreeOutline = VecDeque<(f64, f64)>;

/// The place of each entry across the page, in node widths from 0. Its row is its depth.
pub fn places_across(replay: &Replay, count: usize) -> Vec<f64> {
    let parents: Vec<u32> = replay.history.entries[..count].iter().map(|entry| entry.parent).collect();
    // The starts hang from one more node, which is not drawn.
    let parent_of = |entry: usize| if parents[entry] == NONE { count } else { parents[entry] as usize };
    let mut children = vec![Vec::new(); count + 1];
    (0..count).for_each(|entry| children[parent_of(entry)].push(entry));

    // A child comes after its parent, so going backwards finishes every subtree before it is needed.
    let (mut outlines, mut places) = (vec![SubtreeOutline::new(); count + 1], vec![0.0; count + 1]);
    for node in (0..count).rev().chain([count]) {
        let mut joined = SubtreeOutline::new();
        for &child in &children[node] {
            let outline = std::mem::take(&mut outlines[child]);
            let shift = joined.iter().zip(&outline).map(|(left, right)| left.1 - right.0 + 1.0).fold(0.0, f64::max);
            places[child] = shift;
            for (level, (left, right)) in outline.into_iter().enumerate() {
                match joined.get_mut(level) {
                    Some(known) => known.1 = right + shift,
                    None => joined.push_back((left + shift, right + shift)),
                }
            }
        }
        let middle = children[node].last().map_or(0.0, |&last| places[last] / 2.0);
        children[node].iter().for_each(|&child| places[child] -= middle);
        outlines[node] = [(0.0, 0.0)]
            .into_iter()
            .chain(joined.iter().map(|(left, right)| (left - middle, right - middle)))
            .collect();
    }
    places[count] = -outlines[count].iter().map(|(left, _)| *left).fold(0.0, f64::min);
    (0..count).for_each(|entry| places[entry] += places[parent_of(entry)]);
    places.truncate(count);
    places
}
