//! Finds lines of prose or of sizes around a map. Where spaces are cells, they would pass for short rows.

use std::ops::Range;

use crate::base::source::{Diagnostic, Text, TextForm};

/// The finding that a map's first or last lines do not look like rows.
pub struct Margins {
    /// The rows that look like the map.
    pub body: Range<u32>,
    /// The advice on how to leave the other lines out.
    pub help: String,
}

fn has_word(line: &str) -> bool {
    let is_word = |word: &str| {
        let has_vowel = word.contains(|c: char| "aeiouyAEIOUY".contains(c) || !c.is_ascii());
        word.len() > 2 && has_vowel && word.chars().any(|c| !word.starts_with(c))
    };
    let is_key = line.split_once([':', '=']).is_some_and(|(key, _)| {
        key.trim().starts_with(char::is_alphabetic) && key.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
    });
    is_key || line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

fn is_size(line: &str) -> bool {
    let numbers: Vec<&str> = line.split([' ', ',', ';', 'x', '×']).filter(|word| !word.is_empty()).take(5).collect();
    (1..=4).contains(&numbers.len()) && numbers.iter().all(|number| number.len() < 6 && number.parse::<u32>().is_ok())
}

/// The margins of `rows`, if they have any, with the warning about them.
pub fn margins(text: &Text, rows: &[&str]) -> Option<(Margins, Diagnostic)> {
    let is_row = |row: &&str| !row.is_empty() && !has_word(row) && !is_size(row);
    let (first, last) = (rows.iter().position(is_row)?, rows.iter().rposition(is_row)?);
    // Where such lines are also between the others, they are what this map's rows look like.
    let is_plain = last > first && rows[first..=last].iter().all(|row| row.is_empty() || is_row(row));
    let width = rows[first].chars().count();
    let stray = rows[..first]
        .iter()
        .chain(&rows[last + 1..])
        .find(|row| !row.is_empty() && (row.chars().count() != width || row.contains(' ')))
        .filter(|_| is_plain)?;
    let line = |row: usize| text.span_of(rows[row]).line_index() + 1;
    let help = match text.form {
        TextForm::File => {
            format!("to read only the map, write `lines {}..{}` after the file's name", line(first), line(last))
        }
        TextForm::String | TextForm::Block => "remove the lines that are not rows".into(),
    };
    let warning =
        Diagnostic::at(&text.span_of(stray), "this line does not look like a row of the map, but is read as one");
    Some((Margins { body: first as u32..last as u32 + 1, help: help.clone() }, warning.help(help).warning()))
}
