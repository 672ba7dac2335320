//! Reads one state or one move at a given token: a cell, a board, a node, or what the world reads itself.

use std::cell::{LazyCell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::printout::Printout;
use crate::base::words::{Lexicon, MoveReader, PrintedMove, TokenKind};
use crate::check::model::Measure;
use crate::solve::search::State;
use crate::solve::world::{ParsedState, PlaceNotation, PrintedState, Problem, Space};

/// What programs draw for the blank of a board, beside 0 and a space.
const BLANKS: [&str; 14] = ["-", "_", ".", "*", "#", "?", "·", "□", "x", "X", "b", "B", "None", "null"];

/// Gives the state that begins with the token of this index.
type ReadState<'a> = Box<dyn Fn(usize) -> Option<PrintedState> + 'a>;

/// Reads the states and moves of one problem in one printout, if states are printed in one style.
pub struct ItemReader<'a> {
    pub printout: &'a Printout<'a>,
    pub problem: &'a Problem,
    pub are_boards: bool,
    /// With their places alone.
    starts: FxHashSet<State>,
    states: ReadState<'a>,
    moves: MoveReader<'a>,
}

/// A state or a move that a program printed, with its tokens.
pub struct PrintedItem {
    pub tokens: Range<usize>,
    /// `None` for a move, and for what has a state's form but names none.
    pub state: Option<State>,
    pub moves: Option<PrintedMove>,
}

impl<'a> ItemReader<'a> {
    /// One for each way in which a program may print a state. The last is that of places alone.
    pub fn styles(printout: &'a Printout<'a>, problem: &'a Problem) -> Vec<Self> {
        let space = &*problem.space;
        let of_world = space.state_readers().into_iter().map(RefCell::new);
        let of_world = of_world.map(|reader| Box::new(move |at| reader.borrow_mut().read(printout, at)) as ReadState);
        // A large graph's names are indexed only if they are needed.
        let places = LazyCell::new(move || place_reader(printout, space));
        let style = |states: ReadState<'a>| {
            let moves = LazyCell::new(move || space.move_reader(printout));
            Self {
                printout,
                problem,
                are_boards: space.geometry().board().is_some(),
                starts: problem.starts.iter().flat_map(|start| [start.clone(), start.bare()]).collect(),
                states,
                moves: Box::new(move |at| LazyCell::force(&moves)(at)),
            }
        };
        of_world.chain([Box::new(move |at| LazyCell::force(&places)(at)) as ReadState]).map(style).collect()
    }

    /// The item of such a `list` that begins with the token `at`.
    pub fn item(&self, list: Measure, at: usize) -> Option<PrintedItem> {
        match (self.printout.kind(at), list) {
            (TokenKind::LineEnd | TokenKind::Suffix, _) => None,
            (_, Measure::Moves) => {
                (self.moves)(at).map(|found| PrintedItem { tokens: at..found.end, state: None, moves: Some(found) })
            }
            _ => (self.states)(at).map(|found| PrintedItem { tokens: at..found.end, state: found.state, moves: None }),
        }
    }

    pub fn is_start(&self, item: &PrintedItem) -> bool {
        let Problem { starts, space, .. } = self.problem;
        let looks_like_one = |state: &State| starts.iter().take(100).any(|start| space.resembles(state, start));
        item.state.as_ref().is_some_and(|state| self.starts.contains(state) || looks_like_one(state))
    }
}

fn place_reader<'a>(printout: &'a Printout, space: &'a dyn Space) -> ReadState<'a> {
    match space.place_notation() {
        None => Box::new(|_| None),
        Some(PlaceNotation::Cell) => Box::new(move |at| cell(printout, space, at)),
        Some(PlaceNotation::Board { width, height }) => {
            Box::new(move |at| BoardReader { printout, space, width, height }.read(at))
        }
        // Among numbered nodes any number is meant as one, even if there is no such node.
        Some(PlaceNotation::Name(names)) if names.iter().all(|name| name.parse::<u64>().is_ok()) => {
            Box::new(move |at| {
                let node =
                    || PrintedState { state: space.state_from_words(&[printout.at(at).text]).state(), end: at + 1 };
                (printout.kind(at) == TokenKind::Number).then(node)
            })
        }
        Some(PlaceNotation::Name(names)) => {
            let lexicon = Lexicon::new(names.into_iter());
            let node = |(node, end)| PrintedState { state: Some(State::Place(node)), end };
            Box::new(move |at| lexicon.longest(printout, at).map(node))
        }
    }
}

/// Two whole numbers, with no bracket or arrow between them, and a line end only after a comma.
fn cell(printout: &Printout, space: &dyn Space, at: usize) -> Option<PrintedState> {
    let second = (printout.kind(at) == TokenKind::Number).then(|| printout.signs_from(at + 1).end)?;
    let joint: String =
        printout.range(at + 1..second).map(|token| token.text).filter(|sign| !"'\"".contains(sign)).collect();
    let is_joint = matches!(&*joint, "" | "," | ",\n" | ";" | "|" | "/" | "-" | "_" | "][");
    let is_pair =
        printout.kind(second) == TokenKind::Number && (is_joint || (joint == ":" && printout.at(second).is_glued));
    match is_pair.then(|| space.state_from_words(&[printout.at(at).text, printout.at(second).text]))? {
        ParsedState::Nonsense => None,
        reading => Some(PrintedState { state: reading.state(), end: second + 1 }),
    }
}

/// Reads the board of a sliding-tile puzzle.
struct BoardReader<'a> {
    printout: &'a Printout<'a>,
    space: &'a dyn Space,
    width: usize,
    height: usize,
}

