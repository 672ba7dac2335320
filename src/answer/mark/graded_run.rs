//! One run that students are graded on, with all that is worked out for it beforehand.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::alternatives::run_of;
use super::results::implied;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::check::compile::{Alternative, CompiledRun, RunSpec};
use crate::check::evaluate::{AcceptedPaths, Evaluation, FailedClause, Needs, ProblemFacts};
use crate::check::model::{Clause, FormPart, Measure, Protocol, ResultValue, Results, Run};
use crate::lang::expr::Fault;
use crate::lang::syntax::Called;
use crate::solve::search::{Limit, Limits, State};

/// A run that students are graded on, with its search's own results.
pub struct GradedRun<'a> {
    pub file: &'a str,
    pub spec: &'a RunSpec,
    pub run: &'a Run,
    pub protocol: &'a Protocol,
    /// What the run's own search gives.
    pub reference: Results,
    pub facts: ProblemFacts,
    pub accepted_paths: Option<AcceptedPaths>,
    pub limits: Limits,
    pub work: u64,
    /// The same run under each `alternative`, with the first line of that.
    pub alternatives: Vec<(&'a str, GradedRun<'a>)>,
}

/// The results of `clauses` that an answer which `gives` these lacks, in words.
pub fn lacking<'c>(clauses: impl IntoIterator<Item = &'c Clause>, gives: &BTreeSet<Measure>) -> Option<String> {
    let missing: BTreeSet<Measure> = clauses
        .into_iter()
        .flat_map(Clause::answer_measures)
        .filter(|measure| !gives.contains(measure))
        .map(Measure::judged_from)
        .collect();
    (!missing.is_empty())
        .then(|| series(&missing.iter().map(|measure| quote(measure.name())).collect::<Vec<_>>(), "and"))
}

impl<'a> GradedRun<'a> {
    /// The errors are the instructor's. `limits` are this attempt's, and `base` the usual ones.
    pub fn new(
        file: &'a str,
        entry: &'a CompiledRun,
        run: &'a Run,
        limits: [Limits; 2],
    ) -> (Result<Self, Vec<Diagnostic>>, Option<Limit>) {
        Self::with_accepted_paths(file, entry, run, limits, None)
    }

    /// Which other paths are accepted is worked out, unless it is `known`.
    pub fn with_accepted_paths(
        file: &'a str,
        entry: &'a CompiledRun,
        run: &'a Run,
        [limits, base]: [Limits; 2],
        known: Option<AcceptedPaths>,
    ) -> (Result<Self, Vec<Diagnostic>>, Option<Limit>) {
        let evaluation = evaluation_for_marking(run, entry.protocol.as_ref().ok(), limits);
        (Self::of_evaluation(file, entry, &evaluation, base, known), evaluation.gave_up())
    }

    /// Goes on from an [`evaluation_for_marking`], so that a search which has been made is not made again.
    pub fn of_evaluation(
        file: &'a str,
        CompiledRun { spec, protocol, alternatives, .. }: &'a CompiledRun,
        evaluation: &Evaluation<'a>,
        base: Limits,
        known: Option<AcceptedPaths>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let protocol = protocol.as_ref().map_err(Clone::clone)?;
        if spec.expects_nothing() {
            return Err(vec![Diagnostic::at(&evaluation.run.span, "this run expects nothing")]);
        }
        check_own_answer(evaluation)?;
        let mut graded_run = Self::of(file, spec, protocol, evaluation, base, known)?;
        for alternative in alternatives.iter().filter(|_| protocol.grades_search()) {
            graded_run.add_alternative(alternative, [evaluation.limits, base])?;
        }
        let mut errors = graded_run.faults_of_form();
        errors.extend(graded_run.tie_dependence());
        if errors.is_empty() { Ok(graded_run) } else { Err(errors) }
    }

