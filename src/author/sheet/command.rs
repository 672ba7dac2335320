//! `scn export sheet`: holds the scenarios to `scn check`, and writes a sheet and a key for each.

use std::collections::HashSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::compose::Sheet;
use super::document::{Block, Document, GAP_LABEL};
use super::latex::latex;
use super::markdown::markdown;
use crate::author::scenarios::{by_scenario, failures};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, safe_line, series_of_first};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::evaluate::Status;
use crate::check::model::Run;
use crate::host::command::{Abort, CommandResult, Console, Job};
use crate::host::output::{OutputFolder, file_stem, free_stem};
use crate::picture::latex::is_beyond_pdflatex;

const MOST_SHEETS: usize = 1000;
const MOST_PARTS: usize = 26;
/// The folders of the sheets and of the keys.
const FOLDERS: [&str; 2] = ["sheets", "keys"];

/// These are the options of `scn export sheet`.
pub struct SheetOptions {
    pub format: SheetFormat,
    /// The folder to write to.
    pub output: PathBuf,
    /// Whether files that have been edited may be replaced.
    pub is_forced: bool,
}

/// This is the form in which sheets are written.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum SheetFormat {
    Latex,
    Markdown,
}

/// A scenario with its visible runs.
struct Scenario<'a> {
    name: &'a str,
    runs: Vec<&'a Run>,
}

pub fn export_sheets(job: &Job, options: &SheetOptions, console: &Console) -> CommandResult {
    job.perform(console, || {
        let suites = job.compile();
        let mut errors = failures(job, &suites);
        if !errors.is_empty() {
            errors
                .push(Diagnostic::error("no sheet is written until the scenarios pass").help("`scn check` says more"));
            return Err(Abort::Errors(errors));
        }
        let (scenarios, hidden) = visible_scenarios(&suites)?;
        let documents = |Scenario { name, runs }: &Scenario| {
            let sheet = Sheet::new(name, runs, job.checker.runner.limits)?;
            Ok([false, true].map(|is_key| sheet.document(is_key)))
        };
        let documents: Vec<Result<[Document; 2], Diagnostic>> = scenarios.par_iter().map(documents).collect();
        let errors: Vec<Diagnostic> = documents.iter().filter_map(|both| both.as_ref().err()).cloned().collect();
        if !errors.is_empty() {
            let last = Diagnostic::error("no sheet is written").help("choose the other scenarios with `--filter`");
            return Err(Abort::Errors(errors.into_iter().chain([last]).collect()));
        }
        let documents: Vec<[Document; 2]> = documents.into_iter().flatten().collect();
        let folder = OutputFolder { path: &options.output, command: "export sheet", files: files(&documents, options) };
        let left_over = folder.write(&job.guard(&suites, Vec::new(), options.is_forced))?;
        console.print(&summary(&documents, &folder, hidden, &left_over, options))?;
        Ok(Status::Passed)
    })
}

/// Each scenario that has a visible run, and how many runs are hidden.
fn visible_scenarios(suites: &[Suite]) -> Result<(Vec<Scenario<'_>>, usize), Diagnostic> {
    let entries = suites.iter().flat_map(|suite| &suite.entries).filter(|entry| entry.is_chosen);
    let (hidden, visible): (Vec<&CompiledRun>, Vec<&CompiledRun>) = entries.partition(|entry| entry.is_hidden());
    let mut scenarios = Vec::new();
    for entries in by_scenario(visible) {
        let name = &entries[0].spec.scenario().name;
        if entries.len() > MOST_PARTS {
            let message = format!("a sheet has room for {MOST_PARTS} cases, and this scenario has {}", entries.len());
            return Err(Diagnostic::at(&name.span, message).help("choose among them with `--filter`"));
        }
        let runs = entries.iter().filter_map(|entry| entry.run.as_ref().ok()).collect();
        scenarios.push(Scenario { name: &name.text, runs });
    }
    match scenarios.len() {
        0 => Err(Diagnostic::error("there is no sheet to write: every run is hidden")),
        1..=MOST_SHEETS => Ok((scenarios, hidden.len())),
        _ => Err(Diagnostic::error(format!("at most {MOST_SHEETS} sheets are written at once")).help("use `--filter`")),
    }
}

fn files(documents: &[[Document; 2]], options: &SheetOptions) -> IndexMap<PathBuf, Vec<u8>> {
    let (mut files, mut stems) = (IndexMap::new(), HashSet::new());
    for both in documents {
        let name = file_stem(&both[0].title).unwrap_or("sheet".into());
        let stem = free_stem(&name, |stem| stems.insert(stem.clone()));
        for ((document, folder), stem) in both.iter().zip(FOLDERS).zip([stem.clone(), format!("{stem}-key")]) {
            let written = match options.format {
                SheetFormat::Latex => vec![(format!("{stem}.tex"), latex(document))],
                SheetFormat::Markdown => markdown(document, &stem),
            };
            files.extend(written.into_iter().map(|(name, text)| (options.output.join(folder).join(name), text.into())));
        }
    }
    files
}

fn summary(
    documents: &[[Document; 2]],
    folder: &OutputFolder,
    hidden: usize,
    left_over: &[PathBuf],
    options: &SheetOptions,
) -> String {
    let wrote = |noun: &str, name: &str| {
        format!("wrote {} to {}", count(documents.len(), noun), folder.path.join(name).display())
    };
    let mut lines = vec![wrote("sheet", FOLDERS[0]), wrote("key", FOLDERS[1])];
    lines.extend((hidden > 0).then(|| format!("left out {}", count(hidden, "hidden run"))));
    let has_gap = |sheet: &&Document| sheet.blocks.iter().any(|block| matches!(block, Block::Gap(_)));
    let unfinished: Vec<String> =
        documents.iter().map(|[sheet, _]| sheet).filter(has_gap).map(|sheet| quote(&sheet.title)).collect();
    if !unfinished.is_empty() {
        let titles = series_of_first(unfinished.into_iter(), 3, "and");
        lines.push(format!("note: put your own words in the places marked \"{GAP_LABEL}\" in {titles}"));
    }
    let is_latex = options.format == SheetFormat::Latex;
    if let Some(letter) = folder
        .files
        .values()
        .flat_map(|text| str::from_utf8(text).unwrap_or_default().chars())
        .find(|&letter| is_latex && is_beyond_pdflatex(letter))
    {
        lines.push(format!("note: `pdflatex` shows a letter such as `{letter}` by its code; use `lualatex` with a font that has it, or Markdown"));
    }
    let is_of_format = |path: &&PathBuf| path.extension().is_some_and(|extension| (extension == "tex") == is_latex);
    let stale: Vec<String> =
        left_over.iter().filter(is_of_format).map(|path| format!("`{}`", path.display())).collect();
    if !stale.is_empty() {
        lines.push(format!("note: an earlier export has left {}", series_of_first(stale.into_iter(), 3, "and")));
    }
    lines.iter().map(|line| safe_line(line) + "\n").collect()
}
