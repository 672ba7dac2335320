//! Recognises what a template printed: a state by its `show`, or a move by its name.
//!
//! A template cannot be read backwards. But each item of a program's list follows from one before
//! it, so the texts to look for are those of the starts, and of whatever follows from what is found.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Variables;
use super::text_index::{TextIndex, TextMatch};
use crate::base::words::{MoveReader, PrintedMove, TokenKind, Tokens};
use crate::solve::search::State;
use crate::solve::world::choice::{Action, Target};
use crate::solve::world::space::{Notation, PrintedState, StateReader, Successors};

/// How many states are looked into for one output.
const MOST_VISITED: usize = 200_000;
/// How many routes through the moves that are found are followed at once.
const MOST_ROUTES: usize = 32;

/// A reader that knows states by the text that they are printed as.
pub struct ShownStates<'a> {
    space: &'a Variables,
    index: TextIndex,
    states: FxHashMap<Rc<str>, SameText>,
    known: FxHashSet<State>,
}

/// The states that `show` prints as one and the same text.
struct SameText {
    /// The one that stands for them all.
    first: State,
    /// Those whose children are not in the index yet.
    unvisited: Vec<State>,
}

impl<'a> ShownStates<'a> {
    pub fn new(space: &'a Variables) -> Self {
        let mut reader =
            Self { space, index: TextIndex::default(), states: FxHashMap::default(), known: FxHashSet::default() };
        space.starts.iter().for_each(|start| reader.learn(start.clone()));
        reader
    }

    fn learn(&mut self, state: State) {
        if self.known.len() < MOST_VISITED
            && self.known.insert(state.clone())
            && let Ok(text) = self.space.print(&state).map(Rc::<str>::from)
        {
            self.index.learn(&text);
            self.states
                .entry(text)
                .or_insert(SameText { first: state.clone(), unvisited: Vec::new() })
                .unvisited
                .push(state);
        }
    }
}

impl StateReader for ShownStates<'_> {
    fn read(&mut self, tokens: &Tokens, at: usize) -> Option<PrintedState> {
        let TextMatch { meaning, end } = self.index.find(tokens, at)?;
        let Some(SameText { first: state, unvisited }) = meaning.and_then(|text| self.states.get_mut(&text)) else {
            return Some(PrintedState { state: None, end });
        };
        let (unvisited, state, space) = (std::mem::take(unvisited), state.clone(), self.space);
        for parent in &unvisited {
            // A blocked child is learnt too, so that a message can say what blocks it.
            for choice in space.moves(parent).into_iter().flatten() {
                if let Some(child) = space.unblocked_target(parent, &choice) {
                    self.learn(child);
                }
            }
        }
        Some(PrintedState { state: Some(state), end })
    }
}

/// The names of the declared moves that may come next, which are learnt by following the moves in an output.
struct MoveNames<'a> {
    space: &'a Variables,
    index: TextIndex,
    /// The allowed moves of each state that has been looked into, by name.
    children: FxHashMap<State, Vec<(Rc<str>, State)>>,
    /// Where the moves that were found last may have led.
    route_ends: IndexSet<State>,
}

impl MoveNames<'_> {
    fn add_route_end(&mut self, state: State) {
        if !self.children.contains_key(&state) && self.children.len() < MOST_VISITED {
            let mut children = Vec::new();
            for choice in self.space.moves(&state).into_iter().flatten() {
                let Ok(name) = self.space.move_name(&state, &choice).map(Rc::<str>::from) else { continue };
                if let Action::Declared(..) = choice.action {
                    self.index.learn(&name);
                }
                children
                    .extend(self.space.target(&state, &choice).ok().and_then(Target::state).map(|child| (name, child)));
            }
            self.children.insert(state.clone(), children);
        }
        if self.route_ends.insert(state) && self.route_ends.len() > MOST_ROUTES {
            self.route_ends.shift_remove_index(0);
        }
    }

    fn begin_again(&mut self) {
        self.space.starts.iter().take(MOST_ROUTES / 2).for_each(|start| self.add_route_end(start.clone()));
    }

    fn follow(&mut self, word: &str) {
        let route_ends = std::mem::take(&mut self.route_ends);
        let moves = route_ends.iter().filter_map(|state| self.children.get(state)).flatten();
        let reached: Vec<State> =
            moves.filter(|(name, _)| self.space.is_spelling_of(word, name)).map(|(_, child)| child.clone()).collect();
        reached.into_iter().for_each(|state| self.add_route_end(state));
        if self.route_ends.is_empty() {
            self.begin_again();
        }
    }
}

/// Reads declared moves beside the world's own `steps`. The names are learnt first, by following every move in `tokens`.
pub fn declared_move_reader<'a>(space: &'a Variables, tokens: &'a Tokens, steps: MoveReader<'a>) -> MoveReader<'a> {
    let read = move |index: &TextIndex, at: usize| {
        let is_inside_word =
            tokens.kind(at) == TokenKind::Suffix || (tokens.at(at).is_glued && tokens.at(at - 1).text == "_");
        let step = steps(at);
        let is_longest = |found: &TextMatch| !is_inside_word && step.as_ref().is_none_or(|step| step.end <= found.end);
        match index.find(tokens, at).filter(is_longest) {
            Some(TextMatch { meaning, end }) => {
                Some(PrintedMove::new(meaning.as_deref().unwrap_or(tokens.text_of(at..end)), end))
            }
            None => step,
        }
    };
    let mut names =
        MoveNames { space, index: TextIndex::default(), children: FxHashMap::default(), route_ends: IndexSet::new() };
    names.begin_again();
    let mut at = 0;
    while at < tokens.len() {
        let found = read(&names.index, at);
        match &found {
            Some(found) => found.names().for_each(|name| names.follow(name)),
            // Whatever follows other text may be the beginning of a list.
            None if !tokens.at(at).is_punctuation() => names.begin_again(),
            None => {}
        }
        at = found.map_or(at + 1, |found| found.end);
    }
    Box::new(move |at| read(&names.index, at))
}
