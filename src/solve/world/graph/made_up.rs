//! Made-up graphs.

use std::sync::Arc;

use super::profile::GraphProfile;
use crate::base::number::Number;
use crate::lang::syntax::Key;
use crate::solve::world::made_up::{
    EdgeCase, HeuristicGuarantee, PartRequest, ProblemPart, SeededRng, SettingText, SharedPart, Sizes,
};
use crate::solve::world::space::word_literal;

/// The `optimism` of a node whose h is its true distance.
const EXACT: usize = 8;
const ARMS_IN_LINE: usize = 4;
const DRAWS_FOR_EXTRA_EDGE: usize = 200;

#[derive(Clone)]
struct MadeUpGraph {
    habits: Arc<GraphProfile>,
    nodes: Vec<MadeUpNode>,
    roads: Vec<MadeUpEdge>,
    /// The nodes of each of the habits' `end_lines`.
    ends: Vec<Vec<usize>>,
}

#[derive(Clone)]
struct MadeUpNode {
    name: String,
    position: [f64; 2],
    /// Its h, in eighths of its true distance.
    optimism: usize,
}

#[derive(Clone, Copy)]
struct MadeUpEdge {
    from: usize,
    to: usize,
    weight: Number,
    is_two_way: bool,
}

pub fn made_up_graph(brief: &PartRequest) -> Option<SharedPart> {
    Some(Arc::new(MadeUpGraph::new(&Arc::new(GraphProfile::new(brief)?), 2, 1, &mut SeededRng::new(""))))
}

fn draw_optimism(habits: &GraphProfile, rng: &mut SeededRng) -> usize {
    let most = if habits.promise == HeuristicGuarantee::Nothing { 2 * EXACT } else { EXACT };
    if rng.one_in(3) { EXACT } else { rng.between(0, most) }
}

impl MadeUpGraph {
    /// No road joins two of the `islands`.
    fn new(habits: &Arc<GraphProfile>, size: usize, islands: usize, rng: &mut SeededRng) -> Self {
        let town = |name: String, rng: &mut SeededRng| {
            let position = habits.plane.as_ref().map_or([0.0; 2], |plane| plane.draw_position(rng));
            MadeUpNode { name, position, optimism: draw_optimism(habits, rng) }
        };
        let least = 2 * islands + habits.extra_edges.unwrap_or(0);
        let names = habits.draw_names(if habits.keeps_size { habits.largest } else { size.max(least) }, rng);
        let nodes: Vec<MadeUpNode> = names.into_iter().map(|name| town(name, rng)).collect();
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        let ends = habits.end_lines.iter().map(|line| line.draw(&order, rng)).collect();
        let mut graph = Self { habits: habits.clone(), nodes, roads: Vec::new(), ends };
        rng.shuffle(&mut order);
        for island in order.chunks(order.len().div_ceil(islands)) {
            graph.join_all(island, rng);
        }
        for _ in 0..DRAWS_FOR_EXTRA_EDGE {
            if habits.extra_edges == Some(1) && !graph.has_edge_count() {
                graph.join([(); 2].map(|()| rng.below(order.len())), rng);
            }
        }
        // Ties need equal sums, which a wide range of weights seldom gives.
        if rng.one_in(2) && !habits.plane.as_ref().is_some_and(|plane| plane.is_measured()) {
            let few = [(); 2].map(|()| habits.draw_weight(rng));
            graph.roads.iter_mut().for_each(|road| road.weight = few[rng.below(2)]);
        }
        graph
    }

    /// Joins each node to one just before it, so that paths are long, and then adds other ways.
    fn join_all(&mut self, nodes: &[usize], rng: &mut SeededRng) {
        let reach = if self.habits.is_complete { nodes.len() } else { 3 + nodes.len() / 5 };
        for (at, &node) in nodes.iter().enumerate().skip(1) {
            let mut earlier: Vec<usize> = nodes[..at].iter().rev().copied().collect();
            if let Some(plane) = &self.habits.plane {
                let length = |other: &usize| plane.length(self.nodes[node].position, self.nodes[*other].position);
                earlier.sort_by(|a, b| length(a).total_cmp(&length(b)));
            }
            earlier.truncate(reach);
            rng.shuffle(&mut earlier);
            let count = match self.habits.extra_edges {
                Some(_) => 1,
                None if self.habits.is_complete => reach,
                None => (self.habits.edge_share + rng.below(100)) / 100,
            };
            for (index, &other) in earlier.iter().take(count).enumerate() {
                let is_back = index > 0 && rng.one_in(4);
                self.join(if is_back { [node, other] } else { [other, node] }, rng);
                if self.habits.is_complete {
                    self.join(if is_back { [other, node] } else { [node, other] }, rng);
                }
            }
        }
    }

