//! The kinds of file that commands write, and how an earlier one of each kind is known.

use std::fs::File;
use std::path::Path;

use clap::ValueEnum;
use serde_json::Value;
use zip::{DateTime, ZipArchive};

use crate::base::source::{Loader, with_plain_line_ends};
use crate::cli::arguments::GradeFormat;
use crate::grade::report as grades;
use crate::host::Disk;
use crate::picture::{self, HtmlPage};

/// What stands before the checksum in a generated file.
const CHECKSUM_LINE: &str = "# Generating again replaces this file, unless it has been edited. Checksum: ";

#[derive(Clone, Copy)]
pub enum OutputKind {
    Report(GradeFormat),
    Figure,
    Page,
    Autograder,
    /// The file of `scn generate`.
    Scenarios,
    /// A file of `scn export tests`, with the checksums of its new content and of what the last export wrote.
    Test {
        new: u32,
        old: Option<u32>,
    },
    /// The list of those checksums.
    Checksums,
}

impl OutputKind {
    /// Whether its name may be like that of a scenario or a map.
    pub(super) fn may_be_input(self) -> bool {
        matches!(self, Self::Scenarios | Self::Test { .. })
    }

    /// Whether the file at `path` is an output of this kind. One that people edit must also be unedited.
    pub(super) fn is_in(self, path: &Path) -> bool {
        let bytes = || Disk.read(path).unwrap_or_default();
        let text = || with_plain_line_ends(String::from_utf8(bytes()).unwrap_or_default());
        match self {
            Self::Report(format) => is_report(&text(), format),
            Self::Figure => picture::is_figure(&text()),
            Self::Page => HtmlPage::is_in(&text()),
            Self::Autograder => is_autograder(path).unwrap_or(false),
            Self::Scenarios => has_own_checksum(&text()),
            Self::Test { new, old } => [Some(new), old].contains(&Some(checksum(bytes()))),
            Self::Checksums => true,
        }
    }

    /// Why a file that is not of this kind is not replaced.
    pub(super) fn why_kept(self) -> String {
        let edited = |command: &str| format!("it exists, and `scn {command}` did not make it, or it has been edited");
        match self {
            Self::Report(format) => {
                let name = format.to_possible_value().unwrap_or_default();
                format!("it exists, and is no unedited report in the format `{}`", name.get_name())
            }
            Self::Figure => "it exists, and is no figure that `scn` drew".into(),
            Self::Page => "it exists, and is no page that `scn` wrote".into(),
            Self::Autograder => edited("export gradescope"),
            Self::Scenarios => edited("generate"),
            Self::Test { .. } | Self::Checksums => edited("export tests"),
        }
    }
}

pub fn checksum(content: impl AsRef<[u8]>) -> u32 {
    crc32fast::hash(content.as_ref())
}

/// `text` with a second line by which a later edit shows.
pub fn with_checksum(text: &str) -> String {
    let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
    format!("{first_line}\n{CHECKSUM_LINE}{:08x}\n{rest}", checksum(text))
}

fn has_own_checksum(text: &str) -> bool {
    match text.splitn(3, '\n').collect::<Vec<_>>()[..] {
        [first_line, _, rest] => with_checksum(&format!("{first_line}\n{rest}")) == text,
        _ => false,
    }
}

fn is_report(text: &str, format: GradeFormat) -> bool {
    let has_fields = |names: &[&str]| {
        serde_json::from_str::<Value>(text).is_ok_and(|report| names.iter().all(|name| report.get(name).is_some()))
    };
    match format {
        GradeFormat::Terminal => grades::terminal::is_report(text),
        GradeFormat::Csv => grades::csv::is_report(text),
        GradeFormat::Vpl => grades::vpl::is_report(text),
        GradeFormat::Json => has_fields(&["version", "passed", "failed", "ungraded"]),
        GradeFormat::Gradescope => has_fields(&["score", "output", "stdout_visibility", "test_name_format"]),
        GradeFormat::Prairielearn => has_fields(&["gradable", "message"]),
        GradeFormat::Junit => {
            text.lines().nth(1).is_some_and(|line| line.starts_with("<testsuites name=\"scn grade\""))
        }
    }
}

/// An export gives every entry the earliest date, so one that was edited or added shows by its own.
fn is_autograder(path: &Path) -> Option<bool> {
    let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    let has_parts = ["setup.sh", "run_autograder", "scn"].iter().all(|name| archive.index_for_name(name).is_some());
    let is_unedited = (0..archive.len())
        .all(|index| archive.by_index_raw(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::default())));
    Some(has_parts && is_unedited)
}
