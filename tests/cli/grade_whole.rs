//! An answer is read whole, or it is unreadable.

use crate::grade_reading::{assert_marks, grade};

const LINE: &str = "grid \"S.G\"; heuristic 0";
const GRAPH: &str = "graph { S -> A; A -> G }; start S; goal G; heuristic 0";
const TOWNS: &str = "graph { A -- B: 2; B -- C: 3; A -- C: 9 }; start A; goal C; heuristic 0";
const PUZZLE: &str = "puzzle tiles; start \"- 2 / 1 3\"; goal \"1 2 / 3 -\"; heuristic manhattan";

#[track_caller]
fn assert_unreadable(settings: &str, printed: &str, place: &str) {
    grade(settings, printed).exits(1).says("no answer could be read").says(place).omits("not legal");
}

#[test]
fn the_form_for_no_path_gives_way_to_a_real_answer() {
    let form = "heuristic 0; output \"{cost}\" else \"-1\"";
    let debugged = "parent of start = -1\n2\n";
    assert_marks(&format!("grid \"S.G\"; {form}; expect cost == 2"), &[debugged], &["cost: -1", "-1\n2"]);
    assert_marks(
        &format!("grid \"S#G\"; {form}; expect not solved"),
        &["cost: -1", "parent = -1\n-1.0", "-1\n7"],
        &[debugged],
    );
    let form = "heuristic 0; output \"{path}\" else \"0\"";
    assert_marks(&format!("grid \"SG\"; {form}; expect optimal"), &["(0,0) (1,0)"], &["0"]);
    assert_marks(&format!("grid \"S#G\"; {form}; expect not solved"), &["0", "0\nseen: (0,0)"], &["(0,0) (1,0) (2,0)"]);
}

#[test]
fn numbers_are_read_as_programs_print_them() {
    let costing =
        |cost: &str| format!("grid \"SG\"; heuristic 0; cost {cost}; output \"cost: {{cost}}\"; expect optimal");
    assert_marks(&costing("1200.5"), &["cost: 1,200.5", "cost: 1200,5"], &["cost: 200.5", "cost: 1,200"]);
    assert_marks(&costing("0.5"), &["cost: .5", "cost:.50", "cost: 5e-1"], &["cost: 5", "cost: -.5"]);
    assert_marks(&costing("5"), &["cost: 5,0"], &["cost: .5", "cost: 5,5"]);
    assert_marks(&costing("123456.7"), &["cost: 123457", "cost: 123456.7"], &["cost: 123456", "cost: 123456.3"]);
    assert_marks(&costing("1234567.8"), &["cost: 1.23457e+06"], &["cost: 1.23456e+06"]);
    assert_marks(&costing("2"), &["cost: np.float64(2.0)"], &["cost: np.float64(3.0)"]);
    let path = "[(np.int64(0), np.int64(0)), (np.int64(1), np.int64(0)), (np.int64(2), np.int64(0))]";
    assert_marks(&format!("{LINE}; output \"{{path}}\"; expect optimal"), &[path], &[]);
}

#[test]
fn a_deque_and_an_array_are_brackets() {
    let cells = "[array([0, 0]), array([1, 0]), array([2, 0])]";
    let right = ["deque([(0, 0), (1, 0), (2, 0)])", "array([[0, 0],\n       [1, 0],\n       [2, 0]])", cells];
    let wrong = ["deque([])", "deque([None, (0, 0), (1, 0), (2, 0)])", &cells.replace("array([1, 0]), ", "")];
    for (form, label) in [("{path}", ""), ("Path: {path}", "Path: ")] {
        for (printed, status) in right.map(|list| (list, 0)).into_iter().chain(wrong.map(|list| (list, 1))) {
            grade(&format!("{LINE}; output \"{form}\"; expect optimal"), &format!("{label}{printed}")).exits(status);
        }
    }
    assert_unreadable(
        &format!("{LINE}; output \"{{path}}\"; expect optimal"),
        &cells.replace(")]", "), None]"),
        "`None`",
    );
    let nodes = "path: deque(['S', 'A', 'G'])";
    assert_marks(&format!("{GRAPH}; expect optimal"), &[nodes], &[&nodes.replace("'A', ", "")]);
    assert_marks(&format!("{GRAPH}; output \"path: deque({{path}})\"; expect optimal"), &[nodes], &[]);
}

