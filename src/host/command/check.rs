//! `scn check`.

use std::path::PathBuf;

use super::abort::CommandResult;
use super::console::Console;
use super::job::Job;
use crate::check::report::{self, FileReport, Report, Tally};

/// These are the options of `scn check`.
pub struct CheckOptions {
    pub format: CheckFormat,
    /// Whether runs that pass are listed too.
    pub is_verbose: bool,
    /// Whether rival conventions are tried on runs that fail.
    pub explains: bool,
}

/// These are the forms that the report of a check can take.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum CheckFormat {
    Terminal,
    Json,
    Junit,
    Github,
}

/// Runs the scenarios, and reports how their results compare with what they expect.
pub fn check(mut job: Job, options: &CheckOptions, console: &Console) -> CommandResult {
    job.checker.explains = options.explains;
    // A key has the answers to all the cases that are sent together.
    job.checker.compiler.keeps_batches = true;
    let (is_verbose, palette) = (options.is_verbose, console.palette);
    job.perform(console, || match options.format {
        CheckFormat::Terminal => print_each(&job, console, |file| report::terminal::file(file, is_verbose, palette)),
        CheckFormat::Github => {
            print_each(&job, console, |file| report::github::file(file, is_verbose, palette, in_repository))
        }
        CheckFormat::Json => print_whole(&job, console, report::json::report),
        CheckFormat::Junit => print_whole(&job, console, report::junit::report),
    })
}

/// Prints each file's report as soon as it is known, and then the tally.
fn print_each(job: &Job, console: &Console, render: impl Fn(&FileReport) -> String) -> CommandResult {
    let mut tally = Tally::default();
    for file in job.checker.reports(&job.paths) {
        tally.extend(file.runs.iter().map(|run| run.status()));
        console.print(&render(&file))?;
    }
    console.print(&format!("{tally}\n"))?;
    Ok(tally.status())
}

/// Prints one document for all files.
fn print_whole(job: &Job, console: &Console, render: fn(&Report) -> String) -> CommandResult {
    let report = Report { files: job.checker.reports(&job.paths).collect() };
    console.print(&render(&report))?;
    Ok(report.status())
}

/// GitHub reads a path from the top of the repository, whatever the job's working folder is.
fn in_repository(file: &str) -> String {
    let from_top = || {
        let top = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let whole = PathBuf::from(file).canonicalize().ok()?;
        Some(whole.strip_prefix(top).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    from_top().unwrap_or(file.into())
}
