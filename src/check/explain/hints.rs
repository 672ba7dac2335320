//! What can be said of a failed expectation without trying other conventions.

use rustc_hash::FxHashMap;

use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::check::evaluate::{Evaluation, GivenRoute, HeuristicFlaw};
use crate::check::model::{Clause, ExpectedList, Measure, Query, Run};
use crate::lang::expr::Value;
use crate::lang::syntax::Key;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{
    Arrival, Duplicates, Halt, Objective, Observer, Ranking, Route, State, StopRule, Visit, World,
};

/// Adds to the `diagnostic` of `clause` whatever can be found within the evaluation's limits.
pub fn add_hints(evaluation: &Evaluation, clause: &Clause, mut diagnostic: Diagnostic) -> Diagnostic {
    if clause.hole.is_none() && clause.measures() == [Measure::Expanded] {
        diagnostic = tie_break_note(evaluation, clause).into_iter().fold(diagnostic, Diagnostic::note);
    }
    if let Some((measure @ (Measure::Path | Measure::Moves), list)) = clause.measure_comparison() {
        diagnostic = note_expected_route(evaluation, measure, list, diagnostic);
    }
    if clause.hole.is_none() && clause.measures().iter().any(|measure| measure.needs_path()) {
        diagnostic = above_optimum(evaluation).into_iter().flatten().fold(diagnostic, Diagnostic::note);
    }
    if clause.hole.is_none() && takes_directions_for_slopes(evaluation.run) {
        diagnostic = diagnostic
            .note("`up` and `down` are directions on the page, like `north` and `south`, and say nothing of heights")
            .help("for a move uphill write `to.value > from.value`, and for one downhill `to.value < from.value`");
    }
    diagnostic
}

/// Whether the cells have heights, while `cost` and `allow` read `up` or `down`, and neither a height nor a side.
fn takes_directions_for_slopes(run: &Run) -> bool {
    let Some(grid) = run.problem.space.geometry().map() else { return false };
    let heights = grid.map.kinds.values().filter(|kind| grid.value(kind.first).is_some()).count();
    let written = [Key::Cost, Key::Allow].into_iter().filter_map(|key| run.settings.expr(&key));
    let parts = written.flat_map(|expr| run.settings.resolve(expr).descendants());
    let names: Vec<&str> = parts.filter_map(|part| run.settings.resolve(part).name()).collect();
    let reads_more = |name: &&str| name.ends_with(".value") || ["left", "right"].contains(name);
    heights > 1 && names.iter().any(|name| ["up", "down"].contains(name)) && !names.iter().any(reads_more)
}

/// Whether any tie-break could give the `expanded` that `clause` asks for.
fn tie_break_note(evaluation: &Evaluation, clause: &Clause) -> Option<String> {
    let (least, most) = evaluation.range().ok()?;
    let would_pass = |count: u64| {
        let read = |query: &Query| {
            if let Query::Result(_) = query { Ok(Value::number(count)) } else { evaluation.query(query) }
        };
        clause.term.truth(&read).unwrap_or(true)
    };
    let expected = clause.exact_number().map_or("that".into(), |(_, expected)| expected.to_string());
    Some(if least == most {
        format!("no tie-break can give {expected}: every one expands {least}")
    } else if !(least..=most).any(would_pass) {
        format!("no tie-break can give {expected}: they expand from {least} to {most}")
    } else {
        format!("the tie-break matters here: it can give from {least} to {most}")
    })
}

/// Adds whether the expected `path` or `moves` is legal, and what it costs.
fn note_expected_route(
    evaluation: &Evaluation,
    measure: Measure,
    list: &ExpectedList,
    diagnostic: Diagnostic,
) -> Diagnostic {
    let problem = &evaluation.run.problem;
    let (states, words, by_states) =
        (list.states().into_iter().collect(), list.words().into_iter().collect(), measure == Measure::Path);
    let given_route = GivenRoute {
        states: by_states.then_some(&states),
        moves: (!by_states).then_some(&words),
        is_beginning: list.open,
        ..GivenRoute::default()
    };
    let replayed = given_route.replay(problem);
    let cost = evaluation.result_value(Measure::Cost).ok().and_then(|cost| cost.number());
    match (replayed, cost) {
        (Ok(Err(illegal)), _) => {
            illegal.point_at_blocker(diagnostic.note(format!("the expected path is not legal: {}", illegal.why)))
        }
        (Ok(Ok(route)), Some(cost)) if !list.open && route.cost == cost => {
            let states = problem.states_along(&route).unwrap_or_default();
            let items: Vec<String> = states.iter().take(30).map(|state| problem.space.literal(state)).collect();
            let list = if states.len() > items.len() { "…".into() } else { items.join(", ") };
            diagnostic
                .note(format!("the expected path is legal and as cheap: both cost {cost}"))
                .help(format!("to accept any such path, write `expect cost_of([{list}]) == cost`"))
        }
        (Ok(Ok(route)), Some(cost)) if !list.open => {
            diagnostic.note(format!("the expected path is legal and costs {}; the one found costs {cost}", route.cost))
        }
        _ => diagnostic,
    }
}

