//! Gathers nodes and edges, from whatever form, into a graph.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::nodes::Nodes;
use super::{Edge, Graph, OutEdge, is_whole_number};
use crate::base::number::Number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Span};

pub const MAX_NODES: usize = 10_000_000;
const MAX_EDGES: usize = 10_000_000;

/// A graph whose nodes and edges are still being added.
#[derive(Default)]
pub struct GraphBuilder {
    pub nodes: Nodes,
    edges: Vec<Edge>,
    edge_names: FxHashMap<u32, String>,
    /// Where the first negative weight is written.
    first_negative: Option<Span>,
    pub warnings: Vec<Diagnostic>,
}

impl GraphBuilder {
    pub fn node(&mut self, name: &str) -> u32 {
        self.nodes.add(name)
    }

    /// Adds an edge, or says why it cannot. `place` gives where it is written.
    pub fn edge(
        &mut self,
        [from, to]: [u32; 2],
        weight: Number,
        goes_both_ways: bool,
        place: impl FnOnce() -> Span,
    ) -> Result<(), String> {
        if self.edges.len() == MAX_EDGES || self.nodes.len() > MAX_NODES {
            return Err(format!("a graph is limited to {MAX_NODES} nodes and {MAX_EDGES} edges"));
        } else if weight < Number::ZERO {
            self.first_negative.get_or_insert_with(place);
        }
        self.edges.push(Edge { from, to, weight, goes_both_ways: goes_both_ways && from != to });
        Ok(())
    }

