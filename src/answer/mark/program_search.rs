//! What an answer shows of the search that the program made. This explains a mark, and never changes one.

use super::expansions::WrongStep;
use super::graded_run::GradedRun;
use crate::answer::printed::{Answer, OrderOrigin};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::model::{Measure, Results};
use crate::solve::search::State;

/// A program's expansions and its path, each empty if its answer does not show it.
#[derive(Default)]
pub struct ProgramSearch {
    pub order: Vec<State>,
    pub wrong_step: Option<WrongStep>,
    /// It need not be legal.
    pub path: Vec<State>,
}

impl GradedRun<'_> {
    pub fn program_search(&self, answer: &Answer) -> ProgramSearch {
        let is_comparable = matches!(answer.order_origin, OrderOrigin::Stated | OrderOrigin::Watched);
        let order = answer.order(self.run, &self.reference).ok().flatten().filter(|_| is_comparable);
        let wrong_step = match (&answer.trace, &order) {
            (Some(steps), _) => self.settle_expansions(Some(steps), order.as_deref(), &mut Results::new()),
            (None, Some(order)) => self.wrong_step_in(order, answer.says_no_path()),
            (None, None) => None,
        };
        let legal =
            answer.results(self.run, &self.reference).ok().and_then(|mut results| results.remove(&Measure::Path));
        let stated =
            || answer.states.get(&Measure::Path).into_iter().flat_map(|path| path.iter().flatten().cloned()).collect();
        let path = legal.map_or_else(stated, |path| path.states().into());
        ProgramSearch { order: order.unwrap_or_default(), wrong_step, path }
    }

    /// The right order is worked out here, if the run has had no need of it so far.
    pub fn wrong_step_in(&self, order: &[State], says_no_path: bool) -> Option<WrongStep> {
        let evaluation = Evaluation::new(self.run, Needs { order: order.len() + 2, ..Needs::default() }, self.limits);
        let right = match self.reference.get(&Measure::Order) {
            Some(right) => right.states(),
            None => evaluation.result_value(Measure::Order).ok()?.states(),
        };
        let step = self.first_wrong_step(order, right)?;
        // It may have met the goal, and only not returned the path.
        let is_only_short_of_goal = says_no_path && step.index >= order.len() && step.index + 1 == right.len();
        (!is_only_short_of_goal).then_some(step)
    }
}
