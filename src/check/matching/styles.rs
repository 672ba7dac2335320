//! Chooses among the ways to read the states in a program's output.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::interned::Interned;
use crate::solve::search::State;
use crate::solve::world::Problem;

/// This many items tell the styles apart.
const MOST_FOLLOWED: usize = 200;
const MOST_CANDIDATES: usize = 5000;

/// A list of states as it was read. `None` is a text that names no state.
type States = Interned<Option<State>>;

/// How well some lists of states were read.
#[derive(Clone, Copy)]
struct StyleScore {
    /// How many items, from the first on, are each a start or a child of an earlier one.
    connected: usize,
    items: usize,
    has_lists: bool,
}

/// `readings` are one for each style, with places alone last. Of two that make equal sense, the earlier is taken.
pub fn likeliest<T>(problem: &Problem, mut readings: Vec<T>, lists: impl Fn(&T) -> Vec<States>) -> T {
    if readings.len() == 1 {
        return readings.swap_remove(0);
    }
    let score_of = |reading: &T| {
        let lists = lists(reading);
        StyleScore {
            connected: lists.iter().map(|list| connected(problem, list)).sum(),
            items: lists.iter().map(States::len).sum(),
            has_lists: !lists.is_empty(),
        }
    };
    let scores: Vec<StyleScore> = readings.iter().map(score_of).collect();
    let best = (0..scores.len())
        .min_by_key(|&style| Reverse((scores[style].connected, scores[style].items > 0, scores[style].has_lists)))
        .unwrap_or_default();
    // Whole states with a wrong variable must not pass as their places.
    let is_same_list =
        |score: &StyleScore| best == scores.len() - 1 && score.connected > 0 && score.items == scores[best].items;
    readings.swap_remove(scores.iter().position(is_same_list).unwrap_or(best))
}

fn connected(problem: &Problem, list: &States) -> usize {
    // Each with whether its children are among them too.
    let mut candidates: IndexMap<State, bool> = problem.starts.iter().map(|start| (start.clone(), false)).collect();
    let is_connected = |printed: &&Option<State>| {
        let Some(printed) = printed else { return false };
        let meant: Vec<usize> = match candidates.get_index_of(printed) {
            Some(index) => vec![index],
            None => (0..candidates.len())
                .filter(|&index| {
                    candidates.get_index(index).is_some_and(|(state, _)| problem.space.resembles(printed, state))
                })
                .collect(),
        };
        for &index in &meant {
            if candidates.len() < MOST_CANDIDATES && !std::mem::replace(&mut candidates[index], true) {
                let children = candidates.get_index(index).and_then(|(state, _)| problem.children(state).ok());
                children.into_iter().flatten().for_each(|child| _ = candidates.entry(child.state).or_insert(false));
            }
        }
        !meant.is_empty()
    };
    list.iter().take(MOST_FOLLOWED).take_while(is_connected).count()
}
