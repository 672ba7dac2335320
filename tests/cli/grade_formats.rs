//! Courses' own formats: steps, maps, batches of cases, several inputs, and marks in parts.

use serde_json::json;

use crate::grade_reading::{assert_marks, grade};
use crate::project::*;

const TOWNS: &str = "graph { A -- B: 2; B -- C: 3; A -- C: 9 }; start A; goal C; heuristic 0; expect optimal";
const SITES: &str = "grid \"S.#.\\n..#.\"; heuristic 0; input \"{len(cases)}\\n{each case}{goal}{end}\\n{grid}\"
    case \"a\" { goal (1, 0); expect cost == 1 }
    case \"b\" { goal (3, 0); expect not solved }
    case \"c\" { goal (1, 1); expect cost == 2 }";

#[test]
fn real_programs_are_marked_in_each_format() {
    let project = Project::new().folder("", "scenarios/formats").folder("", "tests/programs");
    let formats = [
        ("legs", "2/2", "1/2", "the answer gives 8.0 for step 1, to Cliff, but that costs 2"),
        ("boards", "2/2", "1/2", "it begins at 0 1 3 / 4 2 5, but the start is 4 1 3 / 0 2 5"),
        ("labels", "1/1", "0/1", "discovery has (0, 2) at item 2, but (0, 0) was expected"),
        ("sites", "3/3", "2/3", "step 1, from (0, 0) to (0, 1), is forbidden by `allow`"),
        ("flips", "5/5", "2/5", "0/3 for `optimal`"),
    ];
    for (name, right, wrong, reason) in formats {
        let command = format!("grade {name}.scn -- python3 formats.py {name}");
        project.scn(&command).exits(0).says(&format!("score: {right}"));
        Ran::of(project.command(&command).env("BUG", "1")).exits(1).says(&format!("score: {wrong}")).says(reason);
    }
}

#[test]
fn each_field_of_a_step_must_be_right() {
    let settings = format!("{TOWNS}; output \"{{each step}}{{from}} to {{to}}, {{step_cost}} km ({{g}}){{end}}\"");
    let legs = "A to B, 2 km (2)\nB to C, 3.0 km (5)\n";
    assert_marks(
        &settings,
        &[legs, &legs.replace("(2)", "2"), &format!("from A to C\n{legs}A to C takes 5")],
        &["A to C, 9 km (9)"],
    );
    let wrong = [
        (legs.replace("3.0", "4"), "gives 4 for step 2, to C, but that costs 3"),
        (legs.replace("(5)", "(3)"), "gives 3 for g at C, but its path costs 5"),
        (legs.replace("B to C", "A to C"), "step 1 ends at B, but step 2 begins at A"),
        (legs.replace("to C", "to X"), "no answer could be read from the output: reading stopped on line 2, at `X`"),
        (format!("{legs}C to X, 1 km (6)"), "on line 3, at `X`"),
    ];
    wrong.iter().for_each(|(printed, why)| drop(grade(&settings, printed).exits(1).says(why)));

    let by = |body: &str| format!("{TOWNS}; output \"{body}\"");
    assert_marks(&by("{each step}go to {to}{end}"), &["go to B\ngo to C"], &["go to C", "go to B"]);
    assert_marks(&by("{each step}leave {from}{end}"), &["leave A\nleave B"], &["leave A", "leave B"]);
    assert_marks(&by("{each step:\\\" then \\\"}{move}{end}"), &["B then C"], &["C"]);
    assert_marks(&by("{each state}{_}. {state} {g}{end}"), &["1. A 0\n2. B 2\n3. C 5"], &["1. A 1\n2. B 2\n3. C 5"]);
    assert_marks(
        &format!("{}; goal A", by("{cost}\\n{each step}{from} {to}{end}")).replace("goal C; ", ""),
        &["0\n"],
        &["0\nA B"],
    );
}

#[test]
fn a_steps_cost_says_which_of_two_edges_it_takes() {
    let graph = "graph { S -> G: 5 as slow; S -> G: 1 as fast }; start S; goal G; heuristic 0";
    let settings = format!("{graph}; output \"{{each step}}{{to}} {{step_cost}}{{end}}\"");
    assert_marks(&format!("{settings}; expect solved"), &["G 5", "G 1"], &["G 2"]);
    assert_marks(&format!("{settings}; expect optimal"), &["G 1"], &["G 5"]);
}

#[test]
fn a_map_is_read_by_the_numbers_on_it() {
    let settings = "grid \"S.G\\n.#.\"; moves east, south; search breadth_first; output \"{order as grid}\"
        expect order == [(0, 0), (1, 0), (0, 1), (2, 0)]";
    let right = [
        "0 1 3\n2 # .",
        "Map 1:\n01 02 04\n03 ## []\nIt took 4",
        "+--+\n| 0 | 1 | 3 |\n+--+\n| 2 |   |   |\n+--+",
        "[[0, 1, 3], [2, None, None]]",
        "[[ 0  1  3]\n [ 2 -1 -1]]",
        "0 . .\n. # .\n\n0 1 3\n2 # .",
    ];
    assert_marks(settings, &right, &["0 2 3\n1 # .", "0 1 3\n2 # 4", "0 1 3", "2 3 5\n4 # ."]);
    grade(settings, "0 1 1\n2 # .").says("the number 1 is on more than one cell");
    grade(settings, "0 1 4\n2 # .").says("no cell of the map has the number 3");
}

