//! What loops, keys and cases that are sent together cost, each beside the plainest way to the same runs.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::class::{scn, timed};

const FILES: usize = 50;
const SIDE: usize = 100;
const TARGETS: usize = 5;
const RUNS: usize = 10_000;

const RULES: &str = "cost to.value; heuristic manhattan; start (0, 0); expect optimal";
const ROW: &str = "grid width 9 height 1; start (0, 0); heuristic manhattan; expect solved";

/// Writes `loop.scn`, which reads a course's files and marks their keys, and `written.scn`, which has the same searches.
fn write_course(folder: &Path) {
    let (mut rng, mut written) = (fastrand::Rng::with_seed(1), String::new());
    for n in 1..=FILES {
        let targets: Vec<usize> = (0..TARGETS).map(|_| rng.usize(SIDE / 2..SIDE)).collect();
        let head: Vec<String> = targets.iter().map(usize::to_string).collect();
        let rows: String =
            (0..SIDE).map(|_| (0..SIDE).map(|_| format!("{} ", rng.u8(1..10))).collect::<String>() + "\n").collect();
        fs::write(folder.join(format!("input{n}.txt")), format!("{}\n{rows}", head.join(" "))).unwrap();
        let cases = targets.iter().enumerate().map(|(k, x)| format!("case \"{k}\" {{ goal ({x}, {}) }}\n", SIDE - 1));
        let cases: String = cases.collect();
        written += &format!("scenario \"{n}\" {{ grid table file \"input{n}.txt\" lines 2..; {RULES}\n{cases}}}\n");
    }
    fs::write(folder.join("written.scn"), &written).unwrap();
    let report = scn::Checker::new().check_paths([folder.join("written.scn")]);
    let costs: Vec<String> = report.runs().map(|run| format!("{}\n", run.number("cost").unwrap())).collect();
    for (n, key) in (1..).zip(costs.chunks(TARGETS)) {
        fs::write(folder.join(format!("output{n}.txt")), key.concat()).unwrap();
    }
    let looped = |key: &str| {
        format!(
            "scenario \"{{n}}\" for n in 1..{FILES} {{ grid table file \"input{{n}}.txt\" lines 2..; {RULES}
              let head = numbers(file \"input{{n}}.txt\" lines 1..1); output \"{{each case}}{{cost}}{{end}}\"; {key}
              case \"{{k}}\" for k in indices(head) {{ goal (head[k], {}) }} }}",
            SIDE - 1
        )
    };
    fs::write(folder.join("loop.scn"), looped("")).unwrap();
    fs::write(folder.join("keys.scn"), looped("answer file \"output{n}.txt\"")).unwrap();
}

fn write_runs(folder: &Path) {
    let cases: String = (1..=RUNS).map(|k| format!("case \"{k}\" {{ goal ({}, 0) }}\n", k % 9)).collect();
    fs::write(folder.join("many_written.scn"), format!("scenario \"a\" {{ {ROW}\n{cases}}}")).unwrap();
    let looped = |runs: usize, more: &str| {
        format!("scenario \"a\" {{ {ROW}; {more}\ncase \"{{k}}\" for k in 1..{runs} {{ goal (k % 9, 0) }} }}")
    };
    fs::write(folder.join("many_loop.scn"), looped(RUNS, "")).unwrap();
    let together =
        "input \"{len(cases)}\\n{each case}{goal.x}{end}\"; output \"{each case}{cost}{end}\"; expect optimal";
    for runs in [RUNS / 10, RUNS] {
        fs::write(folder.join(format!("together{runs}.scn")), looped(runs, together)).unwrap();
    }
}

pub fn report(rounds: usize) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    write_course(folder);
    write_runs(folder);
    let time =
        |arguments: &str| -> Duration { (0..rounds).map(|_| timed(|| scn(folder, arguments, 0))).min().unwrap() };
    let check = |file: &str| time(&format!("check -j 1 {file}.scn"));
    let grade = |runs: usize| time(&format!("grade -j 1 together{runs}.scn -- tail -n +2"));
    let searches = check("written");
    println!("\n| Whole processes | Beside | Time | Its time | Ratio |\n|---|---|---|---|---|");
    for (name, other, own, others) in [
        ("50 files in a loop", "written out", check("loop"), searches),
        ("the same, with their keys", "written out, without keys", check("keys"), searches),
        ("10,000 runs in a loop", "written out", check("many_loop"), check("many_written")),
        ("10,000 cases sent together", "1,000", grade(RUNS), grade(RUNS / 10)),
    ] {
        let [own_ms, other_ms] = [own, others].map(|time| time.as_millis());
        println!("| {name} | {other} | {own_ms} ms | {other_ms} ms | {:.1} |", own.div_duration_f64(others));
    }
}
