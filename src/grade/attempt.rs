//! Runs a built submission on one task, and marks what it says.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::calls::{CallOutcome, attempt_call, python_arguments};
use super::exam::{Exam, Task};
use super::programs::{
    Ending, Execution, Launch, ProgramFailure, Sandbox, TimeLimit, UNREAD, Workspace, catch_panic, copy_failure,
    read_written,
};
use crate::answer::mark::{GradedRun, Response, Unmarked, mark_output};
use crate::base::source::wording::{closest, quote};
use crate::check::matching::{Unreadable, cleaned};
use crate::check::model::{Call, Run};
use crate::lang::expr::Fault;

/// A submission that is ready to run.
#[derive(Clone, Copy)]
pub struct Runnable<'a> {
    pub command: &'a [OsString],
    /// The interpreter, for the runs that call.
    pub python: &'a [OsString],
    pub original: &'a Path,
    /// The original, or the copy in which it was built.
    pub built: &'a Path,
    pub sandbox: Option<&'a Sandbox<'a>>,
    pub limit: TimeLimit<'a>,
}

/// The output of one start of a program, before it is marked.
struct ProgramOutput {
    execution: Execution,
    /// The output that the answers were read from.
    text: Result<String, ProgramFailure>,
    /// "the output", or the name of its file.
    place: String,
}

/// The index of a graded run, with the marked answer to it or the reason why there is none.
pub type Attempt = (usize, Result<Response, ProgramFailure>);

/// The marked answers from one start of a program.
pub struct TaskOutcome {
    pub attempts: Vec<Attempt>,
    /// Where the answers were read from.
    pub text: Option<String>,
}

impl TaskOutcome {
    pub fn failed(task: &Task, failure: &ProgramFailure) -> Self {
        Self {
            attempts: task.graded_runs.iter().flatten().map(|&index| (index, Err(failure.clone()))).collect(),
            text: None,
        }
    }
}

impl Runnable<'_> {
    /// Runs the program on `task`, and marks it. The error is the machine's, and not the student's.
    pub fn attempt(&self, exam: &Exam, task: &Task) -> Result<TaskOutcome, Fault> {
        let outcome = match &task.batch.protocol().call {
            Some(call) => self.called(exam, task, call),
            None => self.marked(exam, task),
        };
        match outcome {
            Err(failure) if failure.is_of_setup() => Err(failure.full),
            outcome => Ok(outcome.unwrap_or_else(|failure| TaskOutcome::failed(task, &failure))),
        }
    }

    fn called(&self, exam: &Exam, task: &Task, call: &Call) -> Result<TaskOutcome, ProgramFailure> {
        let Some(&Some(index)) = task.graded_runs.first() else {
            return Ok(TaskOutcome { attempts: Vec::new(), text: None });
        };
        let (graded_run, begun) = (&exam.graded_runs[index], Instant::now());
        let sample = exam.sample(index).map_err(|error| ProgramFailure::of_ours(graded_run, &error.message))?;
        self.limit.retries.excuse(begun.elapsed());
        let (copy, arguments) = (self.copy_with_inputs(task)?, python_arguments());
        let launch = Launch { words: self.python, arguments: &arguments, ..self.launch(copy.as_ref()) };
        let outcome = catch_panic(|| attempt_call(graded_run, call, sample, &launch));
        let CallOutcome { response, returned } =
            outcome.map_err(|cause| ProgramFailure::of_ours(graded_run, &cause))??;
        Ok(TaskOutcome { attempts: vec![(index, response)], text: returned })
    }

    /// A new copy with the task's input files, if it uses files.
    fn copy_with_inputs(&self, task: &Task) -> Result<Option<Workspace>, ProgramFailure> {
        if !task.batch.protocol().uses_files() {
            return Ok(None);
        }
        let copy = Workspace::copy_of(self.built, &[])?;
        for (file, text) in &task.message.inputs {
            let Some(file) = file else { continue };
            copy.cleared(file).and_then(|file| std::fs::write(file, text)).map_err(copy_failure)?;
        }
        Ok(Some(copy))
    }

    /// The command without arguments, in `copy` if there is one.
    fn launch<'s>(&'s self, copy: Option<&'s Workspace>) -> Launch<'s> {
        Launch {
            words: self.command,
            arguments: &[],
            original: self.original,
            folder: copy.map_or(self.built, Workspace::root),
            sandbox: self.sandbox,
            is_build: false,
            is_unbuffered: false,
            limit: self.limit,
        }
    }

    fn marked(&self, exam: &Exam, task: &Task) -> Result<TaskOutcome, ProgramFailure> {
        let output = self.run(task)?;
        let execution = &output.execution;
        let bad_ending = ProgramFailure::of_ending(execution, "the program", self.limit.timeout);
        let can_be_forgiven = matches!(execution.ending, Ending::Exited(_) | Ending::TimedOut | Ending::Late);
        let is_marked =
            |graded_run: &GradedRun| bad_ending.is_none() || (can_be_forgiven && graded_run.protocol.accepts_any_exit);
        let is_any_marked = task.graded_runs.iter().flatten().any(|&index| is_marked(&exam.graded_runs[index]));
        if !is_any_marked && let Some(failure) = bad_ending {
            return Err(with_unread_input(failure, execution));
        }
        let settle = |(index, response): Attempt| {
            let response = match (response, &bad_ending) {
                (Ok(mut response), Some(failure)) if is_marked(&exam.graded_runs[index]) => {
                    response.marking.add_note(&failure.full.message);
                    Ok(response)
                }
                // What it did print comes first, unless that is nothing like an answer.
                (Err(unmarked), Some(failure)) if is_marked(&exam.graded_runs[index]) && unmarked.is_about_answer => {
                    Err(unmarked.note(&failure.full.message).with_errors(execution))
                }
                (_, Some(failure)) => Err(failure.clone()),
                (response, None) => response.map_err(|failure| failure.with_errors(execution)),
            };
            (index, response.map_err(|failure| with_unread_input(failure, execution)))
        };
        Ok(TaskOutcome {
            attempts: output.responses(exam, task).into_iter().map(settle).collect(),
            text: output.text.ok(),
        })
    }

    /// Starts the program, in a new copy if the task uses files.
    fn run(&self, task: &Task) -> Result<ProgramOutput, ProgramFailure> {
        let (protocol, copy) = (task.batch.protocol(), self.copy_with_inputs(task)?);
        let is_input = |name: &PathBuf| task.message.inputs.iter().any(|(file, _)| file.as_ref() == Some(name));
        let output_path = |(copy, name): (&Workspace, &PathBuf)| {
            if is_input(name) { Ok(copy.root().join(name)) } else { copy.cleared(name) }
        };
        let output_file =
            copy.as_ref().zip(protocol.output_file.as_ref()).map(output_path).transpose().map_err(copy_failure)?;
        let input = task.message.inputs.iter().find(|(file, _)| file.is_none()).map(|(_, text)| text.clone());
        let is_unbuffered = task.batch.0.iter().any(|(_, protocol)| protocol.accepts_any_exit);
        let launch = Launch { arguments: &task.message.arguments, is_unbuffered, ..self.launch(copy.as_ref()) };
        let execution = launch.run(input, output_file.as_deref())?;

        let place = protocol.output_file.as_ref().map_or("the output".into(), |name| quote(&name.to_string_lossy()));
        let text = match output_file.as_deref().map(read_written) {
            None => Ok(decoded(&execution.output)),
            Some(Some(bytes)) => Ok(decoded(&bytes)),
            Some(None) => {
                let near = output_file.as_deref().and_then(|file| misnamed_file(file, self.built));
                let instead = near.map_or(String::new(), |name| format!(", but it wrote {}", quote(&name)));
                let failure = ProgramFailure::new(UNREAD, format!("the program wrote no file {place}{instead}"));
                Err(failure.with_output("the output", &execution.output))
            }
        };
        Ok(ProgramOutput { execution, text, place })
    }
}

