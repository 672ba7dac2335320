//! Chooses the columns of a table by its headings.
//!
//! Under `,to,from,km`, the source is column 3 and the target column 2, as those headings are usual.
//! The first column is pandas's index. That leaves one column of numbers, so `km` is the weight.

use std::cmp::Ordering;

use super::fields::name_in;
use super::roles::{ColumnRole, ColumnRoles, NODE, is_counter, is_end_letter, is_index, words};
use super::table::{DataTable, SAMPLE};
use crate::base::source::wording::{quote, series_of_first};

/// The state of choosing a column for each role by the headings. An error is a sentence that says what is ambiguous.
pub struct ColumnChooser<'a> {
    pub roles: &'a ColumnRoles,
    pub table: &'a DataTable<'a>,
    pub headings: &'a [&'a str],
    /// The first row that is data.
    pub first_row: usize,
    /// The column of each role, once it is chosen.
    pub columns: Vec<Option<usize>>,
}

impl ColumnChooser<'_> {
    pub fn choose(&mut self, is_node: &dyn Fn(&str) -> bool) -> Result<(), String> {
        let ColumnRoles { all, names, required, .. } = *self.roles;
        let mut error = None;
        for (index, role) in all.iter().enumerate().filter(|(index, _)| names > 1 || *index > 0) {
            match self.headed_as(role)[..] {
                [] => {}
                [only] => self.columns[index] = Some(only),
                ref several => error = error.or(Some(self.ambiguity(several, index))),
            }
        }
        error.map_or(Ok(()), Err)?;
        if names == 1 {
            self.choose_node(is_node)?
        } else {
            self.choose_ends()?
        }
        let unassigned = self.unassigned(names..all.len());
        let numeric = self.numeric(self.free(|heading| !is_counter(heading)));
        match (&unassigned[..], &numeric[..]) {
            ([], _) => Ok(()),
            (&[role], &[only]) => {
                self.columns[role] = Some(only);
                Ok(())
            }
            (&[role], []) if role >= required => self.refuse_partly_numeric(role),
            (&[first, second], &[_, _]) if self.tell_apart([first, second], &numeric) => Ok(()),
            (&[first, second], &[one, other]) if self.are_twins(&numeric) => {
                (self.columns[first], self.columns[second]) = (Some(one), Some(other));
                Ok(())
            }
            _ => Err(self.ambiguity(&numeric, unassigned[0])),
        }
    }

    /// A table may lack weights. But a column with `NA`, `NA` and `4`, or with `EUR 5`, may be meant as those.
    fn refuse_partly_numeric(&self, role: usize) -> Result<(), String> {
        let has_digit = |column: &usize| {
            let mut rows = self.first_row..self.table.rows();
            rows.any(|row| self.table.field(row, *column).contains(|c: char| c.is_ascii_digit()))
        };
        let Some(column) = self.free(|heading| !is_counter(heading)).into_iter().find(has_digit) else { return Ok(()) };
        Err(format!(
            "{} may be the {}, but is not all numbers",
            quote(self.headings[column]),
            self.roles.all[role].name
        ))
    }

    /// The columns that have a usual heading of `role`. An empty one counts only if there is no other.
    fn headed_as(&self, role: &ColumnRole) -> Vec<usize> {
        // OSMnx has `u` and `v` for the ends, and may have `from` and `to` for the way in which a road is drawn.
        let is_of_osmnx = ["u", "v", "osmid"].iter().all(|heading| self.headings.contains(heading));
        let has_both_letters = self.headings.iter().filter(|heading| is_end_letter(heading)).count() > 1;
        let is_passed_over = |heading: &str| match heading {
            "from" | "to" => is_of_osmnx,
            _ => is_end_letter(heading) && !has_both_letters,
        };
        let is_usual = |heading: &str| role.is_headed(heading) && !is_passed_over(heading);
        let filled = self.free(is_usual);
        if filled.is_empty() {
            Vec::from_iter(self.headings.iter().position(|heading| is_usual(heading)))
        } else {
            filled
        }
    }

    /// Whether two headings differ only in a number, as `node1` and `node2` do. They are then in order.
    fn are_twins(&self, pair: &[usize]) -> bool {
        words(self.headings[pair[0]]) == words(self.headings[pair[1]])
    }

    /// Of `id`, `name` and the like, it is the one that has the graph's nodes.
    fn choose_node(&mut self, is_node: &dyn Fn(&str) -> bool) -> Result<(), String> {
        let rows = || (self.first_row..self.table.rows()).take(SAMPLE);
        let hits = |column: &usize| rows().filter(|&row| is_node(&name_in(self.table.field(row, *column)))).count();
        let usual = self.free(|heading| NODE.is_headed(heading));
        let mut candidates = if usual.iter().any(|column| hits(column) > 0) { usual } else { self.free(|_| true) };
        let most = candidates.iter().map(hits).max().unwrap_or(0);
        candidates.retain(|column| hits(column) == most);
        let first = *candidates.first().ok_or_else(|| self.ambiguity(&[], 0))?;
        let is_same = |&other: &usize| rows().all(|row| self.table.field(row, first) == self.table.field(row, other));
        if most > 0 && !candidates.iter().all(is_same) {
            return Err(self.ambiguity(&candidates, 0));
        }
        self.columns[0] = Some(first);
        Ok(())
    }

    /// The ends that have no usual heading are the columns that can be nothing else.
    fn choose_ends(&mut self) -> Result<(), String> {
        let unassigned = self.unassigned(0..2);
        let is_end = |heading: &str| self.roles.all[..2].iter().any(|role| role.is_hinted(heading));
        let (hinted, all) = (self.free(is_end), self.free(|heading| !is_index(heading)));
        let (numeric, texts): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&column| self.table.holds_numbers(self.first_row, column));
        let is_no_counter = |column: &&usize| !is_counter(self.headings[**column]);
        let unlabelled: Vec<usize> = texts.iter().filter(is_no_counter).copied().collect();
        // Texts are the ends only if numbers cannot be: there are no two columns of those, and no end is a number.
        let has_numeric_end = !self.numeric(self.columns[..2].iter().flatten().copied().collect()).is_empty();
        let may_be_text = !has_numeric_end && numeric.iter().filter(is_no_counter).count() < 2;
        let [texts, unlabelled] = [&texts, &unlabelled].map(|columns| Some(&columns[..]).filter(|_| may_be_text));
        let twins = all.get(..2).filter(|pair| self.are_twins(pair));
        let candidates = [Some(&hinted[..]), Some(&all[..]), twins, texts, unlabelled];
        match (&unassigned[..], candidates.into_iter().flatten().find(|columns| columns.len() == unassigned.len())) {
            ([], _) => {}
            (&[role], Some(&[only])) => self.columns[role] = Some(only),
            (_, Some(pair)) if self.tell_apart([0, 1], pair) => {}
            (_, Some(pair)) => (self.columns[0], self.columns[1]) = (Some(pair[0]), Some(pair[1])),
            (_, None) => return Err(self.ambiguity(&all, unassigned[0])),
        }
        Ok(())
    }

    /// Gives two `roles` the two columns of `pair`, if the words of the headings say which is which.
    fn tell_apart(&mut self, roles: [usize; 2], pair: &[usize]) -> bool {
        let fit = |order: &[usize; 2]| {
            roles
                .iter()
                .zip(order)
                .filter(|(role, column)| self.roles.all[**role].is_hinted(self.headings[**column]))
                .count()
        };
        let orders = [[pair[0], pair[1]], [pair[1], pair[0]]];
        let best = match fit(&orders[0]).cmp(&fit(&orders[1])) {
            Ordering::Greater => orders[0],
            Ordering::Less => orders[1],
            Ordering::Equal => return false,
        };
        for (role, column) in roles.into_iter().zip(best) {
            self.columns[role] = Some(column);
        }
        true
    }

    fn unassigned(&self, roles: std::ops::Range<usize>) -> Vec<usize> {
        roles.filter(|&role| self.columns[role].is_none()).collect()
    }

    /// The columns that have no role yet, have something in them, and have a heading that `is_wanted`.
    fn free(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let is_filled =
            |column| (self.first_row..self.table.rows()).any(|row| !self.table.field(row, column).is_empty());
        let is_free = |&column: &usize| !self.columns.contains(&Some(column)) && is_wanted(self.headings[column]);
        (0..self.headings.len()).filter(is_free).filter(|&column| is_filled(column)).collect()
    }

    fn numeric(&self, mut columns: Vec<usize>) -> Vec<usize> {
        columns.retain(|&column| self.table.holds_numbers(self.first_row, column));
        columns
    }

    fn ambiguity(&self, columns: &[usize], role: usize) -> String {
        let (name, headings) = (self.roles.all[role].name, columns.iter().map(|&column| quote(self.headings[column])));
        match columns {
            [] | [_] => format!("the headings do not say which column is the {name}"),
            _ => format!("the {name} may be {}", series_of_first(headings, 5, "or")),
        }
    }
}
