//! Looks for small scenarios that tell a rule from its untested rivals. The search is seeded.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Member;
use crate::check::{Evaluation, Needs};
use crate::compile::Recipe;
use crate::explain::{Budget, Convention, Rival};
use crate::run::{Datum, Listing, Measure, Results, Run, Subject};
use crate::search::Limits;
use crate::source::{Source, Text};
use crate::syntax::{BlockKind, Key, Setting, parse_file};
use crate::world::Dice;

const PROBLEMS: usize = 300;
const MOST_WITNESSES: usize = 3;
/// A problem that takes more expansions is not small.
const MOST_EXPANSIONS: u64 = 40;
const WORK_PER_SEARCH: u64 = 20_000;

pub struct Witness {
    /// A scenario, ready to paste.
    pub text: String,
    /// The rivals under which it fails.
    pub tells_apart: Vec<String>,
}

struct Candidate {
    settings: Vec<String>,
    /// By rival: the first of the measures that differs under it, and how many of its states it takes to see that.
    differing: Vec<Option<(Measure, usize)>>,
    expanded: u64,
}

struct Search<'a> {
    like: &'a Member<'a>,
    /// The results that may be expected, the preferred first.
    measures: Vec<Measure>,
    /// How many of them the group expects itself.
    own_measures: usize,
    budget: Budget,
}

/// The fewest scenarios that were found to tell the most rivals apart, and how many problems were tried.
pub fn search(members: &[&Member], convention: Convention, rivals: &[Rival], limits: Limits) -> (Vec<Witness>, usize) {
    let like = members[0];
    let expected = members.iter().flat_map(|member| member.run.clauses()).flat_map(|clause| clause.answer_measures());
    let expected: BTreeSet<Measure> = expected.map(Measure::judged_from).collect();
    let mut measures: Vec<Measure> = expected.iter().copied().collect();
    // A trace gives the order too, which is much shorter to write.
    measures
        .extend((expected.contains(&Measure::Trace) && !expected.contains(&Measure::Order)).then_some(Measure::Order));
    measures.sort_by_key(|&measure| (measure.scalar_type().is_none(), measure));
    let own_measures = measures.len();
    // Where programs are graded, only what they print can tell them apart.
    if like.run.settings.get(&Key::Output).is_none() {
        let others: Vec<Measure> =
            [Measure::Expanded, Measure::Order].into_iter().filter(|other| !measures.contains(other)).collect();
        measures.extend(others);
    }
    let mut search = Search { like, measures, own_measures, budget: Budget::new(Budget::SECOND, limits) };

    let (mut dice, mut candidates) =
        (Dice { random: fastrand::Rng::with_seed(1), growth: 0.0 }, Vec::<Candidate>::new());
    for round in 0..PROBLEMS {
        let is_told = |rival: usize| candidates.iter().any(|candidate| candidate.differing[rival].is_some());
        if search.budget.left() == 0 || (candidates.len() >= PROBLEMS / 4 && (0..rivals.len()).all(is_told)) {
            break;
        }
        dice.growth = (3.0 * round as f64 / PROBLEMS as f64).min(1.0);
        let problem = like.run.problem.space.sample(&like.run.problem, &like.run.settings, &mut dice);
        if problem.is_empty() {
            break;
        }
        candidates.extend(search.candidate(search.settings(problem), rivals));
    }

    let (mut untold, mut witnesses): (Vec<usize>, Vec<Witness>) = ((0..rivals.len()).collect(), Vec::new());
    while witnesses.len() < MOST_WITNESSES {
        let told = |candidate: &Candidate| untold.iter().filter(|&&rival| candidate.differing[rival].is_some()).count();
        let best = candidates.iter().min_by_key(|candidate| (std::cmp::Reverse(told(candidate)), candidate.expanded));
        let Some(best) = best.filter(|best| told(best) > 0) else { break };
        let (told, rest): (Vec<usize>, _) = untold.iter().partition(|&&rival| best.differing[rival].is_some());
        untold = rest;
        let tested = if let Key::Mistake(name) = &rivals[0].setting.key { name } else { convention.keyword() };
        let name = format!("{}: tests {tested} {}", like.recipe.home.name.text, witnesses.len() + 1);
        witnesses.extend(search.witness(&name, best, &told, rivals));
    }
    (witnesses, candidates.len())
}

