//! Builds one submission, has it attempt every task, and gathers its marks.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use super::attempt::{Runnable, TaskOutcome};
use super::exam::{Exam, Task};
use super::feedback::{
    Answers, ExamKind, Feedback, Observations, Predictions, ProbeResults, Prober, Probes, SpotChecker, SpotChecks,
};
use super::fresh::Fresh;
use super::mark_sheet::MarkSheet;
use super::marks::{Grade, Invocation};
use super::programs::{
    Confinement, Ending, Execution, Launch, Overlay, ProgramFailure, Retries, Sandbox, TimeLimit, Workspace,
    catch_panic, is_stopped,
};
use super::veto::Veto;
use crate::answer::mark::Response;
use crate::author::generate::RulesId;
use crate::check::evaluate::Progress;
use crate::lang::expr::Fault;

const LEAST_BUILD_TIME: Duration = Duration::from_secs(60);
/// For a submission's probes, for shrinking one, and for its spot checks. Each of the three gets at most an eighth of a
/// deadline.
const PROBING_TIME: Duration = Duration::from_secs(30);

/// The commands that build and run a submission.
#[derive(Clone)]
pub struct ProgramCommands {
    /// It is empty if every run calls.
    pub command: Vec<OsString>,
    pub build: Option<Vec<OsString>>,
}

/// The settings of grading that hold for every submission.
pub struct ClassSettings {
    pub overlay: Overlay,
    /// The interpreter, for the runs that call.
    pub python: Vec<OsString>,
    /// For one start of a program.
    pub timeout: Duration,
    /// For a whole submission.
    pub deadline: Option<Duration>,
    /// Whether a wrong program is told which rival it behaves as.
    pub explains: bool,
    /// A class's submissions are always copied, and their searches are not kept.
    pub is_class: bool,
    pub confinement: Option<Confinement>,
    pub fresh: Option<Fresh>,
    pub veto: Veto,
}

/// One student's folder, with the way to run it.
pub struct Submission<'a> {
    pub name: &'a str,
    /// Whose it is. Its fresh runs depend on this.
    pub author: &'a str,
    pub folder: &'a Path,
    /// Its commands, or why it has none.
    pub program: Result<&'a ProgramCommands, &'a str>,
}

/// The grader of a class, which holds all that its submissions share.
pub struct Grader<'a> {
    exam: &'a Exam<'a>,
    settings: &'a ClassSettings,
    predictions: Predictions<'a>,
    probes: Option<&'a Probes<'a>>,
    checks: &'a SpotChecks<'a>,
    progress: &'a Progress,
}

/// A submission that can be run, or what fails all the runs that are left.
type Readiness<'a> = Result<Runnable<'a>, ProgramFailure>;

impl<'a> Grader<'a> {
    pub fn new(
        exam: &'a Exam<'a>,
        settings: &'a ClassSettings,
        probes: Option<&'a Probes<'a>>,
        checks: &'a SpotChecks<'a>,
        progress: &'a Progress,
    ) -> Self {
        let rules = exam.graded_runs.iter().map(|graded_run| RulesId::of(graded_run.run)).collect();
        Self { exam, settings, predictions: Predictions::new(ExamKind::Written, exam, rules), probes, checks, progress }
    }

