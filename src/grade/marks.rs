//! A submission's marks. All of them may be shown to the student.

use rustc_hash::FxHashMap;

use super::feedback::{Feedback, ProbeResults};
pub use super::programs::Invocation;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;

/// The whole result of grading one submission.
pub struct Grade {
    pub name: String,
    /// What failed many runs at once, such as the build.
    pub general_failure: Option<Diagnostic>,
    pub marks: Vec<Mark>,
    pub feedback: Option<Feedback>,
    pub probe_results: Option<ProbeResults>,
}

/// A submission's score on one run.
pub struct Mark {
    pub file: String,
    pub name: String,
    pub score: Number,
    pub points: Number,
    /// If the run is held for review, and so earns nothing yet: the most that it would earn.
    pub would_earn: Option<Number>,
    /// Empty unless some expectations have points of their own.
    pub parts: Vec<PartMark>,
    pub is_hidden: bool,
    pub failures: Vec<Diagnostic>,
    /// What is worth saying even if the run passes, such as how many states were tried.
    pub remark: Option<String>,
    pub hint: Option<String>,
    /// Of a failed run, how to repeat it.
    pub invocation: Option<Invocation>,
}

/// The score on an expectation that has points of its own, or on all the others together.
pub struct PartMark {
    /// The condition as it is written.
    pub name: String,
    pub score: Number,
    pub points: Number,
}

impl Mark {
    pub fn status(&self) -> Status {
        if self.failures.is_empty() { Status::Passed } else { Status::Failed }
    }
}

impl Grade {
    /// The score, and the most that it could be.
    pub fn score(&self) -> (Number, Number) {
        self.marks.iter().fold(Default::default(), |(score, most), mark| (score + mark.score, most + mark.points))
    }

    /// How many runs are held for review, and what they would earn together.
    pub fn held(&self) -> (usize, Number) {
        let held = self.marks.iter().filter_map(|mark| mark.would_earn);
        held.fold(Default::default(), |(runs, points), more| (runs + 1, points + more))
    }

    /// Its probes, if it fails some although it passes every run. Its mark stays, but the runs may have missed a bug.
    pub fn probes_to_review(&self) -> Option<&ProbeResults> {
        let passes = self.marks.iter().all(|mark| mark.failures.is_empty());
        self.probe_results.as_ref().filter(|probing| passes && probing.failed > 0)
    }

    /// The name of each run, with its file if another run has that name too.
    pub fn titles(&self) -> Vec<String> {
        let mut times: FxHashMap<&str, usize> = FxHashMap::default();
        self.marks.iter().for_each(|mark| *times.entry(&mark.name).or_default() += 1);
        let title = |mark: &Mark| {
            if times[&*mark.name] > 1 { format!("{}: {}", mark.file, mark.name) } else { mark.name.clone() }
        };
        self.marks.iter().map(title).collect()
    }
}
