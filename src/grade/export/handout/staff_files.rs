//! Which of the instructor's `files` go into a handout. They are laid over every submission, so most are no secret.

use std::path::{Path, PathBuf};

use super::statement::{texts_of, words};
use crate::base::source::Span;
use crate::check::compile::{CompiledRun, Suite};
use crate::grade::exam::{Exam, Task};
use crate::grade::programs::Overlay;
use crate::host::output::is_same_file;
use crate::host::paths::has_extension;
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Content, Key, TextSource};

/// The files to hand out, each with its place. Left out are scenarios, settings, and what is only for hidden runs.
pub fn handed_out<'o>(overlay: &'o Overlay, suites: &[Suite], exam: &Exam) -> Vec<&'o (PathBuf, PathBuf)> {
    let entries = || suites.iter().flat_map(|suite| &suite.entries);
    let of_hidden: Vec<PathBuf> =
        entries().filter(|entry| entry.is_hidden()).flat_map(|entry| files_read(entry, false)).collect();
    let of_visible: Vec<PathBuf> =
        entries().filter(|entry| !entry.is_hidden()).flat_map(|entry| files_read(entry, true)).collect();
    let told = |is_hidden: bool| {
        let tasks = exam.tasks.iter().filter(|task| task.batch.protocol().is_hidden == is_hidden);
        Vec::from_iter(tasks.flat_map(words_sent))
    };
    let (told_hidden, told_visible) = (told(true), told(false));
    let is_secret = |path: &Path| {
        let stem = words(&path.file_stem().unwrap_or_default().to_string_lossy());
        let is_named = |sent: &[String]| !stem.is_empty() && sent.windows(stem.len()).any(|window| window == stem);
        let is_read = |files: &[PathBuf]| files.iter().any(|file| is_same_file(file, path));
        let is_for_hidden = is_read(&of_hidden) || (is_named(&told_hidden) && !has_extension(path, "py"));
        has_extension(path, "scn")
            || path.ends_with("scn.toml")
            || (is_for_hidden && !is_read(&of_visible) && !is_named(&told_visible))
    };
    overlay.files().iter().filter(|(path, _)| !is_secret(path)).collect()
}

/// The words of the arguments and the code, any of which may name a file.
fn words_sent(task: &Task) -> Vec<String> {
    let codes = task.message.call.iter().flat_map(|call| &call.codes).map(|(_, code)| code);
    task.message.arguments.iter().chain(codes).flat_map(|text| words(text)).collect()
}

/// The files that the settings and the expectations of a run name: all of them, or those that it reads `whole`.
fn files_read(entry: &CompiledRun, whole: bool) -> Vec<PathBuf> {
    let (Ok(run), layers) = (&entry.run, &entry.spec.layers) else { return Vec::new() };
    let of_expectations =
        layers.iter().flat_map(|layer| &layer.statements).filter(|line| matches!(line.content, Content::Expect(_)));
    let settings =
        run.settings.iter().filter(|setting| !(whole && setting.key == Key::Answer)).map(|setting| &setting.span);
    let types = Inference::default();
    let environment = Environment::without_world(&run.settings, &run.assets.sources, &types);
    let file = |(_, source): (Span, TextSource)| {
        let text = matches!(source, TextSource::File(_)).then(|| environment.table_text(&source).ok())??;
        (!whole || !text.is_part()).then(|| text.span.source.path.clone())
    };
    settings
        .chain(of_expectations.map(|line| &line.span))
        .flat_map(|span| texts_of(span, &entry.spec))
        .filter_map(file)
        .collect()
}
