//! The settings of calls, and `grade` lines.

use crate::project::*;

const FIELD: &str = "grid \"S.G\"; heuristic manhattan";

#[test]
fn checking_runs_no_code_and_holds_the_search_to_no_grade_line() {
    let project = Project::new().file(
        "a.scn",
        format!(
            "scenario \"a\" {{ {FIELD}; call search \"open('ran', 'w')\"; expect cost == 2; grade expanded == 1 }}\n"
        ),
    );
    project.scn("check a.scn").exits(0);
    let before = project.read("a.scn");
    project.scn("bless --all a.scn").exits(0);
    assert_eq!(project.read("a.scn"), before);
    assert!(!project.path("ran").exists());
    check_scenario(&format!("{FIELD}; grade expandid == 1")).exits(2).says("did you mean `expanded`?");
}

#[test]
fn a_printed_answer_is_held_to_a_grade_line_too() {
    let scenario = "scenario \"a\" { grid \"S..\\n..G\"; heuristic manhattan; accept any_ties; grade cost == 3; grade expanded <= 4 points 2 }";
    let project = Project::new().file("a.scn", scenario);
    // The scenario's own search expands 6, and other ties give from 4.
    project.scn("grade a.scn -- printf 'cost: 3\\nexpanded: 4'").exits(0);
    project.scn("grade a.scn -- printf 'cost: 3\\nexpanded: 5'").says("expanded is 5, but at most 4 was expected");
    project.scn("grade a.scn -- printf 'solved: false\\nexpanded: 1'").says("but there is one");
}

#[test]
fn mistakes_in_the_settings_are_named() {
    for (settings, error) in [
        ("call search \"1\"; output \"{cost}\"", "this block has both a `call` and an `output`"),
        ("call search \"1\"; call search \"2\"", "`call search` is set twice"),
        (
            "call search \"1\"; case \"b\" { call heuristic \"0\" }",
            "cannot have both `call search` and `call heuristic`",
        ),
        ("call serch \"1\"", "did you mean `search`?"),
        ("call \"1\"", "expected `search`, `heuristic`, `problem`"),
        ("call search \" \"", "this call has no code"),
        ("call search \"1 +\"", "a.scn:2: the code of `call search` is not Python that can be called"),
        ("call search \"import student\"", "it must end in an expression"),
        ("call search \"let.fual\"; let fuel = 3", "did you mean `fuel`?"),
        ("call search \"let.far\"; let far = here.x", "`let.far` is not a constant"),
        ("call search \"problem\"; start (0, 0), (1, 0)", "this run has several starts"),
        ("call search \"1\"; returns costs", "did you mean `cost`?"),
        ("call search \"1\"; returns cost, cost", "`cost` is returned twice"),
        ("call search \"1\"; returns _", "this names no result"),
        ("call heuristic \"1\"; limit asked 0", "from 1 to 250000"),
        ("call search \"1\"; grade cost == ?", "a `grade` line has no value to fill in"),
        ("mistake \"m\" { call search \"1\" }; call search \"1\"", "a mistake takes no `call`"),
    ] {
        grade_call(&format!("{FIELD}; expect solved; {settings}"), "").exits(2).says(error);
    }
    check("rules r { grade solved }").exits(2).says("`grade` belongs in a scenario or a case");
}

#[test]
fn a_call_and_an_output_replace_each_other_and_files_are_still_laid() {
    let scenario = format!(
        "rules printed {{ {FIELD}; arguments \"x\"; input \"{{grid}}\"; input to \"map.txt\" \"{{grid}}\"; output \"{{cost}}\" }}
        scenario \"a\" {{
            use printed; expect optimal; returns cost; call search \"len(open('map.txt').read()) - 2\"
            case \"called\" {{ }}
            case \"printed\" {{ output \"cost {{cost}}\" }}
        }}"
    );
    let project = Project::new().file("a.scn", scenario);
    project.scn("grade a.scn -- echo cost 2").exits(0).says("score: 2/2");
    project.scn("grade a.scn").exits(2).says("there is no program to grade");
    project.scn("grade a.scn --filter called").exits(0);
    project.scn("export tests a.scn --output tests").exits(0).says("wrote 1 test").says("left out 1 run with a `call`");
}

#[test]
fn the_hill_is_graded_by_calling_its_method() {
    let project = Project::new()
        .file("hill.scn", HILL)
        .file("algo_hill.py", "class AlgoHill:\n    def astar(self, rows, *ends): return 5");
    let call = "call search \"from algo_hill import AlgoHill; AlgoHill().astar(grid, *start, *goal)\"";
    project
        .scn(&format!("grade hill.scn --set '{call}' --set 'returns expanded'"))
        .says("ok    valley")
        .says("expanded is 5, but 25");
}

#[test]
fn the_formatter_knows_the_settings() {
    let project = Project::new().file("a.scn", "scenario \"a\" {\ncall   search   \"f( x )\"\ninterface  aima\nreturns path,_ ,cost\ngrade  cost==1 points 2\n}\n");
    project.scn("fmt a.scn").exits(0);
    let tidy = "scenario \"a\" {\n  call search \"f( x )\"\n  interface aima\n  returns path, _, cost\n  grade cost == 1 points 2\n}\n";
    assert_eq!(project.read("a.scn"), tidy);
}

#[test]
fn an_edge_in_a_template_has_its_name() {
    let scenario = "scenario \"a\" {
        graph { A -> B: 1 as left; A -> B: 1 as right; B -- C: 2 }; start A; goal C; search uniform_cost; expect solved
        input \"{each edge in edges}{edge.name}: {edge}{end}\\n{[edge.name for edge in written_edges if edge.to == B]}\"
    }";
    let project = Project::new().file("a.scn", scenario);
    project.scn("export tests a.scn --output tests").exits(0);
    assert_eq!(project.read("tests/visible/01-a.in"), "left: A B 1\nright: A B 1\nC: B C 2\nB: C B 2\nleft right\n");
}
