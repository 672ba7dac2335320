//! One made-up problem, searched, and tried on wrong programs.

use std::sync::Arc;

use super::fingerprint::{hash, input_fingerprint};
use super::generator::ProblemGenerator;
use super::mutants::Mutant;
use super::problem_parts::ProblemParts;
use super::text::MadeUpCase;
use crate::answer::mark::{GradedRun, model_answer};
use crate::answer::printed::SolvedRun;
use crate::check::compile::{RunSpec, Suite};
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::explain::Budget;
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::lang::expr::Value;
use crate::lang::syntax::{Key, Setting};
use crate::solve::search::Limits;
use crate::solve::world::made_up::{Example, HeuristicGuarantee, SettingText};

/// What making up a problem, parsing it and compiling its templates take, beside the lowering that `Budget` counts.
const WORK_PER_TEXT: u64 = 400;
/// A short search with variables spends most of its time on what `work` leaves out: barred moves, copying
/// collections, and compiling.
const WEIGHT_OF_VARIABLES: u64 = 2;
const WEIGHT_OF_COLLECTIONS: u64 = 5;
/// A board with more places is not searched if it has no path.
pub(super) const MOST_SEARCHED_IN_VAIN: usize = 6;

/// A made-up problem that has been compiled and searched. It may still be unfair as a test.
pub struct MadeUpProblem<'m> {
    pub generator: &'m ProblemGenerator,
    pub(super) parts: ProblemParts,
    lines: Vec<SettingText>,
    spec: RunSpec,
    pub run: Run,
    pub results: Results,
    /// What its search took.
    work: u64,
}

/// A made-up problem with its expectations, on which every right program gets full marks.
pub struct FairProblem {
    pub case: MadeUpCase,
    /// That case alone, compiled.
    pub suite: Suite,
    /// Equal for two problems that send the same.
    pub fingerprint: u64,
}

/// The effect of a mutant on what is printed for one problem.
pub(super) enum MutantEffect {
    /// It prints the right answer. The number says how much else of its search differs.
    Hidden(usize),
    /// It prints something else. These are its run and its results.
    Printed(Box<Run>, Results),
    /// Its search fails, or takes far longer than the right one.
    Unknown,
}

impl MutantEffect {
    /// How close a problem is on which a wrong program prints something else, and still passes.
    pub const NEARLY: usize = 12;
}

fn count_in(results: &Results, measure: Measure) -> usize {
    results.get(&measure).and_then(ResultValue::number).map_or(0, |count| count.key() as usize)
}

impl Drop for MadeUpProblem<'_> {
    fn drop(&mut self) {
        self.spec.assets.forget(&self.spec.span.source);
    }
}

impl<'m> MadeUpProblem<'m> {
    /// `None` if it is no problem under the rules, or beyond what the examples have.
    pub(super) fn new(generator: &'m ProblemGenerator, parts: ProblemParts, budget: &mut Budget) -> Option<Self> {
        let (lines, bounds) = (parts.lines(), &generator.bounds);
        budget.spend(WORK_PER_TEXT + lines.iter().map(|line| line.text.len() as u64).sum::<u64>());
        let spec =
            generator.shared.specs("made up", &[MadeUpCase { lines: lines.clone(), expects: Vec::new() }]).pop()?;
        let Some(run) = budget.lower(&spec, &[]) else {
            spec.assets.forget(&spec.span.source);
            return None;
        };
        let mut candidate = Self { generator, parts, lines, spec, run, results: Results::new(), work: 0 };
        let problem = &candidate.run.problem;
        if problem.starts.len() > bounds.starts || problem.goal.states.len() > bounds.goals {
            return None;
        }
        let example = Example { problem, settings: &candidate.run.settings, length: 0 };
        if bounds.badges.iter().any(|(key, text)| example.endpoint_marker(key) != Some(text)) {
            return None;
        }
        (candidate.results, candidate.work) = candidate.search(&candidate.run, bounds.expanded as u64, budget)?;
        (candidate.has_path() || bounds.needs_path.is_none()).then_some(candidate)
    }

