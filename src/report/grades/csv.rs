//! Marks for a spreadsheet.

use super::{Grades, overview};
use crate::grade::{Grade, Mark};
use crate::report::Tally;
use crate::source::wording::safe_line;

/// A row for each submission, with a column for each run.
pub fn report(grades: &Grades) -> String {
    let runs = grades.submissions.iter().take(1).flat_map(Grade::titles).map(|title| as_text(&title));
    let header = ["submission", "score", "max_score", "passed", "failed"]
        .map(String::from)
        .into_iter()
        .chain(runs)
        .chain(["feedback".into()]);
    let rows = grades.submissions.iter().map(|grade| {
        let (tally, (score, most)) = (grade.marks.iter().map(Mark::status).collect::<Tally>(), grade.score());
        let totals = [
            as_text(&grade.name),
            score.to_string(),
            most.to_string(),
            tally.passed.to_string(),
            tally.failed.to_string(),
        ];
        let gist = as_text(overview(grade).lines().next().unwrap_or(""));
        totals
            .into_iter()
            .chain(grade.marks.iter().map(|mark| mark.score.to_string()))
            .chain([gist])
            .collect::<Vec<_>>()
    });
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for row in [header.collect()].into_iter().chain(rows) {
        writer.write_record(row).expect("every row is as long as the header");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into()
}

/// A spreadsheet takes a cell that begins with one of these as a formula, unless an apostrophe comes first.
fn as_text(text: &str) -> String {
    let text = safe_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
