//! `scn export sheet`, and `scn run --format json`.

use std::collections::HashSet;
use std::process::Command;

use serde_json::json;

use crate::project::*;

const EXAM: &str = include_str!("../../scenarios/exam.scn");
const TRIANGLE: &str = "graph { S -> A: 1; S -> G: 5; A -> G: 2 }; heuristic { A => 2, else => 0 }; start S; goal G";
const ODD_NAMES: &str = r#"scenario "50% of R&D_1 {x} \\ $y$ <b>" {
    graph { "a_b" -> "50%"; "50%" -> "R&D"; "R&D" -> "\\end{document}"; "R&D" -- "[x](y)|*Iași*"; "R&D" -> "R&D"; "a_b" -> "北京" }
    start "a_b"; goal "[x](y)|*Iași*"; search breadth_first; expect length == 3
}"#;

fn markdown(text: &str) -> Project {
    let project = Project::new().file("a.scn", text);
    project.scn("export sheet a.scn --format markdown --output out").exits(0);
    project
}

fn sheet_of(body: &str) -> String {
    markdown(&format!("scenario \"a\" {{\n{body}\n}}")).read("out/sheets/a.md")
}

fn figure_texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().into()).collect()
}

#[test]
fn the_key_has_the_answers_and_the_sheet_has_none() {
    let project = markdown(EXAM);
    let (sheet, key) = (project.read("out/sheets/question-1.md"), project.read("out/keys/question-1-key.md"));
    for answer in [
        "**Answer:** S, A, C, B, D, E, G",
        "h falls from 7 at S to 3 at C, but that move costs only 3",
        "| 2 | C [3+3=6] | E [5+2=7], A [2+6=8], B [4+4=8] |",
        "| drop | B [1; 4] |",
    ] {
        assert!(key.contains(answer), "{answer}\n{key}");
    }
    assert!(!sheet.contains("Answer") && !sheet.contains("| 1 |"));
    // What the cases share is said once.
    for once in ["Is h admissible?", "comes first in the alphabet", "The goal counts as expanded", ".svg"] {
        assert_eq!(sheet.matches(once).count(), 1, "{once}\n{sheet}");
    }
    let svg = project.read("out/sheets/question-1.1.svg");
    assert!(figure_texts(&svg).contains(&"h=7".into()));
    let is_grey = |colour: &str| colour[..2] == colour[2..4] && colour[2..4] == colour[4..6];
    assert!(svg.split("\"#").skip(1).all(is_grey), "{svg}");
}

#[test]
fn every_convention_has_a_sentence_of_its_own() {
    let values = [
        "search astar|search uniform_cost|search greedy|search breadth_first|search depth_first|search ida_star",
        "search iterative_deepening|search beam 1|search beam 2|depth_limit 3",
        "ties lifo|ties low h|ties high h|ties low g|ties high g|ties low depth|ties high f|ties low h, lifo",
        "ties low state|ties high state|ties low path|ties high path|ties low move|ties high move|ties low g - h",
        "duplicates skip_when_taken|duplicates keep_first|duplicates replace|duplicates replace_in_place",
        "duplicates reopen|duplicates reached|duplicates allow|duplicates allow except parent|duplicates allow except path",
        "stop at_generation|stop after_ties|count_goal false|stop after_ties; count_goal false",
    ];
    let lines: Vec<&str> = values.iter().flat_map(|row| row.split('|')).collect();
    let scenario = |(index, line)| format!("scenario \"s{index}\" {{ {TRIANGLE}; {line}; expect expanded > 0 }}\n");
    let project = markdown(&lines.iter().enumerate().map(scenario).collect::<String>());
    let rules =
        |index: usize| project.read(&format!("out/sheets/s{index}.md")).split_once(".svg").unwrap().1.to_string();
    assert_eq!((0..lines.len()).map(rules).collect::<HashSet<_>>().len(), lines.len());
}

#[test]
fn an_order_that_a_student_could_not_guess_is_spelled_out() {
    let tied = "start S; goal G; search breadth_first; expect expanded == 4";
    let written = sheet_of(&format!("graph {{ S -> B; S -> A; A -> G }}; {tied}"));
    assert!(written.contains("in these orders (from S: B, A)"), "{written}");
    let by_code = sheet_of(&format!("graph {{ S -> a; S -> B; a -> G }}; ties low state; {tied}"));
    assert!(by_code.contains("in the order B, G, S, a"), "{by_code}");
}

