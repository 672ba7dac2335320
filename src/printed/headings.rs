//! Finds the numbered headings that programs put before the items of a list, such as `Step 3:`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::page::{Company, Page};
use crate::words::{Kind, Mention};

const MOST_WORDS: usize = 3;

pub struct Heading {
    pub tokens: Range<usize>,
    /// In lower case.
    pub words: String,
    pub number: u64,
    /// Whether it is one even if no other counts on from it.
    is_sure: bool,
}

impl Heading {
    pub fn follows(&self, earlier: &Self) -> bool {
        self.words == earlier.words && self.number.checked_sub(1) == Some(earlier.number)
    }
}

/// `atoms` are the words of states or moves on the page, of which an item has `per_item`.
pub fn headings(page: &Page, atoms: &[Mention], per_item: usize) -> Vec<Heading> {
    let mut rest = atoms;
    let of_line = |line: Range<usize>| {
        let own;
        (own, rest) = rest.split_at(rest.iter().take_while(|atom| atom.tokens.start < line.end).count());
        // A label or a prompt may stand before the first one.
        let after_colon = line.clone().find(|&at| page.tokens[at].text == ":").map(|colon| colon + 1..line.end);
        let is_label = |rest: &Range<usize>| own.first().is_none_or(|atom| atom.tokens.start >= rest.start);
        heading(page, line, own, per_item).or_else(|| heading(page, after_colon.filter(is_label)?, own, per_item))
    };
    let mut found: Vec<Heading> = page.lines().filter_map(of_line).collect();
    let mut last_with: FxHashMap<String, usize> = FxHashMap::default();
    for index in 0..found.len() {
        let earlier = last_with.insert(found[index].words.clone(), index);
        if let Some(earlier) = earlier.filter(|&earlier| found[index].follows(&found[earlier])) {
            (found[earlier].is_sure, found[index].is_sure) = (true, true);
        }
    }
    found.retain(|heading| heading.is_sure);
    found
}

/// `atoms` are those of the line.
fn heading(page: &Page, line: Range<usize>, atoms: &[Mention], per_item: usize) -> Option<Heading> {
    let tokens = &page.tokens;
    let first = line.clone().find(|&at| !tokens[at].is_punctuation())?;
    let words = tokens[first..line.end].iter().take_while(|token| token.kind == Kind::Word).count();
    if words == 0 && page.before(first) > Company::Signs {
        return None;
    }
    let at = first + words + usize::from(tokens.get(first + words)?.text == "#");
    let number: u64 = tokens.get(at).filter(|token| token.is_value())?.text.parse().ok()?;

    let is_alone = page.onward(at + 1) == Company::Signs;
    let next = tokens.get(at + 1);
    let is_closed = next.is_some_and(|next| matches!(next.text, ":" | "." | ")"));
    let is_set_apart =
        is_closed || is_alone || next.is_some_and(|next| matches!(next.text, "(" | "[") && !next.is_glued);
    let is_marked = match tokens[line.start..first] {
        _ if words > 0 => is_set_apart,
        [] => is_closed,
        [sign] => sign.text == "#" && is_set_apart,
        _ => false,
    };
    // `Pour 1` may be a move, and `City 2` a node.
    let is_item = atoms.iter().any(|atom| atom.tokens.start <= at && atom.tokens != (at..at + 1));
    if words > MOST_WORDS || !is_marked || is_item {
        return None;
    }
    let atoms_after = atoms.iter().filter(|atom| atom.tokens.start > at).count();
    // In `Step 1: slide 5 up`, above a board, the whole line is the heading.
    let is_whole_line = atoms_after < per_item && page.onward(at + 1) == Company::Words;
    Some(Heading {
        tokens: line.start..if is_whole_line { line.end } else { at + 1 + usize::from(is_closed) },
        words: page.text_of(first..first + words).to_lowercase(),
        number,
        is_sure: words > 0 && (per_item > 1 || next.is_some_and(|next| next.text == ":")),
    })
}
