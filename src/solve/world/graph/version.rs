//! A version of a written question's graph: the same nodes and as many edges, but joined and weighted anew.
//!
//! The nodes are scattered on a page, with the start on the left and the goal on the right. Edges are chosen among the
//! short lines between them that do not cross, and point away from the start. So a version can be drawn as neatly as a
//! textbook's graph.

use std::sync::Arc;

use super::Graph;
use super::made_up::{EXACT, MadeUpEdge, MadeUpGraph, MadeUpNode};
use super::profile::GraphProfile;
use super::version_shape::{GraphShape, TableShape};
use crate::base::number::Number;
use crate::base::plane::{cross, distance};
use crate::lang::syntax::Key;
use crate::solve::world::made_up::{HeuristicGuarantee, PartRequest, ProblemPart, SeededRng, SettingText, SharedPart};

const MOST_NODES: usize = 100;
const MOST_EDGES: usize = 400;
/// After so many draws, a graph is used even if it is joined less well than the example.
const DRAWS: usize = 50;

/// One version of a graph, with its tables of h.
#[derive(Clone)]
struct GraphVersion {
    shape: Arc<GraphShape>,
    graph: MadeUpGraph,
    /// The edges that could take the place of one of the graph's.
    spare: Vec<MadeUpEdge>,
    /// By table and node: h, in eighths of the true distance.
    eighths: Vec<Vec<usize>>,
}

/// `None` for a graph that is too large, or that has named moves or no edge.
pub fn graph_version(graph: &Graph, request: &PartRequest) -> Option<SharedPart> {
    if graph.nodes.len() > MOST_NODES || graph.edges.len() > MOST_EDGES {
        return None;
    }
    let node = |(index, name): (usize, &compact_str::CompactString)| MadeUpNode {
        name: name.to_string(),
        position: graph.positions.as_ref().map_or([0.0; 2], |positions| positions[index].map(Number::key)),
        h_eighths: EXACT,
    };
    let edges = graph.edges.iter().map(|edge| MadeUpEdge {
        from: edge.from as usize,
        to: edge.to as usize,
        weight: edge.weight,
        is_two_way: edge.goes_both_ways,
    });
    let copy = MadeUpGraph {
        profile: Arc::new(GraphProfile::new(request)?),
        nodes: graph.nodes.iter().enumerate().map(node).collect(),
        edges: edges.collect(),
        ends: Vec::new(),
    };
    let shape = Arc::new(GraphShape::new(graph, &copy, request.examples));
    let eighths = vec![vec![EXACT; copy.nodes.len()]; shape.tables.len()];
    Some(Arc::new(GraphVersion { shape, graph: copy, spare: Vec::new(), eighths }))
}

fn draw_eighths(table: &TableShape, rng: &mut SeededRng) -> usize {
    let most = if table.guarantee == HeuristicGuarantee::Nothing { 2 * EXACT } else { EXACT };
    if rng.one_in(4) { EXACT } else { rng.between(EXACT / 4, most) }
}

impl GraphVersion {
    /// Where the nodes are, if the example does not say.
    fn scattered(&self, rng: &mut SeededRng) -> Vec<(f64, f64)> {
        let (shape, count) = (&self.shape, self.graph.nodes.len());
        if shape.has_positions {
            return self.graph.nodes.iter().map(|node| node.position.into()).collect();
        }
        let rows = (count * 2 / 3).isqrt().max(2);
        let columns = count.div_ceil(rows);
        let mut order = Vec::from_iter(0..count);
        rng.shuffle(&mut order);
        order.sort_by_key(|node| (!shape.starts.contains(node), shape.goals.contains(node)));
        let mut places = vec![(0.0, 0.0); count];
        for (index, &node) in order.iter().enumerate() {
            let [across, down] = [(); 2].map(|()| rng.below(60) as f64 / 100.0);
            places[node] = match index {
                0 => (-1.0, rows as f64 / 2.0 - down),
                _ if index + 1 == count => (columns as f64 - across, rows as f64 / 2.0 - down),
                _ => (((index - 1) / rows) as f64 + across, ((index - 1) % rows) as f64 + down),
            };
        }
        places
    }

    /// Somewhat more edges than the graph needs: the shortest that do not cross, and others only if those are too few.
    fn candidates(&self, rng: &mut SeededRng) -> Vec<MadeUpEdge> {
        let (shape, places) = (&self.shape, self.scattered(rng));
        let line = |pair: &[usize; 2]| pair.map(|node| places[node]);
        let length = |pair: &[usize; 2]| distance(places[pair[0]], places[pair[1]]);
        let mut pairs: Vec<[usize; 2]> = (0..places.len()).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
        pairs.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let (wanted, mut chosen, mut crossing) =
            ((shape.edges * 4 / 3).max(2 * places.len() - 2), Vec::new(), Vec::new());
        for pair in pairs {
            let is_clear = chosen.len() < wanted && !chosen.iter().any(|other| cross(line(other), line(&pair)));
            (if is_clear { &mut chosen } else { &mut crossing }).push(pair);
        }
        chosen.extend(crossing.into_iter().take(shape.edges.saturating_sub(chosen.len())));

        let progress =
            |node: usize| (shape.goals.contains(&node), distance(places[shape.starts[0]], places[node]), node);
        let mut arrows = Vec::new();
        for [a, b] in chosen {
            let [from, to] = if progress(a) < progress(b) { [a, b] } else { [b, a] };
            let may_turn = shape.passes_ends || !(shape.starts.contains(&from) || shape.goals.contains(&to));
            arrows.push(if shape.has_cycle && may_turn && rng.one_in(5) { [to, from] } else { [from, to] });
        }
        let back = Vec::from_iter(arrows.iter().map(|&[from, to]| [to, from]));
        arrows.extend(back.into_iter().take(shape.edges.saturating_sub(arrows.len())));
        let is_two_way = shape.two_way_edges == shape.edges;
        let edge = |[from, to]: [usize; 2]| MadeUpEdge {
            from,
            to,
            weight: self.graph.draw_weight([from, to], rng),
            is_two_way,
        };
        arrows.into_iter().map(edge).collect()
    }

