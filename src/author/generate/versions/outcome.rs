//! What one run of a question gives: its answers, and the things by which its difficulty is judged.

use std::sync::Arc;

use crate::author::generate::problem::guarantee_of;
use crate::check::compile::{Patch, RunSpec};
use crate::check::evaluate::{Evaluation, Needs, written_list};
use crate::check::explain::Budget;
use crate::check::model::{Clause, Measure, Query, ResultValue, Results, Run};
use crate::lang::expr::{Fault, Type};
use crate::lang::syntax::{Key, Setting, parse_setting};
use crate::solve::search::Limits;
use crate::solve::world::Geometry;
use crate::solve::world::made_up::HeuristicGuarantee;

/// What becomes of one clause of the example in a version.
#[derive(Clone, PartialEq)]
pub enum ClauseOutcome {
    /// It is kept as it is written, and holds.
    Holds,
    /// It is an `==`, and this is its text with the new value.
    Rewritten(String),
    Fails,
}

/// The outcome of one run.
pub struct Outcome {
    pub run: Run,
    /// One for each of the run's clauses.
    pub clauses: Vec<ClauseOutcome>,
    /// With `order` and `path`. Empty if nothing is expected of the search.
    pub results: Results,
    /// What is wrong with the heuristic, as far as that is asked.
    pub flaws: Vec<String>,
    pub work: u64,
}

impl Outcome {
    /// Only the clauses that are `is_wanted` are worked out, and the others count as holding. It is an error if the
    /// search fails, or takes more than `work`.
    pub fn new(run: Run, is_wanted: fn(&Clause) -> bool, work: u64, budget: &mut Budget) -> Result<Self, Fault> {
        let measures = run.clauses().flat_map(Clause::measures).chain([Measure::Order, Measure::Path]);
        let limits = Budget::new(work, Limits::default()).limits(&run, work);
        let evaluation = Evaluation::new(&run, Needs::whole(measures), limits);
        let is_searched = run.clauses().any(Clause::is_of_search) && !run.problem.is_unsolvable();
        let results = if is_searched { evaluation.results().cloned() } else { Ok(Results::new()) };
        let outcome = |clause: &Clause| match is_wanted(clause) && results.is_ok() {
            true => clause_outcome(clause, &evaluation).unwrap_or(ClauseOutcome::Fails),
            false => ClauseOutcome::Holds,
        };
        let clauses = run.clauses().map(outcome).collect();
        let properties = run.clauses().filter(|clause| is_wanted(clause)).flat_map(Clause::measures);
        let flaw = |property: Measure| Some(evaluation.heuristic_flaw(property).ok()??.0.clone());
        let flaws = properties.filter(|measure| measure.is_of_heuristic()).filter_map(flaw).collect();
        let work = evaluation.work();
        budget.spend(work);
        Ok(Self { results: results?, run, clauses, flaws, work })
    }

    pub fn expanded(&self) -> u64 {
        self.results.get(&Measure::Expanded).and_then(ResultValue::number).map_or(0, |count| count.key() as u64)
    }

    pub fn has_path(&self) -> bool {
        self.results.contains_key(&Measure::Cost)
    }

    /// A list of states as text, by which the runs of different graphs can be compared.
    pub fn list(&self, measure: Measure) -> Option<String> {
        Some(self.results.get(&measure)?.show(&*self.run.problem.space, usize::MAX))
    }

    /// The best that can be said of its heuristic, up to `wanted`. On a board, that does not depend on the start.
    pub fn guarantee(&self, wanted: HeuristicGuarantee, budget: &mut Budget) -> HeuristicGuarantee {
        let has_places = matches!(self.run.problem.space.geometry(), Geometry::Map(_) | Geometry::Nodes(_));
        if !has_places || self.run.settings.get(&Key::Heuristic).is_none() {
            return HeuristicGuarantee::Nothing;
        }
        guarantee_of(&self.run, wanted, Budget::SECOND / 20, budget)
    }
}

fn clause_outcome(clause: &Clause, evaluation: &Evaluation) -> Result<ClauseOutcome, Fault> {
    if let Some((list, expected)) = clause.list_comparison().filter(|(_, expected)| expected.is_in_file) {
        let (value, space) = (evaluation.list(list)?, &*evaluation.run.problem.space);
        let beginning = expected.open.then_some(expected.items.len());
        let literal = written_list(&value, list.is_trace(), space, beginning, "  ");
        return Ok(ClauseOutcome::Rewritten(format!("{} == {literal}", list.name())));
    }
    // `optimal == false` is a property to keep, as `not optimal` is.
    let is_property =
        |query: &&Query| matches!(query, Query::Result(measure) if measure.scalar_type() == Some(Type::Bool));
    let Some(rewrite) = clause.rewrite().filter(|_| !clause.term.inputs().iter().any(is_property)) else {
        return Ok(if evaluation.holds(clause)? { ClauseOutcome::Holds } else { ClauseOutcome::Fails });
    };
    let (mut text, offset) = (clause.span.text().to_string(), clause.span.range().start);
    let place = rewrite.span.range();
    text.replace_range(place.start - offset..place.end - offset, &rewrite.literal(evaluation)?);
    Ok(ClauseOutcome::Rewritten(text))
}

/// Finds how many moves a puzzle's start is from its goal.
pub struct Distances {
    unit_cost: Arc<Setting>,
}

impl Distances {
    pub fn new() -> Self {
        Self { unit_cost: parse_setting("the distance", "cost 1").expect("it is a setting") }
    }

    /// `None` on a map or a graph, and if there is no path or it is not found within `work`. Declared moves keep their
    /// costs, so there it is the length of a cheapest path.
    pub fn of(&self, run: &Run, spec: &RunSpec, patches: &[Patch], work: u64, budget: &mut Budget) -> Option<usize> {
        let even = match run.problem.space.geometry() {
            Geometry::Map(_) | Geometry::Nodes(_) => return None,
            Geometry::Board(_) => Some(budget.lower(spec, &[patches, &[spec.patch(&self.unit_cost)]].concat())?),
            Geometry::None => None,
        };
        let run = even.as_ref().unwrap_or(run);
        let evaluation = Evaluation::new(run, Needs::default(), Budget::new(work, Limits::default()).limits(run, work));
        let distance = evaluation.best().ok().flatten().map(|route| route.moves.len());
        budget.spend(evaluation.work());
        distance
    }
}
