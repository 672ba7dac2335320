//! What the commands that make something of whole scenarios have in common.

use std::sync::Arc;

use crate::base::source::Diagnostic;
use crate::check::compile::{CompiledRun, Suite};
use crate::host::Checker;
use crate::host::command::Job;

/// The first things that `scn check` would report.
pub fn failures(job: &Job, suites: &[Suite]) -> Vec<Diagnostic> {
    let files = Checker { explains: false, ..job.checker.clone() }.judge(suites);
    files.into_iter().flat_map(|file| file.runs).flat_map(|run| run.failures).take(20).collect()
}

/// The runs of each scenario. One with a `for` is a scenario for each item.
pub fn by_scenario(entries: Vec<&CompiledRun>) -> Vec<Vec<&CompiledRun>> {
    entries.chunk_by(|a, b| Arc::ptr_eq(a.spec.scenario(), b.spec.scenario())).map(Vec::from).collect()
}
