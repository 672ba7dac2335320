//! Chooses the scenarios of a suite: those that catch mutants, then the edge cases, then some of every size.

use super::counterexamples::{CatchingProblem, CaughtMutants, CounterexampleSearch, PATIENCE};
use super::generator::{MOST_SIZE, ProblemGenerator};
use super::mutants::Mutant;
use super::problem::{FairProblem, MadeUpProblem};
use super::problem_parts::ProblemParts;
use super::text::MadeUpCase;
use crate::base::source::wording::{quote, series_of_first};
use crate::check::explain::Budget;
use crate::check::model::Measure;
use crate::solve::search::Limits;
use crate::solve::world::made_up::{EdgeCase, SeededRng, Sizes};

/// How many draws a scenario is the best of, and how many may fail before that.
const CHOICES: usize = 10;
const MOST_DRAWS: usize = 400;
/// After so many vetoes in a row, a generator gives no more catchers, or no more ordinary problems.
const MOST_VETOED_CATCHERS: usize = 5;
const MOST_VETOED: usize = 30;

/// The options for making up a suite.
pub struct SuiteRequest<'a> {
    pub count: usize,
    pub seed: &'a str,
    pub size: Option<usize>,
    /// The work that the search for wrong programs may take.
    pub effort: u64,
    /// Whether every problem is to be followed by eye.
    pub is_small: bool,
    /// Whether the instructor's solution fails a scenario, which is then not used.
    pub is_vetoed: &'a dyn Fn(&ProblemGenerator, &[MadeUpCase]) -> bool,
}

impl SuiteRequest<'_> {
    pub const MOST_COUNT: usize = 1000;
    pub const MOST_SIZE: usize = MOST_SIZE;
}

/// The reason why a scenario is in the suite.
pub enum Purpose {
    /// It fails the mutants that have these lines.
    Catches(Vec<String>),
    EdgeCase(EdgeCase),
    Ordinary,
}

/// A made-up scenario that has been chosen for the suite.
pub struct PlannedScenario<'m> {
    /// The index of its generator.
    pub generator: usize,
    pub purpose: Purpose,
    pub cases: Vec<MadeUpCase>,
    /// The problem of each case.
    pub candidates: Vec<MadeUpProblem<'m>>,
}

/// The mutants and the edge cases that one generator's scenarios cover.
#[derive(Default)]
pub struct MutantCoverage {
    /// The mutants that a chosen scenario catches.
    pub caught: CaughtMutants,
    /// Those that some problem catches, even if there was no room for it.
    pub catchable: CaughtMutants,
    /// Those whose answer to some problem is not known.
    pub undecided: CaughtMutants,
    /// How many problems were looked at.
    pub tried: usize,
    pub edge_cases: Vec<EdgeCase>,
    /// Each with the reason.
    pub missing_edge_cases: Vec<(EdgeCase, &'static str)>,
}

/// The scenarios of a made-up suite, with what they cover.
pub struct SuitePlan<'m> {
    /// Fewer than were asked for, if there are not so many different ones.
    pub scenarios: Vec<PlannedScenario<'m>>,
    /// By generator.
    pub coverage: Vec<MutantCoverage>,
    /// How many scenarios were vetoed.
    pub vetoed: usize,
}

/// The state of choosing a suite's scenarios. Its lists have an item for each generator.
struct Planner<'m, 'o> {
    generators: &'m [ProblemGenerator],
    searches: Vec<CounterexampleSearch<'m>>,
    sizes: Vec<Sizes>,
    request: &'o SuiteRequest<'o>,
    /// By generator: the vetoes since its last scenario.
    vetoes_in_row: Vec<usize>,
    plan: SuitePlan<'m>,
}

impl Purpose {
    pub fn describe(&self) -> String {
        match self {
            Self::Catches(lines) => {
                format!("Catches {}", series_of_first(lines.iter().map(|line| quote(line)), 2, "and"))
            }
            Self::EdgeCase(EdgeCase::NoPath) => "There is no path".into(),
            Self::EdgeCase(EdgeCase::StartAtGoal) => "The start is a goal".into(),
            Self::EdgeCase(EdgeCase::OneRow) => "One row".into(),
            Self::Ordinary => "An ordinary problem".into(),
        }
    }
}

