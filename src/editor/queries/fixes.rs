//! The edits that fill a hole, or put an explanation's line into its block.

use std::sync::Arc;

use crate::base::source::wording::{count, quote, series, shorten};
use crate::base::source::{Diagnostic, Severity, Span};
use crate::check::explain::{Convention, FittingChange};
use crate::check::model::ExpectedList;
use crate::check::report::FileReport;
use crate::host::ValueEdit;
use crate::lang::syntax::{Block, Content, Setting};

/// A fix is a set of edits that the editor offers under one title.
pub struct Fix<'a> {
    pub title: String,
    /// Each place, which may be in an imported file, with its new text.
    pub edits: Vec<(Span, String)>,
    /// The mismatch that it mends. `None` if it fills holes.
    pub diagnostic: Option<&'a Diagnostic>,
    pub is_preferred: bool,
}

/// The fixes for the lines that `selection` touches.
pub fn fixes<'a>(selection: &Span, report: &'a FileReport, value_edits: &[ValueEdit]) -> Vec<Fix<'a>> {
    let mut fixes = hole_fixes(selection, value_edits);
    for run in &report.runs {
        let is_selected = |failure: &&Diagnostic| {
            failure.severity == Severity::Mismatch && failure.span().is_some_and(|span| shares_line(span, selection))
        };
        let Some(mismatch) = run.failures.iter().find(is_selected) else { continue };
        // A `mistake` is what a wrong program does, and no line for the file.
        let fits =
            run.fits.iter().filter(|fit| fit.change.0.iter().all(|rival| rival.convention != Convention::Mistake));
        for (index, fit) in fits.enumerate() {
            let edits = fit.change.0.iter().zip(&fit.blocks).map(|(rival, block)| edit_for(&rival.setting, block));
            let Some(edits) = edits.collect::<Option<Vec<_>>>() else { continue };
            if fixes.iter().all(|known| known.edits != edits) {
                fixes.push(Fix { title: title(fit), edits, diagnostic: Some(mismatch), is_preferred: index == 0 });
            }
        }
    }
    fixes
}

fn shares_line(a: &Span, b: &Span) -> bool {
    let last_line = |span: &Span| span.source.line_of(span.range().end);
    Arc::ptr_eq(&a.source, &b.source) && a.line_index() <= last_line(b) && b.line_index() <= last_line(a)
}

/// A fix for each selected hole, and then one for all the holes of the file.
fn hole_fixes(selection: &Span, value_edits: &[ValueEdit]) -> Vec<Fix<'static>> {
    let mut holes = Vec::new();
    let mut fixes = Vec::new();
    for ValueEdit { span, literal, .. } in value_edits {
        let Ok(literal) = literal else { continue };
        let edit = (span.clone(), literal.clone());
        if shares_line(span, selection) {
            let title = format!("Fill in {}", shorten(&ExpectedList::tidy(literal), 60));
            fixes.push(Fix { title, edits: vec![edit.clone()], diagnostic: None, is_preferred: true });
        }
        holes.push(edit);
    }
    if !fixes.is_empty() && holes.len() > 1 {
        let title = format!("Fill in all {} holes", holes.len());
        fixes.push(Fix { title, edits: holes, diagnostic: None, is_preferred: false });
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

/// The edit that puts `setting` into `block`: in the place of one with its key, or else after the last setting. `None`
/// if no file writes the block out.
fn edit_for(setting: &Setting, block: &Block) -> Option<(Span, String)> {
    let (line, source) = (setting.line(), &block.span.source);
    if !block.span.text().ends_with('}') {
        return None;
    }
    if let Some(old) = block.settings.iter().find(|old| old.key == setting.key) {
        return Some((old.span.clone(), line.into()));
    }
    let at = |offset: usize| Span::new(source, offset..offset);
    let last_setting =
        block.statements.iter().rfind(|statement| matches!(statement.content, Content::Use(_) | Content::Setting(_)));
    let Some(anchor) = last_setting.or(block.statements.last()).map(|statement| &statement.span) else {
        return Some((at(block.span.range().end - 1), format!(" {line} ")));
    };
    let rest_of_line = source.text[anchor.range().end..].split('\n').next().unwrap_or("");
    Some(match rest_of_line.trim_start().chars().next() {
        None | Some('#') => (at(anchor.range().end + rest_of_line.len()), format!("\n{}{line}", anchor.indentation())),
        Some(_) => (at(anchor.range().end), format!("; {line}")),
    })
}
