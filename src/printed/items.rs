//! Finds the lists in a program's output, whatever brackets and separators they have.
//!
//! A list is made of atoms: a cell has two, a board one for each tile, and a node or a move one.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::headings::{Heading, headings};
use super::page::{Company, Page};
use crate::run::Measure;
use crate::search::State;
use crate::words::{Kind, Mention, Token};
use crate::world::{Problem, StateReader};

/// Whose states and moves to look for, and how they are printed.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub problem: &'a Problem,
    /// The index of one of the world's state readers. One more stands for places alone.
    pub style: usize,
    /// Whether it stands for several problems, so that any state may be a start.
    pub has_any_start: bool,
}

pub struct Items<'a> {
    vocabulary: Vocabulary<'a>,
    atoms: Vec<Mention>,
    /// By atom, if each is a whole state that a reader found.
    sighted: Option<Vec<Option<State>>>,
    pub per_item: usize,
    /// The starts and their places. `None` in a list of moves.
    starts: Option<FxHashSet<State>>,
    /// By token: the first atom that begins there or later.
    atom_from: Vec<u32>,
    /// By token.
    is_heading: Vec<bool>,
    lists: Vec<List>,
    /// By atom.
    list_of: Vec<u32>,
}

pub struct List {
    pub atoms: Range<usize>,
    /// Its first atom that is no part of a prompt.
    pub beginning: usize,
}

/// What stands between an atom and the next.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// They are in different lists.
    Broken,
    /// A line end, with no comma, arrow or open bracket to carry the list on.
    Loose,
    Firm,
}

impl<'a> Vocabulary<'a> {
    /// One for each way in which a program may print a state.
    pub fn styles(problem: &'a Problem) -> impl Iterator<Item = Self> {
        (0..=problem.space.state_readers().len()).map(move |style| Self { problem, style, has_any_start: false })
    }
}

impl<'a> Items<'a> {
    /// `measure` says whether the items are moves or states.
    pub fn new(vocabulary: Vocabulary<'a>, page: &Page, measure: Measure, skips_headings: bool) -> Self {
        let (problem, tokens) = (vocabulary.problem, &page.tokens[..]);
        let space = &*problem.space;
        let (per_item, atoms, mut sighted): (_, Vec<Mention>, Option<Vec<_>>) =
            match space.state_readers().get_mut(vocabulary.style) {
                _ if measure == Measure::Moves => (1, space.moves_in(tokens), None),
                Some(reader) => {
                    let (mentions, states) = sightings(&mut **reader, tokens).into_iter().unzip();
                    (1, mentions, Some(states))
                }
                None => (space.spelling().map_or(1, |spelling| spelling.words()), space.state_words_in(tokens), None),
            };
        let headings = if skips_headings { headings(page, &atoms, per_item) } else { Vec::new() };
        let mut is_heading = vec![false; tokens.len()];
        headings.iter().for_each(|heading| is_heading[heading.tokens.clone()].fill(true));
        let mut are_kept = atoms.iter().map(|atom| !is_heading[atom.tokens.start]);
        sighted.iter_mut().for_each(|states| states.retain(|_| are_kept.next() == Some(true)));
        let atoms: Vec<Mention> = atoms.into_iter().filter(|atom| !is_heading[atom.tokens.start]).collect();

        let mut atom_from = Vec::with_capacity(tokens.len() + 1);
        for (index, atom) in (0..).zip(&atoms) {
            atom_from.resize(atom.tokens.start + 1, index);
        }
        atom_from.resize(tokens.len() + 1, atoms.len() as u32);
        let starts = (measure != Measure::Moves)
            .then(|| problem.starts.iter().flat_map(|start| [start.clone(), start.bare()]).collect());
        let mut items = Self {
            vocabulary,
            atoms,
            sighted,
            per_item,
            starts,
            atom_from,
            is_heading,
            lists: Vec::new(),
            list_of: Vec::new(),
        };
        items.lists = items.joined_over(items.plain_lists(page), &headings, page);
        items.list_of =
            (0..).zip(&items.lists).flat_map(|(index, list)| list.atoms.clone().map(move |_| index)).collect();
        items
    }

    /// The first atom that begins at the token `at` or later.
    pub fn atom_from(&self, at: usize) -> usize {
        self.atom_from[at] as usize
    }

    pub fn atom_at(&self, at: usize) -> Option<usize> {
        Some(self.atom_from(at)).filter(|&atom| self.atoms.get(atom).is_some_and(|atom| atom.tokens.start == at))
    }

    pub fn atoms_in(&self, tokens: &Range<usize>) -> Range<usize> {
        self.atom_from(tokens.start)..self.atom_from(tokens.end)
    }

