//! What an expression can read from a world, and how it is read.

use std::sync::Arc;

use super::{Direction, Frame, Space};
use crate::expr::{Fault, Term, Value, fault};
use crate::number::Number;
use crate::search::{State, Visit};
use crate::source::Diagnostic;
use crate::source::wording::quote;

#[derive(Clone, Debug)]
pub enum Input {
    Cell(Role, Field),
    /// From `here` to `goal`.
    Distance(Distance),
    /// Whether the move is a step in this direction. On a board, it is the blank's.
    Heading(Direction),
    Jump(u32),
    Diagonal,
    TileValue,
    Weight,
    /// A term added up over the tiles.
    Sum(Arc<Term<Input>>),
    Conflicts,
    IsBoard(State),
    G,
    H,
    F,
    Depth,
    /// The number of an expansion.
    Count,
    StateText,
}

/// Only the input that long tables switch on has to be recognised.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Cell(role, field), Self::Cell(same_role, same_field)) if (role, field) == (same_role, same_field))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    From,
    To,
    Here,
    Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    X,
    Y,
    Row,
    Col,
    Text,
    Value,
    /// Has no name in the language: states are compared by it.
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Dx,
    Dy,
    Steps(Direction),
    Manhattan,
    Euclidean,
    Chebyshev,
    Octile,
    Misplaced,
}

/// The move, state or expansion that an expression is evaluated on. Each fills in what it has.
#[derive(Clone, Copy, Default)]
pub struct Moment<'a> {
    /// A move's ends; for a state, `here` and `goal`.
    pub places: [u32; 2],
    pub via: u32,
    pub tile: u8,
    /// On a board, sums run over these tiles only. Others are 0.
    pub board: &'a [u8],
    pub visit: Option<&'a Visit>,
    pub count: u64,
    pub state_text: &'a str,
}

impl<'a> Moment<'a> {
    pub fn of_visit(visit: &'a Visit) -> Self {
        Self { places: [visit.state.place(); 2], visit: Some(visit), ..Self::default() }
    }

    #[inline]
    pub fn read(&self, space: &'a Space, input: &Input) -> Result<Value<'a>, Fault> {
        let of_visit = |part: fn(&Visit) -> Number| Value::Number(self.visit.map_or(Number::ZERO, part));
        let step = || &space.listed_moves()[self.via as usize];
        Ok(match (input, space) {
            (Input::Cell(role, field), _) => {
                cell_field(space, self.places[usize::from(matches!(role, Role::To | Role::Goal))], *field)?
            }
            (Input::Distance(distance), Space::Grid(grid)) => Value::Number(distance.between(&grid.frame, self.places)),
            (Input::Distance(distance), Space::Puzzle(puzzle)) => {
                Value::Number(distance.between(&puzzle.frame, self.places))
            }
            (Input::Heading(direction), Space::Puzzle(puzzle)) => {
                Value::Bool(puzzle.blank_step(self.via) == *direction)
            }
            (Input::Heading(direction), _) => Value::Bool(step().step == *direction && !step().is_jump),
            (Input::Jump(jump), _) => Value::Bool(self.via == *jump),
            (Input::Diagonal, _) => Value::Bool(step().is_diagonal()),
            (Input::Weight, Space::Graph(graph)) => Value::Number(graph.edge(self.places[0], self.via).weight),
            (Input::TileValue, Space::Puzzle(puzzle)) => Value::number(puzzle.labels[usize::from(self.tile)]),
            (Input::Sum(term), Space::Puzzle(puzzle)) => Value::Number(self.sum(space, &puzzle.homes, term)?),
            (Input::Conflicts, Space::Puzzle(puzzle)) => Value::number(puzzle.conflicts(self.board)),
            (Input::IsBoard(board), _) => Value::Bool(board.board() == self.board),
            (Input::G, _) => of_visit(|visit| visit.g),
            (Input::H, _) => of_visit(|visit| visit.h),
            (Input::F, _) => of_visit(Visit::f),
            (Input::Depth, _) => of_visit(|visit| visit.depth.into()),
            (Input::Count, _) => Value::number(self.count),
            (Input::StateText, _) => Value::Text(self.state_text),
            _ => return Err(fault("this name has no meaning in this world")),
        })
    }

    fn sum(&self, space: &Space, homes: &[u32], term: &Term<Input>) -> Result<Number, Fault> {
        let mut total = Number::ZERO;
        for (place, &tile) in self.board.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            let moment = Moment { places: [place as u32, homes[usize::from(tile)]], tile, ..Moment::default() };
            total = total + term.number(&|input| moment.read(space, input))?;
        }
        if total.in_range() { Ok(total) } else { Err(fault("a sum is too large (beyond 2^53)")) }
    }
}

#[inline]
fn cell_field(space: &Space, place: u32, field: Field) -> Result<Value<'_>, Fault> {
    Ok(match (field, space, space.frame()) {
        (Field::Value, Space::Grid(grid), _) => Value::Number(grid.value(place).ok_or_else(|| {
            let text = grid.map.text(place);
            let error = Diagnostic::error(format!("{} at {} has no value", quote(text), grid.frame.show(place)));
            let help = format!("give it one: `values {{ {} => 1 }}`", crate::source::Text::literal(text));
            grid.point_at(error, place, "no value").help(help)
        })?),
        (Field::Text, Space::Grid(grid), _) => Value::Text(grid.map.text(place)),
        (Field::Text, Space::Graph(graph), _) => Value::Text(graph.name(place)),
        (Field::X, _, Some(frame)) => Value::number(frame.x_y(place).0),
        (Field::Y, _, Some(frame)) => Value::number(frame.x_y(place).1),
        (Field::Col, _, Some(frame)) => Value::number(frame.col_row(place).0 + frame.coordinates.origin),
        (Field::Row, _, Some(frame)) => Value::number(frame.col_row(place).1 + frame.coordinates.origin),
        _ => Value::number(place),
    })
}

impl Distance {
    fn between(self, frame: &Frame, [here, goal]: [u32; 2]) -> Number {
        let ((col, row), (goal_col, goal_row)) = (frame.col_row(here), frame.col_row(goal));
        let (right, down) = (i64::from(goal_col) - i64::from(col), i64::from(goal_row) - i64::from(row));
        let (dx, dy) = (right.abs(), down.abs());
        match self {
            Self::Dx => dx.into(),
            Self::Dy => dy.into(),
            Self::Steps(way) => (right * way.right + down * way.down).max(0).into(),
            Self::Manhattan => (dx + dy).into(),
            Self::Euclidean => Number::from(dx * dx + dy * dy).sqrt(),
            Self::Chebyshev => dx.max(dy).into(),
            Self::Octile => Number::from((dx - dy).abs()) + Number::ROOT_TWO * dx.min(dy).into(),
            Self::Misplaced => u32::from(here != goal).into(),
        }
    }
}
