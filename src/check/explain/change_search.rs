//! Looks for the smallest changes that mend a file's failing runs, within one budget for the file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::{Budget, TrialResult};
use super::explanation::{ChangeEffect, Coverage, Explanation, FittingChange};
use super::rivals::{Change, Rivals};
use crate::check::compile::{Patch, RunSpec};
use crate::check::model::Run;
use crate::lang::syntax::{Block, Setting};
use crate::solve::search::Limits;

/// The work that may go into learning what one change does to the other runs.
const WORK_PER_EFFECT: u64 = Budget::SECOND / 16;

/// A run that was checked to its end.
pub struct CheckedRun<'a> {
    pub spec: &'a RunSpec,
    pub run: &'a Run,
    pub passes: bool,
    /// What checking it took.
    pub work: u64,
}

/// A key that tells lists of patches apart by their addresses. Rivals with one line share their setting.
type PatchesId = Vec<(*const Block, *const Setting)>;

fn id_of(patches: &[Patch]) -> PatchesId {
    patches.iter().map(|patch| (Arc::as_ptr(&patch.block), Arc::as_ptr(&patch.setting))).collect()
}

/// The search for changes that mend one file's failing runs, with what it has learnt so far.
struct ChangeSearch<'a> {
    runs: &'a [CheckedRun<'a>],
    /// The runs that take in each block.
    runs_using: FxHashMap<*const Block, Vec<usize>>,
    budget: Budget,
    rivals: Rivals,
    /// The trials that were decided, by the index of the run.
    trials: FxHashMap<(usize, PatchesId), TrialResult>,
    effects: FxHashMap<PatchesId, ChangeEffect>,
}

/// An explanation for each run that does not pass.
pub fn explain(runs: &[CheckedRun], limits: Limits) -> Vec<Option<Explanation>> {
    let mut runs_using: FxHashMap<*const Block, Vec<usize>> = FxHashMap::default();
    for (index, checked) in runs.iter().enumerate() {
        checked.spec.layers.iter().for_each(|layer| runs_using.entry(Arc::as_ptr(layer)).or_default().push(index));
    }
    let mut search = ChangeSearch {
        runs,
        runs_using,
        budget: Budget::new(Budget::SECOND, limits),
        rivals: Rivals::default(),
        trials: FxHashMap::default(),
        effects: FxHashMap::default(),
    };
    // Every run gets its single changes before any gets pairs, which are thirty times as many.
    let mut explanations: Vec<Option<Explanation>> = runs.iter().map(|_| None).collect();
    let mut unexplained = Vec::new();
    for index in (0..runs.len()).filter(|&index| !runs[index].passes) {
        let (explanation, undecided) = search.try_singles(index);
        if explanation.fits.is_empty() {
            unexplained.push((index, explanation, undecided));
        } else {
            explanations[index] = Some(explanation);
        }
    }
    let mut known_pairs: Vec<Change> = Vec::new();
    for (index, mut explanation, undecided) in unexplained {
        search.try_pairs(index, &mut explanation, &undecided, &mut known_pairs);
        explanations[index] = Some(explanation);
    }
    explanations
}

