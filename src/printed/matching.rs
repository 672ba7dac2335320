//! Finds where a pattern matches a page.
//!
//! How far a match can go from one node at one token is worked out once, and kept. A node leads on
//! to three others at most, so the time is linear in the length of the output.

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::Unreadable;
use super::items::{Items, Vocabulary};
use super::labels::LabelledMaps;
use super::nodes::{Action, Node, Setup, nodes};
use super::page::{Company, Page};
use crate::number::Number;
use crate::run::{Measure, Part, StepField};
use crate::source::wording::quote;
use crate::words::{Kind, Token};
/// The tokens that one part of the pattern has read. Each step begins with an empty one of its `Steps`.
pub struct Capture<'p> {
    pub part: &'p Part,
    pub tokens: Range<usize>,
}

/// A node, about to read a token.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    node: usize,
    at: usize,
}

/// Where a spot leads. Of two that lead equally far, the earlier is taken.
type Ways = SmallVec<[Spot; 3]>;

/// By node and token, where the longest match from there ends. Zeroed memory is not touched until it is used.
struct Ends(Vec<Vec<u32>>);

impl Ends {
    const UNKNOWN: u32 = 0;
    const NONE: u32 = u32::MAX;

    fn is_known(&self, spot: Spot) -> bool {
        self.0[spot.node][spot.at] != Self::UNKNOWN
    }

    fn get(&self, spot: Spot) -> Option<usize> {
        Some(self.0[spot.node][spot.at]).filter(|&end| end != Self::NONE).map(|end| end as usize - 1)
    }

    fn set(&mut self, spot: Spot, end: Option<usize>) {
        self.0[spot.node][spot.at] = end.map_or(Self::NONE, |end| end as u32 + 1);
    }
}

pub struct Matcher<'a> {
    pub page: &'a Page<'a>,
    pub vocabulary: Vocabulary<'a>,
    pattern: &'a [Part],
    nodes: Vec<Node<'a>>,
    /// Whether a path of no moves may be printed as nothing at all.
    allows_nothing: bool,
    states: OnceCell<Items<'a>>,
    moves: OnceCell<Items<'a>>,
    maps: OnceCell<LabelledMaps>,
    ends: Ends,
    /// The latest part of the pattern that failed, where it last did.
    furthest: Option<Spot>,
}

impl<'a> Matcher<'a> {
    /// An anchored pattern follows a label, and is not looked for.
    pub fn new(page: &'a Page<'a>, vocabulary: Vocabulary<'a>, pattern: &'a [Part], is_anchored: bool) -> Self {
        let problem = vocabulary.problem;
        let has_tall_states = problem.space.print(&problem.starts[0]).is_ok_and(|text| text.contains('\n'));
        let nodes = nodes(pattern, Setup { is_anchored, is_of_cases: page.is_of_cases, has_tall_states });
        let ends = Ends(nodes.iter().map(|_| vec![Ends::UNKNOWN; page.tokens.len() + 1]).collect());
        let (states, moves, maps) = Default::default();
        Self { page, vocabulary, pattern, nodes, allows_nothing: false, states, moves, maps, ends, furthest: None }
    }

    pub fn allow_nothing(&mut self) {
        self.allows_nothing = true;
        self.ends.0.iter_mut().for_each(|ends| *ends = vec![Ends::UNKNOWN; ends.len()]);
    }

