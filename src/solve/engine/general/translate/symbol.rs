//! A value as a program has it: a few registers, and what they mean.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::number::Number;
use crate::lang::expr::Value;
use crate::solve::engine::general::builder::{FALSE, Register, TRUE};
use crate::solve::world::{Direction, Distance};

/// The value of an expression during translation: a constant, or the registers that will hold it.
#[derive(Clone)]
pub enum Symbol {
    /// The same in every state.
    Known(Value),
    Number(Fraction),
    Length(Length),
    Bool(Register),
    Cell(SymbolicCell),
    /// A node of a graph, by its index.
    Node(Register),
    /// An index into a pool: a text, or a number that is no simple fraction.
    OneOf(Register, TextPool),
    /// A text, as the list of its characters.
    Letters(Rc<SymbolicList>),
    List(Rc<SymbolicList>),
    Set(Rc<SymbolicSet>),
}

/// The values that a [`Symbol::OneOf`] can have. No text is in it twice, though a number may be.
pub type TextPool = Arc<[Value]>;

/// Values in the order in which they were met, so that more can be added and none changes its place.
pub type ValuePool = Rc<IndexSet<Value, FxBuildHasher>>;

/// A number whose numerator, `top`, is in a register, and whose denominator, `bottom`, is a constant.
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

/// A cell in registers, as its offset from the top left cell. It may be off the map.
#[derive(Clone, Copy)]
pub struct SymbolicCell {
    pub right: Register,
    pub down: Register,
    /// In reading order, if it is on the map.
    pub index: Register,
    /// Whether it is known to be on the map and no wall, as `here` and `to` are.
    pub is_open: bool,
}

/// A list in registers: all the items that it may have, in order. Any of them may be absent.
pub struct SymbolicList {
    pub items: Vec<SymbolicItem>,
    pub length: Register,
}

/// One possible item of a [`SymbolicList`].
#[derive(Clone)]
pub struct SymbolicItem {
    pub is_there: Register,
    /// Its index, if it is there.
    pub at: Register,
    pub value: Symbol,
}

/// A set in registers, with a bit for each value of its `universe`.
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
            Self::OneOf(_, pool) => matches!(pool[0], Value::Text(_)),
            Self::Letters(_) => true,
            _ => false,
        }
    }

    pub fn is_letters(&self) -> bool {
        matches!(self, Self::Letters(_))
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
