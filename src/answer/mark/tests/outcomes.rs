//! Which answers are right, which are wrong, and which are held for review.

use super::Verdict::{self, Held, Right, Unreadable, Wrong};
use super::{compile, verdicts};
use crate::grade::Exam;

const ROAD: &str = "graph { A -- B: 2 }; start A; goal B; heuristic 0";
const CUT_OFF: &str = "graph { A -- C; B -- D }; start A; goal B; heuristic 0";
const CHAIN: &str = "graph { S -> A: 1; A -> G: 2 }; start S; goal G; heuristic 0";
const ROW: &str = "grid \"S..G\"; heuristic manhattan";
const PUZZLE: &str = "puzzle tiles; start \"1 2 3 / 4 5 6 / 7 - 8\"; goal \"1 2 3 / 4 5 6 / 7 8 -\"; heuristic 0";

/// Each row has what is printed, its verdict, and words that are said about it.
#[track_caller]
fn check(settings: &str, rows: &[(&str, Verdict, &str)]) {
    let suite = compile(settings);
    let exam = Exam::made_up(&suite, true).unwrap();
    for (printed, wanted, words) in rows {
        let (verdict, why) = verdicts(&exam, printed).into_iter().min().unwrap();
        assert!(verdict == *wanted && why.contains(words), "{printed:?} is {verdict:?}: {why}");
    }
}

const DISTANCE: &str = r#"output "Distance: {cost} km.\n{each step}{from} to {to}, {step_cost} km{end}""#;

#[test]
fn punctuation_costs_nothing_and_other_words_are_held() {
    let settings = format!("{ROAD}; {DISTANCE} else \"Distance: infinity\"; expect optimal");
    check(
        &settings,
        &[
            ("Distance: 2 km\nA to B 2 km", Right, ""),
            ("Distance - 2km!\n(A) to (B); 2 km.", Right, ""),
            ("Distanc: 2 kms\nA to B, 2 km", Held, "`Distanc` where the form has `Distance`"),
            ("Length: 2 miles\nA -> B, 2 miles", Held, "`miles` where the form has `km`"),
            ("Distanc: 3 kms\nA to B, 2 km", Unreadable, ""),
            ("Distance: 3 km\nA to B, 2 km", Wrong, "gives 3 for `cost`"),
        ],
    );
    check(
        &format!("{settings}; accept any_wording"),
        &[("Distanc: 2 kms\nA to B, 2 km", Right, ""), ("Distanc: 3 kms\nA to B, 2 km", Wrong, "gives 3 for `cost`")],
    );
}

#[test]
fn the_form_that_matched_furthest_is_reported() {
    let settings = format!("{CUT_OFF}; {DISTANCE} else \"Distance: infinity\\nRoute: none\"; expect not solved");
    check(&settings, &[("Distance: Infinity\nRoute: none", Right, ""), ("Distance: Infinity km", Held, "")]);
    let settings = format!("{ROAD}; {DISTANCE} else \"Distance: infinity\\nRoute: none\"; expect optimal");
    check(&settings, &[("Distance: Infinity km", Unreadable, "at `km`, where the form has `Route: none`")]);
}

#[test]
fn no_path_in_other_words_is_held_where_there_is_none() {
    let form = "output \"cost: {cost}\" else \"No path found\"";
    check(
        &format!("{CUT_OFF}; {form}; expect not solved"),
        &[("Search failed", Held, "gives no path"), ("cost: 3", Wrong, ""), ("", Unreadable, "")],
    );
    check(&format!("{ROAD}; {form}; expect optimal"), &[("Search failed", Unreadable, "")]);
    check(
        &format!("{CUT_OFF}; {form}, \"Search failed\"; expect not solved"),
        &[("Search failed", Right, ""), ("No path found.", Right, "")],
    );
}

#[test]
fn a_number_is_all_that_is_joined_to_it() {
    let settings = format!("{CHAIN}; output \"cost: {{cost}}\"; expect cost == 3");
    for (number, verdict) in [("3/4", Wrong), ("3_000", Wrong), ("3 000", Wrong), ("6/2", Right), ("3.", Right)] {
        check(&settings, &[(&format!("cost: {number}"), verdict, "")]);
    }
    for number in ["3-4", "3:45", "3..4", "3/0"] {
        check(&settings, &[(&format!("cost: {number}"), Unreadable, "")]);
    }
    check(&format!("{ROW}; cost 0.5; output \"cost: {{cost}}\"; expect optimal"), &[("cost: 3/2", Right, "")]);
}

#[test]
fn two_readings_with_different_marks_are_held() {
    check(
        &format!("{CHAIN}; output \"cost: {{cost}}\"; expect cost == 3"),
        &[
            ("cost: 3\ncost: inf", Held, "two ways"),
            ("cost: 3\ncost: 4", Held, "two ways"),
            ("cost: 4\ncost: 3", Right, ""),
            ("cost: 4\ncost: 5", Wrong, "is 5"),
        ],
    );
    check(
        &format!("{CHAIN}; output \"{{cost}}\"; expect cost == 3"),
        &[("7\nTime: 3 ms", Held, "two ways"), ("3\nTime: 0.01", Held, "two ways"), ("7\nTime: 4 ms", Wrong, "")],
    );
}

