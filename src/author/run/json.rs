//! `scn run --format json`. Fields may be added; none is removed or changed.

use serde::Serialize;
use serde_json::{Map, Value};

use super::options::{RunOptions, Show};
use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::check::evaluate::{Evaluation, Needs, Status};
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::check::report::json::{self, JsonFailure};
use crate::host::command::{CommandResult, Console, Job};
use crate::lang::expr::Fault;
use crate::picture::FrontierTable;
use crate::solve::search::Limits;

/// `order` is left out if it is longer than this.
const MOST_IN_ORDER: usize = 100_000;

/// The whole output, as it is serialised.
#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    runs: Vec<JsonRun<'a>>,
    errors: Vec<JsonFailure<'a>>,
}

/// A run whose search has ended, as it is serialised.
#[derive(Serialize)]
struct JsonRun<'a> {
    name: &'a str,
    results: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Value>,
}

pub fn print(job: &Job, suites: &[Suite], options: &RunOptions, console: &Console) -> CommandResult {
    if options.show.is_some_and(|show| show != Show::Frontier) {
        let error = Diagnostic::error("JSON has no picture whose cells could be numbered");
        return Err(error.help("leave `--show` out, or use `--show frontier`").into());
    }
    let mut errors: Vec<Diagnostic> = suites.iter().flat_map(Suite::all_errors).cloned().collect();
    suites.iter().flat_map(|suite| &suite.warnings).for_each(|warning| console.complain(warning));
    let mut runs = Vec::new();
    for (_, run) in suites.iter().flat_map(Suite::runs) {
        match JsonRun::new(run, run.limits.over(job.checker.runner.limits), options.show.is_some()) {
            Ok(run) => runs.push(run),
            Err(error) => errors.push(run.with_run_name(*error)),
        }
    }
    let file = suites.first().map_or("", |suite| &suite.file);
    let failures = errors.iter().map(|error| JsonFailure::new(error, file)).collect();
    console.print(&json::document(&Document { version: json::VERSION, runs, errors: failures }))?;
    Ok(if errors.is_empty() { Status::Passed } else { Status::Error })
}

impl<'a> JsonRun<'a> {
    fn new(run: &'a Run, limits: Limits, has_table: bool) -> Result<Self, Fault> {
        let results = if run.problem.is_unsolvable() {
            Results::from([(Measure::Solved, ResultValue::Bool(false))])
        } else {
            let evaluation = Evaluation::new(run, Needs { order: MOST_IN_ORDER + 1, ..Needs::summary(run) }, limits);
            evaluation.results()?;
            evaluation.complete_results()
        };
        let space = &*run.problem.space;
        let results = results.iter().map(|(measure, value)| (measure.name().into(), value.json(Some(space))));
        let table = has_table.then(|| FrontierTable::new(run, limits)).transpose()?;
        Ok(Self { name: &run.name, results: results.collect(), table: table.map(|table| table.json()) })
    }
}
