//! Follows each page of the manual in a scratch folder that has the scenarios in it.
//!
//! A code block with `title="NAME"` is written to that file. A `scn` block without one must pass
//! `scn check`. In a `console` block each `$ scn …` is run, and must print the lines below it,
//! where a line `...` stands for any lines. `UPDATE_DOCS=1 cargo test` rewrites outputs without `...`.

use std::path::Path;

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

/// The README, and every page under `docs`.
fn pages() -> Vec<String> {
    let files = walkdir::WalkDir::new(repository("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let names = files.map(|path| path.strip_prefix(repository("")).unwrap().to_str().unwrap().to_string());
    let pages: Vec<String> = names.filter(|page| page.ends_with(".md")).chain(["README.md".into()]).collect();
    assert!(pages.len() > 20);
    pages
}

/// A page without its code blocks.
fn prose(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().split("```").step_by(2).collect()
}

#[test]
fn the_manuals_examples_are_real() {
    let pages = pages();
    std::thread::scope(|scope| pages.iter().for_each(|page| drop(scope.spawn(|| follow(page)))));
}

#[test]
fn every_link_leads_somewhere_and_the_contents_list_every_page() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect::<String>()
    };
    for page in pages().into_iter().chain(["CHANGELOG.md".into(), "CONTRIBUTING.md".into()]) {
        let text = prose(&repository(&page));
        let outside_code =
            text.lines().map(|line| line.split('`').step_by(2).collect::<String>() + "\n").collect::<String>();
        let links = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { repository(&page) } else { repository(&page).with_file_name(file) };
            assert!(target.exists(), "{page}: {link}");
            let has_section = || prose(&target).lines().any(|line| line.starts_with('#') && anchor(line) == section);
            assert!(section.is_empty() || has_section(), "{page}: {link}");
        }
    }
    let contents = prose(&repository("docs/README.md"));
    for page in pages().iter().filter_map(|page| page.strip_prefix("docs/")).filter(|page| *page != "README.md") {
        assert!(contents.contains(&format!("]({page})")), "{page}");
    }
}

#[test]
fn the_version_is_the_changelogs_newest() {
    let changelog = std::fs::read_to_string(repository("CHANGELOG.md")).unwrap();
    let newest = changelog.lines().find_map(|line| line.strip_prefix("## ")).unwrap();
    Project::new().scn("--version").exits(0).ends(&format!("scn {newest}"));
}

#[test]
fn each_rule_of_reading_has_a_true_example() {
    let page = std::fs::read_to_string(repository("docs/reference/reading.md")).unwrap();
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