    fn draw_weight(&self, [from, to]: [usize; 2], rng: &mut SeededRng) -> Number {
        let by_length = self
            .habits
            .plane
            .as_ref()
            .and_then(|plane| plane.draw_weight(self.nodes[from].position, self.nodes[to].position, rng));
        by_length.unwrap_or_else(|| self.habits.draw_weight(rng))
    }

    /// Unless there is such a road already.
    fn join(&mut self, [from, to]: [usize; 2], rng: &mut SeededRng) {
        let is_two_way = rng.pick(&self.habits.two_way) == Some(&true);
        let doubles = |road: &MadeUpEdge| {
            [road.from, road.to] == [from, to]
                || ([road.to, road.from] == [from, to] && (is_two_way || road.is_two_way))
        };
        if from != to && !self.roads.iter().any(doubles) {
            let road = MadeUpEdge { from, to, weight: self.draw_weight([from, to], rng), is_two_way };
            self.roads.insert(rng.between(0, self.roads.len()), road);
        }
    }

    fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut graph = self.clone();
        edit(&mut graph);
        graph
    }

    /// A program that is sent only edges hears nothing of a node that has none.
    fn is_fair(&self) -> bool {
        let is_joined = |node: usize| self.roads.iter().any(|road| road.from == node || road.to == node);
        let has_all_nodes = self.habits.has_lone_nodes || (0..self.nodes.len()).all(is_joined);
        !self.roads.is_empty() && has_all_nodes && self.has_edge_count()
    }

    fn has_edge_count(&self) -> bool {
        self.habits.extra_edges.is_none_or(|extra| self.roads.len() + 1 == self.nodes.len() + extra)
    }

    fn without_node(&self, node: usize) -> Option<Self> {
        let habits = &self.habits;
        if habits.keeps_size || node < habits.required || self.ends.iter().any(|nodes| nodes.contains(&node)) {
            return None;
        }
        let mut graph = self.clone();
        graph.nodes.remove(node);
        graph.roads.retain(|road| road.from != node && road.to != node);
        let edge_ends = graph.roads.iter_mut().flat_map(|road| [&mut road.from, &mut road.to]);
        for other in edge_ends.chain(graph.ends.iter_mut().flatten()) {
            if *other > node {
                *other -= 1;
            }
        }
        if habits.first_number.is_some() {
            graph.nodes.iter_mut().zip(&self.nodes).for_each(|(town, old)| town.name.clone_from(&old.name));
        }
        Some(graph)
    }

    /// Lowers each value until no road leads from it to one that is less by more than its weight.
    fn relax(&self, values: &mut [f64]) {
        let forwards = self.roads.iter().map(|road| (road.from, road.to, road));
        let backwards = self.roads.iter().filter(|road| road.is_two_way).map(|road| (road.to, road.from, road));
        for _ in 0..values.len() {
            let before = values.to_vec();
            for (from, to, road) in forwards.clone().chain(backwards.clone()) {
                values[from] = values[from].min(values[to] + road.weight.key().max(0.0).floor());
            }
            if before == values {
                break;
            }
        }
    }

    /// Whole numbers that keep the promise of the examples.
    fn estimates(&self) -> Vec<f64> {
        let mut ends = self.habits.end_lines.iter().zip(&self.ends);
        let drawn = ends.find(|(line, _)| line.key == Key::Goal).map_or(&[][..], |(_, nodes)| nodes);
        let is_goal = |node: usize| drawn.contains(&node) || self.habits.fixed_goals.contains(&self.nodes[node].name);
        let mut values: Vec<f64> =
            (0..self.nodes.len()).map(|node| if is_goal(node) { 0.0 } else { f64::INFINITY }).collect();
        self.relax(&mut values);
        let farthest = values.iter().copied().filter(|value| value.is_finite()).fold(0.0, f64::max);
        for (value, town) in values.iter_mut().zip(&self.nodes) {
            *value = (value.min(farthest) * town.optimism as f64 / EXACT as f64).floor();
        }
        if self.habits.promise == HeuristicGuarantee::Consistent {
            self.relax(&mut values);
        }
        values
    }

    fn name(&self, node: usize) -> String {
        word_literal(&self.nodes[node].name)
    }

    fn world_line(&self) -> String {
        let mut roads = self.roads.clone();
        if self.habits.is_in_order {
            for road in roads.iter_mut().filter(|road| road.is_two_way && road.from > road.to) {
                (road.from, road.to) = (road.to, road.from);
            }
            roads.sort_by_key(|road| (road.from, road.to));
        }
        let written = |road: &MadeUpEdge| {
            let link = if road.is_two_way { "--" } else { "->" };
            format!("{} {link} {}: {}", self.name(road.from), self.name(road.to), road.weight.in_full())
        };
        let is_lone = |node: &usize| roads.iter().all(|road| road.from != *node && road.to != *node);
        let listed = (0..self.nodes.len()).filter(|node| self.habits.is_in_order || is_lone(node));
        let listed = listed.map(|node| self.name(node)).collect::<Vec<_>>().join("; ");
        let lines: Vec<String> =
            (!listed.is_empty()).then_some(listed).into_iter().chain(roads.iter().map(written)).collect();
        format!("graph {{\n  {}\n}}", lines.join("\n  "))
    }
}

