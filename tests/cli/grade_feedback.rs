//! What a student is told, and what is kept from them.

use serde_json::json;

use crate::grade::course;
use crate::grade_reading::grade;
use crate::project::*;

const WINDY_MISTAKE: &str = "mistake \"the wind is reversed\" {
    cost { tile.north => 1, tile.south => 3, else => 2 }
    hint \"The wind comes from the north.\"
  }";

#[test]
fn one_wrong_number_gets_no_diagnosis() {
    let roads = "graph { S -> G: 450; S -> A: 18; A -> G: 400 }; start S; goal G; search uniform_cost; expect optimal";
    grade(roads, "cost: 450").exits(1).omits("breadth_first").omits("behaves");
}

#[test]
fn a_rival_must_give_every_answer() {
    let program = "sh -c 'read rows; read first; case $first in 345*) echo 4;; 555*) echo 24;; *) echo 13;; esac'";
    course().scn(&format!("grade hill.scn -- {program}")).exits(1).omits("count_goal");
    // These are the answers of `count_goal false`, but on made-up problems it prints 12 too.
    course().scn(&format!("grade hill.scn -- {}", program.replace("13", "12"))).exits(1).omits("count_goal");
    course().scn("grade hill.scn -- python3 hill.py uncounted").says("behaves as `count_goal false`");
}

#[test]
fn feedback_can_be_turned_off() {
    course().scn("grade hill.scn --no-explain -- python3 hill.py early").exits(1).omits("behaves");
    let project = course().file("scn.toml", "[grade]\nexplain = false\n");
    project.scn("grade hill.scn -- python3 hill.py early").exits(1).omits("behaves");
}

#[test]
fn a_heuristic_that_counts_the_blank_is_named() {
    let rules =
        "puzzle tiles; goal \"1 2 3 4 5 6 7 8 0\"; heuristic manhattan; input \"{start}\"; output \"{expanded}\"";
    let cases = ["4 1 3 7 0 6 5 2 8", "0 5 2 1 8 3 4 7 6", "8 1 3 4 0 2 7 6 5"]
        .map(|board| format!("case \"{board}\" {{ start \"{board}\"; expect expanded == ? }}\n"));
    let project = course().file("a.scn", format!("scenario \"a\" {{ {rules}\n{} }}", cases.concat()));
    project.scn("bless a.scn").exits(0);
    project.scn("grade a.scn -- python3 eight.py").exits(0);
    let wrong = "-- python3 eight.py blank";
    project.scn(&format!("grade a.scn {wrong}")).says("behaves as `count_blank true`: its heuristic counts the blank");
    // One wrong count is enough, once made-up boards have confirmed it.
    let report = project.scn(&format!("grade a.scn --filter '8 1 3' --format json {wrong}")).json();
    assert_eq!(report["behaves_as"], json!([["count_blank true"]]));
}

#[test]
fn the_instructors_mistakes_are_rivals_everywhere() {
    let project = course().file("windy.scn", WINDY.replace("  ties fifo", &format!("  ties fifo\n  {WINDY_MISTAKE}")));
    let diagnosis = "behaves as `mistake \"the wind is reversed\"`: The wind comes from the north.";
    project.scn("grade windy.scn -- python3 windy.py reversed").exits(1).says(diagnosis);
    project.scn("grade windy.scn -- python3 windy.py").exits(0).omits("wind comes");
    project.scn("audit windy.scn").omits("`mistake");

    let rules = "rules r { cost to.value; heuristic 0; mistake \"leaving\" { cost from.value } }";
    let suite = |grid: &str, cost: u32| {
        let text = format!(
            "{rules}\nscenario \"a\" {{ use r; grid \"{grid}\"; start (0, 0); goal (2, 0); cost to.value; expect cost == {cost} }}"
        );
        Project::new().file("a.scn", text)
    };
    suite("127", 3).scn("check a.scn").exits(1).says("passes with `mistake \"leaving\"` in `rules r`");
    suite("121", 3).scn("audit a.scn").says("`mistake \"leaving\"` is untested").says("r: tests leaving 1");
    check_scenario("grid \"SG\"; heuristic 0; expect solved; mistake \"m\" { points 2 }")
        .exits(2)
        .says("a mistake takes no `points`");
}

#[test]
fn nothing_that_a_student_sees_comes_from_a_hidden_run() {
    let project = course().file("hill.scn", HILL.replace("  use hill\n", "  use hill; hidden true\n"));
    for format in ["terminal", "json", "gradescope", "prairielearn", "vpl", "junit", "csv"] {
        let ran = project.scn(&format!("grade hill.scn --format {format} -- python3 hill.py early")).exits(1);
        ran.omits("at_generation").omits("34567").omits("admissible").omits("hill.py");
    }
    project.scn("grade hill.scn --show-hidden -- python3 hill.py early").says("at_generation").says("34567");
    project.write("hill.scn", HILL.replacen("  use hill\n", "  use hill; hidden true\n", 1));
    project.scn("grade hill.scn -- python3 hill.py early").says("on both visible runs").omits("34567");
}

#[test]
fn a_broken_file_is_quoted_only_if_it_surely_has_no_hidden_run() {
    let text = "import \"rules.scn\"\nscenario \"a\" { use secret; grid \"S....G\"; heuristic 0; expect cost == 5 }\n";
    let own = text.replace("import \"rules.scn\"", "").replace("use secret;", "");
    let broken = [
        (text.replace("== 5", "== 5)"), false),
        (text.replace("import", "improt"), false),
        (text.replace("use secret", "ues secret"), false),
        (text.replace("use secret", "use secert"), false),
        (text.replace("rules.scn", "rule.scn"), false),
        (own.replace("heuristic 0", "heuristic 0; hiden true"), false),
        (own.replace("== 5", "== 5)"), true),
    ];
    for (text, is_quoted) in broken {
        let project = Project::new().file("rules.scn", "rules secret { hidden true }").file("a.scn", &text);
        assert_eq!(project.scn("grade a.scn -- true").exits(2).all().contains("S....G"), is_quoted, "{text}");
        project.scn("grade a.scn --show-hidden -- true").says("S....G");
        project.scn("grade a.scn --set 'hidden true' -- true").omits("S....G");
    }
}

#[test]
fn a_failed_run_shows_how_to_repeat_it() {
    let settings = "grid \"S.G\"; heuristic 0; arguments \"two words\"; input \"{grid}\"; input to \"w\" \"{width}\"; expect cost == 2";
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {settings} }}"));
    let recital = "      command: echo 'two words'\n      input:\n        S.G\n      input in `w`:\n        3\n";
    project.scn("grade a.scn -- echo").says(recital);
    project.scn("grade a.scn -- echo cost: 2").exits(0).omits("command");
    assert_eq!(
        project.scn("grade a.scn --format json -- echo").json()["runs"][0]["repeat"]["inputs"],
        json!([{ "file": null, "text": "S.G\n" }, { "file": "w", "text": "3\n" }])
    );
}
