//! A run's grading settings, compiled: what a program is sent, and how its answer is read and marked.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::call::Call;
use super::form::AnswerForm;
use crate::base::number::Number;
use crate::base::source::{Span, Text};
use crate::lang::expr::Template;
use crate::lang::syntax::{Called, Word};
use crate::solve::world::Input;

/// A protocol says how a program is graded on one run: what it is sent, how its answer is read, and what that earns.
pub struct Protocol {
    pub arguments: Vec<InputTemplate>,
    /// Each with its file, unless it goes to standard input.
    pub inputs: Vec<(Option<PathBuf>, InputTemplate)>,
    /// If there is one, no command is run: the student's functions are called.
    pub call: Option<Call>,
    /// The `output` setting, or the results that a call gives. With neither, the answer is in named lines.
    pub form: Option<AnswerForm>,
    /// Without one, the answer is on standard output.
    pub output_file: Option<PathBuf>,
    pub accepts_any_ties: bool,
    pub accepts_any_exit: bool,
    pub accepts_any_wording: bool,
    /// The points for the expectations that have none of their own.
    pub points: Number,
    /// The `expect` lines that have points of their own.
    pub part_points: Vec<PartPoints>,
    /// Whether the run's details are kept from students.
    pub is_hidden: bool,
    pub hint: Option<String>,
    /// The question that the run belongs to.
    pub question: Option<Word>,
    /// What the course's key says, from `answer`.
    pub key: Option<Text>,
}

/// The template of one command-line argument, or of one input.
pub struct InputTemplate {
    pub sections: Vec<InputSection>,
    /// Whether an input gets a line end, if its last line has none. Many programs would lose that line.
    pub ends_line: bool,
}

/// A stretch of a template that is filled in either once, or once for each case.
pub struct InputSection {
    pub template: Template<Input>,
    /// If it is an `{each case}`: what stands between two cases.
    pub case_separator: Option<String>,
    pub span: Span,
}

/// The points of one `expect` line.
pub struct PartPoints {
    /// Its index among the run's expectations.
    pub line: usize,
    pub condition: Span,
    pub points: Number,
}

impl Protocol {
    pub fn form(&self) -> &AnswerForm {
        static NAMED_LINES: LazyLock<AnswerForm> = LazyLock::new(AnswerForm::named_lines);
        self.form.as_ref().unwrap_or(&NAMED_LINES)
    }

    pub fn calls(&self, called: Called) -> bool {
        self.call.as_ref().is_some_and(|call| call.calls(called))
    }

    /// Whether the search is the student's. If not, it is the scenario's, on the student's heuristic or problem.
    pub fn grades_search(&self) -> bool {
        self.call.is_none() || self.calls(Called::Search)
    }

    /// Whether a program is told anything about the problem.
    pub fn sends_problem(&self) -> bool {
        self.call.is_some() || self.templates().next().is_some()
    }

    pub fn uses_files(&self) -> bool {
        self.inputs.iter().any(|(file, _)| file.is_some()) || self.output_file.is_some()
    }

    /// Whether the program runs once for all the cases of the scenario.
    pub fn is_of_batch(&self) -> bool {
        self.form().around_cases.is_some()
    }

    pub fn full_points(&self) -> Number {
        self.part_points.iter().fold(self.points, |sum, part| sum + part.points)
    }

    /// The templates of all arguments and inputs.
    pub fn templates(&self) -> impl Iterator<Item = &InputTemplate> {
        self.arguments.iter().chain(self.inputs.iter().map(|(_, template)| template))
    }
}
