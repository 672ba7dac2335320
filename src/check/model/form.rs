//! The form that a program's answer has: `output`, compiled.

use super::measure::Measure;
use crate::base::number::Number;
use crate::base::words::Tokens;
use crate::solve::search::State;

/// One piece of an `output` template. `"cost: {cost}"` has a `Text` and a `Result`.
#[derive(Clone, PartialEq)]
pub enum FormPart {
    Text(FormText),
    /// A number that is written in the template itself.
    Number(Number),
    LineEnd,
    Result(Measure),
    /// `{h(STATE)}`, with that text.
    Estimate(State, String),
    /// `{order as grid}` or `{discovery as grid}`.
    Grid(Measure),
    /// `{each step}` or `{each state}`, and what stands between two of them.
    Steps {
        body: Vec<FormPart>,
        separator: Vec<FormPart>,
    },
    /// A field in the body of `Steps`, such as `{move}`.
    OfStep(StepField),
    /// `{_}`.
    Skip,
}

/// The words and signs that a form has between two of its values, on one line.
#[derive(Clone, Default, PartialEq)]
pub struct FormText {
    pub written: String,
    /// Its words, run together and in lower case: `totalcost` for `Total cost:`. It has none if it is all signs.
    pub letters: String,
    /// The first sign after its last word, if there is one.
    pub sign: String,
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

/// An answer form says how a program lays out its answer, so that results can be read from it.
#[derive(Clone, PartialEq)]
pub struct AnswerForm {
    /// The answer when there is a path. Without a template, every result that a program can state.
    pub main: Vec<FormPart>,
    /// The wordings that mean that there is no path. All read the same results.
    pub otherwise: Vec<Vec<FormPart>>,
    /// The template, to show beside what could not be read. Without one, the answer names its results.
    pub written: Option<String>,
    /// Whether it names them in a JSON object, and not in lines such as `cost: 8`.
    pub is_json: bool,
    /// If the output has an answer for each case. The fields above are then those of one answer.
    pub around_cases: Option<TextAroundCases>,
}

/// What stands before `{each case}`, and after its `{end}`.
#[derive(Clone, Default, PartialEq)]
pub struct TextAroundCases {
    pub before: Vec<FormPart>,
    pub after: Vec<FormPart>,
}

impl FormPart {
    /// The results that it states.
    pub fn measures(&self) -> Vec<Measure> {
        match self {
            Self::Result(measure) | Self::Grid(measure) => vec![*measure],
            Self::OfStep(field) => field.listed_in().into_iter().collect(),
            Self::Steps { body, .. } => body.iter().flat_map(Self::measures).collect(),
            Self::Text(_) | Self::Number(_) | Self::LineEnd | Self::Skip | Self::Estimate(..) => Vec::new(),
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Number(_))
    }
}

impl FormText {
    pub fn new(text: &str) -> Self {
        let mut form_text = Self { written: text.trim().into(), ..Self::default() };
        for token in Tokens::new(text).iter() {
            if !token.is_punctuation() {
                form_text.letters += &token.text.to_lowercase();
                form_text.sign.clear();
            } else if form_text.sign.is_empty() {
                form_text.sign = token.text.into();
            }
        }
        form_text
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
    /// The form of a run that has no `output`: lines such as `cost: 8`, in any order.
    pub fn named_lines() -> Self {
        let main = Measure::readable().map(FormPart::Result).collect();
        Self { main, otherwise: Vec::new(), written: None, is_json: false, around_cases: None }
    }

    /// The form of an answer that has `measures` and is not printed. Where one is written out, it is JSON.
    pub fn of_results(measures: Vec<Measure>) -> Self {
        Self { main: measures.into_iter().map(FormPart::Result).collect(), is_json: true, ..Self::named_lines() }
    }

    pub fn has_else(&self) -> bool {
        !self.otherwise.is_empty()
    }

    /// The parts of an answer that has a path, or of one that has none.
    pub fn parts(&self, has_path: bool) -> &[FormPart] {
        self.otherwise.first().filter(|_| !has_path).unwrap_or(&self.main)
    }

    /// The results that such an answer states.
    pub fn measures(&self, has_path: bool) -> Vec<Measure> {
        self.parts(has_path).iter().flat_map(FormPart::measures).collect()
    }
}