impl ChangeSearch<'_> {
    /// How the run at `index` comes out under `patches`, with at most `most` work.
    fn trial(&mut self, index: usize, patches: &[Patch], most: u64) -> TrialResult {
        let key = (index, id_of(patches));
        if let Some(&known) = self.trials.get(&key) {
            return known;
        }
        let trial = self.budget.trial(self.runs[index].spec, patches, most);
        if trial != TrialResult::Undecided {
            self.trials.insert(key, trial);
        }
        trial
    }

    fn ample_work(&self, index: usize) -> u64 {
        Budget::ample(self.runs[index].run, self.runs[index].work)
    }

    /// Tries `changes` in order. Returns those that fit, and those that were not decided.
    fn try_all(&mut self, index: usize, changes: Vec<Change>, most: u64) -> (Vec<Change>, Vec<Change>) {
        let (mut fitting, mut undecided) = (Vec::new(), Vec::new());
        for change in changes {
            match self.trial(index, &change.patches(self.runs[index].spec), most) {
                TrialResult::Passes => fitting.push(change),
                TrialResult::Undecided => undecided.push(change),
                TrialResult::Fails => {}
            }
        }
        (fitting, undecided)
    }

    /// Tries each rival alone. Also returns the changes that were not decided.
    fn try_singles(&mut self, index: usize) -> (Explanation, Vec<Change>) {
        if self.budget.left() == 0 {
            return (Explanation::default(), Vec::new());
        }
        let singles = self.rivals.singles(self.runs[index].run);
        self.budget.spend(10 * singles.len() as u64);
        let mut conventions: Vec<_> = singles.iter().map(|change| change.0[0].convention).collect();
        conventions.dedup();
        // A first round with little work keeps slow rivals from using up what quick ones need.
        let (listed, ample) = (singles.len(), self.ample_work(index).min(Budget::SECOND / 4));
        let quick = ample.min((3 * self.runs[index].work).max(Budget::SECOND / 100));
        let (mut fitting, mut undecided, mut given) = (Vec::new(), singles.clone(), 0);
        for (most, is_last_resort) in [(quick, false), (ample, false), (Budget::SECOND / 24, true)] {
            if most > given && (fitting.is_empty() || !is_last_resort) {
                let more;
                (more, undecided) = self.try_all(index, undecided, most);
                fitting.extend(more);
                given = most;
            }
        }
        fitting
            .sort_by_cached_key(|fit: &Change| singles.iter().position(|single| single.0[0].line() == fit.0[0].line()));
        let singles = Coverage { decided: listed - undecided.len(), listed };
        (Explanation { fits: self.ranked(index, fitting), conventions, singles, pairs: Coverage::default() }, undecided)
    }

    /// Tries two rivals at once. `slow` are the singles that were not decided, and `known` gathers the pairs that
    /// mended every failing run.
    fn try_pairs(&mut self, index: usize, explanation: &mut Explanation, slow: &[Change], known: &mut Vec<Change>) {
        if self.budget.left() == 0 {
            return;
        }
        let singles = self.rivals.singles(self.runs[index].run);
        let pairs = self.rivals.pairs(&singles);
        let (listed, most) = (pairs.len(), self.ample_work(index).min(Budget::SECOND / 8));
        self.budget.spend(5 * listed as u64);
        let is_same =
            |a: &Change, b: &Change| a.0.iter().map(|rival| rival.line()).eq(b.0.iter().map(|rival| rival.line()));
        // A pair that mended every failing run leaves nothing better to find.
        let proven = pairs.iter().filter(|pair| known.iter().any(|other| is_same(pair, other))).cloned().collect();
        let (mut fitting, mut undecided) = (self.try_all(index, proven, most).0, Vec::new());
        if fitting.is_empty() {
            // A change that was slow alone tends to be slow in every pair, so those pairs come last.
            let is_slow =
                |pair: &Change| pair.0.iter().any(|rival| slow.iter().any(|slow| slow.0[0].line() == rival.line()));
            let (later, first): (Vec<_>, Vec<_>) = pairs.into_iter().partition(is_slow);
            (fitting, undecided) = self.try_all(index, first, most);
            if fitting.is_empty() {
                let (more, also_undecided) = self.try_all(index, later, most);
                fitting = more;
                undecided.extend(also_undecided);
            }
        }
        explanation.pairs = Coverage { decided: listed - undecided.len(), listed };
        explanation.fits = self.ranked(index, fitting);
        let mends_all = |fit: &&FittingChange| fit.effect.breaks == 0 && fit.effect.mends == fit.effect.failing;
        known.extend(
            explanation.fits.iter().filter(mends_all).filter(|fit| fit.effect.mends > 1).map(|fit| fit.change.clone()),
        );
    }

    /// Each change with its effect: first those that break nothing, then those that mend most, and then the likely ones.
    fn ranked(&mut self, index: usize, fitting: Vec<Change>) -> Vec<FittingChange> {
        let spec = self.runs[index].spec;
        let fit = |change: Change| {
            let patches = change.patches(spec);
            FittingChange {
                effect: self.effect(index, &patches),
                blocks: patches.into_iter().map(|patch| patch.block).collect(),
                change,
            }
        };
        let mut fits: Vec<FittingChange> = fitting.into_iter().map(fit).collect();
        fits.sort_by_key(|FittingChange { effect, change, .. }| {
            (effect.breaks > 0, std::cmp::Reverse(effect.mends), effect.breaks, change.is_unlikely())
        });
        fits
    }

    /// What `patches`, which mend the run at `mended`, do to all the runs that they reach.
    fn effect(&mut self, mended: usize, patches: &[Patch]) -> ChangeEffect {
        if let Some(&known) = self.effects.get(&id_of(patches)) {
            return known;
        }
        let runs = self.runs;
        let mut others: Vec<usize> =
            patches.iter().flat_map(|patch| &self.runs_using[&Arc::as_ptr(&patch.block)]).copied().collect();
        others.sort_unstable();
        others.dedup();
        self.budget.spend(others.len() as u64);
        others.retain(|&other_run| {
            other_run != mended && patches.iter().any(|patch| runs[other_run].spec.is_reached_by(patch))
        });
        // Failing and passing runs take turns, so that a sample has both.
        let (mut turns, mut work_left) = ([0, 0], WORK_PER_EFFECT);
        others.sort_by_cached_key(|&other_run| {
            turns[usize::from(runs[other_run].passes)] += 1;
            turns[usize::from(runs[other_run].passes)]
        });
        let mut effect = ChangeEffect { mends: 1, failing: 1, breaks: 0, untried: others.len() };
        for other_run in others {
            let CheckedRun { run, passes, work, .. } = runs[other_run];
            let Some(rest) = work_left.checked_sub(2 * work + Budget::overhead(run)) else { break };
            work_left = rest;
            let trial = self.trial(other_run, patches, self.ample_work(other_run));
            effect.untried -= usize::from(trial != TrialResult::Undecided);
            effect.failing += usize::from(!passes && trial != TrialResult::Undecided);
            effect.mends += usize::from(!passes && trial == TrialResult::Passes);
            effect.breaks += usize::from(passes && trial == TrialResult::Fails);
        }
        *self.effects.entry(id_of(patches)).or_insert(effect)
    }
}
