//! The verdicts on files and runs, as the library hands them out.

use std::fmt;
use std::sync::Arc;

use super::diagnostic::plain_text;
use crate::base::source::{Diagnostic, Span};
use crate::check::evaluate::Status;
use crate::check::explain::FittingChange;
use crate::check::model::{Measure, ResultValue, Results};
use crate::solve::search::Limit;
use crate::solve::world::Space;

/// The verdicts on some files. It displays as `scn check` prints it.
pub struct Report {
    pub(crate) files: Vec<FileReport>,
}

/// The verdicts on the runs of one file.
pub struct FileReport {
    pub file: Arc<str>,
    /// Errors that are no run's stand first, as a run that is named after the file.
    pub runs: Vec<RunReport>,
    pub warnings: Vec<Diagnostic>,
}

/// The verdict on one run, or on a file that has errors outside its runs.
pub struct RunReport {
    pub(crate) file: Arc<str>,
    pub(crate) name: String,
    pub(crate) span: Option<Span>,
    pub(crate) status: Status,
    pub(crate) results: Results,
    /// How to write the results, if some are lists of states.
    pub(crate) space: Option<Arc<dyn Space>>,
    pub(crate) failures: Vec<Diagnostic>,
    /// The changes of convention under which it would pass.
    pub(crate) fits: Vec<FittingChange>,
    /// The limit at which one of its searches gave up, if any did.
    pub(crate) gave_up: Option<Limit>,
}

/// A tally counts the runs that have each status.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
}

impl Report {
    /// Every run, in the order of the files and of the runs in each.
    pub fn runs(&self) -> impl Iterator<Item = &RunReport> {
        self.files.iter().flat_map(|file| &file.runs)
    }

    /// The worst status of any run.
    pub fn status(&self) -> Status {
        self.tally().status()
    }

    pub(crate) fn tally(&self) -> Tally {
        self.runs().map(RunReport::status).collect()
    }
}

impl FileReport {
    /// A report on something that has no runs to check.
    pub fn broken(file: &str, errors: Vec<Diagnostic>) -> Self {
        let file: Arc<str> = file.into();
        Self { runs: vec![RunReport::unchecked(&file, &file, None, errors)], file, warnings: Vec::new() }
    }

    pub fn tally(&self) -> Tally {
        self.runs.iter().map(RunReport::status).collect()
    }
}

impl RunReport {
    /// The report on a run, or a file, that has compile errors.
    pub(crate) fn unchecked(file: &Arc<str>, name: &str, span: Option<Span>, mut errors: Vec<Diagnostic>) -> Self {
        const MOST_ERRORS: usize = 1000;
        errors.sort_by_cached_key(|error| error.span().map(|span| (span.source.name() != **file, span.range().start)));
        if errors.len() > MOST_ERRORS {
            let more = errors.split_off(MOST_ERRORS).len();
            errors.push(Diagnostic::error(format!("{name} has {more} more errors")));
        }
        Self {
            file: file.clone(),
            name: name.into(),
            span,
            status: Status::Error,
            results: Results::new(),
            space: None,
            failures: errors,
            fits: Vec::new(),
            gave_up: None,
        }
    }

    /// The file that the run is in, as it was named.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// `scenario`, or `scenario / case`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How the run came out.
    pub fn status(&self) -> Status {
        self.status
    }

    /// A numeric result, such as `"cost"` or `"expanded"`, if checking the run worked it out.
    pub fn number(&self, result: &str) -> Option<f64> {
        self.results.get(&Measure::named(result)?).and_then(ResultValue::number).map(|number| number.key())
    }

    /// What went wrong, in words. The wording may change between releases.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.failures.iter().map(plain_text)
    }
}

impl Tally {
    pub fn status(self) -> Status {
        match self {
            Self { errors: 1.., .. } => Status::Error,
            Self { failed: 1.., .. } => Status::Failed,
            _ => Status::Passed,
        }
    }

    pub fn total(self) -> usize {
        self.passed + self.failed + self.errors
    }
}

impl Extend<Status> for Tally {
    fn extend<I: IntoIterator<Item = Status>>(&mut self, statuses: I) {
        for status in statuses {
            match status {
                Status::Passed => self.passed += 1,
                Status::Failed => self.failed += 1,
                Status::Error => self.errors += 1,
            }
        }
    }
}

impl FromIterator<Status> for Tally {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut tally = Self::default();
        tally.extend(statuses);
        tally
    }
}

/// The last line of a report. Scripts read it, so "errors" has one form.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.errors > 0 { write!(f, ", {} errors", self.errors) } else { Ok(()) }
    }
}
