//! `for` after a scenario's or a case's name, templates in paths, and `files( )`.

use crate::project::*;

const ROW: &str = "grid width 9 height 1; start (0, 0); heuristic manhattan";

fn names(ran: Ran) -> Vec<String> {
    ran.json()["runs"].as_array().unwrap().iter().map(|run| run["name"].as_str().unwrap().into()).collect()
}

#[test]
fn each_item_is_a_run_in_which_the_name_is_a_let() {
    let text = r#"scenario "from {a}" for a in 0..1 { grid width 9 height 1; start (a, 0); heuristic manhattan
      case "to {b} by {c}" for b in 2..4 for c in ["x"] if b != 3 { goal (b, 0); expect cost == b - a }
      case "back to {a}" { goal (a, 0); expect cost == 0 } }"#;
    let project = Project::new().file("a.scn", text);
    let of = |a| [format!("from {a} / to 2 by x"), format!("from {a} / to 4 by x"), format!("from {a} / back to {a}")];
    assert_eq!(names(project.scn("check a.scn --format json").exits(0)), [of(0), of(1)].concat());
    assert_eq!(
        names(project.scn("check a.scn --format json --filter 'from 1 / to 4'").exits(0)),
        ["from 1 / to 4 by x"]
    );
}

#[test]
fn items_may_be_places_of_the_scenarios_world() {
    check_scenario(&format!("{ROW}; case \"{{c}}\" for c in [(1, 0), (5, 0)] {{ goal c; expect cost == c.x }}"))
        .ends("2 passed, 0 failed");
    check_scenario("graph { A -- B; B -- C }; start A; search breadth_first; case \"{n}\" for n in [B, C] { goal n; expect solved }")
        .ends("2 passed, 0 failed");
}

#[test]
fn an_item_that_a_cost_reads_is_not_shared_between_runs() {
    for (cost, total) in [("cost k", "8 * k"), ("let price = k + 1; cost price", "8 * k + 8"), ("cost 2", "16")] {
        let case = format!("case \"{{k}}\" for k in 1..40 {{ expect cost == {total} }}");
        check_scenario(&format!("{ROW}; goal (8, 0); {cost}; {case}")).ends("40 passed, 0 failed");
    }
}

#[test]
fn a_path_is_a_template_only_in_a_loop_and_lines_may_be_worked_out() {
    let project = Project::new().file("m1.txt", "2\nx\nS.G\n").file("m2.txt", "1\nS..G\n").file("m{n}.txt", "SG");
    let text = r#"scenario "{n}" for n in 1..2 { let skip = numbers(file "m{n}.txt" lines 1..1)[0]
        grid file "m{n}.txt" lines (skip + 1)..(skip + 1); heuristic manhattan; expect cost == n + 1 }
      scenario "plain {n}" { grid file "m{n}.txt"; heuristic manhattan; expect cost == 1 }"#;
    assert_eq!(names(project.file("a.scn", text).scn("check a.scn --format json").exits(0)), ["1", "2", "plain {n}"]);
}

#[test]
fn files_are_sorted_by_their_numbers() {
    let project = Project::new().file("course/maps/b/deep.lay", "SG");
    ["m10.lay", "m2.lay", "m1.lay", "._m1.lay", "m3.txt"]
        .iter()
        .for_each(|name| project.write(&format!("course/maps/{name}"), "SG"));
    let scenario = |pattern| {
        format!(
            "scenario \"{{p}}\" for p in files(\"{pattern}\") {{ grid file \"{{p}}\"; heuristic 0; expect solved }}"
        )
    };
    let check = |pattern| {
        project.write("course/a.scn", scenario(pattern));
        project.scn("check course/a.scn --format json")
    };
    assert_eq!(names(check("maps/*.lay").exits(0)), ["maps/m1.lay", "maps/m2.lay", "maps/m10.lay"]);
    assert_eq!(names(check("maps/*/*").exits(0)), ["maps/b/deep.lay"]);
    check("maps/*.map").exits(2).says("matches no file");
    check("**/*.lay").exits(2).says("for each level");
}

#[test]
fn an_error_names_its_item_and_one_that_all_share_is_told_once() {
    let case = |body: &str| check_scenario(&format!("{ROW}; expect solved\ncase \"{{k}}\" for k in 7..9 {{ {body} }}"));
    case("goal (k, 0)").exits(2).says("that is for `k = 9`").ends("2 passed, 0 failed, 1 errors");
    let shared = case("goal (1, 0); cost prise").exits(2).says("that is for `k = 7`, and 2 more items");
    assert_eq!(shared.all().matches("unknown name").count(), 1);
    check_scenario(&format!("{ROW}; expect solved; case \"{{c}}\" for c in [(20, 0)] {{ goal c }}"))
        .exits(2)
        .says("that is for `c = (20, 0)`")
        .omits("an item of a loop");
}

