//! `scn export handout`: what students get, and what they must not.

use crate::project::*;

/// The names and the contents of all the files in `out`.
fn everything(project: &Project) -> String {
    let files = walkdir::WalkDir::new(project.path("out")).into_iter().map(Result::unwrap);
    let files = files.filter(|entry| entry.path().is_file());
    files.map(|entry| format!("{:?}\n{}", entry.file_name(), std::fs::read_to_string(entry.path()).unwrap())).collect()
}

#[track_caller]
fn handed_out(project: &Project, paths: &str) -> String {
    project.scn(&format!("export handout {paths} --output out")).exits(0);
    everything(project)
}

fn as_student(project: &Project, arguments: &str) -> Ran {
    Ran::of(project.command(arguments).current_dir(project.path("out")))
}

#[test]
fn the_pacman_project_gives_the_same_marks_without_its_heuristic() {
    let project = Project::with_assignments();
    let text = handed_out(&project, "scenarios/assignments/pacman.scn");
    for secret in ["spanning_tree", "nearest", "Berkeley", "detour", "expect consistent"] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    assert!(text.contains("grade expanded <= 900 points 1"));
    let project = project.folder("out", "tests/programs/pacman");
    as_student(&project, "check").exits(0);
    as_student(&project, "grade").exits(0).says("score: 22/22");
    let weaker = "\ndef foodHeuristic(state, problem):\n    return len(state[1])\n";
    project.write("out/searchAgents.py", project.read("out/searchAgents.py") + weaker);
    as_student(&project, "grade").exits(1).says("score: 19/22");
}

#[test]
fn a_courses_files_are_cut_to_the_visible_runs_and_keep_their_question() {
    let project = Project::with_assignments();
    let text = handed_out(&project, "scenarios/formats/course.scn");
    for secret in ["input3", "input4", "output1", "test 3", "\"more\""] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    as_student(&project, "grade -- python3 ../programs/sites.py").exits(0).says("examples").says("score: 4/4");
}

#[test]
fn the_founding_problems_are_graded_from_their_handouts() {
    for (file, program) in [("hill", "hill"), ("windy_puzzle", "windy")] {
        let project = Project::with_assignments();
        project.scn(&format!("export handout scenarios/{file}.scn --output out")).says("run `scn grade -- COMMAND`");
        as_student(&project, &format!("grade -- python3 ../programs/{program}.py")).exits(0);
    }
}

