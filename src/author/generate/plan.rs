//! Chooses the scenarios of a suite: those that catch rivals, then the extremes, then some of every size.

use super::counterexamples::{CatchingProblem, CaughtMutants, CounterexampleSearch, PATIENCE};
use super::generator::ProblemGenerator;
use super::problem::{FairProblem, MadeUpProblem};
use super::text::MadeUpCase;
use super::variation::ProblemParts;
use crate::base::source::wording::{quote, series_of_first};
use crate::check::explain::Budget;
use crate::check::model::Measure;
use crate::solve::search::Limits;
use crate::solve::world::made_up::{EdgeCase, SeededRng, Sizes};

/// How many draws a scenario is the best of, and how many may fail before that.
const CHOICES: usize = 10;
const MOST_DRAWS: usize = 400;
/// After so many vetoes in a row, a model gives no more catchers, or no more ordinary problems.
const MOST_VETOED_CATCHERS: usize = 5;
const MOST_VETOED: usize = 30;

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
    pub const MOST_SIZE: usize = 1000;
}

pub enum Purpose {
    Catches(Vec<String>),
    Extreme(EdgeCase),
    Ordinary,
}

pub struct PlannedScenario<'m> {
    /// The index of its model.
    pub model: usize,
    pub purpose: Purpose,
    pub cases: Vec<MadeUpCase>,
    /// By case.
    pub candidates: Vec<MadeUpProblem<'m>>,
}

/// What the scenarios of one model do.
#[derive(Default)]
pub struct MutantCoverage {
    /// Indices into the model's suspects.
    pub caught: CaughtMutants,
    /// Those that some problem catches, even if there was no room for it.
    pub catchable: CaughtMutants,
    /// Those whose answer to some problem is not known.
    pub undecided: CaughtMutants,
    pub tried: usize,
    pub extremes: Vec<EdgeCase>,
    /// Each with the reason.
    pub missing_extremes: Vec<(EdgeCase, &'static str)>,
}

pub struct SuitePlan<'m> {
    /// Fewer than were ordered, if there are not so many different ones.
    pub tests: Vec<PlannedScenario<'m>>,
    /// By model.
    pub coverage: Vec<MutantCoverage>,
    /// How many scenarios were vetoed.
    pub vetoed: usize,
}

struct Planner<'m, 'o> {
    models: &'m [ProblemGenerator],
    hunts: Vec<CounterexampleSearch<'m>>,
    sizes: Vec<Sizes>,
    order: &'o SuiteRequest<'o>,
    /// By model: the vetoes since its last scenario.
    vetoes_in_row: Vec<usize>,
    plan: SuitePlan<'m>,
}

impl Purpose {
    pub fn describe(&self) -> String {
        match self {
            Self::Catches(lines) => {
                format!("Catches {}", series_of_first(lines.iter().map(|line| quote(line)), 2, "and"))
            }
            Self::Extreme(EdgeCase::NoPath) => "There is no path".into(),
            Self::Extreme(EdgeCase::StartAtGoal) => "The start is a goal".into(),
            Self::Extreme(EdgeCase::OneRow) => "One row".into(),
            Self::Ordinary => "An ordinary problem".into(),
        }
    }
}

impl<'m> SuitePlan<'m> {
    pub fn new(models: &'m [ProblemGenerator], order: &SuiteRequest) -> Self {
        let sizes_of = |model: &ProblemGenerator| {
            let own = model.sizes(order.size);
            Sizes { largest: if order.is_small { own.small } else { own.largest }, ..own }
        };
        let sizes: Vec<Sizes> = models.iter().map(sizes_of).collect();
        let effort = order.effort / models.len() as u64;
        let hunt = |(index, model): (usize, &'m ProblemGenerator)| {
            CounterexampleSearch::new(model, &model.mutants, sizes[index], &format!("{}\n{index}", order.seed), effort)
        };
        let mut hunts: Vec<CounterexampleSearch> = models.iter().enumerate().map(hunt).collect();
        hunts.iter_mut().for_each(CounterexampleSearch::explore);
        let coverage = models.iter().map(|_| MutantCoverage::default()).collect();
        let plan = Self { tests: Vec::new(), coverage, vetoed: 0 };
        let mut planner = Planner { models, hunts, sizes, order, vetoes_in_row: vec![0; models.len()], plan };
        planner.add_catchers();
        planner.add_extremes();
        planner.add_ordinary();
        for (coverage, hunt) in planner.plan.coverage.iter_mut().zip(planner.hunts) {
            (coverage.catchable, coverage.undecided, coverage.tried) = (hunt.catchable, hunt.undecided, hunt.tried);
        }
        planner.plan
    }
}

