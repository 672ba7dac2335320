//! Marks what a program printed: right, wrong, or held for review if that depends on how it is read.

use super::graded_run::GradedRun;
use super::marking::Marking;
use crate::answer::printed::{Answer, AnswerReader, CaseAssignment, Reading, assignments, read_json};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::check::matching::{OutputText, Printout, Unreadable};
use crate::check::model::Run;

/// Other readings are marked until their lists have had so many items in all.
const MOST_RIVAL_ITEMS: usize = 3_000_000;

/// An answer that has a sure mark.
pub struct Response {
    pub answer: Answer,
    pub marking: Marking,
}

/// Why an answer has no mark.
pub enum Unmarked {
    Unreadable(Unreadable),
    Held(Held),
}

/// An answer that a person should look at. It earns nothing until then.
pub struct Held {
    /// Why, in words that give nothing of the run away.
    pub reason: &'static str,
    pub details: Box<Diagnostic>,
    /// By the reading that is best for the student.
    pub would_earn: Number,
}

/// An answer with its sure mark, or why there is none.
pub type MarkOutcome = Result<Response, Unmarked>;

/// What a reading earns. Passing counts too, as a run may be worth no points.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    points: Number,
    passes: bool,
}

impl Held {
    fn new(reason: &'static str, would_earn: Number, notes: Vec<String>, help: &str) -> Self {
        let details =
            notes.into_iter().fold(Diagnostic::mismatch(format!("held for review: {reason}")), Diagnostic::note);
        Self { reason, details: details.help(help).into(), would_earn }
    }

    fn for_words(would_earn: Number, differences: Vec<String>) -> Self {
        Self::new(
            "the answer's words differ from the form's",
            would_earn,
            differences,
            "print it in the words of the form",
        )
    }

    fn for_readings(would_earn: Number, notes: Vec<String>) -> Self {
        let help = "print each result once and in the form, and send any other text to standard error";
        Self::new("the output can be read in two ways, which get different marks", would_earn, notes, help)
    }
}

/// The outcome for each of `runs`, which were sent together, unless it is not graded.
///
/// Where a missing answer leaves it open which belongs to which case, the student has the benefit of the doubt.
pub fn mark_output(runs: &[&Run], graded_runs: &[Option<&GradedRun>], text: &str) -> Vec<Option<MarkOutcome>> {
    let Some(form) = graded_runs.iter().flatten().next().map(|graded_run| graded_run.protocol.form()) else {
        return Vec::new();
    };
    let marked = |way: &CaseAssignment| -> Vec<Option<MarkOutcome>> {
        let outcome =
            |(case, graded_run): (usize, &Option<&GradedRun>)| Some((*graded_run)?.mark_case(way, case, runs.len()));
        graded_runs.iter().enumerate().map(outcome).collect()
    };
    let scores = |outcomes: &[Option<MarkOutcome>]| -> Vec<Score> {
        let score = |(graded_run, outcome): (&Option<&GradedRun>, &Option<MarkOutcome>)| {
            Some((*graded_run)?.best_score(outcome.as_ref()?))
        };
        graded_runs.iter().zip(outcomes).map(|case| score(case).unwrap_or_default()).collect()
    };
    let earning = |scores: &[Score]| scores.iter().filter(|score| **score > Score::default()).count();
    let (rivals, ways): (Vec<_>, Vec<_>) = assignments(runs, form, text).into_iter().partition(|way| way.is_rival);
    let mut outcomes =
        ways.iter().rev().map(marked).max_by_key(|outcomes| earning(&scores(outcomes))).unwrap_or_default();
    for rival in rivals {
        let (own, other) = (scores(&outcomes), scores(&marked(&rival)));
        for case in (0..own.len()).filter(|&case| other[case] > own[case] && earning(&other) > earning(&own)) {
            let line = rival.answers[case].map_or(0, |answer| answer.lines_before + 1);
            let note = format!("there is not one answer for each case, and this one's may be on line {line}");
            outcomes[case] = Some(Err(Unmarked::Held(Held::for_readings(other[case].points, vec![note]))));
        }
    }
    outcomes
}

