//! Errors, warnings and mismatches, as the editor underlines them.

use std::cell::OnceCell;
use std::sync::Arc;

use gen_lsp_types::{self as protocol, DiagnosticSeverity, Location, PublishDiagnosticsParams, Uri};
use indexmap::IndexSet;
use lsp_server::Notification;

use super::documents::{CompiledFile, Documents};
use super::places::range_of;
use super::transport;
use crate::base::source::wording::{quote, safe_line};
use crate::base::source::{Diagnostic, Severity, Source, Span};
use crate::check::report::{RunReport, plain_text};
use crate::lang::syntax::{Word, files_named, parse_file};
use crate::solve::search::Limit;

const MOST_DIAGNOSTICS: usize = 500;

/// Sends the editor all the diagnostics of a file that are known so far. A closed file has none.
pub fn publish(documents: &Documents, uri: &Uri) {
    let document = documents.get(uri);
    let mut diagnostics = Vec::new();
    if let Some(document) = document
        && let Some(compiled) = &document.compiled
    {
        let placer = DiagnosticPlacer::new(documents, &document.source);
        diagnostics.extend(all_diagnostics(compiled).iter().take(MOST_DIAGNOSTICS).map(|found| placer.convert(found)));
    }
    let version = document.filter(|_| documents.client.has_diagnostic_versions).map(|open| open.version);
    let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
    transport::send(Notification::new("textDocument/publishDiagnostics".into(), params).into());
}

fn all_diagnostics(CompiledFile { suite, limits, checked, .. }: &CompiledFile) -> IndexSet<Diagnostic> {
    let mut all: IndexSet<Diagnostic> = suite.all_errors().into_iter().chain(&suite.warnings).cloned().collect();
    all.extend(limits.as_ref().err().into_iter().flatten().cloned());
    if let Some(checked) = checked {
        // The report lists the errors of compiling too, and names the run in those that runs share.
        let searched: IndexSet<&Span> = suite.runs().map(|(_, run)| &run.span).collect();
        let runs =
            checked.report.runs.iter().filter(|run| run.span.as_ref().is_some_and(|span| searched.contains(span)));
        all.extend(runs.flat_map(failures).chain(checked.report.warnings.iter().cloned()));
    }
    all
}

/// A run's failures. One that has run out of work gets a note in the place of its error.
fn failures(run: &RunReport) -> Vec<Diagnostic> {
    let Some(span) = run.span.as_ref().filter(|_| run.gave_up == Some(Limit::Work)) else {
        return run.failures.clone();
    };
    let note = Diagnostic::new(Severity::Note, format!("{} is too large to check while you type", quote(&run.name)));
    let mismatches = run.failures.iter().filter(|failure| failure.severity == Severity::Mismatch).cloned();
    mismatches.chain([note.label(span, "").help("`scn check` checks it")]).collect()
}

/// The placer turns diagnostics into the protocol's, and finds each a place in one open file.
pub struct DiagnosticPlacer<'a> {
    documents: &'a Documents,
    source: &'a Arc<Source>,
    /// The paths after `import` and `file`.
    file_names: OnceCell<Vec<Word>>,
}

impl<'a> DiagnosticPlacer<'a> {
    pub fn new(documents: &'a Documents, source: &'a Arc<Source>) -> Self {
        Self { documents, source, file_names: Default::default() }
    }

    /// The place for a diagnostic about an `other` file: where this file names it, or else the first path that it
    /// names.
    fn place_for(&self, other: Option<&Span>) -> Span {
        let file_names = self
            .file_names
            .get_or_init(|| parse_file(self.source).imports().cloned().chain(files_named(self.source)).collect());
        let naming = other.and_then(|other| {
            file_names.iter().find(|name| self.source.folder().join(&name.text) == other.source.path)
        });
        naming.or(file_names.first()).map_or_else(|| Span::new(self.source, 0..0), |name| name.span.clone())
    }

    pub fn convert(&self, diagnostic: &Diagnostic) -> protocol::Diagnostic {
        let is_in_file = |span: &Span| Arc::ptr_eq(&span.source, self.source);
        let main = diagnostic.labels.iter().find(|label| is_in_file(&label.span));
        let span = main.map_or_else(|| self.place_for(diagnostic.span()), |label| label.span.clone());
        let origin = diagnostic.span().filter(|first| !is_in_file(first)).map(|first| {
            let name = first.source.path.file_name().unwrap_or_default().to_string_lossy();
            safe_line(&format!("{name}:{}: ", first.line_index() + 1))
        });
        let others =
            diagnostic.labels.iter().filter(|label| label.span != span && label.span.source.path.is_absolute());
        let related = others.map(|label| protocol::DiagnosticRelatedInformation {
            location: Location { uri: self.documents.uri_of(&label.span.source.path), range: range_of(&label.span) },
            message: safe_line(if label.text.is_empty() { "here" } else { &label.text }),
        });
        let severity = match diagnostic.severity {
            // A hole is a question, and no fault.
            Severity::Mismatch if span.text() == "?" => DiagnosticSeverity::Information,
            Severity::Error | Severity::Mismatch => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        };
        protocol::Diagnostic {
            range: range_of(&span),
            severity: Some(severity),
            code: Some(protocol::Code::String(diagnostic.severity.name().into())),
            source: Some("scn".into()),
            message: protocol::Message::String(origin.unwrap_or_default() + &plain_text(diagnostic)),
            related_information: self.documents.client.has_related_information.then(|| related.collect()),
            ..Default::default()
        }
    }
}
