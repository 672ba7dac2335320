//! Runs a built submission on one task, and marks what it says.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::Exam;
use super::exam::Task;
use super::marking::Marking;
use super::mishap::{Mishap, UNREAD};
use super::process::{Ending, Execution, TimeLimit, execute};
use super::question::Question;
use super::workspace::{Workspace, read_written, uncopied};
use crate::printed::{Allotment, Answer, Excerpt, Unreadable, allotments, cleaned, read_answer};
use crate::run::Run;
use crate::source::wording::{count, quote};
/// A submission that is ready to run.
pub struct Runnable<'a> {
    pub command: &'a [OsString],
    pub original: &'a Path,
    /// The original, or the copy in which it was built.
    pub built: &'a Path,
    pub limit: TimeLimit,
}

/// An answer that could be read.
pub struct Response {
    pub answer: Answer,
    pub marking: Marking,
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

impl Runnable<'_> {
    pub fn attempt(&self, exam: &Exam, task: &Task) -> Result<Vec<Attempt>, Mishap> {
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
                    let last = response.marking.failures.pop();
                    response.marking.failures.extend(last.map(|last| last.note(&mishap.full.message)));
                    Ok(response)
                }
                (_, Some(mishap)) => Err(mishap.clone()),
                (response, None) => response.map_err(|mishap| mishap.with_errors(execution)),
            };
            (index, response.map_err(|mishap| with_unread_input(mishap, execution)))
        };
        Ok(output.responses(exam, task).into_iter().map(settle).collect())
    }

    fn run(&self, task: &Task) -> Result<Yield, Mishap> {
        let (protocol, mut input) = (task.batch.protocol(), None);
        let copy = protocol.uses_files().then(|| Workspace::copy_of(self.built)).transpose()?;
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
        let folder = copy.as_ref().map_or(self.built, Workspace::root);
        let execution = start(self.command, &task.message.arguments, self.original, folder, |mut command| {
            if task.batch.0.iter().any(|(_, protocol)| protocol.accepts_any_exit) {
                // Python would keep what it has printed to itself, and lose it when it is ended.
                command.env("PYTHONUNBUFFERED", "1");
            }
            execute(command, input, output_file.as_deref(), self.limit)
        })?;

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
        let ways = match form.around_cases.as_ref().map(|_| allotments(&runs, form, text)) {
            None => vec![vec![Excerpt::whole(text)]],
            Some(Ok(ways)) => ways,
            Some(Err(why)) => return all_fail(&|question| self.unreadable(question, text, why.clone())),
        };
        let marked = |way: &Allotment| -> Vec<Attempt> {
            let respond = |(case, index): (usize, usize)| {
                let question = &exam.questions[index];
                let missing = || format!("it has answers for {} of the {}", way.len(), count(runs.len(), "case"));
                let answer = way.get(case).ok_or_else(|| Unreadable::new(missing())).and_then(|excerpt| {
                    let answer = read_answer(question.run, question.protocol.form(), *excerpt)?;
                    answer.check_whole(question.run, &question.reference).map(|()| answer)
                });
                let response = answer.map(|answer| Response { marking: question.mark(&answer), answer });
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

/// Runs `words` in `folder`, which is `original` or a copy of it.
pub fn start(
    words: &[OsString],
    arguments: &[String],
    original: &Path,
    folder: &Path,
    run: impl FnOnce(Command) -> io::Result<Execution>,
) -> Result<Execution, Mishap> {
    let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path).into_os_string();
    // A path that leads out of the submission means the same from a copy.
    let anchored = |word: &OsString| match Path::new(word).components().next() {
        Some(Component::ParentDir) if original.join(word).exists() => absolute(original.join(word)),
        _ => word.clone(),
    };
    let program = anchored(&words[0]);
    let is_path = Path::new(&program).components().count() > 1;
    let mut command = Command::new(if is_path { absolute(folder.join(program)) } else { program });
    command.args(words[1..].iter().map(anchored)).args(arguments).current_dir(folder);
    run(command).map_err(|error| {
        let message = |why: &str| format!("{} could not be started: {why}", quote(&words[0].to_string_lossy()));
        match error.kind() {
            io::ErrorKind::ArgumentListTooLong => Mishap::of_setup(message("its `arguments` are too long")),
            io::ErrorKind::NotFound => Mishap::new(UNSTARTED, message("there is no such program")),
            _ => Mishap::new(UNSTARTED, message(&error.to_string())),
        }
    })
}

const UNSTARTED: &str = "the program could not be started";