    /// The results of `run`, which is this problem's or a mutant's, and the work that they took.
    fn search(&self, run: &Run, most_expanded: u64, budget: &mut Budget) -> Option<(Results, u64)> {
        let places = run.problem.space.geometry().frame().map_or(0, |frame| frame.cells());
        if run.problem.is_unsolvable() && places > MOST_SEARCHED_IN_VAIN {
            return Some(([(Measure::Solved, ResultValue::Bool(false))].into(), 0));
        }
        let recorded =
            self.generator.printed.iter().copied().chain(self.generator.kinds.measures()).chain([Measure::Path]);
        // The run's own limits hold, but not those of scn.toml, so that a seed gives one file everywhere.
        let limits = Limits { work: 1000 * most_expanded, ..run.limits.over(Limits::default()) };
        let evaluation = Evaluation::new(run, Needs::whole(recorded), limits).expanding_at_most(Some(most_expanded));
        let results = evaluation.results_with(self.generator.printed.iter().copied()).ok();
        let printed_steps =
            results.as_ref().and_then(|results| results.get(&Measure::Trace)).map_or(0, |trace| trace.words().len());
        let weight = match run.problem.starts[0].values() {
            [] => 1,
            values if values.iter().any(|value| matches!(value, Value::List(_) | Value::Set(_))) => {
                WEIGHT_OF_COLLECTIONS
            }
            _ => WEIGHT_OF_VARIABLES,
        };
        budget.spend(weight * evaluation.work() + 10 * printed_steps as u64);
        Some((results?, weight * evaluation.work()))
    }

    /// The same problem, compiled anew.
    pub fn again(&self) -> Option<Self> {
        Self::new(self.generator, self.parts.clone(), &mut Budget::new(0, Limits::default()))
    }

    pub fn has_path(&self) -> bool {
        self.results.contains_key(&Measure::Cost)
    }

    pub fn count(&self, measure: Measure) -> usize {
        count_in(&self.results, measure)
    }

