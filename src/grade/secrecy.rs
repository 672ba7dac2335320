//! Keeps the errors of a broken file from showing its hidden runs.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::source::Diagnostic;
use crate::base::source::wording::count;
use crate::check::compile::Suite;

/// `errors` themselves, if `suite` surely has no hidden run.
pub fn redacted(suite: &Suite, errors: Vec<Diagnostic>, is_hidden_by_flag: bool) -> Vec<Diagnostic> {
    if errors.is_empty() || !(is_hidden_by_flag || may_hide(suite)) {
        return errors;
    }
    let error =
        Diagnostic::error(format!("`{}` fails its own check, with {}", suite.file, count(errors.len(), "problem")))
            .note("the file may have hidden runs, so nothing of it is shown here")
            .help("run `scn check` on it, or add `--show-hidden`");
    vec![error]
}

/// A broken file does not say what it means, so it is judged by its words, even misspelt ones.
pub fn may_hide(suite: &Suite) -> bool {
    let Some(file) = &suite.source else { return false };
    let layers = suite.entries.iter().flat_map(|entry| &entry.spec.layers).map(|layer| &layer.span.source);
    let mut seen = FxHashSet::default();
    let mut sources = layers.chain([file]).filter(|source| seen.insert(Arc::as_ptr(source)));
    let is_all_understood = suite.errors.is_empty() && suite.entries.iter().all(|entry| entry.has_all_settings);
    sources.any(|source| has_word_like(&source.text, "hidden"))
        || (!is_all_understood && ["import", "use"].iter().any(|word| has_word_like(&file.text, word)))
}

fn has_word_like(text: &str, wanted: &str) -> bool {
    let most_typos = wanted.len() / 3 - 1;
    let is_like = |word: &str| {
        word.len().abs_diff(wanted.len()) <= most_typos
            && strsim::osa_distance(&word.to_lowercase(), wanted) <= most_typos
    };
    text.split(|c: char| !c.is_alphabetic()).any(is_like) || (most_typos > 0 && text.contains(wanted))
}