impl<'m> Planner<'m, '_> {
    fn room(&self) -> usize {
        self.order.count - self.plan.tests.len()
    }

    fn uncaught(&self, model: usize, is_listed: Option<bool>) -> CaughtMutants {
        let mutants = self.models[model].mutants.iter().enumerate();
        let chosen =
            mutants.filter(|(_, mutant)| is_listed.is_none_or(|is_listed| mutant.convention.is_some() == is_listed));
        chosen.map(|(index, _)| index).filter(|index| !self.plan.coverage[model].caught.contains(index)).collect()
    }

    /// Returns whether it is added, and not vetoed.
    fn add(
        &mut self,
        model: usize,
        purpose: Purpose,
        CatchingProblem { candidate, fair, caught }: CatchingProblem<'m>,
    ) -> bool {
        self.hunts.iter_mut().for_each(|hunt| _ = hunt.taken.insert(fair.identity));
        let (small, rng) = (self.sizes[model].small, &mut self.hunts[model].rng);
        let (candidates, cases) = with_companions(candidate, fair.case.clone(), small, rng);
        if (self.order.is_vetoed)(&self.models[model], &cases) {
            self.plan.vetoed += 1;
            self.vetoes_in_row[model] += 1;
            return false;
        }
        self.vetoes_in_row[model] = 0;
        let candidate = &candidates[0];
        self.plan.coverage[model].caught.extend(caught);
        let (others, hunt) = (self.uncaught(model, None), &mut self.hunts[model]);
        hunt.allow(6);
        let tried = others.iter().take_while(|_| candidate.count(Measure::Expanded) < 20_000);
        let mutants: Vec<_> = tried.map(|&other| &self.models[model].mutants[other]).collect();
        let effect = |mutant: &&_| (!hunt.is_long_overdue()).then(|| candidate.effect(mutant, &mut hunt.budget));
        let effects: Vec<_> = mutants.iter().map_while(effect).collect();
        let verdicts = candidate.catches(&fair, &mutants, &effects, &mut hunt.budget).unwrap_or_default();
        let verdicts = others.into_iter().zip(verdicts);
        self.plan.coverage[model].caught.extend(verdicts.filter(|(_, fails)| *fails).map(|(other, _)| other));
        self.plan.tests.push(PlannedScenario { model, purpose, cases, candidates });
        true
    }

    fn add_catchers(&mut self) {
        let mut unfinished: std::collections::VecDeque<usize> = (0..self.models.len()).collect();
        while let Some(model) = unfinished.pop_front().filter(|_| self.room() > 0) {
            let wanted = self.uncaught(model, Some(true));
            let Some(find) = self.hunts[model].catcher(&wanted) else { continue };
            let lines = find.caught.iter().map(|&mutant| self.models[model].mutants[mutant].line().into()).collect();
            self.add(model, Purpose::Catches(lines), find);
            if self.vetoes_in_row[model] < MOST_VETOED_CATCHERS {
                unfinished.push_back(model);
            }
        }
    }

    fn add_extremes(&mut self) {
        for extreme in [EdgeCase::NoPath, EdgeCase::StartAtGoal, EdgeCase::OneRow] {
            for model in 0..self.models.len() {
                let (own, size) = (&self.models[model], self.sizes[model].small.min(self.sizes[model].largest));
                let is_one = |candidate: &MadeUpProblem| match extreme {
                    EdgeCase::NoPath => !candidate.has_path() && candidate.count(Measure::Expanded) != 1,
                    EdgeCase::StartAtGoal => candidate.run.problem.starts_at_goal(),
                    EdgeCase::OneRow => candidate.count(Measure::Length) > 0,
                };
                let outcome = match own.bounds.needs_path.filter(|_| extreme == EdgeCase::NoPath) {
                    _ if extreme == EdgeCase::OneRow && !own.has_map => continue,
                    Some(why) => Err(why),
                    None if self.room() == 0 => Err("there is no room for it"),
                    None => self
                        .best_draw(model, |rng| own.parts.extreme(extreme, size, rng), is_one)
                        .ok_or("none was found"),
                };
                match outcome.map(|find| self.add(model, Purpose::Extreme(extreme), find)) {
                    Ok(true) => self.plan.coverage[model].extremes.push(extreme),
                    Ok(false) => self.plan.coverage[model].missing_extremes.push((extreme, "`solution` vetoed it")),
                    Err(why) => self.plan.coverage[model].missing_extremes.push((extreme, why)),
                }
            }
        }
    }

    /// The sizes fall from the largest. Slips that are still loose decide between the draws.
    fn add_ordinary(&mut self) {
        let (wanted, mut live) = (self.room(), Vec::from_iter(0..self.models.len()));
        let mut turn = 0;
        while self.room() > 0 && !live.is_empty() {
            let (model, step) = (live[turn % live.len()], wanted - self.room());
            let (own, Sizes { least, largest, .. }) = (&self.models[model], self.sizes[model]);
            let size = match self.vetoes_in_row[model] {
                0 => largest - (largest - (least + 1).min(largest)) * step / wanted.max(4),
                // The solution may fail every problem of that size.
                _ => self.hunts[model].rng.between(least + 1, largest),
            };
            let is_proper = |candidate: &MadeUpProblem| candidate.count(Measure::Length) > 0;
            let sizes = [size, size.div_ceil(2).max(least), largest, self.sizes[model].small];
            let drawn = sizes
                .into_iter()
                .find_map(|size| self.best_draw(model, |rng| Some(own.parts.drawn(size, rng)), is_proper));
            let Some(mut find) = drawn.filter(|_| self.vetoes_in_row[model] < MOST_VETOED) else {
                live.retain(|&other| other != model);
                continue;
            };
            let loose = &self.uncaught(model, Some(false)) & &self.hunts[model].catchable;
            let hunt = &mut self.hunts[model];
            hunt.allow(8);
            find.caught = &find.caught & &loose;
            if step > 0 && find.caught.is_empty() && !loose.is_empty() && self.sizes[model].small <= largest {
                find = hunt.best_known(&loose).unwrap_or(find);
            }
            let find = hunt.improved(find, &loose, is_proper);
            self.add(model, Purpose::Ordinary, find);
            turn += 1;
        }
    }

    /// That which catches the most who are still loose, and then that with the longest path and search.
    fn best_draw(
        &mut self,
        model: usize,
        draw: impl Fn(&mut SeededRng) -> Option<ProblemParts>,
        is_usable: impl Fn(&MadeUpProblem) -> bool,
    ) -> Option<CatchingProblem<'m>> {
        let loose = &self.uncaught(model, None) & &self.hunts[model].catchable;
        let (hunt, mut finds) = (&mut self.hunts[model], Vec::new());
        hunt.allow(8);
        for _ in 0..MOST_DRAWS {
            if finds.len() == CHOICES || (hunt.budget.left() == 0 && (!finds.is_empty() || hunt.is_long_overdue())) {
                break;
            }
            let candidate = draw(&mut hunt.rng).and_then(|variation| hunt.candidate(variation)).filter(&is_usable);
            finds.extend(candidate.and_then(|candidate| hunt.judge(candidate, &loose, 0)));
        }
        finds.into_iter().max_by_key(|find| {
            (find.caught.len(), find.candidate.count(Measure::Length) + find.candidate.count(Measure::Expanded))
        })
    }
}

