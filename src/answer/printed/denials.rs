//! Recognises that a program says, in words of its own, that it has found no path.

use crate::base::words::Token;
use crate::check::matching::{Printout, is_among};

/// Words by which a program says that it has found no path.
const DENIALS: [&str; 16] = [
    "no",
    "not",
    "none",
    "null",
    "fail",
    "failed",
    "failure",
    "impossible",
    "unsolvable",
    "unreachable",
    "nopath",
    "inf",
    "infinity",
    "infinite",
    "∞",
    "-1",
];
/// Parts of the words by which a line speaks of the search.
const SEARCH_WORDS: [&str; 10] =
    ["path", "route", "solution", "solv", "goal", "search", "reach", "possible", "cost", "distance"];

pub fn is_denial(token: Token) -> bool {
    is_among(token, &DENIALS)
}

/// Whether some line says that there is no path, and not that something else has failed, as "file not found" does.
pub fn denies_path(printout: &Printout) -> bool {
    let is_of_search = |token: Token| SEARCH_WORDS.iter().any(|stem| token.text.to_lowercase().contains(stem));
    printout.lines(0..printout.len()).any(|line| {
        let mut words = printout.range(line).filter(|token| !token.is_punctuation() || token.text == "∞");
        words.clone().any(is_denial) && (words.clone().all(is_denial) || words.any(is_of_search))
    })
}
