//! `call heuristic`, and programs that print what they find out about the scenario's heuristic.

use crate::project::*;

const ROADS: &str = "graph { S -> A: 2; A -> G: 3; S -> D: 1; G -> Z: 1 }; start S; goal G
    heuristic { S => 5, A => 3, else => 0 }";

fn dots(filter: &str, heuristic: &str) -> Ran {
    Project::with_calls().scn(&format!("grade heuristics.scn --filter {filter} --set 'let h = \"{heuristic}\"'"))
}

/// `table` has the h of each node that is not 0.
fn roads(settings: &str, table: &str) -> Ran {
    grade_call(&format!("{ROADS}\ncall heuristic \"inf = float('inf'); dict({table}).get(state, 0)\"\n{settings}"), "")
}

#[test]
fn right_heuristics_get_full_marks() {
    for heuristic in ["tree", "farthest", "tree_in_floats", "tree_or_straight_line"] {
        dots("few", heuristic).exits(0).omits("was tried on");
    }
}

/// The true costs are counted on the map of `heuristics.scn`.
#[test]
fn each_planted_bug_loses_marks_with_a_true_reason() {
    for (heuristic, score, reason) in [
        ("ten_times", 0, "h is 130 at ((3, 3), {(1, 1), (5, 3), (8, 1)}), but a goal can be reached from there for 15"),
        ("one_more", 0, "h is 15 at ((3, 2), {(1, 1), (5, 3), (8, 1)}), but a goal can be reached from there for 14"),
        ("one_at_goals", 0, "h is 1 at the goal ((8, 1), {}), not 0"),
        ("last_dot", 0, "h is 6 at ((5, 3), {(8, 1)}), but a goal can be reached from there for 5"),
        ("last_dot_in_the_east", 0, "h is 10 at ((5, 3), {(8, 1)}), but a goal can be reached from there for 5"),
        ("sum_of_distances", 0, "for 13\n              that is after west, west"),
        ("squares", 0, "h is 29 at ((3, 3), {(1, 1), (5, 3), (8, 1)})"),
        ("only_on_even_cells", 1, "h falls from 13 at ((3, 3), {(1, 1), (5, 3), (8, 1)}) to 0 at ((3, 2), "),
        ("infinite_in_first_row", 0, "h is inf at ((3, 1), "),
        ("negative", 0, "h is -2 at ((8, 1), {}), but it must be a number, 0 or more"),
        ("not_a_number", 0, "h is NaN at ((8, 1), {})"),
        (
            "nothing_at_goals",
            0,
            "h is None, which is no number\n        note: it was asked about ((8, 1), {}), after north",
        ),
        ("empty_max", 0, "the program raised ValueError"),
        ("zero", 1, "but at most 60 was expected"),
    ] {
        dots("few", heuristic).exits(1).says(reason).says(&format!("score: {score}/2"));
    }
}

#[test]
fn a_flaw_near_the_goals_is_found_among_a_million_states() {
    let functions = ["tree", "last_dot_in_the_east", "one_at_goals"];
    let project = Project::with_calls();
    for name in functions {
        let python = format!("{}\ntree = {{**vars(), **WRONG}}['{name}']\n", project.read("heuristics.py"));
        let python = python.replace("tree(state)", "right(state)") + "\n";
        project.write(&format!("class/{name}/heuristics.py"), python.replace("WRONG = {", "tree = right\nWRONG = {"));
    }
    let report = project.scn("grade heuristics.scn --filter many --submissions class --timeout 60 -v");
    report
        .says("ok    tree (1/1)")
        .says("FAIL  last_dot_in_the_east")
        .says("FAIL  one_at_goals")
        .says("too many to try all");
}

#[test]
fn the_results_are_those_of_the_scenarios_search_with_the_students_h() {
    let expected = "expect order == [S, D, A, G] and h(S) == 5 and optimal";
    roads(expected, "S=5, A=3").exits(0);
    roads(expected, "S=5, A=3, D=inf").says("order has A at item 2, but D was expected");
    roads(expected, "S=4, A=3").says("h(S) is 4, but 5 was expected");
}

#[test]
fn a_floats_last_digits_and_infinity_at_a_dead_end_are_no_failure() {
    roads("grade admissible and consistent", "S=5.000000001, A=3 + 1e-12, G=1e-13, D=inf").exits(0);
    roads("expect admissible", "S=5.0001").says("h is 5.0001 at S");
}

