//! A world with its starts, goals, costs and heuristic: what the plain search runs on.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::choice::{Blocker, Choice, Choices, Target};
use super::formula::{Formula, TABLE_EFFORT};
use super::input::{EvalContext, Input};
use super::puzzle::{Puzzle, TileSum, cheapest_ways_home, sum_of_shares};
use super::space::{PlaceSpace, Space};
use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Type, Value, WorldFunction, fault};
use crate::solve::search::{Entry, Halt, Lookahead, Route, Sortable, State, Walkable, World};

/// The test that makes a state a goal: a set of states, a condition, or both.
#[derive(Clone)]
pub struct Goal {
    /// The places or the board that `goal` names. There are none under `goal when`.
    pub states: IndexSet<State, FxBuildHasher>,
    /// Whether a goal must be at one of `states`. Under `goal all` they are to be visited instead.
    pub is_at_states: bool,
    pub condition: Option<Formula>,
}

/// An allowed move, with the state that it leads to.
pub struct Child {
    pub choice: Choice,
    pub state: State,
    pub cost: Number,
}

/// A search problem: a world with its starts, goal, costs and heuristic, in exact numbers.
#[derive(Clone)]
pub struct Problem {
    pub space: Arc<dyn Space>,
    pub starts: Vec<State>,
    pub goal: Goal,
    /// The world's places, if its states have one.
    pub(super) places: Option<Arc<dyn PlaceSpace>>,
    pub cost: Formula,
    pub allow: Formula,
    pub heuristic: Formula,
    /// For a heuristic that is a sum over tiles: each tile's share in each place.
    pub(super) shares: OnceLock<Option<Arc<[Number]>>>,
}

/// How the failure of a move with a negative cost begins.
pub const NEGATIVE_COST: &str = "the cost is negative";

impl Problem {
    /// The cost of a built-in move, or `None` if `allow` forbids it. An error comes with the formula that failed.
    pub fn price_at(&self, context: &EvalContext) -> Result<Option<Number>, (Fault, &Formula)> {
        self.price_by(&self.cost, context)
    }

