//! Runs a built submission on one task, and marks what it says.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::exam::{Exam, Task};
use super::programs::{
    Ending, Execution, Launch, ProgramFailure, Sandbox, TimeLimit, UNREAD, Workspace, catch_panic, read_written,
    uncopied,
};
use crate::answer::mark::{Question, Response, Unmarked, mark_output};
use crate::base::source::wording::{closest, quote};
use crate::check::matching::{Unreadable, cleaned};
use crate::check::model::Run;
use crate::lang::expr::Fault;

/// A submission that is ready to run.
#[derive(Clone, Copy)]
pub struct Runnable<'a> {
    pub command: &'a [OsString],
    pub original: &'a Path,
    /// The original, or the copy in which it was built.
    pub built: &'a Path,
    pub sandbox: Option<&'a Sandbox<'a>>,
    pub limit: TimeLimit<'a>,
}

/// What one start of a program left.
struct ProgramOutput {
    execution: Execution,
    /// The answer's text, or why there is none.
    text: Result<String, ProgramFailure>,
    /// "the output", or the name of its file.
    place: String,
}

/// The index of a question, and how it was answered.
pub type Attempt = (usize, Result<Response, ProgramFailure>);

/// How one task went.
pub struct TaskOutcome {
    pub attempts: Vec<Attempt>,
    /// Where the answers were read from.
    pub text: Option<String>,
}

impl TaskOutcome {
    pub fn failed(task: &Task, mishap: &ProgramFailure) -> Self {
        Self {
            attempts: task.questions.iter().flatten().map(|&index| (index, Err(mishap.clone()))).collect(),
            text: None,
        }
    }
}

impl Runnable<'_> {
    /// The error is the machine's, and not the student's.
    pub fn attempt(&self, exam: &Exam, task: &Task) -> Result<TaskOutcome, Fault> {
        match self.marked(exam, task) {
            Err(mishap) if mishap.is_of_setup() => Err(mishap.full),
            task_outcome => Ok(task_outcome.unwrap_or_else(|mishap| TaskOutcome::failed(task, &mishap))),
        }
    }

    fn marked(&self, exam: &Exam, task: &Task) -> Result<TaskOutcome, ProgramFailure> {
        let output = self.run(task)?;
        let execution = &output.execution;
        let bad_ending = ProgramFailure::of_ending(execution, "the program", self.limit.timeout);
        let can_be_forgiven = matches!(execution.ending, Ending::Exited(_) | Ending::TimedOut | Ending::Late);
        let is_marked =
            |question: &Question| bad_ending.is_none() || (can_be_forgiven && question.protocol.accepts_any_exit);
        if let Some(mishap) = bad_ending
            .clone()
            .filter(|_| !task.questions.iter().flatten().any(|&index| is_marked(&exam.questions[index])))
        {
            return Err(with_unread_input(mishap, execution));
        }
        let settle = |(index, response): Attempt| {
            let response = match (response, &bad_ending) {
                (Ok(mut response), Some(mishap)) if is_marked(&exam.questions[index]) => {
                    response.marking.add_note(&mishap.full.message);
                    Ok(response)
                }
                // What it did print comes first, unless that is nothing like an answer.
                (Err(own), Some(mishap)) if is_marked(&exam.questions[index]) && own.is_about_answer => {
                    Err(own.note(&mishap.full.message).with_errors(execution))
                }
                (_, Some(mishap)) => Err(mishap.clone()),
                (response, None) => response.map_err(|mishap| mishap.with_errors(execution)),
            };
            (index, response.map_err(|mishap| with_unread_input(mishap, execution)))
        };
        Ok(TaskOutcome {
            attempts: output.responses(exam, task).into_iter().map(settle).collect(),
            text: output.text.ok(),
        })
    }

    fn run(&self, task: &Task) -> Result<ProgramOutput, ProgramFailure> {
        let (protocol, mut input) = (task.batch.protocol(), None);
        let copy = protocol.uses_files().then(|| Workspace::copy_of(self.built, &[])).transpose()?;
        let cleared = |name: &Option<PathBuf>| {
            copy.as_ref().zip(name.as_ref()).map(|(copy, name)| copy.cleared(name)).transpose().map_err(uncopied)
        };
        let output_file = cleared(&protocol.output_file)?;
        for (file, text) in &task.message.inputs {
            match cleared(file)? {
                Some(file) => std::fs::write(file, text).map_err(uncopied)?,
                None => input = Some(text.clone()),
            }
        }
        let launch = Launch {
            words: self.command,
            arguments: &task.message.arguments,
            original: self.original,
            folder: copy.as_ref().map_or(self.built, Workspace::root),
            sandbox: self.sandbox,
            is_build: false,
            is_unbuffered: task.batch.0.iter().any(|(_, protocol)| protocol.accepts_any_exit),
            limit: self.limit,
        };
        let execution = launch.run(input, output_file.as_deref())?;

        let place = protocol.output_file.as_ref().map_or("the output".into(), |name| quote(&name.to_string_lossy()));
        let text = match output_file.as_deref().map(read_written) {
            None => Ok(decoded(&execution.output)),
            Some(Some(bytes)) => Ok(decoded(&bytes)),
            Some(None) => {
                let near = output_file.as_deref().and_then(|file| near_miss(file, self.built));
                let instead = near.map_or(String::new(), |name| format!(", but it wrote {}", quote(&name)));
                let mishap = ProgramFailure::new(UNREAD, format!("the program wrote no file {place}{instead}"));
                Err(mishap.with_output("the output", &execution.output))
            }
        };
        Ok(ProgramOutput { execution, text, place })
    }
}

