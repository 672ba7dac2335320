//! The reports of `scn grade`. Marks come with whatever is hidden already left out.

pub mod csv;
pub mod gradescope;
pub mod json;
pub mod prairielearn;
pub mod terminal;
pub mod vpl;

use std::path::PathBuf;

use indexmap::IndexMap;

use super::exam::Ungraded;
use super::feedback::Counterexample;
use super::marks::{Grade, Invocation, Mark};
use super::programs::STANDARD_ERROR;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, safe_line, safe_text, series_of_first, shorten};
use crate::check::evaluate::Status;
use crate::check::report::junit::{self, JunitCase};
use crate::check::report::{Tally, plain_text};

/// What a student is told if there are instructor's errors.
const BROKEN: &str = "This submission was not graded, because the autograder is set up wrongly. \
    That is not your fault: please tell your instructor.";

/// What is said of each name in [`Grades::skipped`].
const SKIPPED: &str = "not graded: a submission must be a folder";

#[derive(Default)]
pub struct Grades {
    /// The instructor's errors. If there are any, nobody is graded.
    pub errors: Vec<Diagnostic>,
    /// Whether the errors are about the command or the folder to grade, which a student may have typed too.
    pub is_fault_of_command: bool,
    pub warnings: Vec<Diagnostic>,
    pub ungraded: Vec<Ungraded>,
    pub submissions: Vec<Grade>,
    /// The files in a class's folder, which are not graded.
    pub skipped: Vec<String>,
    pub is_class: bool,
    /// The `scn.toml` that was used.
    pub config: Option<PathBuf>,
    /// Whether that may surprise, as it is not the nearest to the working folder.
    pub names_config: bool,
}

impl Grades {
    pub fn tally(&self) -> Tally {
        Tally {
            errors: self.errors.len(),
            ..self.submissions.iter().flat_map(|grade| &grade.marks).map(Mark::status).collect()
        }
    }

    fn errors_as_text(&self) -> String {
        self.errors.iter().map(plain_text).collect::<Vec<_>>().join("\n\n")
    }

    /// Each expectation that no answer is held to, once.
    fn all_ungraded(&self) -> Vec<&Ungraded> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.ungraded.iter().filter(|ungraded| seen.insert((&ungraded.span, &ungraded.why))).collect()
    }
}

/// What a student is told about one run.
fn comments(mark: &Mark) -> String {
    let hint = mark.hint.iter().map(|hint| format!("hint: {}", safe_text(hint)));
    let parts = mark.parts.iter().map(|part| safe_line(&format!("{}/{} for {}", part.score, part.points, part.name)));
    let held =
        mark.would_earn.map(|points| format!("it earns nothing yet, and would earn {points} of {}", mark.points));
    let failures = mark.failures.iter().map(plain_text);
    failures
        .chain(held)
        .chain(parts)
        .chain(hint)
        .chain(mark.invocation.iter().map(invocation))
        .collect::<Vec<_>>()
        .join("\n")
}

fn invocation(invocation: &Invocation) -> String {
    let (command, inputs) = match invocation {
        Invocation::Own { command, inputs } => (command, inputs),
        Invocation::With(first) => {
            return safe_line(&format!("it was sent together with {first}, whose command and input it shares"));
        }
    };
    let mut text = format!("command: {command}");
    for (file, input) in inputs {
        text += &file.as_ref().map_or("\ninput:".into(), |file| format!("\ninput in {}:", quote(file)));
        text.extend(input.lines().map(|line| format!("\n  {line}")));
        text += if input.ends_with('\n') { "" } else { "\n  (the last line has no line end)" };
    }
    safe_text(&text)
}

/// Why a person should look at a submission, if one should.
fn review(grade: &Grade) -> Option<String> {
    if let Some(probing) = grade.probes_to_review() {
        return Some(format!("it has full marks, but fails {} of {}", probing.failed, count(probing.tried, "probe")));
    }
    let (runs, points) = grade.held();
    let reasons = reasons(grade, |mark| mark.would_earn.is_some()).replace("held for review: ", "");
    (runs > 0).then(|| format!("{} held, which would earn {points} more: {reasons}", count(runs, "run")))
}

/// Why each of the failed runs that `is_meant` has failed, on one line. Runs with the same reason share it.
fn reasons(grade: &Grade, is_meant: impl Fn(&Mark) -> bool) -> String {
    let mut runs: IndexMap<String, Vec<String>> = IndexMap::new();
    for (mark, title) in grade.marks.iter().zip(grade.titles()).filter(|(mark, _)| is_meant(mark)) {
        mark.failures.iter().take(1).for_each(|failure| runs.entry(gist(failure)).or_default().push(title.clone()));
    }
    let reason = |(message, titles): (&String, &Vec<String>)| {
        format!("{}: {message}", series_of_first(titles.iter().cloned(), 10, "and"))
    };
    runs.iter().map(reason).collect::<Vec<_>>().join(" | ")
}

/// A failure on one line: with the words that differ, or the line of standard error that names the error.
fn gist(failure: &Diagnostic) -> String {
    let mut notes = failure.notes.iter().map(|(_, note)| note);
    let errors = notes.clone().find_map(|note| note.strip_prefix(STANDARD_ERROR)).unwrap_or("");
    let names_error = |line: &&str| ["error", "exception"].iter().any(|word| line.to_lowercase().contains(word));
    let error = errors
        .lines()
        .find(|line| line.contains("error:"))
        .or(errors.lines().rfind(names_error))
        .or(errors.lines().last());
    let words = notes.find(|note| note.starts_with("line ")).map(String::as_str);
    words.or(error).map_or(failure.message.clone(), |detail| format!("{}: {}", failure.message, detail.trim()))
}

/// What a student is told about all runs together.
fn overview(grade: &Grade) -> String {
    let feedback = grade.feedback.iter().map(|feedback| safe_text(&feedback.text));
    let probing = grade
        .probing
        .iter()
        .filter_map(|probing| Some(smallest(probing.tried, probing.failed, probing.smallest.as_ref()?)));
    grade.trouble.iter().map(plain_text).chain(feedback).chain(probing).collect::<Vec<_>>().join("\n")
}

fn smallest(tried: usize, failed: usize, case: &Counterexample) -> String {
    const MOST_LINES: usize = 60;
    let section = |heading: &str, text: &Option<String>| {
        let lines: Vec<&str> = text.as_deref().filter(|text| !text.trim().is_empty())?.trim_end().lines().collect();
        let more =
            (lines.len() > MOST_LINES).then(|| format!("\n  … and {}", count(lines.len() - MOST_LINES, "more line")));
        let shown = lines.iter().take(MOST_LINES).map(|line| format!("\n  {}", shorten(line, 400)));
        Some(safe_text(&format!("{heading}:{}", shown.chain(more).collect::<String>())))
    };
    let sections = [
        section("a right answer", &case.right_answer),
        section("your answer", &case.their_answer),
        section("picture", &case.picture),
    ];
    let parts = case
        .failures
        .iter()
        .map(plain_text)
        .chain([invocation(&case.invocation)])
        .chain(sections.into_iter().flatten());
    let body: String = parts
        .collect::<Vec<_>>()
        .join("\n")
        .lines()
        .map(|line| format!("\n{}", format!("  {line}").trim_end()))
        .collect();
    format!(
        "your program fails {failed} of {}, which earn no marks\nthis is the smallest failing problem that was found:{body}",
        count(tried, "probe")
    )
}

pub fn junit(grades: &Grades) -> String {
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
