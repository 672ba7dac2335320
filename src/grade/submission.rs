//! Builds one submission, has it attempt every task, and gathers its marks.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use super::attempt::{Response, Runnable, start};
use super::exam::Task;
use super::feedback::feedback;
use super::marking::Marking;
use super::marks::PartMark;
use super::mishap::Mishap;
use super::prediction::Predictions;
use super::process::{Ending, Execution, TimeLimit, execute};
use super::question::{Question, is_graded};
use super::workspace::Workspace;
use super::{Exam, Grade, Mark, Overlay, Recital, Ungraded, is_stopped};
use crate::check::Progress;
use crate::expr::Fault;
use crate::number::Number;
use crate::run::{Clause, Sequence};
use crate::source::Diagnostic;
use crate::source::wording::quote;
const LEAST_BUILD_TIME: Duration = Duration::from_secs(60);

/// How to build and run a submission.
#[derive(Clone)]
pub struct Program {
    pub command: Vec<OsString>,
    pub build: Option<Vec<OsString>>,
}

/// What holds for every submission.
pub struct Terms {
    pub overlay: Overlay,
    pub timeout: Duration,
    pub deadline: Option<Duration>,
    pub explains: bool,
    /// Whether to work on a copy even where nothing else needs one.
    pub always_copies: bool,
}

pub struct Grader<'a> {
    exam: &'a Exam<'a>,
    terms: &'a Terms,
    predictions: Predictions<'a>,
    progress: &'a Progress,
}

/// How a question was answered, and whether the program was started for it.
struct Outcome {
    response: Result<Response, Mishap>,
    was_started: bool,
}

impl<'a> Grader<'a> {
    pub fn new(exam: &'a Exam<'a>, terms: &'a Terms, progress: &'a Progress) -> Self {
        Self { exam, terms, predictions: Predictions::new(exam), progress }
    }

    /// `program` may be why the submission has none. The error is the machine's, and not the student's.
    pub fn grade(&self, name: &str, folder: &Path, program: Result<&Program, &str>) -> Result<Grade, Fault> {
        let deadline = self.terms.deadline.and_then(|deadline| Instant::now().checked_add(deadline));
        let limit = TimeLimit { timeout: self.terms.timeout, deadline };
        let program = program.map_err(|why| Mishap::new("the submission is in no known language", why));
        let built =
            self.check_time(limit).and(program).and_then(|program| Ok((program, self.build(program, folder, limit)?)));
        let mut trouble = built.as_ref().err().cloned();
        if let Some(mishap) = trouble.take_if(|mishap| mishap.is_of_setup()) {
            return Err(mishap.full);
        }
        // Hidden runs go last, so that a program cannot keep their input and print it in a visible one.
        let mut tasks: Vec<&Task> = self.exam.tasks.iter().collect();
        tasks.sort_by_key(|task| task.batch.protocol().is_hidden);
        let (mut marks, mut responses) = (BTreeMap::new(), Vec::new());
        for task in tasks {
            trouble = trouble.or(self.check_time(limit).err());
            let outcomes = match (&built, &trouble) {
                (Ok((program, copy)), None) => {
                    let built = copy.as_ref().map_or(folder, Workspace::root);
                    self.attempt(&Runnable { command: &program.command, original: folder, built, limit }, task)?
                }
                _ => {
                    let discreet = trouble.as_ref().map_or("", |trouble| trouble.discreet);
                    all_fail(task, &Mishap::new(discreet, discreet), false)
                }
            };
            let mut first_failed: Option<&str> = None;
            for (index, Outcome { response, was_started }) in outcomes {
                let question = &self.exam.questions[index];
                let mut mark = self.mark(question, &response);
                if let Ok((program, _)) = &built
                    && was_started
                    && self.exam.shows(question)
                    && !mark.failures.is_empty()
                {
                    let own = || Recital::new(&program.command, &task.message);
                    mark.recital = Some(first_failed.map_or_else(own, |first| Recital::With(first.into())));
                    first_failed.get_or_insert(&question.run.name);
                }
                marks.insert(index, mark);
                responses.extend(response.ok().filter(|_| self.exam.shows(question)).map(|response| (index, response)));
                self.progress.advance();
            }
        }
        let explains = self.terms.explains && !is_stopped();
        Ok(Grade {
            name: name.into(),
            trouble: trouble.map(|trouble| *trouble.full),
            marks: marks.into_values().collect(),
            feedback: explains.then(|| feedback(&self.predictions, &responses)).flatten(),
            ungraded: responses
                .iter()
                .flat_map(|(index, response)| ungraded(&self.exam.questions[*index], response))
                .collect(),
        })
    }

