//! The first step of every export.

use crate::check::compile::Suite;
use crate::grade::course::Course;
use crate::grade::exam::Exam;
use crate::host::command::{Abort, Console};

/// The exam of `suites`, whose warnings it prints. What `scn grade` would refuse is not worth handing out.
pub fn checked_exam<'a>(course: &Course, suites: &'a [Suite], console: &Console) -> Result<Exam<'a>, Abort> {
    let exam = course.exam(suites, true)?;
    exam.warnings.iter().try_for_each(|warning| console.show(warning))?;
    Ok(exam)
}
