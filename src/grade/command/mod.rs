//! `scn grade`: a course and the folders to grade come in, and a report goes out.
//!
//! [`grade`] compiles the scenarios, and asks `trust` which settings to keep. `class` then grades the `submissions`,
//! and `hand_back` writes the gradebook and the students' reports. `page` and `next_step` help one student on.

mod class;
mod hand_back;
mod next_step;
mod options;
mod page;
mod submissions;
mod trust;

use std::path::Path;

pub use options::{GradeOptions, GradebookOptions};

use super::class::Gradebook;
use super::course::Course;
use super::programs::{is_interrupted, is_within, paths_named, watch_for_termination};
use super::report::{self, GradeFormat, Grades};
use crate::author::PictureFile;
use crate::base::source::Diagnostic;
use crate::base::source::wording::safe_line;
use crate::check::compile::Suite;
use crate::check::report::Palette;
use crate::host::command::{Abort, CommandResult, ConfigOrigin, Console};
use crate::host::output::{OutputGuard, unwritable};
use crate::picture::HtmlPage;

/// Grades the submissions, and writes the report.
/// Whatever goes wrong goes into the report, as Gradescope needs one in any case. So `course` may be an error too.
pub fn grade(course: Result<Course, Abort>, options: &GradeOptions, console: &Console) -> CommandResult {
    let unwatched = |error| Diagnostic::error(format!("cannot watch for signals: {error}"));
    watch_for_termination().map_err(unwatched)?;
    let of_errors = |abort| match abort {
        Abort::Errors(errors) => Ok(Grades { errors, is_class: options.is_class(), ..Grades::default() }),
        abort => Err(abort),
    };
    let compiled = course.and_then(|course| {
        let suites = course.job.perform(console, || Ok(course.job.compile()))?;
        Ok((course, suites))
    });
    let (mut course, suites) = match compiled {
        Ok(compiled) => compiled,
        // What the scenarios read is not known, so not even `--force` replaces a file.
        Err(abort) => return publish(&of_errors(abort)?, "hidden", &OutputGuard::default(), options, console),
    };
    let ignored_keys = trust::drop_untrusted_keys(&mut course, options, &suites);
    let guard = guard(&course, &suites, options);
    if let Some(path) = &options.output {
        guard.check(path, if options.gradebook.is_some() { &hand_back::FilledCopy } else { &options.format })?;
    }
    if let Some(path) = &options.html {
        guard.check(path, &PictureFile::Page)?;
        if options.output.as_ref() == Some(path) {
            return Err(unwritable(path, "`--output` has that name too").into());
        }
    }
    check_feedback_folder(options)?;
    let gradebook = options.gradebook.as_ref().map(|given| Gradebook::read(&given.path, &given.column)).transpose()?;

    let is_seed_drawn = course.settings.draw_missing_seed();
    let graded =
        course.job.perform(console, || class::grade_all(&course, options, &suites, &guard.inputs, gradebook.as_ref()));
    if is_interrupted() {
        return Err(Diagnostic::error("grading was interrupted, so there is no report").into());
    }
    let mut grades = graded.or_else(of_errors)?;
    // No report has the seed. VPL may show a student standard error too.
    if is_seed_drawn && !grades.submissions.is_empty() && options.format != GradeFormat::Vpl {
        let seed = &course.settings.seed;
        console.print_aside(&format!("note: a seed was drawn; `--seed {seed}` gives the same fresh runs again\n"));
    }
    grades.warnings.extend(ignored_keys);
    if let Some(file) = course.job.config_file {
        grades.names_config = file.origin != ConfigOrigin::Flag && !file.is_nearest;
        grades.config = Some(file.path);
    }
    let status = publish(&grades, course.settings.hidden_visibility.unwrap_or("hidden"), &guard, options, console)?;
    if grades.submissions.is_empty() {
        return Ok(status);
    }
    if let Some((gradebook, path)) = gradebook.as_ref().zip(options.output.as_ref()) {
        console.print(&hand_back::write_gradebook(gradebook, &grades, path, &guard)?)?;
    }
    if let Some((page, path)) = grades.page.take().zip(options.html.as_ref()) {
        console.print_aside(&(safe_line(&write_page(&page?, path, &guard)?) + "\n"));
    }
    if let Some(folder) = &options.feedback {
        console.print_aside(&hand_back::write_feedback(&grades, folder, &guard)?);
    }
    Ok(status)
}

