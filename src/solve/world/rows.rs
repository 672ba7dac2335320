//! Reads a table or a board as people paste them: plain, as nested lists, with borders, or from a spreadsheet.

use crate::base::source::wording::{count, lookalike, quote};
use crate::base::source::{Diagnostic, Text};

/// The kind of text that is split into rows and cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowFormat {
    Table,
    /// A table whose cells may have spaces in them, as commas, semicolons or tabs separate them.
    Phrases,
    /// Rows also end at `/`.
    Board,
}

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
const QUOTES: [char; 2] = ['"', '\''];

/// The text of each row that has cells.
pub fn rows(text: &Text, format: RowFormat) -> Vec<&str> {
    let whole = text.raw().trim_matches([' ', '\t', '\n']);
    let is_bracketed = whole.starts_with(OPENING)
        && whole.trim_end_matches([',', ';']).ends_with(CLOSING)
        && !has_brackets_in_cells(whole);
    let is_nested = is_bracketed && whole[1..].trim_start().starts_with(OPENING);
    // `[1 2; 3 4]` is a matrix; `[1; 2; 3]` is a row.
    let is_matrix = is_bracketed && !is_nested && whole.split(';').all(|row| row.trim().contains([' ', ',']));
    let ends_row = |c: char| match c {
        '\n' => !is_nested,
        '/' => format == RowFormat::Board,
        ';' => is_matrix,
        _ => is_bracketed && (OPENING.contains(&c) || CLOSING.contains(&c)),
    };

    let rows = whole.split(ends_row).map(|row| row.trim_matches([' ', '\t', '\n']));
    rows.filter(|row| !row.chars().all(is_separator) && !is_border(row) && !is_spreadsheet_hint(row)).collect()
}

/// Whether `whole`, which begins with a bracket, has cells such as `[]` or `(1)` and is no list of rows.
fn has_brackets_in_cells(whole: &str) -> bool {
    let (mut depth, mut has_text_outside) = (0, false);
    for c in whole.chars() {
        depth += i64::from(OPENING.contains(&c)) - i64::from(CLOSING.contains(&c));
        has_text_outside |= depth == 0 && !CLOSING.contains(&c) && !is_separator(c);
    }
    let is_cell = |word: &str| word.starts_with(OPENING) == word.ends_with(CLOSING);
    let first: Vec<&str> =
        whole.lines().next().unwrap_or("").split(is_separator).filter(|word| !word.is_empty()).take(1000).collect();
    let is_empty_pair = whole[1..].starts_with(CLOSING);
    first.iter().all(|word| is_cell(word)) && (is_empty_pair || (has_text_outside && first.len() > 1))
}

/// The length of the cell that `text` begins with, if that is some words in quotes.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    let end = 1 + text[1..].find(|c| c == quote || (is_separator(c) && c != ' '))?;
    let is_whole = text[end..].starts_with(quote) && text[end + 1..].chars().next().is_none_or(is_separator);
    (is_whole && !text[1..].starts_with(' ')).then_some(end + 1)
}

/// The line `sep=;`, which tells a spreadsheet the separator.
pub fn is_spreadsheet_hint(line: &str) -> bool {
    line.len() == 5 && line.starts_with("sep=")
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║')
}

fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ',' | ';') || is_bar(c)
}

/// A line such as `+---+---+` or `|:--|--:|`.
fn is_border(row: &str) -> bool {
    let is_drawn = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
    let has_line = || {
        ["--", "==", "|-|", "+-+", ":-", "-:"].iter().any(|line| row.contains(line)) || row.contains(['─', '═', '━'])
    };
    row.chars().all(|c| matches!(c, '-' | '=' | '+' | '|' | ':' | ' ') || is_drawn(c)) && has_line()
}

/// Puts the cells of `row`, a slice of `text`, into `cells`.
pub fn split_row<'a>(text: &Text, row: &'a str, format: RowFormat, cells: &mut Vec<&'a str>) -> Result<(), Diagnostic> {
    cells.clear();
    let ends_cell = |c: char| is_separator(c) && !(c == ' ' && format == RowFormat::Phrases);
    let (mut rest, mut tight_comma, mut other_gap) = (row, None, false);
    loop {
        let (gap, after) = rest.split_at(rest.find(|c| !is_separator(c)).unwrap_or(rest.len()));
        if gap != " " && holds_empty_cell(gap, cells.is_empty(), after.is_empty()) {
            let help = if format == RowFormat::Board {
                "the blank is written `-`, `_`, `.` or `0`"
            } else {
                "give every cell a word or a number"
            };
            return Err(Diagnostic::at(&text.span_of(gap), "a cell is empty").help(help));
        } else if after.is_empty() {
            break;
        }
        // Quotes around a whole row are those of a program's list.
        let is_part = |&length: &usize| {
            format != RowFormat::Board && !(cells.is_empty() && after[length..].chars().all(is_separator))
        };
        let length = quoted_length(after).filter(is_part).or_else(|| after.find(ends_cell));
        let (word, after) = after.split_at(after[..length.unwrap_or(after.len())].trim_end_matches(' ').len());
        if let Some(previous) = cells.last() {
            let is_digit = |c: char| c.is_ascii_digit();
            other_gap |= !gap.contains(',');
            if gap == "," && previous.ends_with(is_digit) && word.starts_with(is_digit) {
                tight_comma.get_or_insert(gap);
                other_gap |= previous.starts_with(QUOTES)
                    && word.ends_with(QUOTES)
                    && previous[1..].chars().all(is_digit)
                    && cells.len() < 2;
            }
        }
        cells.push(word);
        rest = after;
    }
    if let Some(comma) = tight_comma.filter(|_| other_gap && format == RowFormat::Table) {
        return Err(Diagnostic::at(&text.span_of(comma), "this may be a decimal comma, or may separate two cells")
            .help("write decimals with a point, and separate all cells in the same way"));
    }
    cells.iter_mut().try_for_each(|cell| clean(text, cell))
}

