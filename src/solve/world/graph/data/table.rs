//! A data file as rows of fields, without its comments and empty lines.

use indexmap::IndexSet;

use super::attributes;
use super::bad_lines::BadLines;
use super::fields::{Separator, around_arrow, without_comment};
use super::numbers::looks_like_number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Span, Text};
use crate::solve::world::rows::is_spreadsheet_hint;

/// The separator, and what a column holds, are judged by so many lines.
pub const SAMPLE: usize = 1000;
const MOST_FIELDS: usize = 100_000_000;
const MOST_ATTRIBUTES: usize = 100;

/// A data file that is split into rows of fields. The fields are slices of its text.
pub struct DataTable<'a> {
    pub text: &'a Text,
    pub separator: Separator,
    /// The line of each row.
    pub lines: Vec<&'a str>,
    /// Headings that are no row: the keys of networkx's dictionaries.
    pub headings: Option<Vec<&'a str>>,
    /// The fields of the comment just above the first row, which may be headings too.
    pub last_comment: Vec<&'a str>,
    /// The arrow of each row, if the lines are like `A -> B`.
    pub arrows: Vec<&'a str>,
    /// Where each field begins and ends in the text, row after row.
    fields: Vec<[u32; 2]>,
    /// Where each row's fields begin, and at last their number.
    first_fields: Vec<u32>,
}

/// The meaning of an empty field between two tabs.
#[derive(Clone, Copy, PartialEq)]
pub enum Tabs {
    /// It is an empty cell, as in a matrix.
    Separate,
    /// It may be that, or the tabs may only line the fields up.
    MayAlign,
}

