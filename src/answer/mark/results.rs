//! The results that follow from what a program said.

use std::collections::{BTreeMap, BTreeSet};

use crate::answer::printed::{Answer, OrderOrigin};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::base::words::{agrees, is_rounding};
use crate::check::matching::{Interned, StepReader, Unreadable};
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::lang::expr::Fault;
use crate::solve::search::State;
use crate::solve::world::Problem;

/// The results that follow from stating `measures`.
pub fn implied(run: &Run, measures: impl IntoIterator<Item = Measure>, says_no_path: bool) -> BTreeSet<Measure> {
    use Measure::*;
    const OF_ROUTE: &[Measure] = &[Solved, Cost, Length, Path, Moves, Optimal];
    let follows = |measure: Measure| match measure {
        Path | Moves => OF_ROUTE.to_vec(),
        Cost => vec![Solved, Cost, Optimal],
        Length => vec![Solved, Length],
        Trace if StepReader::new(run).has_states() => vec![Trace, Order, Expanded],
        Trace => vec![Trace, Expanded],
        _ => vec![measure],
    };
    measures.into_iter().chain(says_no_path.then_some(Path)).flat_map(follows).collect()
}

impl Answer {
    pub fn gives(&self, run: &Run) -> BTreeSet<Measure> {
        implied(run, self.stated(), self.says_no_path())
    }

    /// The expansions as they were printed, if they were. The error says which is no state, or not the trace's.
    pub fn order(&self, run: &Run, reference: &Results) -> Result<Option<Vec<State>>, Fault> {
        let listed = self.states.get(&Measure::Order);
        let Some(steps) = self.trace.as_ref().filter(|_| StepReader::new(run).has_states()) else {
            return listed.map(|order| known_states("order", order, reference)).transpose();
        };
        let traced = known_states("trace", &steps.iter().map(|step| step.state.clone()).collect(), reference)?;
        let space = &run.problem.space;
        let is_same = |(listed, traced): (&Option<State>, &State)| {
            listed.as_ref().is_some_and(|listed| space.resembles(listed, traced) || space.resembles(traced, listed))
        };
        match listed.and_then(|listed| listed.iter().zip(&traced).position(|pair| !is_same(pair))) {
            Some(at) => {
                let message =
                    format!("item {} of the order is not {}, which its own trace has", at + 1, space.show(&traced[at]));
                Err(Diagnostic::mismatch(message).into())
            }
            None => Ok(Some(traced)),
        }
    }

    /// The counts that follow from the lengths of its lists, each with the list.
    fn counts(&self) -> Result<BTreeMap<Measure, (Measure, usize)>, Fault> {
        let length = |list: Measure| Some((list, self.states.get(&list)?.len()));
        let traced = self.trace.as_ref().map(|steps| (Measure::Trace, steps.len()));
        if let Some(((_, steps), (_, items))) =
            traced.zip(length(Measure::Order)).filter(|(trace, order)| trace.1 != order.1)
        {
            let message = format!(
                "the answer's order has {}, but its own trace has {}",
                count(items, "item"),
                count(steps, "step")
            );
            return Err(Diagnostic::mismatch(message).into());
        }
        // A program is not bound by an order that it did not state.
        let stated_order = length(Measure::Order).filter(|_| self.order_origin == OrderOrigin::Stated);
        let expanded = traced.or(stated_order).map(|list| (Measure::Expanded, list));
        Ok(expanded.into_iter().chain(length(Measure::Discovery).map(|list| (Measure::Discovered, list))).collect())
    }

