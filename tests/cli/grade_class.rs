//! A real class: the instructor's files, several languages, time limits, and the platforms' reports.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::project::*;

const THREE_RUNS: &str = "scenario \"a\" { grid \"S.G\"; heuristic 0; output \"{cost}\"; expect cost == 2
    case \"1\" { arguments \"1\" }; case \"2\" { arguments \"2\" }; case \"3\" { arguments \"3\"; hidden true; points 2 } }";

fn course(settings: &str) -> Project {
    Project::new().file("scenarios/a.scn", THREE_RUNS).file("scn.toml", format!("[grade]\n{settings}\n"))
}

#[test]
fn the_instructors_files_lie_over_each_copy() {
    let project = course("files = [\"staff/main.sh\", \"support\"]\ncommand = \"sh main.sh\"")
        .file("staff/main.sh", ". ./solve.sh; solve $(cat lib/one)")
        .file("support/lib/one", "1")
        .file("class/honest/solve.sh", "solve() { echo $(($1 + 1)); }")
        .file("class/honest/lib", "a file where the folder goes")
        .file("class/own_main/main.sh", "echo 2")
        .file("class/own_main/solve.sh", "solve() { echo 9; }");
    project.scn("grade --submissions class --format csv").says("honest,4,4").says("own_main,0,4");
    project.scn("grade --submission class/own_main").exits(1);
    assert_eq!(project.read("class/own_main/main.sh"), "echo 2");
    project.scn("grade --submission class/honest --output staff/main.sh").exits(2).says("this command reads that file");
    course("files = \"gone.py\"").scn("grade -- true").exits(2).says("cannot read `gone.py`, which `files` names");
}

