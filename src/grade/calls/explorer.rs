//! Gathers the scenario's states, from which a sample is chosen: all of them, or those along many ways to a goal.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::answer::mark::GradedRun;
use crate::base::number::Number;
use crate::check::explain::Budget;
use crate::lang::expr::Fault;
use crate::lang::syntax::Key;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Counts, Halt, Limit, Limits, Meter, NONE, State, Strategy, TieBreak, TieKey, WalkedMove};
use crate::solve::world::made_up::SeededRng;
use crate::solve::world::{Child, Problem};

const BYTES_PER_STATE: usize = 100;
/// In a space that is too large to walk: how many walks are made, how much work their searches share, and the most for one.
const MOST_WALKS: usize = 500;
const WORK_OF_WALKS: u64 = Budget::SECOND;
const WORK_OF_ONE: u64 = Budget::SECOND / 40;

/// The part of a space that has been explored. A state is its index in `states`.
pub struct Explorer<'a> {
    problem: &'a Problem,
    /// A parent comes before its children.
    pub states: IndexSet<State, FxBuildHasher>,
    /// For each state, the one that it was first reached from.
    pub parents: Vec<u32>,
    pub moves: Vec<WalkedMove>,
    pub goals: Vec<u32>,
    is_expanded: Vec<bool>,
    goes_beyond_goals: bool,
    bytes: usize,
}

/// The states along a good path from `state` to a goal, with its cost, if the budget is enough to find one.
pub fn path_from(
    graded_run: &GradedRun,
    state: &State,
    most_work: u64,
    budget: &mut Budget,
) -> Option<(Vec<State>, Number)> {
    let run = graded_run.run;
    let mut problem = if run.settings.get(&Key::Heuristic).is_some() {
        run.problem.clone()
    } else {
        run.problem.with_safe_heuristic()
    };
    problem.starts = vec![state.clone()];
    let ties = vec![TieBreak { key: TieKey::H, high: false, text: String::new() }];
    let limits = Limits { expanded: u64::MAX, ..budget.limits(run, most_work) };
    let solved = solve(&problem, &Strategy { ties, ..Strategy::default() }, limits, Engine::Plain, None);
    budget.spend(solved.work + 100);
    let route = solved.result.ok()?.route?;
    Some((problem.states_along(&route).ok()?, route.cost))
}

impl<'a> Explorer<'a> {
    pub fn new(problem: &'a Problem, goes_beyond_goals: bool) -> Result<Self, Fault> {
        let (states, parents, moves, goals, is_expanded) = Default::default();
        let mut explorer = Self { problem, states, parents, moves, goals, is_expanded, goes_beyond_goals, bytes: 0 };
        for start in &problem.starts {
            explorer.add(start.clone(), NONE)?;
        }
        Ok(explorer)
    }

    fn add(&mut self, state: State, parent: u32) -> Result<u32, Fault> {
        let (index, is_new) = self.states.insert_full(state);
        if is_new {
            let state = &self.states[index];
            let is_goal = self.problem.checked_is_goal(state)?;
            self.goals.extend(is_goal.then_some(index as u32));
            self.is_expanded.push(is_goal && !self.goes_beyond_goals);
            self.parents.push(parent);
            self.bytes += BYTES_PER_STATE + state.heap_bytes();
        }
        Ok(index as u32)
    }

    fn expand(&mut self, index: usize) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.is_expanded[index], true) {
            for Child { state, cost, .. } in self.problem.children(&self.states[index])? {
                let to = self.add(state, index as u32)?;
                self.moves.push(WalkedMove { from: index as u32, to, cost });
            }
        }
        Ok(())
    }

    /// Goes breadth first, until there are more than `most_states`. Returns whether it has come to the end.
    pub fn walk(&mut self, most_states: usize, limits: Limits) -> Result<bool, Halt> {
        Meter::new(limits).run_within_limits(|meter| {
            let mut next = 0;
            while next < self.states.len() && self.states.len() <= most_states {
                let counts = Counts { expanded: next as u64, generated: self.moves.len() as u64, ..Counts::default() };
                meter.admit(&counts, || self.bytes)?;
                self.expand(next)?;
                next += 1;
            }
            Ok(self.states.len() <= most_states)
        })
    }

    /// Gathers the states near the start, those along `own_path`, and those along other ways to a goal.
    pub fn follow_searches(&mut self, graded_run: &GradedRun, own_path: &[State], wanted: usize) -> Result<(), Fault> {
        let mut budget = Budget::new(WORK_OF_WALKS, Limits::default());
        let from_start = own_path.is_empty().then(|| {
            let budget = &mut Budget::new(4 * Budget::SECOND, Limits::default());
            path_from(graded_run, &self.problem.starts[0], u64::MAX, budget)
        });
        let mut origins = from_start.flatten().map_or(own_path.to_vec(), |(path, _)| path);
        self.expand_along(&origins)?;
        origins.push(self.problem.starts[0].clone());
        match self.walk(self.states.len() + wanted / 4, Limits { work: Budget::SECOND, ..Limits::default() }) {
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::GaveUp(gave_up)) if gave_up.limit != Limit::Work => return Ok(()),
            _ => {}
        }
        let mut rng = SeededRng::new("states to try");
        for _ in 0..MOST_WALKS {
            let origin = origins[rng.below(origins.len())].clone();
            let length = 1 << rng.below(7);
            let mut path = self.random_walk(origin, length, &mut rng)?;
            let end = path.pop().filter(|_| budget.left() > 0 && self.states.len() < 10 * wanted);
            let Some(end) = end else { break };
            if let Some((rest, _)) = path_from(graded_run, &end, WORK_OF_ONE, &mut budget) {
                path.extend(rest);
                self.expand_along(&path)?;
                origins.extend(path);
            }
        }
        Ok(())
    }

    /// It meets no state twice, and ends at a goal if it comes to one.
    fn random_walk(&self, origin: State, length: usize, rng: &mut SeededRng) -> Result<Vec<State>, Fault> {
        let mut path = vec![origin];
        while path.len() <= length && !self.problem.checked_is_goal(&path[path.len() - 1])? {
            let mut children = self.problem.children(&path[path.len() - 1])?;
            children.retain(|child| !path.contains(&child.state));
            let Some(child) = rng.pick(&children) else { break };
            path.push(child.state.clone());
        }
        Ok(path)
    }

    /// The first state of `path` is known.
    fn expand_along(&mut self, path: &[State]) -> Result<(), Fault> {
        for state in path {
            let Some(index) = self.states.get_index_of(state) else { break };
            self.expand(index)?;
        }
        Ok(())
    }
}
