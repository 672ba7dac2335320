//! Finds runs that no program could tell apart, and that no one answer would pass.

use rustc_hash::FxHashMap;

use super::programs::Task;
use crate::answer::mark::GradedRun;
use crate::answer::printed::AnswerReader;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::matching::{OutputText, Printout};
use crate::check::model::{AnswerForm, Clause, Measure, ProgramInput};

/// How many earlier tasks with the same input each is compared with.
const MOST_COMPARED: usize = 10;

/// An error for each task that sends what an earlier one does, but needs another answer.
pub fn conflicts(graded_runs: &[GradedRun], tasks: &[Task]) -> Vec<Diagnostic> {
    let (mut alike, mut errors) = (FxHashMap::<_, Vec<&Task>>::default(), Vec::new());
    // A called function is handed the whole problem, or is only asked about it.
    for task in tasks.iter().filter(|task| task.message.call.is_none()) {
        let protocol = task.batch.protocol();
        let earlier = alike.entry((&task.message, &protocol.output_file)).or_default();
        let has_same_form = |other: &&&Task| other.batch.protocol().form().main == protocol.form().main;
        let clash = earlier.iter().filter(has_same_form).take(MOST_COMPARED).find_map(|other| {
            let pairs =
                other.graded_runs.iter().zip(&task.graded_runs).filter_map(|(first, second)| first.zip(*second));
            let mut pairs = pairs.map(|(first, second)| [&graded_runs[first], &graded_runs[second]]);
            pairs.find(|[first, second]| first.rejects(second) && second.rejects(first))
        });
        let Some(clash) = clash else {
            earlier.push(task);
            continue;
        };
        let [first, second] =
            clash.map(|graded_run| format!("{} ({:?})", quote(&graded_run.run.name), graded_run.run.span));
        let help = if task.message == ProgramInput::default() {
            "nothing is sent to the program: add `input` or `arguments`"
        } else {
            "send what differs between them, in `input` or `arguments`"
        };
        errors.push(
            Diagnostic::error(format!("{first} and {second} send the same input, but expect different answers"))
                .help(help),
        );
    }
    errors
}

impl GradedRun<'_> {
    /// A right answer, as `name: value` lines of the results that are `wanted`.
    fn model_answer(&self, wanted: &[Measure]) -> String {
        let evaluation = Evaluation::new(self.run, Needs::whole(wanted.iter().copied()), self.limits);
        let line = |measure: &Measure| {
            let result = evaluation.result_value(*measure).ok()?;
            let value = match result.number() {
                _ if *measure == Measure::Trace => result.words().join("\n"),
                Some(number) => number.in_full(),
                None => result.show(&*self.run.problem.space, usize::MAX),
            };
            Some(format!("{}: {value}\n", measure.name()))
        };
        wanted.iter().filter_map(line).collect()
    }

    /// Whether a right answer to `other` would fail this run.
    fn rejects(&self, other: &Self) -> bool {
        let form = other.protocol.form();
        let expected = other.run.clauses().flat_map(Clause::answer_measures);
        let mut wanted = match form.written {
            Some(_) => form.measures(other.has_path()),
            None => expected.map(Measure::judged_from).collect(),
        };
        if form.has_else() || wanted.iter().any(|measure| measure.needs_path()) {
            wanted.push(Measure::Solved);
        }
        let ranges = self.accepted_range().zip(other.accepted_range());
        if ranges.is_some_and(|(this, other)| this.0.max(other.0) <= this.1.min(other.1)) {
            wanted.retain(|measure| *measure != Measure::Expanded);
        }
        let printed = other.model_answer(&wanted);
        let (printout, named_lines) = (Printout::new(OutputText::whole(&printed), false), AnswerForm::named_lines());
        let readings = AnswerReader::new(self.run, &named_lines, &self.reference, &printout).exact_readings();
        let Ok(answer) = readings.and_then(|readings| readings[0].answer()) else {
            // The other's path goes through states that this run does not have.
            return wanted.iter().any(|measure| measure.is_states());
        };
        let gives = answer.gives(self.run);
        let is_judged = answer.says_no_path() || self.run.clauses().any(|clause| self.grades(clause, &gives));
        is_judged && self.mark(&answer).is_wrong
    }
}
