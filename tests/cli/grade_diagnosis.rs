//! How often feedback names the bug that was planted, on seeded suites. `--nocapture` shows the counts.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;

use crate::project::*;

const SUITES: u64 = 48;

/// Each with the rivals that it is, if they are on the list. Where one of two bugs does not show, naming the other is right.
const BUGS: [(&str, Option<&str>); 26] = [
    ("early", Some("stop at_generation")),
    ("uncounted", Some("count_goal false")),
    ("lifo", Some("ties lifo")),
    ("low h", Some("ties low h")),
    ("keeps first", Some("duplicates keep_first")),
    ("backwards", Some("moves west, south, east, north")),
    ("blind", Some("search uniform_cost")),
    ("greedy", Some("search greedy")),
    ("chebyshev", Some("heuristic chebyshev")),
    ("unit cost", Some("cost 1")),
    ("pays on leaving", Some("mistake \"pays on leaving\"")),
    ("uncounted + lifo", Some("count_goal false + ties lifo")),
    ("early + blind", Some("stop at_generation + search uniform_cost")),
    ("parent's h", None),
    ("stale parent", None),
    ("only dx", None),
    ("last step for g", None),
    ("no last row", None),
    ("tripled h", None),
    ("one too many", None),
    ("hashed ties", None),
    ("diagonals", None),
    ("pays for the start", None),
    ("h to the start", None),
    ("uncounted + hashed ties", None),
    ("early + only dx", None),
];

type Cell = (i32, i32);

struct Map {
    rows: Vec<Vec<i32>>,
    start: Cell,
    goal: Cell,
}

struct Entry {
    cell: Cell,
    g: i32,
    h: i32,
    key: (i32, i32, i32),
    path: Vec<Cell>,
}

#[derive(Default)]
struct Found {
    cost: i32,
    path: Vec<Cell>,
    order: Vec<Cell>,
}

impl Map {
    fn new(random: &mut Rng) -> Self {
        let (width, height, most) = (random.i32(3..10), random.i32(3..10), random.i32(2..10));
        let rows = (0..height).map(|_| (0..width).map(|_| random.i32(1..=most)).collect()).collect();
        let start = (random.i32(0..width / 2), random.i32(0..height - 1));
        Self { rows, start, goal: (random.i32(width / 2 + 1..width), random.i32(0..height - 1)) }
    }

    fn value(&self, (x, y): Cell) -> Option<i32> {
        self.rows.get(y as usize)?.get(x as usize).copied()
    }

