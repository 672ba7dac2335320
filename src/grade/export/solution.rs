//! The files that `solution` needs in an autograder.

use std::path::Path;

use super::{archive, binary};
use crate::base::source::Diagnostic;
use crate::grade::course::GradeSettings;
use crate::grade::course::solution::{self, watch_for_ctrl_c};
use crate::grade::exam::Exam;
use crate::grade::programs::{Overlay, is_interrupted};
use crate::grade::veto::Veto;

/// Each with its place beside `scn.toml`. It is an error unless the solution gets full marks with these alone.
pub fn files(settings: &GradeSettings, exam: &Exam) -> Result<Overlay, Diagnostic> {
    let Some(solution) = solution::checked(settings)? else { return Ok(Overlay::default()) };
    let files = Overlay::named_by("solution", &solution.parts())?.placed_as_in(&solution.folder).map_err(|path| {
        Diagnostic::error(format!("`solution` needs `{}`, which will not be on Gradescope", path.display()))
            .help("keep it below the folder of scn.toml, and name it from there")
    })?;
    let program = solution.folder.join(&solution.words[0]);
    if files.originals().any(|file| file == program) {
        check_program(&program)?;
    }
    watch_for_ctrl_c()?;
    Veto::check_with_only(&files, solution::setup(settings, solution)?, exam).map_err(|error| {
        error.help("the zip gets only what the command names, so keep all of the solution in a folder of its own")
    })?;
    if is_interrupted() { Err(Diagnostic::error("the export was interrupted")) } else { Ok(files) }
}

/// A script runs anywhere, but a compiled program may not.
fn check_program(path: &Path) -> Result<(), Diagnostic> {
    let bytes = archive::read(path)?;
    if bytes.starts_with(b"#!") {
        return Ok(());
    }
    binary::check_any_program(&bytes).map_err(|why| {
        Diagnostic::error(format!("the solution `{}` cannot run on Gradescope: {why}", path.display()))
            .help("link it statically for x86-64 Linux, or use a script")
    })
}
