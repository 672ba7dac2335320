//! Follows a route that someone else gives, by the run's own rules.
//!
//! A place alone, or a name that two moves have, may stand for several ways. All are followed at once. If `A` can be
//! left for `B` with a key or without one, then `[A, B, C]` has two partial routes after one step. If only the one with
//! the key can go on to `C`, that is the route.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span};
use crate::base::words::is_rounding;
use crate::check::matching::{Interned, Omitted, StatedCosts};
use crate::lang::expr::{Fault, fault};
use crate::solve::search::{Cost, Route, State};
use crate::solve::world::{Action, Blocker, Child, Choice, Problem};

/// The most that are kept over all the steps at which there are several.
const MOST_PARTIAL_ROUTES: usize = 2_000_000;

/// A route by its states, by its moves, or by both with one state more than moves.
#[derive(Default)]
pub struct GivenRoute<'a> {
    /// `None` is a cell off the map.
    pub states: Option<&'a Interned<Option<State>>>,
    pub moves: Option<&'a Interned<String>>,
    /// It need not reach a goal.
    pub is_beginning: bool,
    /// Its states are read from a program's text, and stand for all that look the same.
    pub is_printed: bool,
    /// A name that several moves have means the first of them, and not any.
    pub means_first_of_name: bool,
    /// The end that `states` leave out.
    pub omitted: Omitted,
    /// What the moves must cost, in the order of the steps.
    pub costs: Option<&'a StatedCosts>,
}

/// The first step at which a given route breaks the rules.
pub struct IllegalStep {
    /// The index of the item at fault.
    pub item: usize,
    pub why: String,
    /// Every step is legal, but the last reaches no goal.
    pub stops_short: bool,
    /// The `allow`, domain or `require` that bars it.
    blocker: Option<Span>,
}

impl IllegalStep {
    fn new(item: usize, why: String) -> Self {
        Self { item, why, stops_short: false, blocker: None }
    }

    /// Adds a label on the setting that bars the step, if one does.
    pub fn point_at_blocker(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.blocker.iter().fold(diagnostic, |diagnostic, blocker| diagnostic.label(blocker, "this bars it"))
    }
}

/// The cheapest way to one state after some steps.
struct PartialRoute {
    cost: Number,
    link: BackLink,
}

/// How a partial route continues one of those that have one step fewer.
#[derive(Clone, Copy, Default)]
struct BackLink {
    /// The index of that shorter route.
    before: usize,
    /// The index of the move among those of its state.
    via: u32,
}

/// The moves that all partial routes share, and the links of each step since they parted.
#[derive(Default)]
struct RouteHistory {
    /// The index of the start, once the routes share one.
    start: Option<usize>,
    moves: Vec<u32>,
    links: Vec<Vec<BackLink>>,
    /// How many partial routes there have been at steps that had several.
    count: usize,
}

impl RouteHistory {
    /// Forgets all but the way to the last step's partial route with this index.
    fn settle(&mut self, mut index: usize) {
        let known = self.moves.len();
        for links in self.links.drain(..).rev() {
            self.moves.push(links[index].via);
            index = links[index].before;
        }
        self.moves[known..].reverse();
        self.start.get_or_insert(index);
    }
}

/// The partial routes after some number of steps, by their last states.
type PartialRoutes = IndexMap<State, PartialRoute, FxBuildHasher>;

