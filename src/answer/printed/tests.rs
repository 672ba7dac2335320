//! What is read from a text, before anything is marked.

use std::sync::Arc;

use super::*;
use crate::base::source::Source;
use crate::check::compile::Compiler;
use crate::check::matching::{OutputText, Printout, cleaned};
use crate::check::model::{Protocol, Results, Run};
use crate::host::Disk;
use crate::solve::world::Assets;

const GRAPH: &str = "graph { S -> A; A -> G; S -> \"New York\"; S -> n10 }; start S; goal G; heuristic 0";
const GRID: &str = "grid \"S..\\n..G\"; heuristic 0";
const PUZZLE: &str = "puzzle tiles; start \"- 2 / 1 3\"; goal \"1 2 / 3 -\"; heuristic 0";

fn with_run<T>(settings: &str, action: impl FnOnce(&Run, &Protocol) -> T) -> T {
    let source = Source::new("test.scn", format!("scenario \"a\" {{ {settings}; expect solved }}"));
    let suite = Compiler::new(Assets::new(Arc::new(Disk))).source(&source);
    let (run, protocol) = suite.entries[0].gradable().unwrap_or_else(|| panic!("{}", suite.all_errors()[0].message));
    action(run, protocol)
}

/// Such as `cost 2; path S, A, G`. A `?` stands for what is no state of the problem.
fn summary(run: &Run, answer: &Answer) -> String {
    let show = |state: &Option<_>| state.as_ref().map_or("?".into(), |state| run.problem.space.show(state));
    let list = |name: &str, items: Vec<String>| format!("{name} {}", items.join(", "));
    let mut parts = Vec::from_iter(answer.solved.map(|solved| format!("solved {solved}")));
    parts.extend(answer.numbers.iter().map(|(measure, number)| format!("{} {number}", measure.name())));
    parts.extend(answer.states.iter().map(|(measure, states)| list(measure.name(), states.iter().map(show).collect())));
    parts.extend(answer.moves.as_ref().map(|moves| list("moves", moves.iter().cloned().collect())));
    parts
        .extend(answer.trace.as_ref().map(|steps| list("trace", steps.iter().map(|step| show(&step.state)).collect())));
    parts.extend(answer.contradiction.clone());
    parts.join("; ")
}

/// Each row has a text, and the answer that counts in it or why there is none.
#[track_caller]
fn check(world: &str, output: &str, rows: &[(&str, &str)]) {
    let read = |run: &Run, protocol: &Protocol| -> Vec<String> {
        let read_one = |printed: &str| {
            let (text, reference) = (cleaned(printed), Results::new());
            let printout = Printout::new(OutputText::whole(&text), false);
            let readings = AnswerReader::new(run, protocol.form(), &reference, &printout).exact_readings();
            readings.and_then(|readings| readings[0].answer()).map_or_else(|why| why.why, |own| summary(run, &own))
        };
        rows.iter().map(|(printed, _)| read_one(printed)).collect()
    };
    for ((printed, wanted), read) in rows.iter().zip(with_run(&format!("{world}; {output}"), read)) {
        assert_eq!(read, *wanted, "{printed:?}");
    }
}

#[test]
fn colours_and_wrappers_are_no_part_of_an_answer() {
    assert_eq!(cleaned("\u{feff}\x1b[32m(np.int64(1), np.float64(−2.5))\r\nnp.True_"), "(1, -2.5)\nTrue");
    assert_eq!(cleaned("snp.x(1) np.pi"), "snp.x(1) np.pi");
}

#[test]
fn a_number_is_read_whole() {
    let no_number = "reading stopped on line 1, at `3`, where the form has a number";
    check(
        GRID,
        "output \"cost: {cost}\"",
        &[
            ("cost: 21.0", "cost 21.0"),
            ("cost: .5", "cost .5"),
            ("cost: 0,5", "cost 0.5"),
            ("cost: 1,200.5", "cost 1200.5"),
            ("cost: 1 200,5", "cost 1200.5"),
            ("cost: 3_000", "cost 3000"),
            ("cost: 3/2", "cost 1.5"),
            ("cost: 3:45", no_number),
        ],
    );
    check(GRID, "output \"{cost},{length}\"", &[("1,200", "cost 1; length 200"), ("1,200, 7", "cost 1200; length 7")]);
}

#[test]
fn words_must_be_the_forms_but_signs_and_case_need_not() {
    check(
        GRID,
        "output \"Total cost: {cost} km.\"",
        &[
            ("TOTAL_COST = 4km", "cost 4"),
            ("Total cost: 3 km\nTotal cost: 4 km", "cost 4"),
            ("Total cost: 4 miles", "reading stopped on line 1, at `miles`, where the form has `km.`"),
            ("nothing", "nothing in it has the form"),
        ],
    );
}

