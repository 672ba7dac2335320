//! What a version has to meet, and by how much one falls short.

use std::collections::HashSet;
use std::sync::Arc;

use super::outcome::{ClauseOutcome, Distances, Outcome};
use super::question::{ExampleCase, Question};
use crate::author::generate::problem_parts::ProblemParts;
use crate::base::source::wording::quote;
use crate::check::compile::Patch;
use crate::check::explain::{Budget, Convention, Rivals};
use crate::check::model::{Clause, ExpectedList, Measure, Run};
use crate::lang::syntax::{Setting, parse_setting};
use crate::solve::world::made_up::{HeuristicGuarantee, SettingText};

/// What making up a problem and parsing it take, beside the lowering that `Budget` counts.
const WORK_PER_TEXT: u64 = 400;
/// The conventions are tried only once all else is met. So any other demand weighs more than all of those.
const WEIGHT: u64 = 1000;

/// One thing that a version has to meet. A case is known by its index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Demand {
    Searchable,
    Cells,
    Path(usize),
    Clause {
        case: usize,
        clause: usize,
    },
    Expansions(usize),
    Distance(usize),
    Differs {
        cases: [usize; 2],
        list: &'static str,
    },
    NewKey,
    Heuristic(usize),
    /// No answer depends on this convention, which the given line would state.
    Unstated(Convention, String),
}

/// A drawn problem with the outcome of each case. It is a version if it misses no demand.
pub struct Candidate {
    pub parts: ProblemParts,
    pub outcomes: Vec<Outcome>,
    /// The demands that it misses, each with how badly.
    pub misses: Vec<(Demand, u64)>,
}

/// Holds candidates to the demands of one question.
pub struct Judge<'q> {
    question: &'q Question<'q>,
    /// The keys of the example and of the versions so far.
    pub keys: HashSet<Vec<String>>,
    rivals: Rivals,
    distances: Distances,
}

impl Demand {
    /// What is demanded, to follow the word "that".
    pub fn describe(&self, question: &Question) -> String {
        let case = |index: usize| &question.cases[index];
        let name = |index: usize| quote(&case(index).outcome.run.name);
        match *self {
            Self::Searchable => "every case can be searched, about as quickly as in the example".into(),
            Self::Cells => "the map has the example's kinds of cells, and as many walls".into(),
            Self::Path(at) => {
                format!("{} finds {} path", name(at), if case(at).outcome.has_path() { "a" } else { "no" })
            }
            Self::Clause { case: at, clause } => {
                let text = case(at).outcome.run.clauses().nth(clause).map_or("", |clause| clause.span.text());
                format!("{} can hold in {}", quote(&ExpectedList::tidy(text)), name(at))
            }
            Self::Expansions(at) => {
                format!("{} expands {}, to within a quarter", name(at), case(at).outcome.expanded())
            }
            Self::Distance(at) => format!("the start is {} moves from the goal", case(at).distance.unwrap_or(0)),
            Self::Differs { cases: [a, b], list } => format!("{} and {} differ in their `{list}`", name(a), name(b)),
            Self::NewKey => "no two versions, nor the example, have the same answers".into(),
            Self::Heuristic(at) if case(at).guarantee == HeuristicGuarantee::Consistent => {
                format!("the heuristic of {} is consistent", name(at))
            }
            Self::Heuristic(at) => format!("the heuristic of {} is admissible", name(at)),
            Self::Unstated(convention, _) => format!("no answer depends on {}, which is not stated", convention.noun()),
        }
    }
}

impl Candidate {
    pub fn shortfall(&self) -> u64 {
        self.misses.iter().map(|(_, size)| size).sum()
    }
}