    /// Fails if no more programs may be started.
    fn check_time(&self, limit: TimeLimit) -> Result<(), Mishap> {
        if is_stopped() {
            let message = "grading was stopped before this submission was done, so the runs that were left have failed";
            return Err(Mishap::new("not run: grading was stopped", message));
        } else if limit.is_past_deadline() {
            let seconds = self.terms.deadline.unwrap_or_default().as_secs_f64();
            let message = format!(
                "the deadline of {seconds} s for the whole submission passed, so the runs that were left have failed"
            );
            return Err(Mishap::new("not run: the deadline had passed", message));
        }
        Ok(())
    }

    /// The copy that runs start from, unless they can use the original.
    fn build(&self, program: &Program, folder: &Path, limit: TimeLimit) -> Result<Option<Workspace>, Mishap> {
        let Terms { overlay, always_copies, .. } = self.terms;
        if program.build.is_none() && !always_copies && overlay.originals().next().is_none() {
            return Ok(None);
        }
        let copy = Workspace::copy_of(folder)?;
        copy.cover_with(overlay)?;
        let Some(build) = &program.build else { return Ok(Some(copy)) };
        let limit = TimeLimit { timeout: limit.timeout.max(LEAST_BUILD_TIME), ..limit };
        let mishap = match start(build, &[], folder, copy.root(), |command| execute(command, None, None, limit)) {
            // A build tool may leave a server running, which has been ended by now.
            Ok(Execution { ending: Ending::LeftRunning(status), .. }) if status.success() => None,
            Ok(execution) => Mishap::of_ending(&execution, "the build", limit.timeout),
            Err(mishap) => Some(mishap),
        };
        mishap.map_or(Ok(Some(copy)), |mishap| Err(Mishap { discreet: "the build failed", ..mishap }))
    }

    fn attempt(&self, runnable: &Runnable, task: &Task) -> Result<Vec<(usize, Outcome)>, Fault> {
        match runnable.attempt(self.exam, task) {
            Ok(attempts) => Ok(attempts
                .into_iter()
                .map(|(index, response)| (index, Outcome { response, was_started: true }))
                .collect()),
            Err(mishap) if mishap.is_of_setup() => Err(mishap.full),
            Err(mishap) => Ok(all_fail(task, &mishap, true)),
        }
    }

    fn mark(&self, question: &Question, response: &Result<Response, Mishap>) -> Mark {
        let (protocol, is_shown) = (question.protocol, self.exam.shows(question));
        let (Marking { mut failures, earned, .. }, discreet) = match response {
            Ok(response) => (response.marking.clone(), "the answer is wrong"),
            Err(mishap) => (Marking::void(*mishap.full.clone()), mishap.discreet),
        };
        // The lines around an expectation may be a hidden run's.
        failures.iter_mut().for_each(|failure| failure.labels.clear());
        if !is_shown && !failures.is_empty() {
            failures = vec![Diagnostic::mismatch(format!("{discreet}; this run is hidden"))];
        }
        let part = |name: String, points: Number, is_earned: bool| PartMark {
            name,
            points,
            score: if is_earned { points } else { Number::ZERO },
        };
        let mut parts = vec![part("the expectations without points".into(), protocol.points, earned.is_some())];
        for (index, reward) in protocol.rewards.iter().enumerate() {
            let name = quote(&Sequence::tidy(reward.condition.text()));
            parts.push(part(name, reward.points, earned.as_ref().is_some_and(|earned| earned[index])));
        }
        let score = parts.iter().fold(Number::ZERO, |sum, part| sum + part.score);
        parts.retain(|part| is_shown && !protocol.rewards.is_empty() && part.points > Number::ZERO);
        Mark {
            file: question.file.into(),
            name: question.run.name.clone(),
            score,
            points: protocol.full_points(),
            parts,
            is_hidden: protocol.is_hidden,
            hint: protocol.hint.clone().filter(|_| !failures.is_empty()),
            failures,
            recital: None,
        }
    }
}

fn all_fail(task: &Task, mishap: &Mishap, was_started: bool) -> Vec<(usize, Outcome)> {
    task.questions
        .iter()
        .flatten()
        .map(|&index| (index, Outcome { response: Err(mishap.clone()), was_started }))
        .collect()
}

/// The expectations that the form could have given a result for, but this answer did not.
fn ungraded(question: &Question, response: &Response) -> Vec<Ungraded> {
    let (could_give, gives) = (question.form_gives(), response.answer.gives(question.run));
    let is_skipped = |clause: &&Clause| {
        question.protocol.rewards.is_empty() && is_graded(clause, &could_give) && !is_graded(clause, &gives)
    };
    question.run.clauses().filter(is_skipped).map(|clause| Ungraded::of(clause, &gives)).collect()
}
