//! Holds a program's order or trace to the run's own search.

use super::any_ties::{Departure, follow};
use super::graded_run::GradedRun;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::base::words::agrees;
use crate::check::evaluate::{Divergence, Needs, describe_visit, results_of};
use crate::check::explain::Budget;
use crate::check::matching::{Interned, PrintedStep, StepReader};
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::lang::syntax::Key;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Halt, Limits, Observer, State, Visit};
use crate::solve::world::Input;

/// Follows a search for as long as `steps` show its expansions.
struct TraceFollower<'a> {
    reader: StepReader<'a>,
    steps: &'a Interned<PrintedStep>,
    agreed: usize,
}

impl Observer for TraceFollower<'_> {
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        let is_shown = |step: &PrintedStep| self.reader.shows(step, &visit, self.agreed as u64 + 1);
        if counted && !self.steps.get(self.agreed).is_some_and(is_shown) {
            return Err(Halt::Stopped);
        }
        self.agreed += usize::from(counted);
        Ok(())
    }

    fn restart(&mut self) {
        self.agreed = 0;
    }
}

/// The index of the first step at which `steps` leave the search of `run`, if they do.
fn departure(run: &Run, steps: &Interned<PrintedStep>, limits: Limits) -> Option<usize> {
    let mut follower = TraceFollower { reader: StepReader::new(run), steps, agreed: 0 };
    let has_ended = solve(&run.problem, &run.strategy, limits, Engine::Quick, Some(&mut follower)).result.is_ok();
    (!has_ended || follower.agreed < steps.len()).then_some(follower.agreed)
}

/// The first expansion of a program that is not the right search's.
pub struct WrongStep {
    /// Its index among the program's expansions.
    pub index: usize,
    pub diagnostic: Diagnostic,
}

