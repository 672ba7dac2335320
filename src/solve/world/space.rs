//! The traits through which the rest of the program sees a world. Each world's folder implements them in its own
//! `space.rs`.

use std::any::Any;

use super::choice::{Choice, Choices, Target};
use super::compass;
use super::direction::CompassMove;
use super::formula::Formula;
use super::frame::CoordinateFrame;
use super::graph::{Graph, is_whole_number};
use super::grid::Grid;
use super::input::{EvalContext, Input};
use super::puzzle::Puzzle;
use crate::base::source::{Diagnostic, Span, Text};
use crate::base::words::{MoveReader, Tokens};
use crate::lang::expr::{Environment, Fault, Type, Value};
use crate::lang::syntax::{Expr, Key, SettingValue, Settings, is_name};
use crate::solve::search::State;

/// A state space: a world's states and moves, and how they are written, sent and drawn. Costs and goals belong to the
/// [`super::Problem`].
pub trait Space: Successors + Notation + ToolSupport + Any + Send + Sync {
    /// What messages call it: "grid".
    fn name(&self) -> &'static str;

    fn geometry(&self) -> Geometry<'_>;

    /// The value of a name that this world's [`super::names::WorldNames`] gave out.
    fn read(&self, input: &Input, context: &EvalContext) -> Result<Value, Fault>;

    /// What there is to draw of the problem itself, even if the states have no place in it.
    fn backdrop(&self) -> Geometry<'_> {
        self.geometry()
    }
}

/// A world whose states are places, so that variables can be added to them: a grid or a graph.
pub trait PlaceSpace: Space {
    /// `Cell` or `Node`.
    fn place_type(&self) -> Type;

    fn value_of(&self, place: u32) -> Value;

    /// The place that `value` is, unless it is off the map or a wall.
    fn open_place(&self, value: &Value) -> Option<u32>;

    /// The places that `start` or `goal` names.
    fn endpoint_places(&self, end: &Endpoint, environment: Environment) -> Result<Vec<u32>, Diagnostic>;
}

/// The `start` or the `goal` setting of a run, as it is written.
pub struct Endpoint<'a> {
    /// "start" or "goal".
    pub role: &'static str,
    /// Empty if it is left to the default.
    pub written: &'a [Expr],
    /// Where the world is set.
    pub world: &'a Span,
}

impl<'a> Endpoint<'a> {
    pub fn of(key: Key, settings: &'a Settings, world: &'a Span) -> Self {
        let written =
            if let Some(SettingValue::States { states, .. }) = settings.form(&key) { &states[..] } else { &[] };
        Self { role: key.keyword(), written, world }
    }
}

/// The successor function of a world: which moves a state has, and where they lead.
pub trait Successors: Notation {
    fn moves(&self, state: &State) -> Result<Choices, Fault>;

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault>;

    /// Where a move would lead if `allow`, `require` and the domains did not block it.
    fn unblocked_target(&self, _state: &State, _choice: &Choice) -> Option<State> {
        None
    }

    fn move_name(&self, from: &State, choice: &Choice) -> Result<String, Fault>;

    /// The cost of a declared move, to which the scenario's `cost` does not apply.
    fn declared_cost(&self, _choice: &Choice) -> Option<&Formula> {
        None
    }

    /// The names of the declared moves, by their indices.
    fn declared_moves(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The words with which an error says where it was met.
    fn on_move(&self, from: &State, _choice: &Choice, to: &State) -> String {
        format!("on the move from {} to {}", self.show(from), self.show(to))
    }

    /// The state at `place` whose variables have their first values.
    fn first_state_at(&self, place: u32) -> State {
        State::Place(place)
    }

    /// What `ties low state` compares.
    fn sort_key(&self, state: &State) -> State;

    /// What `cost` and `allow` see of a move.
    fn context_of_move<'a>(&self, from: &'a State, choice: &'a Choice, to: &'a State) -> EvalContext<'a> {
        EvalContext {
            places: [from.expect_place(), to.expect_place()],
            via: choice.expect_built_in(),
            ..EvalContext::default()
        }
    }

    /// What a heuristic, a tie key or `print` sees of a state.
    fn context_of_state<'a>(&self, state: &'a State) -> EvalContext<'a> {
        EvalContext { places: [state.expect_place(); 2], ..EvalContext::default() }
    }

    /// About how many moves a state has.
    fn branching(&self) -> usize;

    /// Whether no move can ever enter `state`.
    fn is_wall_at(&self, _state: &State) -> bool {
        false
    }

    /// Why there is surely no path, if that shows without a search.
    fn why_unsolvable(&self) -> Option<&'static str> {
        None
    }

    /// A goal that the start surely reaches if every move is allowed.
    fn sure_goal(&self) -> Option<&State> {
        None
    }
}