/// Whether `gap`, a run of separators, is more than one boundary between cells.
fn holds_empty_cell(gap: &str, at_start: bool, at_end: bool) -> bool {
    let bars = gap.chars().filter(|&c| is_bar(c)).count();
    let marks = gap.matches([',', ';']).count();
    match (at_start, at_end) {
        (true, _) => marks > 0 || bars > 1,
        // Lists and spreadsheets leave commas at the end of a row.
        (_, true) => bars > 1,
        _ => marks + bars > 1 || (marks + bars == 0 && gap.matches('\t').count() > 1),
    }
}

/// Takes the quotes off a cell, and refuses what shows that the text was not split as it was meant.
fn clean(text: &Text, cell: &mut &str) -> Result<(), Diagnostic> {
    if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(());
    }
    check_characters(text, cell, false)?;
    let unquoted = QUOTES.iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote));
    let at = |message: String| Diagnostic::at(&text.span_of(cell), message);
    match unquoted {
        Some("") => return Err(at("a cell is empty".into())),
        Some(inner) => *cell = inner,
        None if cell.len() > 1 && (cell.starts_with(QUOTES) || cell.ends_with(QUOTES)) => {
            return Err(at(format!("{} has a quote without its partner", quote(cell)))
                .help("remove the quotes around rows, and write decimals with a point, not a comma"));
        }
        None if cell.len() > 1 && (cell.starts_with(OPENING) != cell.ends_with(CLOSING)) => {
            return Err(at(format!("{} has a bracket in it", quote(cell)))
                .help("paste the list alone, from its first `[` to its last `]`"));
        }
        None => {}
    }
    Ok(())
}

/// Refuses characters that only look like the ones that were meant. A map may be drawn with dashes.
pub fn check_characters(text: &Text, part: &str, is_drawing: bool) -> Result<(), Diagnostic> {
    // Without an early exit, this takes many bytes at a time.
    if part.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte)) {
        return Ok(());
    }
    for (at, c) in part.char_indices().filter(|(_, c)| !(' '..='~').contains(c)) {
        let found = lookalike(c).filter(|_| !(is_drawing && matches!(c, '–' | '—')));
        if let Some((name, help)) = found.or(c.is_control().then_some(("a control character", "delete it"))) {
            let span = text.span_of(&part[at..at + c.len_utf8()]);
            return Err(Diagnostic::at(&span, format!("this is {name} (U+{:04X})", u32::from(c))).help(help));
        }
    }
    Ok(())
}

/// The width that all rows have, or an error at the first that differs from most.
pub fn common_width(text: &Text, rows: &[&str], widths: &[usize], item: &str) -> Result<usize, Diagnostic> {
    let Some(&first) = widths.first() else {
        return Err(Diagnostic::at(&text.span, format!("there are no {item}s in this text")));
    };
    if widths.iter().all(|&width| width == first) {
        return Ok(first);
    }
    let mut sorted = widths.to_vec();
    sorted.sort_unstable();
    let usual = sorted.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(first, |same| same[0]);
    let odd = widths.iter().position(|&width| width != usual).unwrap_or(0);
    let other = widths.iter().position(|&width| width == usual).unwrap_or(0);
    let error = Diagnostic::error(format!(
        "row {} has {}, but row {} has {usual}",
        odd + 1,
        count(widths[odd], item),
        other + 1
    ))
    .label(&text.span_of(rows[odd]), count(widths[odd], item));
    Err(if odd == 0 { error.help(TITLE_HELP) } else { error.help("every row must be as long as the others") })
}

pub const TITLE_HELP: &str = "if this is a title or a size line, remove it, or leave it out: `file \"name\" lines 2..`";

/// The error for a first `line` that has the size of what follows, but could as well be `otherwise`, such as "a row".
pub fn size_line(text: &Text, line: &str, otherwise: &str) -> Diagnostic {
    let number = text.line_number(line);
    Diagnostic::at(&text.span_of(line.trim()), format!("this line may be the size of what follows, or {otherwise}"))
        .help(format!("if it is the size, leave it out with `lines {}..` after the text", number + 1))
        .help(format!("if it is {otherwise}, keep it with `lines {number}..`"))
}
