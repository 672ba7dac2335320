//! Named nodes, and the edges between them.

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
mod written;

use std::sync::{Arc, OnceLock};

pub use columns::EdgeWeights;
use compact_str::CompactString;
pub use data::DataKey;
pub use names::GraphNames;
use nodes::Nodes;
use rustc_hash::FxHashMap;
pub use settings::{GraphKey, LoadedGraph, build, estimates_text};

use super::space::PlaceSpace;
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Environment, NodeValue, Type, Value};
use crate::lang::syntax::{Expr, ExprKind, Settings};

pub struct Graph {
    pub nodes: Nodes,
    /// As they are written, so one that goes both ways is here once.
    edges: Vec<Edge>,
    /// Node by node, each node's in the order of its children.
    exits: Vec<OutEdge>,
    /// Where each node's exits begin, and at last their number.
    first_exits: Vec<u32>,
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
    columns: columns::GraphColumns,
}

struct Edge {
    from: u32,
    to: u32,
    weight: Number,
    goes_both_ways: bool,
}

/// An edge in one direction.
#[derive(Clone, Copy, Default)]
struct OutEdge {
    to: u32,
    edge: u32,
}

impl Graph {
    pub fn node_name(&self, node: u32) -> &str {
        &self.nodes[node as usize]
    }

    fn exits(&self, from: u32) -> &[OutEdge] {
        &self.exits[self.first_exits[from as usize] as usize..self.first_exits[from as usize + 1] as usize]
    }

    fn weight(&self, exit: OutEdge) -> Number {
        self.edges[exit.edge as usize].weight
    }

    fn exit_name(&self, exit: OutEdge) -> &str {
        self.edge_names.get(&exit.edge).map_or(self.node_name(exit.to), String::as_str)
    }

    /// Each edge in each of its directions, node by node: from, to and the weight.
    pub fn directed_edges(&self) -> impl Iterator<Item = (u32, u32, Number)> {
        (0..self.nodes.len() as u32)
            .flat_map(move |from| self.exits(from).iter().map(move |&exit| (from, exit.to, self.weight(exit))))
    }

    /// The node that `expr` is the name of, itself or through `let`s. That comes before any other meaning.
    fn node_written(&self, expr: &Expr, settings: &Settings) -> Option<u32> {
        let find = |expr: &Expr| self.nodes.find(&expr.word()?);
        find(expr).or_else(|| find(settings.resolve(expr)))
    }

    /// The nodes that `expr` comes to: one, or a list or a set of them.
    fn nodes_written(&self, expr: &Expr, environment: Environment) -> Result<Vec<u32>, Diagnostic> {
        let settings = environment.settings;
        if let Some(node) = self.node_written(expr, settings) {
            return Ok(vec![node]);
        } else if let Some(name) =
            expr.word().filter(|name| expr.name().is_none() || (name != "start" && settings.binding(name).is_none()))
        {
            return Err(self.unknown_node(&name, &expr.span));
        }
        let no_node = || Diagnostic::at(&expr.span, "a node is a name, a whole number or a string");
        if let ExprKind::Pair(_) | ExprKind::Tuple(_) | ExprKind::MapCell { .. } = expr.kind {
            return Err(no_node());
        }
        let nodes = environment.constant_by(|lowering| {
            let found = lowering.preferring_nodes(|lowering| lowering.typed(expr));
            let wanted = lowering.resolved(&found.kind).with_innermost(Type::Node);
            (lowering.fit(found, &wanted, None), wanted)
        });
        let index = |value: &Value| self.open_place(value).ok_or_else(no_node);
        match nodes?.ok_or_else(|| no_node().omission())?.0 {
            Value::List(items) | Value::Set(items) => items.iter().map(index).collect(),
            one => Ok(vec![index(&one)?]),
        }
    }

    fn unknown_node(&self, name: &str, span: &Span) -> Diagnostic {
        let known: Vec<&str> = self.nodes.iter().take(2000).map(CompactString::as_str).collect();
        Diagnostic::unknown(span, "node", name, &known).omission()
    }
}

pub fn is_whole_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}