    pub fn name_last_edge(&mut self, name: &str) {
        self.edge_names.insert(self.edges.len() as u32 - 1, name.into());
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The source and the target of each edge, in the order in which they were added.
    pub fn ends(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges.iter().map(|edge| [edge.from, edge.to])
    }

    /// Warns of two nodes such as `Arad` and `arad`. `place` gives where the edge with an index is written.
    pub fn warn_of_lookalikes(&mut self, place: impl Fn(usize) -> Span) {
        let Some(nodes) = self.nodes.lookalikes() else { return };
        let [first, second] = nodes.map(|node| quote(&self.nodes[node as usize]));
        let [here, there] = nodes.map(|node| place(self.ends().position(|ends| ends.contains(&node)).unwrap_or(0)));
        let mut warning = Diagnostic::at(&there, format!("{first} and {second} are two different nodes"));
        if here != there {
            warning = warning.label(&here, format!("{first} is here"));
        }
        self.warnings.push(warning.help("if they are one, spell it the same way everywhere").warning());
    }

    /// Of two-way edges, `B A 1` after `A B 1` is the same edge again. Each edge has one such mirror at most.
    pub fn drop_mirrored_edges(&mut self) {
        let two_way = || (0u32..).zip(&self.edges).filter(|(_, edge)| edge.goes_both_ways);
        let pair = |edge: &Edge| u64::from(edge.from.min(edge.to)) << 32 | u64::from(edge.from.max(edge.to));
        // Counting the edges by a hash of their ends leaves few to be sorted.
        let mut counts = vec![0u8; (4 * self.edges.len()).next_power_of_two()];
        let last_slot = counts.len() - 1;
        let slot = |edge: &Edge| (pair(edge).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & last_slot;
        two_way().for_each(|(_, edge)| counts[slot(edge)] = counts[slot(edge)].saturating_add(1));
        let shared = two_way().filter(|(_, edge)| counts[slot(edge)] > 1);
        let mut by_pair: Vec<(u64, u32)> = shared.map(|(index, edge)| (pair(edge), index)).collect();
        by_pair.sort_unstable();
        let mut is_mirror = vec![false; self.edges.len()];
        for parallel in by_pair.chunk_by_mut(|a, b| a.0 == b.0).filter(|parallel| parallel.len() > 1) {
            let edge = |entry: &(u64, u32)| &self.edges[entry.1 as usize];
            parallel.sort_by_key(|entry| edge(entry).weight);
            for equal in parallel.chunk_by(|a, b| edge(a).weight == edge(b).weight) {
                // How many edges wait for their mirror: above 0 those that go up, below 0 those that go down.
                let mut waiting = 0i32;
                for entry in equal {
                    let step = if edge(entry).from < edge(entry).to { 1 } else { -1 };
                    is_mirror[entry.1 as usize] = waiting * step < 0;
                    waiting += step;
                }
            }
        }
        let mut is_mirror = is_mirror.into_iter();
        self.edges.retain(|_| is_mirror.next() == Some(false));
    }

    /// The graph and its warnings. With `is_sorted`, each node's children are in alphabetical order.
    pub fn finish(self, is_sorted: bool) -> (Graph, Vec<Diagnostic>) {
        let Self { nodes, mut edges, edge_names, first_negative, mut warnings } = self;
        edges.shrink_to_fit();
        warnings.extend(first_negative.as_ref().map(|first| negative_weight_warning(first, &edges)));
        let ranks = alphabetical_ranks(&nodes);
        let (mut out_edges, out_edge_offsets) = group_by_source(&edges, nodes.len());
        if is_sorted {
            for bounds in out_edge_offsets.windows(2) {
                out_edges[bounds[0] as usize..bounds[1] as usize].sort_by_key(|out_edge| ranks[out_edge.to as usize]);
            }
        }
        let graph = Graph {
            values: vec![OnceLock::new(); nodes.len()],
            nodes,
            edges,
            out_edges,
            out_edge_offsets,
            edge_names,
            ranks,
            is_sorted,
            has_negative_weight: first_negative.is_some(),
            positions: None,
            columns: Default::default(),
        };
        (graph, warnings)
    }
}

fn negative_weight_warning(first: &Span, edges: &[Edge]) -> Diagnostic {
    let others = edges.iter().filter(|edge| edge.weight < Number::ZERO).count() - 1;
    let more = if others > 0 { format!(", and so is that of {}", count(others, "other edge")) } else { String::new() };
    Diagnostic::at(first, format!("this weight is negative{more}"))
        .note("a move cannot cost less than 0, so a search that meets it is an error")
        .warning()
}

/// A counting sort of the edges, in each of their directions, by the node that they leave. With where each node's begin.
fn group_by_source(edges: &[Edge], nodes: usize) -> (Vec<OutEdge>, Vec<u32>) {
    let directions = || {
        (0..).zip(edges).flat_map(|(index, edge)| {
            let back = edge.goes_both_ways.then_some((edge.to, OutEdge { to: edge.from, edge: index }));
            [(edge.from, OutEdge { to: edge.to, edge: index })].into_iter().chain(back)
        })
    };
    let mut offsets = vec![0u32; nodes + 1];
    directions().for_each(|(from, _)| offsets[from as usize + 1] += 1);
    for node in 0..nodes {
        offsets[node + 1] += offsets[node];
    }
    let mut out_edges = vec![OutEdge::default(); offsets[nodes] as usize];
    let mut next = offsets.clone();
    for (from, out_edge) in directions() {
        out_edges[next[from as usize] as usize] = out_edge;
        next[from as usize] += 1;
    }
    (out_edges, offsets)
}

fn alphabetical_ranks(nodes: &Nodes) -> Vec<u32> {
    let mut order: Vec<u32> = (0..nodes.len() as u32).collect();
    order.sort_by_cached_key(|&node| alphabetical_key(&nodes[node as usize]));
    let mut ranks = vec![0; nodes.len()];
    for (rank, node) in (0..).zip(order) {
        ranks[node as usize] = rank;
    }
    ranks
}

/// Whole numbers by value, then names by code point.
fn alphabetical_key(name: &str) -> (usize, u128, &str, &str) {
    let significant = if is_whole_number(name) { name.trim_start_matches('0') } else { name };
    // Most names differ within their first bytes, which one number compares at once.
    let beginning = significant.bytes().chain([0; 16]).take(16).fold(0, |bytes, byte| bytes << 8 | u128::from(byte));
    (if is_whole_number(name) { significant.len() } else { usize::MAX }, beginning, significant, name)
}
