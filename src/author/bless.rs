//! `scn bless`: writes the values that `value_edits` finds, and says what it did.

use crate::base::source::wording::{count, safe_line, shorten};
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::check::evaluate::Status;
use crate::check::model::ExpectedList;
use crate::check::report::{Report, terminal};
use crate::host::command::{CommandResult, Console, Job};
use crate::host::output::{edited, rewrite};
use crate::host::{Checker, value_edits};
use crate::lang::syntax::{formatted, in_style};

/// Writes actual values into holes, and with `all` into failing lines too. Then it checks the files.
pub fn bless(job: &Job, all: bool, console: &Console) -> CommandResult {
    job.perform(console, || {
        let written = write_values(job, all, console)?;
        Ok(written.max(check_again(job, console)?))
    })
}

fn write_values(job: &Job, all: bool, console: &Console) -> CommandResult {
    let (mut status, mut changed) = (Status::Passed, 0);
    // The files matter more than the account of them, so a closed pipe does not stop the work.
    let mut printed = Ok(());
    for suite in job.checker.batches(&job.paths).flatten() {
        let mut refusals = Diagnostics::default();
        let mut edits = Vec::new();
        for edit in value_edits(&suite, all, &job.checker.runner) {
            if let Some(literal) = refusals.keep(edit.literal) {
                edits.push((edit.span, literal));
            }
        }
        printed = printed.and_then(|()| refusals.0.iter().try_for_each(|refusal| console.show(refusal)));
        if let Err(error) = rewrite_in_style(&edits) {
            status = Status::Error;
            printed = printed.and_then(|()| console.show(&error));
            continue;
        }
        for (span, literal) in &edits {
            printed = printed.and_then(|()| console.print(&edit_line(span, literal)));
        }
        changed += edits.len();
    }
    printed?;
    console.print(&format!("{} changed\n", count(changed, "value")))?;
    Ok(status)
}

/// Prints the files that still do not pass, and the tally.
fn check_again(job: &Job, console: &Console) -> CommandResult {
    let checker = Checker { explains: false, ..job.checker.clone() };
    let files: Vec<_> = checker.reports(&job.paths).collect();
    for file in files.iter().filter(|file| file.tally().status() != Status::Passed) {
        console.print(&terminal::file(file, false, console.palette))?;
    }
    let tally = Report { files }.tally();
    console.print(&format!("{tally}\n")).map(|()| tally.status())
}

/// For example `hill.scn:4:18: cost == 12 (was ?)`.
fn edit_line(span: &Span, literal: &str) -> String {
    let [old, new] = [span.text(), literal].map(|text| shorten(&ExpectedList::tidy(text), 70).into_owned());
    let line_start = span.source.line_range(span.position().0 - 1).unwrap_or_default().start;
    let before = &span.source.text[line_start..span.range().start];
    let subject = shorten(before.rsplit("expect").next().unwrap_or("").trim_start(), 60);
    safe_line(&format!("{span:?}: {subject}{new} (was {old})")) + "\n"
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
