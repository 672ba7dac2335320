//! All that is known about making up problems for one family of runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::candidate::{Candidate, MOST_SEARCHED_IN_VAIN, identity};
use super::family::{RulesId, Specimen, Visibility, families};
use super::hunt::Hunt;
use super::kinds::Kinds;
use super::parts::Parts;
use super::suspects::{Suspect, is_optimal};
use super::text::Setup;
use super::variation::Variation;
use crate::answer::mark::printed_measures;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::check::compile::CompiledRun;
use crate::check::evaluate::{Evaluation, Leeway, Needs};
use crate::check::explain::{Budget, Convention, Trial};
use crate::check::model::{Measure, Run};
use crate::lang::syntax::{Key, Setting, parse_setting};
use crate::solve::search::Limits;
use crate::solve::world::sketch::{Dice, Promise, Sizes, badges};

/// The work that goes into learning what is true of the examples' heuristic.
const LOOKING: u64 = Budget::SECOND / 10;
const DRAWS_FOR_PATH: usize = 200;
const MOST_FAMILIES: usize = 20;
/// A program can go through every state of a board with so many places.
const MOST_EXHAUSTED: usize = 9;

pub struct Model {
    /// The name of its first example.
    pub name: String,
    pub rules: RulesId,
    pub setup: Setup,
    pub(super) parts: Variation,
    pub kinds: Kinds,
    /// What stays as the example has it, and why.
    pub fixed: Vec<String>,
    pub suspects: Vec<Suspect>,
    /// Rivals that are right too, as nothing but the best cost is expected.
    pub harmless: Vec<Suspect>,
    /// Programs that must pass, although they differ from the search.
    pub(super) allowed: Vec<Suspect>,
    /// The example's, if every problem with a path has the same. It takes long to find out.
    pub(super) leeway: Option<Leeway>,
    /// If programs may break ties as they like: the opposite of the search's own way.
    pub(super) other_ties: Option<Arc<Setting>>,
    /// The conventions that the example leaves at their defaults.
    pub unstated: Vec<Convention>,
    /// Under `Unstated::Refused`: those on which a graded count, order or trace depends, each with its default's line.
    pub to_be_stated: Vec<(Convention, String)>,
    pub(super) bounds: Bounds,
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
pub(super) struct Bounds {
    pub promise: Promise,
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
pub enum Unstated {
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
    unstated: Unstated,
    visibility: Visibility,
) -> impl Iterator<Item = Result<Model, Diagnostic>> + use<'a> {
    let is_small = |run: &Run| run.problem.space.backdrop().frame().is_none_or(|frame| frame.cells() <= 10_000);
    let runs = examples.iter().chain(avoided).filter_map(|entry| entry.gradable()).filter(|(run, _)| is_small(run));
    let known: Arc<BTreeSet<u64>> = Arc::new(runs.filter_map(|(run, protocol)| identity(run, protocol)).collect());
    families(examples, visibility).enumerate().take(MOST_FAMILIES + 1).map(move |(index, family)| match index {
        MOST_FAMILIES => {
            let message = format!("problems are made up for at most {MOST_FAMILIES} different sets of rules");
            Err(Diagnostic::at(&family[0].run.span, message).help("choose among the runs with `--filter`"))
        }
        _ => Model::new(&family, known.clone()).map(|model| match unstated {
            Unstated::Tested => model,
            Unstated::Forgiven => model.forgiving(&family),
            Unstated::Refused => Model { to_be_stated: model.deciding(family[0].run), ..model }.forgiving(&family),
        }),
    })
}

impl Model {
    fn new(family: &[Specimen], known: Arc<BTreeSet<u64>>) -> Result<Self, Diagnostic> {
        let lead = &family[0];
        let (setup, kinds, promise) =
            (Setup::new(lead.recipe, &lead.run.settings), Kinds::new(family), promise(family));
        let refusal = |why: &str| {
            Diagnostic::at(&lead.run.span, format!("no problem like {} can be made up: {why}", quote(&lead.run.name)))
        };
        if kinds.measures().next().is_none() {
            let help = "expect a result of the search, such as `expect optimal` or `expect expanded == 5`";
            return Err(refusal("it expects nothing that another problem would have too").help(help));
        }
        let Parts { varied, fixed } = Parts::new(family, &setup, promise);
        if varied.is_empty() {
            let error = refusal("nothing in it can be varied");
            let error = if fixed.is_empty() {
                error
            } else {
                error.note(format!("this has to stay: {}", series(&fixed, "and")))
            };
            return Err(error.help("a map, a graph, a start, a goal, and a `let` or a variable that is one number or a flat list of numbers can vary, if `input` sends them"));
        }
        let (suspects, allowed) = Suspect::all(lead);
        let most = |count: fn(&Specimen) -> usize| family.iter().map(count).max().unwrap_or(0);
        let has_long_lists =
            kinds.measures().any(|measure| matches!(measure, Measure::Order | Measure::Discovery | Measure::Trace));
        let bounds = Bounds {
            promise: if lead.run.problem.space.geometry().board().is_some() { Promise::Nothing } else { promise },
            starts: most(|specimen| specimen.run.problem.starts.len()),
            goals: most(|specimen| specimen.run.problem.goal.states.len()),
            expanded: (2 * most(|specimen| specimen.count(Measure::Expanded).unwrap_or(1 << 20)))
                .max(if has_long_lists { 50 } else { 2000 }),
            warnings: setup.compiled_alone(&[]).map_or(0, |own| own.entries[0].warnings.len()),
            badges: badges(&family.iter().map(Specimen::example).collect::<Vec<_>>()),
            needs_path: why_path_is_needed(family),
        };
        // A program that misses the best cost is wrong whatever the handout says.
        let has_conventions =
            kinds.measures().any(|measure| !matches!(measure, Measure::Solved | Measure::Optimal | Measure::Cost));
        let is_consistent = promise == Promise::Consistent || lead.run.settings.get(&Key::Heuristic).is_none();
        let (harmless, mut suspects): (_, Vec<Suspect>) = suspects
            .into_iter()
            .partition(|suspect| !has_conventions && is_consistent && suspect.keeps_best_cost(lead));
        for suspect in suspects.iter_mut().filter(|suspect| !has_conventions && suspect.setting.key == Key::Heuristic) {
            let (rival, budget) =
                (lead.recipe.lower(&[lead.recipe.patch(&suspect.setting)]), &mut Budget::new(0, Limits::default()));
            suspect.is_unlikely = rival
                .is_ok_and(|run| promise_of(&run, Promise::Consistent, LOOKING / 20, budget) == Promise::Consistent);
        }
        let finds_best = is_consistent && is_optimal(&lead.run.strategy);
        let is_unstated =
            |own: &Convention| (has_conventions || !finds_best) && lead.run.settings.get(&own.key()).is_none();
        let is_with_lead = |other: &&Specimen| Arc::ptr_eq(other.recipe.scenario(), lead.recipe.scenario());
        let has_free_ties = lead.protocol.accepts_any_ties || !has_conventions;
        let other_ties = if lead.run.strategy.lifo { "ties fifo" } else { "ties lifo" };
        let model = Self {
            leeway: Leeway::of(lead.run, lead.protocol, Limits::default()).filter(|_| promise > Promise::Nothing),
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
            parts: Variation(varied),
            setup,
            kinds,
            fixed,
            suspects,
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
        let is_unstated = |suspect: &&Suspect| suspect.convention.is_some_and(|own| self.unstated.contains(&own));
        let rivals: Vec<Suspect> = self.suspects.iter().filter(is_unstated).cloned().collect();
        let mut hunt = Hunt::new(self, &rivals, self.sizes(None), "unstated", Budget::SECOND / 4);
        hunt.explore();
        let decides = |own: &&Convention| hunt.catchable.iter().any(|&rival| rivals[rival].convention == Some(**own));
        self.unstated.iter().filter(decides).map(|own| (*own, own.line_of(lead))).collect()
    }

    fn forgiving(mut self, family: &[Specimen]) -> Self {
        let (lead, mut budget) = (&family[0], Budget::new(Budget::SECOND, Limits::default()));
        let is_forgiven = |suspect: &Suspect| {
            let is_unstated = suspect.convention.is_some_and(|own| self.unstated.contains(&own));
            // Where the search finds a best path, one that may not is wrong whatever the handout says.
            let is_sound = !is_optimal(&lead.run.strategy) || suspect.keeps_best_cost(lead);
            let mut passes = |Specimen { recipe, .. }: &Specimen| {
                budget.trial(recipe, &[recipe.patch(&suspect.setting)], Budget::SECOND / 50) != Trial::Fails
            };
            is_unstated && is_sound && family.iter().all(&mut passes)
        };
        let forgiven: Vec<Suspect>;
        (forgiven, self.suspects) = std::mem::take(&mut self.suspects).into_iter().partition(is_forgiven);
        self.allowed.extend(forgiven);
        self
    }

    /// Where a path needs something that chance hardly makes, such as a long staircase, the example has to supply it.
    fn with_paths(mut self) -> Self {
        let (size, mut dice) = (self.sizes(None).small, Dice::new("paths"));
        let mut budget = Budget::new(LOOKING, Limits::default());
        let Some(after_example) = self.parts.after_example() else { return self };
        let mut has_path = || {
            let candidate = Candidate::new(&self, self.parts.drawn(size, &mut dice), &mut budget);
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
        let largest = size.unwrap_or(own.largest.min(super::Order::MOST_SIZE)).max(own.least);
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
pub(super) fn promise_of(run: &Run, wanted: Promise, work: u64, budget: &mut Budget) -> Promise {
    let mut holds = |measure: Measure| {
        let evaluation = Evaluation::new(run, Needs::default(), Limits { work, ..Limits::default() });
        let holds = !matches!(evaluation.flaw(measure), Ok(Some(_)));
        budget.spend(evaluation.work());
        holds
    };
    match wanted {
        Promise::Consistent if holds(Measure::Consistent) => Promise::Consistent,
        Promise::Consistent | Promise::Admissible if holds(Measure::Admissible) => Promise::Admissible,
        _ => Promise::Nothing,
    }
}

fn promise(family: &[Specimen]) -> Promise {
    let has_heuristic = family[0].run.settings.get(&Key::Heuristic).is_some();
    let (best, work) =
        (if has_heuristic { Promise::Consistent } else { Promise::Nothing }, LOOKING / family.len() as u64);
    let budget = &mut Budget::new(u64::MAX, Limits::default());
    family.iter().fold(best, |promise, specimen| promise_of(specimen.run, promise, work, budget))
}

fn why_path_is_needed(family: &[Specimen]) -> Option<&'static str> {
    let Specimen { run, protocol, .. } = family[0];
    let (form, board) = (protocol.form(), run.problem.space.geometry().board());
    let stated = form.measures(true);
    let can_say_so =
        form.has_else() || stated.contains(&Measure::Solved) || !stated.iter().any(|measure| measure.needs_path());
    let is_endless =
        run.strategy.duplicates.is_tree_search() || board.is_some_and(|board| board.frame.cells() > MOST_EXHAUSTED);
    match () {
        _ if family.iter().any(Specimen::lacks_path) => None,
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