    #[inline]
    fn price_by<'a>(
        &'a self,
        formula: &'a Formula,
        context: &EvalContext,
    ) -> Result<Option<Number>, (Fault, &'a Formula)> {
        let read = |input: &Input| context.read(&*self.space, input);
        if !self.allow.term.truth(&read).map_err(|error| (error, &self.allow))? {
            return Ok(None);
        }
        match formula.term.number(&read) {
            Ok(cost) if cost >= Number::ZERO => Ok(Some(cost)),
            Ok(cost) => Err((fault(format!("{NEGATIVE_COST} ({cost})")), formula)),
            Err(error) => Err((error, formula)),
        }
    }

    fn compute_estimate(&self, state: &State) -> Result<Number, Fault> {
        let h = match self.shares() {
            Some(shares) => sum_of_shares(shares, state.expect_board()),
            None => self.heuristic.least_over(&self.goal.states, &self.space.context_of_state(state), &*self.space)?,
        };
        match h {
            _ if h < Number::ZERO => Err(fault(format!("the heuristic is negative ({h})"))),
            _ if !h.in_range() && !h.is_infinite() => Err(fault("the heuristic is too large (beyond 2^53)")),
            _ => Ok(h),
        }
    }

    /// The goal test. An error says at which state it was met.
    pub fn checked_is_goal(&self, state: &State) -> Result<bool, Fault> {
        let Goal { states, is_at_states, condition } = &self.goal;
        if *is_at_states && !states.contains(&state.bare()) {
            return Ok(false);
        }
        let Some(condition) = condition else { return Ok(true) };
        let holds = condition.is_true(&self.space.context_of_state(state), &*self.space);
        holds.map_err(|error| condition.blame(error, format!("in the goal test of {}", self.space.show(state))))
    }

    pub fn starts_at_goal(&self) -> bool {
        self.starts.iter().any(|start| self.is_goal(start).unwrap_or(false))
    }

    pub fn has_variables(&self) -> bool {
        !self.starts[0].values().is_empty()
    }

    /// The cells or nodes of those `states` that have one.
    pub fn place_values<'s>(&self, states: impl IntoIterator<Item = &'s State>) -> Result<Value, Fault> {
        Value::list(states.into_iter().filter_map(|state| self.place_value(state)))
    }

    pub fn place_value(&self, state: &State) -> Option<Value> {
        Some(self.places.as_ref()?.value_of(state.place()?))
    }

    /// `h(PLACE)`, where each variable has its first value.
    pub(super) fn estimate_function(&self, place: Type) -> WorldFunction {
        let problem = self.clone();
        WorldFunction::new(&[place], Type::Number, move |place| {
            let open = problem.places.as_ref().and_then(|places| places.open_place(&place[0]));
            let open = open.ok_or_else(|| fault(format!("{} is a wall or off the map, so it has no h", place[0])))?;
            problem.checked_estimate(&problem.space.first_state_at(open)).map(Value::Number)
        })
    }

    /// The h of `state`. An error says at which state it was met.
    pub fn checked_estimate(&self, state: &State) -> Result<Number, Fault> {
        self.compute_estimate(state)
            .map_err(|error| self.heuristic.blame(error, format!("for h of {}", self.space.show(state))))
    }

    /// Whether some state's h is infinite, which only a graph's table of h can say.
    pub fn has_infinite_estimate(&self) -> bool {
        let is_infinite = |state: &State| self.compute_estimate(state).is_ok_and(Number::is_infinite);
        self.heuristic.term.calls("estimates") && self.space.named_states().iter().flatten().any(is_infinite)
    }

    pub fn is_unsolvable(&self) -> bool {
        self.space.why_unsolvable().is_some()
    }

    /// A goal that the starts surely reach.
    pub fn sure_goal(&self) -> Option<&State> {
        self.space.sure_goal().filter(|_| matches!(*self.allow.term, Term::Bool(true)))
    }

    fn checked_price(&self, state: &State, choice: &Choice, child: &State) -> Result<Option<Number>, Fault> {
        let formula = self.space.declared_cost(choice).unwrap_or(&self.cost);
        self.price_by(formula, &self.space.context_of_move(state, choice, child))
            .map_err(|(error, formula)| formula.blame(error, self.space.on_move(state, choice, child)))
    }

    /// The child that `choice` gives, or what blocks it.
    pub fn attempt(&self, state: &State, choice: Choice) -> Result<Result<Child, Blocker<'_>>, Fault> {
        let child = match self.space.target(state, &choice)? {
            Target::State(child) => child,
            Target::Blocked(blocker) => return Ok(Err(blocker)),
        };
        let cost = self.checked_price(state, &choice, &child)?;
        Ok(match cost {
            Some(cost) => Ok(Child { choice, state: child, cost }),
            None => Err(self.allow.span.as_ref().map_or(Blocker::Wall, Blocker::Allow)),
        })
    }

    pub fn children(&self, state: &State) -> Result<Vec<Child>, Fault> {
        self.space.moves(state)?.filter_map(|choice| self.attempt(state, choice).map(Result::ok).transpose()).collect()
    }

    /// The move `via` of a route that has been found.
    pub fn child(&self, state: &State, via: u32) -> Result<Child, Fault> {
        let child = self.space.moves(state)?.nth(via as usize).map(|choice| self.attempt(state, choice)).transpose()?;
        Ok(child.and_then(Result::ok).expect("a route's moves can be made again"))
    }

    pub fn states_along(&self, route: &Route) -> Result<Vec<State>, Fault> {
        let mut states = vec![route.start.clone()];
        for &via in &route.moves {
            states.push(self.child(&states[states.len() - 1], via)?.state);
        }
        Ok(states)
    }

    pub fn moves_along(&self, route: &Route) -> Result<Vec<String>, Fault> {
        let (mut names, mut here) = (Vec::new(), route.start.clone());
        for &via in &route.moves {
            let Child { choice, state, .. } = self.child(&here, via)?;
            names.push(self.space.move_name(&here, &choice)?);
            here = state;
        }
        Ok(names)
    }

    fn tile_sum(&self) -> TileSum<'_> {
        TileSum { space: &*self.space, heuristic: &self.heuristic }
    }

    /// Each tile's share of h, by tile and then place, if the heuristic is a sum over tiles and never fails.
    pub fn shares(&self) -> Option<&[Number]> {
        self.shares.get_or_init(|| self.tile_sum().shares()).as_deref()
    }

    /// The same for a heuristic that may also count `conflicts`, with what each conflict adds.
    pub fn shares_and_conflicts(&self) -> Option<(Arc<[Number]>, Number)> {
        self.shares().map(|shares| (shares.into(), Number::ZERO)).or_else(|| self.tile_sum().shares_and_conflicts())
    }

    /// Whether the heuristic is a sum over tiles, and no tile's share falls by more than its slide costs. It is then
    /// consistent on every board.
    pub fn has_consistent_shares(&self) -> bool {
        let (Some(puzzle), Some(shares)) = (self.space.geometry().board(), self.shares()) else { return false };
        let share = |tile: u8, place: u32| shares[usize::from(tile) * puzzle.frame.cells() + place as usize];
        let is_consistent = |slide: EvalContext| {
            let [before, after] = slide.places.map(|place| share(slide.tile, place));
            self.price_at(&slide).is_ok_and(|cost| cost.is_none_or(|cost| before <= cost + after))
        };
        sum_of_shares(shares, puzzle.goal.expect_board()) == Number::ZERO && puzzle.slides().all(is_consistent)
    }

    /// The tile that `h(STATE, tile LABEL)` asks about.
    pub fn sharing_tile(&self, label: u32) -> Result<u8, String> {
        self.tile_sum().sharing_tile(label)
    }

    pub fn share_in(&self, state: &State, tile: u8) -> Result<Number, Fault> {
        let place = state.expect_board().iter().position(|&other| other == tile);
        self.tile_sum().share(tile, place.expect("every board has every tile"))
    }

    /// The same moves and costs under a heuristic that is surely consistent, to find the best cost.
    pub fn with_safe_heuristic(&self) -> Self {
        let effort = self.cost.effort(1) + self.allow.effort(1);
        let is_cheap = |puzzle: &&Puzzle| effort * puzzle.frame.cells().pow(2) * 4 <= TABLE_EFFORT;
        let price = |context: &EvalContext| self.price_at(context).ok().flatten().unwrap_or_default();
        let puzzle = self.space.geometry().board().filter(is_cheap);
        let shares = puzzle.and_then(|puzzle| cheapest_ways_home(puzzle, price));
        Self { heuristic: Formula::new(Term::Number(Number::ZERO), None), shares: shares.into(), ..self.clone() }
    }

    /// The same moves and costs, with no heuristic and no goal condition that could fail or take time.
    pub fn moves_only(&self) -> Self {
        let condition = self.goal.condition.as_ref().map(|_| Formula::new(Term::Bool(false), None));
        Self {
            goal: Goal { condition, ..self.goal.clone() },
            heuristic: Formula::new(Term::Number(Number::ZERO), None),
            shares: OnceLock::new(),
            ..self.clone()
        }
    }

    /// About how many steps of evaluation one child takes.
    pub fn effort(&self) -> usize {
        let tiles = self.space.context_of_state(&self.starts[0]).board.len();
        let estimate = if self.shares().is_some() {
            tiles
        } else {
            self.heuristic.effort(tiles) * if self.goal.is_at_states { self.goal.states.len() } else { 1 }
        };
        self.cost.effort(1) + self.allow.effort(1) + estimate
    }
}

