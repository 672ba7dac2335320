//! Small made-up problems that a whole class is tried on, for no marks.

use indexmap::IndexSet;

use super::prediction::{ExamKind, Predictions};
use crate::answer::mark::GradedRun;
use crate::author::generate::{
    MadeUpCase, MadeUpProblem, ProblemGenerator, RulesId, SuitePlan, SuiteRequest, UnstatedPolicy, Visibility,
    learn_generators, made_up_suite, ordinary_problem,
};
use crate::base::source::Diagnostic;
use crate::base::source::wording::series;
use crate::check::compile::{CompiledRun, Suite};
use crate::check::explain::Budget;
use crate::grade::exam::{Exam, Task};
use crate::grade::veto::{Veto, all_vetoed};
use crate::solve::world::made_up::SeededRng;

/// So many spare probes are made. They are run only to tell apart the rivals that fit a program.
const SPARES: usize = 60;

/// The probes of a class as a compiled suite: the planned ones, and then the spares.
pub struct ProbeSuite<'m> {
    pub suite: Suite,
    /// The problem of each entry of the suite.
    candidates: Vec<MadeUpProblem<'m>>,
    /// How many scenarios come before the spares, and how many a program may be run on.
    planned: usize,
    most: usize,
}

/// The probes of a class, ready to be run and marked.
pub struct Probes<'a> {
    probe_suite: &'a ProbeSuite<'a>,
    pub exam: &'a Exam<'a>,
    pub predictions: Predictions<'a>,
    pub veto: &'a Veto,
}

/// The generators that can make up a problem and send it to a program. `what` they are for goes into the errors.
pub fn usable_generators(
    what: &str,
    examples: &[&CompiledRun],
    avoided: &[&CompiledRun],
    unstated: UnstatedPolicy,
    visibility: Visibility,
    is_shown: bool,
) -> Result<Vec<ProblemGenerator>, Vec<Diagnostic>> {
    let (mut usable, mut refusals, mut omissions) = (Vec::new(), Vec::new(), IndexSet::new());
    let can_make_one = |generator: &ProblemGenerator| {
        ordinary_problem(generator, generator.sizes(None).small, &[], &mut SeededRng::new("")).is_some()
    };
    for generator in learn_generators(examples, avoided, unstated, visibility) {
        match generator {
            Ok(generator) if !generator.to_be_stated.is_empty() => {
                _ = omissions.insert(unstated_error(what, &generator))
            }
            Ok(generator) if generator.is_sent && can_make_one(&generator) => usable.push(generator),
            Ok(_) => {}
            // The lines around a run's name may be a hidden run's.
            Err(refusal) => refusals.extend(is_shown.then_some(refusal)),
        }
    }
    if !omissions.is_empty() {
        return Err(omissions.into_iter().collect());
    }
    let error = Diagnostic::error(format!("{what} cannot be made, as no problem can be made up and sent to a program"));
    let error = error.help("`scn generate` says what can vary; a run needs `input`, `arguments` or `call`");
    refusals.push(
        error.help("no answer may depend on a convention that the file leaves unstated; `scn audit` lists those"),
    );
    if usable.is_empty() { Err(refusals) } else { Ok(usable) }
}

fn unstated_error(what: &str, generator: &ProblemGenerator) -> Diagnostic {
    let names: Vec<String> = generator.to_be_stated.iter().map(|(convention, _)| convention.noun()).collect();
    let lines: Vec<&str> = generator.to_be_stated.iter().map(|(_, line)| line.as_str()).collect();
    let (names, file) = (series(&names, "and"), generator.shared.path().display());
    Diagnostic::error(format!(
        "{what} cannot be made, as graded results depend on what `{file}` leaves unstated: {names}"
    ))
    .help(format!("say it in the handout, and state it in the rules; the search now does this\n{}", lines.join("\n")))
}