impl ProblemPart for MadeUpGraph {
    fn lines(&self) -> Vec<SettingText> {
        let mut lines = vec![SettingText { key: Key::World, text: self.world_line() }];
        if self.habits.plane.is_some() {
            let row = |(node, MadeUpNode { position: [x, y], .. }): (usize, &MadeUpNode)| {
                format!("  {} {x} {y}\n", self.name(node))
            };
            let rows: String = self.nodes.iter().enumerate().map(row).collect();
            lines.push(SettingText { key: Key::Positions, text: format!("positions \"\"\"\n{rows}  \"\"\"") });
        }
        let ends = self.habits.end_lines.iter().zip(&self.ends);
        lines.extend(ends.map(|(line, nodes)| line.with(nodes, |node| self.name(node))));
        if self.habits.has_table {
            let arms: Vec<String> =
                self.estimates().iter().enumerate().map(|(node, h)| format!("{} => {h}", self.name(node))).collect();
            let rows: Vec<String> = arms.chunks(ARMS_IN_LINE).map(|arms| arms.join(", ")).collect();
            lines.push(SettingText { key: Key::Heuristic, text: format!("heuristic {{\n  {}\n}}", rows.join("\n  ")) });
        }
        lines
    }

    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart {
        Arc::new(Self::new(&self.habits, size, 1, rng))
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let (habits, mut graph) = (&self.habits, self.clone());
        let ([node, other], road) = ([(); 2].map(|()| rng.below(self.nodes.len())), rng.below(self.roads.len()));
        match (rng.below(8), &habits.plane) {
            (0 | 1, _) if !self.ends.is_empty() => {
                let end = rng.below(self.ends.len());
                graph.ends[end] = habits.end_lines[end].draw(&Vec::from_iter(0..self.nodes.len()), rng);
            }
            (2 | 3, _) if habits.has_table => graph.nodes[node].optimism = draw_optimism(habits, rng),
            (2, Some(plane)) if plane.is_measured() => graph.nodes[node].position = plane.draw_position(rng),
            (4, _) => graph.join([node, other], rng),
            (5, _) if !habits.is_complete => drop(graph.roads.remove(road)),
            (6, _) => graph.roads[road].weight = self.roads[rng.below(self.roads.len())].weight,
            _ => graph.roads[road].weight = self.draw_weight([self.roads[road].from, self.roads[road].to], rng),
        }
        Arc::new(if graph.is_fair() { graph } else { self.clone() })
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let mut graphs: Vec<Self> = (0..self.nodes.len()).filter_map(|node| self.without_node(node)).collect();
        let removable = (0..self.roads.len()).filter(|_| !self.habits.is_complete);
        graphs.extend(removable.map(|road| self.edited(|graph| _ = graph.roads.remove(road))));
        let several = (0..self.ends.len()).filter(|&end| self.ends[end].len() > 1);
        graphs.extend(several.map(|end| self.edited(|graph| _ = graph.ends[end].pop())));
        let lightest = self.habits.weights[0];
        let heavier = (0..self.roads.len()).filter(|&road| self.roads[road].weight > lightest);
        graphs.extend(heavier.map(|road| self.edited(|graph| graph.roads[road].weight = lightest)));
        let hopeful = (0..self.nodes.len()).filter(|&node| self.habits.has_table && self.nodes[node].optimism > 0);
        graphs.extend(hopeful.map(|node| self.edited(|graph| graph.nodes[node].optimism = 0)));
        graphs.into_iter().filter(Self::is_fair).map(|graph| Arc::new(graph) as SharedPart).collect()
    }

    fn extreme(&self, extreme: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        let islands = if extreme == EdgeCase::NoPath && !self.habits.is_complete { 2 } else { 1 };
        let mut graph = Self::new(&self.habits, size, islands, rng);
        match (extreme, &mut graph.ends[..]) {
            (EdgeCase::StartAtGoal, [start, goal]) => goal.clone_from(start),
            (EdgeCase::NoPath, _) => {}
            _ => return None,
        }
        graph.is_fair().then(|| Arc::new(graph) as SharedPart)
    }

    fn kept(&self) -> Vec<String> {
        let edges =
            self.habits.extra_edges.map(|extra| if extra == 0 { "one edge fewer than" } else { "as many edges as" });
        let edges =
            edges.map(|edges| format!("{edges} nodes, as every example has that and a program is sent only one count"));
        let nodes = self.habits.keeps_size.then(|| "the number of nodes, as a program may take it for granted".into());
        edges.into_iter().chain(nodes).collect()
    }

    fn sizes(&self) -> Option<Sizes> {
        Some(Sizes { least: 3, small: self.habits.largest.clamp(6, 8), largest: self.habits.largest })
    }
}