impl GradedRun<'_> {
    /// Where `order` leaves the `right` one. If that is only a matter of ties, a note says where more goes wrong.
    pub(super) fn first_wrong_step(&self, order: &[State], right: &[State]) -> Option<WrongStep> {
        let step = self.first_difference(order, right)?;
        let WrongStep { index, diagnostic } = self.judge_difference(step, None, Some(order), &mut Results::new())?;
        let beyond_ties =
            self.run.strategy.algorithm.keeps_frontier().then(|| follow(self.run, order, None, self.limits));
        let diagnostic = match beyond_ties {
            Some(Err(later)) if later.step > index && later.step < order.len() => {
                let later = self.under_any_ties(later, order, None);
                diagnostic.note(format!("however ties are broken, {}", later.message))
            }
            _ => diagnostic,
        };
        Some(WrongStep { index, diagnostic })
    }

    /// Expansions that are right count as the reference's. Otherwise this says where they go wrong.
    pub(super) fn settle_expansions(
        &self,
        steps: Option<&Interned<PrintedStep>>,
        order: Option<&[State]>,
        results: &mut Results,
    ) -> Option<WrongStep> {
        let run = self.run;
        results.insert(Measure::Trace, ResultValue::Words(Vec::new()));
        let step = match (steps, order, self.reference.get(&Measure::Order)) {
            (Some(steps), ..) => departure(run, steps, self.limits),
            (None, Some(order), Some(ResultValue::States(own))) => self.first_difference(order, own),
            _ => None,
        };
        let Some(step) = step else {
            self.take_reference(results, Measure::Trace);
            return None;
        };
        self.judge_difference(step, steps, order, results)
    }

    fn first_difference(&self, order: &[State], right: &[State]) -> Option<usize> {
        let differs = |&at: &usize| {
            order
                .get(at)
                .zip(right.get(at))
                .is_none_or(|(printed, own)| !self.run.problem.space.resembles(printed, own))
        };
        (0..order.len().max(right.len())).find(differs)
    }

    /// The expansions leave the run's own at `step`. They are still right if another tie-break is accepted, and gives them.
    fn judge_difference(
        &self,
        step: usize,
        steps: Option<&Interned<PrintedStep>>,
        order: Option<&[State]>,
        results: &mut Results,
    ) -> Option<WrongStep> {
        let run = self.run;
        let Some(order) = order.filter(|_| self.protocol.accepts_any_ties && run.strategy.algorithm.keeps_frontier())
        else {
            return Some(WrongStep { index: step, diagnostic: self.under_declared_ties(step, order, steps) });
        };
        match follow(run, order, steps, self.limits) {
            Err(departure) => {
                Some(WrongStep { index: departure.step, diagnostic: self.under_any_ties(departure, order, steps) })
            }
            Ok(outcome) => {
                let followed = results_of(run, &outcome, Needs::summary(run)).unwrap_or_default();
                let agreeing = followed
                    .into_iter()
                    .filter(|(measure, result_value)| results.get(measure) == Some(result_value))
                    .map(|(measure, _)| measure);
                for measure in agreeing.chain([Measure::Order, Measure::Trace]).collect::<Vec<_>>() {
                    self.take_reference(results, measure);
                }
                None
            }
        }
    }

    fn under_declared_ties(
        &self,
        step: usize,
        order: Option<&[State]>,
        steps: Option<&Interned<PrintedStep>>,
    ) -> Diagnostic {
        let limits = Limits { work: Budget::SECOND / 8, ..self.limits };
        let theirs = order.and_then(|order| order.get(step));
        let divergence = Divergence::of_expansions(self.run, step, theirs.cloned(), ["expected", "yours"], limits);
        let own = divergence.as_ref().map(|divergence| divergence.actual.as_ref());
        let diagnostic = self.step_differs(step, order, steps, own);
        let diagnostic = match self.reference.get(&Measure::Trace).and_then(|trace| trace.words().get(step)) {
            Some(text) => diagnostic.note(format!("the step should be\n{}", text.trim_end())),
            None => diagnostic,
        };
        divergence.into_iter().flat_map(|divergence| divergence.notes).fold(diagnostic, Diagnostic::note)
    }

    fn under_any_ties(
        &self,
        Departure { step, instead }: Departure,
        order: &[State],
        steps: Option<&Interned<PrintedStep>>,
    ) -> Diagnostic {
        let diagnostic = self.step_differs(step, Some(order), steps, Some(instead.as_ref().map(|visit| &visit.state)));
        let earlier =
            order.get(step).and_then(|theirs| order.iter().position(|state| state == theirs)).filter(|&at| at < step);
        let diagnostic = match earlier.filter(|_| !self.run.strategy.duplicates.is_tree_search()) {
            Some(at) => diagnostic.note(format!("the program has expanded that state already, at step {}", at + 1)),
            None => diagnostic,
        };
        match instead {
            Some(visit) => diagnostic.note(format!(
                "ties may be broken in any way, but the entry must come first by {}; one that does is {}",
                self.run.strategy.algorithm.rank_name(),
                describe_visit(self.run, &visit)
            )),
            None => diagnostic,
        }
    }

    /// `own` is the state that comes there, or `Some(None)` if the search has ended.
    fn step_differs(
        &self,
        step: usize,
        order: Option<&[State]>,
        steps: Option<&Interned<PrintedStep>>,
        own: Option<Option<&State>>,
    ) -> Diagnostic {
        let (space, length) = (&self.run.problem.space, steps.map_or(order.map_or(0, <[State]>::len), Interned::len));
        let diagnostic = Diagnostic::mismatch(match (order.and_then(|order| order.get(step)), own) {
            _ if step >= length => {
                format!("the program stops after {}, but the search goes on", count(length, "expansion"))
            }
            (_, Some(None)) => format!("step {} is too many: the search ends before it", step + 1),
            (Some(theirs), Some(Some(own))) if !space.resembles(theirs, own) => {
                // A watched search need not have asked about the goal that its order ends in.
                let is_last = self.protocol.call.is_some() && step + 1 == length;
                let is_end = is_last && self.run.problem.checked_is_goal(theirs).unwrap_or(false);
                format!(
                    "step {} differs: the program {} {}, but {} comes first",
                    step + 1,
                    if is_end { "ends at" } else { "expands" },
                    space.show(theirs),
                    space.show(own)
                )
            }
            (Some(_), Some(_)) => format!("step {} has the right state, but a wrong value", step + 1),
            _ => format!("step {} differs", step + 1),
        });
        steps
            .and_then(|steps| steps.get(step))
            .iter()
            .fold(diagnostic, |diagnostic, step| diagnostic.note(format!("the program printed\n{}", step.text)))
    }

    /// A trace that leaves the search may still be graded by its length. Then it must at least be about this problem.
    pub(super) fn check_steps(&self, steps: &Interned<PrintedStep>) -> Result<(), Diagnostic> {
        let (run, reader) = (self.run, StepReader::new(self.run));
        let problem = &run.problem;
        // A place alone, or what `show` prints, may stand for states with different estimates.
        let has_one_estimate = |state: &State| {
            state.values().len() == problem.starts[0].values().len() && run.settings.get(&Key::Show).is_none()
        };
        for (count, step) in (1..).zip(steps.iter()) {
            let Some(state) = &step.state else { continue };
            let wrong = |message: String| {
                Err(Diagnostic::mismatch(message).note(format!("the program printed\n{}", step.text)))
            };
            if problem.space.is_wall_at(state) {
                return wrong(format!("step {count} expands {}, which is a wall", problem.space.show(state)));
            }
            let Some(Ok(h)) = has_one_estimate(state).then(|| problem.checked_estimate(state)) else { continue };
            let g = reader.number(step, |input| matches!(input, Input::G)).and_then(Number::parse);
            let is_shown = |h: Number| {
                let f = reader.number(step, |input| matches!(input, Input::F));
                match (reader.number(step, |input| matches!(input, Input::H)), g.zip(f.and_then(Number::parse))) {
                    (Some(written), _) => agrees(written, h),
                    // Each of the two may be rounded.
                    (None, Some((g, f))) => (f - g - h).key().abs() <= 1e-4 + 1e-5 * f.key().abs(),
                    (None, None) => true,
                }
            };
            let may_be_zero = !run.strategy.algorithm.needs_heuristic();
            if !(is_shown(h) || (may_be_zero && is_shown(Number::ZERO))) {
                return wrong(format!("step {count} has a wrong h: that of {} is {h}", problem.space.show(state)));
            }
        }
        Ok(())
    }
}
