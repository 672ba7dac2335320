//! `scn check --format json`. Fields may be added; none is removed or changed.

use serde::Serialize;
use serde_json::{Map, Value};

use super::model::{Report, RunReport, Tally};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::check::evaluate::Status;
use crate::check::explain::FittingChange;
use crate::check::model::ResultValue;

pub const VERSION: u32 = 1;

/// The whole report, as it is serialised.
#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    passed: usize,
    failed: usize,
    errors: usize,
    runs: Vec<JsonRun<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<JsonFailure<'a>>,
}

/// The verdict on one run, as it is serialised.
#[derive(Serialize)]
struct JsonRun<'a> {
    file: &'a str,
    name: &'a str,
    line: Option<usize>,
    status: &'static str,
    results: Map<String, Value>,
    failures: Vec<JsonFailure<'a>>,
    explanations: Vec<JsonExplanation>,
}

/// A diagnostic of any severity, as it is serialised.
#[derive(Serialize)]
pub struct JsonFailure<'a> {
    severity: &'static str,
    message: &'a str,
    #[serde(flatten)]
    place: JsonPlace,
    notes: Vec<&'a str>,
}

/// A place in a file. Lines and columns count from 1, in characters. The end is just after the last character.
#[derive(Serialize)]
pub struct JsonPlace {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

/// A change that mends a run, as it is serialised.
#[derive(Serialize)]
struct JsonExplanation {
    changes: Vec<String>,
    blocks: Vec<String>,
    mends: usize,
    breaks: usize,
}

pub fn report(report: &Report) -> String {
    let tally = report.tally();
    let runs = report.runs().map(JsonRun::new).collect();
    let warnings =
        report.files.iter().flat_map(|file| file.warnings.iter().map(|warning| JsonFailure::new(warning, &file.file)));
    let Tally { passed, failed, errors } = tally;
    document(&Document { version: VERSION, passed, failed, errors, runs, warnings: warnings.collect() })
}

/// `value` as JSON. It escapes the control characters that JSON allows in strings, as a terminal would obey them.
pub fn document(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("a report has only string keys");
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        match c {
            '\u{7f}'.. if crate::base::source::wording::visible(c) != c => safe += &format!("\\u{:04x}", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe + "\n"
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Error => "error",
    }
}

pub fn number(number: Number) -> Value {
    ResultValue::Number(number).json(None)
}

impl<'a> JsonRun<'a> {
    fn new(run: &'a RunReport) -> Self {
        let results =
            run.results.iter().map(|(measure, value)| (measure.name().into(), value.json(run.space.as_deref())));
        Self {
            file: &run.file,
            name: &run.name,
            line: run.span.as_ref().map(|span| span.line_index() + 1),
            status: status(run.status),
            results: results.collect(),
            failures: run.failures.iter().map(|failure| JsonFailure::new(failure, &run.file)).collect(),
            explanations: run.fits.iter().map(JsonExplanation::new).collect(),
        }
    }
}

impl<'a> JsonFailure<'a> {
    /// `file` stands in if the diagnostic points at no place.
    pub fn new(diagnostic: &'a Diagnostic, file: &str) -> Self {
        let nowhere = || JsonPlace { file: file.into(), line: None, column: None, end_line: None, end_column: None };
        Self {
            severity: diagnostic.severity.name(),
            message: &diagnostic.message,
            place: diagnostic.span().map_or_else(nowhere, JsonPlace::new),
            notes: diagnostic.notes.iter().map(|(_, note)| note.as_str()).collect(),
        }
    }
}

impl JsonPlace {
    pub fn new(span: &Span) -> Self {
        let ((line, column), (end_line, end_column)) =
            (Some(span.position()).unzip(), Some(span.end_position()).unzip());
        Self { file: span.source.name(), line, column, end_line, end_column }
    }
}

impl JsonExplanation {
    fn new(fit: &FittingChange) -> Self {
        let blocks = fit.blocks.iter().map(|block| block.heading()).collect();
        Self { changes: fit.change.lines(), blocks, mends: fit.effect.mends, breaks: fit.effect.breaks }
    }
}