    /// The error is the machine's or the instructor's, and not the student's.
    pub fn grade(&self, Submission { name, author, folder, program }: Submission) -> Result<Grade, Fault> {
        let fresh = self.settings.fresh.as_ref().map(|fresh| fresh.suite(author, &self.settings.veto)).transpose()?;
        let fresh =
            fresh.as_ref().map(|suite| Exam::made_up(suite, self.exam.shows_hidden)).transpose()?.unwrap_or_default();
        let words = program.map_or(Vec::new(), |program| self.all_words(program));
        let sandbox = self.settings.confinement.as_ref().map(|confinement| confinement.sandbox(folder, &words));
        let sandbox = sandbox.transpose().map_err(|failure| failure.full)?;
        let deadline = self.settings.deadline.and_then(|deadline| Instant::now().checked_add(deadline));
        let retries = Retries::default();
        let limit = TimeLimit { timeout: self.settings.timeout, deadline, retries: &retries };
        let program = program.map_err(|why| ProgramFailure::new("the submission is in no known language", why));
        let build = |program| retries.run(|| self.build(program, folder, sandbox.as_ref(), &words, limit));
        let built = self.check_time(limit).and(program).and_then(|program| Ok((program, build(program)?)));
        let mut readiness: Readiness = match &built {
            Err(failure) if failure.is_of_setup() => return Err(failure.full.clone()),
            Err(failure) => Err(failure.clone()),
            Ok((program, copy)) => Ok(Runnable {
                command: &program.command,
                python: &self.settings.python,
                original: folder,
                built: copy.as_ref().map_or(folder, Workspace::root),
                sandbox: sandbox.as_ref(),
                limit,
            }),
        };
        // Hidden runs go last, so that a program cannot keep their input and print it where it is shown.
        let (hidden, visible): (Vec<&Task>, Vec<&Task>) =
            self.exam.tasks.iter().partition(|task| task.batch.protocol().is_hidden && !self.exam.shows_hidden);
        let (mut sheet, mut fresh_sheet) =
            (MarkSheet::new(self.exam, !self.settings.is_class), MarkSheet::new(&fresh, false));
        self.run_tasks(&visible, &mut readiness, &mut sheet)?;
        let has_runs_left = !hidden.is_empty() || !fresh.tasks.is_empty();
        let findings = catch_panic(|| self.look_for_bugs(&sheet, &readiness, has_runs_left));
        let (probing, feedback) = findings.unwrap_or_else(|cause| (None, Some(Feedback::of_our_fault(&cause))));
        self.run_tasks(&hidden, &mut readiness, &mut sheet)?;
        self.run_tasks(&Vec::from_iter(&fresh.tasks), &mut readiness, &mut fresh_sheet)?;
        let marks: Vec<_> = sheet.marks.into_values().chain(fresh_sheet.marks.into_values()).collect();
        Ok(Grade {
            name: name.into(),
            general_failure: readiness.err().map(|trouble| *trouble.full),
            feedback,
            probe_results: probing,
            questions: self.exam.questions.marks(&marks),
            marks,
        })
    }

    /// Records each task on `sheet`. After the deadline or a signal, `readiness` becomes the failure of the rest.
    fn run_tasks(&self, tasks: &[&Task], readiness: &mut Readiness, sheet: &mut MarkSheet) -> Result<(), Fault> {
        for task in tasks {
            *readiness = readiness.clone().and_then(|runnable| self.check_time(runnable.limit).map(|()| runnable));
            match readiness {
                Ok(runnable) => {
                    let outcome = runnable.limit.retries.run(|| runnable.attempt(sheet.exam, task))?;
                    sheet.record(outcome.attempts, Some(Invocation::new(runnable.command, &task.message)));
                }
                Err(ProgramFailure { summary, .. }) => {
                    sheet.record(TaskOutcome::failed(task, &ProgramFailure::new(summary, *summary)).attempts, None)
                }
            }
            task.graded_runs.iter().flatten().for_each(|_| self.progress.advance());
        }
        Ok(())
    }

    /// Looks for bugs, which changes no mark.
    fn look_for_bugs(
        &self,
        sheet: &MarkSheet,
        readiness: &Readiness,
        has_runs_left: bool,
    ) -> (Option<ProbeResults>, Option<Feedback>) {
        let probed = readiness.as_ref().ok().and_then(|runnable| self.probe(runnable, self.answers(sheet)));
        let to_probes = self
            .probes
            .zip(probed.as_ref())
            .map(|(probes, (_, responses))| Answers { predictions: &probes.predictions, responses });
        let feedback = self.answers(sheet).and_then(|runs| self.feedback(runs, to_probes, readiness, has_runs_left));
        (probed.map(|(probing, _)| probing), feedback)
    }

    /// What a diagnosis may rest on, if one is wanted.
    fn answers<'s>(&'s self, sheet: &'s MarkSheet) -> Option<Answers<'s>> {
        let responses = sheet.responses.as_ref().filter(|_| self.settings.explains && !is_stopped())?;
        Some(Answers { predictions: &self.predictions, responses })
    }

