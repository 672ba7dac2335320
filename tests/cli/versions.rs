//! `scn generate --versions`.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use crate::project::*;

const EXAM: &str = include_str!("../../scenarios/exam.scn");
const STATED: &str = "moves alphabetical; ties low state; duplicates replace; stop at_expansion; count_goal true";
const GRAPH: &str =
    "graph { S -> A: 2; S -> B: 4; A -> B: 1; A -> C: 5; B -> C: 2; B -> G: 6; C -> G: 1 }; start S; goal G";

fn runs(project: &Project, file: &str) -> Vec<Value> {
    project.scn(&format!("run {file} --format json")).exits(0).json()["runs"].as_array().unwrap().clone()
}

/// The text of each scenario.
fn versions(project: &Project, flags: &str) -> Vec<String> {
    project.scn(&format!("generate a.scn {flags} --output out/v.scn")).exits(0);
    project.scn("check out/v.scn").exits(0);
    project.read("out/v.scn").split("\nscenario ").skip(1).map(String::from).collect()
}

#[test]
fn a_graph_keeps_its_nodes_its_ends_and_its_difficulty() {
    let project = Project::new().file("a.scn", EXAM);
    let texts = versions(&project, "--filter 'Question 1' --versions 3");
    assert_eq!(texts.len(), 3);
    for text in &texts {
        let edges: Vec<Vec<&str>> = text
            .lines()
            .filter(|line| line.contains("->"))
            .map(|line| line.split([' ', ':']).filter(|word| !word.is_empty()).collect())
            .collect();
        let names: BTreeSet<&str> = edges.iter().flat_map(|edge| [edge[0], edge[2]]).collect();
        assert_eq!((edges.len(), String::from_iter(names)), (10, "ABCDEGS".into()), "{text}");
        assert!(edges.iter().all(|edge| ("1"..="6").contains(&edge[3]) && edge[2] != "S" && edge[0] != "G"), "{text}");
        for kept in
            ["start S\n", "goal G\n", "expect admissible and not consistent", "expect not optimal", "search beam 1"]
        {
            assert!(text.contains(kept), "{kept}\n{text}");
        }
    }
    let (example, made) = (runs(&project, "a.scn"), runs(&project, "out/v.scn"));
    let result = |run: &Value, name: &str| run["results"][name].clone();
    for version in made.chunks(4) {
        for (index, (run, model)) in version.iter().zip(&example).enumerate() {
            let [own, wanted] = [run, model].map(|run| result(run, "expanded").as_f64().unwrap());
            assert!((own - wanted).abs() <= wanted / 4.0, "{run}");
            for (other, name) in (0..index).flat_map(|other| [(other, "order"), (other, "path")]) {
                let differed = result(model, name) != result(&example[other], name);
                assert!(!differed || result(run, name) != result(&version[other], name), "{run}");
            }
        }
    }
    let keys = texts.iter().map(|text| Vec::from_iter(text.lines().filter(|line| line.contains("=="))));
    assert_eq!(keys.collect::<HashSet<_>>().len(), 3);
    project.scn("export sheet out/v.scn --output out").exits(0).says("wrote 3 sheets");
}

#[test]
fn a_map_keeps_its_cells_and_a_puzzle_its_distance() {
    let project = Project::new().file("a.scn", EXAM);
    for text in versions(&project, "--filter 'Question 2' --versions 6") {
        let rows: Vec<&str> = text.split("\"\"\"").nth(1).unwrap().split_whitespace().collect();
        assert_eq!((rows.len(), rows[0].len(), rows.concat().matches('#').count()), (3, 4, 1), "{text}");
        assert_eq!(String::from_iter(BTreeSet::from_iter(rows.concat().chars())), "#1235", "{text}");
    }
    let texts = versions(&project, "--filter 'Question 3' --versions 4");
    assert!(texts.iter().all(|text| text.contains("goal \"1 2 3 / 4 5 6 / 7 8 -\"")));
    let made = runs(&project, "out/v.scn --set 'search breadth_first'");
    assert!(made.iter().all(|run| run["results"]["length"] == 5));
    assert_eq!(made.iter().map(|run| run["results"]["path"][0].to_string()).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn one_seed_gives_one_file() {
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {GRAPH}; {STATED}; search uniform_cost; expect cost == 6; expect path == [S, A, B, C, G] }}"));
    let first = versions(&project, "--versions 3 --seed x");
    assert_eq!(versions(&project, "--versions 3 --seed x --jobs 1"), first);
    assert_eq!(versions(&project, "--versions 4 --seed x")[..2], first[..2]);
    assert_ne!(versions(&project, "--versions 3 --seed y"), first);
}

