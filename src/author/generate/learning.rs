//! Learns a [`ProblemGenerator`] from each family of example runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::counterexamples::CounterexampleSearch;
use super::family::{ExampleRun, RulesId, Visibility, families};
use super::fingerprint::input_fingerprint;
use super::generator::{ProblemGenerator, ProblemLimits};
use super::kinds::ExpectationKinds;
use super::mutants::{Mutant, is_optimal};
use super::problem::{MOST_SEARCHED_IN_VAIN, MadeUpProblem, guarantee_of};
use super::problem_parts::ProblemParts;
use super::text::SharedSettings;
use super::varying_parts::VaryingParts;
use crate::answer::mark::printed_measures;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::check::compile::CompiledRun;
use crate::check::evaluate::AcceptedPaths;
use crate::check::explain::{Budget, Convention, TrialResult};
use crate::check::model::{Measure, Run};
use crate::lang::syntax::{Key, parse_setting};
use crate::solve::search::Limits;
use crate::solve::world::made_up::{HeuristicGuarantee, SeededRng, shared_endpoint_markers};

/// The work that goes into learning what is true of the examples' heuristic.
const WORK_PER_CHECK: u64 = Budget::SECOND / 10;
/// If none of so many fresh problems has a path, problems are made by changing the example.
const DRAWS_FOR_PATH: usize = 200;
const MOST_FAMILIES: usize = 20;
/// A program can go through every state of a board with so many places.
const MOST_EXHAUSTED: usize = 9;

/// The policy for a program that passes the examples, but differs in a convention that they leave unstated.
#[derive(Clone, Copy, PartialEq)]
pub enum UnstatedPolicy {
    /// Problems may fail it. The instructor reads the new scenarios, and is warned.
    Tested,
    /// No problem may fail it, as nobody reads the problems before they are used.
    Forgiven,
    /// As `Forgiven`, but such conventions are listed in `to_be_stated`. Few problems have a count that depends on no
    /// convention, and those are too easy to earn marks.
    Refused,
}

/// A generator for each family among `examples`, or why it has none. No problem will be that of a run in `avoided`.
pub fn learn_generators<'a>(
    examples: &[&'a CompiledRun],
    avoided: &[&CompiledRun],
    unstated: UnstatedPolicy,
    visibility: Visibility,
) -> impl Iterator<Item = Result<ProblemGenerator, Diagnostic>> + use<'a> {
    let is_small = |run: &Run| run.problem.space.backdrop().frame().is_none_or(|frame| frame.cells() <= 10_000);
    let runs = examples.iter().chain(avoided).filter_map(|entry| entry.gradable()).filter(|(run, _)| is_small(run));
    let known: Arc<BTreeSet<u64>> =
        Arc::new(runs.filter_map(|(run, protocol)| input_fingerprint(run, protocol)).collect());
    families(examples, visibility).enumerate().take(MOST_FAMILIES + 1).map(move |(index, family)| {
        if index == MOST_FAMILIES {
            let message = format!("problems are made up for at most {MOST_FAMILIES} different sets of rules");
            return Err(Diagnostic::at(&family[0].run.span, message).help("choose among the runs with `--filter`"));
        }
        let mut generator = ProblemGenerator::new(&family, known.clone())?;
        if unstated == UnstatedPolicy::Refused {
            generator.to_be_stated = generator.deciding_conventions(family[0].run);
        }
        Ok(if unstated == UnstatedPolicy::Tested { generator } else { generator.forgiving_unstated(&family) })
    })
}

