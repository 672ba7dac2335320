//! Replays the path that a program printed.

use super::results::{are_alike, are_spellings, most_items};
use crate::answer::printed::Answer;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::shorten;
use crate::base::words::is_rounding;
use crate::check::evaluate::GivenRoute;
use crate::check::matching::{Interned, Omitted};
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::lang::expr::Fault;
use crate::solve::search::{Route, State};
use crate::solve::world::{Direction, Problem};

impl Answer {
    /// The states and the moves, as far as the answer has them.
    fn given_route(&self) -> GivenRoute<'_> {
        let states = self.states.get(&Measure::Path);
        GivenRoute {
            states,
            moves: self.moves.as_ref(),
            is_printed: true,
            omitted: self.omitted,
            ..GivenRoute::default()
        }
    }

    /// The same, with only the one list.
    fn given_route_by(&self, list: Measure) -> GivenRoute<'_> {
        match list {
            Measure::Moves => GivenRoute { states: None, omitted: Omitted::Neither, ..self.given_route() },
            _ => GivenRoute { moves: None, ..self.given_route() },
        }
    }

    /// Whether `list`, the path or the moves, would be legal with more before it, and with more after it.
    pub(super) fn ends_lacking(&self, problem: &Problem, list: Measure) -> [bool; 2] {
        let Ok(Err(illegal)) = self.given_route_by(list).replay(problem) else { return [false; 2] };
        let is_first_wrong = illegal.item == 0 && !illegal.stops_short;
        [
            list == Measure::Moves || is_first_wrong,
            illegal.stops_short || (is_first_wrong && self.given_route_by(list).steps() == 0),
        ]
    }

    /// Whether it prints the route of `results`, as far as it prints one.
    pub(super) fn has_route_of(&self, problem: &Problem, results: &Results) -> bool {
        let (Some(path), Some(moves)) = (results.get(&Measure::Path), results.get(&Measure::Moves)) else {
            return false;
        };
        let has_path =
            |printed: &Interned<Option<State>>| are_alike(problem, printed, self.omitted.printed_of(path.states()));
        self.states.get(&Measure::Path).is_none_or(has_path)
            && self.moves.as_ref().is_none_or(|printed| are_spellings(problem, printed, moves.words()))
    }

    /// Nothing, if it prints no route. The error says how the route is illegal.
    pub(super) fn results_of_route(&self, run: &Run, reference: &Results) -> Result<Results, Fault> {
        let problem = &run.problem;
        let Some(mut route) = self.route(problem)? else { return Ok(Results::new()) };
        self.check_costs(problem, &route)?;
        let length = route.moves.len();
        route.moves.truncate(most_items(0, reference));
        let mut results = Results::from([
            (Measure::Path, ResultValue::States(problem.states_along(&route)?)),
            (Measure::Moves, ResultValue::Words(problem.moves_along(&route)?)),
            (Measure::Cost, ResultValue::Number(route.cost)),
            (Measure::Length, ResultValue::Number(length.into())),
        ]);
        // What is printed may fit several routes, as with two edges between the same nodes. One may be the reference's.
        let has_cost = |cost: Number| {
            let is_stated = self.numbers.get(&Measure::Cost).is_none_or(|written| is_rounding(written, cost));
            is_stated && (self.costs.is_empty() || cost == route.cost)
        };
        if self.has_route_of(problem, reference)
            && reference.get(&Measure::Cost).and_then(ResultValue::number).is_some_and(has_cost)
        {
            results.extend(
                [Measure::Path, Measure::Moves, Measure::Cost].map(|measure| (measure, reference[&measure].clone())),
            );
        }
        Ok(results)
    }

    fn route(&self, problem: &Problem) -> Result<Option<Route>, Fault> {
        let (whole, mut route) = (self.given_route(), None);
        let lists = [whole.states.map(|_| Measure::Path), whole.moves.map(|_| Measure::Moves)];
        for list in lists.into_iter().flatten() {
            let not_legal = |why| {
                let why = (list == Measure::Moves).then(|| self.why_reversed(problem)).flatten().unwrap_or(why);
                Diagnostic::mismatch(format!("the path is not legal: {why}")).note(self.route_as_read(problem))
            };
            route = Some(self.given_route_by(list).replay(problem)?.map_err(|illegal| not_legal(illegal.why))?);
        }
        if let Some((_, moves)) = whole.states.zip(whole.moves) {
            let together =
                (whole.steps() == moves.len()).then(|| whole.replay(problem)).transpose()?.and_then(Result::ok);
            route = Some(
                together.ok_or_else(|| Diagnostic::mismatch("the answer's path and its moves go different ways"))?,
            );
        }
        if route.is_some() && !self.costs.is_empty() {
            route = GivenRoute { costs: Some(&self.costs), ..whole }.replay(problem)?.ok().or(route);
        }
        Ok(route)
    }

    /// In a puzzle, a tile and the blank go opposite ways. This says so if the moves are legal for the other one.
    fn why_reversed(&self, problem: &Problem) -> Option<String> {
        let puzzle = problem.space.geometry().board()?;
        let opposite = |word: &String| {
            let way = -Direction::spelled(word)?;
            Direction::NAMED.iter().find(|(_, named)| *named == way).map(|(name, _)| name.to_string())
        };
        let moves: Interned<String> = self.moves.as_ref()?.iter().map(opposite).collect::<Option<_>>()?;
        GivenRoute { moves: Some(&moves), ..GivenRoute::default() }.replay(problem).ok()?.ok()?;
        let [theirs, wanted] = if puzzle.names_blank { ["tile", "blank"] } else { ["blank", "tile"] };
        Some(format!("its directions are the {theirs}'s, but here a move names the way that the {wanted} goes"))
    }

    fn check_costs(&self, problem: &Problem, route: &Route) -> Result<(), Fault> {
        let (mut here, mut step, mut cost, mut total) = (route.start.clone(), 0, Number::ZERO, Number::ZERO);
        for stated in self.costs.iter() {
            for &via in route.moves.iter().take(stated.step).skip(step) {
                let child = problem.child(&here, via)?;
                (here, cost, total) = (child.state, child.cost, total + child.cost);
            }
            step = stated.step;
            let (written, real, place) =
                (shorten(stated.written, 40), stated.meant(cost, total), problem.space.show(&here));
            if !is_rounding(stated.written, real) {
                return Err(Box::new(Diagnostic::mismatch(match stated.is_total {
                    true => {
                        format!("the answer gives {written} for g at {place}, but its path costs {real} up to there")
                    }
                    false => format!("the answer gives {written} for step {step}, to {place}, but that costs {real}"),
                })));
            }
        }
        Ok(())
    }

    fn route_as_read(&self, problem: &Problem) -> String {
        let name = |state: &Option<State>| state.as_ref().map_or("?".into(), |state| problem.space.show(state));
        let states = self.states.get(&Measure::Path).map(|states| states.iter().take(100).map(name).collect());
        let items: Vec<String> =
            states.unwrap_or_else(|| self.moves.iter().flat_map(Interned::iter).take(100).cloned().collect());
        format!("it was read as [{}]", shorten(&items.join(", "), 200))
    }
}
