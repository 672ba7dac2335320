//! What ten times the input costs, and how long the whole process takes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::hill;

fn small_scenarios(count: usize, expected: u32) -> String {
    let scenario = |index| {
        format!(
            "scenario \"{index}\" {{\n  use maze\n  grid \"S..#.\\n.#...\\n...#G\"\n  expect cost == {expected}\n}}\n"
        )
    };
    format!("rules maze {{ heuristic manhattan }}\n{}", (0..count).map(scenario).collect::<String>())
}

/// Neighbouring cells of a large open map: storage that is not reused would show here.
fn short_rows(count: usize, length: u32) -> String {
    let row = |index: usize| {
        format!("0 open.map 1024 1024 {0} {1} {2} {1} {length}\n", index % 1000, index / 1000, index % 1000 + 5)
    };
    format!("version 1\n{}", (0..count).map(row).collect::<String>())
}

/// A ring with chords, of a quarter as many nodes as edges. The search is one step, so this times the reading.
fn edge_list(folder: &Path, edges: usize) -> String {
    let nodes = edges / 4;
    let line = |index: usize| {
        format!("town{},town{},{}\n", index / 4, (index / 4 + 1 + index % 4 * 977) % nodes, 1 + index % 4)
    };
    fs::write(folder.join(format!("{edges}.csv")), (0..edges).map(line).collect::<String>()).unwrap();
    format!(
        "scenario \"a\" {{ graph undirected file \"{edges}.csv\"; start town0; goal town1; heuristic 0; expect cost == 1 }}"
    )
}

/// A line of nodes with an estimate for each, and a case of one step for every tenth. The cases share the table.
fn cases_under_a_table(nodes: usize) -> String {
    let edges: String = (0..nodes).map(|node| format!("n{node} -> n{}\n", node + 1)).collect();
    let arms: String = (0..nodes).map(|node| format!("n{node} => 0\n")).collect();
    let case = |node| format!("case \"{node}\" {{ start n{node}; goal n{}; expect cost == 1 }}\n", node + 1);
    let cases: String = (0..nodes).step_by(10).map(case).collect();
    format!("scenario \"a\" {{\ngraph {{\n{edges}}}\nheuristic {{\n{arms}else => 0 }}\n{cases}}}")
}

/// A ninth of the cells are starts, and the goal costs a million to enter: the ranks in the frontier are far apart.
fn starts_and_a_dear_goal(side: usize) -> String {
    let mut heights = hill::heights(side);
    heights[side * side - 1] = b'X';
    let rules = "values { \"X\" => 1000000 }\ncost to.value\nheuristic 0\nexpect solved";
    hill::scenario(&heights, rules).replace("start (0, 0)", "start \"1\"")
}

fn best_time(paths: &[PathBuf], status: i32, rounds: usize) -> Duration {
    let once = |_| {
        let started = Instant::now();
        let ended = Command::new(env!("CARGO_BIN_EXE_scn")).arg("check").args(paths).stdout(Stdio::null()).status();
        assert_eq!(ended.unwrap().code(), Some(status));
        started.elapsed()
    };
    (0..rounds).map(once).min().unwrap()
}

pub fn report(rounds: usize) {
    let folder = tempfile::tempdir().unwrap();
    let open = format!("type octile\nheight 1024\nwidth 1024\nmap\n{}", format!("{}\n", ".".repeat(1024)).repeat(1024));
    fs::write(folder.path().join("open.map"), open).unwrap();
    let hill = |side: usize| hill::scenario(&hill::heights(side), hill::CLASSIC);
    let inputs = [
        ("10,000 scenarios", "scn", 0, [10_000, 100_000].map(|count| small_scenarios(count, 6))),
        ("10,000 scenarios that fail", "scn", 1, [10_000, 100_000].map(|count| small_scenarios(count, 7))),
        ("10,000 short rows on a large map", "scen", 0, [10_000, 100_000].map(|count| short_rows(count, 5))),
        ("10,000 rows that fail", "scen", 1, [10_000, 100_000].map(|count| short_rows(count, 6))),
        ("a hill of 1,000,000 cells", "scn", 0, [1000, 3162].map(hill)),
        ("250,000 cells, many starts and one huge cost", "scn", 0, [500, 1581].map(starts_and_a_dear_goal)),
        ("1,000 cases under a table of 10,000 arms", "scn", 0, [10_000, 100_000].map(cases_under_a_table)),
        ("a file of 100,000 edges", "scn", 0, [100_000, 1_000_000].map(|edges| edge_list(folder.path(), edges))),
    ];
    println!("\n| `scn check`, whole process, all cores | Time | Ten times as much | Ratio |\n|---|---|---|---|");
    let founding = ["hill", "windy_puzzle"]
        .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenarios/{name}.scn")));
    println!("| the two founding problems | {:.4} s | | |", best_time(&founding, 0, 10 * rounds).as_secs_f64());
    for (name, extension, status, texts) in inputs {
        let [small, large] = texts.map(|text| {
            let path = folder.path().join(format!("input.{extension}"));
            fs::write(&path, text).unwrap();
            best_time(&[path], status, rounds).as_secs_f64()
        });
        println!("| {name} | {small:.3} s | {large:.3} s | {:.1} |", large / small);
    }
}
