//! Follows each page of the manual in a scratch folder that has the scenarios in it.
//!
//! A code block with `title="NAME"` is written to that file. A `scn` block without one must pass
//! `scn check`. In a `console` block each `$ scn …` is run, and must print the lines below it,
//! where a line `...` stands for any lines. `UPDATE_DOCS=1 cargo test` rewrites outputs without `...`.

use crate::project::*;

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

/// The block as it should be.
fn transcript(project: &Project, block: &str) -> String {
    let run = |entry: &str| {
        let (command, expected) = entry.split_once('\n').unwrap_or((entry, ""));
        let actual = project.scn(command.strip_prefix("scn ").expect("only scn is run")).all();
        let agrees = matches(&expected.lines().collect::<Vec<_>>(), &actual.lines().collect::<Vec<_>>());
        assert!(agrees || !expected.lines().any(|line| line == "..."), "$ {command}\n{actual}");
        format!("$ {command}\n{}", if agrees { format!("{}\n", expected.trim_end()) } else { actual })
    };
    format!("\n{block}").split("\n$ ").skip(1).map(run).collect()
}

fn follow(page: &str) {
    let project = Project::new().folder("scenarios", "scenarios").folder("tests/programs", "tests/programs");
    let text = std::fs::read_to_string(repository(page)).unwrap();
    let mut parts: Vec<String> = text.split("```").map(String::from).collect();
    for part in parts.iter_mut().skip(1).step_by(2) {
        let (info, block) = part.split_once('\n').unwrap();
        match info.split('"').nth(1) {
            Some(file) => project.write(file, block),
            None if info == "scn" => drop(check(block).exits(0)),
            None if info == "console" => *part = format!("console\n{}", transcript(&project, block)),
            None => {}
        }
    }
    let updated = parts.join("```");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(repository(page), &updated).unwrap();
    }
    let difference = text.lines().zip(updated.lines()).enumerate().find(|(_, (old, new))| old != new);
    assert_eq!(difference, None, "{page}");
}

#[test]
fn the_manuals_examples_are_real() {
    let pages = repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().to_str().unwrap()));
    let pages: Vec<String> = pages.filter(|page| page.ends_with(".md")).chain(["README.md".into()]).collect();
    assert!(pages.len() > 5);
    std::thread::scope(|scope| pages.iter().for_each(|page| drop(scope.spawn(|| follow(page)))));
}

#[test]
fn the_version_is_the_changelogs_newest() {
    let changelog = std::fs::read_to_string(repository("CHANGELOG.md")).unwrap();
    let newest = changelog.lines().find_map(|line| line.strip_prefix("## ")).unwrap();
    Project::new().scn("--version").exits(0).ends(&format!("scn {newest}"));
}

#[test]
fn each_rule_of_reading_has_a_true_example() {
    let page = std::fs::read_to_string(repository("docs/reading.md")).unwrap();
    let scenario = page.split("```scn\n").nth(1).unwrap().split("}\n```").next().unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Rule |")).take_while(|line| !line.is_empty());
    let rows: Vec<Vec<&str>> =
        table.skip(2).map(|row| row.split('|').map(|cell| cell.trim().trim_matches('`')).collect()).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let [_, _, form, printed, outcome, _] = row[..] else { panic!("{row:?}") };
        let output = if form.is_empty() { String::new() } else { format!("output {form}") };
        let project = Project::new().file("a.scn", format!("{scenario}{output} }}"));
        project.write("printed", printed.replace(" / ", "\n"));
        let run = &project.scn("grade a.scn --format json -- cat printed").json()["runs"][0];
        let found = match run["status"].as_str() {
            Some("passed") => "Right",
            _ if run["review"] == true => "Held",
            _ => "Wrong",
        };
        assert_eq!(found, outcome, "{row:?}");
    }
}