/// The values of the `==` lines. Without any, a key has only the tables and the counterexamples.
pub fn key_of<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Vec<String> {
    let value =
        |clause: &ClauseOutcome| if let ClauseOutcome::Rewritten(text) = clause { Some(text.clone()) } else { None };
    let values: Vec<String> = outcomes.clone().flat_map(|outcome| &outcome.clauses).filter_map(value).collect();
    let rest = |outcome: &Outcome| {
        let start = outcome.run.problem.space.show(&outcome.run.problem.starts[0]);
        [vec![start], Vec::from_iter(outcome.list(Measure::Order)), outcome.flaws.clone()].concat()
    };
    if values.is_empty() { outcomes.flat_map(rest).collect() } else { values }
}

impl<'q> Judge<'q> {
    pub fn new(question: &'q Question<'q>) -> Self {
        let keys = [key_of(question.cases.iter().map(|case| &case.outcome))].into();
        Self { question, keys, rivals: Rivals::default(), distances: Distances::new() }
    }

    pub fn judge(&mut self, parts: ProblemParts, budget: &mut Budget) -> Candidate {
        let mut candidate = Candidate { parts, outcomes: Vec::new(), misses: Vec::new() };
        let mut parsed = Vec::new();
        let patches =
            (0..self.question.cases.len()).map(|case| self.patches(&candidate.parts, case, &mut parsed, budget));
        let is_searchable = match patches.collect::<Option<Vec<_>>>() {
            Some(patches) => self.fill_in(&mut candidate, &patches, budget).is_some(),
            None => false,
        };
        if !is_searchable {
            candidate.misses = vec![(Demand::Searchable, u64::MAX)];
        }
        let sources = parsed.iter().map(|(_, setting)| &setting.span.source);
        sources.for_each(|source| self.question.cases[0].spec.assets.forget(source));
        candidate
    }

    /// The new settings of a case. Those that cases share are `parsed` once.
    fn patches(
        &self,
        parts: &ProblemParts,
        case: usize,
        parsed: &mut Vec<(SettingText, Arc<Setting>)>,
        budget: &mut Budget,
    ) -> Option<Vec<Patch>> {
        let mut patches = Vec::new();
        for line in self.question.lines(parts, case) {
            if !parsed.iter().any(|(known, _)| *known == line) {
                budget.spend(WORK_PER_TEXT + line.text.len() as u64);
                parsed.push((line.clone(), parse_setting("a version", &line.text).ok()?));
            }
            let (_, setting) = parsed.iter().find(|(known, _)| *known == line)?;
            patches.push(self.question.cases[case].spec.patch(setting));
        }
        Some(patches)
    }

    /// Adds the outcomes and the misses. `None` if some case cannot be searched.
    fn fill_in(&mut self, candidate: &mut Candidate, patches: &[Vec<Patch>], budget: &mut Budget) -> Option<()> {
        let (cases, Candidate { outcomes, misses, .. }) = (&self.question.cases, candidate);
        for (index, (case, patches)) in cases.iter().zip(patches).enumerate() {
            let outcome = Outcome::new(budget.lower(case.spec, patches)?, |_| true, case.most_work, budget).ok()?;
            misses.extend(case_misses(index, case, &outcome));
            if let Some(wanted) = case.distance {
                let distance = self.distances.of(&outcome.run, case.spec, patches, case.most_work, budget)?;
                misses.extend(
                    (distance != wanted).then(|| (Demand::Distance(index), WEIGHT * distance.abs_diff(wanted) as u64)),
                );
            }
            outcomes.push(outcome);
        }
        misses.extend(self.samenesses(outcomes).map(|demand| (demand, WEIGHT)));
        misses.extend(self.keys.contains(&key_of(outcomes.iter())).then_some((Demand::NewKey, WEIGHT)));
        if misses.is_empty() {
            let is_weaker =
                |&index: &usize| outcomes[index].guarantee(cases[index].guarantee, budget) < cases[index].guarantee;
            misses.extend((0..cases.len()).find(is_weaker).map(|index| (Demand::Heuristic(index), WEIGHT)));
        }
        if misses.is_empty() {
            for ((case, outcome), patches) in cases.iter().zip(&*outcomes).zip(patches) {
                misses.extend(self.dependences(case, outcome, patches, budget).into_iter().map(|demand| (demand, 1)));
            }
        }
        Some(())
    }

