//! The `.map` and `.scen` formats of Sturtevant's Moving AI benchmarks.

use std::sync::Arc;

use crate::base::number::Number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Diagnostics, Source, Span, Text};

pub const WALLS: [&str; 3] = ["@", "O", "T"];
pub const WATER: &str = "W";
const MAX_ROWS: usize = 200_000;

/// The rows of the map, if `lines` begin with the format's header.
pub fn map_rows<'a>(text: &Text, lines: &'a [&'a str]) -> Result<Option<&'a [&'a str]>, Diagnostic> {
    if !lines.first().is_some_and(|first| first.split_whitespace().eq(["type", "octile"])) {
        return Ok(None);
    }
    let at = |line: &str, message: String| Diagnostic::at(&text.span_of(line), message);
    let incomplete =
        || at(lines[0], "this header is incomplete".into()).help("it goes on with `height H`, `width W` and `map`");
    let (header, rows) =
        lines.split_at_checked(4).filter(|(header, _)| header[3].trim() == "map").ok_or_else(incomplete)?;
    let size = |name: &str| {
        header.iter().find_map(|line| Some((line.trim().strip_prefix(name)?.trim().parse::<usize>().ok()?, *line)))
    };
    let ((height, height_line), (width, _)) = size("height").zip(size("width")).ok_or_else(incomplete)?;
    if rows.len() != height || height == 0 {
        return Err(at(
            height_line,
            format!("the header says {}, but the map has {}", count(height, "row"), rows.len()),
        ));
    }
    match rows.iter().find(|row| row.chars().count() != width) {
        Some(row) => {
            Err(at(row, format!("this row has {}, but the header says {width}", count(row.chars().count(), "cell"))))
        }
        None => Ok(Some(rows)),
    }
}

/// A row of a `.scen` file: one problem on a map, with its optimal length. Each part has its span.
pub struct BenchmarkRow {
    pub span: Span,
    pub map: Span,
    pub size: ([u32; 2], Span),
    pub start: ([u32; 2], Span),
    pub goal: ([u32; 2], Span),
    pub length: (Number, Span),
    /// One unit of the last digit that the file really has.
    pub tolerance: Number,
}

pub fn benchmark_rows(source: &Arc<Source>, errors: &mut Diagnostics) -> Vec<BenchmarkRow> {
    let file = Span::whole(source);
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    if lines.next_if(|line| line.split_whitespace().next() == Some("version")).is_none() {
        let first = file.narrow(lines.next().unwrap_or(&source.text));
        errors.push(Diagnostic::at(&first, "a `.scen` file begins with a line such as `version 1`"));
        return Vec::new();
    } else if lines.clone().count() > MAX_ROWS {
        errors.push(Diagnostic::at(&file, format!("this file has more than the limit of {MAX_ROWS} rows")));
        return Vec::new();
    }
    let mut rows: Vec<BenchmarkRow> = lines.filter_map(|line| errors.keep(row(&file, line))).collect();

    // A file has a fixed number of places, or six digits with trailing zeros dropped. What nine
    // rows in ten do not exceed tells a file of two places from the others.
    let written = |row: &BenchmarkRow| row.length.1.text().split_once('.').map_or(0, |(_, places)| places.len() as i32);
    let mut all: Vec<i32> = rows.iter().map(written).collect();
    all.sort_unstable();
    let usual = all.get(all.len() * 9 / 10).map_or(0, |&places| places.max(2));
    for row in &mut rows {
        let length = row.length.0.key().abs();
        let of_six_digits = 5 - length.max(1.0).log10() as i32;
        // The published lengths were summed in floats, so their eighth place is not to be trusted.
        let noise = -(length * 1e-8).max(1e-8).log10().ceil() as i32;
        let places = written(row).max(of_six_digits.min(usual)).min(noise);
        row.tolerance = Number::parse(&format!("1e{}", -places)).unwrap_or_default();
    }
    rows
}

fn row(file: &Span, line: &str) -> Result<BenchmarkRow, Diagnostic> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let [_bucket, map_first, .., _, _, _, _, _, _, length] = fields[..] else {
        return Err(Diagnostic::at(
            &file.narrow(line),
            format!("this row has {}, not 9", count(fields.len(), "field")),
        )
        .note("a row is: bucket, map, width, height, start x, start y, goal x, goal y, length"));
    };
    let wrong = |field: &str, wanted: &str| {
        let error = Diagnostic::at(&file.narrow(field), format!("expected {wanted}, found {}", quote(field)));
        if field.contains(',') { error.help("write a point, not a decimal comma") } else { error }
    };
    let numbers = &fields[fields.len() - 7..];
    let pair = |at: usize| {
        let whole = |field: &str| field.parse().map_err(|_| wrong(field, "a whole number"));
        Ok::<_, Diagnostic>((
            [whole(numbers[at])?, whole(numbers[at + 1])?],
            file.narrow(numbers[at]).to(&file.narrow(numbers[at + 1])),
        ))
    };
    Ok(BenchmarkRow {
        span: file.narrow(line),
        // The map's name may have spaces in it.
        map: file.narrow(map_first).to(&file.narrow(fields[fields.len() - 8])),
        size: pair(0)?,
        start: pair(2)?,
        goal: pair(4)?,
        length: (
            Number::parse(length).filter(|length| length.in_range()).ok_or_else(|| wrong(length, "a length"))?,
            file.narrow(length),
        ),
        tolerance: Number::ZERO,
    })
}
