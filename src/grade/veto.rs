//! Runs the instructor's `solution`. A made-up problem on which it does not get full marks is not used.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::attempt::Runnable;
use super::exam::{Exam, Task};
use super::programs::{Overlay, ProgramFailure, Retries, SolutionCommand, TimeLimit, Workspace, is_stopped};
use crate::author::generate::{MadeUpCase, ProblemGenerator, made_up_suite};
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;

/// The instructor's solution, as a filter on made-up problems. Without a solution, it rejects nothing.
#[derive(Default)]
pub struct Veto(Option<SolutionProgram>);

/// The instructor's solution, with the settings that it is run by.
pub struct SolutionSetup<'a> {
    pub command: &'a SolutionCommand,
    pub python: Vec<OsString>,
    /// What every submission gets. Its called functions get that too.
    pub files: Overlay,
    pub timeout: Duration,
}

/// The instructor's solution, ready to run.
struct SolutionProgram {
    words: Vec<OsString>,
    python: Vec<OsString>,
    folder: PathBuf,
    /// A copy of that folder, if the solution does not run in it.
    copy: Option<Workspace>,
    /// A copy of the folder with its functions, if a run calls.
    functions: Option<Workspace>,
    timeout: Duration,
}

impl Veto {
    /// It is an error unless the solution gets full marks in `exam`. `submissions` are folders that it does not need.
    pub fn new(setup: SolutionSetup, submissions: &[PathBuf], exam: &Exam) -> Result<Self, Diagnostic> {
        // Each such run copies the folder again, so the class is left out once and for all.
        let uses_files =
            exam.tasks.iter().any(|task| task.batch.protocol().uses_files() && task.message.call.is_none());
        let left_out: Vec<PathBuf> = submissions.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        let folder = setup.command.folder.clone();
        let copy = uses_files.then(|| Workspace::copy_of(&folder, &left_out)).transpose().map_err(copy_failure)?;
        let program = SolutionProgram::new(setup, folder, copy, &left_out, exam)?;
        program.check(exam)?;
        Ok(Self(Some(program)))
    }

    /// Fails unless the solution gets full marks in a folder that has only `files`.
    pub fn check_with_only(files: &Overlay, setup: SolutionSetup, exam: &Exam) -> Result<(), Diagnostic> {
        let copy = Workspace::empty().map_err(copy_failure)?;
        copy.cover_with(files).map_err(copy_failure)?;
        SolutionProgram::new(setup, copy.root().into(), Some(copy), &[], exam)?.check(exam)
    }

    /// Whether the solution fails the made-up scenario that has `cases`.
    pub fn rejects(&self, generator: &ProblemGenerator, cases: &[MadeUpCase]) -> bool {
        let Some(program) = &self.0 else { return false };
        let suite = made_up_suite([(generator, "made up".into(), cases)]);
        !Exam::made_up(&suite, true).is_ok_and(|exam| program.check(&exam).is_ok())
    }
}

/// The error for when every problem is rejected. `what` is the thing that could not be made.
pub fn all_vetoed(what: &str) -> Diagnostic {
    Diagnostic::error(format!("no {what} could be made, as `solution` fails every problem that was tried"))
        .help("have `input` send what the solution takes for granted, or add examples that vary as the handout allows")
}

fn copy_failure(failure: ProgramFailure) -> Diagnostic {
    Diagnostic::error("the folder of `solution` cannot be copied").note(failure.full.message)
}

impl SolutionProgram {
    fn new(
        SolutionSetup { command, python, files, timeout }: SolutionSetup,
        folder: PathBuf,
        copy: Option<Workspace>,
        left_out: &[PathBuf],
        exam: &Exam,
    ) -> Result<Self, Diagnostic> {
        let copy_functions = || {
            let functions = Workspace::copy_of(&folder.join(command.folder_of_functions()), left_out)?;
            functions.cover_with(&files).map(|()| functions)
        };
        let has_calls = exam.tasks.iter().any(|task| task.message.call.is_some());
        let functions = has_calls.then(copy_functions).transpose().map_err(copy_failure)?;
        Ok(Self { words: command.words.clone(), python, folder, copy, functions, timeout })
    }

    /// After a signal nothing is started, and nothing fails.
    fn check(&self, exam: &Exam) -> Result<(), Diagnostic> {
        for task in exam.tasks.iter().take_while(|_| !is_stopped()) {
            if let Some(error) = self.failure(exam, task).filter(|_| !is_stopped()) {
                return Err(error);
            }
        }
        Ok(())
    }

    fn failure(&self, exam: &Exam, task: &Task) -> Option<Diagnostic> {
        let retries = Retries::default();
        let copy = if task.message.call.is_some() { &self.functions } else { &self.copy };
        let runnable = Runnable {
            command: &self.words,
            python: &self.python,
            original: &self.folder,
            built: copy.as_ref().map_or::<&Path, _>(&self.folder, Workspace::root),
            sandbox: None,
            limit: TimeLimit { timeout: self.timeout, deadline: None, retries: &retries },
        };
        let attempts = match retries.run(|| runnable.attempt(exam, task)) {
            Ok(task_outcome) => task_outcome.attempts,
            Err(error) => return Some(*error),
        };
        let (index, kind, details) = attempts.into_iter().find_map(|(index, response)| match response {
            Ok(response) => Some((index, "the answer is wrong", response.marking.failures.into_iter().next()?)),
            Err(failure) => Some((index, failure.summary, *failure.full)),
        })?;
        let message = format!("`solution` fails the written run {}: {kind}", quote(&exam.graded_runs[index].run.name));
        // Students may see this error, and the details may quote the solution or a hidden run.
        Some(match exam.shows_hidden {
            true => Diagnostic { notes: details.notes, ..Diagnostic::error(format!("{message}; {}", details.message)) },
            false => Diagnostic::error(message).help("`scn grade --show-hidden` says more"),
        })
    }
}
