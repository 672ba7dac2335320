//! `scn generate`: what it writes passes, and tells right programs from wrong ones.

use crate::project::*;

/// A suite of ten passes `program`, and fails it with each of `bugs`.
fn catches(file: &str, program: &str, bugs: &[&str]) {
    let project = Project::with_assignments();
    project.scn(&format!("generate scenarios/{file} --count 10 --seed course --output made/ten.scn")).exits(0);
    project.scn("check made").exits(0).ends("10 passed, 0 failed");
    let grade =
        |bug: &str| project.scn(&format!("grade made --no-explain --submission programs -- python3 {program} {bug}"));
    grade("").exits(0);
    for bug in bugs {
        assert_eq!(grade(bug).status, Some(1), "{file}: {bug}\n{}", project.read("made/ten.scn"));
    }
}

// Each list ends with bugs that are neither a rival nor a `mistake`.

#[test]
fn ten_hills_catch_each_bug() {
    catches("hill.scn", "hill.py", &["early", "uncounted", "swap", "gentle"]);
}

#[test]
fn ten_windy_puzzles_catch_each_bug() {
    catches("windy_puzzle.scn", "windy.py", &["lifo", "tile", "blind", "reversed", "short", "wrap"]);
}

#[test]
fn ten_rovers_catch_each_bug() {
    let bugs = ["early", "seen", "greedy", "manhattan", "timid", "cliff", "square"];
    catches("assignments/rover.scn", "journeys.py rover", &bugs);
}

#[test]
fn ten_road_maps_catch_each_bug() {
    catches("assignments/roads.scn", "journeys.py roads", &["early", "seen", "greedy", "one_way", "no_trip"]);
}

#[test]
fn ten_tanks_catch_each_bug() {
    catches("assignments/tank.scn", "journeys.py fuel", &["greedy", "flat", "overfill", "reserve", "place_alone"]);
}

const MAZE: &str = "rules maze {
  heuristic manhattan
  accept any_ties
  input \"{grid}\"
  output \"{cost}\" else \"-1\"
  mistake \"pays double going west\" { cost { west => 2, else => 1 } }
}
scenario \"first\" { use maze; grid \"S.#..\\n..#..\\n....G\"; expect optimal }
";

fn maze() -> Project {
    Project::new().file("maze.scn", MAZE)
}

fn maps(text: &str) -> Vec<Vec<&str>> {
    let blocks = text.split("grid \"\"\"\n").skip(1).map(|rest| rest.split("\"\"\"").next().unwrap());
    blocks.map(|map| map.split_whitespace().collect()).collect()
}