    /// A* as a student writes it, with `bugs`.
    fn search(&self, bugs: &str) -> Found {
        let has = |bug: &str| bugs.split(" + ").any(|own| own == bug);
        let target = if has("h to the start") { self.start } else { self.goal };
        let estimate = |(x, y): Cell| match ((x - target.0).abs(), (y - target.1).abs()) {
            (dx, _) if has("only dx") => dx,
            (dx, dy) if has("chebyshev") => dx.max(dy),
            (dx, dy) if has("tripled h") => 3 * (dx + dy),
            (dx, dy) => dx + dy,
        };
        let mut steps = vec![(0, -1), (1, 0), (0, 1), (-1, 0)];
        steps.extend([(1, 1), (1, -1)].into_iter().filter(|_| has("diagonals")));
        if has("backwards") {
            steps.reverse();
        }
        let g = if has("pays for the start") { self.value(self.start).unwrap() } else { 0 };
        let mut frontier =
            vec![Entry { cell: self.start, g, h: estimate(self.start), key: (0, 0, 0), path: vec![self.start] }];
        let (mut found, mut closed, mut age) = (Found::default(), HashSet::new(), 0);
        let mut first_paths = HashMap::from([(self.start, vec![self.start])]);
        loop {
            let entry = frontier.remove((0..frontier.len()).min_by_key(|&at| frontier[at].key).unwrap());
            if !closed.insert(entry.cell) {
                continue;
            }
            found.order.extend((entry.cell != self.goal || !has("uncounted")).then_some(entry.cell));
            if entry.cell == self.goal {
                found.order.extend(has("one too many").then_some(entry.cell));
                let stale = &first_paths[&self.goal];
                let cost = if has("stale parent") {
                    stale[1..].iter().map(|&cell| self.value(cell).unwrap()).sum()
                } else {
                    entry.g
                };
                return Found { cost, path: if has("stale parent") { stale.clone() } else { entry.path }, ..found };
            }
            for (dx, dy) in &steps {
                let cell = (entry.cell.0 + dx, entry.cell.1 + dy);
                let is_barred = closed.contains(&cell)
                    || (has("no last row") && cell.1 + 1 == self.rows.len() as i32)
                    || (has("keeps first") && first_paths.contains_key(&cell));
                let Some(value) = self.value(cell).filter(|_| !is_barred) else { continue };
                let price = if has("pays on leaving") { self.value(entry.cell).unwrap() } else { value };
                let (g, h) = (entry.g + if has("unit cost") { 1 } else { price }, estimate(cell));
                let path = [&entry.path[..], &[cell]].concat();
                if cell == self.goal && has("early") {
                    return Found { cost: g, path, ..found };
                }
                let first_path = [&first_paths[&entry.cell][..], &[cell]].concat();
                first_paths.entry(cell).or_insert(first_path);
                age += if has("lifo") { -1 } else { 1 };
                let f = match () {
                    _ if has("blind") => g,
                    _ if has("greedy") => h,
                    _ if has("parent's h") => g + entry.h,
                    _ if has("last step for g") => price + h,
                    _ => g + h,
                };
                let tie = match () {
                    _ if has("low h") => h,
                    _ if has("hashed ties") => (cell.0 * 31 + cell.1 * 17) % 13,
                    _ => 0,
                };
                frontier.push(Entry { cell, g, h, key: (f, tie, age), path });
            }
        }
    }
}

fn cells(cells: &[Cell]) -> String {
    format!("{cells:?}")
}

