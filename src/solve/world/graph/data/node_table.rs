//! A line of numbers for each node of a graph: its h, or its position.

use std::sync::Arc;

use compact_str::CompactString;

use super::fields::{Separator, name_in};
use super::layout::ColumnLayout;
use super::numbers::NumberParser;
use super::roles::{ColumnRoles, OF_ESTIMATES, OF_POSITIONS};
use super::table::{DataTable, Tabs};
use super::{DataFile, dimacs, formats};
use crate::base::number::Number;
use crate::base::source::wording::{closest, quote, series_of_first};
use crate::base::source::{Diagnostic, Span, Text};
use crate::base::words::is_infinity;
use crate::solve::world::graph::Graph;

const MOST_NAMED: usize = 5;
/// Near matches are looked for among this many names.
const MOST_COMPARED: usize = 20_000;

/// A table with `N` numbers for each node, while it is being read.
struct NodeTable<const N: usize> {
    /// By node.
    rows: Vec<Option<[Number; N]>>,
    /// Names that the graph lacks, each with its line.
    unknown_nodes: Vec<(String, Span)>,
}

/// The h of each node. The file must name exactly the graph's nodes.
pub fn estimates(graph: &Graph, file: &DataFile) -> Result<Arc<[Number]>, Diagnostic> {
    let mut table = NodeTable::<1>::new(graph);
    table.read(graph, file, &OF_ESTIMATES, |field| is_infinity(field).then_some(Number::INFINITY))?;
    match table.mismatch(graph, &file.text, "h") {
        Some(error) => Err(error),
        None => Ok(table.rows.into_iter().flatten().flatten().collect()),
    }
}

/// The x and y of each node. A list of towns may well have some without roads, so extra names are only a warning.
pub fn positions(
    graph: &Graph,
    file: &DataFile,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<[Number; 2]>, Diagnostic> {
    let (mut table, text) = (NodeTable::<2>::new(graph), &file.text);
    match dimacs::heading(text, &["p", "aux", "sp", "co"], 1) {
        Some(heading) => {
            file.refuse_columns("a DIMACS file")?;
            let mut numbers = NumberParser::new(Separator::Spaces);
            dimacs::positions(text, heading, |line, name, [x, y]| {
                table.add(graph, name, [numbers.read(x)?, numbers.read(y)?], || text.span_of(line))
            })?;
        }
        None => table.read(graph, file, &OF_POSITIONS, |_| None)?,
    }
    match table.mismatch(graph, text, "position") {
        Some(error) if table.rows.contains(&None) => return Err(error),
        mismatch => warnings.extend(mismatch.map(Diagnostic::warning)),
    }
    Ok(table.rows.into_iter().flatten().collect())
}

impl<const N: usize> NodeTable<N> {
    fn new(graph: &Graph) -> Self {
        Self { rows: vec![None; graph.nodes.len()], unknown_nodes: Vec::new() }
    }

    /// `of_word` gives the number that a word such as `inf` stands for here.
    fn read(
        &mut self,
        graph: &Graph,
        file: &DataFile,
        roles: &'static ColumnRoles,
        of_word: fn(&str) -> Option<Number>,
    ) -> Result<(), Diagnostic> {
        formats::refuse_others(&file.text, roles.form)?;
        let table = DataTable::new(&file.text, Tabs::MayAlign)?;
        if table.rows() == 0 {
            return Ok(());
        }
        let is_node = |name: &str| graph.nodes.find(name).is_some();
        let (layout, mut numbers) =
            (ColumnLayout::new(&table, roles, file.columns, &is_node)?, NumberParser::new(table.separator));
        let read = table.each(layout.first_row, |row| {
            let name = name_in(table.field(row, layout.columns[0]));
            // `Stop 1,5` is a node and its h, if the graph has that node.
            if table.separator == Separator::Comma && name.contains(' ') && !(table.width(row) > N && is_node(&name)) {
                layout.check_separator(&table, row)?;
            }
            layout.check_width(&table, row)?;
            let mut values = [Number::ZERO; N];
            for (value, &column) in values.iter_mut().zip(&layout.columns[1..]) {
                let field = table.field(row, column);
                *value = numbers.read(field).or_else(|why| of_word(field).ok_or(why))?;
            }
            self.add(graph, &name, values, || table.place(row))
        });
        read.map_err(|error| layout.with_help(error, &table))
    }

    fn add(&mut self, graph: &Graph, name: &str, values: [Number; N], place: impl Fn() -> Span) -> Result<(), String> {
        match graph.nodes.find(name) {
            Some(node) if self.rows[node as usize].replace(values).is_some() => {
                return Err(format!("{} has two lines", quote(name)));
            }
            Some(_) => {}
            None => self.unknown_nodes.push((name.into(), place())),
        }
        Ok(())
    }

    /// Names the nodes that only the table has, and those that only the graph has.
    fn mismatch(&self, graph: &Graph, text: &Text, what: &str) -> Option<Diagnostic> {
        let missing: Vec<&str> = graph
            .nodes
            .iter()
            .zip(&self.rows)
            .filter(|(_, row)| row.is_none())
            .map(|(name, _)| name.as_str())
            .collect();
        let all: Vec<&str> = graph.nodes.iter().take(MOST_COMPARED).map(CompactString::as_str).collect();
        let listed = |names: &[&str]| series_of_first(names.iter().map(|name| quote(name)), MOST_NAMED, "or");
        let lack = (!missing.is_empty()).then(|| format!("there is no {what} for {}", listed(&missing)));
        if self.unknown_nodes.is_empty() {
            let first_line = text.span_of(text.raw().trim_start().lines().next().unwrap_or(""));
            return lack.map(|lack| Diagnostic::error(lack).label(&first_line, "every node needs a line here"));
        }
        let names: Vec<&str> = self.unknown_nodes.iter().map(|(name, _)| name.as_str()).collect();
        let mut error = Diagnostic::error(format!("the graph has no node {}", listed(&names)));
        for (name, line) in self.unknown_nodes.iter().take(MOST_NAMED) {
            let near = closest(name, &missing[..missing.len().min(MOST_COMPARED)]).or_else(|| closest(name, &all));
            error = error.label(line, near.map_or(String::new(), |near| format!("did you mean {}?", quote(near))));
        }
        Some(lack.into_iter().fold(error, Diagnostic::note))
    }
}
