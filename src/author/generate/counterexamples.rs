//! Looks for small problems on which wrong programs lose marks.
//!
//! Blind draws catch most of them. For each of the others, the problem on which its search differs most is
//! changed step by step, until the difference shows in what is printed.

use std::collections::{BTreeMap, BTreeSet};

use super::fingerprint::hash;
use super::generator::ProblemGenerator;
use super::mutants::Mutant;
use super::problem::{FairProblem, MadeUpProblem, MutantEffect};
use super::problem_parts::ProblemParts;
use crate::check::explain::Budget;
use crate::solve::search::Limits;
use crate::solve::world::made_up::{SeededRng, Sizes};

/// The work that may go into finding even one problem.
pub(super) const PATIENCE: u64 = Budget::SECOND / 2;
const BLIND_DRAWS: usize = 150;
/// Changes that are made for one mutant before the next has its turn, and how many turns each kind gets.
const STEPS_PER_TURN: usize = 25;
const TURNS: usize = 120;
/// A mutant that there is little hope of catching gets one in so many turns.
const TURNS_PER_LONG_SHOT: usize = 8;
/// A mistake that many students make gets so many turns at once.
const TURNS_OF_USUAL_MISTAKE: usize = 4;
/// Changes that are tried to make one problem catch more.
const IMPROVEMENTS: usize = 200;
const MOST_KNOWN: usize = 200;

/// A set of mutants, each as its index in the list that is being tried.
pub type CaughtMutants = BTreeSet<usize>;

/// A fair problem, with the mutants that are known to lose marks on it.
pub struct CatchingProblem<'m> {
    pub candidate: MadeUpProblem<'m>,
    pub fair: FairProblem,
    pub caught: CaughtMutants,
}

/// What came of trying a problem on one mutant that it did not catch.
#[derive(Clone, Copy)]
struct Miss {
    work: u64,
    /// What it added to the count of problems that have been looked at.
    tried: usize,
    closeness: Option<usize>,
}

/// A random search for problems on which mutants lose marks.
pub struct CounterexampleSearch<'m> {
    generator: &'m ProblemGenerator,
    mutants: &'m [Mutant],
    sizes: Sizes,
    pub(super) rng: SeededRng,
    /// The work that the search may take. Each later step gets a share of that anew.
    effort: u64,
    pub(super) budget: Budget,
    /// Each problem that was the first to catch some mutant.
    known_catchers: Vec<ProblemParts>,
    /// The mutants that some problem has been seen to catch.
    pub catchable: CaughtMutants,
    /// By mutant: the most that its search has differed without losing marks, and on which problem.
    near_misses: BTreeMap<usize, (usize, ProblemParts)>,
    /// How close the latest miss was.
    last_closeness: Option<usize>,
    /// The misses of hill climbing, by the hash of the problem's text and by mutant.
    misses: BTreeMap<(u64, usize), Miss>,
    /// The mutants whose answer to some problem is not known.
    pub(super) undecided: CaughtMutants,
    /// The mutants whose search has differed at all.
    has_differed: BTreeSet<usize>,
    /// How many problems have been looked at.
    pub tried: usize,
    /// The fingerprints of the problems that are in use already.
    pub(super) taken: BTreeSet<u64>,
}

impl<'m> CounterexampleSearch<'m> {
    pub fn new(generator: &'m ProblemGenerator, mutants: &'m [Mutant], sizes: Sizes, seed: &str, effort: u64) -> Self {
        Self {
            generator,
            mutants,
            sizes,
            rng: SeededRng::new(seed),
            effort,
            budget: Budget::new(effort, Limits::default()),
            known_catchers: Vec::new(),
            catchable: CaughtMutants::new(),
            near_misses: BTreeMap::new(),
            last_closeness: None,
            misses: BTreeMap::new(),
            has_differed: BTreeSet::new(),
            undecided: CaughtMutants::new(),
            tried: 0,
            taken: BTreeSet::new(),
        }
    }

    /// Begins a step that may take one in `share` parts of the effort.
    pub(super) fn allow(&mut self, share: u64) {
        self.budget = Budget::new(self.effort / share, Limits::default());
    }

    /// Where every search is slow, even one problem cannot be tried on all the mutants.
    pub(super) fn is_long_overdue(&self) -> bool {
        self.budget.overdraft() > PATIENCE
    }

