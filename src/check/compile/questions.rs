//! Compiles `question` blocks.

use std::sync::Arc;

use indexmap::IndexMap;

use super::protocol::points;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Sources};
use crate::check::model::QuestionRule;
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, Key, SettingValue, Settings, Word};

/// The most `question` blocks that a file may see.
const MOST_QUESTIONS: usize = 1000;

/// The rules of `blocks`, which one file can see.
pub fn question_rules(blocks: &[Arc<Block>], sources: &Sources, errors: &mut Diagnostics) -> Vec<QuestionRule> {
    let mut rules: IndexMap<&str, QuestionRule> = IndexMap::new();
    for block in blocks {
        match rules.get(&*block.name.text) {
            // A file may be imported twice.
            Some(first) if first.name.span == block.name.span => {}
            Some(first) => errors.push(first.clash_with(&block.name)),
            None if rules.len() == MOST_QUESTIONS => {
                errors
                    .push(Diagnostic::at(&block.name.span, format!("there are more than {MOST_QUESTIONS} questions")));
                break;
            }
            None => drop(rules.insert(&block.name.text, question_rule(block, sources, errors))),
        }
    }
    errors.0.extend(cycle(&rules));
    rules.into_values().collect()
}

fn question_rule(block: &Block, sources: &Sources, errors: &mut Diagnostics) -> QuestionRule {
    let (settings, types) = (Settings::from_iter(&block.settings), Inference::default());
    let environment = Environment::without_world(&settings, sources, &types);
    errors.0.extend(block.errors.iter().cloned());
    let points = settings.expr(&Key::Points).and_then(|expr| errors.keep(points(expr, environment)));
    let is_partial = errors.keep(settings.switch(&Key::Partial)).flatten().unwrap_or(points.is_none());
    let needs = match settings.form(&Key::Needs) {
        Some(SettingValue::Words(names)) => names.clone(),
        _ => Vec::new(),
    };
    QuestionRule { name: block.name.clone(), points, is_partial, needs }
}

/// The error if some questions need each other.
fn cycle(rules: &IndexMap<&str, QuestionRule>) -> Option<Diagnostic> {
    // Questions that need none of those that are left are taken out, until only cycles and what needs them remain.
    let mut left: IndexMap<&str, &QuestionRule> = rules.iter().map(|(name, rule)| (*name, rule)).collect();
    while let Some(free) = left.values().position(|rule| needed_among(rule, &left).is_none()) {
        left.shift_remove_index(free);
    }
    // So many steps from any of them lead onto a cycle.
    let mut needed = &left.first()?.1.name;
    for _ in 0..left.len() {
        needed = needed_among(left[&*needed.text], &left)?;
    }
    Some(Diagnostic::at(&needed.span, format!("the question {} needs itself", quote(&needed.text))))
}

fn needed_among<'a>(rule: &'a QuestionRule, others: &IndexMap<&str, &QuestionRule>) -> Option<&'a Word> {
    rule.needs.iter().find(|needed| others.contains_key(&*needed.text))
}
