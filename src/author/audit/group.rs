//! Audits one group of runs that share their rules.

use std::sync::Arc;

use indexmap::IndexMap;

use super::audited_run::{AuditedRun, can_change};
use super::difference::{Difference, RivalComparison, compare};
use super::properties::{self, CountRange, Property};
use super::witness::{Witness, Witnesses};
use crate::base::source::Span;
use crate::check::explain::{Budget, Convention, Rival, Rivals};
use crate::lang::syntax::{Block, Key, Setting};
use crate::solve::search::Limits;

/// At most so many runs of a group are asked for their rivals.
const MOST_ASKED: usize = 200;
const WORK_PER_RIVAL: u64 = Budget::SECOND / 2;

/// The findings on one group of runs that share their rules.
pub struct GroupAudit {
    /// `rules hill`, or `scenario "name"`.
    pub heading: String,
    pub span: Span,
    pub runs: usize,
    /// Runs whose expectations do not hold as they are written.
    pub failing: Vec<String>,
    pub unstated: Vec<UnstatedConvention>,
    pub untested: Vec<UntestedRule>,
    /// Settings whose rivals neither a run nor any made-up problem tells apart, so that there is nothing to add.
    pub immaterial: Vec<UntestedRule>,
    /// Rivals that would take too long to try on every run.
    pub undecided: Vec<String>,
    /// `admissible` and `consistent`, if there is a heuristic.
    pub heuristic: Option<[Property; 2]>,
    pub ranges: Vec<CountRange>,
}

/// A convention that is left at its default, although a rival changes an expected result.
pub struct UnstatedConvention {
    pub convention: Convention,
    /// The line that states the default.
    pub line: String,
    pub rival: String,
    pub difference: Difference,
}

/// A setting with rivals under which every run still passes.
pub struct UntestedRule {
    pub convention: Convention,
    pub line: String,
    /// Where it is stated, if it is.
    pub span: Option<Span>,
    pub rivals: Vec<String>,
    pub witnesses: Vec<Witness>,
    /// How many generated problems were looked at.
    pub problems_tried: usize,
}

/// The runs of a group, or some of them, on which rivals are tried in order.
struct RunGroup<'a> {
    members: &'a [&'a AuditedRun<'a>],
    witnesses: &'a Witnesses,
    /// Whether these are all of the group's runs that a convention could change.
    is_whole: bool,
    limits: Limits,
}

impl<'a> RunGroup<'a> {
    /// The group of `members`, which are among these.
    fn part(&self, members: &'a [&'a AuditedRun<'a>]) -> Self {
        Self { members, is_whole: members.len() == self.members.len(), ..*self }
    }
}

impl GroupAudit {
    pub(super) fn of(members: &[AuditedRun], limits: Limits) -> Self {
        let home = &members[0].spec.home;
        let mut audit = Self {
            heading: home.heading(),
            span: home.name.span.clone(),
            runs: members.len(),
            failing: members.iter().filter(|member| !member.passes()).map(|member| member.run.name.clone()).collect(),
            unstated: Vec::new(),
            untested: Vec::new(),
            immaterial: Vec::new(),
            undecided: Vec::new(),
            heuristic: properties::of_heuristic(members, limits),
            ranges: properties::ranges(members, limits),
        };
        let searched: Vec<&AuditedRun> = members.iter().filter(|member| member.run.clauses().any(can_change)).collect();
        let group = RunGroup { members: &searched, witnesses: &Witnesses::default(), is_whole: true, limits };
        let mut rivals = Rivals::default();
        for convention in Convention::OF_HANDOUT {
            audit.audit_convention(convention, &group, &mut rivals);
        }
        audit.audit_mistakes(&group);
        audit
    }

    /// Tries the rivals of `convention` on the runs that leave it at its default, and on those with its commonest
    /// value.
    fn audit_convention(&mut self, convention: Convention, group: &RunGroup, rivals: &mut Rivals) {
        // A run that states its own value is not under the group's rule.
        let mut by_value: IndexMap<(bool, String), Vec<&AuditedRun>> = IndexMap::new();
        for &member in group.members {
            if !(member.accepts_any_ties() && convention.only_breaks_ties(member.run)) {
                let is_default = member.spec.owner(&convention.key()).is_none();
                by_value.entry((is_default, convention.line_of(member.run))).or_default().push(member);
            }
        }
        let most_runs = by_value.values().map(Vec::len).max();
        let commonest = by_value.values().position(|members| Some(members.len()) == most_runs);
        // Some rivals of these two are offered only to a run that expects a result which they could change.
        let asked = if matches!(convention, Convention::CountStart | Convention::Duplicates) { MOST_ASKED } else { 1 };
        for (index, ((is_default, _), mut members)) in by_value.into_iter().enumerate() {
            let is_commonest = Some(index) == commonest;
            if is_default || is_commonest {
                members.sort_by_key(|member| member.work);
                let offered = members.iter().take(asked).map(|member| rivals.of(member.run, convention));
                let mut longest = offered.min_by_key(|rivals| std::cmp::Reverse(rivals.len())).unwrap_or_default();
                longest
                    .retain(|rival| !members.iter().all(|member| member.run.settings.has_alternative(&rival.setting)));
                self.try_rivals(convention, &group.part(&members), longest, is_commonest);
            }
        }
    }

