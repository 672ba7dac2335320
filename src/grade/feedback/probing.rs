//! Runs one submission on the probes, and shrinks the first that it fails.

use std::time::{Duration, Instant};

use super::diagnosis::{Answers, Diagnosis};
use super::message::EFFORT;
use super::probes::Probes;
use crate::answer::mark::Response;
use crate::author::generate::{MadeUpProblem, made_up_suite};
use crate::base::source::Diagnostic;
use crate::check::explain::{Budget, Change};
use crate::check::model::Measure;
use crate::grade::attempt::{Runnable, TaskOutcome};
use crate::grade::calls::right_return;
use crate::grade::exam::{Exam, Task};
use crate::grade::programs::{Invocation, is_stopped};
use crate::picture::contrast_picture;
use crate::solve::search::{Limits, State};

/// How often a program may be started for shrinking.
const MOST_SHRINKING_RUNS: usize = 100;

/// The number of probes that a submission was run on and that it failed, with one failure made small.
#[derive(Default)]
pub struct ProbeResults {
    pub tried: usize,
    pub failed: usize,
    pub smallest: Option<Counterexample>,
}

/// A problem that a program fails, with all that a student needs to see why.
pub struct Counterexample {
    pub failures: Vec<Diagnostic>,
    pub invocation: Invocation,
    pub right_answer: Option<String>,
    pub their_answer: Option<String>,
    pub picture: Option<String>,
}

/// The first failing case of one start of a program.
struct FailedProbe {
    graded_run: usize,
    /// A smaller problem must fail in the same way.
    kind: &'static str,
    counterexample: Counterexample,
}

/// The state of running one submission on the probes.
pub struct Prober<'a> {
    probes: &'a Probes<'a>,
    runnable: &'a Runnable<'a>,
    /// The time that is allowed for the probes, and once more for shrinking.
    time: Duration,
    ends: Instant,
    starts_left: usize,
    responses: Vec<(usize, Response)>,
    first_failure: Option<(&'a Task<'a>, FailedProbe)>,
    results: ProbeResults,
}

impl<'a> Prober<'a> {
    pub fn new(probes: &'a Probes<'a>, runnable: &'a Runnable<'a>, time: Duration) -> Self {
        let (ends, starts_left) = (Instant::now() + time, probes.most());
        Self {
            probes,
            runnable,
            time,
            ends,
            starts_left,
            responses: Vec::new(),
            first_failure: None,
            results: ProbeResults::default(),
        }
    }

    /// Runs the probes, and also returns the answers. `visible` are those to the marked runs, if a diagnosis is wanted.
    pub fn probe(mut self, visible: Option<Answers>) -> (ProbeResults, Vec<(usize, Response)>) {
        let (planned, spares) = self.probes.tasks();
        // The last third give way to probes that tell apart the rivals which fit by then.
        let (early, late) = planned.split_at(planned.len() - planned.len() / 3);
        early.iter().for_each(|task| self.run_probe(task));
        let diagnosis = visible.and_then(|visible| Diagnosis::new(&[visible, self.answers(0)], None, EFFORT));
        let mut fits = diagnosis.map_or(Vec::new(), |diagnosis| diagnosis.fits);
        while let Some(task) = self.separating(&fits, spares).filter(|_| self.can_go_on()) {
            let (before, answered) = (fits.len(), self.responses.len());
            self.run_probe(task);
            fits.retain(|change| self.answers(answered).are_given_by(change));
            if fits.len() == before {
                break;
            }
        }
        late.iter().for_each(|task| self.run_probe(task));
        self.results.smallest = self.first_failure.take().map(|(task, failure)| self.shrunk(task, failure));
        (self.results, self.responses)
    }

