//! All that is known about making up problems for one family of runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::counterexamples::CounterexampleSearch;
use super::family::{ExampleRun, RulesId, Visibility, families};
use super::kinds::ExpectationKinds;
use super::mutants::{Mutant, is_optimal};
use super::parts::VaryingParts;
use super::problem::{MOST_SEARCHED_IN_VAIN, MadeUpProblem, identity};
use super::text::SharedSettings;
use super::variation::ProblemParts;
use crate::answer::mark::printed_measures;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::check::compile::CompiledRun;
use crate::check::evaluate::{AcceptedPaths, Evaluation, Needs};
use crate::check::explain::{Budget, Convention, TrialResult};
use crate::check::model::{Measure, Run};
use crate::lang::syntax::{Key, Setting, parse_setting};
use crate::solve::search::Limits;
use crate::solve::world::made_up::{HeuristicGuarantee, SeededRng, Sizes, badges};

/// The work that goes into learning what is true of the examples' heuristic.
const LOOKING: u64 = Budget::SECOND / 10;
const DRAWS_FOR_PATH: usize = 200;
const MOST_FAMILIES: usize = 20;
/// A program can go through every state of a board with so many places.
const MOST_EXHAUSTED: usize = 9;

pub struct ProblemGenerator {
    /// The name of its first example.
    pub name: String,
    pub rules: RulesId,
    pub setup: SharedSettings,
    pub(super) parts: ProblemParts,
    pub kinds: ExpectationKinds,
    /// What stays as the example has it, and why.
    pub fixed: Vec<String>,
    pub mutants: Vec<Mutant>,
    /// Rivals that are right too, as nothing but the best cost is expected.
    pub harmless: Vec<Mutant>,
    /// Programs that must pass, although they differ from the search.
    pub(super) allowed: Vec<Mutant>,
    /// The example's, if every problem with a path has the same. It takes long to find out.
    pub(super) accepted_paths: Option<AcceptedPaths>,
    /// If programs may break ties as they like: the opposite of the search's own way.
    pub(super) other_ties: Option<Arc<Setting>>,
    /// The conventions that the example leaves at their defaults.
    pub unstated: Vec<Convention>,
    /// Under `Unstated::Refused`: those on which a graded count, order or trace depends, each with its default's line.
    pub to_be_stated: Vec<(Convention, String)>,
    pub(super) bounds: ProblemLimits,
    /// What a program prints.
    pub(super) printed: BTreeSet<Measure>,
    /// The identities of what the written runs send. A made-up problem is none of those.
    pub(super) known: Arc<BTreeSet<u64>>,
    /// Whether a program is sent anything.
    pub is_sent: bool,
    /// How many cases are sent together.
    pub(super) cases: usize,
    pub(super) has_map: bool,
}

/// What a made-up problem has to keep to.
pub(super) struct ProblemLimits {
    pub promise: HeuristicGuarantee,
    pub starts: usize,
    pub goals: usize,
    pub expanded: usize,
    pub warnings: usize,
    /// Texts that stay on the start or the goal.
    pub badges: Vec<(Key, String)>,
    /// Why it must have a path, if it must.
    pub needs_path: Option<&'static str>,
}

/// What becomes of a program that passes the examples, but differs in a convention that they leave unstated.
#[derive(Clone, Copy, PartialEq)]
pub enum UnstatedPolicy {
    /// The instructor reads the new scenarios, and is told.
    Tested,
    /// Nobody reads the problems before they are used, so none may depend on that.
    Forgiven,
    /// The same, but few problems have a count that depends on no convention, and those are too easy to earn marks.
    Refused,
}

/// A model for each family among `examples`, or why it has none. No problem will be that of a run in `avoided`.
pub fn models<'a>(
    examples: &[&'a CompiledRun],
    avoided: &[&CompiledRun],
    unstated: UnstatedPolicy,
    visibility: Visibility,
) -> impl Iterator<Item = Result<ProblemGenerator, Diagnostic>> + use<'a> {
    let is_small = |run: &Run| run.problem.space.backdrop().frame().is_none_or(|frame| frame.cells() <= 10_000);
    let runs = examples.iter().chain(avoided).filter_map(|entry| entry.gradable()).filter(|(run, _)| is_small(run));
    let known: Arc<BTreeSet<u64>> = Arc::new(runs.filter_map(|(run, protocol)| identity(run, protocol)).collect());
    families(examples, visibility).enumerate().take(MOST_FAMILIES + 1).map(move |(index, family)| match index {
        MOST_FAMILIES => {
            let message = format!("problems are made up for at most {MOST_FAMILIES} different sets of rules");
            Err(Diagnostic::at(&family[0].run.span, message).help("choose among the runs with `--filter`"))
        }
        _ => ProblemGenerator::new(&family, known.clone()).map(|model| match unstated {
            UnstatedPolicy::Tested => model,
            UnstatedPolicy::Forgiven => model.forgiving(&family),
            UnstatedPolicy::Refused => {
                ProblemGenerator { to_be_stated: model.deciding(family[0].run), ..model }.forgiving(&family)
            }
        }),
    })
}

