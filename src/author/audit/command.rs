//! `scn audit`.

use super::report;
use crate::check::report::Tally;
use crate::host::command::{CommandResult, Console, Job};

/// These are the forms that the report of an audit can take.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum AuditFormat {
    Terminal,
    Json,
}

/// Reports what the scenarios leave unstated or untested. Only what is unstated makes it fail.
pub fn audit(job: &Job, format: AuditFormat, console: &Console) -> CommandResult {
    job.perform(console, || {
        let suites = job.compile();
        let audit = super::audit(&suites, &job.checker.runner);
        console.print(&match format {
            AuditFormat::Terminal => report::terminal(&audit, console.palette),
            AuditFormat::Json => report::json(&audit),
        })?;
        let (unstated, _untested) = report::totals(&audit);
        Ok(Tally { passed: 0, failed: unstated, errors: audit.errors.len() }.status())
    })
}
