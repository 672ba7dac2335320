//! The settings of grading.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use crate::grade::programs::{Overlay, SolutionCommand};

/// In seconds.
const DEFAULT_TIMEOUT: f64 = 10.0;

/// These are the settings under `[grade]` in `scn.toml`. Flags may have replaced some.
#[derive(Default)]
pub struct GradeSettings {
    /// For a submission that is in none of the `languages`.
    pub default_language: Language,
    pub languages: Vec<Language>,
    /// The interpreter for the runs that call.
    pub python: Option<Vec<OsString>>,
    /// In seconds, for one run of a program.
    pub timeout: Option<f64>,
    /// In seconds, for a whole submission.
    pub deadline: Option<f64>,
    /// What is laid over each submission.
    pub files: Vec<PathBuf>,
    /// Whether feedback names the rival that a wrong program behaves as.
    pub explain: Option<bool>,
    /// When Gradescope shows hidden runs.
    pub hidden_visibility: Option<&'static str>,
    /// How many hidden runs are made up for each submission.
    pub fresh: usize,
    /// How many small problems are tried for no marks.
    pub probe: usize,
    pub seed: String,
    pub solution: Option<SolutionCommand>,
    pub confine: Option<bool>,
    /// In megabytes, for a confined program.
    pub memory: Option<u64>,
    /// What a confined program may read, beside its own copy.
    pub readable: Vec<PathBuf>,
}

impl GradeSettings {
    pub fn time_for_run(&self) -> Duration {
        duration(self.timeout.unwrap_or(DEFAULT_TIMEOUT))
    }

    pub fn time_for_submission(&self) -> Option<Duration> {
        self.deadline.map(duration)
    }

    pub fn interpreter(&self) -> Vec<OsString> {
        self.python.clone().unwrap_or_else(|| vec![if cfg!(windows) { "python" } else { "python3" }.into()])
    }

    /// Every build and command of a submission.
    pub fn commands(&self) -> impl Iterator<Item = &Vec<OsString>> {
        let languages = self.languages.iter().chain([&self.default_language]);
        languages.flat_map(|language| language.build.iter().chain(&language.command))
    }

    /// Fresh runs without a seed could be worked out by anyone, so they get a random one. Returns whether they did.
    pub fn draw_missing_seed(&mut self) -> bool {
        let is_missing = self.fresh > 0 && self.seed.is_empty();
        if is_missing {
            // The keys of this hasher come from the system's source of randomness.
            self.seed = format!("{:016x}", RandomState::new().hash_one("seed"));
        }
        is_missing
    }

    /// The instructor's files that `files` and `solution` name.
    pub fn staff_files(&self) -> Vec<PathBuf> {
        let overlay = Overlay::new(&self.files).unwrap_or_default();
        let of_solution = self.solution.iter().flat_map(SolutionCommand::named_paths);
        overlay.originals().map(PathBuf::from).chain(of_solution).collect()
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// A language is a way to build and run a submission.
#[derive(Default)]
pub struct Language {
    /// A submission is in this language if one of its files matches one of these.
    pub when: Vec<glob::Pattern>,
    pub command: Option<Vec<OsString>>,
    pub build: Option<Vec<OsString>>,
}
