//! What it takes to make the probes for a class.

use std::fs;

use crate::class::{scn, timed};

const WINDY: &str = include_str!("../../scenarios/windy_puzzle.scn");

pub fn report(rounds: usize) {
    let folder = tempfile::tempdir().unwrap();
    let rules =
        WINDY[..WINDY.find("  expect").unwrap()].replace("\"{trace}\"", "\"{cost} {expanded}\"; accept any_ties");
    fs::write(folder.path().join("windy.scn"), rules + "expect cost == 21; expect expanded == 13 }").unwrap();
    let grade = |flags: &str| {
        let arguments = format!("grade -j 1 windy.scn {flags}-- echo 21 13");
        (0..rounds).map(|_| timed(|| scn(folder.path(), &arguments, 0))).min().unwrap().as_secs_f64()
    };
    println!("\n| The windy 8-puzzle under `any_ties` | Without probes | With 20 |\n|---|---|---|");
    println!("| `scn grade`, one core | {:.2} s | {:.2} s |", grade(""), grade("--probe 20 "));
}