    pub fn tokens_of(&self, atoms: Range<usize>) -> Range<usize> {
        self.atoms[atoms.start].tokens.start..self.atoms[atoms.end - 1].tokens.end
    }

    pub fn is_heading(&self, token: usize) -> bool {
        self.is_heading[token]
    }

    pub fn list_of(&self, atom: usize) -> &List {
        &self.lists[self.list_of[atom] as usize]
    }

    /// The tokens of the item that begins with `atom`, if its list has that many atoms left.
    pub fn listed_item(&self, atom: usize) -> Option<Range<usize>> {
        (atom < self.atoms.len() && atom + self.per_item <= self.list_of(atom).atoms.end)
            .then(|| self.tokens_of(atom..atom + self.per_item))
    }

    /// The same for an item on its own: it has only signs in it, and a line end only if it is a board.
    pub fn single_item(&self, page: &Page, atom: usize) -> Option<Range<usize>> {
        let is_inside = |token: &Token| token.is_punctuation() && (self.are_boards() || token.kind != Kind::LineEnd);
        let atoms = Some(atom..atom + self.per_item).filter(|atoms| atoms.end <= self.atoms.len())?;
        (atom..atoms.end - 1).all(|atom| self.after(page, atom).iter().all(is_inside)).then(|| self.tokens_of(atoms))
    }

    /// The tokens between `atom` and the next, or the end of the page.
    pub fn after<'p>(&self, page: &'p Page<'p>, atom: usize) -> &'p [Token<'p>] {
        let end = self.atoms.get(atom + 1).map_or(page.tokens.len(), |next| next.tokens.start);
        page.tokens.get(self.atoms[atom].tokens.end..end).unwrap_or_default()
    }

    /// Whether the item at `atom` could be the first of a path. Any move could.
    pub fn is_start(&self, atom: usize) -> bool {
        let Vocabulary { problem, has_any_start, .. } = self.vocabulary;
        let Some(starts) = self.starts.as_ref().filter(|_| !has_any_start) else { return true };
        let looks_like_one = |state: &State| problem.starts.iter().any(|start| problem.space.resembles(state, start));
        self.state(atom)
            .is_some_and(|state| starts.contains(&state) || (problem.has_variables() && looks_like_one(&state)))
    }

    pub fn words(&self, atoms: Range<usize>) -> Vec<String> {
        self.atoms[atoms].iter().map(|atom| atom.text.to_string()).collect()
    }

    /// `None` for what is no state of this world.
    pub fn state(&self, atom: usize) -> Option<State> {
        if let Some(sighted) = &self.sighted {
            return sighted[atom].clone();
        }
        let words: Vec<&str> = self.atoms.get(atom..atom + self.per_item)?.iter().map(|atom| &*atom.text).collect();
        self.vocabulary.problem.space.state_from_words(&words).state()
    }

    pub fn are_boards(&self) -> bool {
        self.per_item > 2
    }

    /// The lists, but for those that go on past headings.
    fn plain_lists(&self, page: &Page) -> Vec<List> {
        let (joints, mut first) = (self.joints(page), 0);
        let list = |joints: &[Joint]| {
            let atoms = first..first + joints.len();
            first = atoms.end;
            List { beginning: atoms.start + self.prompt_length(page, atoms.start, joints), atoms }
        };
        joints.split_inclusive(|joint| *joint == Joint::Broken).map(list).collect()
    }

    /// A word ends a list, and so does the bracket that closes it. So does a line end, unless a bracket
    /// is open, a comma or an arrow carries on, or the lines hold one item each.
    fn joints(&self, page: &Page) -> Vec<Joint> {
        let ends_line = |atom: usize| self.after(page, atom).iter().any(|token| token.kind == Kind::LineEnd);
        let is_apart = |atom: usize| {
            atom + 1 == self.atoms.len()
                || self.after(page, atom).iter().any(|token| !token.is_punctuation() || token.text == ":")
        };
        let atoms: Vec<usize> = (0..self.atoms.len()).collect();
        let lines = atoms.chunk_by(|&atom, _| !is_apart(atom) && !ends_line(atom));
        let is_only_item: Vec<bool> =
            lines.flat_map(|line| std::iter::repeat_n(line.len() == self.per_item, line.len())).collect();

        let mut brackets = Brackets::default();
        brackets.pass(&page.tokens[..self.atoms.first().map_or(0, |first| first.tokens.start)], 0);
        let joint = |atom: usize| {
            let is_closed = brackets.pass(self.after(page, atom), atom + 1) > self.per_item;
            let is_carried = || self.after(page, atom).iter().any(|token| matches!(token.text, "," | ";" | ">" | "→"));
            // The `s` of `time 0.25 s` is no move.
            let is_unit = || {
                let at = self.atoms[atom].tokens.start;
                self.starts.is_none()
                    && is_only_item[atom]
                    && page.before(at) == Company::Words
                    && page.tokens[at - 1].is_value()
            };
            match ends_line(atom) {
                _ if is_closed || is_apart(atom) => Joint::Broken,
                false => Joint::Firm,
                true if page.is_of_cases || is_unit() => Joint::Broken,
                true if brackets.enclose(atom) || is_carried() => Joint::Firm,
                true if self.are_boards() || (is_only_item[atom] && is_only_item[atom + 1]) => Joint::Loose,
                true => Joint::Broken,
            }
        };
        atoms.iter().copied().map(joint).collect()
    }

