//! `scn fmt`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::base::source::wording::{count, safe_line};
use crate::base::source::{Diagnostic, Encoding, Source, Span};
use crate::check::evaluate::Status;
use crate::host::command::{Abort, CommandResult, Console, Job};
use crate::host::output::{edited, rewrite};
use crate::host::{FoundFile, MAX_FILE_BYTES};
use crate::lang::syntax::formatted;

const STANDARD_INPUT: &str = "standard input";

/// Lays the job's files out in the one style. With `only_checks`, it says which would change.
pub fn fmt(job: &Job, only_checks: bool, console: &Console) -> CommandResult {
    if !job.paths.contains(&PathBuf::from("-")) {
        job.perform(console, || format_files(job, only_checks, console))
    } else if job.paths.len() == 1 {
        job.perform(console, || format_standard_input(only_checks, console))
    } else {
        Err(Diagnostic::error("`-` stands for standard input, and takes no other path beside it").into())
    }
}

fn format_files(job: &Job, only_checks: bool, console: &Console) -> CommandResult {
    let (mut changed, mut unchanged, mut refused) = (0, 0, 0);
    // The files matter more than the account of them, so a closed pipe does not stop the work.
    let mut printed = Ok(());
    for found in FoundFile::all(&job.paths) {
        let outcome = match found {
            FoundFile::File(path) => format_file(job, &path, only_checks).map(|differs| differs.then_some(path)),
            FoundFile::Unusable(_, error) => Err(vec![error]),
        };
        match outcome {
            Ok(None) => unchanged += 1,
            Ok(Some(path)) => {
                changed += 1;
                let line = format!("{} {}", if only_checks { "would change" } else { "formatted" }, path.display());
                printed = printed.and_then(|()| console.print(&(safe_line(&line) + "\n")));
            }
            Err(errors) => {
                refused += 1;
                printed = printed.and_then(|()| errors.iter().take(20).try_for_each(|error| console.show(error)));
            }
        }
    }
    printed?;
    let verb = if only_checks { "would change" } else { "changed" };
    let left = if refused > 0 { format!(", {refused} left alone for errors") } else { String::new() };
    console.print(&format!("{} {verb}, {unchanged} already formatted{left}\n", count(changed, "file")))?;
    Ok(match (refused, changed) {
        (1.., _) => Status::Error,
        (_, 1..) if only_checks => Status::Failed,
        _ => Status::Passed,
    })
}

/// Returns whether the file was not in the style.
fn format_file(job: &Job, path: &Path, only_checks: bool) -> Result<bool, Vec<Diagnostic>> {
    let source = job.sources().open(path).map_err(|error| vec![error])?;
    if source.is_benchmark() {
        return Err(vec![Diagnostic::error(format!("`{}` is a benchmark, and no `.scn` file", path.display()))]);
    }
    let text = formatted(&source)?;
    let differs = text != source.text;
    if differs && !only_checks {
        rewrite(&[(Span::whole(&source), text)]).map_err(|error| vec![error])?;
    }
    Ok(differs)
}

/// Standard output gets the text and nothing else, as an editor may put it in the file's place.
fn format_standard_input(only_checks: bool, console: &Console) -> CommandResult {
    let unreadable = |why: String| Diagnostic::error(format!("cannot read {STANDARD_INPUT}: {why}"));
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(unreadable(format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)).into());
    }
    let (original, encoding) = Encoding::decode(bytes).map_err(unreadable)?;
    let source = Source::new(STANDARD_INPUT, original.clone());
    let text = formatted(&source).map_err(Abort::Errors)?;
    if only_checks && text == source.text {
        return Ok(Status::Passed);
    } else if only_checks {
        return console.print(&format!("would change {STANDARD_INPUT}\n")).map(|()| Status::Failed);
    }
    let bytes = encoding.encode(&edited(&original, &[(Span::whole(&source), text)]));
    let bytes = bytes.ok_or_else(|| unreadable("it cannot be written back in its encoding".into()))?;
    let mut output = std::io::stdout().lock();
    output.write_all(&bytes).and_then(|()| output.flush()).map_err(Abort::Output).map(|()| Status::Passed)
}
