//! `question`: points for groups of runs.

use crate::project::*;

/// Run `n` costs `n`, and the program prints what `answers` has on line `n`.
fn course(blocks: &str, settings: &str, answers: &str) -> Project {
    let text = format!(
        "{blocks}\nscenario \"run {{n}}\" for n in 1..6 {{ grid width 9 height 1; start (0, 0); goal (n, 0); heuristic 0
          arguments \"{{n}}p\", \"answers\"; output \"cost {{cost}}\"; expect cost == n; {settings} }}"
    );
    let answers: String = answers.split(',').map(|answer| format!("{answer}\n")).collect();
    Project::new()
        .file("a.scn", text)
        .file("answers", answers)
        .file("scn.toml", "[grade]\ncommand = \"sed -n\"\nexplain = false")
}

const BLOCKS: &str =
    "question \"q0\" { points 3 }\nquestion \"q1\" { points 4; partial true }\nquestion \"q2\" { needs \"q0\" }";
const IN_PAIRS: &str = "question \"q{floor((n - 1) / 2)}\"; points n";

fn wrong_at(runs: &[usize]) -> String {
    (1..=6).map(|n| format!("cost {}", if runs.contains(&n) { 0 } else { n })).collect::<Vec<_>>().join(",")
}

#[test]
fn a_question_is_all_or_nothing_or_a_share_or_a_sum() {
    for (wrong, row) in
        [(&[][..], "18,18,6,0,3,4,11"), (&[1], "4,18,5,1,0,4,0"), (&[4, 5], "10.714286,18,4,2,3,1.714286,6")]
    {
        let ran = course(BLOCKS, IN_PAIRS, &wrong_at(wrong)).scn("grade a.scn --format csv");
        ran.says("submission,score,max_score,passed,failed,q0,q1,q2,feedback").says(&format!(".,{row},"));
    }
}

#[test]
fn every_report_has_the_questions() {
    let project = course(BLOCKS, IN_PAIRS, &wrong_at(&[1]));
    let report = |format: &str| project.scn(&format!("grade a.scn --format {format}")).exits(1);
    report("terminal")
        .says("FAIL  question q0 (0/3): 1 of 2 runs passed, and all must")
        .says("q2 (0/11): it needs full marks on `q0`");
    report("vpl").says("question q1 (4/4)").ends("Grade :=>>4");
    report("junit").says("name=\"question q1\"");
    let json = report("json").json();
    assert_eq!((&json["questions"][1]["score"], &json["runs"][2]["question"]), (&4.into(), &"q1".into()));
    let gradescope = report("gradescope").json();
    let sum = |field: &str| {
        gradescope["tests"].as_array().unwrap().iter().filter_map(|test| test[field].as_f64()).sum::<f64>()
    };
    assert_eq!((sum("score"), sum("max_score"), &gradescope["score"]), (4.0, 18.0, &4.into()));
    let prairielearn = report("prairielearn").json();
    assert!((prairielearn["score"].as_f64().unwrap() - 4.0 / 18.0).abs() < 1e-6);
    assert_eq!(prairielearn["tests"][0]["name"], "question q0");
}

#[test]
fn gradescope_hides_a_question_whose_score_tells_of_a_hidden_run() {
    let report = course(BLOCKS, &format!("{IN_PAIRS}; hidden n == 2"), &wrong_at(&[]))
        .scn("grade a.scn --format gradescope")
        .json();
    let visibilities: Vec<&str> = (0..5).map(|index| report["tests"][index]["visibility"].as_str().unwrap()).collect();
    assert_eq!(visibilities, ["hidden", "visible", "hidden", "visible", "hidden"]);
}

#[test]
fn a_held_run_says_what_its_questions_would_earn() {
    let answers = wrong_at(&[]).replace("cost 1", "price 1");
    course(BLOCKS, IN_PAIRS, &answers).scn("grade a.scn").says("score: 4/18, and 14 more held for review");
}

#[test]
fn a_question_without_a_block_is_the_sum_of_its_runs() {
    course("", "question \"all\"", &wrong_at(&[2])).scn("grade a.scn").says("question all (5/6)").says("score: 5/6");
}

#[test]
fn files_share_a_question_by_importing_its_block() {
    let scenario =
        |name| format!("scenario \"{name}\" {{ grid \"SG\"; heuristic 0; expect cost == 1; question \"q\" }}");
    let project = Project::new()
        .file("q.scn", "question \"q\" { points 5 }")
        .file("a.scn", format!("import \"q.scn\"\n{}", scenario("a")));
    let grade = |first_line: &str| {
        project.write("more/b.scn", format!("{first_line}\n{}", scenario("b")));
        project.scn("grade a.scn more/b.scn -- echo cost: 1")
    };
    grade("import \"../q.scn\"").exits(0).says("score: 5/5");
    grade("").exits(2).says("cannot see the block");
    grade("question \"q\" { points 1 }").exits(2).says("two questions named `q`");
}

#[test]
fn bad_questions_get_clear_errors() {
    for (blocks, settings, message) in [
        ("question \"a\" { needs \"b\" }\nquestion \"b\" { needs \"a\" }", "question \"a\"", "needs itself"),
        ("question \"first\" { needs \"frist\" }", "question \"first\"", "unknown question `frist`"),
        ("question \"a\" { points -1 }", "question \"a\"", "cannot be negative"),
        ("question \"a\" { hidden true }", "", "a question takes no `hidden`"),
        ("", "partial true", "belongs to a question"),
    ] {
        course(blocks, settings, "").scn("grade a.scn --show-hidden").exits(2).says(message);
    }
    course("question \"q1\" {}", "question \"ql\"", &wrong_at(&[])).scn("grade a.scn").exits(0).says("`q1` has no run");
}

#[test]
fn a_report_stays_short_when_many_runs_fail() {
    let text = "scenario \"a\" { grid width 201 height 1; start (0, 0); heuristic 0; input \"{each case}{goal}{end}\"
      output \"{each case}cost {cost}{end}\"; case \"{n}\" for n in 1..200 { goal (n, 0); expect cost == n } }";
    let project = Project::new().file("a.scn", text).file("printed", "cost 0\n".repeat(200));
    let grade = |flags: &str| project.scn(&format!("grade a.scn --no-explain {flags} -- cat printed")).exits(1);
    let short = grade("").says("FAIL  a / 200 (0/1): cost is 0, but 200 was expected").out;
    assert_eq!(short.matches("it was sent together").count(), 4);
    assert_eq!(grade("-v").out.matches("it was sent together").count(), 199);
    assert_eq!(grade("--format gradescope").out.matches("it was sent together").count(), 4);
}
