//! Gradescope's `results.json`. Its text is HTML unless a format says otherwise.

use serde::Serialize;
use serde_json::Value;

use super::comments::{BROKEN, comments, overview};
use super::grades::Grades;
use crate::base::source::wording::safe_line;
use crate::check::report::json::{document, number, status};

/// When Gradescope may show a test to the student.
pub const VISIBILITIES: [&str; 4] = ["hidden", "after_due_date", "after_published", "visible"];

/// This is the whole of `results.json`.
#[derive(Serialize)]
struct GradescopeResults {
    score: Value,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

/// A test is one entry in the list that Gradescope shows.
#[derive(Serialize)]
struct Test {
    name: String,
    score: Value,
    max_score: Value,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// `hidden_visibility` is one of [`VISIBILITIES`].
pub fn report(grades: &Grades, hidden_visibility: &'static str) -> String {
    let grade = grades.submissions.first();
    let tests = grade.iter().flat_map(|grade| grade.marks.iter().zip(grade.titles())).map(|(mark, title)| Test {
        name: safe_line(&title),
        score: number(mark.score),
        max_score: number(mark.points),
        status: status(mark.status()),
        output: comments(mark),
        visibility: if mark.is_hidden { hidden_visibility } else { "visible" },
    });
    let for_instructor = (!grades.errors.is_empty()).then(|| Test {
        name: "the scenarios and the setup".into(),
        score: 0.into(),
        max_score: 0.into(),
        status: "failed",
        output: grades.errors_as_text(),
        visibility: "hidden",
    });
    document(&GradescopeResults {
        score: grade.map_or(0.into(), |grade| number(grade.score().0)),
        output: grade.map_or(BROKEN.into(), overview),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: tests.chain(for_instructor).collect(),
    })
}
