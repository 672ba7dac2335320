//! What Python sends, as one line of JSON each. Anything after `Ready` may be the student's own doing.

use serde::Deserialize;
use serde_json::Value;

use crate::base::source::wording::shorten;
use crate::grade::programs::{ProgramFailure, UNREAD};

const MOST_NOTES: usize = 6;

/// A state is its index among those that Python has been handed.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// The scenario's code has been compiled.
    Ready,
    /// The code with this index does not compile.
    BadCode(usize, String),

    // A program's questions.
    Expand(usize),
    /// It needs the children only to look up an edge, which is no expansion.
    Peek(usize),
    Nodes,
    /// The h of a state, maybe to another goal.
    Estimate(usize, Option<usize>),

    // Its replies.
    Failed(Failure),
    Returned(Box<Returned>),
    /// All that runs only once has run.
    Loaded,
    /// The move, the cost and the goal test of each child in the student's problem.
    Children(Vec<(String, String, bool)>),
    Truth(bool),
    Text(String),
}

/// What a search returned. Numbers are text, so that none loses a digit.
#[derive(Deserialize)]
pub struct Returned {
    /// As Python writes it.
    pub shown: String,
    pub has_path: bool,
    pub path: Option<Vec<Value>>,
    pub order: Option<Vec<Value>>,
    pub moves: Option<Vec<String>>,
    pub cost: Option<String>,
    pub length: Option<String>,
    pub expanded: Option<String>,
}

/// Why the student's code has no value.
#[derive(Deserialize)]
pub struct Failure {
    kind: FailureKind,
    message: String,
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FailureKind {
    Exception,
    Missing,
    UnknownState,
    WrongValue,
}

/// The kind of failure that has nothing to do with what the program was asked.
pub const MISSING: &str = "a file or a function is missing";

impl From<Failure> for ProgramFailure {
    fn from(Failure { kind, message, notes }: Failure) -> Self {
        let summary = match kind {
            FailureKind::Exception => "the program crashed",
            FailureKind::Missing => MISSING,
            FailureKind::UnknownState => "the program asked about a state that it was not handed",
            FailureKind::WrongValue => UNREAD,
        };
        let failure = Self::new(summary, shorten(&message, 500));
        notes.iter().take(MOST_NOTES).fold(failure, |failure, note| failure.note(shorten(note, 4000)))
    }
}