impl World for Problem {
    type State = State;
    type Cost = Number;
    type Move = Choice;
    type Moves = Choices;

    fn starts(&self) -> &[State] {
        &self.starts
    }

    fn is_goal(&self, state: &State) -> Result<bool, Halt> {
        Ok(self.checked_is_goal(state)?)
    }

    fn moves(&self, entry: &Entry<Self>, _: &impl Lookahead<Self>) -> Result<(Choices, u64), Halt> {
        Ok((self.space.moves(&entry.state)?, 0))
    }

    #[inline]
    fn target(&self, state: &State, choice: &Choice) -> Result<Option<State>, Halt> {
        Ok(self.space.target(state, choice)?.state())
    }

    fn price(&self, state: &State, choice: &Choice, child: &State) -> Result<Option<Number>, Halt> {
        Ok(self.checked_price(state, choice, child)?)
    }

    fn estimate(&self, state: &State) -> Result<Number, Halt> {
        Ok(self.checked_estimate(state)?)
    }

    fn heap_bytes(state: &State) -> usize {
        state.heap_bytes()
    }

    fn overflow(&self, state: &State) -> Halt {
        self.cost.blame(fault("g + h is too large (beyond 2^53)"), format!("at {}", self.space.show(state))).into()
    }

    fn exact_state(&self, state: &State) -> State {
        state.clone()
    }

    fn exact_cost(&self, cost: Number) -> Number {
        cost
    }
}

impl Walkable for Problem {
    type Index = FxHashMap<State, u32>;
}

impl Sortable for Problem {
    fn sort_key(&self, state: &State) -> State {
        self.space.sort_key(state)
    }
}
