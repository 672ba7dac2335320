//! Small scenarios that tell a rule from its untested rivals.

use std::cell::OnceCell;

use super::audited_run::AuditedRun;
use crate::author::generate::{
    CounterexampleSearch, Mutant, ProblemGenerator, UnstatedPolicy, Visibility, learn_generators, pasted_scenario,
};
use crate::check::explain::{Budget, Convention, Rival};
use crate::lang::syntax::Key;

const MOST_WITNESSES: usize = 3;

/// A made-up scenario that passes under a rule and fails under some of its rivals.
pub struct Witness {
    /// A scenario, ready to paste.
    pub text: String,
    /// The rivals under which it fails.
    pub tells_apart: Vec<String>,
}

/// The source of witnesses for one group. It keeps the whole group's generator, which most searches can share.
#[derive(Default)]
pub struct Witnesses(OnceCell<Option<ProblemGenerator>>);

fn generator_for(members: &[&AuditedRun]) -> Option<ProblemGenerator> {
    let entries: Vec<_> = members.iter().map(|member| member.entry).collect();
    let mut generator =
        learn_generators(&entries, &[], UnstatedPolicy::Tested, Visibility::AsExamples).find_map(Result::ok)?;
    generator.kinds.prefer_order();
    Some(generator)
}

impl Witnesses {
    /// The fewest scenarios that were found to tell the most rivals apart, and how many problems were tried.
    pub fn search(
        &self,
        members: &[&AuditedRun],
        is_whole_group: bool,
        convention: Convention,
        rivals: &[Rival],
    ) -> (Vec<Witness>, usize) {
        let unshared = OnceCell::new();
        let cache = if is_whole_group { &self.0 } else { &unshared };
        let Some(generator) = cache.get_or_init(|| generator_for(members)) else {
            return (Vec::new(), 0);
        };
        let mutants: Vec<Mutant> = rivals.iter().cloned().map(Mutant::from).collect();
        let mut search =
            CounterexampleSearch::new(generator, &mutants, generator.sizes(None), "audit", Budget::SECOND / 2);
        search.explore();
        let (tried, mut uncaught, mut witnesses) = (search.tried, search.catchable.clone(), Vec::new());
        let tested = if let Key::Mistake(name) = &rivals[0].setting.key { name } else { convention.keyword() };
        for number in 1..=MOST_WITNESSES {
            let Some(catcher) = search.catcher(&uncaught) else { break };
            let name = format!("{}: tests {tested} {number}", members[0].spec.home.name.text);
            let tells_apart = catcher.caught.iter().map(|&rival| rivals[rival].line().into()).collect();
            witnesses.push(Witness { text: pasted_scenario(&name, generator, &catcher.fair.case), tells_apart });
            uncaught = &uncaught - &catcher.caught;
        }
        (witnesses, tried)
    }
}