    /// The run of `evaluation`, without alternatives.
    fn of(
        file: &'a str,
        spec: &'a RunSpec,
        protocol: &'a Protocol,
        evaluation: &Evaluation<'a>,
        base: Limits,
        known: Option<AcceptedPaths>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let run = evaluation.run;
        let of_run = |error: Fault| vec![run.with_run_name(*error)];
        check_range(evaluation, protocol)?;
        prepare_for_programs(evaluation, protocol).map_err(of_run)?;
        let accepted_paths = known.or_else(|| AcceptedPaths::of(run, protocol, evaluation.limits));
        if accepted_paths == Some(AcceptedPaths::Cheapest) {
            evaluation.best().ok();
        }
        let without_search = || [(Measure::Solved, ResultValue::Bool(!run.problem.is_unsolvable()))].into();
        let mut reference = evaluation.known_results().cloned().unwrap_or_else(without_search);
        reference.extend(printed_properties(evaluation, protocol).map_err(of_run)?);
        let (facts, work, limits) = (evaluation.facts(), evaluation.work(), run.limits.over(base));
        Ok(Self { file, spec, run, protocol, reference, facts, accepted_paths, limits, work, alternatives: Vec::new() })
    }

    fn add_alternative(
        &mut self,
        alternative: &'a Alternative,
        [limits, base]: [Limits; 2],
    ) -> Result<(), Vec<Diagnostic>> {
        let line = alternative.setting.line();
        let graded_run = run_of(alternative, self.spec, limits).and_then(|run| {
            let evaluation = evaluation_for_marking(run, Some(self.protocol), limits);
            // It need not meet a bound. This works out, once for all programs, what the expectations read.
            evaluation.verdict();
            Self::of(self.file, self.spec, self.protocol, &evaluation, base, None)
        });
        let under_it = |error: Diagnostic| error.note(format!("that is under `{line}`"));
        let graded_run = graded_run.map_err(|errors| errors.into_iter().map(under_it).collect::<Vec<_>>())?;
        self.work += graded_run.work;
        self.alternatives.push((line, graded_run));
        Ok(())
    }

    pub fn has_path(&self) -> bool {
        self.reference.get(&Measure::Solved) != Some(&ResultValue::Bool(false))
    }

    /// What a right answer in the run's form gives.
    pub fn form_gives(&self) -> BTreeSet<Measure> {
        let (form, has_path) = (self.protocol.form(), self.has_path());
        let says_whether = form.has_else().then_some(Measure::Solved);
        implied(self.run, form.measures(has_path).into_iter().chain(says_whether), !has_path && says_whether.is_some())
    }

    /// Whether an answer that `gives` these results is held to `clause`.
    pub fn grades(&self, clause: &Clause, gives: &BTreeSet<Measure>) -> bool {
        let is_answered = |measure: &Measure| measure.is_of_answer() || gives.contains(measure);
        let is_about_program = clause.measures().iter().any(is_answered)
            || clause.estimated_states().any(|state| self.gives_estimate(state));
        is_about_program && clause.answer_measures().all(|measure| gives.contains(&measure))
    }

    /// Whether the h of `state` is the program's.
    fn gives_estimate(&self, state: &State) -> bool {
        let is_it = |part: &FormPart| matches!(part, FormPart::Estimate(read, _) if read == state);
        self.protocol.calls(Called::Heuristic) || self.protocol.form().parts(self.has_path()).iter().any(is_it)
    }

    /// Whether a right answer is held to any of `clauses`.
    pub fn grades_any<'c>(&self, clauses: impl IntoIterator<Item = &'c Clause>) -> bool {
        let gives = self.form_gives();
        clauses.into_iter().any(|clause| self.grades(clause, &gives))
    }

    /// The counts that other tie-breaks give, if those are accepted.
    pub fn accepted_range(&self) -> Option<(u64, u64)> {
        self.facts.range.filter(|_| self.protocol.accepts_any_ties)
    }

    /// What would keep even a right answer from full marks.
    fn faults_of_form(&self) -> Vec<Diagnostic> {
        let (gives, mut faults) = (self.form_gives(), Vec::new());
        for reward in &self.protocol.part_points {
            let line = &self.run.expectations[reward.line];
            let why = match lacking(line, &gives) {
                Some(missing) if self.protocol.call.is_some() => format!("the call does not give {missing}"),
                Some(missing) => format!("the form of `output` does not give {missing}"),
                None if self.grades_any(line) => continue,
                None => "this is about the scenario, not the answer".into(),
            };
            faults.push(Diagnostic::at(&reward.condition, format!("no program can earn these points: {why}")));
        }
        for part in self.protocol.form().parts(self.has_path()) {
            let FormPart::Grid(measure) = part else { continue };
            let mut cells = FxHashSet::default();
            let listed = self.reference.get(measure).map_or(&[][..], ResultValue::states);
            if let Some(twice) = listed.iter().find(|state| !cells.insert(state.place())) {
                let (name, cell) = (measure.name(), self.run.problem.space.show(&twice.bare()));
                let error = Diagnostic::error(format!("`{name}` has {cell} twice, so it cannot be read `as grid`"));
                faults.push(self.run.with_run_name(error.help(format!("read it as a list, with `{{{name}}}`"))));
            }
        }
        faults
    }
}