    /// Probes change no mark: they have a copy of their own, and the deadline moves by the time that they take.
    fn probe(&self, runnable: &Runnable, visible: Option<Answers>) -> Option<(ProbeResults, Vec<(usize, Response)>)> {
        let (probes, begun) = (self.probes.filter(|_| !runnable.limit.is_past_deadline())?, Instant::now());
        let probed = Workspace::copy_of(runnable.built, &[]).ok().map(|copy| {
            let limit = TimeLimit { deadline: None, retries: &Retries::default(), ..runnable.limit };
            let on_copy = Runnable { built: copy.root(), limit, ..*runnable };
            Prober::new(probes, &on_copy, self.probing_time()).probe(visible)
        });
        runnable.limit.retries.excuse(begun.elapsed());
        probed
    }

    /// The deadline moves by the time that this takes.
    fn feedback(
        &self,
        runs: Answers,
        probes: Option<Answers>,
        readiness: &Readiness,
        needs_copy: bool,
    ) -> Option<Feedback> {
        let runnable = readiness.as_ref().ok().copied().filter(|runnable| !runnable.limit.is_past_deadline());
        let (time_left, begun) = (self.probing_time(), Instant::now());
        let checker = runnable.map(|runnable| SpotChecker { checks: self.checks, runnable, needs_copy, time_left });
        let feedback = Observations { runs, probes, checker }.feedback();
        if let Some(runnable) = runnable {
            runnable.limit.retries.excuse(begun.elapsed());
        }
        feedback
    }

    fn probing_time(&self) -> Duration {
        self.settings.deadline.map_or(PROBING_TIME, |deadline| PROBING_TIME.min(deadline / 8))
    }

    /// Fails if no more programs may be started.
    fn check_time(&self, limit: TimeLimit) -> Result<(), ProgramFailure> {
        if is_stopped() {
            let message = "grading was stopped before this submission was done, so the runs that were left have failed";
            return Err(ProgramFailure::new("not run: grading was stopped", message));
        } else if limit.is_past_deadline() {
            let seconds = self.settings.deadline.unwrap_or_default().as_secs_f64();
            let message = format!(
                "the deadline of {seconds} s for the whole submission passed, so the runs that were left have failed"
            );
            return Err(ProgramFailure::new("not run: the deadline had passed", message));
        }
        Ok(())
    }

    /// The words of the build, the command and every run's arguments. Any of them may name a file or a tool.
    fn all_words(&self, program: &ProgramCommands) -> Vec<OsString> {
        let arguments = self.exam.tasks.iter().flat_map(|task| &task.message.arguments).map(OsString::from);
        program.build.iter().flatten().chain(&program.command).cloned().chain(arguments).collect()
    }

    /// The copy that runs start from, unless they can use the original.
    fn build(
        &self,
        program: &ProgramCommands,
        folder: &Path,
        sandbox: Option<&Sandbox>,
        words: &[OsString],
        limit: TimeLimit,
    ) -> Result<Option<Workspace>, ProgramFailure> {
        let ClassSettings { overlay, is_class, .. } = self.settings;
        if program.build.is_none() && sandbox.is_none() && !is_class && overlay.originals().next().is_none() {
            return Ok(None);
        }
        let left_out = sandbox.map_or(Vec::new(), |sandbox| sandbox.left_out(folder, words));
        let copy = Workspace::copy_of(folder, &left_out)?;
        copy.cover_with(overlay)?;
        let Some(build) = &program.build else { return Ok(Some(copy)) };
        let limit = TimeLimit { timeout: limit.timeout.max(LEAST_BUILD_TIME), ..limit };
        let launch = Launch {
            words: build,
            arguments: &[],
            original: folder,
            folder: copy.root(),
            sandbox,
            is_build: true,
            is_unbuffered: false,
            limit,
        };
        let failure = match launch.run(None, None) {
            // A build tool may leave a server running, which has been ended by now.
            Ok(Execution { ending: Ending::LeftRunning(status), .. }) if status.success() => None,
            Ok(execution) => ProgramFailure::of_ending(&execution, "the build", limit.timeout),
            Err(failure) => Some(failure),
        };
        failure.map_or(Ok(Some(copy)), |failure| Err(ProgramFailure { summary: "the build failed", ..failure }))
    }
}
