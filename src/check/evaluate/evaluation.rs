//! A run's results, each worked out when it is first asked for.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::heuristic_check::{HeuristicVerdict, check_heuristic};
use super::heuristic_flaw::{HeuristicFindings, HeuristicFlaw};
use super::needs::{Needs, results_of};
use super::no_path::NoPath;
use super::range::expanded_range;
use super::reachability::{check_signs, count_reachable};
use super::recorder::Recorder;
use super::replay::GivenRoute;
use crate::base::source::Diagnostic;
use crate::check::model::{
    Clause, ExpectedItem, ExpectedList, ListResult, Measure, Query, ResultValue, Results, Run, SEARCH,
};
use crate::lang::expr::{Fault, Term, Value, fault};
use crate::solve::engine::{Engine, WalkEngine, solve};
use crate::solve::search::{
    Algorithm, Duplicates, Halt, Limit, Limits, Meter, Route, Strategy, TieBreak, TieKey, World,
};

/// A value that is worked out at most once, or the error that this gave.
type Lazy<T> = OnceCell<Result<T, Fault>>;

/// What has been worked out about a scenario itself, whoever searches it.
#[derive(Default)]
pub struct ProblemFacts {
    /// A cheapest route. `Some(None)` if it is known that there is none.
    pub best: Option<Option<Route>>,
    /// `least_expanded` and `most_expanded`.
    pub range: Option<(u64, u64)>,
}

/// An evaluation answers questions about one run. It starts each search when it is first needed, and keeps the outcome.
pub struct Evaluation<'a> {
    pub run: &'a Run,
    pub limits: Limits,
    needs: Needs,
    /// A further limit, on the run's own search alone.
    most_expansions: u64,
    /// What the run's own search gave.
    results: Lazy<Results>,
    /// The results are a program's, not the engine's.
    is_of_program: bool,
    pub(super) program_heuristic: Option<&'a HeuristicFindings>,
    /// A cheapest route, if there is any.
    best_route: Lazy<Option<Route>>,
    expanded_range: Lazy<(u64, u64)>,
    overestimate: Lazy<HeuristicVerdict>,
    inconsistency: Lazy<HeuristicVerdict>,
    reachable: Lazy<u64>,
    /// The proof that no move has a negative cost.
    signs: Lazy<()>,
    work: Cell<u64>,
    gave_up: Cell<Option<Limit>>,
}

impl<'a> Evaluation<'a> {
    /// `limits` are final: the run's own have been applied.
    pub fn new(run: &'a Run, needs: Needs, limits: Limits) -> Self {
        Self {
            run,
            limits,
            needs,
            most_expansions: run.limits.searched.unwrap_or(u64::MAX),
            results: Lazy::new(),
            is_of_program: false,
            program_heuristic: None,
            best_route: Lazy::new(),
            expanded_range: Lazy::new(),
            overestimate: Lazy::new(),
            inconsistency: Lazy::new(),
            reachable: Lazy::new(),
            signs: Lazy::new(),
            work: Cell::new(0),
            gave_up: Cell::new(None),
        }
    }

    /// Gives up the run's own search, and no other, after `expansions`.
    pub fn expanding_at_most(self, expansions: Option<u64>) -> Self {
        Self { most_expansions: expansions.unwrap_or(u64::MAX).min(self.most_expansions), ..self }
    }

    /// `run` with another program's answer. If `results` is an error, so is each clause that needs them.
    pub fn of_answer(
        run: &'a Run,
        results: Result<Results, Fault>,
        heuristic: &'a HeuristicFindings,
        facts: &ProblemFacts,
        limits: Limits,
    ) -> Self {
        fn known<T: Clone>(fact: &Option<T>) -> Lazy<T> {
            fact.clone().map_or_else(Lazy::new, |fact| Ok(fact).into())
        }
        let (best, range) = (known(&facts.best), known(&facts.range));
        Self {
            results: results.into(),
            is_of_program: true,
            program_heuristic: Some(heuristic),
            best_route: best,
            expanded_range: range,
            ..Self::resumed(run, None, limits)
        }
    }

    /// What has been worked out so far that holds for any answer to the run.
    pub fn facts(&self) -> ProblemFacts {
        ProblemFacts {
            best: self.best_route.get().and_then(|best| best.clone().ok()),
            range: self.expanded_range.get().and_then(|range| range.clone().ok()),
        }
    }

    /// Goes on from `results` that an earlier evaluation of `run` found.
    pub fn resumed(run: &'a Run, results: Option<Results>, limits: Limits) -> Self {
        let results = results.map_or_else(Lazy::new, |results| Ok(results).into());
        Self { results, ..Self::new(run, Needs::of(run), limits) }
    }

