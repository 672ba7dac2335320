//! All that is known about making up problems for one family of runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::family::RulesId;
use super::kinds::ExpectationKinds;
use super::mutants::Mutant;
use super::problem_parts::ProblemParts;
use super::text::SharedSettings;
use crate::check::evaluate::AcceptedPaths;
use crate::check::explain::Convention;
use crate::check::model::Measure;
use crate::lang::syntax::{Key, Setting};
use crate::solve::world::made_up::{HeuristicGuarantee, Sizes};

/// No part of a made-up problem is larger than this.
pub(super) const MOST_SIZE: usize = 1000;

/// A source of made-up problems that are like one family of example runs, with the mutants that they should catch.
pub struct ProblemGenerator {
    /// The name of its first example.
    pub name: String,
    pub rules: RulesId,
    pub shared: SharedSettings,
    /// The parts of the example that vary. New problems are drawn from these.
    pub(super) parts: ProblemParts,
    pub kinds: ExpectationKinds,
    /// What stays as the example has it, and why.
    pub fixed: Vec<String>,
    /// The wrong programs.
    pub mutants: Vec<Mutant>,
    /// Rivals that are right too, as nothing but the best cost is expected.
    pub harmless: Vec<Mutant>,
    /// Programs that must pass, although they differ from the search.
    pub(super) allowed: Vec<Mutant>,
    /// Which paths the example accepts, if every problem with a path accepts the same. It takes long to find out.
    pub(super) accepted_paths: Option<AcceptedPaths>,
    /// If programs may break ties as they like: the opposite of the search's own way.
    pub(super) other_ties: Option<Arc<Setting>>,
    /// The conventions that the example leaves at their defaults.
    pub unstated: Vec<Convention>,
    /// Under `UnstatedPolicy::Refused`: those on which a graded count, order or trace depends, each with its default's
    /// line.
    pub to_be_stated: Vec<(Convention, String)>,
    pub(super) bounds: ProblemLimits,
    /// What a program prints.
    pub(super) printed: BTreeSet<Measure>,
    /// The fingerprints of what the written runs send. A made-up problem is none of those.
    pub(super) known: Arc<BTreeSet<u64>>,
    /// Whether a program is sent anything.
    pub is_sent: bool,
    /// How many cases are sent together.
    pub(super) cases: usize,
    pub(super) has_map: bool,
}

/// The limits that a made-up problem has to keep to, so that it asks no more of a program than the examples do.
pub(super) struct ProblemLimits {
    /// What must be true of its heuristic.
    pub guarantee: HeuristicGuarantee,
    /// The most starts, goals, expansions and warnings that it may have.
    pub starts: usize,
    pub goals: usize,
    pub expanded: usize,
    pub warnings: usize,
    /// Texts that stay on the start or the goal.
    pub badges: Vec<(Key, String)>,
    /// Why it must have a path, if it must.
    pub needs_path: Option<&'static str>,
}

impl ProblemGenerator {
    /// The sizes to draw problems at. Under `--size`, a problem is as large as that and no larger.
    pub fn sizes(&self, size: Option<usize>) -> Sizes {
        let natural = self.parts.sizes().unwrap_or(Sizes { least: 1, small: 1, largest: 1 });
        let largest = size.unwrap_or(natural.largest.min(MOST_SIZE)).max(natural.least);
        Sizes {
            least: natural.least,
            small: if size.is_some() { natural.small.min(largest) } else { natural.small },
            largest,
        }
    }

    /// The ranges of the numbers that vary, in words.
    pub fn ranges(&self) -> impl Iterator<Item = String> {
        self.parts.0.iter().filter_map(|part| part.range())
    }

    pub fn has_sizes(&self) -> bool {
        self.parts.sizes().is_some()
    }

    /// Lets searches grow with a size that is asked for.
    pub fn allow_size(&mut self, size: usize) {
        let natural = self.parts.sizes().map_or(size, |sizes| sizes.largest);
        if size > natural {
            self.bounds.expanded =
                self.bounds.expanded.max(size * size).saturating_mul(size.div_ceil(natural)).min(1 << 21);
        }
    }
}
