//! JUnit XML, with a test suite for each submission.

use super::comments::{SKIPPED, comments, overview};
use super::grades::Grades;
use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;
use crate::check::report::junit::{self, JunitCase};
use crate::check::report::plain_text;
use crate::grade::marks::Grade;

pub fn report(grades: &Grades) -> String {
    let errors = grades.errors.iter().map(|error| JunitCase {
        file: "scenarios",
        name: &error.message,
        status: Status::Error,
        message: &error.message,
        body: plain_text(error),
        score: None,
    });
    let errors = (!grades.errors.is_empty()).then(|| junit::JunitSuite {
        name: "scenarios",
        cases: errors.collect(),
        warnings: &[],
    });
    // In a class, a case's file is its submission, so the name alone has to tell runs apart.
    let titles = grades.submissions.first().map(Grade::titles).unwrap_or_default();
    let suites = grades.submissions.iter().map(|grade| {
        let cases = grade.marks.iter().zip(&titles).map(|(mark, title)| JunitCase {
            file: if grades.is_class { &grade.name } else { &mark.file },
            name: if grades.is_class { title } else { &mark.name },
            score: Some([mark.score, mark.points]),
            status: mark.status(),
            message: mark.failures.first().map_or("", |first| &first.message),
            body: format!("{}\n{}", comments(mark), overview(grade)).trim().into(),
        });
        junit::JunitSuite { name: &grade.name, cases: cases.collect(), warnings: &[] }
    });
    let warning = [Diagnostic::error(SKIPPED).warning()];
    let skipped = grades.skipped.iter().map(|name| junit::JunitSuite { name, cases: Vec::new(), warnings: &warning });
    junit::document("scn grade", errors.into_iter().chain(suites).chain(skipped))
}
