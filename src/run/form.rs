//! The form that a program's answer has: `output`, compiled.

use super::Measure;
use crate::number::Number;

#[derive(Clone, PartialEq)]
pub enum Part {
    /// Words and signs on one line.
    Text(String),
    Number(Number),
    LineEnd,
    Result(Measure),
    /// `{order as grid}` or `{discovery as grid}`.
    Grid(Measure),
    /// `{each step}` or `{each state}`, and what stands between two of them.
    Steps {
        body: Vec<Part>,
        separator: Vec<Part>,
    },
    OfStep(StepField),
    /// `{_}`.
    Skip,
}

/// What the body of `{each step}` or `{each state}` can read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepField {
    From,
    To,
    State,
    Move,
    StepCost,
    G,
}

#[derive(Clone, PartialEq)]
pub struct AnswerForm {
    /// Each is looked for on its own. A trace is a pattern alone, as its steps may stand anywhere.
    pub patterns: Vec<Vec<Part>>,
    /// What means that there is no path.
    pub otherwise: Option<Vec<Part>>,
    /// As it is written, to show beside what could not be read. Without it, the answer is in named lines.
    pub written: Option<String>,
    /// If the output has an answer for each case. The fields above are then those of one answer.
    pub around_cases: Option<Surroundings>,
}

/// What stands before `{each case}`, and after its `{end}`.
#[derive(Clone, Default, PartialEq)]
pub struct Surroundings {
    pub before: Vec<Part>,
    pub after: Vec<Part>,
}

impl Part {
    /// The results that it states.
    pub fn measures(&self) -> Vec<Measure> {
        match self {
            Self::Result(measure) | Self::Grid(measure) => vec![*measure],
            Self::OfStep(field) => field.listed_in().into_iter().collect(),
            Self::Steps { body, .. } => body.iter().flat_map(Self::measures).collect(),
            Self::Text(_) | Self::Number(_) | Self::LineEnd | Self::Skip => Vec::new(),
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Number(_))
    }
}

impl StepField {
    pub const OF_STEP: [(&str, Self); 5] =
        [("from", Self::From), ("to", Self::To), ("move", Self::Move), ("step_cost", Self::StepCost), ("g", Self::G)];
    pub const OF_STATE: [(&str, Self); 2] = [("state", Self::State), ("g", Self::G)];

    /// The list that it is an item of, unless it is a number.
    pub fn listed_in(self) -> Option<Measure> {
        match self {
            Self::From | Self::To | Self::State => Some(Measure::Path),
            Self::Move => Some(Measure::Moves),
            Self::StepCost | Self::G => None,
        }
    }
}

impl AnswerForm {
    pub fn named_lines() -> Self {
        let patterns = Measure::readable().map(|measure| vec![Part::Result(measure)]).collect();
        Self { patterns, otherwise: None, written: None, around_cases: None }
    }

    /// The parts of an answer that has a path, or of one that has none.
    pub fn parts(&self, has_path: bool) -> Vec<&Part> {
        match &self.otherwise {
            Some(otherwise) if !has_path => otherwise.iter().collect(),
            _ => self.patterns.iter().flatten().collect(),
        }
    }

    /// The results that such an answer states.
    pub fn measures(&self, has_path: bool) -> Vec<Measure> {
        self.parts(has_path).into_iter().flat_map(Part::measures).collect()
    }
}