impl<'m> SuitePlan<'m> {
    pub fn new(generators: &'m [ProblemGenerator], request: &SuiteRequest) -> Self {
        let sizes_of = |generator: &ProblemGenerator| {
            let sizes = generator.sizes(request.size);
            Sizes { largest: if request.is_small { sizes.small } else { sizes.largest }, ..sizes }
        };
        let sizes: Vec<Sizes> = generators.iter().map(sizes_of).collect();
        let effort = request.effort / generators.len() as u64;
        let search = |(index, generator): (usize, &'m ProblemGenerator)| {
            CounterexampleSearch::new(
                generator,
                &generator.mutants,
                sizes[index],
                &format!("{}\n{index}", request.seed),
                effort,
            )
        };
        let mut searches: Vec<CounterexampleSearch> = generators.iter().enumerate().map(search).collect();
        searches.iter_mut().for_each(CounterexampleSearch::explore);
        let coverage = generators.iter().map(|_| MutantCoverage::default()).collect();
        let plan = Self { scenarios: Vec::new(), coverage, vetoed: 0 };
        let mut planner =
            Planner { generators, searches, sizes, request, vetoes_in_row: vec![0; generators.len()], plan };
        planner.add_catching();
        planner.add_edge_cases();
        planner.add_ordinary();
        for (coverage, search) in planner.plan.coverage.iter_mut().zip(planner.searches) {
            (coverage.catchable, coverage.undecided, coverage.tried) =
                (search.catchable, search.undecided, search.tried);
        }
        planner.plan
    }
}