#[test]
fn a_formula_is_shown_as_values_or_left_to_the_instructor() {
    let hill = "grid \"13\\n22\"; start (0, 0); goal (1, 1); heuristic 10 * manhattan; expect solved";
    let project =
        markdown(&format!("scenario \"a\" {{ {hill}; cost 50 + to.value - from.value; allow to.value > 1 }}"));
    assert!(project.read("out/sheets/a.md").contains("the cost of leaving the cell by that side"));
    let texts = figure_texts(&project.read("out/sheets/a.1.svg"));
    let of_kind =
        |start: &str| Vec::from_iter(texts.iter().filter(|text| text.len() > 1 && text.starts_with(start))).len();
    assert_eq!([of_kind("h="), of_kind("4") + of_kind("5")], [4, 6], "{texts:?}");
    assert!(["h=20", "52", "49"].iter().all(|text| texts.contains(&text.to_string())), "{texts:?}");

    let project = Project::new().file("a.scn", WINDY);
    project.scn("export sheet a.scn --format markdown --output out").exits(0).says("For the instructor");
    let sheet = project.read("out/sheets/windy-8-puzzle.md");
    assert!(
        sheet.contains("west costs 2, north costs 1") && sheet.contains("> **For the instructor:** say how h"),
        "{sheet}"
    );
}

#[test]
fn a_value_of_h_that_is_asked_for_is_not_on_the_figure() {
    let project = markdown("scenario \"a\" { grid \"S.G\"; heuristic manhattan; expect h(start) == 2 }");
    assert!(!project.read("out/sheets/a.1.svg").contains(">h="));
    assert!(project.read("out/keys/a-key.md").contains("What is h of the start?\n\n**Answer:** 2"));
}

#[test]
fn no_label_of_a_figure_lies_on_another() {
    let graph = "graph { S -- A: 3; S -- B: 2; S -- C: 4; A -- D: 4; A -- B: 2; B -- E: 3; B -- F: 5; C -- F: 3; D -- H: 2
        D -- E: 1; E -- H: 5; E -- I: 3; F -- I: 2; F -- J: 6; H -- K: 3; I -- K: 4; I -- J: 2; J -> G: 14; G -> J: 12; K -- G }";
    let project =
        markdown(&format!("scenario \"a\" {{ {graph}; start S; goal G; search uniform_cost; expect solved }}"));
    let svg = project.read("out/sheets/a.1.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let place = |node: roxmltree::Node| ["x", "y"].map(|name| node.attribute(name).unwrap().parse::<f64>().unwrap());
    let places: Vec<[f64; 2]> = document.descendants().filter(|node| node.has_tag_name("text")).map(place).collect();
    assert_eq!(places.len(), 12 + 20);
    for (index, [x, y]) in places.iter().enumerate() {
        assert!(
            places[..index].iter().all(|other| (other[0] - x).abs() > 14.0 || (other[1] - y).abs() > 14.0),
            "{svg}"
        );
    }
}

#[test]
fn hidden_runs_are_left_out_and_a_failing_file_gives_no_sheet() {
    let cases = "case \"open\" { expect cost == 3 }; case \"secret\" { hidden true; start A; expect cost == 2 }";
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {TRIANGLE}; {cases} }}"));
    project.scn("export sheet a.scn --output out").exits(0).says("left out 1 hidden run");
    assert!(!project.read("out/keys/a-key.tex").contains("secret"));
    project.scn("export sheet a.scn --filter secret --output none").exits(2).says("every run is hidden");
    project.write("a.scn", format!("scenario \"a\" {{ {TRIANGLE}; expect cost == 4 }}"));
    project.scn("export sheet a.scn --output none").exits(2).says("cost is 3, but 4 was expected");
    project.write(
        "a.scn",
        "scenario \"a\" { grid width 25 height 2; start (0, 0); goal (1, 1); heuristic 0; expect solved }",
    );
    project.scn("export sheet a.scn --output none").exits(2).says("a sheet has room for a map of 24 by 24");
    assert!(!project.path("none").exists());
}

#[test]
fn an_edited_sheet_is_not_lost() {
    let project = Project::new().file("a.scn", EXAM);
    project.scn("export sheet a.scn --output out").exits(0);
    project.scn("export sheet a.scn --output out --format markdown").exits(0);
    project.write("a.scn", EXAM.replace("Question 3", "Question 4").replace("\"Beam\"", "\"A beam\""));
    project
        .scn("export sheet a.scn --output out")
        .exits(0)
        .says("an earlier export has left `out/sheets/question-3.tex`");
    project.write("out/sheets/question-2.tex", "my own words");
    project.scn("export sheet a.scn --output out").exits(2).says("it has been edited");
    assert_eq!(project.read("out/sheets/question-2.tex"), "my own words");
    project.scn("export sheet a.scn --output out --force").exits(0);
}

