//! Looks for small problems on which wrong programs lose marks.
//!
//! Blind draws catch most of them. For each of the others, the problem on which its search differs most is
//! changed step by step, until the difference shows in what is printed.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, Effect, Fair};
use super::model::Model;
use super::suspects::Suspect;
use super::variation::Variation;
use crate::check::explain::Budget;
use crate::solve::search::Limits;
use crate::solve::world::sketch::{Dice, Sizes};

/// The work that may go into finding even one problem.
pub(super) const PATIENCE: u64 = Budget::SECOND / 2;
const BLIND_DRAWS: usize = 150;
/// Changes that are made for one suspect before the next has its turn, and how many turns each sort gets.
const STEPS_PER_TURN: usize = 25;
const TURNS: usize = 120;
/// A suspect that there is little hope of catching gets one in so many turns.
const TURNS_PER_LONG_SHOT: usize = 8;
/// Changes that are tried to make one problem catch more.
const IMPROVEMENTS: usize = 200;
const MOST_FINDS: usize = 200;

/// Indices of suspects.
pub type Caught = BTreeSet<usize>;

/// A fair problem, and whom it is known to catch.
pub struct Find<'m> {
    pub candidate: Candidate<'m>,
    pub fair: Fair,
    pub caught: Caught,
}

pub struct Hunt<'m> {
    model: &'m Model,
    suspects: &'m [Suspect],
    sizes: Sizes,
    pub(super) dice: Dice,
    /// The work that the search may take. Each later step gets a share of that anew.
    effort: u64,
    pub(super) budget: Budget,
    finds: Vec<Variation>,
    /// Those that some problem has been seen to catch.
    pub catchable: Caught,
    /// By suspect: how much of its search has differed, and on what.
    leads: BTreeMap<usize, (usize, Variation)>,
    /// Those whose answer to some problem is not known.
    pub(super) undecided: Caught,
    /// Those whose search has differed at all.
    has_differed: BTreeSet<usize>,
    /// How many problems have been looked at.
    pub tried: usize,
    /// The identities of the problems that are in use already.
    pub(super) taken: BTreeSet<u64>,
}

impl<'m> Hunt<'m> {
    pub fn new(model: &'m Model, suspects: &'m [Suspect], sizes: Sizes, seed: &str, effort: u64) -> Self {
        Self {
            model,
            suspects,
            sizes,
            dice: Dice::new(seed),
            effort,
            budget: Budget::new(effort, Limits::default()),
            finds: Vec::new(),
            catchable: Caught::new(),
            leads: BTreeMap::new(),
            has_differed: BTreeSet::new(),
            undecided: Caught::new(),
            tried: 0,
            taken: BTreeSet::new(),
        }
    }

    /// Begins a step that may take one in `share` parts of the effort.
    pub(super) fn allow(&mut self, share: u64) {
        self.budget = Budget::new(self.effort / share, Limits::default());
    }

    /// Where every search is slow, even one problem cannot be tried on all the suspects.
    pub(super) fn is_long_overdue(&self) -> bool {
        self.budget.overdraft() > PATIENCE
    }

