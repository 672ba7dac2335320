//! The protocol's places, which are URIs, lines and UTF-16 columns, to and from paths and spans.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Position, Range, Uri};
use url::Url;

use crate::base::source::{Source, Span};

/// A text that is no file, such as `untitled:1`, is named by its URI.
pub fn path_of(uri: &Uri) -> PathBuf {
    let file = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.0.replace('/', "").into())
}

pub fn uri_of(path: &Path) -> Uri {
    // Parsing it again takes out any `..`.
    let url = Url::from_file_path(path).ok().and_then(|url| Url::parse(url.as_str()).ok());
    Uri(url.map_or_else(|| path.to_string_lossy().into(), String::from))
}

pub fn position_of(source: &Source, offset: usize) -> Position {
    let line = source.line_of(offset);
    let start = source.line_range(line).unwrap_or_default().start;
    Position { line: line as u32, character: source.text[start..offset].encode_utf16().count() as u32 }
}

pub fn range_of(span: &Span) -> Range {
    Range { start: position_of(&span.source, span.range().start), end: position_of(&span.source, span.range().end) }
}

/// A position beyond a line or the text is its end.
pub fn offset_of(source: &Source, position: Position) -> usize {
    let Some(line) = source.line_range(position.line as usize) else { return source.text.len() };
    let mut column = 0;
    for (at, c) in source.text[line.clone()].char_indices() {
        column += c.len_utf16();
        if column > position.character as usize {
            return line.start + at;
        }
    }
    line.end
}

pub fn span_of(source: &Arc<Source>, range: Range) -> Span {
    let (start, end) = (offset_of(source, range.start), offset_of(source, range.end));
    Span::new(source, start.min(end)..end)
}
