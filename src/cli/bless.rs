//! `scn bless`: writes the values that `fillings` finds, and says what it did.

use super::console::Console;
use super::output::{edited, rewrite};
use super::{CommandResult, Job};
use crate::base::source::wording::{count, safe_line, shorten};
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::check::evaluate::Status;
use crate::check::model::ExpectedList;
use crate::check::report::terminal;
use crate::host::{Checker, value_edits};
use crate::lang::syntax::{formatted, in_style};

pub fn bless(job: &Job, all: bool, console: &Console) -> CommandResult {
    let (mut status, mut changed) = (Status::Passed, 0);
    // The files matter more than the account of them, so a closed pipe does not stop the work.
    let mut printed = Ok(());
    for suite in job.checker.batches(&job.paths).flatten() {
        let mut refusals = Diagnostics::default();
        let value_edits = value_edits(&suite, all, &job.checker.runner).into_iter();
        let edits: Vec<_> =
            value_edits.filter_map(|value_edit| Some((value_edit.span, refusals.keep(value_edit.literal)?))).collect();
        printed = printed.and_then(|()| refusals.0.iter().try_for_each(|refusal| console.show(refusal)));
        if let Err(error) = rewrite_in_style(&edits) {
            status = Status::Error;
            printed = printed.and_then(|()| console.show(&error));
            continue;
        }
        for (span, literal) in &edits {
            let [old, new] = [span.text(), literal].map(|text| shorten(&ExpectedList::tidy(text), 70).into_owned());
            let line = &span.source.text
                [span.source.line_range(span.position().0 - 1).unwrap_or_default().start..span.range().start];
            let subject = shorten(line.rsplit("expect").next().unwrap_or("").trim_start(), 60);
            printed = printed
                .and_then(|()| console.print(&(safe_line(&format!("{span:?}: {subject}{new} (was {old})")) + "\n")));
        }
        changed += edits.len();
    }
    printed?;
    console.print(&format!("{} changed\n", count(changed, "value")))?;

    let checker = Checker { explains: false, ..job.checker.clone() };
    let files: Vec<_> = checker.reports(&job.paths).collect();
    for file in files.iter().filter(|file| file.tally().status() != Status::Passed) {
        console.print(&terminal::file(file, false, console.palette))?;
    }
    let tally = crate::check::report::Report { files }.tally();
    console.print(&format!("{tally}\n")).map(|()| status.max(tally.status()))
}

/// A file that is formatted stays so, as a long value may open a one-line block. In any other, only the values change.
fn rewrite_in_style(edits: &[(Span, String)]) -> Result<(), Diagnostic> {
    let Some(source) = edits.first().map(|(span, _)| &span.source) else { return Ok(()) };
    if formatted(source).is_ok_and(|text| text == source.text) {
        let (plain, styled) = (edited(&source.text, edits), in_style(edited(&source.text, edits)));
        if plain != styled {
            return rewrite(&[(Span::whole(source), styled)]);
        }
    }
    rewrite(edits)
}
