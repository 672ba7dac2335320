//! The words that all formats share: what a student is told, and why an instructor should look.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, safe_line, safe_text, series_of_first, shorten};
use crate::check::model::CallInput;
use crate::check::report::plain_text;
use crate::grade::feedback::Counterexample;
use crate::grade::marks::{Grade, Invocation, Mark};
use crate::grade::programs::STANDARD_ERROR;

/// What a student is told if there are instructor's errors.
pub const BROKEN: &str = "This submission was not graded, because the autograder is set up wrongly. \
    That is not your fault: please tell your instructor.";

/// If more runs than this fail, a student is told of only a few in full.
const MOST_FAILURES: usize = 10;
const FEW_FAILURES: usize = 5;

/// For each run, whether it is told in one line. Of many failures, the first of each question are told in full before
/// any second ones. A hidden run's failure is one line anyway.
pub fn are_brief(grade: &Grade) -> Vec<bool> {
    let mut earlier: FxHashMap<Option<&str>, usize> = FxHashMap::default();
    let mut failures = Vec::new();
    for (index, mark) in grade.marks.iter().enumerate().filter(|(_, mark)| !mark.failures.is_empty()) {
        let rank = earlier.entry(mark.question.as_deref()).or_default();
        failures.push((mark.is_hidden, *rank, index));
        *rank += 1;
    }
    failures.sort();
    let mut are_brief = vec![false; grade.marks.len()];
    if failures.len() > MOST_FAILURES {
        failures[FEW_FAILURES..].iter().for_each(|&(.., index)| are_brief[index] = true);
    }
    are_brief
}

/// Why a run has failed, in one line.
pub fn brief_comment(mark: &Mark) -> String {
    mark.failures.first().map_or(String::new(), |failure| safe_line(&shorten(&gist(failure), 200)))
}

/// What a student is told about each run, on a platform that lists them.
pub fn comments_on_runs(grade: &Grade) -> Vec<String> {
    let comment = |(mark, is_brief)| if is_brief { brief_comment(mark) } else { comments(mark) };
    grade.marks.iter().zip(are_brief(grade)).map(comment).collect()
}

/// The title of each run, with its question if it has one.
pub fn titles_with_questions(grade: &Grade) -> Vec<String> {
    let title = |(mark, title): (&Mark, String)| match &mark.question {
        Some(question) => safe_line(&format!("{question}: {title}")),
        None => safe_line(&title),
    };
    grade.marks.iter().zip(grade.titles()).map(title).collect()
}

/// What a student is told about one run.
pub fn comments(mark: &Mark) -> String {
    let mut lines: Vec<String> = mark.failures.iter().map(plain_text).collect();
    if let Some(points) = mark.would_earn {
        lines.push(format!("it earns nothing yet, and would earn {points} of {}", mark.points));
    }
    for part in &mark.parts {
        lines.push(safe_line(&format!("{}/{} for {}", part.score, part.points, part.name)));
    }
    lines.extend(mark.remark.clone());
    lines.extend(mark.hint.iter().map(|hint| format!("hint: {}", safe_text(hint))));
    lines.extend(mark.invocation.iter().map(invocation));
    lines.join("\n")
}

/// How to repeat a run: its command and its input.
fn invocation(invocation: &Invocation) -> String {
    let (mut text, inputs) = match invocation {
        Invocation::Command { command, inputs } => (format!("command: {command}"), inputs),
        Invocation::Call { call: CallInput { codes, given }, inputs } => {
            let codes = codes.iter().map(|(called, code)| labelled(&format!("call {called}"), code));
            let lines: Vec<String> = codes.chain(given.iter().map(|(name, text)| labelled(name, text))).collect();
            (lines.join("\n"), inputs)
        }
        Invocation::SentWith(first) => {
            return safe_line(&format!("it was sent together with {first}, whose command and input it shares"));
        }
    };
    for (file, input) in inputs {
        text += &file.as_ref().map_or("\ninput:".into(), |file| format!("\ninput in {}:", quote(file)));
        text.extend(input.lines().map(|line| format!("\n  {line}")));
        text += if input.ends_with('\n') { "" } else { "\n  (the last line has no line end)" };
    }
    safe_text(&text)
}