#[test]
fn each_submission_is_run_in_its_own_language() {
    let languages = "[[grade.language]]\nwhen = \"*.rs\"\nbuild = \"rustc -o solve solve.rs\"\ncommand = \"./solve\"
        [[grade.language]]\nwhen = [\"*.py\", \"*.pyw\"]\ncommand = \"python3 solve.py\"
        [[grade.language]]\nwhen = \"*.cob\"\ncommand = \"not-installed\"";
    let project = course(languages)
        .file("class/python/solve.py", "print(2)")
        .file("class/rust/solve.rs", "fn main() { println!(\"2\") }")
        .file("class/rust/plot.py", "")
        .file("class/zipped/inner/solve.py", "print(2)")
        .file("class/lost/solve.txt", "print(2)");
    let unknown = "the submission has no file like `*.rs`, `*.py`, `*.pyw` or `*.cob`";
    project
        .scn("grade --submissions class --format csv")
        .exits(1)
        .says("python,4,4")
        .says("rust,4,4")
        .says("zipped,4,4")
        .says(unknown);
    project.scn("grade --submissions class -- sh -c 'echo 2'").exits(0);
    project.write("class/cobol/solve.cob", "");
    project.scn("grade --submissions class").exits(2).says("cannot run `not-installed`");

    let faults = [
        ("[[grade.language]]\ncommand = \"a\"", "this language has no `when`"),
        ("[grade.language]\nwhen = \"a\"", "with two brackets"),
        ("[[grade.language]]\nwhen = \"[\"\ncommand = \"a\"", "this is no pattern"),
        ("[[grade.language]]\nwhen = \"a\"\ncommand = \"a\"\ndeadline = 3", "put it under `[grade]`"),
        ("hidden_visibility = \"never\"", "`after_due_date`"),
        ("deadline = 0", "more than 0"),
        ("explain = \"no\"", "`true` or `false`"),
    ];
    faults
        .into_iter()
        .for_each(|(settings, message)| drop(course(settings).scn("grade -- true").exits(2).says(message)));
}

#[test]
fn at_the_deadline_the_runs_that_are_left_fail() {
    let project = course("deadline = 2\ntimeout = 100").file("p.sh", "test $1 = 1 || sleep 100; echo 2");
    let ran = project.scn("grade -- sh p.sh").exits(1).says("still running at the submission's deadline");
    ran.says("not run: the deadline had passed").says("the deadline of 2 s").says("score: 1/4");
    project
        .scn("grade --deadline 0.5 --build 'sleep 100' -- sh p.sh")
        .says("the build was still running")
        .says("score: 0/4");
}

/// Starts `command`, and sends it `signal` once the second run has begun.
fn signalled(project: &Project, mut command: Command, signal: &str) -> Option<i32> {
    project.write("p.sh", "if [ $1 = 2 ]; then touch begun; until [ -e sent ]; do sleep 0.05; done; fi; echo 2");
    let mut grader = command.current_dir(project.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !project.path("begun").exists() && grader.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", grader.id())]).status().unwrap().success());
    if signal == "HUP" {
        project.write("sent", "");
    }
    grader.wait().unwrap().code()
}

#[test]
fn the_report_is_written_on_sigterm_and_nohup_keeps_grading_going() {
    let arguments = "grade --timeout 100 --format gradescope --output results.json -- sh p.sh";
    let results = |project: &Project| serde_json::from_str::<serde_json::Value>(&project.read("results.json")).unwrap();
    let project = course("");
    assert_eq!(signalled(&project, project.command(arguments), "TERM"), Some(130));
    assert_eq!((&results(&project)["score"], results(&project)["tests"].as_array().unwrap().len()), (&json!(1), 3));
    assert!(results(&project)["output"].as_str().unwrap().contains("grading was stopped"));

    let (project, mut nohup) = (course(""), Command::new("nohup"));
    nohup.arg(SCN).args(arguments.split(' '));
    assert_eq!(signalled(&project, nohup, "HUP"), Some(0));
    assert_eq!(results(&project)["score"], json!(4));
}

#[test]
fn each_platform_gets_its_own_report() {
    let project = course("hidden_visibility = \"after_published\"")
        .file("p.sh", "test $1 = 1 && echo 'x\nGrade :=>>x' || echo 2");
    let report = |format: &str| project.scn(&format!("grade --format {format} -- sh p.sh"));
    let tests = &report("gradescope").json()["tests"];
    assert_eq!([&tests[0]["visibility"], &tests[2]["visibility"]], ["visible", "after_published"]);
    let results = report("prairielearn").json();
    assert_eq!(json!([results["gradable"], results["score"]]), json!([true, 0.75]));
    assert_eq!(results["tests"][2], json!({ "name": "a / 3", "points": 2, "max_points": 2, "output": "" }));
    let lines = report("vpl").says("Grade :=>>x").ends("Grade :=>>3").out;
    assert_eq!(lines.lines().filter(|line| !line.starts_with("Comment :=>>")).count(), 1);

    project.scn("grade --submissions scenarios --format vpl -- true").exits(2).says("for one submission");
    project.write("scenarios/a.scn", "scenario {");
    assert_eq!(report("prairielearn").exits(2).json()["gradable"], json!(false));
    report("vpl").exits(2).says("tell your instructor").omits("Grade :=>>");
}

#[test]
fn runs_of_one_name_are_told_apart() {
    let project = course("").file("scenarios/b.scn", THREE_RUNS).file("class/one/p", "");
    let junit = project.scn("grade --submissions class --format junit -- sh -c 'echo 2'").exits(0).out;
    let document = roxmltree::Document::parse(&junit).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: std::collections::HashSet<_> =
        cases.map(|case| (case.attribute("classname"), case.attribute("name"))).collect();
    assert_eq!(names.len(), 6);
}

#[test]
fn copies_are_private_and_removed_and_without_room_for_them_nobody_is_scored() {
    let program =
        "ls -ld . | grep -q ^drwx------ && mkdir -p $1/inner && touch $1/inner/file && chmod 0 $1/inner $1 && echo 2";
    let project = course("").file("class/one/p.sh", program).file("scratch/kept", "");
    let with_scratch = |folder: &str| {
        Ran::of(project.command("grade --submissions class -- sh p.sh").env("TMPDIR", project.path(folder)))
    };
    with_scratch("scratch").exits(0);
    assert_eq!(project.path("scratch").read_dir().unwrap().count(), 1);
    with_scratch("missing").exits(2).says("set `TMPDIR`").says("nobody is scored").omits("(0/");
}

#[test]
fn a_timeout_shows_the_output_and_a_crash_both_ends_of_its_errors() {
    let project = course("").file("p.sh", "echo StackOverflowError >&2; seq 30000 | sed 's/^/  at f /' >&2; exit 1");
    project.scn("grade --filter 1 -- sh p.sh").says("StackOverflowError").says("at f 30000").omits("at f 99");
    project
        .scn("grade --filter 1 --timeout 2 -- sh -c 'echo half way; sleep 100'")
        .says("timed out")
        .says("ends with\n              half way");
}
