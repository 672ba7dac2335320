//! Asks a student's heuristic and problem about the scenario's states, each of them once.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::marshal::Python;
use super::message::{MISSING, Message};
use super::sample::Sample;
use super::session::{Session, Stop};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::grade::programs::ProgramFailure;
use crate::lang::syntax::Called;
use crate::solve::search::State;
use crate::solve::world::Problem;

/// Floats that differ by less than this share are the same number.
const NOISE: f64 = 1e-9;
/// An h from here on, such as `sys.maxsize`, stands for infinity.
const ENDLESS: f64 = 1e15;
const MOST_MOVES_SHOWN: usize = 300;

/// Whether `number` is above `bound` by more than a float's last digits.
pub fn exceeds(number: Number, bound: Number) -> bool {
    (number - bound).key() > NOISE * bound.key().abs().max(1.0)
}

/// What is known of a state that has come up.
#[derive(Default)]
pub struct MetState {
    /// The index of the state that it was first reached from, unless it is the sample's to say.
    pub parent: Option<usize>,
    /// The student's h.
    pub h: Option<Number>,
    pub pair: Option<Pair>,
    /// Whether its children in the two problems have been compared.
    pub is_compared: bool,
}

/// The state of the student's problem that the same moves lead to.
pub struct Pair {
    /// Its index in Python.
    pub own: usize,
    /// The last of those moves, as the student names it.
    pub last_move: String,
}

/// The states that have come up, in that order.
pub struct MetStates<'a> {
    pub problem: &'a Problem,
    pub sample: &'a Sample,
    pub states: IndexMap<State, MetState, FxBuildHasher>,
}

impl MetStates<'_> {
    /// The index of `state`.
    pub fn meet(&mut self, state: &State, parent: Option<&State>) -> usize {
        self.states.get_index_of(state).unwrap_or_else(|| {
            let parent = parent.and_then(|parent| self.states.get_index_of(parent));
            self.states.insert_full(state.clone(), MetState { parent, ..MetState::default() }).0
        })
    }

    /// The names of the moves that lead from a start to `state`. `None` if none are known.
    pub fn moves_to(&self, state: &State) -> Option<Vec<String>> {
        let (mut moves, mut here) = (Vec::new(), state);
        while !self.problem.starts.contains(here) {
            let met = self.states.get(here);
            let met_parent = met.and_then(|met| Some(self.states.get_index(met.parent?)?.0));
            let (parent, name) = match met.and_then(|met| met.pair.as_ref()) {
                Some(pair) => (met_parent?, pair.last_move.clone()),
                None => {
                    let parent = self.sample.parent_of(here).or(met_parent)?;
                    let children = self.problem.children(parent).ok()?.into_iter().filter(|child| child.state == *here);
                    (
                        parent,
                        self.problem.space.move_name(parent, &children.min_by_key(|child| child.cost)?.choice).ok()?,
                    )
                }
            };
            moves.push(name);
            here = parent;
        }
        moves.reverse();
        Some(moves)
    }

    /// "after north, east", or "at the start".
    pub fn way_to(&self, state: &State) -> String {
        self.moves_to(state).map_or("at a state that the scenario names".into(), |moves| after(&moves))
    }
}

pub fn after(moves: &[String]) -> String {
    match moves.len().saturating_sub(MOST_MOVES_SHOWN) {
        _ if moves.is_empty() => "at the start".into(),
        0 => format!("after {}", moves.join(", ")),
        more => format!("after {} and {more} more moves", moves[..MOST_MOVES_SHOWN].join(", ")),
    }
}

/// Why a trial ends early.
pub enum TrialStop {
    Session(Stop),
    /// The student's code has given something that earns nothing.
    Wrong(Diagnostic),
}

impl<T: Into<Stop>> From<T> for TrialStop {
    fn from(stop: T) -> Self {
        Self::Session(stop.into())
    }
}

/// A trial is one session with a student's heuristic, problem or both.
pub struct Trial<'t, 's, 'a> {
    pub session: &'t mut Session<'s>,
    pub met: MetStates<'a>,
    /// How many states of the student's own Python holds.
    pub own_states: usize,
    /// The state that is being asked about.
    pub current: Option<State>,
}

impl Trial<'_, '_, '_> {
    /// Calls the method `question` of Python's `Answers`.
    pub fn ask(&mut self, question: &str, arguments: &[usize]) -> Result<Message, Stop> {
        let request = [question.into()].into_iter().chain(arguments.iter().map(|&argument| argument.into()));
        self.session.ask(Python::Tuple(request.collect()))
    }

    pub fn ask_text(&mut self, question: &str, arguments: &[usize]) -> Result<String, Stop> {
        if let Message::Text(text) = self.ask(question, arguments)? { Ok(text) } else { Err(Stop::broken()) }
    }

    pub fn ask_truth(&mut self, question: &str, arguments: &[usize]) -> Result<bool, Stop> {
        if let Message::Truth(truth) = self.ask(question, arguments)? { Ok(truth) } else { Err(Stop::broken()) }
    }

    /// The student's h of `state`.
    pub fn estimate(&mut self, state: &State, parent: Option<&State>) -> Result<Number, TrialStop> {
        let index = self.met.meet(state, parent);
        if let Some(h) = self.met.states[index].h {
            return Ok(h);
        }
        self.current = Some(state.clone());
        let written = match &self.met.states[index].pair {
            Some(Pair { own, .. }) => self.ask_text("estimate_own", &[*own])?,
            // Only what lies beyond a goal has no pair, and that is left out.
            None if self.session.call.calls(Called::Problem) => return Ok(Number::ZERO),
            None => {
                let handed = self.session.hand(state.clone());
                self.ask_text("estimate", &[handed])?
            }
        };
        let h = self.exact(state, written.parse().map_err(|_| Stop::broken())?)?;
        self.met.states[index].h = Some(h);
        self.current = None;
        Ok(h)
    }

    /// `h` without the noise of floats, which would otherwise break ties.
    fn exact(&self, state: &State, h: f64) -> Result<Number, TrialStop> {
        let problem = self.met.problem;
        if h.is_nan() || h < -NOISE {
            let message = format!("h is {h} at {}, but it must be a number, 0 or more", problem.space.show(state));
            return Err(TrialStop::Wrong(
                Diagnostic::mismatch(message).note(format!("that is {}", self.met.way_to(state))),
            ));
        } else if h >= ENDLESS {
            return Ok(Number::INFINITY);
        } else if h.fract() == 0.0 || h < NOISE {
            return Ok(Number::exactly(h.trunc().abs()));
        }
        let rounded = Number::parse(&format!("{h:.11e}")).unwrap_or(Number::exactly(h));
        let own = problem.checked_estimate(state).ok().filter(|own| !exceeds(*own, rounded) && !exceeds(rounded, *own));
        Ok(own.unwrap_or(rounded))
    }
}

/// Adds to `failure` which state the program was being asked about.
pub fn with_state(failure: ProgramFailure, met: &MetStates, state: Option<&State>) -> ProgramFailure {
    match state.filter(|_| failure.summary != MISSING) {
        Some(state) => {
            failure.note(format!("it was asked about {}, {}", met.problem.space.show(state), met.way_to(state)))
        }
        None => failure,
    }
}