/// Returns what to say of it.
fn write_page(page: &HtmlPage, path: &Path, guard: &OutputGuard) -> Result<String, Diagnostic> {
    if page.is_empty() {
        let stale = if path.exists() { format!("; {} is from an earlier try", path.display()) } else { String::new() };
        return Ok(format!("no page was written, as no visible search has failed{stale}"));
    }
    guard.write(path, &PictureFile::Page, page.html())?;
    Ok(format!("wrote {}{}", path.display(), page.remark().map_or(String::new(), |remark| format!("; {remark}"))))
}

fn check_feedback_folder(options: &GradeOptions) -> Result<(), Diagnostic> {
    let Some((folder, class)) = options.feedback.as_ref().zip(options.class.as_ref()) else { return Ok(()) };
    let above = folder.ancestors().map(|folder| folder.join(".")).find(|folder| folder.exists());
    if folder.is_file() {
        Err(unwritable(folder, "it is a file, and `--feedback` needs a folder"))
    } else if above.is_some_and(|above| is_within(&above, class)) {
        Err(unwritable(folder, "it is among the submissions, and would be graded as one"))
    } else {
        Ok(())
    }
}

/// A guard that protects the submissions too, and the files that their commands name.
fn guard(course: &Course, suites: &[Suite], options: &GradeOptions) -> OutputGuard {
    let mut guard = course.guard(suites, options.is_forced);
    let named = course.settings.commands().flatten().flat_map(|word| paths_named(word));
    guard.inputs.extend(named.map(|name| options.submission_folder().join(name)));
    guard.inputs.extend(options.gradebook.iter().map(|gradebook| &gradebook.path).chain(&options.class).cloned());
    guard.submissions = match &options.class {
        Some(class) => class.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
        None => options.others_folder().into_iter().cloned().collect(),
    };
    guard
}

/// Prints the report. If it goes to a file, the one for a terminal is printed.
fn publish(
    grades: &Grades,
    hidden_visibility: &'static str,
    guard: &OutputGuard,
    options: &GradeOptions,
    console: &Console,
) -> CommandResult {
    let for_terminal = |palette| report::terminal::report(grades, options.is_verbose, palette);
    let report_file = options.output.as_ref().filter(|_| options.gradebook.is_none());
    let report = match options.format {
        GradeFormat::Terminal => for_terminal(if report_file.is_some() { Palette::PLAIN } else { console.palette }),
        GradeFormat::Json => report::json::report(grades),
        GradeFormat::Junit => report::junit::report(grades),
        GradeFormat::Gradescope => report::gradescope::report(grades, hidden_visibility),
        GradeFormat::Prairielearn => report::prairielearn::report(grades),
        GradeFormat::Vpl => report::vpl::report(grades),
        GradeFormat::Csv => report::csv::report(grades),
    };
    // A CSV has no place for errors, and one without rows would wipe the marks that were there.
    let is_csv = options.format == GradeFormat::Csv;
    let is_withheld = is_csv && grades.submissions.is_empty();
    match report_file {
        Some(path) => {
            let written = if is_withheld { Ok(()) } else { guard.write(path, &options.format, report) };
            let printed = console.print(&for_terminal(console.palette));
            written?;
            printed?;
        }
        None if is_csv => {
            console.print(if is_withheld { "" } else { &report })?;
            grades.errors.iter().for_each(|error| console.complain(error));
        }
        None => console.print(&report)?,
    }
    Ok(grades.tally().status())
}