    fn answers(&self, skipped: usize) -> Answers<'_> {
        Answers { predictions: &self.probes.predictions, responses: &self.responses[skipped..] }
    }

    fn can_go_on(&self) -> bool {
        self.starts_left > 0 && Instant::now() < self.ends + self.runnable.limit.retries.excused() && !is_stopped()
    }

    fn run_probe(&mut self, task: &'a Task<'a>) {
        let Some(outcome) = self.start(self.probes.exam, task) else { return };
        self.results.tried += 1;
        if let Some(failure) = self.failure(self.probes.exam, task, &outcome) {
            self.results.failed += 1;
            self.first_failure.get_or_insert((task, failure));
        }
        let responses = outcome.attempts.into_iter().filter_map(|(index, response)| Some((index, response.ok()?)));
        self.responses.extend(responses);
    }

    /// `None` if it is too late, or if the machine is at fault.
    fn start(&mut self, exam: &Exam, task: &Task) -> Option<TaskOutcome> {
        if !self.can_go_on() {
            return None;
        }
        self.starts_left -= 1;
        self.runnable.limit.retries.run(|| self.runnable.attempt(exam, task)).ok().filter(|_| !is_stopped())
    }

    /// The spare on which `fits` give the most different answers, unless they all agree on each.
    fn separating(&self, fits: &[Change], spares: &'a [Task<'a>]) -> Option<&'a Task<'a>> {
        if fits.len() < 2 {
            return None;
        }
        let counted = spares.iter().map(|task| (self.different_answers(fits, task), task));
        let (answers, task) = counted.max_by_key(|(answers, _)| *answers)?;
        (answers > 1).then_some(task)
    }

    /// How many different answers `fits` give to the first case of `task`.
    fn different_answers(&self, fits: &[Change], task: &Task) -> usize {
        let Some(&Some(index)) = task.graded_runs.first() else { return 0 };
        let printed = self.probes.exam.graded_runs[index].printed_measures();
        let mut answers = Vec::new();
        for change in fits {
            let predicted = self.probes.predictions.predict(index, change);
            let Some(prediction) = predicted.predictions.first() else { continue };
            let results: Vec<_> = prediction.printed(&printed).map(|(_, value)| value.clone()).collect();
            let trace: Vec<_> = prediction.visits.iter().map(|visit| (visit.state.clone(), visit.g, visit.h)).collect();
            let answer = (results, trace);
            if !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        answers.len()
    }

    fn failure(&self, exam: &Exam, task: &Task, outcome: &TaskOutcome) -> Option<FailedProbe> {
        let passes = |response: &Response| response.marking.failures.is_empty();
        let &(graded_run, ref response) =
            outcome.attempts.iter().find(|(_, response)| !response.as_ref().is_ok_and(passes))?;
        let (kind, mut failures, path) = match response {
            Ok(response) => ("", response.marking.failures.clone(), their_path(exam, graded_run, response)),
            Err(failure) => (failure.summary, vec![*failure.full.clone()], Vec::new()),
        };
        failures.iter_mut().for_each(|failure| failure.labels.clear());
        let counterexample = Counterexample {
            failures,
            invocation: Invocation::new(self.runnable.command, &task.message),
            right_answer: match task.message.call {
                Some(_) => right_return(&exam.graded_runs[graded_run]),
                None => exam.model_answer(task).ok(),
            },
            their_answer: outcome.text.clone(),
            picture: contrast_picture(exam.graded_runs[graded_run].run, &path, exam.graded_runs[graded_run].limits),
        };
        Some(FailedProbe { graded_run, kind, counterexample })
    }

    /// How the program fails on `candidate` alone, if that is in the way of `kind`.
    fn failure_on(&mut self, candidate: &MadeUpProblem, kind: &str) -> Option<Counterexample> {
        let fair = candidate.fair(&mut Budget::new(0, Limits::default()))?;
        let cases = Some([fair.case]).filter(|cases| !self.probes.veto.rejects(candidate.generator, cases))?;
        let suite = made_up_suite([(candidate.generator, "probe".into(), &cases[..])]);
        let exam = Exam::made_up(&suite, true).ok()?;
        let task = exam.tasks.first()?;
        let outcome = self.start(&exam, task)?;
        self.failure(&exam, task, &outcome).filter(|failure| failure.kind == kind).map(|failure| failure.counterexample)
    }

    /// The smallest problem that is found on which the program fails in the same way.
    fn shrunk(&mut self, task: &Task, failed: FailedProbe) -> Counterexample {
        let FailedProbe { graded_run, kind, mut counterexample } = failed;
        (self.ends, self.starts_left) = (Instant::now() + self.time, MOST_SHRINKING_RUNS);
        let Some(candidate) = self.probes.candidate(graded_run).and_then(MadeUpProblem::again) else {
            return counterexample;
        };
        // A case may fail only after those that come before it.
        if task.graded_runs.len() > 1 {
            let Some(alone) = self.failure_on(&candidate, kind) else { return counterexample };
            counterexample = alone;
        }
        let still_fails =
            |prober: &mut Self, smaller: MadeUpProblem<'a>| Some((prober.failure_on(&smaller, kind)?, smaller));
        let found = (counterexample, candidate);
        let (smallest, _) = MadeUpProblem::shrink(found, self, |(_, problem)| problem, Self::can_go_on, still_fails);
        smallest
    }
}

/// The program's path as it was printed or, if only the moves were, as they lead.
fn their_path(exam: &Exam, index: usize, Response { answer, .. }: &Response) -> Vec<State> {
    let graded_run = &exam.graded_runs[index];
    let printed = answer.states.get(&Measure::Path).map(|states| states.iter().flatten().cloned().collect());
    let replayed =
        || Some(answer.results(graded_run.run, &graded_run.reference).ok()?.get(&Measure::Path)?.states().to_vec());
    printed.or_else(replayed).unwrap_or_default()
}
