//! Lays out a small graph as a textbook would: in columns from the start to the goal, with few crossings.
//!
//! Nodes stand on a lattice whose columns are 1 apart, and whose rows are 1/2. One node at a time is moved, and the move
//! is kept unless it makes the picture much worse (simulated annealing).

use super::drawing::Point;
use crate::base::plane::{cross, distance, distance_to_segment};
use crate::solve::world::made_up::SeededRng;

pub const MOST_NODES: usize = 24;
pub const MOST_EDGES: usize = 60;

const TRIES: usize = 6;
const MOVES_FOR_NODE: usize = 900;
/// At first, a move may add up to this much to the penalty.
const FIRST_TOLERANCE: f64 = 24.0;

// The penalties, beside which an edge that is twice as long as the shortest has 2.
const NODES_TOO_CLOSE: f64 = 500.0;
const EDGE_THROUGH_NODE: f64 = 80.0;
const CROSSING: f64 = 25.0;
const BEYOND_END: f64 = 3.0;
const ARROW_TO_LEFT: f64 = 1.0;

/// A graph that is being laid out.
pub struct LatticeLayout<'a> {
    /// Each pair of joined nodes once, with whether the edge is an arrow from the first to the second.
    pub edges: &'a [([usize; 2], bool)],
    pub start: usize,
    pub goal: Option<usize>,
}

impl LatticeLayout<'_> {
    /// The best of some seeded tries.
    pub fn places(&self, count: usize) -> Vec<Point> {
        let mut rng = SeededRng::new("layout");
        let total = |places: &[Point]| (0..count).map(|node| self.penalty(places, node)).sum::<f64>();
        let tries = (0..TRIES).map(|_| self.annealed(count, &mut rng));
        tries.min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default()
    }

    fn annealed(&self, count: usize, rng: &mut SeededRng) -> Vec<Point> {
        let side = count.isqrt() as i64;
        let (columns, half_rows) = (side + 2 + side / 3, side + 1);
        let anywhere =
            |rng: &mut SeededRng| (rng.whole(0, columns) as f64, rng.whole(-half_rows, half_rows) as f64 / 2.0);
        let mut places: Vec<Point> = (0..count).map(|_| anywhere(rng)).collect();
        let moves = MOVES_FOR_NODE * count;
        for moves_left in (0..moves).rev() {
            let node = rng.below(count);
            let (from, to) = (places[node], anywhere(rng));
            // If the place is taken, the two nodes are swapped.
            let other = places.iter().position(|place| *place == to).filter(|other| *other != node);
            let of_moved =
                |places: &[Point]| self.penalty(places, node) + other.map_or(0.0, |other| self.penalty(places, other));
            let put = |places: &mut [Point], own: Point, others: Point| {
                places[node] = own;
                other.into_iter().for_each(|other| places[other] = others);
            };
            let before = of_moved(&places);
            put(&mut places, to, from);
            let (heat, chance) = (moves_left as f64 / moves as f64, rng.below(100) as f64 / 100.0);
            if of_moved(&places) > before + FIRST_TOLERANCE * heat * heat * chance {
                put(&mut places, from, to);
            }
        }
        places
    }

    /// All that is ugly about `node` and its edges.
    fn penalty(&self, places: &[Point], node: usize) -> f64 {
        // A page is wider than it is high.
        let mut penalty = 0.3 * places[node].1 * places[node].1 + 0.05 * places[node].0;
        for other in (0..places.len()).filter(|other| *other != node) {
            let [left, right] = if places[node].0 <= places[other].0 { [node, other] } else { [other, node] };
            let is_level = places[node].0 == places[other].0;
            let has_end = |end: usize, inner: usize| end == inner || (is_level && [node, other].contains(&end));
            let is_beyond_end = has_end(self.start, right) || self.goal.is_some_and(|goal| has_end(goal, left));
            penalty += BEYOND_END * f64::from(is_beyond_end);
            penalty += NODES_TOO_CLOSE * f64::from(distance(places[node], places[other]) < 0.9);
        }
        for &(ends, is_arrow) in self.edges {
            penalty += match ends.contains(&node) {
                true => self.edge_penalty(places, ends, is_arrow),
                false => nearness(places[node], ends.map(|end| places[end])),
            };
        }
        penalty
    }

    fn edge_penalty(&self, places: &[Point], ends: [usize; 2], is_arrow: bool) -> f64 {
        let line = ends.map(|end| places[end]);
        let excess = distance(line[0], line[1]) - 1.0;
        let crossings = self.edges.iter().filter(|(other, _)| cross(line, other.map(|end| places[end]))).count();
        let others = (0..places.len()).filter(|node| !ends.contains(node));
        excess * (1.0 + excess)
            + ARROW_TO_LEFT * f64::from(is_arrow && line[1].0 < line[0].0)
            + CROSSING * crossings as f64
            + others.map(|node| nearness(places[node], line)).sum::<f64>()
    }
}

/// The penalty for an edge that passes a node.
fn nearness(node: Point, line: [Point; 2]) -> f64 {
    match distance_to_segment(node, line) {
        ..0.42 => EDGE_THROUGH_NODE,
        ..0.6 => 2.0,
        _ => 0.0,
    }
}
