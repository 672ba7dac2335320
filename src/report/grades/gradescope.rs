//! Gradescope's `results.json`. Its text is HTML unless a format says otherwise.

use serde::Serialize;
use serde_json::Value;

use super::{Grades, comments, overview};
use crate::report::json::{document, number, status};
use crate::report::plain_text;
use crate::source::wording::safe_line;

const BROKEN: &str = "This submission was not graded, because the autograder is set up wrongly. \
    That is not your fault: please tell your instructor.";

#[derive(Serialize)]
struct Results {
    score: Value,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: Value,
    max_score: Value,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

pub fn report(grades: &Grades) -> String {
    let grade = grades.submissions.first();
    let tests = grade.iter().flat_map(|grade| &grade.marks).map(|mark| Test {
        name: safe_line(&mark.name),
        score: number(mark.score()),
        max_score: number(mark.points),
        status: status(mark.status()),
        output: comments(mark),
        visibility: if mark.is_hidden { "hidden" } else { "visible" },
    });
    let for_instructor = (!grades.errors.is_empty()).then(|| Test {
        name: "the scenarios and the setup".into(),
        score: 0.into(),
        max_score: 0.into(),
        status: "failed",
        output: grades.errors.iter().map(plain_text).collect::<Vec<_>>().join("\n\n"),
        visibility: "hidden",
    });
    document(&Results {
        score: grade.map_or(0.into(), |grade| number(grade.score().0)),
        output: grade.map_or(BROKEN.into(), overview),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: tests.chain(for_instructor).collect(),
    })
}
