//! Calls with all else that grading has: classes, hidden and made-up runs, confinement, reports and exports.

use crate::project::*;

const MAZES: &str = "rules maze {
    moves north, east, south, west; cost to.value; heuristic manhattan; accept any_ties
    let bug = \"\"
    call search \"import searches; searches.astar(problem, heuristic, let.bug)\"
}
scenario \"open\" { use maze; grid \"1111\\n1121\\n1111\"; start (0, 0); goal (3, 2); expect optimal }";

fn pacman() -> Project {
    Project::new().folder("scenarios", "scenarios/assignments").folder("class/ada", "tests/programs/pacman")
}

#[test]
fn the_pacman_project_is_marked_with_no_other_file() {
    let project = pacman().folder("class/bo", "tests/programs/pacman");
    let weaker =
        project.read("class/bo/searchAgents.py") + "\ndef foodHeuristic(state, problem):\n    return len(state[1])\n";
    project.write("class/bo/searchAgents.py", weaker);
    project.write("class/cy/README.md", "");
    project
        .scn("grade scenarios/pacman.scn --submissions class --format csv")
        .says("ada,22,22,9,0")
        .says("bo,19,22,8,1")
        .says("cy,0,22,0,9")
        .says("the submission has no `search.py`");
}

#[test]
fn a_hidden_run_shows_only_its_kind_of_failure() {
    let scenario = "scenario \"a\" { grid \"S.#secret\\n..G......\"; heuristic 0; hidden true; expect solved
        case \"raises\" { call search \"print(grid); {}[grid[0]]\" }
        case \"strays\" { call search \"problem.children(grid[0])\" }
        case \"tried\" { call heuristic \"0\"; limit asked 2; expect admissible; goal (1, 0) } }";
    let project = Project::new().file("a.scn", scenario);
    for format in ["terminal", "json", "junit", "csv", "gradescope", "prairielearn", "vpl"] {
        project
            .scn(&format!("grade a.scn --format {format}"))
            .exits(1)
            .says("this run is hidden")
            .omits("secret")
            .omits("tried on");
        project.scn(&format!("grade a.scn --format {format} --show-hidden")).says("secret");
    }
    let report = project.scn("grade a.scn --format json --show-hidden").json();
    assert_eq!(report["runs"][0]["repeat"]["calls"]["search"], "print(grid); {}[grid[0]]");
    assert_eq!(report["runs"][0]["repeat"]["given"]["grid"], "S.#secret\n..G......");
    assert!(report["runs"][2]["remark"].as_str().unwrap().starts_with("the heuristic was tried on"));
}

#[test]
fn probes_and_fresh_runs_catch_a_search_that_the_written_run_misses() {
    let project = Project::with_calls().file("a.scn", MAZES);
    project.scn("grade a.scn --probe 6 --fresh 3 --seed 1").exits(0).says("score: 4/4").says("no failure in 6 probes");
    project
        .scn("grade a.scn --probe 12 --seed 1 --set 'let bug = \"greedy\"' --set 'grid \"1111\\n1111\\n2111\"'")
        .says("ok    open")
        .says("this is the smallest failing problem")
        .says("  call search: import searches")
        .says("a right answer:\n    path: [")
        .says("your answer:\n    [(");
}

#[test]
fn made_up_problems_vary_only_what_a_heuristic_is_told() {
    let scenario = "scenario \"a\" {
        grid \"S...\\n.#..\\n...G\"; let step = 2; cost step; heuristic step * manhattan
        call heuristic \"import student; student.h(state, goal)\"
        expect consistent; expect expanded <= 11
    }";
    let grade = |h: &str| {
        let python =
            format!("def h(state, goal):\n    dx, dy = goal[0] - state[0], goal[1] - state[1]\n    return {h}\n");
        Project::new()
            .file("a.scn", scenario)
            .file("student.py", python)
            .scn("grade a.scn --fresh 6 --probe 6 --seed 1")
    };
    grade("2 * (abs(dx) + abs(dy))").exits(0).says("no failure in");
    grade("2 * (dx + dy)").exits(1).says("ok    a (1/1)").says("it must be a number, 0 or more");
}

#[test]
fn a_confined_function_cannot_read_the_scenarios() {
    let Some(()) = can_confine().or_skip("programs cannot be confined here") else { return };
    let project = Project::new();
    let python = format!("def cost():\n    return len(open({:?}).read()) and 2\n", project.path("a.scn"));
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic 0; returns cost; call search \"import student; student.cost()\"; expect optimal }";
    let project = project.file("a.scn", scenario).file("ada/student.py", python);
    project.scn("grade a.scn --submission ada --no-confine").exits(0);
    project.scn("grade a.scn --submission ada").exits(1).says("File \"student.py\", line 2");
}

#[test]
fn a_call_ends_at_the_deadline() {
    let scenario =
        "scenario \"a\" { grid \"SG\"; heuristic 0; call heuristic \"import time; time.sleep(600)\"; expect admissible
        case \"1\" { }; case \"2\" { } }";
    Project::new()
        .file("a.scn", scenario)
        .scn("grade a.scn --deadline 1")
        .says("still running at the submission's deadline")
        .says("not run");
}

#[test]
fn another_python_can_be_named() {
    let project = Project::with_calls().file("a.scn", MAZES);
    let with_python = |python: &str| {
        project.write("scn.toml", format!("[grade]\npython = {python}"));
        project.scn("grade a.scn")
    };
    with_python("[\"python3\", \"-S\"]").exits(0);
    with_python("\"python9\"").exits(2).says("cannot run `python9`");
    with_python("\"false\"").exits(2).says("Python failed before any of the student's code had run");
}

#[test]
fn the_solution_may_be_a_folder_of_functions() {
    let project = Project::with_calls().folder("staff", "tests/programs/calls").file("a.scn", MAZES);
    let project = project.file("scn.toml", "[grade]\nsolution = \"staff\"");
    project.scn("grade a.scn --fresh 1 --seed 1").exits(0);
    project.file("staff/searches.py", "").scn("grade a.scn").exits(2).says("`solution` fails the written run `open`");
}

#[test]
fn an_autograder_needs_no_command() {
    let project = pacman();
    let exported = project.scn("export gradescope scenarios/pacman.scn --output a.zip");
    let Some(()) = (!exported.all().contains("cannot run on Gradescope")).or_skip("this binary is not for Gradescope")
    else {
        return;
    };
    exported.exits(0);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(project.path("a.zip")).unwrap()).unwrap();
    archive.extract(project.path("source")).unwrap();
    assert!(project.read("source/setup.sh").contains("need python3 python3"));
    let graded = project.scn("grade --config source/scn.toml --submission class/ada --no-confine --format gradescope");
    assert_eq!(graded.json()["score"], 22);
}
