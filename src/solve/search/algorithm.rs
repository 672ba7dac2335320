//! The values of `search`, and the one table of what each of them does.

use super::traits::{Entry, World};
use crate::base::number::Number;

/// A value of the setting `search`. Other code asks for its properties, and not which one it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    AStar,
    UniformCost,
    Greedy,
    BreadthFirst,
    DepthFirst,
    IdaStar,
    IterativeDeepening,
    Beam,
}

/// What a search orders its entries by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    LeastF,
    LeastG,
    LeastH,
    Shallowest,
    Deepest,
    ShallowestThenLeastH,
}

/// An entry's place in the order of `search`. The least comes first, and entries of equal rank are tied.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub first: Number,
    /// It decides where `first` is equal. Only a beam search has one that is not 0.
    pub second: Number,
}

/// The bound that a search raises from one round to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deepening {
    /// There is one round, and no bound.
    None,
    /// Each round is an ordinary search with a depth limit.
    Depth,
    /// Each round is a recursion, which keeps no frontier.
    F,
}

/// What the path of a search is best in. Under [`Ranking::LeastF`], that needs an admissible heuristic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    Cheapest,
    FewestMoves,
    None,
}

/// One row of the table of algorithms.
struct Properties(Ranking, Deepening, Objective);

impl Algorithm {
    pub const NAMED: [(&str, Self); 8] = [
        ("astar", Self::AStar),
        ("uniform_cost", Self::UniformCost),
        ("greedy", Self::Greedy),
        ("breadth_first", Self::BreadthFirst),
        ("depth_first", Self::DepthFirst),
        ("ida_star", Self::IdaStar),
        ("iterative_deepening", Self::IterativeDeepening),
        ("beam", Self::Beam),
    ];

    #[inline(always)]
    fn properties(self) -> Properties {
        match self {
            Self::AStar => Properties(Ranking::LeastF, Deepening::None, Objective::Cheapest),
            Self::UniformCost => Properties(Ranking::LeastG, Deepening::None, Objective::Cheapest),
            Self::Greedy => Properties(Ranking::LeastH, Deepening::None, Objective::None),
            Self::BreadthFirst => Properties(Ranking::Shallowest, Deepening::None, Objective::FewestMoves),
            Self::DepthFirst => Properties(Ranking::Deepest, Deepening::None, Objective::None),
            Self::IdaStar => Properties(Ranking::LeastF, Deepening::F, Objective::Cheapest),
            Self::IterativeDeepening => Properties(Ranking::Deepest, Deepening::Depth, Objective::FewestMoves),
            Self::Beam => Properties(Ranking::ShallowestThenLeastH, Deepening::None, Objective::None),
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    #[inline(always)]
    pub fn ranking(self) -> Ranking {
        self.properties().0
    }

    pub fn deepening(self) -> Deepening {
        self.properties().1
    }

    pub fn objective(self) -> Objective {
        self.properties().2
    }

    /// Only a search that keeps a frontier has ties to break.
    pub fn keeps_frontier(self) -> bool {
        self.deepening() != Deepening::F
    }

    pub fn deepens_by_depth(self) -> bool {
        self.deepening() == Deepening::Depth
    }

    pub fn needs_heuristic(self) -> bool {
        matches!(self.ranking(), Ranking::LeastF | Ranking::LeastH | Ranking::ShallowestThenLeastH)
    }

    pub fn takes_deepest(self) -> bool {
        self.ranking() == Ranking::Deepest
    }

    /// Whether it is written with a width, and expands only so many entries of each depth.
    pub fn has_beam(self) -> bool {
        self.ranking() == Ranking::ShallowestThenLeastH
    }

    /// The names of the numbers in its [`Rank`].
    pub fn rank_names(self) -> &'static [&'static str] {
        match self.ranking() {
            Ranking::LeastF => &["f"],
            Ranking::LeastG => &["g"],
            Ranking::LeastH => &["h"],
            Ranking::Shallowest | Ranking::Deepest => &["depth"],
            Ranking::ShallowestThenLeastH => &["depth", "h"],
        }
    }

    /// What entries are ordered by, as a sentence has it: "f", or "depth and h".
    pub fn rank_name(self) -> String {
        self.rank_names().join(" and ")
    }

    #[inline]
    pub fn rank(self, g: Number, h: Number, depth: u32) -> Rank {
        let (first, second) = match self.ranking() {
            Ranking::LeastF => (g + h, Number::ZERO),
            Ranking::LeastG => (g, Number::ZERO),
            Ranking::LeastH => (h, Number::ZERO),
            Ranking::Shallowest => (depth.into(), Number::ZERO),
            Ranking::Deepest => (-Number::from(depth), Number::ZERO),
            Ranking::ShallowestThenLeastH => (depth.into(), h),
        };
        Rank { first, second }
    }

    /// Whether `entry` ranks strictly after `other`, tie keys aside.
    #[inline(always)]
    pub(super) fn comes_later<W: World>(self, world: &W, entry: &Entry<W>, other: &Entry<W>) -> bool {
        let rank = |g, h, depth| self.rank(world.exact_cost(g), world.exact_cost(h), depth);
        rank(entry.g, entry.h, entry.depth) > rank(other.g, other.h, other.depth)
    }
}