#[test]
fn a_wrong_answer_among_several_is_pointed_out() {
    let settings = format!("{LINE}; output \"{{cost}}\"; expect optimal");
    grade(&settings, "2\nTime: 0.01 s\n").exits(1).says("was read on line 2").says("Time: 0.01 s");
    grade(&settings, "The cost is 3\n").exits(1).omits("was read on line");
    grade(&format!("{settings}; hidden true"), "2\nTime: 0.01 s\n").exits(1).omits("Time");
}

#[test]
fn an_item_that_the_lists_own_punctuation_joins_is_in_the_list() {
    let settings = format!("{GRAPH}; output \"{{path}}\"; expect optimal");
    let right = [
        "The path is S A G",
        "S -> A -> G (cost 2)",
        "S, A, G, cost: 2",
        "(['S', 'A', 'G'], 2)",
        "Path -> S -> A -> G",
        "S; A; G;\nDone",
    ];
    assert_marks(&settings, &right, &[]);
    let strays = [
        ("S -> A -> G -> X", "`X`"),
        ("[None, S, A, G]", "`None`"),
        ("The path is None -> S -> A -> G", "`None`"),
        ("['S', 'A', 'G', 'G2']", "`G2`"),
        ("[S A G nil]", "`nil`"),
        ("[\n  \"S\",\n  \"A\",\n  \"G\",\n  \"X\"\n]", "`X`"),
        ("S -> X -> A -> G", "`X`"),
    ];
    strays.into_iter().for_each(|(printed, item)| assert_unreadable(&settings, printed, item));
    assert_unreadable(&format!("{LINE}; output \"{{moves}}\"; expect optimal"), "['teleport', 'E', 'E']", "`teleport`");
    assert_unreadable(&format!("{LINE}; output \"{{path}}\"; expect optimal"), "[(0,0), (1,0), (2,0), None]", "`None`");
    assert_marks(&format!("{GRAPH}; output \"{{path}}, {{_}}\"; expect optimal"), &["S, A, G, found"], &[]);
}

#[test]
fn a_number_in_an_items_own_brackets_is_in_the_list() {
    let jugs = "state jug = [0, 0]; move fill(i in 0..1) { next jug[i] = 1 }; goal when jug[0] == 1; heuristic 0";
    for world in ["grid \"SG\"; heuristic 0", jugs] {
        let settings = format!("{world}; output \"{{path}}\"; expect optimal");
        assert_marks(&settings, &["(0, 0) (1, 0) 5", "5 (0, 0) -> (1, 0)", "([[0, 0], [1, 0]], 5)"], &[]);
        for printed in ["(0, 0) (1, 0, 5)", "[0, 0] -> [1, 0, 5]", "(5, 0, 0) (1, 0)"] {
            grade(&settings, printed).exits(1);
        }
    }
}

#[test]
fn an_exact_label_wins_and_must_be_readable() {
    let settings = format!("{LINE}; expect cost == 2");
    let right = [
        "cost: 2\nheuristic cost: 0",
        "total cost: 2",
        "cost: 2\nmoves: 2\norder: fifo",
        "path: ...\npath: 0,0 1,0 2,0",
    ];
    assert_marks(&settings, &right, &["cost: 3\nheuristic cost: 2", "cost: 2\ncost: inf"]);
    assert_unreadable(&settings, "cost: 2\npath: <generator object>", "`generator`");
    assert_marks("grid \"S#G\"; heuristic 0; expect not solved", &["solved: false\npath: None\ncost: inf"], &[]);
}

#[test]
fn part_of_a_path_is_never_called_illegal() {
    let legs = "A to B, 2 km\nB to C, 3 km\n";
    let routed = format!("{TOWNS}; output \"Route:\\n{{path}}\"; expect optimal");
    grade(&routed, &format!("Route:\n{legs}")).says("on line 2, at `to`").says("B to C, 3 km").says("{path}");
    assert_unreadable(&routed, &format!("Route:\n{legs}"), "A to B, 2 km\n                ^");
    assert_unreadable(&format!("{TOWNS}; output \"{{path}}\"; expect optimal"), legs, "line 2");
    assert_unreadable(&format!("{LINE}; output \"{{moves}}\"; expect optimal"), "right then right", "`then`");
    assert_unreadable(&format!("{LINE}; output \"{{path}} {{cost}}\"; expect optimal"), "0,0 1,0 2 0", "line 1");
    assert_unreadable(
        &format!("{GRAPH}; output \"{{order}}\\n{{path}}\"; expect optimal"),
        "S A G\n",
        "a list of states",
    );
    grade(&routed, "Route:\nA B\n").says("it ends at B, which is not a goal");
}

