//! The runs that students are graded on, once they are known to be fair.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::calls::Sample;
use super::conflicts::conflicts;
use super::programs::MOST_OUTPUT;
pub use super::programs::Task;
use super::questions::Questions;
use super::secrecy::redacted;
use crate::answer::mark::{GradedRun, lacking, model_answer, why_model_answer_fails};
use crate::answer::printed::SolvedRun;
use crate::base::source::wording::{quote, series};
use crate::base::source::{Diagnostic, Span};
use crate::check::compile::{CompiledRun, Compiler, Suite, batches};
use crate::check::evaluate::{Evaluation, Needs, Runner};
use crate::check::model::{CaseBatch, Clause, Measure, Query, ResultValue, Run};
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::{Called, Key};
use crate::solve::search::Limits;

/// The runs that a submission is marked on, and the starts of its program that answer them, as tasks.
#[derive(Default)]
pub struct Exam<'a> {
    pub graded_runs: Vec<GradedRun<'a>>,
    /// For each graded run, the states on which a student's heuristic or problem is tried.
    samples: Vec<OnceLock<Result<Sample, Fault>>>,
    pub tasks: Vec<Task<'a>>,
    pub questions: Questions,
    pub ungraded: Vec<Ungraded>,
    pub warnings: IndexSet<Diagnostic>,
    /// Whether hidden runs are reported as visible ones are.
    pub shows_hidden: bool,
}

/// An expectation that is not marked, as a program's answer says nothing about it.
pub struct Ungraded {
    pub span: Span,
    pub why: String,
}

impl Ungraded {
    pub fn of(clause: &Clause, gives: &BTreeSet<Measure>) -> Self {
        let function = clause.term.inputs().into_iter().find_map(|query| match query {
            Query::CostOf(_) => Some("cost_of"),
            Query::CostOfMoves(_) => Some("cost_of_moves"),
            Query::Matches(..) | Query::Same(..) => Some("children"),
            Query::Result(_) | Query::Estimate { .. } => None,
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
            GradedRun::new(file, entry, run, [limits, runner.limits])
        });

        let mut overrides = compiler.overrides.iter().flat_map(|block| &block.settings);
        let is_hidden_by_flag = overrides.any(|setting| setting.key == Key::Hidden);
        let mut exam = Self { shows_hidden, ..Self::default() };
        let (mut errors, mut prepared) = (Vec::new(), prepared.into_iter());
        for suite in suites {
            let first_task = exam.tasks.len();
            let mut suite_errors = exam.add(suite, &mut prepared);
            if suite_errors.is_empty() {
                let tasks = exam.tasks[first_task..].par_iter();
                suite_errors = tasks.filter_map(|task| Some(*exam.check_task(task).err()?)).collect();
            }
            errors.extend(if shows_hidden { suite_errors } else { redacted(suite, suite_errors, is_hidden_by_flag) });
        }
        if errors.is_empty() {
            // The lines around a question's name may be a hidden run's.
            let placed = |error: Diagnostic| match error.span().filter(|_| !shows_hidden) {
                Some(span) => {
                    Diagnostic { message: format!("{span:?}: {}", error.message), labels: Vec::new(), ..error.clone() }
                }
                None => error,
            };
            exam.questions = Questions::new(suites, compiler.filter.is_some()).map_err(|error| vec![placed(error)])?;
            exam.warnings.extend(exam.questions.warnings.clone());
        }
        errors.extend(conflicts(&exam.graded_runs, &exam.tasks));
        if errors.is_empty() && exam.graded_runs.is_empty() {
            let error =
                Diagnostic::error("no run can be graded: none expects a result that its `output` or `call` gives");
            let reasons =
                exam.ungraded.iter().take(10).map(|ungraded| format!("{:?}: {}", ungraded.span, ungraded.why));
            errors.push(reasons.fold(error, Diagnostic::note));
        }
        if errors.is_empty() { Ok(exam) } else { Err(errors) }
    }

