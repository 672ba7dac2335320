//! The formats of a report, and how an earlier report in each is recognised.

use std::path::Path;

use clap::ValueEnum;
use serde_json::Value;

use super::{csv, terminal, vpl};
use crate::host::output::{OutputKind, existing_text};

/// These are the forms that the report of `scn grade` can take.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GradeFormat {
    Terminal,
    Json,
    Junit,
    Gradescope,
    Prairielearn,
    Vpl,
    Csv,
}

impl OutputKind for GradeFormat {
    fn is_in(&self, path: &Path) -> bool {
        is_report(&existing_text(path), *self)
    }

    fn why_kept(&self) -> String {
        let name = self.to_possible_value().unwrap_or_default();
        format!("it exists, and is no unedited report in the format `{}`", name.get_name())
    }
}

fn is_report(text: &str, format: GradeFormat) -> bool {
    let has_fields = |names: &[&str]| {
        serde_json::from_str::<Value>(text).is_ok_and(|report| names.iter().all(|name| report.get(name).is_some()))
    };
    match format {
        GradeFormat::Terminal => terminal::is_report(text),
        GradeFormat::Csv => csv::is_report(text),
        GradeFormat::Vpl => vpl::is_report(text),
        GradeFormat::Json => has_fields(&["version", "passed", "failed", "ungraded"]),
        GradeFormat::Gradescope => has_fields(&["score", "output", "stdout_visibility", "test_name_format"]),
        GradeFormat::Prairielearn => has_fields(&["gradable", "message"]),
        GradeFormat::Junit => {
            text.lines().nth(1).is_some_and(|line| line.starts_with("<testsuites name=\"scn grade\""))
        }
    }
}
