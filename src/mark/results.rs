//! The results that follow from what a program said.

use std::collections::BTreeSet;

use crate::expr::Fault;
use crate::number::Number;
use crate::printed::{Answer, Unreadable, step_reader};
use crate::run::{Datum, Measure, Results, Run};
use crate::search::State;
use crate::source::Diagnostic;
use crate::words::{agrees, is_rounding};
use crate::world::Problem;

/// The results that follow from stating `measures`.
pub fn implied(run: &Run, measures: impl IntoIterator<Item = Measure>, says_no_path: bool) -> BTreeSet<Measure> {
    use Measure::*;
    const OF_ROUTE: &[Measure] = &[Solved, Cost, Length, Path, Moves, Optimal];
    let follows = |measure: Measure| match measure {
        Path | Moves => OF_ROUTE.to_vec(),
        Cost => vec![Solved, Cost, Optimal],
        Length => vec![Solved, Length],
        Trace if step_reader(run).has_states() => vec![Trace, Order, Expanded],
        Trace => vec![Trace, Expanded],
        _ => vec![measure],
    };
    measures.into_iter().chain(says_no_path.then_some(Path)).flat_map(follows).collect()
}

impl Answer {
    pub fn gives(&self, run: &Run) -> BTreeSet<Measure> {
        implied(run, self.stated(), self.says_no_path())
    }

    /// The expansions as they were printed, if they were. The error says which is no state.
    pub fn order(&self, run: &Run) -> Result<Option<Vec<State>>, Fault> {
        match self.trace.as_ref().filter(|_| step_reader(run).has_states()) {
            Some(steps) => known_states("trace", steps.iter().map(|step| step.state.clone())).map(Some),
            None => {
                self.states.get(&Measure::Order).map(|order| known_states("order", order.iter().cloned())).transpose()
            }
        }
    }

    /// The results, but for the trace. A rounding of a number in `reference` counts as that, and so
    /// does a state that may be its state. The error says how the answer is illegal or contradicts itself.
    pub fn results(&self, run: &Run, reference: &Results) -> Result<Results, Fault> {
        if let Some(contradiction) = &self.contradiction {
            return Err(Diagnostic::mismatch(contradiction).into());
        }
        let mut results = Results::new();
        let discovery =
            self.states.get(&Measure::Discovery).map(|states| known_states("discovery", states.iter().cloned()));
        for (measure, printed) in [(Measure::Order, self.order(run)?), (Measure::Discovery, discovery.transpose()?)] {
            let own = reference.get(&measure).map_or(&[][..], Datum::states);
            let meant = |(at, printed): (usize, State)| {
                own.get(at).filter(|own| run.problem.space.resembles(&printed, own)).cloned().unwrap_or(printed)
            };
            results.extend(
                printed.map(|printed| (measure, Datum::States(printed.into_iter().enumerate().map(meant).collect()))),
            );
        }
        results.extend(self.trace.as_ref().map(|steps| (Measure::Expanded, Datum::Number(steps.len().into()))));
        let has_path = !self.says_no_path();
        if has_path {
            results.extend(self.results_of_route(run, reference)?);
        }
        for (&measure, written) in self.numbers.iter().filter(|(measure, _)| has_path || !measure.needs_path()) {
            let number = |results: &Results| results.get(&measure).and_then(Datum::number);
            let read = Number::parse(written).filter(|number| number.in_range());
            let value = match (number(&results), number(reference)) {
                (Some(real), _) if is_rounding(written, real) => real,
                (Some(real), _) => {
                    let source = if measure.needs_path() { "path" } else { "trace" };
                    return Err(Diagnostic::mismatch(format!(
                        "the answer gives {written} for `{}`, but that of its own {source} is {real}",
                        measure.name()
                    ))
                    .into());
                }
                (None, Some(exact)) if agrees(written, exact) => exact,
                _ => read.ok_or_else(|| Diagnostic::mismatch(format!("`{}` is too large a number", measure.name())))?,
            };
            results.insert(measure, Datum::Number(value));
        }
        results.insert(Measure::Solved, Datum::Bool(has_path));
        Ok(results)
    }

    /// Fails where a list may go on beside what was read, and is not whole as it stands.
    pub fn check_whole(&self, run: &Run, reference: &Results) -> Result<(), Unreadable> {
        let problem = &run.problem;
        for (measure, doubts) in &self.doubts {
            let [lacks_beginning, lacks_end] = match (measure, self.states.get(measure)) {
                _ if doubts.before.is_none() && doubts.after.is_none() => continue,
                (Measure::Order | Measure::Discovery, Some(states)) => {
                    let is_start =
                        |first: &State| problem.starts.iter().any(|start| problem.space.resembles(first, start));
                    let own = reference.get(measure).map_or(&[][..], Datum::states);
                    [!states[0].as_ref().is_some_and(is_start), states.len() < own.len()]
                }
                _ => self.ends_lacking(problem, *measure),
            };
            let before = doubts.before.as_ref().filter(|_| lacks_beginning);
            before.or(doubts.after.as_ref().filter(|_| lacks_end)).cloned().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

/// Whether a program that printed `printed` may have meant `states`.
pub fn are_alike(problem: &Problem, printed: &[Option<State>], states: &[State]) -> bool {
    let is_meant = |(printed, own): (&Option<State>, &State)| {
        printed.as_ref().is_some_and(|printed| problem.space.resembles(printed, own))
    };
    printed.len() == states.len() && printed.iter().zip(states).all(is_meant)
}

pub fn are_spellings(problem: &Problem, printed: &[String], names: &[String]) -> bool {
    printed.len() == names.len()
        && printed.iter().zip(names).all(|(word, name)| problem.space.is_spelling_of(word, name))
}

fn known_states(list: &str, states: impl Iterator<Item = Option<State>>) -> Result<Vec<State>, Fault> {
    let known = |(index, state): (usize, Option<State>)| {
        state.ok_or_else(|| {
            Diagnostic::mismatch(format!("item {} of the {list} is no state of this problem", index + 1)).into()
        })
    };
    states.enumerate().map(known).collect()
}
