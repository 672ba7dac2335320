//! Holds every fast world, frontier and store to the plain ones: the same expansions, route and counters.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use fastrand::Rng;

use super::plan::Engine;
use super::plan_used::EnginePlan;
use super::solver::{solve, solve_without_warm_up};
use crate::base::source::Source;
use crate::check::compile::Compiler;
use crate::check::model::Run;
use crate::host::Disk;
use crate::solve::search::{
    Algorithm, Counts, Duplicates, Halt, Limits, Observer, SearchOutcome, StopRule, Strategy, Visit,
};
use crate::solve::world::Assets;

/// An observer that lists what is expanded, and whether each is counted.
#[derive(Default)]
struct Expansions(Vec<(Visit, bool)>);

impl Observer for Expansions {
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        self.0.push((Visit { link: 0, ..visit }, counted));
        Ok(())
    }

    fn restart(&mut self) {
        self.0.clear();
    }
}

pub fn try_to_compile(settings: &str) -> Result<Run, String> {
    let source = Source::new("test.scn", format!("scenario \"a\" {{\n{settings}\n}}"));
    let mut suite = Compiler::new(Assets::new(Arc::new(Disk))).source(&source);
    suite.entries.remove(0).run.map_err(|errors| format!("{}\n{settings}", errors[0].message))
}

pub fn compile(settings: &str) -> Run {
    try_to_compile(settings).unwrap_or_else(|error| panic!("{error}"))
}

/// One of the alternatives that `|` separates.
pub fn pick<'a>(random: &mut Rng, alternatives: &'a str) -> &'a str {
    random.choice(alternatives.split('|').collect::<Vec<_>>()).unwrap()
}

const TIES: &str = "fifo|fifo|lifo|low h|low h, lifo|high g|high g, lifo|high g, low h|high h|low g|low path|high path, lifo\
    |low move|high move|low state|high state, lifo|low g + depth";

/// Every `search`, `duplicates` and `stop` that the language allows together. They come from its own tables.
static COMBINATIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut all = Vec::new();
    let beams = ["beam 1", "beam 3"];
    for search in Algorithm::NAMED.map(|(name, _)| name).into_iter().chain(beams) {
        for (duplicates, _) in Duplicates::NAMED {
            all.extend(
                StopRule::NAMED.map(|(stop, _)| format!("search {search}; duplicates {duplicates}; stop {stop}")),
            );
        }
    }
    all.retain(|rules| try_to_compile(&format!("grid \"SG\"; heuristic 0; {rules}")).is_ok());
    all
});

/// Draws each of the search's other settings, whatever the rest are.
fn with_other_settings(combination: &str, random: &mut Rng) -> String {
    // A new setting does not compile until it is named here, and should then be drawn below.
    let Strategy {
        algorithm: _,
        duplicates: _,
        stop: _,
        ties: _,
        lifo: _,
        count_goal: _,
        count_start: _,
        depth_limit: _,
        beam_width: _,
    } = Strategy::default();
    let (ties, count_goal, count_start) = (pick(random, TIES), random.bool(), random.bool());
    let depth_limit = pick(random, "|||||depth_limit 0|depth_limit 3|depth_limit 6");
    format!("{combination}; ties {ties}; count_goal {count_goal}; count_start {count_start}; {depth_limit}")
}

/// Any combination can come. Half are of A*, for which the engines have the most shortcuts.
pub fn conventions(random: &mut Rng) -> String {
    let prefix = pick(random, "search|search astar");
    let combinations: Vec<&String> = COMBINATIONS.iter().filter(|rules| rules.starts_with(prefix)).collect();
    with_other_settings(random.choice(combinations).unwrap(), random)
}

