//! Starts that are some moves away from a given state, and so are surely states of the problem.

use std::sync::Arc;

use super::example::Example;
use super::part::{EdgeCase, ProblemPart, SettingText, SharedPart, Sizes};
use super::rng::SeededRng;
use crate::lang::syntax::{Key, SettingValue};
use crate::solve::search::State;
use crate::solve::world::problem::Problem;

/// When a walk is made smaller, every one of up to so many moves is tried, but no more than so many of those.
const SHORT: usize = 3;
const MOST_SHORT: usize = 40;

/// A function that gives the settings which make a state the start.
type StateWriter = dyn Fn(&State) -> Vec<SettingText> + Send + Sync;

/// A random walk through a problem's states, whose last state is the made-up start.
#[derive(Clone)]
pub struct RandomWalk {
    problem: Arc<Problem>,
    write: Arc<StateWriter>,
    /// The states of the walk, from its origin to the made-up start.
    states: Vec<State>,
    sizes: Sizes,
    /// Turns a state into a similar one from which the goal cannot be reached.
    make_unsolvable: Option<fn(&State) -> State>,
}

impl RandomWalk {
    fn new(examples: &[Example], origin: &State, write: Arc<StateWriter>) -> Self {
        let largest = examples.iter().map(|example| example.length).max().unwrap_or(0).max(4);
        let sizes = Sizes { least: 1, small: largest.clamp(12, 16), largest };
        Self {
            problem: Arc::new(examples[0].problem.clone()),
            write,
            states: vec![origin.clone()],
            sizes,
            make_unsolvable: None,
        }
    }

    /// Boards that are slid away from the goal.
    pub fn of_boards(examples: &[Example], make_unsolvable: fn(&State) -> State) -> SharedPart {
        let problem = examples[0].problem;
        let space = problem.space.clone();
        let write =
            move |board: &State| vec![SettingText { key: Key::Start, text: format!("start {}", space.literal(board)) }];
        Arc::new(Self {
            make_unsolvable: Some(make_unsolvable),
            ..Self::new(examples, &problem.goal.states[0], Arc::new(write))
        })
    }

    /// Other first values for all the variables. `None` if states have a place.
    pub fn of_variables(examples: &[Example]) -> Option<SharedPart> {
        let Example { problem, settings, .. } = examples[0];
        let start = Some(&problem.starts[0]).filter(|start| start.place().is_none() && problem.has_variables())?;
        let heading = |setting: &crate::lang::syntax::Setting| match &setting.value {
            SettingValue::Variable { first, .. } => {
                let text = setting.span.text()[..first.span.range().start - setting.span.range().start].into();
                Some(SettingText { key: setting.key.clone(), text })
            }
            _ => None,
        };
        let headings: Vec<SettingText> = settings.declarations().filter_map(heading).collect();
        let write = move |state: &State| {
            let lines = headings.iter().cloned().zip(state.values());
            lines.map(|(SettingText { key, text }, value)| SettingText { key, text: text + &value.literal() }).collect()
        };
        Some(Arc::new(Self::new(examples, start, Arc::new(write))))
    }

    fn with(&self, states: Vec<State>) -> SharedPart {
        Arc::new(Self { states, ..self.clone() })
    }

    fn unvisited_children(&self, states: &[State]) -> Vec<State> {
        let children = self.problem.children(&states[states.len() - 1]).unwrap_or_default();
        children.into_iter().map(|child| child.state).filter(|child| !states.contains(child)).collect()
    }

    /// The first `kept` moves, and then others up to `moves` in all.
    fn continued(&self, kept: usize, moves: usize, rng: &mut SeededRng) -> Vec<State> {
        let mut states = self.states[..=kept].to_vec();
        for _ in kept..moves {
            let unvisited_children = self.unvisited_children(&states);
            states.extend(rng.pick(&unvisited_children).cloned());
        }
        states
    }
}

impl ProblemPart for RandomWalk {
    fn lines(&self) -> Vec<SettingText> {
        (self.write)(&self.states[self.states.len() - 1])
    }

    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart {
        self.with(self.continued(0, size, rng))
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let moves = self.states.len() - 1;
        let kept = moves.saturating_sub(rng.between(1, 4));
        self.with(self.continued(kept, rng.between(kept + 1, moves.max(1)), rng))
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let mut walks = vec![self.states[..1].to_vec()];
        for next in 0..MOST_SHORT {
            let Some(walk) = walks.get(next).filter(|walk| walk.len() <= SHORT).cloned() else { break };
            walks.extend(self.unvisited_children(&walk).into_iter().map(|state| [&walk[..], &[state]].concat()));
        }
        walks.truncate(MOST_SHORT);
        walks.extend((SHORT + 1..self.states.len()).map(|length| self.states[..length].to_vec()));
        let shorter = walks.into_iter().filter(|walk| (2..self.states.len()).contains(&walk.len()));
        shorter.map(|walk| self.with(walk)).collect()
    }

    fn edge_case(&self, case: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        let mut states = self.continued(0, size, rng);
        match case {
            EdgeCase::NoPath => Some(self.with(vec![self.make_unsolvable?(states.last()?)])),
            EdgeCase::StartAtGoal => {
                states.truncate(1 + states.iter().position(|state| self.problem.checked_is_goal(state) == Ok(true))?);
                Some(self.with(states))
            }
            EdgeCase::OneRow => None,
        }
    }

    fn sizes(&self) -> Option<Sizes> {
        Some(self.sizes)
    }
}
