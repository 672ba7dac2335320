//! The line under the title of a figure that shows a search.

use crate::base::source::wording::count;
use crate::solve::search::SearchOutcome;

/// Such as "cost 8, 6 moves, 11 expanded".
pub fn summary(outcome: &SearchOutcome) -> String {
    let answer = outcome
        .route
        .as_ref()
        .map_or("no path".into(), |route| format!("cost {}, {}", route.cost, count(route.moves.len(), "move")));
    format!("{answer}, {} expanded", outcome.counts.expanded)
}
