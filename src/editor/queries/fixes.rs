//! The edits that fill a hole, or put an explanation's line into its block.

use std::sync::Arc;

use crate::base::source::wording::{count, quote, series, shorten};
use crate::base::source::{Diagnostic, Severity, Span};
use crate::check::explain::{Convention, FittingChange};
use crate::check::model::ExpectedList;
use crate::check::report::FileReport;
use crate::host::ValueEdit;
use crate::lang::syntax::{Block, Content, Setting};

pub struct Fix<'a> {
    pub title: String,
    /// The place may be in an imported file.
    pub edits: Vec<(Span, String)>,
    /// What it mends, unless that is a hole.
    pub mends: Option<&'a Diagnostic>,
    pub is_best: bool,
}

/// Those for the lines that `selection` touches.
pub fn fixes<'a>(selection: &Span, report: &'a FileReport, value_edits: &[ValueEdit]) -> Vec<Fix<'a>> {
    let lines = |span: &Span| span.line_index()..=span.source.line_of(span.range().end);
    let is_touched = |span: &Span| {
        let (own, selected) = (lines(span), lines(selection));
        Arc::ptr_eq(&span.source, &selection.source) && own.start() <= selected.end() && selected.start() <= own.end()
    };
    let holes: Vec<(Span, String)> = value_edits
        .iter()
        .filter_map(|value_edit| Some((value_edit.span.clone(), value_edit.literal.clone().ok()?)))
        .collect();
    let mut fixes = Vec::new();
    for (span, literal) in holes.iter().filter(|(span, _)| is_touched(span)) {
        let title = format!("Fill in {}", shorten(&ExpectedList::tidy(literal), 60));
        fixes.push(Fix { title, edits: vec![(span.clone(), literal.clone())], mends: None, is_best: true });
    }
    if !fixes.is_empty() && holes.len() > 1 {
        fixes.push(Fix {
            title: format!("Fill in all {} holes", holes.len()),
            edits: holes,
            mends: None,
            is_best: false,
        });
    }
    for run in &report.runs {
        let mut mismatches = run.failures.iter().filter(|failure| failure.severity == Severity::Mismatch);
        let Some(mismatch) = mismatches.find(|failure| failure.span().is_some_and(is_touched)) else { continue };
        // A `mistake` is what a wrong program does, and no line for the file.
        let fits =
            run.fits.iter().filter(|fit| fit.change.0.iter().all(|rival| rival.convention != Convention::Mistake));
        for (index, fit) in fits.enumerate() {
            let placed = fit.change.0.iter().zip(&fit.blocks).map(|(rival, block)| placed(&rival.setting, block));
            let Some(edits) = placed.collect::<Option<Vec<_>>>() else { continue };
            if fixes.iter().all(|known| known.edits != edits) {
                fixes.push(Fix { title: title(fit), edits, mends: Some(mismatch), is_best: index == 0 });
            }
        }
    }
    fixes
}

fn title(fit: &FittingChange) -> String {
    let mut places: Vec<String> = fit.blocks.iter().map(|block| quote(&block.heading())).collect();
    places.dedup();
    let harm = if fit.effect.breaks > 0 {
        format!(" (breaks {})", count(fit.effect.breaks, "other run"))
    } else {
        String::new()
    };
    format!("Put {} in {}{harm}", fit.change.quoted(), series(&places, "and"))
}

/// In the place of the block's own such setting, or else after its last setting. `None` if no file writes the block out.
fn placed(setting: &Setting, block: &Block) -> Option<(Span, String)> {
    let (line, source) = (setting.line(), &block.span.source);
    block.span.text().ends_with('}').then_some(())?;
    if let Some(old) = block.settings.iter().find(|old| old.key == setting.key) {
        return Some((old.span.clone(), line.into()));
    }
    let at = |offset: usize| Span::new(source, offset..offset);
    let last_setting =
        block.statements.iter().rfind(|own| matches!(own.content, Content::Use(_) | Content::Setting(_)));
    let Some(anchor) = last_setting.or(block.statements.last()).map(|statement| &statement.span) else {
        return Some((at(block.span.range().end - 1), format!(" {line} ")));
    };
    let rest_of_line = source.text[anchor.range().end..].split('\n').next().unwrap_or("");
    Some(match rest_of_line.trim_start().chars().next() {
        None | Some('#') => (at(anchor.range().end + rest_of_line.len()), format!("\n{}{line}", anchor.indentation())),
        Some(_) => (at(anchor.range().end), format!("; {line}")),
    })
}
