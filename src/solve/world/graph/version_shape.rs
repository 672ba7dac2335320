//! What every version of a graph takes over from its example.

use super::Graph;
use super::made_up::{MadeUpEdge, MadeUpGraph};
use crate::lang::syntax::{Key, Setting, Settings};
use crate::solve::search::State;
use crate::solve::world::made_up::{Example, HeuristicGuarantee};

/// The traits of an example's graph, beside its nodes.
pub(super) struct GraphShape {
    pub starts: Vec<usize>,
    pub goals: Vec<usize>,
    pub edges: usize,
    pub two_way_edges: usize,
    /// How many nodes no start leads to, and how many lead to no goal. A version has no more of either.
    pub strays: [usize; 2],
    /// Whether arrows go round in a circle, and whether one enters a start or leaves a goal.
    pub has_cycle: bool,
    pub passes_ends: bool,
    /// Each node's place in alphabetical order.
    pub ranks: Vec<u32>,
    pub has_positions: bool,
    pub tables: Vec<TableShape>,
}

/// The traits of one table of h.
pub(super) struct TableShape {
    /// The `heuristic`, or the `let` that has the table.
    pub key: Key,
    /// The indices of the examples in which that setting is in force.
    pub examples: Vec<usize>,
    pub goals: Vec<usize>,
    /// The least and the greatest h away from the goals.
    pub range: [f64; 2],
    pub guarantee: HeuristicGuarantee,
}

impl GraphShape {
    /// `copy` has the nodes and the edges of `graph`, which all the `examples` share.
    pub fn new(graph: &Graph, copy: &MadeUpGraph, examples: &[Example]) -> Self {
        let problem = examples[0].problem;
        let (starts, goals) = (nodes_of(&problem.starts), nodes_of(&problem.goal.states));
        let arrows = || copy.edges.iter().filter(|edge| !edge.is_two_way);
        let mut shape = Self {
            edges: copy.edges.len(),
            two_way_edges: copy.edges.len() - arrows().count(),
            strays: [0; 2],
            has_cycle: arrows().any(|edge| reached(&copy.edges, &[edge.to], graph.nodes.len(), false)[edge.from]),
            passes_ends: arrows().any(|edge| starts.contains(&edge.to) || goals.contains(&edge.from)),
            ranks: graph.ranks.clone(),
            has_positions: graph.positions.is_some(),
            tables: Vec::new(),
            starts,
            goals,
        };
        shape.strays = shape.strays_of(&copy.edges);
        for (index, example) in examples.iter().enumerate() {
            let Some(setting) =
                table_setting(example.settings).filter(|_| graph.has_table_of_estimates(example.settings))
            else {
                continue;
            };
            if !shape.tables.iter().any(|table| table.key == setting.key && table.examples.contains(&index)) {
                shape.tables.extend(TableShape::new(setting, example, copy, examples));
            }
        }
        shape
    }

    fn strays_of(&self, edges: &[MadeUpEdge]) -> [usize; 2] {
        let strays = |ends: &[usize], is_backwards: bool| {
            reached(edges, ends, self.ranks.len(), is_backwards).iter().filter(|is_reached| !**is_reached).count()
        };
        [strays(&self.starts, false), strays(&self.goals, true)]
    }

    /// Whether `edges` join the nodes as well as the example's do.
    pub fn is_joined_by(&self, edges: &[MadeUpEdge]) -> bool {
        let [unreached, dead_ends] = self.strays_of(edges);
        unreached <= self.strays[0] && dead_ends <= self.strays[1]
    }
}

fn nodes_of<'a>(states: impl IntoIterator<Item = &'a State>) -> Vec<usize> {
    states.into_iter().filter_map(State::place).map(|node| node as usize).collect()
}

/// Which of so many `nodes` the edges lead to from `origins`.
fn reached(edges: &[MadeUpEdge], origins: &[usize], nodes: usize, is_backwards: bool) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; nodes], origins.to_vec());
    while let Some(node) = waiting.pop() {
        if std::mem::replace(&mut is_reached[node], true) {
            continue;
        }
        for edge in edges {
            let [near, far] = if is_backwards { [edge.to, edge.from] } else { [edge.from, edge.to] };
            waiting.extend((near == node).then_some(far).or((edge.is_two_way && far == node).then_some(near)));
        }
    }
    is_reached
}

/// The `heuristic` or, if that is just a name, the `let` that it comes down to.
fn table_setting(settings: &Settings) -> Option<&Setting> {
    let table = settings.resolve(settings.expr(&Key::Heuristic)?);
    settings.iter().find(|setting| settings.expr(&setting.key).is_some_and(|expr| std::ptr::eq(expr, table)))
}

impl TableShape {
    /// `None` if it has no number but at the goals.
    fn new(setting: &Setting, example: &Example, copy: &MadeUpGraph, examples: &[Example]) -> Option<Self> {
        let (problem, nodes) = (example.problem, 0..copy.nodes.len());
        let goals = nodes_of(&problem.goal.states);
        let estimate = |node: usize| problem.checked_estimate(&problem.space.first_state_at(node as u32)).ok();
        let values: Vec<f64> = nodes.clone().map(|node| estimate(node).map_or(0.0, |h| h.key())).collect();
        let away =
            || nodes.clone().filter(|node| !goals.contains(node)).map(|node| values[node]).filter(|h| h.is_finite());
        let mut relaxed = values.clone();
        copy.relax(&mut relaxed);
        let distances = copy.distances(|node| goals.contains(&node));
        let guarantee = match values.iter().zip(distances).all(|(h, distance)| *h <= distance) {
            true if relaxed == values => HeuristicGuarantee::Consistent,
            true => HeuristicGuarantee::Admissible,
            false => HeuristicGuarantee::Nothing,
        };
        let has_it =
            |index: &usize| examples[*index].settings.get(&setting.key).is_some_and(|own| std::ptr::eq(own, setting));
        Some(Self {
            key: setting.key.clone(),
            examples: (0..examples.len()).filter(has_it).collect(),
            range: [away().reduce(f64::min)?, away().reduce(f64::max)?],
            goals,
            guarantee,
        })
    }
}