impl ProblemGenerator {
    fn new(family: &[ExampleRun], known: Arc<BTreeSet<u64>>) -> Result<Self, Diagnostic> {
        let lead = &family[0];
        let (setup, kinds, promise) =
            (SharedSettings::new(lead.spec, &lead.run.settings), ExpectationKinds::new(family), promise(family));
        let refusal = |why: &str| {
            Diagnostic::at(&lead.run.span, format!("no problem like {} can be made up: {why}", quote(&lead.run.name)))
        };
        if kinds.measures().next().is_none() {
            let help = "expect a result of the search, such as `expect optimal` or `expect expanded == 5`";
            return Err(refusal("it expects nothing that another problem would have too").help(help));
        }
        let VaryingParts { varied, fixed } = VaryingParts::new(family, &setup, promise);
        if varied.is_empty() {
            let error = refusal("nothing in it can be varied");
            let error = if fixed.is_empty() {
                error
            } else {
                error.note(format!("this has to stay: {}", series(&fixed, "and")))
            };
            return Err(error.help("a map, a graph, a start, a goal, and a `let` or a variable that is one number or a flat list of numbers can vary, if `input` sends them"));
        }
        let (mutants, allowed) = Mutant::all(lead);
        let most = |count: fn(&ExampleRun) -> usize| family.iter().map(count).max().unwrap_or(0);
        let has_long_lists =
            kinds.measures().any(|measure| matches!(measure, Measure::Order | Measure::Discovery | Measure::Trace));
        let bounds = ProblemLimits {
            promise: if lead.run.problem.space.geometry().board().is_some() {
                HeuristicGuarantee::Nothing
            } else {
                promise
            },
            starts: most(|specimen| specimen.run.problem.starts.len()),
            goals: most(|specimen| specimen.run.problem.goal.states.len()),
            expanded: (2 * most(|specimen| specimen.count(Measure::Expanded).unwrap_or(1 << 20)))
                .max(if has_long_lists { 50 } else { 2000 }),
            warnings: setup.compiled_alone(&[]).map_or(0, |own| own.entries[0].warnings.len()),
            badges: badges(&family.iter().map(ExampleRun::example).collect::<Vec<_>>()),
            needs_path: why_path_is_needed(family),
        };
        // A program that misses the best cost is wrong whatever the handout says.
        let has_conventions =
            kinds.measures().any(|measure| !matches!(measure, Measure::Solved | Measure::Optimal | Measure::Cost));
        let is_consistent =
            promise == HeuristicGuarantee::Consistent || lead.run.settings.get(&Key::Heuristic).is_none();
        let (harmless, mut mutants): (_, Vec<Mutant>) =
            mutants.into_iter().partition(|mutant| !has_conventions && is_consistent && mutant.keeps_best_cost(lead));
        for mutant in mutants.iter_mut().filter(|mutant| !has_conventions && mutant.setting.key == Key::Heuristic) {
            let (rival, budget) =
                (lead.spec.lower(&[lead.spec.patch(&mutant.setting)]), &mut Budget::new(0, Limits::default()));
            mutant.is_unlikely = rival.is_ok_and(|run| {
                promise_of(&run, HeuristicGuarantee::Consistent, LOOKING / 20, budget) == HeuristicGuarantee::Consistent
            });
        }
        let finds_best = is_consistent && is_optimal(&lead.run.strategy);
        let is_unstated =
            |own: &Convention| (has_conventions || !finds_best) && lead.run.settings.get(&own.key()).is_none();
        let is_with_lead = |other: &&ExampleRun| Arc::ptr_eq(other.spec.scenario(), lead.spec.scenario());
        let has_free_ties = lead.protocol.accepts_any_ties || !has_conventions;
        let other_ties = if lead.run.strategy.lifo { "ties fifo" } else { "ties lifo" };
        let model = Self {
            accepted_paths: AcceptedPaths::of(lead.run, lead.protocol, Limits::default())
                .filter(|_| promise > HeuristicGuarantee::Nothing),
            other_ties: parse_setting("other ties", other_ties).ok().filter(|_| has_free_ties),
            name: lead.run.name.clone(),
            rules: RulesId::of(lead.run),
            printed: printed_measures(lead.protocol.form(), kinds.measures()),
            known,
            is_sent: lead.is_sent(),
            cases: if lead.protocol.is_of_batch() { family.iter().filter(is_with_lead).count().min(4) } else { 1 },
            unstated: Convention::OF_HANDOUT.into_iter().filter(is_unstated).collect(),
            to_be_stated: Vec::new(),
            has_map: lead.run.problem.space.geometry().map().is_some(),
            parts: ProblemParts(varied),
            setup,
            kinds,
            fixed,
            mutants,
            harmless,
            allowed,
            bounds,
        };
        Ok(model.with_paths())
    }