pub fn grid(random: &mut Rng) -> String {
    let (width, height) = (random.usize(2..14), random.usize(2..14));
    let mut cells: Vec<&str> = (0..width * height).map(|_| pick(random, "1|1|1|2|2|3|9|#")).collect();
    let mut ends = |random: &mut Rng| {
        let mut end = |_| {
            let cell = random.usize(..cells.len());
            cells[cell] = "1";
            format!("({}, {})", cell % width, cell / width)
        };
        (0..[1, 1, 2][width % 3]).map(&mut end).collect::<Vec<_>>().join(", ")
    };
    let (starts, goals) = (ends(random), ends(random));
    let mut moves: Vec<&str> = vec!["north", "east", "south", "west"];
    moves.extend(pick(random, "||northeast southeast southwest northwest|hop(2north,1east)").split_whitespace());
    random.shuffle(&mut moves);
    format!(
        "grid \"{}\"; start {starts}; goal any {goals}; moves {}; corners {}; allow {}; cost {}; heuristic {}",
        cells.chunks(width).map(<[&str]>::concat).collect::<Vec<_>>().join("\\n"),
        moves.join(", ").replace("2north,1east", "2 north, 1 east"),
        pick(random, "any|one_open|both_open"),
        pick(random, "true|true|to.value - from.value < 5"),
        pick(
            random,
            "1|to.value|to.value - 1|to.value * 1000 + from.value|1 + to.value / 3|1 + 0.5 ^ to.x|8 / (9 - to.value)\
             |{ diagonal => sqrt(2), else => 1 }|{ diagonal => sqrt(2) * to.value, north => 3, else => to.value }"
        ),
        pick(
            random,
            "0|manhattan|chebyshev|octile|octile|3 * manhattan|euclidean|steps.north + dx / 2|max(dx, dy) + (sqrt(2) - 1) * min(dx, dy)|abs(here.x - goal.x)|dx - 1"
        ),
    )
}

pub fn puzzle(random: &mut Rng) -> String {
    let (width, height) = (random.usize(2..5), random.usize(2..5));
    let mut goal: Vec<usize> = (0..width * height).collect();
    random.shuffle(&mut goal);
    let mut start = goal.clone();
    for _ in 0..random.usize(..40) {
        let blank = start.iter().position(|&tile| tile == 0).unwrap();
        let beside = (0..start.len())
            .filter(|place| (place % width).abs_diff(blank % width) + (place / width).abs_diff(blank / width) == 1);
        let other = random.choice(beside.collect::<Vec<_>>()).unwrap();
        start.swap(blank, other);
    }
    let [start, goal] = [start, goal].map(|board| format!("{:?}", board.chunks(width).collect::<Vec<_>>()));
    let mut moves = ["north", "east", "south", "west"];
    random.shuffle(&mut moves);
    format!(
        "puzzle tiles; start \"{start}\"; goal \"{goal}\"; moves {} {}; allow {}; cost {}; heuristic {}",
        pick(random, "blank|tile"),
        moves.join(", "),
        pick(random, "true|true|tile.value != 3 or not tile.north"),
        pick(random, "1|1|tile.value|tile.value - 1|1.5|1 + to.x|{ tile.south => 1, tile.north => 3, else => 2 }"),
        pick(
            random,
            "0|manhattan|manhattan|misplaced|2 * manhattan|euclidean|sum(steps.south + 2 * dx)|manhattan + 2 * conflicts|(misplaced + conflicts) / 2"
        ),
    )
}

/// A ring, so that every node exists, with more edges at random. Some lead from a node to itself.
pub fn graph(random: &mut Rng) -> String {
    let nodes = random.usize(2..60);
    let weights = pick(random, "1|1 2 3 9|0 1 1 2|0.5 1.25 3|7 1000000000|1 sqrt(2) sqrt(3)").split(' ');
    let (mut edges, mut joined) = (Vec::new(), HashSet::new());
    for index in 0..nodes + random.usize(..2 * nodes) {
        let (from, to) = (index % nodes, if index < nodes { (index + 1) % nodes } else { random.usize(..nodes) });
        let weight = random.choice(weights.clone().collect::<Vec<_>>()).unwrap();
        if joined.insert((from.min(to), from.max(to))) {
            edges.push(format!("n{from} {} n{to}: {weight}", pick(random, "--|->")));
        }
    }
    let positions: Vec<String> =
        (0..nodes).map(|node| format!("n{node} {} {}", random.u8(..5), random.u8(..5))).collect();
    format!(
        "graph {{ {}; n0 -> dead_end: 1 }}; positions \"{}\\ndead_end 0 0\"; start n0; goal n{}; allow {}; cost {}; heuristic {}",
        edges.join("; "),
        positions.join("\\n"),
        random.usize(..nodes),
        pick(random, "true|true|true|weight != 2"),
        pick(random, "weight|weight|weight|1|2 * weight + 1|(weight + 3) / 2|weight - 1|weight * weight|weight + to.x"),
        pick(random, "0|manhattan|euclidean|floor(euclidean)|octile|manhattan / 3"),
    )
}

