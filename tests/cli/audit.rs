use serde_json::{Value, json};

use crate::project::*;

fn audit(text: &str, flags: &str) -> Ran {
    Project::new().file("a.scn", text).scn(&format!("audit a.scn {flags}"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_founding_problems_leave_nothing_unstated() {
    audit(HILL, "")
        .exits(0)
        .says("admissible and consistent")
        .says("`ramp`: always 13")
        .says("tells `ties fifo` from `ties lifo`")
        .omits("`ties` is untested");
    assert_eq!(audit(HILL, "--format json").json()["groups"][0]["immaterial"][0]["setting"], "ties");
    audit(WINDY, "").exits(0).says("admissible and consistent").says("from 11 to 13");
}

#[test]
fn the_windy_puzzle_needs_its_ties_line() {
    audit(&without(WINDY, "ties"), "")
        .exits(1)
        .says("`ties` is unstated, but decides the answer")
        .says("under `ties lifo`")
        .says("add `ties fifo` to `rules north_wind`");
}

#[test]
fn count_start_is_unstated_like_any_other_convention() {
    let generated = "scenario \"a\" { grid \"S.G\"; heuristic manhattan; count_goal true; stop at_expansion; ties fifo
        moves east; duplicates skip_expanded; expect generated == 2 }";
    audit(generated, "").exits(1).says("warning: `count_start` is unstated").says("1 unstated");
    let report = audit(generated, "--format json").json();
    assert_eq!(report["groups"][0]["unstated"][0]["add"], json!("count_start false"));
    assert_eq!(report["groups"][0]["notes"], json!([]));
    audit(&generated.replace("expect", "count_start false; expect"), "").exits(0);
}

/// Pastes each scenario that the audit offers, and returns the untested rivals.
fn try_offered_scenarios(text: &str) -> Vec<String> {
    let report = audit(text, "--format json").json();
    let untested = list(&report["groups"][0]["untested"]);
    let offered: Vec<&Value> = untested.iter().flat_map(|setting| list(&setting["scenarios"])).collect();
    assert!(!offered.is_empty());
    for scenario in offered {
        let project = Project::new().file("a.scn", format!("{text}\n{}", scenario["text"].as_str().unwrap()));
        project.scn("check a.scn").exits(0);
        for rival in list(&scenario["fails_under"]) {
            project.scn(&format!("check a.scn --filter ': tests' --no-explain --set {rival}")).exits(1);
        }
    }
    untested.iter().flat_map(|setting| list(&setting["rivals"])).map(|rival| rival.as_str().unwrap().into()).collect()
}

#[test]
fn the_windy_trace_leaves_move_orders_and_tree_search_untested() {
    let untested = try_offered_scenarios(WINDY);
    assert!(untested.contains(&"duplicates allow".into()));
    // The trace is the same under 12 of the 24 orders, its own among them.
    assert_eq!(untested.iter().filter(|rival| rival.starts_with("moves")).count(), 11);
}

#[test]
fn scenarios_are_offered_for_grids_and_graphs_too() {
    try_offered_scenarios(HILL);
    try_offered_scenarios(ROMANIA);
    try_offered_scenarios(
        "scenario \"a\" { grid \"S.G\"; coordinates xy_up from 1; heuristic manhattan; expect expanded == 3 }",
    );
}

#[test]
fn a_heuristic_gets_a_counterexample_or_is_not_decided() {
    let report = audit("scenario \"a\" { grid \"S.G\"; heuristic 2 * manhattan; expect cost == 2 }", "--format json")
        .exits(0)
        .json();
    assert_eq!(report["groups"][0]["admissible"]["holds"], json!(false));
    assert!(report["groups"][0]["admissible"]["counterexample"]["text"].as_str().unwrap().contains("h is 4 at (0, 0)"));
    let fifteen = "start \"1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\"; goal \"1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\"";
    audit(&format!("scenario \"a\" {{ puzzle tiles; {fifteen}; heuristic manhattan; expect h(start) == 1 }}"), "")
        .exits(0)
        .says("not decided");
}

#[test]
fn files_that_import_the_same_rules_are_one_group() {
    let more =
        "import \"hill.scn\"\nscenario \"more\" { use hill; grid \"12\"; start (0, 0); goal (1, 0); expect cost == 3 }";
    let project = Project::new().file("hill.scn", HILL).file("more.scn", more);
    let report = project.scn("audit . --format json").json();
    assert_eq!((list(&report["groups"]).len(), &report["groups"][0]["runs"]), (1, &json!(4)));
    project.write("more.scn", "scenario {");
    project.scn("audit .").exits(2).says("rules hill (3 runs)");
}

#[test]
fn an_offered_map_keeps_the_marks_that_programs_look_for() {
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic manhattan; input \"{grid}\"; output \"{expanded}\"; expect expanded == 3 }";
    try_offered_scenarios(scenario);
    audit(scenario, "").omits("start (");
}

#[test]
fn a_failing_run_makes_nothing_untested() {
    audit("scenario \"a\" { grid \"S.G\"; heuristic manhattan; expect cost == 5 }", "")
        .says("do not pass")
        .omits("every run passes");
}

/// The rivals of `ties` are those of the group's cheapest run.
#[test]
fn a_group_whose_cheapest_run_is_ida_star_gets_no_rival_ties() {
    let file = "rules r { heuristic manhattan; count_goal true; stop at_expansion; duplicates allow except path; moves east, south }
        scenario \"small\" { use r; grid \"SG\"; search ida_star; expect cost == 1 }
        scenario \"open\" { use r; grid \"S..\\n...\\n..G\"; expect expanded == 14 }";
    Project::new().file("a.scn", file).scn("audit a.scn").exits(0).omits("do not pass").omits("`ties` is unstated");
}

#[test]
fn an_offered_scenario_expects_no_more_than_the_suite_does() {
    let inconsistent =
        "scenario \"a\" { grid \"S..\\n..G\"; heuristic { x % 2 == 0 => manhattan, else => 0 }; expect optimal }";
    audit(inconsistent, "").omits("expect cost").omits("expect expanded");
}

#[test]
fn ties_that_are_accepted_are_not_unstated() {
    let open = "scenario \"a\" { grid \"S..\\n...\\n..G\"; heuristic manhattan; count_goal true; stop at_expansion
        duplicates skip_expanded; expect expanded == 9 }";
    audit(open, "").exits(1).says("`ties` is unstated");
    audit(&open.replace("expect", "accept any_ties; expect"), "").exits(0).omits("`ties` is");
}

#[test]
fn a_flat_example_still_gets_a_scenario_for_stopping_early() {
    let rover = "rules rover {
          moves north, northeast, east, southeast, south, southwest, west, northwest
          cost { diagonal => 14, else => 10 } + abs(to.value - from.value)
          heuristic 10 * max(dx, dy) + 4 * min(dx, dy)
          stop at_expansion
        }
        scenario \"a\" { use rover; grid table \"0 0 0 0\\n0 0 9 0\\n0 0 0 0\"; start (0, 0); goal (3, 0); expect cost == 30 }";
    try_offered_scenarios(rover);
    audit(rover, "").says("# fails under `stop at_generation`");
}