impl ProblemGenerator {
    fn new(family: &[ExampleRun], known: Arc<BTreeSet<u64>>) -> Result<Self, Diagnostic> {
        let first = &family[0];
        let shared = SharedSettings::new(first.spec, &first.run.settings);
        let kinds = ExpectationKinds::new(family);
        let guarantee = guarantee_of_all(family);
        let refusal = |why: &str| {
            Diagnostic::at(&first.run.span, format!("no problem like {} can be made up: {why}", quote(&first.run.name)))
        };
        if kinds.measures().next().is_none() {
            let help = "expect a result of the search, such as `expect optimal` or `expect expanded == 5`";
            return Err(refusal("it expects nothing that another problem would have too").help(help));
        }
        let VaryingParts { varied, fixed } = VaryingParts::new(family, &shared, guarantee);
        if varied.is_empty() {
            let mut error = refusal("nothing in it can be varied");
            if !fixed.is_empty() {
                error = error.note(format!("this has to stay: {}", series(&fixed, "and")));
            }
            return Err(error.help("a map, a graph, a start, a goal, and a `let` or a variable that is one number or a flat list of numbers can vary, if `input` sends them"));
        }
        let (mutants, allowed) = Mutant::all(first);
        let bounds = ProblemLimits::new(family, &shared, &kinds, guarantee);
        // A program that misses the best cost is wrong whatever the handout says.
        let has_conventions =
            kinds.measures().any(|measure| !matches!(measure, Measure::Solved | Measure::Optimal | Measure::Cost));
        let is_consistent =
            guarantee == HeuristicGuarantee::Consistent || first.run.settings.get(&Key::Heuristic).is_none();
        let (harmless, mut mutants): (_, Vec<Mutant>) =
            mutants.into_iter().partition(|mutant| !has_conventions && is_consistent && mutant.keeps_best_cost(first));
        for mutant in mutants.iter_mut().filter(|mutant| !has_conventions && mutant.setting.key == Key::Heuristic) {
            mutant.is_unlikely = has_consistent_heuristic(first, mutant);
        }
        let finds_best = is_consistent && is_optimal(&first.run.strategy);
        let is_unstated = |convention: &Convention| {
            let is_set = first.run.settings.get(&convention.key()).is_some();
            (has_conventions || !finds_best) && !is_set && convention.is_up_to_program(first.protocol)
        };
        let is_in_same_scenario = |other: &&ExampleRun| Arc::ptr_eq(other.spec.scenario(), first.spec.scenario());
        let has_free_ties = first.protocol.accepts_any_ties || !has_conventions;
        let other_ties = if first.run.strategy.lifo { "ties fifo" } else { "ties lifo" };
        let generator = Self {
            accepted_paths: AcceptedPaths::of(first.run, first.protocol, Limits::default())
                .filter(|_| guarantee > HeuristicGuarantee::Nothing),
            other_ties: parse_setting("other ties", other_ties).ok().filter(|_| has_free_ties),
            name: first.run.name.clone(),
            rules: RulesId::of(first.run),
            printed: printed_measures(first.protocol, kinds.measures()),
            known,
            is_sent: first.is_sent(),
            cases: if first.protocol.is_of_batch() {
                family.iter().filter(is_in_same_scenario).count().min(4)
            } else {
                1
            },
            unstated: Convention::OF_HANDOUT.into_iter().filter(is_unstated).collect(),
            to_be_stated: Vec::new(),
            has_map: first.run.problem.space.geometry().map().is_some(),
            parts: ProblemParts(varied),
            shared,
            kinds,
            fixed,
            mutants,
            harmless,
            allowed,
            bounds,
        };
        Ok(generator.ensuring_paths())
    }

    /// The unstated conventions for which some small problem fails a rival, if more than a path is graded.
    fn deciding_conventions(&self, first: &Run) -> Vec<(Convention, String)> {
        let is_of_search = |measure: Measure| (Measure::Expanded..=Measure::Trace).contains(&measure);
        if !self.is_sent || !self.kinds.measures().any(is_of_search) || !self.printed.iter().copied().any(is_of_search)
        {
            return Vec::new();
        }
        let is_unstated =
            |mutant: &&Mutant| mutant.convention.is_some_and(|convention| self.unstated.contains(&convention));
        let rivals: Vec<Mutant> = self.mutants.iter().filter(is_unstated).cloned().collect();
        let mut search = CounterexampleSearch::new(self, &rivals, self.sizes(None), "unstated", Budget::SECOND / 4);
        search.explore();
        let decides = |convention: &&Convention| {
            search.catchable.iter().any(|&rival| rivals[rival].convention == Some(**convention))
        };
        self.unstated.iter().filter(decides).map(|convention| (*convention, convention.line_of(first))).collect()
    }

    /// Moves to `allowed` the mutants that differ only in an unstated convention, and that pass the examples.
    fn forgiving_unstated(mut self, family: &[ExampleRun]) -> Self {
        let (first, mut budget) = (&family[0], Budget::new(Budget::SECOND, Limits::default()));
        let is_forgiven = |mutant: &Mutant| {
            let is_unstated = mutant.convention.is_some_and(|convention| self.unstated.contains(&convention));
            // Where the search finds a best path, one that may not is wrong whatever the handout says.
            let is_sound = !is_optimal(&first.run.strategy) || mutant.keeps_best_cost(first);
            let mut passes = |ExampleRun { spec, .. }: &ExampleRun| {
                budget.trial(spec, &[spec.patch(&mutant.setting)], Budget::SECOND / 50) != TrialResult::Fails
            };
            is_unstated && is_sound && family.iter().all(&mut passes)
        };
        let forgiven: Vec<Mutant>;
        (forgiven, self.mutants) = std::mem::take(&mut self.mutants).into_iter().partition(is_forgiven);
        self.allowed.extend(forgiven);
        self
    }