impl Search<'_> {
    /// The model run's `use`s and own settings, with `problem` in place of its own.
    fn settings(&self, problem: Vec<(Key, String)>) -> Vec<String> {
        let recipe = self.like.recipe;
        let own = || recipe.layers.iter().filter(|layer| layer.kind != BlockKind::Rules);
        let uses = own().flat_map(|layer| &layer.uses).map(|name| format!("use {}", name.text));
        let is_kept = |key: &Key| {
            !matches!(key, Key::Hidden | Key::Hint | Key::Points) && problem.iter().all(|(own, _)| own != key)
        };
        let is_in_force =
            |setting: &&Arc<Setting>| self.like.run.settings.iter().any(|other| std::ptr::eq(other, &***setting));
        let in_force = own().flat_map(|layer| &layer.settings).filter(is_in_force);
        let mut kept: Vec<String> =
            in_force.filter(|setting| is_kept(&setting.key)).map(|setting| setting.span.text().into()).collect();
        // A variable and its domain are two settings on one line.
        kept.dedup();
        uses.chain(kept).chain(problem.iter().map(|(_, line)| line.clone())).collect()
    }

    /// The scenario with `lines`, as it would be compiled beside the model run.
    fn recipe(&self, name: &str, lines: &[String]) -> Option<Recipe> {
        let like = self.like.recipe;
        let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        let text = format!("scenario {} {{\n{body}}}", Text::literal(name));
        let scenario =
            parse_file(&Source::new(&like.span.source.path, text)).blocks(BlockKind::Scenario).next()?.clone();
        let rules = like.layers.iter().filter(|layer| layer.kind == BlockKind::Rules).cloned();
        let layers = rules.chain([scenario.clone()]).collect();
        Some(Recipe { name: name.into(), span: scenario.name.span.clone(), layers, home: scenario, ..like.clone() })
    }

    fn results(&mut self, run: &Run, most: u64) -> Option<Results> {
        let needs = Needs::whole(self.measures.iter().copied());
        let evaluation =
            Evaluation::new(run, needs, self.budget.limits(run, WORK_PER_SEARCH)).expanding_at_most(Some(most));
        let results = evaluation.results().ok().cloned();
        self.budget.spend(2 * evaluation.work());
        results
    }

    fn candidate(&mut self, settings: Vec<String>, rivals: &[Rival]) -> Option<Candidate> {
        let recipe = self.recipe("candidate", &settings)?;
        let run = self.budget.lower(&recipe, &[]).filter(|run| !run.problem.starts_at_goal())?;
        let own = self.results(&run, MOST_EXPANSIONS).filter(|own| own.contains_key(&Measure::Cost))?;
        let differing = rivals.iter().map(|rival| {
            let run = self.budget.lower(&recipe, &[recipe.patch(&rival.setting)])?;
            let other = self.results(&run, 10 * MOST_EXPANSIONS)?;
            let &measure = self
                .measures
                .iter()
                .find(|measure| own.contains_key(measure) && own.get(measure) != other.get(measure))?;
            let others = other.get(&measure).map_or(&[][..], Datum::states);
            Some((
                measure,
                1 + own[&measure].states().iter().zip(others).take_while(|(own, other)| own == other).count(),
            ))
        });
        let differing = differing.collect();
        Some(Candidate { settings, differing, expanded: own[&Measure::Expanded].number()?.key() as u64 })
    }

    /// Writes the scenario with holes, and fills them as `scn bless` does.
    fn witness(&mut self, name: &str, candidate: &Candidate, told: &[usize], rivals: &[Rival]) -> Option<Witness> {
        let is_wanted = |&(index, measure): &(usize, &Measure)| {
            (index < self.own_measures && measure.scalar_type().is_some())
                || told.iter().any(|&rival| candidate.differing[rival].is_some_and(|(own, _)| own == *measure))
        };
        let wanted = self.measures.iter().enumerate().filter(is_wanted);
        let holes = wanted.map(|(_, measure)| format!("expect {} == ?", measure.name()));
        let recipe = self.recipe(name, &candidate.settings.iter().cloned().chain(holes).collect::<Vec<_>>())?;
        let run = recipe.lower(&[]).ok()?;
        let evaluation = Evaluation::new(&run, Needs::of(&run), Limits::default());
        let mut text = recipe.span.source.text.clone();
        let telling = told
            .iter()
            .filter_map(|&rival| candidate.differing[rival])
            .filter(|(measure, _)| *measure == Measure::Order);
        let beginning = telling.map(|(_, states)| states).max().filter(|&states| (states as u64) < candidate.expanded);
        for mut rewrite in run.clauses().filter_map(|clause| clause.rewrite()).collect::<Vec<_>>().into_iter().rev() {
            rewrite.beginning =
                beginning.filter(|_| matches!(rewrite.subject, Subject::List(Listing::Result(Measure::Order))));
            text.replace_range(rewrite.span.range(), &rewrite.literal(&evaluation).ok()?);
        }
        Some(Witness { text, tells_apart: told.iter().map(|&rival| rivals[rival].line().into()).collect() })
    }
}
