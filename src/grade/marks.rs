//! A submission's marks. All of them may be shown to the student.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::feedback::{Feedback, ProbeResults};
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::shorten;
use crate::check::evaluate::Status;
use crate::check::model::ProgramInput;

pub struct Grade {
    pub name: String,
    /// What failed many runs at once, such as the build.
    pub trouble: Option<Diagnostic>,
    pub marks: Vec<Mark>,
    pub feedback: Option<Feedback>,
    pub probing: Option<ProbeResults>,
}

pub struct Mark {
    pub file: String,
    pub name: String,
    pub score: Number,
    pub points: Number,
    /// If the run is held for review, and so earns nothing yet: the most that it would earn.
    pub would_earn: Option<Number>,
    /// Empty unless some expectations have points of their own.
    pub parts: Vec<PartMark>,
    pub is_hidden: bool,
    pub failures: Vec<Diagnostic>,
    pub hint: Option<String>,
    /// Of a failed run, how to repeat it.
    pub invocation: Option<Invocation>,
}

pub struct PartMark {
    /// The condition as it is written.
    pub name: String,
    pub score: Number,
    pub points: Number,
}

/// What a program was run with.
#[derive(Clone)]
pub enum Invocation {
    Own {
        /// As a shell would take it.
        command: String,
        /// Each with its file, unless it went to standard input.
        inputs: Vec<(Option<String>, String)>,
    },
    /// It was sent together with the run of this name, which has the rest.
    With(String),
}

impl Mark {
    pub fn status(&self) -> Status {
        if self.failures.is_empty() { Status::Passed } else { Status::Failed }
    }
}

impl Grade {
    /// The score, and the most that it could be.
    pub fn score(&self) -> (Number, Number) {
        self.marks.iter().fold(Default::default(), |(score, most), mark| (score + mark.score, most + mark.points))
    }

    /// How many runs are held for review, and what they would earn together.
    pub fn held(&self) -> (usize, Number) {
        let held = self.marks.iter().filter_map(|mark| mark.would_earn);
        held.fold(Default::default(), |(runs, points), more| (runs + 1, points + more))
    }

    /// Its probes, if it fails some although it passes every run. Its mark stays, but the runs may have missed a bug.
    pub fn probes_to_review(&self) -> Option<&ProbeResults> {
        let passes = self.marks.iter().all(|mark| mark.failures.is_empty());
        self.probing.as_ref().filter(|probing| passes && probing.failed > 0)
    }

    /// The name of each run, with its file if another run has that name too.
    pub fn titles(&self) -> Vec<String> {
        let mut times: FxHashMap<&str, usize> = FxHashMap::default();
        self.marks.iter().for_each(|mark| *times.entry(&mark.name).or_default() += 1);
        let title = |mark: &Mark| {
            if times[&*mark.name] > 1 { format!("{}: {}", mark.file, mark.name) } else { mark.name.clone() }
        };
        self.marks.iter().map(title).collect()
    }
}

impl Invocation {
    /// An input is cut after this many characters.
    const MOST_CHARACTERS: usize = 10_000;

    pub(super) fn new(command: &[OsString], message: &ProgramInput) -> Self {
        let words = command.iter().map(|word| word.to_string_lossy()).chain(message.arguments.iter().map(Cow::from));
        let quoted = |word: Cow<str>| shlex::try_quote(&word).map_or(word.to_string(), String::from);
        let input = |(file, text): &(Option<PathBuf>, String)| {
            let text = match text.char_indices().nth(Self::MOST_CHARACTERS) {
                Some((cut, _)) => format!("{}\n… and {} more bytes\n", &text[..cut], text.len() - cut),
                None => text.clone(),
            };
            (file.as_ref().map(|file| file.to_string_lossy().into()), text)
        };
        let command = words.map(quoted).collect::<Vec<_>>().join(" ");
        Self::Own {
            command: shorten(&command, Self::MOST_CHARACTERS).into(),
            inputs: message.inputs.iter().map(input).collect(),
        }
    }
}
