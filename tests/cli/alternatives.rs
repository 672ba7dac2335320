//! `alternative`: a second right program.
//!
//! Depth-first search on this graph takes the last child first, `S B G`, or with `ties fifo` the first, `S A C G`.

use crate::project::*;

const GRAPH: &str = "graph { S -> A; S -> B; A -> C; C -> G; B -> G }; start S; goal G; search depth_first; ties lifo
  alternative \"children in reverse\" { ties fifo }";

fn grade(expectations: &str, printed: &str) -> Ran {
    let text =
        format!("scenario \"a\" {{ {GRAPH}; output \"path: {{path}}\\nexpanded: {{expanded}}\"; {expectations} }}");
    Project::new().file("a.scn", text).file("printed", printed).scn("grade a.scn -- cat printed")
}

#[test]
fn all_the_expectations_must_be_met_in_one_way() {
    let expected = "expect path == [S, B, G]; expect not solved or expanded == 3";
    grade(expected, "path: S B G\nexpanded: 3").exits(0);
    grade(expected, "path: S A C G\nexpanded: 4").exits(0);
    grade(expected, "path: S A C G\nexpanded: 3").exits(1);
    grade(expected, "path: S B G\nexpanded: 4").exits(1).says("expanded is 4");
    grade("expect path == [S, B, ...]", "path: S A C G\nexpanded: 9").exits(0);
}

#[test]
fn bounds_and_optimal_stand_as_they_are_written() {
    let parts = "expect expanded == 3 points 1; expect expanded <= 3 points 2; expect optimal points 4";
    grade(parts, "path: S A C G\nexpanded: 4").exits(1).says("score: 1/7").says("children in reverse");
}

#[test]
fn a_called_search_may_follow_an_alternative() {
    let python = "
def dfs(problem, order):
    stack = [[problem.start]]
    while not problem.is_goal(stack[-1][-1]):
        path = stack.pop()
        stack += [path + [child] for _, child, _ in order(problem.children(path[-1]))]
    return stack[-1]
";
    for order in ["list", "reversed"] {
        let call = format!("call search \"import student; student.dfs(problem, {order})\"");
        grade_call(&format!("{GRAPH}; {call}; expect order == [S, B, G]"), python).exits(0);
    }
}

#[test]
fn the_audit_and_made_up_problems_count_it_as_right() {
    let scenario = |alternative: &str| {
        let rules = "grid \"S..\\n.#.\\n..G\\n...\"; search depth_first; input \"{grid}\"; output \"{order}\"; expect expanded == ?";
        format!("scenario \"a\" {{ {rules}; {alternative} }}")
    };
    let audit = |alternative| {
        let project = Project::new().file("a.scn", scenario(alternative));
        project.scn("bless a.scn").exits(0);
        project.scn("audit a.scn")
    };
    audit("").says("`ties` is unstated");
    audit("alternative \"newest first\" { ties lifo }").omits("`ties` is unstated").omits("`ties lifo`");
}

#[test]
fn an_alternative_may_not_change_the_problem() {
    check_scenario("grid \"S..\"; let x = 2; goal (x, 0); heuristic 0; expect solved; alternative \"a\" { let x = 1 }")
        .says("cannot change the start or the goal");
    check_scenario("grid \"SG\"; heuristic 0; expect solved; alternative \"a\" { goal (0, 0) }")
        .exits(2)
        .says("takes no `goal`");
    let project = Project::new()
        .file("a.scn", "scenario \"a\" { grid \"SG\"; heuristic 0; expect solved; alternative \"b\" { ties fido } }");
    project.scn("grade a.scn -- true").exits(2).says("that is under `alternative \"b\"`");
}