impl<'a> DataTable<'a> {
    pub fn new(text: &'a Text, tabs: Tabs) -> Result<Self, Diagnostic> {
        let Lines { rows, comments } = Lines::of(text);
        let sample: Vec<&str> = rows.iter().take(SAMPLE).map(|line| without_comment(line)).collect();
        let has_dictionaries = sample.iter().any(|line| attributes::split_off(line).is_some());
        let has_arrows = !has_dictionaries && sample.iter().all(|line| around_arrow(line).is_some());
        let separated = |line: &&'a str| match (attributes::split_off(line), around_arrow(line)) {
            (Some((ends, _)), _) => ends,
            (_, Some([.., rest])) if has_arrows => rest,
            _ if tabs == Tabs::MayAlign => line.trim_start(),
            _ => line.trim_start_matches(' '),
        };
        let separator = Separator::of(&sample.iter().map(separated).collect::<Vec<_>>());
        let mut table = Self {
            text,
            separator,
            headings: None,
            last_comment: Vec::new(),
            arrows: Vec::new(),
            fields: Vec::with_capacity(3 * rows.len()),
            first_fields: vec![0],
            lines: rows,
        };
        let drops_empty = separator == Separator::Tab && tabs == Tabs::MayAlign && are_aligned(&sample);
        let width = sample.iter().map(|line| separator.fields(line).len()).max().unwrap_or(0);
        table.split_lines(TableFormat { has_dictionaries, has_arrows, drops_empty, width })?;
        table.read_comments(&comments)?;
        Ok(table)
    }

    fn split_lines(&mut self, format: TableFormat) -> Result<(), Diagnostic> {
        let (raw, mut bad_lines) = (self.text.raw(), BadLines::default());
        let has_hashes = raw.contains('#');
        let (mut keys, mut fields) = (IndexSet::new(), Vec::new());
        for &whole in &self.lines {
            let line = if has_hashes { self.before_comment(whole, format.width) } else { whole };
            fields.clear();
            let split = match around_arrow_if(format.has_arrows, line) {
                Some([source, arrow, rest]) => {
                    self.arrows.push(arrow);
                    fields.push(source);
                    let target = rest.split_once(": ").filter(|(target, _)| !target.contains('"'));
                    fields.extend(target.map(|(target, _)| target.trim()));
                    self.split(target.map_or(rest, |(_, weight)| weight), &mut fields)
                }
                None if format.has_arrows => Err("the other lines have an arrow, and this has none".into()),
                None if format.has_dictionaries => self.split_with_dictionary(line, &mut keys, &mut fields),
                None => self.split(line, &mut fields),
            };
            if let Err(why) = split {
                bad_lines.add(self.text, whole, why);
            }
            if format.drops_empty {
                fields.retain(|field| !field.is_empty());
            }
            let place = |field: &&str| match field.len() {
                0 => [0, 0],
                length => [0, length].map(|past| (field.as_ptr() as usize - raw.as_ptr() as usize + past) as u32),
            };
            self.fields.extend(fields.iter().map(place));
            self.first_fields.push(self.fields.len() as u32);
            if self.fields.len() > MOST_FIELDS {
                return Err(Diagnostic::at(
                    &self.text.span_of(whole),
                    format!("a table is limited to {MOST_FIELDS} fields"),
                ));
            }
        }
        self.headings = format.has_dictionaries.then(|| ["source", "target"].into_iter().chain(keys).collect());
        bad_lines.into_result()
    }

    /// In `A,Pier # 2,7` the `#` is part of a name, as the line needs what follows it to be as wide as the others.
    fn before_comment(&self, line: &'a str, width: usize) -> &'a str {
        let cut = without_comment(line);
        let width_of = |line| self.separator.fields(line).len();
        let is_name = || self.separator != Separator::Spaces && width_of(cut) < width && width_of(line) == width;
        if cut.len() < line.len() && is_name() { line } else { cut }
    }

    #[inline]
    fn split(&self, line: &'a str, fields: &mut Vec<&'a str>) -> Result<(), String> {
        if self.separator.split(line, |field| fields.push(field)) {
            Ok(())
        } else {
            Err("a quote has no partner".into())
        }
    }

    fn split_with_dictionary(
        &self,
        line: &'a str,
        keys: &mut IndexSet<&'a str>,
        fields: &mut Vec<&'a str>,
    ) -> Result<(), String> {
        let (ends, dictionary) = attributes::split_off(line).unwrap_or((line, ""));
        self.split(ends, fields)?;
        if fields.len() != 2 {
            return Err(self.wrong_count(fields.len(), "two names before the braces"));
        }
        for (key, value) in attributes::entries(dictionary) {
            let column = 2 + keys.insert_full(key).0;
            if keys.len() > MOST_ATTRIBUTES {
                return Err(format!("edges are limited to {MOST_ATTRIBUTES} attributes"));
            }
            fields.resize(fields.len().max(column + 1), "");
            fields[column] = value;
        }
        Ok(())
    }

    /// Refuses a comment that could as well be a row, and keeps the one that could be the headings.
    fn read_comments(&mut self, comments: &[&'a str]) -> Result<(), Diagnostic> {
        let Some(last_row) = self.rows().checked_sub(1) else { return Ok(()) };
        let numbers_in =
            |fields: &[&str]| fields.iter().skip(1).map(|field| looks_like_number(field)).collect::<Vec<_>>();
        let like_row = numbers_in(&self.row(last_row).collect::<Vec<_>>());
        for comment in comments {
            let fields = self.separator.fields(&comment[1..]);
            let is_above = comment.as_ptr() < self.lines[0].as_ptr();
            let is_glued = !comment[1..].starts_with([' ', '\t', '#']) && self.separator != Separator::Spaces;
            let may_be_headings = is_above && !fields.iter().any(|field| field.contains(|c: char| c.is_ascii_digit()));
            if is_glued && !may_be_headings && fields.len() > 1 && numbers_in(&fields) == like_row {
                let name = format!("\"#{}\"", fields[0]);
                return Err(Diagnostic::at(&self.text.span_of(comment), "this line may be a comment, or a row")
                    .help(format!("if it is a row, put its first name in quotes: {}", quote(&name)))
                    .help("if it is a comment, put a space after the `#`"));
            } else if is_above {
                self.last_comment = fields;
            }
        }
        Ok(())
    }

    pub fn first_line_number(&self) -> usize {
        self.text.line_number(self.lines[0])
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    fn places(&self, row: usize) -> &[[u32; 2]] {
        &self.fields[self.first_fields[row] as usize..self.first_fields[row + 1] as usize]
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.places(row).len()).map(move |column| self.field(row, column))
    }

    /// It is empty past the end of the row.
    #[inline]
    pub fn field(&self, row: usize, column: usize) -> &'a str {
        self.places(row).get(column).map_or("", |&[start, end]| &self.text.raw()[start as usize..end as usize])
    }

    /// Without the empty fields that a spreadsheet leaves at the end.
    #[inline]
    pub fn width(&self, row: usize) -> usize {
        self.places(row).iter().rposition(|[start, end]| start < end).map_or(0, |last| last + 1)
    }

    /// Whether most of what a column has, from `first_row` on, is numbers.
    pub fn holds_numbers(&self, first_row: usize, column: usize) -> bool {
        let fields = (first_row..self.rows()).map(|row| self.field(row, column));
        let filled: Vec<&str> = fields.filter(|field| !field.is_empty()).take(SAMPLE).collect();
        let numbers = filled.iter().filter(|field| looks_like_number(field)).count();
        numbers > 0 && 2 * numbers >= filled.len()
    }

    /// Whether the first column only numbers the rows from `first_row` on, as pandas and R do.
    pub fn has_index(&self, first_row: usize) -> bool {
        let rows = || (first_row..self.rows()).take(SAMPLE);
        (0..2usize).any(|first| rows().zip(first..).all(|(row, number)| self.field(row, 0).parse() == Ok(number)))
    }

    pub fn is_quoted(&self, field: &str) -> bool {
        let raw = self.text.raw();
        raw[..field.as_ptr() as usize - raw.as_ptr() as usize].trim_end_matches(' ').ends_with('"')
    }

    pub fn place(&self, row: usize) -> Span {
        self.text.span_of(self.lines[row].trim())
    }

    /// Calls `read` on each row from `first` on. It says what is wrong with one, and all those are one error.
    pub fn each(&self, first: usize, mut read: impl FnMut(usize) -> Result<(), String>) -> Result<(), Diagnostic> {
        let mut bad_lines = BadLines::default();
        for row in first..self.rows() {
            if let Err(why) = read(row) {
                bad_lines.add(self.text, self.lines[row], why);
            }
        }
        bad_lines.into_result()
    }

    pub fn wrong_count(&self, found: usize, wanted: &str) -> String {
        let has_spaces = self.separator == Separator::Spaces && found > 2;
        let help = if has_spaces { "; a name with a space in it needs quotes" } else { "" };
        format!("expected {wanted}, but this has {} between {}{help}", count(found, "field"), self.separator.plural())
    }
}

