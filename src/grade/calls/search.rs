//! Watches a student's search, and makes an answer of what it asked and what it returned.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::message::{Message, Returned};
use super::session::{Session, Stop};
use super::values::state_from;
use crate::answer::mark::{GradedRun, WatchedSearch};
use crate::answer::printed::{Answer, OrderOrigin};
use crate::base::number::Number;
use crate::base::source::wording::{count, shorten};
use crate::check::matching::Interned;
use crate::check::model::{Measure, ResultValue};
use crate::grade::programs::{ProgramFailure, UNREAD};
use crate::lang::expr::Fault;
use crate::solve::search::State;
use crate::solve::world::{ParsedState, Problem};

/// So many expansions of a search that did not end are compared with the right one.
const MOST_COMPARED: usize = 200_000;

/// What is kept of a session with a search, once Python has ended.
pub struct SearchRecord {
    pub returned: Result<Box<Returned>, Stop>,
    /// The states whose children it asked for, in order.
    asked: Vec<State>,
    goal_reached: Option<State>,
    goes_backwards: bool,
}

impl SearchRecord {
    pub fn of(session: &mut Session) -> Self {
        let returned = session.begin().and_then(|message| match message {
            Message::Returned(returned) => Ok(returned),
            _ => Err(Stop::broken()),
        });
        Self {
            returned,
            asked: session.expanded.iter().map(|&index| session.handed[index as usize].clone()).collect(),
            goal_reached: session.goal_reached.map(|index| session.handed[index].clone()),
            goes_backwards: session.goes_backwards,
        }
    }

    /// What a search that gave no answer had done by then: the state that it expanded most often, and its first wrong step.
    pub fn notes(&self, graded_run: &GradedRun) -> Vec<String> {
        let mut times: FxHashMap<&State, usize> = FxHashMap::default();
        self.asked.iter().for_each(|state| *times.entry(state).or_default() += 1);
        let Some(commonest) = self.asked.iter().rev().max_by_key(|state| times[state]) else { return Vec::new() };
        let mut note = format!("it had made {}", count(self.asked.len(), "expansion"));
        if times[commonest] > 1 {
            let name = graded_run.run.problem.space.show(commonest);
            note += &format!(", and expanded {name} most often: {} times", times[commonest]);
        }
        let order = &self.asked[..self.asked.len().min(MOST_COMPARED)];
        let is_compared = graded_run.reference.contains_key(&Measure::Order) && !self.goes_backwards;
        let wrong = is_compared
            .then(|| graded_run.wrong_step_in(order, false))
            .flatten()
            .filter(|step| step.index < order.len());
        let lines = wrong.map(|step| {
            let notes = step.diagnostic.notes.into_iter().map(|(_, note)| format!("\n{note}"));
            step.diagnostic.message + &notes.collect::<String>()
        });
        [note].into_iter().chain(lines).collect()
    }

    /// What it returned, and those results that are taken from watching it.
    pub fn answer(&self, graded_run: &GradedRun, returned: &Returned) -> Result<Answer, Stop> {
        let mut answer = stated_answer(&graded_run.run.problem, returned).map_err(Stop::Failed)?;
        if graded_run.watched_measures().is_empty() {
            return Ok(answer);
        }
        let results = answer.results(graded_run.run, &graded_run.reference).unwrap_or_default();
        let path = results.get(&Measure::Path).map(ResultValue::states);
        let goal = match path {
            _ if answer.says_no_path() => None,
            Some(path) => path.last().cloned(),
            None => self.likely_goal(graded_run)?,
        };
        answer.why_uncounted = match path {
            Some(path) => self.unexpanded_step(&graded_run.run.problem, path),
            None => (goal.is_none() && graded_run.has_path() && !answer.says_no_path())
                .then(|| "no state that the search expanded has a goal among its children".into()),
        };
        if answer.why_uncounted.is_none() {
            let watched =
                graded_run.watched_results(WatchedSearch { asked: self.asked.clone(), goal: goal.as_ref() })?;
            if watched.contains_key(&Measure::Order) {
                answer.order_origin =
                    if self.goes_backwards { OrderOrigin::WatchedBothWays } else { OrderOrigin::Watched };
            }
            answer.absorb(Answer::of_results(&watched, |_| true));
        }
        Ok(answer)
    }