/// Works out, once for all programs, what marking needs and the scenario's own check may not have.
fn prepare_for_programs(evaluation: &Evaluation, protocol: &Protocol) -> Result<(), Fault> {
    let run = evaluation.run;
    let graded: Vec<Measure> =
        run.clauses().filter(|clause| clause.is_for_programs).flat_map(Clause::measures).collect();
    let needs_search = protocol.calls(Called::Search) || graded.iter().any(|measure| measure.is_of_answer());
    if needs_search && !protocol.calls(Called::Heuristic) && !run.problem.is_unsolvable() {
        evaluation.results()?;
    }
    for measure in graded {
        match measure {
            Measure::Optimal => drop(evaluation.best()?),
            Measure::LeastExpanded | Measure::MostExpanded => drop(evaluation.range()?),
            _ => {}
        }
    }
    Ok(())
}

/// What is true of the heuristic, where a program prints that.
fn printed_properties(evaluation: &Evaluation, protocol: &Protocol) -> Result<Results, Fault> {
    let printed = [true, false].into_iter().flat_map(|has_path| protocol.form().measures(has_path));
    let properties = printed.filter(|measure| measure.is_of_heuristic() && protocol.call.is_none());
    properties
        .map(|property| Ok((property, ResultValue::Bool(evaluation.heuristic_flaw(property)?.is_none()))))
        .collect()
}

/// An evaluation that records all that an answer may be compared with.
pub fn evaluation_for_marking<'a>(run: &'a Run, protocol: Option<&Protocol>, limits: Limits) -> Evaluation<'a> {
    let watched = protocol.into_iter().flat_map(|protocol| &protocol.call).flat_map(|call| call.watched(&run.strategy));
    let needed = run.clauses().flat_map(Clause::measures).chain(watched).chain([Measure::Path]);
    Evaluation::new(run, Needs::whole(needed), limits)
}

fn check_own_answer(evaluation: &Evaluation) -> Result<(), Vec<Diagnostic>> {
    let run = evaluation.run;
    let own_fault = |failure: FailedClause| {
        run.with_run_name(failure.diagnostic).note("the scenario fails its own `scn check`, so no program is graded")
    };
    let failures: Vec<Diagnostic> = evaluation.verdict().failures.into_iter().map(own_fault).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures) }
}

/// Works out which counts other ties give, where those are accepted. It fails if a count cannot be graded without.
fn check_range(evaluation: &Evaluation, protocol: &Protocol) -> Result<(), Vec<Diagnostic>> {
    let (run, form, steps) = (evaluation.run, protocol.form(), [Measure::Order, Measure::Trace]);
    let stated = form.measures(true);
    let can_follow = steps.iter().any(|measure| stated.contains(measure))
        && (form.written.is_some() || protocol.call.is_some() || steps.iter().any(|measure| run.expects(*measure)));
    let counts_ties =
        protocol.accepts_any_ties && run.strategy.algorithm.keeps_frontier() && run.expects(Measure::Expanded);
    if counts_ties
        && let Err(error) = evaluation.range()
        && stated.contains(&Measure::Expanded)
        && !can_follow
    {
        let error = run.with_run_name(*error).note("`accept any_ties` needs that range to grade a count");
        return Err(vec![error.help("use `accept declared_ties` here, or read the program's `{order}` too")]);
    }
    Ok(())
}
