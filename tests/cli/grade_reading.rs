//! Answers as students print them.

use crate::project::*;

const GRID: &str = "grid \"S..\\n.#.\\n..G\"; heuristic manhattan";
const GRAPH: &str =
    "graph { n1 -- \"New York\": 2; \"New York\" -- n10: 3; n1 -- n10: 9 }; start n1; goal n10; heuristic 0";
const PUZZLE: &str = "puzzle tiles; start \"- 2 / 1 3\"; goal \"1 2 / 3 -\"; heuristic manhattan";

pub fn grade(settings: &str, printed: &str) -> Ran {
    Project::new()
        .file("a.scn", format!("scenario \"a\" {{ {settings} }}"))
        .file("printed", printed)
        .scn("grade a.scn -- cat printed")
}

#[track_caller]
pub fn assert_marks(settings: &str, right: &[&str], wrong: &[&str]) {
    for (printed, status) in right.iter().map(|text| (text, 0)).chain(wrong.iter().map(|text| (text, 1))) {
        let ran = grade(settings, printed);
        assert_eq!(ran.status, Some(status), "{printed:?}\n{}", ran.all());
    }
}

#[test]
fn a_number_is_read_whole_and_the_last_counts() {
    let right =
        ["4", "4.0\r\n", "\u{feff}4", "Enter the map: 4", "debug 7\ndebug 9\n4\n", "\x1b[32m4\x1b[0m", "It costs 4."];
    assert_marks(
        &format!("{GRID}; output \"{{cost}}\"; expect cost == 4"),
        &right,
        &["14", "4.5", "-4", "4\n5", "1,004", "four", ""],
    );
    assert_marks(&format!("{GRID}; cost 300; output \"{{cost}}\"; expect cost == 1200"), &["1,200", "1.2e3"], &["200"]);
    assert_marks(
        &format!("{GRID}; cost sqrt(2); output \"{{cost}}\"; expect optimal"),
        &["5.65685", "5.656854249492381"],
        &["5.7", "6"],
    );
}

#[test]
fn a_form_ignores_spacing_and_letter_case() {
    let form = format!(
        "{GRID}; output \"Total cost: {{cost}}\\ntime: {{_}}\\ndepth: {{length}}\"; expect cost == 4 and length == 4"
    );
    assert_marks(
        &form,
        &["totalcost :4\r\nTIME: 0.1 s\r\n\r\nDepth:4\nbye 9"],
        &["Total cost: 4\ntime: 1\nmax_depth: 4", "cost 4"],
    );
    assert_marks(
        &format!("{GRID}; output \"{{cost}} {{length}}\"; cost 2; expect cost == 8 and length == 4"),
        &["seed 7\n8 4"],
        &["4 8"],
    );
    grade(&form, "cost 4").says("the output ends with\n").says("cost 4").says("Total cost: {cost}");
}

#[test]
fn without_a_form_lines_are_named_like_the_results() {
    let settings = format!("{GRID}; expect cost == 4; expect expanded == 8");
    assert_marks(
        &settings,
        &["cost: 4\nexpanded: 8", "Cost = 4, EXPANDED = 8", "{\"cost\": 4, \"expanded\": 8}"],
        &["cost: 4\nexpanded: 7", "4", "generated: 1"],
    );
    grade(&settings, "cost: 4").says("the answer does not give `expanded`");
    grade(&settings, "generated: 1").says("the answer does not give `cost` and `expanded`");
}

#[test]
fn a_list_may_have_any_punctuation() {
    let right = [
        "[(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]",
        "0,0 0,1 0,2 1,2 2,2",
        "(0,0) -> (0,1) -> (0,2) -> (1,2) -> (2,2)",
        "size 3 3\n0 0\n1 0\n2 0\n2 1\n2 2\n",
        "visiting 0 0\nvisiting 1 0\n[[0, 0],\n [1, 0], [2, 0],\n [2, 1], [2, 2]]",
        "0 0 1 0\n0 0; 1 0; 2 0; 2 1; 2 2",
    ];
    assert_marks(
        &format!("{GRID}; output \"{{path}}\"; expect optimal"),
        &right,
        &["0,0 1,0 2,0", "[]", "0,0 1,0 0,0 1,0 2,0 2,1 2,2"],
    );
    assert_marks(
        &format!("{GRID}; output \"{{moves}}\"; expect cost == 4"),
        &["['Right', 'Right', 'Down', 'Down']", "s s e e", "RRDD"],
        &["R D R D"],
    );
    assert_marks(
        &format!("{GRAPH}; output \"{{path}}\"; expect cost == 5"),
        &["n1 -> New York -> n10", "['n1', 'new york', 'n10']"],
        &["n1 n10"],
    );
    assert_marks(
        &format!("{PUZZLE}; output \"{{path}}\"; expect length == 2"),
        &["0 2\n1 3\n---\n1 2\n0 3\n---\n1 2\n3 0"],
        &["0 2 1 3\n1 2 3 0"],
    );
}

#[test]
fn a_path_is_replayed() {
    let settings = format!("{GRID}; output \"{{cost}}\\n{{path}}\"; expect cost == 4");
    grade(&settings, "4\n0,0 0,1 0,2 1,2 2,2").exits(0);
    grade(&settings, "4\n0,0 0,1 1,1 1,2 2,2").exits(1).says("step 2, from (0, 1) to (1, 1), runs into a wall");
    grade(&settings, "4\n0,0 0,1 0,0 0,1 0,2 1,2 2,2")
        .exits(1)
        .says("gives 4 for `cost`, but that of its own path is 6");
    grade(&format!("{settings}; expect moves == [E, E, S, S]"), "4\n0,0 0,1 0,2 1,2 2,2").exits(1);
}