fn search(
    run: &Run,
    engine: Engine,
    is_observed: bool,
    expanded: u64,
) -> (Result<SearchOutcome, String>, Expansions, EnginePlan) {
    let (mut expansions, limits) = (Expansions::default(), Limits { expanded, ..Limits::default() });
    // As `scn check` has it, once in the four ways in which each search is run.
    let solve = if engine == Engine::Quick && is_observed { solve } else { solve_without_warm_up };
    let solved = solve(&run.problem, &run.strategy, limits, engine, is_observed.then_some(&mut expansions as _));
    (solved.result.map_err(|halt| format!("{:?}", run.halted(halt, "it", limits))), expansions, solved.plan)
}

pub fn plan_of(settings: &str) -> EnginePlan {
    search(&compile(settings), Engine::Quick, false, 100_000).2
}

/// Holds each way to run it to the plain search. Returns the plan that a long search would get, and what it expanded.
pub fn compare_engines(run: &Run, settings: &str, most_expanded: u64) -> (EnginePlan, usize) {
    let (plain, plain_expansions, mut last_plan) = search(run, Engine::Plain, true, most_expanded);
    // Without an observer, other copies of the loops run: those that the benchmark times.
    for (engine, is_observed) in
        [(Engine::Exact, true), (Engine::Exact, false), (Engine::Quick, true), (Engine::Quick, false)]
    {
        let (mut fast, expansions, plan) = search(run, engine, is_observed, most_expanded);
        if let (Engine::Quick, Ok(fast), Ok(plain)) = (engine, &mut fast, &plain) {
            fast.counts = Counts { expanded: fast.counts.expanded, generated: fast.counts.generated, ..plain.counts };
        }
        assert_eq!(fast, plain, "{}\n{settings}", plan.name());
        assert!(!is_observed || expansions.0 == plain_expansions.0, "{}\n{settings}", plan.name());
        last_plan = plan;
    }
    (last_plan, plain_expansions.0.len())
}

#[test]
fn fast_searches_expand_what_the_plain_one_does() {
    let (mut random, mut plans) = (Rng::with_seed(1), HashMap::new());
    for round in 0..3000 {
        let world = if round % 3 == 0 { puzzle(&mut random) } else { grid(&mut random) };
        let conventions = conventions(&mut random);
        if conventions.contains("ida_star") && world.contains("), (") {
            continue;
        }
        let settings = format!("{world}\n{conventions}");
        *plans.entry(compare_engines(&compile(&settings), &settings, 1000).0.name()).or_insert(0) += 1;
    }
    assert!(["grid", "puzzle", "general"].iter().all(|name| plans[name] > 120), "{plans:?}");
}

