//! Marks for a spreadsheet.

use super::comments::{gist, reasons, review};
use super::grades::Grades;
use crate::base::source::wording::{count, safe_line, shorten};
use crate::check::report::Tally;
use crate::grade::marks::{Grade, Mark};

const FIRST_COLUMNS: [&str; 5] = ["submission", "score", "max_score", "passed", "failed"];
const LAST_COLUMN: &str = "feedback";
/// In characters. Excel takes 32,767.
const MOST_IN_CELL: usize = 30_000;

/// Whether `text` is such a report. One with an added column, or with a score that is not the sum of its parts, has been edited.
pub fn is_report(text: &str) -> bool {
    let headings = text.lines().next().unwrap_or("");
    let adds_up = |row: ::csv::StringRecord| {
        let numbers: Vec<f64> = row.iter().map(|cell| cell.parse().unwrap_or(0.0)).collect();
        let runs = &numbers[FIRST_COLUMNS.len()..numbers.len() - 1];
        (numbers[1] - runs.iter().sum::<f64>()).abs() <= 1e-6 * runs.len() as f64
    };
    let mut rows = ::csv::Reader::from_reader(text.as_bytes()).into_records();
    let has_headings =
        headings.starts_with(&(FIRST_COLUMNS.join(",") + ",")) && headings.ends_with(&format!(",{LAST_COLUMN}"));
    has_headings && rows.all(|row| row.is_ok_and(adds_up))
}

/// A row for each submission, with a column for each question, and for each run that is in none.
pub fn report(grades: &Grades) -> String {
    let mut header = FIRST_COLUMNS.map(String::from).to_vec();
    let items = grades.submissions.first().map(Grade::score_items).unwrap_or_default();
    header.extend(items.iter().map(|item| as_text(&item.title)));
    header.push(LAST_COLUMN.into());

    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let mut write = |row: &[String]| writer.write_record(row).expect("every row is as long as the header");
    write(&header);
    for grade in &grades.submissions {
        write(&row(grade));
    }
    for skipped in &grades.skipped {
        // Its cells are empty, as a 0 would be a mark.
        write(
            &[vec![as_text(&skipped.name)], vec![String::new(); header.len() - 2], vec![as_text(&skipped.comment())]]
                .concat(),
        );
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into()
}

fn row(grade: &Grade) -> Vec<String> {
    let tally: Tally = grade.marks.iter().map(Mark::status).collect();
    let (score, most) = grade.score();
    let mut row = vec![
        as_text(&grade.name),
        score.to_string(),
        most.to_string(),
        tally.passed.to_string(),
        tally.failed.to_string(),
    ];
    row.extend(grade.score_items().iter().map(|item| item.score.to_string()));
    row.push(as_text(&feedback(grade)));
    row
}

/// What needs a look comes first, so that a spreadsheet can sort by it. Then every lost mark has its reason.
fn feedback(grade: &Grade) -> String {
    let first_line = |text: &str| text.lines().next().unwrap_or("").to_string();
    let probes = grade.probe_results.iter().filter(|probing| probing.failed > 0 && grade.probes_to_review().is_none());
    let parts = [
        review(grade).map(|why| format!("to review: {why}")),
        grade.general_failure.as_ref().map(gist),
        grade.feedback.as_ref().map(|feedback| first_line(&feedback.text)),
        probes.map(|probing| format!("it fails {} of {}", probing.failed, count(probing.tried, "probe"))).next(),
        Some(reasons(grade, |mark| mark.would_earn.is_none())).filter(|reasons| !reasons.is_empty()),
    ];
    shorten(&parts.into_iter().flatten().collect::<Vec<_>>().join(" | "), MOST_IN_CELL).into()
}

/// A spreadsheet takes a cell that begins with one of these as a formula, unless an apostrophe comes first.
fn as_text(text: &str) -> String {
    let text = safe_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