    /// Where a path needs something that chance hardly makes, such as a long staircase, the example has to supply it.
    fn ensuring_paths(mut self) -> Self {
        let (size, mut rng) = (self.sizes(None).small, SeededRng::new("paths"));
        let mut budget = Budget::new(WORK_PER_CHECK, Limits::default());
        let Some(after_example) = self.parts.after_example() else { return self };
        let mut has_path = || {
            let candidate = MadeUpProblem::new(&self, self.parts.drawn(size, &mut rng), &mut budget);
            candidate.is_some_and(|candidate| candidate.count(Measure::Length) > 0)
        };
        if !(0..DRAWS_FOR_PATH).any(|_| has_path()) {
            self.parts = after_example;
            self.fixed.push("most of the map, as no map that was drawn afresh had a path".into());
        }
        self
    }
}

impl ProblemLimits {
    fn new(
        family: &[ExampleRun],
        shared: &SharedSettings,
        kinds: &ExpectationKinds,
        guarantee: HeuristicGuarantee,
    ) -> Self {
        let most = |count: fn(&ExampleRun) -> usize| family.iter().map(count).max().unwrap_or(0);
        let most_expanded = most(|example| example.count(Measure::Expanded).unwrap_or(1 << 20));
        let has_long_lists =
            kinds.measures().any(|measure| matches!(measure, Measure::Order | Measure::Discovery | Measure::Trace));
        let is_puzzle = family[0].run.problem.space.geometry().board().is_some();
        Self {
            guarantee: if is_puzzle { HeuristicGuarantee::Nothing } else { guarantee },
            starts: most(|example| example.run.problem.starts.len()),
            goals: most(|example| example.run.problem.goal.states.len()),
            expanded: (2 * most_expanded).max(if has_long_lists { 50 } else { 2000 }),
            warnings: shared.compiled_alone(&[]).map_or(0, |suite| suite.entries[0].warnings.len()),
            badges: shared_endpoint_markers(&family.iter().map(ExampleRun::as_example).collect::<Vec<_>>()),
            needs_path: why_path_is_needed(family),
        }
    }
}

/// Whether a quick look at `example` finds nothing inconsistent in the heuristic of `mutant`.
fn has_consistent_heuristic(example: &ExampleRun, mutant: &Mutant) -> bool {
    let Ok(run) = example.spec.lower(&[example.spec.patch(&mutant.setting)]) else { return false };
    let budget = &mut Budget::new(0, Limits::default());
    guarantee_of(&run, HeuristicGuarantee::Consistent, WORK_PER_CHECK / 20, budget) == HeuristicGuarantee::Consistent
}

/// The strongest guarantee that the heuristic seems to keep on every example.
fn guarantee_of_all(family: &[ExampleRun]) -> HeuristicGuarantee {
    let has_heuristic = family[0].run.settings.get(&Key::Heuristic).is_some();
    let best = if has_heuristic { HeuristicGuarantee::Consistent } else { HeuristicGuarantee::Nothing };
    let work = WORK_PER_CHECK / family.len() as u64;
    let budget = &mut Budget::new(u64::MAX, Limits::default());
    family.iter().fold(best, |guarantee, example| guarantee_of(example.run, guarantee, work, budget))
}

/// Why a problem without a path would be unfair to a program or could not be written, if so.
fn why_path_is_needed(family: &[ExampleRun]) -> Option<&'static str> {
    let ExampleRun { run, protocol, .. } = family[0];
    let (form, board) = (protocol.form(), run.problem.space.geometry().board());
    let stated = form.measures(true);
    let can_say_so =
        form.has_else() || stated.contains(&Measure::Solved) || !stated.iter().any(|measure| measure.needs_path());
    let places = board.map_or(0, |board| board.frame.cells());
    if run.settings.get(&Key::Let(Measure::Solved.name().into())).is_some() {
        Some("a `let` hides the result `solved`, so a scenario could not expect that")
    } else if family.iter().any(ExampleRun::lacks_path) {
        None
    } else if !can_say_so {
        Some("`output` has no `else`, so a program could not say so")
    } else if places > MOST_SEARCHED_IN_VAIN && !form.has_else() && form.written.is_some() {
        Some("`output` has no `else`, so a program would have to go through every board")
    } else if run.strategy.duplicates.is_tree_search() || places > MOST_EXHAUSTED {
        Some("a right program might search for ever")
    } else {
        None
    }
}
