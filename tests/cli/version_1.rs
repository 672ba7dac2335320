//! Forms that variables and collections could have changed, with the meaning that version 1 gave them.

use crate::project::*;

const LINE: &str = "grid \"S.G\"; heuristic 0";

#[test]
fn no_word_is_reserved() {
    let words =
        "state next move require show when all none for if as set each popped reachable children depth_limit len";
    for word in words.split(' ') {
        check_scenario(&format!("{LINE}; let {word} = 3; cost {word}; expect cost == 2 * {word}")).exits(0);
        let graph =
            format!("graph {{ {word} -> A; A -> B: 2; B -> {word}: 4 }}; heuristic {{ {word} => 0, else => 0 }}");
        check_scenario(&format!("{graph}; start {word}; goal B; expect path == [{word}, A, B]")).exits(0);
        check_scenario(&format!("{graph}; start A; goal {word}; expect cost == 6")).exits(0);
        check_scenario(&format!("{graph}; start A; goal any {word}, B; expect cost == 2")).exits(0);
    }
}

#[test]
fn a_let_may_have_the_name_of_any_result() {
    let results = "solved cost length path moves expanded order generated discovered discovery max_frontier max_depth \
                   popped trace optimal least_expanded most_expanded admissible consistent reachable h cost_of";
    for name in results.split(' ') {
        check_scenario(&format!("{LINE}; let {name} = 3; expect {name} == 3")).exits(0);
    }
}

#[test]
fn a_let_sees_names_where_it_is_used_and_an_unused_one_is_not_checked() {
    check_scenario(&format!("{LINE}; let far = to.x; let junk = nothing + \"a\"; cost far; expect cost == 3")).exits(0);
}

#[test]
fn a_let_does_not_see_for_names_from_where_it_is_used() {
    check_scenario(&format!("{LINE}; let x = 1; let twice = 2 * x; expect [twice + x for x in 5..6] == [7, 8]"))
        .exits(0);
}

#[test]
fn a_let_hides_a_jump_and_a_jump_hides_a_built_in() {
    let jumps = "grid \"S.G\"; heuristic 0; moves width(2 east)";
    check_scenario(&format!("{jumps}; cost {{ width => 7, else => 1 }}; expect cost == 7")).exits(0);
    check_scenario(&format!("{jumps}; let width = 4; cost width; expect cost == 4")).exits(0);
}

#[test]
fn a_node_comes_first_where_a_place_is_written() {
    let graph = "graph { here -> start: 2; start -> goal: 3 }; start here; goal start";
    check_scenario(&format!(
        "{graph}; heuristic {{ here => 1, else => 0 }}; expect cost == 2 and h(here) == 1 and h(\"start\") == 0"
    ))
    .exits(0);
    check_scenario(
        "graph { A -> B: 2; A -> C }; let B = 5; start A; goal B; heuristic 0; expect cost == 2 and path == [A, B]",
    )
    .exits(0);
}

#[test]
fn functions_and_values_have_separate_names() {
    check_scenario(&format!("{LINE}; let min = 3; let sum = 1; cost min(min, 9) + sum; expect cost == 8")).exits(0);
}

#[test]
fn a_range_after_in_means_between() {
    check_scenario(&format!("{LINE}; cost 1.25; expect cost in 1..5 and cost in 2.4..2.6 and cost in 0..10 ^ 12"))
        .exits(0);
    check_scenario(&format!("{LINE}; let band = 1..5; expect 2.5 in band and 5.5 not in band")).exits(0);
}

#[test]
fn a_written_text_is_a_cell_and_a_pair_off_the_map_is_an_error() {
    check_scenario(&format!("{LINE}; cost {{ to == \"G\" => 5, else => 1 }}; expect cost == 6")).exits(0);
    check_scenario(&format!("{LINE}; allow to != (9, 9); expect solved")).exits(2).says("off the map");
}

#[test]
fn in_a_puzzle_the_sum_of_a_number_is_over_the_tiles() {
    let puzzle = "puzzle tiles; start \"- 2 / 1 3\"; goal \"1 2 / 3 -\"";
    check_scenario(&format!("{puzzle}; heuristic sum(tile.value * (dx + dy)); expect h(start) == 4")).exits(0);
    check_scenario(&format!("{puzzle}; heuristic sum(1); expect h(start) == 3")).exits(0);
    check_scenario(&format!("{puzzle}; heuristic sum(board[2:]); expect h(start) == 4")).exits(0);
}

#[test]
fn nested_lists_and_indices_parse_at_once() {
    let (list, index) =
        (format!("{}0{}", "[".repeat(40), "]".repeat(40)), format!("{}0{}", "z[".repeat(40), "]".repeat(40)));
    check_scenario(&format!("{LINE}; let z = [0]; expect len({list}) == 1 and {index} == 0")).exits(0);
}
