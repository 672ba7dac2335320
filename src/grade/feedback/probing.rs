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
use crate::grade::exam::{Exam, Task};
use crate::grade::marks::Invocation;
use crate::grade::programs::is_stopped;
use crate::picture::contrast_picture;
use crate::solve::search::{Limits, State};

/// How often a program may be started for shrinking.
const MOST_SHRINKING_RUNS: usize = 100;

/// How a submission did on the probes.
#[derive(Default)]
pub struct ProbeResults {
    pub tried: usize,
    pub failed: usize,
    pub smallest: Option<Counterexample>,
}

/// A problem that a program fails.
pub struct Counterexample {
    pub failures: Vec<Diagnostic>,
    pub invocation: Invocation,
    pub right_answer: Option<String>,
    pub their_answer: Option<String>,
    pub picture: Option<String>,
}

/// The first failing case of one start of a program.
struct FailedProbe {
    question: usize,
    /// A smaller problem must fail in the same way.
    kind: &'static str,
    counterexample: Counterexample,
}

pub struct Prober<'a> {
    probes: &'a Probes<'a>,
    runnable: &'a Runnable<'a>,
    /// For the probes, and once more for shrinking.
    time: Duration,
    ends: Instant,
    starts_left: usize,
    responses: Vec<(usize, Response)>,
    first_failure: Option<(&'a Task<'a>, FailedProbe)>,
    probing: ProbeResults,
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
            probing: ProbeResults::default(),
        }
    }

    /// Also returns the answers. `visible` are those to the marked runs, if a diagnosis is wanted.
    pub fn probe(mut self, visible: Option<Answers>) -> (ProbeResults, Vec<(usize, Response)>) {
        let (planned, spares) = self.probes.tasks();
        // The last third give way to probes that tell apart the rivals which fit by then.
        let (early, late) = planned.split_at(planned.len() - planned.len() / 3);
        early.iter().for_each(|task| self.sit(task));
        let diagnosis = visible.and_then(|visible| Diagnosis::new(&[visible, self.answers(0)], None, EFFORT));
        let mut fits = diagnosis.map_or(Vec::new(), |diagnosis| diagnosis.fits);
        while let Some(task) = self.separating(&fits, spares).filter(|_| self.can_go_on()) {
            let (before, answered) = (fits.len(), self.responses.len());
            self.sit(task);
            fits.retain(|change| self.answers(answered).are_given_by(change));
            if fits.len() == before {
                break;
            }
        }
        late.iter().for_each(|task| self.sit(task));
        self.probing.smallest = self.first_failure.take().map(|(task, failure)| self.shrunk(task, failure));
        (self.probing, self.responses)
    }

    fn answers(&self, skipped: usize) -> Answers<'_> {
        Answers { predictions: &self.probes.predictions, responses: &self.responses[skipped..] }
    }

    fn can_go_on(&self) -> bool {
        self.starts_left > 0 && Instant::now() < self.ends + self.runnable.limit.retries.excused() && !is_stopped()
    }

    fn sit(&mut self, task: &'a Task<'a>) {
        let Some(task_outcome) = self.start(self.probes.exam, task) else { return };
        self.probing.tried += 1;
        if let Some(failure) = self.failure(self.probes.exam, task, &task_outcome) {
            self.probing.failed += 1;
            self.first_failure.get_or_insert((task, failure));
        }
        let responses = task_outcome.attempts.into_iter().filter_map(|(index, response)| Some((index, response.ok()?)));
        self.responses.extend(responses);
    }

    /// `None` if it is too late, or if the machine is at fault.
    fn start(&mut self, exam: &Exam, task: &Task) -> Option<TaskOutcome> {
        self.can_go_on().then(|| self.starts_left -= 1)?;
        self.runnable.limit.retries.run(|| self.runnable.attempt(exam, task)).ok().filter(|_| !is_stopped())
    }

    /// The spare on which `fits` give the most different answers, if they give any.
    fn separating(&self, fits: &[Change], spares: &'a [Task<'a>]) -> Option<&'a Task<'a>> {
        let answers = |task: &Task| {
            let Some(&Some(index)) = task.questions.first() else { return 0 };
            let printed = self.probes.exam.questions[index].printed_measures();
            let mut answers = Vec::new();
            for change in fits {
                let forecast = self.probes.predictions.forecast(index, change);
                let Some(prediction) = forecast.predictions.first() else { continue };
                let is_printed = |measure: &Measure| printed.contains(measure);
                let results: Vec<_> = prediction
                    .results
                    .iter()
                    .filter(|(measure, _)| is_printed(measure))
                    .map(|(_, result_value)| result_value.clone())
                    .collect();
                let answer = (
                    results,
                    prediction.visits.iter().map(|visit| (visit.state.clone(), visit.g, visit.h)).collect::<Vec<_>>(),
                );
                if !answers.contains(&answer) {
                    answers.push(answer);
                }
            }
            answers.len()
        };
        let counted = spares.iter().filter(|_| fits.len() > 1).map(|task| (answers(task), task));
        counted.max_by_key(|(answers, _)| *answers).filter(|(answers, _)| *answers > 1).map(|(_, task)| task)
    }

    fn failure(&self, exam: &Exam, task: &Task, task_outcome: &TaskOutcome) -> Option<FailedProbe> {
        let (question, kind, mut failures, path) =
            task_outcome.attempts.iter().find_map(|(index, response)| match response {
                Ok(Response { marking, .. }) if marking.failures.is_empty() => None,
                Ok(response) => {
                    Some((*index, "", response.marking.failures.clone(), their_path(exam, *index, response)))
                }
                Err(mishap) => Some((*index, mishap.discreet, vec![*mishap.full.clone()], Vec::new())),
            })?;
        failures.iter_mut().for_each(|failure| failure.labels.clear());
        let counterexample = Counterexample {
            failures,
            invocation: Invocation::new(self.runnable.command, &task.message),
            right_answer: exam.model_answer(task).ok(),
            their_answer: task_outcome.text.clone(),
            picture: contrast_picture(exam.questions[question].run, &path, exam.questions[question].limits),
        };
        Some(FailedProbe { question, kind, counterexample })
    }

    /// How the program fails on `candidate` alone, if that is in the way of `kind`.
    fn failure_on(&mut self, candidate: &MadeUpProblem, kind: &str) -> Option<Counterexample> {
        let fair = candidate.fair(&mut Budget::new(0, Limits::default()))?;
        let cases = Some([fair.case]).filter(|cases| !self.probes.veto.rejects(candidate.model, cases))?;
        let suite = made_up_suite([(candidate.model, "probe".into(), &cases[..])]);
        let exam = Exam::made_up(&suite, true).ok()?;
        let task = exam.tasks.first()?;
        let task_outcome = self.start(&exam, task)?;
        self.failure(&exam, task, &task_outcome)
            .filter(|failure| failure.kind == kind)
            .map(|failure| failure.counterexample)
    }

    fn shrunk(&mut self, task: &Task, FailedProbe { question, kind, counterexample }: FailedProbe) -> Counterexample {
        (self.ends, self.starts_left) = (Instant::now() + self.time, MOST_SHRINKING_RUNS);
        let Some(candidate) = self.probes.candidate(question).and_then(MadeUpProblem::again) else {
            return counterexample;
        };
        // A case may fail only after those that come before it.
        let alone = if task.questions.len() > 1 { self.failure_on(&candidate, kind) } else { None };
        if task.questions.len() > 1 && alone.is_none() {
            return counterexample;
        }
        let still_fails =
            |prober: &mut Self, smaller: MadeUpProblem<'a>| Some((prober.failure_on(&smaller, kind)?, smaller));
        MadeUpProblem::shrink(
            (alone.unwrap_or(counterexample), candidate),
            self,
            |(_, own)| own,
            Self::can_go_on,
            still_fails,
        )
        .0
    }
}

/// As it was printed or, if only the moves were, as they lead.
fn their_path(exam: &Exam, index: usize, Response { answer, .. }: &Response) -> Vec<State> {
    let question = &exam.questions[index];
    let printed = answer.states.get(&Measure::Path).map(|states| states.iter().flatten().cloned().collect());
    let replayed =
        || Some(answer.results(question.run, &question.reference).ok()?.get(&Measure::Path)?.states().to_vec());
    printed.or_else(replayed).unwrap_or_default()
}