    /// The unstated conventions for which some small problem fails a rival, if more than a path is graded.
    fn deciding(&self, lead: &Run) -> Vec<(Convention, String)> {
        let is_of_search = |measure: Measure| (Measure::Expanded..=Measure::Trace).contains(&measure);
        if !self.is_sent || !self.kinds.measures().any(is_of_search) || !self.printed.iter().copied().any(is_of_search)
        {
            return Vec::new();
        }
        let is_unstated = |mutant: &&Mutant| mutant.convention.is_some_and(|own| self.unstated.contains(&own));
        let rivals: Vec<Mutant> = self.mutants.iter().filter(is_unstated).cloned().collect();
        let mut hunt = CounterexampleSearch::new(self, &rivals, self.sizes(None), "unstated", Budget::SECOND / 4);
        hunt.explore();
        let decides = |own: &&Convention| hunt.catchable.iter().any(|&rival| rivals[rival].convention == Some(**own));
        self.unstated.iter().filter(decides).map(|own| (*own, own.line_of(lead))).collect()
    }

    fn forgiving(mut self, family: &[ExampleRun]) -> Self {
        let (lead, mut budget) = (&family[0], Budget::new(Budget::SECOND, Limits::default()));
        let is_forgiven = |mutant: &Mutant| {
            let is_unstated = mutant.convention.is_some_and(|own| self.unstated.contains(&own));
            // Where the search finds a best path, one that may not is wrong whatever the handout says.
            let is_sound = !is_optimal(&lead.run.strategy) || mutant.keeps_best_cost(lead);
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
    fn with_paths(mut self) -> Self {
        let (size, mut rng) = (self.sizes(None).small, SeededRng::new("paths"));
        let mut budget = Budget::new(LOOKING, Limits::default());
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

    /// Under `--size`, a problem is as large as that and no larger.
    pub fn sizes(&self, size: Option<usize>) -> Sizes {
        let own = self.parts.sizes().unwrap_or(Sizes { least: 1, small: 1, largest: 1 });
        let largest = size.unwrap_or(own.largest.min(super::SuiteRequest::MOST_SIZE)).max(own.least);
        Sizes { least: own.least, small: if size.is_some() { own.small.min(largest) } else { own.small }, largest }
    }

    /// Those of the numbers that vary, in words.
    pub fn ranges(&self) -> impl Iterator<Item = String> {
        self.parts.0.iter().filter_map(|part| part.range())
    }

    pub fn has_sizes(&self) -> bool {
        self.parts.sizes().is_some()
    }

    /// Lets searches grow with a size that is asked for.
    pub fn allow_size(&mut self, size: usize) {
        let own = self.parts.sizes().map_or(size, |sizes| sizes.largest);
        if size > own {
            self.bounds.expanded =
                self.bounds.expanded.max(size * size).saturating_mul(size.div_ceil(own)).min(1 << 21);
        }
    }
}

/// The strongest of `Admissible` and `Consistent` against which nothing shows within `work`.
pub(super) fn promise_of(run: &Run, wanted: HeuristicGuarantee, work: u64, budget: &mut Budget) -> HeuristicGuarantee {
    let mut holds = |measure: Measure| {
        let evaluation = Evaluation::new(run, Needs::default(), Limits { work, ..Limits::default() });
        let holds = !matches!(evaluation.flaw(measure), Ok(Some(_)));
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

fn promise(family: &[ExampleRun]) -> HeuristicGuarantee {
    let has_heuristic = family[0].run.settings.get(&Key::Heuristic).is_some();
    let (best, work) = (
        if has_heuristic { HeuristicGuarantee::Consistent } else { HeuristicGuarantee::Nothing },
        LOOKING / family.len() as u64,
    );
    let budget = &mut Budget::new(u64::MAX, Limits::default());
    family.iter().fold(best, |promise, specimen| promise_of(specimen.run, promise, work, budget))
}

fn why_path_is_needed(family: &[ExampleRun]) -> Option<&'static str> {
    let ExampleRun { run, protocol, .. } = family[0];
    let (form, board) = (protocol.form(), run.problem.space.geometry().board());
    let stated = form.measures(true);
    let can_say_so =
        form.has_else() || stated.contains(&Measure::Solved) || !stated.iter().any(|measure| measure.needs_path());
    let is_endless =
        run.strategy.duplicates.is_tree_search() || board.is_some_and(|board| board.frame.cells() > MOST_EXHAUSTED);
    match () {
        _ if family.iter().any(ExampleRun::lacks_path) => None,
        _ if !can_say_so => Some("`output` has no `else`, so a program could not say so"),
        _ if board.is_some_and(|board| board.frame.cells() > MOST_SEARCHED_IN_VAIN)
            && !form.has_else()
            && form.written.is_some() =>
        {
            Some("`output` has no `else`, so a program would have to go through every board")
        }
        _ => is_endless.then_some("a right program might search for ever"),
    }
}
