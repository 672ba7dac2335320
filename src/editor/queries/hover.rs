//! What is shown over a word, in Markdown. A user's text is always set as code, so that it stays text.

use std::sync::Arc;

use super::cursor::{Cursor, Region};
use super::definition::declaration;
use crate::base::source::Span;
use crate::base::source::wording::{count, safe_text, shorten};
use crate::check::compile::{CompiledRun, Compiler, Suite};
use crate::check::evaluate::Status;
use crate::check::explain::Convention;
use crate::check::model::Measure;
use crate::check::report::{FileReport, RunReport};
use crate::lang::syntax::{Block, BlockKind, Key, Keyword};
use crate::solve::search::Limit;

const MOST_RUNS: usize = 12;
const MOST_SETTINGS: usize = 40;
const MOST_ITEMS: usize = 12;

/// `text` in a fence that is longer than any run of backticks in it.
fn code_block(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    format!("{fence}{language}\n{}\n{fence}", safe_text(text))
}

pub(super) fn about_keyword(keyword: &Keyword) -> String {
    let default = keyword.default.map_or(String::new(), |default| format!("\n\nDefault: {default}"));
    format!("{}{default}\n\n{}", keyword.meaning, code_block("scn", &keyword.examples.join("\n")))
}

/// The word at the cursor and its help, if it is a keyword, a setting's fixed value, or a name that the file declares.
pub fn hover(cursor: &Cursor, compiler: &Compiler) -> Option<(Span, String)> {
    let word = Some(cursor.word()).filter(|word| !word.text().is_empty())?;
    let is_statement = cursor.region == Region::Code && cursor.block_keyword() != "graph";
    let keyword = match cursor.statement_before(word.range().start).trim() {
        "" => Keyword::named(word.text()),
        setting @ ("search" | "stop" | "duplicates" | "ties" | "corners" | "coordinates" | "accept") => {
            Keyword::named(setting)
        }
        _ => None,
    };
    let text = match keyword.filter(|_| is_statement) {
        Some(keyword) => about_keyword(keyword),
        None => code_block("scn", &shorten(declaration(cursor, compiler)?.span.text(), 1000)),
    };
    Some((word, text))
}

/// The scenario or case whose name is at `offset`, and its runs.
pub fn runs_named_at(suite: &Suite, offset: usize) -> Option<(&Arc<Block>, Vec<&CompiledRun>)> {
    let is_named_here = |block: &&Arc<Block>| {
        matches!(block.kind, BlockKind::Scenario | BlockKind::Case)
            && block.name.span.range().contains(&offset)
            && suite.source.as_ref().is_some_and(|source| Arc::ptr_eq(source, &block.name.span.source))
    };
    let block = suite.entries.iter().find_map(|entry| entry.spec.layers.iter().find(is_named_here))?;
    let includes_block = |entry: &&CompiledRun| entry.spec.layers.iter().any(|layer| Arc::ptr_eq(layer, block));
    Some((block, suite.entries.iter().filter(includes_block).collect()))
}

/// The settings in force in `block`, and what its `runs` give.
pub fn hover_over_runs(block: &Arc<Block>, runs: &[&CompiledRun], report: &FileReport) -> String {
    let mut lines = Vec::new();
    for entry in runs.iter().take(MOST_RUNS) {
        if let Some(run) =
            report.runs.iter().find(|run| run.span.as_ref() == Some(&entry.spec.span) && run.name == entry.spec.name)
        {
            lines.push(results(run, runs.len() == 1));
        }
    }
    if runs.len() > MOST_RUNS {
        lines.push(format!("and {}", count(runs.len() - MOST_RUNS, "more run")));
    }
    let results = lines.join("\n");
    format!(
        "{}\n\nSettings in force:\n\n{}",
        code_block("text", &results),
        code_block("scn", &settings(block, runs[0]))
    )
}

fn results(run: &RunReport, shows_path: bool) -> String {
    let status = match run.status {
        _ if run.gave_up == Some(Limit::Work) => "is too large to check here",
        Status::Passed => "passes",
        Status::Failed => "fails",
        Status::Error => "cannot be checked",
    };
    let mut numbers = Vec::new();
    if run.results.contains_key(&Measure::Solved) && !run.results.contains_key(&Measure::Cost) {
        numbers.push("no path".to_string());
    }
    for (measure, value) in &run.results {
        if let Some(number) = value.number() {
            numbers.push(format!("{} {number}", measure.name()));
        }
    }
    let mut text = format!("{} {status}", shorten(&run.name, 100));
    if !numbers.is_empty() {
        text += &format!(": {}", numbers.join(", "));
    }
    if shows_path
        && let Some(space) = &run.space
        && let Some(path) = run.results.get(&Measure::Path)
    {
        text += &format!("\npath {}", path.show(&**space, MOST_ITEMS));
    }
    text
}

/// A line for each setting in force, with the block that it comes from, and then for each convention left at its
/// default.
fn settings(block: &Arc<Block>, entry: &CompiledRun) -> String {
    let mut spec = entry.spec.clone();
    spec.layers.truncate(1 + spec.layers.iter().position(|layer| Arc::ptr_eq(layer, block)).unwrap_or(0));
    let in_force = spec.settings(&[]);
    let mut lines: Vec<(String, String)> = Vec::new();
    for setting in in_force.iter().take(MOST_SETTINGS) {
        let words: Vec<&str> = setting.span.text().split_whitespace().take(60).collect();
        let origin = spec.owner(&setting.key).map_or(String::new(), |owner| owner.heading());
        lines.push((shorten(&words.join(" "), 60).into(), origin));
    }
    if let Ok(run) = &entry.run {
        let conventions = [Convention::Search].into_iter().chain(Convention::OF_HANDOUT);
        // The first case's own settings say nothing of the defaults.
        let is_unset = |key: Key| run.settings.get(&key).is_none();
        let defaults =
            conventions.filter(|convention| is_unset(convention.key())).map(|convention| convention.line_of(run));
        lines.extend(defaults.filter(|line| !line.ends_with(' ')).map(|line| (line, "default".into())));
    }
    let width = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0);
    lines.iter().map(|(line, origin)| format!("{line:width$}   # {origin}")).collect::<Vec<_>>().join("\n")
}