#[test]
fn without_a_form_every_expected_result_is_required() {
    check(
        &format!("{CHAIN}; expect cost == 3; expect expanded == 3; expect solved"),
        &[
            ("solved: true", Wrong, "does not give `cost` and `expanded`"),
            ("cost: 3", Wrong, "does not give `expanded`"),
            ("cost: 3\nexpanded: 3", Right, ""),
        ],
    );
    check(
        &format!("{CHAIN}; expect cost == 3"),
        &[("expected cost: 3\nmy cost: none", Held, ""), ("total cost: 3", Right, "")],
    );
}

#[test]
fn no_token_is_read_twice_and_values_that_should_agree_must() {
    check(
        &format!("{CHAIN}; print \"{{state}}\"; output \"{{trace}}\\npath: {{path}}\"; expect expanded == 3"),
        &[("S\nA\nG\npath: S A G", Right, "")],
    );
    check(
        &format!("{CHAIN}; print \"{{state}} {{g}}\"; output \"{{trace}}\\norder: {{order}}\"; expect expanded == 3"),
        &[
            ("S 0\nA 1\nG 3\norder: S A G", Right, ""),
            ("S 0\nA 1\nG 3\norder: S G A", Wrong, "item 2 of the order is not A"),
        ],
    );
    check(
        &format!(
            "{CHAIN}; accept any_ties; print \"g={{g}}\"; output \"{{trace}}\\norder: {{order}}\"; expect expanded == 3"
        ),
        &[("g=0\norder: S A G", Wrong, "its own trace has 1 step")],
    );
}

#[test]
fn the_words_of_a_trace_are_values_too() {
    let print = r#"let k = { here == G => "far", else => "near" }; print "{state} {k}""#;
    check(
        &format!("{CHAIN}; {print}; output \"{{trace}}\"; expect trace == \"S near\\nA near\\nG far\""),
        &[("S near\nA near\nG far", Right, ""), ("S far\nA far\nG near", Wrong, "step 1")],
    );
}

#[test]
fn moves_and_boards_are_read_as_programs_print_them() {
    check(
        &format!("{ROW}; output \"{{moves}}\"; expect optimal"),
        &[
            ("E E E\nseen: 4", Right, ""),
            ("Move right\nMove right\nMove right", Right, ""),
            ("time 0.25 s\nright -> right -> right", Right, ""),
            ("Move right\nMove right", Wrong, "not a goal"),
        ],
    );
    let boards = "1 2 3\n4 5 6\n7 B 8\n\n1 2 3\n4 5 6\n7 8 B\n";
    let settings = format!("{PUZZLE}; output \"{{path}}\"; expect optimal");
    for blank in ["*", "x", " ", "0", "_"] {
        check(&settings, &[(&boards.replace('B', blank), Right, "")]);
    }
    check(&settings, &[("123456708\n123456780", Right, ""), ("123456708\n123456078", Wrong, "")]);
}

#[test]
fn directions_of_the_wrong_mover_are_named() {
    check(
        &format!("{PUZZLE}; moves tile west, east, north, south; output \"{{moves}}\"; expect optimal"),
        &[("left", Right, ""), ("right", Wrong, "its directions are the blank's")],
    );
}

#[test]
fn a_start_or_a_goal_may_show_its_mark_on_a_numbered_map() {
    let settings = "grid \"SG\\n..\"; heuristic manhattan; output \"{discovery as grid}\"
        expect discovery == [(0, 0), (1, 0), (0, 1)]";
    check(
        settings,
        &[("00 GG\n02 []", Right, ""), ("0 1\n2 .\n\n0 1\n. .", Held, "two ways"), ("0 2\n1 .", Wrong, "")],
    );
}

#[test]
fn json_is_the_last_object_and_nothing_is_guessed() {
    check(
        &format!("{CHAIN}; output json; expect cost == 3; expect path == [S, A, G]"),
        &[
            ("{\"cost\": 9}\n{\"cost\": 3, \"path\": [\"S\", \"A\", \"G\"], \"time\": 1}\nbye", Right, ""),
            ("{\"path\": [\"S\", \"A\", \"G\"]}\n{\"cost\": 3}", Wrong, "does not give `path`"),
            ("{\"cost\": \"3\", \"path\": [\"S\", \"A\", \"G\"]}", Unreadable, "`cost` needs a number"),
            ("{'cost': 3}", Unreadable, "no line is a JSON object"),
            ("{\n\"cost\": 3\n}", Unreadable, "on one line"),
            ("{\"solved\": false}", Wrong, "there is one"),
        ],
    );
}

const FORK: &str = "graph { S -> A: 1; A -> G: 2; S -> B: 5; B -> G: 4 }; start S; goal G; heuristic 0";