fn statuses(output: &str, printed: &str) -> String {
    let project =
        Project::new().file("a.scn", format!("scenario \"s\" {{ {SITES}; output {output} }}")).file("printed", printed);
    let report = project.scn("grade a.scn --format json -- cat printed").json();
    report["runs"].as_array().unwrap().iter().map(|run| if run["status"] == "passed" { '+' } else { '-' }).collect()
}

#[test]
fn answers_go_to_the_cases_in_order_and_each_is_marked_on_its_own() {
    let (costs, paths) = ("\"{each case}{cost}{else}-1{end}\"", "\"{each case}{path}{else}FAIL{end}\"");
    let outputs = [
        (costs, "1\n-1\n2\n", "+++"),
        (costs, "1 -1 2", "+++"),
        (costs, "read 3 cases\n3\nEnter: 1\n-1\n2\n", "-++"),
        (costs, "read 3 cases\nEnter: 1\n-1\n2\n", "+++"),
        (costs, "Case 1: 1\nCase 2: -1\nCase 3: 2\n", "+++"),
        (costs, "1\n4\n2\n", "+-+"),
        (costs, "1\n-1\n", "++-"),
        (costs, "read 3 cases\n1\n-1\n", "++-"),
        (costs, "1\noops\n2\n", "+-+"),
        (costs, "1\n\n2\n", "+-+"),
        (costs, "", "---"),
        ("\"{cost}\" else \"-1\"", "1\n-1\n2\n", "+++"),
        ("\"{len(cases)}\\n{each case}{cost}{else}-1{end}\\n{_}\"", "3\n1\n-1\n2\n0.01\n", "+++"),
        (paths, "0,0 1,0\r\nFAIL\r\n0,0 0,1 1,1", "+++"),
        (paths, "0,0 1,0,\nFAIL\n0,0 1,1\n", "++-"),
        ("\"{each case}cost {cost}\\n{moves}{else}none{end}\"", "cost 1\nE\nnone\ncost 2\nE S\n", "+++"),
        ("\"{each case}{each step}{from} {to}{end}{else}none{end}\"", "0,0 1,0\nnone\n0,0 1,0\n1,0 1,1\n", "+++"),
    ];
    for (output, printed, expected) in outputs {
        assert_eq!(statuses(output, printed), expected, "{output} {printed:?}");
    }
}

#[test]
fn a_batch_is_sent_whole_and_once_even_under_a_filter() {
    let project =
        Project::new().file("a.scn", format!("scenario \"s\" {{ {SITES}; output \"{{cost}}\" else \"-1\" }}"));
    project
        .scn("grade a.scn --filter '/ c' -- sh -c 'cat >> sent; echo 7; echo 7; echo 2'")
        .exits(0)
        .ends("1 passed, 0 failed");
    assert_eq!(project.read("sent"), "3\n1 0\n3 0\n1 1\nS.#.\n..#.\n");
    project.scn("grade a.scn -- echo 7").says("it has answers for 1 of the 3 cases").says("sent together with s / a");

    let graphs =
        "heuristic 0; arguments \"{each case:\\\",\\\"}{start}{end}\"; output \"{each case}{path}{end}\"; expect solved
        case \"a\" { graph { A -> B }; start A; goal B }; case \"b\" { graph { X -> Y }; start X; goal Y }";
    project.write("a.scn", format!("scenario \"s\" {{ {graphs} }}"));
    project.scn("grade a.scn -- sh -c 'test $0 = A,X && echo A B && echo X Y'").exits(0);
}

