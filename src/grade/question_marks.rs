//! Scores a submission's questions from the marks of their runs.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::marks::{Mark, QuestionMark};
use super::questions::Questions;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote, series};
use crate::check::model::QuestionRule;

impl Questions {
    /// The mark of each question that has runs among `marks`.
    pub fn marks(&self, marks: &[Mark]) -> Vec<QuestionMark> {
        let mut runs_of: FxHashMap<&str, Vec<&Mark>> = FxHashMap::default();
        for mark in marks {
            if let Some(name) = &mark.question {
                runs_of.entry(name).or_default().push(mark);
            }
        }
        let mut scored = IndexMap::new();
        self.rules.keys().for_each(|name| self.score(name, &runs_of, &mut scored));
        self.rules.keys().filter_map(|name| scored.swap_remove(&**name)).collect()
    }

    /// Adds the question `name` to `scored`, after those that it needs. Compiling has refused cycles.
    fn score<'a>(
        &'a self,
        name: &'a str,
        runs_of: &FxHashMap<&str, Vec<&Mark>>,
        scored: &mut IndexMap<&'a str, QuestionMark>,
    ) {
        let Some((rule, runs)) = self.rules.get(name).zip(runs_of.get(name)) else { return };
        if scored.contains_key(name) {
            return;
        }
        scored.insert(name, own_mark(rule, runs));
        rule.needs.iter().for_each(|needed| self.score(&needed.text, runs_of, scored));
        let needed: Vec<&QuestionMark> = rule.needs.iter().filter_map(|needed| scored.get(&*needed.text)).collect();
        let lacking: Vec<String> =
            needed.iter().filter(|other| !other.is_full).map(|other| quote(&other.name)).collect();
        let could_be_met = needed.iter().all(|other| other.would_be_full);
        let needs_hidden = needed.iter().any(|other| other.is_hidden);
        let mark = &mut scored[name];
        mark.is_hidden |= needs_hidden;
        if !lacking.is_empty() {
            (mark.score, mark.is_full) = (Number::ZERO, false);
            mark.reason = Some(format!("it needs full marks on {}", series(&lacking, "and")));
        }
        if !could_be_met {
            (mark.would_earn, mark.would_be_full) = (Number::ZERO, false);
        }
    }
}

/// The mark of a question by its own `runs`, whatever it needs.
fn own_mark(rule: &QuestionRule, runs: &[&Mark]) -> QuestionMark {
    let sum = |value: &dyn Fn(&Mark) -> Number| runs.iter().fold(Number::ZERO, |sum, run| sum + value(run));
    let points_of_runs = sum(&|run| run.points);
    let points = rule.points.unwrap_or(points_of_runs);
    let score = |earned: Number, passed: usize| match rule.is_partial {
        _ if passed == runs.len() => points,
        false => Number::ZERO,
        true if rule.points.is_none() => earned,
        true if points_of_runs > Number::ZERO => points * earned / points_of_runs,
        true => points * passed.into() / runs.len().into(),
    };
    let passed = runs.iter().filter(|run| run.failures.is_empty()).count();
    let would_pass = passed + runs.iter().filter(|run| run.would_earn == Some(run.points)).count();
    let (now, would_earn) =
        (score(sum(&|run| run.score), passed), score(sum(&|run| run.would_earn.unwrap_or(run.score)), would_pass));
    let is_full = |score: Number, passed: usize| passed == runs.len() || (score == points && points > Number::ZERO);
    let rest = if rule.is_partial || runs.len() == 1 { "" } else { ", and all must" };
    QuestionMark {
        name: rule.name.text.clone(),
        score: now,
        points,
        is_full: is_full(now, passed),
        would_earn,
        would_be_full: is_full(would_earn, would_pass),
        is_hidden: runs.iter().any(|run| run.is_hidden),
        reason: (passed < runs.len()).then(|| format!("{passed} of {} passed{rest}", count(runs.len(), "run"))),
    }
}