/// The way to split every line, as judged from the first lines.
#[derive(Clone, Copy)]
struct TableFormat {
    has_dictionaries: bool,
    has_arrows: bool,
    /// Whether tabs only line the fields up.
    drops_empty: bool,
    width: usize,
}

#[inline]
fn around_arrow_if(has_arrows: bool, line: &str) -> Option<[&str; 3]> {
    has_arrows.then(|| around_arrow(line.trim_start())).flatten()
}

/// Whether tabs line the fields up. If they separate cells, the first line has them all, and no gap but at its corner.
fn are_aligned(lines: &[&str]) -> bool {
    let Some(first) = lines.first() else { return false };
    let tabs = |line: &str| line.matches('\t').count();
    first.contains("\t\t")
        || lines.iter().any(|line| tabs(line) > tabs(first))
        || lines.iter().all(|line| line.starts_with('\t'))
}

/// The lines of a text that have something in them, up to `END OF INPUT`.
struct Lines<'a> {
    rows: Vec<&'a str>,
    /// Those that begin with `#`.
    comments: Vec<&'a str>,
}

impl<'a> Lines<'a> {
    fn of(text: &'a Text) -> Self {
        let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let (mut rows, mut comments, mut has_ended) = (text.lines(), Vec::new(), false);
        rows.retain(|line| {
            let content = line.trim_matches(is_filler);
            has_ended |=
                content.starts_with(['E', 'e']) && without_comment(content).eq_ignore_ascii_case("END OF INPUT");
            let is_comment = content.starts_with('#') && line.trim_start().starts_with('#');
            comments.extend((is_comment && !has_ended).then(|| line.trim_start()));
            !(has_ended || is_comment || content.is_empty() || is_spreadsheet_hint(line))
        });
        Self { rows, comments }
    }
}