/// A form, how an answer is printed in it, and how it is expected.
type Format = (&'static str, fn(&Found) -> String, fn(&Found) -> String);

const FORMATS: [Format; 6] = [
    ("{expanded}", |own| own.order.len().to_string(), |own| format!("expanded == {}", own.order.len())),
    ("{cost}", |own| own.cost.to_string(), |own| format!("cost == {}", own.cost)),
    ("{path}", |own| cells(&own.path), |_| "optimal".into()),
    ("{path}", |own| cells(&own.path), |own| format!("path == {}", cells(&own.path))),
    ("{order}", |own| cells(&own.order), |own| format!("order == {}", cells(&own.order))),
    (
        "{cost} {expanded}",
        |own| format!("{} {}", own.cost, own.order.len()),
        |own| format!("optimal and expanded == {}", own.order.len()),
    ),
];

/// A map on one line, as [`student`] reads it.
const INPUT: &str = r#"input "{each case}{start} {goal} {width} {height} {grid:\" \"}{end}""#;

/// The program that is graded: this test's own binary, started in a folder that names its bugs and its format.
#[test]
#[ignore = "it is started by the tests below"]
fn student() {
    let Ok(role) = std::fs::read_to_string("role") else { return };
    let (format, bugs) = role.split_once(' ').unwrap();
    let answer = |line: String| {
        let words: Vec<&str> = line.split(' ').collect();
        let number = |at: usize| words[at].parse::<i32>().unwrap();
        let cells: Vec<i32> = words[6..].concat().bytes().map(|digit| i32::from(digit - b'0')).collect();
        let rows = cells.chunks(number(4) as usize).map(Vec::from).collect();
        let map = Map { rows, start: (number(0), number(1)), goal: (number(2), number(3)) };
        FORMATS[format.parse::<usize>().unwrap()].1(&map.search(bugs)) + "\n"
    };
    std::fs::write("out", std::io::stdin().lines().map(Result::unwrap).map(answer).collect::<String>()).unwrap();
}

/// What each wrong program of one suite was told. Unless the suite `sends_input`, no other problem can be tried.
fn verdicts(seed: u64, sends_input: bool) -> Vec<&'static str> {
    let (mut random, (form, printed, expected)) = (Rng::with_seed(seed), FORMATS[seed as usize % FORMATS.len()]);
    let maps: Vec<Map> = (0..1 + seed / FORMATS.len() as u64).map(|_| Map::new(&mut random)).collect();
    let case = |(index, map): (usize, &Map)| {
        let rows: Vec<String> = map.rows.iter().map(|row| row.iter().map(i32::to_string).collect()).collect();
        let (grid, expected) = (rows.join("\\n"), expected(&map.search("")));
        format!(
            "case \"{index}\" {{ grid \"{grid}\"; start {:?}; goal {:?}; expect {expected} }}\n",
            map.start, map.goal
        )
    };
    let project = Project::new().file(
        "a.scn",
        format!(
            "scenario \"a\" {{ cost to.value; heuristic manhattan; moves north, east, south, west
            mistake \"pays on leaving\" {{ cost from.value }}
            {}; output from \"out\" \"{{each case}}{form}{{end}}\"\n{}}}",
            if sends_input { INPUT } else { "points 1" },
            maps.iter().enumerate().map(case).collect::<String>()
        ),
    );
    for (index, (bugs, _)) in BUGS.iter().enumerate() {
        let answers: String = maps.iter().map(|map| printed(&map.search(bugs)) + "\n").collect();
        project.write(&format!("class/{index:02}/answers"), answers);
        project.write(&format!("class/{index:02}/role"), format!("{} {bugs}", seed as usize % FORMATS.len()));
    }
    let student =
        format!("'{}' --ignored --exact grade_diagnosis::student", std::env::current_exe().unwrap().display());
    let command = if sends_input { &student } else { "cp answers out" };
    let report = project.scn(&format!("grade a.scn --submissions class --format json -- {command}")).exits(1).json();
    let graded = report["submissions"].as_array().unwrap().iter().zip(BUGS);
    let verdict = |(submission, (bugs, rival)): (&serde_json::Value, (&str, Option<&str>))| {
        let text = submission["feedback"].as_str().unwrap_or_default();
        // Of many move orders that fit, only the first few are listed.
        let is_cut = text.contains(" `moves") && text.ends_with(" more");
        let is_listed = |line: &str| text.contains(&format!("`{line}`")) || (is_cut && line.starts_with("moves"));
        let has_one = bugs.contains(" + ") && !text.contains("` and `");
        let is_named = rival.is_some_and(|lines| {
            if has_one { lines.split(" + ").any(is_listed) } else { lines.split(" + ").all(is_listed) }
        });
        let verdict = match (text.contains("behaves as"), is_named) {
            _ if text.is_empty() && rival.is_some() => "absent, on the list",
            _ if text.is_empty() => "absent, off the list",
            (true, true) => "right",
            (true, false) => "false",
            (false, true) => "right hint",
            (false, false) => "false hint",
        };
        if verdict.starts_with("false") {
            println!("suite {seed}, {form}, {bugs}: {text}");
        }
        verdict
    };
    graded.filter(|(submission, _)| submission["score"] != submission["max_score"]).map(verdict).collect()
}

fn tally(sends_input: bool) -> impl Fn(&str) -> usize {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let all = (0..SUITES).flat_map(|seed| verdicts(seed, sends_input));
    all.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    println!("{} wrong programs: {counts:?}", counts.values().sum::<usize>());
    move |verdict| counts.get(verdict).copied().unwrap_or(0)
}

#[test]
fn no_program_is_falsely_said_to_behave_as_a_rival() {
    let count_of = tally(true);
    assert_eq!(count_of("false"), 0);
    assert!(count_of("right") >= 279 && count_of("false hint") == 0);
}

#[test]
fn nor_is_one_that_cannot_be_tried_on_other_problems() {
    let count_of = tally(false);
    assert_eq!(count_of("false"), 0);
    assert!(count_of("right") + count_of("right hint") >= 277 && count_of("false hint") <= 8);
}
