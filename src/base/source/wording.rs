//! Small pieces that messages are made of.

use std::borrow::Cow;
use std::fmt::Display;

/// Names from textbooks and other tools, and what each is called here.
const ALIASES: &[(&str, &str)] = &[
    ("dijkstra", "uniform_cost"),
    ("ucs", "uniform_cost"),
    ("bfs", "breadth_first"),
    ("dfs", "depth_first"),
    ("a_star", "astar"),
    ("a", "astar"),
    ("ida", "ida_star"),
    ("best_first", "greedy"),
    ("gbfs", "greedy"),
    ("taxicab", "manhattan"),
    ("hamming", "misplaced"),
    ("linear_conflict", "conflicts"),
    ("queue", "fifo"),
    ("stack", "lifo"),
    ("map", "grid"),
    ("maze", "grid"),
    ("algorithm", "search"),
    ("tie_break", "ties"),
    ("tiebreak", "ties"),
    ("assert", "expect"),
    ("include", "import"),
    ("expansions", "expanded"),
    ("nodes_expanded", "expanded"),
    ("yes", "true"),
    ("no", "false"),
    ("n", "north"),
    ("e", "east"),
    ("s", "south"),
    ("w", "west"),
    ("ne", "northeast"),
    ("se", "southeast"),
    ("sw", "southwest"),
    ("nw", "northwest"),
];

/// The known name that `name` most likely stands for.
pub fn closest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    if name.len() > 100 {
        return None;
    }
    let name = name.to_lowercase();
    let alias = ALIASES.iter().find(|(other, ours)| *other == name && known.contains(ours));
    let wanted = alias.map_or(name.as_str(), |(_, ours)| ours);
    let distance = |known: &str| strsim::damerau_levenshtein(wanted, &known.to_lowercase());
    let best = known.iter().filter(|known| known.len() <= 100).min_by_key(|known| distance(known))?;
    if distance(best) <= wanted.chars().count() / 3 {
        return Some(best);
    }
    known.iter().copied().find(|known| wanted.len() >= 3 && known.starts_with(wanted))
}

/// `text` cut to `most` characters.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The user's text on one short line, in backticks.
pub fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, 80).replace(['\n', '\t'], " "))
}

/// "a", "a and b", "a, b and c".
pub fn series(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// As `series`, with at most `most` of the items: "a, b or 3 more".
pub fn series_of_first(items: impl ExactSizeIterator<Item = String>, most: usize, conjunction: &str) -> String {
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    series(&items.take(most).chain(more).collect::<Vec<_>>(), conjunction)
}

/// The names in backticks, as a series with "or".
pub fn one_of(names: &[&str]) -> String {
    series(&names.iter().map(|name| quote(name)).collect::<Vec<_>>(), "or")
}

/// "1 run", "2 runs".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// A character that is safe to show in place of `c`: nothing that a terminal would obey.
pub fn visible(c: char) -> char {
    match c {
        '\0'..='\u{1f}' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => c,
    }
}

/// `text` as one line that is safe to show.
pub fn safe_line(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// `text` made safe to show, with its line ends and tabs kept.
pub fn safe_text(text: &str) -> String {
    text.chars().map(|c| if c == '\n' || c == '\t' { c } else { visible(c) }).collect()
}

/// For a character that word processors and PDFs put in place of a plain one: its name, and what to do about it.
pub fn lookalike(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "type a straight `\"` in its place"),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("a no-break space", "type a plain space in its place"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "type a plain space in its place"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => ("an invisible character", "delete it"),
        '−' => ("a typographic minus sign", "type a plain `-` in its place"),
        '–' | '—' | '‐' | '‑' => ("a typographic dash", "type a plain `-` in its place"),
        _ => return None,
    })
}
