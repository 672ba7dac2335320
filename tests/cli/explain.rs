use proptest::prelude::*;
use serde_json::json;

use crate::project::*;
use crate::properties::seeded;

#[test]
fn the_hill_without_its_stop_line_needs_stop_after_ties() {
    let project = Project::new().file("hill.scn", without(HILL, "stop"));
    project.scn("check hill.scn").exits(1).says("help: passes with `stop after_ties` in `rules hill`");
    let report = project.scn("check hill.scn --format json").json();
    assert_eq!(report["runs"][2]["explanations"][0]["changes"], json!(["stop after_ties"]));
    project.scn("check hill.scn --no-explain").exits(1).omits("passes with").omits("tie-break");
}

const FORK: &str = "rules fork { graph { S -> A; S -> B; A -> G; B -> G }; start S; goal G; search uniform_cost }\n";

#[test]
fn a_change_is_ranked_by_what_it_does_to_the_other_runs() {
    let run = |name: &str, body: &str| format!("scenario \"{name}\" {{ use fork; {body} }}\n");
    let (count, order) = (run("count", "expect expanded == 3"), run("order", "expect order == [S, A, B]"));
    check(&[FORK, &count, &order].concat())
        .says("passes with `count_goal false` in `rules fork`, which mends both failing runs");
    let full = run("full", "goal A; expect expanded == 2");
    check(&[FORK, &order, &full].concat()).says("`count_goal false` in `rules fork`, which breaks 1 other run");
    // Under depth_first, S A G is three expansions, and the other run is none the worse.
    check(&[FORK, &count, &full].concat())
        .says("passes with `search depth_first`")
        .says("`count_goal false` (breaks 1 other run)");
}

#[test]
fn a_change_is_tried_where_it_would_be_pasted() {
    let cases =
        "case \"inherits\" { expect order == [S, B, ...] }\ncase \"own\" { ties fifo; expect order == [S, A, ...] }";
    check(&format!("{FORK}scenario \"a\" {{ use fork\n{cases}\n}}"))
        .says("passes with `ties lifo` in `rules fork`")
        .omits("breaks");
    check(&format!("{FORK}scenario \"a\" {{ use fork; case \"own\" {{ ties fifo; expect order == [S, B, ...] }} }}"))
        .says("`ties lifo` in `case \"own\"`");
}

#[test]
fn two_changes_are_tried_when_one_will_not_do() {
    check(&format!("{FORK}scenario \"a\" {{ use fork; expect order == [S, B, A] }}"))
        .says("passes with `count_goal false` and `ties lifo`");
}

#[test]
fn what_was_tried_is_said_when_nothing_fits() {
    check_scenario("grid \"S.\\n.G\"; heuristic manhattan; expect expanded in 1..2")
        .says("no tie-break can give that: they expand from 3 to 4");
    check(&HILL.replace("expanded == 13", "expanded == 99"))
        .says("no tie-break can give 99: every one expands 13")
        .says("no rival convention fits")
        .says("`count_goal`, `stop`, `ties`, `duplicates`, the move order, `coordinates` and `search`");
}

#[test]
fn an_expected_path_is_replayed() {
    let grid = "grid \"S..\\n.#.\\n..G\"; heuristic manhattan";
    check_scenario(&format!("{grid}; expect path == [(0, 0), (0, 1), (1, 1)]"))
        .says("not legal: step 2, from (0, 1) to (1, 1), runs into a wall");
    check_scenario(&format!("{grid}; expect moves == [S, S, E, E]"))
        .says("legal and as cheap")
        .says("expect cost_of([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]) == cost");
}

#[test]
fn a_cost_above_the_optimum_is_blamed_on_a_state() {
    let graph = "graph { A -> B: 3; B -> C: 3; C -> D: 3; A -> C: 8; A -> D: 10 }; start A; goal D; expect cost == 9";
    check_scenario(&format!("{graph}; heuristic {{ B => 20, else => 0 }}"))
        .says("not admissible")
        .says("h is 20 at B, but a goal can be reached from there for 6");
    check_scenario(&format!("{graph}; heuristic {{ B => 6, else => 0 }}"))
        .says("C was expanded with g = 8")
        .says("passes with `duplicates reopen`");
}

#[test]
fn effort_is_bounded_however_many_runs_fail() {
    let cases: String = (0..300).map(|index| format!("case \"{index}\" {{ expect cost == 1 }}\n")).collect();
    let ran =
        check_scenario(&format!("grid width 40 height 40; start (0, 0); goal (39, 39); heuristic manhattan\n{cases}"));
    ran.says("no rival convention fits").says("the effort for this file is spent").ends("0 passed, 300 failed");
}

