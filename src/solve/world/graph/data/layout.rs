//! Gives the columns of a table their roles: by `columns`, by their headings, or by their order.

use super::fields::{Separator, name_in};
use super::headings::ColumnChooser;
use super::numbers::{decimal_comma, looks_like_number, with_any_mark};
use super::roles::{ColumnRole, ColumnRoles, is_counter, is_index};
use super::table::{DataTable, SAMPLE};
use crate::base::source::wording::{count, quote, series, series_of_first};
use crate::base::source::{Diagnostic, Text};
use crate::lang::syntax::{WrittenColumn, WrittenColumns};

const MOST_COLUMNS: usize = 1000;

/// The assignment of a table's columns to their roles.
pub struct ColumnLayout<'a> {
    pub headings: Option<Vec<&'a str>>,
    /// The first row that is data.
    pub first_row: usize,
    /// The column of each role. An optional role that has none is missing from the end.
    pub columns: Vec<usize>,
    /// No row may have more fields.
    width: usize,
    roles: &'static ColumnRoles,
}

impl<'a> ColumnLayout<'a> {
    /// `is_node` knows the graph's nodes, where the table is about a graph that has been read.
    pub fn new(
        table: &DataTable<'a>,
        roles: &'static ColumnRoles,
        stated: Option<&WrittenColumns>,
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let mut layout = Self { headings: table.headings.clone(), first_row: 0, columns: Vec::new(), width: 0, roles };
        let is_named =
            stated.is_some_and(|stated| stated.list.iter().any(|column| matches!(column, WrittenColumn::Headed(_))));
        if layout.headings.is_none() {
            layout.find_headings(table, is_named, is_node);
        }
        if layout.headings.as_ref().is_some_and(|headings| headings.len() > MOST_COLUMNS) {
            return Err(Diagnostic::at(&table.place(0), format!("a table is limited to {MOST_COLUMNS} columns")));
        }
        layout.columns = match (stated, &layout.headings) {
            (Some(stated), _) => layout.as_stated(table, stated)?,
            (None, Some(headings)) => layout.by_headings(table, headings, is_node)?,
            (None, None) => layout.by_order(table)?,
        };
        let last = layout.columns.iter().max().map_or(0, |last| last + 1);
        layout.width = match &layout.headings {
            Some(headings) => headings.len(),
            None if stated.is_some() => layout.usual_width(table).max(last),
            None => last,
        };
        Ok(layout)
    }

    fn find_headings(&mut self, table: &DataTable<'a>, is_named: bool, is_node: &dyn Fn(&str) -> bool) {
        let first: Vec<&str> = table.row(0).take(table.width(0)).collect();
        let is_usual = |heading: &&str| self.roles.all.iter().any(|role| role.is_headed(heading));
        // NumPy writes the headings as a comment. Any other comment is prose.
        let comment = &table.last_comment;
        let are_headings = comment.split_last().is_some_and(|(last, others)| {
            others.iter().all(is_usual)
                && (is_usual(last) || (others.len() > 1 && last.chars().all(char::is_alphabetic)))
        });
        if are_headings && comment.len() == first.len() && comment.len() > 1 && !first.iter().any(is_usual) {
            self.headings = Some(comment.clone());
        } else if is_named || self.are_headings(table, &first, is_node) {
            self.first_row = 1;
            // Between spaces, the empty heading of an index leaves no trace.
            let lacks_corner = table.separator == Separator::Spaces && self.usual_width(table) == first.len() + 1;
            let corner = (lacks_corner && table.lines[0].starts_with([' ', '"']) && table.has_index(1)).then_some("");
            self.headings = Some(corner.into_iter().chain(first).collect());
        }
    }

    /// Headings are words above numbers, or are the usual ones. A line that names a node is data.
    fn are_headings(&self, table: &DataTable, first: &[&str], is_node: &dyn Fn(&str) -> bool) -> bool {
        let (of_names, of_numbers) = self.roles.all.split_at(self.roles.names);
        let is_there = |role: &ColumnRole| first.iter().any(|heading| role.is_headed(heading));
        // This is how pandas heads columns that have no names.
        let is_numbered = first.len() > 1
            && first[0].is_empty()
            && table.rows() > 1
            && !table.field(1, 0).is_empty()
            && (0usize..).zip(&first[1..]).all(|(number, heading)| heading.parse() == Ok(number));
        if !table.arrows.is_empty() || (first.iter().any(|field| looks_like_number(field)) && !is_numbered) {
            return false;
        }
        let has_numbers_below = first.len() > self.roles.names
            && (0..first.len().min(MOST_COLUMNS)).any(|column| table.holds_numbers(1, column));
        let is_data = || first.iter().take(self.roles.names).any(|name| !name.is_empty() && is_node(name));
        is_numbered
            || (has_numbers_below && of_numbers.iter().any(is_there))
            || ((has_numbers_below || of_names.iter().all(is_there)) && !is_data())
    }

