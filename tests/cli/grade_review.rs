//! Runs that are held for review, the reasons for lost marks, and scenarios that could not give a sure mark.

use serde_json::json;

use crate::grade_reading::grade;
use crate::project::*;

const ROAD: &str = "graph { S -> A: 1; A -> G: 2 }; start S; goal G; heuristic 0";

fn course(settings: &str) -> Project {
    Project::new().file("a.scn", format!("scenario \"a\" {{ {ROAD}; {settings} }}"))
}

fn feedback_cells(csv: &str) -> Vec<String> {
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().next_back().unwrap().to_string()).collect()
}

#[test]
fn every_report_says_why_a_run_is_held_and_what_it_would_earn() {
    let project = course("output \"Distance: {cost} km\"; points 5; expect optimal");
    let report = |format: &str| project.scn(&format!("grade a.scn --format {format} -- echo Distanc: 3 km")).exits(1);
    for format in ["terminal", "json", "junit", "csv", "gradescope", "prairielearn", "vpl"] {
        report(format).says("`Distanc` where the form has `Distance`").says("would earn 5");
    }
    report("terminal").says("HELD").says("print it in the words of the form").says("score: 0/5, and 5 more held");
    let run = &report("json").json()["runs"][0];
    assert_eq!(json!([run["status"], run["review"], run["score"]]), json!(["failed", true, 0]));
    let wrong = project.scn("grade a.scn --format json -- echo Distance: 4 km").exits(1).json();
    assert_eq!(wrong["runs"][0]["review"], json!(false));
}

#[test]
fn a_hidden_run_that_is_held_shows_nothing_that_was_printed() {
    let project = course("output \"Distance: {cost} km\"; hidden true; expect optimal");
    project.scn("grade a.scn -- echo Distanc: 3 secret").exits(1).says("words differ").omits("secret");
}

#[test]
fn a_class_lists_what_needs_a_look_and_every_lost_mark_has_its_reason() {
    let project = course("output \"Distance: {cost} km\"; expect optimal")
        .file("class/ann/p.py", "print('Distance: 3 km')")
        .file("class/bob/p.py", "print('Distanc: 3 km')")
        .file("class/cat/p.py", "print('Distance: 3 km'")
        .file("class/dan/p.py", "print('Distance: 4 km')");
    let ran = project.scn("grade a.scn --submissions class -- python3 p.py").exits(1);
    let to_review = ran.out.split_once("to review:\n").unwrap().1;
    assert!(to_review.starts_with("  bob: 1 run held, which would earn 1 more"), "{to_review}");
    assert!(["ann", "cat", "dan"].iter().all(|name| !to_review.contains(&format!("{name}:"))), "{to_review}");

    let cells = feedback_cells(&project.scn("grade a.scn --submissions class --format csv -- python3 p.py").out);
    assert_eq!(cells[0], "");
    assert!(
        cells[1].starts_with("to review: ") && cells[2].contains("SyntaxError") && cells[3].contains('4'),
        "{cells:?}"
    );

    project.write("scn.toml", "[grade]\nbuild = [\"sh\", \"-c\", \"echo 'p.c:1: error: no main' >&2; exit 1\"]");
    let cells = feedback_cells(&project.scn("grade a.scn --submissions class --format csv -- python3 p.py").out);
    assert!(cells.iter().all(|cell| cell.contains("error: no main")), "{cells:?}");
}

#[test]
fn full_marks_stay_when_probes_fail_but_are_flagged() {
    let scenario = "scenario \"a\" { grid \"S..\\n.#.\\n..G\"; heuristic manhattan; input \"{grid}\"
        output \"{cost}\" else \"-1\"; expect optimal }";
    let project = Project::new().file("a.scn", scenario).file("class/ann/p.sh", "echo 4");
    let grade = |flags: &str| project.scn(&format!("grade a.scn --submissions class --probe 10 {flags} -- sh p.sh"));
    grade("").exits(0).says("ann (1/1)").says("to review:\n  ann: it has full marks, but fails");
    assert!(feedback_cells(&grade("--format csv").out)[0].starts_with("to review: it has full marks, but fails"));
}

