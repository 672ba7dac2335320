//! `scn run`: compiled runs come in, and their results, traces or pictures go out. Expectations are ignored.
//!
//! Begin at [`run`], which hands each run to `describe` (the usual text), `json`, `trace` or `drawing`.

mod describe;
mod drawing;
mod json;
mod options;
mod trace;

use std::path::PathBuf;

pub use drawing::PictureFile;
use drawing::announce;
pub use options::{RunFormat, RunOptions, Show};

use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote};
use crate::check::compile::Suite;
use crate::check::evaluate::Status;
use crate::check::model::Run;
use crate::host::command::{CommandResult, Console, Job};
use crate::host::output::OutputGuard;
use crate::picture::{self, HtmlPage};

/// Prints or draws the job's runs. `staff_files` lists what no drawing may replace.
pub fn run(
    mut job: Job,
    options: &RunOptions,
    staff_files: impl FnOnce() -> Vec<PathBuf> + Send,
    console: &Console,
) -> CommandResult {
    job.checker.compiler.keeps_expectations = false;
    job.perform(console, || {
        let suites = job.compile();
        if options.format == RunFormat::Json {
            return json::print(&job, &suites, options, console);
        }
        let guard =
            if options.draws() { job.guard(&suites, staff_files(), options.is_forced) } else { OutputGuard::default() };
        for (path, kind) in [(&options.svg, PictureFile::Figure), (&options.html, PictureFile::Page)] {
            path.iter().try_for_each(|path| guard.check(path, &kind))?;
        }
        show_runs(&job, &suites, options, &guard, console)
    })
}

fn show_runs(
    job: &Job,
    suites: &[Suite],
    options: &RunOptions,
    guard: &OutputGuard,
    console: &Console,
) -> CommandResult {
    let (runs, left_out) = runs_to_show(suites, options)?;
    let mut status = Status::Passed;
    // Under `--trace`, standard output holds nothing but expansions.
    let mut report = |error: &Diagnostic| {
        status = Status::Error;
        if options.traces {
            console.complain(error);
            return Ok(());
        }
        console.show(error)
    };
    suites.iter().flat_map(Suite::all_errors).try_for_each(&mut report)?;
    suites.iter().flat_map(|suite| &suite.warnings).for_each(|warning| console.complain(warning));
    let runner = &job.checker.runner;
    runner.progress.expect(runs.len());
    let title = job.paths.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
    let mut page = options.html.as_ref().map(|_| HtmlPage::new(&title, runs.len()));
    // A figure shows one run: that which the filter names in full, or else the first.
    let drawn = runs.iter().position(|run| Some(&run.name) == job.checker.compiler.filter.as_ref()).unwrap_or(0);
    for (index, run) in runs.iter().enumerate() {
        let limits = run.limits.over(runner.limits);
        let mut result = page.as_mut().map_or(Ok(()), |page| page.add(run, limits, None));
        if options.traces {
            result = trace::print(run, limits, console)?;
        } else if let Some(path) = options.svg.as_ref().filter(|_| index == drawn) {
            let figure =
                if options.is_unsolved { picture::unsolved_figure(run) } else { picture::solved_figure(run, limits) };
            if let Ok(figure) = &figure {
                guard.write(path, &PictureFile::Figure, figure.svg())?;
                announce(path, which_run(run, runs.len()), console)?;
            }
            result = result.and(figure.map(drop));
        } else if !options.draws() {
            result = describe::print(run, limits, options, index == 0, console)?;
        }
        result.or_else(|error| report(&run.with_run_name(*error)))?;
        runner.progress.advance();
    }
    if let Some((page, path)) = page.filter(|page| !page.is_empty()).zip(options.html.as_ref()) {
        guard.write(path, &PictureFile::Page, page.html())?;
        announce(path, page.remark(), console)?;
    }
    if left_out > 0 {
        console.print(&format!("left out {}; `--show-hidden` draws those too\n", count(left_out, "hidden run")))?;
    }
    Ok(status)
}

/// Figures and pages are handed to students, so they leave hidden runs out. Also returns how many those are.
fn runs_to_show<'a>(suites: &'a [Suite], options: &RunOptions) -> Result<(Vec<&'a Run>, usize), Diagnostic> {
    let keeps_hidden = options.shows_hidden || !options.draws();
    let entries = suites.iter().flat_map(|suite| &suite.entries);
    let (shown, hidden): (Vec<_>, Vec<_>) = entries.partition(|entry| keeps_hidden || !entry.is_hidden());
    if shown.is_empty() && !hidden.is_empty() {
        let error = Diagnostic::error("there is nothing to draw: every run is hidden");
        return Err(error.help("for your own use, add `--show-hidden`"));
    }
    Ok((shown.iter().filter_map(|entry| entry.run.as_ref().ok()).collect(), hidden.len()))
}

/// Says which run a figure shows, if there are several.
fn which_run(run: &Run, runs: usize) -> Option<String> {
    (runs > 1)
        .then(|| format!("it shows {}, one of {}; `--filter` picks another", quote(&run.name), count(runs, "run")))
}
