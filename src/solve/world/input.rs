//! The names that an expression can read from a world, and the state or move that they are read on.

use std::sync::Arc;

use super::direction::Direction;
use super::frame::CoordinateFrame;

use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Type, Value, fault};
use crate::solve::search::{State, Visit};

/// A name in an expression whose value depends on the state or the move, such as `to.x`, `weight` or `g`.
#[derive(Clone)]
pub enum Input {
    /// A place or a field of one, such as `to.x`. The place may also be a node.
    Cell(CellRole, CellField),
    /// From `here` to `goal`.
    Distance(Distance),
    /// Whether the move is a step in this direction. On a board, it is the blank's.
    Heading(Direction),
    /// Whether the move is the jump with this index among the grid's moves.
    Jump(u32),
    Diagonal,
    /// The step's compass name, or the jump's name.
    Direction,
    /// The number on a tile.
    TileValue,
    /// The weight of a graph's edge.
    Weight,
    /// The tiles in reading order.
    Board,
    /// A state variable, by its index among the run's.
    Variable(usize),
    /// A declared move's parameter, by its index.
    Parameter(usize),
    /// What only `arguments` and `input` have.
    Sent(SentValue),
    /// A term added up over the tiles.
    Sum(Arc<Term<Input>>),
    /// The linear conflicts of a board.
    Conflicts,
    /// Whether the state is this board.
    IsBoard(State),
    G,
    H,
    F,
    Depth,
    /// The number of an expansion.
    Count,
    /// The state as `print` shows it.
    StateText,
}

/// A name that only `arguments` and `input` have, for what is sent to a student's program.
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

/// A part of a problem that is sent as text in a fixed layout, such as the map for `{grid}`.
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

/// The place that a name refers to: an end of a move, the state's own place, or the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellRole {
    From,
    To,
    Here,
    Goal,
}

/// The part of a cell or a node that a name reads.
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

/// A built-in measure of the way from one place to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Dx,
    Dy,
    /// How far the goal lies in one direction, or 0: `steps.north`.
    Steps(Direction),
    Manhattan,
    Euclidean,
    Chebyshev,
    Octile,
    /// 1 if the two places differ, and otherwise 0.
    Misplaced,
}

/// The move, state or expansion that an expression is evaluated on. Fields that do not apply keep their defaults.
#[derive(Clone, Copy, Default)]
pub struct EvalContext<'a> {
    /// A move's ends; for a state, `here` and `goal`.
    pub places: [u32; 2],
    /// The index of a built-in move.
    pub via: u32,
    /// The tile that is moved, or that a sum has reached.
    pub tile: u8,
    /// On a board, sums run over these tiles only. Others are 0.
    pub board: &'a [u8],
    pub variables: &'a [Value],
    pub parameters: &'a [Value],
    pub visit: Option<&'a Visit>,
    /// The number of the expansion.
    pub count: u64,
    pub state_text: &'a str,
}

impl Input {
    /// The error for a name of another kind of world, which lowering never lets through.
    pub(super) fn foreign(&self) -> Fault {
        fault("this name has no meaning in this world")
    }
}

impl CellField {
    /// The fields that are written after a point.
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

    /// Reads the coordinates and distances, which a map and a board have in common.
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

    /// The distance across an offset between two cells.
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
