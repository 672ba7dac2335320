//! Whether a rival gives a program's answers, and how unlikely that is to be chance.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::prediction::{ExamKind, Prediction, Predictions};
use crate::answer::mark::{GradedRun, Response, are_alike, are_spellings};
use crate::answer::printed::{Answer, OrderOrigin};
use crate::base::number::Number;
use crate::base::words::agrees;
use crate::check::explain::Change;
use crate::check::matching::{Interned, Omitted, StepReader};
use crate::check::model::{Clause, Measure, ResultValue, Results};
use crate::solve::search::{State, Visit};

/// What a wrong value weighs that a rival gives too: the more values it could have had, the more.
const OF_TIED_PATH: usize = 1;
const OF_ROUTE: usize = 2;
const OF_COUNT: usize = 3;
const OF_LARGE_COUNT: usize = 4;
pub const OF_LIST: usize = 8;

const LARGE_COUNT: f64 = 100.0;
/// A shorter trace or order is no more telling than a count.
const SHORTEST_TELLING_LIST: usize = 4;

/// A wrong value in an answer. Equal ones are one piece of evidence, however many answers have them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WrongValue {
    /// A count, a cost or a length, as text.
    Number(String),
    NoPath,
    /// The trace or the order in the answer to the graded run with this index.
    List(ExamKind, usize),
    /// The path in that answer, if it states neither a cost nor a length.
    Path(ExamKind, usize),
}

/// A program's answer to one graded run, ready to be compared with many predictions.
pub struct ObservedAnswer<'a> {
    pub predictions: &'a Predictions<'a>,
    /// The index of its graded run.
    pub index: usize,
    pub graded_run: &'a GradedRun<'a>,
    answer: &'a Answer,
    pub passes: bool,
    /// The results that its mark rests on, and the order if that was watched.
    graded: BTreeSet<Measure>,
    /// The results that it amounts to. `None` if it is illegal.
    results: Option<Results>,
    reader: OnceCell<StepReader<'a>>,
}

impl<'a> ObservedAnswer<'a> {
    pub fn new(predictions: &'a Predictions<'a>, index: usize, Response { answer, marking }: &'a Response) -> Self {
        let graded_run = &predictions.exam.graded_runs[index];
        let (run, gives) = (graded_run.run, answer.gives(graded_run.run));
        let graded = run.clauses().filter(|clause| graded_run.grades(clause, &gives)).flat_map(Clause::answer_measures);
        let watched = (answer.order_origin != OrderOrigin::Stated).then_some(Measure::Order);
        Self {
            predictions,
            index,
            graded_run,
            answer,
            passes: marking.failures.is_empty(),
            graded: graded.map(Measure::judged_from).chain(watched).collect(),
            results: answer.results(run, &graded_run.reference).ok(),
            reader: OnceCell::new(),
        }
    }

    /// Whether a program that behaves as `change` could give this answer, and the work that finding out is worth.
    pub fn is_explained_by(&self, change: &Change) -> (bool, u64) {
        let predicted = self.predictions.predict(self.index, change);
        let is_given = predicted.predictions.iter().any(|prediction| self.is_given_by(prediction));
        (is_given || (!predicted.applies && self.passes), predicted.work)
    }

    /// What the suite leaves open, such as which of two best paths is printed, need not be the rival's.
    fn is_given_by(&self, prediction: &Prediction) -> bool {
        let is_like = |results: &Results| {
            let mut compared =
                self.graded.iter().filter(|measure| **measure != Measure::Trace).chain([&Measure::Solved]);
            compared.all(|measure| results.get(measure) == prediction.results.get(measure))
        };
        if self.passes && self.graded_run.protocol.accepts_any_ties && is_like(&self.graded_run.reference) {
            return true;
        }
        let has_same_results = || prediction.as_read.is_none() && self.results.as_ref().is_some_and(is_like);
        self.has_trace_of(&prediction.visits) && (self.prints(prediction) || has_same_results())
    }

    fn has_trace_of(&self, visits: &[Visit]) -> bool {
        let Some(steps) = &self.answer.trace else { return true };
        let reader = self.reader.get_or_init(|| StepReader::new(self.graded_run.run));
        let is_shown = |(count, (step, visit))| reader.shows(step, visit, count);
        steps.len() == visits.len() && (1..).zip(steps.iter().zip(visits)).all(is_shown)
    }

    fn is_route_graded(&self) -> bool {
        self.graded.iter().any(|measure| measure.needs_path() || *measure == Measure::Solved) || self.results.is_none()
    }

