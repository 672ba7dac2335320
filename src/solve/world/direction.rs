//! Compass directions, and the moves that go by them.

use std::ops::Neg;

use crate::base::source::Diagnostic;
use crate::lang::syntax::Word;

/// An offset between two cells, in columns to the right and rows down the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    pub right: i64,
    pub down: i64,
}

impl Direction {
    pub const NORTH: Self = Self { right: 0, down: -1 };
    pub const EAST: Self = Self { right: 1, down: 0 };
    pub const SOUTH: Self = Self { right: 0, down: 1 };
    pub const WEST: Self = Self { right: -1, down: 0 };

    /// The names that a file may use. The default moves come first, and the diagonals last.
    pub const NAMED: [(&str, Self); 12] = [
        ("north", Self::NORTH),
        ("east", Self::EAST),
        ("south", Self::SOUTH),
        ("west", Self::WEST),
        ("up", Self::NORTH),
        ("right", Self::EAST),
        ("down", Self::SOUTH),
        ("left", Self::WEST),
        ("northeast", Self { right: 1, down: -1 }),
        ("southeast", Self { right: 1, down: 1 }),
        ("southwest", Self { right: -1, down: 1 }),
        ("northwest", Self { right: -1, down: -1 }),
    ];
    pub const CLOCKWISE: [Self; 8] = [
        Self::NORTH,
        Self::NAMED[8].1,
        Self::EAST,
        Self::NAMED[9].1,
        Self::SOUTH,
        Self::NAMED[10].1,
        Self::WEST,
        Self::NAMED[11].1,
    ];
    const INITIALS: [&str; 12] = ["n", "e", "s", "w", "u", "r", "d", "l", "ne", "se", "sw", "nw"];

    /// The four straight directions, each under both its names.
    pub fn sides() -> &'static [(&'static str, Self)] {
        &Self::NAMED[..8]
    }

    pub fn defaults() -> &'static [(&'static str, Self)] {
        &Self::NAMED[..4]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|(_, direction)| *direction)
    }

    /// A direction in a list of moves: any of its names or initials, in any letter case.
    pub fn spelled(word: &str) -> Option<Self> {
        let mut spellings = Self::NAMED.iter().zip(Self::INITIALS);
        let found = spellings
            .find(|((name, _), initials)| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(initials));
        found.map(|((_, direction), _)| *direction)
    }

    /// How far it is turned clockwise from north, in eighths of a circle.
    pub fn eighths(self) -> usize {
        Self::CLOCKWISE.iter().position(|way| *way == self).expect("only a jump goes another way")
    }

    pub fn is_diagonal(self) -> bool {
        self.right != 0 && self.down != 0
    }
}

impl Neg for Direction {
    type Output = Self;

    fn neg(self) -> Self {
        Self { right: -self.right, down: -self.down }
    }
}

/// A move on a grid or a board. On a board, `step` is that of what `moves` names: blank or tile.
#[derive(Clone, Debug)]
pub struct CompassMove {
    pub name: String,
    pub step: Direction,
    /// Whether it is a named offset such as `knight(2 north, 1 east)`, and not one of the eight directions.
    pub is_jump: bool,
}

impl CompassMove {
    pub fn defaults() -> Vec<Self> {
        Direction::defaults().iter().map(|&(name, step)| Self { name: name.into(), step, is_jump: false }).collect()
    }

    pub fn is_diagonal(&self) -> bool {
        !self.is_jump && self.step.is_diagonal()
    }

    /// As `moves` lists it.
    pub fn written(&self) -> String {
        if !self.is_jump {
            return self.name.clone();
        }
        let Direction { right, down } = self.step;
        let (vertical, sideways) = (if down < 0 { "north" } else { "south" }, if right < 0 { "west" } else { "east" });
        format!("{}({} {vertical}, {} {sideways})", self.name, down.abs(), right.abs())
    }

    /// Adds this move, written at `word`, unless it is there already.
    pub fn add_to(self, moves: &mut Vec<Self>, word: &Word) -> Result<(), Diagnostic> {
        let is_same =
            |other: &&Self| other.name == self.name || (!other.is_jump && !self.is_jump && other.step == self.step);
        match moves.iter().find(is_same) {
            Some(other) if self.is_jump && other.step != self.step => {
                let error = Diagnostic::at(&word.span, format!("two jumps are called `{}`", self.name));
                Err(error
                    .help(format!("each jump takes a name of its own, such as `{0}1( )` and `{0}2( )`", self.name)))
            }
            Some(other) => Err(Diagnostic::at(&word.span, format!("the move `{}` is listed twice", other.name))),
            None => {
                moves.push(self);
                Ok(())
            }
        }
    }
}
