//! What `scn grade` is asked for, beside the settings of the course.

use std::path::{Path, PathBuf};

use crate::grade::report::GradeFormat;
use crate::host::output::is_same_file;

/// These are the options of `scn grade` that `scn.toml` does not have.
pub struct GradeOptions {
    /// The folder of the one submission, unless it is the working folder.
    pub submission: Option<PathBuf>,
    /// A folder or a zip with the submissions of a class.
    pub class: Option<PathBuf>,
    /// With one, `output` is for its filled copy.
    pub gradebook: Option<GradebookOptions>,
    /// The folder for a report for each student.
    pub feedback: Option<PathBuf>,
    /// Whether programs are confined, if a flag says.
    pub confine: Option<bool>,
    /// The user that programs run as, where the kernel cannot confine them.
    pub fallback_user: Option<u32>,
    pub format: GradeFormat,
    /// The file for the report.
    pub output: Option<PathBuf>,
    /// The file for the page that steps through the failed runs.
    pub html: Option<PathBuf>,
    /// What was typed after `scn`, and the settings of `--set` among that, for a command that is suggested.
    pub arguments: Vec<String>,
    pub overrides: Vec<String>,
    /// Whether a file that is no earlier report may be replaced.
    pub is_forced: bool,
    /// Whether the report says why hidden runs fail.
    pub shows_hidden: bool,
    /// Whether every run of a class is listed, and every failure told in full.
    pub is_verbose: bool,
}

/// This is the platform's exported table, and the heading of the column for the marks.
pub struct GradebookOptions {
    pub path: PathBuf,
    pub column: String,
}

impl GradeOptions {
    pub(super) fn is_class(&self) -> bool {
        self.class.is_some()
    }

    pub(super) fn submission_folder(&self) -> &Path {
        self.submission.as_deref().unwrap_or(Path::new("."))
    }

    /// The folder with other people's code: that of a class, or of a submission which is not the working folder.
    pub(super) fn others_folder(&self) -> Option<&PathBuf> {
        let single = self.submission.as_ref().filter(|folder| !is_same_file(folder, Path::new(".")));
        self.class.as_ref().or(single)
    }
}