    /// The exam of a suite whose runs are known to be fair. This starts no other thread, so a submission's clock may be
    /// running.
    pub fn made_up(suite: &'a Suite, shows_hidden: bool) -> Result<Self, Diagnostic> {
        let graded_run = |entry: &'a CompiledRun| {
            let run = entry.run.as_ref().ok()?;
            Some(GradedRun::new(&suite.file, entry, run, [run.limits.over(Limits::default()); 2]).0)
        };
        let mut exam = Self { shows_hidden, ..Self::default() };
        let is_sound = exam.add(suite, &mut suite.entries.iter().filter_map(graded_run)).is_empty();
        is_sound.then_some(exam).ok_or_else(|| Diagnostic::error("a made-up run fails its own check"))
    }

    pub fn sample(&self, graded_run: usize) -> Result<&Sample, Fault> {
        self.samples[graded_run]
            .get_or_init(|| Sample::of(&self.graded_runs[graded_run]))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// Fails if even a right program could not get full marks.
    fn check_task(&self, task: &Task) -> Result<(), Fault> {
        match task.message.call {
            Some(_) => task.graded_runs.iter().flatten().try_for_each(|&index| self.sample(index).map(drop)),
            None => self.model_answer(task).map(drop),
        }
    }

    /// What a right program prints for `task`. The error is the instructor's: it would not get full marks.
    pub fn model_answer(&self, task: &Task) -> Result<String, Fault> {
        let graded_runs: Vec<Option<&GradedRun>> =
            task.graded_runs.iter().map(|index| index.map(|index| &self.graded_runs[index])).collect();
        let first = graded_runs.iter().flatten().next().ok_or_else(|| fault("nothing is marked here"))?;
        let named: Vec<BTreeSet<Measure>> =
            graded_runs.iter().map(|graded_run| graded_run.unwrap_or(first).printed_measures()).collect();
        let mut results = Vec::new();
        for (((run, protocol), graded_run), named) in task.batch.0.iter().zip(&graded_runs).zip(&named) {
            let has_path = graded_run.map_or(!run.problem.is_unsolvable(), GradedRun::has_path);
            let mut stated = protocol.form().measures(has_path);
            stated.retain(|measure| named.contains(measure) && (has_path || !measure.needs_path()));
            let without_search = [(Measure::Solved, ResultValue::Bool(false))].into();
            let known = graded_run.map(|graded_run| &graded_run.reference).or((!has_path).then_some(&without_search));
            // The search is repeated only for what the form has and the run does not expect.
            results.push(match known.filter(|known| stated.iter().all(|measure| known.contains_key(measure))) {
                Some(known) => known.clone(),
                None => {
                    let needs = Needs::whole(stated.iter().copied().chain([Measure::Path]));
                    Evaluation::new(run, needs, first.limits).results_with(stated)?
                }
            });
        }
        let cases = task.batch.0.iter().zip(&results).zip(&named);
        let solutions: Vec<SolvedRun> = cases
            .map(|(((run, protocol), results), named)| SolvedRun { run, form: protocol.form(), results, named })
            .collect();
        match model_answer(&solutions, &graded_runs) {
            Some((text, _)) if text.len() <= MOST_OUTPUT => Ok(text),
            Some(_) => {
                let error =
                    format!("a right answer is longer than the {} MB that a program may print", MOST_OUTPUT >> 20);
                Err(first
                    .run
                    .with_run_name(Diagnostic::error(error).help("read fewer results, or use a smaller problem"))
                    .into())
            }
            None => Err(why_model_answer_fails(&solutions, &graded_runs).into()),
        }
    }

    /// Whether a student may see more of `graded_run` than its name, score, hint and kind of failure.
    pub fn shows(&self, graded_run: &GradedRun) -> bool {
        self.shows_hidden || !graded_run.protocol.is_hidden
    }

    /// Takes a graded run from `prepared` for each chosen run of `suite`, and returns the suite's errors.
    fn add(
        &mut self,
        suite: &'a Suite,
        prepared: &mut impl Iterator<Item = Result<GradedRun<'a>, Vec<Diagnostic>>>,
    ) -> Vec<Diagnostic> {
        let mut errors: IndexSet<Diagnostic> = suite.all_errors().into_iter().cloned().collect();
        let mut indices = Vec::new();
        for entry in &suite.entries {
            errors.extend(entry.protocol.as_ref().err().into_iter().flatten().cloned());
            let graded_run = if entry.is_chosen && entry.run.is_ok() { prepared.next() } else { None };
            indices.push(match graded_run {
                Some(Ok(graded_run)) => self.add_graded_run(graded_run),
                Some(Err(more)) => {
                    errors.extend(more);
                    None
                }
                None => None,
            });
        }
        for members in batches(&suite.entries) {
            let case = |&member: &usize| suite.entries[member].gradable();
            let graded_runs: Vec<Option<usize>> = members.iter().map(|&member| indices[member]).collect();
            let cases: Option<Vec<_>> = members.iter().map(case).collect();
            let Some(batch) = cases.map(CaseBatch).filter(|_| graded_runs.iter().any(Option::is_some)) else {
                continue;
            };
            match batch.program_input() {
                Ok(message) => self.tasks.push(Task { batch, message, graded_runs }),
                Err(error) => drop(errors.insert(*error)),
            }
        }
        errors.into_iter().collect()
    }

    /// Returns its index. It is left out if its form gives nothing to grade.
    fn add_graded_run(&mut self, graded_run: GradedRun<'a>) -> Option<usize> {
        let gives = graded_run.form_gives();
        let (graded, others): (Vec<_>, Vec<_>) =
            graded_run.run.clauses().partition(|clause| graded_run.grades(clause, &gives));
        if self.shows(&graded_run) {
            self.ungraded.extend(others.into_iter().map(|clause| Ungraded::of(clause, &gives)));
            if let Some(accepted_paths) = graded_run.accepted_paths {
                self.warnings.extend(accepted_paths.warning(graded_run.run, graded_run.protocol));
            }
        }
        if graded.is_empty() && !graded_run.protocol.calls(Called::Problem) {
            return None;
        }
        self.samples.push(OnceLock::new());
        self.graded_runs.push(graded_run);
        Some(self.graded_runs.len() - 1)
    }
}
