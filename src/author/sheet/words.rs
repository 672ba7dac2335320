//! The words that a sheet has for a run's states and settings.

use super::document::Statement;
use crate::base::source::wording::{series, shorten};
use crate::check::model::{ExpectedList, Run};
use crate::lang::syntax::Key;
use crate::solve::search::State;
use crate::solve::world::{CompassMove, Geometry};

/// The world, unless a state is more than a place in it.
pub fn plain_geometry(run: &Run) -> Geometry<'_> {
    let is_plain = !matches!(run.problem.starts[0], State::Parts(_)) && run.problem.space.declared_moves().is_empty();
    if is_plain { run.problem.space.geometry() } else { Geometry::None }
}

/// What a state of `run` is called.
pub fn noun(run: &Run) -> &'static str {
    match plain_geometry(run) {
        Geometry::Nodes(_) => "node",
        Geometry::Map(_) => "cell",
        Geometry::Board(_) => "board",
        Geometry::None => "state",
    }
}

/// Such as "A, B or C".
pub fn states_in_words<'a>(run: &Run, states: impl IntoIterator<Item = &'a State>, conjunction: &str) -> String {
    series(&Vec::from_iter(states.into_iter().map(|state| run.problem.space.show(state))), conjunction)
}

/// A sentence to add if any of `moves` goes by the compass.
pub fn compass_note(moves: &[CompassMove]) -> &'static str {
    let is_plain = |step: &CompassMove| ["up", "down", "left", "right"].contains(&step.written().as_str());
    if moves.iter().all(is_plain) { "" } else { " North is up the page." }
}

/// A place for the instructor to say `what`, which is set by these `keys`.
pub fn gap(run: &Run, what: &str, keys: &[Key]) -> Statement {
    let lines = keys.iter().filter_map(|key| run.settings.get(key)).map(|line| ExpectedList::tidy(line.span.text()));
    match Vec::from_iter(lines).join("; ") {
        lines if lines.is_empty() => Statement::Gap(format!("{what}.")),
        lines => Statement::Gap(format!("{what}. The scenario has: {}", shorten(&lines, 400))),
    }
}

pub fn has_heuristic(run: &Run) -> bool {
    run.settings.get(&Key::Heuristic).is_some()
}

/// The built-in name that the whole heuristic is, such as `manhattan`.
pub fn heuristic_name(run: &Run) -> Option<&str> {
    run.settings.resolve(run.settings.expr(&Key::Heuristic)?).name()
}

/// The value that each key has, in the order of the keys. `None` if some key has two.
pub fn one_for_each<K: Ord, V: PartialEq>(pairs: impl IntoIterator<Item = (K, V)>) -> Option<Vec<(K, V)>> {
    let mut values = std::collections::BTreeMap::new();
    for (key, value) in pairs {
        if values.get(&key).is_some_and(|known| *known != value) {
            return None;
        }
        values.insert(key, value);
    }
    Some(values.into_iter().collect())
}
