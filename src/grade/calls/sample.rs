//! Chooses the states on which a student's heuristic or problem is tried. They are the same for the whole class.
//!
//! The space is walked whole if that is quick, which gives each state's true cost to a goal. In a larger one, the
//! scenario's own search is run from the ends of random walks, and only its paths are kept. The states are then put into
//! bands by that cost, and the bands take turns. So those near a goal get their share, however few they are.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::explorer::Explorer;
use crate::answer::mark::GradedRun;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::check::evaluate::costs_to_goal;
use crate::check::explain::Budget;
use crate::check::model::{Call, Clause, Measure, ResultValue};
use crate::lang::expr::Fault;
use crate::lang::syntax::Called;
use crate::solve::search::{Halt, Limits, NONE, State, WalkedMove};
use crate::solve::world::made_up::SeededRng;

/// A space is walked whole if it fits into so much, which the 8-puzzle does.
const WHOLE_MEGABYTES: f64 = 40.0;
const BANDS: usize = 64;

/// The part of the scenario's space that is known, and the states of it that are tried.
#[derive(Default)]
pub struct Sample {
    /// A parent comes before its children.
    states: IndexSet<State, FxBuildHasher>,
    /// For each state: the index of the one that it was first reached from, and the least known cost to a goal.
    parents: Vec<u32>,
    remaining: Vec<Option<Number>>,
    /// Whether these are all that can be reached, so that those costs are the true ones.
    is_whole: bool,
    /// The most telling come first: a goal, the search's own path, and then the bands in turn.
    tried: IndexSet<u32, FxBuildHasher>,
}

impl Sample {
    /// It is empty if the run needs none. The error is the instructor's.
    pub fn of(graded_run: &GradedRun) -> Result<Self, Fault> {
        let run = graded_run.run;
        let is_about_heuristic = run.clauses().flat_map(Clause::measures).any(Measure::is_of_heuristic);
        match &graded_run.protocol.call {
            Some(call) if call.calls(Called::Problem) || (call.calls(Called::Heuristic) && is_about_heuristic) => {
                Self::new(graded_run, call).map_err(|error| run.with_run_name(*error).into())
            }
            _ => Ok(Self::default()),
        }
    }

    fn new(graded_run: &GradedRun, call: &Call) -> Result<Self, Fault> {
        let (run, is_paired) = (graded_run.run, call.calls(Called::Problem));
        let wanting_flaw = run.clauses().find(|clause| clause.wants_flaw()).filter(|_| call.calls(Called::Heuristic));
        let mut explorer = Explorer::new(&run.problem, wanting_flaw.is_some() && !is_paired)?;
        let (most_states, limits) = match wanting_flaw {
            Some(_) => (call.most_asked, graded_run.limits),
            None => (usize::MAX, Limits { work: Budget::SECOND, megabytes: WHOLE_MEGABYTES, ..Limits::default() }),
        };
        let is_whole = match explorer.walk(most_states, limits) {
            Err(Halt::GaveUp(_)) if wanting_flaw.is_none() => false,
            walked => walked.map_err(|halt| run.halted(halt, "going through every state", limits))?,
        };
        let own_path = graded_run.reference.get(&Measure::Path).map_or(&[][..], ResultValue::states);
        if let Some(clause) = wanting_flaw.filter(|_| !is_whole) {
            let message = format!("this needs every state to be tried, but there are more than {}", call.most_asked);
            return Err(Diagnostic::at(&clause.span, message)
                .help("use a smaller problem, or raise `limit asked N`")
                .into());
        } else if !is_whole {
            explorer = Explorer::new(&run.problem, false)?;
            explorer.follow_searches(graded_run, own_path, call.most_asked)?;
        }

        let mut chooser = Chooser::new(explorer, is_whole, call);
        for state in
            run.clauses().flat_map(Clause::estimated_states).filter(|_| is_paired && call.calls(Called::Heuristic))
        {
            if !chooser.sample.states.get_index_of(state).is_some_and(|index| chooser.add(index as u32)) {
                let name = run.problem.space.show(state);
                let error = Diagnostic::error(format!("{name} is not among the states that are tried, so it has no h"));
                return Err(error.help("a student's own state is known only by the moves that lead to it").into());
            }
        }
        Ok(chooser.choose(own_path))
    }

    /// The nearest come first.
    pub fn tried(&self) -> impl Iterator<Item = &State> {
        BTreeSet::from_iter(&self.tried).into_iter().map(|&index| &self.states[index as usize])
    }

