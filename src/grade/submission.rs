//! Builds one submission, has it attempt every task, and gathers its marks.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Runnable, start};
use super::exam::Task;
use super::feedback::feedback;
use super::mishap::Mishap;
use super::prediction::Predictions;
use super::process::{Ending, Execution, TimeLimit, execute};
use super::sheet::Sheet;
use super::workspace::Workspace;
use super::{Exam, Grade, Overlay, Recital, is_stopped};
use crate::check::Progress;
use crate::expr::Fault;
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
        let mut sheet = Sheet::new(self.exam);
        for task in tasks {
            trouble = trouble.or(self.check_time(limit).err());
            if let Some(Mishap { discreet, .. }) = trouble {
                sheet.record(all_fail(task, &Mishap::new(discreet, discreet)), None);
            } else if let Ok((Program { command, .. }, copy)) = &built {
                let built = copy.as_ref().map_or(folder, Workspace::root);
                let attempts = match (Runnable { command, original: folder, built, limit }).attempt(self.exam, task) {
                    Ok(attempts) => attempts,
                    Err(mishap) if mishap.is_of_setup() => return Err(mishap.full),
                    Err(mishap) => all_fail(task, &mishap),
                };
                sheet.record(attempts, Some(Recital::new(command, &task.message)));
            }
            task.questions.iter().flatten().for_each(|_| self.progress.advance());
        }
        let responses = sheet.responses.filter(|_| self.terms.explains && !is_stopped());
        Ok(Grade {
            name: name.into(),
            trouble: trouble.map(|trouble| *trouble.full),
            marks: sheet.marks.into_values().collect(),
            feedback: responses.and_then(|responses| feedback(&self.predictions, &responses)),
            ungraded: sheet.ungraded,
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
}

fn all_fail(task: &Task, mishap: &Mishap) -> Vec<Attempt> {
    task.questions.iter().flatten().map(|&index| (index, Err(mishap.clone()))).collect()
}