    /// The results, but for the trace. A rounding of a number in `reference` counts as that, and so
    /// does a state that may be its state. The error says how the answer is illegal or contradicts itself.
    pub fn results(&self, run: &Run, reference: &Results) -> Result<Results, Fault> {
        if let Some(contradiction) = &self.contradiction {
            return Err(Diagnostic::mismatch(contradiction).into());
        }
        let mut results = Results::new();
        let discovery = self.states.get(&Measure::Discovery).map(|states| known_states("discovery", states, reference));
        for (measure, printed) in
            [(Measure::Order, self.order(run, reference)?), (Measure::Discovery, discovery.transpose()?)]
        {
            let own = reference.get(&measure).map_or(&[][..], ResultValue::states);
            let meant = |(at, printed): (usize, State)| {
                own.get(at).filter(|own| run.problem.space.resembles(&printed, own)).cloned().unwrap_or(printed)
            };
            results.extend(
                printed.map(|printed| {
                    (measure, ResultValue::States(printed.into_iter().enumerate().map(meant).collect()))
                }),
            );
        }
        let counts = self.counts()?;
        results.extend(counts.iter().map(|(&measure, &(_, length))| (measure, ResultValue::Number(length.into()))));
        let has_path = !self.says_no_path();
        if has_path {
            results.extend(self.results_of_route(run, reference)?);
        }
        for (&measure, written) in self.numbers.iter().filter(|(measure, _)| has_path || !measure.needs_path()) {
            let number = |results: &Results| results.get(&measure).and_then(ResultValue::number);
            let read = Number::parse(written).filter(|number| number.in_range());
            let value = match (number(&results), number(reference)) {
                (Some(real), _) if is_rounding(written, real) => real,
                (Some(real), _) => {
                    let source = counts.get(&measure).map_or("path", |(list, _)| list.name());
                    return Err(Diagnostic::mismatch(format!(
                        "the answer gives {written} for `{}`, but that of its own {source} is {real}",
                        measure.name()
                    ))
                    .into());
                }
                (None, Some(exact)) if agrees(written, exact) => exact,
                _ => read.ok_or_else(|| Diagnostic::mismatch(format!("`{}` is too large a number", measure.name())))?,
            };
            results.insert(measure, ResultValue::Number(value));
        }
        results.insert(Measure::Solved, ResultValue::Bool(has_path));
        Ok(results)
    }

    /// Fails where a list may go on beside what was read, and is not whole as it stands.
    pub fn check_whole(&self, run: &Run, reference: &Results) -> Result<(), Unreadable> {
        let problem = &run.problem;
        for (measure, [before, after]) in &self.unread {
            let [lacks_beginning, lacks_end] = match (measure, self.states.get(measure)) {
                _ if before.is_none() && after.is_none() => continue,
                (Measure::Order | Measure::Discovery, Some(states)) => {
                    let is_start =
                        |first: &State| problem.starts.iter().any(|start| problem.space.resembles(first, start));
                    let own = reference.get(measure).map_or(&[][..], ResultValue::states);
                    [!states.get(0).and_then(Option::as_ref).is_some_and(is_start), states.len() < own.len()]
                }
                _ => self.ends_lacking(problem, *measure),
            };
            let before = before.as_ref().filter(|_| lacks_beginning);
            before.or(after.as_ref().filter(|_| lacks_end)).cloned().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

/// Whether a program that printed `printed` may have meant `states`.
pub fn are_alike(problem: &Problem, printed: &Interned<Option<State>>, states: &[State]) -> bool {
    let is_meant = |(printed, own): (&Option<State>, &State)| {
        printed.as_ref().is_some_and(|printed| problem.space.resembles(printed, own))
    };
    printed.len() == states.len() && printed.iter().zip(states).all(is_meant)
}

pub fn are_spellings(problem: &Problem, printed: &Interned<String>, names: &[String]) -> bool {
    printed.len() == names.len()
        && printed.iter().zip(names).all(|(word, name)| problem.space.is_spelling_of(word, name))
}

/// How many items of a list are kept. One that repeats itself far beyond the search's own length is in an endless loop.
pub(super) fn most_items(distinct: usize, reference: &Results) -> usize {
    let expanded =
        reference.get(&Measure::Expanded).and_then(ResultValue::number).map_or(0, |count| count.key() as usize);
    20_000 + distinct + 4 * expanded
}

fn known_states(list: &str, states: &Interned<Option<State>>, reference: &Results) -> Result<Vec<State>, Fault> {
    let known = |(index, state): (usize, &Option<State>)| {
        let unknown = || Diagnostic::mismatch(format!("item {} of the {list} is no state of this problem", index + 1));
        Ok(state.clone().ok_or_else(unknown)?)
    };
    states.iter().take(most_items(states.distinct().len(), reference)).enumerate().map(known).collect()
}
