//! Gradescope's `results.json`. Its text is HTML unless a format says otherwise.

use serde::Serialize;
use serde_json::Value;

use super::comments::{BROKEN, comments_on_runs, overview, titles_with_questions};
use super::grades::Grades;
use crate::base::source::wording::safe_line;
use crate::check::report::json::{document, number, status};
use crate::grade::marks::Grade;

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
    /// A run that is in a question has no points of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Value>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// `hidden_visibility` is one of [`VISIBILITIES`].
pub fn report(grades: &Grades, hidden_visibility: &'static str) -> String {
    let grade = grades.submissions.first();
    let tests = grade.into_iter().flat_map(|grade| tests(grade, hidden_visibility));
    let for_instructor = (!grades.errors.is_empty()).then(|| Test {
        name: "the scenarios and the setup".into(),
        score: Some(0.into()),
        max_score: Some(0.into()),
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

/// A test for each question, and then for each run.
fn tests(grade: &Grade, hidden_visibility: &'static str) -> Vec<Test> {
    let visibility = |is_hidden| if is_hidden { hidden_visibility } else { "visible" };
    let questions = grade.questions.iter().map(|question| Test {
        name: safe_line(&question.title()),
        score: Some(number(question.score)),
        max_score: Some(number(question.points)),
        status: status(question.status()),
        output: safe_line(question.reason.as_deref().unwrap_or("")),
        visibility: visibility(question.is_hidden),
    });
    let runs = grade.marks.iter().zip(titles_with_questions(grade)).zip(comments_on_runs(grade));
    let runs = runs.map(|((mark, name), output)| Test {
        name,
        score: mark.question.is_none().then(|| number(mark.score)),
        max_score: mark.question.is_none().then(|| number(mark.points)),
        status: status(mark.status()),
        output,
        visibility: visibility(mark.is_hidden),
    });
    questions.chain(runs).collect()
}
