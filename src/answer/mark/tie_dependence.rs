//! Finds the results that `accept any_ties` cannot judge: a right program with other ties would lose marks on them.

use std::collections::BTreeMap;

use super::graded_run::GradedRun;
use crate::answer::printed::Answer;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::check::evaluate::{AcceptedPaths, Needs, Recorder, results_of};
use crate::check::explain::Budget;
use crate::check::model::{Clause, Measure, ResultValue, Results, Run};
use crate::solve::search::{
    Algorithm, ArenaStore, Arrival, Entry, Frontier, Halt, Limits, Meter, Rank, SearchHooks, search_in_rounds,
};
use crate::solve::world::Problem;
use crate::solve::world::made_up::SeededRng;

/// So many tie-breaks are tried, as far as a second's work goes: oldest first, newest first, and then by chance.
const TIE_BREAKS: usize = 64;

/// A frontier that breaks ties in the way with this number.
struct TieBreakFrontier {
    number: usize,
    algorithm: Algorithm,
    rng: SeededRng,
    /// By rank, and then by what breaks the tie and by age.
    entries: BTreeMap<(Rank, usize, usize), Entry<Problem>>,
    pushed: usize,
}

impl Frontier<Problem> for TieBreakFrontier {
    fn push(&mut self, _: &Problem, entry: Entry<Problem>, _: Arrival) -> Result<(), Halt> {
        self.pushed += 1;
        let key = match self.number {
            0 => self.pushed,
            1 => usize::MAX - self.pushed,
            _ => self.rng.below(usize::MAX),
        };
        self.entries.insert((self.algorithm.rank(entry.g, entry.h, entry.depth), key, self.pushed), entry);
        Ok(())
    }

    fn pop(&mut self) -> Option<Entry<Problem>> {
        self.entries.pop_first().map(|(_, entry)| entry)
    }

    fn bytes(&self) -> usize {
        self.entries.len() * 4 * size_of::<Entry<Problem>>()
    }
}

fn search(run: &Run, number: usize, needs: Needs, limits: Limits) -> Option<Results> {
    let (algorithm, mut recorder) = (run.strategy.algorithm, Recorder::new(run, needs));
    let frontier = || TieBreakFrontier {
        number,
        algorithm,
        rng: SeededRng::new(&number.to_string()),
        entries: BTreeMap::new(),
        pushed: 0,
    };
    let hooks = SearchHooks { observer: Some(&mut recorder), counts_frontier: true };
    let outcome = Meter::new(limits).run_within_limits(|meter| {
        search_in_rounds(&run.problem, &run.strategy, frontier, ArenaStore::default(), hooks, meter)
    });
    let mut results = results_of(run, &outcome.ok()?, needs).ok()?;
    recorder.add_to(&mut results);
    Some(results)
}

impl GradedRun<'_> {
    /// The expected results for which no rule says which other values are right.
    fn unjudged_results(&self) -> Vec<Measure> {
        use Measure::*;
        let (stated, gives) = (self.printed_measures(), self.form_gives());
        let has_path = stated.contains(&Path) || stated.contains(&Moves);
        let shows_order = super::results::implied(self.run, stated, false).contains(&Order);
        if !self.protocol.accepts_any_ties || !self.run.strategy.algorithm.keeps_frontier() || shows_order {
            return Vec::new();
        }
        let is_judged = |measure: Measure| match self.accepted_paths {
            _ if matches!(measure, Solved | Expanded) => true,
            Some(AcceptedPaths::Cheapest) => matches!(measure, Cost | Optimal) || (has_path && measure.needs_path()),
            Some(AcceptedPaths::FewestMoves) => measure == Length || (has_path && measure.needs_path()),
            Some(AcceptedPaths::None(_)) | None => false,
        };
        let expected = self.run.clauses().flat_map(Clause::answer_measures);
        expected.filter(|measure| gives.contains(measure) && !is_judged(*measure)).collect()
    }

    /// The instructor's error, if some tie-break gives a right program less than full marks.
    pub(super) fn tie_dependence(&self) -> Option<Diagnostic> {
        let (run, unjudged, stated) = (self.run, self.unjudged_results(), self.printed_measures());
        unjudged.first()?;
        let needs = Needs::whole(stated.iter().chain(&unjudged).copied().chain([Measure::Path]));
        let tries = (Budget::SECOND / self.work.max(1)).clamp(2, TIE_BREAKS as u64);
        let limits = Limits { work: self.work.saturating_mul(20).max(Budget::SECOND / 20), ..self.limits };
        let others = (0..tries as usize).filter_map(|number| search(run, number, needs, limits));
        others.into_iter().find_map(|other| {
            let differs = |measure: &Measure| other.get(measure) != self.reference.get(measure);
            let measure = unjudged.iter().map(|measure| measure.judged_from()).find(differs)?;
            let is_failed = self.mark(&Answer::of_results(&other, |measure| stated.contains(&measure))).is_wrong;
            is_failed.then(|| self.cannot_judge(measure, &other))
        })
    }

    fn cannot_judge(&self, measure: Measure, other: &Results) -> Diagnostic {
        let show = |results: &Results| {
            results
                .get(&measure)
                .map_or("none".into(), |result_value: &ResultValue| result_value.show(&*self.run.problem.space, 12))
        };
        let name = quote(measure.name());
        let error =
            Diagnostic::error(format!("{name} depends on ties, so it cannot be judged under `accept any_ties`"));
        let error =
            error.note(format!("it is {} here, but another tie-break gives {}", show(&self.reference), show(other)));
        let has_rule = measure.needs_path() && !matches!(self.accepted_paths, Some(AcceptedPaths::None(_)));
        let list = if has_rule { "{path}" } else { "{order}" };
        self.run.with_run_name(
            error
                .help(format!("read the program's `{list}` too, expect something else, or use `accept declared_ties`")),
        )
    }
}
