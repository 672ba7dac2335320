//! Makes the calls of one run, and marks what comes of them.

use std::time::{Duration, Instant};

use super::flaws::findings;
use super::message::{MISSING, Message};
use super::own_search::{SearchEnd, gave_up_after, own_search};
use super::sample::Sample;
use super::search::SearchRecord;
use super::session::{Session, Stop, held_for_scenario};
use super::trial::{MetStates, Trial, TrialStop, with_state};
use crate::answer::mark::{GradedRun, Marking, Response};
use crate::answer::printed::Answer;
use crate::base::source::wording::shorten;
use crate::check::evaluate::HeuristicFindings;
use crate::check::model::{Call, Clause};
use crate::grade::programs::{Ending, Execution, Launch, ProgramFailure, printed_note};
use crate::lang::syntax::Called;
use crate::solve::search::State;

const PRINTED: &str = "what it printed";
/// However slow a heuristic is, it is tried on so many states of the sample.
const LEAST_TRIED: usize = 50;

/// The marked answer to a run that calls, or why there is none.
pub struct CallOutcome {
    pub response: Result<Response, ProgramFailure>,
    /// What a search returned, as Python writes it.
    pub returned: Option<String>,
}

/// Python's process, once it has ended.
struct EndedProcess<'a> {
    graded_run: &'a GradedRun<'a>,
    execution: Execution,
    timeout: Duration,
}

/// What is kept of a trial, once Python has ended.
struct TrialRecord<'a> {
    met: MetStates<'a>,
    current: Option<State>,
    /// The error has come before the search.
    search: Result<SearchEnd, TrialStop>,
    /// How long the last question had been waiting for its answer.
    waited: Duration,
}

/// `launch` starts Python. The error is that it could not be started, or is the instructor's.
pub fn attempt_call<'a>(
    graded_run: &'a GradedRun<'a>,
    call: &'a Call,
    sample: &'a Sample,
    launch: &Launch,
) -> Result<CallOutcome, ProgramFailure> {
    let (process, response, returned) = if call.calls(Called::Search) {
        let (process, record) = in_session(graded_run, call, launch, SearchRecord::of)?;
        let returned = record.returned.as_ref().ok().map(|returned| returned.shown.clone());
        let response = process.mark_search(record);
        (process, response, returned)
    } else {
        let timeout = launch.limit.timeout;
        let met = MetStates { problem: &graded_run.run.problem, sample, states: Default::default() };
        let (process, record) = in_session(graded_run, call, launch, |session| TrialRecord::of(session, met, timeout))?;
        let response = process.mark_trial(record);
        (process, response, None)
    };
    let printed = printed_note(PRINTED, &process.execution.errors);
    let response = match response {
        Err(failure) if failure.is_of_setup() => return Err(failure),
        Err(failure) if failure.summary == MISSING => Err(failure),
        Err(failure) => Err(printed.into_iter().fold(failure, ProgramFailure::note)),
        Ok(mut response) => {
            printed.iter().for_each(|printed| response.marking.add_note(printed));
            Ok(response)
        }
    };
    Ok(CallOutcome { response, returned })
}

fn in_session<'a, T: Send>(
    graded_run: &'a GradedRun<'a>,
    call: &'a Call,
    launch: &Launch,
    dialogue: impl FnOnce(&mut Session) -> T + Send,
) -> Result<(EndedProcess<'a>, T), ProgramFailure> {
    let (execution, (outcome, is_ready)) = launch.converse(|channel| {
        let mut session = Session::new(graded_run, call, channel);
        (dialogue(&mut session), session.is_ready)
    })?;
    if !is_ready && matches!(execution.ending, Ending::Exited(status) if !status.success()) {
        let failure = ProgramFailure::of_setup("Python failed before any of the student's code had run".into());
        let failure = failure.with_errors(&execution);
        return Err(failure.note("calls need Python 3.8 or later; `python` under `[grade]` in scn.toml names another"));
    }
    Ok((EndedProcess { graded_run, execution, timeout: launch.limit.timeout }, outcome))
}

impl<'a> TrialRecord<'a> {
    fn of(session: &mut Session, met: MetStates<'a>, timeout: Duration) -> Self {
        let mut trial = Trial { session, met, own_states: 0, current: None };
        let search = trial.try_sample(timeout / 2).map(|()| own_search(&mut trial));
        Self { waited: Instant::now() - trial.session.last_asked, met: trial.met, current: trial.current, search }
    }
}

