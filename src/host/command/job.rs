//! What a command works on.

use std::path::PathBuf;

use super::abort::Abort;
use super::console::Console;
use crate::base::source::Sources;
use crate::check::compile::Suite;
use crate::host::Checker;
use crate::host::output::{OutputGuard, input_files};

/// A job is the scenarios that a command works on, with a checker that is set up by its flags and `scn.toml`.
pub struct Job {
    pub checker: Checker,
    /// Files, and folders to look for `.scn` files in.
    pub paths: Vec<PathBuf>,
    pub config_file: Option<ConfigFile>,
}

/// This is the `scn.toml` that a job's settings come from.
pub struct ConfigFile {
    pub path: PathBuf,
    pub origin: ConfigOrigin,
    /// Whether the working folder would have led to this file too.
    pub is_nearest: bool,
}

impl ConfigFile {
    pub const NAME: &str = "scn.toml";
}

/// This is how an `scn.toml` was found. Grading trusts it accordingly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfigOrigin {
    /// `--config` names it.
    Flag,
    /// It is in or above the folder of the scenarios.
    Scenarios,
    /// It is in or above the working folder.
    WorkingFolder,
}

impl Job {
    pub fn config_path(&self) -> Option<&PathBuf> {
        self.config_file.as_ref().map(|file| &file.path)
    }

    /// The files that have been read so far.
    pub fn sources(&self) -> &Sources {
        &self.checker.compiler.assets.sources
    }

    /// Compiles all of its files.
    pub fn compile(&self) -> Vec<Suite> {
        self.checker.batches(&self.paths).flatten().collect()
    }

    /// A guard that protects all that `suites` were compiled from, `scn.toml`, and the `staff_files` which that names.
    pub fn guard(&self, suites: &[Suite], staff_files: Vec<PathBuf>, is_forced: bool) -> OutputGuard {
        let mut inputs = input_files(self.sources());
        inputs.extend(self.config_path().cloned());
        inputs.extend(staff_files);
        let may_lack_inputs = suites.iter().any(|suite| !suite.errors.is_empty());
        OutputGuard { inputs, may_lack_inputs, submissions: Vec::new(), is_forced }
    }

    /// Does `work` on the checker's threads, and shows its progress. All that compiles or searches must be within it.
    pub fn perform<T: Send>(
        &self,
        console: &Console,
        work: impl FnOnce() -> Result<T, Abort> + Send,
    ) -> Result<T, Abort> {
        console.showing_progress(&self.checker.runner.progress, || self.checker.on_threads(work)?)
    }
}
