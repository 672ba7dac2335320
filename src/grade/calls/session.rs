//! The messages of one run between `scn` and Python. Whatever `scn` waits for, it answers questions meanwhile.

use std::time::Instant;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::marshal::Python;
use super::message::Message;
use super::package::{BOOT, sources};
use super::values::{of_grid, of_number, of_state, of_value, position_of};
use crate::answer::mark::GradedRun;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::check::model::Call;
use crate::grade::programs::{Channel, MOST_OUTPUT, NoLine, ProgramFailure};
use crate::lang::expr::Fault;
use crate::lang::syntax::Called;
use crate::solve::search::{MEGABYTE, State};
use crate::solve::world::{Child, Problem};

const BROKEN: &str = "the program disturbed the messages between `scn` and Python";
const TOO_MUCH: &str = "the search went past its limit";

/// Why a session cannot go on.
#[derive(Clone)]
pub enum Stop {
    /// Python has ended, or has been ended. How it ended says why.
    Closed,
    Failed(ProgramFailure),
    /// An expression of the scenario fails at a state that the program has led to.
    Scenario(Fault),
}

impl From<Fault> for Stop {
    fn from(error: Fault) -> Self {
        Self::Scenario(error)
    }
}

impl From<NoLine> for Stop {
    fn from(no_line: NoLine) -> Self {
        match no_line {
            NoLine::Closed => Self::Closed,
            NoLine::TooLong => {
                let message = format!("the program sent `scn` a message of more than {} MB", MOST_OUTPUT >> 20);
                Self::Failed(ProgramFailure::new(BROKEN, message))
            }
        }
    }
}

impl Stop {
    /// For a message that makes no sense where it comes.
    pub fn broken() -> Self {
        Self::Failed(
            ProgramFailure::new(BROKEN, BROKEN).note("a function must not write to files that it has not opened"),
        )
    }
}

/// A session is one start of Python, with all that has been handed out in it.
pub struct Session<'a> {
    pub graded_run: &'a GradedRun<'a>,
    pub call: &'a Call,
    pub channel: Channel<'a>,
    /// Both sides know a state by its index here.
    pub handed: IndexSet<State, FxBuildHasher>,
    /// How many of those Python has been sent.
    sent: usize,
    bytes: usize,
    /// The indices of the states whose children a search has asked for, in order.
    pub expanded: Vec<u32>,
    /// Whether a search has expanded a goal that no expansion had led to.
    pub goes_backwards: bool,
    /// The first goal that an expansion has led to.
    pub goal_reached: Option<usize>,
    /// Whether Python has come as far as the student's code.
    pub is_ready: bool,
    /// When `scn` last asked something.
    pub last_asked: Instant,
    line: Vec<u8>,
}

impl<'a> Session<'a> {
    pub fn new(graded_run: &'a GradedRun<'a>, call: &'a Call, channel: Channel<'a>) -> Self {
        Self {
            graded_run,
            call,
            channel,
            handed: IndexSet::default(),
            sent: 0,
            bytes: 0,
            expanded: Vec::new(),
            goes_backwards: false,
            goal_reached: None,
            is_ready: false,
            last_asked: Instant::now(),
            line: Vec::new(),
        }
    }

