//! The command and the input of a failed run, so that a student can repeat it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::base::source::wording::shorten;
use crate::check::model::{CallInput, ProgramInput};

/// The command and the input that a program was run with.
#[derive(Clone)]
pub enum Invocation {
    Command {
        /// As a shell would take it.
        command: String,
        /// Each with its file, unless it went to standard input.
        inputs: Vec<(Option<String>, String)>,
    },
    /// The code that called the student's functions, and what it told them of the problem.
    Call { call: CallInput, inputs: Vec<(Option<String>, String)> },
    /// It was sent together with the run of this name, which has the rest.
    SentWith(String),
}

impl Invocation {
    /// An input is cut after this many characters.
    const MOST_CHARACTERS: usize = 10_000;

    pub fn new(command: &[OsString], message: &ProgramInput) -> Self {
        let words = command.iter().map(|word| word.to_string_lossy()).chain(message.arguments.iter().map(Cow::from));
        let quoted = |word: Cow<str>| shlex::try_quote(&word).map_or(word.to_string(), String::from);
        let input = |(file, text): &(Option<PathBuf>, String)| {
            (file.as_ref().map(|file| file.to_string_lossy().into()), Self::cut(text))
        };
        let inputs = message.inputs.iter().map(input).collect();
        if let Some(CallInput { codes, given }) = &message.call {
            let given = given.iter().map(|(name, text)| (name.clone(), Self::cut(text))).collect();
            return Self::Call { call: CallInput { codes: codes.clone(), given }, inputs };
        }
        let command = words.map(quoted).collect::<Vec<_>>().join(" ");
        Self::Command { command: shorten(&command, Self::MOST_CHARACTERS).into(), inputs }
    }

    fn cut(text: &str) -> String {
        match text.char_indices().nth(Self::MOST_CHARACTERS) {
            Some((cut, _)) => format!("{}\n… and {} more bytes\n", &text[..cut], text.len() - cut),
            None => text.into(),
        }
    }
}
