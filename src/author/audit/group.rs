//! Reviews the runs that share their rules.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Member;
use super::difference::{Comparison, Difference, can_change, compare};
use super::properties::{self, CountRange, Property};
use super::witness::{Witness, Witnesses};
use crate::base::source::Span;
use crate::check::explain::{Budget, Convention, Rival, Rivals};
use crate::lang::syntax::{Block, Key, Setting};
use crate::solve::search::Limits;

const MOST_ASKED: usize = 200;
const WORK_PER_RIVAL: u64 = Budget::SECOND / 2;

pub struct Review {
    /// `rules hill`, or `scenario "name"`.
    pub heading: String,
    pub span: Span,
    pub runs: usize,
    /// Runs whose expectations do not hold as they are written.
    pub failing: Vec<String>,
    pub unstated: Vec<Unstated>,
    /// The same, where the rival is an advisory one.
    pub notes: Vec<Unstated>,
    pub untested: Vec<Untested>,
    /// Rivals that would take too long to try on every run.
    pub undecided: Vec<String>,
    /// `admissible` and `consistent`, if there is a heuristic.
    pub heuristic: Option<[Property; 2]>,
    pub ranges: Vec<CountRange>,
}

pub struct Unstated {
    pub convention: Convention,
    /// The line that states the default.
    pub line: String,
    pub rival: String,
    pub difference: Difference,
}

pub struct Untested {
    pub convention: Convention,
    pub line: String,
    /// Where it is stated, if it is.
    pub span: Option<Span>,
    pub rivals: Vec<String>,
    pub witnesses: Vec<Witness>,
    /// How many generated problems were looked at.
    pub problems_tried: usize,
}

/// Some of the runs that are reviewed, the cheapest first.
struct Group<'a> {
    members: &'a [&'a Member<'a>],
    witnesses: &'a Witnesses,
    is_whole: bool,
    limits: Limits,
}

impl Review {
    pub(super) fn of(members: &[Member], limits: Limits) -> Self {
        let home = &members[0].recipe.home;
        let mut review = Self {
            heading: home.heading(),
            span: home.name.span.clone(),
            runs: members.len(),
            failing: members.iter().filter(|member| !member.passes()).map(|member| member.run.name.clone()).collect(),
            unstated: Vec::new(),
            notes: Vec::new(),
            untested: Vec::new(),
            undecided: Vec::new(),
            heuristic: properties::of_heuristic(members, limits),
            ranges: properties::ranges(members, limits),
        };
        let mut rivals = Rivals::default();
        let searched = || members.iter().filter(|member| member.run.clauses().any(can_change));
        let (witnesses, whole) = (Witnesses::default(), searched().count());
        for convention in Convention::OF_HANDOUT {
            // A run that states its own value is not under the group's rule.
            let mut by_value: IndexMap<(bool, String), Vec<&Member>> = IndexMap::new();
            let is_open = |member: &Member| member.accepts_any_ties() && convention.only_breaks_ties(member.run);
            for member in searched().filter(|member| !is_open(member)) {
                let is_default = member.recipe.owner(&convention.key()).is_none();
                by_value.entry((is_default, convention.line_of(member.run))).or_default().push(member);
            }
            let usual = by_value.values().map(Vec::len).max();
            let usual = by_value.values().position(|members| Some(members.len()) == usual);
            for (index, ((is_default, _), mut members)) in by_value.into_iter().enumerate() {
                members.sort_by_key(|member| member.work);
                if is_default || Some(index) == usual {
                    // Some rivals of these two are offered only to a run that expects a result which they could change.
                    let asked = if matches!(convention, Convention::CountStart | Convention::Duplicates) {
                        MOST_ASKED
                    } else {
                        1
                    };
                    let offered = members.iter().take(asked).map(|member| rivals.of(member.run, convention));
                    let richest = offered.min_by_key(|rivals| std::cmp::Reverse(rivals.len())).unwrap_or_default();
                    let group =
                        Group { members: &members, witnesses: &witnesses, is_whole: members.len() == whole, limits };
                    review.vary(convention, &group, richest, Some(index) == usual);
                }
            }
        }
        let mut by_mistake: IndexMap<&Key, (&Arc<Setting>, Vec<&Member>)> = IndexMap::new();
        for member in searched() {
            for mistake in member.run.settings.mistakes() {
                by_mistake.entry(&mistake.key).or_insert((mistake, Vec::new())).1.push(member);
            }
        }
        for (mistake, mut members) in by_mistake.into_values() {
            members.sort_by_key(|member| member.work);
            review.look_for(
                mistake,
                &Group { members: &members, witnesses: &witnesses, is_whole: members.len() == whole, limits },
            );
        }
        review
    }

