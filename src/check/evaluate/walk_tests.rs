//! Holds the answers about a whole space to their definitions, and every engine's to the plain one's.

use std::collections::HashSet;

use fastrand::Rng;
use indexmap::IndexSet;

use super::heuristic_check::check_heuristic;
use super::range::expanded_range;
use super::reachability::{check_signs, count_reachable};
use crate::check::model::{Measure, Run};
use crate::solve::engine::plan_tests::{compile, graph, grid, pick, puzzle, try_to_compile};
use crate::solve::engine::{WalkEngine, random_scenario};
use crate::solve::search::{Halt, Limits};

/// The count, the signs, the two properties of the heuristic and the range, each as text.
fn answers(run: &Run, engine: WalkEngine, expanded: u64) -> [String; 5] {
    let limits = Limits { expanded, ..Limits::default() };
    let shown =
        |result: Result<String, Halt>| result.unwrap_or_else(|halt| format!("{:?}", run.halted(halt, "it", limits)));
    let flaw = |property| {
        let verdict = check_heuristic(&run.problem, property, limits, engine).0;
        shown(verdict.map(|verdict| verdict.flaw.map_or("holds".into(), |flaw| flaw.0)))
    };
    [
        shown(count_reachable(&run.problem, limits, engine).result.map(|count| count.to_string())),
        shown(check_signs(&run.problem, limits, engine).0.map(|()| "holds".into())),
        flaw(Measure::Consistent),
        flaw(Measure::Admissible),
        shown(expanded_range(run, limits, engine).0.map(|range| format!("{range:?}"))),
    ]
}

#[test]
fn every_engine_gives_the_same_answers_and_counterexamples() {
    let (mut random, mut plans, mut flaws) = (Rng::with_seed(6), HashSet::new(), 0);
    for round in 0..400 {
        let settings = match round % 4 {
            0 => grid(&mut random),
            1 => puzzle(&mut random),
            2 => graph(&mut random),
            _ => random_scenario(round).rsplit_once('\n').unwrap().0.into(),
        };
        let Ok(run) = try_to_compile(&settings) else { continue };
        let plain = answers(&run, WalkEngine::Plain, 300);
        assert_eq!(answers(&run, WalkEngine::WithoutWarmUp, 300), plain, "{settings}");
        assert!(!run.problem.has_consistent_shares() || !plain[2].starts_with("h "), "{settings}");
        flaws += usize::from(plain[3].starts_with("h is"));
        let limits = Limits { expanded: 300, ..Limits::default() };
        plans.insert(count_reachable(&run.problem, limits, WalkEngine::WithoutWarmUp).plan.name());
    }
    assert!(flaws > 50 && ["grid", "puzzle", "general"].iter().all(|name| plans.contains(name)), "{flaws} {plans:?}");
}

/// The true costs come from relaxing every move until nothing changes. Some heuristics are those costs at a few nodes
/// and 0 at the rest, which is admissible and far from consistent.
#[test]
fn admissible_means_that_no_h_is_above_the_true_cost() {
    let (mut random, mut kinds) = (Rng::with_seed(7), HashSet::new());
    for _ in 0..150 {
        let nodes = random.usize(3..200);
        let edge = |from: usize| (from % nodes, random.usize(..nodes), random.u32(..9));
        let mut edges: Vec<(usize, usize, u32)> = (0..2 * nodes).map(edge).collect();
        edges.sort();
        edges.dedup_by_key(|&mut (from, to, _)| (from, to));
        let mut remaining: Vec<u32> = (0..nodes).map(|node| if node == 1 { 0 } else { 9999 }).collect();
        let mut reached = IndexSet::from([0]);
        for &(from, to, cost) in edges.iter().cycle().take(edges.len() * nodes) {
            remaining[from] = remaining[from].min(cost + remaining[to]);
            reached.extend(reached.contains(&from).then_some(to));
        }
        let mut h: Vec<u32> = remaining.iter().map(|&cost| if random.u8(..3) == 0 { cost } else { 0 }).collect();
        let raised = random.usize(..nodes);
        h[raised] = remaining[raised] + random.u32(..2);

        let unit = pick(&mut random, "1|0.1|sqrt(2)|sqrt(3)");
        let edges: Vec<String> = edges.iter().map(|(from, to, cost)| format!("n{from} -> n{to}: {cost}")).collect();
        let arms: Vec<String> = h.iter().enumerate().map(|(node, h)| format!("n{node} => {h} * {unit}")).collect();
        let settings = format!(
            "graph {{ {} }}; start n0; goal n1; cost weight * {unit}; heuristic {{ {} }}",
            edges.join("; "),
            arms.join(", ")
        );
        let is_admissible = h[raised] == remaining[raised] || remaining[raised] == 9999 || !reached.contains(&raised);
        let run = compile(&settings);
        let true_cost = remaining[raised];
        for engine in [WalkEngine::Plain, WalkEngine::WithoutWarmUp] {
            let [count, _, _, admissible, _] = answers(&run, engine, u64::MAX);
            assert_eq!(count, reached.len().to_string(), "{settings}");
            assert_eq!(admissible == "holds", is_admissible, "{admissible}\n{settings}");
            assert!(is_admissible || admissible.contains(&format!(" at n{raised},")), "{admissible}\n{settings}");
            assert!(is_admissible || unit != "1" || admissible.ends_with(&format!(" for {true_cost}")), "{admissible}");
        }
        kinds.insert(is_admissible);
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn a_counterexample_before_any_goal_is_preferred() {
    let world =
        "graph { S -> G: 1; G -> X: 1; X -> G: 1; S -> A: 1; A -> B: 1; B -> C: 1; C -> G: 1 }; start S; goal G";
    let both = compile(&format!("{world}; heuristic {{ X => 5, C => 4, else => 0 }}"));
    let [_, _, consistent, admissible, _] = answers(&both, WalkEngine::Fastest, u64::MAX);
    assert_eq!(consistent, "h falls from 4 at C to 0 at G, but that move costs only 1");
    assert_eq!(admissible, "h is 4 at C, but a goal can be reached from there for 1");

    let only_beyond = compile(&format!("{world}; heuristic {{ X => 5, else => 0 }}"));
    let [_, _, consistent, admissible, _] = answers(&only_beyond, WalkEngine::Fastest, u64::MAX);
    assert!(consistent.starts_with("h falls from 5 at X") && admissible.starts_with("h is 5 at X"));
}