/// The ways in which a world's states and moves are written: in scenario files, in JSON and in a program's output.
pub trait Notation {
    /// The state that `expr` names, or the place alone. `None` for a cell off the map.
    fn state(&self, expr: &Expr, environment: Environment) -> Result<Option<State>, Diagnostic>;

    /// A state on one line.
    fn show(&self, state: &State) -> String;

    /// The names of a state's values.
    fn variable_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// A state as `print` shows it.
    fn print(&self, state: &State) -> Result<String, Fault> {
        Ok(self.show(state))
    }

    /// A state as a file writes it.
    fn literal(&self, state: &State) -> String {
        word_literal(&self.show(state))
    }

    fn json(&self, state: &State) -> serde_json::Value {
        self.show(state).into()
    }

    /// The state, or the place alone, that `json` writes so.
    fn state_from_json(&self, json: &serde_json::Value) -> ParsedState;

    /// The words that a program is sent for a state, line by line.
    fn state_words(&self, state: &State) -> Vec<Vec<String>>;

    /// How a program prints a state, or its place alone. `None` if it has no place.
    fn place_notation(&self) -> Option<PlaceNotation<'_>>;

    /// `words` are as many as `spelling` says.
    fn state_from_words(&self, words: &[&str]) -> ParsedState;

    /// A reader for each other way in which a program may print a state, the likeliest first.
    fn state_readers(&self) -> Vec<Box<dyn StateReader + '_>> {
        Vec::new()
    }

    /// Whether a program that printed `printed` may have meant `state`.
    fn resembles(&self, printed: &State, state: &State) -> bool {
        state.matches(printed)
    }

    /// The moves of a grid or a puzzle, which go by the compass and are the same in every state.
    fn listed_moves(&self) -> Option<&[CompassMove]> {
        None
    }

    /// Reads the moves that a program's output names.
    fn move_reader<'a>(&'a self, tokens: &'a Tokens) -> MoveReader<'a> {
        compass::move_reader(self.listed_moves().unwrap_or_default(), tokens)
    }

    /// Whether `word`, in a list of moves, stands for the move called `name`.
    fn is_spelling_of(&self, word: &str, name: &str) -> bool {
        compass::is_spelling_of(self.listed_moves().unwrap_or_default(), word, name)
    }

    /// The names to suggest for `word`, if it can stand for no move.
    fn move_suggestions(&self, word: &str) -> Option<Vec<String>> {
        compass::instead_of(self.listed_moves().unwrap_or_default(), word)
    }
}

/// The parts of a world that searching does not need: what is sent to programs, and the conventions that they may get
/// wrong.
pub trait ToolSupport {
    /// The name under which `input` can send the world whole: `grid` for `{grid}`.
    fn table_name(&self) -> Option<&'static str> {
        None
    }

    /// The map or the edges, as they are sent under `table_name`.
    fn table(&self) -> Rows {
        Rows { lines: Vec::new(), gap: "" }
    }

    /// The edges as `input` goes through them: one for each direction, or `as_written`.
    fn edge_values(&self, _as_written: bool) -> Result<Value, Fault> {
        Value::list([])
    }

    /// Every state, if each has a name of its own.
    fn named_states(&self) -> Option<Vec<State>> {
        None
    }

    /// The value of the setting that says what this world does about `convention`.
    fn stated(&self, convention: WorldConvention) -> Option<String>;

    /// Every value of that setting that could make a difference. The world's own may be among them.
    fn rivals(&self, convention: WorldConvention) -> Vec<String>;
}