impl<'m> Planner<'m, '_> {
    /// How many more scenarios are wanted.
    fn room(&self) -> usize {
        self.request.count - self.plan.scenarios.len()
    }

    /// The mutants of a generator that are `is_wanted`, and that no scenario catches yet.
    fn uncaught(&self, index: usize, is_wanted: fn(&Mutant) -> bool) -> CaughtMutants {
        let (mutants, caught) = (&self.generators[index].mutants, &self.plan.coverage[index].caught);
        (0..mutants.len()).filter(|mutant| is_wanted(&mutants[*mutant]) && !caught.contains(mutant)).collect()
    }

    /// Returns whether it is added, and not vetoed.
    fn add(
        &mut self,
        index: usize,
        purpose: Purpose,
        CatchingProblem { candidate, fair, caught }: CatchingProblem<'m>,
    ) -> bool {
        self.searches.iter_mut().for_each(|search| _ = search.taken.insert(fair.fingerprint));
        let (small, rng) = (self.sizes[index].small, &mut self.searches[index].rng);
        let (candidates, cases) = with_more_cases(candidate, fair.case.clone(), small, rng);
        if (self.request.is_vetoed)(&self.generators[index], &cases) {
            self.plan.vetoed += 1;
            self.vetoes_in_row[index] += 1;
            return false;
        }
        self.vetoes_in_row[index] = 0;
        self.plan.coverage[index].caught.extend(caught);
        let also_caught = self.also_caught(index, &candidates[0], &fair);
        self.plan.coverage[index].caught.extend(also_caught);
        self.plan.scenarios.push(PlannedScenario { generator: index, purpose, cases, candidates });
        true
    }

    /// The mutants that `candidate` catches among those that no scenario does yet, as far as the budget goes.
    fn also_caught(&mut self, index: usize, candidate: &MadeUpProblem, fair: &FairProblem) -> Vec<usize> {
        let uncaught = self.uncaught(index, |_| true);
        let search = &mut self.searches[index];
        search.allow(6);
        let is_cheap = candidate.count(Measure::Expanded) < 20_000;
        let (mut mutants, mut effects) = (Vec::new(), Vec::new());
        for &other in &uncaught {
            if !is_cheap || search.is_long_overdue() {
                break;
            }
            let mutant = &self.generators[index].mutants[other];
            effects.push(candidate.effect(mutant, &mut search.budget));
            mutants.push(mutant);
        }
        let verdicts = candidate.catches(fair, &mutants, &effects, &mut search.budget).unwrap_or_default();
        uncaught.into_iter().zip(verdicts).filter(|(_, fails)| *fails).map(|(mutant, _)| mutant).collect()
    }

    /// The generators take turns, each adding the scenario that catches the most of its uncaught rivals.
    fn add_catching(&mut self) {
        let mut unfinished: std::collections::VecDeque<usize> = (0..self.generators.len()).collect();
        while let Some(index) = unfinished.pop_front().filter(|_| self.room() > 0) {
            let wanted = self.uncaught(index, |mutant| !mutant.is_slip());
            let Some(catcher) = self.searches[index].catcher(&wanted) else { continue };
            let lines =
                catcher.caught.iter().map(|&mutant| self.generators[index].mutants[mutant].line().into()).collect();
            self.add(index, Purpose::Catches(lines), catcher);
            if self.vetoes_in_row[index] < MOST_VETOED_CATCHERS {
                unfinished.push_back(index);
            }
        }
    }

    fn add_edge_cases(&mut self) {
        for edge_case in [EdgeCase::NoPath, EdgeCase::StartAtGoal, EdgeCase::OneRow] {
            for index in 0..self.generators.len() {
                let (generator, size) =
                    (&self.generators[index], self.sizes[index].small.min(self.sizes[index].largest));
                let is_one = |candidate: &MadeUpProblem| match edge_case {
                    EdgeCase::NoPath => !candidate.has_path() && candidate.count(Measure::Expanded) != 1,
                    EdgeCase::StartAtGoal => candidate.run.problem.starts_at_goal(),
                    EdgeCase::OneRow => candidate.count(Measure::Length) > 0,
                };
                let outcome = match generator.bounds.needs_path.filter(|_| edge_case == EdgeCase::NoPath) {
                    _ if edge_case == EdgeCase::OneRow && !generator.has_map => continue,
                    Some(why) => Err(why),
                    None if self.room() == 0 => Err("there is no room for it"),
                    None => self
                        .best_draw(index, |rng| generator.parts.edge_case(edge_case, size, rng), is_one)
                        .ok_or("none was found"),
                };
                match outcome.map(|catcher| self.add(index, Purpose::EdgeCase(edge_case), catcher)) {
                    Ok(true) => self.plan.coverage[index].edge_cases.push(edge_case),
                    Ok(false) => self.plan.coverage[index].missing_edge_cases.push((edge_case, "`solution` vetoed it")),
                    Err(why) => self.plan.coverage[index].missing_edge_cases.push((edge_case, why)),
                }
            }
        }
    }

    /// The sizes fall from the largest. Slips that are still uncaught decide between the draws.
    fn add_ordinary(&mut self) {
        let (wanted, mut active) = (self.room(), Vec::from_iter(0..self.generators.len()));
        let mut turn = 0;
        while self.room() > 0 && !active.is_empty() {
            let (index, step) = (active[turn % active.len()], wanted - self.room());
            let (generator, Sizes { least, largest, .. }) = (&self.generators[index], self.sizes[index]);
            let size = match self.vetoes_in_row[index] {
                0 => largest - (largest - (least + 1).min(largest)) * step / wanted.max(4),
                // The solution may fail every problem of that size.
                _ => self.searches[index].rng.between(least + 1, largest),
            };
            let has_moves = |candidate: &MadeUpProblem| candidate.count(Measure::Length) > 0;
            let sizes = [size, size.div_ceil(2).max(least), largest, self.sizes[index].small];
            let drawn = sizes
                .into_iter()
                .find_map(|size| self.best_draw(index, |rng| Some(generator.parts.drawn(size, rng)), has_moves));
            let Some(mut catcher) = drawn.filter(|_| self.vetoes_in_row[index] < MOST_VETOED) else {
                active.retain(|&other| other != index);
                continue;
            };
            let uncaught = &self.uncaught(index, Mutant::is_slip) & &self.searches[index].catchable;
            let search = &mut self.searches[index];
            search.allow(8);
            catcher.caught = &catcher.caught & &uncaught;
            if step > 0 && catcher.caught.is_empty() && !uncaught.is_empty() && self.sizes[index].small <= largest {
                catcher = search.best_known(&uncaught).unwrap_or(catcher);
            }
            let catcher = search.improved(catcher, &uncaught, has_moves);
            self.add(index, Purpose::Ordinary, catcher);
            turn += 1;
        }
    }

    /// Of some usable draws, that which catches the most uncaught mutants, and then that with the longest path and
    /// search.
    fn best_draw(
        &mut self,
        index: usize,
        draw: impl Fn(&mut SeededRng) -> Option<ProblemParts>,
        is_usable: impl Fn(&MadeUpProblem) -> bool,
    ) -> Option<CatchingProblem<'m>> {
        let uncaught = &self.uncaught(index, |_| true) & &self.searches[index].catchable;
        let (search, mut drawn) = (&mut self.searches[index], Vec::new());
        search.allow(8);
        for _ in 0..MOST_DRAWS {
            if drawn.len() == CHOICES || (search.budget.left() == 0 && (!drawn.is_empty() || search.is_long_overdue()))
            {
                break;
            }
            let candidate = draw(&mut search.rng).and_then(|parts| search.candidate(parts)).filter(&is_usable);
            drawn.extend(candidate.and_then(|candidate| search.judge(candidate, &uncaught, 0)));
        }
        drawn.into_iter().max_by_key(|catcher| {
            (
                catcher.caught.len(),
                catcher.candidate.count(Measure::Length) + catcher.candidate.count(Measure::Expanded),
            )
        })
    }
}

