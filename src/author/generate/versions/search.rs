//! Finds the versions of one question, by hill climbing from random draws.

use indexmap::IndexMap;

use super::demands::{Candidate, Demand, Judge, key_of};
use super::question::Question;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::check::compile::CompiledRun;
use crate::check::explain::Budget;
use crate::solve::search::Limits;
use crate::solve::world::made_up::SeededRng;

pub const MOST_VERSIONS: usize = 500;
/// The work after which the search for one version gives up.
const EFFORT: u64 = 4 * Budget::SECOND;
/// A draw is given up after so many changes in a row that bring it no nearer.
const PATIENCE: usize = 60;

/// The versions that were found of one scenario.
pub struct Versions<'a> {
    pub(super) question: Question<'a>,
    pub(super) found: Vec<Candidate>,
    /// If there are too few: the demands that most of the near misses failed, the hardest first.
    hard: Vec<Demand>,
}

impl<'a> Versions<'a> {
    /// `entries` are the runs of one scenario, which pass. More versions from one `seed` begin with the same ones.
    pub fn new(entries: &[&'a CompiledRun], wanted: usize, seed: &str) -> Result<Self, Diagnostic> {
        let question = Question::new(entries)?;
        let (mut judge, mut found, mut hard) = (Judge::new(&question), Vec::new(), Vec::new());
        let mut rng = SeededRng::new(&format!("{seed}\n{}", question.name));
        while found.len() < wanted && hard.is_empty() {
            match next_version(&question, &mut judge, &mut rng) {
                Ok(version) => {
                    judge.keys.insert(key_of(version.outcomes.iter()));
                    found.push(version);
                }
                Err(demands) => hard = demands,
            }
        }
        Ok(Self { question, found, hard })
    }

    pub fn name(&self) -> &str {
        self.question.name
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Says which demand was hard to meet, if fewer than `wanted` were found.
    pub fn shortfall(&self, wanted: usize) -> Option<Diagnostic> {
        let (question, name) = (&self.question, quote(self.question.name));
        let message = match self.found.len() {
            _ if self.hard.is_empty() => return None,
            0 => format!("no version of {name} was found"),
            found => format!("only {found} of the {wanted} versions of {name} were found"),
        };
        let mut error = Diagnostic::at(&question.cases[0].spec.scenario().name.span, message);
        let mut lines = Vec::new();
        for demand in &self.hard {
            error = error.note(format!("it was hard to meet the demand that {}", demand.describe(question)));
            lines.extend(if let Demand::Unstated(_, line) = demand { Some(quote(line)) } else { None });
        }
        Some(match self.hard[0] {
            _ if !lines.is_empty() => error.help(format!("add {} to the scenario", series(&lines, "and"))),
            Demand::NewKey => error.help("expect more, such as the `order`, or make the example larger"),
            _ => error.help("try another `--seed`, or an example that is larger or has a wider range of costs"),
        })
    }
}

/// The error has at least one demand.
fn next_version(question: &Question, judge: &mut Judge, rng: &mut SeededRng) -> Result<Candidate, Vec<Demand>> {
    let mut budget = Budget::new(EFFORT, Limits::default());
    let mut near_misses: Vec<Vec<(Demand, u64)>> = Vec::new();
    while budget.left() > 0 {
        // Where chance makes no fitting map, one is made by changing the example's.
        let after_example = (budget.left() < EFFORT / 2).then(|| question.parts.after_example()).flatten();
        let mut best = judge.judge(question.drawn(after_example.as_ref().unwrap_or(&question.parts), rng), &mut budget);
        let mut patience = PATIENCE;
        while !best.misses.is_empty() && patience > 0 && budget.left() > 0 {
            let other = judge.judge(best.parts.changed(rng), &mut budget);
            patience = if other.shortfall() < best.shortfall() { PATIENCE } else { patience - 1 };
            if other.shortfall() <= best.shortfall() {
                best = other;
            }
        }
        if best.misses.is_empty() {
            return Ok(best);
        }
        near_misses.push(best.misses);
    }
    Err(hardest(near_misses))
}

/// The demand that the nearest misses fail most often, and any others that they all fail.
fn hardest(mut near_misses: Vec<Vec<(Demand, u64)>>) -> Vec<Demand> {
    near_misses.sort_by_key(|misses| misses.iter().map(|(_, size)| size).sum::<u64>());
    near_misses.truncate(near_misses.len().div_ceil(4));
    let mut failures: IndexMap<&Demand, usize> = IndexMap::new();
    for (demand, _) in near_misses.iter().flatten() {
        let fails = |misses: &&Vec<(Demand, u64)>| misses.iter().any(|(other, _)| other == demand);
        failures.entry(demand).or_insert_with(|| near_misses.iter().filter(fails).count());
    }
    failures.sort_by_cached_key(|_, count| std::cmp::Reverse(*count));
    let hard =
        failures.into_iter().enumerate().filter(|(place, (_, count))| *place == 0 || *count == near_misses.len());
    hard.map(|(_, (demand, _))| demand.clone()).take(6).collect()
}
