//! The order and the counts of a search that was watched.
//!
//! Programs differ on whether they ask for the children of the goal, and that is no fault. So the goal that is the
//! answer counts just where the scenario's own search counts it. Under `count_goal true`, a program that asks about
//! `S` and `A`, and then returns a path to `G`, has the order `[S, A, G]`.

use super::graded_run::GradedRun;
use crate::check::model::{Measure, ResultValue, Results};
use crate::lang::expr::Fault;
use crate::solve::search::{State, StopRule};

/// What a search was seen to do.
pub struct WatchedSearch<'a> {
    /// The states whose children it asked for, in order.
    pub asked: Vec<State>,
    /// The goal that it ended at, if it found one.
    pub goal: Option<&'a State>,
}

impl GradedRun<'_> {
    /// Those of `order`, `expanded` and `generated` that this run takes from watching.
    pub fn watched_measures(&self) -> Vec<Measure> {
        self.protocol.call.as_ref().map_or(Vec::new(), |call| call.watched(&self.run.strategy))
    }

    /// Their values.
    pub fn watched_results(&self, WatchedSearch { asked: mut order, goal }: WatchedSearch) -> Result<Results, Fault> {
        let (problem, strategy) = (&self.run.problem, &self.run.strategy);
        let watched = self.watched_measures();
        let asked_at = order.iter().rposition(|state| Some(state) == goal);
        if let Some(at) = asked_at {
            order.remove(at);
        }

        let mut results = Results::new();
        if watched.contains(&Measure::Generated) && self.run.expects(Measure::Generated) {
            let goes_on_from_goal = goal.filter(|_| strategy.stop == StopRule::AfterTies);
            let mut generated = if strategy.count_start { problem.starts.len() } else { 0 };
            for state in order.iter().chain(goes_on_from_goal) {
                generated += problem.children(state)?.len();
            }
            results.insert(Measure::Generated, ResultValue::Number(generated.into()));
        }
        if let Some(goal) = goal.filter(|_| strategy.count_goal && strategy.stop != StopRule::AtGeneration) {
            let at = asked_at.or_else(|| self.step_of_goal_among_ties(goal)).unwrap_or(usize::MAX);
            order.insert(at.min(order.len()), goal.clone());
        }
        results.insert(Measure::Expanded, ResultValue::Number(order.len().into()));
        results.insert(Measure::Order, ResultValue::States(order));
        results.retain(|measure, _| watched.contains(measure));
        Ok(results)
    }

    /// The `results` of a rival's search, as they would be seen of a program that behaves as it.
    pub fn as_watched(&self, mut results: Results) -> Result<Results, Fault> {
        if !self.watched_measures().is_empty() {
            let [asked, path] =
                [Measure::Order, Measure::Path].map(|list| results.get(&list).map_or(&[][..], ResultValue::states));
            let watched = self.watched_results(WatchedSearch { asked: asked.to_vec(), goal: path.last() })?;
            results.extend(watched);
        }
        Ok(results)
    }

    /// Where the scenario's search has `goal` in its order, if it goes on after that.
    fn step_of_goal_among_ties(&self, goal: &State) -> Option<usize> {
        let order = self.reference.get(&Measure::Order).filter(|_| self.run.strategy.stop == StopRule::AfterTies)?;
        order.states().iter().position(|state| state == goal)
    }
}
