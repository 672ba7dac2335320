//! What a right program would print.

use std::collections::BTreeSet;

use super::Question;
use crate::printed::{Layout, Solution, allotments, write_answers};
use crate::run::{AnswerForm, Clause, Measure, Run};

/// The results that an answer to `run` states. Without an `output`, those that it `expects`.
pub fn printed_measures(form: &AnswerForm, expects: impl IntoIterator<Item = Measure>) -> BTreeSet<Measure> {
    match form.written {
        Some(_) => [true, false].into_iter().flat_map(|has_path| form.measures(has_path)).collect(),
        None => expects.into_iter().map(Measure::judged_from).collect(),
    }
}

impl Question<'_> {
    pub fn printed_measures(&self) -> BTreeSet<Measure> {
        printed_measures(self.protocol.form(), self.run.clauses().flat_map(Clause::answer_measures))
    }
}

/// `runs` are sent together, and those that are marked have a question. `None` unless `text` can be read at all.
pub fn earns_full_marks(runs: &[&Run], questions: &[Option<&Question>], text: &str) -> Option<bool> {
    let form = questions.iter().flatten().next()?.protocol.form();
    let verdicts = allotments(runs, form, text).ok()?.into_iter().map(|way| {
        let marked = questions.iter().enumerate().filter_map(|(case, question)| Some((case, (*question)?)));
        let responses = marked.map(|(case, question)| question.respond(*way.get(case)?).ok());
        responses.map(|response| Some(response?.marking.failures.is_empty())).min().flatten()
    });
    verdicts.max().flatten()
}

/// The plainest text for `solutions` that gets full marks, and how it is laid out.
pub fn model_answer(solutions: &[Solution], questions: &[Option<&Question>]) -> Option<(String, Layout)> {
    let runs: Vec<&Run> = solutions.iter().map(|solution| solution.run).collect();
    let mut texts = Layout::ALL.into_iter().map(|layout| (write_answers(solutions, layout), layout));
    texts.find(|(text, _)| earns_full_marks(&runs, questions, text) == Some(true))
}