/// The concrete world behind a [`Space`], for pictures and fast engines. A state's place in it is [`State::place`].
#[derive(Clone, Copy)]
pub enum Geometry<'a> {
    Map(&'a Grid),
    Board(&'a Puzzle),
    Nodes(&'a Graph),
    None,
}

impl<'a> Geometry<'a> {
    pub fn map(self) -> Option<&'a Grid> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn board(self) -> Option<&'a Puzzle> {
        if let Self::Board(board) = self { Some(board) } else { None }
    }

    pub fn frame(self) -> Option<&'a CoordinateFrame> {
        match self {
            Self::Map(Grid { frame, .. }) | Self::Board(Puzzle { frame, .. }) => Some(frame),
            Self::Nodes(_) | Self::None => None,
        }
    }
}

/// A convention of a world that programs often differ on, such as the order of the moves.
#[derive(Clone, Copy)]
pub enum WorldConvention {
    /// Whether `moves` names the blank's direction or the tile's.
    Mover,
    MoveOrder,
    Coordinates,
    Corners,
    Walls,
    CountBlank,
    /// The built-in distance that is the heuristic.
    Distance,
}

/// The form in which a program prints a place or a board.
pub enum PlaceNotation<'a> {
    /// Two numbers.
    Cell,
    /// A number for each tile, row by row.
    Board { width: usize, height: usize },
    /// One of these names. A name's index is its place.
    Name(Vec<&'a str>),
}

impl PlaceNotation<'_> {
    /// How many words a state has.
    pub fn words(&self) -> usize {
        match self {
            Self::Cell => 2,
            Self::Board { width, height } => width * height,
            Self::Name(_) => 1,
        }
    }
}

/// The result of reading a program's words as a state.
pub enum ParsedState {
    State(State),
    /// They have a state's form, but name none.
    Nowhere,
    /// They do not have a state's form.
    Nonsense,
}

impl ParsedState {
    pub fn state(self) -> Option<State> {
        if let Self::State(state) = self { Some(state) } else { None }
    }
}

/// A reader for one of the ways in which a program may print states.
pub trait StateReader {
    /// The state that begins with the token `at`.
    fn read(&mut self, tokens: &Tokens, at: usize) -> Option<PrintedState>;
}

/// A state that a program has printed.
pub struct PrintedState {
    /// `None` if the tokens have a state's form, but name none.
    pub state: Option<State>,
    /// The index of the token after it.
    pub end: usize,
}

/// A table of words that is sent to a program, line by line.
pub struct Rows {
    pub lines: Vec<Vec<String>>,
    /// What stands between two items on a line.
    pub gap: &'static str,
}

impl Rows {
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.join(self.gap)).collect::<Vec<_>>().join("\n")
    }
}

impl dyn Space {
    /// As `state`, where a cell off the map is an error.
    pub fn existing_state(&self, expr: &Expr, environment: Environment) -> Result<State, Diagnostic> {
        self.state(expr, environment)?.ok_or_else(|| match self.geometry().frame() {
            Some(frame) => Grid::off_map(frame, &expr.span),
            None => Diagnostic::at(&expr.span, "there is no such state"),
        })
    }

    /// How a message says that a route has left this world's states.
    pub fn nowhere(&self) -> &'static str {
        if self.geometry().map().is_some() { "off the map" } else { "at no state of this problem" }
    }

    /// The template of `print` where a run has none.
    pub fn default_print(&self) -> &'static str {
        if self.geometry().board().is_some() { "{state}\n{g} | {h}\n#{n}\n" } else { "#{n} {state} g={g} h={h}" }
    }
}

/// A node's or a move's name as a file writes it.
pub fn word_literal(word: &str) -> String {
    if is_name(word) || (is_whole_number(word) && word.len() < 16) { word.into() } else { Text::literal(word) }
}