    pub fn items(&self, measure: Measure) -> &Items<'a> {
        let items = if measure == Measure::Moves { &self.moves } else { &self.states };
        // The body of a step says itself what stands around an item.
        let skips_headings = || !self.pattern.iter().any(|part| matches!(part, Part::Steps { .. }));
        items.get_or_init(|| Items::new(self.vocabulary, self.page, measure, skips_headings()))
    }

    pub fn maps(&self) -> &LabelledMaps {
        self.maps.get_or_init(|| LabelledMaps::new(self.page, self.vocabulary.problem.space.geometry().frame()))
    }

    /// The longest match from each token at which one begins.
    pub fn matches(&mut self) -> Vec<Range<usize>> {
        let (page, allows_nothing) = (self.page, self.allows_nothing);
        let starts = (0..page.tokens.len()).filter(|&start| allows_nothing || !page.ends_line(start));
        starts.filter_map(|start| self.match_at(start)).collect()
    }

    pub fn match_at(&mut self, start: usize) -> Option<Range<usize>> {
        let first = Spot { node: 0, at: start };
        let mut pending: SmallVec<[Spot; 16]> = smallvec![first];
        while let Some(&spot) = pending.last() {
            let (ways, waiting) = (self.ways(spot), pending.len());
            pending.extend(ways.iter().copied().filter(|&way| !self.ends.is_known(way)));
            if pending.len() > waiting {
                continue;
            }
            pending.pop();
            let end = match self.nodes[spot.node] {
                Node { action: Action::Accept, .. } => Some(spot.at),
                Node { action: Action::Read(_) | Action::BeginList { .. }, is_first: false, .. } if ways.is_empty() => {
                    self.furthest = self.furthest.max(Some(spot));
                    None
                }
                _ => ways.iter().filter_map(|&way| self.ends.get(way)).max(),
            };
            self.ends.set(spot, end);
        }
        self.ends.get(first).map(|end| start..end)
    }

    /// What each part has read in a match that has been found.
    pub fn captures(&self, span: &Range<usize>) -> Vec<Capture<'a>> {
        let (mut captures, mut spot) = (Vec::<Capture>::new(), Spot { node: 0, at: span.start });
        while let Some(next) = self.ways(spot).into_iter().find(|&way| self.ends.get(way) == Some(span.end)) {
            let from = self.beginning(spot).min(next.at);
            match self.nodes[spot.node].action {
                Action::Read(part) | Action::BeginStep(part) | Action::BeginList { part, .. } => {
                    captures.push(Capture { part, tokens: from..next.at });
                }
                Action::EnterSteps { part, exit } if next.node == exit => {
                    captures.push(Capture { part, tokens: from..next.at });
                }
                Action::Item(measure) => {
                    let (items, list) = (self.items(measure), captures.len() - 1);
                    let item = items.listed_item(items.atom_from(spot.at));
                    captures[list].tokens.end = item.map_or(next.at, |item| item.end);
                }
                _ => {}
            }
            spot = next;
        }
        captures
    }

    /// Why there is no match.
    pub fn stop(&self) -> Unreadable {
        let Some(spot) = self.furthest else { return Unreadable::new("nothing in it has the form") };
        let wanted = match self.nodes[spot.node].action {
            Action::Read(part) | Action::BeginList { part, .. } => description(part),
            _ => "more".into(),
        };
        self.page.stop(self.beginning(spot), &format!(", where the form has {wanted}"))
    }

    fn beginning(&self, Spot { node, at }: Spot) -> usize {
        if self.nodes[node].crosses_lines { self.page.visible_from(at) } else { at }
    }

    fn ways(&self, spot: Spot) -> Ways {
        let (page, node, at) = (self.page, &self.nodes[spot.node], self.beginning(spot));
        let ahead = |nodes: usize, at: usize| Spot { node: spot.node + nodes, at };
        let mut ways = Ways::new();
        match node.action {
            Action::Read(part) => ways.extend(self.read(spot.node, part, at).into_iter().map(|end| ahead(1, end))),
            Action::BeginList { measure, follows_list, .. } => {
                ways.extend(self.begins_list(node, measure, follows_list, at).then(|| ahead(1, at)));
                ways.extend(self.empty_list_end(node, at).map(|end| ahead(2, end)));
                ways.extend((measure == Measure::Moves && self.allows_nothing).then(|| ahead(2, at)));
            }
            Action::Item(measure) => {
                let items = self.items(measure);
                let (atom, item) = (items.atom_from(at), items.listed_item(items.atom_from(at)));
                let end = item.expect("a list goes on only where it has an item").end;
                let next = Some(items.atom_from(end)).filter(|next| items.list_of(atom).atoms.contains(next));
                ways.extend(next.and_then(|next| items.listed_item(next)).map(|next| ahead(0, next.start)));
                ways.push(ahead(1, end));
            }
            Action::BeginSkip => ways.extend([ahead(1, at), ahead(2, spot.at)]),
            Action::Skip => {
                ways.extend((!page.ends_line(at)).then(|| ahead(0, at + 1)));
                ways.push(ahead(1, at));
            }
            Action::Signs | Action::SignsBefore(_) => {
                let is_heading =
                    || matches!(node.action, Action::SignsBefore(measure) if self.items(measure).is_heading(at));
                ways.push(ahead(1, spot.at));
                if at > spot.at {
                    ways.push(ahead(0, at));
                } else if !page.ends_line(at) && (page.tokens[at].is_punctuation() || is_heading()) {
                    ways.push(ahead(0, at + 1));
                }
            }
            Action::EnterSteps { exit, .. } => {
                ways.push(ahead(1, at));
                ways.extend(self.empty_list_end(node, at).map(|end| Spot { node: exit, at: end }));
                ways.extend(self.allows_nothing.then_some(Spot { node: exit, at: spot.at }));
            }
            Action::BeginStep(_) => ways.push(ahead(1, at)),
            Action::EndStep { exit } => {
                ways.extend((!self.ends_case(at)).then(|| ahead(1, at)));
                ways.push(Spot { node: exit, at });
            }
            Action::Repeat(node) => ways.push(Spot { node, at }),
            Action::Accept => {}
        }
        ways
    }

    /// Where an answer is nothing but steps, only an empty line can part it from the next case's.
    fn ends_case(&self, at: usize) -> bool {
        self.page.is_of_cases && self.pattern.len() == 1 && self.page.visible_from(at) > at + 1
    }

    /// Where `part` may end, if it begins at `at`.
    fn read(&self, index: usize, part: &Part, at: usize) -> SmallVec<[usize; 2]> {
        let (page, node) = (self.page, &self.nodes[index]);
        let Some(token) = page.tokens.get(at) else { return SmallVec::new() };
        let end = match part {
            Part::Text(_) if node.is_first && is_inside_name(page, at) => None,
            Part::Text(text) => page.text_end(text, at),
            Part::Number(number) => (token.is_value() && Number::parse(token.text) == Some(*number)).then_some(at + 1),
            Part::Result(Measure::Solved) => truth(token).map(|_| at + 1),
            Part::Grid(_) => self.maps().at(at).map(|map| map.end),
            Part::OfStep(StepField::Move) => self.step_item_end(node, Measure::Moves, at),
            Part::OfStep(StepField::From | StepField::To | StepField::State) => {
                self.step_item_end(node, Measure::Path, at)
            }
            _ => return self.number_ends(index, at),
        };
        end.into_iter().collect()
    }

    fn number_ends(&self, index: usize, at: usize) -> SmallVec<[usize; 2]> {
        let (page, is_free) = (self.page, self.nodes[index].is_free);
        let is_number = page.tokens[at].is_value() || (page.tokens[at].kind == Kind::Suffix && !is_free);
        let is_inside_number = || at >= 2 && page.tokens[at - 2].is_value() && page.number_at(at - 2).1 > at;
        let is_comma_next =
            matches!(self.nodes[index + 1].action, Action::Read(Part::Text(text)) if text.starts_with(','));
        match is_number {
            true if is_comma_next => smallvec![at + 1, page.number_at(at).1],
            true if !(is_free && is_inside_number()) => smallvec![page.number_at(at).1],
            _ => SmallVec::new(),
        }
    }

    fn step_item_end(&self, node: &Node, measure: Measure, at: usize) -> Option<usize> {
        let (page, items) = (self.page, self.items(measure));
        let item = items.single_item(page, items.atom_at(at)?)?;
        // After a `{_}`, only the lines tell where a board begins.
        let is_cut = node.is_free && page.line_ends_in(item.clone()) > 0 && {
            let has_empty_line = item.clone().any(|at| page.visible_from(at) > at + 1);
            items.are_boards() && (page.around(&item) == Company::Numbers || has_empty_line)
        };
        (!is_cut).then_some(item.end)
    }

    fn begins_list(&self, node: &Node, measure: Measure, follows_list: bool, at: usize) -> bool {
        let items = self.items(measure);
        let Some(atom) = items.atom_at(at).filter(|&atom| items.listed_item(atom).is_some()) else { return false };
        let list = items.list_of(atom);
        if node.is_free {
            return atom == list.beginning;
        }
        let begins_line = self.page.before(at) == Company::Signs;
        atom == list.atoms.start || items.is_start(atom) || (begins_line && !follows_list)
    }

    fn empty_list_end(&self, node: &Node, at: usize) -> Option<usize> {
        let [open, close] = self.page.tokens.get(at..at + 2)? else { return None };
        let is_call = node.is_free && open.is_glued && at > 0 && !self.page.tokens[at - 1].is_punctuation();
        (!is_call && matches!((open.text, close.text), ("[", "]") | ("(", ")") | ("{", "}"))).then_some(at + 2)
    }
}

/// Whether the token `at` is a later word of a name such as `max_depth`.
pub fn is_inside_name(page: &Page, at: usize) -> bool {
    page.tokens[at].kind == Kind::Word && page.tokens[at].is_glued && at > 0 && page.tokens[at - 1].text == "_"
}

pub fn truth(token: &Token) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| token.text.eq_ignore_ascii_case(word));
    is_among(["true", "yes", "1"]).then_some(true).or(is_among(["false", "no", "0"]).then_some(false))
}

pub fn description(part: &Part) -> String {
    match part {
        Part::Text(text) => quote(text),
        Part::Number(number) => format!("`{number}`"),
        Part::Result(Measure::Solved) => "`true` or `false`".into(),
        Part::Result(Measure::Moves) => "a list of moves".into(),
        Part::Result(measure) if measure.is_states() => "a list of states".into(),
        Part::Grid(_) => "the map with its numbers".into(),
        Part::OfStep(StepField::Move) => "a move".into(),
        Part::OfStep(StepField::From | StepField::To | StepField::State) => "a state".into(),
        _ => "a number".into(),
    }
}