#[test]
fn the_encoding_of_an_output_costs_no_mark() {
    let utf_16: Vec<u8> = "\u{feff}cost: 3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for printed in [&b"Entr\xe9e?\ncost: 3\n"[..], &utf_16] {
        course("output \"cost: {cost}\"; expect optimal")
            .file("printed", printed)
            .scn("grade a.scn -- cat printed")
            .exits(0);
    }
}

#[test]
fn a_template_can_leave_out_the_last_line_end() {
    let program = "sh -c 'wc -c < in.txt'";
    let sent = |end: &str| course(&format!("input to \"in.txt\" \"END{end}\"; output \"{{cost}}\"; expect cost == 3"));
    sent("{no_line_end}").scn(&format!("grade a.scn -- {program}")).exits(0);
    sent("").scn(&format!("grade a.scn -- {program}")).exits(1).omits("has no line end");
    sent("{no_line_end}").scn("grade a.scn -- echo 9").exits(1).says("(the last line has no line end)");
    sent("{no_line_end}.").scn("grade a.scn -- true").exits(2).says("must be the last thing");
}

#[test]
fn a_file_with_nearly_the_right_name_is_named() {
    let project = course("output from \"output.txt\" \"{cost}\"; expect optimal");
    for name in ["Output.txt", "output", "ouput.txt"] {
        project.scn(&format!("grade a.scn -- sh -c 'echo 3 > {name}'")).exits(1).says(&format!("`{name}`"));
    }
}

#[test]
fn under_any_exit_a_wrong_answer_is_told_before_the_timeout() {
    let project = course("output \"{cost}\"; accept any_exit; expect cost == 3");
    let report = project.scn("grade a.scn --timeout 1 --format json -- sh -c 'echo 4; sleep 100'").exits(1).json();
    let first = report["runs"][0]["failures"][0]["message"].to_string();
    assert!(first.contains("is 4"), "{report:#}");
}

#[test]
fn a_result_that_depends_on_ties_is_the_instructors_error() {
    let open = "grid \"S...\\n....\\n...G\"; heuristic manhattan; accept any_ties";
    let weighted = "grid \"19\\n11\"; start (0, 0); goal (1, 1); cost to.value; search breadth_first; accept any_ties";
    for (settings, result) in [(open, "generated"), (weighted, "cost")] {
        let project = Project::new()
            .file("a.scn", format!("scenario \"a\" {{ {settings}; output \"{{{result}}}\"; expect {result} == ? }}"));
        project.scn("bless a.scn").exits(0);
        let ran = project.scn("grade a.scn -- echo 1").exits(2);
        ran.says(&format!("`{result}` depends on ties")).says("nobody is scored");
    }
    grade(&format!("{open}; output \"{{cost}}\"; expect cost == 5"), "5").exits(0);
}

#[test]
fn a_form_in_which_the_right_answer_is_misread_is_the_instructors_error() {
    let ran = grade(&format!("{ROAD}; output \"{{cost}}{{expanded}}\"; expect cost == 3; expect expanded == 3"), "3 3");
    ran.exits(2).says("own answer would not get full marks").says("33").says("nobody is scored");
}

#[test]
fn json_from_scn_check_is_a_right_answer() {
    let problems = [
        ROAD,
        "grid \"S.\\n.G\"; heuristic manhattan",
        "puzzle tiles; start \"- 2 / 1 3\"; goal \"1 2 / 3 -\"; heuristic manhattan",
        "grid \"S.G\"; state fuel = 3; next fuel = fuel - 1; allow fuel > 0; heuristic 0",
    ];
    for problem in problems {
        let settings = format!("{problem}; output json; expect optimal; expect path == ?; expect expanded == ?");
        let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {settings} }}"));
        project.scn("bless a.scn").exits(0);
        let mut results = project.scn("check a.scn --format json").exits(0).json()["runs"][0]["results"].take();
        project.write("printed", format!("thinking\n{results}\n"));
        project.scn("grade a.scn -- cat printed").exits(0);
        results["expanded"] = json!(99);
        project.write("printed", results.to_string());
        project.scn("grade a.scn -- cat printed").exits(1).says("99");
    }
}