/// Why the answer costs more than the best path, if it does.
fn above_optimum(evaluation: &Evaluation) -> Option<Vec<String>> {
    let (problem, strategy) = (&evaluation.run.problem, &evaluation.run.strategy);
    let cost = evaluation.result_value(Measure::Cost).ok()?.number()?;
    let best = evaluation.best().ok()?.filter(|best| best.cost < cost)?;
    let above = format!("the cost of {cost} is above the optimum of {}", best.cost);
    let best_path = visits_along(evaluation, best)?;
    let overestimate = best_path
        .iter()
        .find_map(|visit| HeuristicFlaw::of_estimate(problem, &visit.state, visit.h, best.cost - visit.g));
    Some(match (strategy.algorithm.ranking(), overestimate) {
        _ if strategy.algorithm.objective() != Objective::Cheapest => {
            vec![format!("{above}: `search {}` does not look for the cheapest path", strategy.search_name())]
        }
        _ if strategy.depth_limit.is_some_and(|depth| best.moves.len() > depth as usize) => {
            vec![format!(
                "{above}: that path has {}, which `depth_limit` does not allow",
                count(best.moves.len(), "move")
            )]
        }
        (Ranking::LeastF, Some(HeuristicFlaw(flaw))) => {
            vec![format!("{above}, because the heuristic is not admissible"), flaw]
        }
        _ => match never_improved(evaluation, &best_path) {
            Some(notes) => [vec![above], notes].concat(),
            None if strategy.stop == StopRule::AtGeneration => {
                vec![format!("{above}: `stop at_generation` keeps the first path that reaches the goal")]
            }
            None => vec![above],
        },
    })
}

/// Each state of `route` with its g and h.
fn visits_along(evaluation: &Evaluation, route: &Route) -> Option<Vec<Visit>> {
    let problem = &evaluation.run.problem;
    let states = problem.states_along(route).ok()?;
    let (mut visits, mut g) = (Vec::new(), Number::ZERO);
    for (depth, state) in states.iter().enumerate() {
        if depth > 0 {
            g = g + problem.child(&states[depth - 1], route.moves[depth - 1]).ok()?.cost;
        }
        visits.push(Visit { state: state.clone(), g, h: problem.estimate(state).ok()?, depth: depth as u32, link: 0 });
    }
    Some(visits)
}

/// An observer that keeps the least g with which each of some states was expanded.
struct LeastCosts {
    costs: FxHashMap<State, Option<Number>>,
    /// Whether it counts too that a state was added.
    when_added: bool,
}

impl LeastCosts {
    fn see(&mut self, visit: &Visit) {
        if let Some(least) = self.costs.get_mut(&visit.state) {
            *least = Some(least.map_or(visit.g, |least| least.min(visit.g)));
        }
    }
}

impl Observer for LeastCosts {
    fn added(&mut self, visit: Visit, _: u32, _: Arrival, _: bool) -> Result<(), Halt> {
        if self.when_added {
            self.see(&visit);
        }
        Ok(())
    }

    fn expanded(&mut self, visit: Visit, _: bool) -> Result<(), Halt> {
        self.see(&visit);
        Ok(())
    }
}

/// Notes on the first state of `best_path` that the search settled with too high a g, and never went back to.
fn never_improved(evaluation: &Evaluation, best_path: &[Visit]) -> Option<Vec<String>> {
    let (problem, strategy) = (&evaluation.run.problem, &evaluation.run.strategy);
    let when_added = strategy.duplicates == Duplicates::KeepFirst;
    let mut seen =
        LeastCosts { costs: best_path.iter().map(|visit| (visit.state.clone(), None)).collect(), when_added };
    solve(problem, strategy, evaluation.limits_left(), Engine::Plain, Some(&mut seen)).result.ok()?;
    let dearer_g = |visit: &Visit| seen.costs[&visit.state].filter(|&g| g > visit.g);
    let (at, g) = best_path.iter().enumerate().find_map(|(at, visit)| Some((at, dearer_g(visit)?)))?;
    let (name, least, rule) = (problem.space.show(&best_path[at].state), best_path[at].g, strategy.duplicates.name());
    if when_added {
        return Some(vec![format!(
            "{name} was first added with g = {g}, and `duplicates {rule}` ignores the way to it that costs {least}"
        )]);
    }
    let reopening = format!(
        "{name} was expanded with g = {g} before the way to it that costs {least} was found, \
         and `duplicates {rule}` does not reopen it"
    );
    let inconsistency = best_path[..=at].windows(2).find_map(|step| {
        HeuristicFlaw::of_move(problem, (&step[0].state, step[0].h), (&step[1].state, step[1].h), step[1].g - step[0].g)
    });
    let inconsistency = inconsistency.map(|HeuristicFlaw(flaw)| format!("the heuristic is not consistent: {flaw}"));
    Some([reopening].into_iter().chain(inconsistency).collect())
}