#[test]
fn what_a_skip_stands_for_is_not_the_value_after_it() {
    check(
        &format!("{CHAIN}; output \"Case {{_}}: {{cost}}\"; expect optimal"),
        &[
            ("Case 1: 3", Right, ""),
            ("Case 1 3", Right, ""),
            ("Case 3: none", Unreadable, ""),
            ("Case #3:", Unreadable, ""),
            ("Case 3 none", Unreadable, ""),
        ],
    );
}

#[test]
fn an_answer_after_the_words_for_no_path_is_held() {
    let settings = |form: &str| format!("{CUT_OFF}; output {form}; expect not solved");
    check(
        &settings(r#""Cost: {cost}" else "-1""#),
        &[("Edges (-1 to end): Cost: 5", Held, "two ways"), ("-1\nCost: 0", Right, "")],
    );
    check(
        &settings(r#""{cost}" else "-1""#),
        &[("Parent: -1\nCost: 5", Held, "two ways"), ("-1\n5", Right, ""), ("-1\nTime: 5 ms", Right, "")],
    );
    check(&settings(r#""Path: {path}" else "No path""#), &[("No path\nPath: A -> B", Held, "two ways")]);
}

#[test]
fn a_later_line_with_another_label_does_not_rescue_a_wrong_answer() {
    check(
        &format!("{FORK}; output \"{{cost}}\"; expect optimal"),
        &[("Cost: 7\nExpanded: 3", Held, "two ways"), ("Expanded: 7\nCost: 3", Right, "")],
    );
    check(
        &format!("{FORK}; output \"{{path}}\"; expect optimal"),
        &[("Path: S B G\nVisited: S A G", Held, "two ways")],
    );
    check(&format!("{FORK}; expect optimal"), &[("my cost: 9\nexpected cost: 3", Held, "two ways")]);
}

#[test]
fn any_wording_takes_no_error_message_for_an_answer() {
    check(
        &format!("{CUT_OFF}; output \"Cost: {{cost}}\" else \"No path\"; accept any_wording; expect not solved"),
        &[
            ("Search failed", Right, ""),
            ("None", Right, ""),
            ("Not implemented", Held, ""),
            ("file not found", Held, ""),
        ],
    );
}

#[test]
fn the_numbers_of_a_step_go_by_their_labels() {
    check(
        &format!("{CHAIN}; print \"{{state}} g={{g}} h={{h}}\"; output \"{{trace}}\"; expect order == [S, A, G]"),
        &[("S h=0 g=0\nA h=0 g=1\nG h=0 g=3", Right, ""), ("S h=0 g=0\nA h=1 g=0\nG h=3 g=0", Wrong, "step 2")],
    );
}

#[test]
fn a_wrong_order_is_not_read_from_the_trace_instead() {
    check(
        &format!("{FORK}; print \"{{state}}\"; output \"{{trace}}\\norder: {{order}}\"; expect order == [S, A, G]"),
        &[("S\nA\nG\norder: S A G", Right, ""), ("S\nA\nG\norder: S B G", Wrong, "item 2")],
    );
}

#[test]
fn a_sum_is_not_its_first_term() {
    check(&format!("{CHAIN}; output \"Cost: {{cost}}\"; expect optimal"), &[("Cost: 3 + 6 = 9", Unreadable, "")]);
}

#[test]
fn right_values_among_more_words_are_not_called_wrong() {
    check(
        &format!("{FORK}; output \"Path: {{path}}\\nCost: {{cost}}\"; expect optimal"),
        &[
            ("Path from S to G: S -> A -> G\nCost: 3", Held, "`from S to G`"),
            ("Path (A*): S -> A -> G\nCost: 3", Held, ""),
            ("Path from S to G: S -> B -> G\nCost: 9", Unreadable, ""),
        ],
    );
    check(
        &format!("{FORK}; expect optimal"),
        &[("Cost of path: 3", Held, "`of path`"), ("The cost is 3", Held, "`is`"), ("Cost (km): 3", Held, "`km`")],
    );
    check(
        &format!("{FORK}; output \"{{each step}}{{from}} to {{to}}{{end}}\"; expect optimal"),
        &[("1. S to A\n2. A to G", Right, ""), ("1) S to B\n2) B to G", Wrong, "")],
    );
    let path = "output \"{path}\"; expect optimal";
    check(&format!("{ROW}; {path}"), &[("[Node(0, 0), Node(1, 0), Node(2, 0), Node(3, 0)]", Held, "")]);
    check(
        &format!("{PUZZLE}; {path}"),
        &[("1 2 3\n4 5 6\n7 0 8\nMove: Right\ng=1 h=0\n1 2 3\n4 5 6\n7 8 0", Held, "")],
    );
    check(&format!("{FORK}; {path}"), &[("S to A to G", Held, ""), ("S to X to A to G", Unreadable, "")]);
    let cities = "graph { \"New York\" -> Boston }; start \"New York\"; goal Boston; heuristic 0";
    check(&format!("{cities}; {path}"), &[("New_York -> Boston", Right, "")]);
}