#[test]
fn what_cannot_be_sent_or_read_is_the_instructors_error() {
    let batch = format!("{SITES}; output \"{{each case}}{{cost}}{{else}}-1{{end}}\"");
    let faults = [
        (batch.replace("{grid}", "{goal}"), "this is sent once for all cases, but differs between `s / a` and `s / b`"),
        (batch.replace("goal (3, 0)", "goal (3, 0); hidden true"), "need the same `hidden`"),
        (batch.replace("goal (3, 0)", "goal (3, 0); output \"{length}\""), "need the same `output`"),
        (batch.replace("{else}-1{end}", "{end}{expanded}"), "a result belongs to one case"),
        (batch.replace("{cost}", "{trace}"), "cannot be read for each case"),
        (SITES.into(), "their answers need an `output`"),
        (format!("{TOWNS}; output \"{{each step}}{{g}}{{end}}\""), "does not read where the path goes"),
        (format!("{TOWNS}; output \"{{each state}}{{form}}{{end}}\""), "unknown field `form`"),
        (format!("{TOWNS}; output \"{{path}} {{each step}}{{to}}{{end}}\""), "reads the path twice"),
        (format!("{TOWNS}; output \"{{order as grid}}\""), "needs states that are cells"),
        (format!("{TOWNS}; output \"{{cost}}{{else}}\""), "`{else}` belongs in"),
        (format!("{TOWNS}; input \"{{each step}}{{end}}\""), "belong in `output`"),
        (format!("{TOWNS}; input to \"a\" \"1\"; input to \"./a\" \"2\""), "another `input` goes to this file"),
        (format!("{TOWNS}; accept any_ties, declared_ties"), "exclude each other"),
        (format!("{TOWNS}; mistake \"m\" {{ cost wieght }}"), "that is under `mistake \"m\"`"),
    ];
    for (settings, message) in faults {
        let project = Project::new().file("a.scn", format!("scenario \"s\" {{ {settings} }}"));
        project.scn("check a.scn").exits(0).says(message);
        project.scn("grade a.scn --show-hidden -- true").exits(2).says(message);
    }
    let twins = format!(
        "scenario \"s\" {{ {batch} }}\nscenario \"t\" {{ {} }}",
        batch.replace("heuristic 0", "heuristic 0; cost 2").replace("== 1", "== 2.0").replace("== 2 ", "== 4 ")
    );
    Project::new().file("a.scn", twins).scn("grade a.scn -- true").exits(2).says("send the same input");
}

#[test]
fn the_inputs_of_a_block_are_one_setting() {
    let rules = "rules r { input \"0\"; input to \"a\" \"1\"; input to \"d/b\" \"2\" }";
    let sent = |own: &str| {
        let project = Project::new().file("a.scn", format!("{rules}\nscenario \"s\" {{ use r; {TOWNS}; {own} }}"));
        project.scn(&format!("grade a.scn -- sh -c 'cat - a d/b > {}'", project.path("sent").display()));
        project.read("sent")
    };
    assert_eq!(sent(""), "0\n1\n2\n");
    assert_eq!(sent("input to \"d/b\" \"3\""), "3\n");
    check_scenario(&format!("{TOWNS}; input \"1\"; input to \"a\" \"2\"; input \"3\"")).exits(2).says("set twice");
}

#[test]
fn parts_earn_their_points_if_the_rest_holds() {
    let settings =
        "grid \"S.G\"; heuristic 0; expect optimal; expect expanded <= 5 points 1; expect expanded <= 3 points 2";
    let scores = [
        ("cost: 2\nexpanded: 3", "3/3"),
        ("cost: 2\nexpanded: 4", "1/3"),
        ("cost: 2", "0/3"),
        ("cost: 3\nexpanded: 3", "0/3"),
        ("expanded: 3", "0/3"),
    ];
    for (printed, score) in scores {
        grade(settings, printed).exits(i32::from(score != "3/3")).says(&format!("score: {score}"));
    }
    grade(&format!("{settings}; points 4"), "cost: 2").says("score: 4/7").says("does not give `expanded`");
    grade(&format!("{settings}; output \"{{cost}}\""), "2").exits(2).says("no program can earn these points");
    grade(&format!("{settings}; expect admissible points 1"), "2").exits(2).says("about the scenario");

    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {settings} }}"));
    let report =
        |format: &str| project.scn(&format!("grade a.scn --format {format} -- echo cost: 2 expanded: 4")).exits(1);
    assert_eq!(
        report("json").json()["runs"][0]["parts"][1],
        json!({ "name": "expanded <= 3", "score": 0, "max_score": 2 })
    );
    for format in ["terminal", "gradescope", "prairielearn", "vpl"] {
        report(format).says("1/1 for `expanded <= 5`");
    }
    report("junit").says("0/2 for `expanded &lt;= 3`").says("<property name=\"score\" value=\"1\"/>");
    report("csv").says(".,1,3,0,1,1,");
    check_scenario(&settings.replace("<= 3", "<= 2")).exits(1);
}

#[cfg(unix)]
#[test]
fn any_exit_marks_what_was_printed_before_a_crash_or_the_timeout() {
    let scenario = format!("scenario \"s\" {{ {SITES}; output \"{{cost}}\" else \"-1\"; accept any_exit, any_ties }}");
    let project = Project::new().file("a.scn", &scenario).file("b.scn", scenario.replace("any_exit, ", ""));
    let crash = "sh -c 'echo 1; echo -1; echo oops >&2; exit 3'";
    project.scn(&format!("grade a.scn -- {crash}")).says("oops").ends("2 passed, 1 failed");
    project.scn(&format!("grade b.scn -- {crash}")).ends("0 passed, 3 failed");
    project.scn("grade a.scn --timeout 2 -- sh -c 'echo 1 -1 2; sleep 100'").exits(0);
}