impl GradedRun<'_> {
    fn score(&self, marking: &Marking) -> Score {
        let rewards = |earned: &Vec<bool>| {
            let rewards = self.protocol.part_points.iter().zip(earned).filter(|(_, is_earned)| **is_earned);
            rewards.fold(self.protocol.points, |sum, (reward, _)| sum + reward.points)
        };
        Score { points: marking.earned.as_ref().map_or(Number::ZERO, rewards), passes: marking.failures.is_empty() }
    }

    /// What it earns, or would if it were not held.
    fn best_score(&self, outcome: &MarkOutcome) -> Score {
        match outcome {
            Ok(response) => self.score(&response.marking),
            Err(Unmarked::Held(held)) => {
                Score { points: held.would_earn, passes: held.would_earn == self.protocol.full_points() }
            }
            Err(Unmarked::Unreadable(_)) => Score::default(),
        }
    }

    /// The best of what `mark` gives for this run and for its alternatives. Of equals, the run's own counts.
    fn best_way<E>(
        &self,
        mark: impl Fn(&GradedRun) -> Result<Response, E>,
        score: impl Fn(&Result<Response, E>) -> Score,
    ) -> Result<Response, E> {
        let mut best = mark(self);
        for (line, alternative) in &self.alternatives {
            if score(&best).passes && best.is_ok() {
                break;
            }
            let mut outcome = mark(alternative);
            if (score(&outcome), outcome.is_ok() && score(&outcome).passes) > (score(&best), false) {
                if let Ok(response) = &mut outcome {
                    response.marking.add_note(&format!("the answer earns most under `{line}`, and is marked by that"));
                }
                best = outcome;
            }
        }
        best
    }

    /// Marks an answer that needs no reading. `answer` gives it, for this run or one of its alternatives.
    pub fn mark_given<E>(&self, answer: impl Fn(&GradedRun) -> Result<Answer, E>) -> Result<Response, E> {
        let mark = |way: &GradedRun| answer(way).map(|answer| Response { marking: way.mark(&answer), answer });
        self.best_way(mark, |outcome| {
            outcome.as_ref().map_or(Score::default(), |response| self.score(&response.marking))
        })
    }

    fn mark_case(&self, way: &CaseAssignment, case: usize, cases: usize) -> MarkOutcome {
        let Some(Some(excerpt)) = way.answers.get(case) else {
            let why = format!("it has answers for {} of the {}", way.answers.len(), count(cases, "case"));
            return Err(Unmarked::Unreadable(Unreadable::new(why)));
        };
        let outcome = self.best_way(|way| way.mark_text(*excerpt), |outcome| self.best_score(outcome));
        let score = self.best_score(&outcome);
        if way.lacks_heading && !self.protocol.accepts_any_wording && score > Score::default() {
            return Err(Unmarked::Held(Held::for_words(
                score.points,
                vec!["it lacks the form's text before the answers".into()],
            )));
        }
        outcome
    }

    /// An answer is read by the form's words. If that is not right, its values are tried without them.
    fn mark_text(&self, excerpt: OutputText) -> MarkOutcome {
        let form = self.protocol.form();
        if form.is_json {
            return self.respond(read_json(self.run, excerpt));
        }
        let printout = Printout::new(excerpt, form.around_cases.is_some());
        let reader = AnswerReader::new(self.run, form, &self.reference, &printout);
        let (by_words, counted) = match reader.exact_readings() {
            Ok(mut readings) => (self.settle(&printout, &readings), Some(readings.swap_remove(0))),
            Err(why) => (Err(Unmarked::Unreadable(why)), None),
        };
        if self.best_score(&by_words).passes {
            return by_words;
        }
        let loose = reader.loose_readings(counted.as_ref());
        let Some(first) = loose.first() else { return by_words };
        let (by_values, differences) = (self.settle(&printout, &loose), first.differences());
        let is_accepted = differences.is_empty() || (self.protocol.accepts_any_wording && !first.is_by_silence);
        let score = self.best_score(&by_values);
        match (by_words, by_values) {
            (by_words, by_values) if score > self.best_score(&by_words) => match by_values {
                _ if is_accepted => by_values,
                Ok(_) => Err(Unmarked::Held(Held::for_words(score.points, differences))),
                // The words of the reading that would earn the marks may differ in another way.
                Err(_) => Err(Unmarked::Held(Held::for_words(score.points, self.best_of(&loose).differences()))),
            },
            (Err(Unmarked::Unreadable(_)), Ok(wrong)) if is_accepted && counted.is_none() => Ok(wrong),
            (by_words, _) => by_words,
        }
    }

    fn best_of<'r>(&self, readings: &'r [Reading]) -> &'r Reading {
        let score = |reading: &&Reading| self.best_score(&self.respond(reading.answer()));
        readings.iter().rev().max_by_key(score).unwrap_or(&readings[0])
    }

    fn respond(&self, answer: Result<Answer, Unreadable>) -> MarkOutcome {
        let answer = answer.and_then(|answer| answer.check_whole(self.run, &self.reference).map(|()| answer));
        answer.map(|answer| Response { marking: self.mark(&answer), answer }).map_err(Unmarked::Unreadable)
    }

    /// The first reading counts. It is held if another earns more, or if one with as good a claim earns less.
    fn settle(&self, printout: &Printout, readings: &[Reading]) -> MarkOutcome {
        let (counted, mut outcome) = (&readings[0], self.respond(readings[0].answer()));
        let (own, mut items) = (self.best_score(&outcome), 0);
        let mut disagreeing = Vec::new();
        for rival in readings[1..].iter().filter(|rival| rival.is_tied || !own.passes) {
            let Some(Ok(response)) = (items <= MOST_RIVAL_ITEMS).then(|| self.respond(rival.answer())) else {
                continue;
            };
            let score = self.score(&response.marking);
            items += response.answer.size();
            disagreeing.extend((score > own || (score < own && rival.is_tied)).then_some((
                score,
                rival,
                response.marking,
            )));
        }
        let place = |reading: &Reading, other: &Reading| {
            let at = reading.departure_from(other);
            format!("line {}\n{}", printout.line_number(at), printout.marked_line(at))
        };
        let Some((score, rival, marking)) = disagreeing.into_iter().rev().max_by_key(|(score, ..)| *score) else {
            if let (Ok(response), Some(rival)) = (&mut outcome, readings.get(1))
                && response.answer.trace.is_none()
            {
                let place = place(counted, rival);
                response.marking.add_note(&format!(
                    "several parts of the output have the form, and the answer was read on {place}"
                ));
            }
            return outcome;
        };
        let verdict = |marking: &Marking| {
            marking.failures.first().map_or("it is right".into(), |failure| failure.message.clone())
        };
        let own_verdict = match &outcome {
            Ok(response) => verdict(&response.marking),
            Err(Unmarked::Unreadable(why)) => why.why.clone(),
            Err(Unmarked::Held(held)) => held.reason.into(),
        };
        let notes = vec![
            format!("the answer was read on {}\nand then {own_verdict}", place(counted, rival)),
            format!("it can also be read on {}\nand then {}", place(rival, counted), verdict(&marking)),
        ];
        Err(Unmarked::Held(Held::for_readings(score.max(own).points, notes)))
    }
}