impl GivenRoute<'_> {
    /// The cheapest route that fits, and of several the first.
    pub fn replay(&self, problem: &Problem) -> Result<Result<Route, IllegalStep>, Fault> {
        let starts = problem.starts.iter().filter(|start| self.has_state(problem, 0, start));
        let first_route =
            |start: &State| (start.clone(), PartialRoute { cost: Number::ZERO, link: BackLink::default() });
        let (mut routes, mut earlier): (PartialRoutes, _) =
            (starts.map(first_route).collect(), PartialRoutes::default());
        if routes.is_empty() {
            return Ok(Err(IllegalStep::new(0, self.why_not_begun(problem))));
        }
        let (starts, steps, mut history) =
            (Vec::from_iter(routes.keys().cloned()), self.steps(), RouteHistory::default());
        for step in 1..=steps {
            let next = self.continued(problem, step, &routes)?;
            history.links.push(next.values().map(|route| route.link).collect());
            match next.len() {
                0 => return self.why_stuck(problem, step, &routes).map(Err),
                1 => history.settle(0),
                several => history.count += several,
            }
            if history.count > MOST_PARTIAL_ROUTES {
                return Err(fault(format!(
                    "following this route takes more than the limit of {MOST_PARTIAL_ROUTES} states"
                )));
            }
            earlier = std::mem::replace(&mut routes, next);
        }
        let mut ends = Vec::new();
        for (index, (state, route)) in routes.iter().enumerate() {
            ends.extend((self.is_beginning || problem.checked_is_goal(state)?).then_some((route.cost, index)));
        }
        let Some((cost, index)) = ends.into_iter().min() else {
            let last = |routes: &PartialRoutes| problem.space.show(first_state(routes));
            let why = match self.omitted {
                Omitted::Last if self.moves.is_none() => format!("no move from {} reaches a goal", last(&earlier)),
                _ => format!("it ends at {}, which is not a goal", last(&routes)),
            };
            return Ok(Err(IllegalStep { stops_short: true, ..IllegalStep::new(self.item_of(steps), why) }));
        };
        history.settle(index);
        Ok(Ok(Route { start: starts[history.start.unwrap_or(index)].clone(), moves: history.moves, cost }))
    }

    /// How many moves it has.
    pub fn steps(&self) -> usize {
        match self.states {
            Some(states) => (states.len() + usize::from(self.omitted != Omitted::Neither)).saturating_sub(1),
            None => self.moves.map_or(0, Interned::len),
        }
    }

    /// The state after so many moves, if one is given.
    fn given(&self, step: usize) -> Option<&Option<State>> {
        self.states?.get(step.checked_sub(usize::from(self.omitted == Omitted::First))?)
    }

    /// Whether the costs that are stated for `step` agree with its `cost`, or with the `total` so far.
    fn has_cost(&self, step: usize, cost: Number, total: Number) -> bool {
        let mut stated = self.costs.into_iter().flat_map(|costs| costs.of_step(step));
        stated.all(|stated| is_rounding(stated.written, stated.meant(cost, total)))
    }

    /// The index of the list item that stands for `step`.
    fn item_of(&self, step: usize) -> usize {
        if self.states.is_some() && self.omitted != Omitted::First { step } else { step.saturating_sub(1) }
    }

    /// Whether the route may be in `state` after `step` moves.
    fn has_state(&self, problem: &Problem, step: usize, state: &State) -> bool {
        let is_like =
            |given: &State| if self.is_printed { problem.space.resembles(given, state) } else { state.matches(given) };
        self.states.is_none_or(|states| states.len() > 0)
            && self.given(step).is_none_or(|given| given.as_ref().is_some_and(is_like))
    }

    fn has_move(&self, problem: &Problem, step: usize, from: &State, choice: &Choice) -> Result<bool, Fault> {
        let Some(word) = self.moves.and_then(|words| words.get(step - 1)) else { return Ok(true) };
        Ok(problem.space.is_spelling_of(word, &problem.space.move_name(from, choice)?))
    }

    /// Each way to lengthen one of `routes` by a move that fits `step`.
    fn continued(&self, problem: &Problem, step: usize, routes: &PartialRoutes) -> Result<PartialRoutes, Fault> {
        let mut next = PartialRoutes::default();
        for (before, (here, route)) in routes.iter().enumerate() {
            let mut first = None;
            for Child { choice, state, cost } in problem.children(here)? {
                if !self.has_state(problem, step, &state) || !self.has_move(problem, step, here, &choice)? {
                    continue;
                }
                // Edges without names between the same two nodes count as one move, at the least cost.
                let is_parallel = |first: &State| *first == state && matches!(choice.action, Action::BuiltIn(_));
                if self.means_first_of_name && first.as_ref().is_some_and(|first| !is_parallel(first)) {
                    continue;
                }
                first.get_or_insert_with(|| state.clone());
                let total = Cost::plus(route.cost, cost)
                    .ok_or_else(|| fault("the cost of this route is too large (beyond 2^53)"))?;
                if self.has_cost(step, cost, total) && next.get(&state).is_none_or(|known| total < known.cost) {
                    next.insert(state, PartialRoute { cost: total, link: BackLink { before, via: choice.via } });
                }
            }
        }
        Ok(next)
    }

    fn why_not_begun(&self, problem: &Problem) -> String {
        let space = &problem.space;
        match self.states.and_then(|states| states.get(0)) {
            None => "it is empty".into(),
            Some(None) => format!("it begins {}", space.nowhere()),
            Some(Some(first)) => {
                format!("it begins at {}, but the start is {}", space.show(first), space.show(&problem.starts[0]))
            }
        }
    }

    /// Why none of `routes` can take `step`.
    fn why_stuck(&self, problem: &Problem, step: usize, routes: &PartialRoutes) -> Result<IllegalStep, Fault> {
        let (space, here) = (&problem.space, first_state(routes));
        let (from, blocked) = (space.show(here), self.blocked_move(problem, step, here)?);
        let why = match (self.given(step), &blocked) {
            (None, _) if self.moves.is_none() => format!("no move is possible from {from}"),
            (None, _) => {
                let name = quote(self.moves.and_then(|words| words.get(step - 1)).map_or("", String::as_str));
                let reason =
                    blocked.as_ref().map_or(String::new(), |(_, blocker)| format!(": it {}", blocker.phrase()));
                format!("step {step}, {name}, is not possible from {from}{reason}")
            }
            (Some(None), _) => format!("step {step}, from {from}, ends {}", space.nowhere()),
            (Some(Some(next)), _) => {
                let at_same_place = problem.children(here)?.into_iter().find(|child| child.state.matches(&next.bare()));
                let reason = match (&blocked, at_same_place) {
                    _ if space.is_wall_at(next) => "runs into a wall".into(),
                    (Some((choice @ Choice { action: Action::Declared(..), .. }, blocker)), _) => {
                        let name = space
                            .move_name(here, choice)
                            .map_or(String::new(), |name| format!("by {}, ", quote(&name)));
                        format!("{name}{}", blocker.phrase())
                    }
                    (Some((_, blocker)), _) => blocker.phrase(),
                    (None, Some(child)) => format!("is not a move: going there gives {}", space.show(&child.state)),
                    (None, None) => "is not a move".into(),
                };
                format!("step {step}, from {from} to {}, {reason}", space.show(next))
            }
        };
        Ok(IllegalStep {
            blocker: blocked.and_then(|(_, blocker)| blocker.span()),
            ..IllegalStep::new(self.item_of(step), why)
        })
    }

    /// A move from `here` that would fit `step`, if nothing barred it.
    fn blocked_move<'p>(
        &self,
        problem: &'p Problem,
        step: usize,
        here: &State,
    ) -> Result<Option<(Choice, Blocker<'p>)>, Fault> {
        let space = &problem.space;
        for choice in space.moves(here)? {
            let Err(blocker) = problem.attempt(here, choice.clone())? else { continue };
            let target = || space.unblocked_target(here, &choice).or_else(|| space.target(here, &choice).ok()?.state());
            let leads_there =
                self.states.is_none() || target().is_some_and(|target| self.has_state(problem, step, &target));
            // A barred move need not have a name.
            if leads_there && self.has_move(problem, step, here, &choice).unwrap_or(false) {
                return Ok(Some((choice, blocker)));
            }
        }
        Ok(None)
    }
}

fn first_state(routes: &PartialRoutes) -> &State {
    routes.first().expect("a route is followed only while it has a state").0
}
