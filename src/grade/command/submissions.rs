//! Finds the submissions that the flags name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::GradeOptions;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series_of_first};
use crate::grade::report::GradeFormat;
use crate::host::output::is_same_file;

/// What file managers and archivers leave in a folder, beside names that begin with a dot.
const CLUTTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

/// These are the folders to grade.
#[derive(Default)]
pub struct Submissions {
    /// Each one's name and folder.
    pub folders: Vec<(String, PathBuf)>,
    /// The names in a class's folder that are no folders, and so are not graded.
    pub skipped: Vec<String>,
}

impl Submissions {
    /// `staff_files` are the instructor's, and are no one's submission.
    pub fn find(options: &GradeOptions, staff_files: &[PathBuf]) -> Result<Self, Diagnostic> {
        let folder = options.class.as_deref().unwrap_or(options.submission_folder());
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries
            .map_err(|error| Diagnostic::error(format!("cannot read the folder `{}`: {error}", folder.display())))?;
        if !options.is_class() {
            return Ok(Self { folders: vec![(folder.to_string_lossy().into(), folder.into())], skipped: Vec::new() });
        }
        check_format_of_class(options.format)?;
        entries.sort_by_key(|entry| entry.file_name());
        let mut found = Self::default();
        for entry in entries {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if name.starts_with('.') || CLUTTER.contains(&name.as_str()) {
                continue;
            } else if path.is_dir() {
                found.folders.push((name, path));
            } else if !staff_files.iter().chain(&options.output).any(|file| is_same_file(file, &path)) {
                found.skipped.push(name);
            }
        }
        if !found.folders.is_empty() {
            return Ok(found);
        }
        let error = Diagnostic::error(format!("there is no submission: `{}` has no subfolders", folder.display()));
        let files = series_of_first(found.skipped.iter().map(|name| quote(name)), 3, "and");
        Err(if found.skipped.is_empty() { error } else { error.help(format!("give {files} a folder each")) })
    }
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
