//! Gathers one submission's marks, and leaves out what a student may not see.

use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::exam::Exam;
use super::marks::{FailedSearch, Invocation, Mark, PartMark};
use super::programs::{ProgramFailure, catch_panic};
use crate::answer::mark::{Marking, Response};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::check::model::ExpectedList;

/// A submission whose lists have more items than this gets no feedback, so that they need not be kept.
const MOST_ITEMS: usize = 2_000_000;

/// One submission's marks on one exam, as they are gathered.
pub struct MarkSheet<'a> {
    pub exam: &'a Exam<'a>,
    /// By the index of the graded run.
    pub marks: BTreeMap<usize, Mark>,
    /// The answers to the visible runs, unless they are too long to keep.
    pub responses: Option<Vec<(usize, Response)>>,
    /// The size of the visible answers so far.
    items: usize,
    keeps_searches: bool,
}

impl<'a> MarkSheet<'a> {
    pub fn new(exam: &'a Exam<'a>, keeps_searches: bool) -> Self {
        Self { exam, marks: BTreeMap::new(), responses: Some(Vec::new()), items: 0, keeps_searches }
    }

    /// `attempts` are those of one task. There is a `invocation` if the program was started.
    pub fn record(&mut self, attempts: Vec<Attempt>, mut invocation: Option<Invocation>) {
        for (index, response) in attempts {
            let graded_run = &self.exam.graded_runs[index];
            let (mut mark, is_shown) = (self.mark(index, &response), self.exam.shows(graded_run));
            if is_shown && !mark.failures.is_empty() {
                mark.invocation = invocation.clone();
                if let Some(first @ Invocation::Command { .. }) = &mut invocation {
                    *first = Invocation::SentWith(mark.name.clone());
                }
            }
            self.marks.insert(index, mark);
            let Some(response) = response.ok().filter(|_| is_shown) else { continue };
            self.items += response.answer.size();
            match &mut self.responses {
                Some(responses) if self.items <= MOST_ITEMS => responses.push((index, response)),
                _ => self.responses = None,
            }
        }
    }

    fn mark(&self, index: usize, response: &Result<Response, ProgramFailure>) -> Mark {
        let graded_run = &self.exam.graded_runs[index];
        let (protocol, is_shown) = (graded_run.protocol, self.exam.shows(graded_run));
        let (mut marking, summary) = match response {
            Ok(response) if response.marking.earned.is_some() => {
                (response.marking.clone(), "the answer misses an expectation that has points of its own")
            }
            Ok(response) => (response.marking.clone(), "the answer is wrong"),
            Err(failure) => (Marking::void(*failure.full.clone()), failure.summary),
        };
        // Beside a student's heuristic or problem, the scenario's own search is the solution.
        let has_failed_search = is_shown && protocol.grades_search() && !marking.failures.is_empty();
        let answer = response.as_ref().ok().filter(|_| has_failed_search).map(|response| &response.answer);
        let search = answer.and_then(|answer| catch_panic(|| graded_run.program_search(answer)).ok());
        if let Some(step) = search.as_ref().and_then(|search| search.wrong_step.as_ref()) {
            marking.add_wrong_step(&step.diagnostic);
        }
        let Marking { mut failures, earned, remark, .. } = marking;
        // The lines around an expectation may be a hidden run's.
        failures.iter_mut().for_each(|failure| failure.labels.clear());
        let would_earn = response.as_ref().err().and_then(|failure| failure.would_earn);
        if !is_shown && !failures.is_empty() {
            let held = if would_earn.is_some() { "held for review: " } else { "" };
            failures = vec![Diagnostic::mismatch(format!("{held}{summary}; this run is hidden"))];
        }
        let part = |name: String, points: Number, is_earned: bool| PartMark {
            name,
            points,
            score: if is_earned { points } else { Number::ZERO },
        };
        let mut parts = vec![part("the expectations without points".into(), protocol.points, earned.is_some())];
        for (index, reward) in protocol.part_points.iter().enumerate() {
            let name = quote(&ExpectedList::tidy(reward.condition.text()));
            parts.push(part(name, reward.points, earned.as_ref().is_some_and(|earned| earned[index])));
        }
        let score = parts.iter().fold(Number::ZERO, |sum, part| sum + part.score);
        parts.retain(|part| {
            is_shown && would_earn.is_none() && !protocol.part_points.is_empty() && part.points > Number::ZERO
        });
        Mark {
            file: graded_run.file.into(),
            name: graded_run.run.name.clone(),
            question: protocol.question.as_ref().map(|name| name.text.clone()),
            score,
            points: protocol.full_points(),
            would_earn,
            parts,
            is_hidden: protocol.is_hidden,
            hint: protocol.hint.clone().filter(|_| !failures.is_empty() && would_earn.is_none()),
            failures,
            remark: remark.filter(|_| is_shown),
            invocation: None,
            failed_search: (has_failed_search && self.keeps_searches)
                .then_some(FailedSearch { run: index, program: search }),
        }
    }
}