#[test]
fn names_stay_text_in_markdown() {
    let key = markdown(ODD_NAMES).read("out/keys/50-of-r-d-1-x-y-b-key.md");
    assert!(key.starts_with(r"# 50% of R\&D\_1 {x} \\ \$y\$ \<b\>: key"), "{key}");
    assert!(key.contains(r"The goal is [x]\(y)\|\*Iași\*."), "{key}");
}

#[test]
fn pdflatex_compiles_each_file_alone_and_inside_an_exam() {
    let Some(()) = Command::new("pdflatex").arg("--version").output().is_ok().or_skip("there is no pdflatex") else {
        return;
    };
    let project = Project::new().file("a.scn", EXAM).file("b.scn", ODD_NAMES).file("c.scn", WINDY);
    project.scn("export sheet a.scn b.scn c.scn --output out").exits(0).says("shows a letter such as `北` by its code");
    let inputs = ["sheets/question-1", "keys/question-2-key", "keys/50-of-r-d-1-x-y-b-key", "keys/windy-8-puzzle-key"]
        .map(|name| format!("\\input{{out/{name}}}\n"));
    let preamble = "\\documentclass{article}\\usepackage{tikz}\\begin{document}";
    project.write("exam.tex", format!("{preamble}\n{}\\typeout{{THE END}}\\end{{document}}\n", inputs.concat()));
    let compile = |file: &str| {
        let mut command = Command::new("pdflatex");
        let output =
            command.args(["-interaction=nonstopmode", "-halt-on-error", file]).current_dir(project.path("")).output();
        let log = String::from_utf8_lossy(&output.unwrap().stdout).into_owned();
        assert!(log.contains("Output written on") && !log.contains("Overfull"), "{log}");
        log
    };
    compile("out/keys/question-1-key.tex");
    assert!(compile("exam.tex").contains("THE END"));
}

#[test]
fn run_gives_the_results_and_the_table_as_json() {
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {TRIANGLE} }}"));
    let plain = project.scn("run a.scn --format json").exits(0).json();
    assert_eq!(plain["runs"][0]["results"]["order"], json!(["S", "A", "G"]));
    assert_eq!((&plain["runs"][0]["results"]["cost"], plain["runs"][0].get("table")), (&json!(3), None));
    let table = &project.scn("run a.scn --format json --show frontier").exits(0).json()["runs"][0]["table"];
    let goal = |parent: &str, g: u32, depth: u32| json!({ "state": "G", "parent": parent, "g": g, "h": 0, "f": g, "depth": depth });
    assert_eq!(table["rows"][2]["frontier"], json!([goal("A", 3, 2), goal("S", 5, 1)]));
    assert_eq!((&table["rows"][2]["step"], &table["complete"]), (&json!(2), &json!(true)));
    let failed = project.scn("run a.scn --format json --set 'cost 1 / 0'").exits(2).json();
    assert!(failed["errors"][0]["message"].as_str().unwrap().contains("zero"), "{failed}");
    project.scn("run a.scn --format json --show g").exits(2);
}

#[test]
fn the_table_has_a_row_for_each_round() {
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {TRIANGLE}; search iterative_deepening }}"));
    project
        .scn("run a.scn --show frontier")
        .exits(0)
        .says("    1  S [0]          (empty)\nround  depth limit 1  S [0]\n");
}

#[test]
fn the_manuals_sheet_is_the_exams() {
    let project = markdown(EXAM);
    assert_eq!(
        project.read("out/sheets/question-1.1.svg"),
        std::fs::read_to_string(repository("docs/guides/exam.svg")).unwrap()
    );
    let page = std::fs::read_to_string(repository("docs/guides/sheets.md")).unwrap();
    let sheet = project.read("out/sheets/question-1.md");
    let quoted: Vec<&str> =
        page.lines().filter_map(|line| line.strip_prefix("> ")).filter(|line| !line.contains(".svg")).collect();
    assert!(quoted.len() > 8);
    for line in quoted {
        assert!(sheet.contains(line.trim_start_matches('#')), "{line}");
    }
}