#[test]
fn a_list_has_one_layout() {
    let path = "path S, A, G";
    check(
        GRAPH,
        "output \"{path}\"",
        &[
            ("S A G", path),
            ("['S', 'A',\n 'G']", path),
            ("s\na\ng", path),
            ("Step 0: S\nStep 1: A\nStep 2: G", path),
            ("at S\nat A\nat G", path),
            ("Path -> S -> A -> G, cost 2", path),
            ("starting at S\nS A G\nfound a path", path),
            ("S, new york, n10", "path S, New York, n10"),
            ("[]", "solved false"),
            (
                "S -> G -> X",
                "reading stopped on line 1, at `X`, which is in the list, but is no state or move of this problem",
            ),
        ],
    );
}

#[test]
fn cells_boards_and_moves_are_items() {
    let cells = "path (0, 0), (1, 0)";
    check(
        GRID,
        "output \"{path}\"",
        &[("0 0 1 0", cells), ("[0][0] [1][0]", cells), ("(0,0) (9,9)", "path (0, 0), ?")],
    );
    let boards = "path - 2 / 1 3, 1 2 / - 3";
    let drawings =
        ["[[0, 2], [1, 3]]\n[[1, 2], [0, 3]]", "0213 1203", "  2\n1 3\n\n1 2\n  3", "x 2\n1 3\n---\n1 2\nx 3"];
    check(PUZZLE, "output \"{path}\"", &drawings.map(|drawing| (drawing, boards)));
    check(GRID, "output \"{moves}\"", &[("RRD", "moves R, R, D"), ("R R\nseen: 4", "moves R, R")]);
}

#[test]
fn steps_are_read_with_all_their_fields() {
    check(
        GRAPH,
        "output \"{each step}{from} to {to}{end}\"",
        &[
            ("S to A\nA to G", "path S, A, G"),
            ("from S to G\nS to A\nA to G", "path S, A, G"),
            ("S to A\nS to G", "path S, A, G; step 1 ends at A, but step 2 begins at S"),
        ],
    );
}

#[test]
fn a_trace_is_the_lines_with_the_values_of_print() {
    check(
        GRAPH,
        "print \"{state} {g}\"; output \"{trace}\\ncost: {cost}\"",
        &[
            ("go\nS g=0\n-----\nnode A, g is 1\ncost: 2", "cost 2; trace S, A"),
            ("cost: 2", "it has no step of a trace"),
        ],
    );
    check(
        GRAPH,
        "print \"{state}\"; output \"{trace}\\n{path}\"",
        &[("S\nA\nG\nS A G", "path S, A, G; trace S, A, G")],
    );
}

#[test]
fn a_map_gives_its_cells_in_the_order_of_their_numbers() {
    let order = "order (0, 0), (0, 1), (1, 0)";
    check(
        GRID,
        "output \"{order as grid}\"",
        &[
            ("0 2 .\n1 ## -1", order),
            ("+-+\n|1|3| |\n+-+\n|2| | |", order),
            ("0 1 .\n1 . .", "order ; the number 1 is on more than one cell of the map"),
        ],
    );
}

#[test]
fn the_form_for_no_path_gives_way_to_an_answer() {
    check(
        GRID,
        "output \"{cost}\" else \"-1\", \"no path\"",
        &[("-1", "solved false"), ("No path.", "solved false"), ("parent = -1\n4", "solved true; cost 4")],
    );
}

#[test]
fn without_a_form_an_exact_label_wins() {
    check(
        GRAPH,
        "cost 1",
        &[
            ("cost: 2\nheuristic cost: 0", "cost 2"),
            ("Cost = 2, path: S A G", "cost 2; path S, A, G"),
            ("2", "no line names a result"),
        ],
    );
}

#[test]
fn answers_go_to_cases_in_order() {
    let answers = |printed: &str| {
        with_run(&format!("{GRID}; output \"{{each case}}{{cost}}{{else}}none{{end}}\""), |run, protocol| {
            let way = assignments(&[run; 3], protocol.form(), printed).swap_remove(0);
            way.answers.iter().map(|answer| answer.map_or("", |own| own.text.trim())).collect::<Vec<_>>().join("|")
        })
    };
    assert_eq!(answers("1\nnone\n3"), "1|none|3");
    assert_eq!(answers("1 2 3"), "1|2|3");
    assert_eq!(answers("read 3 cases\n1\n2\n3\ntook 9 ms"), "1|2|3");
    assert_eq!(answers("1\noops\n3"), "1|oops|3");
    assert_eq!(answers("1\n2"), "1|2");
}
