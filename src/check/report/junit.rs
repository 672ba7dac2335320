//! JUnit XML. GitLab shows `classname` as the suite, reads a failure's body, and drops repeated names.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rustc_hash::FxHashMap;

use super::diagnostic::render;
use super::model::Report;
use super::palette::Palette;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{safe_line, safe_text};
use crate::check::evaluate::Status;

/// One run, checked or graded, as a `<testcase>`.
pub struct JunitCase<'a> {
    pub file: &'a str,
    pub name: &'a str,
    pub status: Status,
    pub message: &'a str,
    pub body: String,
    /// Of a graded run: its score, and the most that it could be.
    pub score: Option<[Number; 2]>,
}

/// One file or submission, as a `<testsuite>`.
pub struct JunitSuite<'a> {
    pub name: &'a str,
    pub cases: Vec<JunitCase<'a>>,
    pub warnings: &'a [Diagnostic],
}

fn rendered(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| render(diagnostic, Palette::PLAIN)).collect::<Vec<_>>().join("\n")
}

pub fn report(report: &Report) -> String {
    let suites = report.files.iter().map(|file| {
        let cases = file.runs.iter().map(|run| JunitCase {
            file: &run.file,
            name: &run.name,
            status: run.status,
            message: run.failures.first().map_or("", |first| &first.message),
            body: rendered(&run.failures),
            score: None,
        });
        JunitSuite { name: &file.file, cases: cases.collect(), warnings: &file.warnings }
    });
    document("scn check", suites)
}

/// The XML for `suites`. A name that comes again gets a number.
pub fn document<'a>(title: &str, suites: impl Iterator<Item = JunitSuite<'a>>) -> String {
    let mut report = quick_junit::Report::new(title);
    for JunitSuite { name, cases, warnings } in suites {
        let mut suite = TestSuite::new(safe_line(name));
        if !warnings.is_empty() {
            suite.set_system_out(safe_text(&rendered(warnings)));
        }
        let mut copies: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for case in cases {
            let copy = copies.entry((case.file, case.name)).and_modify(|count| *count += 1).or_insert(1);
            let name = if *copy == 1 { case.name.into() } else { format!("{} ({copy})", case.name) };
            suite.add_test_case(test_case(JunitCase { name: &name, ..case }));
        }
        report.add_test_suite(suite);
    }
    report.to_string().expect("writing to a string cannot fail")
}

fn test_case(case: JunitCase) -> TestCase {
    let mut status = match case.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(safe_line(case.message)).set_description(safe_text(&case.body));
    let mut test = TestCase::new(safe_line(case.name), status);
    test.set_classname(safe_line(case.file));
    for (name, value) in ["score", "max_score"].into_iter().zip(case.score.into_iter().flatten()) {
        test.add_property((name, &*value.to_string()));
    }
    test
}
