//! Which widths and heights a made-up map may have.
//!
//! A program that is sent `{width}` and then the rows of a square may read as many rows as that number says.
//! So what all the examples share is kept, unless the input says it.

use crate::solve::world::made_up::{SentLayout, SentSizes};

/// A limit on the width and the height of a made-up map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SizeRule {
    Any,
    Square,
    /// The first example's width, and any height.
    SameWidth,
    SameHeight,
    SameSize,
}

impl SizeRule {
    /// `examples` are the width and the height of each.
    pub fn of(examples: &[[u32; 2]], SentSizes { as_numbers, layout }: SentSizes) -> Self {
        let is_shared = |side: usize| examples.iter().all(|sides| sides[side] == examples[0][side]);
        let is_unsaid = |side: usize| is_shared(side) && !as_numbers[side];
        let are_square = examples.iter().all(|[width, height]| width == height);
        let has_no_number = as_numbers == [false; 2];
        match layout {
            _ if as_numbers == [true; 2] => Self::Any,
            SentLayout::OneLine | SentLayout::Other if is_unsaid(0) && is_unsaid(1) => Self::SameSize,
            _ if are_square => Self::Square,
            SentLayout::Lines if has_no_number => Self::Any,
            _ if is_unsaid(0) => Self::SameWidth,
            _ if is_unsaid(1) => Self::SameHeight,
            _ if has_no_number => Self::SameSize,
            _ => Self::Any,
        }
    }

    /// Whether a map may lose a column, a row, or both at once.
    pub fn allows_cut(self, cuts_column: bool, cuts_row: bool) -> bool {
        match self {
            Self::Any => true,
            Self::Square => cuts_column == cuts_row,
            Self::SameWidth => !cuts_column,
            Self::SameHeight => !cuts_row,
            Self::SameSize => false,
        }
    }

    /// What it keeps, and why.
    pub fn in_words(self) -> Option<&'static str> {
        match self {
            Self::Any => None,
            Self::Square => Some("the square shape, as every example has it and a program is not sent both sides"),
            Self::SameWidth => Some("the map's width, as every example has it and a program is not sent it"),
            Self::SameHeight => Some("the map's height, as every example has it and a program is not sent it"),
            Self::SameSize => Some("the map's size, as a program may take it for granted"),
        }
    }
}
