//! Small scenarios that tell a rule from its untested rivals.

use std::cell::OnceCell;

use super::AuditedRun;
use crate::author::generate::{
    CounterexampleSearch, Mutant, ProblemGenerator, UnstatedPolicy, Visibility, models, pasted_scenario,
};
use crate::check::explain::{Budget, Convention, Rival};
use crate::lang::syntax::Key;

const MOST_WITNESSES: usize = 3;

pub struct Witness {
    /// A scenario, ready to paste.
    pub text: String,
    /// The rivals under which it fails.
    pub tells_apart: Vec<String>,
}

/// Most settings are the same for a whole group, so their searches share a model.
#[derive(Default)]
pub struct Witnesses(OnceCell<Option<ProblemGenerator>>);

fn model(members: &[&AuditedRun]) -> Option<ProblemGenerator> {
    let entries: Vec<_> = members.iter().map(|member| member.entry).collect();
    let mut model = models(&entries, &[], UnstatedPolicy::Tested, Visibility::AsExamples).find_map(Result::ok)?;
    model.kinds.prefer_order();
    Some(model)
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
        let own = OnceCell::new();
        let Some(model) = if is_whole_group { &self.0 } else { &own }.get_or_init(|| model(members)) else {
            return (Vec::new(), 0);
        };
        let mutants: Vec<Mutant> = rivals.iter().cloned().map(Mutant::from).collect();
        let mut hunt = CounterexampleSearch::new(model, &mutants, model.sizes(None), "audit", Budget::SECOND / 2);
        hunt.explore();
        let (tried, mut untold, mut witnesses) = (hunt.tried, hunt.catchable.clone(), Vec::new());
        let tested = if let Key::Mistake(name) = &rivals[0].setting.key { name } else { convention.keyword() };
        for number in 1..=MOST_WITNESSES {
            let Some(find) = hunt.catcher(&untold) else { break };
            let name = format!("{}: tests {tested} {number}", members[0].spec.home.name.text);
            let tells_apart = find.caught.iter().map(|&rival| rivals[rival].line().into()).collect();
            witnesses.push(Witness { text: pasted_scenario(&name, model, &find.fair.case), tells_apart });
            untold = &untold - &find.caught;
        }
        (witnesses, tried)
    }
}
