//! `scn grade --html`, and the command that a failed run ends with. The browser's tests look at the page itself.

use crate::project::*;

const SEARCH: &str = "scenario \"a\" {
    grid \"S...\\n.#..\\n...G\"; heuristic manhattan; let bug = \"greedy\"
    call search \"import searches; searches.astar(problem, heuristic, let.bug)\"
    expect expanded == 11
    case \"seen\" {}
    case \"withheld\" { hidden true; grid \"S...\\n.#@.\\n...G\" }
}";

/// The command on the line after "next, to …", without its `scn`.
fn next_command(ran: &Ran) -> &str {
    let mut lines = ran.out.lines().skip_while(|line| !line.starts_with("next, to "));
    lines.nth(1).and_then(|line| line.strip_prefix("  scn ")).unwrap_or_else(|| panic!("{}", ran.all()))
}

#[test]
fn a_wrong_step_is_told_and_leads_to_a_page_of_the_visible_runs() {
    let project = Project::with_calls().file("a.scn", SEARCH);
    let ran = project.scn("grade a.scn").exits(1).says("step 3 differs").says("next, to see this step on a page");
    project.scn(next_command(&ran)).exits(1).says("steps.html").omits("next, to");
    let page = project.read("steps.html");
    assert!(page.contains("a / seen") && !page.contains("withheld"));
    project.scn("grade a.scn --html all.html --show-hidden").exits(1);
    assert!(project.read("all.html").contains("withheld"));
}

#[test]
fn a_count_alone_leads_to_the_right_searchs_trace() {
    let project = Project::with_assignments();
    let ran = project.scn("grade scenarios/hill.scn -- python3 programs/hill.py uncounted").exits(1);
    project.scn(next_command(&ran)).exits(0).says("#1 (0, 2) g=0 h=2").ends("#5 (2, 2) g=6 h=0");
}

#[test]
fn a_path_alone_leads_to_a_page_with_both_paths() {
    let scenario = "scenario \"a\" { graph { S -> A; A -> G; S -> G: 5 }; start S; goal G; heuristic 0
        output \"{path}\"; expect optimal }";
    let project = Project::new().file("a.scn", scenario);
    let ran = project.scn("grade a.scn -- echo S G").exits(1).says("next, to see your path beside the right search");
    project.scn(next_command(&ran)).exits(1);
    assert!(project.read("steps.html").contains("Your search"));
}

#[test]
fn there_is_no_page_and_no_next_command_without_a_visible_failure() {
    let project = Project::with_calls().file("a.scn", SEARCH);
    project.scn("grade a.scn --set 'let bug = \"\"' --html a.html").exits(0).omits("next, to");
    project.scn("grade a.scn --filter withheld --html a.html").exits(1);
    project.scn("grade a.scn --filter withheld").exits(1).omits("next, to");
    assert!(!project.path("a.html").exists());
}

#[test]
fn the_page_changes_no_mark_and_replaces_no_input() {
    let project = Project::with_calls().file("a.scn", SEARCH);
    let score =
        |flags: &str| project.scn(&format!("grade a.scn --format json {flags}")).exits(1).json()["score"].clone();
    assert_eq!([score(""), score("--html a.html")], [0, 0]);
    project.scn("grade a.scn --html a.scn --force").exits(2);
    project.scn("grade a.scn --html searches.py").exits(2);
    project.scn("grade a.scn --html a.html --submissions .").exits(2);
    assert_eq!(project.read("a.scn"), SEARCH);
}