#[test]
fn nothing_of_a_hidden_run_a_seed_or_the_solution_is_written() {
    let scenarios = r#"# secret: the class always forgets the wall
import "shared.scn"
rules only_hidden { let secret_toll = 7777; cost secret_toll }
scenario "open" {
  use maze   # secret comment
  let secret_unused = 7777
  grid "S.\n.G"
  expect cost == 2
  case "seen" {}
  case "secret case" { hidden true; grid "S.\n#G"; let other = 7777 }
}
scenario "secret run" { use maze; use only_hidden; hidden true; grid file "maps/secret.txt"; expect cost == 7777 }
scenario "row {k}" for k in 0..1 {
  use maze
  let goals = [(1, 0), (7777 % 7775, 0)]
  grid file "maps/all.txt" lines (k + 1)..(k + 1)
  start (0, 0)
  goal goals[k]
  hidden k > 0
  expect cost == k + 1
}"#;
    let config = "paths = [\"a.scn\"]\n[grade]\ncommand = [\"echo\", \"2\"]\nseed = \"secret seed\"
files = [\"staff\"]\n# secret remark\n";
    let project = Project::new()
        .file("a.scn", scenarios)
        .file(
            "shared.scn",
            "rules maze {\n  # secret\n  heuristic 0; input \"{grid}\"; output \"{cost}\"\n}\nrules secret_rules { cost 7777 }",
        )
        .file("maps/secret.txt", "SG")
        .file("maps/all.txt", "..\n...secret\n")
        .file("staff/util.py", "HELPER = 1\n")
        .file("staff/secret.scn", "")
        .file("scn.toml", config);
    let text = handed_out(&project, "");
    assert!(!text.contains("secret") && !text.contains("7777"), "{text}");
    assert!(text.contains("HELPER") && text.contains("goal (1, 0)"), "{text}");
    as_student(&project, "grade").says("ok    open / seen").says("row 0").says("score: 1/2");
}

#[test]
fn the_solution_is_not_named() {
    let config =
        "[grade]\ncommand = [\"python3\", \"hill.py\"]\nsolution = [\"python3\", \"programs/hill.py\"]\nfresh = 2";
    let text = handed_out(&Project::with_assignments().file("scn.toml", config), "scenarios/hill.scn");
    assert!(text.contains("hill.py") && !text.contains("programs") && !text.contains("fresh"), "{text}");
}

#[test]
fn a_solution_that_a_visible_search_needs_is_refused() {
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic manhattan
        case \"h\" { call heuristic \"0\"; expect admissible }
        case \"search\" { call search \"import s; s.astar(problem, heuristic)\"; expect expanded == 3 } }";
    let project = Project::new().file("a.scn", scenario);
    project.scn("export handout a.scn --output out").exits(2).says("`a / search` needs it too");
    assert!(!project.path("out").exists());
}

#[test]
fn a_course_of_hidden_runs_has_no_handout() {
    let project = Project::new().file("a.scn", HILL.replace("rules hill {", "rules hill { hidden true"));
    project.scn("export handout a.scn --output out").exits(2).says("every run is hidden");
    assert!(!project.path("out").exists());
}

#[test]
fn a_run_that_has_become_hidden_does_not_stay_behind_and_no_edit_is_lost() {
    let run = |name: &str, hidden: bool| {
        format!(
            "scenario \"{name}\" {{ grid \"S.G{name}\"; heuristic 0; hidden {hidden}; output \"{{cost}}\"; expect cost == 2 }}"
        )
    };
    let project = Project::new().file("s/a.scn", run("a", false)).file("s/b.scn", run("bbbb", false));
    assert!(handed_out(&project, "s").contains("bbbb"));
    project.write("s/b.scn", run("bbbb", true));
    project.scn("export handout s --output out --force").exits(2).says("b.scn");
    std::fs::remove_dir_all(project.path("out")).unwrap();
    assert!(!handed_out(&project, "s").contains("bbbb"));
    project.write("out/scenarios/a.scn", "# mine");
    project.scn("export handout s --output out").exits(2).says("--force");
    assert_eq!(project.read("out/scenarios/a.scn"), "# mine");
}

#[test]
fn a_handout_never_replaces_the_course() {
    let project = Project::new().file("scenarios/hill.scn", HILL).file("scn.toml", "paths = [\"scenarios\"]");
    project.scn("export handout --output . --force").exits(2);
    assert_eq!(project.read("scenarios/hill.scn"), HILL);
}

#[test]
fn a_solution_is_refused_under_any_name_that_a_visible_search_has_for_it() {
    let course = |lets: &str, of_search: &str, solution: &str| {
        let text = format!(
            "rules r {{ grid \"S..\\n..G\"; cost 2; {lets} }}
            scenario \"A\" {{ use r; heuristic {of_search}; call search \"s(problem, heuristic)\"; expect optimal }}
            scenario \"B\" {{ use r; heuristic {solution}; call heuristic \"h(state)\"; expect consistent }}"
        );
        Project::new().file("a.scn", text)
    };
    for (lets, of_search, solution) in [
        ("let best = 2 * manhattan", "best", "best"),
        ("let best = 2 * manhattan", "best / 2", "best"),
        ("let best = 2 * manhattan; let own = best", "2*manhattan", "own"),
        ("let best(k) = k * manhattan", "best(1)", "best(2)"),
        ("let unused = 1", "2 * manhattan", "2 * manhattan"),
    ] {
        course(lets, of_search, solution).scn("export handout a.scn --output out").exits(2).says("`A` needs it too");
    }
    assert!(!handed_out(&course("let best = 2 * manhattan", "dx", "best"), "a.scn").contains("manhattan"));
}

#[test]
fn a_bound_that_depends_on_the_solution_keeps_its_value() {
    let course = |lines: &str| {
        let world = "grid \"S...G\\n.....\\n.....\"; heuristic manhattan; call heuristic \"0\"; expect consistent";
        Project::new().file("a.scn", format!("scenario \"a\" {{ {world}; {lines} }}"))
    };
    for lines in [
        "expect expanded <= most_expanded points 2; expect least_expanded == 5",
        "let bound = least_expanded; expect expanded <= bound points 2",
    ] {
        let project = course(lines);
        handed_out(&project, "a.scn");
        as_student(&project, "grade").exits(1).says("but at most 5 was expected").says("score: 0/2");
    }
    let in_function = course("let times(k) = k * most_expanded; expect expanded <= times(1)");
    in_function.scn("export handout a.scn --output out").exits(2).says("write that bound as a number");
}

#[test]
fn no_run_is_told_the_value_that_a_let_has_in_another() {
    let text = "rules r { heuristic 0; let last = cells(\"G\")[0]; call search \"[problem.start]\" }
        scenario \"a\" { use r; grid \"S..G\"; expect solved }
        scenario \"b\" { use r; grid \"S.G\"; goal last; expect solved }
        scenario \"c\" { use r; grid \"SG\"; hidden true; expect solved }";
    let project = Project::new().file("a.scn", text);
    handed_out(&project, "a.scn");
    as_student(&project, "grade --filter a").says("let.last: (3, 0)").omits("(2, 0)");
}

#[test]
fn a_file_with_chosen_columns_is_handed_out_only_for_a_visible_run() {
    let run = |name: &str, cost: u32| {
        format!(
            "scenario \"{name}\" {{ graph directed file \"staff/{name}.csv\" columns \"a\", \"b\", \"km\"
            start S; goal G; heuristic 0; arguments \"{cost}\"; output \"{{cost}}\"; hidden {cost} > 3; expect cost == {cost} }}\n"
        )
    };
    let project = Project::new()
        .file("a.scn", run("open", 3) + &run("secret", 7777))
        .file("staff/open.csv", "a,b,km,lanes\nS,G,3,2\n")
        .file("staff/secret.csv", "a,b,km,lanes\nS,G,7777,2\n")
        .file("scn.toml", "[grade]\ncommand = [\"echo\"]\nfiles = [\"staff\"]");
    let text = handed_out(&project, "a.scn");
    assert!(!text.contains("secret") && !text.contains("7777"), "{text}");
    as_student(&project, "grade").exits(0).says("score: 1/1");
}

#[test]
fn a_list_that_hidden_runs_of_another_file_pick_from_is_left_out() {
    let run =
        |name: &str, lines: &str| format!("import \"r.scn\"\nscenario \"{name}\" {{ use r; {lines}; expect optimal }}");
    let rules = "rules r { grid width 99 height 1; start (0, 0); heuristic 0; input \"{goal}\"; output \"{cost}\"
        let targets = [(1, 0), (77, 0)] }";
    let project = Project::new()
        .file("r.scn", rules)
        .file("a.scn", run("a", "goal targets[0]"))
        .file("b.scn", run("b", "goal targets[1]; hidden true"));
    let text = handed_out(&project, "a.scn b.scn");
    assert!(text.contains("goal (1, 0)") && !text.contains("(77"), "{text}");
}

#[test]
fn a_line_about_the_range_may_be_left_out_of_one_case_alone() {
    let text = "scenario \"a\" { grid \"S.G\"; expect optimal; expect least_expanded == 3
        case \"search\" { heuristic 0; call search \"[(0, 0), (1, 0), (2, 0)]\" }
        case \"h\" { heuristic manhattan; call heuristic \"0\" } }";
    let project = Project::new().file("a.scn", text);
    assert_eq!(handed_out(&project, "a.scn").matches("least_expanded").count(), 1);
    as_student(&project, "grade").exits(0).says("score: 2/2");
}
