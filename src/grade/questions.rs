//! Gathers the questions of all the files that are graded together.

use indexmap::IndexMap;

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span};
use crate::check::compile::Suite;
use crate::check::model::QuestionRule;
use crate::host::output::is_same_file;
use crate::lang::syntax::Word;

/// The questions of an exam, by name and in the order of their first runs.
#[derive(Default)]
pub struct Questions {
    pub rules: IndexMap<String, QuestionRule>,
    pub warnings: Vec<Diagnostic>,
}

impl Questions {
    /// A question is known by its name, in all files. `is_filtered` says that some runs have been left out.
    pub fn new(suites: &[Suite], is_filtered: bool) -> Result<Self, Diagnostic> {
        let mut blocks: IndexMap<&str, &QuestionRule> = IndexMap::new();
        for rule in suites.iter().flat_map(|suite| &suite.questions) {
            let first = *blocks.entry(&rule.name.text).or_insert(rule);
            if !is_same_place(&first.name.span, &rule.name.span) {
                return Err(first.clash_with(&rule.name).help("keep one block, and `import` its file"));
            }
        }
        let mut questions = Self::default();
        for suite in suites {
            let protocols = suite.entries.iter().filter(|entry| entry.is_chosen).filter_map(|entry| entry.gradable());
            for name in protocols.filter_map(|(_, protocol)| protocol.question.as_ref()) {
                let rule = rule_of(name, suite, blocks.get(&*name.text).copied())?;
                questions.rules.entry(name.text.clone()).or_insert(rule);
            }
        }
        if !is_filtered {
            questions.check_names(&blocks, suites)?;
        }
        Ok(questions)
    }

    /// Finds the names that may be misspelt: a question without runs, and one that is needed but not graded.
    fn check_names(&mut self, blocks: &IndexMap<&str, &QuestionRule>, suites: &[Suite]) -> Result<(), Diagnostic> {
        for needed in self.rules.values().flat_map(|rule| &rule.needs) {
            if self.rules.contains_key(&needed.text) {
                continue;
            } else if !blocks.contains_key(&*needed.text) {
                let known: Vec<&str> = self.rules.keys().map(String::as_str).collect();
                return Err(Diagnostic::unknown(&needed.span, "question", &needed.text, &known));
            }
            let message =
                format!("no run of {} is graded here, so it counts as having full marks", quote(&needed.text));
            self.warnings.push(Diagnostic::at(&needed.span, message).warning());
        }
        for suite in suites {
            let is_own = |rule: &&QuestionRule| rule.name.span.source.name() == suite.file;
            for rule in suite.questions.iter().filter(is_own).filter(|rule| !self.rules.contains_key(&rule.name.text)) {
                let warning =
                    Diagnostic::at(&rule.name.span, format!("the question {} has no run", quote(&rule.name.text)));
                self.warnings.push(warning.warning());
            }
        }
        Ok(())
    }
}

/// The rule for a run of `suite` that is in the question `name`. `block` is that of any file.
fn rule_of(name: &Word, suite: &Suite, block: Option<&QuestionRule>) -> Result<QuestionRule, Diagnostic> {
    match block {
        None => Ok(QuestionRule::sum_of_runs(name.clone())),
        Some(block) if suite.questions.iter().any(|visible| visible.name.text == name.text) => Ok(block.clone()),
        Some(block) => {
            let error = Diagnostic::error(format!(
                "`{}` cannot see the block of the question {}",
                suite.file,
                quote(&name.text)
            ));
            Err(error.help(format!("`import` the file `{}` there", block.name.span.source.name())))
        }
    }
}

/// Each suite reads the files that it imports for itself, and maybe by another path.
fn is_same_place(a: &Span, b: &Span) -> bool {
    a.range() == b.range() && is_same_file(&a.source.path, &b.source.path)
}