/// Where cases are sent together, a program has to begin each afresh, which a case alone would not test.
fn with_more_cases<'m>(
    first: MadeUpProblem<'m>,
    case: MadeUpCase,
    size: usize,
    rng: &mut SeededRng,
) -> (Vec<MadeUpProblem<'m>>, Vec<MadeUpCase>) {
    let (generator, first_parts, mut budget) =
        (first.generator, first.parts.clone(), Budget::new(PATIENCE, Limits::default()));
    let (mut candidates, mut cases) = (vec![first], vec![case]);
    for attempt in 0..MOST_DRAWS / 4 {
        if cases.len() >= generator.cases || budget.left() == 0 {
            break;
        }
        let parts = if attempt % 2 == 0 { first_parts.drawn(size, rng) } else { first_parts.changed(rng) };
        let Some(other) =
            MadeUpProblem::new(generator, parts, &mut budget).filter(|other| !other.run.problem.starts_at_goal())
        else {
            continue;
        };
        let Some(FairProblem { case, .. }) = other.fair(&mut budget) else { continue };
        let together = [&cases[..], &[case]].concat();
        if cases.iter().all(|known| known.lines != together[cases.len()].lines)
            && generator.shared.compiled("together", &together).is_some()
        {
            cases = together;
            candidates.push(other);
        }
    }
    (candidates, cases)
}

/// A problem with a path, of about `size`, whose answer is hard to guess. Nothing is looked for, so this is quick.
pub fn ordinary_problem<'m>(
    generator: &'m ProblemGenerator,
    size: usize,
    taken: &[u64],
    rng: &mut SeededRng,
) -> Option<(MadeUpProblem<'m>, FairProblem)> {
    let (mut budget, mut drawn) = (Budget::new(4 * PATIENCE, Limits::default()), Vec::new());
    for attempt in 0..MOST_DRAWS {
        let size = if attempt < MOST_DRAWS / 2 {
            size
        } else {
            rng.between(generator.sizes(None).least, size.max(generator.sizes(None).small))
        };
        let candidate = MadeUpProblem::new(generator, generator.parts.drawn(size, rng), &mut budget);
        let candidate = candidate.filter(|candidate| candidate.count(Measure::Length) > 0);
        drawn.extend(candidate.and_then(|candidate| Some((candidate.fair(&mut budget)?, candidate))));
        if budget.left() == 0 || drawn.iter().filter(|(fair, _)| !taken.contains(&fair.fingerprint)).count() == 3 {
            break;
        }
    }
    let best = drawn
        .into_iter()
        .max_by_key(|(fair, candidate)| (!taken.contains(&fair.fingerprint), candidate.count(Measure::Length)));
    best.map(|(fair, candidate)| (candidate, fair))
}
