//! What Moodle's VPL reads from an evaluation script: comments, and last the grade.

use super::comments::{BROKEN, comments_on_runs, overview};
use super::grades::Grades;
use crate::base::source::wording::safe_line;

pub fn report(grades: &Grades) -> String {
    let Some(grade) = grades.submissions.first() else {
        // Without a grade, VPL proposes none.
        return comment(BROKEN) + &quoted(&grades.errors_as_text());
    };
    let mut text = String::new();
    for ((mark, title), comments) in grade.marks.iter().zip(grade.titles()).zip(comments_on_runs(grade)) {
        let status = match mark.would_earn {
            Some(_) => "held for review",
            None if mark.failures.is_empty() => "passed",
            None => "failed",
        };
        text += &comment(&format!("{status}: {} ({}/{})", safe_line(&title), mark.score, mark.points));
        text += &quoted(&comments);
    }
    for question in &grade.questions {
        text += &comment(&format!("{} ({}/{})", safe_line(&question.title()), question.score, question.points));
        text += &quoted(&safe_line(question.reason.as_deref().unwrap_or("")));
    }
    format!("{text}{}Grade :=>>{}\n", quoted(&overview(grade)), grade.score().0)
}

pub fn is_report(text: &str) -> bool {
    text.starts_with("Comment :=>>")
}

fn comment(line: &str) -> String {
    format!("Comment :=>>{line}\n")
}

/// Each line is a comment of its own, so that no text can pass for a grade. After `>`, VPL shows it as it is.
fn quoted(text: &str) -> String {
    text.lines().map(|line| comment(&format!("> {line}"))).collect()
}
