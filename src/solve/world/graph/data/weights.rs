//! What the cells of a matrix mean as a whole: which of them are edges, and which way those go.

use super::table::DataTable;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::lang::syntax::Directedness;
use crate::solve::world::graph::builder::GraphBuilder;

/// The content of one cell of an adjacency matrix.
#[derive(Clone, Copy, PartialEq)]
pub enum MatrixCell {
    Empty,
    Dash,
    /// `inf` or -1.
    NoEdge,
    /// No edge, unless the matrix has another way to say that.
    Zero,
    Weight(Number),
}

impl MatrixCell {
    pub fn of_word(field: &str) -> Self {
        match field {
            "" => Self::Empty,
            "-" => Self::Dash,
            _ => Self::NoEdge,
        }
    }

    pub fn of_number(number: Number) -> Self {
        match number {
            _ if number == Number::ZERO => Self::Zero,
            _ if number == -Number::ONE => Self::NoEdge,
            _ => Self::Weight(number),
        }
    }
}

/// The cells of an adjacency matrix, without its names.
pub struct MatrixCells<'a> {
    pub table: &'a DataTable<'a>,
    /// By node: its row of the table, and its cells. Those that are missing at the end are empty.
    pub rows: Vec<(usize, Vec<MatrixCell>)>,
}

/// A record of which kinds of cell occur on one side of the diagonal.
#[derive(Clone, Copy, Default)]
struct Triangle {
    has_empty: bool,
    has_dash: bool,
    has_no_edge: bool,
    has_zero: bool,
    has_weight: bool,
}

impl Triangle {
    fn is_blank(self) -> bool {
        !(self.has_no_edge || self.has_zero || self.has_weight)
    }
}

impl MatrixCells<'_> {
    fn cell(&self, from: usize, to: usize) -> MatrixCell {
        self.rows[from].1.get(to).copied().unwrap_or(MatrixCell::Empty)
    }

    /// Above the diagonal, and below it.
    fn triangles(&self) -> [Triangle; 2] {
        let mut triangles = [Triangle::default(); 2];
        for (from, (_, cells)) in self.rows.iter().enumerate() {
            triangles[0].has_empty |= cells.len().max(from + 1) < self.rows.len();
            for (to, cell) in cells.iter().enumerate().filter(|(to, _)| *to != from) {
                let triangle = &mut triangles[usize::from(to < from)];
                *match cell {
                    MatrixCell::Empty => &mut triangle.has_empty,
                    MatrixCell::Dash => &mut triangle.has_dash,
                    MatrixCell::NoEdge => &mut triangle.has_no_edge,
                    MatrixCell::Zero => &mut triangle.has_zero,
                    MatrixCell::Weight(_) => &mut triangle.has_weight,
                } = true;
            }
        }
        triangles
    }

    pub fn is_lower_triangle(&self) -> bool {
        self.triangles()[0].is_blank()
    }

    pub fn add_edges(&self, direction: Option<Directedness>, graph: &mut GraphBuilder) -> Result<(), Diagnostic> {
        let (triangles, at_top) = (self.triangles(), |message: &str| Diagnostic::at(&self.table.place(0), message));
        let unused =
            triangles.iter().position(|triangle| !triangle.has_weight).filter(|&side| triangles[1 - side].has_weight);
        if let (None, Some(side)) = (direction, unused) {
            let diagnostic = at_top("this matrix has edges on one side of its diagonal only")
                .help("if each goes both ways, write `graph undirected matrix`")
                .help("if each goes from its row to its column, write `graph directed matrix`");
            if triangles[side].is_blank() {
                return Err(diagnostic);
            }
            graph.warnings.push(diagnostic.warning());
        }
        // In an undirected matrix, the side that is left out says nothing about the other.
        let left_out = unused.filter(|_| direction == Some(Directedness::Undirected));
        let used = || (0..2).filter(|&side| Some(side) != left_out).map(|side| triangles[side]);
        let zero_is_weight = used().any(|triangle| triangle.has_dash || triangle.has_no_edge);
        let has_other_mark =
            used().any(|triangle| triangle.has_empty) || triangles.iter().any(|triangle| triangle.has_dash);
        if !zero_is_weight && has_other_mark && used().any(|triangle| triangle.has_zero) {
            let diagnostic = at_top("this matrix has both gaps and zeros, and neither is an edge");
            graph.warnings.push(diagnostic.help("to make a 0 an edge, write `inf` where there is none").warning());
        }
        let weight = |from: usize, to: usize| match self.cell(from, to) {
            _ if from != to && left_out == Some(usize::from(to < from)) => None,
            MatrixCell::Weight(weight) => Some(weight),
            MatrixCell::Zero if zero_is_weight && from != to => Some(Number::ZERO),
            _ => None,
        };
        let mut edges = Vec::new();
        for (from, (_, cells)) in self.rows.iter().enumerate() {
            edges.extend((0..cells.len()).filter_map(|to| Some((from, to, weight(from, to)?))));
        }
        if direction == Some(Directedness::Undirected) {
            let disagrees = |&&(from, to, forward): &&(usize, usize, Number)| {
                left_out.is_none() && self.cell(to, from) != MatrixCell::Empty && weight(to, from) != Some(forward)
            };
            if let Some(&(from, to, _)) = edges.iter().find(disagrees) {
                return Err(self.asymmetry([from, to], graph));
            }
            edges.iter_mut().for_each(|(from, to, _)| (*from, *to) = (*from.min(to), *from.max(to)));
            edges.sort_by_key(|&(from, to, _)| (from, to));
            edges.dedup();
        }
        for (from, to, weight) in edges {
            let place = || self.table.place(self.rows[from].0);
            let added =
                graph.edge([from as u32, to as u32], weight, direction == Some(Directedness::Undirected), place);
            added.map_err(|why| Diagnostic::at(&place(), why))?;
        }
        Ok(())
    }

    fn asymmetry(&self, ends: [usize; 2], graph: &GraphBuilder) -> Diagnostic {
        let [from, to] = ends.map(|node| quote(&graph.nodes[node]));
        let [row, other] = ends.map(|node| self.table.place(self.rows[node].0));
        Diagnostic::at(&row, format!("the weight from {from} to {to} is not that from {to} to {from}"))
            .label(&other, "")
            .help("if the two directions differ, write `graph directed matrix`")
    }
}
