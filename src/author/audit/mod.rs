//! `scn audit`: finds the conventions that a suite does not state, and the rules that it does not test.
//!
//! Compiled suites come in, and an [`Audit`] goes out, which `report` prints. Runs that share their rules are searched
//! again under each rival: the same settings with one replaced. Say that a run expects `expanded == 13`. If there is
//! no `ties` line and `ties lifo` gives 11, then `ties` is *unstated*. If `ties low h` gives 13 too, then that rival
//! is *untested*, and a scenario that it fails is made up.
//!
//! Begin at [`audit`], and go on to `group.rs`.

mod audited_run;
pub mod command;
mod difference;
mod group;
mod properties;
pub mod report;
mod witness;

use audited_run::AuditedRun;
pub use group::GroupAudit;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::base::source::Diagnostic;
use crate::check::compile::Suite;
use crate::check::evaluate::Runner;
use crate::check::explain::Budget;
use crate::check::model::Run;

/// The findings of an audit, for each group of runs that share their rules.
pub struct Audit {
    /// What kept files or runs from being audited.
    pub errors: Vec<Diagnostic>,
    pub groups: Vec<GroupAudit>,
}

pub fn audit(suites: &[Suite], runner: &Runner) -> Audit {
    let mut errors: Vec<Diagnostic> = suites.iter().flat_map(Suite::all_errors).cloned().collect();
    let entries = suites.iter().flat_map(|suite| &suite.entries);
    let (entries, runs): (Vec<_>, Vec<&Run>) =
        entries.filter_map(|entry| Some((entry, entry.run.as_ref().ok()?))).unzip();
    let evaluated = runner.each(&runs, |index, limits| AuditedRun::evaluate(entries[index], runs[index], limits));

    // Each file parses its imports anew, so the same rules are known by where they are written.
    let mut groups: IndexMap<_, Vec<AuditedRun>> = IndexMap::new();
    for audited in evaluated {
        let member = match audited {
            Ok(member) => member,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        let home = &member.spec.home.name.span;
        let file = member.spec.assets.sources.identity(&home.source.path);
        groups.entry((file, home.range(), member.run.problem.space.name())).or_default().push(member);
    }
    let groups: Vec<Vec<AuditedRun>> = groups.into_values().collect();
    runner.progress.expect(groups.len());
    let audit_group = |members: &Vec<AuditedRun>| {
        let group = GroupAudit::of(members, runner.limits);
        runner.progress.advance();
        group
    };
    let at_once = Budget::how_many_fit(runner.limits);
    let groups = groups.chunks(at_once).flat_map(|chunk| chunk.par_iter().map(audit_group).collect::<Vec<_>>());
    Audit { errors, groups: groups.collect() }
}
