//! PrairieLearn's `results.json`. Students see all of it.

use serde_json::json;

use super::{BROKEN, Grades, comments, overview};
use crate::number::Number;
use crate::report::json::{document, number};
use crate::source::wording::safe_line;

pub fn report(grades: &Grades) -> String {
    let Some(grade) = grades.submissions.first() else {
        // An ungradable submission costs the student no attempt.
        return document(&json!({ "gradable": false, "message": BROKEN, "output": grades.errors_as_text() }));
    };
    let tests = grade.marks.iter().zip(grade.titles()).map(|(mark, title)| {
        json!({
            "name": safe_line(&title),
            "points": number(mark.score),
            "max_points": number(mark.points),
            "output": comments(mark),
        })
    });
    let (score, most) = grade.score();
    let share = if most > Number::ZERO { score / most } else { Number::from(u32::from(grades.tally().failed == 0)) };
    document(&json!({
        "gradable": true,
        "score": number(share),
        "message": overview(grade),
        "tests": tests.collect::<Vec<_>>(),
    }))
}
