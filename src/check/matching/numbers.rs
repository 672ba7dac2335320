//! Reads a number whole. Digits that signs join, as in `1,200.5`, `3/4` or `3:45`, are one value or none.

use std::ops::Range;

use super::printout::Printout;
use crate::base::number::Number;
use crate::base::words::TokenKind;

/// No number has more pieces.
const MOST_PIECES: usize = 8;

/// If the number at `at` is joined to a later one: what stands between them, and the index of that one.
pub fn joined_to_next<'a>(printout: &Printout<'a>, at: usize) -> Option<(&'a str, usize)> {
    let next = (at + 1..at + 4).find(|&next| printout.kind(next) != TokenKind::Sign)?;
    let (first, second) = (printout.at(at), printout.at(next));
    if first.is_punctuation() || first.kind == TokenKind::Word || !second.is_number() {
        return None;
    }
    let joint = &printout.text[printout.offset(at) + first.text.len()..printout.offset(next)];
    let is_joint = match joint {
        "," | "_" | "'" | "/" | " / " | "-" | ":" | "." | ".." | "+" | " + " | "*" | " * " | "^" => true,
        // The answers to cases may stand side by side.
        " " | "\u{a0}" | "\u{202f}" => !printout.is_of_cases && is_first_group(first.text) && is_group(second.text),
        _ => false,
    };
    is_joint.then_some((joint, next))
}

/// What joins the number at `at` to an earlier one.
pub fn joined_to_previous<'a>(printout: &Printout<'a>, at: usize) -> Option<&'a str> {
    let previous = (at.saturating_sub(3)..at).rfind(|&previous| printout.kind(previous) != TokenKind::Sign)?;
    joined_to_next(printout, previous).map(|(joint, _)| joint)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_first_group(text: &str) -> bool {
    let unsigned = text.trim_start_matches('-');
    unsigned.len() <= 3 && is_digits(unsigned) && unsigned != "0"
}

/// Whether it could follow a mark for thousands.
fn is_group(text: &str) -> bool {
    text.split('.').next().is_some_and(|whole| whole.len() == 3 && is_digits(whole))
}

/// The number at `at` with all that is joined to it, as plain digits, and the index of the token after it.
pub fn whole_number(printout: &Printout, mut at: usize) -> Option<(String, usize)> {
    let (first, mut rest) = (printout.at(at).text, Vec::new());
    while let Some((joint, next)) = joined_to_next(printout, at) {
        (rest.len() < MOST_PIECES).then(|| rest.push((joint, printout.at(next).text)))?;
        at = next;
    }
    let is_whole = is_digits(first.trim_start_matches('-'));
    let are_thousands = |groups: &[(&str, &str)]| {
        let is_marked = |(joint, group): &(&str, &str)| *joint == rest[0].0 && is_group(group);
        let is_mark = matches!(rest[0].0, "," | "_" | "'") || rest[0].0.trim().is_empty();
        is_mark && is_first_group(first) && !first.starts_with('0') && groups.iter().all(is_marked)
    };
    let run_together = |groups: &[(&str, &str)]| groups.iter().fold(first.to_string(), |all, (_, group)| all + group);
    let number = match rest[..] {
        [] => first.into(),
        _ if are_thousands(&rest) => run_together(&rest),
        [(",", places)] if is_whole && is_digits(places) => format!("{first}.{places}"),
        [ref groups @ .., (",", places)] if are_thousands(groups) => format!("{}.{places}", run_together(groups)),
        [("/" | " / ", divisor)] => {
            let divisor = Number::parse(divisor).filter(|divisor| *divisor > Number::ZERO)?;
            (Number::parse(first)? / divisor).in_full()
        }
        _ => return None,
    };
    Number::parse(&number).map(|_| (number, at + 1))
}

/// The number that a field has read: one piece, or all of them.
pub fn written(printout: &Printout, read: &Range<usize>) -> String {
    let whole = (read.len() > 1).then(|| whole_number(printout, read.start)).flatten();
    whole.map_or(printout.at(read.start).text.into(), |(number, _)| number)
}

/// `12 345` may be two numbers, but `3 000` is one. These are the numbers that `read` could be apart from its whole.
pub fn other_meanings<'a>(printout: &Printout<'a>, read: &Range<usize>) -> Vec<&'a str> {
    let are_numbers = read.len() > 1 && printout.range(read.clone()).all(|token| token.is_number());
    let pieces = printout.range(read.clone()).map(|token| token.text);
    if are_numbers && pieces.clone().all(|piece| !piece.starts_with('0')) { pieces.collect() } else { Vec::new() }
}
