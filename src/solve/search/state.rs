//! The states of every world.

use std::sync::Arc;

use crate::lang::expr::Value;

/// A state of any world, in the unpacked form that everything outside the engines uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    /// A cell or a node, by its index.
    Place(u32),
    /// Tiles in reading order, each by its rank among the tiles. The blank is 0.
    Board(Arc<[u8]>),
    /// A state that has variables.
    Parts(Arc<StateParts>),
}

/// The contents of a state with variables: its place, if the world has places, and their values.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateParts {
    pub place: Option<u32>,
    /// In the order of the variables.
    pub values: Box<[Value]>,
}

impl State {
    /// Without variables, a state is just its place.
    #[inline]
    pub fn new(place: Option<u32>, values: Vec<Value>) -> Self {
        match place {
            Some(place) if values.is_empty() => Self::Place(place),
            _ => Self::Parts(Arc::new(StateParts { place, values: values.into() })),
        }
    }

    pub fn place(&self) -> Option<u32> {
        match self {
            Self::Place(place) => Some(*place),
            Self::Board(_) => None,
            Self::Parts(parts) => parts.place,
        }
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Self::Parts(parts) => &parts.values,
            Self::Place(_) | Self::Board(_) => &[],
        }
    }

    /// The state without its variables. One that has no place stays whole.
    pub fn bare(&self) -> Self {
        self.place().map_or_else(|| self.clone(), Self::Place)
    }

    /// Whether it is `written`, which as a place alone stands for any state at that place.
    pub fn matches(&self, written: &Self) -> bool {
        match written {
            Self::Place(place) => self.place() == Some(*place),
            Self::Board(_) | Self::Parts(_) => self == written,
        }
    }

    /// The place of a grid's or a graph's state. Panics on any other.
    #[inline]
    pub fn expect_place(&self) -> u32 {
        self.place().expect("a grid's or a graph's state has a place")
    }

    /// The tiles of a puzzle's state. Panics on any other.
    pub fn expect_board(&self) -> &[u8] {
        match self {
            Self::Board(board) => board,
            Self::Place(_) | Self::Parts(_) => panic!("a puzzle's state is a board"),
        }
    }

    /// Bytes that the state holds outside itself.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Place(_) => 0,
            Self::Board(board) => (board.len() + 24).next_multiple_of(16),
            Self::Parts(parts) => 64 + parts.values.iter().map(Value::bytes).sum::<usize>(),
        }
    }
}