/// A file beside `wanted` that the submission did not have, and whose name is nearly the same.
fn misnamed_file(wanted: &Path, submission: &Path) -> Option<String> {
    let entries = wanted.parent()?.read_dir().ok()?.flatten().take(10_000);
    let is_new = |name: &String| !submission.join(name).exists();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_new).collect();
    names.sort();
    let (name, stem) = (wanted.file_name()?.to_str()?, wanted.file_stem()?.to_str()?.to_lowercase());
    let has_stem = |other: &&str| {
        other
            .split('.')
            .next()
            .is_some_and(|other_stem| other_stem.len() > 2 && stem.starts_with(&other_stem.to_lowercase()))
    };
    let names: Vec<&str> = names.iter().map(String::as_str).filter(|other| *other != name).collect();
    names.iter().copied().find(has_stem).or_else(|| closest(name, &names)).map(String::from)
}

fn with_unread_input(failure: ProgramFailure, execution: &Execution) -> ProgramFailure {
    if execution.ignored_input && failure.would_earn.is_none() {
        failure.note("it did not read all of its input")
    } else {
        failure
    }
}

/// A stray byte, as in a prompt that was saved in another encoding, costs no mark.
fn decoded(bytes: &[u8]) -> String {
    cleaned(&encoding_rs::UTF_8.decode(bytes).0)
}

impl ProgramOutput {
    fn responses(&self, exam: &Exam, task: &Task) -> Vec<Attempt> {
        let indices = || task.graded_runs.iter().flatten().copied();
        let all_fail = |failure: &dyn Fn(&GradedRun) -> ProgramFailure| {
            indices().map(|index| (index, Err(failure(&exam.graded_runs[index])))).collect()
        };
        let text = match &self.text {
            Ok(text) => text,
            Err(failure) => return all_fail(&|graded_run| failure.clone().with_form(graded_run)),
        };
        let runs: Vec<&Run> = task.batch.0.iter().map(|(run, _)| *run).collect();
        let graded_runs: Vec<Option<&GradedRun>> =
            task.graded_runs.iter().map(|index| Some(&exam.graded_runs[(*index)?])).collect();
        let outcomes = match catch_panic(|| mark_output(&runs, &graded_runs, text)) {
            Ok(outcomes) => outcomes,
            Err(cause) => return all_fail(&|graded_run| ProgramFailure::of_ours(graded_run, &cause)),
        };
        let attempt = |(index, outcome): (usize, Result<Response, Unmarked>)| {
            let failure = |unmarked| match unmarked {
                Unmarked::Unreadable(why) => self.unreadable(&exam.graded_runs[index], text, why),
                Unmarked::Held(held) => ProgramFailure::held(&exam.graded_runs[index], held),
            };
            (index, outcome.map_err(failure))
        };
        indices().zip(outcomes.into_iter().flatten()).map(attempt).collect()
    }

    fn unreadable(&self, graded_run: &GradedRun, text: &str, why: Unreadable) -> ProgramFailure {
        let message = match graded_run.protocol.output_file {
            _ if !text.trim().is_empty() => return ProgramFailure::unreadable(graded_run, &self.place, text, why),
            Some(_) => format!("there is no output in {}", self.place),
            None => "the program gave no output".into(),
        };
        ProgramFailure::new(UNREAD, message).with_form(graded_run)
    }
}
