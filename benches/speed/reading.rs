//! What it costs `scn grade` to read a large output.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MEGABYTE: usize = 1 << 20;
const ROW: &str = "grid \"S..G\"; heuristic manhattan";
const ROAD: &str = "graph { S -- A: 1; A -- G: 2 }; start S; goal G; heuristic 0; print \"{state} {g}\"";

/// A problem, the form of its answer, and a text that the program prints again and again. A `#` counts up.
const FLOODS: [(&str, &str, &str); 11] = [
    (ROW, "{moves}", "RL"),
    (ROW, "{moves}", "R,L,"),
    (ROW, "{path}", "(0, 0), (1, 0), "),
    (ROW, "cost: {cost}", "cost: 4\n"),
    (ROW, "{path}", "[("),
    (ROW, "{cost}", "1\n"),
    (ROAD, "{path}", "S\nA\n"),
    (ROAD, "{each step}{from} to {to}, {step_cost}{end}", "S to A, 1\nA to S, 1\n"),
    (ROAD, "{trace}\\ncost: {cost}", "S 0\n"),
    (ROAD, "{trace}\\ncost: {cost}", "S #\n"),
    (ROAD, "path: {each state}{state} {g}{end}", "S #\nA #\n"),
];

/// The most memory that a process has held so far, in bytes. Only Linux tells.
fn peak_memory(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    let kilobytes: usize = line.split_whitespace().nth(1)?.parse().ok()?;
    Some(kilobytes * 1024)
}

/// The seconds and the peak memory of grading a program that prints `bytes` of `text`.
fn grade(folder: &Path, text: &str, bytes: usize) -> (f64, usize) {
    let mut printed = String::new();
    while printed.len() < bytes {
        printed += &text.replace('#', &(printed.len() / 8).to_string());
    }
    fs::write(folder.join("printed"), printed).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_scn"));
    command.args(["grade", "a.scn", "--", "cat", "printed"]).current_dir(folder).stdout(Stdio::null());
    let (started, mut peak) = (Instant::now(), 0);
    let mut child = command.spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_memory(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(child.wait().unwrap().code(), Some(1));
    (started.elapsed().as_secs_f64(), peak)
}

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    println!("\n| `output` | Printed again and again | 0.7 MB | 7 MB | Ratio | More memory, to the 7 MB |");
    println!("|---|---|---|---|---|---|");
    for (problem, form, text) in FLOODS {
        let scenario = format!("scenario \"a\" {{ {problem}; output \"{form}\"; expect optimal }}");
        fs::write(folder.path().join("a.scn"), scenario).unwrap();
        let (small, _) = grade(folder.path(), text, 7 * MEGABYTE / 10);
        let (large, peak) = grade(folder.path(), text, 7 * MEGABYTE);
        let (_, at_rest) = grade(folder.path(), text, 0);
        let share = peak.saturating_sub(at_rest) as f64 / (7 * MEGABYTE) as f64;
        println!("| `{form}` | `{text:?}` | {small:.2} s | {large:.2} s | {:.1} | {share:.1} |", large / small);
    }
}
