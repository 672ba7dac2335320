//! Made-up graphs.

use std::sync::Arc;

use super::profile::GraphProfile;
use crate::base::number::Number;
use crate::lang::syntax::Key;
use crate::solve::world::made_up::{
    EdgeCase, HeuristicGuarantee, PartRequest, ProblemPart, SeededRng, SettingText, SharedPart, Sizes,
};
use crate::solve::world::space::word_literal;

/// The `h_eighths` of a node whose h is its true distance.
pub(super) const EXACT: usize = 8;
const ARMS_IN_LINE: usize = 4;
const DRAWS_FOR_EXTRA_EDGE: usize = 200;

/// A random graph, with its endpoints, positions and table of h.
#[derive(Clone)]
pub(super) struct MadeUpGraph {
    pub profile: Arc<GraphProfile>,
    pub nodes: Vec<MadeUpNode>,
    pub edges: Vec<MadeUpEdge>,
    /// The nodes of each of the profile's `endpoint_lines`.
    pub ends: Vec<Vec<usize>>,
}

/// A node of a made-up graph.
#[derive(Clone)]
pub(super) struct MadeUpNode {
    pub name: String,
    pub position: [f64; 2],
    /// Its h, in eighths of its true distance.
    pub h_eighths: usize,
}

/// An edge of a made-up graph, between two indices of its nodes.
#[derive(Clone, Copy)]
pub(super) struct MadeUpEdge {
    pub from: usize,
    pub to: usize,
    pub weight: Number,
    pub is_two_way: bool,
}

pub fn made_up_graph(request: &PartRequest) -> Option<SharedPart> {
    Some(Arc::new(MadeUpGraph::new(&Arc::new(GraphProfile::new(request)?), 2, 1, &mut SeededRng::new(""))))
}

fn draw_h_eighths(profile: &GraphProfile, rng: &mut SeededRng) -> usize {
    let most = if profile.guarantee == HeuristicGuarantee::Nothing { 2 * EXACT } else { EXACT };
    if rng.one_in(3) { EXACT } else { rng.between(0, most) }
}

impl MadeUpGraph {
    /// Draws a graph of about `size` nodes, in so many separate `components`.
    fn new(profile: &Arc<GraphProfile>, size: usize, components: usize, rng: &mut SeededRng) -> Self {
        let new_node = |name: String, rng: &mut SeededRng| {
            let position =
                profile.position_range.as_ref().map_or([0.0; 2], |position_range| position_range.draw_position(rng));
            MadeUpNode { name, position, h_eighths: draw_h_eighths(profile, rng) }
        };
        let least = 2 * components + profile.extra_edges.unwrap_or(0);
        let names = profile.draw_names(if profile.keeps_size { profile.largest } else { size.max(least) }, rng);
        let nodes: Vec<MadeUpNode> = names.into_iter().map(|name| new_node(name, rng)).collect();
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        let ends = profile.endpoint_lines.iter().map(|line| line.draw(&order, rng)).collect();
        let mut graph = Self { profile: profile.clone(), nodes, edges: Vec::new(), ends };
        rng.shuffle(&mut order);
        for component in order.chunks(order.len().div_ceil(components)) {
            graph.join_all(component, rng);
        }
        for _ in 0..DRAWS_FOR_EXTRA_EDGE {
            if profile.extra_edges == Some(1) && !graph.has_edge_count() {
                graph.join([(); 2].map(|()| rng.below(order.len())), rng);
            }
        }
        // Ties need equal sums, which a wide range of weights seldom gives.
        if rng.one_in(2) && !profile.position_range.as_ref().is_some_and(|position_range| position_range.is_measured())
        {
            let few = [(); 2].map(|()| profile.draw_weight(rng));
            graph.edges.iter_mut().for_each(|edge| edge.weight = few[rng.below(2)]);
        }
        graph
    }

