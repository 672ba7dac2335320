//! A question for each result that a run expects, with its answer.

use super::words::{noun, plain_geometry, states_in_words};
use crate::check::evaluate::Evaluation;
use crate::check::model::{ExpectedList, ListResult, Measure, Query, ResultValue, Run};
use crate::lang::expr::{Fault, Value};
use crate::solve::search::{Deepening, State};
use crate::solve::world::Geometry;

/// A longer list in an answer is cut off.
const MOST_LISTED: usize = 1000;

/// One thing that a student is asked.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub text: String,
    pub answer: String,
    /// The lines of handwriting that the answer needs.
    pub lines: usize,
    /// Whether it is about the search, and not about the problem alone.
    pub is_of_search: bool,
}

/// In the order of the `expect` lines. The evaluation must record lists whole.
pub fn questions(evaluation: &Evaluation) -> Result<Vec<Question>, Fault> {
    let mut questions: Vec<Question> = Vec::new();
    for query in evaluation.run.expected_clauses().flat_map(|clause| clause.term.inputs()) {
        for question in ask(evaluation, query)? {
            if !questions.contains(&question) {
                questions.push(question);
            }
        }
    }
    Ok(questions)
}

/// Whether a student is to work out a value of h.
pub fn asks_for_estimate(run: &Run) -> bool {
    run.expected_clauses().flat_map(|clause| clause.term.inputs()).any(|query| matches!(query, Query::Estimate { .. }))
}

fn ask(evaluation: &Evaluation, query: &Query) -> Result<Vec<Question>, Fault> {
    let run = evaluation.run;
    let of_problem = |text: String| {
        Ok(vec![Question { text, answer: in_words(&evaluation.query(query)?), lines: 1, is_of_search: false }])
    };
    match query {
        Query::Result(measure) => Ok(vec![of_result(evaluation, *measure)?]),
        Query::Matches(list, expected) => {
            let first = (expected.open && !list.is_trace()).then_some(expected.items.len());
            Ok(vec![of_list(evaluation, list, first)?])
        }
        Query::Same(a, b) => [a, b].into_iter().map(|list| of_list(evaluation, list, None)).collect(),
        Query::Estimate { state, tile: None, .. } => of_problem(format!("What is h of {}?", name(run, state))),
        Query::Estimate { state, tile: Some(tile), .. } => {
            let label = run.problem.space.geometry().board().map_or(String::new(), |puzzle| puzzle.label(*tile));
            of_problem(format!("How much does tile {label} add to h of {}?", name(run, state)))
        }
        Query::CostOf(route) => of_problem(format!("What does the path {} cost?", route_in_words(run, route))),
        Query::CostOfMoves(route) => {
            of_problem(format!("What do the moves {} cost, from the start?", route.words().join(", ")))
        }
    }
}

fn name(run: &Run, state: &State) -> String {
    if run.problem.starts == std::slice::from_ref(state) {
        "the start".into()
    } else {
        states_in_words(run, [state], "")
    }
}

fn route_in_words(run: &Run, route: &ExpectedList) -> String {
    list_in_words(run, &ResultValue::States(route.states().into_iter().flatten().collect()), MOST_LISTED)
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Bool(truth) => if *truth { "Yes." } else { "No." }.into(),
        Value::Number(number) => number.to_string(),
        other => other.literal(),
    }
}

fn list_in_words(run: &Run, list: &ResultValue, most: usize) -> String {
    let states = list.states().iter().map(|state| run.problem.space.show(state));
    let items: Vec<String> = states.chain(list.words().iter().cloned()).take(most).collect();
    let has_gaps = items.iter().any(|item| item.contains([',', '/']) && !item.starts_with('('));
    if items.is_empty() { "None.".into() } else { items.join(if has_gaps { "; " } else { ", " }) }
}

fn lacks_path(evaluation: &Evaluation, measure: Measure) -> Result<bool, Fault> {
    Ok(measure.needs_path() && evaluation.scalar(Measure::Solved)? == Value::Bool(false))
}