/// Chance alone would leave some combination out on some engine. These problems have many ties, and need many rounds.
#[test]
fn every_combination_of_settings_is_tried_on_every_engine() {
    let worlds = [
        "grid width 8 height 8; start (0, 0); goal (7, 6); heuristic manhattan",
        "grid \"1213\\n2#19\\n1121\\n3111\"; start (0, 0); goal (3, 3); cost sqrt(to.value); heuristic 2 * euclidean",
        "puzzle tiles; start \"4 1 3 7 2 6 5 8 0\"; goal \"1 2 3 4 5 6 7 8 0\"; cost tile.value; heuristic manhattan",
        "graph { a -- b: 1; a -- c: 4; b -- c: 1; b -- d: 5; c -- d: 1; c -- e: 3; d -- e: 1; e -- f: 2 }; start a; goal f
         heuristic { b => 5, else => 0 }",
        "state x in 0..6 = 0; state y = 0; goal when x == 5 and y == 4; heuristic abs(5 - x)
         move across(by in [1, 2, -1]) { next x = x + by; cost by * by }; move turn { next y = (y + 1) % 6 }",
    ];
    let (mut random, mut plans) = (Rng::with_seed(4), HashSet::new());
    assert!(COMBINATIONS.len() > 150, "{}", COMBINATIONS.len());
    for (world, combination) in worlds.iter().flat_map(|world| COMBINATIONS.iter().map(move |rules| (world, rules))) {
        for rules in [combination.clone(), with_other_settings(combination, &mut random)] {
            let settings = format!("{world}\n{rules}");
            plans.insert(compare_engines(&compile(&settings), &settings, 600).0.name());
        }
    }
    assert!(["grid", "puzzle", "general"].iter().all(|name| plans.contains(name)), "{plans:?}");
}

#[test]
fn searches_of_graphs_expand_what_the_plain_one_does() {
    let (mut random, mut compiled) = (Rng::with_seed(3), 0);
    for _ in 0..600 {
        let settings = format!("{}\n{}", graph(&mut random), conventions(&mut random));
        let (plan, expanded) = compare_engines(&compile(&settings), &settings, 300);
        compiled += usize::from(plan.name() == "general" && expanded > 5);
    }
    assert!(compiled > 200, "{compiled}");
}

/// Many starts, a cost far above the others, and an h that falls: each takes entries where the ring does not reach.
#[test]
fn buckets_keep_the_order_of_ranks_that_are_far_apart() {
    let mut random = Rng::with_seed(2);
    for _ in 0..40 {
        let cells: Vec<&str> =
            (0..3600).map(|_| pick(&mut random, "1|2|3|4|5|6|7|8|9|1|2|3|4|5|6|7|8|9|S|X")).collect();
        let settings = format!(
            "grid \"{}\"; values {{ \"S\" => 1, \"X\" => 1000000 }}; start {}; goal (59, 59); cost {}; heuristic {}; ties {}",
            cells.chunks(60).map(<[&str]>::concat).collect::<Vec<_>>().join("\\n"),
            pick(&mut random, "\"S\"|(0, 0)"),
            pick(&mut random, "to.value|to.value * 37 + to.x|sqrt(to.value)|to.value - 1"),
            pick(&mut random, "0|manhattan|4 * manhattan|(here.x * 7919 + here.y * 104729) % 500"),
            pick(&mut random, "fifo|lifo|low h|low h, lifo"),
        );
        assert_ne!(compare_engines(&compile(&settings), &settings, u64::MAX).0.name(), "plain", "{settings}");
    }
}

#[test]
fn a_fast_path_is_chosen_by_meaning_not_by_spelling() {
    let grid = "grid \"1234\\n4321\"; start (0, 0); goal (3, 1)";
    let puzzle = "puzzle tiles; start \"1 2 3 4 5 6 0 7 8\"; goal \"1 2 3 4 5 6 7 8 0\"";
    let cases = [
        (
            grid,
            "cost 2 + abs(to.value - from.value) / 4; heuristic abs(here.col - goal.col) + dy; moves up, left, down, right",
            "grid",
        ),
        (
            grid,
            "moves east, southeast; cost { diagonal => 2 ^ 0.5, else => 1 }; heuristic dx + dy + (sqrt(2) - 2) * min(dx, dy)",
            "grid",
        ),
        (puzzle, "cost { tile.south => 1, else => 2 }; heuristic sum(dx * 2) + sum(dy); ties high g", "puzzle"),
        (puzzle, "heuristic 2 * (conflicts + sum(dx + dy) / 2); search greedy", "puzzle"),
    ];
    for (world, rules, plan) in cases {
        assert_eq!(plan_of(&format!("{world}; {rules}")).name(), plan, "{rules}");
    }
}
