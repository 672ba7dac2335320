//! Slips that newcomers make, and what they are told.

use crate::project::*;

#[test]
fn a_new_project_runs_as_its_comment_says() {
    let project = Project::new();
    project.scn("init").exits(0);
    project.scn("run").exits(0).says("expanded: ");
}

#[test]
fn a_board_after_puzzle_is_sent_to_start() {
    check_scenario("puzzle \"\"\"\n1 2\n3 -\n\"\"\"").exits(2).says("a board goes after `start` or `goal`");
}

#[test]
fn an_unknown_heuristic_of_a_puzzle_gets_an_example_of_a_sum() {
    let text = WINDY.replace("sum(steps.south + 2 * dx + 3 * steps.north)", "windy_manhattan");
    check(&text).exits(2).says("such as `sum(").omits("`width`").omits("not a sum over tiles");
}

#[test]
fn up_and_down_are_said_to_be_directions_only_where_there_are_heights() {
    let rest = "start (0, 0); goal (2, 0); heuristic 0; cost { down => 1, up => 3, else => 2 }; expect cost == 6";
    check_scenario(&format!("grid \"123\"; {rest}")).exits(1).says("are directions").says("to.value > from.value");
    check_scenario(&format!("grid \"...\"; {rest}")).exits(1).omits("are directions");
}

#[test]
fn a_change_to_a_written_line_comes_before_an_unusual_tie_break() {
    check(&WINDY.replace("moves blank", "moves tile")).exits(1).says("help: passes with `moves blank west, north");
}

#[test]
fn a_path_that_fails_optimal_or_not_solved_is_told_both_costs() {
    for condition in ["optimal or not solved", "not solved or optimal"] {
        let graph = "graph { S -> G: 5; S -> A; A -> G }; start S; goal G; search breadth_first";
        check_scenario(&format!("{graph}; expect {condition}")).exits(1).says("it costs 5, and the best costs 2");
    }
}

#[test]
fn a_hidden_run_that_earns_some_points_is_not_called_wrong() {
    let body = "grid \"..S..G\"; heuristic manhattan; hidden true; call heuristic \"0\"
        expect admissible points 1; expect expanded <= 4 points 1";
    grade_call(body, "").says("(1/2)").says("misses an expectation").omits("wrong");
}
