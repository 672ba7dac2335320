//! The conventions of a search, and their names.

use std::sync::Arc;

use super::algorithm::{Algorithm, Deepening};
use super::traits::{Cost, StateRecord, StateStatus, Visit};
use crate::base::number::Number;
use crate::lang::expr::Fault;

/// The settings that decide how a search runs, whatever the problem.
#[derive(Clone)]
pub struct Strategy {
    pub algorithm: Algorithm,
    pub ties: Vec<TieBreak>,
    /// Whether the newest entry wins when the keys do not decide.
    pub lifo: bool,
    pub duplicates: Duplicates,
    pub stop: StopRule,
    /// Whether taking the goal counts as an expansion.
    pub count_goal: bool,
    /// Whether a start counts as generated.
    pub count_start: bool,
    /// An entry at this depth is expanded, but gets no children.
    pub depth_limit: Option<u32>,
    /// The K of `search beam K`.
    pub beam_width: Option<u32>,
}

impl Default for Strategy {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::AStar,
            ties: Vec::new(),
            lifo: false,
            duplicates: Duplicates::SkipExpanded,
            stop: StopRule::AtExpansion,
            count_goal: true,
            count_start: false,
            depth_limit: None,
            beam_width: None,
        }
    }
}

impl Strategy {
    /// The value of its `search` line.
    pub fn search_name(&self) -> String {
        let name = self.algorithm.name();
        self.beam_width.map_or(name.into(), |width| format!("{name} {width}"))
    }
}

impl Algorithm {
    pub fn default_duplicates(self) -> Duplicates {
        match self.deepening() {
            Deepening::F => Duplicates::AllowExceptParent,
            Deepening::Depth => Duplicates::AllowExceptPath,
            Deepening::None => Duplicates::SkipExpanded,
        }
    }
}

/// One key of the setting `ties`, which orders entries of equal rank.
#[derive(Clone)]
pub struct TieBreak {
    pub key: TieKey,
    /// Whether the higher value is taken first.
    pub high: bool,
    /// As the file writes it: `low h`.
    pub text: String,
}

/// A compiled expression that gives an entry's tie key.
pub type TieFormula = dyn Fn(&Visit) -> Result<Number, Fault> + Send + Sync;

/// What a [`TieBreak`] compares.
#[derive(Clone)]
pub enum TieKey {
    G,
    H,
    Formula(Arc<TieFormula>),
    State,
    /// The states from the start to the entry, in dictionary order.
    Path,
    /// The index of the move that led to the entry.
    Move,
}

/// A value of the setting `duplicates`: what happens to a child whose state has been seen. docs/language/search.md defines
/// each.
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
    pub(super) fn admits<C: Cost>(self, known: StateRecord<C>, g: C) -> bool {
        let is_new = known.status == StateStatus::Unseen;
        match self {
            Self::Replace | Self::ReplaceInPlace => is_new | ((known.status == StateStatus::Waiting) & (g < known.g)),
            Self::SkipExpanded => known.status != StateStatus::Expanded,
            Self::KeepFirst => is_new,
            Self::Reopen | Self::Reached => is_new | (g < known.g),
            Self::Allow | Self::AllowExceptParent | Self::AllowExceptPath | Self::SkipWhenTaken => true,
        }
    }

    /// Whether a waiting entry with cost `g` has been removed for a cheaper one.
    #[inline(always)]
    pub(super) fn has_removed<C: Cost>(self, known: StateRecord<C>, g: C) -> bool {
        self.removes() && g != known.g
    }

    /// Whether an entry is dropped when it is taken, given what is known of its state.
    #[inline(always)]
    pub(super) fn drops<C>(self, known: StateRecord<C>) -> bool {
        self.drops_copies() && known.status == StateStatus::Expanded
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

/// A value of the setting `stop`: when a goal ends the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopRule {
    AtExpansion,
    AtGeneration,
    /// Once the entries that rank with the goal have been expanded too.
    AfterTies,
}

impl StopRule {
    pub const NAMED: [(&str, Self); 3] =
        [("at_expansion", Self::AtExpansion), ("at_generation", Self::AtGeneration), ("after_ties", Self::AfterTies)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
