//! Knows the formats of graphs that are not read, so that the error can name them.

use super::numbers::looks_like_number;
use super::table::{DataTable, SAMPLE};
use crate::base::source::{Diagnostic, Text};

/// Refuses DOT, JSON and the like. `form` says what a line should have instead.
pub fn refuse_others(text: &Text, form: &str) -> Result<(), Diagnostic> {
    let lines = || text.raw().lines().map(str::trim).filter(|line| !line.is_empty());
    let Some(first) = lines().find(|line| !line.starts_with('#') && !line.starts_with("//")) else { return Ok(()) };
    let last = text.raw().trim_end();
    let keyword = first.split([' ', '{', '[']).next().unwrap_or("").to_lowercase();
    // `write_adjlist` puts the time into the second of three comments.
    let is_from_write_adjlist = lines().nth(1).is_some_and(|line| line.starts_with("# GMT "));
    let format = match keyword.as_str() {
        "graph" | "digraph" | "strict" if last.ends_with('}') && !first.contains("{'") && !first.ends_with("{}") => {
            "DOT"
        }
        "graph" | "creator" if last.ends_with(']') => "GML",
        _ if first.starts_with(['{', '[']) && last.ends_with(['}', ']']) => "JSON, or a program's own list",
        _ if first.starts_with('<') && last.ends_with('>') => "XML, such as GraphML or GEXF",
        "*vertices" | "*network" => "in Pajek's format",
        "%%matrixmarket" => "in the Matrix Market format",
        _ if is_from_write_adjlist => "an adjacency list",
        _ => return Ok(()),
    };
    let error = Diagnostic::at(&text.span_of(first), format!("this text is {format}, which `scn` does not read"));
    Err(error.help(format!("save it as CSV, where each line has {form}")))
}

/// The error for a table that is no edge list, if it has the shape of another format.
pub fn other_table(table: &DataTable) -> Option<Diagnostic> {
    let (size, is_weights) = (table.rows(), |row: usize| table.row(row).skip(1).all(looks_like_number));
    let is_square = size > 3 && (1..size).all(|row| table.row(row).len() == size && is_weights(row));
    let is_matrix = is_square && (1..size).all(|row| table.field(row, row) == "0");
    let error = || Diagnostic::at(&table.place(0), "this text looks like a matrix").help("write `graph matrix`");
    is_matrix.then(error).or_else(|| adjacency_list(table))
}

/// The error for a table whose lines are like `A: B C` or `A B C D`.
fn adjacency_list(table: &DataTable) -> Option<Diagnostic> {
    let rows = || 0..table.rows().min(SAMPLE);
    let has_colon = |row: usize| table.field(row, 0).ends_with(':') || table.field(row, 0).contains(": ");
    // Without weights, a node's neighbours are written as it is: all as numbers, or none.
    let has_only_names = |row: usize| {
        let is_numbered = looks_like_number(table.field(0, 0));
        table.row(row).take(table.width(row)).all(|field| looks_like_number(field) == is_numbered)
    };
    let has_pairs = |row: usize| {
        let is_in_place = |(column, field): (usize, &str)| column == 0 || looks_like_number(field) == (column % 2 == 0);
        table.row(row).take(table.width(row)).enumerate().all(is_in_place)
    };
    let (narrowest, widest) =
        (rows().skip(1).map(|row| table.width(row)).min()?, rows().map(|row| table.width(row)).max()?);
    let is_ragged = narrowest < widest && (widest > 3 || narrowest == 1 || !looks_like_number(table.field(0, 0)));
    let has_lists = is_ragged && widest > 2 && (rows().all(has_only_names) || (widest > 4 && rows().all(has_pairs)));
    (has_lists || rows().all(has_colon)).then(|| {
        Diagnostic::at(&table.place(0), "this text looks like an adjacency list, which `scn` does not read")
            .help("give each edge a line of its own: `from to`, or `from to weight`")
    })
}
