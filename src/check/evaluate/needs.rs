//! What a search has to record, and the results that follow from its outcome.

use crate::base::number::Number;
use crate::check::model::{Measure, Query, ResultValue, Results, Run};
use crate::lang::expr::Fault;
use crate::solve::search::SearchOutcome;

/// What a search has to record, beyond its answer and its plain counts.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// How many items of `order` to keep. The next two say the same of their lists.
    pub order: usize,
    pub discovery: usize,
    pub trace_lines: usize,
    /// Whether to count what passes through the frontier, which the quickest engine cannot.
    pub frontier: bool,
    /// Only with `frontier`.
    pub popped: bool,
    /// Whether to work out the states and the moves' names along the route.
    pub path: bool,
}

impl Needs {
    /// Enough to decide the run's expectations: of a list, one item more than is expected.
    pub fn of(run: &Run) -> Self {
        let mut needs = Self::default();
        for query in run.clauses().flat_map(|clause| clause.term.inputs()) {
            let items = if let Query::Matches(_, expected) = query { expected.items.len() + 1 } else { usize::MAX };
            query.measures().for_each(|measure| needs.add(measure, items));
        }
        needs
    }

    /// The answer and its counts. `popped` is among them only for a run that expects it.
    pub fn summary(run: &Run) -> Self {
        Self { frontier: true, popped: run.expects(Measure::Popped), path: true, ..Self::default() }
    }

    /// Enough to give each of `measures` in full.
    pub fn whole(measures: impl IntoIterator<Item = Measure>) -> Self {
        let mut needs = Self::default();
        measures.into_iter().for_each(|measure| needs.add(measure, usize::MAX));
        needs
    }

    fn add(&mut self, measure: Measure, items: usize) {
        self.frontier |= measure.is_of_frontier() || measure == Measure::MaxDepth;
        match measure {
            Measure::Order => self.order = self.order.max(items),
            Measure::Discovery => self.discovery = self.discovery.max(items),
            Measure::Trace => self.trace_lines = self.trace_lines.max(items),
            Measure::Path | Measure::Moves => self.path = true,
            Measure::Popped => self.popped = true,
            _ => {}
        }
    }
}

/// The results that a search's `outcome` gives. A `Recorder` adds the lists of its steps.
pub fn results_of(run: &Run, outcome: &SearchOutcome, needs: Needs) -> Result<Results, Fault> {
    let (counts, count) = (outcome.counts, |count: u64| ResultValue::Number(Number::from(count)));
    let mut results = Results::from([
        (Measure::Solved, ResultValue::Bool(outcome.route.is_some())),
        (Measure::Expanded, count(counts.expanded)),
        (Measure::Generated, count(counts.generated)),
    ]);
    let of_frontier = [
        (needs.frontier, Measure::MaxDepth, counts.max_depth.into()),
        (needs.frontier, Measure::Discovered, counts.discovered),
        (needs.frontier, Measure::MaxFrontier, counts.max_frontier),
        (needs.popped, Measure::Popped, counts.popped),
    ];
    for (is_needed, measure, value) in of_frontier {
        if is_needed && measure.why_lacking(&run.strategy).is_none() {
            results.insert(measure, count(value));
        }
    }
    if let Some(route) = &outcome.route {
        results.extend([
            (Measure::Cost, ResultValue::Number(route.cost)),
            (Measure::Length, count(route.moves.len() as u64)),
        ]);
        if needs.path {
            results.insert(Measure::Path, ResultValue::States(run.problem.states_along(route)?));
            results.insert(Measure::Moves, ResultValue::Words(run.problem.moves_along(route)?));
        }
    }
    Ok(results)
}
