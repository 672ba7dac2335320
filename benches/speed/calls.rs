//! What calling a function costs, beside running it alone.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::class::{scn, timed};

/// The heuristic says nothing, so the search expands every cell.
const WIDTH: u32 = 200;
const HEIGHT: u32 = 100;
const STARTS: usize = 20;

/// Run as a script, it searches the same grid with no `scn`.
const STUDENT: &str = include_str!("astar.py");

fn python(folder: &Path, arguments: &[&str]) {
    let ended = Command::new("python3").args(arguments).current_dir(folder).stdout(Stdio::null()).status();
    assert!(ended.unwrap().success());
}

fn best(rounds: usize, work: impl Fn()) -> Duration {
    (0..rounds).map(|_| timed(&work)).min().unwrap()
}

pub fn report(rounds: usize) {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, expansions) = (scratch.path(), WIDTH * HEIGHT);
    let scenario = |width: u32, height: u32| {
        format!(
            "scenario \"a\" {{ grid width {width} height {height}; start (0, 0); goal ({}, {}); heuristic 0
            call search \"import astar; astar.search(problem, heuristic)\"; expect expanded == {} }}",
            width - 1,
            height - 1,
            width * height
        )
    };
    fs::write(folder.join("astar.py"), STUDENT).unwrap();
    fs::write(folder.join("large.scn"), scenario(WIDTH, HEIGHT)).unwrap();
    fs::write(folder.join("tiny.scn"), scenario(2, 1)).unwrap();

    let alone = best(rounds, || python(folder, &["astar.py", &WIDTH.to_string(), &HEIGHT.to_string()]));
    let watched = best(rounds, || scn(folder, "grade large.scn", 0));
    let bare = best(STARTS, || python(folder, &["-c", "pass"]));
    let started = best(STARTS, || scn(folder, "grade tiny.scn", 0));
    let confined = best(STARTS, || scn(folder, "grade tiny.scn --confine", 0));

    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let row = |name: &str, alone: Duration, called: Duration, more: String| {
        let ratio = called.div_duration_f64(alone);
        println!("| {name} | {:.1} ms | {:.1} ms | {ratio:.1} | {more} |", milliseconds(alone), milliseconds(called));
    };
    println!("\n| Whole processes | `python3` | `scn grade` | Ratio | More |\n|---|---|---|---|---|");
    let each = milliseconds(watched.saturating_sub(alone)) * 1e3 / f64::from(expansions);
    row(&format!("A* of {expansions} expansions"), alone, watched, format!("{each:.0} µs for each"));
    for (name, called) in [("a start", started), ("a start, confined", confined)] {
        row(name, bare, called, format!("{:.0} ms", milliseconds(called.saturating_sub(bare))));
    }
}
