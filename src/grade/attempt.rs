//! Runs a built submission on one task, and marks what it says.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Exam;
use super::confinement::Sandbox;
use super::exam::Task;
use super::launch::Launch;
use super::mishap::{Mishap, UNREAD};
use super::process::{Ending, Execution, TimeLimit};
use super::workspace::{Workspace, read_written, uncopied};
use crate::expr::Fault;
use crate::mark::Question;
use crate::mark::Response;
use crate::printed::{Allotment, Unreadable, allotments, cleaned};
use crate::run::Run;
use crate::source::wording::{count, quote};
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
struct Yield {
    execution: Execution,
    /// The answer's text, or why there is none.
    text: Result<String, Mishap>,
    /// "the output", or the name of its file.
    place: String,
}

/// The index of a question, and how it was answered.
pub type Attempt = (usize, Result<Response, Mishap>);

/// How one task went.
pub struct Sitting {
    pub attempts: Vec<Attempt>,
    /// Where the answers were read from.
    pub text: Option<String>,
}

impl Sitting {
    pub fn failed(task: &Task, mishap: &Mishap) -> Self {
        Self {
            attempts: task.questions.iter().flatten().map(|&index| (index, Err(mishap.clone()))).collect(),
            text: None,
        }
    }
}

impl Runnable<'_> {
    /// The error is the machine's, and not the student's.
    pub fn attempt(&self, exam: &Exam, task: &Task) -> Result<Sitting, Fault> {
        match self.marked(exam, task) {
            Err(mishap) if mishap.is_of_setup() => Err(mishap.full),
            sitting => Ok(sitting.unwrap_or_else(|mishap| Sitting::failed(task, &mishap))),
        }
    }

    fn marked(&self, exam: &Exam, task: &Task) -> Result<Sitting, Mishap> {
        let output = self.run(task)?;
        let execution = &output.execution;
        let bad_ending = Mishap::of_ending(execution, "the program", self.limit.timeout);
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
                (_, Some(mishap)) => Err(mishap.clone()),
                (response, None) => response.map_err(|mishap| mishap.with_errors(execution)),
            };
            (index, response.map_err(|mishap| with_unread_input(mishap, execution)))
        };
        Ok(Sitting { attempts: output.responses(exam, task).into_iter().map(settle).collect(), text: output.text.ok() })
    }

    fn run(&self, task: &Task) -> Result<Yield, Mishap> {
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
            None => decoded(&execution.output, &place),
            Some(Some(bytes)) => decoded(&bytes, &place),
            Some(None) => Err(Mishap::new(UNREAD, format!("the program wrote no file {place}"))
                .with_output("the output", &execution.output)),
        };
        Ok(Yield { execution, text, place })
    }
}

fn with_unread_input(mishap: Mishap, execution: &Execution) -> Mishap {
    if execution.ignored_input { mishap.note("it did not read all of its input") } else { mishap }
}

fn decoded(bytes: &[u8], place: &str) -> Result<String, Mishap> {
    std::str::from_utf8(bytes).map(cleaned).map_err(|error| {
        let message = format!("{place} is not UTF-8 text, from byte {}", error.valid_up_to() + 1);
        Mishap::new(UNREAD, message).with_output("the output", bytes)
    })
}

impl Yield {
    /// Where a missing answer leaves it open which belongs to which case, the student has the benefit of the doubt.
    fn responses(&self, exam: &Exam, task: &Task) -> Vec<Attempt> {
        let form = task.batch.protocol().form();
        let cases = || task.questions.iter().enumerate().filter_map(|(case, index)| Some((case, (*index)?)));
        let all_fail = |mishap: &dyn Fn(&Question) -> Mishap| {
            cases().map(|(_, index)| (index, Err(mishap(&exam.questions[index])))).collect()
        };
        let text = match &self.text {
            Ok(text) => text,
            Err(mishap) => return all_fail(&|question| mishap.clone().with_form(question)),
        };
        let runs: Vec<&Run> = task.batch.0.iter().map(|(run, _)| *run).collect();
        let ways = match allotments(&runs, form, text) {
            Ok(ways) => ways,
            Err(why) => return all_fail(&|question| self.unreadable(question, text, why.clone())),
        };
        let marked = |way: &Allotment| -> Vec<Attempt> {
            let respond = |(case, index): (usize, usize)| {
                let question = &exam.questions[index];
                let missing = || format!("it has answers for {} of the {}", way.len(), count(runs.len(), "case"));
                let excerpt = way.get(case).ok_or_else(|| Unreadable::new(missing()));
                let response = excerpt.and_then(|excerpt| question.respond(*excerpt));
                (index, response.map_err(|why| self.unreadable(question, text, why)))
            };
            cases().map(respond).collect()
        };
        let failures = |attempts: &Vec<Attempt>| {
            attempts
                .iter()
                .filter(|(_, response)| !response.as_ref().is_ok_and(|own| own.marking.failures.is_empty()))
                .count()
        };
        ways.iter().map(marked).min_by_key(failures).unwrap_or_default()
    }

    fn unreadable(&self, question: &Question, text: &str, why: Unreadable) -> Mishap {
        let message = match question.protocol.output_file {
            _ if !text.trim().is_empty() => return Mishap::unreadable(question, &self.place, text, why),
            Some(_) => format!("there is no output in {}", self.place),
            None => "the program gave no output".into(),
        };
        Mishap::new(UNREAD, message).with_form(question)
    }
}
