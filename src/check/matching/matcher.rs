//! Finds where a pattern matches a printout.
//!
//! The search is depth first, and takes the first way that leads to the end of the pattern. Two bits for each node and
//! token say how an earlier try went from there, so no token is read twice by one node, and the time is linear.

use std::ops::Range;

use smallvec::SmallVec;

use super::items::ItemReader;
use super::pattern::{PatternNode, PatternOp};
use super::printout::{Printout, Unreadable};

/// How closely the words of the output must follow the form's.
#[derive(Clone, Copy, PartialEq)]
pub enum Tolerance {
    SameWords,
    Misspellings,
    AnyWords,
}

/// One node of a match, and the tokens that it has read. It is small, as a long list has one for each item.
#[derive(Clone, Copy)]
pub struct Capture {
    node: u16,
    /// Which of the node's ways was taken.
    way: u8,
    start: u32,
    end: u32,
}

/// A place where the whole pattern matches, with what each node read there.
pub struct Match {
    pub span: Range<usize>,
    pub captures: Vec<Capture>,
}

/// Where a node found nothing that it could read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MatchStop {
    pub(super) node: usize,
    pub at: usize,
    /// Where the match would have begun.
    pub start: usize,
}

/// One way to go on from a node: the next node, and the tokens that are read on the way.
pub(super) type Transition = (usize, Range<usize>);
/// The ways to go on from a node, the preferred one first.
pub(super) type Transitions = SmallVec<[Transition; 3]>;

const FAILED: u8 = 1;
const MATCHED: u8 = 2;

/// Matches one pattern at many places of one printout, and remembers which tries have failed.
pub struct Matcher<'a> {
    pub(super) item_reader: &'a ItemReader<'a>,
    pub(super) printout: &'a Printout<'a>,
    pub(super) nodes: &'a [PatternNode<'a>],
    pub(super) tolerance: Tolerance,
    /// Whether a path of no moves may be printed as nothing at all.
    pub allows_no_moves: bool,
    /// Whether words that the form does not have may stand before a value.
    pub allows_other_words: bool,
    /// Whether `inf` is a number in a trace.
    pub allows_infinity: bool,
    /// Whether some tokens are left for this pattern.
    pub is_free: &'a dyn Fn(&Range<usize>) -> bool,
    /// By node, and then four tokens to a byte. Zeroed memory is not touched until it is used.
    outcomes: Vec<Vec<u8>>,
    pub(super) start: usize,
    /// The latest node of the pattern that stopped.
    pub(super) furthest: Option<MatchStop>,
    /// The last place where a label of the form stands without its value.
    pub missing_value: Option<MatchStop>,
}

impl Capture {
    pub fn node(self) -> usize {
        self.node.into()
    }

    pub fn tokens(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl<'a> Matcher<'a> {
    pub fn new(item_reader: &'a ItemReader<'a>, nodes: &'a [PatternNode<'a>], tolerance: Tolerance) -> Self {
        let printout = item_reader.printout;
        Self {
            item_reader,
            printout,
            nodes,
            tolerance,
            allows_no_moves: false,
            allows_other_words: tolerance == Tolerance::AnyWords,
            allows_infinity: false,
            is_free: &|_| true,
            outcomes: nodes.iter().map(|_| vec![0; printout.len() / 4 + 1]).collect(),
            start: 0,
            furthest: None,
            missing_value: None,
        }
    }

    /// The match that begins with the token `start`, unless it is only the end of one that was found before.
    /// Starts must be tried from left to right.
    pub fn match_at(&mut self, start: usize) -> Option<Match> {
        u16::try_from(self.nodes.len()).ok()?;
        self.start = start;
        let (mut captures, mut node, mut way) = (Vec::<Capture>::new(), 0, 0);
        loop {
            let last = captures.last().map_or(start..start, |capture| capture.tokens());
            let outcome = self.outcomes[node][last.end / 4] >> (last.end % 4 * 2) & 3;
            if outcome == MATCHED || self.nodes[node].op == PatternOp::Accept {
                let mut at = start;
                for capture in &captures {
                    self.note(capture.node(), std::mem::replace(&mut at, capture.tokens().end), MATCHED);
                }
                self.note(node, at, MATCHED);
                return (outcome != MATCHED).then_some(Match { span: start..at, captures });
            }
            let mut ways = if outcome == FAILED { Transitions::new() } else { self.ways(node, &last) };
            ways.retain(|(_, read): &mut Transition| read.start == read.end || (self.is_free)(read));
            if let Some((next, read)) = ways.into_iter().nth(way.into()) {
                captures.push(Capture { node: node as u16, way, start: read.start as u32, end: read.end as u32 });
                (node, way) = (next, 0);
            } else {
                self.note(node, last.end, FAILED);
                let undone = captures.pop()?;
                (node, way) = (undone.node(), undone.way + 1);
            }
        }
    }

    fn note(&mut self, node: usize, at: usize, outcome: u8) {
        self.outcomes[node][at / 4] |= outcome << (at % 4 * 2);
    }

    /// Why there is no match.
    pub fn failure(&self) -> Unreadable {
        self.furthest.map_or(Unreadable::new("nothing in it has the form"), |stop| self.unreadable(stop))
    }

    pub fn unreadable(&self, MatchStop { node, at, .. }: MatchStop) -> Unreadable {
        self.printout
            .stop(at, &format!(", where the form has {}", self.nodes[node].op.description().unwrap_or_default()))
    }
}