    /// Makes `found` simpler, step by step, for as long as `keeps` gives something for the simpler problem and
    /// `goes_on`. `problem_of` leads back from what is found to its problem.
    pub fn shrink<T, S>(
        mut found: T,
        state: &mut S,
        problem_of: impl Fn(&T) -> &Self,
        goes_on: impl Fn(&S) -> bool,
        keeps: impl Fn(&mut S, Self) -> Option<T>,
    ) -> T {
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            let (mut smaller, mut next) = (problem_of(&found).parts.smaller(), 0);
            while let Some(parts) = smaller.get(next).filter(|_| goes_on(state)) {
                let candidate =
                    Self::new(problem_of(&found).generator, parts.clone(), &mut Budget::new(0, Limits::default()));
                match candidate.and_then(|candidate| keeps(state, candidate)) {
                    Some(simpler) => {
                        // The steps before this one have just failed, so they wait for the next pass.
                        smaller = problem_of(&simpler).parts.smaller();
                        (found, has_shrunk) = (simpler, true);
                    }
                    None => next += 1,
                }
            }
        }
        found
    }

    /// The problem as a test. `None` if it would fail a right program, or if the heuristic is worse than in the
    /// examples.
    pub fn fair(&self, budget: &mut Budget) -> Option<FairProblem> {
        let (generator, mut lines) = (self.generator, self.lines.clone());
        let guarantee = generator.bounds.guarantee;
        if guarantee_of(&self.run, guarantee, 20_000 + 50 * self.work, budget) != guarantee {
            return None;
        }
        let points = generator.kinds.points_without_path().filter(|_| !self.has_path());
        lines.extend(points.map(|points| SettingText { key: Key::Points, text: format!("points {points}") }));
        let case = MadeUpCase { lines, expects: generator.kinds.lines(&self.run, &self.results) };
        let suite = generator.shared.compiled("made up", std::slice::from_ref(&case))?;
        let expected_bytes: u64 = case.expects.iter().map(|line| line.len() as u64).sum();
        budget.spend(2 * WORK_PER_TEXT + 3 * self.work + expected_bytes);
        let (run, protocol) = suite.entries[0].gradable()?;
        let sent = input_fingerprint(run, protocol);
        let is_new = sent.is_none_or(|sent| !generator.known.contains(&sent));
        if !is_new || suite.entries[0].warnings.len() > generator.bounds.warnings {
            return None;
        }
        let fair =
            FairProblem { case, suite, fingerprint: sent.unwrap_or_else(|| hash((&generator.name, &self.lines))) };
        let allowed = generator.allowed.iter().map(|other| self.effect(other, budget)).collect::<Vec<_>>();
        (!self.fails(&fair, &allowed, budget)?.contains(&true)).then_some(fair)
    }

    pub(super) fn effect(&self, mutant: &Mutant, budget: &mut Budget) -> MutantEffect {
        self.effect_with(mutant, None, budget)
    }

    /// `ties` is put in force before the mutant's own settings.
    fn effect_with(&self, mutant: &Mutant, ties: Option<&Arc<Setting>>, budget: &mut Budget) -> MutantEffect {
        let most = 100 + 10 * self.count(Measure::Expanded) as u64;
        let settings = ties.into_iter().chain(&mutant.companions).chain([&mutant.setting]);
        let patches: Vec<_> = settings.map(|setting| self.spec.patch(setting)).collect();
        let Some(run) = budget.lower(&self.spec, &patches) else { return MutantEffect::Hidden(0) };
        let Some((results, _)) = self.search(&run, most, budget) else { return MutantEffect::Unknown };
        let differs = |measure: &Measure| results.get(measure) != self.results.get(measure);
        // The same cells may be written in another way.
        let prints_cells =
            self.generator.printed.iter().any(|measure| measure.is_states() || *measure == Measure::Trace);
        let is_read_otherwise = mutant.setting.key == Key::Coordinates && prints_cells;
        if is_read_otherwise || self.generator.printed.iter().chain([&Measure::Solved]).any(differs) {
            return MutantEffect::Printed(Box::new(run), results);
        }
        let unseen = [Measure::Generated, Measure::Expanded, Measure::Path, Measure::Cost].into_iter().filter(differs);
        let gap = count_in(&results, Measure::Expanded).abs_diff(self.count(Measure::Expanded));
        MutantEffect::Hidden((unseen.count() + gap).min(MutantEffect::NEARLY - 1))
    }

    /// Whether each mutant, which has that one of `effects`, would lose marks however it breaks the ties that are left
    /// to it.
    pub(super) fn catches(
        &self,
        fair: &FairProblem,
        mutants: &[&Mutant],
        effects: &[MutantEffect],
        budget: &mut Budget,
    ) -> Option<Vec<bool>> {
        let verdicts = self.fails(fair, effects, budget)?;
        let Some(ties) = self.generator.other_ties.as_ref().filter(|_| verdicts.contains(&true)) else {
            return Some(verdicts);
        };
        let again = |(fails, mutant): (bool, &&Mutant)| {
            if fails { self.effect_with(mutant, Some(ties), budget) } else { MutantEffect::Hidden(0) }
        };
        let effects: Vec<MutantEffect> = verdicts.into_iter().zip(mutants).map(again).collect();
        self.fails(fair, &effects, budget)
    }

    /// Whether each of `effects` would lose marks. `None` if even the search's own answer would.
    fn fails(&self, fair: &FairProblem, effects: &[MutantEffect], budget: &mut Budget) -> Option<Vec<bool>> {
        let (entry, named) = (&fair.suite.entries[0], &self.generator.printed);
        let run = entry.run.as_ref().ok()?;
        let limits = run.limits.over(Limits::default());
        let accepted_paths = self.generator.accepted_paths.filter(|_| self.has_path());
        let graded_run = GradedRun::with_accepted_paths("", entry, run, [limits; 2], accepted_paths).0.ok()?;
        let form = graded_run.protocol.form();
        let (text, style) =
            model_answer(&[SolvedRun { run, form, results: &self.results, named }], &[Some(&graded_run)])?;
        let marking = WORK_PER_TEXT / 4 + text.len() as u64 + self.work;
        budget.spend(graded_run.work + 2 * marking);
        let fails = |effect: &MutantEffect| {
            let MutantEffect::Printed(rival, results) = effect else { return false };
            budget.spend(marking);
            graded_run.accepts_rival(rival, results, named, &[style]) != Some(true)
        };
        Some(effects.iter().map(fails).collect())
    }
}

/// The strongest of `Admissible` and `Consistent` against which nothing shows within `work`.
pub(super) fn guarantee_of(
    run: &Run,
    wanted: HeuristicGuarantee,
    work: u64,
    budget: &mut Budget,
) -> HeuristicGuarantee {
    let mut holds = |measure: Measure| {
        let evaluation = Evaluation::new(run, Needs::default(), Limits { work, ..Limits::default() });
        let holds = !matches!(evaluation.heuristic_flaw(measure), Ok(Some(_)));
        budget.spend(evaluation.work());
        holds
    };
    match wanted {
        HeuristicGuarantee::Consistent if holds(Measure::Consistent) => HeuristicGuarantee::Consistent,
        HeuristicGuarantee::Consistent | HeuristicGuarantee::Admissible if holds(Measure::Admissible) => {
            HeuristicGuarantee::Admissible
        }
        _ => HeuristicGuarantee::Nothing,
    }
}