    pub(super) fn candidate(&mut self, parts: ProblemParts) -> Option<MadeUpProblem<'m>> {
        let candidate = MadeUpProblem::new(self.generator, parts, &mut self.budget)?;
        self.tried += 1;
        Some(candidate)
    }

    /// As `candidate`, but one that takes some searching.
    fn nontrivial(&mut self, parts: ProblemParts) -> Option<MadeUpProblem<'m>> {
        self.candidate(parts).filter(|candidate| !candidate.run.problem.starts_at_goal())
    }

    fn small_draw(&mut self) -> ProblemParts {
        let Sizes { least, small, .. } = self.sizes;
        let size = self.rng.between(least + 1, small).max(self.rng.between(least + 1, small));
        self.generator.parts.drawn(size, &mut self.rng)
    }

    /// Which of `wanted` it catches. `None` if it is not fair, or catches fewer than `least`.
    pub(super) fn judge(
        &mut self,
        candidate: MadeUpProblem<'m>,
        wanted: &CaughtMutants,
        least: usize,
    ) -> Option<CatchingProblem<'m>> {
        let (mut printing, mut effects) = (Vec::new(), Vec::new());
        for (looked_at, &mutant) in wanted.iter().enumerate() {
            if printing.len() + wanted.len() - looked_at < least {
                return None;
            }
            if self.is_long_overdue() {
                break;
            }
            match candidate.effect(&self.mutants[mutant], &mut self.budget) {
                MutantEffect::Hidden(closeness) => self.note_near_miss(mutant, closeness, &candidate.parts),
                MutantEffect::Unknown => _ = self.undecided.insert(mutant),
                printed => {
                    printing.push(mutant);
                    effects.push(printed);
                }
            }
        }
        if printing.len() < least {
            return None;
        }
        let fair = candidate.fair(&mut self.budget).filter(|fair| !self.taken.contains(&fair.fingerprint))?;
        let mutants: Vec<&Mutant> = printing.iter().map(|&mutant| &self.mutants[mutant]).collect();
        let verdicts = candidate.catches(&fair, &mutants, &effects, &mut self.budget)?;
        let mut caught = CaughtMutants::new();
        for (mutant, fails) in printing.into_iter().zip(verdicts) {
            if fails {
                caught.insert(mutant);
            } else {
                self.note_near_miss(mutant, MutantEffect::NEARLY, &candidate.parts);
            }
        }
        if !caught.is_subset(&self.catchable) && self.known_catchers.len() < MOST_KNOWN {
            self.known_catchers.push(candidate.parts.clone());
            self.catchable.extend(&caught);
        }
        (caught.len() >= least).then_some(CatchingProblem { candidate, fair, caught })
    }

    fn note_near_miss(&mut self, mutant: usize, closeness: usize, parts: &ProblemParts) {
        self.last_closeness = Some(closeness);
        if closeness > 0 {
            self.has_differed.insert(mutant);
        }
        if self.near_misses.get(&mutant).is_none_or(|(best, _)| closeness >= *best) {
            self.near_misses.insert(mutant, (closeness, parts.clone()));
        }
    }

    fn uncaught(&self) -> CaughtMutants {
        (0..self.mutants.len()).filter(|mutant| !self.catchable.contains(mutant)).collect()
    }

    /// Finds out which mutants can be caught.
    pub fn explore(&mut self) {
        self.allow(3);
        for _ in 0..BLIND_DRAWS {
            let (uncaught, draw) = (self.uncaught(), self.small_draw());
            if !uncaught.is_empty() && self.budget.left() > 0 {
                self.nontrivial(draw).and_then(|candidate| self.judge(candidate, &uncaught, 1));
            }
        }
        self.allow(1);
        let (mutants, kinds) = (self.mutants, self.mutants.iter().map(Mutant::kind).collect::<BTreeSet<_>>());
        for (turn, kind) in (0..TURNS).flat_map(|turn| kinds.iter().map(move |kind| (turn, kind))) {
            let has_turn = |mutant: &usize| {
                let is_promising = self.has_differed.contains(mutant) && !mutants[*mutant].is_unlikely;
                mutants[*mutant].kind() == *kind && (is_promising || turn % TURNS_PER_LONG_SHOT == 0)
            };
            let uncaught: Vec<usize> = self.uncaught().into_iter().filter(has_turn).collect();
            let Some(&mutant) = self.rng.pick(&uncaught) else { continue };
            for _ in 0..if mutants[mutant].is_usual() { TURNS_OF_USUAL_MISTAKE } else { 1 } {
                if self.budget.left() > 0 && !self.catchable.contains(&mutant) {
                    self.hill_climb(mutant);
                }
            }
        }
    }

    /// One turn for `mutant`: changes its nearest miss step by step, until a problem catches it.
    fn hill_climb(&mut self, mutant: usize) {
        // A near miss may be a dead end.
        if self.rng.one_in(3) {
            self.near_misses.remove(&mutant);
        }
        for _ in 0..STEPS_PER_TURN {
            let parts = match self.near_misses.get(&mutant) {
                Some((closeness, parts)) if *closeness > 0 || !self.rng.one_in(3) => parts.changed(&mut self.rng),
                _ => self.small_draw(),
            };
            if let Some(catcher) = self.try_on(parts, mutant) {
                self.judge(catcher.candidate, &self.uncaught(), 1);
                return;
            }
        }
    }

    /// The problem, if it catches `mutant`. Small problems come up again and again, so a known miss is only charged for.
    fn try_on(&mut self, parts: ProblemParts, mutant: usize) -> Option<CatchingProblem<'m>> {
        let (key, left, tried) = ((hash(parts.lines()), mutant), self.budget.left(), self.tried);
        if let Some(&miss) = self.misses.get(&key).filter(|miss| miss.work < left) {
            self.budget.spend(miss.work);
            self.tried += miss.tried;
            self.note_near_miss(mutant, miss.closeness?, &parts);
            return None;
        }
        self.last_closeness = None;
        let catcher = self.nontrivial(parts).and_then(|candidate| self.judge(candidate, &[mutant].into(), 1));
        if catcher.is_none() && self.budget.left() > 0 {
            let (work, tried) = (left - self.budget.left(), self.tried - tried);
            self.misses.insert(key, Miss { work, tried, closeness: self.last_closeness });
        }
        catcher
    }

    /// Of the problems that have been found and some new ones, that which catches the most of `wanted`.
    pub(super) fn best_known(&mut self, wanted: &CaughtMutants) -> Option<CatchingProblem<'m>> {
        let mut best: Option<CatchingProblem> = None;
        for index in 0..self.known_catchers.len() + 20 {
            let least = best.as_ref().map_or(1, |best| best.caught.len() + 1);
            let parts = self.known_catchers.get(index).cloned().unwrap_or_else(|| self.small_draw());
            if least <= wanted.len() && ((best.is_none() && !self.is_long_overdue()) || self.budget.left() > 0) {
                best = self.nontrivial(parts).and_then(|candidate| self.judge(candidate, wanted, least)).or(best);
            }
        }
        best
    }

    /// Changes `catcher` so that it catches more of `wanted`. A change that loses nothing is kept too, to get further.
    pub(super) fn improved(
        &mut self,
        mut catcher: CatchingProblem<'m>,
        wanted: &CaughtMutants,
        is_usable: impl Fn(&MadeUpProblem) -> bool,
    ) -> CatchingProblem<'m> {
        let mut current = catcher.candidate.parts.clone();
        for _ in 0..IMPROVEMENTS {
            if catcher.caught.len() == wanted.len() || self.budget.left() == 0 {
                break;
            }
            let changed = current.changed(&mut self.rng);
            let other = self
                .nontrivial(changed)
                .filter(&is_usable)
                .and_then(|other| self.judge(other, wanted, catcher.caught.len()));
            if let Some(other) = other {
                current = other.candidate.parts.clone();
                catcher = if other.caught.len() > catcher.caught.len() { other } else { catcher };
            }
        }
        catcher
    }

    /// A small problem that catches as many of `wanted` as it can, if any can be caught.
    pub fn catcher(&mut self, wanted: &CaughtMutants) -> Option<CatchingProblem<'m>> {
        let wanted: CaughtMutants = wanted.intersection(&self.catchable).copied().collect();
        self.allow(6);
        let best = self.best_known(&wanted)?;
        self.allow(6);
        let catcher = self.improved(best, &wanted, |_| true);
        self.allow(4);
        let caught = catcher.caught.clone();
        let still_catches = |search: &mut Self, smaller: MadeUpProblem<'m>| {
            (!smaller.run.problem.starts_at_goal()).then(|| search.judge(smaller, &caught, caught.len()))?
        };
        let catcher = MadeUpProblem::shrink(
            catcher,
            self,
            |catcher| &catcher.candidate,
            |search| search.budget.left() > 0,
            still_catches,
        );
        self.taken.insert(catcher.fair.fingerprint);
        Some(catcher)
    }
}