impl Trial<'_, '_, '_> {
    /// The problem goes first, so that no heuristic is blamed for it. A slow heuristic is tried on fewer states, so that
    /// its search has the time that is left after `time_for_sample`.
    fn try_sample(&mut self, time_for_sample: Duration) -> Result<(), TrialStop> {
        let begun = Instant::now();
        let (Message::Loaded, call, sample) = (self.session.begin()?, self.session.call, self.met.sample) else {
            return Err(Stop::broken().into());
        };
        if call.calls(Called::Problem) {
            self.pair_start()?;
            sample.tried().try_for_each(|state| self.compare_children(state))?;
            self.check_cycle()?;
            self.check_distinct()?;
        }
        if !call.calls(Called::Heuristic) {
            return Ok(());
        }
        // Of several flaws, that at the state which was met first is shown.
        sample.tried().for_each(|state| _ = self.met.meet(state, None));
        let run = self.session.graded_run.run;
        let least = if run.clauses().any(Clause::wants_flaw) { usize::MAX } else { LEAST_TRIED };
        let in_time = sample
            .tried_by_priority()
            .enumerate()
            .take_while(|(tried, _)| *tried < least || begun.elapsed() < time_for_sample);
        for state in in_time.map(|(_, state)| state).chain(run.clauses().flat_map(Clause::estimated_states)) {
            self.estimate(state, None)?;
        }
        Ok(())
    }
}

impl EndedProcess<'_> {
    fn mark_search(&self, record: SearchRecord) -> Result<Response, ProgramFailure> {
        match &record.returned {
            Ok(returned) => {
                let marked = self.graded_run.mark_given(|way| record.answer(way, returned));
                let mut response = marked.map_err(|stop| self.failure(stop))?;
                if response.answer.says_no_path() && self.graded_run.has_path() {
                    response.marking.add_note(&format!("it returned {}", shorten(&returned.shown, 300)));
                }
                Ok(response)
            }
            Err(stop) => {
                Err(record.notes(self.graded_run).into_iter().fold(self.failure(stop.clone()), ProgramFailure::note))
            }
        }
    }

    fn mark_trial(
        &self,
        TrialRecord { met, current, search, waited }: TrialRecord,
    ) -> Result<Response, ProgramFailure> {
        let graded_run = self.graded_run;
        // A heuristic that still answers is not stuck, but weak or slow.
        let is_only_slow = matches!(self.execution.ending, Ending::TimedOut) && waited < self.timeout / 4;
        let results = match search {
            Ok(SearchEnd::Ended(results)) => results,
            Ok(SearchEnd::Stopped(TrialStop::Session(Stop::Closed), expansions)) if is_only_slow => Err(gave_up_after(
                graded_run,
                expansions,
                &format!("when the {} s were over", self.timeout.as_secs_f64()),
            )),
            Ok(SearchEnd::Stopped(stop, _)) | Err(stop) => {
                return match stop {
                    TrialStop::Wrong(mismatch) => {
                        Ok(Response { answer: Answer::default(), marking: Marking::void(mismatch) })
                    }
                    TrialStop::Session(stop) => Err(with_state(self.failure(stop), &met, current.as_ref())),
                };
            }
        };
        let (mut marking, remark);
        if graded_run.protocol.calls(Called::Heuristic) {
            let findings = findings(graded_run, &met).map_err(|error| held_for_scenario(graded_run, &error))?;
            marking = graded_run.mark_own_search(results, &findings);
            remark = met.sample.remark("the heuristic", met.states.values().filter(|state| state.h.is_some()).count());
        } else {
            marking = graded_run.mark_own_search(Ok(graded_run.reference.clone()), &HeuristicFindings::default());
            remark = met.sample.remark("the problem", met.states.values().filter(|state| state.is_compared).count());
        }
        marking.remark = remark;
        Ok(Response { answer: Answer::default(), marking })
    }

    fn failure(&self, stop: Stop) -> ProgramFailure {
        match stop {
            Stop::Failed(failure) => failure,
            Stop::Scenario(error) => held_for_scenario(self.graded_run, &error),
            Stop::Closed => ProgramFailure::of_ending_alone(&self.execution, "the program", self.timeout)
                .unwrap_or_else(|| {
                    ProgramFailure::new("the program crashed", "the program ended before its function had returned")
                }),
        }
    }
}