    pub fn problem(&self) -> &'a Problem {
        &self.graded_run.run.problem
    }

    /// Has the scenario's code run, and returns the first message that is no question.
    pub fn begin(&mut self) -> Result<Message, Stop> {
        let first = Python::Tuple(vec![sources(), self.setup()?]);
        self.channel.send(&[BOOT.as_bytes(), &first.framed()].concat())?;
        match self.receive()? {
            Message::Ready => self.is_ready = true,
            Message::BadCode(index, why) => {
                let code = self.call.codes.get(index).ok_or_else(Stop::broken)?;
                let message =
                    format!("the code of `call {}` is not Python that can be called: {why}", code.called.name());
                let failure = ProgramFailure::of_setup(format!("{:?}: {message}", code.span));
                return Err(Stop::Failed(failure));
            }
            _ => return Err(Stop::broken()),
        }
        self.ask(Python::None)
    }

    /// All that Python is told at first, as pairs of a name and a value.
    fn setup(&mut self) -> Result<Python, Fault> {
        let (problem, call, space) = (self.problem(), self.call, &self.problem().space);
        problem.starts.iter().for_each(|start| _ = self.hand(start.clone()));
        let starts = self.handed.len();
        // With variables, a goal is only a place.
        problem.goal.states.iter().filter(|_| !problem.has_variables()).for_each(|goal| _ = self.hand(goal.clone()));
        let goals: Result<Vec<_>, _> = problem.goal.states.iter().map(|goal| of_state(problem, goal)).collect();
        let pair = |name: &str, value: Python| Python::Tuple(vec![name.into(), value]);
        let codes = call.codes.iter().map(|code| pair(code.called.name(), code.text.as_str().into()));
        let returns = call.returns.iter().map(|result| result.map_or("_", |measure| measure.name()).into());
        let module = if call.has_own_interface() { call.interface.clone() } else { format!("scn.{}", call.interface) };
        let has_grid = call.mentions("grid") || call.has_own_interface();
        let constants = call.constants.iter().filter(|_| call.mentions("let"));
        Ok(Python::list([
            pair("codes", Python::list(codes)),
            pair("interface", Python::Text(module)),
            pair("returns", Python::list(returns)),
            pair("constants", Python::list(constants.map(|(name, value)| pair(name, of_value(value))))),
            pair("states", self.new_states()?),
            pair("starts", starts.into()),
            pair("goals", Python::List(goals?)),
            pair("grid", if has_grid { of_grid(problem) } else { Python::None }),
            pair("places", space.geometry().frame().map_or(0, |frame| frame.cells()).into()),
            pair("has_compass", Python::Bool(space.geometry().frame().is_some())),
            pair(
                "has_place_and_variables",
                Python::Bool(problem.has_variables() && problem.starts[0].place().is_some()),
            ),
        ]))
    }

    /// Sends `request`, and returns the first message that is no question of the program's.
    pub fn ask(&mut self, request: Python) -> Result<Message, Stop> {
        self.last_asked = Instant::now();
        let mut content = request;
        loop {
            let message = Python::Tuple(vec![self.new_states()?, content]);
            self.channel.send(&message.framed())?;
            content = match self.receive()? {
                Message::Expand(index) => self.expand(index)?,
                Message::Peek(index) => self.children(index)?.0,
                Message::Nodes => self.nodes()?,
                Message::Estimate(index, goal) => of_number(self.estimate(index, goal)?),
                Message::Failed(failure) => return Err(Stop::Failed(failure.into())),
                reply => return Ok(reply),
            };
            let megabytes = self.graded_run.limits.megabytes;
            if self.bytes as f64 > megabytes * MEGABYTE {
                let message = format!("the program asked about more states than fit into {megabytes} MB");
                return Err(Stop::Failed(ProgramFailure::new(TOO_MUCH, message)));
            }
        }
    }

    fn receive(&mut self) -> Result<Message, Stop> {
        self.channel.receive(&mut self.line)?;
        serde_json::from_slice(&self.line).map_err(|_| Stop::broken())
    }

    /// The index of `state`. If it is new, it goes to Python with the next message.
    pub fn hand(&mut self, state: State) -> usize {
        let bytes = 3 * size_of::<State>() + state.heap_bytes();
        let (index, is_new) = self.handed.insert_full(state);
        self.bytes += if is_new { bytes } else { 0 };
        index
    }

    /// Each state that Python does not have yet, with its goal test and its h. That saves a message for each of those.
    fn new_states(&mut self) -> Result<Python, Fault> {
        let described = |state: &State| {
            let (value, is_goal) = (of_state(self.problem(), state)?, self.problem().checked_is_goal(state)?);
            let h = self.own_estimate(state).map_or(Python::None, of_number);
            Ok(Python::Tuple(vec![value, Python::Bool(is_goal), h]))
        };
        let new_states = self.handed.as_slice()[self.sent..].iter().map(described).collect::<Result<_, Fault>>()?;
        self.sent = self.handed.len();
        Ok(Python::List(new_states))
    }

    /// Only a search is told the scenario's h. Beside a student's heuristic, that is the solution.
    fn own_estimate(&self, state: &State) -> Result<Number, Fault> {
        if self.call.calls(Called::Search) { self.problem().checked_estimate(state) } else { Ok(Number::ZERO) }
    }

    fn state(&self, index: usize) -> Result<&State, Stop> {
        self.handed.get_index(index).ok_or_else(Stop::broken)
    }

    fn expand(&mut self, index: usize) -> Result<Python, Stop> {
        let (children, indices) = self.children(index)?;
        if !self.call.calls(Called::Search) {
            return Ok(children);
        }
        // One more may be the goal, which need not count.
        if let Some(most) = self.graded_run.run.limits.searched.filter(|&most| self.expanded.len() as u64 > most) {
            let message = format!("the search was stopped at its limit of {most} expansions");
            return Err(Stop::Failed(ProgramFailure::new(TOO_MUCH, message)));
        }
        self.expanded.push(index as u32);
        self.bytes += size_of::<u32>();
        if self.goal_reached.is_none() {
            let is_goal = |index: &usize| self.problem().checked_is_goal(&self.handed[*index]).unwrap_or(false);
            let goes_backwards = index >= self.problem().starts.len() && is_goal(&index);
            self.goal_reached = indices.into_iter().find(is_goal);
            self.goes_backwards |= goes_backwards;
        }
        Ok(children)
    }

    /// The move, the index and the cost of each child; and the indices alone.
    fn children(&mut self, index: usize) -> Result<(Python, Vec<usize>), Stop> {
        let (problem, parent) = (self.problem(), self.state(index)?.clone());
        let (mut children, mut indices) = (Vec::new(), Vec::new());
        for Child { choice, state, cost } in problem.children(&parent)? {
            let (name, index) = (problem.space.move_name(&parent, &choice)?, self.hand(state));
            children.push(Python::Tuple(vec![Python::Text(name), index.into(), of_number(cost)]));
            indices.push(index);
        }
        Ok((Python::List(children), indices))
    }

    /// Every node or open cell, with its position. Only a graph's interface can list those.
    fn nodes(&mut self) -> Result<Python, Fault> {
        let (problem, space) = (self.problem(), &self.problem().space);
        let cells = space.geometry().map().map_or(0, |map| map.frame.cells() as u32);
        let open_cells = (0..cells).map(State::Place).filter(|cell| !space.is_wall_at(cell));
        let places = space.named_states().into_iter().flatten().chain(open_cells).filter(|_| !problem.has_variables());
        let node =
            |place: State| Ok(Python::Tuple(vec![self.hand(place.clone()).into(), position_of(problem, &place)?]));
        places.map(node).collect::<Result<_, _>>().map(Python::List)
    }

    /// A distance can be taken to any `goal`. Any other heuristic knows only the scenario's own, and is 0 for the rest.
    fn estimate(&self, index: usize, goal: Option<usize>) -> Result<Number, Stop> {
        let (problem, state) = (self.problem(), self.state(index)?);
        let Some(goal) = goal.map(|goal| self.state(goal)).transpose()? else { return Ok(self.own_estimate(state)?) };
        if problem.heuristic.reads_goal && goal.place().is_some() && self.call.calls(Called::Search) {
            let mut to_goal = problem.clone();
            to_goal.goal.states = [goal.bare()].into_iter().collect();
            return Ok(to_goal.checked_estimate(state)?);
        }
        Ok(if problem.checked_is_goal(goal)? { self.own_estimate(state)? } else { Number::ZERO })
    }
}

/// What is said of a scenario that fails where only a program has led. That is no reason to think the program wrong.
pub fn held_for_scenario(graded_run: &GradedRun, error: &Diagnostic) -> ProgramFailure {
    let reason = "the scenario's own rules fail at a state that the program has reached";
    let details = Diagnostic::mismatch(format!("held for review: {reason}")).note(&error.message);
    let would_earn = Some(graded_run.protocol.full_points());
    ProgramFailure { summary: reason, full: details.into(), would_earn, is_about_answer: true }
}
