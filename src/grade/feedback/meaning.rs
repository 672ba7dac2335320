//! Rivals in a student's words.

use crate::check::explain::{Convention, Rival};
use crate::check::model::Run;

/// What a program does that behaves as `rival`.
pub fn meaning(rival: &Rival, run: &Run) -> String {
    let value = rival.line().split_once(' ').map_or("", |(_, value)| value);
    let fixed = match (rival.convention, value) {
        (Convention::CountGoal, "true") => "it counts the goal among the expansions",
        (Convention::CountGoal, _) => "it does not count the goal among the expansions",
        (Convention::CountStart, "true") => "it counts the start among the generated states",
        (Convention::CountStart, _) => "it does not count the start among the generated states",
        (Convention::Stop, "at_generation") => "it stops when the goal is generated",
        (Convention::Stop, "at_expansion") => "it stops as soon as the goal is expanded",
        (Convention::Stop, _) => "it goes on after the goal with everything that ties with it",
        (Convention::Ties, "fifo") => "of entries that tie, it takes the oldest",
        (Convention::Ties, "lifo") => "of entries that tie, it takes the newest",
        (Convention::Ties, _) => {
            let (extreme, key) = value.split_once(' ').unwrap_or_default();
            return format!("of entries that tie, it takes the one with the {extreme}est {key}");
        }
        (Convention::Duplicates, "skip_expanded") => {
            "it lets copies of a state wait together, and expands only the first"
        }
        (Convention::Duplicates, "skip_when_taken") => {
            "it adds every child, and looks for a repeat only when it takes an entry"
        }
        (Convention::Duplicates, "keep_first") => "it ignores a state that it has seen, even by a cheaper way",
        (Convention::Duplicates, "replace") => "a cheaper entry replaces a waiting one, and counts as new",
        (Convention::Duplicates, "replace_in_place") => "a cheaper entry replaces a waiting one, and keeps its place",
        (Convention::Duplicates, "reopen") => "it expands a state again when it finds a cheaper way to it",
        (Convention::Duplicates, "reached") => "it also expands old entries of a state that has a cheaper one",
        (Convention::Duplicates, _) => "it does not remember which states it has expanded",
        (Convention::Mover, _) if value.starts_with("tile") => "it reads the moves as the tile's, not the blank's",
        (Convention::Mover, _) => "it reads the moves as the blank's, not the tile's",
        (Convention::MoveOrder, _) => "it generates children in another order",
        (Convention::Coordinates, _) if value.starts_with("xy_up") => "it counts y from the bottom",
        (Convention::Coordinates, _) => {
            let order = if value.starts_with("row_col") { "(row, column)" } else { "(column, row)" };
            return format!("it takes a pair as {order}, from {} at the top left", u8::from(value.ends_with("from 1")));
        }
        (Convention::Walls, _) => "it takes those cells as walls",
        (Convention::Corners, _) => "it has another rule for diagonal moves beside walls",
        (Convention::Search, "uniform_cost") => "it orders the frontier by g alone, without the heuristic",
        (Convention::Search, "greedy") => "it orders the frontier by h alone",
        (Convention::Search, _) => "it runs another search",
        (Convention::CountBlank, "true") => "its heuristic counts the blank as a tile",
        (Convention::CountBlank, _) => "its heuristic leaves out the blank",
        (Convention::Heuristic, _) => "it has another heuristic",
        (Convention::Cost, _) => "it takes every step to cost 1",
        (Convention::Mistake, _) => {
            let hint = rival.setting.hint().and_then(|hint| run.text(hint).ok());
            return hint.map_or("that is one of the mistakes that this assignment lists".into(), |hint| hint.value());
        }
    };
    fixed.into()
}
