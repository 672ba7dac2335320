//! Checks that an edge list makes sense as a whole. A line can be a well-formed edge and still be something else, as `3
//! 2` is above two edges on three nodes.
//!
//! With `lines`, the author has said where the edges are, which settles nearly every doubt.

use super::fields::name_in;
use super::layout::ColumnLayout;
use super::numbers::with_any_mark;
use super::table::DataTable;
use crate::base::source::{Diagnostic, Text};
use crate::solve::world::graph::builder::GraphBuilder;
use crate::solve::world::rows::size_line;

/// `graph` has an edge for each row of data.
pub fn check(
    table: &DataTable,
    layout: &ColumnLayout,
    graph: &GraphBuilder,
    has_columns: bool,
) -> Result<(), Diagnostic> {
    let list = EdgeList { table, layout, graph };
    if graph.edge_count() < 2 {
        return Ok(());
    }
    if table.text.is_part() {
        // What was left out may be only a title, with `city1,city2` below it.
        let are_twins = graph.nodes.len() > 1 && stem(list.name(0)) == stem(list.name(1));
        let is_open = are_twins && !has_columns && layout.headings.is_none() && table.first_line_number() > 1;
        return if is_open { list.headings_as_edge().map_or(Ok(()), Err) } else { Ok(()) };
    }
    if layout.headings.is_none()
        && let Some(error) = list.counts_as_edge().or_else(|| list.headings_as_edge())
    {
        return Err(error);
    }
    list.places_as_edges().map_or(Ok(()), Err)
}

/// An edge list that has been read. Each check gives an error if some line is likely no edge.
struct EdgeList<'a> {
    table: &'a DataTable<'a>,
    layout: &'a ColumnLayout<'a>,
    graph: &'a GraphBuilder,
}

fn is_number(name: &str) -> bool {
    !name.starts_with(char::is_alphabetic) && with_any_mark(name).is_some()
}

/// `name` without the digits at its end.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

impl EdgeList<'_> {
    fn name(&self, node: u32) -> &str {
        &self.graph.nodes[node as usize]
    }

    fn has_weight(&self, row: usize) -> bool {
        self.layout.weight_field(self.table, row).is_some()
    }

    fn is_on_later_edge(&self, node: u32) -> bool {
        self.graph.ends().skip(1).any(|ends| ends.contains(&node))
    }

    /// `3 2` above two edges on three nodes.
    fn counts_as_edge(&self) -> Option<Diagnostic> {
        let [first, second] = self.graph.ends().next()?;
        let count = |node: u32| self.name(node).parse::<usize>().ok();
        let edges = self.graph.edge_count() - 1;
        let is_shorter = self.table.width(0) < self.table.width(1);
        let of_nodes = match [first, second].map(count) {
            _ if !self.table.arrows.is_empty() => return None,
            [_, Some(stated)] if stated == edges => first,
            [Some(stated), _] if stated == edges && is_shorter => second,
            _ => return None,
        };
        let only_here = if first == second { &[first][..] } else { &[first, second] };
        let nodes = self.graph.nodes.len() - only_here.iter().filter(|&&node| !self.is_on_later_edge(node)).count();
        // A node without edges is counted too. But then the count is not itself on an edge, or the line is shorter.
        let is_odd = is_shorter || !self.is_on_later_edge(of_nodes);
        let allows_more = of_nodes == first && self.table.width(0) == 2 && is_odd;
        let is_count = count(of_nodes).is_some_and(|stated| stated == nodes || (stated > nodes && allows_more));
        is_count.then(|| size_line(self.table.text, self.table.lines[0], "an edge"))
    }

    /// `city1,city2`: an edge that touches no other, and whose names are not like the other nodes'.
    fn headings_as_edge(&self) -> Option<Diagnostic> {
        let ends = self.graph.ends().next()?;
        let others = || (2..self.graph.nodes.len() as u32).map(|node| self.name(node));
        let case_of_letter =
            |name: &str| name.parse::<char>().ok().filter(|c| c.is_alphabetic()).map(char::is_uppercase);
        let are_letters =
            |name: &str, other: &str| case_of_letter(name).is_some_and(|case| case_of_letter(other) == Some(case));
        let has_weight = self.has_weight(0);
        let is_like_others = |name: &str| match name {
            _ if is_number(name) => others().any(is_number),
            // Above weights, a heading would have a word in the place of its weight.
            _ if has_weight => true,
            _ => others().any(|other| are_letters(name, other) || stem(other) == stem(name)),
        };
        let is_alike =
            self.table.width(0) != self.table.width(1) || ends.iter().any(|&node| is_like_others(self.name(node)));
        if is_alike || ends[0] == ends[1] || ends.iter().any(|&node| self.is_on_later_edge(node)) {
            return None;
        }
        let fields = self.layout.columns.iter().map(|&column| self.table.field(0, column));
        let headings: Vec<String> =
            fields.filter(|field| !field.is_empty()).map(|field| Text::literal(&name_in(field))).collect();
        let error =
            Diagnostic::at(&self.table.place(0), "this line may be the headings, or an edge that touches no other")
                .help(format!("if it is the headings, write `columns {}` after the text", headings.join(", ")));
        let clause = if self.table.text.is_part() { "columns 1, 2" } else { "lines 1.." };
        Some(error.help(format!("if it is an edge, write `{clause}` after the text")))
    }

    /// `A,10,20` among `A,B,75`: edges that lead to numbers, from which none leads on, among edges between names.
    fn places_as_edges(&self) -> Option<Diagnostic> {
        let numbers: Vec<bool> = self.graph.nodes.iter().map(|name| is_number(name)).collect();
        let is_place =
            |(edge, [_, to]): (usize, [u32; 2])| numbers[to as usize] && self.has_weight(self.layout.first_row + edge);
        let place = self.graph.ends().enumerate().position(is_place)?;
        let first_named = self.graph.ends().position(|[_, to]| !numbers[to as usize])?;
        if self.graph.ends().any(|[from, _]| numbers[from as usize]) {
            return None;
        }
        let named = self.graph.ends().skip(first_named).take_while(|[_, to]| !numbers[*to as usize]).count();
        let are_together = self.graph.ends().skip(first_named + named).all(|[_, to]| numbers[to as usize]);
        let [place, first, last] =
            [place, first_named, first_named + named - 1].map(|edge| self.layout.first_row + edge);
        let [first_line, last_line] = [first, last].map(|row| self.table.text.line_number(self.table.lines[row]));
        let help = match are_together {
            true => format!("to read the edges alone, write `lines {first_line}..{last_line}` after the text"),
            false => "put the edges together, and choose them with `lines`".into(),
        };
        let error =
            Diagnostic::at(&self.table.place(place), "this line looks like a place with its position, and no edge");
        let error = error.label(&self.table.place(first), "this edge leads to a name").help(help);
        Some(error.help("`positions` can read the other lines. If they are all edges, write `lines 1..`"))
    }
}
