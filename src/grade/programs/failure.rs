//! Why a run has no answer to mark.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::process::{Ending, Execution, LARGEST_FILE, MOST_OUTPUT};
use crate::answer::mark::{GradedRun, Held};
use crate::base::number::Number;
use crate::base::source::wording::shorten;
use crate::base::source::{Diagnostic, Severity};
use crate::check::matching::Unreadable;
use crate::check::model::AnswerForm;
use crate::lang::expr::Fault;

const FIRST_LINES: usize = 4;
const LAST_LINES: usize = 12;

/// The reason why a run has no answer to mark, such as a crash, a timeout or unreadable output.
#[derive(Clone)]
pub struct ProgramFailure {
    /// The kind of failure. It has nothing that the program chose to say, so it may be shown for a hidden run.
    pub summary: &'static str,
    /// An error if it is the machine's or the instructor's, and a mismatch if it is the student's.
    pub full: Fault,
    /// If the run is held for review: what it would earn.
    pub would_earn: Option<Number>,
    /// It points at something that the program printed as its answer.
    pub is_about_answer: bool,
}

/// Keeps a fault in `scn` from ending a whole class. The error is the panic's message.
pub fn catch_panic<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        cause.unwrap_or("it gave no reason").into()
    })
}

impl ProgramFailure {
    pub fn new(summary: &'static str, message: impl Into<String>) -> Self {
        Self { summary, full: Diagnostic::mismatch(message).into(), would_earn: None, is_about_answer: false }
    }

    /// A failure of the machine or of the instructor's settings, for which nobody is scored.
    pub fn of_setup(message: String) -> Self {
        Self {
            summary: "grading failed",
            full: Diagnostic::error(message).into(),
            would_earn: None,
            is_about_answer: false,
        }
    }

    /// An answer that the instructor has to review.
    pub fn held(graded_run: &GradedRun, Held { reason, details, would_earn }: Held) -> Self {
        Self { summary: reason, full: details, would_earn: Some(would_earn), is_about_answer: true }
            .with_form(graded_run)
    }

    /// A fault in `scn` itself, which is no reason to think the answer wrong.
    pub fn of_ours(graded_run: &GradedRun, cause: &str) -> Self {
        let reason = "`scn` itself failed while it marked this answer, which is no fault of the program's";
        let details = Diagnostic::mismatch(format!("held for review: {reason}")).note(cause).help("please report this");
        Self {
            summary: reason,
            full: details.into(),
            would_earn: Some(graded_run.protocol.full_points()),
            is_about_answer: true,
        }
    }

    pub fn is_of_setup(&self) -> bool {
        self.full.severity == Severity::Error
    }

    pub fn note(self, text: impl Into<String>) -> Self {
        Self { full: self.full.note(text).into(), ..self }
    }

    /// `None` if the execution ended well. `who` is "the program" or "the build".
    pub fn of_ending(execution: &Execution, who: &str, timeout: Duration) -> Option<Self> {
        let failure = Self::of_ending_alone(execution, who, timeout)?;
        Some(failure.with_errors(execution).with_output("its output", &execution.output))
    }

    /// The same, without what was printed.
    pub fn of_ending_alone(execution: &Execution, who: &str, timeout: Duration) -> Option<Self> {
        let (summary, what) = match execution.ending {
            Ending::Exited(status) if status.success() => return None,
            Ending::Dismissed => return None,
            Ending::Exited(status) | Ending::LeftRunning(status) if status.code().is_some_and(|code| code != 0) => {
                ("the program crashed", format!("failed ({status})"))
            }
            Ending::Exited(status) => ("the program crashed", format!("crashed ({status})")),
            Ending::TimedOut => {
                ("the program timed out", format!("timed out: it was still running after {} s", timeout.as_secs_f64()))
            }
            Ending::Late => ("the deadline passed", "was still running at the submission's deadline".into()),
            Ending::Flooded => (
                "the program printed too much",
                format!("was stopped after more than {} MB of output", MOST_OUTPUT >> 20),
            ),
            Ending::LeftRunning(_) => (
                "the program left a process running",
                "ended, but left a process running that held its output open".into(),
            ),
            Ending::Stopped => ("grading was stopped", "was still running when grading was stopped".into()),
        };
        let failure = Self::new(summary, format!("{who} {what}"));
        Some(restriction_met(execution, &what).into_iter().fold(failure, Self::note))
    }

