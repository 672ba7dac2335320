//! The file that `scn generate` writes: its paths, and the checksum by which a later edit shows.

use std::path::{Path, PathBuf};

use crate::base::source::{Source, Text};
use crate::host::output::{OutputKind, checksum, existing_text, foreign_or_edited};
use crate::lang::syntax::files_named;

/// What stands before the checksum in a generated file.
const CHECKSUM_LINE: &str = "# Generating again replaces this file, unless it has been edited. Checksum: ";

/// This is the kind of output that `scn generate` writes.
pub struct GeneratedFile;

impl OutputKind for GeneratedFile {
    fn is_in(&self, path: &Path) -> bool {
        has_own_checksum(&existing_text(path))
    }

    fn why_kept(&self) -> String {
        foreign_or_edited("generate")
    }

    fn may_be_input(&self) -> bool {
        true
    }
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

/// A function that writes scenarios with the paths of their example. It is told how to name a file that it imports.
pub type ScenarioWriter<'a> = dyn Fn(&dyn Fn(&Path) -> String) -> String + 'a;

/// The scenarios, with every path leading from `folder`, which is canonical.
pub fn scenarios_text(write: &ScenarioWriter, example: &Path, folder: &Path) -> String {
    let from_folder = |path: &Path| {
        // A file's own paths lead from where it is named, so a link to it must stay one.
        let real_folder = path.parent().map(|parent| parent.join(".")).and_then(|parent| parent.canonicalize().ok());
        let whole = real_folder.zip(path.file_name()).map_or(PathBuf::from(path), |(real, name)| real.join(name));
        let relative = pathdiff::diff_paths(&whole, folder).unwrap_or(whole);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let mut text = write(&from_folder);
    let source = Source::new(example, text.clone());
    for name in files_named(&source).iter().rev() {
        text.replace_range(name.span.range(), &Text::literal(&from_folder(&source.folder().join(&name.text))));
    }
    text
}