    /// Tries each `mistake` block on the runs that have it.
    fn audit_mistakes(&mut self, group: &RunGroup) {
        let mut by_mistake: IndexMap<&Key, (&Arc<Setting>, Vec<&AuditedRun>)> = IndexMap::new();
        for &member in group.members {
            for mistake in member.run.settings.mistakes() {
                by_mistake.entry(&mistake.key).or_insert((mistake, Vec::new())).1.push(member);
            }
        }
        for (mistake, mut members) in by_mistake.into_values() {
            members.sort_by_key(|member| member.work);
            self.try_mistake(mistake, &group.part(&members));
        }
    }

    /// Records `mistake` as untested if no run of `group` would catch a program that makes it.
    fn try_mistake(&mut self, mistake: &Arc<Setting>, group: &RunGroup) {
        let RunGroup { members, limits, .. } = *group;
        let (convention, line) = (Convention::Mistake, mistake.line().to_string());
        let rival = Rival { convention, setting: mistake.clone() };
        match first_difference(members, &rival, limits) {
            RivalComparison::Same if members.iter().all(|member| member.passes()) => {
                let (witnesses, problems_tried) = group.witnesses.search(members, group.is_whole, convention, &[rival]);
                let (span, rivals) = (Some(mistake.span.narrow(mistake.line())), vec![line.clone()]);
                self.untested.push(UntestedRule { convention, line, span, rivals, witnesses, problems_tried });
            }
            RivalComparison::Undecided => self.undecided.push(line),
            RivalComparison::Same | RivalComparison::Differs(_) | RivalComparison::Impossible => {}
        }
    }

    /// Records what `rivals` show on a group whose runs agree on `convention`. Only the commonest value can be
    /// untested.
    fn try_rivals(&mut self, convention: Convention, group: &RunGroup, rivals: Vec<Rival>, is_commonest: bool) {
        let RunGroup { members, limits, .. } = *group;
        let (line, owner) = (convention.line_of(members[0].run), members[0].spec.owner(&convention.key()));
        let mut untested = Vec::new();
        for rival in rivals {
            match first_difference(members, &rival, limits) {
                RivalComparison::Same if convention == Convention::CountStart => {}
                RivalComparison::Same => untested.push(rival),
                RivalComparison::Impossible => {}
                RivalComparison::Undecided if self.undecided.iter().any(|line| line == rival.line()) => {}
                RivalComparison::Undecided => self.undecided.push(rival.line().into()),
                RivalComparison::Differs(difference) => {
                    if owner.is_none() && self.unstated.iter().all(|known| known.line != line) {
                        self.unstated.push(UnstatedConvention {
                            convention,
                            line: line.clone(),
                            rival: rival.line().into(),
                            difference,
                        });
                    }
                }
            }
        }
        if is_commonest && !untested.is_empty() && members.iter().all(|member| member.passes()) {
            let (witnesses, problems_tried) = group.witnesses.search(members, group.is_whole, convention, &untested);
            let span = owner.and_then(|owner| setting_span(owner, convention));
            let rivals = untested.iter().map(|rival| rival.line().into()).collect();
            let could_be_tested =
                !witnesses.is_empty() || (problems_tried == 0 && !convention.only_breaks_ties(members[0].run));
            let findings = if could_be_tested { &mut self.untested } else { &mut self.immaterial };
            findings.push(UntestedRule { convention, line, span, rivals, witnesses, problems_tried });
        }
    }
}

fn setting_span(block: &Arc<Block>, convention: Convention) -> Option<Span> {
    block.settings.iter().rfind(|setting| setting.key == convention.key()).map(|setting| setting.span.clone())
}

/// Compares the runs with `rival`, until one differs.
fn first_difference(members: &[&AuditedRun], rival: &Rival, limits: Limits) -> RivalComparison {
    let (mut budget, mut overall) = (Budget::new(WORK_PER_RIVAL, limits), RivalComparison::Same);
    for member in members {
        match compare(member, rival, &mut budget) {
            RivalComparison::Same => {}
            differs @ RivalComparison::Differs(_) => return differs,
            other => overall = other,
        }
    }
    overall
}
