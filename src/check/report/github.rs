//! Workflow commands, which GitHub Actions shows as annotations on the lines that they name.

use super::diagnostic::plain_text;
use super::model::FileReport;
use super::palette::Palette;
use super::terminal::{self, distinct_diagnostics};
use crate::base::source::wording::safe_line;
use crate::base::source::{Diagnostic, Severity};

/// The annotations, and then the usual report, as GitHub shows only the first ten. `located` gives a file's path
/// from the top of the repository.
pub fn file(report: &FileReport, verbose: bool, palette: Palette, located: impl Fn(&str) -> String) -> String {
    let annotations: String =
        distinct_diagnostics(report).iter().map(|failure| annotation(failure, &report.file, &located)).collect();
    // The runner obeys `::` at the start of a line, even after spaces, and `##[` anywhere.
    let disarm = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ":\u{200b}:", 1) } else { line.into() }
    };
    let usual: String = terminal::file(report, verbose, palette).split_inclusive('\n').map(disarm).collect();
    annotations + &usual.replace("##[", "##\u{200b}[")
}

fn annotation(diagnostic: &Diagnostic, file: &str, located: impl Fn(&str) -> String) -> String {
    let place = match diagnostic.span().map(|span| (located(&span.source.name()), span.position(), span.end_position()))
    {
        None => format!("file={}", property(&located(file))),
        Some((file, (line, column), (end_line, end))) if line == end_line => {
            format!("file={},line={line},col={column},endColumn={}", property(&file), (end - 1).max(column))
        }
        Some((file, (line, _), (end_line, _))) => format!("file={},line={line},endLine={end_line}", property(&file)),
    };
    let level = if diagnostic.severity == Severity::Warning { "warning" } else { "error" };
    format!("::{level} {place},title=scn {}::{}\n", diagnostic.severity.name(), data(&plain_text(diagnostic)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    safe_line(&data(text)).replace(':', "%3A").replace(',', "%2C")
}
