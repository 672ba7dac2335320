//! The runs that students are graded on, once they are known to be fair.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::conflicts::conflicts;
use super::question::{Question, is_graded, lacking};
use super::secrecy::discreetly;
use crate::check::Runner;
use crate::compile::{CompiledRun, Compiler, Suite, batches};
use crate::run::{Batch, Clause, Measure, Message, Probe, Run};
use crate::source::wording::{quote, series};
use crate::source::{Diagnostic, Span};
use crate::syntax::Key;

#[derive(Default)]
pub struct Exam<'a> {
    pub questions: Vec<Question<'a>>,
    pub tasks: Vec<Task<'a>>,
    pub ungraded: Vec<Ungraded>,
    pub warnings: IndexSet<Diagnostic>,
    pub shows_hidden: bool,
}

/// One start of a program.
pub struct Task<'a> {
    pub batch: Batch<'a>,
    pub message: Message,
    /// By case of the batch: the index of its question, unless it is only sent.
    pub questions: Vec<Option<usize>>,
}

/// An expectation that no answer is held to.
pub struct Ungraded {
    pub span: Span,
    pub why: String,
}

impl Ungraded {
    pub fn of(clause: &Clause, gives: &BTreeSet<Measure>) -> Self {
        let function = clause.term.inputs().into_iter().find_map(|probe| match probe {
            Probe::CostOf(_) => Some("cost_of"),
            Probe::CostOfMoves(_) => Some("cost_of_moves"),
            Probe::Matches(..) | Probe::Same(..) => Some("children"),
            Probe::Result(_) | Probe::Estimate { .. } => None,
        });
        let measures: BTreeSet<Measure> = clause.measures().into_iter().collect();
        let names: Vec<String> = measures.iter().map(|measure| quote(measure.name())).collect();
        let subject = if names.is_empty() { quote(function.unwrap_or("h")) } else { series(&names, "and") };
        let why = match lacking([clause], gives) {
            Some(missing) => format!("the answer does not give {missing}"),
            None => format!("{subject} is about the scenario, not the answer"),
        };
        Self { span: clause.span.clone(), why }
    }
}

impl<'a> Exam<'a> {
    /// The errors are the instructor's. Unless `shows_hidden`, they say nothing of a file that may have hidden runs.
    pub fn new(
        suites: &'a [Suite],
        compiler: &Compiler,
        runner: &Runner,
        shows_hidden: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let of_suite = |suite: &'a Suite| {
            let chosen = suite.entries.iter().filter(|entry| entry.is_chosen);
            chosen.filter_map(move |entry| Some((&*suite.file, entry, entry.run.as_ref().ok()?)))
        };
        let all: Vec<(&str, &CompiledRun, &Run)> = suites.iter().flat_map(of_suite).collect();
        let runs: Vec<&Run> = all.iter().map(|(.., run)| *run).collect();
        let prepared = runner.each(&runs, |index, limits| {
            let (file, entry, run) = all[index];
            Question::new(file, entry, run, [limits, runner.limits])
        });

        let overrides = compiler.overrides.iter().flat_map(|block| &block.settings);
        let is_hidden_by_flag = overrides.into_iter().any(|setting| setting.key == Key::Hidden);
        let (mut exam, mut errors, mut prepared) =
            (Self { shows_hidden, ..Self::default() }, Vec::new(), prepared.into_iter());
        for suite in suites {
            let own = exam.add(suite, &mut prepared);
            errors.extend(if shows_hidden { own } else { discreetly(suite, own, is_hidden_by_flag) });
        }
        errors.extend(conflicts(&exam));
        if errors.is_empty() && exam.questions.is_empty() {
            let error = Diagnostic::error("no run can be graded: none expects a result that its `output` gives");
            let reasons =
                exam.ungraded.iter().take(10).map(|ungraded| format!("{:?}: {}", ungraded.span, ungraded.why));
            errors.push(reasons.fold(error, Diagnostic::note));
        }
        if errors.is_empty() { Ok(exam) } else { Err(errors) }
    }

    /// Whether a student may see more of `question` than its name, score, hint and kind of failure.
    pub fn shows(&self, question: &Question) -> bool {
        self.shows_hidden || !question.protocol.is_hidden
    }

    /// Takes a question from `prepared` for each chosen run of `suite`, and returns the suite's errors.
    fn add(
        &mut self,
        suite: &'a Suite,
        prepared: &mut impl Iterator<Item = Result<Question<'a>, Vec<Diagnostic>>>,
    ) -> Vec<Diagnostic> {
        let mut errors: IndexSet<Diagnostic> = suite.all_errors().into_iter().cloned().collect();
        let mut indices = Vec::new();
        for entry in &suite.entries {
            errors.extend(entry.protocol.as_ref().err().into_iter().flatten().cloned());
            let question = (entry.is_chosen && entry.run.is_ok()).then(|| prepared.next()).flatten();
            let question = question.and_then(|question| question.map_err(|more| errors.extend(more)).ok());
            indices.push(question.and_then(|question| self.add_question(question)));
        }
        for members in batches(&suite.entries) {
            let case = |&member: &usize| {
                suite.entries[member].run.as_ref().ok().zip(suite.entries[member].protocol.as_ref().ok())
            };
            let questions: Vec<Option<usize>> = members.iter().map(|&member| indices[member]).collect();
            let cases: Option<Vec<_>> = members.iter().map(case).collect();
            let Some(batch) = cases.map(Batch).filter(|_| questions.iter().any(Option::is_some)) else { continue };
            match batch.message() {
                Ok(message) => self.tasks.push(Task { batch, message, questions }),
                Err(error) => drop(errors.insert(*error)),
            }
        }
        errors.into_iter().collect()
    }

    /// Its index, unless its form gives nothing to grade.
    fn add_question(&mut self, question: Question<'a>) -> Option<usize> {
        let gives = question.form_gives();
        let (graded, others): (Vec<_>, Vec<_>) = question.run.clauses().partition(|clause| is_graded(clause, &gives));
        if self.shows(&question) {
            self.ungraded.extend(others.into_iter().map(|clause| Ungraded::of(clause, &gives)));
            self.warnings.extend(question.leeway.and_then(|leeway| leeway.warning(question.run, question.protocol)));
        }
        (!graded.is_empty()).then(|| {
            self.questions.push(question);
            self.questions.len() - 1
        })
    }
}
