//! A value as a program has it: a few registers, and what they mean.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::number::Number;
use crate::lang::expr::Value;
use crate::solve::engine::general::builder::{FALSE, Register, TRUE};
use crate::solve::world::{Direction, Distance};

#[derive(Clone)]
pub enum Symbol {
    /// The same in every state.
    Known(Value),
    Number(Fraction),
    Length(Length),
    Bool(Register),
    Cell(SymbolicCell),
    /// By its index.
    Node(Register),
    /// By its place in a book: a text, or a number that is no simple fraction.
    OneOf(Register, TextPool),
    List(Rc<SymbolicList>),
    Set(Rc<SymbolicSet>),
}

/// It has each text once.
pub type TextPool = Arc<[Value]>;

/// Values in the order in which they were met, so that more can be added and none changes its place.
pub type ValuePool = Rc<IndexSet<Value, FxBuildHasher>>;

#[derive(Clone, Copy)]
pub struct Fraction {
    pub top: Register,
    /// More than 0.
    pub bottom: i64,
}

/// A multiple of a distance that has a root in it.
#[derive(Clone, Copy)]
pub struct Length {
    pub distance: Distance,
    /// How far it goes along each axis: from 0 to `MOST_IN_SIDE`.
    pub sides: [Register; 2],
    /// More than 0.
    pub factor: Number,
}

impl Length {
    /// The sum of two such squares is exact in a float.
    pub const MOST_IN_SIDE: i64 = 1 << 25;

    #[inline]
    pub fn measure(distance: Distance, [right, down]: [i64; 2], factor: Number) -> Number {
        let length = match distance {
            Distance::Euclidean => Number::from(right * right + down * down).sqrt(),
            _ => distance.of(Direction { right, down }),
        };
        if factor.is_exactly_whole() && factor == Number::ONE { length } else { length * factor }
    }
}

/// By the way to it from the top left cell.
#[derive(Clone, Copy)]
pub struct SymbolicCell {
    pub right: Register,
    pub down: Register,
    /// In reading order, if it is on the map.
    pub index: Register,
    /// Whether it is known to be on the map and no wall, as `here` and `to` are.
    pub is_open: bool,
}

/// All the items that it may have, in order.
pub struct SymbolicList {
    pub items: Vec<SymbolicItem>,
    pub length: Register,
}

#[derive(Clone)]
pub struct SymbolicItem {
    pub is_there: Register,
    /// Its index, if it is there.
    pub at: Register,
    pub value: Symbol,
}

/// A bit for each value that it may have.
pub struct SymbolicSet {
    pub universe: ValuePool,
    pub words: Vec<Register>,
}

pub const BITS_IN_SET_WORD: usize = 30;

impl Symbol {
    pub fn whole(top: Register) -> Self {
        Self::Number(Fraction { top, bottom: 1 })
    }

    pub fn is_text(&self) -> bool {
        match self {
            Self::Known(value) => matches!(value, Value::Text(_)),
            Self::OneOf(_, book) => matches!(book[0], Value::Text(_)),
            _ => false,
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::Known(Value::Set(_)))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Known(Value::List(_)))
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// As in the plain evaluator, what is no condition does not hold.
    pub fn as_condition(&self) -> Register {
        match self {
            Self::Bool(condition) => *condition,
            Self::Known(Value::Bool(true)) => TRUE,
            _ => FALSE,
        }
    }
}