    fn as_stated(&self, table: &DataTable, stated: &WrittenColumns) -> Result<Vec<usize>, Diagnostic> {
        let ColumnRoles { all, required, .. } = self.roles;
        if !(*required..=all.len()).contains(&stated.list.len()) {
            let names: Vec<String> = all.iter().map(|role| format!("the {}", role.name)).collect();
            let maybe = if *required < all.len() { ", which may be left out" } else { "" };
            return Err(Diagnostic::at(&stated.span, format!("`columns` here names {}{maybe}", series(&names, "and"))));
        }
        let mut columns = Vec::new();
        for column in &stated.list {
            let (WrittenColumn::Headed(word) | WrittenColumn::Numbered(word)) = column;
            let found = self.matching(table, column);
            let why = match found[..] {
                [index] if !columns.contains(&index) => {
                    columns.push(index);
                    continue;
                }
                [_] => "this column is named twice".into(),
                [] => format!("there is no column {}", quote(&word.text)),
                _ => format!("several columns are headed {}, so name it by its number", quote(&word.text)),
            };
            return Err(Diagnostic::at(&word.span, why).note(self.listing(table)));
        }
        Ok(columns)
    }

    /// The columns that `column` can mean. Letter case counts only where it tells headings apart.
    fn matching(&self, table: &DataTable, column: &WrittenColumn) -> Vec<usize> {
        let headings = self.headings.as_deref().unwrap_or_default();
        let headed = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..headings.len()).filter(|&index| is_match(&name_in(headings[index]))).collect()
        };
        match column {
            WrittenColumn::Numbered(number) => {
                let index = number.text.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                Vec::from_iter(index.filter(|&index| index < self.usual_width(table).max(headings.len())))
            }
            WrittenColumn::Headed(name) => match headed(&|heading| heading == name.text) {
                exact if exact.is_empty() => headed(&|heading| heading.to_lowercase() == name.text.to_lowercase()),
                exact => exact,
            },
        }
    }

    fn by_order(&self, table: &DataTable) -> Result<Vec<usize>, Diagnostic> {
        // A sheet may have its data from column B on.
        let margin = (0..table.rows().min(SAMPLE)).filter_map(|row| table.row(row).position(|field| !field.is_empty()));
        let margin = margin.min().unwrap_or(0);
        let columns: Vec<usize> = (margin..margin + self.roles.all.len()).collect();
        if (0..table.rows()).any(|row| table.width(row) <= margin + columns.len()) {
            return Ok(columns);
        }
        let why = self.too_wide(table, 0, margin + columns.len());
        Err(self.ambiguity(table, why, &self.guess(table, vec![None; columns.len()])))
    }

    fn by_headings(
        &self,
        table: &DataTable,
        headings: &[&str],
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<usize>, Diagnostic> {
        let mut chooser = ColumnChooser {
            roles: self.roles,
            first_row: self.first_row,
            table,
            headings,
            columns: vec![None; self.roles.all.len()],
        };
        match chooser.choose(is_node) {
            Ok(()) => Ok(chooser.columns.into_iter().flatten().collect()),
            Err(why) => Err(self.ambiguity(table, why, &self.guess(table, chooser.columns))),
        }
    }

    /// `known` with the likeliest column for each role that has none.
    fn guess(&self, table: &DataTable, mut known: Vec<Option<usize>>) -> Vec<usize> {
        let width = self.headings.as_ref().map_or(self.usual_width(table), Vec::len);
        let has_index = self.headings.is_none() && table.rows() > 1 && table.has_index(0);
        for (index, role) in self.roles.all.iter().enumerate() {
            let heading = |column: usize| self.headings.as_ref().map_or("?", |headings| headings[column]);
            let is_for_numbers = index >= self.roles.names;
            let unlikeliness = |&column: &usize| {
                let misfits = table.holds_numbers(self.first_row, column) != is_for_numbers;
                let is_numbering = if is_for_numbers { is_counter(heading(column)) } else { is_index(heading(column)) };
                (!role.is_hinted(heading(column)), is_numbering || (column == 0 && has_index), misfits)
            };
            let free = (0..width.min(MOST_COLUMNS)).filter(|column| !known.contains(&Some(*column)));
            let fitting = free.filter(|&column| !is_for_numbers || table.holds_numbers(self.first_row, column));
            known[index] = known[index].or(fitting.min_by_key(unlikeliness));
        }
        known.into_iter().flatten().collect()
    }

    /// An error that shows the columns, and the `columns` line for `guess`.
    fn ambiguity(&self, table: &DataTable, why: String, guess: &[usize]) -> Diagnostic {
        let error = Diagnostic::at(&table.place(0), why).note(self.listing(table));
        if guess.len() < self.roles.required {
            let next = table.first_line_number() + 1;
            return error.help(format!("each line needs {}; `lines {next}..` leaves the first out", self.roles.form));
        }
        let named = |&column: &usize| {
            let headings = self.headings.as_deref().unwrap_or_default();
            let heading =
                headings.get(column).filter(|heading| headings.iter().filter(|other| other == heading).count() == 1);
            heading.map_or((column + 1).to_string(), |heading| Text::literal(&name_in(heading)))
        };
        let roles: Vec<String> =
            self.roles.all[..guess.len()].iter().map(|role| format!("the {}", role.name)).collect();
        let line = guess.iter().map(named).collect::<Vec<_>>().join(", ");
        let error = error.help(format!("name {} after the text, as in `columns {line}`", series(&roles, "and")));
        let has_other_width =
            self.first_row == 1 && self.headings.as_ref().map(Vec::len) > Some(self.usual_width(table));
        let next = table.first_line_number() + 1;
        if has_other_width { error.help(format!("or leave the headings out with `lines {next}..`")) } else { error }
    }

    fn listing(&self, table: &DataTable) -> String {
        let first: Vec<&str> = table.row(0).take(table.width(0)).collect();
        let shown = self
            .headings
            .as_ref()
            .unwrap_or(&first)
            .iter()
            .enumerate()
            .map(|(index, field)| format!("{} {}", index + 1, quote(field)));
        let verb = if self.headings.is_some() { "are" } else { "begin with" };
        format!("the columns {verb} {}", series_of_first(shown, 30, "and"))
    }

    fn usual_width(&self, table: &DataTable) -> usize {
        let mut widths: Vec<usize> =
            (self.first_row..table.rows()).take(SAMPLE).map(|row| table.row(row).len()).collect();
        widths.sort_unstable();
        widths.get(widths.len() / 2).copied().unwrap_or(0)
    }

    /// In an edge list: the field of `row` that has its weight, unless it has none.
    #[inline]
    pub fn weight_field(&self, table: &DataTable<'a>, row: usize) -> Option<&'a str> {
        let &column = self.columns.get(2)?;
        Some(table.field(row, column)).filter(|field| !field.is_empty())
    }

    /// Refuses `A B 3,5`, where commas were taken for the separator.
    #[inline]
    pub fn check_separator(&self, table: &DataTable<'a>, row: usize) -> Result<(), String> {
        self.spaced_decimal_comma(table, row).map_or(Ok(()), |word| Err(decimal_comma(word)))
    }

    /// Refuses a row whose fields cannot be under their columns.
    #[inline]
    pub fn check_width(&self, table: &DataTable, row: usize) -> Result<(), String> {
        let width = table.width(row);
        // Between spaces a field cannot be empty, so a short row has its fields in the wrong columns.
        let may_lack = usize::from(self.columns.get(self.roles.required) == Some(&(self.width.saturating_sub(1))));
        let is_shifted =
            table.separator == Separator::Spaces && table.headings.is_none() && width + may_lack < self.width;
        if width > self.width {
            Err(self.too_wide(table, row, self.width))
        } else if is_shifted || self.columns[..self.roles.required].iter().any(|&column| column >= width) {
            Err(table.wrong_count(width, &self.wanted()))
        } else {
            Ok(())
        }
    }

    /// Adds advice on `lines` and `columns` to an error which suggests that the first line was misread.
    pub fn with_help(&self, error: Diagnostic, table: &DataTable) -> Diagnostic {
        let next = table.first_line_number() + 1;
        let fits_no_row = || (1..table.rows()).take(SAMPLE).all(|row| table.width(row) != self.width);
        match self.first_row {
            _ if error.message.contains("decimal comma") => error,
            0 if error.span() == Some(&table.place(0)) && self.headings.is_none() => error.help(format!(
                "`lines {next}..` after the text leaves this line out, and `columns` can give another order"
            )),
            1 if fits_no_row() => error
                .label(&table.place(0), format!("these are {}", count(self.width, "heading")))
                .help(format!("to read the columns in their order, leave the headings out with `lines {next}..`")),
            _ => error,
        }
    }

    fn wanted(&self) -> String {
        let is_plain = self.headings.is_none() && self.width <= self.roles.all.len();
        if is_plain { self.roles.form.into() } else { count(self.width, "field") }
    }

    fn too_wide(&self, table: &DataTable, row: usize, most: usize) -> String {
        let last = [most - 1, most].map(|column| table.field(row, column));
        let are_digits = last.iter().all(|field| field.parse::<i64>().is_ok());
        match table.separator == Separator::Comma && table.width(row) == most + 1 && are_digits {
            true => format!("there is a field too many, or {}", decimal_comma(&last.join(","))),
            false => table.wrong_count(table.width(row), &self.wanted()),
        }
    }

    fn spaced_decimal_comma(&self, table: &DataTable<'a>, row: usize) -> Option<&'a str> {
        (table.separator == Separator::Comma && table.field(row, 0).contains(' ')).then_some(())?;
        let words: Vec<&str> = table.lines[row].split_whitespace().collect();
        let (names, numbers) =
            words.split_at_checked(self.roles.names).filter(|_| words.len() == self.roles.all.len())?;
        let are_names = names.iter().all(|word| !word.contains([',', '"']));
        let are_numbers = numbers.iter().all(|word| with_any_mark(word).is_some());
        numbers.iter().copied().find(|word| word.contains(',')).filter(|_| are_names && are_numbers)
    }
}
