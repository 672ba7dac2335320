//! The engine against independent answers: the `pathfinding` crate, and brute force.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::dijkstra_all;
use proptest::prelude::*;

use crate::project::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

type Cell = (usize, usize);

#[derive(Debug)]
struct Hill {
    rows: Vec<Vec<u8>>,
    start: Cell,
    goal: Cell,
}

impl Hill {
    fn any() -> impl Strategy<Value = Self> {
        (1..9usize, 1..9usize).prop_flat_map(|(width, height)| {
            let cells = prop::collection::vec(prop::sample::select(&b"1122349#"[..]), width);
            (prop::collection::vec(cells, height), (0..width, 0..height), (0..width, 0..height)).prop_map(
                |(mut rows, start, goal)| {
                    (rows[start.1][start.0], rows[goal.1][goal.0]) = (b'3', b'2');
                    Self { rows, start, goal }
                },
            )
        })
    }

    fn steps(&self, (x, y): Cell) -> Vec<(Cell, usize)> {
        let beside = [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)];
        let step = |to: Cell| {
            let height = self.rows.get(to.1)?.get(to.0).filter(|&&cell| cell != b'#')?;
            Some((to, (2 + height.cmp(&self.rows[y][x]) as isize) as usize))
        };
        beside.into_iter().filter_map(step).collect()
    }

    fn true_costs(&self) -> BTreeMap<Cell, usize> {
        let reached =
            dijkstra_all(&self.start, |&cell| self.steps(cell)).into_iter().map(|(cell, (_, cost))| (cell, cost));
        reached.chain([(self.start, 0)]).collect()
    }

    fn scenario(&self, settings: &str) -> String {
        let rows: Vec<&str> = self.rows.iter().map(|row| str::from_utf8(row).unwrap()).collect();
        let rules = HILL.split("scenario").next().unwrap();
        format!(
            "{rules}scenario \"a\" {{ use hill; grid {:?}; start {:?}; goal {:?}\n{settings}\n}}",
            rows.join("\n"),
            self.start,
            self.goal
        )
    }
}

#[track_caller]
fn assert_passes(text: &str) {
    let report = scn::Checker::new().explain(false).check_text("a.scn", text);
    assert_eq!(report.status(), scn::Status::Passed, "{text}\n{report}");
}

fn ties() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &["fifo", "lifo", "low h", "high h, lifo", "low state", "high path", "low move", "high here.x + depth"][..],
    )
}

/// A graph with a consistent heuristic. Node 0 is the start.
#[derive(Debug)]
struct Graph {
    edges: BTreeMap<(usize, usize), usize>,
    goals: BTreeSet<usize>,
    h: Vec<usize>,
}

impl Graph {
    const NODES: usize = 7;

    fn any() -> impl Strategy<Value = Self> {
        let node = || 0..Self::NODES;
        let parts = (
            prop::collection::btree_map((node(), node()), 0..3usize, 6..20),
            prop::collection::btree_set(node(), 1..3),
            prop::collection::vec(0..5usize, Self::NODES),
        );
        parts.prop_map(|(edges, goals, mut h)| {
            goals.iter().for_each(|&goal| h[goal] = 0);
            for (&(from, to), cost) in edges.iter().cycle().take(Self::NODES * edges.len()) {
                h[from] = h[from].min(cost + h[to]);
            }
            Self { edges, goals, h }
        })
    }

    /// The count of expansions under every way to break every tie.
    fn counts(&self, waiting: &BTreeMap<usize, usize>, expanded: &BTreeSet<usize>) -> BTreeSet<usize> {
        let Some(least) = waiting.iter().map(|(&node, g)| g + self.h[node]).min() else {
            return [expanded.len()].into();
        };
        let after_taking = |(&node, &g): (&usize, &usize)| {
            if self.goals.contains(&node) {
                return [expanded.len() + 1].into();
            }
            let (mut waiting, mut expanded) = (waiting.clone(), expanded.clone());
            waiting.remove(&node);
            expanded.insert(node);
            for (&(_, to), cost) in self.edges.iter().filter(|((from, to), _)| *from == node && !expanded.contains(to))
            {
                waiting.entry(to).and_modify(|known| *known = (*known).min(g + cost)).or_insert(g + cost);
            }
            self.counts(&waiting, &expanded)
        };
        waiting.iter().filter(|&(&node, g)| g + self.h[node] == least).flat_map(after_taking).collect()
    }

    fn settings(&self) -> String {
        let edges = self.edges.iter().map(|((from, to), cost)| format!("{from} -> {to}: {cost}\n"));
        let lines: String = (0..Self::NODES).map(|node| format!("{node}\n")).chain(edges).collect();
        let estimates: String = self.h.iter().enumerate().map(|(node, h)| format!("{node} => {h}\n")).collect();
        let goals: Vec<String> = self.goals.iter().map(usize::to_string).collect();
        format!("graph {{ {lines} }}; heuristic {{ {estimates} }}; start 0; goal any {}", goals.join(", "))
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cost_agrees_with_the_pathfinding_crate(
        hill in Hill::any(),
        ties in ties(),
        search in prop::sample::select(&["astar", "uniform_cost"][..]),
        duplicates in prop::sample::select(&["skip_expanded", "replace", "replace_in_place", "reopen", "reached"][..]),
    ) {
        let expected = hill.true_costs().get(&hill.goal).map_or("not solved".into(), |cost| format!("cost == {cost} and optimal"));
        assert_passes(&hill.scenario(&format!("search {search}; ties {ties}; duplicates {duplicates}; expect {expected}")));
    }

    #[test]
    fn the_hills_count_is_the_cells_within_the_goals_cost(hill in Hill::any(), ties in ties()) {
        let costs = hill.true_costs();
        let best = costs.get(&hill.goal).copied().unwrap_or(usize::MAX);
        let count = costs.iter().filter(|((x, y), cost)| *cost + x.abs_diff(hill.goal.0) + y.abs_diff(hill.goal.1) <= best).count();
        assert_passes(&hill.scenario(&format!("ties {ties}; expect expanded == {count}")));
    }

    #[test]
    fn a_path_replays_to_its_cost(
        hill in Hill::any(),
        ties in ties(),
        search in prop::sample::select(&["astar", "greedy", "breadth_first", "depth_first"][..]),
        duplicates in prop::sample::select(&["skip_expanded", "keep_first", "replace", "reopen", "reached"][..]),
    ) {
        prop_assume!(hill.true_costs().contains_key(&hill.goal));
        let text = hill.scenario(&format!("search {search}; ties {ties}; duplicates {duplicates}; expect path == [...]"));
        let report = Project::new().file("a.scn", text).scn("check a.scn --format json").exits(0).json();
        let results = &report["runs"][0]["results"];
        let path: Vec<Cell> = serde_json::from_value(results["path"].clone()).unwrap();
        let cost: usize = path.windows(2).map(|step| hill.steps(step[0]).into_iter().find(|(to, _)| *to == step[1]).unwrap().1).sum();
        prop_assert_eq!((path[0], path[path.len() - 1], &results["cost"]), (hill.start, hill.goal, &cost.into()));
    }

    #[test]
    fn the_range_of_counts_matches_an_enumeration_of_every_tie_break(graph in Graph::any()) {
        let counts = graph.counts(&[(0, 0)].into(), &BTreeSet::new());
        let (least, most) = (counts.first().unwrap(), counts.last().unwrap());
        assert_passes(&format!("scenario \"a\" {{ {}; expect least_expanded == {least} and most_expanded == {most} }}", graph.settings()));
    }
}
