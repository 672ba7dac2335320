//! `scn check`'s report for a person to read.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::diagnostic::render;
use super::model::{FileReport, Report};
use super::palette::Palette;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, safe_line};
use crate::check::evaluate::Status;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.files.iter().try_for_each(|report| f.write_str(&file(report, false, Palette::PLAIN)))?;
        writeln!(f, "{}", self.tally())
    }
}

/// A line for the file, with `verbose` a line for each run, and then its diagnostics.
pub fn file(report: &FileReport, verbose: bool, palette: Palette) -> String {
    let mut text = heading(report, palette);
    for run in report.runs.iter().filter(|run| verbose && run.span.is_some()) {
        text += &format!("  {} {}\n", palette.status(run.status), safe_line(&run.name));
    }
    let diagnostics = distinct_diagnostics(report);
    if !diagnostics.is_empty() {
        text.push('\n');
        text += &diagnostics.par_iter().map(|diagnostic| render(diagnostic, palette) + "\n").collect::<String>();
    }
    text
}

fn heading(report: &FileReport, palette: Palette) -> String {
    if report.runs.is_empty() {
        return format!("-     {} (no runs)\n", safe_line(&report.file));
    }
    let tally = report.tally();
    let counts = match tally.status() {
        Status::Passed => format!(" ({})", count(tally.passed, "run")),
        _ if tally.total() == 1 => String::new(),
        _ => format!(" ({} of {} pass)", tally.passed, tally.total()),
    };
    format!("{} {}{counts}\n", palette.status(tally.status()), safe_line(&report.file))
}

/// Runs that share a faulty line share its error, which is shown once. Warnings come last.
pub fn distinct_diagnostics(report: &FileReport) -> Vec<&Diagnostic> {
    let mut seen = FxHashSet::default();
    report
        .runs
        .iter()
        .flat_map(|run| &run.failures)
        .chain(&report.warnings)
        .filter(|failure| seen.insert(*failure))
        .collect()
}
