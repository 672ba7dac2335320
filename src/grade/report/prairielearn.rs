//! PrairieLearn's `results.json`. Students see all of it.

use serde_json::json;

use super::comments::{BROKEN, comments_on_runs, overview, titles_with_questions};
use super::grades::Grades;
use crate::base::number::Number;
use crate::base::source::wording::safe_line;
use crate::check::report::json::{document, number};

/// PrairieLearn rejects a larger file.
const MOST_BYTES: usize = 1 << 20;
/// Before a text is cut shorter than this, runs are left out of the list.
const SHORTEST_TEXT: usize = 200;

/// Texts are cut ever shorter, and then runs are left out, until the report fits.
pub fn report(grades: &Grades) -> String {
    let mut budget =
        SizeBudget { characters: MOST_BYTES, runs: grades.submissions.first().map_or(0, |grade| grade.marks.len()) };
    loop {
        let text = report_within(grades, budget);
        if text.len() <= MOST_BYTES {
            return text;
        } else if budget.characters > SHORTEST_TEXT {
            budget.characters /= 2;
        } else {
            budget.runs /= 2;
        }
    }
}

/// A size budget is how much a report may hold. The score is that of all runs in any case.
#[derive(Clone, Copy)]
struct SizeBudget {
    /// In each text.
    characters: usize,
    runs: usize,
}

impl SizeBudget {
    fn cut(self, text: String) -> String {
        match text.char_indices().nth(self.characters) {
            Some((end, _)) => format!("{}\n… cut to fit", &text[..end]),
            None => text,
        }
    }
}

fn report_within(grades: &Grades, budget: SizeBudget) -> String {
    let Some(grade) = grades.submissions.first() else {
        // An ungradable submission costs the student no attempt.
        return document(
            &json!({ "gradable": false, "message": BROKEN, "output": budget.cut(grades.errors_as_text()) }),
        );
    };
    let mut runs: Vec<_> =
        grade.marks.iter().zip(titles_with_questions(grade).into_iter().zip(comments_on_runs(grade))).collect();
    let mut message = budget.cut(overview(grade));
    if runs.len() > budget.runs {
        message += &format!("\nonly {} of the {} runs are listed, the failed ones first", budget.runs, runs.len());
        runs.sort_by_key(|(mark, _)| mark.failures.is_empty());
    }
    let questions = grade.questions.iter().take(budget.runs).map(|question| {
        json!({
            "name": budget.cut(safe_line(&question.title())),
            "points": number(question.score),
            "max_points": number(question.points),
            "output": budget.cut(safe_line(question.reason.as_deref().unwrap_or(""))),
        })
    });
    let runs = runs.into_iter().take(budget.runs).map(|(mark, (title, comments))| {
        json!({
            "name": budget.cut(title),
            "points": number(mark.score),
            "max_points": number(mark.points),
            "output": budget.cut(comments),
        })
    });
    let (score, most) = grade.score();
    let share = if most > Number::ZERO { score / most } else { Number::from(u32::from(grades.tally().failed == 0)) };
    document(&json!({
        "gradable": true,
        "score": number(share),
        "message": message.trim_start(),
        "tests": questions.chain(runs).collect::<Vec<_>>(),
    }))
}
