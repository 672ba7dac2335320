//! A submission's marks. All of them may be shown to the student.

use rustc_hash::FxHashMap;

use super::feedback::{Feedback, ProbeResults};
pub use super::programs::Invocation;
use crate::answer::mark::ProgramSearch;
use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;

/// The whole result of grading one submission.
pub struct Grade {
    pub name: String,
    /// What failed many runs at once, such as the build.
    pub general_failure: Option<Diagnostic>,
    pub marks: Vec<Mark>,
    pub questions: Vec<QuestionMark>,
    pub feedback: Option<Feedback>,
    pub probe_results: Option<ProbeResults>,
}

/// A submission's score on one run.
pub struct Mark {
    pub file: String,
    pub name: String,
    /// If it has one, its score counts only through that.
    pub question: Option<String>,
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
    /// It is kept only where one submission is graded.
    pub failed_search: Option<FailedSearch>,
}

/// A search that has failed, and may be shown.
pub struct FailedSearch {
    /// The index of its run in the exam.
    pub run: usize,
    /// What the answer shows of it. `None` if there is no answer.
    pub program: Option<ProgramSearch>,
}

/// The score on an expectation that has points of its own, or on all the others together.
pub struct PartMark {
    /// The condition as it is written.
    pub name: String,
    pub score: Number,
    pub points: Number,
}

/// A submission's score on one question.
pub struct QuestionMark {
    pub name: String,
    pub score: Number,
    pub points: Number,
    pub is_full: bool,
    /// These two say the same for when every held run has what it would earn.
    pub would_earn: Number,
    pub would_be_full: bool,
    /// Whether its score depends on a hidden run.
    pub is_hidden: bool,
    /// Why it has lost marks.
    pub reason: Option<String>,
}

/// A part of the total score: a question, or a run that is in none.
pub struct ScoreItem {
    pub title: String,
    pub score: Number,
}

impl QuestionMark {
    pub fn status(&self) -> Status {
        if self.is_full { Status::Passed } else { Status::Failed }
    }

    /// Its name where it stands among runs.
    pub fn title(&self) -> String {
        format!("question {}", self.name)
    }
}

impl Mark {
    pub fn status(&self) -> Status {
        if self.failures.is_empty() { Status::Passed } else { Status::Failed }
    }
}

impl Grade {
    /// The score, and the most that it could be.
    pub fn score(&self) -> (Number, Number) {
        let of_runs = self.marks_in_no_question().map(|mark| (mark.score, mark.points));
        let all = of_runs.chain(self.questions.iter().map(|question| (question.score, question.points)));
        all.fold(Default::default(), |(score, most), (more, points)| (score + more, most + points))
    }

    fn marks_in_no_question(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| mark.question.is_none())
    }

    /// What the score is the sum of: the questions, and then the runs that are in none.
    pub fn score_items(&self) -> Vec<ScoreItem> {
        let questions =
            self.questions.iter().map(|question| ScoreItem { title: question.name.clone(), score: question.score });
        let runs = self.marks.iter().zip(self.titles()).filter(|(mark, _)| mark.question.is_none());
        questions.chain(runs.map(|(mark, title)| ScoreItem { title, score: mark.score })).collect()
    }

    /// How many runs are held for review, and how much more the submission would earn by them.
    pub fn held(&self) -> (usize, Number) {
        let of_runs = self.marks_in_no_question().filter_map(|mark| mark.would_earn);
        let of_questions = self.questions.iter().map(|question| question.would_earn - question.score);
        let runs = self.marks.iter().filter(|mark| mark.would_earn.is_some()).count();
        (runs, of_runs.chain(of_questions).fold(Number::ZERO, |sum, more| sum + more))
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
