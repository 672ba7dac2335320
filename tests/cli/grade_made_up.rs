//! Fresh runs and probes.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::project::*;

/// Knows the hill's three answers by heart, and logs what it is sent.
const BY_HEART: &str = "input=$(cat); echo \"$input\" >> \"$1\"
case \"$input\" in *34567*) echo 5;; *54555*) echo 25;; *76543*) echo 13;; *) echo 0;; esac";

fn grade(project: &Project, flags: &str, command: &str) -> Ran {
    project.scn(&format!("grade --submission programs {flags} -- {command}"))
}

#[test]
fn stored_answers_earn_nothing_on_fresh_runs() {
    let project = Project::with_assignments().file("programs/by_heart.sh", BY_HEART);
    grade(&project, "scenarios/hill.scn --fresh 4", "python3 hill.py").exits(0).says("score: 7/7");
    let ran = grade(&project, "scenarios/hill.scn --fresh 4", "sh by_heart.sh /dev/null").exits(1);
    ran.says("score: 3/7").says("FAIL  fresh 4").says("this run is hidden").omits("input:");
}

#[test]
fn fresh_runs_depend_on_the_seed_and_the_name_alone() {
    let project = Project::with_assignments().file("class/ann/p.sh", BY_HEART).file("class/bo/p.sh", BY_HEART);
    let sent = |flags: &str| {
        project.write("log", "");
        let log = project.path("log");
        project
            .scn(&format!("grade scenarios/hill.scn --fresh 3 -j 1 --no-confine {flags} -- sh p.sh {}", log.display()))
            .exits(1);
        project.read("log")
    };
    let [ann, bo] = ["ann", "bo"].map(|name| sent(&format!("--seed x --submission class/{name}")));
    assert_ne!(ann, bo);
    assert_ne!(ann, sent("--seed y --submission class/ann"));
    assert_eq!(ann + &bo, sent("--seed x --submissions class"));
}

#[test]
fn a_probe_finds_what_the_written_runs_miss_and_changes_no_mark() {
    let project = Project::with_assignments();
    let rover = "scenarios/assignments/rover.scn --probe 15";
    grade(&project, rover, "python3 journeys.py rover").exits(0).says("no failure in 15 probes");
    let ran = grade(&project, rover, "python3 journeys.py rover early").exits(0).says("score: 1/1");
    ran.says("smallest failing problem").says("a right answer:").says("your answer:").says("picture:");
}

#[test]
fn a_failing_probe_is_shrunk() {
    let project = Project::with_assignments();
    let report = grade(&project, "scenarios/hill.scn --probe 10 --format json", "python3 hill.py gentle").json();
    let probes = &report["probes"];
    assert!(probes["failed"].as_u64() > Some(0), "{report}");
    // Probes have up to 25 cells, and are square as the examples are.
    let input = probes["smallest"]["repeat"]["inputs"][0]["text"].as_str().unwrap_or_else(|| panic!("{probes}"));
    let rows: Vec<&str> = input.lines().skip(1).filter(|line| !line.contains(' ')).collect();
    assert!(rows.concat().len() <= 9, "{input}");
}

#[test]
fn probes_confirm_a_diagnosis_or_drop_it() {
    let project = Project::with_assignments();
    let behaves_as = |flags: &str, command: &str| -> Value {
        grade(&project, &format!("scenarios/hill.scn --format json {flags}"), command).json()["behaves_as"].clone()
    };
    let one_run = "--filter valley";
    assert!(!behaves_as(one_run, "python3 hill.py early").to_string().contains("at_generation"));
    assert_eq!(behaves_as(&format!("{one_run} --probe 12"), "python3 hill.py early"), json!([["stop at_generation"]]));
    // On the written runs, this has the answers of `count_goal false`.
    project
        .write("programs/one_less.sh", BY_HEART.replace("5;; *54", "4;; *54").replace("25", "24").replace("13", "12"));
    for flags in ["", "--probe 12"] {
        assert!(!behaves_as(flags, "sh one_less.sh /dev/null").to_string().contains("count_goal false"));
    }
}

#[test]
fn no_probe_comes_from_a_hidden_run() {
    let rules = "rules r { heuristic manhattan; input \"{grid}\"; output \"{cost}\" else \"-1\" }";
    let hidden = "scenario \"b\" { use r; grid \"SQ.\\nQ.G\"; hidden true; expect cost == 3 }";
    let visible = "scenario \"a\" { use r; grid \"S.#\\n..G\"; expect cost == 3 }";
    let project =
        Project::new().file("programs/p.sh", "cat; exit 1").file("a.scn", format!("{rules}\n{visible}\n{hidden}"));
    grade(&project, "a.scn --probe 20", "sh p.sh").exits(1).says("smallest failing problem").omits("Q");
    project.write("a.scn", format!("{rules}\n{hidden}"));
    grade(&project, "a.scn --probe 20", "sh p.sh").exits(2).says("every run is hidden").omits("SQ");
}

#[test]
fn a_program_that_is_sent_nothing_gets_no_made_up_runs() {
    let project = Project::new()
        .file("programs/p.sh", "echo 2")
        .file("a.scn", "scenario \"a\" { grid \"S.G\"; heuristic 0; output \"{cost}\"; expect cost == 2 }");
    grade(&project, "a.scn --fresh 2", "sh p.sh").exits(2).says("fresh runs cannot be made");
}

#[test]
fn no_made_up_run_depends_on_an_unstated_convention() {
    // Breadth first from a queue, with the moves in another order than the default.
    let program = "import sys
rows = sys.stdin.read().split()
cells = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != '#'}
paths = [[cell] for cell in cells if cells[cell] == 'S']
for path in paths:
    x, y = path[-1]
    if cells[x, y] == 'G':
        print(path)
        break
    paths += [path + [c] for c in [(x - 1, y), (x, y + 1), (x + 1, y), (x, y - 1)] if c in cells and all(c != p[-1] for p in paths)]
else:
    print('none')";
    let corridor = "scenario \"a\" { grid \"S.#..\\n#...#\\n###.G\"; search breadth_first; input \"{grid}\"
        output \"{path}\" else \"none\"; expect path == [(0, 0), (1, 0), (1, 1), (2, 1), (3, 1), (3, 2), (4, 2)] }";
    let project = Project::new().file("programs/p.py", program).file("a.scn", corridor);
    grade(&project, "a.scn --fresh 20 --probe 10", "python3 p.py")
        .exits(0)
        .says("21/21")
        .says("no failure in 10 probes");
}