    /// The same states, in the order in which they matter.
    pub fn tried_by_priority(&self) -> impl Iterator<Item = &State> {
        self.tried.iter().map(|&index| &self.states[index as usize])
    }

    pub fn is_known(&self, state: &State) -> bool {
        self.states.contains(state)
    }

    pub fn parent_of(&self, state: &State) -> Option<&State> {
        self.states.get_index(self.parents[self.states.get_index_of(state)?] as usize)
    }

    /// The cost of a path from `state` to a goal, if one is known.
    pub fn remaining(&self, state: &State) -> Option<Number> {
        self.remaining[self.states.get_index_of(state)?]
    }

    /// How many states there are, if that is known.
    pub fn total(&self) -> Option<usize> {
        self.is_whole.then_some(self.states.len())
    }

    /// What a report says if only so many states were `tried`, and there are more.
    pub fn remark(&self, what: &str, tried: usize) -> Option<String> {
        match self.total() {
            _ if self.tried.is_empty() => None,
            Some(total) => (tried < total).then(|| format!("{what} was tried on {tried} of the {total} states")),
            None => Some(format!("{what} was tried on {}, as there are too many to try all", count(tried, "state"))),
        }
    }
}

/// Chooses the states that are tried among those that are known.
struct Chooser {
    sample: Sample,
    /// In the order of the states that they leave.
    moves: Vec<WalkedMove>,
    goals: Vec<u32>,
    most: usize,
    /// A state of a student's problem can only be reached through its parent, which must then be tried too.
    needs_parents: bool,
}

impl Chooser {
    fn new(Explorer { states, parents, mut moves, goals, .. }: Explorer, is_whole: bool, call: &Call) -> Self {
        let remaining = costs_to_goal(&moves, &goals, states.len());
        let sample = Sample { states, parents, remaining, is_whole, tried: IndexSet::default() };
        moves.sort_unstable_by_key(|step| (step.from, step.to));
        Self { sample, moves, goals, most: call.most_asked, needs_parents: call.calls(Called::Problem) }
    }

    fn choose(mut self, own_path: &[State]) -> Sample {
        let on_path: Vec<u32> =
            own_path.iter().filter_map(|state| Some(self.sample.states.get_index_of(state)? as u32)).collect();
        let ends = [0].into_iter().chain(self.goals.first().copied()).collect::<Vec<_>>();
        ends.iter().chain(on_path.iter().rev()).for_each(|&index| _ = self.add(index));
        on_path.into_iter().for_each(|index| self.add_with_children(index));
        let mut bands = self.bands();
        while !bands.is_empty() && self.sample.tried.len() < self.most {
            bands.retain_mut(|band| band.pop().map(|index| self.add_with_children(index)).is_some());
        }
        self.sample
    }

    /// The states by their cost to a goal, each band in a random order. The goals have one, and so have the dead ends.
    fn bands(&self) -> Vec<Vec<u32>> {
        let costs: Vec<Number> =
            BTreeSet::from_iter(self.sample.remaining.iter().flatten().copied()).into_iter().collect();
        let mut bands: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for (index, remaining) in (0..).zip(&self.sample.remaining) {
            let rank = remaining.map_or(costs.len() + 1, |remaining| costs.partition_point(|cost| *cost < remaining));
            bands.entry((rank * BANDS).div_ceil(costs.len().max(1))).or_default().push(index);
        }
        let mut rng = SeededRng::new("bands");
        bands.values_mut().for_each(|band| rng.shuffle(band));
        bands.into_values().collect()
    }

    /// Consistency shows only between a state and its child.
    fn add_with_children(&mut self, index: u32) {
        if self.add(index) {
            let own = self.moves.partition_point(|step| step.from < index)
                ..self.moves.partition_point(|step| step.from <= index);
            own.for_each(|step| _ = self.add(self.moves[step].to));
        }
    }

    /// Returns whether there was room for it.
    fn add(&mut self, index: u32) -> bool {
        let Sample { tried, parents, .. } = &mut self.sample;
        let parent =
            |&child: &u32| Some(parents[child as usize]).filter(|&parent| parent != NONE && self.needs_parents);
        let room = self.most - tried.len();
        let new = std::iter::successors(Some(index), parent).take_while(|index| !tried.contains(index));
        let new: Vec<u32> = new.take(room + 1).collect();
        let has_room = new.len() <= room;
        tried.extend(new.into_iter().filter(|_| has_room));
        has_room
    }
}