/// Asks for the whole list, or for its `first` items.
fn of_list(evaluation: &Evaluation, list: &ListResult, first: Option<usize>) -> Result<Question, Fault> {
    let (run, noun) = (evaluation.run, noun(evaluation.run));
    let mut text = match list {
        ListResult::Children(state) => format!("List the children of {}, in order.", name(run, state)),
        ListResult::Result(Measure::Path) => {
            format!("Which path does the search return? List its {noun}s from the start.")
        }
        ListResult::Result(Measure::Moves) => "List the moves of the path that the search returns.".into(),
        ListResult::Result(Measure::Order) => format!("List the {noun}s in the order in which they are expanded."),
        ListResult::Result(Measure::Discovery) => {
            format!(
                "List the {noun}s in the order in which they are first added to the frontier, beginning with the start."
            )
        }
        ListResult::Result(_) => {
            let after = if run.strategy.algorithm.keeps_frontier() {
                "the frontier after it"
            } else {
                "the children that are then over the bound"
            };
            let text = format!("Write the search as a table: for each step, the entry that is expanded, and {after}.");
            return Ok(Question { text, answer: "See the table below.".into(), lines: 10, is_of_search: true });
        }
    };
    text.extend(first.map(|first| format!(" Give only the first {first}.")));
    let answer = if list.measure().map_or(Ok(false), |measure| lacks_path(evaluation, measure))? {
        "There is no path.".into()
    } else {
        let value = evaluation.list(list)?;
        let is_cut = first.is_none() && value.states().len() + value.words().len() > MOST_LISTED;
        list_in_words(run, &value, first.unwrap_or(MOST_LISTED)) + if is_cut { ", and so on" } else { "" }
    };
    // The room must not give the length of the answer away.
    let is_short = matches!(noun, "node" | "cell") || list.measure() == Some(Measure::Moves);
    let has_rounds = run.strategy.algorithm.deepening() != Deepening::None && list.measure() == Some(Measure::Order);
    let lines = if is_short && !has_rounds { 2 } else { 5 };
    Ok(Question { text, answer, lines, is_of_search: true })
}

fn of_result(evaluation: &Evaluation, measure: Measure) -> Result<Question, Fault> {
    let (run, noun) = (evaluation.run, noun(evaluation.run));
    let over_ties = "over all the ways in which ties could be broken";
    let text = match measure {
        Measure::Admissible | Measure::Consistent => return of_heuristic(evaluation, measure),
        Measure::Path | Measure::Moves | Measure::Order | Measure::Discovery | Measure::Trace => {
            return of_list(evaluation, &ListResult::Result(measure), None);
        }
        Measure::Solved => "Does the search find a path?".into(),
        Measure::Cost => "What does the path that the search returns cost?".into(),
        Measure::Length => "How many moves has the path that the search returns?".into(),
        Measure::Optimal => "Is the path that the search returns a cheapest one?".into(),
        Measure::Expanded => "How many entries are expanded?".into(),
        Measure::Generated => generated(run),
        Measure::Discovered => format!("How many different {noun}s are ever on the frontier, with the start?"),
        Measure::MaxFrontier => "What is the largest size that the frontier has?".into(),
        Measure::MaxDepth if run.strategy.algorithm.keeps_frontier() => {
            "What is the greatest depth of an entry that is added to the frontier?".into()
        }
        Measure::MaxDepth => "What is the greatest depth of an entry that is generated?".into(),
        Measure::Popped => {
            "How many entries are taken off the frontier? Count a goal and those that are dropped, but not those that a child replaces.".into()
        }
        Measure::LeastExpanded => format!("What is the least number of entries that are expanded, {over_ties}?"),
        Measure::MostExpanded => format!("What is the greatest number of entries that are expanded, {over_ties}?"),
        Measure::Reachable => {
            format!("How many {noun}s can be reached from the start? Count the start, and go on past a goal.")
        }
    };
    let answer = if lacks_path(evaluation, measure)? {
        "There is no path.".into()
    } else {
        in_words(&evaluation.scalar(measure)?)
    };
    Ok(Question { text, answer, lines: 1, is_of_search: measure != Measure::Reachable })
}

fn generated(run: &Run) -> String {
    let algorithm = run.strategy.algorithm;
    let children = match algorithm.keeps_frontier() {
        true => "Count every child, whether it is added or not.",
        false => "Count every child whose turn comes, even if it is over the bound.",
    };
    let start = match (run.strategy.count_start, algorithm.deepening()) {
        (false, _) => "Do not count the entry with which the search begins.",
        (true, Deepening::None) => "Count the entry with which the search begins too.",
        (true, _) => "Count the entry with which each round begins too.",
    };
    format!("How many entries are generated? {children} {start}")
}

fn of_heuristic(evaluation: &Evaluation, property: Measure) -> Result<Question, Fault> {
    let run = evaluation.run;
    let mut text = match property {
        Measure::Admissible => format!("Is h admissible? If not, give a {} that shows it.", noun(run)),
        _ => "Is h consistent, with h = 0 at every goal? If not, give a move or a goal that shows it.".into(),
    };
    let places = match plain_geometry(run) {
        Geometry::Nodes(graph) => Some(graph.nodes.len()),
        Geometry::Map(grid) => Some((0..grid.frame.cells() as u32).filter(|&cell| !grid.is_wall(cell)).count()),
        Geometry::Board(_) | Geometry::None => None,
    };
    let reaches_all = |places: usize| evaluation.scalar(Measure::Reachable) == Ok(Value::number(places as u64));
    if !places.is_some_and(reaches_all) {
        text += " Look only at what can be reached from the start.";
    }
    let answer = match evaluation.heuristic_flaw(property)? {
        Some(flaw) => format!("No. For example, {}.", flaw.0),
        None => "Yes.".into(),
    };
    Ok(Question { text, answer, lines: 2, is_of_search: false })
}