#[test]
fn no_answer_depends_on_an_unstated_convention() {
    let project = Project::new()
        .file("a.scn", format!("scenario \"a\" {{ {GRAPH}; search uniform_cost; expect path == [S, A, B, C, G] }}"));
    let unstated =
        ["ties lifo", "ties high state", "stop at_generation", "duplicates keep_first", "moves alphabetical"];
    versions(&project, "--versions 3");
    for rival in unstated {
        project.scn(&format!("check out/v.scn --set '{rival}'")).exits(0);
    }
    let rules = "moves alphabetical; ties low state; duplicates replace; stop at_expansion";
    project.write("a.scn", format!("scenario \"a\" {{ graph {{ S -> G }}; start S; goal G; {rules}; heuristic 0; expect expanded == 2; expect path == [S, G] }}"));
    project.scn("generate a.scn --versions 1 --output none.scn").exits(2).says("the same answers");
    project.write(
        "a.scn",
        format!("scenario \"a\" {{ {GRAPH}; {rules}; search uniform_cost; expect order == [S, A, B, C, G] }}"),
    );
    project
        .scn("generate a.scn --versions 1 --output none.scn")
        .exits(2)
        .says("no answer depends on `count_goal`, which is not stated")
        .says("add `count_goal true`");
    assert!(!project.path("none.scn").exists());
}

#[test]
fn too_few_versions_are_written_with_the_hard_demand() {
    let body = "graph { S -> A: 1; A -> G: 2 }; start S; goal G; search uniform_cost; expect cost == 3";
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {body}; {STATED} }}"));
    // A version costs 2, 3 or 4, and the example has taken 3.
    project
        .scn("generate a.scn --versions 5 --output v.scn")
        .exits(1)
        .says("of the 5 versions of `a` were found")
        .says("the same answers");
    project.scn("check v.scn").exits(0);
}

#[test]
fn cases_keep_their_own_tables_rules_loops_and_secrecy() {
    let text = format!(
        "rules course {{ {STATED} }}
        scenario \"a\" {{
          use course; {GRAPH}; hint \"B is the trap\"
          let low = {{ S => 5, A => 4, B => 3, C => 1, G => 0 }}
          expect cost == 6
          case \"times {{w}}\" for w in 1..2 {{ heuristic w * low; expect solved }}
          case \"plain\" {{ heuristic low; expect consistent }}
          case \"high\" {{ hidden true; heuristic {{ S => 7, A => 4, B => 3, C => 1, G => 0 }}; expect not admissible }}
        }}"
    );
    let project = Project::new().file("a.scn", text);
    for text in versions(&project, "--versions 2") {
        for kept in [
            "use course",
            "case \"times 2\"",
            "heuristic w * low",
            "heuristic low",
            "hidden true",
            "expect not admissible",
        ] {
            assert!(text.contains(kept), "{kept}\n{text}");
        }
        assert_eq!(
            [text.matches("let low").count(), text.matches("graph").count(), text.matches("trap").count()],
            [1, 1, 0]
        );
    }
    assert!(project.read("out/v.scn").contains("import \"../a.scn\""));
}

#[test]
fn what_cannot_have_versions_is_refused_with_the_reason() {
    let refusal = |body: &str| {
        let project =
            Project::new().file("a.scn", format!("scenario \"a\" {{ {body}; start S; goal G; search uniform_cost }}"));
        project.scn("generate a.scn --versions 2 --output v.scn").exits(2)
    };
    refusal("graph { S -> G as bus }; expect solved").says("none with `as`");
    refusal("graph { S -> G }; expect solved; grade cost < 9").says("are for programs");
    refusal(
        "graph directed \"S G 1\\nS G 2\" lines (w)..(w); expect solved; case \"1\" { let w = 1 }; case \"2\" { let w = 2 }",
    )
    .says("through a `let`");
    refusal("graph { S -> G }; expect cost == 7").says("nothing is made until the examples pass");
}
