//! Runs students' programs on the scenarios, and gathers their marks and feedback.
//!
//! A [`Course`] and folders of submissions come in, and a report goes out. Begin at `command`: it makes an `exam` of the
//! runs, has `submission` grade each folder with the help of `programs`, `calls` and `feedback`, and hands the `marks` to `report`.
//! `export` packs the same course for grading elsewhere.

mod attempt;
mod calls;
mod class;
mod command;
mod conflicts;
mod course;
mod exam;
pub mod export;
mod feedback;
mod fresh;
mod mark_sheet;
mod marks;
mod programs;
mod question_marks;
mod questions;
pub mod report;
mod secrecy;
mod submission;
mod veto;

pub use command::{GradeOptions, GradebookOptions, grade};
pub use course::{Course, GradeSettings, Language};
#[cfg(test)]
pub use exam::Exam;
pub use feedback::ProbeSuite;
pub use fresh::Fresh;
pub use programs::{SolutionCommand, is_stopped, run_as_launcher};
