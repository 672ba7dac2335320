//! What `scn run` is asked for.

use std::path::PathBuf;

/// These are the options of `scn run`.
pub struct RunOptions {
    pub format: RunFormat,
    /// Whether only the expansions are printed.
    pub traces: bool,
    pub show: Option<Show>,
    /// Whether it says which engine ran.
    pub is_verbose: bool,
    /// Where to write a figure of one run.
    pub svg: Option<PathBuf>,
    /// Whether the figure leaves the answer out.
    pub is_unsolved: bool,
    /// Where to write a page that steps through the runs.
    pub html: Option<PathBuf>,
    /// Whether hidden runs are drawn too.
    pub shows_hidden: bool,
    /// Whether a file that is no earlier drawing may be replaced.
    pub is_forced: bool,
}

impl RunOptions {
    /// Whether the runs go into a figure or a page, and are not printed.
    pub(super) fn draws(&self) -> bool {
        self.svg.is_some() || self.html.is_some()
    }
}

/// This is what `--show` asks for: a number in each cell of a grid, or the frontier at each step.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Show {
    Order,
    Discovery,
    G,
    H,
    F,
    Frontier,
}

/// This is the form in which `scn run` prints results.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum RunFormat {
    Terminal,
    Json,
}
