//! Workflow commands, which GitHub Actions shows as annotations on the lines that they name.

use super::diagnostic::plain_text;
use super::model::FileReport;
use super::palette::Palette;
use super::terminal::{self, distinct_diagnostics};
use crate::base::source::wording::safe_line;
use crate::base::source::{Diagnostic, Severity, Span};

/// The annotations, and then the usual report, as GitHub shows only the first ten. `located` gives a file's path
/// from the top of the repository.
pub fn file(report: &FileReport, verbose: bool, palette: Palette, located: impl Fn(&str) -> String) -> String {
    let annotations: String =
        distinct_diagnostics(report).iter().map(|failure| annotation(failure, &report.file, &located)).collect();
    // The runner obeys `::` at the start of a line, even after spaces, and `##[` anywhere.
    let escape_command = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ":\u{200b}:", 1) } else { line.into() }
    };
    let usual: String = terminal::file(report, verbose, palette).split_inclusive('\n').map(escape_command).collect();
    annotations + &usual.replace("##[", "##\u{200b}[")
}

fn annotation(diagnostic: &Diagnostic, file: &str, located: impl Fn(&str) -> String) -> String {
    let place = diagnostic.span().map_or_else(
        || format!("file={}", escape_property(&located(file))),
        |span| place(span, &escape_property(&located(&span.source.name()))),
    );
    let level = if diagnostic.severity == Severity::Warning { "warning" } else { "error" };
    format!("::{level} {place},title=scn {}::{}\n", diagnostic.severity.name(), escape_data(&plain_text(diagnostic)))
}

/// An annotation has columns only if it is on one line.
fn place(span: &Span, file: &str) -> String {
    let ((line, column), (end_line, end)) = (span.position(), span.end_position());
    if line == end_line {
        format!("file={file},line={line},col={column},endColumn={}", (end - 1).max(column))
    } else {
        format!("file={file},line={line},endLine={end_line}")
    }
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    safe_line(&escape_data(text)).replace(':', "%3A").replace(',', "%2C")
}
