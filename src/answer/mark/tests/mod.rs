//! Marks printed texts without starting a program.

mod corridor;
mod forms;
mod outcomes;
mod printer;
mod properties;

use std::sync::Arc;

use super::graded_run::GradedRun;
use super::review::{Unmarked, mark_output};
use crate::base::source::Source;
use crate::check::compile::{Compiler, Suite};
use crate::check::matching::cleaned;
use crate::grade::Exam;
use crate::host::Disk;
use crate::solve::world::Assets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Wrong,
    Unreadable,
    Held,
    Right,
}

fn compile(settings: &str) -> Suite {
    let source = Source::new("test.scn", format!("scenario \"a\" {{\n{settings}\n}}"));
    let suite = Compiler::new(Assets::new(Arc::new(Disk))).source(&source);
    assert!(suite.all_errors().is_empty(), "{}\n{settings}", suite.all_errors()[0].message);
    suite
}

/// For each case that is sent: its verdict, and all that is said about it.
fn verdicts(exam: &Exam, printed: &str) -> Vec<(Verdict, String)> {
    let graded_runs: Vec<Option<&GradedRun>> = exam.graded_runs.iter().map(Some).collect();
    let runs: Vec<_> = exam.graded_runs.iter().map(|graded_run| graded_run.run).collect();
    let verdict = |outcome| match outcome {
        Ok(super::Response { marking, .. }) => match marking.failures.first() {
            Some(failure) => (Verdict::Wrong, failure.message.clone()),
            None => (Verdict::Right, String::new()),
        },
        Err(Unmarked::Held(held)) => (Verdict::Held, format!("{} {:?}", held.reason, held.details.notes)),
        Err(Unmarked::Unreadable(unreadable)) => (Verdict::Unreadable, unreadable.why),
    };
    mark_output(&runs, &graded_runs, &cleaned(printed)).into_iter().flatten().map(verdict).collect()
}
