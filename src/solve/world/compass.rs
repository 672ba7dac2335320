//! Lists of moves that go by the compass, as those of grids and puzzles do: how they are written, read and reordered.

use std::sync::LazyLock;

use super::direction::{CompassMove, Direction};
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::base::words::{Lexicon, MoveReader, PrintedMove, TokenKind, Tokens};
use crate::lang::expr::{Fault, Type, Value, WorldFunction, fault, permutations};

/// The value of a `moves` line that lists `order`.
pub fn listed<'a>(order: impl IntoIterator<Item = &'a CompassMove>) -> String {
    order.into_iter().map(CompassMove::written).collect::<Vec<_>>().join(", ")
}

/// Whether `word`, in a list of moves, stands for the move called `name`.
pub fn is_spelling_of(moves: &[CompassMove], word: &str, name: &str) -> bool {
    let is_jump = || moves.iter().any(|step| step.is_jump && step.name == word);
    word == name || (!is_jump() && Direction::spelled(word).is_some_and(|way| Some(way) == Direction::named(name)))
}

fn is_move_word(moves: &[CompassMove], word: &str) -> bool {
    Direction::spelled(word).is_some() || moves.iter().any(|step| step.name == word)
}

/// The names to suggest for `word`, if it can stand for no move.
pub fn instead_of(moves: &[CompassMove], word: &str) -> Option<Vec<String>> {
    let names = moves.iter().map(|step| step.name.as_str()).chain(Direction::NAMED.iter().map(|(name, _)| *name));
    (!is_move_word(moves, word)).then(|| names.map(String::from).collect())
}

/// Reads the moves in a program's output. A move may also be `south-east` or `Move.UP`, and initials may be run
/// together, as in `UULD`.
pub fn move_reader<'a>(moves: &'a [CompassMove], tokens: &'a Tokens) -> MoveReader<'a> {
    let jumps: Vec<&str> = moves.iter().filter(|step| step.is_jump).map(|step| step.name.as_str()).collect();
    let lexicon = Lexicon::new(jumps.iter().copied());
    let has_diagonals = moves.iter().any(|step| step.is_diagonal());
    // The word that one of `signs` joins to the word at `at`.
    let joined = move |at: usize, signs: &str| {
        let (sign, next) = (tokens.at(at + 1), tokens.at(at + 2));
        (signs.contains(sign.text) && sign.is_glued && next.is_glued && next.text.len() > 1).then_some(next.text)
    };
    Box::new(move |first| {
        let is_qualified = tokens.kind(first) == TokenKind::Word
            && !is_move_word(moves, tokens.at(first).text)
            && joined(first, ".").is_some();
        let at = if is_qualified { first + 2 } else { first };
        if let Some((jump, end)) = lexicon.longest(tokens, at) {
            return Some(PrintedMove::new(jumps[jump as usize], end));
        }
        let word = tokens.at(at);
        // The `s` of `0.01s` is no move.
        let is_unit = word.is_glued && tokens.kind(at - 1) == TokenKind::Number;
        if word.kind != TokenKind::Word || is_unit {
            return None;
        }
        let diagonal = joined(at, "-_").filter(|_| has_diagonals).map(|second| [word.text, second].concat());
        if let Some(diagonal) = diagonal.filter(|name| is_move_word(moves, name)) {
            return Some(PrintedMove::new(&diagonal, at + 3));
        }
        let is_all_of = |initials: &str| word.text.chars().all(|c| initials.contains(c));
        let has_initials =
            is_all_of("UDLR") || is_all_of("udlr") || (!has_diagonals && (is_all_of("NESW") || is_all_of("nesw")));
        let is_run = has_initials && word.text.len() > 1;
        (is_run || is_move_word(moves, word.text))
            .then(|| PrintedMove { is_run, ..PrintedMove::new(word.text, at + 1) })
    })
}

/// Every order of up to four moves. Of more: the orders in which people list them.
pub fn orders(moves: &[CompassMove]) -> Vec<Vec<&CompassMove>> {
    let listed: Vec<&CompassMove> = moves.iter().collect();
    if moves.len() <= 4 {
        return permutations(&listed);
    }
    let sorted = |key: fn(Direction) -> (i64, i64)| {
        let mut order = listed.clone();
        order.sort_by_key(|step| key(step.step));
        order
    };
    let clockwise = sorted(|Direction { right, down }| {
        (((right as f64).atan2(-down as f64).rem_euclid(std::f64::consts::TAU) * 1e6) as i64, right.abs() + down.abs())
    });
    let mut sides_first = clockwise.clone();
    sides_first.sort_by_key(|step| step.step.is_diagonal());
    let by_rows = sorted(|step| (step.down, step.right));
    let by_columns = sorted(|step| (step.right, step.down));
    let turned = (0..moves.len().min(8)).map(|first| [&clockwise[first..], &clockwise[..first]].concat());
    let forwards = [listed.clone(), by_rows, by_columns, sides_first].into_iter().chain(turned);
    forwards.flat_map(|order| [order.clone(), order.into_iter().rev().collect()]).collect()
}

/// `turn(D, degrees)`, which every world has.
pub fn function(name: &str) -> Option<WorldFunction> {
    (name == "turn").then(turn)
}

fn turn() -> WorldFunction {
    WorldFunction::new(&[Type::Text, Type::Number], Type::Text, |arguments| {
        let (way, degrees) = (direction(&arguments[0])?, arguments[1].as_number()?);
        let degrees = degrees
            .as_whole()
            .filter(|degrees| degrees % 45 == 0)
            .ok_or_else(|| fault(format!("a turn is a multiple of 45 degrees, not {degrees}")))?;
        Ok(name_of(Direction::CLOCKWISE[(way.eighths() as i64 + degrees / 45).rem_euclid(8) as usize]))
    })
}

/// The direction that a text names.
pub fn direction(name: &Value) -> Result<Direction, Fault> {
    let name = name.as_text()?;
    let unknown = || {
        Diagnostic::error(format!("{} is no direction", quote(name)))
            .help("write \"north\", \"up\", \"northeast\" or their like")
    };
    Ok(Direction::named(name).ok_or_else(unknown)?)
}

/// The compass name of one of the eight directions.
pub fn name_of(way: Direction) -> Value {
    static NAMES: LazyLock<[Value; 8]> = LazyLock::new(|| {
        let name = |way| Direction::NAMED.iter().find(|(_, named)| *named == way).map_or("", |(name, _)| name);
        Direction::CLOCKWISE.map(|way| Value::text(name(way)))
    });
    NAMES[way.eighths()].clone()
}
