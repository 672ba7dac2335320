//! JUnit XML, with a test suite for each submission.

use super::comments::{comments, overview};
use super::grades::Grades;
use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;
use crate::check::report::junit::{self, JunitCase};
use crate::check::report::plain_text;
use crate::grade::marks::{Grade, QuestionMark};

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
    let first_questions = grades.submissions.iter().take(1).flat_map(|grade| &grade.questions);
    let question_titles: Vec<String> = first_questions.map(QuestionMark::title).collect();
    let suites = grades.submissions.iter().map(|grade| {
        let cases = grade.marks.iter().zip(&titles).map(|(mark, title)| JunitCase {
            file: if grades.is_class { &grade.name } else { &mark.file },
            name: if grades.is_class { title } else { &mark.name },
            score: mark.question.is_none().then_some([mark.score, mark.points]),
            status: mark.status(),
            message: mark.failures.first().map_or("", |first| &first.message),
            body: format!("{}\n{}", comments(mark), overview(grade)).trim().into(),
        });
        let questions = grade.questions.iter().zip(&question_titles).map(|(question, title)| JunitCase {
            file: if grades.is_class { &grade.name } else { "questions" },
            name: title,
            score: Some([question.score, question.points]),
            status: question.status(),
            message: question.reason.as_deref().unwrap_or(""),
            body: String::new(),
        });
        junit::JunitSuite { name: &grade.name, cases: cases.chain(questions).collect(), warnings: &[] }
    });
    let warnings: Vec<_> =
        grades.skipped.iter().map(|skipped| [Diagnostic::error(skipped.comment()).warning()]).collect();
    let skipped = grades.skipped.iter().zip(&warnings);
    let skipped =
        skipped.map(|(skipped, warnings)| junit::JunitSuite { name: &skipped.name, cases: Vec::new(), warnings });
    junit::document("scn grade", errors.into_iter().chain(suites).chain(skipped))
}