/// Where cases are sent together, a program has to begin each afresh, which a case alone would not test.
fn with_companions<'m>(
    first: MadeUpProblem<'m>,
    case: MadeUpCase,
    size: usize,
    rng: &mut SeededRng,
) -> (Vec<MadeUpProblem<'m>>, Vec<MadeUpCase>) {
    let (model, like, mut budget) = (first.model, first.variation.clone(), Budget::new(PATIENCE, Limits::default()));
    let (mut candidates, mut cases) = (vec![first], vec![case]);
    for attempt in 0..MOST_DRAWS / 4 {
        if cases.len() >= model.cases || budget.left() == 0 {
            break;
        }
        let variation = if attempt % 2 == 0 { like.drawn(size, rng) } else { like.changed(rng) };
        let Some(other) =
            MadeUpProblem::new(model, variation, &mut budget).filter(|other| !other.run.problem.starts_at_goal())
        else {
            continue;
        };
        let Some(FairProblem { case, .. }) = other.fair(&mut budget) else { continue };
        let together = [&cases[..], &[case]].concat();
        if cases.iter().all(|known| known.lines != together[cases.len()].lines)
            && model.setup.compiled("together", &together).is_some()
        {
            cases = together;
            candidates.push(other);
        }
    }
    (candidates, cases)
}

/// A problem with a path, of about `size`, whose answer is hard to guess. Nothing is looked for, so this is quick.
pub fn ordinary<'m>(
    model: &'m ProblemGenerator,
    size: usize,
    taken: &[u64],
    rng: &mut SeededRng,
) -> Option<(MadeUpProblem<'m>, FairProblem)> {
    let (mut budget, mut drawn) = (Budget::new(4 * PATIENCE, Limits::default()), Vec::new());
    for attempt in 0..MOST_DRAWS {
        let size = if attempt < MOST_DRAWS / 2 {
            size
        } else {
            rng.between(model.sizes(None).least, size.max(model.sizes(None).small))
        };
        let candidate = MadeUpProblem::new(model, model.parts.drawn(size, rng), &mut budget);
        let candidate = candidate.filter(|candidate| candidate.count(Measure::Length) > 0);
        drawn.extend(candidate.and_then(|candidate| Some((candidate.fair(&mut budget)?, candidate))));
        if budget.left() == 0 || drawn.iter().filter(|(fair, _)| !taken.contains(&fair.identity)).count() == 3 {
            break;
        }
    }
    let best = drawn
        .into_iter()
        .max_by_key(|(fair, candidate)| (!taken.contains(&fair.identity), candidate.count(Measure::Length)));
    best.map(|(fair, candidate)| (candidate, fair))
}
