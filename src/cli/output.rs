//! Writes reports and pictures, but never over an input.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::source::{Diagnostic, Sources};
use crate::syntax::files_named;

/// Makes the folder too. `sources` are what the command has read, if it got that far.
pub fn write_output(path: &Path, content: impl AsRef<[u8]>, sources: Option<&Sources>) -> Result<(), Diagnostic> {
    if ["scn", "scen", "map", "toml"].iter().any(|extension| has_extension(path, extension)) {
        return Err(unwritable(path, "that is the name of an input file"));
    }
    check_not_among(path, &sources.filter(|_| path.is_file()).map_or(Vec::new(), inputs))?;
    write(path, content)
}

pub fn check_not_among(path: &Path, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    let is_it = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
    match path.is_file() && inputs.iter().any(is_it) {
        true => Err(unwritable(path, "a scenario reads that file").help("choose another name")),
        false => Ok(()),
    }
}

/// Makes the folder too.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| std::fs::write(path, content)).map_err(|error| unwritable(path, error))
}

pub fn unwritable(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {why}", path.display()))
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A file counts even if only a run that is filtered out, or an `expect` line, would read it.
pub fn inputs(sources: &Sources) -> Vec<PathBuf> {
    let mut inputs = sources.paths_read();
    let scenarios: Vec<_> = inputs
        .iter()
        .filter(|input| has_extension(input, "scn"))
        .filter_map(|input| sources.open(input).ok())
        .collect();
    for scenario in scenarios {
        inputs.extend(files_named(&scenario).iter().map(|name| scenario.folder().join(&name.text)));
    }
    inputs
}
