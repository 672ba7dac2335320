//! Finds the submissions that the flags name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::GradeOptions;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::grade::class::{Class, ExpectedWork, HandedIn};
use crate::grade::report::GradeFormat;

/// The one submission, or those of a class. `staff_files` are the instructor's, and are no one's submission.
pub fn find(
    options: &GradeOptions,
    work: impl FnOnce() -> ExpectedWork,
    staff_files: &[PathBuf],
) -> Result<Class, Diagnostic> {
    let Some(download) = &options.class else {
        let folder = options.submission_folder();
        folder
            .read_dir()
            .map_err(|error| Diagnostic::error(format!("cannot read the folder `{}`: {error}", folder.display())))?;
        return Ok(Class::of_one(HandedIn {
            name: folder.to_string_lossy().into(),
            authors: Vec::new(),
            missing: None,
            folder: folder.into(),
        }));
    };
    check_format_of_class(options.format)?;
    let staff_files: Vec<PathBuf> = staff_files.iter().chain(&options.output).cloned().collect();
    let class = Class::read(download, &work(), &staff_files)?;
    if !class.submissions.is_empty() {
        return Ok(class);
    }
    let error = Diagnostic::error(format!("there is no submission in `{}`", download.display()));
    let reasons =
        class.skipped.iter().take(3).map(|skipped| format!("{} is {}", quote(&skipped.name), skipped.comment()));
    Err(reasons.fold(error, Diagnostic::note).help("give each student a folder, or name a platform's download"))
}

fn check_format_of_class(format: GradeFormat) -> Result<(), Diagnostic> {
    let platform = match format {
        GradeFormat::Gradescope => "Gradescope",
        GradeFormat::Prairielearn => "PrairieLearn",
        GradeFormat::Vpl => "VPL",
        GradeFormat::Terminal | GradeFormat::Json | GradeFormat::Junit | GradeFormat::Csv => return Ok(()),
    };
    Err(Diagnostic::error(format!("a {platform} report is for one submission")).help("for a class, use `--format csv`"))
}

/// Who handed a submission in, which its fresh runs are made from. That is the folder's name, however it is reached.
/// On Gradescope all have the same, so there it is the students' ids.
pub fn author(name: &str, folder: &Path, options: &GradeOptions) -> String {
    let of_gradescope = || {
        let text = std::fs::read_to_string(folder.join("../submission_metadata.json")).ok()?;
        let metadata: serde_json::Value = serde_json::from_str(&text).ok()?;
        let ids: BTreeSet<String> = metadata["users"].as_array()?.iter().map(|user| user["id"].to_string()).collect();
        Some(Vec::from_iter(ids).join(" "))
    };
    let folder_name = || Some(folder.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    let author = match options.format {
        _ if options.is_class() => None,
        GradeFormat::Gradescope => of_gradescope().or_else(folder_name),
        _ => folder_name(),
    };
    author.unwrap_or(name.into())
}