    /// Takes edges away at random, those that are not needed first, until as many are left as the example has.
    fn with_new_edges(&self, rng: &mut SeededRng) -> Self {
        let (shape, mut edges, mut spare) = (&self.shape, self.candidates(rng), Vec::new());
        rng.shuffle(&mut edges);
        for index in (0..edges.len()).rev() {
            let edge = edges.remove(index);
            (if edges.len() >= shape.edges && shape.is_joined_by(&edges) { &mut spare } else { &mut edges }).push(edge);
        }
        edges.truncate(shape.edges);
        edges.iter_mut().take(shape.two_way_edges).for_each(|edge| edge.is_two_way = true);
        Self { graph: MadeUpGraph { edges, ..self.graph.clone() }, spare, ..self.clone() }
    }

    /// Whole numbers within the example's range, which are admissible or consistent if the example's are.
    fn estimates(&self, table: &TableShape, eighths: &[usize]) -> Vec<f64> {
        let distances = self.graph.distances(|node| table.goals.contains(&node));
        let [least, most] = table.range;
        let estimate = |(node, &distance): (usize, &f64)| {
            let h = (distance.min(1.25 * most) * eighths[node] as f64 / EXACT as f64).round().clamp(least, most);
            let may_overestimate = table.guarantee == HeuristicGuarantee::Nothing && !table.goals.contains(&node);
            if may_overestimate { h } else { h.min(distance) }
        };
        let mut values: Vec<f64> = distances.iter().enumerate().map(estimate).collect();
        if table.guarantee == HeuristicGuarantee::Consistent {
            self.graph.relax(&mut values);
        }
        values
    }

    /// Edges are written in alphabetical order, which a sheet can say in a few words.
    fn world_line(&self) -> String {
        let (mut graph, ranks) = (self.graph.clone(), &self.shape.ranks);
        for edge in graph.edges.iter_mut().filter(|edge| edge.is_two_way && ranks[edge.from] > ranks[edge.to]) {
            (edge.from, edge.to) = (edge.to, edge.from);
        }
        let is_directed = self.shape.two_way_edges == 0;
        let comes_later = |node: usize| !(is_directed && self.shape.starts.contains(&node));
        graph.edges.sort_by_key(|edge| (comes_later(edge.from), ranks[edge.from], ranks[edge.to]));
        graph.world_line()
    }
}

impl ProblemPart for GraphVersion {
    fn lines(&self) -> Vec<SettingText> {
        self.lines_for(0)
    }

    fn lines_for(&self, example: usize) -> Vec<SettingText> {
        let mut lines = vec![SettingText { key: Key::World, text: self.world_line() }];
        let tables = self.shape.tables.iter().zip(&self.eighths);
        for (table, eighths) in tables.filter(|(table, _)| table.examples.contains(&example)) {
            let heading = if let Key::Let(name) = &table.key { format!("let {name} =") } else { "heuristic".into() };
            let text = format!("{heading} {}", self.graph.table(&self.estimates(table, eighths)));
            lines.push(SettingText { key: table.key.clone(), text });
        }
        lines
    }

    fn drawn(&self, _: usize, rng: &mut SeededRng) -> SharedPart {
        let mut version = self.with_new_edges(rng);
        for _ in 0..DRAWS {
            if !self.shape.is_joined_by(&version.graph.edges) {
                version = self.with_new_edges(rng);
            }
        }
        for (table, eighths) in self.shape.tables.iter().zip(&mut version.eighths) {
            eighths.fill_with(|| draw_eighths(table, rng));
        }
        Arc::new(version)
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let mut version = self.clone();
        let (edges, index) = (&mut version.graph.edges, rng.below(self.graph.edges.len()));
        match rng.below(3) {
            0 if !self.eighths.is_empty() => {
                let (table, node) = (rng.below(self.eighths.len()), rng.below(self.graph.nodes.len()));
                version.eighths[table][node] = draw_eighths(&self.shape.tables[table], rng);
            }
            1 if !self.spare.is_empty() => {
                let spare = &mut version.spare[rng.below(self.spare.len())];
                spare.is_two_way = edges[index].is_two_way;
                std::mem::swap(spare, &mut edges[index]);
            }
            _ => edges[index].weight = self.graph.draw_weight([edges[index].from, edges[index].to], rng),
        }
        Arc::new(if self.shape.is_joined_by(&version.graph.edges) { version } else { self.clone() })
    }

    fn smaller(&self) -> Vec<SharedPart> {
        Vec::new()
    }
}
