//! What a figure of a graph shows, and where its nodes go.

use std::collections::BTreeMap;

use super::drawing::Point;
use super::lattice_layout::{self, LatticeLayout};
use super::stress_layout::by_stress;
use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::Key;
use crate::solve::search::{State, World};
use crate::solve::world::{Graph, Problem};

const MOST_NODES: usize = 100;
const LONGEST_LABEL: usize = 40;

/// The nodes and the edges of a graph, with their texts.
pub struct GraphContent {
    pub nodes: Vec<NodeContent>,
    pub edges: Vec<EdgeContent>,
}

/// A node as it is drawn.
pub struct NodeContent {
    pub name: String,
    /// Such as `h=3`.
    pub estimate: Option<String>,
    pub is_start: bool,
    pub is_goal: bool,
}

/// All the moves from one node to another. If the moves back are the same, it stands for those too.
pub struct EdgeContent {
    pub ends: [usize; 2],
    pub label: String,
    pub is_arrow: bool,
    /// Whether another arrow goes back.
    pub has_twin: bool,
}

/// The layouts that have been worked out, by the number of nodes and the pairs that are joined. So the figures of one
/// graph agree, wherever each starts.
#[derive(Default)]
pub struct Layouts(BTreeMap<(usize, Vec<[usize; 2]>), Vec<Point>>);

impl GraphContent {
    /// Under `needs_costs`, a move whose cost fails is an error. Otherwise its node's edges show their weights.
    pub fn new(run: &Run, graph: &Graph, needs_costs: bool) -> Result<Self, Fault> {
        let (problem, count) = (&run.problem, graph.nodes.len());
        if count > MOST_NODES {
            return Err(fault(format!("a figure of a graph is limited to {MOST_NODES} nodes, and this has {count}")));
        }
        let mut labels: BTreeMap<[usize; 2], Vec<String>> = BTreeMap::new();
        for from in 0..count {
            let moves = match moves_from(problem, graph, from as u32) {
                Err(_) if !needs_costs => weights_from(graph, from as u32),
                moves => moves?,
            };
            moves.into_iter().for_each(|(to, label)| labels.entry([from, to as usize]).or_default().push(label));
        }
        let edge = |(&[from, to], texts): (&[usize; 2], &Vec<String>)| {
            let back = labels.get(&[to, from]);
            let is_arrow = back != Some(texts);
            let label = shorten(&texts.join(", "), LONGEST_LABEL).into();
            let has_twin = is_arrow && back.is_some();
            (is_arrow || from <= to).then_some(EdgeContent { ends: [from, to], label, is_arrow, has_twin })
        };
        let has_heuristic = run.settings.get(&Key::Heuristic).is_some() && is_plain(problem);
        let node = |node: u32| {
            let state = State::Place(node);
            let estimate = has_heuristic.then(|| problem.estimate(&state).ok()).flatten();
            NodeContent {
                name: shorten(graph.node_name(node), LONGEST_LABEL).into(),
                estimate: estimate.map(|h| format!("h={h}")),
                is_start: problem.starts.iter().any(|start| start.matches(&state)),
                is_goal: match is_plain(problem) {
                    true => problem.is_goal(&state).unwrap_or(false),
                    false => problem.goal.states.contains(&state),
                },
            }
        };
        Ok(Self { nodes: (0..count as u32).map(node).collect(), edges: labels.iter().filter_map(edge).collect() })
    }

    /// A place for each node, at which neighbours are about 1 apart.
    pub fn layout(&self, layouts: &mut Layouts) -> Vec<Point> {
        let is_kept =
            |EdgeContent { ends: [from, to], has_twin, .. }: &&EdgeContent| from < to || (from > to && !has_twin);
        let edges: Vec<([usize; 2], bool)> =
            self.edges.iter().filter(is_kept).map(|edge| (edge.ends, edge.is_arrow && !edge.has_twin)).collect();
        let (count, pairs) = (self.nodes.len(), Vec::from_iter(edges.iter().map(|(ends, _)| *ends)));
        let start = self.nodes.iter().position(|node| node.is_start).unwrap_or(0);
        let goal = self.nodes.iter().position(|node| node.is_goal && !node.is_start);
        let is_small = count <= lattice_layout::MOST_NODES && edges.len() <= lattice_layout::MOST_EDGES;
        let work_out = || match is_small {
            true => LatticeLayout { edges: &edges, start, goal }.places(count),
            false => by_stress(count, &pairs, start),
        };
        layouts.0.entry((count, pairs.clone())).or_insert_with(work_out).clone()
    }
}

/// Whether a state is just a node.
fn is_plain(problem: &Problem) -> bool {
    matches!(problem.starts[0], State::Place(_))
}

fn weights_from(graph: &Graph, node: u32) -> Vec<(u32, String)> {
    let edges = graph.directed_edges().filter(|(from, ..)| *from == node);
    edges.map(|(_, to, weight)| (to, weight.to_string())).collect()
}

/// Each with its cost and any name of its own or, where the cost may depend on variables, with its weight.
fn moves_from(problem: &Problem, graph: &Graph, from: u32) -> Result<Vec<(u32, String)>, Fault> {
    if !is_plain(problem) {
        return Ok(weights_from(graph, from));
    }
    let (state, mut moves) = (State::Place(from), Vec::new());
    for child in problem.children(&state)? {
        let (to, name) = (child.state.expect_place(), problem.space.move_name(&state, &child.choice)?);
        let label =
            if name == graph.node_name(to) { child.cost.to_string() } else { format!("{name}: {}", child.cost) };
        moves.push((to, label));
    }
    Ok(moves)
}