/// How a board is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Drawing {
    /// The blank is 0.
    Numbers,
    /// The blank is one of `BLANKS`, or empty quotes.
    Marked,
    /// The tiles are run together, as in `123456708`.
    Digits,
    /// One row lacks a number, where its blank is a space.
    Spaced,
}

/// A board's tiles as they are written, each with the index of its token.
type Tiles<'a> = SmallVec<[(&'a str, usize); 16]>;

impl<'a> BoardReader<'a> {
    /// Enough numbers that are not each tile once have a board's form, but name none.
    fn read(&self, at: usize) -> Option<PrintedState> {
        let first = self.printout.at(at);
        let is_full_stop = first.is_glued && first.text == "." && self.printout.kind(at - 1) == TokenKind::Number;
        if is_full_stop || !(first.is_number() || self.is_blank(at)) {
            return None;
        }
        let mut misprint = None;
        for drawing in [Drawing::Numbers, Drawing::Marked, Drawing::Digits, Drawing::Spaced] {
            let Some(tiles) = self.tiles(at, drawing) else { continue };
            let words: SmallVec<[&str; 16]> = tiles.iter().map(|(word, _)| *word).collect();
            let (state, end) = (self.space.state_from_words(&words).state(), tiles.iter().map(|(_, at)| at + 1).max()?);
            if state.is_some() {
                return Some(PrintedState { state, end });
            } else if drawing == Drawing::Marked && (first.is_number() || "-_.".contains(first.text)) {
                misprint = Some(PrintedState { state, end });
            }
        }
        misprint
    }

    /// A mark is a blank only on a line with numbers: `- - -` is a rule between two boards.
    fn is_blank(&self, at: usize) -> bool {
        let (printout, token, next) = (self.printout, self.printout.at(at), self.printout.at(at + 1));
        let is_empty_quotes = "'\"".contains(token.text)
            && next.text == token.text
            && !(token.is_glued && printout.kind(at - 1) == TokenKind::Number);
        let is_number =
            |other: Option<usize>| other.is_some_and(|other| !matches!(printout.kind(other), TokenKind::Word));
        let is_in_rule = next.text == token.text || (at > 0 && printout.at(at - 1).text == token.text);
        (is_empty_quotes || (BLANKS.contains(&token.text) && !is_in_rule))
            && (is_number(printout.previous_on_line(at)) || is_number(printout.next_on_line(at + 1)))
    }

    /// A board stands on one line, or each of its lines ends with a row or a comma.
    fn tiles(&self, first: usize, drawing: Drawing) -> Option<Tiles<'a>> {
        let (printout, count) = (self.printout, self.width * self.height);
        let (mut tiles, mut short_row) = (Tiles::new(), None);
        for at in (first..=printout.len()).take(50 * count) {
            let token = printout.at(at);
            match token.kind {
                TokenKind::Number | TokenKind::Suffix if drawing == Drawing::Digits => {
                    tiles.extend(token.text.split_inclusive(|_| true).take(count + 1).map(|digit| (digit, at)));
                }
                TokenKind::Number => tiles.push((token.text, at)),
                _ if matches!(drawing, Drawing::Marked | Drawing::Digits) && self.is_blank(at) => tiles.push(("0", at)),
                TokenKind::LineEnd if tiles.len().is_multiple_of(self.width) || printout.at(at - 1).text == "," => {}
                TokenKind::LineEnd if drawing == Drawing::Spaced && (tiles.len() + 1).is_multiple_of(self.width) => {
                    short_row = short_row.or(Some(tiles.len() / self.width));
                    tiles.push(("0", tiles.last()?.1));
                }
                TokenKind::Sign if at > first && !token.is_arrow() => {}
                _ => return None,
            }
            if tiles.len() >= count {
                break;
            }
        }
        (tiles.len() == count).then_some(())?;
        if let Some(row) = short_row {
            let [short, full] = [row, usize::from(row == 0)].map(|row| row * self.width..(row + 1) * self.width);
            let column = self.column_of_space(&tiles[short.clone()], &tiles[full])?;
            tiles[short][column..].rotate_right(1);
        }
        Some(tiles)
    }

    /// The first place where the `short` row has more room than a `full` one, or else its end.
    fn column_of_space(&self, short: &[(&str, usize)], full: &[(&str, usize)]) -> Option<usize> {
        let printout = self.printout;
        let start = |(_, at): (&str, usize)| printout.offset(at);
        let end = |tile: (&str, usize)| start(tile) + tile.0.len();

        let is_whole_row =
            printout.previous_on_line(short[0].1).is_none_or(|before| printout.kind(before) == TokenKind::Word);
        // How far a tile stands from the one before, and where it begins and ends in its row.
        let room = |row: &[(&str, usize)], column: usize| {
            let before_row =
                printout.text[..start(row[0])].trim_end_matches(|c: char| c != '\n' && !c.is_alphanumeric());
            let margin = before_row.len() + 2 * usize::from(before_row.ends_with(char::is_alphabetic));
            let before = if column == 0 { margin } else { end(row[column - 1]) };
            [(start(row[column]), before), (start(row[column]), margin), (end(row[column]), margin)]
                .map(|(to, from)| to.saturating_sub(from))
        };
        let is_later =
            |&column: &usize| room(short, column).iter().zip(room(full, column)).all(|(own, usual)| *own > usual);
        is_whole_row.then(|| (0..self.width - 1).find(is_later).unwrap_or(self.width - 1))
    }
}