/// The generators for probes. Hidden runs are no examples, and no probe will be one of them by chance.
pub fn probe_generators(
    entries: &[&CompiledRun],
    shows_hidden: bool,
) -> Result<Vec<ProblemGenerator>, Vec<Diagnostic>> {
    let (others, visible): (Vec<&CompiledRun>, Vec<&CompiledRun>) =
        entries.iter().partition(|entry| entry.is_hidden() || !entry.is_chosen);
    if visible.is_empty() {
        let error = Diagnostic::error("probes are made from visible runs, and every run is hidden");
        return Err(vec![error.help("leave one run visible")]);
    }
    usable_generators(
        "probes",
        &visible,
        &others,
        UnstatedPolicy::Forgiven,
        Visibility::AsExamples,
        shows_hidden || others.is_empty(),
    )
}

impl<'m> ProbeSuite<'m> {
    pub const MOST: usize = 200;

    pub fn new(generators: &'m [ProblemGenerator], count: usize, seed: &str, veto: &Veto) -> Result<Self, Diagnostic> {
        let seed = &format!("probes\n{seed}");
        let is_vetoed = &|generator: &ProblemGenerator, cases: &[MadeUpCase]| veto.rejects(generator, cases);
        let request = SuiteRequest { count, seed, size: None, effort: 2 * Budget::SECOND, is_small: true, is_vetoed };
        let SuitePlan { scenarios: tests, vetoed, .. } = SuitePlan::new(generators, &request);
        if tests.is_empty() && vetoed > 0 {
            return Err(all_vetoed("probe"));
        }
        let planned = tests.len();
        let mut scenarios: Vec<_> = tests.into_iter().map(|test| (test.candidates, test.cases)).collect();
        let mut rng = SeededRng::new(seed);
        for generator in generators.iter().cycle().take(SPARES) {
            let spare = ordinary_problem(generator, generator.sizes(None).small, &[], &mut rng);
            let spare = spare.map(|(candidate, fair)| (vec![candidate], vec![fair.case]));
            scenarios.extend(spare.filter(|(_, cases)| !is_vetoed(generator, cases)));
        }
        let named = scenarios
            .iter()
            .zip(1..)
            .map(|((candidates, cases), number)| (candidates[0].generator, format!("probe {number}"), &cases[..]));
        let suite = made_up_suite(named);
        Ok(Self {
            suite,
            candidates: scenarios.into_iter().flat_map(|(candidates, _)| candidates).collect(),
            planned,
            most: count,
        })
    }

    fn candidate(&self, graded_run: &GradedRun) -> Option<&MadeUpProblem<'m>> {
        let is_it = |entry: &CompiledRun| std::ptr::eq(&entry.spec, graded_run.spec);
        self.candidates.get(self.suite.entries.iter().position(is_it)?)
    }
}

impl<'a> Probes<'a> {
    /// `exam` is that of the probe suite's suite.
    pub fn new(probe_suite: &'a ProbeSuite<'a>, exam: &'a Exam<'a>, veto: &'a Veto) -> Self {
        let rules_of = |graded_run: &GradedRun| {
            probe_suite.candidate(graded_run).map_or(RulesId::of(graded_run.run), |candidate| candidate.generator.rules)
        };
        Self {
            probe_suite,
            exam,
            predictions: Predictions::new(ExamKind::Probes, exam, exam.graded_runs.iter().map(rules_of).collect()),
            veto,
        }
    }

    /// How many probes a program may be run on.
    pub fn most(&self) -> usize {
        self.probe_suite.most
    }

    /// The planned ones, and the spares.
    pub fn tasks(&self) -> (&'a [Task<'a>], &'a [Task<'a>]) {
        self.exam.tasks.split_at(self.probe_suite.planned.min(self.exam.tasks.len()))
    }

    /// What the graded run with this index was made from.
    pub fn candidate(&self, graded_run: usize) -> Option<&'a MadeUpProblem<'a>> {
        self.probe_suite.candidate(&self.exam.graded_runs[graded_run])
    }
}
