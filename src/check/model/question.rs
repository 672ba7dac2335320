//! A question of a handout, to which points are given as a whole.

use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::lang::syntax::Word;

/// A `question` block, compiled: how the marks of some runs make one score.
#[derive(Clone)]
pub struct QuestionRule {
    pub name: Word,
    /// Without them, it is worth what its runs are together.
    pub points: Option<Number>,
    /// If not, it earns nothing unless all of its runs pass.
    pub is_partial: bool,
    /// The questions that must have full marks for it to earn any.
    pub needs: Vec<Word>,
}

impl QuestionRule {
    /// The rule of a question that has no block.
    pub fn sum_of_runs(name: Word) -> Self {
        Self { name, points: None, is_partial: true, needs: Vec::new() }
    }

    /// The error for another block with its name.
    pub fn clash_with(&self, other: &Word) -> Diagnostic {
        let error = Diagnostic::error(format!("there are two questions named {}", quote(&other.text)));
        error.label(&other.span, "again here").label(&self.name.span, "first here")
    }
}
