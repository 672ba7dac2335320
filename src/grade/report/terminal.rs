//! Marks for a person to read.

use super::comments::{are_brief, brief_comment, comments, overview, review};
use super::grades::Grades;
use crate::base::number::Number;
use crate::base::source::wording::{count, safe_line, shorten};
use crate::check::report::{Palette, Tally, plain_text, render};
use crate::grade::marks::Grade;

/// Of a class, each submission gets one line unless `verbose`. So do most failed runs, where there are many.
pub fn report(grades: &Grades, verbose: bool, palette: Palette) -> String {
    let mut text = String::new();
    if let Some(config) = grades.config.as_ref().filter(|_| grades.names_config) {
        text += &(safe_line(&format!("using {}, which is the scenarios' own", config.display())) + "\n");
    }
    text.extend(grades.errors.iter().map(|error| render(error, palette) + "\n"));
    for warning in &grades.warnings {
        // The lines around its place may be a hidden run's.
        let place = warning.span().map_or(String::new(), |span| safe_line(&format!("{span:?}: ")));
        text += &format!("{}: {place}{}\n\n", palette.severity(warning.severity), plain_text(warning));
    }
    for grade in &grades.submissions {
        text += &if grades.is_class { class_entry(grade, verbose, palette) } else { details(grade, verbose, palette) };
    }
    for skipped in &grades.skipped {
        text += &format!("SKIP  {}\n{}", safe_line(&skipped.name), indented(&safe_line(&skipped.comment())));
    }
    let ungraded = grades.all_ungraded();
    if !ungraded.is_empty() {
        text += "\nnot graded:\n";
        for expectation in ungraded {
            text += &format!("  {}\n", safe_line(&format!("{:?}: {}", expectation.span, expectation.why)));
        }
    }
    let to_review = grades.submissions.iter().filter_map(|grade| Some(format!("{}: {}", grade.name, review(grade)?)));
    let to_review: Vec<String> = to_review.filter(|_| grades.is_class).collect();
    if !to_review.is_empty() {
        text += "\nto review:\n";
        text.extend(to_review.iter().map(|line| format!("  {}\n", safe_line(&shorten(line, 300)))));
    }
    text.extend(grades.next_step.iter().map(|lines| format!("\n{lines}")));
    format!("{text}{}{}\n", score_line(grades), grades.tally())
}

/// A submission's score, and under it all the details or only the first thing that is wrong.
fn class_entry(grade: &Grade, verbose: bool, palette: Palette) -> String {
    let tally: Tally = grade.marks.iter().map(|mark| mark.status()).collect();
    let (score, most) = grade.score();
    let heading = format!("{} {} ({score}/{most})\n", palette.status(tally.status()), safe_line(&grade.name));
    if verbose {
        return heading + &indented(&details(grade, true, palette));
    }
    let first_failure =
        grade.marks.iter().find_map(|mark| Some(format!("{}: {}", mark.name, mark.failures.first()?.message)));
    let gist = overview(grade).lines().next().map(String::from).or(first_failure).unwrap_or_default();
    let scores =
        grade.questions.iter().map(|question| format!("{} {}/{}", question.name, question.score, question.points));
    heading + &indented(&safe_line(&scores.collect::<Vec<_>>().join(", "))) + &indented(&safe_line(&gist))
}

fn score_line(grades: &Grades) -> String {
    match &grades.submissions[..] {
        [] if grades.is_fault_of_command => "nobody is scored, as no program could be started\n".into(),
        [] => "nobody is scored: these errors are the instructor's\n".into(),
        [grade] if !grades.is_class => own_score_line(grade),
        all => {
            let total = all.iter().fold(Number::ZERO, |sum, grade| sum + grade.score().0);
            let mean = total / all.len().into();
            format!("\nmean score of {}: {:.2}/{}\n", all.len(), mean.key(), all[0].score().1)
        }
    }
}

fn own_score_line(grade: &Grade) -> String {
    let (score, most) = grade.score();
    let (held_runs, held_points) = grade.held();
    let held = if held_runs > 0 { format!(", and {held_points} more held for review") } else { String::new() };
    format!("\nscore: {score}/{most}{held}\n")
}

/// The report for the author of one submission, with nothing of the others or for the instructor.
pub fn feedback(grade: &Grade) -> String {
    let tally: Tally = grade.marks.iter().map(|mark| mark.status()).collect();
    format!("{}{}{tally}\n", details(grade, false, Palette::PLAIN), own_score_line(grade))
}

/// Whether `text` ends as such a report does.
pub fn is_report(text: &str) -> bool {
    let [tally, score] = [0, 1].map(|from_end| text.lines().nth_back(from_end).unwrap_or(""));
    let has_score = ["score: ", "mean score of ", "nobody is scored"].iter().any(|start| score.starts_with(start));
    has_score && tally.contains(" passed, ")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("      {line}").trim_end().to_string() + "\n").collect()
}

/// Each run of a submission with its comments, and then what is said of all together.
fn details(grade: &Grade, verbose: bool, palette: Palette) -> String {
    let mut text = String::new();
    for (mark, is_brief) in grade.marks.iter().zip(are_brief(grade)) {
        let status = if mark.would_earn.is_some() { palette.held() } else { palette.status(mark.status()) };
        text += &format!("{status} {} ({}/{})", safe_line(&mark.name), mark.score, mark.points);
        text += &match is_brief && !verbose {
            true => format!(": {}\n", brief_comment(mark)),
            false => format!("\n{}", indented(&comments(mark))),
        };
    }
    text += if grade.questions.is_empty() { "" } else { "\n" };
    for question in &grade.questions {
        let reason = question.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        let line = format!("{} ({}/{}){reason}", question.title(), question.score, question.points);
        text += &format!("{} {}\n", palette.status(question.status()), safe_line(&line));
    }
    if let Some(probing) = grade.probe_results.as_ref().filter(|probing| probing.failed == 0) {
        text += &format!("\nno failure in {}, which earn no marks\n", count(probing.tried, "probe"));
    }
    let overview = overview(grade);
    if overview.is_empty() { text } else { format!("{text}\n{overview}\n") }
}