    pub(super) fn candidate(&mut self, variation: Variation) -> Option<Candidate<'m>> {
        let candidate = Candidate::new(self.model, variation, &mut self.budget)?;
        self.tried += 1;
        Some(candidate)
    }

    /// As `candidate`, but one that takes some searching.
    fn proper(&mut self, variation: Variation) -> Option<Candidate<'m>> {
        self.candidate(variation).filter(|candidate| !candidate.run.problem.starts_at_goal())
    }

    fn small_draw(&mut self) -> Variation {
        let Sizes { least, small, .. } = self.sizes;
        let size = self.dice.between(least + 1, small).max(self.dice.between(least + 1, small));
        self.model.parts.drawn(size, &mut self.dice)
    }

    /// Which of `wanted` it catches. `None` if it is not fair, or cannot catch at `least` so many.
    pub(super) fn judge(&mut self, candidate: Candidate<'m>, wanted: &Caught, least: usize) -> Option<Find<'m>> {
        let (mut printing, mut effects) = (Vec::new(), Vec::new());
        for (looked_at, &suspect) in wanted.iter().enumerate() {
            (printing.len() + wanted.len() - looked_at >= least).then_some(())?;
            if self.is_long_overdue() {
                break;
            }
            match candidate.effect(&self.suspects[suspect], &mut self.budget) {
                Effect::Hidden(closeness) => self.follow(suspect, closeness, &candidate),
                Effect::Unknown => _ = self.undecided.insert(suspect),
                printed => {
                    printing.push(suspect);
                    effects.push(printed);
                }
            }
        }
        (printing.len() >= least).then_some(())?;
        let fair = candidate.fair(&mut self.budget).filter(|fair| !self.taken.contains(&fair.identity))?;
        let suspects: Vec<&Suspect> = printing.iter().map(|&suspect| &self.suspects[suspect]).collect();
        let verdicts = printing.into_iter().zip(candidate.catches(&fair, &suspects, &effects, &mut self.budget)?);
        let (caught, missed): (Vec<_>, Vec<_>) = verdicts.partition(|(_, fails)| *fails);
        missed.into_iter().for_each(|(suspect, _)| self.follow(suspect, Effect::NEARLY, &candidate));
        let caught: Caught = caught.into_iter().map(|(suspect, _)| suspect).collect();
        if !caught.is_subset(&self.catchable) && self.finds.len() < MOST_FINDS {
            self.finds.push(candidate.variation.clone());
            self.catchable.extend(&caught);
        }
        (caught.len() >= least).then_some(Find { candidate, fair, caught })
    }

    fn follow(&mut self, suspect: usize, closeness: usize, candidate: &Candidate) {
        self.has_differed.extend((closeness > 0).then_some(suspect));
        if self.leads.get(&suspect).is_none_or(|(best, _)| closeness >= *best) {
            self.leads.insert(suspect, (closeness, candidate.variation.clone()));
        }
    }

    fn open(&self) -> Caught {
        (0..self.suspects.len()).filter(|suspect| !self.catchable.contains(suspect)).collect()
    }

    /// Finds out who can be caught.
    pub fn explore(&mut self) {
        self.allow(3);
        for _ in 0..BLIND_DRAWS {
            let (open, draw) = (self.open(), self.small_draw());
            if !open.is_empty() && self.budget.left() > 0 {
                self.proper(draw).and_then(|candidate| self.judge(candidate, &open, 1));
            }
        }
        self.allow(1);
        let (suspects, sorts) = (self.suspects, self.suspects.iter().map(Suspect::sort).collect::<BTreeSet<_>>());
        for (turn, sort) in (0..TURNS).flat_map(|turn| sorts.iter().map(move |sort| (turn, sort))) {
            let has_turn = |suspect: &usize| {
                let is_promising = self.has_differed.contains(suspect) && !suspects[*suspect].is_unlikely;
                suspects[*suspect].sort() == *sort && (is_promising || turn % TURNS_PER_LONG_SHOT == 0)
            };
            let open: Vec<usize> = self.open().into_iter().filter(has_turn).collect();
            if let Some(&suspect) = self.dice.pick(&open).filter(|_| self.budget.left() > 0) {
                self.pursue(suspect);
            }
        }
    }

    fn pursue(&mut self, suspect: usize) {
        // A lead may be a dead end.
        if self.dice.one_in(3) {
            self.leads.remove(&suspect);
        }
        for _ in 0..STEPS_PER_TURN {
            let variation = match self.leads.get(&suspect) {
                Some((closeness, lead)) if *closeness > 0 || !self.dice.one_in(3) => lead.changed(&mut self.dice),
                _ => self.small_draw(),
            };
            if let Some(find) = self.proper(variation).and_then(|candidate| self.judge(candidate, &[suspect].into(), 1))
            {
                self.judge(find.candidate, &self.open(), 1);
                return;
            }
        }
    }

    /// Of the problems that have been found and some new ones, that which catches the most of `wanted`.
    pub(super) fn best_known(&mut self, wanted: &Caught) -> Option<Find<'m>> {
        let mut best: Option<Find> = None;
        for index in 0..self.finds.len() + 20 {
            let least = best.as_ref().map_or(1, |best| best.caught.len() + 1);
            let variation = self.finds.get(index).cloned().unwrap_or_else(|| self.small_draw());
            if least <= wanted.len() && ((best.is_none() && !self.is_long_overdue()) || self.budget.left() > 0) {
                best = self.proper(variation).and_then(|candidate| self.judge(candidate, wanted, least)).or(best);
            }
        }
        best
    }

    /// Changes `find` so that it catches more of `wanted`. A change that loses nothing is kept too, to get further.
    pub(super) fn improved(
        &mut self,
        mut find: Find<'m>,
        wanted: &Caught,
        is_usable: impl Fn(&Candidate) -> bool,
    ) -> Find<'m> {
        let mut wandering = find.candidate.variation.clone();
        for _ in 0..IMPROVEMENTS {
            if find.caught.len() == wanted.len() || self.budget.left() == 0 {
                break;
            }
            let changed = wandering.changed(&mut self.dice);
            let other =
                self.proper(changed).filter(&is_usable).and_then(|other| self.judge(other, wanted, find.caught.len()));
            if let Some(other) = other {
                wandering = other.candidate.variation.clone();
                find = if other.caught.len() > find.caught.len() { other } else { find };
            }
        }
        find
    }

    /// A small problem that catches as many of `wanted` as it can, if any can be caught.
    pub fn catcher(&mut self, wanted: &Caught) -> Option<Find<'m>> {
        let wanted: Caught = wanted.intersection(&self.catchable).copied().collect();
        self.allow(6);
        let best = self.best_known(&wanted)?;
        self.allow(6);
        let find = self.improved(best, &wanted, |_| true);
        self.allow(4);
        let caught = find.caught.clone();
        let still_catches = |hunt: &mut Self, smaller: Candidate<'m>| {
            (!smaller.run.problem.starts_at_goal()).then(|| hunt.judge(smaller, &caught, caught.len()))?
        };
        let find = Candidate::shrink(find, self, |find| &find.candidate, |hunt| hunt.budget.left() > 0, still_catches);
        self.taken.insert(find.fair.identity);
        Some(find)
    }
}