    /// The pairs of cases whose orders or paths differ in the example, but not in `outcomes`.
    fn samenesses(&self, outcomes: &[Outcome]) -> impl Iterator<Item = Demand> {
        let (cases, mut demands) = (&self.question.cases, Vec::new());
        for measure in [Measure::Order, Measure::Path] {
            let before = Vec::from_iter(cases.iter().map(|case| case.outcome.list(measure)));
            let now = Vec::from_iter(outcomes.iter().map(|outcome| outcome.list(measure)));
            let pairs = (0..cases.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
            let merged = pairs.filter(|&[a, b]| before[a] != before[b] && now[a] == now[b]);
            demands.extend(merged.map(|cases| Demand::Differs { cases, list: measure.name() }));
        }
        demands.into_iter()
    }

    /// The unstated conventions on which an answer of `outcome` depends.
    fn dependences(
        &mut self,
        case: &ExampleCase,
        outcome: &Outcome,
        patches: &[Patch],
        budget: &mut Budget,
    ) -> Vec<Demand> {
        let run = &outcome.run;
        let is_unstated = |convention: &Convention| {
            run.settings.get(&convention.key()).is_none() && run.clauses().any(Clause::is_of_search)
        };
        let mut demands = Vec::new();
        for convention in Convention::OF_HANDOUT.into_iter().filter(is_unstated) {
            let changes_answer = |setting: &Arc<Setting>| {
                // A rival that does not go with the other settings is nobody's reading of them.
                let Some(rival) = budget.lower(case.spec, &[patches, &[case.spec.patch(setting)]].concat()) else {
                    return false;
                };
                let Ok(other) = Outcome::new(rival, Clause::is_of_search, case.most_work, budget) else { return true };
                let answers = outcome.clauses.iter().zip(&other.clauses);
                run.clauses().zip(answers).any(|(clause, (own, other))| clause.is_of_search() && own != other)
            };
            if self.rivals.of(run, convention).iter().map(|rival| &rival.setting).any(changes_answer) {
                demands.push(Demand::Unstated(convention, convention.line_of(run)));
            }
        }
        demands
    }
}

/// Where the `outcome` of the case with this `index` falls short by itself.
fn case_misses(index: usize, case: &ExampleCase, outcome: &Outcome) -> Vec<(Demand, u64)> {
    if outcome.has_path() != case.outcome.has_path() {
        return vec![(Demand::Path(index), 10 * WEIGHT)];
    }
    let failing = (0..outcome.clauses.len()).filter(|&clause| outcome.clauses[clause] == ClauseOutcome::Fails);
    let mut misses: Vec<(Demand, u64)> =
        failing.map(|clause| (Demand::Clause { case: index, clause }, WEIGHT)).collect();
    misses.extend((!has_same_cells(&case.outcome.run, &outcome.run)).then_some((Demand::Cells, WEIGHT)));
    let wanted = case.outcome.expanded();
    let excess = outcome.expanded().abs_diff(wanted).saturating_sub(wanted / 4);
    misses.extend((excess > 0).then(|| (Demand::Expansions(index), WEIGHT + WEIGHT * excess / wanted.max(1))));
    misses
}

/// A wall that falls on a start or a goal is lost, and the ground that takes its place may be of another kind.
fn has_same_cells(example: &Run, version: &Run) -> bool {
    let cells = |run: &Run| {
        let grid = run.problem.space.geometry().map()?;
        let (walls, open): (Vec<u32>, Vec<u32>) = (0..grid.frame.cells() as u32).partition(|&cell| grid.is_wall(cell));
        Some((walls.len(), HashSet::<String>::from_iter(open.into_iter().map(|cell| grid.map.text(cell).into()))))
    };
    cells(example) == cells(version)
}
