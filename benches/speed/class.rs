//! What grading a class costs, beside just running its programs.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rayon::prelude::*;

const SUBMISSIONS: usize = 300;
const RUNS: usize = 30;
const SIDE: usize = 12;
const PROGRAM: &str = include_str!("../../tests/programs/hill.py");
const HILL: &str = include_str!("../../scenarios/hill.scn");

/// Half are right. Two in six have a bug that a rival gives, and one a bug that none does.
fn program(index: usize) -> String {
    match index % 6 {
        0 => PROGRAM.replace("else None", "else \"early\""),
        1 => PROGRAM.replace("else None", "else \"uncounted\""),
        2 => PROGRAM.replace("print(search())", "print(2 * search() + 1)"),
        _ => PROGRAM.into(),
    }
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

pub fn scn(folder: &Path, arguments: &str, status: i32) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scn"));
    let ended = command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).status();
    assert_eq!(ended.unwrap().code(), Some(status));
}

pub fn report() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let submission = |index: usize| folder.path().join(format!("class/{index}"));
    for index in 0..SUBMISSIONS {
        fs::create_dir_all(submission(index)).unwrap();
        fs::write(submission(index).join("hill.py"), program(index)).unwrap();
    }
    let (mut suite, mut inputs) = (HILL[..HILL.find("\nscenario").unwrap()].to_string(), Vec::new());
    for run in 0..RUNS {
        let rows: Vec<String> = (0..SIDE).map(|_| (0..SIDE).map(|_| random.digit(10)).collect()).collect();
        let (map, last) = (rows.join("\n"), SIDE - 1);
        suite += &format!(
            "scenario \"{run}\" {{ use hill; grid {map:?}; start (0, 0); goal ({last}, {last}); expect expanded == ? }}\n"
        );
        inputs.push(format!("{SIDE}\n{map}\n0 0 {last} {last}\n"));
    }
    fs::write(folder.path().join("hill.scn"), suite).unwrap();
    scn(folder.path(), "bless hill.scn", 0);

    let run_all = |index: usize| {
        for input in &inputs {
            let mut command = Command::new("python3");
            command.arg("hill.py").current_dir(submission(index)).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child = command.spawn().unwrap();
            child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
            assert!(child.wait_with_output().unwrap().status.success());
        }
    };
    let bare = timed(|| (0..SUBMISSIONS).into_par_iter().for_each(run_all));
    let graded = timed(|| scn(folder.path(), "grade hill.scn --submissions class -- python3 hill.py", 1));
    println!("\n| A class, all cores | Running the programs | `scn grade` | Ratio |\n|---|---|---|---|");
    println!(
        "| {SUBMISSIONS} submissions of {RUNS} runs | {:.1} s | {:.1} s | {:.2} |",
        bare.as_secs_f64(),
        graded.as_secs_f64(),
        graded.div_duration_f64(bare)
    );
}