    /// Whether each graded value is the predicted one as it is printed, even if the answer is illegal.
    fn prints(&self, Prediction { results, as_read, .. }: &Prediction) -> bool {
        let (answer, problem) = (self.answer, &self.graded_run.run.problem);
        let matters = |measure: &Measure| match measure {
            Measure::Path | Measure::Moves => self.is_route_graded(),
            _ => self.graded.contains(measure) || (measure.needs_path() && self.results.is_none()),
        };
        let has_number = |(measure, written): (&Measure, &String)| {
            results.get(measure).and_then(ResultValue::number).is_some_and(|value| agrees(written, value))
        };
        let has_states = |(measure, printed): (&Measure, &Interned<Option<State>>)| {
            let omitted = if *measure == Measure::Path { answer.omitted } else { Omitted::Neither };
            if let Some(lists) = as_read {
                let places = printed.iter().map(|state| state.as_ref().map(State::bare));
                return lists.get(measure).is_some_and(|list| places.eq(omitted.printed_of(list).iter().cloned()));
            }
            results.get(measure).is_some_and(|list| are_alike(problem, printed, omitted.printed_of(list.states())))
        };
        let has_moves = |printed: &Interned<String>| {
            results.get(&Measure::Moves).is_some_and(|moves| are_spellings(problem, printed, moves.words()))
        };
        let has_path = !answer.says_no_path();
        let says_whether = answer.stated().iter().any(|measure| *measure == Measure::Solved || measure.needs_path());
        let is_stated = |measure: &Measure| matters(measure) && (has_path || !measure.needs_path());
        // The costs of single steps are not predicted, so a wrong one has no rival.
        let is_predictable = answer.contradiction.is_none() && (answer.costs.is_empty() || self.results.is_some());
        is_predictable
            && (!says_whether || results.get(&Measure::Solved) == Some(&ResultValue::Bool(has_path)))
            && answer.numbers.iter().filter(|(measure, _)| is_stated(measure)).all(has_number)
            && answer.states.iter().filter(|(measure, _)| is_stated(measure)).all(has_states)
            && answer.moves.iter().filter(|_| is_stated(&Measure::Moves)).all(has_moves)
    }

    /// Each wrong value with its weight. A path, its cost and its length are one value.
    fn wrong_values(&self) -> Vec<(WrongValue, usize)> {
        let (answer, reference) = (self.answer, &self.graded_run.reference);
        let is_wrong = |measure: &&Measure| {
            self.results.as_ref().is_none_or(|results| results.get(measure) != reference.get(measure))
        };
        let of_list = |length: usize| {
            let weight = if length >= SHORTEST_TELLING_LIST { OF_LIST } else { OF_COUNT };
            (WrongValue::List(self.predictions.kind, self.index), weight)
        };
        let mut values: Vec<_> = answer.trace.iter().map(|steps| of_list(steps.len())).collect();
        let mut is_route_wrong = self.results.is_none();
        for measure in self.graded.iter().filter(is_wrong) {
            let right = reference.get(measure).and_then(ResultValue::number);
            let stated = answer.numbers.get(measure).and_then(|written| Number::parse(written));
            if measure.needs_path() || *measure == Measure::Solved {
                is_route_wrong = true;
            } else if let Some(states) = answer.states.get(measure) {
                values.push(of_list(states.len()));
            } else if let (Some(count), Some(right)) = (stated, right)
                && count != right
            {
                let is_large = count.key() >= LARGE_COUNT && (count - right).key().abs() > 2.0;
                values.push((WrongValue::Number(count.to_string()), if is_large { OF_LARGE_COUNT } else { OF_COUNT }));
            }
        }
        if is_route_wrong {
            let stated = [Measure::Cost, Measure::Length].iter().find_map(|measure| answer.numbers.get(measure));
            let route = match stated {
                _ if answer.says_no_path() => WrongValue::NoPath,
                Some(written) => WrongValue::Number(written.clone()),
                None => WrongValue::Path(self.predictions.kind, self.index),
            };
            values.push((route, if is_wrong(&&Measure::Cost) { OF_ROUTE } else { OF_TIED_PATH }));
        }
        values
    }
}

/// The weight of each different wrong value.
pub fn weights(observed: &[ObservedAnswer]) -> Vec<usize> {
    let failing = observed.iter().filter(|answer| !answer.passes);
    let values: BTreeMap<WrongValue, usize> = failing.flat_map(ObservedAnswer::wrong_values).collect();
    values.into_values().collect()
}