    /// Joins each node to one just before it, so that paths are long, and then adds other ways.
    fn join_all(&mut self, nodes: &[usize], rng: &mut SeededRng) {
        let reach = if self.profile.is_complete { nodes.len() } else { 3 + nodes.len() / 5 };
        for (at, &node) in nodes.iter().enumerate().skip(1) {
            let mut earlier: Vec<usize> = nodes[..at].iter().rev().copied().collect();
            if let Some(position_range) = &self.profile.position_range {
                let length =
                    |other: &usize| position_range.length(self.nodes[node].position, self.nodes[*other].position);
                earlier.sort_by(|a, b| length(a).total_cmp(&length(b)));
            }
            earlier.truncate(reach);
            rng.shuffle(&mut earlier);
            let count = match self.profile.extra_edges {
                Some(_) => 1,
                None if self.profile.is_complete => reach,
                None => (self.profile.edge_share + rng.below(100)) / 100,
            };
            for (index, &other) in earlier.iter().take(count).enumerate() {
                let is_back = index > 0 && rng.one_in(4);
                self.join(if is_back { [node, other] } else { [other, node] }, rng);
                if self.profile.is_complete {
                    self.join(if is_back { [other, node] } else { [node, other] }, rng);
                }
            }
        }
    }

    pub fn draw_weight(&self, [from, to]: [usize; 2], rng: &mut SeededRng) -> Number {
        let by_length = self.profile.position_range.as_ref().and_then(|position_range| {
            position_range.draw_weight(self.nodes[from].position, self.nodes[to].position, rng)
        });
        by_length.unwrap_or_else(|| self.profile.draw_weight(rng))
    }

    /// Adds an edge, unless it would be a loop or repeat one.
    fn join(&mut self, [from, to]: [usize; 2], rng: &mut SeededRng) {
        let is_two_way = rng.pick(&self.profile.two_way) == Some(&true);
        let doubles = |edge: &MadeUpEdge| {
            [edge.from, edge.to] == [from, to]
                || ([edge.to, edge.from] == [from, to] && (is_two_way || edge.is_two_way))
        };
        if from != to && !self.edges.iter().any(doubles) {
            let edge = MadeUpEdge { from, to, weight: self.draw_weight([from, to], rng), is_two_way };
            self.edges.insert(rng.between(0, self.edges.len()), edge);
        }
    }

    fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut graph = self.clone();
        edit(&mut graph);
        graph
    }

    /// Whether a program can know all of it. One that is sent only edges hears nothing of a node that has none.
    fn is_fair(&self) -> bool {
        let is_joined = |node: usize| self.edges.iter().any(|edge| edge.from == node || edge.to == node);
        let has_all_nodes = self.profile.has_lone_nodes || (0..self.nodes.len()).all(is_joined);
        !self.edges.is_empty() && has_all_nodes && self.has_edge_count()
    }

    fn has_edge_count(&self) -> bool {
        self.profile.extra_edges.is_none_or(|extra| self.edges.len() + 1 == self.nodes.len() + extra)
    }

    fn without_node(&self, node: usize) -> Option<Self> {
        let profile = &self.profile;
        if profile.keeps_size || node < profile.required || self.ends.iter().any(|nodes| nodes.contains(&node)) {
            return None;
        }
        let mut graph = self.clone();
        graph.nodes.remove(node);
        graph.edges.retain(|edge| edge.from != node && edge.to != node);
        let edge_ends = graph.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]);
        for other in edge_ends.chain(graph.ends.iter_mut().flatten()) {
            if *other > node {
                *other -= 1;
            }
        }
        if profile.first_number.is_some() {
            graph.nodes.iter_mut().zip(&self.nodes).for_each(|(node, old)| node.name.clone_from(&old.name));
        }
        Some(graph)
    }

    /// Lowers each value until no edge leads from it to one that is less by more than its weight.
    pub fn relax(&self, values: &mut [f64]) {
        let forwards = self.edges.iter().map(|edge| (edge.from, edge.to, edge));
        let backwards = self.edges.iter().filter(|edge| edge.is_two_way).map(|edge| (edge.to, edge.from, edge));
        for _ in 0..values.len() {
            let before = values.to_vec();
            for (from, to, edge) in forwards.clone().chain(backwards.clone()) {
                values[from] = values[from].min(values[to] + edge.weight.key().max(0.0).floor());
            }
            if before == values {
                break;
            }
        }
    }

    /// The whole part of each node's distance to a goal. It is infinite if there is no way.
    pub fn distances(&self, is_goal: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut values: Vec<f64> =
            (0..self.nodes.len()).map(|node| if is_goal(node) { 0.0 } else { f64::INFINITY }).collect();
        self.relax(&mut values);
        values
    }

    /// A whole h for each node, which is admissible or consistent if the examples' are.
    fn estimates(&self) -> Vec<f64> {
        let mut ends = self.profile.endpoint_lines.iter().zip(&self.ends);
        let drawn = ends.find(|(line, _)| line.key == Key::Goal).map_or(&[][..], |(_, nodes)| nodes);
        let is_goal = |node: usize| drawn.contains(&node) || self.profile.fixed_goals.contains(&self.nodes[node].name);
        let mut values = self.distances(is_goal);
        let farthest = values.iter().copied().filter(|value| value.is_finite()).fold(0.0, f64::max);
        for (value, node) in values.iter_mut().zip(&self.nodes) {
            *value = (value.min(farthest) * node.h_eighths as f64 / EXACT as f64).floor();
        }
        if self.profile.guarantee == HeuristicGuarantee::Consistent {
            self.relax(&mut values);
        }
        values
    }

    fn name(&self, node: usize) -> String {
        word_literal(&self.nodes[node].name)
    }

    /// A table that gives each node its one of `values`.
    pub fn table(&self, values: &[f64]) -> String {
        let arms: Vec<String> =
            values.iter().enumerate().map(|(node, h)| format!("{} => {h}", self.name(node))).collect();
        let rows: Vec<String> = arms.chunks(ARMS_IN_LINE).map(|arms| arms.join(", ")).collect();
        format!("{{\n  {}\n}}", rows.join("\n  "))
    }

    pub fn world_line(&self) -> String {
        let mut edges = self.edges.clone();
        if self.profile.is_in_order {
            for edge in edges.iter_mut().filter(|edge| edge.is_two_way && edge.from > edge.to) {
                (edge.from, edge.to) = (edge.to, edge.from);
            }
            edges.sort_by_key(|edge| (edge.from, edge.to));
        }
        let written = |edge: &MadeUpEdge| {
            let link = if edge.is_two_way { "--" } else { "->" };
            format!("{} {link} {}: {}", self.name(edge.from), self.name(edge.to), edge.weight.in_full())
        };
        let is_lone = |node: &usize| edges.iter().all(|edge| edge.from != *node && edge.to != *node);
        let listed = (0..self.nodes.len()).filter(|node| self.profile.is_in_order || is_lone(node));
        let listed = listed.map(|node| self.name(node)).collect::<Vec<_>>().join("; ");
        let lines: Vec<String> =
            (!listed.is_empty()).then_some(listed).into_iter().chain(edges.iter().map(written)).collect();
        format!("graph {{\n  {}\n}}", lines.join("\n  "))
    }
}

