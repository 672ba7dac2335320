//! Reads an edge list, which has a line such as `A,B,3` for each edge.

use super::fields::{Separator, around_arrow, name_in};
use super::layout::ColumnLayout;
use super::numbers::NumberParser;
use super::roles::OF_EDGES;
use super::table::{DataTable, Tabs};
use super::{DataFile, dimacs, formats, plausibility};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::lang::syntax::Directedness;
use crate::solve::world::graph::builder::GraphBuilder;

pub fn read(file: &DataFile, direction: Directedness) -> Result<GraphBuilder, Diagnostic> {
    let text = &file.text;
    if let Some(heading) = dimacs::heading(text, &["p", "sp"], 2) {
        file.refuse_columns("a DIMACS file")?;
        let error = Diagnostic::at(&text.span_of(heading), "a DIMACS file lists each direction of an edge");
        return match direction {
            Directedness::Directed => dimacs::graph(text, heading),
            Directedness::Undirected => Err(error.help("write `graph directed`")),
        };
    }
    formats::refuse_others(text, OF_EDGES.form)?;
    let table = DataTable::new(text, Tabs::MayAlign)?;
    let graph = match table.rows() {
        0 => GraphBuilder::default(),
        _ => read_table(&table, file, direction).map_err(|error| formats::other_table(&table).unwrap_or(error))?,
    };
    if graph.edge_count() == 0 {
        let error = Diagnostic::at(&text.span, "there are no edges in this text");
        return Err(error.help("an edge is a line `from to` or `from to weight`"));
    }
    Ok(graph)
}

fn read_table(table: &DataTable, file: &DataFile, direction: Directedness) -> Result<GraphBuilder, Diagnostic> {
    // A row that repeats the first is the headings again, and shows no node.
    let names_node = |row: usize, name: &str| {
        table.lines[row] != table.lines[0] && table.row(row).take(2).any(|field| field == name)
    };
    let is_node = |name: &str| (1..table.rows()).any(|row| names_node(row, name));
    let layout = ColumnLayout::new(table, &OF_EDGES, file.columns, &is_node)?;
    let type_column = layout.headings.iter().flatten().position(|heading| heading.eq_ignore_ascii_case("type"));
    let mut reader = EdgeListReader {
        table,
        layout: &layout,
        type_column: type_column.filter(|column| !layout.columns.contains(column)),
        direction,
        numbers: NumberParser::new(table.separator),
        graph: GraphBuilder::default(),
        first_rows: FirstRows::default(),
    };
    table.each(layout.first_row, |row| reader.add(row)).map_err(|error| layout.with_help(error, table))?;
    let EdgeListReader { mut graph, first_rows, .. } = reader;
    plausibility::check(table, &layout, &graph, file.columns.is_some())?;
    if direction == Directedness::Undirected
        && let FirstRows { one_way: Some(one_way), two_way: Some(two_way), .. } = first_rows
    {
        return Err(Diagnostic::at(&table.place(one_way), "this edge goes one way, but the graph is `undirected`")
            .label(&table.place(two_way), "this one goes both ways")
            .help("write `graph directed`, under which each edge goes as its line says"));
    }
    if let FirstRows { unweighted: Some(without), weighted: Some(with), .. } = first_rows {
        let warning = Diagnostic::at(&table.place(without), "this line has no weight, so it is an edge of weight 1");
        let warning = warning.label(&table.place(with), "this one has");
        graph.warnings.push(warning.help("if it is no edge, leave it out with `lines`").warning());
    }
    graph.warn_of_lookalikes(|edge| table.place(layout.first_row + edge));
    graph.drop_mirrored_edges();
    Ok(graph)
}

/// The state of reading an edge list row by row.
struct EdgeListReader<'a> {
    table: &'a DataTable<'a>,
    layout: &'a ColumnLayout<'a>,
    /// Gephi's column that says whether an edge is directed.
    type_column: Option<usize>,
    direction: Directedness,
    numbers: NumberParser<'a>,
    graph: GraphBuilder,
    first_rows: FirstRows,
}

/// The first row of each sort, to point at if a list mixes two sorts.
#[derive(Default)]
struct FirstRows {
    weighted: Option<usize>,
    unweighted: Option<usize>,
    one_way: Option<usize>,
    two_way: Option<usize>,
}

impl EdgeListReader<'_> {
    /// Adds the edge of `row`, or says why it is none.
    fn add(&mut self, row: usize) -> Result<(), String> {
        let Self { table, layout, .. } = *self;
        layout.check_separator(table, row)?;
        if let Err(why) = layout.check_width(table, row) {
            return table.row(row).try_for_each(|field| self.check_separators_in(field)).and(Err(why));
        } else if layout.first_row > 0 && table.lines[row] == table.lines[0] {
            return Err("this line repeats the headings".into());
        }
        let ends = [self.node(table.field(row, layout.columns[0]))?, self.node(table.field(row, layout.columns[1]))?];
        let weight = layout.weight_field(table, row);
        match weight {
            Some(_) => self.first_rows.weighted.get_or_insert(row),
            None => self.first_rows.unweighted.get_or_insert(row),
        };
        let weight = weight.map_or(Ok(Number::ONE), |field| self.numbers.read(field))?;
        let says_both_ways = self.says_both_ways(row);
        match says_both_ways {
            Some(true) => _ = self.first_rows.two_way.get_or_insert(row),
            Some(false) => _ = self.first_rows.one_way.get_or_insert(row),
            None => {}
        }
        let goes_both_ways = self.direction == Directedness::Undirected || says_both_ways == Some(true);
        self.graph.edge(ends, weight, goes_both_ways, || table.place(row))
    }

    /// Whether the row's arrow or `Type` makes it two-way. `None` if it has neither.
    fn says_both_ways(&self, row: usize) -> Option<bool> {
        if let Some(arrow) = self.table.arrows.get(row) {
            return Some(["--", "<->", "↔"].contains(arrow));
        }
        let kind = self.table.field(row, self.type_column?);
        ["directed", "undirected"].iter().position(|word| kind.eq_ignore_ascii_case(word)).map(|index| index == 1)
    }

    /// The node that `field` names. A name is checked when it is first met, and in quotes it may be anything.
    fn node(&mut self, field: &str) -> Result<u32, String> {
        let known = self.graph.nodes.len();
        let node = self.graph.node(&name_in(field));
        if field.is_empty() {
            return Err("a node has no name".into());
        } else if (node as usize) < known || field.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(node);
        }
        self.check_separators_in(field)?;
        let is_sign =
            ["-", "--", "<-", "=", ":", "|"].contains(&field) || field.ends_with(':') || around_arrow(field).is_some();
        match is_sign && !self.table.is_quoted(field) {
            true => Err(format!("{} does not look like a name; if it is one, put it in quotes", quote(field))),
            false => Ok(node),
        }
    }

    fn check_separators_in(&self, field: &str) -> Result<(), String> {
        let has_separator = self.table.separator == Separator::Spaces && field.contains([',', ';']);
        match has_separator && !field.starts_with('(') && !self.table.is_quoted(field) {
            true => Err("other lines are separated by spaces, but this one has a comma or a semicolon".into()),
            false => Ok(()),
        }
    }
}
