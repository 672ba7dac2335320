//! Names a submission's bug: the rival under which all its answers would be the right ones.

use indexmap::IndexMap;

use super::Exam;
use super::evidence::{Testimony, weight};
use super::meaning::meaning;
use super::prediction::Predictions;
use crate::explain::{Budget, Change, Convention};
use crate::mark::{Question, Response};
use crate::source::wording::{count, series_of_first};

const MOST_NAMED: usize = 6;
/// Rivals are taken from so many failing runs.
const MOST_ASKED: usize = 20;

/// The weights of evidence that a hint, one change and two changes need.
const FOR_HINT: usize = 4;
const FOR_ONE: usize = 6;
const FOR_TWO: usize = 15;

pub struct Feedback {
    /// The changes that the program behaves as, the likeliest first, each as its lines. A hint has none.
    pub changes: Vec<Vec<String>>,
    pub text: String,
}

/// What a program said that the student may see, each with the index of its question.
#[derive(Clone, Copy)]
pub struct Answers<'a> {
    pub predictions: &'a Predictions<'a>,
    pub responses: &'a [(usize, Response)],
}

/// The changes that give all of a wrong program's answers.
pub struct Inquest<'a> {
    /// The likeliest first.
    pub fits: Vec<Change>,
    weight: usize,
    first: &'a Question<'a>,
    scope: String,
}

struct Hearing<'a> {
    /// The failing ones first, as they rule out the most.
    testimonies: Vec<Testimony<'a>>,
    budget: Budget,
}

impl<'a> Answers<'a> {
    fn testimonies(self) -> impl Iterator<Item = Testimony<'a>> {
        self.responses.iter().map(|(index, response)| Testimony::new(self.predictions, *index, response))
    }

    pub fn are_given_by(self, change: &Change) -> bool {
        self.testimonies().all(|testimony| testimony.is_explained_by(change).0)
    }
}

/// These two are known to be made, so they go first, and are worth a hint on less evidence.
fn is_known(change: &Change) -> bool {
    matches!(change.0[0].convention, Convention::Mistake | Convention::CountBlank)
}

impl<'a> Inquest<'a> {
    /// `None` if no answer is wrong, or if too little is.
    pub fn new(runs: Answers<'a>, probes: Option<Answers<'a>>) -> Option<Self> {
        let all = || [runs].into_iter().chain(probes);
        all().flat_map(|answers| answers.responses).find(|(_, response)| !response.marking.failures.is_empty())?;
        let mut testimonies: Vec<Testimony> = all().flat_map(Answers::testimonies).collect();
        testimonies.sort_by_key(|testimony| (testimony.passes, testimony.question.work));
        let (weight, first) = (weight(&testimonies), testimonies[0].question);
        let mut singles = IndexMap::new();
        for testimony in testimonies.iter().filter(|testimony| !testimony.passes).take(MOST_ASKED) {
            for change in testimony.predictions.singles(testimony.index) {
                singles.entry(change.lines()).or_insert(change);
            }
        }
        let mut singles: Vec<Change> = singles.into_values().collect();
        singles.sort_by_key(|change| change.0[0].convention);

        singles.sort_by_key(|change| !is_known(change));
        if weight < FOR_HINT && !singles.iter().any(is_known) {
            return None;
        }

        let mut hearing = Hearing { testimonies, budget: Budget::new(2 * Budget::SECOND, first.limits) };
        let mut fits = hearing.fitting(singles.clone());
        if fits.is_empty() && weight >= FOR_TWO {
            singles.sort_by_key(|change| change.0[0].convention);
            fits = hearing.fitting(runs.predictions.pairs(&singles));
        }
        let mut scope = scope(runs.predictions.exam, runs.responses.len());
        if let Some(probes) = probes.filter(|probes| !probes.responses.is_empty()) {
            let own = count(probes.responses.len(), "probe");
            scope = if runs.responses.is_empty() { format!("on {own}") } else { format!("{scope}, and on {own},") };
        }
        Some(Self { fits, weight, first, scope })
    }

    pub fn feedback(self) -> Option<Feedback> {
        let Self { fits, weight, first, scope } = self;
        let (best, others) = fits.split_first()?;
        let meanings = best.0.iter().map(|rival| meaning(rival, first.run)).collect::<Vec<_>>().join(", and ");
        if weight < FOR_ONE {
            let convention = best.0[0].convention;
            let is_only_one = others.iter().all(|other| other.0[0].convention == convention);
            let is_clear =
                convention == Convention::CountBlank || (is_only_one && (weight >= FOR_HINT || is_known(best)));
            let text = format!(
                "a guess, from too few wrong answers to be sure: {} would give them too: {meanings}",
                best.quoted()
            );
            return is_clear.then_some(Feedback { changes: Vec::new(), text });
        }
        let mut text = format!("{scope} your program behaves as {}: {meanings}", best.quoted());
        if !others.is_empty() {
            let others = series_of_first(others.iter().map(Change::quoted), MOST_NAMED - 1, "or");
            text += &format!("\nthese runs cannot tell that from {others}");
        }
        Some(Feedback { changes: fits.iter().take(MOST_NAMED).map(Change::lines).collect(), text })
    }
}

fn scope(exam: &Exam, answered: usize) -> String {
    let shown = exam.questions.iter().filter(|question| exam.shows(question)).count();
    let visible = if shown < exam.questions.len() { "visible " } else { "" };
    let runs = match answered {
        1 => format!("on the one {visible}run"),
        2 => format!("on both {visible}runs"),
        all => format!("on all {all} {visible}runs"),
    };
    if answered < shown { runs + " that it answered" } else { runs }
}

impl Hearing<'_> {
    /// Those of `changes` that give every answer, as far as the effort goes.
    fn fitting(&mut self, mut changes: Vec<Change>) -> Vec<Change> {
        changes.retain(|change| {
            // A change that has begun well is followed to the end, however many runs there are.
            self.budget.left() > 0
                && self.testimonies.iter().all(|testimony| {
                    let (is_explained, work) = testimony.is_explained_by(change);
                    self.budget.spend(work);
                    is_explained
                })
        });
        changes
    }
}