    /// The work done so far, in the units of `Limits::work`.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// The limit at which something gave up, if it did. Memory has priority, as more of it may be found.
    pub fn gave_up(&self) -> Option<Limit> {
        self.gave_up.get()
    }

    /// The limits, less the work that has been done.
    pub fn limits_left(&self) -> Limits {
        let work = if self.limits.work == u64::MAX { u64::MAX } else { self.limits.work.saturating_sub(self.work()) };
        Limits { work, ..self.limits }
    }

    /// The value in `cell`, which `compute` gives the first time, with the work that it took. Errors name the `activity`.
    fn lazily<'s, T>(
        &self,
        cell: &'s Lazy<T>,
        activity: &str,
        compute: impl FnOnce() -> (Result<T, Halt>, u64),
    ) -> Result<&'s T, Fault> {
        let computed = cell.get_or_init(|| {
            let (result, work) = compute();
            self.work.set(self.work() + work);
            result.map_err(|halt| {
                if let Halt::GaveUp(gave_up) = &halt
                    && self.gave_up() != Some(Limit::Megabytes)
                {
                    self.gave_up.set(Some(gave_up.limit));
                }
                self.run.halted(halt, activity, self.limits)
            })
        });
        computed.as_ref().map_err(Clone::clone)
    }

    /// The results, if the search has run and ended.
    pub fn known_results(&self) -> Option<&Results> {
        self.results.get()?.as_ref().ok()
    }

    /// Every result that has been worked out in full.
    pub fn complete_results(&self) -> Results {
        let mut found = self.known_results().cloned().unwrap_or_default();
        found.retain(|measure, actual_value| match measure {
            Measure::Order => actual_value.states().len() < self.needs.order,
            Measure::Discovery => actual_value.states().len() < self.needs.discovery,
            _ => *measure != Measure::Trace,
        });
        let is_known = [
            (Measure::Solved, found.is_empty() && self.run.problem.is_unsolvable()),
            (Measure::Optimal, self.best_route.get().is_some()),
            (Measure::LeastExpanded, self.expanded_range.get().is_some()),
            (Measure::MostExpanded, self.expanded_range.get().is_some()),
            (Measure::Admissible, self.overestimate.get().is_some()),
            (Measure::Consistent, self.inconsistency.get().is_some()),
            (Measure::Reachable, self.reachable.get().is_some()),
        ];
        for (measure, _) in is_known.into_iter().filter(|(_, is_known)| *is_known) {
            match self.scalar(measure) {
                Ok(Value::Bool(truth)) => found.insert(measure, ResultValue::Bool(truth)),
                Ok(Value::Number(number)) => found.insert(measure, ResultValue::Number(number)),
                _ => None,
            };
        }
        found
    }

    /// Runs the run's own search, unless that has been done.
    pub fn results(&self) -> Result<&Results, Fault> {
        self.lazily(&self.results, SEARCH, || {
            let mut recorder = Recorder::new(self.run, self.needs);
            let engine = if self.needs.frontier { Engine::Exact } else { Engine::Quick };
            let observer = recorder.is_needed().then_some(&mut recorder as _);
            let limits = Limits { expanded: self.limits.expanded.min(self.most_expansions), ..self.limits_left() };
            let solved = solve(&self.run.problem, &self.run.strategy, limits, engine, observer);
            let results = solved.result.and_then(|outcome| {
                let mut results = results_of(self.run, &outcome, self.needs)?;
                recorder.add_to(&mut results);
                Ok(results)
            });
            (results, solved.work)
        })
    }

    /// The results of the search, and those properties of the heuristic that are among `measures`.
    pub fn results_with(&self, measures: impl IntoIterator<Item = Measure>) -> Result<Results, Fault> {
        let mut results = self.results()?.clone();
        for property in measures.into_iter().filter(|measure| measure.is_of_heuristic()) {
            results.insert(property, ResultValue::Bool(self.has_property(property)?));
        }
        Ok(results)
    }

    fn has_property(&self, property: Measure) -> Result<bool, Fault> {
        match self.program_heuristic.and_then(|heuristic| heuristic.properties.get(&property)) {
            Some(&truth) => Ok(truth),
            None => Ok(self.heuristic_flaw(property)?.is_none()),
        }
    }

    /// A result of the search itself. With no path, those that need one are a mismatch.
    pub fn result_value(&self, measure: Measure) -> Result<&ResultValue, Fault> {
        let why_unsolvable = self.run.problem.space.why_unsolvable().filter(|_| !self.is_of_program);
        let is_unsolvable = why_unsolvable.is_some();
        let no_path = || {
            let error = Diagnostic::mismatch(format!("there is no path, so there is no `{}`", measure.name()));
            let note = why_unsolvable.map(|why| format!("{why}, so no moves lead from one to the other"));
            Box::new(note.into_iter().fold(error, Diagnostic::note))
        };
        match measure {
            Measure::Solved if is_unsolvable => Ok(&ResultValue::Bool(false)),
            _ if is_unsolvable && measure.needs_path() => Err(no_path()),
            _ => self.results()?.get(&measure).ok_or_else(|| {
                if measure.needs_path() { no_path() } else { fault(format!("`{}` was not recorded", measure.name())) }
            }),
        }
    }

    /// A cheapest path, found without the run's heuristic or conventions.
    pub fn best(&self) -> Result<Option<&Route>, Fault> {
        let best = self.lazily(&self.best_route, "the search for the best cost", || {
            if self.run.problem.is_unsolvable() {
                return (Ok(None), 0);
            }
            let ties = vec![TieBreak { key: TieKey::H, high: false, text: String::new() }];
            let strategy = Strategy {
                algorithm: Algorithm::AStar,
                duplicates: Duplicates::SkipExpanded,
                ties,
                ..Strategy::default()
            };
            let solved =
                solve(&self.run.problem.with_safe_heuristic(), &strategy, self.limits_left(), Engine::Quick, None);
            (solved.result.map(|outcome| outcome.route), solved.work)
        });
        best.map(Option::as_ref)
    }

    /// `least_expanded` and `most_expanded`.
    pub fn range(&self) -> Result<(u64, u64), Fault> {
        self.lazily(&self.expanded_range, "counting over every tie-break", || {
            expanded_range(self.run, self.limits_left(), WalkEngine::Fastest)
        })
        .copied()
    }

    /// What shows that the heuristic is not `Admissible` or not `Consistent`, if anything does.
    pub fn heuristic_flaw(&self, property: Measure) -> Result<Option<&HeuristicFlaw>, Fault> {
        let (cell, other) = match property {
            Measure::Admissible => (&self.overestimate, &self.inconsistency),
            _ => (&self.inconsistency, &self.overestimate),
        };
        if let Some(Ok(HeuristicVerdict { is_consistent: true, .. })) = other.get() {
            cell.get_or_init(|| Ok(HeuristicVerdict { flaw: None, is_consistent: true }));
        }
        let verdict = self.lazily(cell, &format!("checking `{}` on every state", property.name()), || {
            check_heuristic(&self.run.problem, property, self.limits_left(), WalkEngine::Fastest)
        });
        verdict.map(|verdict| verdict.flaw.as_ref())
    }

    /// A meter for work on the plain problem, within the limits that are left.
    fn plain_meter(&self) -> Meter<'static> {
        Meter::new(self.limits_left().for_effort(self.run.problem.effort()))
    }

    fn reachable(&self) -> Result<u64, Fault> {
        let count = || {
            let solved = count_reachable(&self.run.problem, self.limits_left(), WalkEngine::Fastest);
            (solved.result, solved.work)
        };
        self.lazily(&self.reachable, "counting the reachable states", count).copied()
    }

    /// Adds why the search found no path, as far as that shows within the limits.
    pub fn explain_no_path(&self, diagnostic: Diagnostic) -> Diagnostic {
        let mut no_path = NoPath::new(&self.run.problem);
        let is_complete = self.plain_meter().run_within_limits(|meter| no_path.explore(meter)).is_ok();
        no_path.explain(diagnostic, self.run.strategy.depth_limit, is_complete)
    }

    /// The value of a result that is a number or a condition.
    pub fn scalar(&self, measure: Measure) -> Result<Value, Fault> {
        Ok(match measure {
            Measure::Optimal => Value::Bool(self.is_optimal()?),
            Measure::LeastExpanded => Value::number(self.range()?.0),
            Measure::MostExpanded => Value::number(self.range()?.1),
            Measure::Reachable => Value::number(self.reachable()?),
            Measure::Admissible | Measure::Consistent => Value::Bool(self.has_property(measure)?),
            _ => match self.result_value(measure)? {
                ResultValue::Bool(truth) => Value::Bool(*truth),
                other => Value::Number(other.number().unwrap_or_default()),
            },
        })
    }

    fn is_optimal(&self) -> Result<bool, Fault> {
        let cost = self.result_value(Measure::Cost).map_err(|mut error| {
            error.message = error.message.replace("there is no `cost`", "none is `optimal`");
            error
        })?;
        // The scenario has passed its own check before a program's answer is held to it.
        if !self.is_of_program {
            let check = || check_signs(&self.run.problem, self.limits_left(), WalkEngine::Fastest);
            self.lazily(&self.signs, "looking for negative costs", check).map_err(|error| {
                let help = "a cost whose form cannot be negative, such as `max(0, …)`, needs no such look";
                if self.gave_up().is_some() { Box::new(error.help(help)) } else { error }
            })?;
        }
        Ok(self.best()?.map(|best| best.cost) == cost.number())
    }

    /// The value of one input of an expectation's term.
    pub fn query(&self, query: &Query) -> Result<Value, Fault> {
        let problem = &self.run.problem;
        match query {
            Query::Result(measure) => self.scalar(*measure),
            Query::Matches(list_result, expected) => {
                Ok(Value::Bool(self.first_difference(list_result, expected)?.is_none()))
            }
            Query::Same(a, b) => Ok(Value::Bool(self.list(a)? == self.list(b)?)),
            Query::Estimate { state, tile: Some(tile), .. } => problem.share_in(state, *tile).map(Value::Number),
            Query::Estimate { state, tile: None, .. } => {
                let of_program = self.program_heuristic.and_then(|heuristic| heuristic.estimates.get(state));
                let h = of_program
                    .map_or_else(|| self.plain_meter().run_within_limits(|_| problem.estimate(state)), |&h| Ok(h));
                h.map(Value::Number).map_err(|halt| self.run.halted(halt, "working out `h`", self.limits))
            }
            Query::CostOf(written) => {
                let states = written.states().into_iter().collect();
                self.cost_of(written, &GivenRoute { states: Some(&states), ..GivenRoute::default() })
            }
            Query::CostOfMoves(written) => {
                let moves = written.words().into_iter().collect();
                let route = GivenRoute { moves: Some(&moves), means_first_of_name: true, ..GivenRoute::default() };
                self.cost_of(written, &route)
            }
        }
    }

    fn cost_of(&self, written: &ExpectedList, given_route: &GivenRoute) -> Result<Value, Fault> {
        let illegal = match given_route.replay(&self.run.problem)? {
            Ok(route) => return Ok(Value::Number(route.cost)),
            Err(illegal) => illegal,
        };
        let span = written.items.get(illegal.item).map_or(&written.span, |(_, span)| span);
        let error = Diagnostic::mismatch(format!("this route is not legal: {}", illegal.why)).label(span, "");
        Err(Box::new(illegal.point_at_blocker(error)))
    }

    pub fn list(&self, list_result: &ListResult) -> Result<Cow<'_, ResultValue>, Fault> {
        match list_result {
            ListResult::Result(measure) => self.result_value(*measure).map(Cow::Borrowed),
            ListResult::Children(state) => Ok(Cow::Owned(ResultValue::States(
                self.run.problem.children(state)?.into_iter().map(|child| child.state).collect(),
            ))),
        }
    }

    pub fn value(&self, term: &Term<Query>) -> Result<Value, Fault> {
        term.evaluate(&|query| self.query(query))
    }

    /// The lines of the trace as they are compared, each with the index of its step.
    pub fn trace_lines(&self) -> Result<Vec<(usize, String)>, Fault> {
        let steps = self.result_value(Measure::Trace)?.words().iter().enumerate();
        let lines = steps.flat_map(|(step, text)| text.lines().map(move |line| (step, ExpectedList::tidy(line))));
        Ok(lines.filter(|(_, line)| !line.is_empty()).collect())
    }

    /// The index of the first item at which a list or the trace differs from what is expected.
    pub fn first_difference(&self, list_result: &ListResult, expected: &ExpectedList) -> Result<Option<usize>, Fault> {
        let (actual_value, space, is_trace) =
            (self.list(list_result)?, &self.run.problem.space, list_result.is_trace());
        let lines = if is_trace { self.trace_lines()? } else { Vec::new() };
        let length = if is_trace { lines.len() } else { actual_value.states().len() + actual_value.words().len() };
        let agrees = |at: usize, item: &ExpectedItem| match item {
            ExpectedItem::State(written) => actual_value.states().get(at).is_some_and(|state| state.matches(written)),
            ExpectedItem::Word(line) if is_trace => lines.get(at).is_some_and(|(_, actual)| actual == line),
            ExpectedItem::Word(word) => {
                actual_value.words().get(at).is_some_and(|name| space.is_spelling_of(word, name))
            }
            ExpectedItem::OffMap => false,
        };
        let differing = expected.items.iter().enumerate().position(|(at, (item, _))| !agrees(at, item));
        Ok(differing.or((!expected.open && length > expected.items.len()).then_some(expected.items.len())))
    }

    /// An error is a `Severity::Mismatch` if the clause fails for want of a path or a legal route.
    pub fn holds(&self, clause: &Clause) -> Result<bool, Fault> {
        Ok(clause.hole.is_none() && self.value(&clause.term)? == Value::Bool(true))
    }

    /// Whether every expectation but the holes holds. Stops at the first that does not.
    pub fn passes(&self) -> bool {
        self.run.expected_clauses().all(|clause| clause.hole.is_some() || self.holds(clause).unwrap_or(false))
    }
}
