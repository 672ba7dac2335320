use serde_json::json;

use crate::project::*;

pub fn course() -> Project {
    Project::new().file("hill.scn", HILL).file("windy.scn", WINDY).folder("", "tests/programs")
}

#[test]
fn correct_solutions_get_full_marks() {
    let listed = "hill.scn:62: `admissible` is about the scenario";
    course()
        .scn("grade hill.scn -- python3 hill.py")
        .exits(0)
        .says("score: 3/3")
        .says(listed)
        .ends("3 passed, 0 failed");
    course()
        .scn("grade windy.scn -- python3 windy.py")
        .exits(0)
        .says("the answer does not give `cost`")
        .ends("1 passed, 0 failed");
}

#[test]
fn five_typical_bugs_lose_marks_and_are_named() {
    let bugs = [
        (
            "hill",
            "early",
            "on all 3 runs your program behaves as `stop at_generation`: it stops when the goal is generated",
        ),
        ("hill", "uncounted", "behaves as `count_goal false`"),
        ("hill", "swap", "behaves as `coordinates row_col`"),
        ("windy", "lifo", "behaves as `ties lifo`"),
        ("windy", "tile", "behaves as `moves tile west, north, east, south`"),
    ];
    for (problem, bug, feedback) in bugs {
        course().scn(&format!("grade {problem}.scn -- python3 {problem}.py {bug}")).exits(1).says(feedback);
    }
}

#[test]
fn a_wrong_trace_shows_its_first_wrong_step_and_why() {
    course()
        .scn("grade windy.scn --set 'hint \"Use a counter.\"' -- python3 windy.py lifo")
        .says("step 4 differs: the program expands 1 7 5 / 6 8 4 / 2 - 3, but 1 7 5 / - 6 4 / 2 8 3 comes first")
        .says("they tie on f, and `fifo` takes the older")
        .says("hint: Use a counter.");
}

#[test]
fn any_ties_accepts_every_tie_break_and_nothing_else() {
    for (bug, status) in [("lifo", 0), ("tile", 0), ("blind", 1)] {
        course().scn(&format!("grade windy.scn --set 'accept any_ties' -- python3 windy.py {bug}")).exits(status);
    }
    let answers = [
        ("expanded == 4", "expanded: 3", "expanded: 2"),
        ("moves == [E, S]", "moves: S E", "moves: S N S E"),
        ("order == [(0, 0), (1, 0), ...]", "order: 0 0, 0 1, 1 1", "order: 0 0, 1 1"),
    ];
    for (expected, right, wrong) in answers {
        let settings = format!("grid \"S.\\n.G\"; heuristic manhattan; accept any_ties; expect {expected}");
        crate::grade_reading::assert_marks(&settings, &[right], &[wrong]);
    }
}

