//! Starts a submission's build or its program.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::confinement::Sandbox;
use super::dialogue::{Channel, converse};
use super::failure::ProgramFailure;
use super::process::{Execution, TimeLimit, run_to_end};
use crate::base::source::wording::quote;

const UNSTARTED: &str = "the program could not be started";

/// A request to start a submission's build or its program once.
pub struct Launch<'a> {
    /// The instructor's command.
    pub words: &'a [OsString],
    /// The run's own, which follow those.
    pub arguments: &'a [String],
    /// The submission, and the folder to run in: the same, or a copy of it.
    pub original: &'a Path,
    pub folder: &'a Path,
    pub sandbox: Option<&'a Sandbox<'a>>,
    pub is_build: bool,
    /// Sets `PYTHONUNBUFFERED`, so that what a program has printed is not lost when it is killed.
    pub is_unbuffered: bool,
    pub limit: TimeLimit<'a>,
}

impl Launch<'_> {
    /// `output_file` is a file that the program may flood.
    pub fn run(&self, input: Option<String>, output_file: Option<&Path>) -> Result<Execution, ProgramFailure> {
        let (execution, ()) = self.start(|command| Ok((run_to_end(command, input, output_file, self.limit)?, ())))?;
        Ok(execution)
    }

    /// Runs Python, and has `dialogue` talk with it.
    pub fn converse<T: Send>(
        &self,
        dialogue: impl FnOnce(Channel) -> T + Send,
    ) -> Result<(Execution, T), ProgramFailure> {
        self.start(|mut command| {
            // The order of a set of texts may break a tie, and the same code should get the same mark each time.
            command.env("PYTHONHASHSEED", "0").env("PYTHONIOENCODING", "utf-8");
            // Python 3.14 imports a module before our first line, and must not find a student's file of that name.
            command.env("PYTHONSAFEPATH", "1");
            converse(command, self.limit, dialogue)
        })
    }

    fn start<T>(
        &self,
        execute: impl FnOnce(Command) -> io::Result<(Execution, T)>,
    ) -> Result<(Execution, T), ProgramFailure> {
        let words = self.anchored_words();
        let mut command = match self.sandbox {
            Some(sandbox) => sandbox.command(&words, self.folder, self.is_build),
            None => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                command
            }
        };
        command.current_dir(self.folder);
        if self.is_unbuffered {
            // Python would keep what it has printed to itself, and lose it when it is ended.
            command.env("PYTHONUNBUFFERED", "1");
        }
        let executed = self.limit.retries.in_turn(|| execute(command));
        let started = self.sandbox.map_or(Ok(Ok(())), Sandbox::last_start)?;
        let (execution, outcome) =
            executed.and_then(|executed| started.map(|()| executed)).map_err(|error| self.unstarted(&error))?;
        Ok((Execution { is_confined: self.sandbox.is_some(), ..execution }, outcome))
    }

    /// The command and the run's arguments, with their paths made to mean the same from a copy.
    fn anchored_words(&self) -> Vec<OsString> {
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path).into_os_string();
        let original = self.original.canonicalize().ok().filter(|_| self.original != self.folder);
        let anchored = |word: OsString| {
            let path = Path::new(&word);
            let inside = original.as_ref().and_then(|original| path.strip_prefix(original).ok());
            let leads_out = path.components().next() == Some(Component::ParentDir) && self.original.join(path).exists();
            match inside.map(|inside| self.folder.join(inside)).filter(|copy| copy.exists()) {
                Some(copy) if self.sandbox.is_some() => copy.into(),
                _ if leads_out && original.is_some() => absolute(self.original.join(path)),
                _ => word,
            }
        };
        let words = self.words.iter().cloned().chain(self.arguments.iter().map(OsString::from));
        let mut words: Vec<OsString> = words.map(anchored).collect();
        if Path::new(&words[0]).components().count() > 1 {
            words[0] = absolute(self.folder.join(&words[0]));
        }
        words
    }

    fn unstarted(&self, error: &io::Error) -> ProgramFailure {
        let message = |why: &str| format!("{} could not be started: {why}", quote(&self.words[0].to_string_lossy()));
        match error.kind() {
            io::ErrorKind::ArgumentListTooLong => ProgramFailure::of_setup(message("its `arguments` are too long")),
            io::ErrorKind::NotFound => ProgramFailure::new(UNSTARTED, message("there is no such program")),
            _ => ProgramFailure::new(UNSTARTED, message(&error.to_string())),
        }
    }
}