/// `text` after its label, or under it if it has several lines.
fn labelled(label: &str, text: &str) -> String {
    match text.trim_end() {
        line if !line.contains('\n') => format!("{label}: {line}"),
        lines => format!("{label}:\n  {}", lines.replace('\n', "\n  ")),
    }
}

/// Why a person should look at a submission, if one should.
pub fn review(grade: &Grade) -> Option<String> {
    if let Some(probing) = grade.probes_to_review() {
        return Some(format!("it has full marks, but fails {} of {}", probing.failed, count(probing.tried, "probe")));
    }
    let (runs, points) = grade.held();
    let reasons = reasons(grade, |mark| mark.would_earn.is_some()).replace("held for review: ", "");
    (runs > 0).then(|| format!("{} held, which would earn {points} more: {reasons}", count(runs, "run")))
}

/// Why each of the failed runs that `is_meant` has failed, on one line. Runs with the same reason share it.
pub fn reasons(grade: &Grade, is_meant: impl Fn(&Mark) -> bool) -> String {
    let mut runs: IndexMap<String, Vec<String>> = IndexMap::new();
    for (mark, title) in grade.marks.iter().zip(grade.titles()).filter(|(mark, _)| is_meant(mark)) {
        if let Some(failure) = mark.failures.first() {
            runs.entry(gist(failure)).or_default().push(title);
        }
    }
    let reason = |(message, titles): (&String, &Vec<String>)| {
        format!("{}: {message}", series_of_first(titles.iter().cloned(), 10, "and"))
    };
    runs.iter().map(reason).collect::<Vec<_>>().join(" | ")
}

/// A failure on one line: with the words that differ, or the line of standard error that names the error.
pub fn gist(failure: &Diagnostic) -> String {
    let mut notes = failure.notes.iter().map(|(_, note)| note);
    let errors = notes.clone().find_map(|note| note.strip_prefix(STANDARD_ERROR)).unwrap_or("");
    let names_error = |line: &&str| ["error", "exception"].iter().any(|word| line.to_lowercase().contains(word));
    let of_compiler = errors.lines().find(|line| line.contains("error:"));
    let error = of_compiler.or(errors.lines().rfind(names_error)).or(errors.lines().last());
    let words = notes.find(|note| note.starts_with("line ")).map(String::as_str);
    words.or(error).map_or(failure.message.clone(), |detail| format!("{}: {}", failure.message, detail.trim()))
}

/// What a student is told about all runs together.
pub fn overview(grade: &Grade) -> String {
    let mut parts: Vec<String> = grade.general_failure.iter().map(plain_text).collect();
    parts.extend(grade.feedback.iter().map(|feedback| safe_text(&feedback.text)));
    if let Some(probing) = &grade.probe_results
        && let Some(case) = &probing.smallest
    {
        parts.push(smallest_failing_probe(probing.tried, probing.failed, case));
    }
    parts.join("\n")
}

fn smallest_failing_probe(tried: usize, failed: usize, case: &Counterexample) -> String {
    let mut parts: Vec<String> = case.failures.iter().map(plain_text).collect();
    parts.push(invocation(&case.invocation));
    parts.extend(section("a right answer", case.right_answer.as_deref()));
    parts.extend(section("your answer", case.their_answer.as_deref()));
    parts.extend(section("picture", case.picture.as_deref()));
    let mut body = String::new();
    for line in parts.join("\n").lines() {
        body.push('\n');
        body += format!("  {line}").trim_end();
    }
    format!(
        "your program fails {failed} of {}, which earn no marks\nthis is the smallest failing problem that was found:{body}",
        count(tried, "probe")
    )
}

/// The start of `text`, indented under `heading`. `None` if it is blank.
fn section(heading: &str, text: Option<&str>) -> Option<String> {
    const MOST_LINES: usize = 60;
    let lines: Vec<&str> = text.filter(|text| !text.trim().is_empty())?.trim_end().lines().collect();
    let mut section = format!("{heading}:");
    for line in lines.iter().take(MOST_LINES) {
        section += &format!("\n  {}", shorten(line, 400));
    }
    if lines.len() > MOST_LINES {
        section += &format!("\n  … and {}", count(lines.len() - MOST_LINES, "more line"));
    }
    Some(safe_text(&section))
}