#[test]
fn boards_that_lack_a_number_are_not_read_out_of_step() {
    let boards = "B 2\n1 3\n\n1 2\nB 3\n\n1 2\n3 B\n";
    for form in ["{path}", "{each state}{state}{end}"] {
        let settings = format!("{PUZZLE}; output \"{form}\"; expect optimal");
        for blank in ["_", "*", " "] {
            assert_marks(&settings, &[&boards.replace('B', blank)], &[]);
        }
        assert_unreadable(&settings, "0 2\n1 3\n\n1 2\n1 3\n\n1 2\n3 0\n", "on line 4");
    }
}

#[test]
fn numbered_headings_do_not_end_a_list() {
    let settings = format!("{PUZZLE}; output \"{{path}}\"; expect optimal");
    let headed = |headings: [&str; 3]| {
        format!("{}\n0 2\n1 3\n{}\n1 2\n0 3\n{}\n1 2\n3 0\n", headings[0], headings[1], headings[2])
    };
    let right = [
        ["Step 1:", "Step 2:", "Step 3:"],
        ["--- Move 0 ---", "--- Move 1 ---", "--- Move 2 ---"],
        ["Initial board", "Step 1: slide 1 up", "Step 2: slide 3 left"],
        ["#1", "#2", "#3"],
    ];
    assert_marks(
        &settings,
        &right.map(headed).each_ref().map(String::as_str),
        &["Step 1:\n0 2\n1 3\nStep 2:\n1 2\n3 0"],
    );
    grade(&settings, &headed(["first", "then", "last"])).exits(1).says("held for review").says("other words or lines");
    assert_marks(
        &format!("{LINE}; output \"{{moves}}\"; expect optimal"),
        &["1. right\n2. right"],
        &["1. right\n2. up"],
    );
    assert_marks(&format!("{GRAPH}; output \"{{path}}\"; expect optimal"), &["Try 1: S A\nTry 2: S A G"], &[]);
}

#[test]
fn a_long_answer_is_read_to_its_end() {
    // Breadth first on an open map goes through the diagonals in turn.
    let diagonal = |sum: i32| (0..150).map(move |y| (sum - y, y)).filter(|(x, _)| (0..150).contains(x));
    let order: Vec<(i32, i32)> = (0..299).flat_map(diagonal).collect();
    let settings = format!(
        "grid width 150 height 150; start (0, 0); goal (149, 149); moves east, south; search breadth_first
        output \"{{order}}\\ncost: {{cost}}\"; expect cost == 298; expect order == {order:?}"
    );
    let printed = format!("{order:?}\ncost: 298\n");
    assert_marks(&settings, &[&printed], &[&printed.replace("(149, 148), ", "")]);
}

#[test]
fn each_step_of_a_trace_has_its_true_h_even_if_only_the_count_is_expected() {
    let settings = "grid \"S.\\n#G\"; heuristic manhattan; output \"{trace}\"; expect expanded == 3";
    let trace = "#1 (0, 0) g=0 h=2\n#2 (1, 0) g=1 h=1\n#3 (1, 1) g=2 h=0\n";
    assert_marks(settings, &[trace, &trace.replace("g=1", "g=7")], &[&trace.replace("(1, 0)", "(5, 0)")]);
    grade(settings, &trace.replace("h=1", "h=4")).exits(1).says("step 2 has a wrong h: that of (1, 0) is 1");
    grade(settings, &trace.replace("(1, 0)", "(0, 1)")).exits(1).says("which is a wall");
}

#[test]
fn any_ties_forgives_the_paths_that_the_search_could_find() {
    let graph = "graph { S -> A: 5; S -> B: 6; A -> G; B -> G; S -> C; C -> D; D -> G }; start S; goal G
        accept any_ties; output \"{path}\"";
    for expected in ["length == 2", "path == [S, A, G]", "cost == 6"] {
        assert_marks(&format!("{graph}; search breadth_first; expect {expected}"), &["S A G", "S B G"], &["S C D G"]);
    }
    let greedy = format!("{graph}; search greedy; heuristic 0; expect path == [S, A, G]");
    grade(&greedy, "S A G").exits(2).says("`path` depends on ties").says("another tie-break gives [S, C, D, G]");
    let misled = format!("{graph}; heuristic {{ C => 99, else => 0 }}; expect path == [S, A, G]");
    grade(&misled, "S A G").exits(0).says("warning: a.scn:2").says("forgives no other path");
    grade(&misled, "S C D G").exits(1);
    crate::project::check_scenario(&misled).exits(0).says("forgives no other path");
    grade(&format!("{graph}; heuristic 0; expect optimal"), "S C D G").exits(0).omits("warning");
}
