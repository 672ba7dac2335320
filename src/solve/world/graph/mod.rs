//! Graphs: named nodes, and the weighted edges between them.
//!
//! A `graph` setting comes in, and a [`Graph`] goes out. Begin at `settings`, which has the edges read by `written`
//! (from braces) or by `data` (from a file) into a `builder`. `space` makes the graph searchable, `names` and
//! `builtins` serve expressions, and `profile` and `made_up` draw similar graphs. `version` draws one for a
//! written question, which keeps more.

mod builder;
mod builtins;
mod columns;
mod data;
mod made_up;
mod names;
mod nodes;
mod profile;
mod settings;
mod space;
mod version;
mod version_shape;
mod written;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use columns::EdgeWeights;
use columns::{GraphColumns, OutEdgeColumns};
use compact_str::CompactString;
pub use made_up::made_up_graph;
pub use names::GraphNames;
use nodes::Nodes;
use rustc_hash::FxHashMap;
pub use settings::{GraphCache, build};
pub use version::graph_version;

use crate::base::number::{Fractions, Number};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{NodeValue, Value};
use crate::lang::syntax::{Expr, ExprKind, Key, Settings, TextSource};

/// A weighted graph with named nodes, kept as adjacency arrays. A node is its index in `nodes`.
pub struct Graph {
    pub nodes: Nodes,
    /// As they are written, so one that goes both ways is here once.
    edges: Vec<Edge>,
    /// The edges that leave each node, node by node, each node's in the order of its children.
    out_edges: Vec<OutEdge>,
    /// Where each node's part of `out_edges` begins, and at last the length of that.
    out_edge_offsets: Vec<u32>,
    /// What `as` gives, by the index of the edge.
    edge_names: FxHashMap<u32, String>,
    /// Each node's place in alphabetical order.
    ranks: Vec<u32>,
    /// Whether children are in alphabetical order.
    is_sorted: bool,
    pub has_negative_weight: bool,
    /// Each node's x and y.
    pub positions: Option<Vec<[Number; 2]>>,
    /// The nodes as expressions have them, each made when it is first asked for.
    values: Vec<OnceLock<Arc<NodeValue>>>,
    columns: GraphColumns,
}

/// An edge as it is written.
struct Edge {
    from: u32,
    to: u32,
    weight: Number,
    goes_both_ways: bool,
}

/// An edge in one direction, as seen from the node that it leaves.
#[derive(Clone, Copy, Default)]
struct OutEdge {
    to: u32,
    /// Its index in the graph's `edges`.
    edge: u32,
}

impl Graph {
    pub fn node_name(&self, node: u32) -> &str {
        &self.nodes[node as usize]
    }

    fn out_edges(&self, from: u32) -> &[OutEdge] {
        &self.out_edges
            [self.out_edge_offsets[from as usize] as usize..self.out_edge_offsets[from as usize + 1] as usize]
    }

    fn weight(&self, out_edge: OutEdge) -> Number {
        self.edges[out_edge.edge as usize].weight
    }

    /// The name that `as` gives the edge, or else that of the node that it leads to.
    fn move_name_of(&self, out_edge: OutEdge) -> &str {
        self.edge_names.get(&out_edge.edge).map_or(self.node_name(out_edge.to), String::as_str)
    }

    /// Each edge in each of its directions, node by node: from, to and the weight.
    pub fn directed_edges(&self) -> impl Iterator<Item = (u32, u32, Number)> {
        (0..self.nodes.len() as u32).flat_map(move |from| {
            self.out_edges(from).iter().map(move |&out_edge| (from, out_edge.to, self.weight(out_edge)))
        })
    }

    /// The number of edges, where each counts once for each of its directions.
    pub fn out_edge_count(&self) -> usize {
        self.out_edges.len()
    }

    /// The rows of [`OutEdgeColumns`] that hold the edges which leave `node`.
    #[inline]
    pub fn out_edge_range(&self, node: u32) -> Range<u32> {
        self.out_edge_offsets[node as usize]..self.out_edge_offsets[node as usize + 1]
    }

    /// The target and the weight of every out-edge. The graph must have an edge.
    pub fn out_edge_columns(&self) -> &OutEdgeColumns {
        self.columns.out_edges.get_or_init(|| {
            let tops = self.out_edges.iter().map(|out_edge| out_edge.to as i32).collect();
            let weights = self.out_edges.iter().map(|&out_edge| self.weight(out_edge));
            OutEdgeColumns {
                targets: Fractions { numerators: tops, denominator: 1, least: 0, most: self.nodes.len() as i32 - 1 },
                weights: Fractions::of(weights.clone())
                    .map_or_else(|| EdgeWeights::Others(weights.map(Value::Number).collect()), EdgeWeights::Fractions),
            }
        })
    }

    /// Each node's x and y, if they are simple fractions.
    pub fn position_columns(&self) -> Option<&[Fractions; 2]> {
        let along = |axis: usize| Fractions::of(self.positions.as_ref()?.iter().map(move |position| position[axis]));
        self.columns.positions.get_or_init(|| Some([along(0)?, along(1)?])).as_ref()
    }

    /// The numbers of nodes, of edges as they are written, and of edges in each direction.
    pub fn dimensions(&self) -> [usize; 3] {
        [self.nodes.len(), self.edges.len(), self.out_edges.len()]
    }

    /// Whether the heuristic lists an h for each node.
    pub fn has_table_of_estimates(&self, settings: &Settings) -> bool {
        let is_node = |condition: &Expr| condition.word().is_some_and(|word| self.nodes.find(&word).is_some());
        match settings.expr(&Key::Heuristic).map(|heuristic| &settings.resolve(heuristic).kind) {
            Some(ExprKind::Table(arms)) => arms.iter().filter_map(|arm| arm.condition.as_ref()).all(is_node),
            _ => estimates_text(settings).is_some(),
        }
    }

    /// The node that `expr` is the name of, itself or through `let`s. That comes before any other meaning.
    fn node_written(&self, expr: &Expr, settings: &Settings) -> Option<u32> {
        let find = |expr: &Expr| self.nodes.find(&expr.word()?);
        find(expr).or_else(|| find(settings.resolve(expr)))
    }

    fn unknown_node(&self, name: &str, span: &Span) -> Diagnostic {
        let known: Vec<&str> = self.nodes.iter().take(2000).map(CompactString::as_str).collect();
        Diagnostic::unknown(span, "node", name, &known).omission()
    }
}

pub fn is_whole_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The text of `heuristic TEXT`.
pub fn estimates_text(settings: &Settings) -> Option<&TextSource> {
    if let ExprKind::Text(text) = &settings.resolve(settings.expr(&Key::Heuristic)?).kind { Some(text) } else { None }
}
