//! Pictures of a search: in text, as SVG, and as a page. All of them draw what the engine recorded.

mod boards;
mod contrast;
mod coverage;
mod figure;
mod frontier_table;
mod grid_text;
mod page;
mod replay;
mod road_map;
mod terrain;
mod tree;
mod window;

pub use boards::{boards_side_by_side, shown_states};
pub use contrast::contrast_picture;
pub use coverage::{Coverage, Numbering};
pub use figure::{is_figure, solved_figure, unsolved_figure};
pub use frontier_table::frontier_table;
pub use grid_text::{divergence_picture, grid_picture, numbered_grid};
pub use page::HtmlPage;
use unicode_width::UnicodeWidthStr;

/// `text` with spaces after it, so that it takes `width` columns of a terminal.
fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Text that stays text in XML and HTML.
fn escaped(text: &str) -> String {
    let text = crate::base::source::wording::safe_line(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