    /// `place` is where the answer should be, and `text` what is there.
    pub fn unreadable(
        graded_run: &GradedRun,
        place: &str,
        text: &str,
        Unreadable { why, place: line, .. }: Unreadable,
    ) -> Self {
        let message = format!("no answer could be read from {place}: {why}");
        let failure = Self { is_about_answer: line.is_some(), ..Self::new(UNREAD, message) };
        let failure = line.into_iter().fold(failure, |failure, line| failure.note(format!("that is here\n{line}")));
        failure.with_output("the output", text.as_bytes()).with_form(graded_run)
    }

    /// Adds the form that the answer should have had.
    pub fn with_form(self, graded_run: &GradedRun) -> Self {
        let form = match graded_run.protocol.form() {
            AnswerForm { written: Some(written), .. } => written,
            AnswerForm { is_json: true, .. } => "a JSON object on one line, such as\n{\"cost\": 8}",
            _ => "`name: value` lines, such as\ncost: 8",
        };
        let failure = self.note(format!("the form that is expected is\n{form}"));
        match form.contains("{trace}") {
            true => failure
                .note(format!("each step of the trace has the values of\n{}", graded_run.run.print_form().trim_end())),
            false => failure,
        }
    }

    /// Adds the last lines of `bytes`, if there are any.
    pub fn with_output(self, name: &str, bytes: &[u8]) -> Self {
        printed_note(name, bytes).into_iter().fold(self, Self::note)
    }

    /// Adds the program's standard error. Java names an exception before its stack, and Python after it, so both ends
    /// are kept.
    pub fn with_errors(self, execution: &Execution) -> Self {
        let text = String::from_utf8_lossy(&execution.errors);
        let mut lines = lines_of(&text);
        // Java says this of the options that hold it to its memory.
        lines.retain(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
        if lines.len() > FIRST_LINES + 1 + LAST_LINES {
            lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["…".into()]);
        }
        if lines.is_empty() { self } else { self.note(format!("{STANDARD_ERROR}{}", lines.join("\n"))) }
    }
}

/// The last lines of `bytes`, if there are any, under their `name`.
pub fn printed_note(name: &str, bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(8 << 10)..]);
    let lines = lines_of(&text);
    let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
    (!last.is_empty()).then(|| format!("{name} ends with\n{}", last.join("\n")))
}

/// The rule of confinement that a failed program has likely run into, by the system's own words for it.
fn restriction_met(execution: &Execution, ending: &str) -> Option<String> {
    let said = format!("{ending}\n{}", String::from_utf8_lossy(&execution.errors)).to_lowercase();
    let says = |signs: &[&str]| execution.is_confined && signs.iter().any(|sign| said.contains(sign));
    if says(&["sigxfsz", "file too large", "file size limit"]) {
        Some(format!("it is confined, and may write no file of more than {} MB", LARGEST_FILE >> 20))
    } else if says(&["permission denied", "read-only file system"]) {
        Some("it is confined: it has its own folder, but no other files of this machine's users, and no network".into())
    } else {
        says(&[
            "memoryerror",
            "bad_alloc",
            "out of memory",
            "cannot allocate memory",
            "memory allocation",
            "native thread",
            "start new thread",
        ])
        .then(|| "it is confined, with a limit on its memory".into())
    }
}

/// How the note begins that quotes a program's standard error.
pub const STANDARD_ERROR: &str = "its standard error is\n";
pub const UNREAD: &str = "no answer could be read";

fn lines_of(text: &str) -> Vec<Cow<'_, str>> {
    text.trim_end().lines().map(|line| shorten(line, 160)).collect()
}

#[cfg(test)]
mod tests {
    use super::catch_panic;

    #[test]
    fn a_panic_becomes_its_message() {
        assert_eq!(catch_panic(|| 1), Ok(1));
        assert_eq!(catch_panic(|| panic!("plain")), Err::<(), _>("plain".into()));
        assert!(catch_panic(|| Vec::<u8>::new()[0]).unwrap_err().starts_with("index out of bounds"));
    }
}