#[test]
fn bad_loops_get_clear_errors() {
    for (heading, body, message) in [
        ("\"a\" for n in 1..2", "", "put the item into the name"),
        ("\"{m}\" for n in 1..2", "", "unknown name `m`"),
        ("\"{n}\" for n in 3", "", "a list"),
        ("\"{n}\" for n in 1..2 if n > 2", "", "a loop has no item"),
        ("\"{n}\" for n in 1..2", "let n = 3", "`n` is set twice"),
        ("\"{n}\" for n in 1..2 for n in 1..2", "", "`n` is set twice"),
        ("\"{n}\" for n in 1..100_001", "", "more than the limit of 100000"),
        ("\"{n}\" for n in 1..1e15", "", "range"),
        ("\"{n}\" for n in 1..1", "let a = file \"{a}\"; hint \"x\"; cost len(a)", "needs itself"),
        ("\"{n}\" for n in 1..1", "cost len(file \"{to.x}\")", "only constants"),
        ("\"{n}\" for n in 1..1", "cost sum([len(file \"{i}\") for i in 1..2])", "only constants"),
        ("\"{n}\" for n in 1..1", "cost len(\"a\" lines (n - 1)..)", "this is 0"),
    ] {
        check(&format!("scenario {heading} {{ {ROW}; goal (1, 0); expect solved; {body} }}"))
            .exits(2)
            .says(message)
            .omits("for ``");
    }
}

#[test]
fn bless_leaves_a_line_alone_whose_items_disagree() {
    let text =
        format!("scenario \"{{n}}\" for n in 1..2 {{\n{ROW}; goal (n, 0)\nexpect cost == ?\nexpect solved == ?\n}}\n");
    let project = Project::new().file("a.scn", &text);
    project.scn("bless a.scn").says("disagree");
    assert_eq!(project.read("a.scn"), text.replace("solved == ?", "solved == true"));
}

#[test]
fn the_formatter_knows_loops() {
    let project = Project::new().file("a.scn", "question \"q\"{needs \"a\",\"b\"}\nscenario \"{n}\"for n in 1 .. 2  if n>1{grid file \"a\" lines(n+1) .. ( 9 )}\n");
    project.scn("fmt a.scn").exits(0);
    assert_eq!(
        project.read("a.scn"),
        "question \"q\" { needs \"a\", \"b\" }\nscenario \"{n}\" for n in 1..2 if n > 1 { grid file \"a\" lines (n + 1)..(9) }\n"
    );
}

fn course() -> Project {
    Project::new().folder("course", "scenarios/formats").folder("ada", "tests/programs")
}

#[test]
fn a_file_that_a_filtered_out_item_reads_is_not_replaced() {
    course()
        .scn("grade course/course.scn --filter 'test 1' --force -o course/course/output4.txt --submission ada -- python3 sites.py")
        .exits(2)
        .says("this command reads that file");
}

#[test]
fn problems_can_be_made_up_from_a_loop() {
    let project = course();
    project.scn("generate course/course.scn --count 2 --output more.scn").exits(0);
    project.scn("grade more.scn --submission ada -- python3 sites.py").exits(0);
    project
        .scn("grade course/course.scn --fresh 2 --seed a --submission ada -- python3 sites.py")
        .exits(0)
        .says("score: 10/10");
}

#[test]
fn an_item_is_as_exact_as_a_let() {
    let ran =
        check("scenario \"{w}\" for w in [1 / 3] { grid \"S..G\"; search uniform_cost; cost w; expect cost == 1 }");
    ran.exits(0);
    let cases = "case \"{xs}\" for xs in [[2 / 3, -sqrt(2)]] { expect floor(xs[0] * 3) == 2 and xs[1] * xs[1] == 2 }";
    check_scenario(&format!("{ROW}; goal (1, 0); {cases}")).exits(0);
}

#[test]
fn the_guides_ways_to_name_files_work() {
    let project = Project::new().file("input07.txt", "SG").file("a.in", "SG").file("a.out", "cost: 1");
    let text = r#"scenario "{n}" for n in [7] { grid file "input{floor(n / 10)}{n % 10}.txt"; heuristic 0; expect solved }
      scenario "{path}" for path in files("*.in") { grid file "{path}"; heuristic 0; expect optimal; answer file "{path[:len(path) - 3]}.out" }"#;
    project.file("a.scn", text).scn("check a.scn").ends("2 passed, 0 failed");
}

#[test]
fn each_item_reads_its_own_lines_of_a_text_in_the_file() {
    for body in [
        "grid \"SG\\nS.G\\nS..G\" lines (k)..(k); heuristic 0; expect cost == k",
        "grid \"\"\"\n..\n..\n..\n\"\"\" lines 1..(k); start (0, 0); goal (1, 0); heuristic 0; expect reachable == 2 * k",
        "graph directed \"S G 1\\nS G 2\\nS G 3\" lines (k)..(k); start S; goal G; heuristic 0; expect cost == k",
        "graph { S -> G }; start S; goal G; positions \"G 1 0\\nS 0 0\\nG 3 0\\nS 0 0\\nG 5 0\\nS 0 0\" lines (2 * k - 1)..(2 * k)
         heuristic euclidean; expect h(start) == 2 * k - 1",
    ] {
        check(&format!("scenario \"a {{k}}\" for k in 1..3 {{\n{body}\n}}")).exits(0).ends("3 passed, 0 failed");
    }
}
