//! Files, and places in them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A source is the decoded text of a file, with every line ended by `\n` alone.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

/// `text` with every line ended by `\n` alone.
pub fn with_plain_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: with_plain_line_ends(text), line_starts: OnceLock::new() })
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// Whether it is a Moving AI `.scen` file.
    pub fn is_benchmark(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scen"))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line, without its end.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        let end = starts.get(line + 1).map_or(self.text.len(), |&next| next as usize - 1);
        Some(*starts.get(line)? as usize..end)
    }

    /// Line and column of `offset`, in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let start = self.line_starts()[line] as usize;
        (line + 1, self.text[start..offset].chars().count() + 1)
    }
}

/// A span is a range of bytes in a source. Spans are equal when they are the same place.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: source.clone(), start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The line on which it starts, counted from 0.
    pub fn line_index(&self) -> usize {
        self.source.line_of(self.start as usize)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, later: &Span) -> Span {
        Span { source: self.source.clone(), start: self.start, end: later.end }
    }

    /// The place of `part` if it is a slice of this span's source, and otherwise this span.
    pub fn narrow(&self, part: &str) -> Span {
        let whole = &self.source.text;
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        match start.checked_add(part.len()) {
            Some(end) if end <= whole.len() => Span::new(&self.source, start..end),
            _ => self.clone(),
        }
    }

    /// Line and column of its start, in characters from 1.
    pub fn position(&self) -> (usize, usize) {
        self.source.position(self.start as usize)
    }

    /// The position just after the last character.
    pub fn end_position(&self) -> (usize, usize) {
        self.source.position(self.end as usize)
    }

    /// The spaces and tabs that begin this span's first line.
    pub fn indentation(&self) -> &str {
        let line = self.source.line_range(self.line_index());
        let line = &self.source.text[line.unwrap_or_default()];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.range() == other.range()
    }
}

impl Eq for Span {}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.source), self.start, self.end).hash(state);
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name(), self.line_index() + 1)
    }
}
