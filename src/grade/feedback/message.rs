//! Decides what a student is told about a bug: that the program behaves as a rival, a guess, or nothing.

use indexmap::IndexSet;

use super::diagnosis::{Answers, Diagnosis, FOR_GUESS, FOR_ONE, FOR_UNTRIED, is_known};
use super::meaning::meaning;
use super::spot_checks::SpotChecker;
use crate::author::generate::RulesId;
use crate::base::source::wording::{count, quote, series_of_first};
use crate::check::explain::{Budget, Change, Convention, Rival};

const MOST_NAMED: usize = 6;
/// So many groups of runs with the same rules are diagnosed alone, or spot-checked for one diagnosis.
const MOST_GROUPS: usize = 8;
/// The work that diagnosing may take: for all runs together, and once more for the groups.
pub const EFFORT: u64 = 2 * Budget::SECOND;
/// A change is confirmed if it has foretold so many wrong answers to made-up problems.
const CONFIRMATIONS: usize = 2;
/// So many confirmations make a claim of what would otherwise be a guess.
const MANY_CONFIRMATIONS: usize = 5;

/// A message to a student about the bug that their program seems to have.
pub struct Feedback {
    /// The changes that the program behaves as, the likeliest first, each as its lines. A guess has none.
    pub changes: Vec<Vec<String>>,
    pub text: String,
}

/// The answers that feedback on one submission may rest on, and the means to get more.
pub struct Observations<'s, 'a> {
    pub runs: Answers<'s>,
    pub probes: Option<Answers<'s>>,
    /// `None` if the program can no longer be started.
    pub checker: Option<SpotChecker<'s, 'a>>,
}

impl Feedback {
    pub fn of_our_fault(cause: &str) -> Self {
        let text =
            format!("`scn` itself failed while it looked for bugs, which changes no mark. Please report: {cause}");
        Self { changes: Vec::new(), text }
    }

    /// Whether it is sure, and not a guess.
    fn is_claim(&self) -> bool {
        !self.changes.is_empty()
    }
}