#[test]
fn states_beyond_a_goal_are_left_out() {
    roads("grade consistent", "Z=-1").exits(0);
}

#[test]
fn a_heuristic_can_be_asked_to_have_a_flaw() {
    roads("grade admissible and not consistent", "S=5").exits(0);
    roads("grade admissible and not consistent", "S=5, A=3, D=4")
        .says("the heuristic is consistent, but one that is not");
    roads("grade not admissible", "A=4").exits(0);
    roads("limit asked 4; grade not admissible", "A=4")
        .exits(2)
        .says("needs every state to be tried, but there are more than 4");
    let dear_road = ROADS.replace("S -> D", "S -> G: 9; S -> D");
    grade_call(&format!("{dear_road}; grade not optimal; call heuristic \"9 * (state == 'A')\""), "").exits(0);
}

#[test]
fn each_state_is_asked_once_and_only_so_many() {
    let python = "asked = set()\ndef h(state):\n    assert state not in asked and len(asked) < 41\n    asked.add(state)\n    return abs(state[0] - 1) + state[1]\n";
    let body = "grid width 30 height 30; start (0, 0); goal (1, 0); heuristic manhattan; limit asked 38
        call heuristic \"import student; student.h(state)\"; expect consistent";
    grade_call(body, python).exits(0).says("the heuristic was tried on 38 of the 900 states");
}

#[test]
fn a_weak_heuristic_fails_only_the_parts_that_need_the_search() {
    let body = "grid width 30 height 30; start (0, 0); goal (29, 0); heuristic manhattan; limit expanded 100
        call heuristic \"0\"; expect admissible points 1; expect optimal points 2";
    grade_call(body, "").says("stopped after 100 expansions, which is its limit").says("score: 1/3");
}

#[test]
fn the_scenarios_own_heuristic_is_kept_from_the_student() {
    grade_call(&format!("{ROADS}; call heuristic \"heuristic(state)\"; expect h(S) == 5"), "").says("h(S) is 0");
}

#[test]
fn a_program_can_judge_the_scenarios_heuristic() {
    let scenario = "scenario \"a\" {
        graph { S -> A: 1; A -> G: 3 }; start S; goal G; heuristic { S => 4, A => 1.5, G => 0 }
        output \"h(A) = {h(A)}\\nadmissible: {admissible}\\nconsistent: {consistent}\"
        expect h(A) == 1.5 points 1; expect admissible points 2; expect not consistent points 4; expect h(S) == 4
    }";
    let project = Project::new().file("a.scn", scenario);
    let grade = |h: &str, admissible: &str, consistent: &str| {
        project
            .scn(&format!("grade a.scn -- printf 'h(A) = {h}\\nadmissible: {admissible}\\nconsistent: {consistent}'"))
    };
    grade("1.50", "True", "no").exits(0).says("`h` is about the scenario");
    grade("2", "yes", "no").says("h(A) is 2, but 1.5 was expected").says("score: 6/7");
    grade("1.5", "no", "no").says("the answer is that the heuristic is not admissible").says("score: 5/7");
    grade("1.5", "yes", "yes").says("h falls from 4 at S to 1.5 at A").says("score: 3/7");
    project.scn("export tests a.scn --output tests").exits(0);
    assert_eq!(project.read("tests/visible/01-a.out"), "h(A) = 1.5\nadmissible: true\nconsistent: false\n");
}

#[test]
fn a_slow_heuristic_is_tried_on_fewer_states_and_keeps_its_marks() {
    let scenario = "scenario \"a\" { grid width 40 height 40; start (0, 0); goal (2, 0); heuristic manhattan
      call heuristic \"import student; student.h(state)\"; expect admissible and optimal }";
    let python = |h: &str| format!("import time\ndef h(s):\n    time.sleep(0.005)\n    return {h}\n");
    let grade = |h| Project::new().file("a.scn", scenario).file("student.py", python(h)).scn("grade a.scn --timeout 3");
    grade("abs(s[0] - 2) + s[1]").exits(0).says("of the 1600 states");
    grade("abs(s[0] - 2) + s[1] + (s[0] > 20)").exits(1).says("not admissible");
}
