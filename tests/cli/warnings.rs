//! Warnings show in every format, and change no verdict.

use crate::project::*;

fn project(line: &str) -> Project {
    let cases = "case \"b\" { expect cost == 1 }; case \"c\" { expect solved }";
    Project::new().file("a.scn", format!("scenario \"a\" {{\n  grid \"SG\"; heuristic 0\n  {line}\n  {cases}\n}}\n"))
}

#[test]
fn check_warns_once_of_what_grade_refuses() {
    let faults = [
        ("points -3", "points cannot be negative"),
        ("accept nonsense", "unknown `accept` value `nonsense`"),
        ("hidden maybe", "unknown name `maybe`"),
        ("output \"{bogus}\"", "unknown result `bogus`"),
        ("output from \"../x\" \"{cost}\"", "this file must be inside the submission's folder"),
        ("input \"{edges}\"", "a grid has no `edges` to send"),
        ("input \"{1 / (width - 2)}\"", "division by zero"),
        ("arguments \"{widht}\"", "unknown name `widht`"),
        ("hint file \"none.txt\"", "cannot read `none.txt`"),
    ];
    for (line, message) in faults {
        let ran =
            project(line).scn("check a.scn").exits(0).says(&format!("warning: {message}")).ends("2 passed, 0 failed");
        assert_eq!(ran.out.matches("warning:").count(), 1, "{}", ran.out);
        project(line).scn("grade a.scn --show-hidden -- true").exits(2).says(&format!("error: {message}"));
    }
    project("points 2; input \"{grid}\"").scn("check a.scn").exits(0).omits("warning");
}

#[test]
fn rules_that_no_run_uses_are_warned_of_too() {
    let project = project("").file("lib.scn", "rules a { points -3 }\nrules b { points weight; accept all }");
    let ran = project.scn("check .").exits(0).says("lib.scn (no runs)").says("negative").says("`accept` value `all`");
    assert_eq!(ran.out.matches("warning:").count(), 2);
}

#[test]
fn a_warning_shows_in_every_format() {
    let project = project("points -3");
    let report = project.scn("check a.scn --format json").exits(0).json();
    let warning = &report["warnings"][0];
    assert_eq!((&warning["severity"], &warning["line"], &report["errors"]), (&"warning".into(), &3.into(), &0.into()));
    project.scn("check a.scn --format github").exits(0).says("::warning file=a.scn,line=3,").omits("::error");
    let xml = project.scn("check a.scn --format junit").exits(0).says("failures=\"0\"").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let output = document.descendants().find(|node| node.has_tag_name("system-out")).unwrap();
    assert!(output.text().unwrap().contains("warning: points cannot be negative"));
}

const LINE: &str = "grid \"S.G\"; heuristic 0";

#[test]
fn an_expectation_of_a_result_that_a_let_hides_is_warned_of() {
    let hiding = [
        ("cost", "let cost = 3; expect cost == 3"),
        ("popped", "let popped = 7; expect popped == 7"),
        ("solved", "let solved = false; expect not solved"),
        ("cost", "let cost = 3; let is_right = cost == 3; expect is_right"),
        ("path", "let path = [1, 2]; expect path == [1, 2] "),
        ("path", "let path = [(0, 0), ...]; expect order == path"),
        ("path", "let path = [(0, 0), (1, 0), (2, 0)]; expect cost_of(path) == 2"),
        ("moves", "let moves = order; let all = moves; expect all == path"),
        ("trace", "let trace = \"a\"; expect len([trace]) == 1"),
        ("h", "let h(x) = 9; expect h(1) == 9"),
    ];
    for (name, lines) in hiding {
        let warning = format!("warning: this `{name}` is a `let`, which hides the result of that name");
        let ran = check_scenario(&format!("{LINE}; {lines}")).exits(0).says(&warning).says("this hides it");
        assert_eq!(ran.out.matches("warning:").count(), 1, "{}", ran.out);
    }
    let shared = project("let length = 5; expect length == 5").scn("check a.scn").exits(0);
    assert_eq!(shared.out.matches("warning:").count(), 1, "{}", shared.out);
}

#[test]
fn a_let_with_the_name_of_a_result_is_quiet_where_no_expectation_reads_it() {
    let quiet = [
        "let length = 3; cost length; expect cost == 6",
        "let h = 5; let cost_of = 1; expect h(start) == 0 and h + cost_of == 6",
        "let cost(x) = x; expect cost == cost(2)",
        "let cost = 3; expect [cost for cost in 1..2] == [1, 2] and optimal",
    ];
    for lines in quiet {
        check_scenario(&format!("{LINE}; {lines}")).exits(0).omits("warning");
    }
}

#[test]
fn bless_leaves_a_hidden_result_alone() {
    let text = |length: &str| {
        let lines = "let cost = 3; let path = [1]; expect cost == ?; expect path == ?; expect cost == 2";
        format!("scenario \"a\" {{ {LINE}; {lines}; expect length == {length} }}\n")
    };
    let project = Project::new().file("a.scn", text("?"));
    let ran = project.scn("bless a.scn --all").exits(1).says("1 value changed").says("warning: this `cost` is a `let`");
    ran.says("cost is 3, to be filled in").says("`scn bless` leaves it alone");
    assert_eq!(project.read("a.scn"), text("2"));
}

#[test]
fn an_output_cannot_read_a_hidden_result() {
    let ran = project("let length = 3; output \"{length}\"").scn("check a.scn").exits(0);
    ran.says("warning: a `let` hides the result `length`, so it cannot be read");
}

#[test]
fn a_let_does_not_hide_the_results_that_a_benchmark_expects() {
    let rows = "version 1\n0\tm.map\t4\t1\t0\t0\t1\t0\t1\n0\tm.map\t4\t1\t0\t0\t3\t0\t0\n";
    let lines = "grid \"..#.\"; heuristic 0; let cost = 9; let solved = true; cases file \"m.scen\"";
    let project = Project::new().file("m.scen", rows).file("a.scn", format!("scenario \"a\" {{ {lines} }}"));
    project.scn("check a.scn").exits(0).omits("warning").ends("2 passed, 0 failed");
}