impl<'s> Observations<'s, '_> {
    /// One diagnosis for all runs if there is one, and otherwise one for each group of runs with the same rules.
    pub fn feedback(mut self) -> Option<Feedback> {
        let failing: IndexSet<RulesId> = self.answers().into_iter().flat_map(Answers::failed_rules).collect();
        let answered = self.runs.evidence(None).map(|(index, _)| self.runs.predictions.rules[*index]);
        let groups: IndexSet<RulesId> = failing.iter().copied().chain(answered).collect();
        let of_all = self.feedback_on(None, &groups, EFFORT);
        if groups.len() == 1 || of_all.as_ref().is_some_and(Feedback::is_claim) {
            return of_all;
        }
        let effort = EFFORT / failing.len().clamp(1, MOST_GROUPS) as u64;
        let of_group = |&rules: &RulesId| self.feedback_on(Some(rules), &[rules].into(), effort);
        let of_groups: Vec<Feedback> = failing.iter().take(MOST_GROUPS).filter_map(of_group).collect();
        if of_groups.is_empty() || (of_all.is_some() && !of_groups.iter().any(Feedback::is_claim)) {
            return of_all;
        }
        let changes: IndexSet<Vec<String>> = of_groups.iter().flat_map(|group| group.changes.clone()).collect();
        let texts: Vec<String> = of_groups.into_iter().map(|group| group.text).collect();
        Some(Feedback { changes: changes.into_iter().collect(), text: texts.join("\n") })
    }

    fn answers(&self) -> Vec<Answers<'s>> {
        [self.runs].into_iter().chain(self.probes).collect()
    }

    /// Feedback on the runs with `rules`, or on all. `groups` are the rules that occur among those.
    fn feedback_on(&mut self, rules: Option<RulesId>, groups: &IndexSet<RulesId>, effort: u64) -> Option<Feedback> {
        let Diagnosis { mut fits, weight, has_list, failed } = Diagnosis::new(&self.answers(), rules, effort)?;
        let failed_probes = self.probes.into_iter().flat_map(Answers::failed_rules);
        let mut confirmations = failed_probes.filter(|id| groups.contains(id)).count();
        if let Some(checker) = &mut self.checker {
            confirmations += groups.iter().take(MOST_GROUPS).map(|&id| checker.try_out(&mut fits, id)).sum::<usize>();
        }

        let (best, others) = fits.split_first()?;
        let meanings = best.0.iter().map(|rival| meaning(rival, failed.run)).collect::<Vec<_>>().join(", and ");
        let is_sure = match confirmations {
            MANY_CONFIRMATIONS.. => weight >= FOR_GUESS,
            _ if confirmations >= CONFIRMATIONS || has_list => weight >= FOR_ONE,
            _ => is_sure_untried(best, weight),
        };
        if weight < FOR_ONE && !is_sure && !is_worth_a_guess(&fits, weight) {
            return None;
        }
        let (scope, rival) = (self.scope(rules), best.quoted());
        let guess = format!("a guess, from too few wrong answers to be sure: {rival} would give them too: {meanings}");
        let mut text = match rules {
            _ if is_sure => format!("{scope} your program behaves as {rival}: {meanings}"),
            Some(_) => format!("{}, {guess}", scope.trim_end_matches(',')),
            None => guess,
        };
        if !others.is_empty() && (is_sure || weight >= FOR_ONE) {
            let others = series_of_first(others.iter().map(Change::quoted), MOST_NAMED - 1, "or");
            text += &format!("\nthese runs cannot tell that from {others}");
        }
        let named = fits.iter().take(if is_sure { MOST_NAMED } else { 0 });
        Some(Feedback { changes: named.map(Change::lines).collect(), text })
    }

    /// "on all 3 runs", or "on both runs like `ucs / 1`, and on 4 probes,".
    fn scope(&self, rules: Option<RulesId>) -> String {
        let probes = self.probes.map_or(0, |probes| probes.evidence(rules).count());
        match self.scope_of_runs(rules) {
            None => format!("on {}", count(probes, "probe")),
            Some(runs) if probes == 0 => runs,
            Some(runs) => format!("{runs}, and on {},", count(probes, "probe")),
        }
    }

    /// `None` if no written run is evidence.
    fn scope_of_runs(&self, rules: Option<RulesId>) -> Option<String> {
        let (exam, all_rules) = (self.runs.predictions.exam, &self.runs.predictions.rules);
        let (first, _) = self.runs.evidence(rules).next()?;
        let graded_runs =
            exam.graded_runs.iter().zip(all_rules).filter(|(_, id)| rules.is_none_or(|rules| **id == rules));
        let searches =
            graded_runs.map(|(graded_run, _)| graded_run).filter(|graded_run| graded_run.protocol.grades_search());
        let shown: Vec<_> = searches.filter(|graded_run| exam.shows(graded_run)).collect();
        let searched = shown.iter().filter(|graded_run| !graded_run.run.problem.starts_at_goal()).count();
        let answered = self.runs.evidence(rules).count();

        let visible = if exam.graded_runs.iter().all(|graded_run| exam.shows(graded_run)) { "" } else { "visible " };
        let mut text = match answered {
            1 => format!("on the one {visible}run"),
            2 => format!("on both {visible}runs"),
            all => format!("on all {all} {visible}runs"),
        };
        text.extend(rules.map(|_| format!(" like {}", quote(&exam.graded_runs[*first].run.name))));
        text.extend((searched < shown.len()).then_some(" whose start is no goal"));
        text.extend((answered < searched).then_some(" that it answered"));
        Some(text)
    }
}

/// Whether `fits` are worth naming on evidence that is too light for more than a guess.
fn is_worth_a_guess(fits: &[Change], weight: usize) -> bool {
    let Some(best) = fits.first() else { return false };
    let convention = best.0[0].convention;
    let is_only_one = fits.iter().all(|other| other.0[0].convention == convention);
    convention == Convention::CountBlank || (is_only_one && (weight >= FOR_GUESS || is_known(best)))
}

/// Whether a few numbers are enough to say that a program behaves as `change`, where no other problem can be sent.
/// Many wrong heuristics give the counts of greedy or of uniform-cost search, so those are never sure.
fn is_sure_untried(change: &Change, weight: usize) -> bool {
    let is_of_estimates = |rival: &Rival| matches!(rival.convention, Convention::Search | Convention::Heuristic);
    weight >= FOR_UNTRIED && !change.0.iter().any(is_of_estimates)
}