impl ProblemPart for MadeUpGraph {
    fn lines(&self) -> Vec<SettingText> {
        let mut lines = vec![SettingText { key: Key::World, text: self.world_line() }];
        if self.profile.position_range.is_some() {
            let row = |(node, MadeUpNode { position: [x, y], .. }): (usize, &MadeUpNode)| {
                format!("  {} {x} {y}\n", self.name(node))
            };
            let rows: String = self.nodes.iter().enumerate().map(row).collect();
            lines.push(SettingText { key: Key::Positions, text: format!("positions \"\"\"\n{rows}  \"\"\"") });
        }
        let ends = self.profile.endpoint_lines.iter().zip(&self.ends);
        lines.extend(ends.map(|(line, nodes)| line.with(nodes, |node| self.name(node))));
        if self.profile.has_table {
            lines.push(SettingText {
                key: Key::Heuristic,
                text: format!("heuristic {}", self.table(&self.estimates())),
            });
        }
        lines
    }

    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart {
        Arc::new(Self::new(&self.profile, size, 1, rng))
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let (profile, mut graph) = (&self.profile, self.clone());
        let ([node, other], edge) = ([(); 2].map(|()| rng.below(self.nodes.len())), rng.below(self.edges.len()));
        match (rng.below(8), &profile.position_range) {
            (0 | 1, _) if !self.ends.is_empty() => {
                let end = rng.below(self.ends.len());
                graph.ends[end] = profile.endpoint_lines[end].draw(&Vec::from_iter(0..self.nodes.len()), rng);
            }
            (2 | 3, _) if profile.has_table => graph.nodes[node].h_eighths = draw_h_eighths(profile, rng),
            (2, Some(position_range)) if position_range.is_measured() => {
                graph.nodes[node].position = position_range.draw_position(rng)
            }
            (4, _) => graph.join([node, other], rng),
            (5, _) if !profile.is_complete => drop(graph.edges.remove(edge)),
            (6, _) => graph.edges[edge].weight = self.edges[rng.below(self.edges.len())].weight,
            _ => graph.edges[edge].weight = self.draw_weight([self.edges[edge].from, self.edges[edge].to], rng),
        }
        Arc::new(if graph.is_fair() { graph } else { self.clone() })
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let mut graphs: Vec<Self> = (0..self.nodes.len()).filter_map(|node| self.without_node(node)).collect();
        let removable = (0..self.edges.len()).filter(|_| !self.profile.is_complete);
        graphs.extend(removable.map(|edge| self.edited(|graph| _ = graph.edges.remove(edge))));
        let several = (0..self.ends.len()).filter(|&end| self.ends[end].len() > 1);
        graphs.extend(several.map(|end| self.edited(|graph| _ = graph.ends[end].pop())));
        let lightest = self.profile.weights[0];
        let heavier = (0..self.edges.len()).filter(|&edge| self.edges[edge].weight > lightest);
        graphs.extend(heavier.map(|edge| self.edited(|graph| graph.edges[edge].weight = lightest)));
        let with_h = (0..self.nodes.len()).filter(|&node| self.profile.has_table && self.nodes[node].h_eighths > 0);
        graphs.extend(with_h.map(|node| self.edited(|graph| graph.nodes[node].h_eighths = 0)));
        graphs.into_iter().filter(Self::is_fair).map(|graph| Arc::new(graph) as SharedPart).collect()
    }

    fn edge_case(&self, case: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        let components = if case == EdgeCase::NoPath && !self.profile.is_complete { 2 } else { 1 };
        let mut graph = Self::new(&self.profile, size, components, rng);
        match (case, &mut graph.ends[..]) {
            (EdgeCase::StartAtGoal, [start, goal]) => goal.clone_from(start),
            (EdgeCase::NoPath, _) => {}
            _ => return None,
        }
        graph.is_fair().then(|| Arc::new(graph) as SharedPart)
    }

    fn kept(&self) -> Vec<String> {
        let edges =
            self.profile.extra_edges.map(|extra| if extra == 0 { "one edge fewer than" } else { "as many edges as" });
        let edges =
            edges.map(|edges| format!("{edges} nodes, as every example has that and a program is sent only one count"));
        let nodes = self.profile.keeps_size.then(|| "the number of nodes, as a program may take it for granted".into());
        edges.into_iter().chain(nodes).collect()
    }

    fn sizes(&self) -> Option<Sizes> {
        Some(Sizes { least: 3, small: self.profile.largest.clamp(6, 8), largest: self.profile.largest })
    }
}
