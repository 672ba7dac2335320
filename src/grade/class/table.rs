//! A CSV file in which single cells can be changed, while every other byte stays as it was.

use std::ops::Range;

use crate::base::source::Encoding;

/// A table is the text of a CSV file, with the place of each cell.
pub struct Table {
    text: String,
    encoding: Encoding,
    pub separator: char,
    /// The cells of each line that is not empty, with their quotes.
    rows: Vec<Vec<Range<usize>>>,
}

impl Table {
    /// The separator is a comma, a semicolon or a tab: the one that gives the first line most cells.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        let (text, encoding) = Encoding::decode(bytes.clone())?;
        if encoding.encode(&text) != Some(bytes) {
            return Err("its encoding could not be kept; save it as UTF-8".into());
        }
        let splits = ['\t', ';', ','].map(|separator| Some((separator, rows(&text, separator)?)));
        let best = splits.into_iter().flatten().max_by_key(|(_, rows)| rows.first().map(Vec::len));
        let (separator, rows) = best.ok_or("a `\"` in it is never closed")?;
        if rows.is_empty() {
            return Err("it is empty".into());
        }
        Ok(Self { text, encoding, separator, rows })
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].len()
    }

    /// The value of a cell, without its quotes and the spaces around it. One that the row lacks is empty.
    pub fn cell(&self, row: usize, column: usize) -> String {
        let written = self.rows[row].get(column).map_or("", |cell| &self.text[cell.clone()]);
        let quoted = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        quoted.map_or(written.into(), |inside| inside.replace("\"\"", "\"")).trim().into()
    }

    /// The file with `column` changed in some rows, which come in order. A cell that had quotes keeps them.
    pub fn with_cells(&self, column: usize, values: impl IntoIterator<Item = (usize, String)>) -> Option<Vec<u8>> {
        let (mut text, mut copied) = (String::new(), 0);
        for (row, value) in values {
            let cells = &self.rows[row];
            let end_of_row = cells[cells.len() - 1].end;
            let cell = cells.get(column).cloned().unwrap_or(end_of_row..end_of_row);
            text += &self.text[copied..cell.start];
            text.extend(std::iter::repeat_n(self.separator, (column + 1).saturating_sub(cells.len())));
            let has_quotes = self.text[cell.clone()].starts_with('"') || value.contains(self.separator);
            text += &if has_quotes { format!("\"{value}\"") } else { value };
            copied = cell.end;
        }
        self.encoding.encode(&(text + &self.text[copied..]))
    }
}

/// The cells of each line. `None` if a quoted cell is not closed.
fn rows(text: &str, separator: char) -> Option<Vec<Vec<Range<usize>>>> {
    let (mut rows, mut row, mut start, mut is_in_quotes) = (Vec::new(), Vec::new(), 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        // A quote inside a cell that does not begin with one is an ordinary character.
        is_in_quotes ^= c == '"' && text[start..].starts_with('"');
        let ends_line = matches!(c, '\n' | '\r');
        if is_in_quotes || !(ends_line || c == separator) {
            continue;
        }
        if !ends_line || at > start || !row.is_empty() {
            row.push(start..at);
        }
        if ends_line && !row.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
        start = at + 1;
    }
    (!is_in_quotes).then_some(rows)
}
