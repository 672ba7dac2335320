//! Changes some places in a file, and keeps every other byte.

use super::atomic;
use crate::base::source::{Diagnostic, Encoding, Loader, Span, with_plain_line_ends};
use crate::host::Disk;

/// `edits` are places in one file, in order, each with its new text.
pub fn rewrite(edits: &[(Span, String)]) -> Result<(), Diagnostic> {
    let Some(source) = edits.first().map(|(span, _)| &span.source) else { return Ok(()) };
    let rewritten = Disk.read(&source.path).and_then(Encoding::decode).and_then(|(text, encoding)| {
        if with_plain_line_ends(text.clone()) != source.text {
            return Err("it has changed since it was read".into());
        }
        let bytes = encoding.encode(&edited(&text, edits)).ok_or("its encoding lacks a character of the new value")?;
        atomic::write(&source.path, &bytes).map_err(|error| error.to_string())
    });
    rewritten.map_err(|why| Diagnostic::error(format!("`{}` is left as it was: {why}", source.name())))
}

/// `text` with the edits made. It has its line ends as they are on disk, while the spans count each as one byte.
pub fn edited(text: &str, edits: &[(Span, String)]) -> String {
    let line_end_at = |rest: &str| match &rest[rest.find(['\r', '\n'])?..] {
        end if end.starts_with("\r\n") => Some("\r\n"),
        end if end.starts_with('\r') => Some("\r"),
        _ => Some("\n"),
    };
    let (mut on_disk, mut in_source) = (0, 0);
    let mut locate = |offset: usize| {
        while in_source < offset {
            on_disk += if text.as_bytes()[on_disk..].starts_with(b"\r\n") { 2 } else { 1 };
            in_source += 1;
        }
        on_disk
    };
    let (mut result, mut copied) = (String::new(), 0);
    for (span, literal) in edits {
        let (start, end) = (locate(span.range().start), locate(span.range().end));
        result += &text[copied..start];
        let line_end =
            literal.contains('\n').then(|| line_end_at(&text[start..]).or_else(|| line_end_at(text))).flatten();
        result += &literal.replace('\n', line_end.unwrap_or("\n"));
        copied = end;
    }
    result + &text[copied..]
}
