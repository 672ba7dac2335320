//! Runs the scenario's own search with a student's heuristic, and beside a student's problem.

use std::cell::{Cell, RefCell};

use super::session::Stop;
use super::trial::{Trial, TrialStop};
use crate::answer::mark::GradedRun;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::check::evaluate::{Needs, Recorder, results_of};
use crate::check::model::{Clause, Measure, Results};
use crate::lang::expr::Fault;
use crate::lang::syntax::Called;
use crate::solve::engine::search_plainly;
use crate::solve::search::{Entry, Halt, Limit, Limits, Lookahead, Meter, SearchHooks, Sortable, State, World};
use crate::solve::world::Problem;

/// A search whose results are not graded only serves to meet states, and ends after so many expansions.
const ONLY_MEETING: u64 = 20_000;
/// One whose count alone is graded ends at so many times the highest bound on that.
const FAR_BEYOND: u64 = 10;

/// How the search ended.
pub enum SearchEnd {
    /// With its results, or with why it gave up. That fails only what needs the results.
    Ended(Result<Results, Fault>),
    /// After so many expansions.
    Stopped(TrialStop, u64),
}

/// The scenario's problem, which asks the student's code about each state that the search meets.
struct AskingWorld<'w, 't, 's, 'a> {
    problem: &'w Problem,
    trial: RefCell<&'w mut Trial<'t, 's, 'a>>,
    asks_heuristic: bool,
    expansions: Cell<u64>,
    stop: Cell<Option<TrialStop>>,
}

impl AskingWorld<'_, '_, '_, '_> {
    fn halt(&self, stop: TrialStop) -> Halt {
        self.stop.set(Some(stop));
        Halt::Stopped
    }

    fn estimate_of(&self, state: &State, parent: Option<&State>) -> Result<Number, Halt> {
        match self.asks_heuristic {
            true => self.trial.borrow_mut().estimate(state, parent).map_err(|stop| self.halt(stop)),
            false => self.problem.estimate(state),
        }
    }
}

impl World for AskingWorld<'_, '_, '_, '_> {
    type State = State;
    type Cost = Number;
    type Move = <Problem as World>::Move;
    type Moves = <Problem as World>::Moves;

    fn starts(&self) -> &[State] {
        &self.problem.starts
    }

    fn is_goal(&self, state: &State) -> Result<bool, Halt> {
        self.problem.is_goal(state)
    }

    fn moves(&self, entry: &Entry<Self>, _: &impl Lookahead<Self>) -> Result<(Self::Moves, u64), Halt> {
        let mut trial = self.trial.borrow_mut();
        if trial.session.channel.has_ended() {
            return Err(self.halt(Stop::Closed.into()));
        }
        trial.compare_children(&entry.state).map_err(|stop| self.halt(stop))?;
        self.expansions.set(self.expansions.get() + 1);
        Ok((self.problem.space.moves(&entry.state)?, 0))
    }

    fn target(&self, state: &State, choice: &Self::Move) -> Result<Option<State>, Halt> {
        self.problem.target(state, choice)
    }

    fn price(&self, state: &State, choice: &Self::Move, child: &State) -> Result<Option<Number>, Halt> {
        self.problem.price(state, choice, child)
    }

    fn estimate(&self, state: &State) -> Result<Number, Halt> {
        self.estimate_of(state, None)
    }

    fn estimate_after(&self, parent: &Entry<Self>, _: &Self::Move, child: &State) -> Result<Number, Halt> {
        self.estimate_of(child, Some(&parent.state))
    }

    fn overflow(&self, state: &State) -> Halt {
        self.problem.overflow(state)
    }

    fn heap_bytes(state: &State) -> usize {
        state.heap_bytes()
    }

    fn exact_state(&self, state: &State) -> State {
        state.clone()
    }

    fn exact_cost(&self, cost: Number) -> Number {
        cost
    }
}

impl Sortable for AskingWorld<'_, '_, '_, '_> {
    fn sort_key(&self, state: &State) -> State {
        self.problem.sort_key(state)
    }
}

pub fn own_search(trial: &mut Trial) -> SearchEnd {
    let (graded_run, asks_heuristic) = (trial.session.graded_run, trial.session.call.calls(Called::Heuristic));
    let (run, most_of_use) = (graded_run.run, most_useful_expansions(graded_run));
    let needs = Needs::whole(run.clauses().flat_map(Clause::measures).filter(|_| asks_heuristic));
    let most_allowed = run.limits.searched.unwrap_or(graded_run.limits.expanded);
    // The time is the program's, and is kept with that.
    let limits = Limits { expanded: most_allowed.min(most_of_use), seconds: f64::INFINITY, ..graded_run.limits };
    let (expansions, stop) = Default::default();
    let world = AskingWorld { problem: &run.problem, trial: RefCell::new(trial), asks_heuristic, expansions, stop };
    let mut recorder = Recorder::new(run, needs);
    let hooks = SearchHooks { observer: Some(&mut recorder), counts_frontier: true };
    let outcome = Meter::new(limits).run_within_limits(|meter| search_plainly(&world, &run.strategy, hooks, meter));

    let expansions = world.expansions.get();
    let results = outcome.and_then(|outcome| Ok(results_of(run, &outcome, needs)?));
    SearchEnd::Ended(match (results, world.stop.take()) {
        (_, Some(stop)) => return SearchEnd::Stopped(stop, expansions),
        (Ok(mut results), _) => {
            recorder.add_to(&mut results);
            Ok(results)
        }
        (Err(Halt::GaveUp(gave_up)), _) => Err(gave_up_after(
            graded_run,
            expansions,
            match gave_up.limit {
                Limit::Expanded if limits.expanded == most_allowed => "which is its limit",
                Limit::Expanded => "which is far more than is expected",
                _ => "when it ran out of memory",
            },
        )),
        (Err(halt), _) => return SearchEnd::Stopped(run.halted(halt, "the search", limits).into(), expansions),
    })
}

/// The failure of all that needs the search's results.
pub fn gave_up_after(graded_run: &GradedRun, expansions: u64, why: &str) -> Fault {
    let message = format!("the search with your heuristic was stopped after {}, {why}", count(expansions, "expansion"));
    Diagnostic::mismatch(message).label(&graded_run.run.span, "").into()
}

/// The number of expansions after which no mark can change.
fn most_useful_expansions(graded_run: &GradedRun) -> u64 {
    let needing = graded_run.run.clauses().filter(|clause| clause.answer_measures().next().is_some());
    let bound = |clause: &Clause| match clause.upper_bound() {
        Some((Measure::Expanded, bound)) => (bound.key() as u64).saturating_mul(FAR_BEYOND),
        _ => u64::MAX,
    };
    needing.filter(|_| graded_run.protocol.calls(Called::Heuristic)).map(bound).fold(ONLY_MEETING, u64::max)
}
