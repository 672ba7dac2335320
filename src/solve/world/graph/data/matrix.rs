//! A row of weights for each node, with names in the first row, the first column, both or neither.

use compact_str::ToCompactString;

use super::fields::{Separator, name_in};
use super::numbers::{NumberParser, with_any_mark};
use super::table::{DataTable, Tabs};
use super::weights::{MatrixCell, MatrixCells};
use super::{DataFile, formats};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote};
use crate::base::words::is_infinity;
use crate::lang::syntax::Directedness;
use crate::solve::world::graph::builder::GraphBuilder;

/// The first row, the first column and the size of a matrix, from which it is decided where its names are.
struct MatrixOutline {
    first_row: Vec<String>,
    first_column: Vec<String>,
    width: usize,
    /// Whether any cell of the main diagonal, after the first, is filled.
    has_diagonal: bool,
}

/// The node names that a matrix has above its columns and before its rows.
struct MatrixNames<'a> {
    of_columns: Option<&'a [String]>,
    of_rows: Option<&'a [String]>,
}

fn is_no_edge(field: &str) -> bool {
    field.is_empty() || field == "-" || is_infinity(field)
}

fn has_word(fields: &[String]) -> bool {
    fields.iter().any(|field| !is_no_edge(field) && with_any_mark(field).is_none())
}

/// Numbers are taken for names only if they count up from 0 or 1.
fn are_names(fields: &[String]) -> bool {
    has_word(fields)
        || (0..2usize).any(|first| (first..).zip(fields).all(|(number, field)| *field == number.to_string()))
}

impl MatrixOutline {
    fn of(table: &DataTable) -> Self {
        Self {
            first_row: table.row(0).map(|field| name_in(field).into()).collect(),
            first_column: (0..table.rows()).map(|row| name_in(table.field(row, 0)).into()).collect(),
            width: (0..table.rows()).map(|row| table.row(row).len()).max().unwrap_or(0),
            has_diagonal: (1..table.rows()).any(|row| !table.field(row, row).is_empty()),
        }
    }

    /// Finds the names, or says why the layout is unclear.
    fn names(&self) -> Result<MatrixNames<'_>, String> {
        let (row, column, height) = (&self.first_row[..], &self.first_column[..], self.first_column.len());
        // A spreadsheet may leave empty columns at the end.
        let heading = &row[..row.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)];
        let both =
            |corner: usize| Ok(MatrixNames { of_columns: Some(&heading[corner..]), of_rows: Some(&column[1..]) });
        let is_numbered =
            heading.len() == height && height > 1 && heading[1..] == column[1..] && are_names(&column[1..]);
        // A first line that has a field for each line begins with the corner. One that has a field fewer lacks it.
        let (has_corner, lacks_corner) = (heading.len() == height, heading.len() + 1 == height);
        if has_word(&column[1..]) && has_corner && (has_word(&heading[1..]) || is_numbered) {
            both(1)
        } else if lacks_corner && are_names(heading) && are_names(&column[1..]) && self.width > heading.len() {
            both(0)
        } else if lacks_corner && are_names(heading) && !has_word(&column[1..]) {
            Ok(MatrixNames { of_columns: Some(heading), of_rows: None })
        } else if has_corner
            && (has_word(&row[..1]) && !has_word(&column[1..]) || is_numbered && row[0].is_empty() && self.has_diagonal)
        {
            both(1)
        } else if is_numbered && row[0].is_empty() {
            Err("the first row and column may be names or weights: write a word in the corner if they are names, and 0 if not".into())
        } else if are_names(column) && (self.width == height + 1 || has_word(column)) && !has_word(&row[1..]) {
            Ok(MatrixNames { of_columns: None, of_rows: Some(column) })
        } else if self.width == height {
            Ok(MatrixNames { of_columns: None, of_rows: None })
        } else {
            Err(format!(
                "a matrix has a row and a column for each node, but this has {} of {}",
                count(height, "line"),
                count(self.width, "field")
            ))
        }
    }
}

/// Without a `direction`, each cell is an edge from its row to its column.
pub fn read(file: &DataFile, direction: Option<Directedness>) -> Result<GraphBuilder, Diagnostic> {
    file.refuse_columns("a matrix")?;
    formats::refuse_others(&file.text, "the weights from one node")?;
    let table = DataTable::new(&file.text, Tabs::Separate)?;
    if table.rows() == 0 {
        return Err(Diagnostic::at(&file.text.span, "there are no rows in this text"));
    }
    let (outline, at_top) = (MatrixOutline::of(&table), |why: String| Diagnostic::at(&table.place(0), why));
    let MatrixNames { of_columns, of_rows } = outline.names().map_err(at_top)?;
    let mut graph = GraphBuilder::default();
    match of_columns.or(of_rows) {
        None => (0..outline.width).for_each(|node| _ = graph.node(&node.to_compact_string())),
        Some(names) => add_nodes(names, &mut graph).map_err(at_top)?,
    }
    let (first_row, first_column) = (usize::from(of_columns.is_some()), usize::from(of_rows.is_some()));
    let (size, mut numbers) = (graph.nodes.len(), NumberParser::new(table.separator));
    let (mut rows, mut short_row) = (vec![None; size], None);
    table.each(first_row, |row| {
        let name = name_in(table.field(row, 0));
        let from = if of_rows.is_some() { graph.nodes.find(&name) } else { Some((row - first_row) as u32) };
        let from = from.map(|from| from as usize).filter(|&from| from < size);
        let from = from.ok_or_else(|| format!("no column is called {}", quote(&name)))?;
        let found = table.row(row).len() - first_column;
        // Tabs at the end of a line are lost, and a triangle's rows end at the diagonal.
        let is_short = found < size && table.separator != Separator::Tab;
        if (is_short && found != from + 1) || table.width(row) > first_column + size {
            return Err(table.wrong_count(found, &count(size, "weight")));
        }
        short_row = short_row.or(is_short.then_some((row, found)));
        let cell = |field| {
            if is_no_edge(field) {
                Ok(MatrixCell::of_word(field))
            } else {
                numbers.read(field).map(MatrixCell::of_number)
            }
        };
        let cells = table.row(row).skip(first_column).take(size).map(cell).collect::<Result<Vec<_>, _>>()?;
        match rows[from].replace((row, cells)) {
            Some(_) => Err(format!("{} has two rows", quote(&name))),
            None => Ok(()),
        }
    })?;
    let weights = MatrixCells { table: &table, rows: rows.into_iter().map(Option::unwrap_or_default).collect() };
    if let Some((row, found)) = short_row.filter(|_| !weights.is_lower_triangle()) {
        return Err(Diagnostic::at(&table.place(row), table.wrong_count(found, &count(size, "weight"))));
    }
    weights.add_edges(direction, &mut graph)?;
    graph.warn_of_lookalikes(|_| table.place(0));
    Ok(graph)
}

fn add_nodes(names: &[String], graph: &mut GraphBuilder) -> Result<(), String> {
    for (index, name) in (0..).zip(names) {
        if name.is_empty() {
            return Err("a node has no name".into());
        } else if graph.node(name) != index {
            return Err(format!("two nodes are called {}", quote(name)));
        }
    }
    Ok(())
}
