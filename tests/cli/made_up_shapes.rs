//! A made-up problem keeps whatever all the examples share and the input does not say.
#![cfg(unix)]

use std::collections::BTreeSet;

use crate::project::*;

/// Logs its input, and gives a wrong answer, so that a probe is shrunk too.
const LOGGER: &str = "cat >> log; echo '=' >> log; echo 999";

/// One case for each of `examples`.
fn file(rules: &str, examples: &[&str]) -> String {
    let case = |(index, example)| format!("case \"{index}\" {{ {example} }}\n");
    let cases: String = examples.iter().enumerate().map(case).collect();
    format!("scenario \"a\" {{ {rules}\noutput \"{{cost}}\"; expect optimal\n{cases}}}")
}

/// The input of every run, fresh run, probe, shrunk probe and generated scenario.
fn all_inputs(file: &str) -> Vec<String> {
    let project = Project::new().file("a.scn", file);
    let logger = LOGGER.replace("log", project.path("log").to_str().unwrap());
    project.write("p.sh", logger);
    project.scn("grade a.scn --fresh 8 --seed s --probe 5 -- sh p.sh").exits(1).says("smallest failing problem");
    project.scn("generate a.scn --count 5 --output new.scn").says("wrote new.scn");
    project.scn("grade new.scn --no-explain -- sh p.sh").exits(1);
    project.read("log").split_terminator("=\n").map(String::from).collect()
}

/// The width and the height of each map.
fn map_sizes(input: &str, maps: &[&str]) -> BTreeSet<(usize, usize)> {
    // A number that depends on both sides tells a program neither.
    let rules = format!("search breadth_first; input \"{input}\\n{{100 * width + height}}\"");
    let examples: Vec<String> = maps.iter().map(|map| format!("grid \"{map}\"")).collect();
    let inputs = all_inputs(&file(&rules, &examples.iter().map(String::as_str).collect::<Vec<_>>()));
    let both = inputs.iter().map(|input| input.lines().last().unwrap().parse::<usize>().unwrap());
    both.map(|both| (both / 100, both % 100)).collect()
}

const SQUARE: &str = r".S.#.\n.#...\n...#.\n.#G..\n.....";
const SMALL_SQUARE: &str = r".S.#\n.#..\n..G.\n....";
const OBLONG: &str = r".S.#..\n.#...G\n...#..";
const TALLER: &str = r".S.#..\n.#...G\n...#..\n......";

#[test]
fn square_maps_stay_square_unless_both_sides_are_sent() {
    for input in [r"{width}\n{grid}", r"{height}\n{grid}", "{grid}", r#"{width} {grid:\"\"}"#] {
        let sizes = map_sizes(input, &[SQUARE]);
        assert!(sizes.len() > 2 && sizes.iter().all(|(width, height)| width == height), "{input}: {sizes:?}");
    }
    assert!(map_sizes(r"{width} {height - 1}\n{grid}", &[SQUARE]).iter().any(|(width, height)| width != height));
}

#[test]
fn a_map_on_one_line_keeps_what_a_program_needs_to_cut_it_into_rows() {
    let one_line = r#"{grid:\"\"}"#;
    assert_eq!(map_sizes(one_line, &[SQUARE]), [(5, 5)].into());
    assert!(map_sizes(one_line, &[SQUARE, SMALL_SQUARE]).iter().all(|(width, height)| width == height));
    let sizes = map_sizes(one_line, &[OBLONG, TALLER]);
    assert!(sizes.len() > 2 && sizes.iter().all(|(width, _)| *width == 6), "{sizes:?}");
}

#[test]
fn the_side_that_is_not_sent_stays_if_the_examples_share_it() {
    let sizes = map_sizes(r"{width}\n{grid}", &[OBLONG]);
    assert!(sizes.len() > 2 && sizes.iter().all(|(_, height)| *height == 3), "{sizes:?}");
    assert!(map_sizes(r"{width}\n{grid}", &[OBLONG, TALLER]).iter().any(|(_, height)| *height < 3));
}

#[test]
fn markers_in_the_corners_stay_there() {
    let ringed = r"%%%%%%%\n%.   .%\n%  P  %\n% %%  %\n%.   .%\n%%%%%%%";
    for (map, ring) in [(ringed, 1), (r".___.\n__P__\n_%%__\n.___.", 0)] {
        let rules = "walls \"%\"; start \"P\"; goal all \".\"; search breadth_first; input \"{grid}\"";
        let inputs = all_inputs(&file(rules, &[&format!("grid \"{map}\"")]));
        assert!(BTreeSet::from_iter(&inputs).len() > 12);
        for input in inputs {
            let rows: Vec<&[u8]> = input.lines().map(str::as_bytes).collect();
            let (right, bottom) = (rows[0].len() - 1 - ring, rows.len() - 1 - ring);
            let corners = [rows[ring][ring], rows[ring][right], rows[bottom][ring], rows[bottom][right]];
            assert_eq!((corners, input.matches('.').count()), ([b'.'; 4], 4), "{input}");
        }
    }
}

#[test]
fn a_graph_has_as_many_nodes_as_the_one_count_that_is_sent_says() {
    let rules = r#"search uniform_cost; input "{len(written_edges)}\n{each e in written_edges}{e.from} {e.to} {e.weight}{end}\n{start} {goal}""#;
    let tree = "A -- B: 2; B -- C: 3; B -- D: 1; D -- E: 4; E -- F: 2";
    for (edges, fewer) in [(tree.to_string(), 1), (format!("{tree}; F -- A: 9"), 0)] {
        let inputs = all_inputs(&file(rules, &[&format!("graph {{ {edges} }}; start A; goal F")]));
        let nodes = |input: &String| {
            input.split_whitespace().filter(|word| word.parse::<f64>().is_err()).collect::<BTreeSet<_>>().len()
        };
        assert!(inputs.iter().map(nodes).collect::<BTreeSet<_>>().len() > 2);
        for input in &inputs {
            assert_eq!(input.lines().count() - 2, nodes(input) - fewer, "{input}");
        }
    }
}

#[test]
fn a_list_keeps_the_length_of_all_examples_unless_that_is_sent() {
    let lengths = |input: &str| -> BTreeSet<usize> {
        let rules = format!(
            "move flip(k in 2..len(pile)) {{ next pile = reverse(pile[:k]) + pile[k:] }}
            goal when pile == sorted(pile); search breadth_first; input \"{input}\""
        );
        let inputs = all_inputs(&format!(
            "scenario \"a\" {{ state pile = [2, 4, 1, 5, 3]\n{rules}; output \"{{cost}}\"; expect optimal }}"
        ));
        inputs.iter().map(|input| input.lines().last().unwrap().split(' ').count()).collect()
    };
    assert_eq!(lengths("{pile}"), [5].into());
    assert!(lengths(r"{len(pile)}\n{pile}").len() > 1);
}
