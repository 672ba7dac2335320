//! What a made-up world has to keep to.

use super::endpoints::EndpointLine;
use super::example::Example;
use crate::lang::syntax::{Expr, Key, Setting};

/// A request for a made-up world, with all that it has to keep to.
pub struct PartRequest<'a> {
    /// The problems to imitate, which share their rules. What is not made up comes from the first.
    pub examples: &'a [Example<'a>],
    /// Which of `start` and `goal` may be other places.
    pub free_endpoints: &'a [Key],
    /// A program is told the size in a way that would not follow a change.
    pub keeps_size: bool,
    /// It is for a version of a written question, and keeps all that docs/guides/sheets.md lists.
    pub is_version: bool,
    /// `None` unless a program gets the problem, and so may know nothing of what no example has.
    pub sent: Option<SentSizes>,
    /// What a made-up table of h has to guarantee.
    pub guarantee: HeuristicGuarantee,
}

/// A property that a heuristic is known to have. The strongest is last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HeuristicGuarantee {
    Nothing,
    Admissible,
    Consistent,
}

/// What a program's input says of a world's two sizes: a map's width and height, or a graph's nodes and edges.
#[derive(Clone, Copy)]
pub struct SentSizes {
    /// Whether each of the two is sent as a number.
    pub as_numbers: [bool; 2],
    pub layout: SentLayout,
}

/// How a map's rows or a graph's edges are sent.
#[derive(Clone, Copy, PartialEq)]
pub enum SentLayout {
    /// Each on a line, so that a program can count them.
    Lines,
    OneLine,
    /// In a layout of the instructor's own, or not at all.
    Other,
}

impl PartRequest<'_> {
    pub fn first_example(&self) -> Example<'_> {
        self.examples[0]
    }

    /// The `start` and `goal` lines to make up: those that are free, and that name their places one by one.
    pub fn endpoint_lines(&self) -> Vec<EndpointLine> {
        let named = self.free_endpoints.iter().filter(|key| self.first_example().names_places(key));
        named.filter_map(|key| EndpointLine::new(key, self.examples)).collect()
    }

    /// Every expression, with all its parts, of the settings that are not `replaced`.
    pub fn kept_exprs(&self, replaced: &[Key]) -> Vec<&Expr> {
        let kept = self.examples[0].settings.iter().filter(|setting| !replaced.contains(&setting.key));
        kept.flat_map(Setting::exprs).flat_map(Expr::descendants).collect()
    }
}
