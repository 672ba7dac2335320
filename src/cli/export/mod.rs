//! `scn export`: a suite as plain files, or as an autograder.

mod binary;
mod gradescope;
mod plain;
mod solution;

use super::arguments::{Common, Export, RunSelection};
use super::console::Console;
use super::{Abort, CommandResult, Job};
use crate::check::compile::Suite;
use crate::grade::Exam;

pub fn export(common: &Common, what: &Export, console: &Console) -> CommandResult {
    let (paths, filter) = match what {
        Export::Tests { paths, filter, .. } => (paths, filter.clone()),
        Export::Gradescope(arguments) => (&arguments.paths, None),
    };
    let mut job = Job::of_course(common, paths, &RunSelection { filter, set: Vec::new() })?;
    if let Export::Gradescope(arguments) = what {
        job.config.grade.take_in(&arguments.marking)?;
        job.config.grade.draw_missing_seed();
    }
    job.perform(console, || {
        let suites: Vec<Suite> = job.checker.batches(&job.paths).flatten().collect();
        // What `scn grade` would refuse is not worth handing out.
        let exam = Exam::new(&suites, &job.checker.compiler, &job.checker.runner, true).map_err(Abort::Errors)?;
        exam.warnings.iter().try_for_each(|warning| console.show(warning))?;
        match what {
            Export::Tests { output, force, .. } => plain::export(&exam, output, &job.guard(&suites, *force), console),
            Export::Gradescope(arguments) => gradescope::export(&job, &suites, &exam, arguments, console),
        }
    })
}
