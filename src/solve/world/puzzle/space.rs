//! A puzzle as a [`Space`].

use std::sync::Arc;

use super::Puzzle;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::words::{MoveReader, Tokens};
use crate::lang::expr::{Environment, Fault, Term, Value, fault};
use crate::lang::syntax::Expr;
use crate::solve::search::State;
use crate::solve::world::choice::{Choice, Choices, Target};
use crate::solve::world::compass;
use crate::solve::world::direction::Move;
use crate::solve::world::input::{Input, Moment};
use crate::solve::world::sketch::{Brief, Sketched, Walk};
use crate::solve::world::space::{Aspect, Geometry, Moving, Notation, Reading, Space, Spelling, Tools};

impl Space for Puzzle {
    fn name(&self) -> &'static str {
        "puzzle"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Board(self)
    }

    fn read(&self, input: &Input, moment: &Moment) -> Result<Value, Fault> {
        Ok(match input {
            Input::Heading(direction) => Value::Bool(self.blank_step(moment.via) == *direction),
            Input::TileValue => Value::number(self.labels[usize::from(moment.tile)]),
            Input::Sum(term) => Value::Number(self.sum_over_tiles(term, moment.board)?),
            Input::Board => self.numbers(moment.board)?,
            Input::Conflicts => Value::number(self.conflicts(moment.board)),
            Input::IsBoard(board) => Value::Bool(board.expect_board() == moment.board),
            other => return moment.read_in_frame(&self.frame, other),
        })
    }
}

impl Puzzle {
    fn sum_over_tiles(&self, term: &Term<Input>, board: &[u8]) -> Result<Number, Fault> {
        let mut total = Number::ZERO;
        for (place, &tile) in (0..).zip(board).filter(|(_, tile)| **tile != 0 || self.counts_blank) {
            let moment = Moment { places: [place, self.homes[usize::from(tile)]], tile, board, ..Moment::default() };
            total = total + term.number(&|input| self.read(input, &moment))?;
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

    fn moves_line<'a>(names_blank: bool, order: impl IntoIterator<Item = &'a Move>) -> String {
        format!("{} {}", if names_blank { "blank" } else { "tile" }, compass::listed(order))
    }
}

impl Moving for Puzzle {
    fn moves(&self, _: &State) -> Result<Choices, Fault> {
        Ok(Choices::own(self.moves.len()))
    }

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault> {
        Ok(Target::unless_blocked(self.slid(state, choice.expect_own())))
    }

    fn move_name(&self, _: &State, choice: &Choice) -> Result<String, Fault> {
        Ok(self.moves[choice.expect_own() as usize].name.clone())
    }

    fn sort_key(&self, state: &State) -> State {
        state.clone()
    }

    /// The move is the tile's: from where the blank will be, to where it was.
    fn moment_of_move<'a>(&self, before: &'a State, choice: &'a Choice, after: &'a State) -> Moment<'a> {
        let (from, to) = (Self::blank_of(after.expect_board()), Self::blank_of(before.expect_board()));
        Moment {
            places: [from, to],
            via: choice.expect_own(),
            tile: before.expect_board()[from as usize],
            ..Moment::default()
        }
    }

    fn moment_of_state<'a>(&self, state: &'a State) -> Moment<'a> {
        Moment { board: state.expect_board(), ..Moment::default() }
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
        self.state_of(&super::written(expr, settings, sources)?, &expr.span).map(Some)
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

    fn spelling(&self) -> Option<Spelling<'_>> {
        Some(Spelling::Board { width: self.frame.width as usize, height: self.frame.height as usize })
    }

    fn state_from_json(&self, json: &serde_json::Value) -> Reading {
        let words = json.as_str().unwrap_or_default().split_whitespace().filter(|word| *word != "/");
        let words: Vec<&str> = words.collect();
        if words.len() == self.labels.len() { self.state_from_words(&words) } else { Reading::Nonsense }
    }

    /// The words must be this puzzle's tiles, each once.
    fn state_from_words(&self, words: &[&str]) -> Reading {
        let board: Vec<u8> = words.iter().map_while(|word| self.tile(super::read::tile(word)?)).collect();
        let seen = board.iter().fold(0u128, |seen, tile| seen | 1 << tile);
        if seen.count_ones() as usize == self.labels.len() {
            Reading::State(State::Board(board.into()))
        } else {
            Reading::Nonsense
        }
    }

    fn move_reader<'a>(&'a self, tokens: &'a Tokens) -> MoveReader<'a> {
        compass::move_reader(&self.moves, tokens)
    }

    fn is_spelling_of(&self, word: &str, name: &str) -> bool {
        compass::is_spelling_of(&self.moves, word, name)
    }

    fn instead_of_move(&self, word: &str) -> Option<Vec<String>> {
        compass::instead_of(&self.moves, word)
    }
}

impl Tools for Puzzle {
    /// The goal stays, as a handout that sends it may still promise what it is.
    fn sketch(&self, brief: &Brief) -> Option<Sketched> {
        let with_two_tiles_swapped = |state: &State| {
            let mut board = state.expect_board().to_vec();
            let first = if Self::blank_of(&board) < 2 { 2 } else { 0 };
            board.swap(first, first + 1);
            State::Board(board.into())
        };
        Some(Walk::of_boards(brief.examples, with_two_tiles_swapped))
    }

    fn stated(&self, aspect: Aspect) -> Option<String> {
        match aspect {
            Aspect::Mover | Aspect::MoveOrder => Some(Self::moves_line(self.names_blank, &self.moves)),
            Aspect::CountBlank => Some(self.counts_blank.to_string()),
            Aspect::Coordinates | Aspect::Corners | Aspect::Walls | Aspect::Distance => None,
        }
    }

    fn rivals(&self, aspect: Aspect) -> Vec<String> {
        match aspect {
            Aspect::Mover => vec![Self::moves_line(!self.names_blank, &self.moves)],
            Aspect::MoveOrder => compass::orders(&self.moves)
                .into_iter()
                .map(|order| Self::moves_line(self.names_blank, order))
                .collect(),
            Aspect::Distance => ["manhattan", "misplaced", "euclidean"].map(String::from).into(),
            Aspect::CountBlank => vec![(!self.counts_blank).to_string()],
            Aspect::Coordinates | Aspect::Corners | Aspect::Walls => Vec::new(),
        }
    }
}
