use serde_json::json;

use crate::project::*;

const NAME: &str = "\"a\" <b> & 100% ::c,\n::warning::\u{1}\u{ffff}";

fn project() -> Project {
    let name = NAME.replace('"', "\\\"").replace('\n', "\\n");
    let rules = "grid \"S.G\"; heuristic manhattan";
    let text = format!(
        "scenario \"fine\" {{ {rules}; expect path == [(0, 0), ...] }}\nscenario \"{name}\" {{\n  {rules}\n  expect cost == 30\n}}\n"
    );
    Project::new().file("a,%.scn", text).file("b.scn", "scenario \"b\" {")
}

#[test]
fn json_has_counts_results_and_places() {
    let report = project().scn("check . --format json").exits(2).json();
    assert_eq!(
        ["version", "passed", "failed", "errors"].map(|field| report[field].clone()),
        [1, 1, 1, 1].map(|count| json!(count))
    );
    let [fine, wrong, broken] = [0, 1, 2].map(|index| &report["runs"][index]);
    assert_eq!((&fine["status"], &fine["results"]["path"]), (&json!("passed"), &json!([[0, 0], [1, 0], [2, 0]])));
    assert_eq!(
        (&wrong["name"], &wrong["status"], &wrong["results"]["cost"]),
        (&json!(NAME), &json!("failed"), &json!(2))
    );
    let place = ["file", "line", "column", "end_column"].map(|field| wrong["failures"][0][field].clone());
    assert_eq!(place, [json!("./a,%.scn"), json!(4), json!(18), json!(20)]);
    assert_eq!((&broken["status"], &broken["failures"][0]["line"]), (&json!("error"), &json!(1)));
}

#[test]
fn junit_is_well_formed_and_tells_failures_from_errors() {
    let xml = project().scn("check . --format junit").exits(2).out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let outcomes: Vec<_> =
        cases.iter().map(|case| case.first_element_child().map(|child| child.tag_name().name())).collect();
    assert_eq!(outcomes, [None, Some("failure"), Some("error")]);
    assert_eq!(cases[1].attribute("classname"), Some("./a,%.scn"));
    assert!(cases[1].attribute("name").unwrap().starts_with("\"a\" <b> & 100% ::c,"));
    assert!(cases[1].first_element_child().unwrap().text().unwrap().contains("expected 30, got 2"));
}

#[test]
fn github_gets_one_command_for_each_failure_and_the_usual_report() {
    let project = project()
        .file("c.scn", "scenario \"c\" { grid \"SG\"; heuristic 0; print \"::stop-commands::x\"; expect trace == ? }");
    let ran = project.scn("check . --format github -v").exits(2).ends("1 passed, 2 failed, 1 errors");
    let commands: Vec<&str> = ran.out.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 3, "{commands:?}");
    assert!(
        commands[0].starts_with(
            "::error file=./a%2C%25.scn,line=4,col=18,endColumn=19,title=scn mismatch::\"a\" <b> & 100%25 "
        )
    );
}

#[test]
fn github_gets_paths_from_the_top_of_the_repository() {
    let project = Project::new().file("week1/a.scn", "scenario \"a\" { grid \"SG\"; heuristic 0; expect cost == 2 }");
    let mut command = project.command("check ./a.scn --format github");
    command.current_dir(project.path("week1")).env("GITHUB_WORKSPACE", project.path(""));
    Ran::of(&mut command).exits(1).says("::error file=week1/a.scn,line=1,");
}

#[test]
fn junit_has_no_two_cases_of_one_name() {
    let twice = "scenario \"a\" { grid \"SG\"; heuristic 0; expect cost == 1 }\n".repeat(2);
    let ran = Project::new().file("a.scn", twice).scn("check a.scn --format junit").exits(2);
    ran.says("<testcase name=\"a\"").says("<testcase name=\"a (2)\"");
}

/// Its commands, as they would run in a repository with the shipped `romania.scn`.
#[cfg(unix)]
#[test]
fn the_github_recipe_passes_on_a_right_suite() {
    let page = std::fs::read_to_string(repository("docs/guides/ci.md")).unwrap();
    let steps: Vec<&str> = page.lines().filter_map(|line| line.trim().strip_prefix("- run: scn ")).collect();
    assert_eq!(steps.len(), 3);
    for suite in [ROMANIA.into(), without(ROMANIA, "stop")] {
        let project = Project::new().file("scenarios/romania.scn", suite);
        for step in &steps {
            let mut shell = std::process::Command::new("bash");
            Ran::of(shell.args(["-ec", &format!("\"$0\" {step}"), SCN]).current_dir(project.path(""))).exits(0);
        }
    }
    Project::new().file("a.scn", ROMANIA).scn("audit a.scn").exits(0);
}
