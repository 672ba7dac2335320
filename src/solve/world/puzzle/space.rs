//! A puzzle as a [`Space`].

use std::sync::Arc;

use super::Puzzle;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::lang::expr::{Environment, Fault, Term, Value, fault};
use crate::lang::syntax::Expr;
use crate::solve::search::State;
use crate::solve::world::choice::{Choice, Choices, Target};
use crate::solve::world::compass;
use crate::solve::world::direction::CompassMove;
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::space::{
    Geometry, Notation, ParsedState, PlaceNotation, Space, Successors, ToolSupport, WorldConvention,
};

impl Space for Puzzle {
    fn name(&self) -> &'static str {
        "puzzle"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Board(self)
    }

    fn read(&self, input: &Input, context: &EvalContext) -> Result<Value, Fault> {
        Ok(match input {
            Input::Heading(direction) => Value::Bool(self.blank_step(context.via) == *direction),
            Input::TileValue => Value::number(self.labels[usize::from(context.tile)]),
            Input::Sum(term) => Value::Number(self.sum_over_tiles(term, context.board)?),
            Input::Board => self.numbers(context.board)?,
            Input::Conflicts => Value::number(self.conflicts(context.board)),
            Input::IsBoard(board) => Value::Bool(board.expect_board() == context.board),
            other => return context.read_in_frame(&self.frame, other),
        })
    }
}

impl Puzzle {
    fn sum_over_tiles(&self, term: &Term<Input>, board: &[u8]) -> Result<Number, Fault> {
        let mut total = Number::ZERO;
        for (place, &tile) in (0..).zip(board).filter(|(_, tile)| **tile != 0 || self.counts_blank) {
            let context =
                EvalContext { places: [place, self.homes[usize::from(tile)]], tile, board, ..EvalContext::default() };
            total = total + term.number(&|input| self.read(input, &context))?;
        }
        if total.in_range() { Ok(total) } else { Err(fault("a sum is too large (beyond 2^53)")) }
    }

    fn slid(&self, state: &State, via: u32) -> Option<State> {
        let blank = Self::blank_of(state.expect_board());
        let from = self.frame.beside(blank, self.blank_step(via))?;
        let mut child: Arc<[u8]> = state.expect_board().into();
        Arc::get_mut(&mut child)?.swap(blank as usize, from as usize);
        Some(State::Board(child))
    }

    fn moves_line<'a>(names_blank: bool, order: impl IntoIterator<Item = &'a CompassMove>) -> String {
        format!("{} {}", if names_blank { "blank" } else { "tile" }, compass::listed(order))
    }
}

impl Successors for Puzzle {
    fn moves(&self, _: &State) -> Result<Choices, Fault> {
        Ok(Choices::built_in(self.moves.len()))
    }

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault> {
        Ok(Target::unless_blocked(self.slid(state, choice.expect_built_in())))
    }

    fn move_name(&self, _: &State, choice: &Choice) -> Result<String, Fault> {
        Ok(self.moves[choice.expect_built_in() as usize].name.clone())
    }

    fn sort_key(&self, state: &State) -> State {
        state.clone()
    }

    /// The move is the tile's: from where the blank will be, to where it was.
    fn context_of_move<'a>(&self, before: &'a State, choice: &'a Choice, after: &'a State) -> EvalContext<'a> {
        let (from, to) = (Self::blank_of(after.expect_board()), Self::blank_of(before.expect_board()));
        EvalContext {
            places: [from, to],
            via: choice.expect_built_in(),
            tile: before.expect_board()[from as usize],
            ..EvalContext::default()
        }
    }

    fn context_of_state<'a>(&self, state: &'a State) -> EvalContext<'a> {
        EvalContext { board: state.expect_board(), ..EvalContext::default() }
    }

    fn branching(&self) -> usize {
        self.moves.len()
    }

    fn why_unsolvable(&self) -> Option<&'static str> {
        (!self.is_solvable()).then_some("the start and the goal differ in parity")
    }

    fn sure_goal(&self) -> Option<&State> {
        (self.moves.len() == 4 && self.is_solvable()).then_some(&self.goal)
    }
}

impl Notation for Puzzle {
    fn state(
        &self,
        expr: &Expr,
        Environment { settings, sources, .. }: Environment,
    ) -> Result<Option<State>, Diagnostic> {
        self.state_of(&super::read::written_board(expr, settings, sources)?, &expr.span).map(Some)
    }

    fn show(&self, state: &State) -> String {
        self.joined(state.expect_board(), " / ")
    }

    fn print(&self, state: &State) -> Result<String, Fault> {
        Ok(self.joined(state.expect_board(), "\n"))
    }

    fn state_words(&self, state: &State) -> Vec<Vec<String>> {
        self.rows(state.expect_board())
    }

    fn place_notation(&self) -> Option<PlaceNotation<'_>> {
        Some(PlaceNotation::Board { width: self.frame.width as usize, height: self.frame.height as usize })
    }

    fn state_from_json(&self, json: &serde_json::Value) -> ParsedState {
        let words = json.as_str().unwrap_or_default().split_whitespace().filter(|word| *word != "/");
        let words: Vec<&str> = words.collect();
        if words.len() == self.labels.len() { self.state_from_words(&words) } else { ParsedState::Nonsense }
    }

    /// The words must be this puzzle's tiles, each once.
    fn state_from_words(&self, words: &[&str]) -> ParsedState {
        let board: Vec<u8> = words.iter().map_while(|word| self.tile(super::read::tile(word)?)).collect();
        let seen = board.iter().fold(0u128, |seen, tile| seen | 1 << tile);
        if seen.count_ones() as usize == self.labels.len() {
            ParsedState::State(State::Board(board.into()))
        } else {
            ParsedState::Nonsense
        }
    }

    fn listed_moves(&self) -> Option<&[CompassMove]> {
        Some(&self.moves)
    }
}

impl ToolSupport for Puzzle {
    fn stated(&self, convention: WorldConvention) -> Option<String> {
        match convention {
            WorldConvention::Mover | WorldConvention::MoveOrder => {
                Some(Self::moves_line(self.names_blank, &self.moves))
            }
            WorldConvention::CountBlank => Some(self.counts_blank.to_string()),
            WorldConvention::Coordinates
            | WorldConvention::Corners
            | WorldConvention::Walls
            | WorldConvention::Distance => None,
        }
    }

    fn rivals(&self, convention: WorldConvention) -> Vec<String> {
        match convention {
            WorldConvention::Mover => vec![Self::moves_line(!self.names_blank, &self.moves)],
            WorldConvention::MoveOrder => compass::orders(&self.moves)
                .into_iter()
                .map(|order| Self::moves_line(self.names_blank, order))
                .collect(),
            WorldConvention::Distance => ["manhattan", "misplaced", "euclidean"].map(String::from).into(),
            WorldConvention::CountBlank => vec![(!self.counts_blank).to_string()],
            WorldConvention::Coordinates | WorldConvention::Corners | WorldConvention::Walls => Vec::new(),
        }
    }
}