#[test]
fn the_form_for_no_path_is_tried_first() {
    let form = "heuristic 0; output \"{cost}\" else \"-1\"";
    assert_marks(&format!("grid \"S#G\"; {form}; expect not solved"), &["-1", "-1.0\n"], &["2", "-10", ""]);
    assert_marks(&format!("grid \"S.G\"; {form}; expect cost == 2"), &["2"], &["-1"]);
}

#[test]
fn a_trace_is_compared_by_its_values() {
    let settings = format!(
        "{PUZZLE}; output \"{{trace}}\"; expect trace == \"- 2\\n1 3\\n0 | 2\\n#1\\n1 2\\n- 3\\n1 | 1\\n#2\\n1 2\\n3 -\\n2 | 0\\n#3\""
    );
    let loose = "Start?\r\n| 0 | 2 |\r\n| 1 | 3 |\r\ng=0 h=2.0\r\nstep 1\r\n-----\r\n1 2\n_ 3\n1  1\n(2)\n\n\n1 2\n3 .\n2 0\n3\nDone";
    assert_marks(&settings, &[loose], &["nothing"]);
    grade(&settings, &loose.replace("1  1", "1  4")).exits(1).says("step 2 has the right state, but a wrong value");
    grade(&settings, loose.split("\n\n\n").next().unwrap()).exits(1).says("stops after 2 expansions");
}

#[test]
fn a_missing_list_is_not_an_empty_one() {
    let both = "graph { S -> A; A -> G }; start S; goal G; heuristic 0; output \"{order}\\n{path}\"; expect optimal";
    assert_marks(both, &["[S, A, G]\n[S, A, G]\n", "S A G\nS A G\nTook 3\n"], &["[S, A, G]\n[]\n"]);
    let shut = "grid \"S#G\"; heuristic 0; expect not solved";
    assert_marks(shut, &["path: []", "moves: ()"], &["path:\n"]);
    let form = "output \"{cost}\\n{path}\"";
    assert_marks(&format!("{shut}; {form}"), &["0\n[]"], &["2\n", "2\n[(0, 0), (1, 0), (2, 0)]\nexpanded 3\n"]);
    assert_marks(
        &format!("{GRID}; goal \"S\"; output \"{{cost}}\\n{{moves}}\"; expect optimal"),
        &["0\n", "0\n{}"],
        &["0\nE"],
    );
    assert_marks(&format!("{GRID}; expect cost == 4"), &["Enter file path:\ncost: 4\ntrace: off"], &["trace: off"]);
}

#[test]
fn a_space_separates_nodes_unless_it_is_in_a_name() {
    let graph = "graph { S -> A; A -> B; B -> G; S -> AB: 9; AB -> G; S -> G1 }; start S; goal G; heuristic 0";
    assert_marks(&format!("{graph}; output \"{{path}} {{cost}}\"; expect optimal"), &["S A B G 3"], &["S AB G 10"]);
    let numbered = "graph { 1 -> 2; 2 -> 3; 3 -> 12 }; start 1; goal 3; heuristic 0; output \"{path}\"; expect optimal";
    assert_marks(numbered, &["1 2 3"], &["1 2 3 99"]);
    grade(numbered, "1 3").says("it was read as [1, 3]");
}

#[test]
fn a_word_in_a_sentence_is_no_list() {
    let graph = "graph { S -> A; A -> G }; start S; goal G; heuristic 0; output \"{path}\"; expect optimal";
    assert_marks(graph, &["S A G\nFound a path", "Using A*\nS\nA\nG"], &["Found a path"]);
    let right =
        ["RRDD\nTime: 0.01s", "eess\nsee you", "Solution: RRDD", "[Move.RIGHT, Move.RIGHT, Move.DOWN, Move.DOWN]"];
    assert_marks(&format!("{GRID}; output \"{{moves}}\"; expect optimal"), &right, &[]);
    let diagonal = "grid \"S.\\n.G\"; moves east, south, southeast; heuristic 0; output \"{moves}\"; expect optimal";
    assert_marks(diagonal, &["south-east", "SOUTH_EAST"], &["south east"]);
}

#[test]
fn labels_and_rules_do_not_hide_values() {
    let graph = "graph { S -> G }; start S; goal G; heuristic 0; output \"{trace}\"; expect order == [S, G]";
    assert_marks(graph, &["#1 S: g 0 h 0\n#2 G: g 1 h 0", "step1 S g0 h0\nstep2 G g1 h0"], &[]);
    let boards = "- 2\n1 3\n- -\n0 2\n#1\n1 2\n- 3\n- -\n1 1\n#2\n1 2\n3 -\n- -\n2 0\n#3";
    assert_marks(&format!("{PUZZLE}; output \"{{trace}}\"; expect expanded == 3"), &[boards], &[]);
    assert_marks(
        &format!("{PUZZLE}; output \"{{path}}\"; expect optimal"),
        &["- 2\n1 3\n- -\n1 2\n- 3\n- -\n1 2\n3 -"],
        &[],
    );
    assert_marks(
        &format!("{GRID}; output \"{{cost}},{{_}}\"; expect cost == 4"),
        &["4,144,7", "\x1b[?25l4,1\x1b[?25h"],
        &[],
    );
}

#[test]
fn a_path_by_states_may_take_either_of_two_edges() {
    let graph = "graph { S -> A: 5 as slow; S -> A: 1 as fast; A -> G }; start S; goal G; search breadth_first";
    assert_marks(
        &format!("{graph}; output \"{{path}} {{cost}}\"; expect cost == 6"),
        &["S A G 6"],
        &["S A G 2", "S A G 3"],
    );
}