/// A file beside `wanted` that the submission did not have, and whose name is nearly the same.
fn near_miss(wanted: &Path, submission: &Path) -> Option<String> {
    let entries = wanted.parent()?.read_dir().ok()?.flatten().take(10_000);
    let is_new = |name: &String| !submission.join(name).exists();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_new).collect();
    names.sort();
    let (name, stem) = (wanted.file_name()?.to_str()?, wanted.file_stem()?.to_str()?.to_lowercase());
    let has_stem = |other: &&str| {
        other.split('.').next().is_some_and(|own| own.len() > 2 && stem.starts_with(&own.to_lowercase()))
    };
    let names: Vec<&str> = names.iter().map(String::as_str).filter(|other| *other != name).collect();
    names.iter().copied().find(has_stem).or_else(|| closest(name, &names)).map(String::from)
}

fn with_unread_input(mishap: ProgramFailure, execution: &Execution) -> ProgramFailure {
    if execution.ignored_input && mishap.would_earn.is_none() {
        mishap.note("it did not read all of its input")
    } else {
        mishap
    }
}

/// A stray byte, as in a prompt that was saved in another encoding, costs no mark.
fn decoded(bytes: &[u8]) -> String {
    cleaned(&encoding_rs::UTF_8.decode(bytes).0)
}

impl ProgramOutput {
    fn responses(&self, exam: &Exam, task: &Task) -> Vec<Attempt> {
        let indices = || task.questions.iter().flatten().copied();
        let all_fail = |mishap: &dyn Fn(&Question) -> ProgramFailure| {
            indices().map(|index| (index, Err(mishap(&exam.questions[index])))).collect()
        };
        let text = match &self.text {
            Ok(text) => text,
            Err(mishap) => return all_fail(&|question| mishap.clone().with_form(question)),
        };
        let runs: Vec<&Run> = task.batch.0.iter().map(|(run, _)| *run).collect();
        let questions: Vec<Option<&Question>> =
            task.questions.iter().map(|index| Some(&exam.questions[(*index)?])).collect();
        let outcomes = match catch_panic(|| mark_output(&runs, &questions, text)) {
            Ok(outcomes) => outcomes,
            Err(cause) => return all_fail(&|question| ProgramFailure::of_ours(question, &cause)),
        };
        let attempt = |(index, outcome): (usize, Result<Response, Unmarked>)| {
            let mishap = |unmarked| match unmarked {
                Unmarked::Unreadable(why) => self.unreadable(&exam.questions[index], text, why),
                Unmarked::Held(held) => ProgramFailure::held(&exam.questions[index], held),
            };
            (index, outcome.map_err(mishap))
        };
        indices().zip(outcomes.into_iter().flatten()).map(attempt).collect()
    }

    fn unreadable(&self, question: &Question, text: &str, why: Unreadable) -> ProgramFailure {
        let message = match question.protocol.output_file {
            _ if !text.trim().is_empty() => return ProgramFailure::unreadable(question, &self.place, text, why),
            Some(_) => format!("there is no output in {}", self.place),
            None => "the program gave no output".into(),
        };
        ProgramFailure::new(UNREAD, message).with_form(question)
    }
}
