//! What every report is made from.

use std::path::PathBuf;

use crate::base::source::Diagnostic;
use crate::check::report::{Tally, plain_text};
use crate::grade::class::{HandedIn, Skipped};
use crate::grade::exam::Ungraded;
use crate::grade::marks::{Grade, Mark};
use crate::picture::HtmlPage;

/// These are the results of one `scn grade`: the marks of each submission, or the errors that kept all from being graded.
#[derive(Default)]
pub struct Grades {
    /// The instructor's errors. If there are any, nobody is graded.
    pub errors: Vec<Diagnostic>,
    /// Whether the errors are about the command or the folder to grade, which a student may have typed too.
    pub is_fault_of_command: bool,
    pub warnings: Vec<Diagnostic>,
    /// The expectations that no answer is held to.
    pub ungraded: Vec<Ungraded>,
    pub submissions: Vec<Grade>,
    /// What in a class's download is not graded.
    pub skipped: Vec<Skipped>,
    /// For each of a class's submissions, whose it is and whether its work was found.
    pub handed_in: Vec<HandedIn>,
    pub is_class: bool,
    /// The page of `--html`, or why it could not be made.
    pub page: Option<Result<HtmlPage, Diagnostic>>,
    /// The command that would help the author of the one submission, with its purpose.
    pub next_step: Option<String>,
    /// The `scn.toml` that was used.
    pub config: Option<PathBuf>,
    /// Whether that may surprise, as it is not the nearest to the working folder.
    pub names_config: bool,
}

impl Grades {
    pub fn tally(&self) -> Tally {
        Tally {
            errors: self.errors.len(),
            ..self.submissions.iter().flat_map(|grade| &grade.marks).map(Mark::status).collect()
        }
    }

    pub(super) fn errors_as_text(&self) -> String {
        self.errors.iter().map(plain_text).collect::<Vec<_>>().join("\n\n")
    }

    /// Each expectation that no answer is held to, once.
    pub(super) fn all_ungraded(&self) -> Vec<&Ungraded> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.ungraded.iter().filter(|ungraded| seen.insert((&ungraded.span, &ungraded.why))).collect()
    }
}