    /// Whether any of `members` would catch a program that makes `mistake`.
    fn look_for(&mut self, mistake: &Arc<Setting>, group: &Group) {
        let Group { members, limits, .. } = *group;
        let (convention, line) = (Convention::Mistake, mistake.line().to_string());
        let rival = Rival { convention, setting: mistake.clone() };
        match first_difference(members, &rival, limits) {
            Comparison::Same if members.iter().all(|member| member.passes()) => {
                let (witnesses, problems_tried) = group.witnesses.search(members, group.is_whole, convention, &[rival]);
                let (span, rivals) = (Some(mistake.span.narrow(mistake.line())), vec![line.clone()]);
                self.untested.push(Untested { convention, line, span, rivals, witnesses, problems_tried });
            }
            Comparison::Undecided => self.undecided.push(line),
            Comparison::Same | Comparison::Differs(_) | Comparison::Impossible => {}
        }
    }

    /// The members agree on `convention`.
    fn vary(&mut self, convention: Convention, group: &Group, rivals: Vec<Rival>, is_usual: bool) {
        let Group { members, limits, .. } = *group;
        let (line, owner) = (convention.line_of(members[0].run), members[0].recipe.owner(&convention.key()));
        let mut untested = Vec::new();
        for rival in rivals {
            match first_difference(members, &rival, limits) {
                Comparison::Same if convention == Convention::CountStart => {}
                Comparison::Same => untested.push(rival),
                Comparison::Impossible => {}
                Comparison::Undecided if self.undecided.iter().any(|line| line == rival.line()) => {}
                Comparison::Undecided => self.undecided.push(rival.line().into()),
                Comparison::Differs(difference) => {
                    if owner.is_none() && self.unstated.iter().all(|known| known.line != line) {
                        let findings = if rival.is_advisory() { &mut self.notes } else { &mut self.unstated };
                        findings.push(Unstated {
                            convention,
                            line: line.clone(),
                            rival: rival.line().into(),
                            difference,
                        });
                    }
                }
            }
        }
        if is_usual && !untested.is_empty() && members.iter().all(|member| member.passes()) {
            let (witnesses, problems_tried) = group.witnesses.search(members, group.is_whole, convention, &untested);
            let span = owner.and_then(|owner| setting_span(owner, convention));
            let rivals = untested.iter().map(|rival| rival.line().into()).collect();
            self.untested.push(Untested { convention, line, span, rivals, witnesses, problems_tried });
        }
    }
}

fn setting_span(block: &Arc<Block>, convention: Convention) -> Option<Span> {
    block.settings.iter().rfind(|setting| setting.key == convention.key()).map(|setting| setting.span.clone())
}

fn first_difference(members: &[&Member], rival: &Rival, limits: Limits) -> Comparison {
    let (mut budget, mut overall) = (Budget::new(WORK_PER_RIVAL, limits), Comparison::Same);
    for member in members {
        match compare(member, rival, &mut budget) {
            Comparison::Same => {}
            differs @ Comparison::Differs(_) => return differs,
            other => overall = other,
        }
    }
    overall
}
