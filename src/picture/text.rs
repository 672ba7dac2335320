//! Text that is made fit for a column or for markup.

use unicode_width::UnicodeWidthStr;

use crate::base::source::wording::safe_line;

/// `text` with spaces after it, so that it takes `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Text that stays text in XML and HTML.
pub fn escaped(text: &str) -> String {
    let text = safe_line(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
