//! Where the nodes of a graph that has `positions` go on a page.

use super::coverage::CellStatus;
use crate::solve::search::{Arrival, Halt, Observer, Visit};
use crate::solve::world::Graph;

/// Up to this many nodes may have room for their names.
pub const MOST_LABELLED: usize = 100;
/// The least distance between two labelled nodes, and the longest side that it may lead to.
const LEAST_NODE_GAP: f64 = 88.0;
const LONGEST_SIDE: f64 = 2400.0;
const USUAL_SIDE: f64 = 900.0;

/// The layout of a graph that has `positions`, scaled to a page.
pub struct RoadMap {
    /// By node, from (0, 0) at the top left.
    pub places: Vec<(f64, f64)>,
    /// Whether the nodes have room for their names. If not, they are dots.
    pub is_roomy: bool,
    /// Each pair of nodes that has an edge, once.
    pub roads: Vec<[u32; 2]>,
}

impl RoadMap {
    /// `None` without positions, or with more than `most` nodes or roads.
    pub fn of(graph: &Graph, most: usize) -> Option<Self> {
        let positions = graph.positions.as_ref().filter(|positions| positions.len() <= most)?;
        let mut roads: Vec<[u32; 2]> =
            graph.directed_edges().map(|(from, to, _)| [from.min(to), from.max(to)]).collect();
        roads.sort_unstable();
        roads.dedup();
        let points: Vec<(f64, f64)> = positions.iter().map(|[x, y]| (x.key(), -y.key())).collect();
        let least = points.iter().fold((f64::MAX, f64::MAX), |least, at| (least.0.min(at.0), least.1.min(at.1)));
        let side = points.iter().map(|at| (at.0 - least.0).max(at.1 - least.1)).fold(1e-30, f64::max);
        let pairs = (0..points.len().min(MOST_LABELLED)).flat_map(|a| (0..a).map(move |b| (a, b)));
        let closest =
            pairs.map(|(a, b)| (points[a].0 - points[b].0).hypot(points[a].1 - points[b].1)).fold(side, f64::min);
        let is_roomy = points.len() <= MOST_LABELLED && side * LEAST_NODE_GAP / closest <= LONGEST_SIDE;
        let scale = if is_roomy { (LEAST_NODE_GAP / closest).max(0.5 * USUAL_SIDE / side) } else { USUAL_SIDE / side };
        let places = points
            .iter()
            .map(|at| {
                (((at.0 - least.0) * scale * 10.0).round() / 10.0, ((at.1 - least.1) * scale * 10.0).round() / 10.0)
            })
            .collect();
        (roads.len() <= most).then_some(Self { places, is_roomy, roads })
    }
}

/// An observer that records what a search does to each node of a graph.
pub struct NodeStatuses {
    pub statuses: Vec<CellStatus>,
    /// The number of each node's first expansion, or 0.
    pub order: Vec<u64>,
    expanded: u64,
}

impl NodeStatuses {
    pub fn new(nodes: usize) -> Self {
        Self { statuses: vec![CellStatus::Untouched; nodes], order: vec![0; nodes], expanded: 0 }
    }
}

impl Observer for NodeStatuses {
    fn added(&mut self, visit: Visit, _: u32, _: Arrival, _: bool) -> Result<(), Halt> {
        let status = &mut self.statuses[visit.state.expect_place() as usize];
        if *status == CellStatus::Untouched {
            *status = CellStatus::Frontier;
        }
        Ok(())
    }

    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        let node = visit.state.expect_place() as usize;
        self.statuses[node] = CellStatus::Expanded;
        self.expanded += u64::from(counted);
        if counted && self.order[node] == 0 {
            self.order[node] = self.expanded;
        }
        Ok(())
    }
}