#[test]
fn files_are_used_in_a_fresh_copy() {
    let output =
        "output from \"output.txt\" \"path_to_goal: {moves}\\ncost_of_path: {cost}\\nnodes_expanded: {expanded}\"";
    let scenario = std::fs::read_to_string(repository("scenarios/sliding/columbia_8_puzzle.scn")).unwrap();
    let scenario = scenario
        .replace("  puzzle tiles", &format!("puzzle tiles; arguments \"bfs\", \"{{start:\\\",\\\"}}\"; {output}"));
    let stale = "path_to_goal: [Up, Left, Left]\ncost_of_path: 3\nnodes_expanded: 10\n";
    let project = course().file("a.scn", scenario).file("output.txt", stale);
    project.scn("grade a.scn -- python3 driver.py").exits(0);
    project.scn("grade a.scn -- true").exits(1).says("wrote no file `output.txt`");
    assert_eq!(project.read("output.txt"), stale);

    let scenario = "scenario \"a\" { heuristic 0; input to \"input.txt\" \"{grid}\"; output from \"output.txt\" \"{path}\" else \"FAIL\"
        case \"open\" { grid \"S.G\"; expect cost == 2 }; case \"shut\" { grid \"S#G\"; expect not solved } }";
    let program = "test ! -e used && touch used && if grep -q '#' input.txt; then echo FAIL; else echo 0,0 1,0 2,0; fi > output.txt";
    let project = Project::new().file("a.scn", scenario).file("solve.sh", program);
    project.scn("grade a.scn -- sh solve.sh").exits(0).ends("2 passed, 0 failed");
    assert_eq!(project.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn templates_send_what_the_manual_says() {
    let cases = [
        ("grid \"S.\\n.G\"; walls (1, 0)", "{grid}", "S#\n.G\n"),
        (
            "grid table \"1 22\\n3 4\"; start (0, 1); goal (1, 0); let k = 7",
            "{width}x{height} {k}\\n{grid}\\n{start};{goal.value};{grid:\\\",\\\"}",
            "2x2 7\n1 22\n3 4\n0 1;22;1,22,3,4\n",
        ),
        (
            "graph { A -- B: 0.5; B -> C }; start A; goal C",
            "{start} {goal}\\n{edges}\\n{estimates}",
            "A C\nA B 0.5\nB A 0.5\nB C 1\nA 0\nB 0\nC 0\n",
        ),
        ("puzzle tiles; start \"1 2 _ 3\"; goal \"1 2 3 0\"", "{start}\\n{{{goal:\\\"\\\"}}}", "1 2\n_ 3\n{123_}\n"),
    ];
    for (world, template, sent) in cases {
        let project = Project::new()
            .file("a.scn", format!("scenario \"a\" {{ {world}; heuristic 0; input \"{template}\"; expect solved }}"));
        project.scn("grade a.scn -- sh -c 'cat > sent; echo solved: yes'").exits(0);
        assert_eq!(project.read("sent"), sent);
    }
    let project = Project::new()
        .file("a.scn", "scenario \"a\" { grid \"SG\"; heuristic 0; arguments \"$(touch x); *\"; expect solved }");
    project.scn("grade a.scn -- sh -c 'echo \"$0\" > sent; echo solved: yes'").exits(0);
    assert_eq!(project.read("sent"), "$(touch x); *\n");
}

#[test]
fn the_instructors_errors_score_nobody() {
    let cases = [
        (HILL.replace("expanded == 13", "expanded == 14"), "fails its own `scn check`"),
        (
            HILL.replace("    {grid}\n", "").replace("{start.x} {start.y} {goal.x} {goal.y}", ""),
            "send the same input, but expect different answers",
        ),
        (HILL.replace("output \"{expanded}\"", "output \"{cost}\""), "no run can be graded"),
        (HILL.replace("{height}", "{hieght}"), "did you mean `height`"),
    ];
    for (text, message) in cases {
        let project = course().file("hill.scn", text);
        project.scn("grade hill.scn -- python3 hill.py").exits(2).says(message).omits("score:");
        project.scn("grade hill.scn --format gradescope --output results/results.json -- python3 hill.py").exits(2);
        assert!(project.read("results/results.json").contains("tell your instructor"));
    }
    course().scn("grade hill.scn").exits(2).says("no program to grade");
    course().scn("grade hill.scn -- /nowhere/python3 hill.py").exits(2).says("the command was not found");
    course().scn("grade hill.scn -- pyhton3 hill.py").exits(2).says("the command was not found");
}

#[test]
fn nothing_of_a_hidden_run_is_shown() {
    let scenario = "scenario \"a\" { heuristic 0; search uniform_cost; input \"{edges}\"; output \"{cost}\"; start S; goal G
        case \"shown\" { graph { S -> G: 2 }; expect cost == 2 }
        case \"last\" { hidden true; points 2.5; graph { S -> SECRET: 4242; SECRET -> G: 0 }; expect cost == 4242; expect h(SECRET) == 0 } }";
    let programs = ["cat", "sh -c 'cat >&2; exit 3'", "sh -c 'tr -d 0-9'", "sh -c 'cat kept; cat > kept; echo 9'"];
    for (format, program) in ["terminal", "json", "junit", "gradescope", "csv"]
        .into_iter()
        .flat_map(|format| programs.map(|program| (format, program)))
    {
        let ran = Project::new().file("a.scn", scenario).scn(&format!("grade a.scn --format {format} -- {program}"));
        ran.exits(1).omits("SECRET").omits("4242");
    }
    let project = Project::new().file("a.scn", scenario);
    let report = project.scn("grade a.scn --format gradescope -- echo 2").json();
    let test = |index: usize| {
        ["score", "max_score", "status", "visibility"].map(|field| report["tests"][index][field].clone())
    };
    assert_eq!(
        json!([test(0), test(1), report["output_format"]]),
        json!([[1, 1, "passed", "visible"], [0, 2.5, "failed", "hidden"], "text"])
    );
    project.scn("grade a.scn --show-hidden -- echo 2").says("4242");
    project.write("a.scn", scenario.replace("cost == 4242", "cost == 4243"));
    project.scn("grade a.scn -- echo 2").exits(2).omits("424");
}

#[test]
fn a_class_is_built_graded_and_tabled() {
    let solution = std::fs::read_to_string(repository("tests/programs/hill.py")).unwrap();
    let project = Project::new()
        .file("scenarios/hill.scn", HILL)
        .file(
            "scn.toml",
            "[grade]\nbuild = \"cp source.py built.py\"\ncommand = [\"python3\", \"built.py\"]\ntimeout = 20\n",
        )
        .file("class/=1+1/source.py", &solution)
        .file("class/b, c/source.py", solution.replace("else None", "else \"uncounted\""))
        .file("class/empty/notes.txt", "");
    let table = project.scn("grade --submissions class --format csv").exits(1).out;
    let rows: Vec<&str> = table.lines().collect();
    assert_eq!(
        rows[..2],
        ["submission,score,max_score,passed,failed,valley,diagonal pits,ramp,feedback", "'=1+1,3,3,3,0,1,1,1,"]
    );
    assert!(rows[2].starts_with("\"b, c\",0,3,0,3,0,0,0,\"on all 3 runs your program behaves as `count_goal false`"));
    assert!(rows[3].starts_with("empty,0,3,0,3,0,0,0,\"the build failed"), "{}", rows[3]);
    assert!(!project.path("class/=1+1/built.py").exists());
    project.scn("grade --submissions class").ends("3 passed, 6 failed");
    assert_eq!(
        project.scn("grade --submissions class --format json").json()["submissions"][1]["behaves_as"][0],
        json!(["count_goal false"])
    );
    roxmltree::Document::parse(&project.scn("grade --submissions class --format junit").out).unwrap();
}

#[test]
fn runs_conflict_only_if_no_answer_passes_both() {
    let cases = [
        (
            "output \"{expanded}\"; accept any_ties",
            "grid \"SG\"; expect expanded == 2",
            "grid \"S..G\"; expect expanded == 4",
            2,
        ),
        (
            "output \"{expanded}\"; accept any_ties",
            "grid \"S.\\n.G\"; expect expanded == 4",
            "grid \"S.G\"; expect expanded == 3",
            1,
        ),
        ("output \"{path}\"; expect optimal", "grid \"SG\"", "grid \"S\\nG\"", 2),
        ("output \"{path}\"; expect optimal", "grid \"S.\\n.G\"", "grid \"S.\\n.G\"; ties lifo", 1),
        (
            "output \"{cost}\"",
            "grid \"SG\"; expect cost == 1",
            "grid \"S#G\"; output \"{cost}\" else \"-1\"; expect not solved",
            2,
        ),
        ("", "grid \"SG\"; expect cost == 1", "grid \"S.G\"; expect expanded == 3", 1),
    ];
    for (shared, first, second, status) in cases {
        let text = format!(
            "scenario \"a\" {{ heuristic manhattan; {shared}\ncase \"1\" {{ {first} }}\ncase \"2\" {{ {second} }} }}"
        );
        let ran = Project::new().file("a.scn", text).scn("grade a.scn -- true").exits(status);
        assert_eq!(ran.out.contains("send the same input"), status == 2);
    }
}

#[test]
fn any_ties_is_not_silently_ignored() {
    let scenario = "scenario \"a\" { grid \"S.G\"; search uniform_cost; accept any_ties; output \"{expanded}\"; expect expanded == 3 }";
    let project = Project::new().file("a.scn", scenario);
    project.scn("grade a.scn -- echo 3").exits(2).says("`accept any_ties` needs that range");
    project.scn("grade a.scn --set 'output \"{trace}\"' -- true").exits(1);
}
