//! Starts a submission's build or its program.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::Confinement;
use super::mishap::Mishap;
use super::process::{Execution, TimeLimit, spawn, watch};
use crate::source::wording::quote;

const UNSTARTED: &str = "the program could not be started";

pub struct Launch<'a> {
    /// The instructor's command.
    pub words: &'a [OsString],
    /// The run's own, which follow those.
    pub arguments: &'a [String],
    /// The submission, and the folder to run in: the same, or a copy of it.
    pub original: &'a Path,
    pub folder: &'a Path,
    pub confinement: Option<&'a Confinement>,
    pub is_build: bool,
    /// Whether what it prints counts even if it is ended.
    pub is_unbuffered: bool,
    pub limit: TimeLimit,
}

impl Launch<'_> {
    /// `watched` is a file that the program may flood.
    pub fn run(&self, input: Option<String>, watched: Option<&Path>) -> Result<Execution, Mishap> {
        let words = self.anchored_words();
        let enclosure = self
            .confinement
            .map(|confinement| confinement.enclosure(self.folder, &words, self.is_build))
            .transpose()?;
        let mut command =
            enclosure.as_ref().map_or_else(|| Command::new(&words[0]), |enclosure| enclosure.command(&words[0]));
        command.args(&words[1..]).args(self.arguments).current_dir(self.folder);
        if self.is_unbuffered {
            // Python would keep what it has printed to itself, and lose it when it is ended.
            command.env("PYTHONUNBUFFERED", "1");
        }
        let running = match &enclosure {
            Some(enclosure) => enclosure.within(|| spawn(command))?,
            None => spawn(command),
        };
        running.and_then(|running| watch(running, input, watched, self.limit)).map_err(|error| self.unstarted(&error))
    }

    fn anchored_words(&self) -> Vec<OsString> {
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path).into_os_string();
        // A path that leads out of the submission means the same from a copy.
        let anchored = |word: &OsString| match Path::new(word).components().next() {
            Some(Component::ParentDir) if self.original.join(word).exists() => absolute(self.original.join(word)),
            _ => word.clone(),
        };
        let mut words: Vec<OsString> = self.words.iter().map(anchored).collect();
        if Path::new(&words[0]).components().count() > 1 {
            words[0] = absolute(self.folder.join(&words[0]));
        }
        words
    }

    fn unstarted(&self, error: &io::Error) -> Mishap {
        let message = |why: &str| format!("{} could not be started: {why}", quote(&self.words[0].to_string_lossy()));
        match error.kind() {
            io::ErrorKind::ArgumentListTooLong => Mishap::of_setup(message("its `arguments` are too long")),
            io::ErrorKind::NotFound => Mishap::new(UNSTARTED, message("there is no such program")),
            _ => Mishap::new(UNSTARTED, message(&error.to_string())),
        }
    }
}
