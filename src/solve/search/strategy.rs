//! The conventions of a search, and their names.

use std::sync::Arc;

use super::traits::{Cost, Entry, Known, Stage, Visit, World};
use crate::base::number::Number;
use crate::lang::expr::Fault;

/// The conventions of one search.
#[derive(Clone)]
pub struct Strategy {
    pub algorithm: Algorithm,
    pub ties: Vec<Tie>,
    /// Whether the newest entry wins when the keys do not decide.
    pub lifo: bool,
    pub duplicates: Duplicates,
    pub stop: Stop,
    pub count_goal: bool,
    pub count_start: bool,
    /// An entry at this depth is expanded, but gets no children.
    pub depth_limit: Option<u32>,
}

impl Default for Strategy {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::AStar,
            ties: Vec::new(),
            lifo: false,
            duplicates: Duplicates::SkipExpanded,
            stop: Stop::AtExpansion,
            count_goal: true,
            count_start: false,
            depth_limit: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    AStar,
    UniformCost,
    Greedy,
    BreadthFirst,
    DepthFirst,
    IdaStar,
    IterativeDeepening,
}

impl Algorithm {
    pub const NAMED: [(&str, Self); 7] = [
        ("astar", Self::AStar),
        ("uniform_cost", Self::UniformCost),
        ("greedy", Self::Greedy),
        ("breadth_first", Self::BreadthFirst),
        ("depth_first", Self::DepthFirst),
        ("ida_star", Self::IdaStar),
        ("iterative_deepening", Self::IterativeDeepening),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub fn needs_heuristic(self) -> bool {
        matches!(self, Self::AStar | Self::Greedy | Self::IdaStar)
    }

    pub fn takes_deepest(self) -> bool {
        matches!(self, Self::DepthFirst | Self::IterativeDeepening)
    }

    pub fn default_duplicates(self) -> Duplicates {
        match self {
            Self::IdaStar => Duplicates::AllowExceptParent,
            Self::IterativeDeepening => Duplicates::AllowExceptPath,
            Self::AStar | Self::UniformCost | Self::Greedy | Self::BreadthFirst | Self::DepthFirst => {
                Duplicates::SkipExpanded
            }
        }
    }

    /// The name of what entries are ordered by.
    pub fn measure(self) -> &'static str {
        match self {
            Self::AStar | Self::IdaStar => "f",
            Self::UniformCost => "g",
            Self::Greedy => "h",
            Self::BreadthFirst | Self::DepthFirst | Self::IterativeDeepening => "depth",
        }
    }

    /// The number by which entries are ordered: the least comes first.
    pub fn rank(self, g: Number, h: Number, depth: u32) -> Number {
        match self {
            Self::AStar | Self::IdaStar => g + h,
            Self::UniformCost => g,
            Self::Greedy => h,
            Self::BreadthFirst => depth.into(),
            Self::DepthFirst | Self::IterativeDeepening => -Number::from(depth),
        }
    }

    #[inline(always)]
    pub(super) fn comes_later<W: World>(self, world: &W, entry: &Entry<W>, other: &Entry<W>) -> bool {
        let rank = |g, h, depth| self.rank(world.exact_cost(g), world.exact_cost(h), depth);
        rank(entry.g, entry.h, entry.depth) > rank(other.g, other.h, other.depth)
    }
}

#[derive(Clone)]
pub struct Tie {
    pub key: TieKey,
    pub high: bool,
    /// As the file writes it: `low h`.
    pub text: String,
}

pub type TieFormula = dyn Fn(&Visit) -> Result<Number, Fault> + Send + Sync;

#[derive(Clone)]
pub enum TieKey {
    G,
    H,
    Formula(Arc<TieFormula>),
    State,
    Path,
    Move,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicates {
    SkipExpanded,
    KeepFirst,
    Replace,
    ReplaceInPlace,
    Reopen,
    Reached,
    Allow,
    AllowExceptParent,
    AllowExceptPath,
    SkipWhenTaken,
}

impl Duplicates {
    pub const NAMED: [(&str, Self); 10] = [
        ("skip_expanded", Self::SkipExpanded),
        ("keep_first", Self::KeepFirst),
        ("replace", Self::Replace),
        ("replace_in_place", Self::ReplaceInPlace),
        ("reopen", Self::Reopen),
        ("reached", Self::Reached),
        ("allow", Self::Allow),
        ("allow except parent", Self::AllowExceptParent),
        ("allow except path", Self::AllowExceptPath),
        ("skip_when_taken", Self::SkipWhenTaken),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Whether a child with cost `g` is added, given what is known of its state.
    ///
    /// `|` and `&` leave one branch that cannot be predicted, where `||` and `&&` would leave three.
    #[inline(always)]
    pub(super) fn admits<C: Cost>(self, known: Known<C>, g: C) -> bool {
        let is_new = known.stage == Stage::Unseen;
        match self {
            Self::Replace | Self::ReplaceInPlace => is_new | ((known.stage == Stage::Waiting) & (g < known.g)),
            Self::SkipExpanded => known.stage != Stage::Expanded,
            Self::KeepFirst => is_new,
            Self::Reopen | Self::Reached => is_new | (g < known.g),
            Self::Allow | Self::AllowExceptParent | Self::AllowExceptPath | Self::SkipWhenTaken => true,
        }
    }

    /// Whether a waiting entry with cost `g` has been removed for a cheaper one.
    #[inline(always)]
    pub(super) fn has_removed<C: Cost>(self, known: Known<C>, g: C) -> bool {
        self.removes() && g != known.g
    }

    /// Whether an entry is dropped when it is taken, given what is known of its state.
    #[inline(always)]
    pub(super) fn drops<C>(self, known: Known<C>) -> bool {
        self.drops_copies() && known.stage == Stage::Expanded
    }

    /// Whether adding a child removes the waiting entry of its state.
    #[inline]
    pub fn removes(self) -> bool {
        matches!(self, Self::Replace | Self::ReplaceInPlace | Self::Reopen)
    }

    /// Whether an entry of an expanded state is dropped when it is taken.
    #[inline]
    pub fn drops_copies(self) -> bool {
        matches!(self, Self::SkipExpanded | Self::SkipWhenTaken)
    }

    pub fn is_tree_search(self) -> bool {
        matches!(self, Self::Allow | Self::AllowExceptParent | Self::AllowExceptPath)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    AtExpansion,
    AtGeneration,
    AfterTies,
}

impl Stop {
    pub const NAMED: [(&str, Self); 3] =
        [("at_expansion", Self::AtExpansion), ("at_generation", Self::AtGeneration), ("after_ties", Self::AfterTies)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