    /// How many atoms of a list belong to a prompt or a debugging line: those before the start,
    /// if that begins a line or they are too few for an item.
    fn prompt_length(&self, page: &Page, first: usize, joints: &[Joint]) -> usize {
        if self.starts.is_none() || joints.len() <= self.per_item {
            return 0;
        }
        let begins_line = |length: usize| joints[length - 1] == Joint::Loose;
        let is_before_start = |length: &usize| length + self.per_item <= joints.len() && self.is_start(first + length);
        let left_over = Some(joints.len() % self.per_item).filter(|&length| length > 0);
        if self.is_start(first) && (left_over.is_none() || !self.vocabulary.has_any_start) {
            let is_sentence =
                page.before(self.atoms[first].tokens.start) == Company::Words && begins_line(self.per_item);
            return Some(self.per_item).filter(|length| is_sentence && is_before_start(length)).unwrap_or(0);
        }
        left_over
            .into_iter()
            .chain((1..joints.len()).filter(|&length| begins_line(length)))
            .find(is_before_start)
            .unwrap_or(0)
    }

    /// Lists of one item each are one list, if headings that count up stand between them.
    fn joined_over(&self, lists: Vec<List>, headings: &[Heading], page: &Page) -> Vec<List> {
        let (mut joined, mut headings) = (Vec::<List>::new(), headings.iter().peekable());
        // The heading of the last item of the last list, if each of that list's items stands alone.
        let mut last: Option<Option<&Heading>> = None;
        for list in lists {
            let start = self.atoms[list.atoms.start].tokens.start;
            let own: Vec<&Heading> =
                std::iter::from_fn(|| headings.next_if(|heading| heading.tokens.start < start)).collect();
            let heading = own.last().copied();
            let is_single = list.atoms.len() / self.per_item == 1 && list.beginning == list.atoms.start;
            let goes_on = joined.last().zip(last).zip(heading).is_some_and(|((earlier, its_heading), heading)| {
                let gap = self.atoms[earlier.atoms.end - 1].tokens.end..start;
                let is_clear =
                    gap.into_iter().all(|at| heading.tokens.contains(&at) || page.tokens[at].is_punctuation());
                let is_first_move = || {
                    let is_states = self.starts.is_some();
                    is_states
                        && heading.number == 1
                        && self.is_start(earlier.beginning)
                        && !self.is_start(list.beginning)
                };
                let counts_on = its_heading.is_some_and(|its: &Heading| heading.follows(its)) || is_first_move();
                is_single && is_clear && !page.is_of_cases && counts_on
            });
            let is_one_item = list.atoms.end - list.beginning == self.per_item;
            match joined.last_mut() {
                Some(earlier) if goes_on => earlier.atoms.end = list.atoms.end,
                _ => joined.push(list),
            }
            last = is_one_item.then_some(heading);
        }
        joined
    }
}

/// For each bracket that is open, how many atoms stood before it.
#[derive(Default)]
struct Brackets(Vec<usize>);

impl Brackets {
    /// Goes past `tokens`, and says how many atoms were in the largest bracket that they close.
    fn pass(&mut self, tokens: &[Token], atoms_before: usize) -> usize {
        let mut largest = 0;
        for token in tokens {
            match token.text {
                "(" | "[" | "{" => self.0.push(atoms_before),
                ")" | "]" | "}" => largest = largest.max(self.0.pop().map_or(0, |first| atoms_before - first)),
                _ if !token.is_punctuation() => self.0.clear(),
                _ => {}
            }
        }
        largest
    }

    fn enclose(&self, atom: usize) -> bool {
        self.0.first().is_some_and(|&first| first <= atom)
    }
}

fn sightings(reader: &mut dyn StateReader, tokens: &[Token]) -> Vec<(Mention, Option<State>)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let sighting = (token.kind != Kind::Suffix).then(|| reader.read(&tokens[at..])).flatten();
        let end = at + sighting.as_ref().map_or(1, |sighting| sighting.length);
        found.extend(sighting.map(|sighting| (Mention::new(at..end, ""), sighting.state)));
        at = end;
    }
    found
}