const CHANGES: [&str; 22] = [
    "count_goal false",
    "stop at_generation",
    "stop after_ties",
    "ties lifo",
    "ties low h",
    "ties high g",
    "ties high depth",
    "ties low state",
    "ties high path",
    "ties high move",
    "duplicates keep_first",
    "duplicates replace",
    "duplicates reopen",
    "duplicates reached",
    "duplicates allow except path",
    "search uniform_cost",
    "search greedy",
    "search breadth_first",
    "search depth_first",
    "search ida_star",
    "coordinates row_col",
    "coordinates xy_up",
];

/// A small scenario, and a change that is listed for it.
fn scenario_and_change() -> impl Strategy<Value = (String, String)> {
    let general = |count: usize| prop::sample::select(&CHANGES[..count]).prop_map(String::from);
    let order = |prefix: &'static str| {
        Just(vec!["north", "east", "south", "west"])
            .prop_shuffle()
            .prop_map(move |order| format!("moves {prefix}{}", order.join(", ")))
    };
    let grid = ("[1-3]{3}", "[1-3#]{3}", "[1-3]{3}").prop_map(|(a, b, c)| {
        format!("grid \"{a}\\n{b}\\n{c}\"; start (0, 0); goal (1, 2); cost to.value; heuristic manhattan")
    });
    let starts = ["1 2 3 / - 4 5", "- 2 3 / 1 4 5", "4 1 2 / 5 - 3", "2 - 3 / 1 4 5", "1 3 5 / 4 - 2"];
    let puzzle = prop::sample::select(starts.to_vec())
        .prop_map(|start| format!("puzzle tiles; start \"{start}\"; goal \"1 2 3 / 4 5 -\"; heuristic misplaced"));
    let graph = prop::array::uniform7(1..4).prop_map(|[a, b, c, d, e, f, h]| {
        format!("graph {{ S -- B: {a}; S -- A: {b}; A -- B: {c}; B -- C: {d}; A -- G: {e}; C -- G: {f} }}; start S; goal G; heuristic {{ A => {h}, else => 0 }}")
    });
    prop_oneof![
        (grid, prop_oneof![4 => general(22), 1 => order("")]),
        (
            puzzle,
            prop_oneof![4 => general(18), 1 => order("blank "), 1 => Just("moves tile north, east, south, west".into())]
        ),
        (graph, prop_oneof![8 => general(20), 1 => Just("moves alphabetical".into())]),
    ]
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn one_listed_change_is_always_found_and_every_explanation_passes(
        (body, change) in scenario_and_change(),
        results in prop::sample::subsequence(vec!["expanded", "generated", "cost", "moves", "order"], 1..=3),
    ) {
        let holes: String = results.iter().map(|result| format!("expect {result} == ?\n")).collect();
        let project = Project::new().file("a.scn", format!("scenario \"a\" {{\n{body}\n{change} #\n{holes}}}"));
        prop_assume!(project.scn("bless a.scn").status == Some(0));
        let unchanged = project.read("a.scn").replace(&format!("{change} #"), "#here");
        project.write("a.scn", &unchanged);
        let report = project.scn("check a.scn --format json").json();
        let explanations = report["runs"][0]["explanations"].as_array().unwrap();
        prop_assert_eq!(report["failed"] == 1, !explanations.is_empty(), "{}", report);
        for explanation in explanations {
            let lines: Vec<&str> = explanation["changes"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
            prop_assert_eq!(lines.len(), 1);
            check(&unchanged.replace("#here", lines[0])).exits(0);
        }
    }
}

#[test]
fn a_note_on_ida_star_has_the_bound_of_its_round() {
    // The second round's bound is 4, while all that it has expanded so far has f = 2.
    let graph = "graph { S -> A: 1; S -> B: 9; A -> G: 3 }; start S; goal G; search ida_star; heuristic { S => 2, A => 1, else => 0 }";
    check_scenario(&format!("{graph}; expect order == [S, A, S, B, ...]")).exits(1).says("within the bound of 4");
    check_scenario(&format!("{graph}; expect order == [S, A, G]"))
        .exits(1)
        .says("begins a round here, at the start, with a bound of 4");
}

#[test]
fn an_explanation_goes_with_the_mismatch_and_not_with_a_hole() {
    let out = check_scenario("grid \"S.G\"; heuristic 0\nexpect expanded == 2\nexpect cost == ?").exits(1).out;
    assert!(out.find("passes with").unwrap() < out.rfind("mismatch:").unwrap(), "{out}");
}