    /// The goal that a search ended at, where no legal path shows it.
    fn likely_goal(&self, graded_run: &GradedRun) -> Result<Option<State>, Fault> {
        let problem = &graded_run.run.problem;
        for state in self.asked.last().into_iter().chain(&problem.starts) {
            if problem.checked_is_goal(state)? {
                return Ok(Some(state.clone()));
            }
        }
        let own = graded_run.reference.get(&Measure::Path).and_then(|path| path.states().last());
        Ok(self.goal_reached.as_ref().map(|reached| own.unwrap_or(reached).clone()))
    }

    /// Why the path cannot have come from the expansions, if one of its steps has no end that was expanded.
    fn unexpanded_step(&self, problem: &Problem, path: &[State]) -> Option<String> {
        let expanded: FxHashSet<&State> = self.asked.iter().collect();
        let step = path.windows(2).find(|ends| !ends.iter().any(|end| expanded.contains(end)))?;
        let [from, to] = [&step[0], &step[1]].map(|end| problem.space.show(end));
        Some(format!("the path goes from {from} to {to}, but the search asked for the children of neither"))
    }
}

/// The answer that is the program's own word.
fn stated_answer(problem: &Problem, returned: &Returned) -> Result<Answer, ProgramFailure> {
    let mut answer = Answer { solved: (!returned.has_path).then_some(false), ..Answer::default() };
    let unread =
        |why: String| ProgramFailure::new(UNREAD, why).note(format!("it returned {}", shorten(&returned.shown, 300)));
    for (measure, number) in
        [(Measure::Cost, &returned.cost), (Measure::Length, &returned.length), (Measure::Expanded, &returned.expanded)]
    {
        let Some(number) = number else { continue };
        if Number::parse(number).is_none() {
            return Err(unread(format!("the `{}` that is returned is {}", measure.name(), shorten(number, 20))));
        }
        answer.numbers.insert(measure, number.clone());
    }
    match &returned.moves {
        Some(moves) if moves.is_empty() => {
            answer.absorb(Answer::of_empty_list(Measure::Moves, problem.starts_at_goal()))
        }
        moves => answer.moves = moves.as_ref().map(|moves| moves.iter().cloned().collect()),
    }
    for (measure, items) in [(Measure::Path, &returned.path), (Measure::Order, &returned.order)] {
        match items {
            Some(items) if items.is_empty() && measure == Measure::Path => {
                answer.absorb(Answer::of_empty_list(Measure::Moves, problem.starts_at_goal()))
            }
            Some(items) => drop(answer.states.insert(measure, states(problem, measure, items).map_err(unread)?)),
            None => {}
        }
    }
    if let Some(order) = &returned.order {
        answer.numbers.entry(Measure::Expanded).or_insert(order.len().to_string());
    }
    Ok(answer)
}

/// The error says which item does not have the form of a state.
fn states(problem: &Problem, list: Measure, items: &[Json]) -> Result<Interned<Option<State>>, String> {
    let state = |(index, item): (usize, &Json)| match state_from(problem, item) {
        ParsedState::Nonsense => Err(format!(
            "the `{}` that is returned must be a list of states, but item {} is not a state",
            list.name(),
            index + 1
        )),
        parsed => Ok(parsed.state()),
    };
    items.iter().enumerate().map(state).collect()
}

/// What a right search returns, a result to a line. `None` unless the run calls a search.
pub fn right_return(graded_run: &GradedRun) -> Option<String> {
    let call = graded_run.protocol.call.as_ref().filter(|_| graded_run.protocol.grades_search())?;
    if !graded_run.has_path() {
        return Some("no path".into());
    }
    let results = if call.returns.is_empty() { vec![Measure::Path, Measure::Moves] } else { call.returned() };
    let line = |measure: Measure| {
        let value = graded_run.reference.get(&measure)?.show(&*graded_run.run.problem.space, 100);
        Some(format!("{}: {value}\n", measure.name()))
    };
    Some(results.into_iter().filter_map(line).collect())
}
