//! What one submission has while it is confined: a home folder, and commands that are held to it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::environment;
use super::readable::{Readable, paths_named};
use super::request::{LaunchFailure, LaunchRequest, Method};
use crate::grade::programs::failure::ProgramFailure;
use crate::grade::programs::workspace::{Workspace, copy_failure};

/// A compiler needs more memory than most programs do.
const LEAST_FOR_BUILD: u64 = 2048;

/// One submission's confinement: a home folder of its own, and the commands that are held to it.
pub struct Sandbox<'a> {
    method: Method,
    readable: &'a Readable,
    megabytes: u64,
    /// It lasts from the build to the last run, so that tools can keep their caches in it.
    home: Workspace,
    /// A folder that is closed to the program, for the launcher's failure.
    private: Workspace,
}

impl<'a> Sandbox<'a> {
    pub fn new(method: Method, readable: &'a Readable, megabytes: u64) -> Result<Self, ProgramFailure> {
        let home = Workspace::empty()?;
        environment::prepare_home(home.root()).map_err(copy_failure)?;
        Ok(Self { method, readable, megabytes, home, private: Workspace::empty()? })
    }

    pub fn home(&self) -> &Path {
        self.home.root()
    }

    /// The secrets that a copy of the submission `folder` leaves out: all but the data files that `words` name.
    pub fn left_out(&self, folder: &Path, words: &[OsString]) -> Vec<PathBuf> {
        let named = words.iter().flat_map(|word| paths_named(word));
        let named: Vec<PathBuf> = named.filter_map(|name| folder.join(name).canonicalize().ok()).collect();
        let is_needed = |secret: &PathBuf| named.contains(secret) && self.readable.is_data_file(secret);
        self.readable.secrets.iter().filter(|secret| !is_needed(secret)).cloned().collect()
    }

    /// A command that runs `words`, and can write only to `folder` and to its home.
    pub fn command(&self, words: &[OsString], folder: &Path, is_build: bool) -> Command {
        let megabytes = self.megabytes.max(if is_build { LEAST_FOR_BUILD } else { 0 });
        let request = LaunchRequest {
            method: self.method,
            readable: self.readable.for_command(words),
            listable: self.readable.listable.clone(),
            writable: vec![folder.into(), self.home().into()],
            has_shared_memory: self.readable.allows_shared_memory(self.method.has_own_mounts),
            megabytes: Some(megabytes + environment::megabytes_for_java_stacks(words)),
            failure_file: Some(self.failure_file()),
            words: words.into(),
        };
        let mut command = request.command();
        environment::set(&mut command, self.home(), megabytes);
        command
    }

    /// The outer error is that the last command could not be confined, and the inner that it could not be started.
    pub fn last_start(&self) -> Result<std::io::Result<()>, ProgramFailure> {
        match serde_json::from_slice(&fs::read(self.failure_file()).unwrap_or_default()) {
            Ok(LaunchFailure::Unconfined(why)) => {
                Err(ProgramFailure::of_setup(format!("a program could not be confined: {why}")))
            }
            Ok(LaunchFailure::Unstarted(code)) => Ok(Err(std::io::Error::from_raw_os_error(code))),
            Err(_) => Ok(Ok(())),
        }
    }

    fn failure_file(&self) -> PathBuf {
        self.private.root().join("failure")
    }
}
