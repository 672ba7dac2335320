//! What an expression can read from a world, and how it is read.

use std::sync::Arc;

use super::direction::Direction;
use super::frame::CoordinateFrame;

use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Type, Value, fault};
use crate::solve::search::{State, Visit};

#[derive(Clone)]
pub enum Input {
    Cell(CellRole, CellField),
    /// From `here` to `goal`.
    Distance(Distance),
    /// Whether the move is a step in this direction. On a board, it is the blank's.
    Heading(Direction),
    Jump(u32),
    Diagonal,
    /// The step's compass name, or the jump's name.
    Direction,
    TileValue,
    Weight,
    /// The tiles in reading order.
    Board,
    /// By its index among the run's variables.
    Variable(usize),
    /// A declared move's parameter, by its index.
    Parameter(usize),
    /// What only `arguments` and `input` have.
    Sent(SentValue),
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

#[derive(Clone)]
pub enum SentValue {
    Starts,
    Goals,
    /// The names of the cases that are sent together.
    Cases,
    Edges {
        as_written: bool,
    },
    /// Text in lines or, if there is a separator, on one.
    LaidOut(SentText, Option<String>),
}

/// What is sent in a layout of its own.
#[derive(Clone)]
pub enum SentText {
    /// The map, or the edges.
    World,
    Estimates,
    Starts,
    Goals,
}

/// Only the inputs that long tables switch on have to be recognised.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Cell(role, field), Self::Cell(same_role, same_field)) => (role, field) == (same_role, same_field),
            (Self::Variable(index), Self::Variable(same_index)) => index == same_index,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellRole {
    From,
    To,
    Here,
    Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellField {
    X,
    Y,
    Row,
    Col,
    Text,
    Value,
    /// The cell or the node itself.
    Whole,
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
pub struct EvalContext<'a> {
    /// A move's ends; for a state, `here` and `goal`.
    pub places: [u32; 2],
    pub via: u32,
    pub tile: u8,
    /// On a board, sums run over these tiles only. Others are 0.
    pub board: &'a [u8],
    pub variables: &'a [Value],
    pub parameters: &'a [Value],
    pub visit: Option<&'a Visit>,
    pub count: u64,
    pub state_text: &'a str,
}

impl Input {
    /// For a world that is asked for another's name, which no vocabulary gives out.
    pub(super) fn foreign(&self) -> Fault {
        fault("this name has no meaning in this world")
    }
}

impl CellField {
    /// Those that are written after a point.
    pub const NAMED: [Self; 6] = [Self::X, Self::Y, Self::Row, Self::Col, Self::Value, Self::Text];
    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Row => "row",
            Self::Col => "col",
            Self::Text => "text",
            Self::Value => "value",
            Self::Whole => "",
        }
    }

    pub fn kind(self) -> Type {
        if self == Self::Text { Type::Text } else { Type::Number }
    }
}

impl<'a> EvalContext<'a> {
    #[inline]
    pub fn place(&self, role: CellRole) -> u32 {
        match role {
            CellRole::From | CellRole::Here => self.places[0],
            CellRole::To | CellRole::Goal => self.places[1],
        }
    }

    /// What a map and a board have in common.
    #[inline]
    pub(super) fn read_in_frame(&self, frame: &CoordinateFrame, input: &Input) -> Result<Value, Fault> {
        let origin = frame.coordinates.origin;
        Ok(Value::Number(match *input {
            Input::Cell(role, CellField::X) => frame.x_y(self.place(role)).0.into(),
            Input::Cell(role, CellField::Y) => frame.x_y(self.place(role)).1.into(),
            Input::Cell(role, CellField::Col) => (frame.col_row(self.place(role)).0 + origin).into(),
            Input::Cell(role, CellField::Row) => (frame.col_row(self.place(role)).1 + origin).into(),
            Input::Cell(role, CellField::Whole) => return Ok(frame.value_of(self.place(role))),
            Input::Distance(distance) => {
                let ((col, row), (goal_col, goal_row)) = (frame.col_row(self.places[0]), frame.col_row(self.places[1]));
                distance.of(Direction {
                    right: i64::from(goal_col) - i64::from(col),
                    down: i64::from(goal_row) - i64::from(row),
                })
            }
            _ => return Err(input.foreign()),
        }))
    }
}

impl Distance {
    pub const NAMED: [(&str, Self); 6] = [
        ("manhattan", Self::Manhattan),
        ("euclidean", Self::Euclidean),
        ("chebyshev", Self::Chebyshev),
        ("octile", Self::Octile),
        ("dx", Self::Dx),
        ("dy", Self::Dy),
    ];

    /// The names of those that are a whole heuristic on a map.
    pub fn of_places() -> Vec<String> {
        ["manhattan", "euclidean", "chebyshev", "octile"].map(String::from).into()
    }

    #[inline]
    pub fn of(self, Direction { right, down }: Direction) -> Number {
        let (dx, dy) = (right.abs(), down.abs());
        match self {
            Self::Dx => dx.into(),
            Self::Dy => dy.into(),
            Self::Steps(way) => (right * way.right + down * way.down).max(0).into(),
            Self::Manhattan => (dx + dy).into(),
            Self::Euclidean => (Number::from(dx) * dx.into() + Number::from(dy) * dy.into()).sqrt(),
            Self::Chebyshev => dx.max(dy).into(),
            Self::Octile => Number::from((dx - dy).abs()) + Number::ROOT_TWO * dx.min(dy).into(),
            Self::Misplaced => u32::from(dx + dy > 0).into(),
        }
    }

    /// The same between two points, with y going up.
    pub fn between(self, [from_x, from_y]: [Number; 2], [to_x, to_y]: [Number; 2]) -> Number {
        let (right, down) = (to_x - from_x, from_y - to_y);
        let (dx, dy) = (right.abs(), down.abs());
        match self {
            Self::Dx => dx,
            Self::Dy => dy,
            Self::Steps(way) => (right * way.right.into() + down * way.down.into()).max(Number::ZERO),
            Self::Manhattan => dx + dy,
            Self::Euclidean => (dx * dx + dy * dy).sqrt(),
            Self::Chebyshev => dx.max(dy),
            Self::Octile => (dx - dy).abs() + Number::ROOT_TWO * dx.min(dy),
            Self::Misplaced => u32::from(dx + dy > Number::ZERO).into(),
        }
    }
}