#[test]
fn one_seed_gives_one_file() {
    let project = maze();
    let made = |flags: &str| {
        project.scn(&format!("generate maze.scn --count 6 --output new.scn {flags}")).exits(0);
        project.read("new.scn").lines().skip(2).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(made("--seed s1234567 -j 1"), made("--seed s1234567 -j 4"));
    assert_ne!(made("--seed s1234567"), made("--seed s1234568"));
}

#[test]
fn a_suite_has_the_extremes_and_keeps_the_markers_and_the_kind_of_result() {
    let project = maze();
    let ran = project.scn("generate maze.scn --count 10 --output new.scn").exits(0);
    ran.says("1 without a path").says("1 of one row").says("pays double going west").says("not caught");
    let text = project.read("new.scn");
    for map in maps(&text) {
        assert!(map.len() <= 5 && map[0].len() <= 5, "{map:?}");
        assert_eq!(["S", "G"].map(|mark| map.concat().matches(mark).count()), [1, 1]);
    }
    let expects: Vec<&str> = text.lines().map(str::trim).filter(|line| line.starts_with("expect")).collect();
    assert!(expects.iter().all(|line| ["expect optimal", "expect not solved"].contains(line)), "{expects:?}");
    assert!(expects.contains(&"expect not solved"));
}

#[test]
fn no_scenario_lacks_a_path_where_a_let_hides_solved() {
    // The example gets a warning for its `x`, so that a made-up scenario may have one too.
    let example = MAZE.replace("grid \"S.#..\\n..#..", "let solved = false; walls \"X\"; grid \"S.x..\\n..x..");
    let project = Project::new().file("a.scn", example);
    project.scn("generate a.scn --count 4 --output new.scn").exits(0).says("a `let` hides the result `solved`");
    assert!(!project.read("new.scn").contains("not solved"));
}

#[test]
fn size_bounds_the_problems() {
    let project = maze();
    project.scn("generate maze.scn --count 10 --size 12 --output new.scn").exits(0);
    let text = project.read("new.scn");
    assert_eq!(maps(&text).iter().map(|map| map.len().max(map[0].len())).max(), Some(12));
}

#[test]
fn only_what_a_program_is_sent_varies() {
    let project =
        Project::new().file("a.scn", HILL.replace("{start.x} {start.y} {goal.x} {goal.y}", "{goal.x} {goal.y}"));
    project.scn("generate a.scn --filter ramp --count 6 --output new.scn").exits(0).says("not varied: `start (0, 0)`");
    assert!(
        project.read("new.scn").lines().filter(|line| line.contains("start (")).all(|line| line.contains("(0, 0)"))
    );
}

#[test]
fn it_says_what_it_cannot_vary() {
    let project = Project::with_assignments();
    project.write("a.scn", "scenario \"a\" { grid \"S.G\"; heuristic manhattan; input \"go\"; expect cost == 2 }");
    project.scn("generate a.scn --output new.scn").exits(2).says("nothing in it can be varied");
    project.write("a.scn", "scenario \"a\" { grid \"S.G\"; heuristic manhattan; expect cost == 3 }");
    project.scn("generate a.scn --output new.scn").exits(2).says("nothing is made until the examples pass");
    assert!(!project.path("new.scn").exists());
}

#[test]
fn a_suite_that_falls_short_names_the_range_that_holds_it_back() {
    let rules = "state n = 0; move add { next n = n + 1 }; goal when n == target; search breadth_first";
    let file = |most: u32| {
        let case = |target| format!("case \"{target}\" {{ let target = {target}; expect length == {target} }}");
        format!("scenario \"a\" {{ {rules}; input \"{{target}}\"\n{}\n{} }}", case(2), case(most))
    };
    let generate = |most| Project::new().file("a.scn", file(most)).scn("generate a.scn --count 4 --output new.scn");
    generate(5).exits(1).says("only 2 of the 4").says("`target` from 2 to 5").says("add an example");
    generate(9).exits(0).omits("add an example");
}

#[test]
fn where_chance_makes_no_path_the_example_is_changed() {
    let project = Project::with_assignments();
    let ran = project.scn("generate scenarios/grids/letter_heights.scn --filter 'from S' --count 5 --output new.scn");
    ran.exits(0).says("not varied: most of the map");
    assert!(project.read("new.scn").matches("expect cost").count() >= 4);
}

#[test]
fn no_file_of_the_users_is_replaced() {
    let project = maze().file("mine.scn", "# notes");
    project.scn("generate maze.scn --output maze.scn").exits(2);
    project.scn("generate maze.scn --output mine.scn").exits(2).says("did not make it");
    project.scn("generate maze.scn --output new.txt").exits(2).says("must end in `.scn`");
    project.scn("generate maze.scn --count 1001 --output new.scn").exits(2).says("1..=1000");
    assert_eq!([project.read("maze.scn"), project.read("mine.scn")], [MAZE, "# notes"]);
}

#[test]
fn a_seed_stays_a_comment() {
    let project = maze();
    let mut command = project.command("generate maze.scn --count 2 --output new.scn --seed");
    Ran::of(command.arg("a\nscenario \"b\" {\r\u{1b}[2J")).exits(0);
    project.scn("check new.scn").ends("2 passed, 0 failed");
}

#[test]
fn a_marker_stays_on_an_end_that_is_written_as_a_pair() {
    for input in ["{grid}", "{start} {goal}\\n{grid}"] {
        let example =
            "grid \"S..#\\n.#..\\n...G\"; start (0, 0); goal (3, 2); search breadth_first; expect length == 5";
        let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {example}; input \"{input}\" }}"));
        project.scn("generate a.scn --count 12 --output new.scn").exits(0);
        let by_markers = project
            .read("new.scn")
            .replace("  expect", "  expect start == \"S\" and len(cells(\"S\", \"G\")) == 2\n  expect");
        project.write("marked.scn", by_markers);
        project.scn("check marked.scn --set 'start \"S\"' --set 'goal \"G\"'").exits(0);
    }
}

#[test]
fn a_rival_that_searches_too_long_is_not_called_right() {
    let puzzle =
        "puzzle tiles; start \"1 2 5 3 4 0 6 7 8\"; goal \"0 1 2 3 4 5 6 7 8\"; heuristic manhattan; expect optimal";
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {puzzle} }}"));
    let report = project.scn("generate a.scn --count 3 --output new.scn").exits(0).out;
    let unfound =
        report.split("not caught, as none").nth(1).unwrap().lines().skip(1).take_while(|line| line.starts_with(' '));
    assert!(!unfound.collect::<String>().contains("depth_first"), "{report}");
}

#[test]
fn a_range_of_costs_becomes_a_tolerance() {
    let project =
        Project::new().file("a.scn", "scenario \"a\" { grid \"S..\\n..G\"; heuristic 0; expect cost in 2.75..3.25 }");
    project.scn("generate a.scn --count 3 --output new.scn").exits(0);
    assert!(project.read("new.scn").contains("within 0.5"));
}
